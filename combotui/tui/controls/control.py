"""What every control shares."""

from collections.abc import Callable
from typing import Protocol

from textual.screen import Screen

from combotui.tui.dialogs.dialog import Choice, Dialog
from combotui.tui.view import View
from combotui.tui.workers.threads import BackgroundThreads

ROOM_FOR_NOTICES = 30  # rows


class Host(Protocol):
    """The main screen, or another control of it."""

    @property
    def screen(self) -> Screen[object]: ...

    view: View
    threads: BackgroundThreads


class Control:
    def __init__(self, host: Host) -> None:
        self.screen, self.view, self.threads = host.screen, host.view, host.threads
        self._said = ""

    def say(self, text: str) -> None:
        if self.screen.size.height < ROOM_FOR_NOTICES or text == self._said:
            self.screen.app.clear_notifications()  # or a pile of them hides the table
        self._said = text
        self.screen.notify(text, markup=False, timeout=3 + len(text) / 25)

    def open(self, dialog: Dialog[Choice], then: Callable[[Choice], object] = lambda choice: None) -> None:
        """Not over another, which a slow answer or a quick key could ask for. `then` is for a choice that is made."""

        def closed(choice: Choice | None) -> None:
            if choice is not None:
                then(choice)

        if self.screen.app.screen is self.screen:
            self.screen.app.push_screen(dialog, closed)
