"""Refuses a player's rows that would silently do less than they say.

A recording's rows are not held to this: its run was scored with them as they are.
"""

from collections.abc import Iterator
from pathlib import Path

from combotui.catalog.catalog import Catalog, shipped_rules, unknown_name
from combotui.catalog.items import ROLLED
from combotui.engine.world.layout import MAX_RINGS
from combotui.formats.base import InputError, nearest
from combotui.formats.effects import Effect
from combotui.formats.items import SORTS, ItemTable, shipped_items
from combotui.formats.row_faults import fault_at


def _gifts(catalog: Catalog) -> list[str]:
    return [*SORTS, *(item.name for item in catalog.items.entries)]


def _names_a_gift(catalog: Catalog, name: str) -> bool:
    return name.lower() in map(str.lower, _gifts(catalog)) or catalog.items.find(name) is not None


def check_corrections(catalog: Catalog) -> None:
    terrains = [*catalog.terrains.values(), *shipped_rules().tile_types.values()]
    for name, row in catalog.corrections.items():
        for effect in row.does:
            for terrain in effect.terrain:
                if terrain.lower() not in map(str.lower, terrains):
                    raise unknown_name(name, terrain, catalog.terrains.values())
            if effect.item and not _names_a_gift(catalog, effect.item):
                raise unknown_name(name, effect.item, _gifts(catalog))
            for amount in effect.amount, effect.chance:
                field = amount[0] if isinstance(amount, tuple) else amount
                if isinstance(field, str) and (target := field.partition(".")[2]) and not catalog.has_building(target):
                    raise catalog.unknown_building(name, target)
    rings = [entry.name for entry in catalog.entries for effect in entry.row.does if effect.do == "ring"]
    if len(rings) > MAX_RINGS:
        owners = ", ".join(dict.fromkeys(rings))
        raise InputError(f"buildings.toml: the rows have {len(rings)} rings ({owners}); the limit is {MAX_RINGS}")


def _unknown_names(catalog: Catalog, effect: Effect) -> Iterator[tuple[str, list[str]]]:
    """Each with the names that could stand in its place."""
    buildings, categories = [entry.name for entry in catalog.entries], list(catalog.categories.values())
    terrains = [*catalog.terrains.values(), *shipped_rules().tile_types.values()]
    for name in filter(None, (*effect.only, *effect.to, effect.into)):
        if not catalog.has_building(name):
            yield name, buildings
    for name in filter(None, (*effect.of, *effect.but, effect.category)):
        if catalog.category(name) is None and name.lower() not in ROLLED:
            yield name, [*categories, "RandomCategory1", "RandomCategory2"]
    yield from ((name, terrains) for name in effect.terrain if name.lower() not in map(str.lower, terrains))
    countable = [*buildings, *categories, *terrains]
    counted = effect.counting
    if counted and not catalog.has_building(counted) and counted.lower() not in map(str.lower, countable):
        yield counted, countable
    if effect.item and not _names_a_gift(catalog, effect.item):
        yield effect.item, _gifts(catalog)


def check_items(catalog: Catalog, path: Path, rows: ItemTable) -> None:
    known = [*shipped_items(), *(piece.name for piece in catalog.rules.items)]
    for name, row in rows.items():
        if row.tag is None and name.lower() not in map(str.lower, known):
            raise fault_at(path, name, [], f"is no known item, and a new one needs its `tag`; {nearest(name, known)}")
        for word, valid in (found for effect in row.does for found in _unknown_names(catalog, effect)):
            raise fault_at(path, name, [word], f"names '{word}', which the rules do not have; {nearest(word, valid)}")
