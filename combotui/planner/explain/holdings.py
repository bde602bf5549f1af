"""What the board pays for gold and rerolls while they are held, and so what spending them costs."""

from typing import NamedTuple

from combotui.game.board import Board
from combotui.game.figures import Gain

_FIELDS = {"gold": "gold", "reroll": "rerolls"}  # of the run, by what a building is paid for


class Change(NamedTuple):
    payers: str
    gain: Gain


def change_in_pay(board: Board, held: str, by: float) -> Change | None:
    """With so many more of them. None unless a building is paid for each."""
    entries = (board.catalog[tag] for tag in board.tags)
    payers = dict.fromkeys(entry.label for entry in entries if any(effect.per == held for effect in entry.row.does))
    if not (payers and by):
        return None
    with board.trial():
        before = board.survey().gain()
        board.run[_FIELDS[held]] += by
        return Change(" and ".join(payers), board.survey().gain().less(before))
