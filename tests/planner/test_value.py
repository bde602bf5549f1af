import numpy as np
import pytest
from support import catalog, state

from combotui.engine.rollout.job import POSITION
from combotui.formats.base import InputError
from combotui.formats.value import HORIZON, Term, shipped_value
from combotui.lab.value_fit import Examples, fit_value, lasting, loss
from combotui.planner.features import INCOMES, factors, incomes, setting_of
from combotui.planner.strategy import Strategy
from combotui.planner.value import (
    OVERLOOKED,
    appraise,
    chances,
    likely_scores,
    middles,
    overlooked,
    reach_of,
    weekly_points,
)

LADDER = {"upcoming": [{"target": 4000, "weeks": 8}, {"target": 9000, "weeks": 8}], "endlessTarget": 20000}
POINTS = "pay", "paid", "steady", "idle", "later"
COUNTS = "gold", "gold_flow", "rerolls", "reroll_flow", "removes", "dismisses", "items", "gift_flow", "extra_weeks"


def setting(**goal):
    milestone = {"index": 7, "score": 0, "target": 100, "weeksLeft": 1} | goal
    position = state(source="game", canFinish=True, milestone=milestone)
    return setting_of(catalog(), position, Strategy())._replace(card=40.0)


def position(**changes):
    found = np.zeros(1, POSITION)
    found[[*POINTS]], found[[*COUNTS]] = 250, 2
    for name, more in changes.items():
        found[name] += more
    return found


def worth(given, one):
    lasts, tie_break = appraise(shipped_value(), given, one)
    return lasts.sum() + tie_break[0]


@pytest.mark.parametrize("more", [dict.fromkeys(POINTS, 10), *({name: 1} for name in COUNTS)], ids=str)
@pytest.mark.parametrize("harder", [1e-3, 1, 1e3])
def test_more_of_anything_is_better_even_in_a_run_that_is_won_or_lost(more, harder):
    given = setting(**LADDER)
    given = given._replace(targets=given.targets[:2] * harder, weeks=given.weeks[:2])
    assert worth(given, position(**more)) > worth(given, position())


def test_better_cards_are_never_worse():
    given = setting(**LADDER)._replace(income=250.0, guilds=(0.1,) * 7)
    worths = [worth(given._replace(card=card), position()) for card in (10.0, 50.0, 100.0, 1e3, 1e4)]
    assert worths == sorted(worths) and worths[0] < worths[1]


def test_a_trade_that_makes_every_card_a_loss_counts_as_no_card():
    given = setting(**LADDER)
    assert worth(given._replace(card=-1e4), position()) == worth(given._replace(card=0.0), position())


@pytest.mark.parametrize("phase", ["door", "shop", "quest"])
def test_a_position_is_worth_as_much_at_the_shop_as_in_the_first_week(phase):
    def worth_in(phase):
        milestone = {"index": 4, "score": 0, "target": 100, "weeksLeft": 8} | LADDER
        now = state(source="game", canFinish=True, gold=30, milestone=milestone).changed(phase=phase)
        return worth(setting_of(catalog(), now, Strategy()), position())

    assert worth_in(phase) == worth_in("choosing") < worth_in("packs")


def test_it_is_the_same_on_any_scale_of_points():
    given = setting(**LADDER)
    larger = given._replace(targets=given.targets * 1e6, card=given.card * 1e6, rate=given.rate * 1e6)
    assert worth(larger, position(**dict.fromkeys(POINTS, 250e6 - 250))) == pytest.approx(worth(given, position()))


def test_a_board_that_grows_goes_further_than_one_whose_income_expires():
    given = setting(**LADDER)
    assert worth(given, position(later=100)) > worth(given, position()) > worth(given, position(later=-100))


def test_the_endless_rounds_follow_the_ladder_and_double():
    given = setting(**LADDER)
    assert (given.targets[:4].tolist(), len(given.targets), given.to_win) == ([4000, 9000, 20000, 40000], HORIZON, 2)
    endless = setting(index=9, endless=2, upcoming=[{"target": 200}])
    assert (endless.targets[:3].tolist(), endless.cleared, endless.to_win) == ([200, 400, 800], 11, 1)


def test_unknown_targets_are_assumed_to_grow_and_a_plain_state_has_no_shop():
    given = setting_of(catalog(), state(target=100), Strategy())
    assert (given.targets.tolist(), given.known, given.has_shop) == (pytest.approx([160, 256, 409.6]), False, False)


def test_reach_counts_what_is_cleared_and_has_the_middle_four_fifths_as_its_range():
    reach = reach_of(setting(), np.array([1, 0.95, 0.5, 0.2, 0.05]))
    assert (reach.mean, reach.low, reach.high) == (8.7, 8, 10)


def test_a_value_of_other_terms_is_refused():
    value = shipped_value().model_copy(update={"factors": (Term(name="luck", weights=(0,) * HORIZON),)})
    with pytest.raises(InputError, match="train it again"):
        appraise(value, setting(**LADDER), position())


def test_a_fit_learns_from_single_steps_what_compounds_over_many():
    """Each run's points grow by a half, and by a fifth of the gold that it holds, which is dealt afresh."""
    random, given, steps = np.random.default_rng(0), setting(**LADDER)._replace(card=0.0, rate=1e-3), 6
    points, rows = random.lognormal(6, 1, 200), []
    for _ in range(steps):
        held = np.zeros(len(points), POSITION)
        held["gold"] = random.uniform(0, 40, len(points))
        for name in "pay", "steady", "idle", "later":
            held[name] = points
        points = points * 1.5 * (1 + held["gold"] / 12) ** 0.2 * random.lognormal(0, 0.05, len(points))
        rows.append((incomes(given, held), factors(given, held), np.log(points)))
    added, multiplied, seen = map(np.concatenate, zip(*rows, strict=True))
    follower, shape = np.arange(len(seen)) + 200, (len(seen), HORIZON)
    seen[-200:], follower[-200:] = np.nan, 0
    targets = np.ones(shape) * 8 * np.exp(np.nan_to_num(seen) + random.normal(0, 0.2, len(seen)))[:, None]
    lasted = np.full(shape, np.nan)
    lasted[:-200, 0] = (8 * np.exp(seen) >= targets[:, 0])[:-200]
    taught = Examples(
        added,
        multiplied,
        0 * follower,
        targets,
        np.full(shape, 8),
        1 + 0 * follower,
        seen,
        follower,
        lasted,
        np.ones(shape),
        follower,
        0 * follower,
    )

    fitted = shipped_value()
    for _ in range(4):  # a generation moves only so far
        fitted = fit_value(taught, taught, fitted)
    growth = (weekly_points(fitted, added, multiplied) - np.log(added[:, [INCOMES.index("pay")]])).mean(axis=0)
    a_step = np.log(1.5) + 0.2 * multiplied[:, 0].mean()
    assert fitted.factors[0].weights[0] == pytest.approx(0.2, abs=0.05)
    assert growth[[0, 3, 11]] == pytest.approx(a_step * np.array([1, 4, 12]), rel=0.03)
    assert loss(fitted, taught, lasted) < 0.4 and abs(np.nanmean(lasting(fitted, taught) - lasted)) < 0.02


def test_a_board_that_gives_gifts_is_likelier_to_take_off():
    luck, ahead, behind = shipped_value().luck, np.ones((1, 1)), np.full((1, 1), -1.0)
    plain, giving = (factors(setting(**LADDER), position(gold_flow=-2, gift_flow=gifts - 2)) for gifts in (0, 4))
    assert chances(luck, behind, ahead, giving) > 2 * chances(luck, behind, ahead, plain)
    assert chances(luck, -behind, ahead, giving) == chances(luck, -behind, ahead, plain)


def test_a_rollout_overlooks_most_as_a_milestone_opens_and_nothing_in_its_last_week():
    shares = [overlooked(shipped_value(), setting(weeksLeft=weeks, **LADDER)) for weeks in (1, 4, 8, 12)]
    assert shares[0] == 0 < shares[1] < 0.01 and shares[2] == shares[3] == OVERLOOKED


def test_a_target_of_the_likely_score_is_cleared_half_of_the_time():
    given, left = setting(**LADDER), position(extra_weeks=-2)
    middle = likely_scores(shipped_value(), given, left)[1]
    assert appraise(shipped_value(), given._replace(targets=middle), left)[0] == pytest.approx(0.5)


def test_luck_is_kinder_with_a_whole_milestone_still_to_play():
    luck, level = shipped_value().luck, np.zeros((1, 1))
    closing, opening = (factors(setting(weeksLeft=weeks, **LADDER), position()) for weeks in (0, 8))
    gap = middles(luck, level, level + 1, opening) - middles(luck, level, level + 1, closing)
    assert gap == pytest.approx(luck.opening) and luck.opening > 0
