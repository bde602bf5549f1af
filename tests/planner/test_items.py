"""Advice on what is in hand, on what is held, and in the shop."""

import json

import pytest
from support import LODGE, advise, after, catalog, rulebook, state

from combotui.formats.ladder import shipped_ladder
from combotui.game.action import Action, advised_action
from combotui.game.practice.run import PracticeRun
from combotui.game.turns import what_happened
from combotui.lab.players import play_out
from combotui.planner.advisor import Advisor
from combotui.planner.explain.tiles import Explainer
from combotui.planner.strategy import Strategy

# The second Lodge pays 45.
TWO = [*LODGE, ("HuntingLodge", 10, 10, {"countdown": 1}), ("Trees", 11, 11)]
MASONRY = {"tag": "BsStatModMult", "amount": 1}


def in_hand(*consumables, pieces=TWO, **fields):
    return state(
        pieces, ["Well"], consumables=[c if isinstance(c, dict) else {"tag": c} for c in consumables], **fields
    )


def shop(*wares, gold=10, pieces=TWO, **fields):
    stock = [{"tag": ware, "price": 5} if isinstance(ware, str) else ware for ware in wares]
    return state(pieces, gold=gold, shop=stock, **{"phase": "shop"} | fields)


@pytest.mark.parametrize("planner", ["greedy", "lookahead", "search"])
def test_an_upgrade_is_an_option_and_goes_before_the_card(planner):
    advice = advise(in_hand(MASONRY), planner, effort=50)
    (option,) = advice.consumables
    assert (option.best_tiles, option.weekly_delta, option.value, option.fidelity) == (
        ((5, 5), (10, 10)),
        30,
        270,
        "exact",
    )
    assert (advised_action(advice), advice.move.text) == (Action("use", 703, ((5, 5),), 0), "Use Masonry, then Well")
    assert advice.options[advice.advised] == option


def test_its_map_covers_the_buildings_that_it_suits():
    found = Advisor(catalog(), Strategy("greedy")).advise(in_hand(MASONRY)).advice_with_maps()
    grid = json.loads(found.to_json())["consumables"][0]["valueMap"]
    assert {(x, y): value for y, row in enumerate(grid) for x, value in enumerate(row) if value is not None} == {
        (5, 5): 270,
        (10, 10): 135,
    }


def test_before_and_after():
    why = Explainer(rulebook(), in_hand(MASONRY)).why((5, 5), Action("use", 703, ((5, 5),)))
    assert (why.changes, why.weekly) == (("Mult 1 → 2", "A firing 90 → 180"), 30)


@pytest.mark.parametrize(("weeks", "target", "action"), [(1, 200, "use"), (1, 100, "place"), (4, 10**6, "place")])
def test_a_potion_waits_until_it_is_needed(weeks, target, action):
    assert advise(in_hand("SpellTrigger", weeks=weeks, target=target)).move.action == action


def test_a_placeholder_is_never_ranked_by_on_a_real_state():
    advice = advise(in_hand("BsStatModMult", "BsRedPaint", source="game", votes={}))
    for option in advice.consumables:
        assert (option.value, option.weekly_delta, option.why_no_tile) == (None, None, "its size is unknown")
    assert (advice.consumables[0].tiles, advice.move.action) == (((5, 5),), "place")
    assert advise(shop("BsStatModMult", "Abacus", source="game")).move.action == "leave"
    simulated = advise(in_hand("BsStatModMult", source="simulated"))
    assert (simulated.move.action, simulated.consumables[0].notes) == ("use", ("its strength is a guess",))


def test_a_vote_is_worth_its_mult_on_the_favoured():
    (vote,) = advise(in_hand("FavourRanger", votes={"Ranger": 2}, voteMult={"Ranger": 1}, source="game")).consumables
    assert (vote.weekly_delta, vote.x) == (45, None)


def test_potions_of_two_steps_and_those_that_give_a_placement():
    start = in_hand(
        "SpellTransformBuildingIntoCopy", "SpellMoveBuilding", "SpellGainBlueprint", pieces=[*TWO, ("Well", 3, 4)]
    )
    advice = advise(start)
    copy, move, imprint = advice.consumables
    assert (copy.tiles[1], copy.weekly_delta, move.tiles[0], move.weekly_delta) == ((3, 4), 30, (10, 10), 15)
    assert (imprint.weekly_delta, len(imprint.tiles)) == (30, 1)
    for option in copy, move:
        assert advise(after(start, "use", option.tag, *option.tiles)).week == advice.week + option.weekly_delta
    ashore = state(LODGE, ["FishingBoat"], consumables=[{"tag": "SpellPlaceAnywhere"}])
    assert advise(ashore).consumables[0].weekly_delta == 30


def test_what_each_heirloom_earns():
    held = advise(state(TWO, heirlooms=["BookFrontier", "GemAmethyst", "Shears", "BookMarine", 999])).heirlooms
    assert [option.weekly_delta for option in held] == pytest.approx([68 / 3, 20 / 3, 0, 0, None])
    assert [(option.price, option.rated) for option in held[:4]] == [(2, True), (2, True), (2, False), (2, True)]


@pytest.mark.parametrize(
    ("fields", "warning"),
    [
        ({"heirlooms": [999]}, "#999: not in the table of items"),
        ({"heirlooms": ["BsStatModMult"]}, "BsStatModMult: not in the table of items"),
        ({"heirlooms": ["RareSkull"]}, "Rare Skull: unsupported"),
        ({"heirlooms": ["Mace"]}, "does not give its categories"),
        ({"heirlooms": ["Abacus"], "source": "game"}, "its size is unknown"),
        ({"votes": {"Jester": 1}}, "Jester: not in the table"),
    ],
)
def test_what_is_not_known_is_named_and_leaves_nothing_exact(fields, warning):
    assert advise(state(LODGE[1:], ["HuntingLodge"], votes={})).offers[0].fidelity == "exact"
    advice = advise(state(LODGE[1:], ["HuntingLodge"], **fields))
    assert (warning in " ".join(advice.warnings), advice.offers[0].fidelity) == (True, "approximate")


def test_the_shop_ranks_what_can_be_bought():
    dear = {"tag": "PocketWatch", "price": 12}
    advice = advise(
        shop("BookMarine", "Millstone", "BookFrontier", dear, "SmallHeirloomPack", "Nonsense", "GemAquamarine", gold=4)
    )
    assert [ware.value for ware in advice.shop] == [0, 162, 204, 135, None, None, 500]
    assert (advice.move.action, advice.shop[3].notes) == ("leave", ("8 gold short",))
    assert advised_action(advise(shop("Millstone", "BookFrontier", dear))) == Action("buy", 541, (), 1)
    assert advise(shop({"tag": "Millstone"})).move.action == "leave"
    assert advise(shop({"tag": "Millstone"}, gold=0, phase="pack")).move.action == "buy"


def test_blueprints_and_consumables_on_sale_need_a_slot():
    wares = {"tag": "Trees", "price": 4, "blueprint": True}, MASONRY | {"price": 3}
    advice = advise(shop(*wares))
    assert ([ware.weekly_delta for ware in advice.shop], advice.move.index) == ([15, 30], 1)
    full = advise(shop(*wares, consumableSlots=1, blueprints=[{"tag": "Trees", "uses": 2}]))
    assert ([ware.available for ware in full.shop], full.move.index) == ([True, False], 0)


def test_with_no_slot_it_says_what_to_sell():
    start = shop("BookFrontier", heirlooms=["Millstone", "Shears", "GemAmethyst"], heirloomSlots=3, gold=3)
    advice = advise(start)
    assert (advice.move.text, advice.move.index) == ("Sell Amethyst, then buy Frontier Tome", 2)
    bought = after(after(start, "sell", "GemAmethyst"), "buy", "BookFrontier")
    assert (bought.gold, bought.shop, advise(bought).week) == (
        0,
        (),
        pytest.approx(advice.week + advice.shop[0].weekly_delta),
    )
    assert advise(shop("GemAmethyst", heirlooms=["Millstone"], heirloomSlots=1)).move.action == "leave"
    assert advise(shop("GemAmethyst", heirlooms=["JewelleryBox"], heirloomSlots=1)).move.action == "buy"


def test_what_a_ware_adds_to_the_cards_to_come():
    start = shop("BookFrontier", "BookMarine", "HuntingBow", pieces=LODGE[1:], pool=[{"tag": "HuntingLodge"}])
    advice = advise(start, "search")
    assert [ware.pool_delta for ware in advice.shop] == pytest.approx([15 + 45 / 8, 0, 90 / 8], abs=1e-3)
    assert (advice.move.index, advise(start).move.action) == (0, "leave")


def test_the_simple_model_lists_items_and_counts_none():
    advice = advise(in_hand(MASONRY, heirlooms=["BookFrontier"]), model="simple")
    assert (advice.week, advice.consumables[0].value, advice.move.action) == (45, None, "place")


@pytest.mark.parametrize(
    ("start", "action"),
    [
        (in_hand(MASONRY), Action("use", 703, ((10, 10),))),
        (in_hand("BsRainbowPaint"), Action("use", 705, ((10, 10),))),
        (in_hand("SpellMoveBuilding"), Action("use", 906, ((10, 10), (0, 0)))),
        (in_hand("SpellNextRollIsRare"), Action("use", 916)),
        (in_hand(heirlooms=["Millstone"]), Action("sell", 559)),
        (shop("Millstone", "Hourglass"), Action("buy", 546)),
        (shop("CrystalBall", "Reroll"), Action("buy", 531)),
        (shop("CrystalBall", "Reroll"), Action("buy", "Reroll")),
        (shop("Millstone"), Action("leave")),
    ],
)
def test_dealings_are_worked_out_from_two_states(start, action):
    turn = what_happened(catalog(), start, after(start, action.kind, action.tag, *action.tiles))
    assert (turn.lapse, turn.actions) == ("same week", (action,))


def test_a_practice_run_plays_its_items_legally():
    game = PracticeRun(catalog(), 4, (16, 12), shipped_ladder().first(2).model_copy(update={"early_cards": ()}))
    hand = in_hand(MASONRY, "SpellNextRollIsRare").consumables
    game.begin_milestone(0)
    game.state = game.state.changed(consumables=hand, heirlooms=("CrystalBall", "GemAquamarine"))
    game.play(Action("use", 916))
    game.play(Action("reroll"))
    assert [catalog()[offer.tag].piece.rarity >= 3 for offer in game.state.offers] == [True] * 4
    game.begin_milestone(1)
    assert game.state.milestone.weeks_left == 7
    assert play_out(game, Advisor(catalog(), Strategy("greedy"))).illegal == 0
    assert hand[0] not in game.state.consumables


def test_a_week_more_is_a_card_more_and_a_gem_pays_for_each():
    start = shop("Hourglass", "GemJasper", pieces=LODGE[1:], pool=[{"tag": "HuntingLodge"}], weeks=4)
    assert [ware.worth for ware in advise(start, "lookahead").shop] == [5 * 30 + 90, 4 * 30]


def test_a_free_pack_is_not_left_for_want_of_figures():
    start = shop({"tag": "BsStatModMult"}, {"tag": "SlotMachine"}, phase="pack", source="game")
    assert [advise(start, planner).move.action for planner in ("search", "greedy")] == ["buy", "leave"]


def test_a_slot_is_freed_by_using_what_is_in_hand():
    def move(ware, held, **fields):
        return advise(shop(ware, consumables=[held], consumableSlots=1, **fields)).move

    assert move(MASONRY | {"price": 4}, MASONRY).text == "Use Masonry, then buy Masonry"
    assert move(MASONRY | {"price": 4}, "SpellTrigger").text == "Use Activation Philtre, then buy Masonry"
    assert move(MASONRY | {"price": 4}, "Nonsense").reason == "Masonry adds points, but has no free slot"
    sold = move(MASONRY | {"price": 4}, {"tag": "Nonsense", "sell": 1})
    assert (sold.action, sold.index, sold.follow_up.label) == ("sell-consumable", 0, "Masonry")
    planned = advise(shop(MASONRY | {"price": 4}, blueprints=[{"tag": "Well"}], consumableSlots=1)).move
    assert (planned.action, planned.follow_up.label, planned.x is None) == ("blueprint", "Masonry", False)
    full = {"heirlooms": ["BookAgri"], "heirloomSlots": 1}
    assert move("BookFrontier", "SpellGainHeirloomSlot", **full).text == "Use Negative Space, then buy Frontier Tome"


@pytest.mark.parametrize("planner", ["greedy", "search"])
def test_a_free_ware_is_taken_once_room_is_made(planner):
    start = shop({"tag": "Trees", "blueprint": True}, phase="pack", consumables=[MASONRY] * 3, pool=[{"tag": "Well"}])
    made = advise(start, planner, effort=50)
    assert made.move.text == "Use Masonry, then take Forest"
    taken = advise(after(start, "use", made.move.tag, (made.move.x, made.move.y)), planner, effort=50)
    assert taken.move.action == "buy"


@pytest.mark.parametrize("planner", ["greedy", "lookahead", "search"])
def test_a_shop_is_not_left_unseen(planner):
    assert advise(shop(phase="door", gold=4, pool=[{"tag": "Well"}]), planner, effort=20).move.action == "enter"
