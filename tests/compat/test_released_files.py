"""What players stored with a release still opens whole. Each folder of released/ is frozen: never edit one."""

from pathlib import Path

from support import state

from combotui.formats.config import read_config
from combotui.formats.recording import Recording
from combotui.formats.state import read_state
from combotui.formats.weights import read_weights
from combotui.live.archive import open_run
from combotui.live.reviewer import review_run
from combotui.live.rulefinder import RuleFinder
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy
from combotui.tui.app import ComboApp

FIRST = Path(__file__).parents[1] / "released" / "0.1.0"


def test_a_recording():
    run = open_run([FIRST / "run.combo"], RuleFinder())
    steps = [frame.load() for frame in run.frames]
    assert (len(steps), run.skipped, steps[0].advice.move.text) == (22, [], "Blueprint Farmyard, then Kitchen")
    assert len(Recording(FIRST / "run.combo").memory().played) == 15
    assert [stage.score for stage in review_run(run, Strategy("greedy")).milestones] == [714.0, 2510.0, 6190.0]


def test_a_state_keeps_every_field():
    assert read_state(FIRST / "state.json").to_json() == (FIRST / "state.json").read_text().strip()


def test_rules_and_corrections():
    advisor = Advisor(RuleFinder().catalog(FIRST), Strategy("greedy"))
    advice = advisor.advise(state([("Lodge", 1, 1), ("Pine", 1, 2)])).advice
    assert (advice.week, advice.warnings[0].startswith("Pine"), len(advice.warnings)) == (15, True, 1)


def test_weights():
    assert list(read_weights(FIRST / "weights.json").model_dump().values()) == [0.4, -0.3, 0.02, -0.01, 0.6]


def test_settings(monkeypatch):
    monkeypatch.setenv("COMBOTUI_HOME", str(FIRST))
    app = ComboApp(None, config=read_config())
    assert (app.config.game, app.config.reroll_below, app.keymap.first("undo")) == (r"D:\Games\Combolands", 0.5, "z")
