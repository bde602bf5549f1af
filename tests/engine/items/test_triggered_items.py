"""Items that fire: in the simulator, and in the maps."""

import pytest
from support import LODGE, OCEAN, SAND, after, board, catalog, fixed_rules, gain, rulebook, simulated, state

from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import Rulebook
from combotui.formats.items import ItemRow
from combotui.game.board import Board
from combotui.game.cards import REMOVAL

TREES = LODGE[1:]
ESTATE = "HouseResidence"  # pays 250 when woken


def mults(found):
    on = Board(rulebook(), found)
    return {on.spot(tile): float(on.tiles["mult"][tile]) for tile in on.occupied() if on.tiles["mult"][tile] != 1}


def names(found):
    return sorted(catalog()[building.tag].name for building in found.board.buildings)


def in_hand(found):
    items = catalog().items
    return [items[one.tag].facts.group for one in found.consumables] + [
        (catalog()[b.tag].name, b.left) for b in found.blueprints
    ]


@pytest.mark.parametrize(
    ("heirlooms", "pieces", "card", "value"),
    [
        (["GemJasper"], [], "Well", 30),
        (["GemJasper"], [], "Forester", 60),
        (["GemJasper", "JewelleryBox"], [], "Well", 60),
        ([{"tag": "GemJasper", "multiplier": 2}, "JewelleryBox"], [], "Well", 60),
        (["GemGarnet"], TREES, "Woodcutter", 130),
        (["GemAmethyst"], TREES, "HuntingLodge", 100),
        (["GemTopaz", "CoinStack", "CoinStack"], TREES, "GoldPan", 30),
        (["GemEmerald"], TREES, "Grove", 50),
        (["GemEmerald", "DeckOfCards", "WeightedScale"], TREES, "GoldPan", 20),
        (["GemPearl"], [("Well", 6, 5)], "WheatField", 20),
        (["GemPearl", "Goblet", "GemGarnet", "GemJasper"], [("Well", 6, 5)], "WheatField", 30 + 50 + 30),
        (["EmptyCage", "Millstone"], TREES, "HuntingLodge", 126 + 4 * 30),
        (["CheckeredFlag"], TREES, "HuntingLodge", 180),
        ([{"tag": "CheckeredFlag", "left": 0}], TREES, "HuntingLodge", 90),
        (["Triquetra"], [(ESTATE, 6, 5), (ESTATE, 6, 6)], "Trees", 250),
        (["Pitchfork"], [("Well", 6, 5), (ESTATE, 6, 6)], "WheatField", 50),
        (
            [{"tag": "Mace", "categories": ["Nature"]}],
            [*TREES[:1], ("WatchTower", 0, 0), ("Apiary", 9, 9), ("Flowers", 9, 8)],
            "Woodcutter",
            130,
        ),
        (["Silk"], [("Marketplace", 11, 0), ("GrocerStall", 11, 1), (ESTATE, 11, 3)], "Marketplace", 20),
        (["Axe"], TREES, "Woodcutter", 160),
    ],
)
def test_the_map_and_the_simulator_give_the_worked_value(heirlooms, pieces, card, value):
    on = board([(*piece[:3], {"countdown": 3}) for piece in pieces], weeks=1, heirlooms=heirlooms)
    assert gain(on, card, 5, 5).value == pytest.approx(value)
    assert simulated(on, card, (5, 5), 400) - simulated(on, plays=400) == pytest.approx(
        value, rel=0.2 * (value in (20, 50)) + 1e-9
    )


def test_what_gems_pay_is_part_of_the_week():
    assert board(LODGE, heirlooms=["GemAmethyst"]).survey().week == pytest.approx(100 / 3)


def test_points_for_each_piece_on_the_map():
    on = board([*TREES, ("Vault", 0, 0), ("Vault", 9, 9)], weeks=1, heirlooms=["Abacus"], source="simulated")
    assert gain(on, "GoldPan", 5, 5).once == 20
    on = board([*TREES, ("Vault", 0, 0)], weeks=1, heirlooms=["Abacus"], source="game")
    assert gain(on, "GoldPan", 5, 5).once == 0


def test_a_blueprint_is_woken_and_is_a_consumable():
    start = state(TREES, blueprints=[{"tag": "HuntingLodge"}], heirlooms=["DraftingRuler", "GemOnyx"], weeks=1)
    on = Board(rulebook(), start)
    assert gain(on, "HuntingLodge", 5, 5, blueprint=True).value == 330
    assert gain(on, "HuntingLodge", 5, 5).value == 90
    assert after(start, "blueprint", "HuntingLodge", (5, 5)).milestone.score == 330


def test_an_items_countdown_wakes_what_is_planned():
    held = [{"tag": "ArchmageStaff", "left": 2}]
    on = board([(ESTATE, 1, 1), *LODGE], weeks=6, heirlooms=held, blueprints=[{"tag": ESTATE}])
    assert on.survey().by_week.tolist() == [90, 250, 0, 90, 0, 250]
    assert simulated(on) == 680


@pytest.mark.parametrize(
    ("heirloom", "pieces", "action", "grown"),
    [
        ("Calipers", [], ("free", "Barn", (5, 5)), {(5, 5): 2}),
        ("Calipers", TREES, ("free", "Barn", (5, 5)), {}),
        ("Heraldry", LODGE, ("remove", None, (4, 4)), {(5, 5): 1.1, (4, 5): 1.1}),
        ("BaitHook", [("Fisher", 1, 1), ("Fisher", 11, 11)], ("free", "Trees", (3, 3)), {(1, 1): 1.1}),
        ("RareHerb", [("Church", 5, 6)], ("free", "HerbGarden", (5, 5)), {}),
        (
            "RareHerb",
            [("Church", 5, 6), ("Herbalist", 5, 4)],
            ("free", "HerbGarden", (5, 5)),
            {(5, 6): 1.3, (5, 4): 1.3},
        ),
        ("VoodooDoll", [("CorruptedGrove", 5, 6, {"range": 2})], ("free", "HuntingLodge", (5, 5)), {(5, 5): 1.1}),
        ("BrokenClock", [("Barn", 1, 1), ("Well", 5, 5)], ("skip",), {(1, 1): 1.2}),
        (
            {"tag": "Alembic", "categories": [2]},
            [("Well", 9, 9), ("TreasureChest", 1, 1)],
            ("remove", None, (1, 1)),
            {(9, 9): 3.5},
        ),
        (
            {"tag": "PiggyBank", "categories": [2], "left": 6},
            [("Well", 9, 9), ("TreasureChest", 1, 1)],
            ("remove", None, (1, 1)),
            {},
        ),
        (
            {"tag": "PiggyBank", "categories": [2], "left": 5},
            [("Well", 9, 9), ("TreasureChest", 1, 1)],
            ("remove", None, (1, 1)),
            {(9, 9): 1.3},
        ),
    ],
)
def test_lasting_mult(heirloom, pieces, action, grown):
    assert mults(after(state(pieces, ["Barn"], heirlooms=[heirloom]), *action)) == grown


def test_a_certain_growth_is_in_the_weekly_delta():
    assert gain(board([("Trees", 5, 7)], heirlooms=["Calipers"]), "HuntingLodge", 5, 5).weekly == 30
    assert gain(board([("Rocks", 5, 7)], ground=SAND, heirlooms=["Pottery"]), "Barracks", 5, 5).weekly == pytest.approx(
        68 / 3
    )
    on = board([*LODGE, ("Well", 6, 6)], heirlooms=["Heraldry"])
    assert on.gain(REMOVAL, on.tile((6, 6))).weekly == 3


def test_changes_to_the_board():
    twins = [names(after(state(heirlooms=["Mirror"]), "free", "Well", (5, 5), seed=seed)) for seed in range(200)]
    assert {len(found) for found in twins} == {1, 2}
    assert sum(len(found) - 1 for found in twins) == pytest.approx(50, abs=15)
    assert names(after(state([("EffigyPyre", 5, 5)], heirlooms=["Torch"]), "remove", None, (5, 5))) == ["EffigyPyre"]
    raised = state([("Barn", 5, 5, {"multiplier": 2}), ("Well", 1, 1)], heirlooms=["Sledgehammer"])
    assert names(after(raised, "remove", None, (5, 5), (1, 1))) == ["Scaffolding"]
    sown = after(state(heirlooms=["ModifiedSapling"]), "free", "Smelter", (5, 5))
    assert [name.endswith("Empty") for name in names(sown) if name != "Smelter"] == [True, True]
    ripe = state([("WheatField", 5, 6)], blueprints=[{"tag": "Well"}], heirlooms=["ClearanceShovel"])
    assert names(after(ripe, "blueprint", "Well", (5, 5))) == ["Well", "WheatFieldEmpty"]
    (boat,) = after(state(ground=OCEAN, heirlooms=["ToyBoat"]), "free", "FishingBoat", (5, 5)).board.buildings
    assert max(abs(boat.x - 5), abs(boat.y - 5)) == 1


def test_resources():
    assert after(state([("Barn", 5, 6)], heirlooms=["Talisman"]), "free", "HuntingLodge", (5, 5)).gold == 1
    assert after(state([("Wall", 5, 6)], heirlooms=["Talisman"]), "free", "HuntingLodge", (5, 5)).gold == 0
    dark = after(state([("CorruptedGrove", 5, 6, {"countdown": 1})], heirlooms=["Darkstone"]), "skip")
    assert (dark.gold, dark.rerolls, dark.removes) == (1, 1, 1)
    stone = state([("TreasureChest", 1, 1)], heirlooms=[{"tag": "PhilosophersStone", "left": 3}])
    stone = after(stone, "remove", None, (1, 1))
    assert (stone.enchant, stone.held[0].left) == (2, 13)
    opened = after(state(phase="shop", heirlooms=["SlotMachine", "GemAquamarine"]), "leave")
    assert (opened.rerolls, opened.removes, opened.milestone.score) == (2, 1, 500)
    on = board(weeks=3, heirlooms=["GoldenHorseshoe", "CoinBag"])
    on.run["payout"]["gold"] = 0
    on.act("next-milestone")
    assert on.to_state().gold == 7


def test_a_countdown_starts_again():
    start = state([(ESTATE, 1, 1), (ESTATE, 1, 2)], heirlooms=[{"tag": "Furniture", "left": 1}])
    assert (after(start, "skip").gold, after(start, "skip").heirlooms) == (2, ("Furniture",))
    assert after(after(start, "free", "TaxCollector", (11, 11)), "skip").held[0].left == 5


def test_a_streak_is_broken_by_another_rarity():
    start = state(heirlooms=[{"tag": "ForemansHammer", "left": 1}])
    assert in_hand(after(start, "free", "Barn", (5, 5))) == ["upgrade"]
    assert in_hand(after(after(start, "free", "Church", (1, 1)), "free", "Barn", (5, 5))) == []


def test_charges_run_out_and_come_back_with_a_milestone():
    start = state([("Barn", 1, 1), ("Well", 5, 5)], heirlooms=[{"tag": "RustedBlade", "left": 1}])
    spent = after(start, "remove", None, (1, 1), (5, 5))
    assert (in_hand(spent), spent.held[0].left) == ([("Barn", 1)], 0)
    assert after(spent.changed(phase="shop"), "leave").held[0].left is None


def test_a_gift_needs_a_slot_unless_it_joins_its_like():
    start = state(TREES, heirlooms=["Saw"], consumableSlots=1)
    assert in_hand(after(start, "remove", None, (4, 5), (4, 4))) == [("Palisade", 2)]
    assert in_hand(after(after(start, "take", "SpellTrigger"), "remove", None, (4, 5))) == ["potion"]


def test_other_gifts():
    assert in_hand(after(state(offers=["Barn"], dismisses=1, heirlooms=["Cauldron"]), "dismiss", "Barn")) == ["potion"]
    printer = state(heirlooms=[{"tag": "Printer", "left": 1}], consumables=[{"tag": "BsStatModMult", "amount": 0.3}])
    assert [one.amount for one in after(printer, "skip").consumables] == [0.3, 0.3]
    diver = after(state(ground=OCEAN, heirlooms=["DivingHelmet"]), "free", "FishingBoat", (5, 5))
    assert diver.heirlooms == ("DivingHelmet", 513)
    voter = state(heirlooms=["Statuette", "WeightedScale"], votes={"Ranger": 1, "Fool": 1})
    votes = {
        one.tag for seed in range(20) for one in after(voter, "free", "HuntingLodge", (5, 5), seed=seed).consumables
    }
    assert votes == {catalog().items["FavourRanger"].tag}


def test_selling():
    def sold(*heirlooms, **fields):
        return after(state(heirlooms=heirlooms, **fields), "sell", heirlooms[0])

    assert [sold(name).gold for name in ("Millstone", "DiamondRing", "LoadedDice")] == [2, 10, 0]
    assert (sold("LoadedDice").rerolls, in_hand(sold("Palette"))) == (5, ["paint", "paint"])
    assert sold("JesterHat", "Bonsai", "Bookshelf").heirlooms == ("Bonsai", "Bookshelf", "Bonsai")
    assert names(sold("TreasureMap", ground=SAND)) == ["TreasureChest"] * 3
    assert len(sold("Bookshelf", *["BookAgri"] * 7, heirloomSlots=10).heirlooms) == 7
    assert (
        catalog().items[sold("Bookshelf", *["BookAgri"] * 8, heirloomSlots=10).heirlooms[-1]].facts.rarity
        == "legendary"
    )
    chip = after(state(heirlooms=["PokerChip"], rerolls=1), "reroll")
    assert after(chip, "sell", "PokerChip").gold == 3


@pytest.mark.parametrize(
    ("pieces", "action", "given"),
    [
        ([], ("free", "Reservoir", (5, 5)), [("Irrigation", 3)]),
        ([("Well", 5, 6)], ("free", "Mason", (5, 5)), ["upgrade"]),
        ([], ("free", "WizardsTower", (5, 5)), ["potion"]),
        ([("Ruin", 5, 5)], ("remove", None, (5, 5)), ["upgrade"]),
        ([("WheatFieldEmpty", 5, 6)], ("free", "GrainSilo", (5, 5)), [("WheatField", 1)]),
    ],
)
def test_buildings_give_items(pieces, action, given):
    assert in_hand(after(state(pieces), *action)) == given


def test_buildings_give_by_category_rarity_and_seat():
    (stall,) = after(state(), "free", "Marketplace", (5, 5)).blueprints
    assert catalog().category("Stall") in catalog()[stall.tag].piece.categories
    (like,) = after(state([("Graveyard", 5, 5), ("Galleon", 5, 6)]), "remove", None, (5, 6)).blueprints
    assert catalog()[like.tag].piece.rarity == 3
    council = state(TREES, votes={"Ranger": 2, "Fool": 1}, heirlooms=["MarblePillar"])
    assert {after(council, "free", "Statue", (5, 5), seed=seed).votes["Ranger"] for seed in range(8)} == {3}
    assert after(state([(ESTATE, 5, 6)]), "free", "Inn", (5, 5)).rare_draw
    assert after(state(heirlooms=["Millstone"]), "free", "Jeweller", (5, 5)).held[0].sell > 2


def test_a_ship_that_hops_keeps_its_weekly_cap():
    held = ["ToyBoat", {"tag": "Mace", "categories": ["Ship"]}, "GemAmethyst"]
    on = board([("FishingBoat", n, n, {"countdown": 1}) for n in (2, 8)], ground=OCEAN, heirlooms=held)
    assert 2 * 10 < on.end_week() <= 2 * 10 * 10


def test_two_items_do_not_feed_each_other_without_end():
    def on_event(tag, event, verb):
        does = [{"do": "listen", "events": [event]}, {"do": verb, "in": "itself"}]
        return ItemRow(tag=tag, fires=["event"], does=does)

    rows = {"Raze": on_event(1, "built", "consume"), "Raise": on_event(2, "removed", "spawn")}
    rules = Rulebook(Catalog(fixed_rules(), item_corrections=rows))
    start = state(heirlooms=["Raze", "Raise", "GemGarnet"])
    assert 50 < after(start, "free", "Well", (5, 5), rules=rules).milestone.score <= 100 * 50


def test_a_gems_live_mult_follows_its_box():
    start = state(LODGE, heirlooms=[{"tag": "GemAmethyst", "multiplier": 1}])
    boxed = after(start, "take", "JewelleryBox")
    assert (boxed.held[0].multiplier, after(boxed, "drop", "JewelleryBox").held[0].multiplier) == (2, 1)
