"""How far the compiler has got, for whoever draws a bar."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

USUAL_SECONDS = 7

_listeners: list[Callable[[float], object]] = []


@contextmanager
def reporting_to(listener: Callable[[float], object]) -> Iterator[None]:
    """The listener gets the share done, from another thread. Where nothing is compiled it is never called."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def _report(share: float) -> None:
    for listener in list(_listeners):
        listener(share)


@contextmanager
def by_the_clock() -> Iterator[None]:
    """The compiler says nothing until it has done, so the share is a guess, which slows as it nears the whole."""
    start, done = time.monotonic(), threading.Event()

    def tick() -> None:
        while not done.wait(0.2):
            _report(0.99 * math.tanh(1.3 * (time.monotonic() - start) / USUAL_SECONDS))

    _report(0.0)
    (clock := threading.Thread(target=tick, daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        clock.join()
        _report(1.0)
