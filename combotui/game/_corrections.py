"""Refuses a player's rows that would silently do less than they say.

A recording's rows are not held to this: its run was scored with them as they are.
"""

from combotui.formats.base import InputError
from combotui.game._kernels.layout import MAX_RINGS
from combotui.game.catalog import Catalog, sample_rules, unknown_name


def check_corrections(catalog: Catalog) -> None:
    terrains = [*catalog.terrains.values(), *sample_rules().tile_types.values()]
    for name, row in catalog.corrections.items():
        for effect in row.does:
            for terrain in effect.terrain:
                if terrain.lower() not in map(str.lower, terrains):
                    raise unknown_name(name, terrain, catalog.terrains.values())
            for amount in effect.amount, effect.chance:
                field = amount[0] if isinstance(amount, tuple) else amount
                if isinstance(field, str) and (target := field.partition(".")[2]) and not catalog.has_building(target):
                    raise catalog.unknown_building(name, target)
    rings = [entry.name for entry in catalog.entries for effect in entry.row.does if effect.do == "ring"]
    if len(rings) > MAX_RINGS:
        owners = ", ".join(dict.fromkeys(rings))
        raise InputError(f"buildings.toml: the rows have {len(rings)} rings ({owners}); the limit is {MAX_RINGS}")
