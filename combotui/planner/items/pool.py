"""What a change to the items held adds to the cards still to be drawn."""

from typing import NamedTuple

import numpy as np

from combotui.catalog.pool import reweighed
from combotui.engine.simulate.draws import CARDS_A_DRAW, sample_hands
from combotui.engine.world import layout as L
from combotui.formats.state import PoolCard
from combotui.game.cards import Card
from combotui.game.figures import ONE_OFF_WEEKS
from combotui.planner.items.appraisal import Appraiser
from combotui.planner.mapping import Mapper, scatter

MOST_CARDS = 160
KEPT_TILES, OPENED_TILES = 4, 12  # of a card: its best, and a sample of those that an item makes legal
SAMPLED_DRAWS = 512
# Where one reading takes more work than this, they all go by sketches.
SLOWEST_READING_MS = 12
MOST_MS = 60  # for any one reading


class Outlook(NamedTuple):
    """Of the best card of a draw, on average."""

    draw_value: float
    points: float  # that one in each week left pays by the milestone's end


class PoolGauge:
    """Each card is tried again only on its best tiles."""

    def __init__(self, appraiser: Appraiser) -> None:
        self.appraiser, self.board = appraiser, appraiser.board
        self._tiles: dict[int | str, tuple[Card, L.Ints, L.Ints]] = {}  # the best tiles, and the illegal ones
        self._clocks = np.random.default_rng(0).exponential(size=(SAMPLED_DRAWS, MOST_CARDS))
        self._extra_cards = self.board.run["run_rules"][L.MORE_CARDS]
        self.board.survey()
        self._map(self._likeliest(self.board.state.pool), appraiser.allowance.maps)
        self._slow, start = False, appraiser.spent_ms
        for tag in self._tiles:
            self._value(tag, False)
            if appraiser.spent_ms - start > SLOWEST_READING_MS:
                self._slow = True
                break
        self._standing = self._read(False)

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
            if not card.entry.uncheckable:
                figures = mapper.map(card).maps.draw_value
                best = np.argsort(-figures, kind="stable")[: min(KEPT_TILES, np.count_nonzero(~np.isnan(figures)))]
                illegal = np.flatnonzero(np.isnan(figures))
            self._tiles[tag] = card, best, illegal

    def _value(self, tag: int | str, opens_tiles: bool) -> tuple[float, float]:
        """The weekly delta and the one-off points of its best tile."""
        board, (card, tiles, illegal) = self.board, self._tiles[tag]
        if opens_tiles:
            opened = board.legal_tiles(card, illegal)
            tiles = np.concatenate([tiles, opened[scatter(len(opened))[:OPENED_TILES]]])
        maps = board.maps(card, tiles)
        figures, copies = np.nan_to_num(maps.draw_value), board.catalog.copies(board.catalog[tag])
        best = maps.at(int(figures.argmax())) if figures.max(initial=0) > 0 else None
        return (best.weekly * copies, best.once * copies) if best else (0.0, 0.0)

    def gain(self, opens_tiles: bool = False) -> Outlook | None:
        """What the changes made to the board have added. None if that takes too long to tell."""
        reading = None if self._standing is None else self._read(opens_tiles)
        if reading is None or self._standing is None:
            return None
        return Outlook(*(now - before for now, before in zip(reading, self._standing, strict=True)))

    def _read(self, opens_tiles: bool) -> Outlook | None:
        board, state = self.board, self.board.state
        pool = self._likeliest(reweighed(board.catalog, state, state.changed(**board.inventory.changes())))
        self._map(pool, self.appraiser.allowance.maps / 2)
        values, end = np.empty((len(pool), 2)), self.appraiser.spent_ms + MOST_MS
        with board.sketching(self._slow):
            for place, card in enumerate(pool):
                if self.appraiser.spent_ms > end or self.appraiser.cancelled():
                    return None
                values[place] = self._value(card.tag, opens_tiles)
        cards = max(CARDS_A_DRAW + self._extra_cards, len(state.offers))
        cards += board.run["run_rules"][L.MORE_CARDS] - self._extra_cards
        weights = np.array([card.weight for card in pool], float)
        hands = sample_hands(weights, self._clocks[:, : len(pool)], int(max(1, cards)))
        draw_values = values @ (1, 1 / ONE_OFF_WEEKS)
        weekly, once = values[hands[np.arange(len(hands)), draw_values[hands].argmax(axis=1)]].mean(axis=0).tolist()
        return Outlook(weekly + once / ONE_OFF_WEEKS, (weekly * (board.weeks + 1) / 2 + once) * board.weeks)
