"""A card: a building that has no live values yet."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from combotui.game import assumptions
from combotui.game._kernels import layout as L
from combotui.game.catalog import Entry
from combotui.game.rulebook import Rulebook

DRAWBACKS = {"BsNegMult": (-0.5, 0, 0), "BsNegRange": (0.0, -1, 0), "BsNegCooldown": (0.0, 0, 1)}


@dataclass(frozen=True)
class Card:
    """A building about to be placed, with its drawback and its estimated standing bonus."""

    tag: int | str
    entry: Entry
    copies: int = 1
    modifier: str | None = None
    bonus: tuple[float, int, int] = (0.0, 0, 0)  # Mult, range, cooldown

    @cached_property
    def record(self) -> L.Card:
        drawback = DRAWBACKS.get(self.modifier or "", (0.0, 0, 0))
        return np.array([(self.entry.index, *(a + b for a, b in zip(self.bonus, drawback, strict=True)))], L.CARD)[0]

    def later_copy(self) -> "Card":
        return self if assumptions.DRAWBACK_ON_EVERY_COPY else Card(self.tag, self.entry, self.copies, None, self.bonus)


def standing_bonus(rulebook: Rulebook, placed: NDArray[np.void], entry: Entry) -> tuple[float, int, int]:
    """Heirlooms and votes show only on placed buildings: take what all of a kind, or else of a guild, share."""
    if rulebook.catalog.model == "simple" or entry.guild is None:
        return 0.0, 0, 0
    kin = placed[placed["kind"] == rulebook.catalog.placed_as(entry).index]
    if len(kin) < 2:
        guild = [other.index for other in rulebook.catalog.entries if other.guild == entry.guild]
        kin = placed[np.isin(placed["kind"], guild)]

    def shared(own: NDArray[np.generic]) -> float:
        values = own.astype(float).round(6)
        return float(max(values.min(), 0) + min(values.max(), 0)) if len(values) >= 2 else 0.0

    base, piece = rulebook.kinds[kin["kind"]], entry.piece
    return (
        shared(kin["own_mult"]),
        int(shared(kin["own_range"][base["range"] > 0])) if piece.range > 0 else 0,
        int(shared(kin["own_cooldown"][base["cooldown"] > 0])) if piece.cooldown > 0 else 0,
    )
