"""The buildings' rules as the held items change them: copies, terrain, chances, and effects that go `to` them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from math import prod

from combotui.catalog.catalog import Catalog
from combotui.catalog.entry import Entry
from combotui.catalog.items import Item
from combotui.formats.base import MAX_COPIES
from combotui.formats.effects import Effect
from combotui.formats.state import State
from combotui.formats.verbs import TRAITS

Amenders = tuple[int, ...]  # the index of each item that amends, once for each copy that counts


def counting(items: Iterable[Item]) -> list[Item]:
    """Without the second copies of those whose copies do not add."""
    return list({item.index if item.facts.unique else ~place: item for place, item in enumerate(items)}.values())


def amenders(items: Iterable[Item]) -> Amenders:
    return tuple(sorted(item.index for item in counting(items) if item.amends))


def _effects(catalog: Catalog, held: Amenders) -> list[tuple[Item, Effect]]:
    """Those that ask for so many copies come last, so that they see the copies that the others add."""
    found = [(item, e) for item in map(catalog.items.at, held) for e in item.facts.does if e.to or e.do == "amend"]
    return sorted(found, key=lambda pair: pair[1].least)


def luck(catalog: Catalog, held: Amenders) -> float:
    """The factor on the chances of items' own effects."""
    everywhere = [(i, e) for i, e in _effects(catalog, held) if e.stat == "chance" and not (e.of or e.only)]
    return prod(item.number(effect.amount) for item, effect in everywhere)


def concerns(catalog: Catalog, effect: Effect, entry: Entry) -> bool:
    """Whether a kind of building passes an effect's filter, as it comes on a card."""
    names = {name.lower() for name in effect.to or effect.only}
    of, but = ({catalog.category(name) for name in listed} for listed in (effect.of, effect.but))
    if effect.to or (names and entry.name.lower() not in names):
        return entry.name.lower() in names
    return not ((of and of.isdisjoint(entry.piece.categories)) or but.intersection(entry.piece.categories))


def _with_effects(entry: Entry, does: Iterable[Effect]) -> Entry:
    row = entry.row.model_copy(update={"does": tuple(does)})
    sure = entry.fidelity != "exact" or all(effect.is_exact for effect in row.does)
    return replace(entry, row=row, fidelity=entry.fidelity if sure else "approximate")


def _with_numbers(entry: Entry, **fields: object) -> Entry:
    return replace(entry, piece=entry.piece.model_copy(update=fields))


def _amend(catalog: Catalog, entry: Entry, item: Item, effect: Effect) -> Entry:
    amount, does = item.number(effect.amount), entry.row.does
    if effect.to:
        added = effect.model_copy(update={"to": (), "amount": amount, "chance": item.number(effect.chance)})
        return _with_effects(entry, [*(e for e in does if not (effect.replaces and e.do == effect.do)), added])
    if effect.stat == "copies" and catalog.copies(entry) >= effect.least:
        return _with_numbers(entry, copies=min(MAX_COPIES, max(1, catalog.copies(entry) + int(amount))))
    if effect.stat == "terrain":
        named = {name.lower() for name in effect.terrain}
        alike = [number for number, name in catalog.terrains.items() if name.lower() in named]
        if set(alike).intersection(entry.piece.tile_types):
            return _with_numbers(entry, tile_types=tuple(dict.fromkeys([*entry.piece.tile_types, *alike])))
    if effect.stat == "chance":
        chances = [(e, catalog.amount(entry, e.chance)) for e in does]
        return _with_effects(
            entry, (e.model_copy(update={"chance": min(1, c * amount)}) if c < 1 else e for e, c in chances)
        )
    if effect.stat == "penalty":
        paid = [(e, catalog.amount(entry, e.amount) if "scored" in TRAITS[e.do].emits else 0) for e in does]
        return _with_effects(entry, (e.model_copy(update={"amount": -fee}) if fee < 0 else e for e, fee in paid))
    return entry


@lru_cache(maxsize=32)
def amended(catalog: Catalog, held: Amenders) -> Catalog:
    if not held or catalog.model == "simple":
        return catalog
    entries = catalog.entries
    # Chances come last of all, so that they reach the effects that others add.
    for item, effect in sorted(_effects(catalog, held), key=lambda pair: pair[1].stat == "chance"):
        entries = [_amend(catalog, e, item, effect) if concerns(catalog, effect, e) else e for e in entries]
    return catalog.with_entries(entries)


def amended_for(catalog: Catalog, state: State) -> Catalog:
    return amended(catalog, amenders(catalog.items.held_in(state))) if state.heirlooms or state.votes else catalog
