"""The pool's maps, kept from state to state. Only the tiles that a change may have touched are valued again."""

import numpy as np

from combotui.engine.world import layout as L
from combotui.game.board import Board
from combotui.game.cards import Card
from combotui.game.figures import Maps
from combotui.planner.draws import KeptMaps
from combotui.planner.mapping import Mapper

LEAST_REACH, MOST_REACH = 2, 4  # of a change
LEADERS = 12  # by value and by income, which are always valued again
TURNS = 8  # and so is every tile, once in so many updates
MOST_CHANGES = 64
_WATCHED = ["kind", "terrain", "range", "cooldown", "categories", "stacks"]


class PoolMaps:
    def __init__(self, board: Board, mapper: Mapper, kept: KeptMaps | None) -> None:
        state, tiles = board.state, board.tiles
        rules = board.catalog, board.width, board.height, [one.tag for one in state.held], state.votes
        self.board, self._mapper = board, mapper
        self._old, self._distance = None, np.zeros(len(tiles))
        if kept and kept.rules == rules and 0 <= kept.weeks - board.weeks <= TURNS:
            grown = abs(tiles["mult"] - kept.tiles["mult"]) > 0.2 * abs(kept.tiles["mult"])
            changed = tiles[(tiles[_WATCHED] != kept.tiles[_WATCHED]) | grown]
            if len(changed) <= MOST_CHANGES:
                across, up = (abs(tiles[axis][:, None] - changed[axis]) for axis in "xy")
                self._old, self._distance = kept, np.maximum(across, up).min(axis=1, initial=L.MAX_SIDE)
        self._same = self._old is not None and self._old.weeks == board.weeks and self._distance.min() == L.MAX_SIDE
        updates = self._old.updates + (not self._same) if self._old else 0
        self.kept = KeptMaps(rules, tiles.copy(), board.weeks, updates, {})

    def _due(self, card: Card, old: Maps) -> L.Ints:
        reach = min(MOST_REACH, max(LEAST_REACH, card.entry.piece.range))
        due = self._distance <= reach
        due[self.kept.updates % TURNS :: TURNS] = True
        for figures in np.fmax(old.weekly, -np.inf), np.fmax(old.value, -np.inf):
            last = np.sort(figures)[-LEADERS:][0]
            due[figures > last] = due[np.flatnonzero(figures == last)[:LEADERS]] = True
        return np.flatnonzero(due)

    def map(self, card: Card) -> Maps:
        if self._old is None or card.tag not in self._old.maps:
            maps = self._mapper.map(card).maps
        elif self._same:
            maps = self._old.maps[card.tag]
        else:
            maps = self._old.maps[card.tag].astype(float)
            maps.value[:] = maps.once + (maps.value - maps.once) * (self.board.weeks / max(1, self._old.weeks))
            due = self._due(card, maps)
            fresh = self._mapper.map(card, tiles=due).maps.among(due)
            # An old figure must not outbid those that are known to hold.
            for old, new in (maps.weekly, fresh.weekly), (maps.value, fresh.value):
                np.minimum(old, np.fmax.reduce(new, initial=0), out=old)
            maps.put(due, fresh)
        self.kept.maps[card.tag] = maps.astype(np.float32)
        return self.kept.maps[card.tag]
