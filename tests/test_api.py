import re
from pathlib import Path

import pytest
from support import GUARDED, LODGE, state, write_rules

from combotui import api

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/reference/python.md").read_text("utf-8")


def test_the_page_lists_every_name_and_its_example_runs(monkeypatch, capsys):
    assert [name for name in api.__all__ if f"`{name}" not in PAGE] == []
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python(.*?)```", PAGE, re.DOTALL)[1], made := {})
    assert made["skipped"].milestone.weeks_left == made["state"].milestone.weeks_left - 1
    assert len(capsys.readouterr().out.splitlines()) > 20


def test_following_the_advice_places_every_copy():
    assistant, start = api.Assistant(planner="greedy"), state(LODGE, [{"tag": "Trees", "copies": 3}])
    after = assistant.play(start, api.advised_action(assistant.advise(start)))
    assert (after.milestone.score, after.milestone.weeks_left, after.placing) == (5 * 10, 7, None)
    assert assistant.advise(after).reroll.draw_mean == pytest.approx(10)


def test_an_advised_removal_comes_first(tmp_path):
    advice = api.Assistant(write_rules(tmp_path), planner="greedy").advise(
        state(GUARDED, ["Plaza"], 1, target=250, removes=1)
    )
    assert (api.advised_action(advice).kind, api.advised_action(advice).tiles) == ("remove", ((8, 5),))


def test_errors():
    with pytest.raises(api.InputError, match=r"gone\.combo"):
        next(api.open_recording("gone.combo"))
    with pytest.raises(api.IllegalMove, match="too few removes"):
        api.Assistant().play(state(LODGE), api.Action("remove", tiles=((5, 5),)))
    with pytest.raises(api.IllegalMove, match="not on offer"):
        api.Assistant().play(state(), api.Action("place", "Barn", ((0, 0),)))
