"""Plays a what-if's trials."""

from collections.abc import Callable
from dataclasses import replace

from combotui.catalog.rulebook import Rulebook
from combotui.formats.state import State
from combotui.game import moves
from combotui.game.action import Action, IllegalMove
from combotui.game.board import Board
from combotui.game.cards import steps
from combotui.game.inventory import TRIAL_WARE
from combotui.game.moves import Outcome
from combotui.planner import mapping
from combotui.planner.checking import PlanChecker, trial_steps

CHECK_MS = 5  # of work


def _tried(board: Board, play: Action, seed: int) -> Outcome:
    """With a gain that is held to the simulator, as an option's is."""
    mapping.survey(board)  # so that its detail is that of the maps
    with board.trial():
        board.seed(seed)
        outcome = moves.apply(board, play, imagined=True)
    action = moves.checked(board, play)
    if action.traits.on_tiles:
        first = trial_steps(*moves.aim(board, action))
    elif action.traits.source in ("shop", "held") or action.kind == "take":
        first = steps(action.kind, slot=TRIAL_WARE if action.kind == "take" else action.index)
    else:
        return outcome
    board.scratch["claims_rewards"] = False
    return replace(outcome, gain=PlanChecker(board, 0).held_to_plays(first, outcome.gain, CHECK_MS))


class Trials:
    """Remembers the last line of trials, so that one more, or one fewer, does not play them all again."""

    def __init__(self, on_illegal: Callable[[IllegalMove], object]) -> None:
        self._on_illegal = on_illegal
        self._start: tuple[Rulebook, State] | None = None
        self._line: list[tuple[Action, Outcome]] = []

    def play(self, rulebook: Rulebook, state: State, plays: tuple[Action, ...]) -> tuple[tuple[Action, Outcome], ...]:
        """Each legal play with its outcome."""
        line, kept = self._line if self._start == (rulebook, state) else [], 0
        while kept < min(len(line), len(plays)) and line[kept][0] == plays[kept]:
            kept += 1
        line = line[:kept]
        for play in plays[kept:]:
            try:
                line.append((play, _tried(Board(rulebook, line[-1][1].state if line else state), play, len(line))))
            except IllegalMove as error:
                self._on_illegal(error)
        self._start, self._line = (rulebook, state), line
        return tuple(line)
