"""A background thread with a short queue.

Textual's own thread workers hold up exit until they return, and compiling the engine cannot be interrupted.
"""

import threading
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

Job = TypeVar("Job")


class Worker(Generic[Job]):
    """When more than `backlog` jobs wait, the oldest is dropped."""

    def __init__(self, work: Callable[[Job], None], on_fault: Callable[[Exception], object], backlog: int = 1) -> None:
        self._work, self._on_fault = work, on_fault
        self._jobs: deque[Job] = deque(maxlen=backlog)
        self._changed = threading.Condition()
        self.running = self._stopped = False
        threading.Thread(target=self._run, name="combotui-worker", daemon=True).start()

    def submit(self, job: Job, keep: Callable[[Job], bool] = lambda job: True) -> None:
        """Queues a job, and drops those still waiting that are not worth keeping."""
        with self._changed:
            kept = [*filter(keep, self._jobs), job]
            self._jobs.clear()
            self._jobs.extend(kept)
            self._changed.notify()

    def superseded(self) -> bool:
        return bool(self._jobs) or self._stopped

    @property
    def busy(self) -> bool:
        with self._changed:
            return self.running or bool(self._jobs)

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify()

    def _run(self) -> None:
        while True:
            with self._changed:
                self.running = False
                self._changed.wait_for(self.superseded)
                if self._stopped:
                    return
                job, self.running = self._jobs.popleft(), True
            try:
                self._work(job)
            except Exception as error:  # one bad job must not end all later advice
                self._on_fault(error)
