"""Upgrades, paints, potions and votes, and the drawbacks that come on cards."""

import pytest
from support import LODGE, after, board, catalog, fixed_rules, gain, rulebook, simulated, state

from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import Rulebook
from combotui.formats.rules import Piece
from combotui.game.action import IllegalMove
from combotui.game.board import Board
from combotui.game.moves import item_card


def holding(tag, pieces=LODGE, amount=None, **fields):
    return state(pieces, consumables=[{"tag": tag, "amount": amount}], **{"source": "simulated"} | fields)


def with_numbers(name, **numbers):
    piece = Piece(tag=catalog().items[name].tag, name=name, **numbers)
    return Rulebook(Catalog(fixed_rules().model_copy(update={"items": (piece,)})))


@pytest.mark.parametrize(
    ("start", "weekly", "value"),
    [
        (holding("BsStatModMult", amount=1), 30, 270),
        (holding("BsStatModMult", amount=1, heirlooms=["BuildersLadder", "GemOnyx"]), 113 / 3, 339 + 150),
        (holding("BsStatModCooldown", amount=1), 15, 90),
        (holding("BsStatModRange", [*LODGE, ("Trees", 8, 5)]), 15, 135),
        (holding("SpellTrigger"), 0, 90),
        (holding("BsWhitePaint", amount=20), 0, 40),
        (holding("BsWhitePaint", amount=20, heirlooms=["Paintbrush"]), 0, 60),
        (holding("BsGoldPaint", heirlooms=["GemTopaz"]), 0, 60),
        (holding("BsRainbowPaint", heirlooms=["CaptainsHat"]), 68 / 3, 204),
        (holding("SpellRemoveBuildingGainVote"), -30, -270),
    ],
)
def test_the_map_and_the_simulator_give_the_worked_value(start, weekly, value):
    on = Board(rulebook(), start)
    assert on.gain(item_card(on, 0), on.tile((5, 5)))[:2] == pytest.approx((weekly, value))
    used = after(start, "use", start.consumables[0].tag, (5, 5))
    assert used.consumables == ()
    assert used.milestone.score + simulated(Board(rulebook(), used)) - simulated(on) == value


def test_one_more_pick():
    used = after(holding("BsStatModActivationCount", [("Woodcutter", 5, 5), *LODGE[1:]]), "use", "Plumbing", (5, 5))
    assert used.board.standing()[5, 5].activation_count == 2


def test_a_timed_paint_gives_at_each_firing_until_it_wears_off():
    found = after(holding("BsGreenPaint"), "use", "BsGreenPaint", (5, 5))
    for _ in range(7):
        found = after(found, "skip")
    assert (found.rerolls, found.board.standing()[5, 5].paint) == (2, None)


def test_ghost_paint_looks_for_what_is_most_in_reach():
    pieces = [("Barn", 5, 5), ("Rocks", 5, 6), ("Rocks", 6, 6), ("Well", 4, 4)]
    used = after(holding("BsSpectralPaint", pieces), "use", "BsSpectralPaint", (5, 5))
    assert used.board.standing()[5, 5].seeks == catalog().category("Resource")
    on = Board(rulebook(), used)
    assert (on.survey().week, gain(on, "Rocks", 4, 5).weekly, gain(on, "HuntingLodge", 4, 6).weekly) == (20, 10, 0)


def test_a_potion_wakes_past_the_weekly_cap():
    start = holding("SpellTrigger", [("HouseResidence", 5, 5, {"firedThisWeek": 10})])
    assert after(start, "use", "SpellTrigger", (5, 5)).milestone.score == 250


def test_copying_and_moving_keep_what_is_a_buildings_own():
    pieces = [("HuntingLodge", 5, 5, {"multiplier": 2, "countdown": 2}), ("Well", 9, 9)]
    copied = after(holding("SpellTransformBuildingIntoCopy", pieces), "use", 901, (5, 5), (9, 9)).board.standing()
    assert copied[9, 9] == copied[5, 5].model_copy(update={"x": 9, "y": 9})
    (_, moved) = after(holding("SpellMoveBuilding", pieces), "use", 906, (5, 5), (5, 6)).board.buildings
    assert (moved.y, moved.multiplier, moved.countdown) == (6, 2, 2)


def test_potions_that_give():
    def used(tag, *tiles, **fields):
        return after(holding(tag, **fields), "use", tag, *tiles)

    assert [(b.tag, b.left) for b in used("SpellGainBlueprint", (5, 5)).blueprints] == [
        (catalog()["HuntingLodge"].tag, 1)
    ]
    assert catalog()[used("SpellRemoveBuildingGainVote", (5, 5)).blueprints[0].tag].piece.rarity > 1
    assert [used("SpellGainHeirloomSlot", heirloomSlots=n).heirloom_slots for n in (6, 10)] == [7, 10]
    assert [used("SpellGainGoldSellValue", heirlooms=[name]).gold for name in ("Bonsai", "LostCrown")] == [2, 50]
    assert [len(used("SpellCreateRandomHeirloom", heirloomSlots=n).heirlooms) for n in (0, 1)] == [0, 1]
    assert [len(used("SpellCreateRandomVotes", consumableSlots=n).consumables) for n in (1, 3)] == [1, 2]
    assert used("FavourRanger", votes={"Ranger": 1}).votes == {"Ranger": 2}


def test_one_building_may_go_anywhere_and_what_it_covers_vanishes():
    freed = after(holding("SpellPlaceAnywhere", [*LODGE, ("TreasureChest", 6, 5)]), "use", "SpellPlaceAnywhere")
    built = after(freed, "free", "HuntingLodge", (6, 5))
    assert (built.gold, built.place_anywhere, len(built.board.buildings)) == (0, False, 4)


@pytest.mark.parametrize(
    ("start", "tiles", "message"),
    [
        (holding("BsStatModRange"), [(4, 4)], "cannot be used on Forest"),
        (holding("BsStatModMult"), [(0, 0)], "an empty tile"),
        (holding("BsStatModMult"), [], "needs a building"),
        (holding("BsStatModMult", source="game"), [(5, 5)], "size of Masonry is not known"),
        (holding("BsGoldPaint", [("Barn", 5, 5, {"paint": 705})]), [(5, 5)], "cannot be used"),
        (holding("SpellMoveBuilding"), [(5, 5)], "second tile"),
        (holding("SpellMoveBuilding"), [(5, 5), (4, 4)], "Forest stands here"),
        (holding(999), [(5, 5)], "not in the table"),
    ],
)
def test_refusals(start, tiles, message):
    with pytest.raises(IllegalMove, match=message):
        after(start, "use", start.consumables[0].tag, *tiles)


def test_a_black_painted_card_is_worth_its_weeks():
    on = Board(with_numbers("BsNegBlackPaint", cooldown=4), state(LODGE[1:], source="game"))
    assert gain(on, "HuntingLodge", 5, 5, modifier="BsNegBlackPaint").value == 180
    on.play(on.card("HuntingLodge", modifier="BsNegBlackPaint"), on.tile((5, 5)))
    assert [(on.end_week(), len(on.occupied())) for _ in range(5)] == [(0, 3), (0, 3), (90, 3), (0, 2), (0, 2)]
    assert gain(board(LODGE[1:], source="game"), "HuntingLodge", 5, 5, modifier="BsNegBlackPaint").value == 270


def test_those_who_count_a_black_painted_card_lose_it_too():
    on = Board(with_numbers("BsNegBlackPaint", cooldown=4), state(LODGE))
    assert gain(on, "Trees", 6, 5, modifier="BsNegBlackPaint").value == 90
    assert gain(on, "Obelisk", 6, 5, modifier="BsNegBlackPaint").value == 90


def test_the_players_rules_come_first():
    on = Board(with_numbers("BookFrontier", mult_param=2), state(LODGE, heirlooms=["BookFrontier"]))
    assert on.survey().week == 90
    on = Board(with_numbers("BsNegMult", amount=0.2), state(LODGE[1:]))
    assert gain(on, "HuntingLodge", 5, 5, modifier="BsNegMult").weekly == 24
    used = after(
        holding("BsStatModMult", source="game"), "use", 703, (5, 5), rules=with_numbers("BsStatModMult", amount=0.3)
    )
    assert used.board.standing()[5, 5].multiplier == 1.3
