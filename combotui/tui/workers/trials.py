"""Plays a what-if's trials."""

from collections.abc import Callable

from combotui.catalog.rulebook import Rulebook
from combotui.formats.state import State
from combotui.game import moves
from combotui.game.action import Action, IllegalMove
from combotui.game.board import Board
from combotui.game.moves import Outcome
from combotui.planner import mapping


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
            board = Board(rulebook, line[-1][1].state if line else state)
            mapping.survey(board)  # so that its detail is that of the maps
            board.seed(len(line))
            try:
                line.append((play, moves.apply(board, play, imagined=True)))
            except IllegalMove as error:
                self._on_illegal(error)
        self._start, self._line = (rulebook, state), line
        return tuple(line)
