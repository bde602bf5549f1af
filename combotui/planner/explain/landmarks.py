"""The game shows no coordinates, so a tile is named by its region and from something that cannot be mistaken."""

from collections import defaultdict
from functools import lru_cache
from itertools import chain, combinations
from operator import itemgetter
from typing import NamedTuple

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

_Land = tuple[tuple[int, int], ...]  # where it starts and how far it goes, across and up


def directions(origin: Spot, spot: Spot) -> str:
    """How to get from one tile to another, or an empty string if they are the same."""
    return way(spot[0] - origin[0], spot[1] - origin[1])


class _Mark(NamedTuple):
    spot: Spot
    label: str
    which: str | None
    cost: int
    region: str | None = None  # the only one in which it can be used


def _far_from_twins(spots: tuple[Spot, ...]) -> list[Spot]:
    if len(spots) > 4 * FEW:
        return []
    pairs = (p for p in combinations(spots, 2) if abs(p[0][0] - p[1][0]) < TWIN_DISTANCE > abs(p[0][1] - p[1][1]))
    near = set(chain.from_iterable(pairs))
    return [spot for spot in spots if spot not in near]


def _region(land: _Land, spot: Spot) -> str | None:
    if land[0][1] < SMALLEST_ISLAND:
        return None
    across, up = (min(2, max(0, 3 * (at - start) // size)) for at, (start, size) in zip(spot, land, strict=True))
    return _REGIONS[up][across]


@lru_cache(maxsize=512)  # most kinds stand where they stood a week ago
def _marks(land: _Land, label: str, spots: tuple[Spot, ...], dullness: int) -> list[_Mark]:
    if len(spots) == 1:
        return [_Mark(spots[0], label, None, 0)]
    apart = _far_from_twins(spots)
    regions = {spot: _region(land, spot) for spot in (spots if apart else ())}
    alone = (spot for spot in apart if regions[spot] and [*regions.values()].count(regions[spot]) == 1)
    marks = [_Mark(spot, label, None, LOCAL_COST + dullness, regions[spot]) for spot in alone]
    lines, cost = (
        (sorted(spots), sorted(spots, key=itemgetter(1))),
        SEARCH_COST if len(spots) <= FEW else CROWD_COST + dullness,
    )
    for word, axis, end, next_in in _ENDS:
        if lines[axis][end][axis] != lines[axis][next_in][axis]:
            marks.append(_Mark(lines[axis][end], label, word, cost))
    return marks


class Landmarks:
    def __init__(self, catalog: Catalog, board: BoardState) -> None:
        ocean = {number for number, name in catalog.terrains.items() if name == "Ocean"}
        lines = zip(*board.terrain, strict=True), board.terrain
        dry = ([n for n, line in enumerate(some) if not ocean.issuperset(line)] for some in lines)
        self._land = tuple(
            (at[0], at[-1] - at[0] + 1) if at else (0, size)
            for at, size in zip(dry, (board.width, board.height), strict=True)
        )
        by_tag, by_label = defaultdict[int | str, list[Spot]](list), defaultdict[str, list[Spot]](list)
        for spot, building in board.standing().items():
            by_tag[building.tag].append(spot)
        dullness = {catalog[tag].label: SCENERY_COST * (catalog[tag].guild is None) for tag in by_tag}
        for tag, spots in by_tag.items():
            by_label[catalog[tag].label] += spots
        self._marks = [
            _Mark((x, y), "corner", f"{end} {side}", CORNER_COST)
            for x, side in ((0, "left"), (board.width - 1, "right"))
            for y, end in ((0, "bottom"), (board.height - 1, "top"))
        ]
        for label in sorted(by_label):
            self._marks += _marks(self._land, label, tuple(by_label[label]), dullness[label])

    def locate(self, spot: Spot) -> Location:
        def effort(mark: _Mark) -> tuple[int, bool]:
            return abs(mark.spot[0] - spot[0]) + abs(mark.spot[1] - spot[1]) + mark.cost, mark.cost == CORNER_COST

        region = _region(self._land, spot)
        (x, y), label, which, *_ = min((mark for mark in self._marks if mark.region in (None, region)), key=effort)
        return Location(landmark=label, which=which, right=spot[0] - x, up=spot[1] - y, region=region)

    def name(self, spot: Spot) -> str:
        return self.locate(spot).text
