"""The game shows no coordinates, so a tile is named by its region and from something that cannot be mistaken."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from combotui.catalog.catalog import Catalog
from combotui.formats.phrases import Location, way
from combotui.formats.state import BoardState, Spot

# What a landmark takes to find, in steps: one with twins elsewhere; the end one of a few, of many; scenery; a corner.
LOCAL_COST, SEARCH_COST, CROWD_COST, SCENERY_COST, CORNER_COST = 1, 3, 7, 2, 12
FEW = 4
# A building is a landmark of its region if no twin is so near that it might be taken for it.
TWIN_DISTANCE = 9
SMALLEST_ISLAND = 16  # across, that has regions
_REGIONS = ("south-west", "south", "south-east"), ("west", "middle", "east"), ("north-west", "north", "north-east")


def directions(origin: Spot, spot: Spot) -> str:
    """How to get from one tile to another, or an empty string if they are the same."""
    return way(spot[0] - origin[0], spot[1] - origin[1])


class _Mark(NamedTuple):
    spot: Spot
    label: str
    which: str | None
    cost: int
    region: str | None = None  # the only one in which it can be used


def _far_from_twins(spots: list[Spot]) -> list[Spot]:
    if len(spots) > 4 * FEW:
        return []
    return [a for a in spots if all(a == b or max(abs(a[0] - b[0]), abs(a[1] - b[1])) >= TWIN_DISTANCE for b in spots)]


class Landmarks:
    def __init__(self, catalog: Catalog, board: BoardState) -> None:
        ocean = [number for number, name in catalog.terrains.items() if name == "Ocean"]
        ys, xs = np.nonzero(~np.isin(board.terrain, ocean))
        self._land = (
            [(int(n.min()), int(np.ptp(n)) + 1) for n in (xs, ys)] if len(xs) else [(0, board.width), (0, board.height)]
        )
        by_label: dict[str, list[Spot]] = defaultdict(list)
        scenery: dict[str, bool] = {}
        for spot, building in board.standing().items():
            entry = catalog[building.tag]
            by_label[entry.label].append(spot)
            scenery[entry.label] = entry.guild is None
        self._marks = [
            mark for label in sorted(by_label) for mark in self._marks_of(label, by_label[label], scenery[label])
        ]
        for x, side in (0, "left"), (board.width - 1, "right"):
            for y, end in (0, "bottom"), (board.height - 1, "top"):
                self._marks.append(_Mark((x, y), "corner", f"{end} {side}", CORNER_COST))

    def _region(self, spot: Spot) -> str | None:
        if self._land[0][1] < SMALLEST_ISLAND:
            return None
        across, up = (
            min(2, max(0, 3 * (at - start) // size)) for at, (start, size) in zip(spot, self._land, strict=True)
        )
        return _REGIONS[up][across]

    def _marks_of(self, label: str, spots: list[Spot], scenery: bool) -> Iterator[_Mark]:
        dullness = SCENERY_COST * scenery
        if len(spots) == 1:
            yield _Mark(spots[0], label, None, 0)
            return
        for spot in _far_from_twins(spots):
            if (region := self._region(spot)) and [*map(self._region, spots)].count(region) == 1:
                yield _Mark(spot, label, None, LOCAL_COST + dullness, region)
        for word, axis, sign in ("topmost", 1, -1), ("lowest", 1, 1), ("leftmost", 0, 1), ("rightmost", 0, -1):
            first, second = sorted((sign * spot[axis], spot) for spot in spots)[:2]
            if first[0] != second[0]:
                yield _Mark(first[1], label, word, SEARCH_COST if len(spots) <= FEW else CROWD_COST + dullness)

    def locate(self, spot: Spot) -> Location:
        region = self._region(spot)
        usable = (mark for mark in self._marks if mark.region in (None, region))
        (x, y), label, which, *_ = min(
            usable, key=lambda m: abs(m.spot[0] - spot[0]) + abs(m.spot[1] - spot[1]) + m.cost
        )
        return Location(landmark=label, which=which, right=spot[0] - x, up=spot[1] - y, region=region)

    def name(self, spot: Spot) -> str:
        return self.locate(spot).text
