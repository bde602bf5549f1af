"""A recording, version 1: one run in one SQLite file. docs/reference/formats.md describes the tables.

SQLite is what makes a write all-or-nothing under a kill, and safe beside a second writer.
"""

import hashlib
import json
import os
import sqlite3
import threading
import time
import uuid
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from pydantic import Field

from combotui.formats.advice import UNADVISED, Advice, Difference, WeekCheck
from combotui.formats.assumptions import Setting
from combotui.formats.base import MAX_BYTES, InputError, M, Model, validate
from combotui.formats.effects import Row
from combotui.formats.items import ItemRow
from combotui.formats.rules import Rules
from combotui.formats.state import Milestone, State, Tag

SUFFIX = ".combo"
VERSION = 1
CACHE_KB = 256  # SQLite's usual 2 MB fills slowly, for each of the three connections that a followed run has
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS blobs (id INTEGER PRIMARY KEY, digest TEXT UNIQUE, data BLOB)",
    "CREATE TABLE IF NOT EXISTS frames (id INTEGER PRIMARY KEY, time REAL, stamp INTEGER, writer TEXT,"
    " summary TEXT, ruleset INTEGER, ground INTEGER, state INTEGER, advice BLOB)",
    "CREATE TABLE IF NOT EXISTS memory (id INTEGER PRIMARY KEY, data BLOB)",
    f"PRAGMA user_version = {VERSION}",
)
_COPIED = "time, writer, stamp, summary, advice, ruleset, ground, state"  # the last three are blobs
_GROUND = ("width", "height", "terrain", "blocked")


class Ruleset(Model):
    """All that a run was scored by."""

    rules: Rules
    model: Literal["full", "simple"]
    corrections: dict[str, Row]
    assumptions: dict[str, Setting] = Field(default_factory=dict)  # a switch that is absent has its default
    item_corrections: dict[str, ItemRow] = Field(default_factory=dict)


class Summary(Model):
    """What a timeline needs of a state."""

    milestone: Milestone
    phase: str
    simulated: bool = False

    @classmethod
    def of(cls, state: State) -> "Summary":
        return cls(milestone=state.milestone, phase=state.phase, simulated=state.source == "simulated")


class Verdicts(Model):
    """What the self-check has found in a run. Each holds as long as the digest of the rules that it was found by."""

    tables: str = ""
    weeks: tuple[WeekCheck, ...] = ()
    differences: tuple[Difference, ...] = ()
    distrusted: tuple[tuple[Tag, str], ...] = ()


class Memory(Model):
    """What the planner knew at the last frame, so that a restart can go on from there."""

    played: tuple[tuple[tuple[float, int], float], ...] = ()
    seen: tuple[Tag, ...] = ()
    last: State | None = None
    last_value: float | None = None
    verdicts: Verdicts = Verdicts()


@dataclass(frozen=True)
class FrameRow:
    id: int
    time: float
    summary: Summary
    ruleset: int


def _pack(content: object) -> bytes:
    return zlib.compress(json.dumps(content, separators=(",", ":")).encode(), 9)


def _dump(model: Model) -> Any:
    return model.model_dump(mode="json", exclude_defaults=True)


def _split(state: State) -> tuple[object, object]:
    """What rarely changes, and the rest with its buildings in columns, which compress to half the size of rows."""
    content = _dump(state)
    board = content.pop("board")
    ground = {"board": {key: board[key] for key in _GROUND if key in board}, "pool": content.pop("pool", [])}
    fields = dict.fromkeys(field for building in board["buildings"] for field in building)
    return ground, content | {"columns": {field: [b.get(field) for b in board["buildings"]] for field in fields}}


def _join(ground: Any, content: Any) -> object:
    columns = content.pop("columns")
    buildings = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return content | {"pool": ground["pool"], "board": ground["board"] | {"buildings": buildings}}


def is_recording(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


class Recording:
    """Any fault in the file or the disk is raised as an InputError."""

    def __init__(self, path: Path, create: bool = False, writer: str | None = None) -> None:
        self.path, self._writer, self._lock = path, writer or uuid.uuid4().hex[:8], threading.RLock()
        self._stored_rules: deque[tuple[Ruleset, int]] = deque(maxlen=2)
        with self._guarded():
            uri = self._address(create)
            self._db = sqlite3.connect(uri, uri=True, timeout=2, isolation_level=None, check_same_thread=False)
            self._db.execute(f"PRAGMA cache_size = -{CACHE_KB}")
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
            if version > VERSION:
                raise InputError(f"{path}: recorded by a later combotui; this one reads version {VERSION}")
            if create and not version:
                with self._transaction():
                    for statement in _SCHEMA:
                        self._db.execute(statement)

    def _address(self, create: bool) -> str:
        if create:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        # SQLite refuses the host that as_uri() gives a Windows network path.
        return f"file:{quote(os.fsencode(self.path.resolve()), safe='')}?mode={'rwc' if create else 'rw'}"

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.OperationalError, OSError) as error:
            raise InputError(f"{self.path}: {error}") from error
        except (sqlite3.Error, zlib.error, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise InputError(f"{self.path}: not a recording, or a damaged one ({error})") from error

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._guarded(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _store(self, content: object) -> int:
        text = json.dumps(content, separators=(",", ":")).encode()
        digest = hashlib.sha256(text).hexdigest()[:24]
        return self._blob_id(digest, lambda: zlib.compress(text, 9))

    def _blob_id(self, digest: str, data: Callable[[], bytes]) -> int:
        if found := self._db.execute("SELECT id FROM blobs WHERE digest = ?", (digest,)).fetchone():
            return int(found[0])
        return self._db.execute("INSERT INTO blobs VALUES (NULL, ?, ?)", (digest, data())).lastrowid or 0

    def _unpack(self, data: bytes) -> Any:
        return json.loads(zlib.decompressobj().decompress(data, 2 * MAX_BYTES))

    def _blob(self, blob: int) -> Any:
        return self._unpack(self._db.execute("SELECT data FROM blobs WHERE id = ?", (blob,)).fetchone()[0])

    def _read(self, model: type[M], content: object) -> M:
        return validate(model, content, str(self.path))

    def _store_rules(self, ruleset: Ruleset) -> int:
        if all(known is not ruleset for known, _ in self._stored_rules):
            with self._transaction():
                blob = self._store(_dump(ruleset))
            self._stored_rules.append((ruleset, blob))
        return next(blob for known, blob in self._stored_rules if known is ruleset)

    def append(self, ruleset: Ruleset, state: State, advice: Advice, memory: Memory | None, stamp: int) -> int:
        """Adds a frame, or refines one's advice. `stamp` is when the state was written, in nanoseconds.

        Returns how many of the newest frames reach back to that one.
        """
        ground, rest = _split(state)
        packed = _pack(_dump(advice.model_copy(update={"buildings": ()})))
        rules = self._store_rules(ruleset)
        with self._transaction():
            ids = rules, self._store(ground), self._store(rest)
            last = self._db.execute("SELECT id, stamp, writer FROM frames ORDER BY id DESC LIMIT 1").fetchone()
            if known := self._frame_of(ids[1:], stamp if advice.planner != UNADVISED else None):
                frame, rules_then, shown = known
                before = self._unpack(shown)
                is_first = before["planner"] == UNADVISED != advice.planner
                is_later = not advice.provisional or (before.get("provisional") and advice.planner != UNADVISED)
                # The game writes new rules just ahead of the first state that they hold for.
                same_game = (
                    rules_then == ids[0]
                    or not state.from_game
                    or self._blob(rules_then)["rules"] == _dump(ruleset.rules)
                )
                if is_first or (same_game and is_later):
                    self._db.execute("UPDATE frames SET ruleset = ?, advice = ? WHERE id = ?", (ids[0], packed, frame))
                    self._remember(memory)
                return int(last[0] - frame + 1)
            if last and last[2] != self._writer and 0 <= last[1] - stamp < 60e9:
                return 0  # a second instance has already got further
            summary = Summary.of(state).model_dump_json(exclude_defaults=True)
            row = time.time(), stamp, self._writer, summary, *ids, packed
            self._db.execute("INSERT INTO frames VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            self._remember(memory)
            return 1

    def _frame_of(self, state: tuple[int, ...], stamp: int | None) -> tuple[int, int, bytes] | None:
        """The last frame or, since later states may be in before this one's advice, the last as of its stamp."""
        query = "SELECT id, ruleset, advice, ground, state FROM frames WHERE ?1 IS NULL OR stamp <= ?1 ORDER BY id DESC"
        rows = (self._db.execute(f"{query} LIMIT 1", (as_of,)).fetchone() for as_of in dict.fromkeys([stamp, None]))
        return next((row[:3] for row in rows if row and row[3:] == state), None)

    def _remember(self, memory: Memory | None) -> None:
        if memory:
            self._db.execute("REPLACE INTO memory VALUES (1, ?)", (_pack(_dump(memory)),))

    def take_frames(self, source: "Recording", newest: int | None = None) -> None:
        """Those that this one lacks, or else so many of the newest as they now are. A time and a writer name one."""

        def blob(number: int) -> int:
            digest, data = source._db.execute("SELECT digest, data FROM blobs WHERE id = ?", (number,)).fetchone()
            return self._blob_id(digest, lambda: data)

        with source._guarded(), self._transaction():
            known = {row[:2]: row[2] for row in self._newest("time, writer, id", newest)}
            taken = False
            # A row at a time: a long run's would otherwise all be in memory at once.
            for row in (row for row in source._newest(_COPIED, newest) if newest or row[:2] not in known):
                values, taken = (known.get(row[:2]), *row[:5], *map(blob, row[5:])), True
                self._db.execute(f"REPLACE INTO frames (id, {_COPIED}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
            if taken:
                self._db.executemany("REPLACE INTO memory VALUES (?, ?)", source._db.execute("SELECT * FROM memory"))

    def _newest(self, columns: str, count: int | None) -> sqlite3.Cursor:
        """So many frames, or all, from the oldest on."""
        ids = f"SELECT id FROM frames ORDER BY id DESC LIMIT {-1 if count is None else count}"
        return self._db.execute(f"SELECT {columns} FROM frames WHERE id IN ({ids}) ORDER BY id")

    def frames(self, newest: int | None = None) -> list[FrameRow]:
        with self._guarded():
            rows = self._newest("id, time, summary, ruleset", newest)
            return [FrameRow(i, float(t), self._read(Summary, json.loads(s)), int(r)) for i, t, s, r in rows]

    def ruleset(self, row: FrameRow) -> Ruleset:
        with self._guarded():
            return self._read(Ruleset, self._blob(row.ruleset))

    def load(self, row: FrameRow) -> tuple[State, Advice]:
        with self._guarded():
            query = "SELECT ground, state, advice FROM frames WHERE id = ?"
            ground, state, advice = self._db.execute(query, (row.id,)).fetchone()
            return self._read(State, _join(self._blob(ground), self._blob(state))), self._read(
                Advice, self._unpack(advice)
            )

    def memory(self) -> Memory:
        with self._guarded():
            found = self._db.execute("SELECT data FROM memory").fetchone()
            return self._read(Memory, self._unpack(found[0])) if found else Memory()
