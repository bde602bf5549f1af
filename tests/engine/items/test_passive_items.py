"""Items that hold for as long as they are held. The Lodge at 5,5 pays 90 before any bonus."""

import pytest
from support import LODGE, OCEAN, SAND, after, board, catalog, gain, rulebook, simulated, state

from combotui.game.action import IllegalMove
from combotui.game.board import Board

TREES = LODGE[1:]


def at(on, x, y):
    return on.tiles[on.tile((x, y))]


def has(on, x, y, category):
    return bool(at(on, x, y)["categories"] & on.rulebook.categories.mask([catalog().category(category)]))


def legal(on, name, x, y):
    return on.is_legal(on.card(name), on.tile((x, y)))


def with_ground(start, ground, *spots):
    terrain = [
        [ground if (x, y) in spots else t for x, t in enumerate(row)] for y, row in enumerate(start.board.terrain)
    ]
    return Board(rulebook(), start.changed(board=start.board.model_copy(update={"terrain": terrain})))


@pytest.mark.parametrize(
    ("heirlooms", "mult"),
    [
        (["BookFrontier"], 1.5),
        ([541, "frontier tome"], 2),
        (["BookAgri", "UncommonTome"], 1),
        (["Millstone"], 1.4),
        (["Bookshelf", "BookFrontier"], 2),
        ([{"tag": "Disguise", "categories": ["Husbandry", "Ship"]}, "CaptainsHat"], 1.75),
        (["Disguise", "CaptainsHat"], 1),
    ],
)
def test_mult_reaches_placed_buildings_and_cards_alike(heirlooms, mult):
    assert at(board(LODGE, heirlooms=heirlooms), 5, 5)["mult"] == mult
    assert gain(board(TREES, heirlooms=heirlooms), "HuntingLodge", 5, 5).weekly == pytest.approx(round(90 * mult) / 3)


def test_a_live_value_holds_the_item_already_and_loses_it_with_the_item():
    live = {"multiplier": 1.8, "range": 3, "cooldown": 2}
    start = state([("HuntingLodge", 5, 5, live)], heirlooms=["BookFrontier", "LookingGlass", "PocketWatch"])
    assert at(Board(rulebook(), start), 5, 5)[["mult", "range", "cooldown"]].tolist() == (1.8, 3, 2)
    for name in start.heirlooms:
        start = after(start, "drop", name)
    assert at(Board(rulebook(), start), 5, 5)[["mult", "range", "cooldown"]].tolist() == (1.3, 2, 3)


def test_a_spawned_piece_gets_the_categories_that_items_lend():
    on = board([("Lumberyard", 5, 5, {"countdown": 1}), ("Barn", 5, 5 + 2, {"range": 4})], heirlooms=["MossyLog"])
    on.end_week()
    assert at(on, 5, 7)["raw"] == 40


def test_a_bonus_for_each_neighbour_follows_the_neighbours():
    on = board([*LODGE, ("Rocks", 6, 6)], heirlooms=["Bonsai"])
    assert gain(on, "Rocks", 6, 5).weekly == pytest.approx((135 - 113) / 3)
    on.remove(on.tile((6, 6)))
    assert at(on, 5, 5)["mult"] == 1


def test_a_count_in_range_uses_the_range_that_the_item_gives_and_what_counts_as_its_subject():
    on = board(
        [("Apiary", 5, 5), ("Flowers", 9, 5), ("SunflowerFarm", 5, 7), ("Flowers", 10, 5)], heirlooms=["JarOfHoney"]
    )
    assert at(on, 5, 5)[["range", "mult"]].tolist() == (4, 1.6)


def test_a_terrain_beside_it_counts_once():
    on = with_ground(state([("Stable", 5, 5), ("Stable", 1, 1)], heirlooms=["Harpoon"]), OCEAN, (5, 6), (6, 6))
    assert (at(on, 5, 5)["mult"], at(on, 1, 1)["mult"]) == (2, 1)


def test_the_last_week_is_foreseen():
    on = board(LODGE, weeks=4, heirlooms=["Sundial"])
    assert on.survey().by_week.tolist() == [90, 0, 0, 180]
    assert simulated(on) == 270


def test_a_building_lends_what_an_item_gives_it_to_lend():
    start = state([("Barn", 5, 5), ("Well", 7, 5), ("Well", 8, 5)])
    on = Board(rulebook(), after(start, "take", "Bedroll"))
    assert (has(on, 7, 5, "Residence"), has(on, 8, 5, "Residence")) == (True, False)
    assert not has(Board(on.rulebook, after(on.state, "drop", "Bedroll")), 7, 5, "Residence")


def test_a_waiver_lasts_for_its_charges():
    start = state(LODGE, heirlooms=[{"tag": "MortarAndPestle", "left": 2}])
    start = after(start, "free", "Barn", (0, 0))
    for left, spot in (1, (6, 5)), (0, (6, 6)):
        start = after(start, "free", "HuntingLodge", spot)
        assert start.held[0].left == left
    with pytest.raises(IllegalMove, match="within its range"):
        after(start, "free", "HuntingLodge", (5, 6))


def test_terrain():
    def on_sand(name, *heirlooms):
        return legal(with_ground(state(heirlooms=heirlooms), SAND, (1, 1)), name, 1, 1)

    assert [on_sand("Barn"), on_sand("Barn", "Fertilizer"), on_sand("Barn", "Pontoon")] == [False, True, False]
    assert [on_sand("Barn", "RedEarth"), on_sand("Wall", "RedEarth")] == [False, True]
    assert legal(board(heirlooms=["Fertilizer"]), "Quarry", 1, 1)


@pytest.mark.parametrize(
    ("heirlooms", "name", "copies"),
    [
        (["Scythe"], "WheatField", 2),
        (["Scythe"], "Barn", 1),
        (["HousingMandate", "HousingMandate"], "HousePlot", 3),
        (["Transmutor"], "Wall", 7),
        (["Transmutor"], "HousePlot", 1),
        (["Transmutor", "HousingMandate"], "HousePlot", 3),
    ],
)
def test_copies(heirlooms, name, copies):
    assert board(heirlooms=heirlooms).card(name).copies == copies


def test_a_card_that_says_its_copies_holds_the_item_already():
    assert board(heirlooms=["Scythe"]).card("WheatField", 2).copies == 2


def test_a_card_nests_in_its_own_kind_and_builds_nothing():
    on = board(LODGE, weeks=1, heirlooms=["NestingDoll", "GemJasper"])
    assert gain(on, "HuntingLodge", 5, 5)[:2] == (18, 54)
    assert on.play(on.card("HuntingLodge"), on.tile((5, 5))) == 0
    assert not legal(on, "Barn", 5, 5)


def test_rocks_can_be_built_over():
    assert [legal(board([("Rocks", 1, 1)], heirlooms=held), "Barn", 1, 1) for held in ([], ["Detonator"])] == [
        False,
        True,
    ]


def test_what_runs_twice():
    on = board(TREES, weeks=1, heirlooms=["HuntingBow"])
    assert gain(on, "WatchTower", 5, 5).value == simulated(on, "WatchTower", (5, 5)) == 80
    on = board(TREES[:1], weeks=1, heirlooms=["HuntingBow"])
    assert gain(on, "Woodcutter", 5, 5).value == simulated(on, "Woodcutter", (5, 5)) == 80
    assert after(state([("TreasureChest", 1, 1)], heirlooms=["Dynamite"]), "remove", None, (1, 1)).gold == 10


def test_chances_are_doubled_once_for_buildings_and_items():
    def chances(*heirlooms):
        book = board(heirlooms=heirlooms).rulebook
        fountain, shears = book.kinds[catalog()["Fountain"].index], book.items[catalog().items["Shears"].index]
        return book.effects[fountain["listen"]]["chance"], book.effects[shears["listen"]]["chance"]

    assert [chances(), chances("WeightedScale"), chances(*["WeightedScale"] * 2)] == [
        (0.1, 0.3),
        (0.2, 0.6),
        (0.2, 0.6),
    ]


def test_a_penalty_turns_to_profit():
    on = board([("Hideout", 6, 5), *LODGE], weeks=1, heirlooms=["FawkesMask"])
    assert on.survey().by_week[0] == simulated(on) == 190


def test_a_row_is_patched():
    def products(name, *heirlooms, weeks=1):
        on = board([(name, 5, 5, {"countdown": 1})], ground=SAND, heirlooms=heirlooms)
        for _ in range(weeks):
            on.end_week()
        return {on.entry_at(tile).name for tile in on.occupied()} - {name}

    assert (products("Quarry"), products("Quarry", "DiamondPick")) == ({"Rocks"}, {"Ore"})
    assert products("Mine", "GoldNugget", weeks=32) == {"Ore", "GoldOre"}
    cross = [("Ballista", 5, 5), *(("HouseResidence", x, y) for x, y in [(4, 5), (6, 5), (5, 4), (5, 6)])]
    assert board(cross, heirlooms=["Arbalest"] * 2).survey().week == pytest.approx(3 * board(cross).survey().week)


def test_stables_share_their_range():
    pieces = [("Stable", 1, 1), ("HuntingLodge", 2, 1), ("Trees", 11, 11)]
    assert gain(board(pieces), "Stable", 10, 10).weekly == 0
    assert gain(board(pieces, heirlooms=["Saddle"]), "Stable", 10, 10).weekly == 15


def test_a_ring_pays_by_its_size():
    walls = [("Wall", x, y) for x in range(3, 8) for y in range(3, 8) if {x, y} & {3, 7}]
    assert [at(board([*walls, LODGE[0]], heirlooms=held), 5, 5)["mult"] for held in ([], ["Standard"])] == [4, 3]


def test_gold_follows_mult_and_paint_costs_mult():
    start = state(
        [("TreasureChest", 1, 1, {"multiplier": 2.5}), ("Barn", 5, 5, {"paint": "BsSpectralPaint"})],
        heirlooms=["Ingots"],
    )
    assert after(start, "remove", None, (1, 1)).gold == 12
    assert at(Board(rulebook(), start), 5, 5)["mult"] == -2


def test_the_weeks_and_the_draw():
    start = state(weeks=5, pool=[{"tag": "Church"}, {"tag": "Barn", "weight": 2}], blueprints=[{"tag": "Barn"}])
    assert [after(start, "take", name).milestone.weeks_left for name in ("Hourglass", "CrystalBall")] == [6, 4]
    lucky = after(after(start, "take", "Clover"), "take", "Clover")
    assert [card.weight for card in lucky.pool] == [6, 2]
    assert [card.weight for card in after(lucky, "drop", "Clover").pool] == [3, 2]
    planning = after(start, "take", "OldBlueprint")
    assert [card.weight for card in planning.pool] == [1, 6]
    assert [card.weight for card in after(planning, "blueprint", "Barn", (1, 1)).pool] == [1, 2]
    assert len({catalog()[card.tag].guild for card in after(start, "take", "RainbowFlag").pool}) == 7


class TestVotes:
    def test_a_given_mult_goes_to_the_favoured_but_not_to_the_wild(self):
        pieces = [*LODGE, ("Barn", 9, 9, {"paint": "BsRainbowPaint"}), ("Well", 1, 1)]
        on = board(pieces, votes={"Ranger": 3}, voteMult={"ranger": 0.2})
        assert [at(on, *spot)["mult"] for spot in [(5, 5), (9, 9), (1, 1)]] == [1.4, 1, 1]

    @pytest.mark.parametrize(("votes", "mult"), [(0, 1), (1, 1.25), (2, 1.25), (3, 1.5), (4, 1.5), (5, 1.75), (6, 2)])
    def test_the_second_and_the_fourth_add_no_mult(self, votes, mult):
        assert at(board(LODGE, votes={"Ranger": votes}, source="game"), 5, 5)["mult"] == mult

    def test_the_merchant_gives_none(self):
        assert at(board([("GrocerStall", 5, 5)], votes={"Merchant": 3}), 5, 5)["mult"] == 1

    def test_with_the_votes_known_no_other_bonus_is_guessed(self):
        lodges = [("Woodcutter", x, 11, {"multiplier": 2}) for x in (0, 8)]
        assert board([*TREES, *lodges], votes={"Ranger": 2}).card("HuntingLodge").bonus[0] == 0


def test_what_an_item_has_grown_is_no_standing_bonus():
    lodges = [("HuntingLodge", x, 11, {"multiplier": 2}) for x in (0, 8)]
    assert [board(lodges, heirlooms=held).card("HuntingLodge").bonus[0] for held in ([], ["Calipers"])] == [1, 0]
