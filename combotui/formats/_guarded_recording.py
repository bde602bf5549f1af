"""A recording that outlasts whatever is done to its file while it is open, as by a sync client."""

import os
import sqlite3
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from combotui.formats.advice import Advice
from combotui.formats.base import InputError
from combotui.formats.recording import Memory, Recording, Ruleset
from combotui.formats.state import State

_COLUMNS = "time, writer, stamp, summary, advice, ruleset, ground, state"


class _Spare(Recording):
    def _address(self, create: bool) -> str:
        return ""  # SQLite keeps such a database to itself, and deletes it at the end


def _copy_frames(source: Recording, target: Recording, only_last: bool = False) -> None:
    """Those that the target lacks, or else the last one as it now is. A time and a writer name a frame."""

    def blob(number: int) -> int:
        digest, data = source._db.execute("SELECT digest, data FROM blobs WHERE id = ?", (number,)).fetchone()
        return target._blob_id(digest, lambda: data)

    newest_first = "FROM frames ORDER BY id DESC" + " LIMIT 1" * only_last
    with source._guarded(), target._transaction():
        known = {row[:2]: row[2] for row in target._db.execute(f"SELECT time, writer, id {newest_first}")}
        rows = [r for r in source._db.execute(f"SELECT {_COLUMNS} {newest_first}") if only_last or r[:2] not in known]
        for row in reversed(rows):
            values = known.get(row[:2]), *row[:5], *map(blob, row[5:])
            target._db.execute(f"REPLACE INTO frames (id, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
        if rows:
            target._db.executemany("REPLACE INTO memory VALUES (?, ?)", source._db.execute("SELECT * FROM memory"))


def _identity(path: Path) -> tuple[int, ...] | None:
    with suppress(OSError):
        found = os.stat(path)
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
    return None


class GuardedRecording:
    """It keeps a spare copy. If the file is not as it was left, the two are merged before anything is added."""

    def __init__(self, path: Path) -> None:
        self.path, self.file, self._spare = path, Recording(path, create=True), _Spare(path, create=True)
        self._spare._writer = self.file._writer
        self._left_as: tuple[int, ...] | None = ()

    def _reopen(self) -> None:
        """What is no longer a recording is left as it is, and the run goes on beside it."""
        further = (self.path.with_stem(f"{self.path.stem}-{number}") for number in count(2))
        self.file.close()
        try:
            self.file = Recording(self.file.path, create=True)
        except InputError as error:
            if isinstance(error.__cause__, OSError | sqlite3.OperationalError):
                raise
            self.file = Recording(next(other for other in further if not other.exists()), create=True)
        self.file._writer = self._spare._writer

    def _mend(self) -> None:
        if _identity(self.file.path) != self._left_as:
            self._reopen()
            _copy_frames(self._spare, self.file)
            _copy_frames(self.file, self._spare)

    def append(self, ruleset: Ruleset, state: State, advice: Advice, memory: Memory, stamp: int) -> None:
        try:
            self._mend()
            self.file.append(ruleset, state, advice, memory, stamp)
        except InputError:
            self._left_as = ()
            self._spare.append(ruleset, state, advice, memory, stamp)
            raise
        _copy_frames(self.file, self._spare, only_last=True)
        self._left_as = _identity(self.file.path)

    def close(self) -> None:
        with closing(self._spare), suppress(InputError):
            if self._spare.frames(only_last=True):
                self._mend()
        self.file.close()
