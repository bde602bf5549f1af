"""What players stored with a release still opens whole. Each folder of released/ is frozen: never edit one."""

from pathlib import Path

import pytest
from support import state

from combotui.exporter.remembered import recall
from combotui.formats.config import read_config
from combotui.formats.lessons import read_lessons
from combotui.formats.recording import Recording
from combotui.formats.state import read_state
from combotui.formats.weights import read_weights
from combotui.live.archive import open_run
from combotui.live.rulefinder import RuleFinder
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy
from combotui.review.reviewer import review_run
from combotui.tui.app import ComboApp

RELEASED = Path(__file__).parents[1] / "released"
FIRST, SECOND, THIRD = (RELEASED / f"0.{minor}.0" for minor in (1, 2, 3))
each_release = pytest.mark.parametrize("release", [FIRST, SECOND], ids=lambda folder: folder.name)
LODGE = [("Lodge", 1, 1), ("Pine", 1, 2)]


@pytest.mark.parametrize(
    ("release", "count", "first_move", "draws", "scores"),
    [
        (FIRST, 22, "Blueprint Farmyard, then Kitchen", 15, [714, 2510, 6190]),
        (SECOND, 27, "Place Barracks", 11, [525, 2766]),
        (THIRD, 66, "Place Hunting Lodge", 42, [1080, 1390, 1910, 3190, 4100]),
    ],
)
def test_a_recording(release, count, first_move, draws, scores):
    run = open_run([release / "run.combo"], RuleFinder())
    steps = [frame.load() for frame in run.frames]
    assert (len(steps), run.skipped, steps[0].advice.move.text) == (count, [], first_move)
    assert len(Recording(release / "run.combo").memory().played) == draws
    assert [stage.score for stage in review_run(run, Strategy("greedy")).milestones][: len(scores)] == scores


@pytest.mark.parametrize("release", [FIRST, SECOND, THIRD], ids=lambda folder: folder.name)
def test_a_state_keeps_every_field(release):
    assert read_state(release / "state.json").to_json() == (release / "state.json").read_text().strip()


@each_release
def test_rules_and_corrections(release):
    advice = Advisor(RuleFinder().catalog(release), Strategy("greedy")).advise(state(LODGE)).advice
    assert (advice.week, advice.warnings[0].startswith("Pine"), len(advice.warnings)) == (15, True, 1)


def test_items_and_what_was_learned(monkeypatch):
    monkeypatch.setenv("COMBOTUI_HOME", str(SECOND))
    catalog = RuleFinder().catalog(SECOND)
    assert Advisor(catalog, Strategy("greedy")).advise(state(LODGE, heirlooms=["Lucky"])).advice.week == 30
    assert [(lesson.switch, lesson.on) for lesson in read_lessons(catalog.rules)] == [("counters_carry_over", False)]
    assert (read_config().frame, read_config().switches) == (True, {"warehouse_empties": False})
    assert recall("profiles.txt") == recall("installs.txt") == [Path("/media/stick/profiles/Mine")]


@each_release
def test_weights(release):
    assert list(read_weights(release / "weights.json").model_dump().values()) == [0.4, -0.3, 0.02, -0.01, 0.6]


@each_release
def test_settings(release, monkeypatch):
    monkeypatch.setenv("COMBOTUI_HOME", str(release))
    app = ComboApp(None, config=read_config())
    assert (app.config.game, app.config.reroll_below, app.keymap.first("undo")) == (r"D:\Games\Combolands", 0.5, "z")
