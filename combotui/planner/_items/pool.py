"""What a change to the items held adds to the cards still to be drawn."""

import numpy as np

from combotui.formats.state import PoolCard
from combotui.game import _effort
from combotui.game._kernels import layout as L
from combotui.game._pool import reweighed
from combotui.game._simulation.draws import CARDS_A_DRAW, draw_many
from combotui.game.cards import Card
from combotui.planner._items.appraisal import Appraiser
from combotui.planner._mapping import Mapper, _scatter
from combotui.planner.draws import ONE_OFF_WEEKS

MOST_CARDS = 160
POOL_MS, WIDENED_MS = 200, 60  # of work: for mapping the pool, and for the cards that an item adds to it
KEPT_TILES, OPENED_TILES = 5, 12  # of a card: its best, and a sample of those that an item makes legal
SAMPLED_DRAWS = 512
# On a board where a tile takes longer than this to value, the pool goes by sketches.
SLOWEST_TRY_MS = 0.05


class PoolGauge:
    """The mean draw value of the best card of a draw. Each card is tried again only on its best tiles."""

    def __init__(self, appraiser: Appraiser) -> None:
        self.appraiser, self.board = appraiser, appraiser.board
        self._tiles: dict[int | str, tuple[Card, L.Ints, L.Ints]] = {}  # the best tiles, and the illegal ones
        self._clocks = np.random.default_rng(0).exponential(size=(SAMPLED_DRAWS, MOST_CARDS))
        self._try_ms = 0.0
        self._extra_cards = self.board.memory["run"]["laws"][L.MORE_CARDS]
        self.board.survey()
        self._map(self._likeliest(self.board.state.pool), POOL_MS)
        self._slow = self._try_ms > SLOWEST_TRY_MS
        self.standing = self.read(False)

    def _likeliest(self, pool: tuple[PoolCard, ...]) -> list[PoolCard]:
        """In the pool's own order, so that each keeps its luck."""
        pool = tuple(card for card in pool if card.weight > 0)
        kept = sorted(sorted(range(len(pool)), key=lambda n: -pool[n].weight)[:MOST_CARDS])
        return [pool[n] for n in kept]

    def _map(self, pool: list[PoolCard], ms: float) -> None:
        board, new = self.board, [card.tag for card in pool if card.tag not in self._tiles]
        mapper = Mapper(board, ms, len(new), self.appraiser.cancelled)
        for tag in new:
            card, best, illegal = board.card(tag), np.empty(0, np.int64), np.empty(0, np.int64)
            if not card.entry.uncheckable and card.entry.row.does:
                sheet = mapper.map(card.record)
                figures = sheet.maps.weekly + sheet.maps.once / ONE_OFF_WEEKS
                best = np.argsort(-figures, kind="stable")[: min(KEPT_TILES, np.count_nonzero(~np.isnan(figures)))]
                illegal, self._try_ms = np.flatnonzero(np.isnan(figures)), sheet.try_ms
            self._tiles[tag] = card, best, illegal

    def _value(self, tag: int | str, opens_tiles: bool) -> float:
        board, (card, tiles, illegal) = self.board, self._tiles[tag]
        if opens_tiles:
            opened = _effort.legal_among(board, card.record, illegal)
            tiles = np.concatenate([tiles, opened[_scatter(len(opened))[:OPENED_TILES]]])
        maps = board.maps(card, tiles)
        best = np.fmax.reduce(maps.weekly + maps.once / ONE_OFF_WEEKS, initial=0)
        return float(best) * board.catalog.copies(board.catalog[tag])

    def read(self, opens_tiles: bool) -> float:
        """On the board as it is now."""
        board, state = self.board, self.board.state
        pool = self._likeliest(reweighed(board.catalog, state, state.changed(**board.inventory.changes())))
        self._map(pool, WIDENED_MS)
        with _effort.sketching(board, self._slow):
            values = np.array([self._value(card.tag, opens_tiles) for card in pool])
        cards = max(CARDS_A_DRAW + self._extra_cards, len(state.offers))
        cards += board.memory["run"]["laws"][L.MORE_CARDS] - self._extra_cards
        hands = np.empty((SAMPLED_DRAWS, int(min(len(pool), max(1, cards)))), np.int64)
        draw_many(np.array([card.weight for card in pool]), self._clocks[:, : len(pool)].copy(), hands)
        return float(values[hands].max(axis=1).mean())
