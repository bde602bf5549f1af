"""What each key and click does to the main screen."""

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, Literal

from textual.binding import BindingType

from combotui import tables
from combotui.formats.review import Review
from combotui.game.catalog import Entry
from combotui.game.moves import Play
from combotui.tui import keys, messages, pages
from combotui.tui.board_view import BoardView
from combotui.tui.dialogs import Page, Reference
from combotui.tui.feeds import PracticeFeed
from combotui.tui.panel import OptionsPanel
from combotui.tui.screen import DeskScreen

THINK_FACTOR = 4
MOST_THOUGHT = 64


class MainScreen(DeskScreen, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = list(keys.BINDINGS)

    _thought = 0, 1  # the request that was last thought about, and how hard
    _after_review: Callable[[Review], None] | None = None

    # Looking

    def _looked(self, *changed: str) -> None:
        self.desk.following = False
        self.ask_why()
        self.show(*changed)

    def action_move(self, dx: int, dy: int) -> None:
        self.desk.move_to((self.desk.cursor[0] + dx, self.desk.cursor[1] + dy))
        self._looked("headline")

    def action_card(self, index: int) -> None:
        self.desk.select(index)
        self._looked()

    def action_next_card(self) -> None:
        self.action_card((self.desk.selected + 1) % max(1, len(self.desk.options)))

    def action_best_tile(self, by: int) -> None:
        desk, marks = self.desk, self.desk.marks
        if marks:
            desk.move_to(marks[(marks.index(desk.cursor) + by) % len(marks)] if desk.cursor in marks else marks[0])
            self._looked("headline")

    def action_advised(self) -> None:
        self.desk.following = True
        self.desk.follow_advice()
        self.ask_why()
        self.show()

    def action_cycle_map(self) -> None:
        desk = self.desk
        desk.map_kind = "weekly" if desk.map_kind == "value" else "off" if desk.map_kind == "weekly" else "value"
        self.show()

    def action_toggle_advice(self) -> None:
        self.desk.hidden ^= True
        self.show()

    def action_think(self) -> None:
        if self.desk.advice and self.desk.advice.planner == "search":
            factor = min(MOST_THOUGHT, THINK_FACTOR * (self._thought[1] if self._thought[0] == self.asked else 1))
            self.ask(factor)
            self._thought = self.asked, factor
            self.say(f"Thinking {factor} times as long.")
        elif self.desk.in_later_week:
            self.say("A tried card has spent the week, and the next draw is unknown, so there is nothing to search.")
        elif self.desk.advice:
            self.say("Only the search planner can think longer.")

    def on_board_view_picked(self, event: BoardView.Picked) -> None:
        self.desk.move_to(event.spot)
        self._looked("headline")
        if event.button == 3:
            self.action_try_removal()
        elif event.clicks == 2:
            self.action_play()

    def on_options_panel_picked(self, event: OptionsPanel.Picked) -> None:
        self.action_card(event.index)

    def action_help(self) -> None:
        self.app.push_screen(Page("Keys", pages.keys(self.keymap, self.size.width)))

    def action_details(self) -> None:
        self.app.push_screen(Page("Details", pages.details(self.desk)))

    def action_reference(self) -> None:
        desk = self.desk
        if desk.catalog and desk.state:
            shown = desk.state.board.standing().get(desk.cursor) or desk.option
            self.app.push_screen(
                Reference(desk.catalog, desk.catalog.find(shown.tag) if shown else None), self._try_entry
            )

    # What-if and practice

    def _set_trials(self, plays: tuple[Play, ...], undone: tuple[Play, ...] = ()) -> None:
        if self.desk.state and not self.desk.refusal:
            self.desk.plays, self.desk.undone, self.desk.following = plays, undone, False
            self.ask()

    def _try(self, play: Play | None) -> None:
        if play:
            self._set_trials((*self.desk.plays, play))

    def _for_real(self, move: Play | Literal["reroll"] | None) -> bool:
        """Plays in the practice run, if that is what is on screen."""
        if not isinstance(self.feed, PracticeFeed) or not self.desk.at_present:
            return False
        # A key pressed before the last move's board is up would act on a board that the player has not seen.
        if move and not self.feed.busy and self.desk.present and self.desk.state is self.desk.present.state:
            self.feed.play(move)
        return True

    def _try_entry(self, entry: Entry | None) -> None:
        self._try(Play("free", entry.tag, self.desk.cursor) if entry else None)

    def action_play(self) -> None:
        advised = self.desk.untouched_advice
        if advised == "remove":
            self.action_demolish()
        elif not self._for_real(Play("skip") if advised == "skip" else advised or self.desk.selected_play()):
            self.action_try_card()

    def action_try_card(self) -> None:
        self._try(self.desk.selected_play())

    def action_try_any(self) -> None:
        if self.desk.catalog:
            self.app.push_screen(Reference(self.desk.catalog, None), self._try_entry)

    def action_try_removal(self) -> None:
        self._try(Play("remove", spot=self.desk.cursor))

    def action_skip(self) -> None:
        if not self._for_real(Play("skip")):
            self._try(Play("skip"))

    def action_reroll(self) -> None:
        if not self._for_real("reroll"):
            self.say("Only a practice run can be rerolled from here.")

    def action_demolish(self) -> None:
        if not self._for_real(Play("remove", spot=self.desk.cursor)):
            self.action_try_removal()

    def action_undo(self) -> None:
        if plays := self.desk.plays:
            self._set_trials(plays[:-1], (plays[-1], *self.desk.undone))

    def action_redo(self) -> None:
        if undone := self.desk.undone:
            self._set_trials((*self.desk.plays, undone[0]), undone[1:])

    def action_clear(self) -> None:
        if self.desk.plays:
            self.look_at(self.desk.step)

    def action_bring_back(self) -> None:
        if shelved := self.desk.shelved:
            self.desk.shelved = ()
            self._set_trials(shelved)

    # History

    @property
    def _place(self) -> int:
        return len(self.desk.frames) - 1 if self.desk.step is None else self.desk.step

    def _go(self, step: int) -> None:
        last = len(self.desk.frames) - 1
        if last >= 0:
            self.look_at(None if step >= last and self.desk.mode != "replay" else min(max(step, 0), last))

    def action_step(self, by: int) -> None:
        self._go(self._place + by)

    def action_first(self) -> None:
        self._go(0)

    def action_last(self) -> None:
        self._go(len(self.desk.frames))

    def action_milestone(self, by: int) -> None:
        stages = [(frame.summary.milestone.index, frame.summary.milestone.target) for frame in self.desk.frames]
        starts = [step for step, stage in enumerate(stages) if step == 0 or stage != stages[step - 1]]
        self._go(self._nearest(starts, by, len(stages) if by > 0 else 0))

    def _nearest(self, steps: list[int], by: int, otherwise: int) -> int:
        beyond = [step for step in steps if (step - self._place) * by > 0]
        return (min if by > 0 else max)(beyond, default=otherwise)

    def _with_review(self, then: Callable[[Review], None]) -> None:
        desk = self.desk
        if desk.review and desk.mode == "replay":
            then(desk.review)
        elif desk.frames:
            self._after_review = then
            if desk.mode == "replay":
                self.say("Still reviewing the run…")
            else:
                self.engine.review(desk.frames)

    def on_reviewed(self, message: messages.Reviewed) -> None:
        if message.frames[0] is self.desk.frames[0] or len(message.frames) == 1:
            self.desk.review = message.review
            self.show()
        then, self._after_review = self._after_review, None
        if then and self.is_current:
            then(message.review)

    def action_review(self) -> None:
        def open_page(review: Review) -> None:
            self.app.push_screen(Page("Review", tables.review(review)))

        self._with_review(open_page)

    def action_mistake(self, by: int) -> None:
        def jump(review: Review) -> None:
            step = self._nearest([move.step for move in review.moves if move.costly], by, -1)
            if step < 0:
                self.say(f"No costly move {'after' if by > 0 else 'before'} this step.")
            else:
                self._go(step)

        self._with_review(jump)

    def action_save(self) -> None:
        if self.desk.state is None:
            return
        for number in itertools.count(1):
            path = Path(f"position-{number}.json").absolute()
            try:
                with path.open("x", encoding="utf-8") as file:
                    file.write(self.desk.state.to_json() + "\n")
            except FileExistsError:
                continue
            except OSError as error:
                self.say(f"Could not save {path}: {error.strerror}")
            else:
                self.say(f"Saved {path}")
            return
