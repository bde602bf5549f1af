"""How far the compiler has got, for whoever draws a bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from combotui.jit.callgraph import Kernel

# Optimising an entry point, against translating as much code.
OPTIMISING_COST = 0.3

_listeners: list[Callable[[float], object]] = []


@contextmanager
def reporting_to(listener: Callable[[float], object]) -> Iterator[None]:
    """The listener gets the share done, from whichever thread compiles. With a warm cache it is never called."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


class Workload:
    """Translating each kernel once, and optimising each entry point."""

    def __init__(self) -> None:
        self._costs: dict[tuple[str, Kernel], float] = {}
        self._done: set[tuple[str, Kernel]] = set()

    def expect(self, entries: list[Kernel]) -> None:
        for entry in entries:
            reach = entry.reach()
            self._costs |= {("translate", kernel): kernel.size for kernel in reach[1:]}
            self._costs["optimise", entry] = entry.size + OPTIMISING_COST * sum(kernel.size for kernel in reach)
        self._report()

    def translated(self, kernel: Kernel) -> None:
        self._done.add(("translate", kernel))
        self._report()

    def optimised(self, entry: Kernel) -> None:
        self._done |= {("optimise", entry), *(("translate", kernel) for kernel in entry.reach()[1:])}
        self._report()

    def _report(self) -> None:
        left = sum(cost for step, cost in self._costs.items() if step not in self._done)
        for listener in list(_listeners):
            listener(1 - left / sum(self._costs.values()))
