from pathlib import Path

import pytest
from support import board, catalog, gain, simulated

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.catalog.rulebook import rulebook_for
from combotui.formats.state import read_state
from combotui.game.board import Board


def estate(x, y, *categories):
    """Pays 250 when woken, and can be given the category that a waker looks for."""
    return "HouseResidence", x, y, {"categories": [catalog().category(name) for name in categories]}


def pair(*categories):
    return [estate(6, 6, *categories), estate(8, 5, *categories)]  # one adjacent, one three tiles off


DUE = {"countdown": 1}
FELLING = [("Woodcutter", 2, 5, DUE), ("Trees", 3, 5)]
# The waker stands at 5,5 with its counter due. Expected points in one week.
WAKERS = {
    "Sawmill": ([estate(8, 5, "Engineering"), ("Rocks", 6, 5), ("Herbalist", 5, 7), estate(9, 5, "Engineering")], 250),
    "Trawler": ([estate(10, 5, "Fishing"), ("FishTrap", 0, 5, {"range": 0}), estate(6, 6)], 125),
    "FaerieRing": ([*pair(), ("Herbalist", 4, 4)], 125),
    "WayStation": (pair(), 250),
    "BanditCamp": (pair(), 250 - 150),
    "Outpost": ([estate(6, 6), estate(4, 4, "Nature"), ("Trees", 3, 3), ("Herbalist", 4, 6), ("Trees", 3, 7)], 250),
    "Marketplace": ([*pair("Stall"), estate(4, 4, "Stall"), estate(4, 6)], 500),
    "Ballista": ([estate(6, 5), estate(4, 4)], 250 / 4),
    "EffigyPyre": ([*pair(), estate(4, 4)], 500),
    "Brewery": ([*pair(), ("WheatFieldEmpty", 3, 5, DUE)], 125),
    "GuardTower": ([*pair(), *FELLING], 250 + 80),
    "Harvester": (
        [*pair(), ("Forester", 3, 5, DUE | {"range": 1}), ("Wall", 2, 5), ("Wall", 3, 4), ("Wall", 3, 6)], 250,
    ),
    "Treasury": ([*pair(), ("VineyardEmpty", 0, 5, DUE)], 250),
    "PostOffice": ([estate(5, 6), estate(6, 5), ("Smelter", 5, 4, DUE)], 250 + 40),
    "Conduit": ([estate(8, 5), estate(7, 7), estate(7, 3), ("FaerieRing", 4, 5, DUE)], 500),
}  # fmt: skip
ON_BUILDING = {
    "FishTrap": ([*pair("Fishing"), estate(4, 4)], 500),
    "HerbGarden": ([*pair("Healing"), estate(4, 4)], 250),
    "SparringYard": ([*pair("Training"), estate(9, 5, "Training")], 500),
}


@pytest.mark.parametrize("waker", WAKERS)
def test_area_filter_and_pick(waker):
    others, points = WAKERS[waker]
    on = board([(waker, 5, 5, DUE), *others], weeks=1)
    assert on.survey().by_week[0] == pytest.approx(points)
    assert simulated(on, plays=3000) == pytest.approx(points, rel=0.08)


@pytest.mark.parametrize("waker", ON_BUILDING)
def test_some_wake_only_when_built(waker):
    others, points = ON_BUILDING[waker]
    on = board(others, ground=catalog()[waker].piece.tile_types[0])
    assert on.gain(on.card(waker), on.tile((5, 5)))[:2] == (0, points)
    assert simulated(on, waker, (5, 5)) == points


def test_all_eighteen_are_tested():
    assert {entry.name for entry in catalog().entries if entry.row.find("wake")} == {*WAKERS, *ON_BUILDING}


def test_a_waker_never_wakes_whoever_woke_it():
    on = board([("BanditCamp", 5, 5, DUE), ("Conduit", 6, 5)], weeks=1)
    assert (on.survey().by_week[0], simulated(on)) == (-150, -150)


def test_waking_leaves_the_counter_alone():
    on = board([("FaerieRing", 4, 5, DUE), ("Smelter", 5, 5, {"countdown": 3})], weeks=3)
    assert [on.end_week() for _ in range(3)] == [40, 0, 40]


def test_a_building_fires_at_most_ten_times_a_week():
    near = [(x, y) for x in range(2, 9) for y in (1, 9)]
    on = board(
        [
            estate(5, 5, "Fishing"),
            *(("Trawler", x, y, {"countdown": 1, "categories": [], "range": 6}) for x, y in near),
        ],
        weeks=1,
    )
    assert len(near) > 10
    assert simulated(on) == 2500


def test_older_buildings_and_lower_priorities_act_first():
    # The Forester (15) plants after the Lodge (10) has counted.
    on = board([("HuntingLodge", 5, 5, {"countdown": 1, "range": 5}), ("Forester", 6, 5, DUE)], weeks=4)
    assert [on.end_week() for _ in range(4)] == [0, 0, 0, 45]


def test_the_same_seed_plays_the_same_week():
    on = board([("FaerieRing", 5, 5, DUE), estate(6, 6), ("Herbalist", 4, 4)], weeks=1)

    def week(seed):
        with on.trial():
            on.seed(seed)
            return on.end_week()

    assert [week(seed) for seed in range(20)] == [week(seed) for seed in range(20)]
    assert {week(seed) for seed in range(20)} == {0, 250}


def test_many_faint_shares_add_up():
    spots = [(x, y) for x in range(30) for y in range(30)]
    trawler = ("Trawler", 15, 29, DUE | {"range": 60, "cooldown": 1})
    on = board([trawler, *(estate(*spot, "Fishing") for spot in spots[:800] if spot != (15, 29))], weeks=1, size=30)
    assert (on.survey().by_week[0], simulated(on)) == pytest.approx((250, 250))


@pytest.mark.parametrize("sources", [1, 6])
def test_wakers_that_wake_each_other_stop_at_the_weekly_cap(sources):
    conduits = [("Conduit", x, y, {"activationCount": 4}) for x in (4, 5, 6) for y in (4, 5)]
    rings = [("FaerieRing", x, y, DUE) for x in (4, 5, 6) for y in (3, 6)][:sources]
    on = board([*conduits, *rings, estate(8, 4), estate(2, 5)], weeks=1)
    assert on.survey().by_week[0] == pytest.approx(simulated(on, plays=300), rel=0.1)
    assert on.survey().by_week[0] <= 2 * 10 * 250 + 1e-3


@pytest.mark.parametrize("weeks", [1, 2, 8])
def test_the_weekly_rate_keeps_to_the_cap_however_few_weeks_are_left(weeks):
    conduits = [("Conduit", x, y, {"activationCount": 4}) for x in (4, 5, 6) for y in (4, 5)]
    spots = [(x, y) for x in (4, 5, 6) for y in (3, 6)]
    rings = [("FaerieRing", x, y, {"countdown": 1 + n % 3, "cooldown": 3}) for n, (x, y) in enumerate(spots)]
    pieces = [*conduits, *rings, estate(8, 4), estate(2, 5)]
    on = board(pieces, weeks=weeks)
    assert on.survey().week == pytest.approx(simulated(board(pieces, weeks=12), plays=100) / 12, rel=0.15)


def houses_under_a_collector(y, cooldown=1):
    """Plots that climb, and a Tax Collector that turns them back."""
    collector = {"countdown": 1, "cooldown": cooldown, "activationCount": 3, "range": 4}
    providers = [(name, x, y + 1, {"range": 4}) for x, name in enumerate(["Well", "Granary", "Apothecary"], 4)]
    return [*(("HousePlot", x, y) for x in (4, 5, 6)), *providers, ("TaxCollector", 5, 5, collector)]


def brewery_loop(y, weeks):
    """Each step of a house sets off a Brewery, which wakes an estate and the collector."""
    brewery = "Brewery", 4, 5, {"range": 5, "activationCount": 8}
    return board([*houses_under_a_collector(y), brewery, estate(3, 5)], weeks=weeks)


@pytest.mark.parametrize("y", [2, 8])
def test_houses_that_are_climbing_do_not_take_the_cap_from_the_weekly_rate(y):
    on = brewery_loop(y, 8)
    assert on.survey().week == pytest.approx(simulated(on, plays=50) / 8, rel=0.2)


@pytest.mark.parametrize("cooldown", [1, 2])
def test_a_house_climbs_one_step_a_week_however_often_it_is_turned_back(cooldown):
    on = board(houses_under_a_collector(2, cooldown), weeks=12)
    # The simulator pays a little less, since a house that is turned back before its turn loses it.
    assert 1 <= on.survey().week / (simulated(on, plays=50) / 12) < 1.4


def test_a_climb_that_is_turned_back_is_no_one_off():
    on = brewery_loop(2, 24)
    assert abs(gain(on, "HousePlot", 3, 2).once) < on.survey().week


def test_a_rough_gain_finds_no_points_in_a_cap_that_others_have_filled():
    on = brewery_loop(2, 24)
    with on.roughly():
        assert gain(on, "Well", 8, 1) == pytest.approx((0, 0, 0), abs=1)


def test_the_one_offs_keep_to_the_cap_after_the_weeks_that_are_left():
    on = Board(rulebook_for(Catalog(shipped_rules())), read_state(Path(__file__).with_name("pickers.json")))

    def one_offs(weeks):
        on.set_weeks(weeks)
        tiles = on.survey().tiles
        return on.scratch["memo"]["once"][tiles].sum()

    assert all(0.5 < one_offs(weeks) / one_offs(24) < 1.2 for weeks in (1, 3))
