"""0.1.0's search, as a question put to today's."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from combotui.formats.advice import Removal
from combotui.game._kernels import layout as L
from combotui.game.board import Board
from combotui.planner._report.landmarks import Landmarks
from combotui.planner._report.options import removals
from combotui.planner._search import search
from combotui.planner._search.course import POINTS_WEIGHT as POINTS_WEIGHT
from combotui.planner._search.deck import Cancelled as Cancelled
from combotui.planner._search.race import ROUNDS as ROUNDS
from combotui.planner._search.runner import NEAR_TIE
from combotui.planner._search.runner import Step as Step
from combotui.planner._search.verdict import SAFE as SAFE
from combotui.planner._search.verdict import TYPICAL_WEEKS as TYPICAL_WEEKS
from combotui.planner._search.verdict import Judgement as Judgement
from combotui.planner._search.verdict import Verdict as Verdict
from combotui.planner.draws import History
from combotui.planner.plans import Prospect
from combotui.planner.strategy import Strategy

WORTH_A_CARD, SAFETY_WEIGHT, BATCH, BATCH_SHARE = NEAR_TIE, 4.0, 32, 0.005


def default_effort(board: Board) -> int:
    active = int(board.memory["board"]["members"][L.ACTORS])
    simple = board.catalog.model == "simple"
    return max(200, int(330_000 / (20 + active / 3) if simple else 50_000 / (20 + active + active**2 / 400)))


@dataclass(eq=False)
class Runner:
    """Its results are those of `roll_out`."""

    step: Step
    after: Step | None = None
    results: L.FloatRows = field(default_factory=lambda: np.empty((0, 4)))

    @property
    def cleared(self) -> L.Floats:
        cleared: L.Floats = np.isfinite(self.results[:, 2]).astype(float)
        return cleared

    @property
    def chance(self) -> float:
        return float(self.cleared.mean())


class Search(search.Search):
    def __init__(
        self,
        board: Board,
        seen: Iterable[int | str],
        strategy: Strategy,
        effort_factor: int,
        cancelled: Callable[[], bool],
    ) -> None:
        super().__init__(board, History(seen=frozenset(seen)), strategy, effort_factor, cancelled)
        self.seen, self.milestone, self.played, self.safe = seen, board.state.milestone, 0, False
        self.needed = self.milestone.target - self.milestone.score
        self.effort = (strategy.effort or default_effort(board)) * effort_factor * min(1.0, TYPICAL_WEEKS / board.weeks)

    def run(
        self, prospects: list[Prospect], first: Step, by_mean: bool, unrated: list[str], removal: int | None = None
    ) -> Verdict | None:
        found = self.answer(
            search.Question(prospects, (first,), by_mean, unrated, () if removal is None else [removal])
        )
        if found:
            self.played, self.safe = self.course.played, found.forecast["aim"] == "lasting income"
            self.bars, self.heat = self.course.job.reroll_thresholds, self.course.job.heat
        return found


def best_removal(board: Board, landmarks: Landmarks) -> Removal | None:
    return next((removal for removal in removals(board, landmarks).values() if removal.value > 0), None)
