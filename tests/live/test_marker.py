"""combotui's side of the frame in the game."""

import time
import zlib
from pathlib import Path

import pytest
from standin_game import game_folder
from support import LODGE, state

from combotui.exporter import installer, steam
from combotui.formats.config import config_folder, read_config
from combotui.formats.state import read_state
from combotui.live.archive import open_run
from combotui.live.marker import Marker
from combotui.live.rulefinder import RuleFinder


def export(folder, source="game", **fields):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "state.json").write_text(state(LODGE, source=source, **fields).to_json())
    return read_state(folder / "state.json")


def names(folder):
    return {path.name for path in folder.iterdir()}


@pytest.fixture
def folder(tmp_path):
    return steam.exports_folder(game_folder(tmp_path / "game"))


def test_it_is_off_until_config_asks():
    assert not read_config().frame
    config_folder().mkdir(parents=True, exist_ok=True)
    (config_folder() / "config.toml").write_text("frame = true")
    assert read_config().frame


def test_only_a_change_or_a_beat_writes(folder, monkeypatch):
    marker, shown = Marker(folder), export(folder)
    checksum = zlib.crc32((folder / "state.json").read_bytes())
    monkeypatch.setattr(time, "time", lambda: 100.0)
    marker.show([(3, 4), (5, 6), (3, 4)], shown)
    monkeypatch.setattr(time, "time", lambda: 101.0)
    marker.show([(3, 4), (5, 6)], shown)
    assert (folder / "frame.txt").read_text() == f"1 {checksum} 100 3,4 5,6 end\n"
    export(folder, gold=99)  # a beat must not lend the old tiles to a new state
    marker.beat()
    assert (folder / "frame.txt").read_text() == f"1 {checksum} 101 3,4 5,6 end\n"


def test_clearing_and_closing_leave_no_file(folder):
    marker, shown = Marker(folder), export(folder)
    for stop in lambda: marker.show([]), marker.close:
        marker.show([(3, 4)], shown)
        assert names(folder) == {"state.json", "frame.txt"}
        stop()
        marker.beat()
        assert names(folder) == {"state.json"}
    marker.show([(1, 1)], shown)
    assert names(folder) == {"state.json"}


def test_no_frame_for_late_advice_or_a_state_not_from_the_game(folder):
    marker, old = Marker(folder), export(folder)
    export(folder, gold=99)
    marker.show([(3, 4)], old)
    assert names(folder) == {"state.json"}
    marker.show([(3, 4)], export(folder, source="simulated"))
    assert names(folder) == {"state.json"}


@pytest.mark.parametrize("call", ["open", "write_bytes", "replace", "unlink"])
def test_the_next_beat_mends_a_disk_error(folder, monkeypatch, call):
    def refuse(*arguments, **options):
        raise PermissionError(13, "Access is denied")

    marker, shown = Marker(folder), export(folder)
    for tiles, expected in ([(3, 4)], {"state.json", "frame.txt"}), ([], {"state.json"}):
        with monkeypatch.context() as patch:
            patch.setattr(Path, call, refuse)
            marker.show(tiles, shown)
            marker.beat()
        marker.beat()
        assert names(folder) == expected


def test_a_replay_passes_over_the_file_and_uninstall_removes_it(folder):
    Marker(folder).show([(3, 4)], export(folder))
    export(folder, source="simulated")  # which needs no rules.json
    run = open_run([folder], RuleFinder())
    assert (len(run.frames), run.skipped, "frame.txt" in names(folder)) == (1, [], True)
    installer.uninstall(folder.parents[1])
    assert not folder.exists()
