"""The main screen: lays out the widgets, takes in what the threads report, and asks them for advice."""

from collections.abc import Callable
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from combotui.formats.base import InputError
from combotui.formats.config import read_config
from combotui.game.action import Action, advised_action
from combotui.game.turns import is_decision, what_happened
from combotui.live.archive import Snapshot
from combotui.live.marker import Marker
from combotui.live.recorder import Recorder
from combotui.planner.strategy import Strategy
from combotui.tui.keys import Keymap
from combotui.tui.screens.dialog import Choice, Dialog
from combotui.tui.view import View
from combotui.tui.widgets import panel, status_lines
from combotui.tui.widgets.board_view import WIDEST_TILE, BoardView
from combotui.tui.widgets.headline import headline
from combotui.tui.widgets.lines import Lines
from combotui.tui.widgets.options_table import OptionsPanel
from combotui.tui.widgets.timeline import timeline
from combotui.tui.workers import messages
from combotui.tui.workers.feeds import Feed, ReplayFeed, WatchFeed
from combotui.tui.workers.messages import Request
from combotui.tui.workers.threads import BackgroundThreads

SMALLEST_BOARD = 80, 24
TALL = panel.TALL
# Across, of the game's board less its rim.
BOARD_TILES = 42
PANEL_CELLS, WIDEST_PANEL = 32, 58
WHY_ROWS = 2  # that the options leave
# Advice usually comes sooner than this. If not, the new board is shown without it.
PATIENCE_SECONDS = 0.25


class AdviceScreen(Screen[None]):
    AUTO_FOCUS = ""

    def __init__(self, feed: Feed, strategy: Strategy, recorder: Recorder | None, keymap: Keymap) -> None:
        super().__init__()
        self.feed, self.keymap, self.view = feed, keymap, View(feed.mode)
        self.view.path = feed.path if isinstance(feed, WatchFeed) else None
        self.threads = BackgroundThreads(strategy, recorder, self.post_message)
        self._recorder, self.asked, self.answered = recorder, 0, 0
        self._marker = Marker(feed.path.parent) if isinstance(feed, WatchFeed) and read_config().frame else None
        self._decision: Snapshot | None = None  # the latest real state at rest
        self._questions = self._explained_after = 0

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
                yield OptionsPanel(view).add_class("-fitted")
                yield Lines(view, panel.outlook, "outlook").add_class("-fitted")
                yield Lines(view, panel.why, "why", more=f"… {self.keymap.first('details')} shows the rest")
        yield Lines(view, status_lines.strip, "strip")
        yield Lines(view, timeline, "timeline")
        yield Lines(view, partial(status_lines.hints, self.keymap), "hints")

    def on_mount(self) -> None:
        self._board, self._lines = self.query_one(BoardView), {widget.id: widget for widget in self.query(Lines)}
        self.feed.start(self.post_message, self._recorder)
        if self.view.mode == "live":
            self.set_interval(1, self._lines["status"].show)
        if self._marker:
            self.set_interval(1, self._marker.beat)
        if isinstance(self.feed, ReplayFeed):
            self.view.frames = tuple(self.feed.run.frames)
            for reason in self.feed.run.skipped[:3]:
                self.say(f"Skipped {reason}")
            self.look_at(0)
        self.show()

    def on_unmount(self) -> None:
        self.feed.stop()
        self.threads.stop()
        if self._marker:
            self._marker.close()

    def on_resize(self, event: events.Resize) -> None:
        width, height = event.size
        self.set_class(width < SMALLEST_BOARD[0] or height < SMALLEST_BOARD[1], "-strip")
        self.set_class(height >= TALL, "-tall")
        self.query_one("#legend").styles.max_height = max(0, height - TALL + 4)
        # Past a roomy panel, the spare width goes to wider tiles.
        tile = min(WIDEST_TILE, max(2, (width - PANEL_CELLS - 4) // BOARD_TILES))
        self.query_one("#panel").styles.width = min(WIDEST_PANEL, max(PANEL_CELLS, width - tile * BOARD_TILES))
        self.call_after_refresh(self.show)

    def show(self, *only: str) -> None:
        view = self.view
        self.set_class(view.state is None, "-waiting")
        self.set_class(view.step is not None, "-history")
        self.set_class(bool(view.banner), "-trouble")
        self._board.show()
        for name in only or self._lines:
            self._lines[name].show()
        if not only:
            self._fit_options()
            self._frame_in_the_game()

    def _frame_in_the_game(self) -> None:
        view = self.view
        is_current = view.at_present and self.answered == self.asked and not view.hidden
        if self._marker and view.advice and view.present and is_current:
            self._marker.show((advised_action(view.advice) or Action("skip")).tiles, view.present.state)
        elif self._marker:
            self._marker.show(())

    def _fit_options(self) -> None:
        """They have the rows that all else leaves."""
        options, view = self.query_one(OptionsPanel), self.view
        others = [
            "status",
            "headline",
            "hints",
            "outlook",
            *["timeline"] * (view.step is not None),
            *["banner"] * bool(view.banner),
        ]
        rows = (
            self.size.height
            - sum(len(self._lines[name].lines) for name in others)
            - WHY_ROWS
            - 2 * self.has_class("-tall")
        )
        if rows != options.rows:
            options.rows = rows
            options.show()

    def say(self, text: str) -> None:
        self.notify(text, markup=False, timeout=3 + len(text) / 25)

    def open(self, dialog: Dialog[Choice], then: Callable[[Choice | None], None] | None = None) -> None:
        """Not over another, which a slow answer or a quick key could ask for."""
        if self.app.screen is self:
            self.app.push_screen(dialog, then)

    @property
    def settled(self) -> bool:
        """Whether all that has been asked for is on screen."""
        return not (self.feed.busy or self.threads.busy or self.message_queue_size)

    def _snapshot(self) -> Snapshot | None:
        view = self.view
        try:
            return view.present if view.step is None else view.frames[view.step].load()
        except InputError as error:
            self.say(str(error))
            return None

    def ask(self, effort_factor: int = 1) -> None:
        """Asks for advice on the position that the view describes. Only the answer to the latest request is shown."""
        view, snapshot = self.view, self._snapshot()
        if snapshot is None:
            return
        self.asked, view.failure = self.asked + 1, None
        if view.refusal is None or view.step is not None:
            place = view.plays, view.step, view.frames, view.stamp
            self.threads.advise(Request(self.asked, snapshot, view.at_present, *place, effort_factor, view.selected))
        if view.plays or effort_factor > 1:
            return
        if snapshot.advice or view.refusal or view.advice is None:
            self._show_unanswered(self.asked, snapshot)
        else:
            self.set_timer(PATIENCE_SECONDS, partial(self._show_unanswered, self.asked, snapshot))

    def _show_unanswered(self, serial: int, snapshot: Snapshot) -> None:
        if serial == self.asked != self.answered:
            self.view.trials = ()
            self.view.draw(snapshot.catalog, snapshot.state, snapshot.advice)
            self.show()

    def ask_why(self) -> None:
        view = self.view
        if view.catalog and view.state and view.advice and view.warmed_up:
            self._questions += 1
            self.threads.explain((self._questions, view.catalog, view.state, view.cursor, view.explained_play()))

    def look_at(self, step: int | None) -> None:
        view = self.view
        view.shelve_trials()
        view.step, view.following, view.attempt = step, True, None
        self.ask()

    def on_arrived(self, message: messages.Arrived) -> None:
        view, new, old, before = self.view, message.snapshot, self._decision, self.view.present
        view.present, view.stamp, view.refusal = new, message.stamp, message.refusal
        was_trying = bool(view.plays)
        if is_decision(new.state):
            self._decision = new
        if view.step is None:
            turn = what_happened(new.catalog, old.state, new.state) if old and is_decision(new.state) else None
            built = turn is not None and any(action.kind != "reroll" for action in turn.actions)
            dealt = before is not None and before.state != new.state and (before.state.shopping or new.state.shopping)
            if new.state.placing or built or dealt or (turn and turn.lapse != "same week") or message.refusal:
                view.shelve_trials()
            view.shelved = () if turn and turn.lapse != "same week" and not was_trying else view.shelved
            view.following |= not view.plays and (old is None or old.state != new.state)
        if not view.at_present and not message.refusal:
            self.threads.advise(Request(0, new, True, stamp=message.stamp))
        self.ask()

    def on_mapped(self, message: messages.Mapped) -> None:
        view = self.view
        if message.serial == self.asked and message.state is not view.state and view.advice:
            view.state, view.trials, view.why = message.state, message.trials, None
            view.early_maps = {message.option: message.maps}
            view.move_to(view.cursor)
            self._board.show()
            self.set_timer(PATIENCE_SECONDS, partial(self._drop_old_advice, message.serial))

    def _drop_old_advice(self, serial: int) -> None:
        if serial == self.asked != self.answered:
            self.view.advice = None
            self.show()

    def on_analysed(self, message: messages.Analysed) -> None:
        view, analysis = self.view, message.analysis
        if message.serial != self.asked:
            return
        if not view.warmed_up and view.mode == "replay":
            self.threads.review(view.frames)
        self.answered, view.warmed_up = message.serial, True
        view.trials, view.plays = message.trials, tuple(play for play, _ in message.trials)
        if analysis.state is not view.state or view.early_maps:
            self._explained_after = self._questions
        view.draw(message.catalog, analysis.state, analysis.advice, analysis.maps)
        self.ask_why()
        self.show()

    def on_failed(self, message: messages.Failed) -> None:
        if message.request.serial == self.asked:
            self.view.failure, self.view.plays = message.reason, tuple(play for play, _ in self.view.trials)
            if not message.request.plays:
                self._show_unanswered(self.asked, message.request.snapshot)
            self.show()

    def on_explained(self, message: messages.Explained) -> None:
        if message.serial > self._explained_after and self.answered == self.asked:
            self.view.why = message.why
            self.show("why")

    def on_remembered(self, message: messages.Remembered) -> None:
        view = self.view
        looked_at = view.frames[view.step] if view.step is not None else None
        if shifted := bool(view.frames) and message.frames[0] is not view.frames[0]:
            view.review = None  # its steps no longer line up
        view.frames = message.frames
        if looked_at is not None and shifted and looked_at not in view.frames:
            self.look_at(None)  # a new run has begun, or the step is too old to keep
        elif looked_at is not None:
            view.step = (
                view.frames.index(looked_at) if looked_at in view.frames else min(view.step or 0, len(view.frames) - 1)
            )
            self.show("status", "timeline")

    def on_troubled(self, message: messages.Troubled) -> None:
        if message.reason != self.view.trouble:
            self.view.trouble = message.reason
            self.show()

    def on_examined(self, message: messages.Examined) -> None:
        before, self.view.health = self.view.health, message.health
        if (before.status, before.faults) != (message.health.status, message.health.faults):
            self.show()

    def on_compiling(self, message: messages.Compiling) -> None:
        self.view.compiling = message.share if message.share < 1 else None
        self.show("headline")

    def on_noticed(self, message: messages.Noticed) -> None:
        self.say(message.text)

    def on_pointed(self, message: messages.Pointed) -> None:
        view, held = self.view, self.view.pointer.holding
        view.pointer = message.cursor
        if view.pointer.holding == held:
            self.show("headline")
        else:
            view.follow_hand()
            self.ask_why()
            self.show()
