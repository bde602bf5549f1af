"""The cards that a search may meet, with their opening maps, as the arrays that the rollouts read."""

from collections.abc import Callable, Iterable

import numpy as np

from combotui.game._kernels import layout as L
from combotui.game._simulation.actions import BLUEPRINT, PLACE
from combotui.game._simulation.draws import CARDS_A_DRAW, LAST_RESORT, RARE, draw_many
from combotui.game.board import Board, Maps
from combotui.game.cards import Card
from combotui.planner._mapping import Mapper
from combotui.planner.draws import ONE_OFF_WEEKS
from combotui.planner.plans import Prospect, spread_out

TOP_TILES = 12
SAMPLED_DRAWS = 512
MAX_REROLLS = 8
MAX_POOL = 200
# Milliseconds of work for mapping the pool.
POOL_MS = 500


class Cancelled(Exception):
    """Newer work has made this search pointless."""


class Deck:
    """Rows are the given prospects, in order, and then the pool."""

    def __init__(
        self,
        board: Board,
        prospects: list[Prospect],
        seen: Iterable[int | str],
        seed: int,
        cancelled: Callable[[], bool],
    ) -> None:
        self.board = board
        pool = self._pool(board, seen)
        cards = [prospect.card for prospect in prospects] + [card for card, _ in pool]
        sources = [(BLUEPRINT if p.source == "blueprint" else PLACE, p.index) for p in prospects]
        sources += [(PLACE, L.NONE)] * len(pool)
        self.actions = np.array(
            [(kind, L.NONE, slot, card.copies, card.record) for (kind, slot), card in zip(sources, cards, strict=True)],
            L.ACTION,
        )
        for row, prospect in enumerate(prospects):
            if prospect.source == "blueprint" and board.state.blueprints[prospect.index].charges is not None:
                self.actions["copies"][row] = 1  # each charge is played by itself
        self.weights = np.array([0.0] * len(prospects) + [weight for _, weight in pool])
        self._cards_a_draw = max(1, CARDS_A_DRAW + int(board.memory["run"]["laws"][L.MORE_CARDS]))
        self.hand_size = max(self._cards_a_draw, sum(prospect.source == "offer" for prospect in prospects))

        self.opening = np.zeros((len(cards), len(board.all_tiles)), np.float64)
        self.tops = np.full((len(cards), TOP_TILES), L.NONE, np.int64)
        self.best = np.zeros((3, len(cards)))  # each card's best value, weekly delta and draw value
        mapper, self.try_ms = Mapper(board, POOL_MS, len(pool), cancelled), 0.0
        for row, card in enumerate(cards):
            if cancelled():
                raise Cancelled
            if not card.entry.uncheckable:
                sheet = prospects[row].sheet if row < len(prospects) else mapper.map(card.record)
                self._map(row, sheet.maps)
                self.try_ms += sheet.try_ms / len(cards)
        self.draws = self._sample_draws(np.random.default_rng(abs(seed)))

    @staticmethod
    def _pool(board: Board, seen: Iterable[int | str]) -> list[tuple[Card, float]]:
        """The state's pool, or else the cards seen so far in the run, all equally likely."""
        weights: dict[int | str, float] = {}
        for tag, weight in [(c.tag, c.weight) for c in board.state.pool] or [(t, 1.0) for t in sorted(seen, key=str)]:
            weights[board.catalog.key(tag)] = weights.get(board.catalog.key(tag), 0) + weight
        likeliest = sorted(weights, key=lambda tag: -weights[tag])[:MAX_POOL]
        return [(board.card(tag), weights[tag]) for tag in likeliest if weights[tag] > 0]

    def _map(self, row: int, maps: Maps) -> None:
        legal = np.flatnonzero(~np.isnan(maps.value))
        if not len(legal):
            return
        self.opening[row, legal] = maps.value[legal]
        order = legal[np.argsort(-maps.value[legal], kind="stable")[:200]]
        tops = spread_out(self.board, order, maps.value[order], TOP_TILES)
        self.tops[row, : len(tops)] = tops
        draw_values = maps.weekly + maps.once / ONE_OFF_WEEKS
        self.best[:, row] = [figures[legal].max() for figures in (maps.value, maps.weekly, draw_values)]

    def _sample_draws(self, random: np.random.Generator) -> L.FloatRows:
        """The best value, weekly delta and draw value of each of many fresh draws on the opening board."""
        drawable = np.flatnonzero(self.weights)
        if not len(drawable):
            return np.zeros((3, 1))
        hand_size = min(len(drawable), max(self._cards_a_draw, len(self.board.state.offers)))
        hands = np.empty((SAMPLED_DRAWS, hand_size), np.int64)
        clocks = random.exponential(size=(SAMPLED_DRAWS, len(drawable)))
        if self.board.state.rare_draw:
            clocks[:, self.board.rulebook.kinds["tier"][self.actions["card"]["kind"][drawable]] < RARE] *= LAST_RESORT
        draw_many(self.weights[drawable], clocks, hands)
        draws: L.FloatRows = self.best[:, drawable[hands]].max(axis=2).clip(0)
        return draws

    def reroll_thresholds(self, rerolling: bool) -> L.FloatRows:
        """For so many weeks and rerolls left, the value under which rerolling beats keeping the reroll for later."""
        weeks = self.board.weeks
        thresholds = np.zeros((weeks + 1, MAX_REROLLS + 1))
        worth = np.zeros((weeks + 1, MAX_REROLLS + 1))
        for left in range(1, weeks + 1 if rerolling else 0):
            draws = self.draws[0] * left / weeks
            worth[left, 0] = draws.mean() + worth[left - 1, 0]
            for held in range(1, MAX_REROLLS + 1):
                thresholds[left, held] = worth[left, held - 1] - worth[left - 1, held]
                worth[left, held] = np.maximum(draws, thresholds[left, held]).mean() + worth[left - 1, held]
        return thresholds if rerolling else thresholds - np.inf

    @property
    def reroll_income(self) -> float:
        """The weekly income that a reroll saved for a later milestone is likely to buy."""
        weekly = self.draws[1]
        return float(np.maximum(weekly, weekly.mean()).mean() - weekly.mean())
