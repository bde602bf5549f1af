"""Rows whose point is a side effect, worked by hand."""

import pytest
from support import GRASS, LODGE, OCEAN, board, gain, rulebook, simulated, state

from combotui.game.board import Board

DUE = {"countdown": 1}


def standing(on):
    return {on.spot(tile): on.entry_at(tile).name for tile in on.occupied()}


def test_a_woken_brewery_keeps_its_chance():
    on = board([("Ballista", 4, 5, DUE), ("Brewery", 5, 5), ("HouseResidence", 6, 5)], weeks=1)
    assert on.survey().by_week[0] == pytest.approx(250 / 4 / 2)
    assert simulated(on, plays=3000) == pytest.approx(250 / 4 / 2, rel=0.15)


@pytest.mark.parametrize(("estates", "wakes"), [(0, 0), (1, 1), (3, 2)])
def test_a_bandit_camp_pays_for_each_building_woken(estates, wakes):
    camp = ("BanditCamp", 5, 5, DUE | {"activationCount": 2})
    on = board([camp, *(("HouseResidence", 4, y) for y in range(4, 4 + estates))], weeks=1)
    assert [on.survey().by_week[0], simulated(on)] == pytest.approx([wakes * (250 - 150)] * 2)


def test_a_pirate_ship_pays_only_while_it_has_land_for_a_chest():
    sea = state(ground=OCEAN)
    sea.board.terrain[5][7] = GRASS
    on = Board(rulebook(), sea)
    assert [gain(on, "PirateShip", 5, 5).value, simulated(on, "PirateShip", (5, 5))] == pytest.approx([-100] * 2)


def test_an_apothecary_gives_gold_when_nature_is_removed():
    on = board([("Apothecary", 5, 5), ("Trees", 7, 5), ("Rail", 3, 5)])
    for spot in (7, 5), (3, 5):
        on.remove(on.tile(spot))
    assert on.to_state().gold == 1


def test_a_sewer_spares_what_is_fixed():
    on = board([("TempleNorthWing", 4, 4), ("Trees", 4, 5)])
    on.play(on.card("Sewer"), on.tile((3, 4)))
    assert standing(on) == {(4, 4): "TempleNorthWing", (3, 4): "Sewer"}


def test_a_crop_counts_as_its_ripe_form_only_once_it_is_ripe():
    on = board([("Apiary", 5, 5, DUE | {"cooldown": 1}), ("SunflowerFarmEmpty", 7, 5, {"countdown": 3})], weeks=2)
    assert [on.survey().by_week.sum(), simulated(on)] == [0, 0]
    on.set_weeks(4)
    assert [on.survey().by_week.sum(), simulated(on)] == [100, 100]


def test_a_warehouse_stores_points_paid_on_building():
    on = board([*LODGE[1:], ("Warehouse", 7, 5), ("FaerieRing", 8, 5, DUE)], weeks=1)
    assert [gain(on, "HuntingLodge", 5, 5).value, simulated(on, "HuntingLodge", (5, 5))] == [180, 180]


def test_a_way_station_hurries_when_a_neutral_is_built():
    on = board([("WayStation", 5, 5, {"countdown": 2}), ("HouseResidence", 4, 5)], weeks=1)
    assert [gain(on, "Lamppost", 6, 6).value, simulated(on, "Lamppost", (6, 6))] == [250, 250]


def test_a_wagon_moves_one_tile():
    on = board([("NomadWagon", 5, 5, DUE)])
    on.end_week()
    ((x, y),) = standing(on)
    assert max(abs(x - 5), abs(y - 5)) == 1


def test_slums_spread_at_their_chance():
    on, counts = board([("ShantyTown", 5, 5)]), []
    for seed in range(500):
        with on.trial():
            on.seed(seed)
            on.end_week()
            counts.append(len(on.occupied()) - 1)
    assert sum(counts) / 500 == pytest.approx(0.3, abs=0.06)


def test_a_depot_fetches_a_new_resource():
    on = board([("Depot", 1, 1), ("Lumberyard", 4, 4, DUE)])
    on.end_week()
    (spot,) = [spot for spot, name in standing(on).items() if name == "Lumber"]
    assert max(spot) <= 2


def test_an_enclave_raises_enchantment():
    on = board()
    on.play(on.card("Enclave"), 0)
    assert on.to_state().enchant == 3


def test_a_corrupted_tower_swaps_a_building_for_another_of_its_rarity():
    on = board([("CorruptedTower", 5, 5, DUE), ("Barn", 6, 5)])
    on.end_week()
    new = on.entry_at(on.tile((6, 5)))
    assert (new.name != "Barn", new.piece.rarity) == (True, on.catalog["Barn"].piece.rarity)


def test_a_cluster_fills_what_it_can_reach_whatever_was_tried_before():
    wall = [("Rocks", 4, y) for y in range(12)]
    on = board([("ShantyTown", 1, 1), *wall])

    def grown():
        with on.trial():
            on.seed(1)
            for _ in range(60):
                on.end_week()
            return {on.spot(tile) for tile in on.occupied().tolist()} - {(x, y) for _, x, y in wall}

    assert grown() == grown() == {(x, y) for x in range(4) for y in range(12)}
