"""Compiles the table of items to the arrays that the kernels read."""

from collections.abc import Callable
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from combotui.catalog.entry import Entry
from combotui.catalog.items import Item, Items
from combotui.engine.world import layout as L
from combotui.formats.effects import Effect, Trigger
from combotui.formats.items import Group
from combotui.formats.verbs import TRAITS

Values = dict[str, Any]


def records(dtype: np.dtype[np.void], rows: list[Values]) -> NDArray[np.void]:
    """A field that a row leaves out is zero."""
    return np.array([tuple(row.get(name, 0) for name in dtype.names or ()) for row in rows], dtype)


def _item(items: Items, item: Item, effects: list[Values], first: int) -> Values:
    facts, verbs = item.facts, [effect.do for effect in item.row.does]
    councillor = items.councillor_of(item) or items.seat(facts.councillor or "")
    fields: Values = {
        "first": first,
        "end": first + len(effects),
        "group": 1 << get_args(Group).index(facts.group),
        "rarity": item.tier,
        "unique": facts.unique,
        "obtainable": facts.status != "unsupported" and not (item.rolls or facts.councillor),
        "targeted": item.is_aimed,
        "paired": item.is_paired,
        "local": any(e.area not in ("none", "map") and e.do not in ("listen", "reset") for e in item.row.does),
        "lends": any(e.do == "aura" and e.stat == "category" for e in item.row.does),
        "verbs": sum({1 << list(TRAITS).index(verb) for verb in verbs}),
        "triggers": sum(1 << get_args(Trigger).index(trigger) for trigger in set(facts.fires)),
        "charges": max(0, item.number(facts.charges)),
        "every": max(0, item.number(facts.every)),
        "size": item.number(facts.size),
        "weeks": min(L.MAX_WEEKS, max(0, item.number(facts.weeks))),
        "sell": item.sell,
        "councillor": councillor.index if councillor else L.NO_ITEM,
        "votes": sum(1 << votes for votes in range(L.TOP_VOTES + 1) if facts.votes and item.is_due_at(votes)),
        "hears": 0,
        "favours": 0,
    } | {verb: first + verbs.index(verb) if verb in verbs else L.NONE for verb in ("listen", "reset")}
    for effect in effects:
        fields["triggers"] |= effect["on"]
        fields["hears"] |= effect["events"]
        fields["favours"] |= effect["of"] if facts.group == "councillor" else 0
    return fields


def compile_items(
    items: Items, compile_effect: Callable[[Entry, Effect], Values]
) -> tuple[NDArray[np.void], NDArray[np.void]]:
    """The items, and their effects."""
    rows: list[Values] = [{"listen": L.NONE, "reset": L.NONE}, {"listen": L.NONE, "reset": L.NONE, "group": L.HEIRLOOM}]
    effects: list[Values] = []
    for item in items.entries:
        own = [compile_effect(item, effect) for effect in item.row.does]
        for effect, compiled in zip(item.row.does, own, strict=True):
            compiled["stat"] -= L.FIRST_RULE * (effect.do == "rule")
        rows.append(_item(items, item, own, len(effects)))
        effects += own
    return records(L.ITEM, rows), records(L.EFFECT, effects)
