"""The search's decisions that rest on what follows the milestone."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support import LODGE, advise, catalog, custom, rulebook, state

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.catalog.rulebook import rulebook_for
from combotui.engine.rollout.job import RESULT
from combotui.formats.state import Payout, Upcoming, read_state
from combotui.game import moves
from combotui.game.action import Action, advised_action
from combotui.game.board import Board
from combotui.lab.bench_runs import run_boards
from combotui.lab.scenes import equipped, in_a_shop, mixed_board
from combotui.planner.advisor import Advisor
from combotui.planner.draws import History
from combotui.planner.promise import Promise
from combotui.planner.search.candidate import Candidate
from combotui.planner.search.deck import Deck
from combotui.planner.search.race import Race
from combotui.planner.search.workers import _Worker
from combotui.planner.strategy import Strategy

WORTHS = custom([{"tag": n, "reach": "SelfOnly", "selfScore": n} for n in (1, 2, 3, 90, 100, 101, 102)])
WOOD = [("Trees", x, y) for x, y in [(4, 5), (4, 4), (0, 0), (0, 1), (1, 0), (9, 9), (9, 8), (8, 9)]]
DUDS = [{"tag": tag} for tag in ("Plaza", "Lamppost", "Rail")]
LODGES = [{"tag": "HuntingLodge"}, *DUDS]


def search(position, on=None, history=None, **strategy):
    return Advisor(on or catalog(), Strategy(**{"effort": 600, **strategy})).advise(position, history).advice


def followed_by(position, *targets, weeks=4, **goal):
    return position.with_milestone(upcoming=tuple(Upcoming(target=t, weeks=weeks) for t in targets), **goal)


def test_the_chance_for_the_run_is_given_only_where_the_later_targets_are():
    position = state(LODGE, ["Well"], 1, target=50, pool=DUDS)
    chances = [search(followed_by(position, target)).forecast.run_chance for target in (40, 10**6)]
    assert chances[0] > 0.95 and chances[1] < 0.01
    assert search(position).forecast.run_chance is None
    assert search(position.with_milestone(last=True)).forecast.run_chance == 1


def test_the_pace_is_what_the_next_target_needs_and_what_the_board_will_pay():
    pace = search(followed_by(state(LODGE, ["Well"], 1, target=50, pool=DUDS), 600, weeks=6)).forecast.pace
    assert (pace.needed, pace.expected) == (100, 30)


def test_an_extra_week_counts_for_the_run_and_not_for_the_milestone():
    position = state(LODGE, ["Well"], 3, target=150, pool=DUDS).with_milestone(last=True)
    found = [search(position.with_milestone(extra_weeks=extra)).forecast for extra in (0, 1)]
    assert [(forecast.chance, forecast.run_chance) for forecast in found] == [(0, 0), (0, 1)]


def test_a_milestone_is_not_cleared_a_week_early_when_that_week_is_needed():
    # The 100 clears at once. The 90 leaves a week for another card, and the next target needs both.
    position = followed_by(state(offers=[100, 90], weeks=2, target=100, pool=[{"tag": 101}]), 1800)
    assert search(position, WORTHS).move.tag == 90
    assert search(position.changed(can_finish=True), WORTHS).move.tag == 100


def test_low_median_and_high_play_on_past_the_clear():
    forecast = search(followed_by(state(offers=[100], weeks=3, target=50, pool=[{"tag": 1}]), 500), WORTHS).forecast
    assert (forecast.clear_week, forecast.low, forecast.high) == (1, 303, 303)


@pytest.mark.parametrize(("target", "action"), [(20, "place"), (200, "blueprint")])
def test_a_one_off_blueprint_waits_for_the_milestone_that_needs_it(target, action):
    position = state([*WOOD, LODGE[0]], ["Well"], 1, target=target, pool=DUDS, blueprints=[{"tag": "WatchTower"}])
    assert search(followed_by(position, 200)).move.action == action


def test_a_blueprint_and_a_card_close_one_ring():
    farms = [("SheepFarm", x, y) for x in (3, 6, 9) for y in (3, 6, 9) if (x, y) != (6, 6)]
    standing = [("Scarecrow", 6, 6, {"countdown": 1}), *farms]
    position = state(standing, [{"tag": "Wall", "copies": 4}, "SheepFarm"], 7, target=2200, pool=DUDS)
    assert search(position).forecast.chance == 0
    advice = search(
        state(standing, position.model_dump()["offers"], 7, target=2200, pool=DUDS, blueprints=[{"tag": "Wall"}])
    )
    assert (advice.move.text.endswith("then Wall"), advice.forecast.chance) == (True, 1)


def test_a_certain_win_is_not_rerolled_for_the_mean():
    history = History(played=(((0, 0), 1000.0),), seen=frozenset([1, 2, 3, 100, 101]))
    advice = search(state(offers=[100], weeks=1, target=100, rerolls=1).with_milestone(last=True), WORTHS, history)
    assert (advice.reroll.suggest, advice.move.action) == (True, "place")


def test_a_reroll_is_kept_for_a_later_milestone_unless_the_draw_is_poor():
    pool = [{"tag": tag, "weight": weight} for tag, weight in ((1, 3), (2, 3), (3, 3), (90, 1), (100, 1), (102, 1))]

    def action(offer, *targets):
        position = state(offers=[offer], weeks=1, score=10, target=10, rerolls=1, pool=pool)
        return search(followed_by(position, *targets, weeks=8), WORTHS).move.action

    assert (action(1, 4000), action(90, 4000)) == ("reroll", "place")


def test_gold_has_a_value_only_where_there_is_a_shop():
    position = followed_by(state(LODGE, ["Well"], 1, target=50, pool=LODGES, skipGold=5), 500)
    assert (search(position).move.action, search(position.with_milestone(payout=Payout())).move.action) == (
        "place",
        "skip",
    )


def test_a_card_that_gives_a_reroll_beats_one_that_gives_nothing():
    position = state([*WOOD, LODGE[0]], ["Well", "HerbGarden"], 1, target=50, pool=[*LODGES, {"tag": "Fountain"}])
    assert search(followed_by(position, 600, weeks=8)).move.text == "Place Herb Garden"


def test_a_cleared_milestone_is_finished_only_when_its_weeks_are_worth_more_as_gold():
    def action(pool):
        position = state([*WOOD, LODGE[0]], [pool[0]], 5, score=60, target=50, pool=pool, canFinish=True)
        return search(followed_by(position, 300, weeks=3, payout=Payout(gold_a_week=2))).move.action

    assert (action(DUDS[-1:]), action(LODGES[:1])) == ("finish", "place")


def test_a_common_dud_is_dismissed():
    pool = [{"tag": tag, "weight": 50} for tag in (1, 2, 3)] + [{"tag": 100}]
    position = state(offers=[1, 90], weeks=3, target=560, pool=pool, dismisses=1).with_milestone(last=True)
    advice = search(position, WORTHS)
    assert (advice.move.action, advice.move.tag, advice.move.follow_up.action) == ("dismiss", 1, "place")


@pytest.mark.parametrize(("cards", "is_advised"), [(13, True), (12, False)])
def test_dismissals_leave_a_dozen_cards_for_the_rest_of_the_run(cards, is_advised):
    rules = custom([{"tag": n, "reach": "SelfOnly", "selfScore": n} for n in (*range(1, 13), 90, 100)])
    pool = [{"tag": 1, "weight": 50}, {"tag": 100, "weight": 5}, *({"tag": tag} for tag in range(2, cards))]
    position = state(offers=[1, 90], weeks=6, score=9, target=5, pool=pool, dismisses=9, can_finish=True)
    advice = search(endless(position.with_milestone(index=6), 2000), rules)
    assert (advice.move.action == "dismiss") == is_advised
    row = next(row for row in advice.others if row.action == "dismiss")
    assert is_advised or row.behind.startswith("keep at least 12 cards")


def test_an_upgrade_is_advised_on_the_building_that_won_the_race_with_that_building_s_figures():
    slow = [("HuntingLodge", 5, 5, {"countdown": 3, "cooldown": 3}), *WOOD[:2], ("Trees", 6, 5), ("Trees", 6, 4)]
    slow += [("Trees", x, y) for x in (4, 5, 6) for y in (6, 3)]
    quick = [("HuntingLodge", 0, 9, {"countdown": 1}), ("Trees", 1, 9)]
    hand = [{"tag": "BsStatModMult", "amount": 1}]
    position = state(slow + quick, ["Well"], 2, score=9, target=5, pool=DUDS, consumables=hand)
    first, advice = (search(endless(position, 2000), planner=planner) for planner in ("greedy", "search"))
    assert first.consumables[0].tiles == ((0, 9),)
    assert (advice.move.action, advised_action(advice).tiles) == ("use", ((5, 5),))
    row, doubled = advice.consumables[0], advice.buildings[0].per_week
    assert (row.weekly_delta, row.value, row.best_tiles[:2]) == (doubled, 0, ((5, 5), (0, 9)))


@pytest.mark.parametrize(("amount", "source", "action"), [(0.5, "game", "use"), (None, "game", "place")])
def test_an_upgrade_wins_the_run_but_never_by_a_guess_at_its_size(amount, source, action):
    hand = [{"tag": "BsStatModMult", "amount": amount}]
    position = state(LODGE, ["Well"], 1, target=120, pool=DUDS, consumables=hand, source=source)
    assert search(position.with_milestone(last=True)).move.action == action


def test_an_upgrade_of_known_size_does_not_let_its_unsized_twin_be_played():
    hand = [{"tag": "BsStatModMult", "amount": 0.01}, {"tag": "BsStatModMult"}]
    position = state(LODGE, ["Rail"], 4, target=210, pool=DUDS[-1:], consumables=hand, source="game")
    assert search(position.with_milestone(last=True)).forecast.chance == 0


def test_a_won_run_is_not_rerolled_for_points():
    pool = [{"tag": 1}, {"tag": 2}, {"tag": 3}, {"tag": 102, "weight": 20}]
    assert (
        search(state(offers=[90], weeks=1, target=90, rerolls=1, pool=pool).with_milestone(last=True), WORTHS).move.tag
        == 90
    )


def test_a_lasting_upgrade_is_used_at_once_where_that_costs_no_week():
    position = state(LODGE, ["Rail"], 5, target=50, pool=LODGES, consumables=["BsStatModMult"], source="simulated")
    assert search(followed_by(position.changed(can_finish=True), 900)).move.action == "use"


def shop(*wares, gold=10, **fields):
    return state([*WOOD, LODGE[0]], [], 4, target=220, phase="shop", shop=list(wares), gold=gold, pool=DUDS, **fields)


def test_the_purchase_that_wins_is_made_and_the_one_that_does_nothing_is_not():
    useless, tome = {"tag": "Harpoon", "price": 1}, {"tag": "BookFrontier", "price": 8}
    advice = search(shop(useless, tome).with_milestone(last=True))
    assert (advice.move.action, advice.move.index, advice.shop[1].run_chance, advice.forecast.chance) == (
        "buy",
        1,
        1,
        1,
    )
    assert search(followed_by(shop(useless), 300, target=100)).move.action == "leave"


def test_an_idle_heirloom_is_sold_for_the_gold_that_a_purchase_lacks():
    position = shop({"tag": "BookFrontier", "price": 8}, gold=6, heirlooms=[{"tag": "Harpoon", "sell": 3}])
    move = search(position.with_milestone(last=True)).move
    assert (move.action, move.index, move.follow_up.action) == ("sell", 0, "buy")


def test_a_free_heirloom_is_never_taken_without_a_slot():
    position = shop({"tag": "Harpoon"}, heirlooms=["BookFrontier"], heirloomSlots=1).changed(phase="pack")
    idle = position.changed(heirlooms=("Bonsai",))
    assert [search(one.with_milestone(last=True)).move.action for one in (position, idle)] == ["leave", "leave"]


def test_a_counter_is_bought_when_it_helps():
    pool = [*LODGES, {"tag": "Fountain"}, {"tag": "TownBell"}]
    position = shop({"tag": "Reroll", "price": 2}).model_dump() | {"pool": pool}
    assert search(type(shop()).model_validate(position).with_milestone(last=True, target=300)).move.text == "Buy Reroll"


def wild(seed):
    tags = [entry.tag for entry in catalog().entries if entry.name != "CorruptedObelisk"]
    town = mixed_board(rulebook(), seed, 40, (16, 14), tags if seed % 2 else None)
    town = followed_by(town.changed(dismisses=1), 9000, 20000, extra_weeks=1)
    if seed % 4 == 0:
        town = town.changed(can_finish=True).with_milestone(score=10**7, payout=Payout(gold_a_week=200))
    return [town, equipped(rulebook(), town, seed), in_a_shop(rulebook(), town, seed)][seed % 3]


@pytest.mark.property
@pytest.mark.parametrize("seed", range(9))
def test_any_number_of_threads_gives_the_same_legal_advice(seed):
    one, three = (search(wild(seed), effort=120, threads=threads) for threads in (1, 3))
    assert one == three
    assert moves.apply(Board(rulebook(), wild(seed)), advised_action(one)).state != wild(seed)


def test_the_default_effort_is_the_same_however_the_threads_share_the_work(monkeypatch):
    play = _Worker.play
    monkeypatch.setattr(_Worker, "play", lambda *args: (time.sleep(0.002), play(*args))[1])  # so that each gets a turn
    one, three = (search(run_boards()[3], Catalog(shipped_rules()), effort=None, threads=n) for n in (1, 3))
    assert one == three


@pytest.mark.parametrize("seed", range(3))
def test_kept_pool_maps_cost_less_and_find_as_good_tiles(seed):
    before = mixed_board(rulebook(), seed, 40, (30, 20))
    after = moves.apply(
        Board(rulebook(), before), advised_action(search(before.changed(blueprints=(), rerolls=0)))
    ).state

    def deck(position, kept=None):
        board = Board(rulebook(), position)
        return Deck(board, [], (), 0, lambda: False, kept=kept, ms=10**6), int(board.scratch["work"])

    (fresh, full_work), (updated, work) = deck(after), deck(after, deck(before)[0].kept)
    assert work < full_work / 2
    assert updated.best[1].sum() == pytest.approx(fresh.best[1].sum(), rel=0.03)


def endless(position, *targets):
    return followed_by(
        position.changed(can_finish=True), *targets, weeks=8, endless_target=2 * targets[-1], payout=Payout(gold=8)
    )


def test_reach_ranks_moves_that_all_win_and_has_a_range():
    advice = search(
        endless(state(offers=[1, 100], weeks=1, score=9, target=5, index=8, pool=[{"tag": 2}]), 2000), WORTHS
    )
    reach, (poor, good) = advice.forecast.reach, advice.offers
    assert (advice.ranked_by, advice.move.tag, good.reach, poor.run_chance > 0.99) == ("reach", 100, reach.mean, True)
    assert 9 < reach.low <= reach.mean <= reach.high and good.reach > poor.reach + 0.05


def test_no_reach_makes_up_for_risking_the_win():
    safe, bold = (Candidate((Action(kind),)) for kind in ("skip", "reroll"))
    for candidate, wins, worth in (safe, 1.0, 3.0), (bold, 0.98, 9.0):
        candidate.results, candidate.wins, candidate.worths = (
            np.zeros(50, RESULT),
            np.full(50, wins),
            np.full(50, worth),
        )
    races = [Race(lambda *_: None, None, for_the_win) for for_the_win in (True, False)]
    assert [race.run([bold, safe], 100) for race in races] == [safe, bold]


def test_a_card_that_only_gives_goes_where_it_is_woken():
    town = [*LODGE, ("Outpost", 9, 9)]
    position = endless(state(town, ["Mason"], 1, target=5, pool=DUDS, source="simulated"), 900)
    move = search(position).move
    assert (move.action, max(abs(move.x - 9), abs(move.y - 9))) == ("place", 1)
    assert "Outpost can wake it there" in move.reason


def quest_for(kind):
    return {"kind": kind, "amount": 1, "progress": 0, "reward": {"kind": "Gold", "amount": 30}}


def test_a_quest_s_last_removal_takes_what_is_least_missed_though_another_would_gain_points():
    town = [*LODGE, ("Hideout", 9, 9), ("Barn", 9, 8), ("Rocks", 0, 0)]
    fields = {"pool": DUDS, "source": "simulated", "removes": 1, "quest": quest_for("RemoveBuildings")}
    advice = search(endless(state(town, ["Well"], 1, score=9, target=5, **fields), 900))
    assert (advice.first_removal.label, advice.quest.chance) == ("Rocks", 1)
    assert "meets the quest <1% of the time, against >99%" in advice.offers[0].behind


def test_a_blueprint_that_adds_nothing_is_played_for_a_quest():
    fields = {"pool": DUDS, "blueprints": [{"tag": "Plaza"}], "quest": quest_for("BuildBlueprints")}
    advice = search(endless(state(LODGE, ["Well"], 1, score=9, target=5, source="simulated", **fields), 900))
    assert (advice.move.action, advice.quest.chance) == ("blueprint", 1)


def test_a_building_is_removed_to_make_room_and_the_card_then_goes_there():
    ring = [("Rocks", 5 + x, 5 + y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
    town = [("Shrine", 5, 5, {"multiplier": 2}), *ring]
    position = endless(
        state(town, ["Obelisk"], 1, score=9, target=5, rerolls=20, removes=1, pool=[{"tag": "Obelisk"}]), 9000
    )
    advisor = Advisor(catalog(), Strategy(effort=600))
    first = advisor.advise(position)
    removal = first.advice.first_removal
    assert "frees a better tile, for Obelisk" in removal.reason
    cleared = moves.apply(Board(rulebook(), position), advised_action(first.advice)).state
    move = advisor.advise(cleared, first.history).advice.move
    assert (move.action, move.x, move.y) == ("place", removal.x, removal.y)


@pytest.mark.parametrize(
    ("promised", "played", "remark"),
    [
        (101, 101, None),
        (100, 100, None),
        (1, 101, "; Place #1 was to come next, but a fresh look from here finds that clearly worse"),
    ],
)
def test_what_was_said_to_follow_a_move_does_unless_it_is_worse_by_enough_to_matter(promised, played, remark):
    position = endless(state(offers=[100, 101, 1], weeks=1, score=9, target=5, pool=[{"tag": 2}]), 900)
    promise = Promise(position.changed(gold=1), Action("place", promised, ((0, 11),)), None, None)
    advice = search(position, WORTHS, History(promise=promise))
    move, too_little = advice.move, "it gains too little to be worth a change of plan"
    assert (advice.offers[1].behind == too_little) == (promised == 100)
    assert (move.tag, (move.x, move.y) == (0, 11)) == (played, not remark)
    assert move.reason.endswith(remark) if remark else "was to come" not in move.reason


def test_a_poor_draw_is_judged_with_the_move_before_it_and_the_next_advice_agrees():
    rules = custom([{"tag": n, "reach": "SelfOnly", "selfScore": pts} for n, pts in [(1, 1), (2, 100), (3, -300)]])
    town, hand = [(2, x, 0) for x in range(6)], {"removes": 1, "rerolls": 2, "pool": [{"tag": 2}]}
    position = endless(state([*town, (3, 5, 5)], [1], 1, score=900, target=5, **hand), 900)
    first = Advisor(rules, Strategy(effort=600)).advise(position)
    assert (first.advice.first_removal.tag, first.advice.move.action) == (3, "reroll")
    then = moves.apply(Board(rulebook_for(rules), position), advised_action(first.advice)).state
    assert search(then, rules, first.history).move.text == "Reroll"


def test_a_promised_reroll_is_weighed_against_a_card_that_was_paired_with_a_blueprint():
    position = read_state(Path(__file__).with_name("port-in-hand.json"))
    promise = Promise(position.changed(gold=1), Action("reroll"), None, None)
    advisor = Advisor(Catalog(shipped_rules()), Strategy(effort=2000))
    assert advisor.advise(position, History(promise=promise)).advice.move.text == "Blueprint Port, then reroll"


def test_a_week_s_last_reroll_says_why_no_more_is_advised():
    position = endless(state(offers=[1], weeks=2, score=9, target=5, rerolls=20, pool=[{"tag": 101}]), 900)
    promise = Promise(position.changed(gold=1), Action("reroll"), None, None)
    advice = search(position, WORTHS, History(last=position, rerolls=8, promise=promise))
    assert advice.move.reason.endswith("to spare your time, no more than 8 rerolls a week")
    assert advice.reroll.behind == "to spare your time, no more than 8 rerolls a week"


@pytest.mark.parametrize(("in_the_week", "in_the_run", "is_barred"), [(4, 199, False), (3, 200, False), (4, 200, True)])
def test_a_run_of_many_rerolls_is_advised_fewer_a_week(in_the_week, in_the_run, is_barred):
    position = endless(state(offers=[1], weeks=2, score=9, target=5, rerolls=20, pool=[{"tag": 101}]), 900)
    advice = search(position, WORTHS, History(last=position, rerolls=in_the_week, run_rerolls=in_the_run))
    bar = "to spare your time, no more than 4 rerolls a week, once a run has had 200"
    assert (advice.move.action, advice.reroll.behind) == (("place", bar) if is_barred else ("reroll", None))


def test_rerolls_are_counted_by_the_week_and_by_the_run():
    history = History()
    for weeks, held in (3, 9), (3, 8), (3, 7), (2, 7), (2, 6), (2, 6):
        history = history.note(WORTHS, state(offers=[1], weeks=weeks, rerolls=held), 0)
    assert (history.rerolls, history.run_rerolls) == (1, 3)


def test_a_blueprint_that_no_rollout_could_play_is_not_said_to_be_held():
    rules = custom([{"tag": n, "reach": "SelfOnly", "selfScore": 10 * n} for n in range(1, 9)])
    hand = {"blueprints": [{"tag": n} for n in range(2, 9)], "pool": [{"tag": 1}]}
    found = Advisor(rules, Strategy(effort=300)).advise(endless(state(offers=[1], weeks=3, target=5, **hand), 9000))
    assert found.advice.blueprints[0].held == "it waits for the blueprints that add more"
    assert not found.history.promise.holds and not any("hold" in step for step in found.advice.plan.then)


def test_a_promised_card_is_not_given_up_for_the_mean():
    position = endless(state(offers=[1], weeks=2, score=9, target=5, rerolls=2), 900)
    promise = Promise(position.changed(gold=1), Action("place", 1, ((0, 11),)), None, None)
    rich = History(played=(((0, 0), 100),), seen=frozenset([101]))
    moves = [search(position, WORTHS, replace(rich, promise=one)).move.action for one in (None, promise)]
    assert moves == ["reroll", "place"]


def test_what_the_plan_held_stays_in_hand_unless_playing_it_is_surely_better():
    def move(weeks, target, holds):
        hand = {"blueprints": [{"tag": "HuntingLodge"}], "pool": LODGES * 2, "canFinish": True}
        position = endless(state(WOOD, ["Well"], weeks, target=target, **hand), 900)
        promise = Promise(position.changed(gold=1), None, None, None, frozenset(holds))
        return search(position, history=History(promise=promise)).move.action

    held = [("blueprint", 0)]
    assert [move(6, 0, []), move(6, 0, held), move(2, 50, held)] == ["blueprint", "place", "blueprint"]


def test_an_heirloom_taken_on_advice_is_not_sold_in_the_same_visit():
    pack = endless(shop({"tag": "Harpoon"}).changed(phase="pack"), 900)
    taken = Advisor(catalog(), Strategy(effort=600)).advise(pack)
    later = endless(shop({"tag": "Bonsai", "price": 99}, heirlooms=[{"tag": "Harpoon", "sell": 3}]), 900)
    moves = taken.advice.move, search(later).move, search(later, history=taken.history).move
    assert [move.action for move in moves] == ["buy", "sell", "leave"]


def test_something_in_hand_that_is_not_played_says_why():
    position = state([*WOOD, LODGE[0]], ["Well"], 1, target=20, pool=DUDS, blueprints=[{"tag": "WatchTower"}])
    assert search(followed_by(position, 200)).blueprints[0].held.startswith("held for the next milestone: ")


def test_midway_through_a_card_the_reach_stands():
    position = endless(state(LODGE, [{"tag": "Wall", "copies": 3}], 4, target=50, pool=DUDS), 900)
    advisor = Advisor(catalog(), Strategy(effort=100))
    first = advisor.advise(position)
    midway = moves.apply(Board(rulebook(), position), Action("place", "Wall", ((0, 0),))).state
    assert advisor.advise(midway, first.history).advice.forecast.reach == first.advice.forecast.reach
    assert advisor.advise(midway).advice.forecast.reach.low >= 1


def test_a_pack_that_a_dismiss_earns_does_not_keep_a_rollout_from_ending():
    quest = {"kind": "DismissBuildings", "amount": 1, "reward": {"kind": "Pack", "tag": "SmallHeirloomPack"}}
    pool = [{"tag": name} for name in ("Trees", "Rail", "Barn")]
    position = state(LODGE, ["Trees", "Rail"], 3, target=50, quest=quest, dismisses=1, pool=pool)
    advices = [advise(position, "search", effort=100, threads=threads) for threads in (1, 2)]
    assert (advices[0].forecast.chance, advices[0]) == (1, advices[1])
