"""The game shows no coordinates, so a tile is named from something that cannot be mistaken for anything else."""

from collections import defaultdict

from combotui.formats._phrases import Location, way
from combotui.formats.state import BoardState, Spot
from combotui.game.catalog import Catalog

# "The topmost Forest" takes a moment to find, so it must be this many tiles nearer than a unique building.
SEARCH_COST = 3


def steps(origin: Spot, spot: Spot) -> str:
    """How to get from one tile to another, or an empty string if they are the same."""
    return way(spot[0] - origin[0], spot[1] - origin[1])


class Landmarks:
    def __init__(self, catalog: Catalog, board: BoardState) -> None:
        by_label: dict[str, list[Spot]] = defaultdict(list)
        for spot, building in board.standing().items():
            by_label[catalog[building.tag].label].append(spot)
        self._marks: list[tuple[Spot, str, str | None, int]] = []  # the tile, the label, which one, the cost
        for label, spots in sorted(by_label.items()):
            if len(spots) == 1:
                self._marks.append((spots[0], label, None, 0))
                continue
            for word, axis, sign in ("topmost", 1, -1), ("lowest", 1, 1), ("leftmost", 0, 1), ("rightmost", 0, -1):
                first, second = sorted((sign * spot[axis], spot) for spot in spots)[:2]
                if first[0] != second[0]:
                    self._marks.append((first[1], label, word, SEARCH_COST))
        for x, side in (0, "left"), (board.width - 1, "right"):
            for y, end in (0, "bottom"), (board.height - 1, "top"):
                self._marks.append(((x, y), "corner", f"{end} {side}", 4 * SEARCH_COST))

    def locate(self, spot: Spot) -> Location:
        (x, y), label, which, _ = min(self._marks, key=lambda m: abs(m[0][0] - spot[0]) + abs(m[0][1] - spot[1]) + m[3])
        return Location(landmark=label, which=which, right=spot[0] - x, up=spot[1] - y)

    def name(self, spot: Spot) -> str:
        return self.locate(spot).text
