"""Each effect kind, with values worked out by hand, in the estimates and in the simulator."""

import pytest
from support import LODGE, OCEAN, SAND, board, catalog, fixed_rules, gain, simulated, state

from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import Rulebook
from combotui.formats.effects import shipped_table
from combotui.formats.rules import Piece
from combotui.game.board import Board
from combotui.game.cards import REMOVAL

TREES = [("Trees", 4, 5), ("Trees", 4, 4)]
SOON = {"countdown": 1}
RING = [(x, y) for x in (4, 5, 6) for y in (4, 5, 6) if (x, y) not in ((5, 5), (6, 5))]

# What stands, the card and its tile, other state; then the weekly delta and the value. Eight weeks unless said.
CERTAIN = {
    "a countdown pays when built and each cooldown": (TREES, "HuntingLodge", (5, 5), {}, 30, 90 * 3),
    "a one-off pays once": (TREES, "WatchTower", (5, 5), {}, 0, 2 * 20),
    "the live counter decides the firings": (LODGE, "Trees", (6, 6), {"weeks": 7}, 15, 45 * 3),
    "a counter past the end pays nothing": (
        [("HuntingLodge", 5, 5, {"countdown": 3})], "Trees", (6, 6), {"weeks": 2}, 15, 0,
    ),
    "Enchantment fades by 0.1 a week": (LODGE, "Trees", (6, 6), {"enchant": 1.5}, 15, 45 * (1.5 + 1.2 + 1)),
    "only when woken": ([], "HouseResidence", (5, 5), {}, 0, 0),
    "a Woodcutter stops with the trees": (TREES, "Woodcutter", (5, 5), {"weeks": 20}, 80 / 3, 160),
    "a Nitrary eats a piece a firing": ([("Rocks", 6, 6), *TREES], "Nitrary", (5, 5), {"ground": SAND}, 25, 150),
    "kinds are counted once": ([("Rocks", 3, 3), *TREES], "TradingPost", (5, 5), {}, 4, 40),
    "a connected block": ([("HouseResidence", x, 5) for x in (6, 7, 8, 10)], "TownHall", (5, 5), {}, 0, 90),
    "by gold held, and silent when built": ([], "Vault", (5, 5), {"gold": 7}, 70 / 3, 140),
    "by rerolls held": ([("Trees", 6, 6), *TREES], "Shrine", (5, 5), {"rerolls": 2}, 100 / 3, 300),
    "by heirlooms": ([("Rocks", 4, 4)], "Reliquary", (5, 5), {"heirloomValue": 4}, 40, 360),
    "terrain, but not Plateaus": ([("Plateau", 4, 4)], "Stockpile", (5, 5), {}, 0, 19 * 8),
    "a Pirate Ship with no land to drop a chest on pays nothing": ([], "PirateShip", (5, 5), {"ground": OCEAN}, 0, 0),
    "a Hideout charges for each neighbour's payout": (LODGE, "Hideout", (6, 6), {}, -100 / 3, -300),
    "a house climbs while it is served": ([("Well", 3, 5), ("Granary", 7, 5)], "HousePlot", (5, 5), {}, 0, 80 + 100),
    "a house climbs a tier a week": ([("Well", 3, 5), ("Granary", 7, 5)], "HousePlot", (5, 5), {"weeks": 1}, 0, 80),
    "a provider serves a waiting house": ([("HousePlot", 5, 5)], "Well", (8, 5), {}, 0, 80),
    "a crop pays on ripening": ([], "AppleOrchard", (5, 5), {"weeks": 3}, 0, 70),
    "a crop that cannot ripen in time": ([], "AppleOrchard", (5, 5), {"weeks": 2}, 0, 0),
    "an irrigated crop ripens in a week": ([("Well", 4, 5)], "AppleOrchard", (5, 5), {"weeks": 1}, 0, 70),
    "an Apiary doubles an Orchard": ([("Apiary", 4, 5)], "AppleOrchard", (5, 5), {}, 0, 140),
    "a Sunflower repeats": ([("WheatField", 4, 5)], "SunflowerFarm", (5, 5), {}, 40 / 3, 80),
    "a Granary buys one more ripening": ([("AppleOrchard", 4, 5)], "Granary", (5, 5), {}, 0, 70),
    "a picker picks as bushes regrow": ([("BerryBush", 4, 5)], "BerryPicker", (5, 5), {}, 10, 80),
    "a Tax Collector makes a house climb again": (
        [("HouseHut", 4, 5), ("Well", 2, 5)], "TaxCollector", (5, 5), {}, 16, 160,
    ),
    "a Tax Collector cuts a climb short": (
        [("HouseHut", 4, 5), ("Well", 2, 5), ("Granary", 4, 7)], "TaxCollector", (5, 5), {"weeks": 1}, 36, 80 - 100,
    ),
    "a Campfire that goes out mid-climb": (
        [("Campfire", 4, 4, SOON), ("Well", 3, 5), ("Granary", 7, 5)], "HousePlot", (5, 5), {}, 0, 80 + 100,
    ),
    "a Smelter eats Ore for Mult": ([("Ore", 4, 5)], "Smelter", (5, 5), {}, 80 / 3, 240),
    "an Obelisk helps its neighbour": (LODGE, "Obelisk", (6, 6), {}, 15, 135),
    "a newcomer gains from an Obelisk": ([("Obelisk", 6, 6), *TREES], "HuntingLodge", (5, 5), {}, 45, 135 * 3),
    "Obelisks stack": ([*LODGE, ("Obelisk", 6, 6)], "Obelisk", (6, 6), {}, 15, 135),
    "a Campfire burns out after five weeks": (LODGE, "Campfire", (6, 6), {}, 30, 180),
    "a Lamppost shortens a cooldown": (LODGE, "Lamppost", (6, 6), {}, 15, 90),
    "a Town Bell widens a range": ([*LODGE, ("Trees", 8, 5)], "TownBell", (6, 6), {}, 15, 135),
    "a Stable lends its tiles": ([*LODGE, ("Trees", 9, 7)], "Stable", (6, 6), {}, 15, 135),
    "a Stable adds no range on the far side": ([*LODGE, ("Trees", 2, 3)], "Stable", (6, 6), {}, 0, 0),
    "a Trapper lends a category": (
        [("Barn", 5, 5, SOON), ("Rocks", 7, 5)], "Trapper", (8, 5), {"ground": SAND}, 10, 80,
    ),
    "a Park makes Nature Common": ([("Kitchen", 1, 5, SOON), ("Trees", 5, 5)], "Park", (6, 5), {}, 7.5, 60),
    "a Lighthouse hastens Ships to the floor of 1": (
        [("FishingBoat", 5, 5, SOON), ("Fish", 4, 5)], "Lighthouse", (9, 9), {}, 30, 40 * 6,
    ),
    "a Fishing Hut lends its Mult": (
        [("FishingBoat", 5, 5, SOON), ("Fish", 4, 5)], "Fisher", (9, 5), {"ground": 3}, 10, 80,
    ),
    "a Crane lends its tiles to a Ship that reaches it": (
        [("FishingBoat", 2, 5, SOON), ("Fish", 10, 5)], "Crane", (4, 5), {"ground": SAND}, 10, 80,
    ),
    "Scaffolding adds Mult": ([("Scaffolding", 5, 5), *TREES], "HuntingLodge", (5, 5), {}, 60, 540),
    "a Cotton Field adds Mult on ripening": (LODGE, "CottonField", (6, 6), {}, 0, 2 * 18),
    "a rail carries adjacency": (
        [*LODGE, ("Rail", 6, 5), ("Rail", 8, 5), ("Obelisk", 9, 5)], "Rail", (7, 5), {}, 15, 135,
    ),
    "rails do not join diagonally": (
        [*LODGE, ("Rail", 6, 5), ("Rail", 8, 7), ("Obelisk", 9, 7)], "Rail", (7, 6), {}, 0, 0,
    ),
    "portals pool their neighbours": (
        [*LODGE, ("MagicPortal", 6, 5), ("Obelisk", 10, 10)], "MagicPortal", (9, 9), {}, 15, 135,
    ),
    "a closed Wall adds 3": (
        [("HuntingLodge", 5, 5, SOON), ("Trees", 3, 5), *(("Wall", x, y) for x, y in RING)],
        "Wall", (6, 5), {}, 45, 405,
    ),
    "a Wall with an open corner is no ring": (
        [("HuntingLodge", 5, 5, SOON), ("Trees", 3, 5), *(("Wall", x, y) for x, y in RING[1:])],
        "Wall", (6, 5), {}, 0, 0,
    ),
    "a Palisade replaces the guild": (
        [("Banner", 5, 5), ("Galleon", 5, 8, SOON), *(("Palisade", x, y) for x, y in RING)],
        "Palisade", (6, 5), {}, -14, -140,
    ),
    "a Sewer clears its neighbours": (LODGE, "Sewer", (3, 4), {}, -30, -270),
    "a Corrupted Lantern slows": ([("CorruptedLantern", 6, 6), *TREES], "HuntingLodge", (5, 5), {}, 18, 180),
    "a Corrupted Shrine takes range": ([("CorruptedShrine", 6, 6), *TREES], "HuntingLodge", (5, 5), {}, 0, 0),
    "gold sets off a Circus": (
        [("Circus", 7, 5), ("HouseResidence", 9, 5), *TREES], "GoldPan", (5, 5), {}, 0, 30,
    ),
    "a Corrupted Grove stops the gold": (
        [("Circus", 7, 5), ("HouseResidence", 9, 5), ("CorruptedGrove", 5, 6), *TREES], "GoldPan", (5, 5), {}, 0, 0,
    ),
    "building sets off a Witch's Hut": ([("WitchHut", 7, 5), ("Herbalist", 9, 5)], "Rocks", (5, 5), {}, 0, 40),
    "a reroll sets off a Shaman": ([("Shaman", 7, 5), *TREES], "Grove", (5, 5), {}, 40 / 3, 120),
    "ripening sets off a Windmill": ([("Windmill", 6, 5), ("HouseResidence", 8, 5)], "WheatField", (5, 5), {}, 0, 30),
    "felling sets off a Fortress": (
        [("Fortress", 7, 5), ("Wall", 9, 5), *TREES], "Woodcutter", (5, 5), {}, 120 / 3, 240,
    ),
    "a spawner feeds a scorer": (
        [("HuntingLodge", 5, 5, {"countdown": 5, "range": 9})], "Forester", (4, 6), {"weeks": 5}, 0, 90,
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CERTAIN)
def test_the_map_and_the_simulator_give_the_worked_value(case):
    buildings, card, spot, extra, weekly, value = CERTAIN[case]
    on = board(buildings, **extra)
    assert gain(on, card, *spot)[:2] == pytest.approx((weekly, value))
    assert simulated(on, card, spot) - simulated(on) == pytest.approx(value)


def test_a_missing_counter_is_averaged():
    on = board([("HuntingLodge", 5, 5)], weeks=2)
    assert gain(on, "Trees", 6, 6).value == pytest.approx(45 * 2 / 3)
    assert simulated(on, "Trees", (6, 6), plays=2000) == pytest.approx(30, rel=0.06)


@pytest.mark.parametrize(
    ("modifier", "weekly"), [("BsNegMult", 15), ("BsNegCooldown", 22.5), ("BsNegRange", 15), ("BsNegBlackPaint", 30)]
)
def test_drawbacks(modifier, weekly):
    assert gain(board(TREES), "HuntingLodge", 5, 5, modifier=modifier).weekly == weekly


def test_a_live_value_keeps_only_what_givers_do_not_explain():
    on = board(
        [("HuntingLodge", 5, 5, {"multiplier": 2.5, "cooldown": 2}), *TREES, ("Obelisk", 6, 6), ("Lamppost", 6, 5)]
    )
    assert on.survey().week == 90 * 2.5 / 2
    assert on.gain(REMOVAL, on.tile((6, 6))).weekly == -90 * 0.5 / 2
    assert on.gain(REMOVAL, on.tile((6, 5))).weekly == pytest.approx(225 / 3 - 225 / 2)


def test_a_borrowed_live_category_goes_with_its_lender():
    rocks = ("Rocks", 7, 5, {"categories": [0, 21, 25]})
    on = board([("Barn", 5, 5), rocks, ("Trapper", 8, 5)])
    assert on.gain(REMOVAL, on.tile((8, 5))).weekly == -10


def test_wild_matches_every_category():
    rules = fixed_rules().model_copy(update={"categories": fixed_rules().categories | {99: "Wild"}})
    on = Board(Rulebook(Catalog(rules)), state([("Barn", 5, 5), ("Rocks", 6, 5, {"categories": [99]})]))
    assert on.survey().week == 10


def test_removing_a_banner_adds_mult():
    on = board([*LODGE, ("Banner", 6, 6)])
    assert on.gain(REMOVAL, on.tile((6, 6))).value == pytest.approx(3 * 27)
    on.remove(on.tile((6, 6)))
    assert simulated(on) == 3 * 117


def test_a_warehouse_pays_its_store_when_woken_and_empties():
    on = board([*LODGE, ("Warehouse", 7, 5, {"stored": 500}), ("FaerieRing", 8, 5, {"countdown": 2})], weeks=9)
    assert simulated(on) == 270 + (500 + 90) + 180
    assert on.survey().by_week.sum() == pytest.approx(simulated(on))


def test_a_hazard_grows_and_destroys():
    on = board([("CorruptedFort", 5, 5, SOON), *TREES, ("Rocks", 8, 5)])
    on.end_week()
    assert [(on.entry_at(t).name, on.tiles["range"][t]) for t in on.occupied()] == [("CorruptedFort", 3), ("Rocks", 0)]


def test_a_card_inherits_the_bonus_that_its_guild_shares():
    kin = [("Herbalist", 0, 0, {"multiplier": 1.5}), ("Tannery", 11, 11, {"multiplier": 2})]
    assert board(kin).card("HuntingLodge").bonus == (0.5, 0, 0)
    assert board([*kin, ("Grove", 0, 11, {"multiplier": 1})]).card("HuntingLodge").bonus == (0, 0, 0)
    assert board(kin[:1]).card("HuntingLodge").bonus == (0, 0, 0)


@pytest.mark.parametrize("live", [{"multiplier": 0.5}, {"range": 1}, {"cooldown": 4}])
def test_a_shared_drawback_is_no_standing_bonus(live):
    assert board([("HuntingLodge", x, 0, live) for x in (0, 5, 10)]).card("HuntingLodge").bonus == (0, 0, 0)


def test_what_buildings_have_grown_is_no_standing_bonus():
    assert board([("Smelter", x, 0, {"multiplier": 3}) for x in (0, 9)]).card("Smelter").bonus == (0, 0, 0)
    farms = [("WheatField", x, 0, {"multiplier": 1.3}) for x in (0, 2)]
    assert board(farms).card("WheatField").bonus == (0.3, 0, 0)
    assert board([*farms, ("Composter", 1, 1)]).card("WheatField").bonus == (0, 0, 0)


@pytest.mark.parametrize(
    ("triggers", "weekly", "value"), [(["OnBuild"], 0, 60), (["OnEndOfTurn"], 20, 120), (None, 20, 160)]
)
def test_a_building_that_the_table_lacks(triggers, weekly, value):
    new = Piece(tag=999, name="Observatory", reach="SelfOnly", self_score=60, cooldown=3, triggers=triggers)
    found = Catalog(fixed_rules().model_copy(update={"pieces": (*fixed_rules().pieces, new)}))
    assert gain(Board(Rulebook(found), state()), 999, 5, 5)[:2] == (weekly, value)
    assert "not in the table" in found[999].caveat


def test_the_table_covers_the_game():
    statuses = [row.status for row in shipped_table().values()]
    assert len(statuses) == 164
    assert "unsupported" not in statuses
    assert {entry.basis for entry in catalog().entries} == {"table"}
    assert len({entry.glyph for entry in catalog().entries}) == 164
    Catalog(fixed_rules(), corrections=shipped_table())  # raises on a name that the rules lack
