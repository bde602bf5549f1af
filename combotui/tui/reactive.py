"""State that knows who has read it, so that nobody has to remember what to repaint.

Textual's own reactives compare whole values and name each watcher by hand, which does not suit an advice.
"""

from collections.abc import Callable
from typing import Any


class Reactive:
    """A reaction runs again, at the next `react`, once any field that it read has been set to something else."""

    _reads: set[str]  # by the reaction that is running

    def __init__(self) -> None:
        object.__setattr__(self, "_reads", set())
        self._changed: set[str] = set()
        self._reactions: dict[Callable[[], object], set[str]] = {}
        self.on_first_change: Callable[[], object] = lambda: None

    def __getattribute__(self, name: str) -> Any:
        object.__getattribute__(self, "_reads").add(name)
        return object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        old = vars(self).get(name, getattr(type(self), name, value))
        object.__setattr__(self, name, value)
        if old is not value and name != "_reads" and not (isinstance(value, str | float | int) and value == old):
            if not self._changed:
                self.on_first_change()
            self._changed.add(name)

    def watch(self, reaction: Callable[[], object]) -> None:
        """Runs it now."""
        self._reactions[reaction] = self._reads = set()
        reaction()
        self._reads = set()

    def react(self) -> None:
        """In the order in which they were first watched."""
        changed = self._changed.copy()
        self._changed.clear()
        for reaction, reads in list(self._reactions.items()):
            if reads & changed:
                self.watch(reaction)
