"""Screens that open over the board: a page of text, the reference, the heirlooms, and the list of runs."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from rich.console import RenderableType
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.fuzzy import Matcher
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from combotui.formats.advice import Option
from combotui.formats.review import milestone_name
from combotui.game._items import Item
from combotui.game.catalog import Catalog, Entry
from combotui.live.archive import Listing
from combotui.tui import palette
from combotui.tui._screens import pages
from combotui.tui._widgets import item_lines
from combotui.tui._widgets.lines import DIM, line


class Page(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,question_mark,d,v", "dismiss", "Close")]

    def __init__(self, title: str, body: RenderableType | Content) -> None:
        super().__init__()
        self._heading, self._body = title, body

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as box:
            box.border_title, box.border_subtitle = Content(self._heading), Content("esc closes")
            yield Static(self._body, markup=False)


class Reference(ModalScreen[Entry]):
    """Fuzzy search over the buildings and items. Choosing one tries it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Close"),
        Binding("down", "shift(1)", show=False),
        Binding("up", "shift(-1)", show=False),
    ]

    def __init__(self, catalog: Catalog, first: Entry | None) -> None:
        super().__init__()
        self.catalog, self._first = catalog, first
        unripe = {catalog.placed_as(entry).index for entry in catalog.entries if catalog.placed_as(entry) is not entry}
        self._all = sorted((entry for entry in catalog.entries if entry.index not in unripe), key=lambda e: e.label)
        self._all += sorted((i for i in catalog._items.entries if i.facts.group != "pack"), key=lambda item: item.label)
        self._found = self._all

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = (
                Content("Buildings and items"),
                Content("enter tries it, esc closes"),
            )
            yield Input(placeholder="Type a name, a category or a sort of item", compact=True)
            with Horizontal():
                yield OptionList(id="found", compact=True)
                yield Static(id="entry", markup=False)

    def on_mount(self) -> None:
        self.query_one(Input).cursor_blink = False
        self._search("")

    def _search(self, query: str) -> None:
        match: Callable[[str], float] = Matcher(query).match

        def score(entry: Entry) -> float:
            sorts = (
                [entry.facts.group]
                if isinstance(entry, Item)
                else map(self.catalog.category_name, entry.piece.categories)
            )
            in_category = any(query.lower() in sort.lower() for sort in sorts)
            starts = entry.label.lower().startswith(query[:1].lower())
            return max(match(entry.label), match(entry.name)) * (1 + starts) or 1e-3 * in_category

        self._found = sorted(filter(score, self._all), key=lambda e: (-score(e), len(e.label))) if query else self._all
        found = self.query_one(OptionList)
        found.set_options(
            line((entry.glyph or "  ", palette.letters(entry)), " ", entry.label) for entry in self._found
        )
        if self._found:
            found.highlighted = self._found.index(self._first) if not query and self._first in self._found else 0
        else:
            self.query_one("#entry", Static).update(line(("Nothing matches.", DIM)))

    def on_input_changed(self, event: Input.Changed) -> None:
        self._search(event.value.strip()[:24])

    def action_shift(self, by: int) -> None:
        found = self.query_one(OptionList)
        if self._found:
            found.highlighted = ((found.highlighted or 0) + by) % len(self._found)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index < len(self._found):
            self.query_one("#entry", Static).update(pages.entry(self.catalog, self._found[event.option_index]))

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def _choose(self) -> None:
        if (index := self.query_one(OptionList).highlighted) is not None and self.is_current:
            self.dismiss(self._found[index])


class Heirlooms(ModalScreen[int]):
    """What each heirloom earns. Choosing one tries the run without it or, in practice, sells it."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,o", "dismiss", "Close")]

    def __init__(self, catalog: Catalog, held: tuple[Option, ...], sells: bool = False) -> None:
        super().__init__()
        self.catalog, self._held, self._sells = catalog, held, sells

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            deed = "sells it" if self._sells else "tries dropping it"
            box.border_title, box.border_subtitle = Content("Heirlooms"), Content(f"enter {deed}, esc closes")
            yield Static(item_lines.HEIRLOOM_HEADINGS, markup=False)
            yield OptionList(*map(item_lines.heirloom_row, self._held), id="held", compact=True)
            yield Static(id="about", markup=False)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        held = self._held[event.option_index]
        lines = [pages.entry(self.catalog, self.catalog._items[held.tag]), *map(Content, held.notes)]
        self.query_one("#about", Static).update(Content("\n").join(lines))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.is_current:
            self.dismiss(event.option_index)


class RunList(ModalScreen[Path]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "app.quit", "Quit")]

    def __init__(self, listings: list[Listing]) -> None:
        super().__init__()
        self._listings = listings

    def compose(self) -> ComposeResult:
        rows = (
            line(
                (time.strftime("%Y-%m-%d %H:%M  ", time.localtime(run.time)), DIM),
                Content.styled(milestone_name(run.summary.milestone), "bold").truncate(20, pad=True),
                f"{run.result:<23}",
                ("sample, " * run.sample + "simulated" * run.summary.simulated, DIM),
            )
            for run in self._listings
        )
        runs = OptionList(*rows, classes="dialog")
        runs.border_title, runs.border_subtitle = Content("Runs"), Content("enter opens, esc quits")
        yield runs

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._listings[event.option_index].path)
