"""The game shows no coordinates, so a tile is named by its region and from something that cannot be mistaken."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, combinations
from operator import itemgetter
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
# The axis along which the spots are sorted, and the places of the end one and its neighbour.
_ENDS = ("topmost", 1, -1, -2), ("lowest", 1, 0, 1), ("leftmost", 0, 0, 1), ("rightmost", 0, -1, -2)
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
    pairs = (p for p in combinations(spots, 2) if abs(p[0][0] - p[1][0]) < TWIN_DISTANCE > abs(p[0][1] - p[1][1]))
    near = set(chain.from_iterable(pairs))
    return [spot for spot in spots if spot not in near]


class Landmarks:
    def __init__(self, catalog: Catalog, board: BoardState) -> None:
        ocean = [number for number, name in catalog.terrains.items() if name == "Ocean"]
        ys, xs = np.nonzero(~np.isin(board.terrain, ocean))
        self._land = (
            [(int(n.min()), int(np.ptp(n)) + 1) for n in (xs, ys)] if len(xs) else [(0, board.width), (0, board.height)]
        )
        by_tag: dict[int | str, list[Spot]] = defaultdict(list)
        for spot, building in board.standing().items():
            by_tag[building.tag].append(spot)
        self._spots: dict[str, list[Spot]] = defaultdict(list)
        self._is_scenery = {catalog[tag].label: catalog[tag].guild is None for tag in by_tag}
        for tag, spots in by_tag.items():
            self._spots[catalog[tag].label] += spots
        self._marks: dict[str, list[_Mark]] = {}
        self._corners = [
            _Mark((x, y), "corner", f"{end} {side}", CORNER_COST)
            for x, side in ((0, "left"), (board.width - 1, "right"))
            for y, end in ((0, "bottom"), (board.height - 1, "top"))
        ]
        self._labels = [label for label, spots in self._spots.items() for _ in spots]
        self._places = np.array([spot for spots in self._spots.values() for spot in spots]).reshape(-1, 2)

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
        apart = _far_from_twins(spots)
        regions = [*map(self._region, spots if apart else ())]
        for spot in apart:
            if (region := self._region(spot)) and regions.count(region) == 1:
                yield _Mark(spot, label, None, LOCAL_COST + dullness, region)
        lines = sorted(spots), sorted(spots, key=itemgetter(1))
        for word, axis, end, next_in in _ENDS:
            if lines[axis][end][axis] != lines[axis][next_in][axis]:
                yield _Mark(lines[axis][end], label, word, SEARCH_COST if len(spots) <= FEW else CROWD_COST + dullness)

    def locate(self, spot: Spot) -> Location:
        """Labels are looked at nearest first, until one is too far to be of use."""

        def effort(mark: _Mark) -> tuple[int, bool, str]:
            steps = abs(mark.spot[0] - spot[0]) + abs(mark.spot[1] - spot[1])
            return steps + mark.cost, mark.cost == CORNER_COST, mark.label

        region, best, seen = self._region(spot), min(self._corners, key=effort), set[str]()
        steps = abs(self._places - spot).sum(axis=1)
        for place in np.argsort(steps).tolist():
            if steps[place] > effort(best)[0]:
                break
            if (label := self._labels[place]) not in seen:
                seen.add(label)
                if label not in self._marks:
                    self._marks[label] = [*self._marks_of(label, self._spots[label], self._is_scenery[label])]
                best = min([best, *(m for m in self._marks[label] if m.region in (None, region))], key=effort)
        (x, y), label, which, *_ = best
        return Location(landmark=label, which=which, right=spot[0] - x, up=spot[1] - y, region=region)

    def name(self, spot: Spot) -> str:
        return self.locate(spot).text
