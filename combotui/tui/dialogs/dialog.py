"""What every dialog shares, and the search box of those that have one."""

import unicodedata
from collections.abc import Callable
from typing import ClassVar, TypeVar

from textual import on
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.fuzzy import Matcher
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList

Choice = TypeVar("Choice")

LONGEST_QUERY = 24
# The letters that Unicode does not take apart.
_UNMARKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})  # noqa: RUF001


def unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_UNMARKED)


def matching(query: str) -> Callable[[str], float]:
    """How well a name fits the query, whatever its accents. One with the same first letter counts double."""
    query = unaccented(query)
    match = Matcher(query).match
    return lambda name: match(plain := unaccented(name)) * (1 + plain.startswith(query[:1])) if query else 0.0


class Dialog(ModalScreen[Choice]):
    def dismiss(self, result: Choice | None = None) -> AwaitComplete:
        """Textual closes whichever screen is on top, and a quick second key can come after this one has gone."""
        return super().dismiss(result) if self.app.screen is self else AwaitComplete()


class SearchDialog(Dialog[Choice]):
    """A subclass composes an `Input` and an `OptionList`, and says what a query finds."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Close"),
        Binding("down", "shift(1)", show=False),
        Binding("up", "shift(-1)", show=False),
    ]
    found: list[Choice]
    first: Choice | None = None  # highlighted until something is typed

    def find(self, query: str) -> list[Choice]:
        raise NotImplementedError

    def row(self, choice: Choice) -> Content:
        raise NotImplementedError

    def on_mount(self) -> None:
        self._box, self._list = self.query_one(Input), self.query_one(OptionList)
        self._box.cursor_blink = False
        self.set_focus(self._box)  # before the next key, which may be waiting already
        self._search("")

    def _search(self, query: str) -> None:
        self.found = self.find(query)
        self._list.set_options(map(self.row, self.found))
        if self.found:
            self._list.highlighted = self.found.index(self.first) if not query and self.first in self.found else 0

    def on_input_changed(self, event: Input.Changed) -> None:
        self._search(event.value.strip()[:LONGEST_QUERY])

    def action_shift(self, by: int) -> None:
        if self.found:
            self._list.highlighted = ((self._list.highlighted or 0) + by) % len(self.found)

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def _choose(self) -> None:
        if self._list.highlighted is not None:
            self.dismiss(self.found[self._list.highlighted])
