"""The main screen: lays out the widgets, takes in what the threads report, and asks the engine for advice."""

from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from combotui.formats.base import InputError
from combotui.live.archive import Snapshot
from combotui.live.recorder import Recorder
from combotui.planner.strategy import Strategy
from combotui.planner.turns import is_decision, what_happened
from combotui.tui import bars, messages, panel
from combotui.tui.board_view import BoardView
from combotui.tui.desk import Desk, Request
from combotui.tui.engine import Engine
from combotui.tui.feeds import Feed, ReplayFeed
from combotui.tui.keys import Keymap
from combotui.tui.lines import Lines

SMALLEST_BOARD = 80, 24
TALL = 36
BOARD_CELLS, PANEL_CELLS, WIDEST_PANEL = 88, 32, 58
# Advice usually comes sooner than this. If not, the new board is shown without it.
PATIENCE_SECONDS = 0.25


class DeskScreen(Screen[None]):
    AUTO_FOCUS = ""

    def __init__(self, feed: Feed, strategy: Strategy, recorder: Recorder | None, keymap: Keymap) -> None:
        super().__init__()
        self.feed, self.keymap, self.desk = feed, keymap, Desk(feed.mode)
        self.engine = Engine(strategy, recorder, self.post_message)
        self.asked = self.answered = 0
        self._decision: Snapshot | None = None  # the latest real state at rest
        self._questions = self._explained_after = 0

    def compose(self) -> ComposeResult:
        desk = self.desk
        yield Lines(desk, bars.status, "status")
        yield Lines(desk, bars.headline, "headline")
        yield Lines(desk, bars.banner, "banner").add_class("-fitted")
        yield Lines(desk, bars.waiting, "waiting")
        with Horizontal(id="body"):
            with Vertical():
                yield BoardView(desk)
                yield Lines(desk, panel.legend, "legend").add_class("-fitted")
            with Vertical(id="panel"):
                yield panel.OptionsPanel(desk).add_class("-fitted")
                yield Lines(desk, panel.outlook, "outlook").add_class("-fitted")
                yield Lines(desk, panel.why, "why", more=f"… {self.keymap.first('details')} shows the rest")
        yield Lines(desk, bars.strip, "strip")
        yield Lines(desk, bars.timeline, "timeline")
        yield Lines(desk, partial(bars.hints, self.keymap), "hints")

    def on_mount(self) -> None:
        self._board, self._lines = self.query_one(BoardView), {widget.id: widget for widget in self.query(Lines)}
        self.feed.start(self.post_message)
        if self.desk.mode == "live":
            self.set_interval(1, self._lines["status"].show)
        if isinstance(self.feed, ReplayFeed):
            self.desk.frames = tuple(self.feed.run.frames)
            for reason in self.feed.run.skipped[:3]:
                self.say(f"Skipped {reason}")
            self.look_at(0)
        self.show()

    def on_unmount(self) -> None:
        self.feed.stop()
        self.engine.stop()

    def on_resize(self, event: events.Resize) -> None:
        width, height = event.size
        self.set_class(width < SMALLEST_BOARD[0] or height < SMALLEST_BOARD[1], "-strip")
        self.set_class(height >= TALL, "-tall")
        self.query_one("#legend").styles.max_height = max(0, height - TALL + 4)
        self.query_one("#panel").styles.width = min(WIDEST_PANEL, max(PANEL_CELLS, width - BOARD_CELLS))
        self.call_after_refresh(self.show)

    def show(self, *only: str) -> None:
        desk = self.desk
        self.set_class(desk.state is None, "-waiting")
        self.set_class(desk.step is not None, "-history")
        self.set_class(bool(desk.trouble or desk.refusal), "-trouble")
        self._board.show()
        for name in only or self._lines:
            self._lines[name].show()

    def say(self, text: str) -> None:
        self.notify(text, markup=False, timeout=3 + len(text) / 25)

    @property
    def settled(self) -> bool:
        """Whether all that has been asked for is on screen."""
        return not (self.feed.busy or self.engine.busy or self.message_queue_size)

    def _snapshot(self) -> Snapshot | None:
        desk = self.desk
        try:
            return desk.present if desk.step is None else desk.frames[desk.step].load()
        except InputError as error:
            self.say(str(error))
            return None

    def ask(self, effort_factor: int = 1) -> None:
        """Asks for advice on the position that the desk describes. Only the answer to the latest request is shown."""
        desk, snapshot = self.desk, self._snapshot()
        if snapshot is None:
            return
        self.asked += 1
        if desk.refusal is None or desk.step is not None:
            place = desk.plays, desk.step, desk.frames, desk.stamp
            self.engine.advise(Request(self.asked, snapshot, desk.at_present, *place, effort_factor, desk.selected))
        if desk.plays or effort_factor > 1:
            return
        if snapshot.advice or desk.refusal or desk.advice is None:
            self._show_unanswered(self.asked, snapshot)
        else:
            self.set_timer(PATIENCE_SECONDS, partial(self._show_unanswered, self.asked, snapshot))

    def _show_unanswered(self, serial: int, snapshot: Snapshot) -> None:
        if serial == self.asked != self.answered:
            self.desk.trials = ()
            self.desk.draw(snapshot.catalog, snapshot.state, snapshot.advice)
            self.show()

    def ask_why(self) -> None:
        desk = self.desk
        if desk.catalog and desk.state and desk.advice and desk.warmed_up:
            self._questions += 1
            self.engine.explain((self._questions, desk.catalog, desk.state, desk.cursor, desk.selected_play()))

    def look_at(self, step: int | None) -> None:
        desk = self.desk
        desk.shelve_trials()
        desk.step, desk.following = step, True
        self.ask()

    def on_arrived(self, message: messages.Arrived) -> None:
        desk, new, old = self.desk, message.snapshot, self._decision
        desk.present, desk.stamp, desk.refusal = new, message.stamp, message.refusal
        if is_decision(new.state):
            self._decision = new
        if desk.step is None:
            turn = what_happened(new.catalog, old.state, new.state) if old and is_decision(new.state) else None
            built = turn is not None and any(action.kind != "reroll" for action in turn.actions)
            if new.state.placing or built or (turn and turn.lapse != "same week") or message.refusal:
                desk.shelve_trials()
            desk.following |= not desk.plays and (old is None or old.state != new.state)
        if not desk.at_present and not message.refusal:
            self.engine.advise(Request(0, new, True, stamp=message.stamp))
        self.ask()

    def on_mapped(self, message: messages.Mapped) -> None:
        desk = self.desk
        if message.serial == self.asked and message.state is not desk.state and desk.advice:
            desk.state, desk.trials, desk.why = message.state, message.trials, None
            desk.early_maps = {message.option: message.maps}
            desk.move_to(desk.cursor)
            self._board.show()
            self.set_timer(PATIENCE_SECONDS, partial(self._drop_old_advice, message.serial))

    def _drop_old_advice(self, serial: int) -> None:
        if serial == self.asked != self.answered:
            self.desk.advice = None
            self.show()

    def on_analysed(self, message: messages.Analysed) -> None:
        desk, analysis = self.desk, message.analysis
        if message.serial != self.asked:
            return
        if not desk.warmed_up and desk.mode == "replay":
            self.engine.review(desk.frames)
        self.answered, desk.warmed_up = message.serial, True
        desk.trials, desk.plays = message.trials, tuple(play for play, _ in message.trials)
        if analysis.state is not desk.state or desk.early_maps:
            self._explained_after = self._questions
        desk.draw(message.catalog, analysis.state, analysis.advice, analysis.maps)
        self.ask_why()
        self.show()

    def on_explained(self, message: messages.Explained) -> None:
        if message.serial > self._explained_after and self.answered == self.asked:
            self.desk.why = message.why
            self.show("why")

    def on_remembered(self, message: messages.Remembered) -> None:
        desk = self.desk
        looked_at = desk.frames[desk.step] if desk.step is not None else None
        if shifted := bool(desk.frames) and message.frames[0] is not desk.frames[0]:
            desk.review = None  # its steps no longer line up
        desk.frames = message.frames
        if looked_at is not None and shifted and looked_at not in desk.frames:
            self.look_at(None)  # a new run has begun, or the step is too old to keep
        elif looked_at is not None:
            desk.step = (
                desk.frames.index(looked_at) if looked_at in desk.frames else min(desk.step or 0, len(desk.frames) - 1)
            )
            self.show("status", "timeline")

    def on_troubled(self, message: messages.Troubled) -> None:
        if message.reason != self.desk.trouble:
            self.desk.trouble = message.reason
            self.show()

    def on_waiting(self, message: messages.Waiting) -> None:
        self.desk.waiting = message.lines
        self.show()

    def on_noticed(self, message: messages.Noticed) -> None:
        self.say(message.text)

    def on_pointed(self, message: messages.Pointed) -> None:
        desk, held = self.desk, self.desk.pointer.holding
        desk.pointer = message.cursor
        if desk.pointer.holding == held:
            self.show("headline")
        else:
            desk.follow_hand()
            self.ask_why()
            self.show()
