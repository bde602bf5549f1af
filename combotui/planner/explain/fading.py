"""A weekly delta is of today's board. This plays some weeks, to see how much of a large one is left."""

from functools import cache

import numpy as np

from combotui.catalog.descriptions import running_out
from combotui.formats.advice import Advice, Option, Removal
from combotui.game.action import Action
from combotui.game.board import Board
from combotui.game.moves import play_on_tiles
from combotui.text.wording import signed

WEEKS = 8
LARGE = 0.1  # of the board's income
FADES_TO = 0.5  # of the weekly delta
WORK_MS, FEWEST_PLAYS, MOST_PLAYS = 30, 2, 6  # for each move


class _Later:
    def __init__(self, board: Board) -> None:
        self._board, self._rate = board, cache(self._play)
        start = board.work_done
        self._rate(None, 0)
        self._plays = min(MOST_PLAYS, int(WORK_MS / (board.work_done - start + 1e-3)))

    def _play(self, action: Action | None, seed: int) -> float:
        """The board's rate by then."""
        board = self._board
        with board.trial():
            board.seed(seed)
            board.set_weeks(2 * WEEKS)
            board.run["plays_on"] = True
            if action:
                play_on_tiles(board, action)
            for _ in range(WEEKS):
                board.act("week-end")
            return board.survey().week

    def fading(self, action: Action, weekly: float) -> str | None:
        if self._plays < FEWEST_PLAYS:
            return None
        gains = np.array([self._rate(action, n) - self._rate(None, n) for n in range(self._plays)])
        if (gains / weekly).mean() + (gains / weekly).std() > FADES_TO:
            return None
        entry = self._board.catalog[action.tag or 0] if action.kind in ("place", "blueprint") else None
        cause = f", as it {how}" if entry and weekly > 0 and (how := running_out(entry)) else ""
        return f"its {signed(weekly)}/wk comes to about {signed(gains.mean())} within {WEEKS} weeks{cause}"


def with_fading(board: Board, advice: Advice) -> Advice:
    later = cache(lambda: _Later(board))

    def noted(row: Option | Removal, action: Action) -> dict[str, str | None]:
        is_large = action.tiles and abs(row.weekly_delta or 0) > LARGE * advice.week + 1
        return {"fades": later().fading(action, row.weekly_delta or 0) if is_large else None}

    options = list(advice.options)
    for place, option in enumerate(options):
        kind, index = advice.source(place)
        if kind in ("place", "blueprint", "use"):
            options[place] = option.model_copy(update=noted(option, Action(kind, option.tag, option.tiles, index)))
    if removal := advice.removal:
        removal = removal.model_copy(update=noted(removal, Action("remove", removal.tag, ((removal.x, removal.y),))))
    if later.cache_info().currsize:
        board.survey()  # later estimates go by the last one
    return advice.with_options(options).model_copy(update={"removal": removal})
