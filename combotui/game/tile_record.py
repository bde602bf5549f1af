"""From a board's tiles back to a state's buildings."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from combotui.catalog.rulebook import Rulebook
from combotui.engine.world import layout as L
from combotui.formats.state import Building

# Copying skips validation, which a Mult grown past a file's limits would fail.
_BLANK = Building(tag=0, x=0, y=0)


@lru_cache(maxsize=4096)
def _building(*fields: tuple[str, object]) -> Building:
    """Most of a board is the same from one state to the next."""
    return _BLANK.model_copy(update=dict(fields))


def buildings_of(
    rulebook: Rulebook, tiles: NDArray[np.void], tags: Sequence[int | str], clock: int
) -> tuple[Building, ...]:
    """One for each of these occupied tiles. A live value is written only where the building has an own part."""
    kind = {field: rulebook.kinds[field][tiles["kind"]] for field in ("categories", "order", "triggers")}
    full, new = rulebook.catalog.model == "full", tiles["born"] == clock
    counts_down = (kind["triggers"] & L.ON_COUNTDOWN != 0) & full
    columns = {
        "multiplier": (abs(tiles["own_mult"]) > 1e-9, tiles["mult"]),
        "range": (tiles["own_range"], tiles["range"].clip(max=L.MAX_RANGE)),
        "cooldown": (tiles["own_cooldown"], tiles["cooldown"].clip(1)),
        "activation_count": (tiles["own_count"], tiles["count"]),
        "countdown": (counts_down & (tiles["countdown"] != 0), tiles["countdown"]),
        "stacks": (tiles["stacks"] > 1, tiles["stacks"]),
        "stored": (tiles["stored"], tiles["stored"]),
        "built_this_week": (new & full, new),
        "fired_this_week": (tiles["fired"] * (tiles["fired_in"] == clock), tiles["fired"]),
    }
    places = zip(tags, tiles["x"].tolist(), tiles["y"].tolist(), strict=True)
    rows: list[dict[str, object]] = [{"tag": tag, "x": x, "y": y} for tag, x, y in places]
    for field, (written, values) in columns.items():
        for row in np.flatnonzero(written).tolist():
            rows[row][field] = values[row].item()
    for row in np.flatnonzero(tiles["paint"] > L.UNKNOWN_ITEM).tolist():
        item, size = rulebook.catalog.items.at(int(tiles["paint"][row])), float(tiles["paint_size"][row])
        amount = (
            size if size and (size != item.number(item.facts.size) or item.is_placeholder(item.facts.size)) else None
        )
        rows[row] |= {"paint": item.key, "paint_weeks": int(tiles["paint_left"][row]) or None, "paint_amount": amount}
    for row in np.flatnonzero(tiles["seeks"]).tolist():
        rows[row]["seeks"] = rulebook.categories.numbers[int(tiles["seeks"][row])]
    recoloured = (tiles["own_categories"] != kind["categories"]) | (tiles["order"] != kind["order"])
    for row in np.flatnonzero(recoloured | (tiles["denied"] != 0)).tolist():
        rows[row]["categories"] = rulebook.category_list(int(tiles["categories"][row]), int(tiles["order"][row]))
    return tuple(_building(*row.items()) for row in rows)
