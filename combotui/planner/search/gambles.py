"""Actions that lead to a choice that is not seen yet: a sealed pack, the shop behind its door, a redraw."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from combotui.planner.search.lines import Line

OUTCOMES = 12


class Pick(NamedTuple):
    line: Line
    price: float = 0.0


class Lot(NamedTuple):
    """A sample of what may be shown."""

    picks: tuple[Pick | None, ...]  # None for one that cannot be had
    shown: int
    kept: int = 1


class Gamble(NamedTuple):
    lots: tuple[Lot, ...]
    gold: float  # that is left for its picks

    @property
    def picks(self) -> list[Pick]:
        return [pick for lot in self.lots for pick in lot.picks if pick]

    def outcomes(self, gains: Mapping[Pick, float], seed: int) -> Iterator[list[Pick]]:
        """What a player who goes by those gains would keep, in each of some equally likely showings."""
        random = np.random.default_rng(abs(seed))
        for _ in range(OUTCOMES):
            taken, gold = list[Pick](), self.gold
            for lot in self.lots:
                shown = [pick for n in random.permutation(len(lot.picks))[: lot.shown] if (pick := lot.picks[n])]
                for pick in sorted(shown, key=lambda pick: -gains[pick])[: lot.kept]:
                    # Two that each need a sale might need the same one.
                    if gains[pick] > 0 and pick.price <= gold and not (taken and len(pick.line) > 1):
                        taken.append(pick)
                        gold -= pick.price
            yield taken
