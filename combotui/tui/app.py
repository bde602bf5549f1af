"""The app: theme, key bindings, and which screen opens first."""

import sys
from collections.abc import Sequence
from pathlib import Path

from rich.color import ColorSystem
from rich.console import COLOR_SYSTEMS
from textual import events
from textual.app import App
from textual.driver import Driver
from textual.filter import LineFilter
from textual.widget import AwaitMount
from textual.widgets import Input

from combotui.formats.base import InputError
from combotui.formats.config import Config
from combotui.live.archive import list_runs, open_run
from combotui.live.log import report_fault
from combotui.live.recorder import Recorder
from combotui.live.rulefinder import RuleFinder
from combotui.planner.strategy import Strategy
from combotui.tui import palette
from combotui.tui.dialogs.choosers import RunList
from combotui.tui.keys import Keymap
from combotui.tui.layouts import meant
from combotui.tui.screen import MainScreen
from combotui.tui.workers.feeds import Feed, PracticeFeed, ReplayFeed
from combotui.tui.workers.messages import Resumed


class ComboApp(App[None]):
    """With no feed, it first lists the recorded runs."""

    TITLE = "combotui"
    ENABLE_COMMAND_PALETTE = False  # Textual's own fails on keys that come while it opens or closes
    CSS_PATH = Path(__file__).with_name("app.tcss")

    def __init__(
        self,
        feed: Feed | None,
        strategy: Strategy | None = None,
        recorder: Recorder | None = None,
        config: Config | None = None,
    ) -> None:
        self.config = config or Config()
        self._own_filters: list[LineFilter] = [palette.PlainGlyphs()] if self.config.ascii else []
        super().__init__()
        self._remarks: set[str] = set()
        self.feed, self.strategy, self.recorder = feed, strategy or Strategy(), recorder
        self.keymap = Keymap(self.config.keys)
        self.main: MainScreen | None = None
        self.register_theme(palette.THEME)
        if self.config.theme.lower() not in self.available_themes:
            raise InputError(f"config.toml: theme should be one of {', '.join(sorted(self.available_themes))}")

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        from combotui.tui.terminal import TolerantDriver

        return TolerantDriver

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            if not self.screen.is_mounted:  # a key waits for the dialog that it is meant for
                await AwaitMount(self.screen, [self.screen])
            event = event if isinstance(self.focused, Input) else self._as_meant(event)
        await super().on_event(event)

    def _as_meant(self, event: events.Key) -> events.Key:
        typed = event.character
        if typed is None or not event.is_printable or (typed.isascii() and not typed.isupper()):
            return event
        key, remark = meant(typed, self.screen.active_bindings)
        # A key that did nothing is explained each time, and one that acted only once.
        if remark and not (key and remark in self._remarks):
            self._remarks.add(remark)
            self.clear_notifications()
            self.notify(remark, markup=False)
        return events.Key(key, None) if key else event

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._own_filters]

    def on_mount(self) -> None:
        system = COLOR_SYSTEMS[self.console.color_system or "truecolor"]
        if system != ColorSystem.TRUECOLOR and not self.is_headless:
            self._own_filters.append(palette.FewColours(system))
        self.theme = self.config.theme.lower()
        if self.feed:
            self._open(self.feed)
        else:
            self.push_screen(RunList(list_runs()), self._open_recording)

    def _open(self, feed: Feed) -> None:
        self.main = MainScreen(feed, self.strategy, self.recorder, self.keymap)
        (self.switch_screen if isinstance(self.screen, MainScreen) else self.push_screen)(self.main)
        self.set_keymap(self.keymap.changes)
        if self.keymap.notices:
            self.main.advising.say("\n".join(self.keymap.notices))

    def on_resumed(self, message: Resumed) -> None:
        self._open(PracticeFeed(message.game, "A simulated practice run from that step. It is not recorded."))

    def _open_recording(self, path: Path | None) -> None:
        try:
            self._open(ReplayFeed(open_run([path or Path()], RuleFinder())))
        except InputError as error:
            self.notify(str(error), markup=False, severity="error")
            self.push_screen(RunList(list_runs()), self._open_recording)

    def _handle_exception(self, error: Exception) -> None:
        report_fault(error)
        super()._handle_exception(error)
