"""A card: a building that has no live values yet."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from combotui.formats._verbs import GROW, HASTEN, WIDEN
from combotui.game._kernels import layout as L
from combotui.game.catalog import Entry
from combotui.game.rulebook import Rulebook

DRAWBACKS = {"BsNegMult": (-0.5, 0, 0), "BsNegRange": (0.0, -1, 0), "BsNegCooldown": (0.0, 0, 1)}
FEWEST_WITNESSES = 2


@dataclass(frozen=True)
class Card:
    """A building about to be placed, with its drawback and its estimated standing bonus."""

    tag: int | str
    entry: Entry
    copies: int = 1
    modifier: str | None = None
    bonus: tuple[float, int, int] = (0.0, 0, 0)  # Mult, range, cooldown
    drawback_on_every_copy: bool = True

    @cached_property
    def record(self) -> L.Card:
        drawback = DRAWBACKS.get(self.modifier or "", (0.0, 0, 0))
        return np.array([(self.entry.index, *(a + b for a, b in zip(self.bonus, drawback, strict=True)))], L.CARD)[0]

    def later_copy(self) -> "Card":
        return self if self.drawback_on_every_copy else replace(self, modifier=None)


def _grown_kinds(rulebook: Rulebook, placed: NDArray[np.void]) -> NDArray[np.bool_]:
    """For each placed building, whether something on the board could have raised its own stats."""
    grown: NDArray[np.bool_] = rulebook.kinds["feeds"][placed["kind"]].astype(bool)
    for kind in np.unique(placed["kind"]).tolist():
        for effect in rulebook.effects[rulebook.kinds["first"][kind] : rulebook.kinds["end"][kind]]:
            if effect["action"] not in (GROW, WIDEN, HASTEN):
                continue
            if effect["area"] == L.NOWHERE:
                grown |= placed["kind"] == kind
            elif effect["only_count"]:
                grown |= np.isin(placed["kind"], effect["only"])
            else:
                grown |= placed["categories"] & (effect["of"] or -1) != 0
    return grown


def standing_bonus(rulebook: Rulebook, placed: NDArray[np.void], entry: Entry) -> tuple[float, int, int]:
    """Heirlooms and votes show only on placed buildings: take what all of a kind, or else of a guild, share.

    A shared drawback is no evidence, since cards come with those, and neither is a stat that may have been grown.
    """
    if rulebook.catalog.model == "simple" or entry.guild is None:
        return 0.0, 0, 0
    kin = placed["kind"] == rulebook.catalog.placed_as(entry).index
    if kin.sum() < FEWEST_WITNESSES:
        kin = np.isin(placed["kind"], [other.index for other in rulebook.catalog.entries if other.guild == entry.guild])
    base, piece = rulebook.kinds[["range", "cooldown"]][placed["kind"]], entry.piece

    def shared(own: NDArray[np.generic], among: NDArray[np.bool_]) -> float:
        least = float(own[among].astype(float).round(6).min(initial=np.inf))
        proven = 0 < least < np.inf and (among & ~_grown_kinds(rulebook, placed)).sum() >= FEWEST_WITNESSES
        return least if proven else 0.0

    return (
        shared(placed["own_mult"], kin),
        int(shared(placed["own_range"], kin & (base["range"] > 0))) if piece.range > 0 else 0,
        -int(shared(-placed["own_cooldown"], kin & (base["cooldown"] > 0))) if piece.cooldown > 0 else 0,
    )
