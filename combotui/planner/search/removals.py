"""Removals that pay in the long run: one that gives something, and one that makes room beside the best earners."""

import numpy as np

from combotui.engine.world import layout as L
from combotui.game.action import Action
from combotui.game.board import Board
from combotui.game.cards import REMOVAL
from combotui.game.moves import removable_tiles
from combotui.planner.plans import MappedCard
from combotui.planner.search.lines import Line

EARNERS = 3
MOST_TRIED = 24  # at the usual effort


def _removal(board: Board, tile: int) -> Action:
    return Action("remove", board.tag_at(tile), (board.spot(tile),))


def _earnings(board: Board) -> L.Floats:
    tiles = board.tiles
    earns: L.Floats = board.scratch["standing"]["rate"][: len(tiles)] * tiles["raw"] * tiles["mult"]
    return earns


def _in_the_way(board: Board, count: int) -> L.Ints:
    """Those that earn least beside those that earn most, and those that do something when removed."""
    tiles, removable, earns = board.tiles, removable_tiles(board), _earnings(board)
    near = np.concatenate([board.area(tile, L.ADJACENT, 1) for tile in np.argsort(-earns)[:EARNERS].tolist()])
    beside, givers = (
        np.intersect1d(near, removable),
        [e.index for e in board.catalog.entries if "removed" in e.row.fires],
    )
    giving = removable[np.isin(tiles["kind"][removable], givers)]
    return np.union1d(beside[np.argsort(earns[beside], kind="stable")[:count]], giving[:count])


def least_missed(board: Board) -> list[Action]:
    """To show what a remove would do, where none is worth racing."""
    tiles = _in_the_way(board, 1).tolist() or removable_tiles(board).tolist()
    return [_removal(board, min(tiles, key=_earnings(board).__getitem__))] if tiles else []


def for_a_quest(board: Board) -> list[Action]:
    """The one that costs least. A building that does nothing comes first, since points miss what others give."""
    removable = removable_tiles(board)
    acts = board.rulebook.kinds["layers"][board.tiles["kind"][removable]] >> L.ACTORS & 1
    tiles = (removable if acts.all() else removable[acts == 0])[:MOST_TRIED]
    return [_removal(board, int(tiles[board.maps(REMOVAL, tiles).draw_value.argmax()]))] if len(tiles) else []


def lasting_removals(board: Board, cards: list[MappedCard], to_beat: float, share: float) -> list[Line]:
    """The best by itself, and the best with a card on its tile if that beats a weekly income."""
    tiles, pairs = _in_the_way(board, max(3, int(MOST_TRIED * share))), dict[tuple[int, MappedCard], float]()
    gains = dict(zip(tiles.tolist(), board.maps(REMOVAL, tiles).lasting(board.weeks).tolist(), strict=True))

    for tile, cost in gains.items():
        with board.trial():
            board.place(REMOVAL, tile)
            for mapped in (mapped for mapped in cards if board.is_legal(mapped.card, tile)):
                pairs[tile, mapped] = cost + board.gain(mapped.card, tile).lasting(board.weeks)
    lines: list[Line] = (
        [(_removal(board, max(gains, key=gains.__getitem__)),)] if max(gains.values(), default=0) > 0 else []
    )
    if max(pairs.values(), default=0) > max(0, to_beat):
        tile, mapped = max(pairs, key=pairs.__getitem__)
        lines.append((_removal(board, tile), Action("place", mapped.card.tag, (board.spot(tile),), mapped.index)))
    return lines
