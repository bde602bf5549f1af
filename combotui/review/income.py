"""What each kind of building pays a week, through one step of a run."""

from combotui.catalog.rulebook import rulebook_for
from combotui.game import turns
from combotui.game.board import Board
from combotui.game.moves import play_on_tiles
from combotui.live.archive import Snapshot
from combotui.planner import mapping
from combotui.planner.explain.build import rates_by_label


def _board(snapshot: Snapshot) -> Board:
    board = Board(rulebook_for(snapshot.catalog), snapshot.state)
    mapping.survey(board)  # so that its detail is that of the advice
    return board


def rates_through_a_step(before: Snapshot, now: Snapshot) -> tuple[dict[str, float], ...]:
    """Before it and now. Where a known move ended a week, also between the move and the week's end."""
    board, turn = _board(before), turns.what_happened(before.catalog, before.state, now.state)
    rates = [rates_by_label(board)]
    is_known = all(action.tiles if action.traits.on_tiles else action.kind == "skip" for action in turn.actions)
    if turn.lapse == "next week" and is_known:
        for action in (action for action in turn.actions if action.tiles):
            play_on_tiles(board, action)
        rates.append(rates_by_label(board))
    return *rates, rates_by_label(_board(now))
