"""A card's maps within a limit on work.

Where every tile cannot be valued in full, each gets a quick sketch, and only the leaders are then valued properly.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from combotui.catalog.rulebook import Rulebook
from combotui.engine.world import layout as L
from combotui.engine.world import undo
from combotui.formats.state import State
from combotui.game.board import Board
from combotui.game.cards import Card
from combotui.game.figures import Gain, Maps, Survey

# All in milliseconds of work, on a board of the game's size.
USUAL_TILES = 44 * 27
SURVEY_MS = 16
SLICE_MS = 6  # between two looks at whether the work is still wanted
HURRIED_MS = 2  # for a map that no one is waiting for any more
LEAST_SKETCH_MS = 0.5
# Whether changes in later weeks are left out, and how deep a cascade is followed, once a full survey is too slow.
LESSER_DETAIL = (True, L.NO_LIMIT), (True, 3), (True, 1)


class CardMaps(NamedTuple):
    """Maps of a whole board."""

    maps: Maps
    rough: NDArray[np.bool_]  # the legal tiles that were only sketched
    try_ms: float  # what it takes to value one tile in full; infinite if none is to be valued at all
    ms: float  # what the card was allowed


@cache
def scatter(count: int) -> L.Ints:
    """An order whose every beginning is spread over the whole."""
    return np.argsort(np.arange(count) * (math.sqrt(5) - 1) / 2 % 1)


def _scale(board: Board) -> float:
    return max(1.0, len(board.all_tiles) / USUAL_TILES)


def survey(board: Board, cancelled: Callable[[], bool] = lambda: False) -> Survey:
    """Call first. It lowers the detail of this and every later value, until a survey is quick enough."""
    for lean, depth in LESSER_DETAIL if board.catalog.model == "full" else ():
        with board.limited_to(SURVEY_MS * _scale(board) / (8 if cancelled() else 1)):
            found = board.survey()
        if board.scratch["surveyed"]:
            return found
        board.scratch["lean"], board.scratch["depth"] = lean, min(depth, board.scratch["depth"])
        undo.new_epoch(board.world)
    return board.survey()


def surveyed(rulebook: Rulebook, state: State, cancelled: Callable[[], bool] = lambda: False) -> Board:
    """A new board, with the detail that the advice has."""
    survey(board := Board(rulebook, state), cancelled)
    return board


class Mapper:
    """Shares one allowance among so many maps. What one leaves goes to the rest."""

    def __init__(self, board: Board, ms: float, shares: float, cancelled: Callable[[], bool] = lambda: False) -> None:
        self.board, self.cancelled, self._shares = board, cancelled, shares
        self._ms = math.inf if board.catalog.model == "simple" else ms * _scale(board)
        self._try_ms = 0.0

    def map(self, card: Card, shares: float = 1, tiles: L.Ints | None = None, leader: bool = False) -> CardMaps:
        """With `leader`, the best tile is valued in full whatever that takes. Once cancelled, others get no map."""
        board, start = self.board, self.board.work_done
        ms = max(0.0, self._ms) * shares / max(shares, self._shares)
        maps, rough = Maps.blank(len(board.all_tiles)), np.zeros(len(board.all_tiles), bool)
        tiles = board.all_tiles if tiles is None else tiles
        if self.cancelled() and math.isfinite(ms):
            if not leader:
                rough[legal := board.legal_tiles(card, tiles)] = True
                maps.put(legal, Gain())
                return CardMaps(maps, rough, math.inf, 0.0)
            ms, leader = min(ms, HURRIED_MS), False
        left = self._try_in_full(card, tiles[scatter(len(tiles))], maps, ms)
        if len(left):
            rough[self._rank_and_lead(card, left, maps, ms, leader)] = True
            _keep_under_the_best(maps, rough)
        self._ms, self._shares = self._ms - (board.work_done - start), self._shares - shares
        return CardMaps(maps, rough, self._try_ms, ms)

    def _fill(self, card: Card, tiles: L.Ints, maps: Maps, ms: float) -> L.Ints:
        """Values tiles in order until the time is up, and returns the rest."""
        board, end = self.board, self.board.work_done + ms
        while len(tiles):
            with board.limited_to(min(SLICE_MS, end - board.work_done)):
                found = board.maps(card, tiles)
            maps.put(tiles[: len(found.value)], found)
            tiles = tiles[len(found.value) :]
            if board.work_done >= end or (math.isfinite(ms) and self.cancelled()):
                break
        return tiles

    def _try_in_full(self, card: Card, tiles: L.Ints, maps: Maps, ms: float) -> L.Ints:
        """Values a sample, and then every tile if that promises to fit. Returns the legal tiles that are left."""
        board, start = self.board, self.board.work_done
        if self._try_ms <= ms / 8:
            tiles = self._fill(card, tiles, maps, ms / 8)
            if valued := len(maps.legal):
                self._try_ms = (board.work_done - start) / valued
        tiles = board.legal_tiles(card, tiles)
        return self._fill(card, tiles, maps, 1.25 * ms) if self._try_ms * len(tiles) <= ms else tiles

    def _rank_and_lead(self, card: Card, tiles: L.Ints, maps: Maps, ms: float, leader: bool) -> L.Ints:
        """Returns the tiles that stay rough. Those that even a sketch does not reach count as zero."""
        with self.board.sketching():
            maps.put(self._fill(card, tiles, maps, max(LEAST_SKETCH_MS, ms / 3)), Gain())
        if self._try_ms > ms / 2 and not leader:
            return tiles
        # The best by income and the best by value, in turn.
        by_income, by_value = np.argsort(np.argsort([-maps.weekly[tiles], -maps.value[tiles]], kind="stable"))
        return self._fill(card, tiles[np.argsort(np.minimum(by_income, by_value + 0.5), kind="stable")], maps, ms / 2)


def _keep_under_the_best(maps: Maps, rough: NDArray[np.bool_]) -> None:
    """A sketch must not outbid the tiles that were valued properly, unless those all do harm."""
    proper = np.flatnonzero(~(rough | np.isnan(maps.value)))
    for figures in maps if (maps.value[proper] >= 0).any() else ():
        np.minimum(figures, figures[proper].max(), out=figures)
