"""The value of the position that a milestone leaves: the chance of lasting through each later one.

It forecasts the weekly points of each, and holds those against the targets. So it is the same for any ladder.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from combotui.engine.rollout.job import POSITION
from combotui.engine.world.layout import FloatRows, Floats
from combotui.formats.advice import Reach
from combotui.formats.base import InputError
from combotui.formats.state import State
from combotui.formats.value import HORIZON, Luck, Value
from combotui.game.figures import Survey
from combotui.planner.features import (
    BOARD_INCOMES,
    CIRCUMSTANCES,
    FACTORS,
    INCOMES,
    USUAL_STAGE,
    Positions,
    Setting,
    factors,
    incomes,
)

# The milestones that the whole range of points counts for, so that a run that is as good as won or lost has a slope.
TIE_BREAK = 0.1
# As a milestone opens. Fitted to the clears of simulated runs, on the development seeds.
OVERLOOKED = 0.12
_ROLLED, _STAGE = [*FACTORS].index("rolled_weeks"), [*FACTORS].index("stage")
_FLOWS = [[*FACTORS].index(name) for name in ("gold_flow", "gift_flow", "blueprint_flow")]


class ValueInput(NamedTuple):
    """A search's setting, and the mean of the positions that its move led to."""

    setting: Setting
    position: Positions  # of one


@lru_cache(maxsize=4)
def weights_of(value: Value) -> tuple[FloatRows, FloatRows]:
    """Of the incomes and of the factors: a row for each, and a column for each milestone ahead."""
    if [term.name for term in value.incomes + value.factors] != [*INCOMES, *FACTORS]:
        raise InputError("that value of a position was trained by another release; train it again")
    return np.array([term.weights for term in value.incomes]), np.array([term.weights for term in value.factors])


def weekly_points(value: Value, added: FloatRows, multiplied: FloatRows) -> FloatRows:
    """Their logarithms, for each position and milestone ahead."""
    by_income, by_factor = weights_of(value)
    # Not `@`, whose threads would be woken for a few microseconds of work.
    points: FloatRows = np.log(np.einsum("pi,im->pm", added, by_income) + 1e-30)
    points += np.einsum("pf,fm->pm", multiplied, by_factor)
    return points


def distances(multiplied: FloatRows, count: int) -> FloatRows:
    """To the end of each later milestone, in milestones. Luck grows with it, wherever the search stands."""
    found: FloatRows = np.arange(1, count + 1) + multiplied[:, _ROLLED, None] - 1 / 8
    return found


def middles(luck: Luck, points: FloatRows, ahead: FloatRows, multiplied: FloatRows) -> FloatRows:
    """The logarithm of the weekly points that each milestone is as likely to beat as not."""
    lateness = multiplied[:, _STAGE, None] - math.log1p(USUAL_STAGE)
    shift = luck.shift + luck.opening * multiplied[:, _ROLLED, None]
    found: FloatRows = points + shift + luck.drift * np.log2(ahead) + luck.ageing * lateness * np.sqrt(ahead)
    return found


def with_extra_weeks(luck: Luck, weeks: FloatRows, extra_weeks: Floats) -> FloatRows:
    found: FloatRows = weeks + luck.extra_week * np.minimum(extra_weeks, 8)[:, None]
    return found


def upsides(luck: Luck, multiplied: FloatRows) -> FloatRows:
    """It is the boards that give gold and gifts that take off."""
    gives = np.tanh(multiplied[:, _FLOWS].sum(axis=1, keepdims=True))
    found: FloatRows = luck.upside * np.exp(luck.takeoff * gives)
    return found


def chances(luck: Luck, lead: FloatRows, ahead: FloatRows, multiplied: FloatRows) -> FloatRows:
    """Of lasting through each milestone. A run's luck stays with it, so the hardest so far decides."""
    spread = luck.spread * ahead**luck.power * np.where(lead < 0, upsides(luck, multiplied), 1)
    found: FloatRows = 0.5 + 0.5 * np.tanh(np.minimum.accumulate(lead / spread, axis=1) / 2)
    return found


def appraise(value: Value, setting: Setting, positions: Positions) -> tuple[FloatRows, Floats]:
    """For each position: the chance of lasting through each later milestone, and what breaks a tie."""
    multiplied, count = factors(setting, positions), len(setting.targets)
    points = weekly_points(value, incomes(setting, positions), multiplied)[:, :count]
    ahead = distances(multiplied[:1], count)
    weeks = with_extra_weeks(value.luck, setting.weeks[None], positions["extra_weeks"])
    lead = middles(value.luck, points, ahead, multiplied[:1]) + np.log(weeks / setting.targets)
    tie_break = TIE_BREAK * (0.5 + np.arctan(lead[:, :8]).mean(axis=1) / np.pi)
    return chances(value.luck, lead, ahead, multiplied), tie_break


def overlooked(value: Value, setting: Setting) -> float:
    """The share by which real play beats a rollout's points in this milestone.

    It spends the hand and the rerolls better, mostly in the first weeks. And a shop that is still ahead adds as much as
    to the next milestone.
    """
    given, weights = dict(zip(CIRCUMSTANCES, setting.circumstances, strict=False)), weights_of(value)[1][:, 0]
    by_the_shop = math.expm1(sum(weights[[*FACTORS].index(name)] * given[name] for name in ("shop_ahead", "purse")))
    later_weeks = min(1.0, max(0.0, 8 * given["rolled_weeks"] - 1) / 7)
    return max(0.0, by_the_shop) + OVERLOOKED * later_weeks**4 * setting.has_shop


def likely_scores(value: Value, setting: Setting, positions: Positions) -> FloatRows:
    """The tenth, fiftieth and ninetieth percentiles of each later milestone's score in its own weeks."""
    multiplied, count, luck = factors(setting, positions), len(setting.targets), value.luck
    points, ahead = weekly_points(value, incomes(setting, positions), multiplied), distances(multiplied[:1], count)
    low, middle, high = np.percentile(middles(luck, points[:, :count], ahead, multiplied), [10, 50, 90], axis=0)
    by_luck, upside = np.log(9) * luck.spread * ahead[0] ** luck.power, upsides(luck, multiplied).mean()
    ends = middle - np.hypot(middle - low, by_luck), middle + np.hypot(high - middle, by_luck * upside)
    scores: FloatRows = setting.weeks * np.exp([ends[0], middle, ends[1]])
    return scores


def reach_of(setting: Setting, lasting: Floats) -> Reach:
    """From the chances of lasting through this milestone and each later one."""
    low, high = (setting.cleared + int((lasting > share).sum()) for share in (0.9, 0.1))
    return Reach(mean=round(setting.cleared + float(lasting.sum()), 4), low=low, high=high)


def reach_as_it_stands(value: Value, setting: Setting, survey: Survey, state: State) -> Reach:
    """Without a search: by the board's income and the counters, as if this milestone had yet to start."""
    goal, position = state.milestone, np.zeros(1, POSITION)
    position[[*BOARD_INCOMES]] = survey.week
    position[["gold", "rerolls", "extra_weeks"]] = state.gold, state.rerolls, goal.extra_weeks or 0
    targets = np.append(max(1e-9, goal.target - goal.score), setting.targets)[:HORIZON]
    weeks = np.append(max(1, goal.weeks_left), setting.weeks)[:HORIZON]
    setting = setting._replace(targets=targets, weeks=weeks, income=survey.week, leaves=survey.week)
    setting = setting._replace(card=setting.rate + survey.week / 16)
    return reach_of(setting, appraise(value, setting, position)[0][0])
