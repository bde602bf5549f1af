"""The pool as a list for the player: each card's odds, its best value, and what dismissing it would do."""

import numpy as np

from combotui.engine.simulate.draws import sample_hands
from combotui.game.board import Board
from combotui.planner.analysis import PoolRow
from combotui.planner.search.deck import Deck

DRAWS_FOR_ODDS = 20_000


def pool_rows(board: Board) -> tuple[PoolRow, ...]:
    """The most valuable first."""
    if not any(card.weight for card in board.state.pool):
        return ()
    deck = Deck(board, [], (), 0, lambda: False)
    weights = deck.weights
    hands = sample_hands(
        weights, np.random.default_rng(0).exponential(size=(DRAWS_FOR_ODDS, len(weights))), deck.hand_size
    )
    odds, rows = np.bincount(hands.ravel(), minlength=len(weights)) / DRAWS_FOR_ODDS, []
    for tag, row in ((tag, row) for tag, row in deck.pool_rows.items() if weights[row]):
        thinned = deck.sample_draws(weights * (np.arange(len(weights)) != row), deck.hand_size)
        figures = (
            odds[row],
            deck.best.weekly[row],
            deck.best.value[row],
            thinned.draw_value.mean() - deck.draws.draw_value.mean(),
        )
        rows.append(PoolRow(tag, board.catalog[tag].label, *map(float, figures)))
    return tuple(sorted(rows, key=lambda row: -row.value))
