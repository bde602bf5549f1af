"""Layouts that close a ring of Wall or Palisade, which no choice of one best tile at a time would find."""

import numpy as np

from combotui.engine.world.layout import Floats
from combotui.game.board import Board
from combotui.game.cards import Card
from combotui.text.wording import counted

MAX_OUTER_SIDE = 7
CLOSED_RINGS_TRIED = 6
IMPOSSIBLE = 1000


def ring_layouts(board: Board, card: Card, values: Floats) -> list[tuple[tuple[int, ...], str]]:
    """The most promising rectangles that the card can close, and a start on the best one that it cannot."""
    shape = board.height, board.width
    tiles = board.tiles
    cost = np.where(tiles["kind"] == card.entry.index, 0, np.where(np.isnan(values), IMPOSSIBLE, 1)).reshape(shape)
    ring = next((bit for bit, (kind, _) in enumerate(board.rulebook.rings) if kind == card.entry.index), 0)
    at, earning = board.occupied(), np.zeros(len(tiles))
    earning[at] = (
        tiles["raw"][at].clip(0) / tiles["cooldown"][at].clip(1) * np.where(tiles["cooldown"][at] > 0, 1, 0.05)
    )
    earning[tiles["rings"] >> ring & 1 == 1] = 0

    costs, earnings = (np.pad(grid.cumsum(0).cumsum(1), (1, 0)) for grid in (cost, earning.reshape(shape)))
    found: list[tuple[float, int, int, int, int, int]] = []
    for height in range(3, min(MAX_OUTER_SIDE, board.height) + 1):
        for width in range(3, min(MAX_OUTER_SIDE, board.width) + 1):
            missing = _sums(costs, height, width) - _sums(costs[1:-1, 1:-1], height - 2, width - 2)
            prize = _sums(earnings[1:-1, 1:-1], height - 2, width - 2)
            for y, x in np.argwhere((missing > 0) & (missing <= 2 * card.copies) & (prize > 0)).tolist():
                found.append((-float(prize[y, x]), int(missing[y, x]), x, y, width, height))
    found.sort()

    layouts = []
    closable = [box for box in found if box[1] <= card.copies][:CLOSED_RINGS_TRIED]
    for _, lacking, x, y, width, height in closable or found[:1]:
        right, top = x + width - 1, y + height - 1
        edge = [(i, j) for j in range(y, top + 1) for i in range(x, right + 1) if i in (x, right) or j in (y, top)]
        gaps = tuple(board.tile(spot) for spot in edge if cost[spot[1], spot[0]])
        more = counted(lacking - card.copies, f"more {card.entry.label}")
        note = "closes a ring" if closable else f"starts a ring that {more} would close"
        layouts.append((gaps[: card.copies], note))
    return layouts


def _sums(grid: Floats, height: int, width: int) -> Floats:
    """Of every rectangle of that size, from the sums of all that lies below and left of each corner."""
    sums: Floats = grid[height:, width:] - grid[:-height, width:] - grid[height:, :-width] + grid[:-height, :-width]
    return sums.round(6)
