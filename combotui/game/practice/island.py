"""Generated islands. They resemble the game's, but the shapes and the scenery counts are our own."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from combotui.catalog.catalog import Catalog
from combotui.formats.base import InputError
from combotui.formats.state import BoardState, Building

# From the sea up, with the share of the map that lies below each one's top.
LEVELS = (("Ocean", 0.27), ("Shore", 0.36), ("Sand", 0.50), ("Grass", 1.0))
# Clusters on a 44x27 map, and pieces in each.
SCENERY = {"Trees": (9, 7), "Flowers": (3, 5), "Herbs": (3, 4), "BerryBush": (3, 3), "Rocks": (4, 3), "Fish": (4, 3)}


def island(catalog: Catalog, random: np.random.Generator, width: int = 44, height: int = 27) -> BoardState:
    numbers = {name: number for number, name in catalog.terrains.items()}
    if missing := [name for name, _ in LEVELS if name not in numbers]:
        raise InputError(
            f"a practice island needs the terrain {' and '.join(missing)}, which your rules.json lacks. "
            "Name other rules with --rules."
        )
    noise = random.normal(size=(height + 8, width + 8))
    for _ in range(2):
        noise = sliding_window_view(noise, (5, 5)).mean(axis=(2, 3))
    ys, xs = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    elevation = 0.16 * noise / noise.std() - np.hypot(xs, ys) ** 1.5
    level = np.searchsorted(np.quantile(elevation, [top for _, top in LEVELS[:-1]]), elevation)
    terrain = np.array([numbers[name] for name, _ in LEVELS])[level]
    free = np.zeros((height, width), bool)
    free[1:-1, 1:-1] = True
    blocked = tuple((x, y) for y, x in np.argwhere(~free).tolist())

    buildings = []
    for name, (clusters, size) in SCENERY.items():
        if (entry := catalog.find(name)) is None:
            continue
        for _ in range(max(1, round(clusters * width * height / (44 * 27)))):
            spots = np.argwhere(free & np.isin(terrain, entry.piece.tile_types or list(numbers.values())))
            if not len(spots):
                break
            away = np.hypot(*(spots - spots[random.integers(len(spots))]).T) + random.exponential(1.5, len(spots))
            for y, x in spots[np.argsort(away)[:size]].tolist():
                free[y, x] = False
                buildings.append(Building(tag=entry.tag, x=x, y=y))
    return BoardState(width=width, height=height, terrain=terrain.tolist(), blocked=blocked, buildings=tuple(buildings))
