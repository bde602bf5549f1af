"""A card: a building that has no live values yet, or a consumable in hand."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from combotui.formats._verbs import GROW, HASTEN, WIDEN
from combotui.game._itembook import records
from combotui.game._items import Item, Items
from combotui.game._kernels import layout as L
from combotui.game.catalog import Entry, sample_rules
from combotui.game.rulebook import Rulebook

FEWEST_WITNESSES = 2


@cache
def _public_items() -> Items:
    return Items(sample_rules(), {})


def drawback_stats(item: Item) -> tuple[float, int, int]:
    """Mult, range and cooldown."""
    size = item.number(item.facts.size) * (item.facts.group == "drawback")
    by = {
        e.stat: item.number(e.amount) * (size if "size" in str(e.amount) else 1)
        for e in item.row.does
        if e.do == "grow"
    }
    return by.get("mult", 0.0), int(by.get("range", 0)), int(by.get("cooldown", 0))


@dataclass(frozen=True)
class Card:
    """A building about to be placed, with its drawback and its estimated standing bonus."""

    tag: int | str
    entry: Entry
    copies: int = 1
    modifier: str | None = None
    bonus: tuple[float, int, int] = (0.0, 0, 0)  # Mult, range, cooldown
    drawback_on_every_copy: bool = True
    drawback: Item | None = None  # what the player's rules make of the modifier
    blueprint: bool = False
    is_later_copy: bool = False

    @cached_property
    def record(self) -> L.Card:
        fields = {"kind": self.entry.index, "blueprint": self.blueprint, "later_copy": self.is_later_copy}
        stats = self.bonus
        if self.modifier:
            item = self.drawback or _public_items()[self.modifier]
            stats = tuple(a + b for a, b in zip(stats, drawback_stats(item), strict=True))  # type: ignore[assignment]
            fields["paint"] = item.index if self.drawback and item.row.find("paint") else L.NO_ITEM
        return records(L.CARD, [fields | dict(zip(("mult", "range", "cooldown"), stats, strict=True))])[0]

    def later_copy(self) -> "Card":
        card = replace(self, is_later_copy=True) if self.blueprint else self
        return card if self.drawback_on_every_copy else replace(card, modifier=None, drawback=None)


@dataclass(frozen=True)
class ItemCard(Card):
    slot: int = 0
    source: int = 0  # the tile of the building that it copies or moves

    @cached_property
    def record(self) -> L.Card:
        return records(L.CARD, [{"kind": L.ITEM_CARD, "slot": self.slot, "other": self.source}])[0]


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


def vote_mult(rulebook: Rulebook, shown: NDArray[np.void], favours: int, others: int, votes: int) -> float | None:
    """A councillor's Mult for one vote: what most of the buildings that it favours have left unexplained.

    `shown` are those with a live Mult. Any that `others`, whose Mult is not known either, also favour tell nothing.
    """
    favoured = (shown["categories"] & favours != 0) & (shown["categories"] & (others | L.WILD) == 0)
    own = Counter(shown["own_mult"][favoured & ~_grown_kinds(rulebook, shown)].round(6).tolist())
    size = min(own, key=lambda mult: (-own[mult], mult <= 0, mult), default=0.0)
    return float(size) / votes if size > 0 else None
