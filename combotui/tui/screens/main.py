"""What each key and click does to the main screen."""

import itertools
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from combotui.catalog.catalog import Entry
from combotui.catalog.items import Item
from combotui.formats.config import data_folder
from combotui.formats.state import State
from combotui.game.action import Action
from combotui.tui import keys
from combotui.tui.screens import pages, rankings
from combotui.tui.screens.dialogs import Commands, Heirlooms, Page, Reference
from combotui.tui.screens.past import PastScreen
from combotui.tui.widgets.board_view import BoardView
from combotui.tui.widgets.options_table import OptionsPanel
from combotui.tui.workers import messages
from combotui.tui.workers.feeds import PracticeFeed

THINK_FACTOR = 4
MOST_THOUGHT = 64


def _save(state: State, folder: Path) -> Path:
    """Under the first name that is free."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in itertools.count(1):
        path = folder.absolute() / f"position-{number}.json"
        with suppress(FileExistsError), path.open("x", encoding="utf-8") as file:
            file.write(state.to_json() + "\n")
            break
    return path


class MainScreen(PastScreen, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.BINDINGS, Binding("ctrl+p", "commands", priority=True)]

    _thought = 0, 1  # the request that was last thought about, and how hard

    # Looking

    def _looked(self, *changed: str) -> None:
        # Whatever was shown only while following the advice goes now.
        was_following, self.view.following = self.view.following, False
        self.ask_why()
        self.show(*() if was_following else changed)

    def action_move(self, dx: int, dy: int) -> None:
        self.view.move_to((self.view.cursor[0] + dx, self.view.cursor[1] + dy))
        self._looked("headline")

    def action_card(self, index: int) -> None:
        self.view.following = False
        self.view.select(index)
        self._looked()

    def action_next_card(self) -> None:
        self.action_card((self.view.selected + 1) % max(1, len(self.view.options)))

    def action_best_tile(self, by: int) -> None:
        view, marks = self.view, self.view.marks
        if marks:
            view.move_to(marks[(marks.index(view.cursor) + by) % len(marks)] if view.cursor in marks else marks[0])
            self._looked("headline")

    def action_advised(self) -> None:
        self.view.following = True
        self.view.follow_advice()
        self.ask_why()
        self.show()

    def action_cycle_map(self) -> None:
        view = self.view
        view.map_kind = "weekly" if view.map_kind == "value" else "off" if view.map_kind == "weekly" else "value"
        self.show()

    def action_toggle_advice(self) -> None:
        self.view.hidden ^= True
        if self.view.retrying and not self.view.hidden:
            self.action_advised()
        self.show()

    def action_zoom(self) -> None:
        self.view.zoomed ^= True
        self.show()

    def action_earners(self) -> None:
        view = self.view
        if view.catalog and view.state and view.advice:
            ranking, spots = rankings.earners(view.catalog, view.state, view.advice)

            def go(row: int | None) -> None:
                if row is not None and (spot := spots[row]):
                    view.move_to(spot)
                    self._looked()

            self.open(ranking, go)

    def action_pool(self) -> None:
        if self.view.catalog and self.view.state and self.view.advice:
            self.threads.list_pool(self.view.catalog, self.view.state)

    def on_pooled(self, message: messages.Pooled) -> None:
        catalog, state = self.view.catalog, message.state

        def dismiss(row: int | None) -> None:
            self._do(None if row is None else Action("dismiss", message.rows[row].tag))

        if not message.rows:
            self.say("This state does not say what can be drawn.")
        elif catalog and state is self.view.state:
            self.open(rankings.pool(catalog, state, message.rows), dismiss)

    def action_think(self) -> None:
        if self.view.advice and self.view.advice.planner == "search":
            factor = min(MOST_THOUGHT, THINK_FACTOR * (self._thought[1] if self._thought[0] == self.asked else 1))
            self.ask(factor)
            self._thought = self.asked, factor
            self.say(f"Thinking {factor} times as long.")
        elif self.view.in_later_week:
            self.say("A tried card has spent the week, and the next draw is unknown, so there is nothing to search.")
        elif self.view.advice:
            self.say("Only the search planner can think longer.")

    def on_board_view_picked(self, event: BoardView.Picked) -> None:
        self.view.move_to(event.spot)
        self._looked("headline")
        if event.button == 3:
            self.action_try_removal()
        elif event.clicks == 2:
            self.action_play()

    def on_options_panel_picked(self, event: OptionsPanel.Picked) -> None:
        self.action_card(event.index)

    def action_help(self) -> None:
        self.open(Page("Keys", pages.keys(self.keymap, self.size.width)))

    def action_commands(self) -> None:
        commands = [keys.Command(one.id, self.keymap.all(one.id), one.action, one.description) for one in keys.COMMANDS]
        themes = sorted(self.app.available_themes)
        commands += [keys.Command(name, "", f"theme({name!r})", f"Theme: {name}") for name in themes]

        def run(command: keys.Command | None) -> None:
            if command:
                self.call_later(self.run_action, command.action)

        self.open(Commands(commands), run)

    def action_theme(self, name: str) -> None:
        self.app.theme = name

    def action_details(self) -> None:
        self.open(Page("Details", pages.details(self.view)))

    def action_reference(self) -> None:
        view = self.view
        if view.catalog and view.state:
            item = view.catalog.items.find(view.option.tag) if view.option and view.option.group else None
            shown = view.state.board.standing().get(view.cursor) or view.option
            first = item or (view.catalog.find(shown.tag) if shown else None)
            self.open(Reference(view.catalog, first), self._try_entry)

    def action_heirlooms(self) -> None:
        view = self.view
        if not (view.catalog and view.state and view.advice):
            return
        held = view.state.held
        if len(view.advice.heirlooms) != len(held) or not held:
            self.say("No heirloom is held." if not held else "This step was recorded without its heirlooms' worth.")
            return

        sells = view.mode == "practice" and view.at_present

        def part_with(index: int | None) -> None:
            if index is not None:
                self._do(Action("sell" if sells else "drop", held[index].tag, index=index))

        self.open(Heirlooms(view.catalog, view.advice.heirlooms, sells), part_with)

    # What-if and practice

    def _set_trials(self, plays: tuple[Action, ...], undone: tuple[Action, ...] = ()) -> None:
        if self.view.state and not self.view.refusal:
            self.view.plays, self.view.undone, self.view.following = plays, undone, False
            self.ask()

    def _try(self, play: Action | None) -> None:
        if play:
            self._set_trials((*self.view.plays, play))

    def _for_real(self, move: Action | None) -> bool:
        """Plays in the practice run, or has a retry graded, if that is what is on screen."""
        if self.view.retrying and self.view.catalog and self.view.state and not self.view.plays:
            if move:
                self.threads.grade(self.view.catalog, self.view.state, move)
            return True
        if not isinstance(self.feed, PracticeFeed) or not self.view.at_present:
            return False
        # A key pressed before the last move's board is up would act on a board that the player has not seen.
        if move and not self.feed.busy and self.view.present and self.view.state is self.view.present.state:
            self.feed.play(move)
        return True

    def _try_entry(self, entry: Entry | None) -> None:
        if isinstance(entry, Item):
            self._try(Action("take", entry.key))
        elif entry:
            self._try(Action("free", entry.tag, (self.view.cursor,)))

    def _awaits_second_tile(self) -> bool:
        """Takes the building under the cursor as the first step of a potion that has two."""
        view, play = self.view, self.view.selected_play()
        if not (play and play.kind == "use" and view.catalog and view.catalog.items[play.tag or 0].is_paired):
            return False
        if len(play.tiles) == 1 and view.state and view.cursor not in view.state.board.standing():
            self.say("Pick the building first.")
        elif len(play.tiles) == 1:
            view.anchor = view.cursor
            self.say("Now pick the tile that it goes to.")
            self._looked()
        return len(play.tiles) == 1

    def _do(self, move: Action | None) -> None:
        """For real in a practice run, and otherwise as a trial."""
        if not self._for_real(move):
            self._try(move)

    def action_play(self) -> None:
        advised = self.view.untouched_advice
        makes_room = self.view.option and self.view.option.sell_first is not None  # the purchase is tried with it
        if advised and advised.kind not in ("reroll", "skip") and not (advised.kind == "sell" and makes_room):
            self._do(advised)
        elif not advised and self._awaits_second_tile():
            return
        elif not self._for_real(advised or self.view.selected_play()):
            self.action_try_card()

    def action_try_card(self) -> None:
        view, play = self.view, self.view.selected_play()
        if play is None or self._awaits_second_tile():
            return
        slot = view.option.sell_first if view.option else None
        sale = () if slot is None else (Action("sell", index=slot),)
        self._set_trials((*view.plays, *sale, play))

    def action_try_any(self) -> None:
        if self.view.catalog:
            self.open(Reference(self.view.catalog, None), self._try_entry)

    def action_try_removal(self) -> None:
        self._try(Action("remove", tiles=(self.view.cursor,)))

    def action_skip(self) -> None:
        self._do(Action("leave" if self.view.state and self.view.state.shopping else "skip"))

    def action_dismiss_card(self) -> None:
        advised, play = self.view.untouched_advice, self.view.selected_play()
        if advised and advised.kind == "dismiss":
            self._do(advised)
        elif play and play.kind == "place":
            self._do(Action("dismiss", play.tag, index=play.index))
        else:
            self.say("Select one of the cards on offer first.")

    def action_finish(self) -> None:
        self._do(Action("finish"))

    def action_reroll(self) -> None:
        if not self._for_real(Action("reroll")):
            self.say("Only a practice run can be rerolled from here.")

    def action_demolish(self) -> None:
        self._do(Action("remove", tiles=(self.view.cursor,)))

    def action_undo(self) -> None:
        if plays := self.view.plays:
            self._set_trials(plays[:-1], (plays[-1], *self.view.undone))
        elif self.view.mode == "practice":
            self.say("Only a trial can be undone. A move that was played stands.")

    def action_redo(self) -> None:
        if undone := self.view.undone:
            self._set_trials((*self.view.plays, undone[0]), undone[1:])

    def action_clear(self) -> None:
        if self.view.anchor:
            self.view.anchor = None
            self._looked()
        elif self.view.plays:
            self.look_at(self.view.step)
        elif self.view.retrying:
            self.view.retrying = self.view.hidden = False
            self.action_advised()

    def action_bring_back(self) -> None:
        if shelved := self.view.shelved:
            self.view.shelved = ()
            self._set_trials(shelved)

    def action_save(self) -> None:
        if self.view.state is None:
            return
        trouble = ""
        for folder in Path(), data_folder():
            try:
                self.say(f"{trouble}Saved {_save(self.view.state, folder)}")
                return
            except OSError as error:
                trouble += f"Could not save in {'this folder' if folder == Path() else folder}: {error.strerror}. "
        self.say(trouble)
