"""Follows files that another process rewrites.

File events only make a look come sooner. Every file is also polled by path, because events never arrive on some
drives, stop for good when a folder is recreated, and cannot be asked for before the folder exists.
"""

import contextlib
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from combotui.formats.base import InputError, read_file
from combotui.live.log import report_fault

POLL_SECONDS = 0.25
STOP_SECONDS = 2
# One save can be several writes, so a look waits this long unless the file is closed or moved into place.
SETTLE_SECONDS = 0.015
# A rewrite within the clock's resolution keeps the size and the time, so a fresh change is read again a few times.
REREADS = 8
# On Windows, watchdog holds events back for its timeout, to send them in a batch.
OBSERVER_TIMEOUT = 0.03 if sys.platform == "win32" else 1
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.FileClosedEvent,
]


@dataclass(frozen=True)
class Change:
    """A file's new content; or, with none, why it could not be read; or, with neither, that it is gone."""

    path: Path
    data: bytes | None = None
    error: str | None = None
    stamp: int = 0


class _Nudge(events.FileSystemEventHandler):
    def __init__(self, wake: threading.Event, written: threading.Event) -> None:
        self._wake, self._written = wake, written

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.FileClosedEvent | events.FileMovedEvent):
            self._written.set()
        self._wake.set()


class Watcher:
    """Calls back on its own thread, with the changes in the order of `paths`, and only when content differs.

    `on_quiet` is called after each look that found none.
    """

    def __init__(
        self,
        paths: list[Path],
        on_changes: Callable[[list[Change]], None],
        on_fault: Callable[[Exception], object] = report_fault,
        on_quiet: Callable[[], object] = lambda: None,
    ) -> None:
        self.paths, self._on_changes, self._on_fault, self._on_quiet = paths, on_changes, on_fault, on_quiet
        self._wake, self._written, self._stopped = threading.Event(), threading.Event(), threading.Event()
        self._signatures: dict[Path, object] = {}
        self._rereads = dict.fromkeys(paths, 0)
        self._reported: dict[Path, tuple[bytes | None, str | None]] = {}
        self._missed: set[Path] = set()
        self._observer = Observer(timeout=OBSERVER_TIMEOUT)
        self._folder: object = None
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """A state that has been read is given a moment to be recorded."""
        self._stopped.set()
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(STOP_SECONDS)

    def _run(self) -> None:
        with contextlib.suppress(OSError):
            self._observer.start()
        last_fault = None
        while not self._stopped.is_set():
            try:
                self._subscribe()
                if changes := [change for path in self.paths if (change := self._look(path))]:
                    self._on_changes(changes)
                    last_fault = None
                else:
                    self._on_quiet()
            except Exception as error:  # one bad look must not end the watching, nor a lasting one fill the log
                if last_fault != (last_fault := repr(error)):
                    self._on_fault(error)
            if self._wake.wait(POLL_SECONDS):
                self._written.wait(SETTLE_SECONDS)
                self._written.clear()
                self._wake.clear()
        self._observer.stop()

    def _subscribe(self) -> None:
        """Asks for the events of the last path's folder, and again whenever that folder is a new one."""
        folder = self.paths[-1].parent
        try:
            identity = folder.stat().st_ino
        except OSError:
            identity = None
        if identity != self._folder:
            self._folder = identity
            # With no inotify watches left, or a folder that Windows will not open (queue.Empty), polling goes on.
            with contextlib.suppress(Exception):
                self._observer.unschedule_all()
                if identity is not None:
                    self._observer.schedule(_Nudge(self._wake, self._written), str(folder), event_filter=_CHANGES)

    def _look(self, path: Path) -> Change | None:
        try:
            status = path.stat()
            signature = status.st_mtime_ns, status.st_size, status.st_ino
            if signature != self._signatures.get(path):
                self._rereads[path] = REREADS
            elif not self._rereads[path]:
                return None
            self._signatures[path] = signature
            self._rereads[path] -= 1
            change = Change(path, read_file(path), stamp=status.st_mtime_ns)
            self._missed.discard(path)
        except (OSError, InputError) as error:
            self._signatures.pop(path, None)
            if path in self._reported and path not in self._missed:
                self._missed.add(path)  # a file that is being replaced is gone or locked for a moment
                self._wake.set()
                return None
            gone = isinstance(error.__cause__ or error, FileNotFoundError | NotADirectoryError)
            change = Change(path, error=None if gone else str(error))
        if self._reported.get(path) == (change.data, change.error):
            return None
        self._reported[path] = change.data, change.error
        return change
