"""What lets a player check the advice: their own move graded, the other rows, the plan, the pace and the build."""

import pytest
from support import LODGE, OCEAN, board, catalog, rulebook, state

from combotui.formats.advice import RicherTile
from combotui.formats.state import Payout, Upcoming
from combotui.game.action import Action
from combotui.game.board import Board
from combotui.game.ladder import gold_for_finishing
from combotui.planner.advisor import Advisor
from combotui.planner.checking import PlanChecker
from combotui.planner.draws import History
from combotui.planner.explain.build import build
from combotui.planner.explain.options import yields
from combotui.planner.explain.reasons import Evidence, for_the_move
from combotui.planner.explain.sources import stat_sums
from combotui.planner.explain.trends import incomes, why_it_changed
from combotui.planner.grading import Grader
from combotui.planner.position import Position
from combotui.planner.search.candidates import trades
from combotui.planner.strategy import Strategy
from combotui.text import rows, wording

DUDS = [{"tag": tag} for tag in ("Plaza", "Lamppost", "Rail")]
ADVISOR = Advisor(catalog(), Strategy(effort=300))


def in_a_run(position, *targets):
    later = tuple(Upcoming(target=target, weeks=8) for target in targets or (400, 600, 900))
    return position.with_milestone(upcoming=later)


def searched(position):
    return ADVISOR.advise(position).advice


def test_any_tile_is_graded_beside_the_advised_move_with_the_reason():
    position = in_a_run(state(LODGE, [{"tag": "Trees", "copies": 1}, "Well"], 4, target=150, pool=DUDS))
    advice = searched(position)
    grader = Grader(ADVISOR, position, advice)
    advised, afar = (grader.of_play(Action("place", "Trees", (spot,))) for spot in (advice.offers[0].tiles[0], (11, 0)))
    assert advised.mine == advised.advised == afar.advised == advice.offers[0].reach
    assert (advised.why, afar.mine < afar.advised) == ("it is the advised move", True)
    assert afar.why == "it starts the next milestone on 90/wk, against 135 (any Lamppost drawn later adds less)"
    income = afar.side_by_side.parts[0]
    assert (income.figures, income.payers[-1].gap) == (pytest.approx((90, 135), abs=0.5), pytest.approx(-45, abs=0.5))
    assert grader.of_play(Action("place", "Trees", ((5, 5),))) is None


def test_a_gap_in_gifts_is_traced_to_the_waker_that_the_move_speeds_up():
    town = [("HuntingLodge", 5, 5, {"cooldown": 1}), *LODGE[1:], ("Outpost", 1, 1, {"cooldown": 4}), ("Mason", 1, 2)]
    advice = searched(in_a_run(state(town, ["Lamppost"], 1, score=10, target=10, pool=DUDS, canSkip=True), 4000))
    gifts = advice.others[0].side_by_side.parts[0]
    assert (gifts.name, gifts.figures) == ("gift_flow", pytest.approx((2, 8 / 3), abs=0.01))
    assert [(one.label, one.differs_in, one.set_off_by) for one in gifts.payers] == [("Mason", "firings", "Outpost")]
    assert "it speeds up Outpost, for more gifts" in advice.move.reason


def test_every_open_move_has_a_row_with_the_figure_that_ranks():
    fields = {"rerolls": 1, "canSkip": True, "skipGold": 2, "score": 500, "pool": DUDS}
    position = in_a_run(state(LODGE, ["Trees", "Well"], 4, target=150, **fields)).changed(can_finish=True)
    advice = searched(position)
    assert [row.action for row in advice.others] == ["reroll", "finish", "skip"]
    assert all(row.reach is not None for row in advice.rows)


def test_a_card_with_no_tile_says_what_it_needs():
    (inn,) = searched(in_a_run(state(LODGE, ["Inn"], pool=DUDS, canSkip=True))).offers
    assert rows.remarks(inn, in_full=False) == [
        ("no legal tile: Inn needs 1 Residence or Training beside it", "warning")
    ]


def test_the_plan_says_when_something_in_hand_is_played():
    held = {"blueprints": [{"tag": "WatchTower"}], "pool": DUDS}
    advice = searched(in_a_run(state(LODGE, ["Well"], 1, target=20, **held)))
    assert advice.plan.then == ("hold Watch Tower for the next milestone (>99% of plays)", "clear this week")


def test_the_pace_has_every_target_and_warns_of_the_first_that_is_out_of_reach():
    forecast = searched(in_a_run(state(LODGE, ["Trees"], 4, target=50, pool=DUDS), 100, 100, 10**6)).forecast
    assert [one.target for one in forecast.ahead] == [100, 100, 10**6]
    assert all(one.low <= one.median <= one.high for one in forecast.ahead)
    assert 1 + sum(one.chance for one in forecast.ahead) == pytest.approx(forecast.reach.mean, abs=0.001)
    assert wording.stall_warning(forecast) == "Likely to stall in 3 milestones"


def test_the_build_names_what_earns_what_multiplies_it_and_what_to_look_for():
    found = build(board([*LODGE, ("Obelisk", 5, 6)], pool=[{"tag": "Trees"}, *DUDS]))
    (lodge,) = found.earners
    assert (lodge.label, lodge.weekly, dict(lodge.supports)) == ("Hunting Lodge", 45, {"Forest": 45, "Obelisk": 15})
    assert (found.multipliers, found.cards[0].label, found.cards[0].odds) == (
        (("Obelisk", 15),),
        "Forest",
        pytest.approx(0.75, abs=0.02),
    )
    assert "Frontier Tome" in [one.label for one in found.heirlooms]


def test_a_sum_names_each_source_of_a_mult():
    on = board([*LODGE, ("Obelisk", 5, 6)], heirlooms=["BookFrontier"])
    assert stat_sums(on, on.tile((5, 5))) == ["Mult 2 = 1 + 0.5 Obelisk + 0.5 Frontier Tome"]


def test_a_move_that_makes_room_has_the_figures_of_its_purchase_and_others_are_graded_beside_it():
    hand = [{"tag": "BsStatModMult", "amount": 0.5}]
    fields = {"phase": "pack", "shop": [{"tag": "BsStatModMult", "amount": 1}], "consumableSlots": 1, "pool": DUDS}
    position = in_a_run(state(LODGE, [], 4, target=300, consumables=hand, **fields))
    advice = searched(position)
    assert [step.action for step in advice.plan.steps] == ["use", "buy", "leave"]
    left = Grader(ADVISOR, position, advice).of_play(Action("leave"))
    assert left.mine < left.advised == advice.rows[advice.starred].reach == advice.forecast.reach.mean


def test_the_build_says_when_a_multiplier_burns_out():
    fire = "Campfire", 5, 6, {"countdown": 2}
    assert build(board([*LODGE, fire])).expiring[0] == "Campfire becomes Ash in 2 weeks"


@pytest.mark.parametrize(("last", "gold"), [(False, 3), (True, 0)])
def test_finishing_pays_no_gold_that_the_win_would_take(last, gold):
    assert gold_for_finishing(state(weeks=3).with_milestone(last=last, payout=Payout(gold_a_week=1))) == gold


def test_an_item_s_gift_is_counted_as_in_its_description():
    item = next(one for one in catalog().items.entries if one.label == "Bribe in a Bottle")
    assert yields(item, catalog()) == ("2 votes",)


def test_the_purchase_that_room_was_made_for_is_promised_to_the_next_search():
    hand = [{"tag": "BsStatModMult", "amount": 0.5}]
    fields = {"phase": "pack", "shop": [{"tag": "BsStatModMult", "amount": 1}], "consumableSlots": 1, "pool": DUDS}
    analysis = ADVISOR.advise(in_a_run(state(LODGE, [], 4, target=300, consumables=hand, **fields)))
    assert (analysis.advice.move.action, analysis.history.promise.then.option) == ("use", ("buy", 0))


def test_a_reroll_s_row_has_what_it_costs_a_shrine():
    plain = in_a_run(state(LODGE, ["Well"], 4, target=150, rerolls=2, pool=DUDS))
    shrine = in_a_run(state([*LODGE, ("Shrine", 9, 9)], ["Well"], 4, target=150, rerolls=2, pool=DUDS))
    free, costly = (searched(position).others[0] for position in (plain, shrine))
    assert (free.weekly_delta, costly.notes) == (None, ("Shrine pays for each reroll held",))
    assert costly.weekly_delta == pytest.approx(searched(shrine.changed(rerolls=1)).week - searched(shrine).week)
    assert costly.weekly_delta < 0


def test_a_sale_that_pays_for_a_purchase_says_what_is_sold_and_is_the_only_sale_with_a_row():
    wares = [{"tag": "BsStatModMult", "amount": 3, "price": 1}, {"tag": "BsStatModRange", "amount": 1, "price": 3}]
    fields = {"phase": "shop", "shop": wares, "heirlooms": ["PrayerFlags", "Spyglass"], "pool": DUDS}
    advice = searched(in_a_run(state(LODGE, [], target=150, **fields)))
    assert [row.label for row in advice.others] == ["Leave", "Sell Prayer Flags"]
    assert advice.move.reason.startswith(
        "it earns 0/wk, and sells for 2 gold; its gold is needed; Masonry: adds +90/wk"
    )
    assert advice.shop[1].behind.endswith(", after selling Spyglass")


def test_the_build_says_why_an_earner_fades():
    (fade,) = build(board([("Woodcutter", 5, 5), ("Trees", 5, 6)])).expiring
    assert fade.startswith("Woodcutter fades from ") and fade.endswith("as it uses up what stands around it")


def test_an_heirloom_that_earns_more_than_its_gold_could_is_not_raced_for_sale():
    shop = in_a_run(state(LODGE, [], phase="shop", heirlooms=["PrayerFlags", "BookFrontier"], pool=DUDS))
    position = Position(catalog(), ADVISOR.strategy, shop, History())
    idle, earner = position.refined_items.heirlooms
    assert idle.weekly_delta == 0 < earner.weekly_delta
    raced = [trades(position.board, position.refined_items, income) for income in (position.survey.week, 1e6)]
    assert [[sale.index for (sale,) in lines] for lines in raced] == [[0], [0, 1]]


@pytest.mark.parametrize(("ware", "is_raced"), [("Reroll", False), ("Obelisk", True)])
def test_nor_is_it_sold_to_pay_for_something_that_earns_less(ware, is_raced):
    fields = {"heirlooms": [{"tag": "GemAmethyst", "sell": 2}], "shop": [{"tag": ware, "price": 2}], "pool": DUDS}
    position = Position(catalog(), ADVISOR.strategy, in_a_run(state(LODGE, [], phase="shop", **fields)), History())
    assert bool(trades(position.board, position.refined_items, position.survey.week)) == is_raced


@pytest.mark.parametrize(("card", "fades"), [("Campfire", True), ("Obelisk", False)])
def test_a_large_weekly_delta_that_does_not_last_says_so(card, fades):
    (option,) = searched(in_a_run(state(LODGE, [card], 4, target=150, pool=DUDS))).offers
    note = "with no more cards, its +30/wk comes to about 0 within 8 weeks, as Hunting Lodge loses Mult"
    assert option.later_on == (note if fades else None)


def test_a_mult_that_goes_anyway_is_not_blamed_for_what_runs_out():
    town = [("Woodcutter", 5, 5, {"cooldown": 1}), ("Trees", 5, 6), ("Trees", 5, 4), ("Campfire", 6, 5)]
    (option,) = searched(in_a_run(state(town, ["Obelisk"], 4, target=150, pool=DUDS))).offers
    assert option.later_on.endswith("comes to about 0 within 8 weeks")


def test_one_that_grows_says_through_what():
    start = state([("FishingBoat", 5, 5), ("Fish", 5, 6)], ["FishFarm"], 4, ground=OCEAN, target=50, pool=DUDS)
    reason = searched(in_a_run(start)).move.reason
    assert "Fish Farm's 0/wk comes to about +" in reason and "within 8 weeks, mostly through Fishing Boat" in reason


def test_a_gap_in_growth_names_what_grows():
    sea = {"ground": OCEAN, "score": 9, "target": 5, "canSkip": True, "pool": DUDS}
    start = state([("FishingBoat", 5, 5), ("Fish", 5, 6)], ["FishFarm"], 1, **sea)
    advice = searched(in_a_run(start, *(500 * 3**n for n in range(8))))
    growth = next(part for part in advice.others[0].side_by_side.parts if part.name == "later")
    (boat,) = growth.payers
    assert (boat.label, boat.figures) == ("Fishing Boat", pytest.approx(growth.figures, abs=1)) and boat.gap < 0


def test_an_heirloom_that_strengthens_another_has_its_own_part_of_a_mult():
    shelved = board(LODGE, heirlooms=["BookFrontier", "Bookshelf"])
    assert stat_sums(shelved, shelved.tile((5, 5))) == ["Mult 2 = 1 + 0.5 Bookshelf + 0.5 Frontier Tome"]


def test_an_heirloom_on_sale_names_the_building_that_gains():
    shop = state(LODGE, [], target=150, phase="shop", shop=[{"tag": "BookFrontier", "price": 0}], pool=DUDS)
    assert ", mostly through Hunting Lodge" in searched(in_a_run(shop)).move.reason


@pytest.mark.parametrize(("drawn_before", "is_named"), [("Wall", True), ("Trees", False)])
def test_a_reroll_names_the_one_card_that_it_is_for_unless_that_was_turned_down(drawn_before, is_named):
    pool = [{"tag": "Trees"}, {"tag": "Plaza"}, {"tag": "Rail"}, {"tag": "Wall"}]
    before, now = (
        in_a_run(state(LODGE, [card], 4, target=150, rerolls=held, pool=pool), 2000, 4000)
        for card, held in [(drawn_before, 10), ("Rail", 9)]
    )
    move = ADVISOR.advise(now, History().note(catalog(), before, 0)).advice.move
    assert (move.action, "; the card to hope for is Forest: about " in move.reason) == ("reroll", is_named)


def test_running_out_is_not_blamed_for_what_a_move_took_away():
    before, after = (incomes(board([("Woodcutter", 5, 5), *trees]))["Woodcutter"] for trees in ([("Trees", 5, 6)], []))
    assert why_it_changed(before, after) == "uses up what stands around it"
    assert why_it_changed(before, after, weeks_passed=False) == "has less to score from"


def test_the_build_blames_a_fade_on_a_multiplier_that_burns_out():
    town = board([("Woodcutter", 5, 5), *(("Trees", x, 6) for x in (4, 5, 6)), ("Campfire", 6, 5, {"countdown": 2})])
    assert build(town).expiring[-1].endswith(", as it loses Campfire")


def test_an_heirloom_that_loses_points_by_its_slot_says_so():
    fields = {"phase": "shop", "heirlooms": ["EmptyCage", "PrayerFlags"], "heirloomSlots": 4, "pool": DUDS}
    fields["shop"] = [{"tag": "Pontoon", "price": 9}]
    advice = searched(in_a_run(state(LODGE, [], target=150, **fields), 2000, 4000))
    assert advice.heirlooms[1].weekly_delta < 0 and not advice.heirlooms[0].notes
    assert "(it fills a slot, and Empty Cage pays for each empty one)" in advice.move.reason


def test_an_item_that_is_used_away_from_any_landmark_names_its_building():
    town = [*LODGE, *(("HuntingLodge", x, y) for x, y in [(0, 0), (11, 0), (0, 11), (11, 11)]), ("Well", 7, 7)]
    fields = {"consumables": ["Masonry"], "pool": DUDS, "source": "simulated"}
    move = searched(in_a_run(state(town, ["Rail"], 4, target=150, **fields))).move
    assert "Lodge" not in move.where and move.reason.startswith("on Hunting Lodge: adds ")


def test_a_card_of_no_points_is_held_to_the_next_best_and_to_its_own_tile_of_most_points():
    position = in_a_run(state(LODGE, ["Rail", "Plaza"], 4, target=150, pool=DUDS))
    advice = searched(position)
    mine, other = sorted(advice.offers, key=lambda option: option is not advice.offers[advice.advised])
    richer = RicherTile(tiles=((0, 0),), where="", weekly_delta=10, value=40, room=3)
    changes = {mine: {"richer": richer}, other: {"behind": "it gets 0 items", "too_close": False}}
    advice = advice.with_options([option.model_copy(update=changes[option]) for option in advice.offers])
    assert for_the_move(position, advice, Evidence()).startswith(f"no card adds more; {other.label} is behind, as it")
    assert for_the_move(position, advice, Evidence()).endswith("most points, at +40, takes the run no further")


def test_the_best_card_is_never_under_a_row_s_income():
    advice = searched(in_a_run(state(LODGE, ["Trees"], 4, target=150, pool=DUDS)))
    richer = advice.with_options([advice.offers[0].model_copy(update={"weekly_delta": 777})])
    assert wording.draw_text(richer)[1].startswith("best card 777,")


@pytest.mark.parametrize(("share_paid", "once"), [(1, 160), (0.5, 80), (-0.5, 0)])
def test_a_draw_counts_only_the_one_off_points_that_the_simulator_pays(monkeypatch, share_paid, once):
    gains = PlanChecker._gains
    monkeypatch.setattr(PlanChecker, "_gains", lambda *args: share_paid * gains(*args))
    analysis = ADVISOR.advise(in_a_run(state(LODGE, ["Stockpile"], 4, target=150, pool=DUDS)))
    card, draw = analysis.advice.offers[0], analysis.advice.reroll
    assert (card.value, card.one_off) == (160 * share_paid, once)
    assert draw.draw_value == analysis.history.last_value == card.weekly_delta + once / 8


def test_a_blueprint_of_no_points_gives_the_cause_of_its_lead_and_not_only_a_chance():
    position = in_a_run(state(LODGE, ["Plaza"], 4, target=150, pool=DUDS, blueprints=[{"tag": "Rail"}]))
    advice = searched(position)
    card, blueprint = advice.options
    card = card.model_copy(update={"chance": 1, "run_chance": 0.5, "behind": "it gets 0 items", "too_close": False})
    move = advice.move.model_copy(update={"action": "blueprint", "tag": blueprint.tag, "index": 0})
    advice = advice.with_options([card, blueprint.model_copy(update={"chance": 1, "run_chance": 0.6})])
    reason = for_the_move(position, advice.model_copy(update={"move": move}), Evidence())
    assert reason.startswith(f"it adds no points now; {card.label} is behind, as it gets 0 items")


def test_a_counter_is_bought_for_what_its_gold_would_not_do():
    pool = [{"tag": "HuntingLodge"}, *DUDS, {"tag": "Fountain"}, {"tag": "TownBell"}]
    fields = {"phase": "shop", "shop": [{"tag": "Reroll", "price": 2}], "gold": 10, "pool": pool}
    advice = searched(state(LODGE[1:], [], 4, target=100, **fields).with_milestone(last=True))
    assert advice.move.reason.startswith("one more is likely to do more than its 2 gold; ")


def in_a_shop(*heirlooms, ware="Pontoon", price=99, **fields):
    fields = {"phase": "shop", "heirloomSlots": 4, "pool": DUDS, "gold": 9, "source": "simulated"} | fields
    position = state(LODGE, [], target=150, heirlooms=heirlooms, shop=[{"tag": ware, "price": price}], **fields)
    return searched(in_a_run(position, 2000, 4000))


@pytest.mark.parametrize("held", [("EmptyCage", "GemSapphire"), ("LoadedDice",)])
def test_an_heirloom_that_points_do_not_measure_is_sold_if_it_costs_income_or_pays_when_sold(held):
    move = in_a_shop(*held, pool=[*DUDS, {"tag": "Trees"}, {"tag": "Wall"}]).move
    assert (move.action, move.index) == ("sell", len(held) - 1)


def test_the_last_shop_and_the_win_say_what_becomes_of_the_gold():
    shop = state(LODGE, [], phase="shop", shop=[{"tag": "Pontoon", "price": 99}], gold=9, pool=DUDS)
    assert searched(shop.with_milestone(last=True)).situation.startswith("The last shop before the win")
    assert searched(shop.changed(gold=0).with_milestone(endless=0)).situation.startswith("The run is won")
    assert searched(in_a_run(shop)).situation is None


def test_a_dismiss_s_row_has_what_an_heirloom_pays_for_it():
    fields = {"heirlooms": ["GemSapphire"], "dismisses": 1, "pool": DUDS, "source": "simulated"}
    advice = searched(in_a_run(state(LODGE, ["Trees", "Rail"], 4, target=150, **fields)))
    assert [(row.value, row.does) for row in advice.others if row.action == "dismiss"] == [
        (100, "Sapphire pays for it")
    ]


def test_what_a_vault_loses_is_said_for_a_purchase_and_for_the_win():
    fields = {"phase": "shop", "shop": [{"tag": "BookFrontier", "price": 1}], "gold": 9, "pool": DUDS}
    position = state([*LODGE, ("Vault", 10, 10)], [], target=150, **fields)
    each = Board(rulebook(), position).survey().week - Board(rulebook(), position.changed(gold=8)).survey().week
    reason = searched(in_a_run(position, 2000, 4000)).move.reason
    assert each > 0 and f"Vault pays by the gold held, so income changes by {wording.signed(-each)}/wk" in reason
    expiring = build(Board(rulebook(), position.with_milestone(last=True))).expiring
    assert f"Gold goes at the win, and with it {wording.points(9 * each)}/wk through Vault" in expiring


def test_a_vote_on_sale_says_what_it_would_be_after_the_one_in_hand():
    ware = in_a_shop(ware="Wizard Vote", consumables=["Wizard Vote"]).shop[0]
    assert ware.notes[0] == "with those in hand it would be vote 2: gives 1 potion"


def test_an_upgrade_on_sale_is_played_as_soon_as_one_in_hand_would_be():
    fields = {"phase": "shop", "pool": DUDS, "gold": 9, "source": "simulated", "canFinish": True}
    bought, held = (
        searched(in_a_run(state(LODGE, [], target=10, **fields, **where), 2000, 4000))
        for where in ({"shop": [{"tag": "Masonry", "price": 0}]}, {"shop": [DUDS[0]], "consumables": ["Masonry"]})
    )
    assert bought.shop[0].leaves == pytest.approx(held.others[-1].leaves)
