"""Asks for the amount of the quest that is held."""

import re
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input, Static

from combotui.tui.dialogs.dialog import Dialog
from combotui.tui.widgets.lines import DIM, line

LONGEST = 15


class QuestAmount(Dialog[int]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Close")]

    def __init__(self, task: str) -> None:
        super().__init__()
        self._note = Static(line(("So far taken as: ", DIM), task), markup=False)
        self._box = Input(placeholder="The number that the game asks for", max_length=LONGEST, compact=True)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = Content("The quest's amount"), Content("enter sets it, esc closes")
            yield self._box
            yield self._note

    def on_mount(self) -> None:
        self._box.cursor_blink = False
        self.set_focus(self._box)  # before the next key, which may be waiting already

    def on_input_submitted(self, event: Input.Submitted) -> None:
        typed = event.value.strip()
        # Thousands may be set apart in any of the usual ways.
        if re.fullmatch(r"[1-9][0-9]*|[1-9][0-9]{0,2}([,. ][0-9]{3})+", typed):
            self.dismiss(int(re.sub(r"[,. ]", "", typed)))
        else:
            self._note.update(line(("Type a whole number above 0.", "$text-warning")))
