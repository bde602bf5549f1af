"""What a board gives besides points: only what would come again counts for every milestone."""

import pytest
from support import LODGE, OCEAN, catalog, state

from combotui.formats.state import Upcoming
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy


def left_by(*buildings, **fields):
    """The mean position after a last week in which nothing is placed."""
    start = state([*LODGE, *buildings], ["Inn"], 1, score=10, target=10, canSkip=True, pool=[{"tag": "Inn"}], **fields)
    start = start.with_milestone(upcoming=(Upcoming(target=400, weeks=8),))
    return Advisor(catalog(), Strategy(effort=60)).advise(start).value_input.position[0]


def test_a_ruin_that_is_about_to_be_eaten_is_one_gift_and_not_one_a_milestone():
    left = left_by(("Jeweller", 0, 0, {"countdown": 3}), ("Ruin", 0, 1))
    assert (left["gift_flow"], left["items"]) == (0, 1)


@pytest.mark.parametrize("countdown", range(2, 7))
def test_what_a_building_gives_a_milestone_does_not_depend_on_its_countdown(countdown):
    assert left_by(("Grove", 0, 0, {"countdown": countdown, "cooldown": 6}))["reroll_flow"] == pytest.approx(8 / 6)


@pytest.mark.parametrize("countdown", [2, 5])
def test_nor_does_what_an_heirloom_gives(countdown):
    left = left_by(("HouseResidence", 0, 0), heirlooms=[{"tag": "Furniture", "left": countdown}])
    assert left["gold_flow"] == pytest.approx(8 / 6)


def test_what_a_waker_sets_off_comes_as_often_as_the_waker_fires():
    outpost = "Outpost", 0, 0, {"countdown": 2, "cooldown": 3}
    assert left_by(outpost, ("HerbGarden", 0, 1))["reroll_flow"] == pytest.approx(8 / 3)


@pytest.mark.parametrize(("others", "lasts"), [([], False), ([("OceanTemple", 2, 0)], True)])
def test_a_gift_for_a_removal_comes_again_only_if_something_spawns_more(others, lasts):
    left = left_by(("Jeweller", 0, 0, {"countdown": 3}), ("KelpField", 0, 1), *others, ground=OCEAN)
    assert (left["reroll_flow"] > 0, left["rerolls"] + left["reroll_flow"] >= 1) == (lasts, True)


def test_a_crop_that_nothing_harvests_ripens_once():
    left = left_by(("WheatFieldEmpty", 0, 0, {"countdown": 3}))
    assert (left["reroll_flow"], left["rerolls"] - left_by()["rerolls"]) == (0, 1)


SPAWNER, EATER = ("OceanTemple", 0, 0, {"countdown": 2, "cooldown": 2}), ("Jeweller", 0, 1, {"countdown": 3})


@pytest.mark.parametrize(
    ("listener", "alone"), [("Harvester", [SPAWNER]), ("GuardTower", [EATER, ("KelpField", 0, 2)])]
)
def test_what_a_spawn_or_a_removal_wakes_comes_again_only_if_the_board_has_both(listener, alone):
    giver = (listener, 1, 1), ("Mason", 2, 2)
    once = left_by(*giver, *alone, ground=OCEAN)
    assert once["gift_flow"] == 0 and once["items"] > 0
    assert left_by(*giver, SPAWNER, EATER, ground=OCEAN)["gift_flow"] > 0
