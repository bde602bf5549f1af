"""The pool's maps, kept from state to state. Only the tiles that a change may have touched are valued again."""

import numpy as np

from combotui.game._kernels import layout as L
from combotui.game.board import Board, Maps
from combotui.game.cards import Card
from combotui.planner._mapping import Mapper
from combotui.planner.draws import _KeptMaps

LEAST_REACH, MOST_REACH = 2, 4  # of a change
LEADERS = 12  # by value and by income, which are always valued again
TURNS = 8  # and so is every tile, once in so many updates
MOST_CHANGES = 64
_WATCHED = ["kind", "terrain", "range", "cooldown", "categories", "stacks"]


class PoolMaps:
    def __init__(self, board: Board, mapper: Mapper, kept: _KeptMaps | None) -> None:
        state, tiles = board.state, board.tiles
        rules = board.catalog, board.width, board.height, [one.tag for one in state.held], state.votes
        self.board, self._mapper = board, mapper
        self._old, self._distance = None, np.zeros(len(tiles))
        if kept and kept.rules == rules and kept.weeks >= board.weeks:
            grown = abs(tiles["mult"] - kept.tiles["mult"]) > 0.2 * abs(kept.tiles["mult"])
            changed = tiles[(tiles[_WATCHED] != kept.tiles[_WATCHED]) | grown]
            if len(changed) <= MOST_CHANGES:
                across, up = (abs(tiles[axis][:, None] - changed[axis]) for axis in "xy")
                self._old, self._distance = kept, np.maximum(across, up).min(axis=1, initial=L.MAX_SIDE)
        self._same = self._old is not None and self._old.weeks == board.weeks and self._distance.min() == L.MAX_SIDE
        updates = self._old.updates + (not self._same) if self._old else 0
        self.kept = _KeptMaps(rules, tiles.copy(), board.weeks, updates, {})

    def _due(self, card: Card, old: L.FloatRows) -> L.Ints:
        reach = min(MOST_REACH, max(LEAST_REACH, card.entry.piece.range))
        due = (self._distance <= reach) | (self.board.all_tiles % TURNS == self.kept.updates % TURNS)
        due[np.argsort(-old[:2], kind="stable")[:, :LEADERS]] = True
        return np.flatnonzero(due)

    def map(self, card: Card) -> Maps:
        old = self._old.figures.get(card.tag) if self._old else None
        if old is None or self._old is None:
            figures = self._value(card, None)
        elif self._same:
            figures = old.astype(float)
        else:
            figures = old.astype(float)
            figures[1] = figures[2] + (figures[1] - figures[2]) * self.board.weeks / max(1, self._old.weeks)
            due = self._due(card, figures)
            fresh = self._value(card, due)[:, due]
            # An old figure must not outbid those that are known to hold.
            figures[:2] = np.minimum(figures[:2], np.fmax.reduce(fresh[:2], axis=1, initial=0)[:, None])
            figures[:, due] = fresh
        self.kept.figures[card.tag] = figures.astype(np.float32)
        return Maps(*self.kept.figures[card.tag].astype(float))

    def _value(self, card: Card, tiles: L.Ints | None) -> L.FloatRows:
        return np.array(self._mapper.map(card.record, tiles=tiles).maps)
