"""How well the value maps agree with the week simulator."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from combotui.game._kernels.layout import Floats
from combotui.game.board import Board
from combotui.game.cards import Card
from combotui.game.rulebook import Rulebook
from combotui.lab.scenes import mixed_board

TOLERANCE = 0.05
CARDS_A_BOARD = 10


@dataclass(frozen=True)
class Sample:
    label: str
    estimate: float
    simulated: float
    error: float  # the standard error of `simulated`

    @property
    def agrees(self) -> bool:
        return abs(self.estimate - self.simulated) <= max(TOLERANCE * abs(self.simulated), 2 * self.error, 1e-6)


def simulated_points(board: Board, card: Card | None, tile: int, plays: int) -> Floats:
    """Points by the milestone's end in each of many seeded plays, with a card built first or not."""
    totals = np.zeros(plays)
    for play in range(plays):
        with board.trial():
            board.seed(play)
            totals[play] = board.play(card, tile) if card else 0
            totals[play] += sum(board.end_week() for _ in range(board.weeks))
    return totals


def samples(rulebook: Rulebook, seeds: range, plays: int = 200) -> Iterator[Sample]:
    """Cards drawn by the pool's odds, each at its best tile, on boards of 20 to 120 buildings."""
    for seed in seeds:
        state = mixed_board(rulebook, seed, (20, 60, 120)[seed % 3])
        board, weights = Board(rulebook, state), np.array([card.weight for card in state.pool])
        without = simulated_points(board, None, 0, plays)
        for pick in np.random.default_rng(seed).choice(len(weights), CARDS_A_BOARD, False, weights / weights.sum()):
            card = board.card(state.pool[pick].tag)
            values = board.maps(card).value
            if not np.isnan(values).all():
                tile = int(np.nanargmax(values))
                gains = simulated_points(board, card, tile, plays) - without
                yield Sample(
                    card.entry.label, float(values[tile]), float(gains.mean()), float(gains.std() / plays**0.5)
                )
