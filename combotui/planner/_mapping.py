"""A card's maps within a limit on work.

Where every tile cannot be valued in full, each gets a quick sketch, and only the leaders are then valued properly.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from combotui.game import _effort
from combotui.game._kernels import layout as L
from combotui.game.board import Board, Maps, Survey

# All in milliseconds of work, on a board of the game's size.
USUAL_TILES = 44 * 27
SURVEY_MS = 16
SLICE_MS = 6  # between two looks at whether the work is still wanted
HURRIED_MS = 2  # for a map that no one is waiting for any more
LEAST_SKETCH_MS = 0.5


class Sheet(NamedTuple):
    """Maps of a whole board."""

    maps: Maps
    rough: NDArray[np.bool_]  # the legal tiles that were only sketched
    try_ms: float  # what it takes to value one tile in full; infinite if none is to be valued at all
    ms: float  # what the card was allowed


@cache
def _scatter(count: int) -> L.Ints:
    """An order whose every beginning is spread over the whole."""
    return np.argsort(np.arange(count) * (math.sqrt(5) - 1) / 2 % 1)


def _scale(board: Board) -> float:
    return max(1.0, len(board.all_tiles) / USUAL_TILES)


def survey(board: Board, cancelled: Callable[[], bool] = lambda: False) -> Survey:
    """Call first: it sets the detail in which the board is valued."""
    return _effort.survey_within(board, SURVEY_MS * _scale(board), cancelled)


class Mapper:
    """Shares one allowance among so many maps. What one leaves goes to the rest."""

    def __init__(self, board: Board, ms: float, shares: float, cancelled: Callable[[], bool] = lambda: False) -> None:
        self.board, self.cancelled, self._shares = board, cancelled, shares
        self._ms = math.inf if board.catalog.model == "simple" else ms * _scale(board)
        self._try_ms = 0.0

    def map(self, card: L.Card, shares: float = 1, tiles: L.Ints | None = None, leader: bool = False) -> Sheet:
        """With `leader`, the best tile is valued in full whatever that takes. Once cancelled, others get no map."""
        board, start = self.board, _effort.work_done(self.board)
        ms = max(0.0, self._ms) * shares / max(shares, self._shares)
        figures, rough = np.full((3, len(board.all_tiles)), np.nan), np.zeros(len(board.all_tiles), bool)
        tiles = board.all_tiles if tiles is None else tiles
        if self.cancelled() and math.isfinite(ms):
            if not leader:
                legal = _effort.legal_among(board, card, tiles)
                figures[:, legal], rough[legal] = 0.0, True
                return Sheet(Maps(*figures), rough, math.inf, 0.0)
            ms, leader = min(ms, HURRIED_MS), False
        left = self._try_in_full(card, tiles[_scatter(len(tiles))], figures, ms)
        if len(left):
            rough[self._rank_and_lead(card, left, figures, ms, leader)] = True
            _keep_under_the_best(figures, rough)
        self._ms, self._shares = self._ms - (_effort.work_done(board) - start), self._shares - shares
        return Sheet(Maps(*figures), rough, self._try_ms, ms)

    def _fill(self, card: L.Card, tiles: L.Ints, figures: L.FloatRows, ms: float) -> L.Ints:
        """Values tiles in order until the time is up, and returns the rest."""
        end = _effort.work_done(self.board) + ms
        while len(tiles):
            found = _effort.map_for(self.board, card, tiles, min(SLICE_MS, end - _effort.work_done(self.board)))
            figures[:, tiles[: found.shape[1]]], tiles = found, tiles[found.shape[1] :]
            if _effort.work_done(self.board) >= end or (math.isfinite(ms) and self.cancelled()):
                break
        return tiles

    def _try_in_full(self, card: L.Card, tiles: L.Ints, figures: L.FloatRows, ms: float) -> L.Ints:
        """Values a sample, and then every tile if that promises to fit. Returns the legal tiles that are left."""
        board, start = self.board, _effort.work_done(self.board)
        if self._try_ms <= ms / 8:
            tiles = self._fill(card, tiles, figures, ms / 8)
            if valued := np.count_nonzero(~np.isnan(figures[1])):
                self._try_ms = (_effort.work_done(board) - start) / valued
        tiles = _effort.legal_among(board, card, tiles)
        return self._fill(card, tiles, figures, 1.25 * ms) if self._try_ms * len(tiles) <= ms else tiles

    def _rank_and_lead(self, card: L.Card, tiles: L.Ints, figures: L.FloatRows, ms: float, leader: bool) -> L.Ints:
        """Returns the tiles that stay rough. Those that even a sketch does not reach count as zero."""
        with _effort.sketching(self.board):
            figures[:, self._fill(card, tiles, figures, max(LEAST_SKETCH_MS, ms / 3))] = 0.0
        if self._try_ms > ms / 2 and not leader:
            return tiles
        # The best by value and the best by income, in turn.
        ranks = np.argsort(np.argsort(-figures[:2, tiles], kind="stable"), kind="stable")
        return self._fill(card, tiles[np.argsort(np.minimum(ranks[0], ranks[1] + 0.5), kind="stable")], figures, ms / 2)


def _keep_under_the_best(figures: L.FloatRows, rough: NDArray[np.bool_]) -> None:
    """A sketch must not outbid the tiles that were valued properly, unless those all do harm."""
    for row in figures if (figures[1, ~rough] >= 0).any() else ():
        row[rough] = np.minimum(row[rough], np.nanmax(row[~rough]))
