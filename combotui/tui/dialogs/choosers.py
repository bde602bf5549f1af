"""Screens that open over the board: a page of text, the reference, the commands, the heirlooms and the list of runs."""

import time
from pathlib import Path
from typing import ClassVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from combotui.catalog.catalog import Catalog, Entry
from combotui.catalog.items import Item
from combotui.formats.advice import Option
from combotui.formats.review import milestone_name
from combotui.live.archive import Listing
from combotui.tui import palette
from combotui.tui.dialogs import pages
from combotui.tui.dialogs.dialog import Dialog, SearchDialog, matching, unaccented
from combotui.tui.keys import Command
from combotui.tui.widgets import item_lines
from combotui.tui.widgets.lines import DIM, line


class Page(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,question_mark,d,C,B,P,W,Y", "dismiss", "Close")]

    def __init__(self, title: str, body: RenderableType | Content) -> None:
        super().__init__()
        self._heading, self._body = title, body

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as box:
            box.border_title, box.border_subtitle = Content(self._heading), Content("esc closes")
            yield Static(self._body, markup=False)


class Reference(SearchDialog[Entry]):
    """Fuzzy search over the buildings and items. Choosing one tries it."""

    def __init__(self, catalog: Catalog, first: Entry | None) -> None:
        super().__init__()
        self.catalog, self.first, self._about = catalog, first, Static(id="entry", markup=False)
        unripe = {catalog.placed_as(entry).index for entry in catalog.entries if catalog.placed_as(entry) is not entry}
        self._all = sorted((entry for entry in catalog.entries if entry.index not in unripe), key=lambda e: e.label)
        self._all += sorted((i for i in catalog.items.entries if i.facts.group != "pack"), key=lambda item: item.label)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = (
                Content("Buildings and items"),
                Content("enter tries it, esc closes"),
            )
            yield Input(placeholder="Type a name, a category or a sort of item", compact=True)
            with Horizontal():
                yield OptionList(id="found", compact=True)
                yield self._about

    def find(self, query: str) -> list[Entry]:
        match = matching(query)

        def score(entry: Entry) -> float:
            sorts = (
                [entry.facts.group]
                if isinstance(entry, Item)
                else map(self.catalog.category_name, entry.piece.categories)
            )
            in_category = any(unaccented(query) in unaccented(sort) for sort in sorts)
            return max(match(entry.label), match(entry.name) / 2) or 1e-3 * in_category

        found = sorted(filter(score, self._all), key=lambda e: (-score(e), len(e.label))) if query else self._all
        if not found:
            self._about.update(line(("Nothing matches.", DIM)))
        return found

    def row(self, choice: Entry) -> Content:
        return line((choice.glyph or "  ", palette.letters(choice)), " ", choice.label)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index < len(self.found):
            self._about.update(pages.entry(self.catalog, self.found[event.option_index]))


class Commands(SearchDialog[Command]):
    """Any action, by name."""

    def __init__(self, commands: list[Command]) -> None:
        super().__init__()
        self._all = commands

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = Content("Commands"), Content("enter does it, esc closes")
            yield Input(placeholder="Type what you want to do", compact=True)
            yield OptionList(id="ranked", compact=True)

    def find(self, query: str) -> list[Command]:
        match = matching(query)
        found = (command for command in self._all if not query or match(command.description))
        return sorted(found, key=lambda command: -match(command.description))

    def row(self, choice: Command) -> Content:
        return line(choice.description, (f"  Key: {choice.keys}", DIM) if choice.keys else None)


class Heirlooms(Dialog[int]):
    """What each heirloom earns. Choosing one tries the run without it or, in practice, sells it."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,o", "dismiss", "Close")]

    def __init__(self, catalog: Catalog, held: tuple[Option, ...], sells: bool = False) -> None:
        super().__init__()
        self.catalog, self._held, self._sells = catalog, held, sells
        self._about = Static(id="about", markup=False)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            effect = "sells it" if self._sells else "tries dropping it"
            box.border_title, box.border_subtitle = Content("Heirlooms"), Content(f"enter {effect}, esc closes")
            yield Static(item_lines.HEIRLOOM_HEADINGS, markup=False)
            yield OptionList(*map(item_lines.heirloom_row, self._held), id="held", compact=True)
            yield self._about

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        held = self._held[event.option_index]
        lines = [pages.entry(self.catalog, self.catalog.items[held.tag]), *map(Content, held.notes)]
        lines += [Content(f"Selling it now: {held.behind}.")] * bool(held.behind)
        self._about.update(Content("\n").join(lines))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


class RunList(Dialog[Path]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "app.quit", "Quit")]

    def __init__(self, listings: list[Listing]) -> None:
        super().__init__()
        self._listings = listings

    def compose(self) -> ComposeResult:
        width = 2 + max((len(run.result) for run in self._listings), default=0)
        rows = (
            line(
                (time.strftime("%Y-%m-%d %H:%M  ", time.localtime(run.time)), DIM),
                Content.styled(milestone_name(run.summary.milestone), "bold").truncate(20, pad=True),
                run.result.ljust(width),
                ("sample, " * run.sample + "simulated" * run.summary.simulated, DIM),
            )
            for run in self._listings
        )
        runs = OptionList(*rows, classes="dialog")
        runs.border_title, runs.border_subtitle = Content("Runs"), Content("enter opens, esc quits")
        yield runs

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._listings[event.option_index].path)
