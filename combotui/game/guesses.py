"""Bonuses that a state does not list, worked out from what placed buildings have left unexplained."""

import numpy as np
from numpy.typing import NDArray

from combotui.catalog.catalog import Entry
from combotui.catalog.rulebook import Rulebook
from combotui.engine.world import layout as L
from combotui.formats.verbs import GROW, HASTEN, RULE, WIDEN

FEWEST_WITNESSES = 2


def _named(effect: np.void, placed: NDArray[np.void]) -> NDArray[np.bool_]:
    if effect["only_count"]:
        return np.isin(placed["kind"], effect["only"])
    named: NDArray[np.bool_] = placed["categories"] & (effect["of"] or -1) != 0
    return named


def may_have_grown(rulebook: Rulebook, placed: NDArray[np.void], held: tuple[int, ...] = ()) -> NDArray[np.bool_]:
    """For each placed building, whether something on the board, or one of those items, could have raised its stats."""
    grown: NDArray[np.bool_] = rulebook.kinds["eats_on"][placed["kind"]].astype(bool)
    for kind in np.unique(placed["kind"]).tolist():
        for effect in rulebook.effects[rulebook.kinds["first"][kind] : rulebook.kinds["end"][kind]]:
            if effect["verb"] in (GROW, WIDEN, HASTEN):
                grown |= placed["kind"] == kind if effect["area"] == L.NOWHERE else _named(effect, placed)
    for item in rulebook.items[list(held)]:
        for effect in rulebook.effects[item["first"] : item["end"]]:
            if effect["verb"] == GROW or (effect["verb"] == RULE and effect["stat"] == L.NESTING):
                grown |= _named(effect, placed)
    return grown


def standing_bonus(
    rulebook: Rulebook, placed: NDArray[np.void], entry: Entry, held: tuple[int, ...] = ()
) -> tuple[float, int, int]:
    """What all of a kind, or else of a guild, share.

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
        proven = 0 < least < np.inf and (among & ~may_have_grown(rulebook, placed, held)).sum() >= FEWEST_WITNESSES
        return least if proven else 0.0

    return (
        shared(placed["own_mult"], kin),
        int(shared(placed["own_range"], kin & (base["range"] > 0))) if piece.range > 0 else 0,
        -int(shared(-placed["own_cooldown"], kin & (base["cooldown"] > 0))) if piece.cooldown > 0 else 0,
    )
