"""What the planner hands to the screen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from combotui.formats.advice import Advice, Gap, Grid, Option, Ranking
from combotui.formats.state import Spot, State
from combotui.planner.draws import History
from combotui.planner.value import ValueInput


@dataclass(frozen=True)
class HeatMaps:
    """For one copy of a card, `[y][x]`, NaN where it is illegal."""

    weekly: NDArray[np.float64]
    value: NDArray[np.float64]


class Valued(NamedTuple):
    option: Option
    heat: HeatMaps


class Valuation(NamedTuple):
    heirlooms: tuple[Option, ...] = ()
    consumables: tuple[Valued, ...] = ()
    shop: tuple[Valued, ...] = ()


NO_ITEMS = Valuation()


@dataclass(frozen=True)
class Preview:
    """Asks for one option's maps as soon as they are made, ahead of the advice."""

    option: int
    show: Callable[[HeatMaps], object]


@dataclass(frozen=True)
class Analysis:
    state: State
    advice: Advice
    maps: tuple[HeatMaps, ...]  # one for each of `advice.options`
    history: History  # with this state noted
    value_input: ValueInput | None = None  # what the fitted value was asked

    def advice_with_maps(self) -> Advice:
        options = zip(self.advice.options, self.maps, strict=True)
        return self.advice.with_options(
            [
                o
                if o.blank or o in self.advice.choices
                else o.model_copy(update={"weekly_map": _grid(m.weekly), "value_map": _grid(m.value)})
                for o, m in options
            ]
        )


def _grid(figures: NDArray[np.float64]) -> Grid:
    return [[None if figure != figure else figure for figure in row] for row in figures.tolist()]


@dataclass(frozen=True)
class Part:
    label: str
    weekly: float
    value: float
    own: bool = False  # what the building scores itself


@dataclass(frozen=True)
class Why:
    """A tile explained. The parts add up to `weekly` and `value`."""

    spot: Spot
    title: str
    where: str = ""
    refusal: str | None = None
    lines: tuple[str, ...] = ()  # its own score by target, and when it fires
    parts: tuple[Part, ...] = ()
    weekly: float | None = None
    value: float | None = None
    pays: tuple[float, ...] = ()
    room: int | None = None
    reach: frozenset[Spot] = frozenset()
    paying: frozenset[Spot] = frozenset()
    title_says_where: bool = False  # it is the only building of its kind
    changes: tuple[str, ...] | None = None  # a consumable's before and after


@dataclass(frozen=True)
class PoolRow:
    """A card that can be drawn, at one copy's best tile on this board."""

    tag: int | str
    label: str
    odds: float  # of being in a draw
    weekly: float
    value: float
    without_it: float  # what dismissing it adds to the mean draw value


class Comparison(NamedTuple):
    """A player's own move beside the advised one, by the figure that ranks."""

    ranking: Ranking
    mine: float | None  # None if it cannot be graded
    advised: float | None
    why: str
    side_by_side: Gap | None = None


class Earning(NamedTuple):
    """Of all the buildings of one name, with what they set off."""

    label: str
    buildings: int
    weekly: float
    best: Spot
    supports: tuple[tuple[str, float], ...]  # what it would lose a week without each, most first


class Wanted(NamedTuple):
    label: str
    weekly: float  # that it would add to this board
    odds: float  # of being in a draw, or on a shop's shelf


@dataclass(frozen=True)
class Build:
    """Everything is a week, and the largest comes first."""

    earners: tuple[Earning, ...]  # they add up to the board's rate
    multipliers: tuple[tuple[str, float], ...] = ()  # what the others would lose without each
    expiring: tuple[str, ...] = ()
    cards: tuple[Wanted, ...] = ()
    heirlooms: tuple[Wanted, ...] = ()
    votes: tuple[Wanted, ...] = ()
