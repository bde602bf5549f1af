"""Who earned the points that a run has scored. The game gives only the total, so the model shares it out."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from combotui.catalog.rulebook import Rulebook, rulebook_for
from combotui.formats.base import InputError
from combotui.formats.state import State
from combotui.game import turns
from combotui.game.moves import play_on_tiles
from combotui.live.archive import Frame
from combotui.planner import mapping

OTHER = "Other"


def earned(rulebook: Rulebook, before: State, after: State, turn: turns.Turn) -> Counter[str]:
    """In one turn. It adds up to the change in the score, where the two states show that."""
    board, found = mapping.surveyed(rulebook, before), Counter[str]()
    for action in (action for action in turn.actions if action.traits.on_tiles):
        found.update(play_on_tiles(board, action))
    if turn.lapse != "same week" and all(action.kind not in ("finish", "bribe") for action in turn.actions):
        board.set_weeks(1)
        for tile in board.survey().tiles.tolist():
            if (points := float(board.scratch["memo"]["value"][tile])) and (entry := board.entry_at(tile)):
                found.update({entry.label: points})
    if turns.moment(before)[0] != turns.moment(after)[0]:
        return found
    scored, modelled = after.milestone.score - before.milestone.score, found.total()
    if scored * modelled <= 0:
        return Counter({OTHER: scored} if scored else {})
    return Counter({label: points * scored / modelled for label, points in found.items()})


class Ledger:
    """Remembers each step of a run that is still going on, so that asking again costs only the new ones."""

    def __init__(self) -> None:
        self._steps: dict[Frame, Counter[str]] = {}

    def so_far(self, frames: Sequence[Frame]) -> Counter[str]:
        known = next((n for n in reversed(range(len(frames))) if frames[n] in self._steps), 0)
        before: State | None = None
        for frame in frames[known:]:
            with suppress(InputError):
                snapshot = frame.load()
                if turns.is_decision(state := snapshot.state) or state.between_weeks or turns.is_ending(state):
                    turn = before and turns.what_happened(snapshot.catalog, before, state)
                    if before and turn and turn.actions and not turns.is_ending(before):
                        self._steps[frame] = earned(rulebook_for(snapshot.catalog), before, state, turn)
                    before = state
        self._steps = {frame: self._steps[frame] for frame in frames if frame in self._steps}
        # Of steps that were taken back and played again, the last counts.
        kept: list[tuple[tuple[float, ...], Counter[str]]] = []
        for frame in frames:
            goal = frame.summary.milestone
            when = goal.index or 0, goal.target, -goal.weeks_left, goal.score
            kept = [*(step for step in kept if step[0] <= when), (when, self._steps.get(frame, Counter()))]
        total = Counter[str]()
        for _, found in kept:
            total.update(found)
        return total
