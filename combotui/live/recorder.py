"""Keeps each run in a recording of its own. Trouble with the disk is a warning and never stops the advice."""

import hashlib
import re
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

from combotui.formats._guarded_recording import GuardedRecording
from combotui.formats.advice import Advice
from combotui.formats.base import InputError
from combotui.formats.config import data_folder
from combotui.formats.recording import SUFFIX, Memory, Recording, Ruleset
from combotui.formats.state import State
from combotui.game.catalog import Catalog
from combotui.planner.analysis import Analysis
from combotui.planner.draws import History


def runs_folder() -> Path:
    return data_folder() / "runs"


class Recorder:
    """`label` tells apart runs that share an id or have none: it names the watched file, or one practice run."""

    def __init__(self, folder: Path, label: str = "") -> None:
        self.folder, self.label = folder, label
        self.warning: str | None = None
        self._lock = threading.RLock()  # the app closes it while a thread may be writing
        self._open: GuardedRecording | None = None
        self._rules: tuple[Catalog, Ruleset] | None = None

    def path_for(self, state: State) -> Path:
        run = state.run or f"unnamed-{time.strftime('%Y-%m-%d')}"
        digest = hashlib.sha256(f"{run}\0{'' if state.from_game else self.label}".encode()).hexdigest()[:8]
        return self.folder / f"run-{re.sub(r'[^A-Za-z0-9-]', '_', run)[:40]}-{digest}{SUFFIX}"

    def _recording(self, state: State) -> GuardedRecording:
        if self._open is None or self._open.path != self.path_for(state):
            self.close()
            self._open = GuardedRecording(self.path_for(state))
        return self._open

    def recall(self, state: State) -> History:
        """What an earlier sitting knew of this run."""
        try:
            memory = self._recording(state).file.memory()
        except InputError:
            return History()  # `record` meets the same fault and reports it
        return History(memory.played, frozenset(memory.seen), memory.last, memory.last_value)

    def last_advice(self, state: State) -> Advice | None:
        """What was shown for this state, if it is the last one recorded."""
        with suppress(InputError), closing(Recording(self.path_for(state))) as recording:
            for row in recording.frames(only_last=True):
                recorded, advice = recording.load(row)
                return advice if recorded.board == state.board else None
        return None

    def record(self, catalog: Catalog, analysis: Analysis, stamp: int) -> None:
        history = analysis.history
        seen = tuple(sorted(history.seen, key=str))
        memory = Memory(played=history.played, seen=seen, last=history.last, last_value=history.last_value)
        if self._rules is None or self._rules[0] is not catalog:
            scoring = {part: getattr(catalog, part) for part in ("rules", "model", "corrections", "item_corrections")}
            self._rules = catalog, Ruleset.model_validate(scoring | {"assumptions": dict(catalog.assumptions)})
        try:
            with self._lock:
                self._recording(analysis.state).append(self._rules[1], analysis.state, analysis.advice, memory, stamp)
            self.warning = None
        except InputError as error:
            self.warning = f"Not recording: {error}"

    def close(self) -> None:
        with self._lock:
            if self._open:
                self._open.close()
                self._open = None
