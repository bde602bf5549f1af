import pytest
from support import GUARDED, advise, catalog, custom, rulebook, state

from combotui.game import moves
from combotui.game.action import advised_action
from combotui.game.board import Board
from combotui.lab.scenes import mixed_board
from combotui.planner.advisor import Advisor
from combotui.planner.draws import History
from combotui.planner.strategy import Strategy

WORTHS = custom([{"tag": n, "reach": "SelfOnly", "selfScore": n} for n in (1, 2, 3, 10, 100, 101, 102)])
WOOD = [("Trees", x, y) for x, y in [(4, 5), (4, 4), (0, 0), (0, 1), (1, 0), (9, 9), (9, 8), (8, 9)]]


def search(position, on=WORTHS, history=None, **strategy):
    return Advisor(on, Strategy(**{"effort": 2000, **strategy})).advise(position, history).advice


def pool(*tags):
    return [{"tag": tag} for tag in tags]


def test_the_same_state_seed_and_effort_give_the_same_answer():
    position = mixed_board(rulebook(), 1, 20, (16, 14))
    first, again, reseeded = (advise(position, "search", effort=150, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert first.forecast != reseeded.forecast


def test_first_advice_is_provisional_and_a_cancelled_search_adds_nothing():
    advisor, position = Advisor(catalog(), Strategy(effort=50)), state(WOOD, ["HuntingLodge"])
    assert [stage.advice.provisional for stage in advisor.stages(position)] == [True, False]
    assert [stage.advice.provisional for stage in advisor.stages(position, cancelled=lambda: True)] == [True]


def test_the_chance_follows_the_pools_real_odds():
    # Clearing needs the 100 among next week's three cards. It is missed when the three light cards are drawn first.
    weights = [{"tag": 100, "weight": 1}, *({"tag": tag, "weight": 3} for tag in (1, 2, 3))]
    forecast = search(state(offers=[10], weeks=2, target=120, pool=weights), effort=40000).forecast
    assert forecast.chance == pytest.approx(1 - 9 / 10 * 6 / 7 * 3 / 4, abs=0.02)
    assert (forecast.low, forecast.high, forecast.clear_week) == (23, 120, 2)


def test_with_no_pool_the_cards_seen_stand_in():
    position = state(offers=[10], weeks=2, target=120)
    assert search(position).forecast.chance == 0
    assert search(position, history=History(seen=frozenset([100]))).forecast.chance == 1


def test_clearing_comes_before_points():
    # A Watch Tower pays a sure 160. The Ballista is worth more on average, but only when it hits.
    standing = [*WOOD, ("HouseResidence", 11, 0, {"multiplier": 4})]
    position = state(standing, ["Ballista", "WatchTower"], 3, target=100, pool=pool("Well")).with_milestone(last=True)
    assert advise(position).move.text == "Place Ballista"
    advice = search(position, catalog(), effort=600)
    assert (advice.move.text, advice.forecast.chance) == ("Place Watch Tower", 1)
    assert advice.offers[0].chance == pytest.approx(0.25, abs=0.12)


@pytest.mark.parametrize(("last", "text"), [(False, "Place Hunting Lodge"), (True, "Place Watch Tower")])
def test_a_safe_milestone_plays_for_lasting_income(last, text):
    position = state(
        WOOD + [("Flowers", 6, y) for y in range(8)], ["WatchTower", "HuntingLodge"], 1, score=50, target=10
    )
    advice = search(position.with_milestone(last=last), catalog(), effort=300)
    assert (advice.move.text, advice.forecast.aim) == (text, "clear" if last else "lasting income")


def test_equal_options_are_too_close_to_call():
    advice = search(state(offers=["Well", "Plaza"], pool=pool("Well")), catalog(), effort=200)
    assert sorted(option.too_close for option in advice.offers) == [False, True]


@pytest.mark.parametrize(("rule", "action"), [("odds", "reroll"), ("mean", "place"), ("never", "place")])
def test_the_odds_can_overrule_the_mean_and_say_why(rule, action):
    advice = search(state(offers=[1], rerolls=1, pool=pool(100, 101, 102)), reroll=rule)
    assert (advice.move.action, advice.reroll.suggest) == (action, False)
    assert (advice.reroll.odds_better, advice.reroll.gain_if_better) == (1, 101)
    assert ("of draws score more" in advice.move.reason) == (rule == "odds")


def test_a_shrine_makes_a_reroll_worth_keeping():
    def move(standing):
        position = state([*WOOD, *standing], ["Well"], 2, rerolls=1, pool=pool("Herbalist", "WatchTower", "Plaza"))
        return search(position.with_milestone(last=True), catalog(), effort=300).move.action

    shrine = ("Shrine", 11, 11, {"countdown": 1, "multiplier": 20})
    assert (move([]), move([shrine])) == ("reroll", "place")


@pytest.mark.parametrize(("card", "action"), [("HerbGarden", "place"), ("GoldPan", "reroll")])
def test_a_poor_draw_is_kept_for_a_resource_card_only_if_that_card_is_picked(card, action):
    position = state(WOOD, ["Well", card], 2, score=10, target=10, rerolls=1)
    history = History(played=(((0, 0), 100.0),), seen=frozenset(["HuntingLodge", "Plaza", "Rail", "Lamppost"]))
    advice = search(position, catalog(), history, effort=200)
    assert (advice.move.action, advice.reroll.withheld is None) == (action, action == "reroll")


@pytest.mark.parametrize("planner", ["search", "greedy"])
def test_a_removal_is_advised_when_it_clears_the_milestone_and_not_when_that_is_safe(planner):
    def removal(target):
        return advise(state(GUARDED, ["Plaza"], 1, target=target, removes=1), planner, effort=50).removal

    pays = removal(10**6).value
    found = [removal(target) for target in (0, pays)]
    assert [each.advised for each in found] == [False, True]
    assert [each.chance for each in found] == ([1, 1] if planner == "search" else [None] * 2)


def test_a_fair_draw_is_rerolled_by_the_odds_with_or_without_a_mean():
    position = state(offers=[1], rerolls=1, pool=pool(100, 101, 102))
    first, later = (search(position, history=History(played)) for played in ((), (((0, 0), 1.0),)))
    assert "mean" not in first.move.reason + later.move.reason
    assert (first.draw_verdict, later.draw_verdict) == ("Fair", "Fair")


@pytest.mark.property
@pytest.mark.parametrize("seed", range(10))
def test_a_search_on_any_board_gives_a_legal_move(seed):
    tags = [entry.tag for entry in catalog().entries if entry.name != "CorruptedObelisk"]
    position = mixed_board(rulebook(), seed, 40, (16, 14), tags if seed % 2 else None)
    after = moves.apply(Board(rulebook(), position), advised_action(advise(position, "search", effort=60))).state
    assert after != position


def test_a_week_is_not_rerolled_for_ever():
    advisor, history, moves = Advisor(WORTHS, Strategy(effort=60)), None, []
    for held in range(500, 474, -1):
        found = advisor.advise(state(offers=[1], rerolls=held, pool=pool(100, 101, 102)), history)
        history = found.history
        moves.append(found.advice.move.action)
    assert moves == ["reroll"] * 24 + ["place"] * 2
