"""What each kind of building pays a week, through one step of a run."""

from combotui.catalog.rulebook import rulebook_for
from combotui.game import turns
from combotui.game.moves import play_on_tiles
from combotui.live.archive import Snapshot
from combotui.planner import mapping
from combotui.planner.explain.trends import KindIncome, incomes


def incomes_through_a_step(before: Snapshot, now: Snapshot) -> tuple[dict[str, KindIncome], ...]:
    """Before it and now. Where a known move ended a week, also between the move and the week's end."""
    board, after = (mapping.surveyed(rulebook_for(one.catalog), one.state) for one in (before, now))
    turn, found = turns.what_happened(before.catalog, before.state, now.state), [incomes(board)]
    is_known = all(action.tiles if action.traits.on_tiles else action.kind == "skip" for action in turn.actions)
    if turn.lapse == "next week" and is_known:
        for action in (action for action in turn.actions if action.tiles):
            play_on_tiles(board, action)
        found.append(incomes(board))
    return *found, incomes(after)
