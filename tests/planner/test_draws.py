import pytest
from support import catalog, custom, state, tag, without_a_model

from combotui.formats.advice import Advice, Move, Reroll
from combotui.game.action import Action
from combotui.game.turns import what_happened
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy

# Each card is worth its tag a week, anywhere.
WORTHS = custom([{"tag": n, "reach": "SelfOnly", "selfScore": n} for n in (10, 50, 69, 70, 100, 200)])


def week(left, offers, built=(), **fields):
    return state([(t, n % 12, n // 12) for n, t in enumerate(built)], offers, left, **{"rerolls": 1, **fields})


def verdicts(*states, on=WORTHS, **strategy):
    advisor, history, found = Advisor(on, Strategy("greedy", **strategy)), None, []
    for position in states:
        analysis = advisor.advise(position, history)
        history = analysis.history
        found.append(analysis.advice.reroll)
    return found


@pytest.mark.parametrize(("card", "rerolls", "suggest"), [(69, 1, True), (70, 1, False), (10, 0, False)])
def test_the_threshold(card, rerolls, suggest):
    first, second = verdicts(week(9, [100]), week(8, [card], [100], rerolls=rerolls))
    assert (first.suggest, first.draw_mean, second.draw_mean, second.suggest) == (False, None, 100, suggest)


@pytest.mark.parametrize(
    ("states", "mean"),
    [
        ([week(9, [10]), week(9, [200], rerolls=0), week(8, [50], [200], rerolls=0)], 200),
        ([week(9, [100]), week(8, [50])], None),
        ([week(9, [100], blueprints=[{"tag": 100}]), week(8, [50], [100])], None),
        ([week(9, [100], blueprints=[{"tag": 100}]), week(8, [50], [100, 100])], 100),
        ([week(9, [100]), week(9, [], [100], phase="busy"), week(8, [50], [100])], 100),
        ([week(9, [100]), week(8, [50], [100]), week(8, [50], [100])], 100),
        ([week(9, [100]), week(6, [50], [100, 10, 10])], None),
        ([week(1, [100]), week(9, [50], [100], index=2)], 100),
        ([week(1, [100]), week(1, [50], [100])], 100),
        ([week(9, [100], run="a"), week(8, [50], [100], run="a"), week(8, [50], [100], run="b")], None),
        ([week(9, [100]), week(8, [200], [100]), week(7, [50], [100, 200]), week(8, [10], [100])], 100),
        ([week(9, [100]), week(8, [200], [100]), week(10, [200], [100])], 100),
    ],
    ids=[
        "rerolled", "skipped", "explained by a blueprint", "a blueprint and the card", "busy between", "repeated",
        "weeks missed", "next milestone", "extra week", "new run", "rewound", "an Hourglass",
    ],
)  # fmt: skip
def test_which_draws_count(states, mean):
    assert verdicts(*states)[-1].draw_mean == mean


@pytest.mark.parametrize(("window", "mean"), [(12, 10), (None, (200 + 120) / 13)])
def test_the_mean_forgets_old_draws(window, mean):
    cards = [200] + [10] * 13
    states = [week(20 - n, [card], cards[:n]) for n, card in enumerate(cards)]
    assert verdicts(*states, window=window)[-1].draw_mean == pytest.approx(mean)


@pytest.mark.parametrize(("card", "suggest"), [("Well", True), ("Grove", False), ("Depot", False)])
def test_no_reroll_just_because_a_card_counted_as_zero(card, suggest):
    wood = [("Trees", 4, 5), ("Trees", 4, 4)]
    states = state(wood, ["HuntingLodge"], rerolls=1), state([*wood, ("HuntingLodge", 5, 5)], [card], 7, rerolls=1)
    verdict = verdicts(*states, on=without_a_model("Depot"))[-1]
    assert (verdict.suggest, verdict.withheld is None) == (suggest, suggest)


@pytest.mark.parametrize(
    ("before", "after", "actions"),
    [
        (state(offers=["Barn"]), state([("Barn", 1, 2)], weeks=7), [Action("place", tag("Barn"), ((1, 2),))]),
        (
            state(offers=["HousePlot"]),
            state([("HouseHut", 1, 2)], weeks=7),
            [Action("place", tag("HousePlot"), ((1, 2),))],
        ),
        (state(offers=["Barn"]), state(weeks=7), [Action("skip")]),
        (
            state([("Forester", 0, 0)], ["Barn"]),
            state([("Forester", 0, 0), ("Trees", 1, 1)], weeks=7),
            [Action("skip")],
        ),
        (state(offers=["Barn"]), state([("Well", 1, 2)], weeks=7), [Action("unknown")]),
        (state(offers=["Barn"]), state([("Barn", 1, 2)], weeks=5), [Action("unknown")]),
        (state(offers=["Barn"], rerolls=1), state([("Barn", 1, 2)], weeks=7), [Action("unknown")]),
        (state([("Obelisk", 1, 1)], ["Obelisk"]), state([("Obelisk", 1, 1)], weeks=7), [Action("unknown")]),
        (state(offers=["Barn"], rerolls=1), state(offers=["Well"]), [Action("reroll")]),
        (state([("Trees", 3, 3)], removes=1), state(), [Action("remove", tag("Trees"), ((3, 3),))]),
        (state(blueprints=[{"tag": "Well"}]), state([("Well", 1, 2)]), [Action("blueprint", tag("Well"), ((1, 2),))]),
        (state(blueprints=[{"tag": "Well"}]), state(), []),
    ],
)
def test_what_happened(before, after, actions):
    assert list(what_happened(catalog(), before, after).actions) == actions


@pytest.mark.parametrize(("action", "word"), [("reroll", "Reroll"), ("place", "Poor")])
def test_the_word_on_a_poor_draw_agrees_with_the_move_even_where_the_mean_has_no_say(action, word):
    withheld = Reroll(draw_value=1, draw_mean=10, threshold=7, withheld="Inn has other uses")
    assert (
        Advice(model="full", planner="search", week=0, reroll=withheld, move=Move(action=action)).draw_verdict == word
    )
