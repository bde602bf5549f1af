"""The threads that play rollouts, each on a board of its own. No result depends on which thread played it."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import nullcontext
from typing import NamedTuple, Self

import numpy as np

from combotui.engine.rollout.job import Job, Results
from combotui.engine.rollout.rollouts import play_rollouts
from combotui.game.action import Action
from combotui.game.board import Board
from combotui.planner.search.deck import Cancelled
from combotui.planner.search.lines import trade

MOST_THREADS = 8
# Seconds between two looks at whether the work is still wanted.
WATCH = 0.004


def usual_threads() -> int:
    """A core is left to the game, where there are more than two."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(MOST_THREADS, cores - (cores > 2))


class Care(NamedTuple):
    hasty: bool = True
    idle_weeks: int = 16


class Batch(NamedTuple):
    job: Job
    trades: tuple[Action, ...]  # played on the board first
    first: int
    step: int  # between the numbers of its rollouts
    results: Results


class _Worker:
    def __init__(self, model: Board, job: Job) -> None:
        self.board = board = Board(model.rulebook, model.state)
        for detail in "lean", "depth":
            board.scratch[detail] = model.scratch[detail]
        board.run["rate"] = board.survey().week
        self.notes = np.array([job.notes])[0]
        self._space = {"actions": job.actions.copy(), "clocks": job.clocks.copy(), "heat": job.heat.copy()}

    def play(self, batch: Batch, care: Care) -> float:
        """Returns the milliseconds of work that the rollouts took."""
        board, job = self.board, batch.job
        for name in "looks_beyond", "plays_on", "standing", "redraws", "head_start", "overlooked":
            self.notes[name] = job.notes[name]
        job = job._replace(hand=job.hand.copy(), notes=self.notes, **self._space)
        with board.trial() if batch.trades else nullcontext():
            trade(board, batch.trades, job.seed)
            start = board.work_done
            self.notes["hasty"], self.notes["idle_weeks"] = care
            with board.roughly():
                play_rollouts(board.world, job, batch.first, batch.step, batch.results)
            return board.work_done - start


class WorkerPool:
    def __init__(self, board: Board, threads: int | None, cancelled: Callable[[], bool]) -> None:
        self._board, self._cancelled, self.care = board, cancelled, Care()
        self._workers: list[_Worker | None] = [None] * (threads or usual_threads())

    def __enter__(self) -> Self:
        self._pool = ThreadPoolExecutor(len(self._workers), "combotui-rollouts")
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()

    def _work(self, number: int, batches: deque[Batch]) -> float:
        spent = 0.0
        while True:
            try:
                batch = batches.popleft()
            except IndexError:
                return spent
            worker = self._workers[number] = self._workers[number] or _Worker(self._board, batch.job)
            spent += worker.play(batch, self.care)

    def play(self, batches: list[Batch]) -> float:
        """Fills in their results, and returns the milliseconds of work that it took."""
        waiting = deque(batches)
        tasks = [self._pool.submit(self._work, n, waiting) for n in range(min(len(self._workers), len(batches)))]
        try:
            while wait(tasks, WATCH).not_done and not self._cancelled():
                pass
            if self._cancelled():
                raise Cancelled
            return sum(task.result() for task in tasks)
        except BaseException:
            waiting.clear()
            for worker in filter(None, self._workers):
                worker.notes["abandoned"] = True
            raise
