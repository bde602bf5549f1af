"""The main screen: it lays out the widgets, and hands each key and each report to its control."""

from functools import partial
from typing import ClassVar

from textual import actions, events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from combotui.formats.actions import ACTIONS
from combotui.game.action import why_closed
from combotui.live.recorder import Recorder
from combotui.planner.strategy import Strategy
from combotui.tui import keys
from combotui.tui.controls.advising import Advising
from combotui.tui.controls.grading import Grading
from combotui.tui.controls.looking import Looking
from combotui.tui.controls.modes import mode_for
from combotui.tui.controls.past import Past
from combotui.tui.controls.playing import Playing
from combotui.tui.controls.what_if import WhatIf
from combotui.tui.dialogs import pages
from combotui.tui.dialogs.choosers import Commands, Page
from combotui.tui.keys import Keymap
from combotui.tui.view import View
from combotui.tui.widgets import panel, status_lines
from combotui.tui.widgets.board_view import WIDEST_TILE, BoardView
from combotui.tui.widgets.headline import headline
from combotui.tui.widgets.lines import Lines
from combotui.tui.widgets.options_table import OptionsPanel
from combotui.tui.widgets.timeline import timeline
from combotui.tui.workers import messages
from combotui.tui.workers.feeds import Feed
from combotui.tui.workers.threads import BackgroundThreads

SMALLEST_BOARD = 80, 24
TALL = panel.TALL
# Across, of the game's board less its rim.
BOARD_TILES = 42
PANEL_CELLS, WIDEST_PANEL = 40, 58
WHY_ROWS = 2  # that the options leave


class MainScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [*keys.BINDINGS, Binding("ctrl+p", "commands", priority=True)]

    def __init__(self, feed: Feed, strategy: Strategy, recorder: Recorder | None, keymap: Keymap) -> None:
        super().__init__()
        self.feed, self.keymap, self.view, self._recorder = feed, keymap, View(), recorder
        self.threads = BackgroundThreads(strategy, recorder, self.post_message)
        self.advising = Advising(self)
        self.mode, self.past, self.what_if = mode_for(self.advising, feed), Past(self.advising), WhatIf(self.advising)
        self.playing, self.looking = Playing(self.mode, self.past, self.what_if), Looking(self.what_if)
        self.grading = Grading(self.advising)

    def compose(self) -> ComposeResult:
        view = self.view
        yield Lines(view, status_lines.status, "status")
        yield Lines(view, headline, "headline").add_class("-fitted")
        yield Lines(view, status_lines.banner, "banner").add_class("-fitted")
        yield Lines(view, status_lines.waiting, "waiting")
        with Horizontal(id="body"):
            with Vertical():
                yield BoardView(view)
                yield Lines(view, panel.legend, "legend").add_class("-fitted")
            with Vertical(id="panel"):
                yield OptionsPanel(view, self.keymap).add_class("-fitted")
                yield Lines(view, panel.outlook, "outlook").add_class("-fitted")
                yield Lines(view, panel.why, "why", more=f"… {self.keymap.first('details')} shows the rest")
        yield Lines(view, status_lines.strip, "strip")
        yield Lines(view, timeline, "timeline")
        yield Lines(view, partial(status_lines.hints, self.keymap), "hints")

    def on_mount(self) -> None:
        self._lines = {widget.id: widget for widget in self.query(Lines)}
        self.view.on_first_change = partial(self.call_next, self._react)
        self.view.watch(self._set_classes)
        self.view.watch(self.advising.ask_why)
        self.view.watch(self.grading.ask)
        self.feed.start(self.post_message, self._recorder)
        self.mode.start()
        self._react()

    def on_unmount(self) -> None:
        self.feed.stop()
        self.threads.stop()
        self.mode.stop()

    def on_resize(self, event: events.Resize) -> None:
        width, height = event.size
        self.set_class(width < SMALLEST_BOARD[0] or height < SMALLEST_BOARD[1], "-strip")
        self.set_class(height >= TALL, "-tall")
        self.query_one("#legend").styles.max_height = max(0, height - TALL + 4)
        # Past a roomy panel, the spare width goes to wider tiles.
        tile = min(WIDEST_TILE, max(2, (width - PANEL_CELLS) // BOARD_TILES))
        self.query_one("#panel").styles.width = min(WIDEST_PANEL, max(PANEL_CELLS, width - tile * BOARD_TILES))
        self.call_after_refresh(self._fit_heights)

    def _set_classes(self) -> None:
        self.set_class(self.view.state is None, "-waiting")
        self.set_class(self.view.step is not None, "-history")
        self.set_class(bool(self.view.banner), "-trouble")

    def _fit_heights(self) -> None:
        for widget in self._lines.values():
            widget.show()
        self._react()

    def _react(self) -> None:
        """The options have the rows that all else leaves."""
        self.view.react()
        others = ["status", "headline", "hints", "outlook"]
        others += ["timeline"] * self.has_class("-history") + ["banner"] * self.has_class("-trouble")
        taken = sum(len(self._lines[name].lines) for name in others) + WHY_ROWS + 2 * self.has_class("-tall")
        self.view.option_rows = self.size.height - taken
        self.view.react()

    @property
    def settled(self) -> bool:
        """Whether all that has been asked for is on screen."""
        return not (self.feed.busy or self.threads.busy or self.message_queue_size)

    @on(messages.Report)
    def _hand_on(self, report: messages.Report) -> None:
        for control in self.advising, self.mode, self.past, self.playing, self.looking, self.grading:
            if handler := getattr(control, report.handler_name, None):
                handler(report)
        if isinstance(report, messages.Analysed | messages.Mapped):
            self._react()
            self.call_after_refresh(report.painted.set)

    def action_command(self, call: str) -> None:
        """`call` names a control and its method, as keys.py does."""
        control, method, arguments = actions.parse(call)
        getattr(getattr(self, control) if control else self, method)(*arguments)

    def action_commands(self) -> None:
        commands = [one._replace(keys=self.keymap.all(one.id)) for one in keys.COMMANDS]
        plain = [kind for kind, traits in ACTIONS.items() if traits.by == "player" and not traits.source]
        keyless = [kind for kind in plain if kind not in self.keymap.keys and not ACTIONS[kind].on_tiles]
        open_ = [kind for kind in keyless if self.view.state and not why_closed(self.view.state, kind)]
        commands += [keys.Command(kind, "", f"playing.plainly({kind!r})", kind.title()) for kind in open_]
        themes = sorted(self.app.available_themes)
        commands += [keys.Command(name, "", f"set_theme({name!r})", f"Theme: {name}") for name in themes]
        self.looking.open(Commands(commands), lambda command: self.call_later(self.action_command, command.call))

    def set_theme(self, name: str) -> None:
        self.app.theme = name

    def help(self) -> None:
        self.looking.open(Page("Keys", pages.keys(self.keymap, self.size.width)))

    def on_board_view_picked(self, event: BoardView.Picked) -> None:
        self.view.point_at(event.spot)
        if event.button == 3:
            self.what_if.removal()
        elif event.clicks == 2:
            self.playing.enter()

    def on_options_panel_picked(self, event: OptionsPanel.Picked) -> None:
        self.looking.card(event.row)
