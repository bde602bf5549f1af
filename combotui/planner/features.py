"""What the value of a position goes by: incomes, which add, and factors, which multiply their sum."""

from collections.abc import Iterable
from functools import cache
from math import inf, log, log1p
from statistics import median
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from combotui.catalog.catalog import Catalog
from combotui.engine.world.layout import FloatRows, Floats
from combotui.formats.state import OPEN_GUILDS, State
from combotui.formats.value import HORIZON
from combotui.game.ladder import cleared_before, later_milestones, payout_of
from combotui.planner.strategy import Strategy

Figure = TypeVar("Figure", float, FloatRows)
Positions = NDArray[np.void]  # with the fields of a rollout's POSITION

LARGE = 30  # times the usual rate a week: the size from which a board grows more slowly
USUAL_SHARE = 0.06  # of a board's income, that a card adds
USUAL_STAGE = 3  # where the state gives no index

BOARD_INCOMES = "pay", "steady", "idle", "later"  # a point a week more adds one to each
_OWN_INCOMES = "pay", "paid", "steady", "idle", "later"
_GUILDS = [guild.lower() for guild in OPEN_GUILDS]
INCOMES = *_OWN_INCOMES, "growth", "card", "one_off", "rate", *_GUILDS
# For each count: its unit. Each is worth less than the one before, and any number less than two units at first.
COUNTS = {
    "gold": 12, "gold_flow": 12, "rerolls": 6, "reroll_flow": 6, "removes": 3, "dismisses": 3, "items": 2,
    "gift_flow": 2, "blueprint_flow": 2, "votes": 6, "room": 6,
}  # fmt: skip
_UNITS = np.array([*COUNTS.values()], float)
CIRCUMSTANCES = (
    "level",
    "first",
    "second",
    "stage",
    "rolled_weeks",
    "shop_ahead",
    "purse",
    "quick",
    "stops",
    "stops_soon",
    "large",
)
# The bounds of each factor's weight keep more of anything, and more income, from ever counting as worse.
FACTORS = (
    dict.fromkeys(COUNTS, (1e-3, inf))
    | {
        "room": (0, 0.1),
        "woken": (0, 0.5),
        "mult": (0, 0.15),
        "weeks": (0, inf),
        "card_share": (0, inf),
    }
    | dict.fromkeys(CIRCUMSTANCES, (-inf, inf))
)


class Setting(NamedTuple):
    """What all the positions of one search share."""

    targets: Floats  # of the later milestones
    weeks: Floats
    known: bool  # whether those are the state's own
    to_win: int  # how many of those the chance for the run counts
    cleared: int  # before this one
    plays_on: bool  # a milestone's weeks can all be played
    has_shop: bool
    circumstances: tuple[float, ...]
    rate: float  # what most buildings pay for a target, by which the value holds on any scale of points
    # Of the board under search: its weekly rate, and what the best card of a draw adds
    income: float = 0.0
    card: float = 0.0
    one_off: float = 0.0
    reroll_gain: float = 0.0
    guilds: tuple[float, ...] = (0.0,) * len(
        OPEN_GUILDS
    )  # what each one's cards add to a card of the pool, over `card`

    # The mean rate that the move's rollouts leave. Unlike `income`, it does not jump with a move that they foresaw.
    leaves: float = 0.0

    @property
    def usual_card(self) -> float:
        """A card that would do more than this on the maps would not do so week after week."""
        return min(max(0, self.card), max(0, self.income) / 4 + 3 * self.rate)


def useful(units: Figure) -> Figure:
    return units / (1 + units / 2)


@cache
def _usual_rate(catalog: Catalog) -> float:
    pieces = (entry.piece for entry in catalog.entries)
    rates = (max([p.self_score, *p.tag_scores.values(), *p.category_scores.values()]) for p in pieces)
    return median([rate for rate in rates if rate > 0] or [1.0])


def setting_of(catalog: Catalog, state: State, strategy: Strategy) -> Setting:
    goal, later = state.milestone, later_milestones(state.milestone, HORIZON)
    stage = cleared_before(goal) if goal.index or goal.endless is not None else USUAL_STAGE
    # From the door on, the rollouts play the purchases themselves.
    shop_ahead = state.phase == "packs" or (state.phase, state.next_phase) == ("pack", "door")
    purse = shop_ahead * useful(max(0, state.gold) / COUNTS["gold"])
    rolled, quick, stops = min(16, goal.weeks_left) / 8, strategy.quick != "off", not state.plays_on
    return Setting(
        targets=np.array([max(one.target, 1e-9) for one in later], float),
        weeks=np.array([one.weeks for one in later], float),
        known=goal.last or goal.upcoming is not None,
        to_win=0 if goal.last else min(len(later), len(later if goal.upcoming is None else goal.upcoming)),
        cleared=cleared_before(goal),
        plays_on=state.plays_on,
        has_shop=payout_of(state) is not None,
        circumstances=(1, stage == 0, stage == 1, log1p(min(stage, 16)), rolled, shop_ahead, purse, quick, stops),
        rate=_usual_rate(catalog),
    )


def _stacked(columns: dict[str, Floats | float], names: Iterable[str], count: int) -> FloatRows:
    found = np.empty((len(columns), count))
    for row, name in zip(found, names, strict=True):
        row[:] = columns[name]
    return found.T


def incomes(setting: Setting, positions: Positions) -> FloatRows:
    """In points a week: a row for each position, and a column for each of `INCOMES`."""
    columns: dict[str, Floats | float] = {name: positions[name] for name in _OWN_INCOMES}
    columns |= {"growth": positions["later"] - positions["steady"], "card": setting.usual_card}
    columns |= {"one_off": setting.one_off, "rate": setting.rate}
    columns |= {name: share * setting.usual_card for name, share in zip(_GUILDS, setting.guilds, strict=True)}
    return _stacked(columns, INCOMES, len(positions)).clip(0)


def factors(setting: Setting, positions: Positions) -> FloatRows:
    """Their logarithms, but for the weights. A column for each of `FACTORS`."""
    income = max(0, setting.leaves)
    columns: dict[str, Floats | float] = {name: positions[name] for name in (*COUNTS, "woken", "mult")}
    columns |= {} if setting.has_shop else {"gold": 0, "gold_flow": 0}
    columns |= zip(CIRCUMSTANCES, setting.circumstances, strict=False)
    columns |= {
        # It is the same for every move, so it may say that a large board grows more slowly.
        "large": log1p(income / (LARGE * setting.rate)),
        "weeks": log(setting.weeks[0] / 8),
        "card_share": log1p(setting.usual_card / (USUAL_SHARE * income + setting.rate)),
        # Where meeting a target ends the milestone, a strong board gets few cards.
        "stops_soon": 0 if setting.plays_on else log1p(income * setting.weeks[0] / setting.targets[0]),
    }
    found = _stacked(columns, FACTORS, len(positions))
    found[:, : len(COUNTS)] = useful(found[:, : len(COUNTS)].clip(0) / _UNITS)
    return found
