"""The screen's background threads. Each imports the planner on first use, so the board never waits for it."""

import gc
import itertools
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from typing import TYPE_CHECKING

from textual.message import Message

from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import rulebook_for
from combotui.formats.state import Spot, State
from combotui.game.action import Action
from combotui.jit.progress import reporting_to
from combotui.live.archive import Frame, Run, Snapshot
from combotui.live.log import report_fault
from combotui.live.recorder import Recorder
from combotui.planner.strategy import Strategy
from combotui.tui.workers.messages import (
    Compared,
    Compiling,
    Explained,
    Failed,
    Graded,
    OwnMove,
    Pooled,
    Post,
    Request,
    Retried,
    Reviewed,
    Reviewing,
    Surveyed,
    Tallied,
    Troubled,
)
from combotui.tui.workers.worker import Worker

if TYPE_CHECKING:
    from combotui.planner.explain.tiles import Explainer
    from combotui.planner.grading import Grader
    from combotui.review.earnings import Ledger
    from combotui.tui.workers.analyst import Analyst

# Real states that may wait for advice. Each is needed for the draw mean, but the newest matters most.
BACKLOG = 4

Question = tuple[Catalog, State, Spot, Action | None]


@cache
def _freeze_the_heap() -> None:
    # A full collection would otherwise walk all of Textual, and stall the screen for a tenth of a second.
    gc.collect()
    gc.freeze()


def _explainer(catalog: Catalog, state: State) -> "Explainer":
    from combotui.planner.explain.tiles import Explainer

    return Explainer(rulebook_for(catalog), state)


class BackgroundThreads:
    def __init__(self, strategy: Strategy, recorder: Recorder | None, post: Post) -> None:
        self._strategy, self._recorder, self._post = strategy, recorder, post
        self._analyst: Analyst | None = None
        self._explainer: tuple[Catalog, State, Explainer] | None = None
        self._advising: Worker[Request] = Worker(self._advise, self._fault, BACKLOG)
        self._explaining: Worker[Question] = Worker(self._explain, self._fault)
        self._reviewing: Worker[tuple[Frame, ...]] = Worker(self._review, self._fault)
        self._errands: Worker[Callable[[], Message]] = Worker(self._run_errand, self._fault)
        self._grading: Worker[OwnMove] = Worker(self._grade, self._fault)
        self._grader: tuple[Snapshot, Grader] | None = None
        self._ledger: Ledger | None = None
        self._workers = self._advising, self._explaining, self._reviewing, self._errands, self._grading
        self._listening = ExitStack()
        self._listening.enter_context(reporting_to(lambda share: post(Compiling(share))))

    def advise(self, request: Request) -> None:
        self._advising.submit(request, keep=lambda waiting: waiting.real)

    def explain(self, question: Question) -> None:
        self._explaining.submit(question)

    def review(self, frames: tuple[Frame, ...]) -> None:
        self._reviewing.submit(frames)

    def rate(self, catalog: Catalog, state: State, move: Action) -> None:
        def errand() -> Message:
            from combotui.review.chance_lost import Played
            from combotui.review.rater import Rater

            rater = Rater(self._strategy, self._errands.superseded)
            return Retried(state, rater.move(catalog, state, Played(move, all_copies=True)))

        self._errands.submit(errand)

    def list_pool(self, catalog: Catalog, state: State) -> None:
        def errand() -> Message:
            from combotui.planner.pool_rows import pool_rows

            return Pooled(state, pool_rows(_explainer(catalog, state).board))

        self._errands.submit(errand)

    def grade(self, move: OwnMove) -> None:
        if self._strategy.planner == "search":
            self._grading.submit(move)

    def survey(self, catalog: Catalog, state: State) -> None:
        def errand() -> Message:
            from combotui.planner.explain.build import build

            return Surveyed(state, build(_explainer(catalog, state).board))

        self._errands.submit(errand)

    def compare(self, before: Snapshot, now: Snapshot) -> None:
        def errand() -> Message:
            from combotui.review.income import incomes_through_a_step

            return Compared(before, now, incomes_through_a_step(before, now))

        self._errands.submit(errand)

    def tally(self, catalog: Catalog, state: State, frames: tuple[Frame, ...]) -> None:
        """`frames` led to the state."""

        def errand() -> Message:
            from combotui.planner.explain.build import earnings
            from combotui.review.earnings import Ledger

            self._ledger = self._ledger or Ledger()
            return Tallied(state, earnings(_explainer(catalog, state).board).earners, self._ledger.so_far(frames))

        self._errands.submit(errand)

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self._workers)

    def stop(self) -> None:
        self._listening.close()
        for worker in self._workers:
            worker.stop()

    def finish(self, seconds: float) -> None:
        """Gives a recording that is being written a moment to end."""
        deadline = time.monotonic() + seconds
        while self._advising.running and time.monotonic() < deadline:
            time.sleep(0.01)

    def _fault(self, error: Exception) -> None:
        self._post(Troubled(report_fault(error)))

    def _run_errand(self, errand: Callable[[], Message]) -> None:
        message = errand()
        if not self._errands.superseded():
            self._post(message)

    def _advise(self, request: Request) -> None:
        from combotui.tui.workers.analyst import Analyst

        self._analyst = self._analyst or Analyst(self._strategy, self._recorder, self._post, self._advising.superseded)
        try:
            self._analyst.answer(request)
        except Exception as error:
            self._post(Failed(request, report_fault(error)))
        if not self._advising.superseded():
            _freeze_the_heap()

    def _explain(self, question: Question) -> None:
        catalog, state, spot, move = question
        if self._explainer is None or self._explainer[0] is not catalog or self._explainer[1] is not state:
            self._explainer = catalog, state, _explainer(catalog, state)
        self._post(Explained(state, self._explainer[2].why(spot, move)))

    def _grade(self, move: OwnMove) -> None:
        from combotui.planner.advisor import Advisor
        from combotui.planner.grading import Grader

        real = move.snapshot
        if self._grader is None or self._grader[0] is not real:
            self._grader = real, Grader(Advisor(real.catalog, self._strategy), real.state, real.advice)
        if not self._grading.superseded():
            grader = self._grader[1]
            self._post(Graded(move, grader.of_play(move.play) if move.play else grader.of_trials(move.trials)))

    def _review(self, frames: tuple[Frame, ...]) -> None:
        from combotui.review.reviewer import review_run

        done, cancelled = itertools.count(), self._reviewing.superseded
        found = review_run(
            Run("", list(frames)), self._strategy, lambda: self._post(Reviewing(next(done) / len(frames))), cancelled
        )
        if not cancelled():
            self._post(Reviewed(found, frames))
