"""What each kind of building pays a week, and why that differs from one board to a later one."""

from typing import NamedTuple

import numpy as np

from combotui.catalog.descriptions import running_out
from combotui.engine.world import layout as L
from combotui.game.board import Board
from combotui.planner.explain.sources import buildings_by_label


class KindIncome(NamedTuple):
    weekly: float = 0.0
    number: int = 0
    # Means over those that stand
    mult: float = 0.0
    range: float = 0.0
    cooldown: float = 0.0
    raw: float = 0.0
    running_out: str | None = None


# Each figure, whether more of it pays more, and the words for a gain and for a loss.
_CAUSES = (
    ("number", 1, "rises in number", "falls in number"),
    ("mult", 1, "gains Mult", "loses Mult"),
    ("range", 1, "gains range", "loses range"),
    ("cooldown", -1, "fires more often", "fires less often"),
)


def rates_by_tile(board: Board) -> L.Floats:
    survey, rates = board.survey(), np.zeros(len(board.all_tiles))
    rates[survey.tiles] = survey.per_week
    return rates


def incomes(board: Board) -> dict[str, KindIncome]:
    rates, found = rates_by_tile(board), {}
    for label, tiles in buildings_by_label(board).items():
        records, entry = board.tiles[tiles], board.entry_at(tiles[0])
        mult, reach, cooldown, raw = (float(records[name].mean()) for name in ("mult", "range", "cooldown", "raw"))
        how = running_out(entry) if entry else None
        found[label] = KindIncome(float(rates[tiles].sum()), len(tiles), mult, reach, cooldown, raw, how)
    return found


def why_it_changed(old: KindIncome, new: KindIncome, weeks_passed: bool = True) -> str | None:
    """The first of its figures to have moved as its income did. Running out is blamed only where none has."""
    if not (old.number and new.number):
        return "is new" if new.number else "is gone"
    trend = new.weekly - old.weekly
    for name, sign, gain, loss in _CAUSES:
        if sign * trend * (getattr(new, name) - getattr(old, name)) > 0:
            return gain if trend > 0 else loss
    if trend < 0 and weeks_passed and old.running_out:
        return old.running_out
    return f"has {'more' if trend > 0 else 'less'} to score from" if trend * (new.raw - old.raw) > 0 else None
