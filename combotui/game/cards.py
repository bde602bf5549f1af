"""A card: a building that has no live values yet, or a consumable in hand."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, repeat

import numpy as np

from combotui.catalog.catalog import Catalog, Entry, shipped_rules
from combotui.catalog.entry import UNNAMED
from combotui.catalog.itembook import records
from combotui.catalog.items import Item, Items
from combotui.engine.world import layout as L
from combotui.formats.actions import CODES


@cache
def _public_items() -> Items:
    return Catalog(shipped_rules()).items


def drawback_stats(item: Item) -> tuple[float, int, int]:
    """Mult, range and cooldown."""
    by = {e.stat: item.amount_of(e) for e in item.row.does if e.do == "grow" and item.facts.group == "drawback"}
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

    @property
    def times_one_copy(self) -> float:
        """Roughly what its copies add together, since the later ones get worse tiles."""
        return float(self.copies**0.8)

    def on(self, tiles: Iterable[int]) -> Iterator[tuple["Card", int]]:
        """Each tile, with the copy that goes on it."""
        return zip(chain([self], repeat(self.later_copy())), tiles, strict=False)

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


class _Removal(Card):
    """Taking a building away, which the maps value as they do a card."""

    @cached_property
    def record(self) -> L.Card:
        return records(L.CARD, [{"kind": L.NONE}])[0]


REMOVAL: Card = _Removal(0, UNNAMED)


def steps(kind: str, tiles: Sequence[int] = (), card: Card | None = None, slot: int | None = None) -> L.Steps:
    """An action as the kernels take it: a step for each tile, or one with none."""
    copies, slot = (card or REMOVAL).on(tiles or [L.NONE]), L.NONE if slot is None else slot
    return np.array([(CODES[kind], tile, slot, copy.copies, copy.record) for copy, tile in copies], L.STEP)
