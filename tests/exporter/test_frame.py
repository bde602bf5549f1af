"""The frame around the advised tiles, drawn on a stand-in for Unity's GUI. None of this is the real game."""

import json
import shutil
import time
from contextlib import contextmanager

import pytest
from standin_game import game_folder, running, without

from combotui.exporter import installer, steam
from combotui.formats.state import read_state
from combotui.live import doctor
from combotui.live.marker import MAX_TILES, Marker

pytestmark = pytest.mark.skipif(not (shutil.which("mono") and shutil.which("mcs")), reason="needs Mono (mono-mcs)")

HOSTS_COLOR = [0.25, 0.5, 0.75, 1]


class Scene:
    def __init__(self, game, do):
        self.do, self.folder = do, steam.exports_folder(game)
        self.marker, self.file = Marker(self.folder), self.folder / "frame.txt"

    @property
    def state(self):
        return read_state(self.folder / "state.json")

    def advise(self, *tiles):
        self.marker.show(tiles, self.state)

    def paint(self, commands="wait"):
        answer = json.loads(self.do(f"{commands};repaint"))
        assert answer["color"] == HOSTS_COLOR
        assert all(strip["event"] == "Repaint" and strip["color"] != HOSTS_COLOR for strip in answer["strips"])
        return [tuple(round(side, 1) for side in strip["rect"]) for strip in answer["strips"]]

    def after(self, commands="wait", beat=True):
        """The strips that are drawn once the plugin has had time to read the file."""
        if beat:
            self.marker.beat()
        self.do(commands)
        return self.paint()

    def diagnostics(self):
        self.do("heartbeat")
        return json.loads((self.folder / "diagnostics.json").read_bytes())


@contextmanager
def playing(host, game):
    with running(host, game) as do:
        do("start 12 10 2;put Trees 6 5;offer Barn Wall;camera 5 5 -10 50")
        yield Scene(game, do)


@pytest.mark.parametrize("loader", installer.LOADERS, ids=lambda loader: loader.name)
def test_the_frame_lies_on_its_tile_through_either_loader(host, tmp_path, loader):
    with playing(host, game_folder(tmp_path / "game", loader)) as scene:
        scene.do("realtime")
        assert scene.after() == []
        before = scene.do("fingerprint")
        scene.advise((7, 8))
        # Two tiles right of the middle of 1920 x 1080 and three up: 1060, 390.
        assert scene.after() == [(1036, 366, 48, 3), (1036, 411, 48, 3), (1036, 366, 3, 48), (1081, 366, 3, 48)]
        assert scene.do("fingerprint") == before
        scene.advise((7, 8), (4, 2))
        assert scene.after("camera 7 8 -10 25")[::4] == [(948, 528, 24, 2), (873, 678, 24, 2)]
        scene.advise()
        assert scene.after() == []


def test_a_tile_that_cannot_be_seen_is_no_error(host, game):
    with playing(host, game) as scene:
        scene.advise((7, 8))
        for camera in "5 5 -10 7", "5 5 10 50", "5 5 -10 50;camera destroyed", "none":
            assert scene.after(f"camera {camera}") == [], camera
        assert len(scene.after("camera 5 5 -10 8")) == 4


def test_the_frame_is_only_for_its_own_state(host, game):
    with playing(host, game) as scene:
        scene.advise((7, 8))
        assert len(scene.after("hold Barn 1")) == 4
        assert scene.after("dialog up") == []
        assert len(scene.after("dialog down")) == 4
        assert scene.paint("idle;build Barn 7 8;polls 1") == []  # before the new state is even written
        assert scene.after() == []
        assert scene.file.exists()
        scene.advise((4, 4))
        assert len(scene.after()) == 4
        assert scene.after("reroll") == []


@pytest.mark.parametrize(("command", "phase"), [("busy", "busy"), ("offer;shop Plow:1", "shop"), ("quit", "menu")])
def test_no_frame_unless_the_game_is_choosing(host, game, command, phase):
    with playing(host, game) as scene:
        scene.advise((7, 8))
        assert (scene.after(command), scene.state.phase) == ([], phase)
        scene.advise((7, 8))  # even one that is meant for this state
        assert (scene.after(), scene.file.exists()) == ([], True)


def test_the_frame_goes_when_combotui_stops(host, game):
    with playing(host, game) as scene:
        scene.advise((7, 8))
        assert len(scene.after()) == 4
        time.sleep(4.5)
        assert scene.after(beat=False) == []
        assert len(scene.after()) == 4
        scene.marker.close()
        assert scene.after() == []


def test_a_garbled_file_only_means_no_frame(host, game):
    with playing(host, game) as scene:
        scene.advise((7, 8))
        checksum = scene.file.read_text().split()[1]
        for text in (
            "",
            "1 {sum} {now} 7,8 4,",
            "1 {sum} {now} 7,8 4,1",
            "2 {sum} {now} 7,8 end",
            "1 {sum} {now} 7,8 -1,x end",
            "1 {sum} {now} 7,8,9 end",
            "1 {sum} {now} 7,99999999999999999999 end",
            "1 {sum} {now}0 7,8 end",
            "1 {sum} {now} " + "7,8 " * (MAX_TILES + 1) + "end",
            "\xff\x00" * 5000,
        ):
            scene.file.write_bytes(text.format(sum=checksum, now=round(time.time())).encode("latin-1"))
            assert scene.after(beat=False) == [], text[:40]
        scene.advise(*((255 - n, 255) for n in range(MAX_TILES + 1)))
        assert len(scene.after()) == 4 * MAX_TILES
        assert "frameFailure" not in scene.diagnostics()


def test_an_error_turns_the_frame_off_for_good_and_exporting_goes_on(host, game):
    with playing(host, game) as scene:
        scene.advise((7, 8))
        assert scene.after("gui broken") == []
        scene.do("gui mended;reroll")
        scene.advise((7, 8))
        assert (scene.after(), scene.state.rerolls) == ([], 1)
        noted = scene.diagnostics()
        assert (noted["frameFailure"], noted["problems"]) == ("ArgumentException", {})
    (finding,) = (finding for finding in doctor.examine(steam.find_game(game)) if finding.link == "frame")
    assert not finding.ok and "ArgumentException" in finding.text


@pytest.mark.parametrize("name", ["WorldToScreenPoint", "Texture2D"])
def test_what_unity_lacks_is_named_only_once_a_frame_is_wanted(host, game, tmp_path, name):
    with playing(without(host, tmp_path / "renamed", name), game) as scene:
        assert scene.after() == []
        assert "frameFailure" not in scene.diagnostics()
        scene.advise((7, 8))
        assert scene.after() == []
        assert name in scene.diagnostics()["frameFailure"]
