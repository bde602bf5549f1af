"""0.1.0's ways into a board."""

from combotui.formats.state import State
from combotui.game.board import Board


def to_state(board: Board) -> State:
    return board.to_state()
