"""A recording that outlasts whatever is done to its file while it is open, as by a sync client."""

import os
import sqlite3
import uuid
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from combotui.formats.advice import Advice
from combotui.formats.base import InputError
from combotui.formats.recording import Memory, Recording, Ruleset
from combotui.formats.state import State


class _Spare(Recording):
    def _address(self, create: bool) -> str:
        return ""  # SQLite keeps such a database to itself, and deletes it at the end


def _identity(path: Path) -> tuple[int, ...] | None:
    with suppress(OSError):
        found = os.stat(path)
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
    return None


class GuardedRecording:
    """It keeps a spare copy. If the file is not as it was left, the two are merged before anything is added."""

    def __init__(self, path: Path) -> None:
        self.path, self._writer = path, uuid.uuid4().hex[:8]
        self._spare = _Spare(path, True, self._writer)
        self._open()

    def _open(self) -> None:
        """What is no longer a recording is left as it is, and the run goes on beside it."""
        for number in count(1):
            path = self.path.with_stem(f"{self.path.stem}-{number}") if number > 1 else self.path
            try:
                self.file = Recording(path, True, self._writer)
                self.file.take_frames(self._spare)
                self._spare.take_frames(self.file)
                self._left_as = _identity(path) or ()
                return
            except InputError as error:
                if not path.is_file() or isinstance(error.__cause__, OSError | sqlite3.OperationalError):
                    raise

    def _mend(self) -> None:
        if _identity(self.file.path) != self._left_as:
            self.file.close()
            self._open()

    def append(self, ruleset: Ruleset, state: State, advice: Advice, memory: Memory | None, stamp: int) -> None:
        try:
            self._mend()
            newest = self.file.append(ruleset, state, advice, memory, stamp)
        except InputError:
            self._left_as = ()
            self._spare.append(ruleset, state, advice, memory, stamp)
            raise
        self._spare.take_frames(self.file, newest)
        self._left_as = _identity(self.file.path) or ()

    def close(self) -> None:
        with closing(self._spare), suppress(InputError):
            if self._spare.frames(newest=1):
                self._mend()
        self.file.close()
