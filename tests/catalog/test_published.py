"""The published points, and the rules that came with them."""

import pytest
from support import LODGE, after, board, catalog, gain, simulated, state

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy

RAILS = [("Rail", x, 5) for x in range(2, 6)]


def live(on, x, y, field="mult"):
    return on.tiles[on.tile((x, y))][field]


def names(position):
    return sorted(catalog()[building.tag].name for building in position.board.buildings)


def test_a_state_from_the_game_is_advised_by_the_published_points_with_no_warning():
    advice = Advisor(Catalog(shipped_rules()), Strategy("greedy")).advise(state(LODGE, ["Trees"], source="game")).advice
    assert (advice.buildings[0].raw, advice.sample_rules, advice.warnings) == (2 * 10, False, ())
    assert "misterwtheface-oss/cl-build-calc" in str(shipped_rules().meta)


@pytest.mark.parametrize(("food", "gold"), [("Ore", 0), ("GoldOre", 1)])
def test_a_smelter_eats_at_the_weeks_end(food, gold):
    start = state([("Smelter", 5, 5, {"countdown": 3}), (food, 5, 6)])
    assert names(after(start, "free", "Well", (0, 0))) == sorted([food, "Smelter", "Well"])
    fed = after(start, "skip")
    assert (names(fed), fed.gold, fed.board.buildings[0].multiplier > 1) == (["Smelter"], gold, True)


def test_a_blacksmith_eats_gold_ore_too():
    fed = after(state([("Blacksmith", 5, 5, {"countdown": 3}), ("GoldOre", 5, 6)]), "skip")
    assert fed.board.buildings[0].cooldown == catalog()["Blacksmith"].piece.cooldown - 1


@pytest.mark.parametrize(("taken", "rise"), [("Ore", 1), ("GoldOre", 3)])
def test_a_jeweller_adds_more_for_a_luxury(taken, rise):
    start = state([("Jeweller", 5, 5, {"countdown": 1}), (taken, 5, 6)], heirlooms=["Shears"], heirloomValue=2)
    assert after(start, "skip").heirloom_value == 2 + rise


def test_a_second_campfire_adds_no_mult_but_a_second_obelisk_does():
    def mult(giver):
        return [live(board([*LODGE, *[(giver, 6, 5), (giver, 6, 6)][:count]]), 5, 5) for count in (1, 2)]

    assert (mult("Campfire"), mult("Obelisk")) == ([2, 2], [1.5, 2])


def test_a_second_campfire_is_worth_the_weeks_that_it_outlasts_the_first():
    on = board([*LODGE, ("Campfire", 6, 5, {"countdown": 2})])
    added = simulated(on, "Campfire", (6, 6)) - simulated(on)
    assert gain(on, "Campfire", 6, 6).value == pytest.approx(added) and added > 0


def test_a_need_is_met_through_rails():
    def allowed(*pieces):
        on = board([("Trees", 1, 5), *pieces])
        return on.is_legal(on.card("Lumberyard"), on.tile((6, 5)))

    assert (allowed(*RAILS), allowed(*RAILS[1:])) == (True, False)


@pytest.mark.parametrize(
    "scorers",
    [
        LODGE,
        [("SunflowerFarmEmpty", 5, 5, {"countdown": 1}), ("Apiary", 4, 5, {"countdown": 2})],
        [("BerryPicker", 5, 5), ("BerryBush", 4, 5)],
        [("HousePlot", 5, 5), ("Well", 4, 5)],
    ],
    ids=lambda scorers: scorers[0][0],
)
def test_a_warehouse_is_worth_what_the_simulator_gives_however_the_points_come(scorers):
    on = board([*scorers, ("FaerieRing", 7, 7, {"countdown": 3, "activationCount": 8, "range": 1})])
    added = simulated(on, "Warehouse", (6, 6), 40) - simulated(on, plays=40)
    assert gain(on, "Warehouse", 6, 6).value == pytest.approx(added, rel=0.02) and added > 0
