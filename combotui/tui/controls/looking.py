"""The keys that change only what is looked at."""

from combotui.live.archive import Snapshot
from combotui.tui.controls.control import Control
from combotui.tui.controls.what_if import WhatIf
from combotui.tui.dialogs import pages, rankings
from combotui.tui.dialogs.build import build_page
from combotui.tui.dialogs.changes import changes_page
from combotui.tui.dialogs.choosers import Page
from combotui.tui.dialogs.council import council
from combotui.tui.dialogs.pace import pace_page
from combotui.tui.dialogs.side_by_side import side_by_side
from combotui.tui.workers import messages

WIDEST_PAGE, PAGE_MARGIN = 112, 5  # as app.tcss has them, with a scroll bar
WIDEST_TABLE = 84  # past which a figure is too far from its name


class Looking(Control):
    def __init__(self, what_if: WhatIf) -> None:
        super().__init__(what_if)
        self._what_if = what_if

    def move(self, dx: int, dy: int) -> None:
        self.view.point_at((self.view.cursor[0] + dx, self.view.cursor[1] + dy))

    def card(self, row: int) -> None:
        """By its place in the table."""
        self.view.following = False
        if row < len(order := self.view.order):
            self.view.select(order[row])

    def next_card(self) -> None:
        self.card((self.view.selected_row + 1) % max(1, len(self.view.options)))

    def best_tile(self, by: int) -> None:
        view, marks = self.view, self.view.marks
        if marks:
            view.point_at(marks[(marks.index(view.cursor) + by) % len(marks)] if view.cursor in marks else marks[0])

    def advised(self) -> None:
        self.view.follow_advice()

    def cycle_map(self) -> None:
        view = self.view
        view.map_kind = "weekly" if view.map_kind == "value" else "off" if view.map_kind == "weekly" else "value"

    def toggle_advice(self) -> None:
        self.view.hidden ^= True
        if self.view.option is None and self.view.hidden:
            self.view.select(0)
        elif self.view.retrying and not self.view.hidden:
            self.view.follow_advice()

    def zoom(self) -> None:
        self.view.zoomed ^= True

    def earners(self) -> None:
        view = self.view
        if view.catalog and view.state:
            self.threads.tally(view.catalog, view.state, view.frames[: None if view.step is None else view.step + 1])

    def build(self) -> None:
        if self.view.catalog and self.view.state:
            self.threads.survey(self.view.catalog, self.view.state)

    def on_surveyed(self, message: messages.Surveyed) -> None:
        if message.state is self.view.state and self.screen.is_active:
            self.open(Page("My build", build_page(message.build, self._page_width)))

    def on_tallied(self, message: messages.Tallied) -> None:
        if message.state is self.view.state and self.screen.is_active:
            found = message.earners
            ranking = rankings.earners(found, message.so_far)
            self.open(ranking, lambda row: self.view.point_at(found[row].best) if found[row:] else None)

    def changes(self) -> None:
        view = self.view
        if view.catalog and view.state and (before := view.real if view.plays else view.step_before()):
            advice = None if view.hidden or view.plays else view.advice
            self.threads.compare(before, Snapshot(view.catalog, view.state, advice))
        else:
            self.say("There is no earlier step to compare with.")

    def on_compared(self, message: messages.Compared) -> None:
        if message.now.state is self.view.state and self.screen.is_active:
            self.open(Page("Since the last step", changes_page(message, min(pages.WIDTH, self._page_width))))

    def pace(self) -> None:
        view = self.view
        if view.state and view.advice and not view.hidden:
            self.open(Page("Pace", pace_page(view.state, view.advice, self._page_width)))

    @property
    def _page_width(self) -> int:
        return min(self.screen.size.width, WIDEST_PAGE) - PAGE_MARGIN

    def why(self) -> None:
        if page := side_by_side(self.view, min(WIDEST_TABLE, self._page_width)):
            self.open(Page("Side by side", page))
        elif self.view.advice and self.view.advice.provisional:
            self.say("The moves are still being played out.")
        else:
            self.say("No two moves have been played out here.")

    def details(self) -> None:
        self.open(Page("Details", pages.details(self.view)))

    def council(self) -> None:
        if self.view.catalog and self.view.state:
            self.open(Page("The council", council(self.view.catalog, self.view.state, self._page_width)))

    def reference(self) -> None:
        view = self.view
        if view.catalog and view.state:
            item = view.catalog.items.find(view.option.tag) if view.option and view.option.group else None
            shown = view.state.board.standing().get(view.cursor) or view.option
            self._what_if.any_entry(item or (view.catalog.find(shown.tag) if shown else None))
