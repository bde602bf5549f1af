"""The Python API for scripts. docs/reference/python.md describes it."""

from collections.abc import Iterator
from contextlib import closing
from os import PathLike
from pathlib import Path

from combotui.formats import state as _state
from combotui.formats.advice import Advice
from combotui.formats.base import InputError
from combotui.formats.recording import Recording
from combotui.formats.state import State
from combotui.game import moves
from combotui.game.action import Action, IllegalMove, advised_action
from combotui.game.board import Board
from combotui.live.rulefinder import RuleFinder
from combotui.live.session import Session
from combotui.planner.strategy import PlannerName, Strategy

__all__ = [
    "Action", "Advice", "Assistant", "IllegalMove", "InputError", "State", "advised_action", "open_recording",
    "read_state",
]  # fmt: skip


def read_state(path: str | PathLike[str]) -> State:
    return _state.read_state(Path(path))


def open_recording(path: str | PathLike[str]) -> Iterator[tuple[State, Advice]]:
    """Each state of a recorded run, with the advice that was shown for it."""
    with closing(Recording(Path(path))) as recording:
        for row in recording.frames():
            yield recording.load(row)


class Assistant:
    """Advises and plays by one rules.json, or else by the published rules."""

    def __init__(
        self,
        rules: str | PathLike[str] | None = None,
        *,
        planner: PlannerName = "search",
        effort: int | None = None,
        seed: int = 0,
    ) -> None:
        self._catalog = RuleFinder(None if rules is None else Path(rules)).catalog(None)
        self._session = Session(Strategy(planner, effort=effort, seed=seed))

    def advise(self, state: State) -> Advice:
        """States given in order are one run, with one running mean of draws."""
        analysis = self._session.advise(self._catalog, state)
        return analysis.advice

    def play(self, state: State, action: Action, *, seed: int = 0) -> State:
        """The state that follows in the simulator. The old cards stay on offer."""
        board = Board(self._session.advisor(self._catalog).rulebook, state)
        if action.kind == "remove":  # a what-if has those for nothing
            moves.check_in_a_run(board, action)
        board.seed(seed)
        return moves.apply(board, action).state
