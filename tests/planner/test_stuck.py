"""A board with no tile for any card, where the week cannot be skipped."""

import pytest
from support import LODGE, advise, state

FULL = [*LODGE, *(("Well", x, y) for x in range(8) for y in range(8) if (x, y) not in ((5, 5), (4, 5), (4, 4)))]


def stuck(**fields):
    return state(FULL, ["Trees"], size=8, canSkip=False, **fields)


@pytest.mark.parametrize("planner", ["greedy", "lookahead", "search"])
def test_a_remove_frees_the_tile_where_the_card_does_most(planner):
    advice = advise(stuck(removes=3), planner, effort=20)
    removal, move = advice.first_removal, advice.move
    assert (removal.label, move.action, (move.x, move.y)) == ("Well", "place", (removal.x, removal.y))
    assert (advice.offers[0].weekly_delta, "not worked out" in str(advice.warnings)) == (15, planner == "search")


@pytest.mark.parametrize(
    ("fields", "action"),
    [
        ({"rerolls": 1, "pool": [{"tag": "Obelisk"}, {"tag": "Scaffolding"}]}, "skip"),
        ({"rerolls": 1}, "reroll"),
        ({"canFinish": True, "target": 0}, "finish"),
    ],
)
def test_with_no_remove_it_takes_the_way_out_that_there_is(fields, action):
    assert advise(stuck(**fields)).move.action == action


def test_a_remove_that_frees_no_tile_does_not_stand_in_the_way_of_a_reroll():
    pool = [{"tag": tag} for tag in ("Galleon", "FishingBoat", "Well")]
    assert advise(state(LODGE, ["Galleon"], canSkip=False, removes=3, rerolls=2, pool=pool)).move.action == "reroll"
