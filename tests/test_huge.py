"""Endless runs reach 10^19, and an internal error must cost no more than one state's advice."""

import json

import pytest
from screens import FIRST, SECOND, watching
from support import LODGE, advise, after, state, write_rules
from typer.testing import CliRunner

from combotui import cli
from combotui.live.archive import open_run
from combotui.live.recorder import Recorder
from combotui.live.rulefinder import RuleFinder
from combotui.planner.advisor import Advisor
from combotui.text.wording import points


def endless(mult):
    lodge = "HuntingLodge", 5, 5, {"countdown": 1, "multiplier": mult}
    held = {"heirlooms": ["Millstone"], "consumables": ["SpellTrigger"], "blueprints": [{"tag": "Obelisk"}]}
    fields = {"rerolls": 1, "removes": 1, "pool": [{"tag": "Trees"}], "run": "r", "source": "game"}
    return state([lodge, *LODGE[1:]], ["Trees", "Well"], target=300 * mult, **held, **fields).with_milestone(endless=40)


def command(*arguments, stdin=None):
    return CliRunner().invoke(cli.app, [*map(str, arguments), "--effort", "30"], stdin)


@pytest.mark.parametrize("mult", [1e5, 1e13, 1e17])
def test_the_commands(tmp_path, mult):
    write_rules(tmp_path)
    first, second = tmp_path / "1.json", tmp_path / "2.json"
    first.write_text(endless(mult).to_json())
    second.write_text(after(endless(mult), "place", "Well", (0, 0)).to_json())
    advice = json.loads(command("advise", first, "--json").stdout)
    assert (advice["week"], advice["offers"][0]["weeklyDelta"]) == pytest.approx((30 * mult, 15 * mult))
    assert advice["warnings"] == []
    assert points(15 * mult) in command("advise", first).stdout
    assert points(90 * mult) in command("review", first, second).stdout


@pytest.mark.parametrize("size", [(120, 30), (80, 24), (50, 6)], ids=str)
async def test_every_screen(path, size):
    async with watching(path, endless(1e17), size=size, planner="search") as viewer:
        assert points(3e19) in viewer.lines[0]
        for keys in "d", "y", "p", "o", "z", "1 t", "v":
            await viewer.press(*keys.split())
            assert (viewer.view.fault, viewer.view.advice is None) == (None, False), keys
            await viewer.press("escape")


@pytest.fixture
def first_state_fails(monkeypatch):
    stages = Advisor.stages
    monkeypatch.setattr(
        Advisor, "stages", lambda self, given, *a, **k: 1 / 0 if given == FIRST else stages(self, given, *a, **k)
    )


def test_an_internal_error_does_not_end_a_stream(first_state_fails):
    done = command("advise", "-", "--json", stdin=f"{FIRST.to_json()}\n{SECOND.to_json()}\n")
    failed, advised = map(json.loads, done.stdout.splitlines())
    assert ("internal error" in failed["error"], advised["move"]["action"], done.exit_code) == (True, "place", 1)


async def test_an_internal_error_is_shown_and_its_state_is_recorded(path, first_state_fails):
    recorder = Recorder(path.parent / "runs")
    async with watching(path, recorder=recorder) as viewer:
        path.write_text(FIRST.to_json())
        await viewer.sees("internal error")
        assert "NO ADVICE" in viewer.text and "Loading" not in viewer.text
        path.write_text(SECOND.to_json())
        await viewer.sees("PLACE")
        assert "internal error" not in viewer.text
    frames = open_run([recorder.path_for(FIRST)], RuleFinder()).frames
    assert [(found.state, found.advice is None) for found in (frame.load() for frame in frames)] == [
        (FIRST, True),
        (SECOND, False),
    ]


def test_out_of_reach_the_options_are_compared_in_points():
    advice = advise(
        endless(1e13).with_milestone(target=1e19).changed(blueprints=(), consumables=()), "search", effort=60
    )
    forest, well = advice.offers
    assert (forest.leaves, well.gap) == (None, pytest.approx(forest.ends - well.ends))
    assert well.gap == pytest.approx(forest.value, rel=0.5)
