"""What the estimates give: a card's gain on a tile, its maps of the board, and a survey of what stands."""

from typing import NamedTuple

import numpy as np

from combotui.engine.world.layout import Floats, Ints

# A draw's one-off points count as though spread over this many weeks.
ONE_OFF_WEEKS = 8


class Gain(NamedTuple):
    weekly: float = 0.0
    value: float = 0.0
    once: float = 0.0

    @property
    def draw_value(self) -> float:
        return self.weekly + self.once / ONE_OFF_WEEKS

    def lasting(self, weeks: int) -> float:
        """A week, of a gain over so many: all but the one-off points."""
        return (self.value - self.once) / weeks

    def less(self, other: "Gain") -> "Gain":
        return Gain(*(round(mine - theirs, 7) + 0.0 for mine, theirs in zip(self, other, strict=True)))


def total(gains: list[Gain]) -> Gain:
    return Gain(*(round(sum(figures), 7) for figures in zip(Gain(), *gains, strict=True)))


class Maps(NamedTuple):
    """A figure for each tile asked about, NaN where the card is illegal."""

    weekly: Floats
    value: Floats
    once: Floats

    @classmethod
    def blank(cls, tiles: int) -> "Maps":
        return cls(*np.full((3, tiles), np.nan))

    @property
    def draw_value(self) -> Floats:
        return self.weekly + self.once / ONE_OFF_WEEKS

    @property
    def legal(self) -> Ints:
        return np.flatnonzero(~np.isnan(self.value))

    @property
    def best_value(self) -> float:
        """Or zero, where no tile gains."""
        return float(np.fmax.reduce(self.value, initial=0))

    def at(self, index: int) -> Gain:
        return Gain(float(self.weekly[index]), float(self.value[index]), float(self.once[index]))

    def lasting(self, weeks: int) -> Floats:
        return (self.value - self.once) / weeks

    def shortened(self, weeks: int) -> "Maps":
        """Roughly, to so many weeks."""
        return self._replace(value=self.once + self.weekly * weeks)

    def among(self, places: Ints) -> "Maps":
        return Maps(*(figures[places] for figures in self))

    def put(self, places: Ints | int, found: "Maps | Gain") -> None:
        self.weekly[places], self.value[places], self.once[places] = found.weekly, found.value, found.once

    def astype(self, dtype: type) -> "Maps":
        return Maps(*(figures.astype(dtype, copy=False) for figures in self))


class Survey(NamedTuple):
    tiles: Ints
    raw: Floats
    scored: Floats
    per_week: Floats
    by_week: Floats  # what the board pays in each remaining week

    @property
    def week(self) -> float:
        return float(self.per_week.sum())

    def gain(self, once: float = 0.0) -> Gain:
        """With points that have been paid already."""
        return Gain(self.week, float(self.by_week.sum()) + once, once)
