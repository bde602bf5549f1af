"""Where states come from: a watched file, a practice run, or the past."""

import time
from collections.abc import Callable
from functools import partial
from operator import call
from pathlib import Path

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.formats.base import InputError, parse_json
from combotui.formats.state import Cursor, State, parse_state
from combotui.game.action import Action, IllegalMove
from combotui.game.practice.run import PracticeRun
from combotui.game.practice.take_backs import TakeBacks
from combotui.live.archive import Run, Snapshot
from combotui.live.health import Health, Monitor
from combotui.live.log import report_fault
from combotui.live.recorder import Recorder
from combotui.live.rulefinder import RuleFinder
from combotui.live.watcher import Change, Watcher
from combotui.text.wording import points
from combotui.tui.workers.messages import Arrived, Examined, Noticed, Pointed, Post, Troubled
from combotui.tui.workers.worker import Worker

EXAM_SECONDS = 3


class _Feed:
    _post: Post
    _recorder: Recorder | None

    def start(self, post: Post, recorder: Recorder | None) -> None:
        """Begins posting messages, from any thread."""
        self._post, self._recorder = post, recorder

    def stop(self) -> None:
        """Stops posting."""

    @property
    def busy(self) -> bool:
        return False

    def _deliver(self, snapshot: Snapshot, stamp: int, refusal: str | None = None) -> None:
        """It is recorded here, since the advice may come late or never."""
        self._post(Arrived(snapshot, stamp, refusal))
        if self._recorder:
            self._recorder.record_unadvised(snapshot.catalog, snapshot.state, stamp)

    def _fault(self, error: Exception) -> None:
        self._post(Troubled(report_fault(error)))


class ReplayFeed(_Feed):
    def __init__(self, run: Run) -> None:
        self.run = run


class WatchFeed(_Feed):
    def __init__(self, path: Path, finder: RuleFinder) -> None:
        self.path, self.finder = path, finder
        self._monitor, self._health, self._next_exam = Monitor(path, finder.game), Health(), 0.0
        self._cursor_path = path.with_name("cursor.json")
        self._rule_paths = [*finder.rule_files(path.parent), *finder.table_files(path.parent)]
        self._rule_paths += finder.table_files(path.parent, "items.toml")
        self._watcher = Watcher(
            list(dict.fromkeys([*self._rule_paths, self._cursor_path, path])),
            self._on_changes,
            self._fault,
            self._on_quiet,
        )
        self._catalog: Catalog | None = None
        self._state: State | None = None
        self._stamp = 0
        self._faults: dict[str, str | None] = {}

    def start(self, post: Post, recorder: Recorder | None) -> None:
        super().start(post, recorder)
        self._watcher.start()

    def stop(self) -> None:
        self._watcher.stop()

    def _on_changes(self, changes: list[Change]) -> None:
        changed, before = {change.path: change for change in changes}, (self._catalog, self._state)
        if changed.keys() & self._rule_paths or (self.path in changed and self._faults.get("rules")):
            self._faults["rules"] = self._reload_rules()
        if self.path in changed:
            self._faults["state"] = self._reload_state(changed[self.path])
        is_news = self._catalog is not before[0] or self._state is not before[1]
        try:
            is_news |= self._examine(at_once=self.path in changed and self._health.status != "live")
        finally:
            if is_news:
                self._deliver_state()
        if self._cursor_path in changed:
            try:
                self._post(Pointed(parse_json(Cursor, changed[self._cursor_path].data or b"{}", "cursor.json")))
            except InputError:
                self._post(Pointed(Cursor()))
        if changed.keys() != {self._cursor_path}:
            self._post(Troubled(next(filter(None, self._faults.values()), None)))

    def _on_quiet(self) -> None:
        if self._examine():
            self._deliver_state()

    def _examine(self, at_once: bool = False) -> bool:
        """Returns whether what the exporter cannot read has changed."""
        if time.monotonic() < self._next_exam and not at_once:
            return False
        self._next_exam = time.monotonic() + EXAM_SECONDS
        before, self._health = self._health, self._monitor.look()
        self._post(Examined(self._health))
        return self._health.unread != before.unread

    def _deliver_state(self) -> None:
        if self._state:
            snapshot = Snapshot(self._catalog or Catalog(shipped_rules()), self._health.marked(self._state))
            self._deliver(snapshot, self._stamp, None if self._catalog else self._faults["rules"])

    def _reload_rules(self) -> str | None:
        self.finder.forget()
        try:
            self._catalog = self.finder.catalog(self.path.parent)
        except (InputError, OSError) as error:
            return str(error)
        return None

    def _reload_state(self, change: Change) -> str | None:
        if change.data is None:
            return change.error or (f"{self.path.name} is gone" if self._state else None)
        try:
            self._state, self._stamp = parse_state(change.data, self.path.name), change.stamp
        except InputError as error:
            return str(error)
        return None


class PracticeFeed(_Feed):
    def __init__(self, game: PracticeRun, greeting: str | None = None) -> None:
        self.game, self.catalog, self._greeting, self._take_backs = game, game.catalog, greeting, TakeBacks(game)

    def start(self, post: Post, recorder: Recorder | None) -> None:
        super().start(post, recorder)
        self._worker: Worker[Callable[[], None]] = Worker(call, self._fault, 8)
        self._worker.submit(partial(self._step, None))
        if self._greeting:
            post(Noticed(self._greeting))

    def stop(self) -> None:
        self._worker.stop()

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def play(self, action: Action) -> None:
        self._worker.submit(partial(self._step, action))

    def go_back(self, to: State | None = None) -> None:
        """One move or, as a new run, to a past state."""
        self._worker.submit(partial(self._go_back, to))

    def _go_back(self, to: State | None) -> None:
        if self._take_backs.branch(to) if to else self._take_backs.go_back():
            self._deliver(Snapshot(self.catalog, self.game.state), time.time_ns())
        else:
            self._post(Noticed("That step was taken back, or has no move." if to else "There is no move to take back."))

    def _step(self, move: Action | None) -> None:
        """With no move, posts the opening state."""
        game, ended = self.game, len(self.game.finished)
        try:
            if move:
                game.play(move)
        except IllegalMove as error:
            self._post(Noticed(f"Cannot do that: {error}."))
            return
        self._take_backs.note()
        if game.finished[ended:] and not game.result:
            goal = game.finished[-1].milestone
            won = " The run is won, and the endless rounds begin." * goal.last
            self._post(Noticed(f"{goal.name} reached with {points(goal.score)} points.{won}"))
            self._deliver(Snapshot(self.catalog, game.finished[-1]), time.time_ns())
        self._deliver(Snapshot(self.catalog, game.state), time.time_ns())


Feed = WatchFeed | PracticeFeed | ReplayFeed
