"""Keeps each run in a recording of its own. Trouble with the disk is a warning and never stops the advice."""

import hashlib
import re
import threading
import time
from collections import deque
from contextlib import closing, suppress
from pathlib import Path

from combotui.catalog.catalog import Catalog
from combotui.exporter.anycase import written
from combotui.formats.advice import UNADVISED, Advice
from combotui.formats.base import InputError
from combotui.formats.config import data_folder
from combotui.formats.guarded_recording import GuardedRecording
from combotui.formats.recording import SUFFIX, Memory, Recording, Ruleset, Verdicts
from combotui.formats.state import BoardState, State
from combotui.game.turns import is_step
from combotui.planner.analysis import Analysis
from combotui.planner.draws import History

# A run without an id is known by its island, among so many of the latest. Canals and plateaus change a few tiles.
UNNAMED_RUNS, SAME_TERRAIN = 4, 0.95


def runs_folder() -> Path:
    return data_folder() / "runs"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _same_island(one: BoardState, other: BoardState) -> bool:
    rows = zip(one.terrain, other.terrain, strict=False)
    alike = sum(a == b for mine, theirs in rows for a, b in zip(mine, theirs, strict=False))
    return alike >= SAME_TERRAIN * min(one.width, other.width) * min(one.height, other.height)


def _last_step(path: Path) -> tuple[State, Advice] | None:
    with suppress(InputError), closing(Recording(path)) as recording:
        return next(map(recording.load, recording.frames(newest=1)), None)
    return None


class Recorder:
    """`label` tells apart runs that share an id or have none: it names the watched file, or one practice run."""

    def __init__(self, folder: Path, label: str = "") -> None:
        self.folder, self.label = folder, label
        self.warning: str | None = None
        self._lock = threading.RLock()  # the feed and the analyst both write, and the app closes it
        self._open: GuardedRecording | None = None
        self._rules: deque[tuple[Catalog, Ruleset]] = deque(maxlen=2)  # the feed's, and with what a run has settled
        self._unnamed: dict[Path, BoardState] = {}

    def path_for(self, state: State) -> Path:
        digest = _digest(f"{state.run}\0{'' if state.from_game else self.label}")
        if state.run:
            return self.folder / f"run-{re.sub(r'[^A-Za-z0-9-]', '_', state.run)[:40]}-{digest}{SUFFIX}"
        with self._lock:
            return self._path_by_island(state.board, f"-{digest}{SUFFIX}")

    def _path_by_island(self, board: BoardState, ending: str) -> Path:
        if not self._unnamed:
            latest = sorted(self.folder.glob(f"run-unnamed-*{ending}"), key=lambda path: written(path) or 0)
            self._unnamed = {path: step[0].board for path in latest[-UNNAMED_RUNS:] if (step := _last_step(path))}
        new = self.folder / f"run-unnamed-{time.strftime('%Y-%m-%d')}-{_digest(str(board.terrain))}{ending}"
        path = next((path for path, last in reversed(self._unnamed.items()) if _same_island(last, board)), new)
        self._unnamed = dict([*self._unnamed.items(), (path, board)][-UNNAMED_RUNS - 1 :])
        return path

    def _recording(self, state: State) -> GuardedRecording:
        path = self.path_for(state)
        if self._open is None or self._open.path != path:
            self.close()
            self._open = GuardedRecording(path)
        return self._open

    def recall(self, state: State) -> tuple[History, Verdicts]:
        """What an earlier sitting knew of this run."""
        memory = Memory()
        with suppress(InputError), self._lock:  # `record` meets the same fault and reports it
            memory = self._recording(state).file.memory()
        return History(memory.played, frozenset(memory.seen), memory.last, memory.last_value), memory.verdicts

    def last_advice(self, state: State) -> Advice | None:
        """What was shown for this state, if it is the last one recorded."""
        step = _last_step(self.path_for(state))
        return step[1] if step and step[0].board == state.board else None

    def record(self, catalog: Catalog, analysis: Analysis, stamp: int, verdicts: Verdicts | None = None) -> None:
        history = analysis.history
        memory = Memory(
            played=history.played,
            seen=tuple(sorted(history.seen, key=str)),
            last=history.last,
            last_value=history.last_value,
            verdicts=verdicts or Verdicts(),
        )
        self._append(catalog, analysis.state, analysis.advice, memory, stamp)

    def record_unadvised(self, catalog: Catalog, state: State, stamp: int) -> None:
        """Advice that is recorded for it, before or after, takes the blank's place."""
        blank = Advice(model=catalog.model, planner=UNADVISED, provisional=True, week=0)
        self._append(catalog, state, blank, None, stamp)

    def _ruleset(self, catalog: Catalog) -> Ruleset:
        if all(known is not catalog for known, _ in self._rules):
            scoring = {part: getattr(catalog, part) for part in ("rules", "model", "corrections", "item_corrections")}
            self._rules.append((catalog, Ruleset.model_validate(scoring | {"assumptions": dict(catalog.assumptions)})))
        return next(ruleset for known, ruleset in self._rules if known is catalog)

    def _append(self, catalog: Catalog, state: State, advice: Advice, memory: Memory | None, stamp: int) -> None:
        if not is_step(state):
            return
        try:
            with self._lock:
                self._recording(state).append(self._ruleset(catalog), state, advice, memory, stamp)
            self.warning = None
        except InputError as error:
            self.warning = f"Not recording: {error}"

    def close(self) -> None:
        with self._lock:
            if self._open:
                self._open.close()
                self._open = None
