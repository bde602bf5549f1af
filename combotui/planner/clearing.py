"""Which building to remove when no card has a tile and the week cannot be skipped."""

import numpy as np

from combotui.formats.advice import Removal
from combotui.game.board import Board
from combotui.game.cards import REMOVAL, Card
from combotui.planner.checking import PlanChecker
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.removals import removal_at, removal_maps

CLEARING_MS = 60  # of work, once some tile is known to serve


def best_clearing(checker: PlanChecker, cards: list[Card], landmarks: Landmarks) -> Removal | None:
    """The removal that adds most together with a card on its tile. Those that cost least are tried first."""
    board, cancelled = checker.board, checker.cancelled
    losses = removal_maps(board, cancelled).maps.value
    totals, end = dict[int, float](), board.work_done + CLEARING_MS
    for tile in np.argsort(-losses, kind="stable")[: np.count_nonzero(~np.isnan(losses))].tolist():
        with board.trial(), board.sketching():
            board.remove(tile)
            gains = [board.gain(card, tile).value for card in cards if board.is_legal(card, tile)]
        totals |= {tile: losses[tile] + max(gains)} if gains else {}
        if cancelled() or (totals and board.work_done > end):
            break
    best = max(totals, key=totals.__getitem__, default=None)
    return None if best is None else removal_at(checker, landmarks, best, board.gain(REMOVAL, best))


def share_with_a_tile(board: Board) -> float:
    """Of the pool, by weight. All, if the pool is not known."""
    pool = [(board.card(card.tag), card.weight) for card in board.state.pool if card.weight > 0]
    placeable = [weight for card, weight in pool if len(board.legal_tiles(card))]
    return sum(placeable) / sum(weight for _, weight in pool) if pool else 1.0
