"""The value of the position that a milestone leaves: the chance of winning the run from there.

The income is carried through the later milestones by a few rules of thumb, whose weights are fitted by self-play.
Every term is in points or in cards, so the result is the same on any scale of points.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from combotui.formats.state import State
from combotui.formats.value import Value
from combotui.game.ladder import later_milestones, payout_of

MOST_GOLD = 25  # that a shop can take
# Besides the chance of winning: the share of the milestones cleared, and a slope that no certainty flattens.
PROGRESS, SLOPE = 0.5, 0.04
_TINY = 1e-9

Figures = NDArray[np.float64]
Positions = NDArray[np.void]  # with the fields of a rollout's POSITION


class Setting(NamedTuple):
    """What all the positions of one search share. In a fit, each field is an array with an entry for each position."""

    targets: Any  # of the later milestones
    weeks: Any
    known: Any = False  # whether those are the state's own
    to_win: Any = 0  # how many of those the chance for the run counts
    plays_on: Any = False  # a milestone's weeks can all be played
    has_shop: Any = False
    payout: Any = 0.0  # the gold that each later milestone brings
    # Of the board under search: its weekly rate, and what the best card of a draw adds
    income: Any = 0.0
    card: Any = 0.0
    one_off: Any = 0.0
    reroll_gain: Any = 0.0


class ValueInput(NamedTuple):
    """A search's setting, and the mean of the positions that its move led to."""

    setting: Setting
    position: np.void


class Stage(NamedTuple):
    chance: Figures  # of clearing it, once reached
    lead: Figures  # the logarithm of its points over its target
    income: Figures  # as it starts


def setting_of(state: State) -> Setting:
    goal, later, payout = state.milestone, later_milestones(state.milestone), payout_of(state)
    return Setting(
        targets=np.array([max(one.target, _TINY) for one in later]),
        weeks=np.array([one.weeks for one in later], float),
        known=goal.last or goal.upcoming is not None,
        to_win=0 if goal.last else len(later),
        plays_on=state.plays_on,
        has_shop=payout is not None,
        payout=payout.gold if payout else 0.0,
    )


def _useful(count: Figures, most: Any) -> Figures:
    """Each is worth less than the one before."""
    useful: Figures = count / (1 + np.abs(count) / most)
    return useful


def _card_at(value: Value, setting: Setting, income: Figures) -> Figures:
    """What a week's card adds to a board of that income."""
    usual = np.maximum(setting.card, 0)
    growth = (income + usual + _TINY) / (np.maximum(setting.income, 0) + usual + _TINY)
    card: Figures = value.card * usual * growth ** min(value.compounding, 1)
    return card


def _holdings(value: Value, setting: Setting, held: Positions) -> tuple[Figures, Figures]:
    """The board's weekly income, and what the counters and items in hand are worth as more of it."""
    start = np.maximum(0, (value.steady * held["weekly"] + held["pay"] / setting.weeks[0]) / (1 + value.steady))
    counters = value.remove * _useful(held["removes"], 3) + value.dismiss * _useful(held["dismisses"], 3)
    reserve = _card_at(value, setting, start) * (counters + value.item * held["items"])
    chances_to_spend = np.minimum(setting.weeks.sum(axis=0) / 2, 12)
    return start, reserve + value.reroll * setting.reroll_gain * _useful(held["rerolls"], chances_to_spend)


def income_in_all(value: Value, setting: Setting, positions: Positions) -> Figures:
    """One figure for each position, in points a week, that a player can rank safe moves by."""
    start, reserve = _holdings(value, setting, positions)
    income: Figures = start + reserve / 2
    return income


def stages(value: Value, setting: Setting, held: Positions) -> Iterator[Stage]:
    weeks, card_at = setting.weeks, partial(_card_at, value, setting)

    def bought(gold: Figures, income: Figures) -> Figures:
        a_coin = value.gold * card_at(income) + value.gold_by_income * income
        gain: Figures = setting.has_shop * (_useful(gold, MOST_GOLD) * a_coin + value.shop * income)
        return gain

    start, reserve = _holdings(value, setting, held)
    income, gold = start, held["gold"]
    for number, target in enumerate(setting.targets):
        before, income = income, income + bought(gold, income)
        card, length = card_at(income), weeks[number] + value.extra_week * held["extra_weeks"]
        certain = length * start if number else held["pay"] * length / weeks[0] + held["paid"]
        hoped = length * (income - start + value.timely * (reserve + card * (length + 1)) / 2)
        hoped = value.effort * (hoped + length * value.one_off * setting.one_off)
        points = np.maximum(certain + hoped, _TINY)
        lead = np.log(points / target)
        doubt = value.spread_by_cards + value.spread_by_shops * setting.has_shop
        spread = value.spread + doubt * np.clip(hoped / points, 0, 1)
        yield Stage(0.5 + 0.5 * np.tanh(lead / spread / 2), lead, before)
        # A milestone that is cleared sooner leaves fewer cards on the board.
        pace = income + card / 2 + setting.one_off
        soonest = 2 * target / (pace + np.sqrt(pace**2 + 2 * card * target) + _TINY) + 0.5
        played = np.where(setting.plays_on, weeks[number], np.minimum(weeks[number], soonest))
        income, reserve, gold = income + card * played + reserve / 2, reserve / 2, np.zeros_like(gold) + setting.payout


def appraise(value: Value, setting: Setting, positions: Positions) -> tuple[Figures, Figures]:
    """For each position: the chance of winning the run, and a worth to rank by, of about 0 to 1."""
    winning = lasting = np.ones(len(positions))
    reached, slope = np.ones(len(positions)), np.zeros(len(positions))
    for number, stage in enumerate(stages(value, setting, positions)):
        lasting = lasting * stage.chance
        winning = lasting if number < setting.to_win else winning
        reached += lasting
        slope += 0.5 + np.arctan(stage.lead) / np.pi
    count = len(setting.targets)
    return winning, (1 - PROGRESS) * winning + PROGRESS * reached / (count + 1) + SLOPE * slope / count
