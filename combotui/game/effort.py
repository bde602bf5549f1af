"""How hard a board works at a value, and how much work it has done.

Work is counted in steps and never by the clock, so that advice repeats. It is given in the milliseconds that those
steps take on the benchmark's machine.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from combotui.engine.world import layout as L
from combotui.engine.world import undo
from combotui.game.board import Board
from combotui.game.figures import Survey

STEPS_A_MS = 150_000
# Whether changes in later weeks are left out, and how deep a cascade is followed, once a full survey is too slow.
LESSER_DETAIL = (True, L.NO_LIMIT), (True, 3), (True, 1)


def work_done(board: Board) -> float:
    return int(board.memory["scratch"]["work"]) / STEPS_A_MS


@contextmanager
def limited(board: Board, ms: float) -> Iterator[None]:
    scratch = board.memory["scratch"]
    scratch["work_limit"] = scratch["work"] + int(ms * STEPS_A_MS)
    try:
        yield
    finally:
        scratch["work_limit"] = L.NO_LIMIT


@contextmanager
def sketching(board: Board, on: bool = True) -> Iterator[None]:
    """Gains taken inside are quick, and first-order."""
    scratch = board.memory["scratch"]
    before = bool(scratch["sketching"])
    scratch["sketching"] = before or on
    try:
        yield
    finally:
        scratch["sketching"] = before


def is_simplified(board: Board) -> bool:
    return bool(board.memory["scratch"]["lean"])


def survey_within(board: Board, ms: float, hurried: Callable[[], bool] = lambda: False) -> Survey:
    """Lowers the board's detail, for this and every later value, until a survey takes no more than that."""
    scratch = board.memory["scratch"]
    for lean, depth in LESSER_DETAIL if board.catalog.model == "full" else ():
        with limited(board, ms / 8 if hurried() else ms):
            survey = board.survey()
        if scratch["surveyed"]:
            return survey
        scratch["lean"], scratch["depth"] = lean, min(depth, scratch["depth"])
        undo.new_epoch(board.world)
    return board.survey()
