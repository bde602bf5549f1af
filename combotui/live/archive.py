"""Opens a past run, whether it is a recording, a folder of states or a list of state files."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from combotui.catalog.catalog import Catalog
from combotui.formats.advice import UNADVISED, Advice
from combotui.formats.base import InputError, shipped
from combotui.formats.recording import SUFFIX, FrameRow, Recording, Summary, is_recording
from combotui.formats.state import State, read_state
from combotui.live.recorder import runs_folder
from combotui.live.rulefinder import RuleFinder

_NOT_STATES = {"rules.json", "cursor.json", "diagnostics.json", "weights.json", "learned.json"}


@dataclass(frozen=True)
class Snapshot:
    """A state with its rules and, if it was recorded, the advice that was shown for it."""

    catalog: Catalog
    state: State
    advice: Advice | None = None
    faults: tuple[str, ...] = ()  # of the feed that it came by


@dataclass(frozen=True)
class Frame:
    """A step of a run. It is read only when looked at, so that a long run opens at once."""

    summary: Summary
    load: Callable[[], Snapshot]


@dataclass
class Run:
    name: str
    frames: list[Frame] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # why each bad file was left out


def natural_order(path: Path) -> list[tuple[int, str]]:
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d+)", path.name.lower())]


def recorded_frames(path: Path, newest: int | None = None) -> list[Frame]:
    recording = Recording(path)
    rows = recording.frames(newest)
    first_use = {row.ruleset: row for row in reversed(rows)}

    @cache
    def catalog(ruleset: int) -> Catalog:
        found = recording.ruleset(first_use[ruleset])
        made = Catalog(found.rules, found.model, found.corrections, item_corrections=found.item_corrections)
        return made.assuming(found.assumptions)

    def load(row: FrameRow) -> Snapshot:
        state, advice = recording.load(row)
        return Snapshot(catalog(row.ruleset), state, None if advice.planner == UNADVISED else advice)

    return [Frame(row.summary, partial(load, row)) for row in rows]


def _state_frame(path: Path, finder: RuleFinder) -> Frame:
    state, catalog = read_state(path), finder.catalog(path.parent)
    return Frame(Summary.of(state), lambda: Snapshot(catalog, read_state(path)))


def _files(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            states = [p for p in path.iterdir() if p.suffix.lower() == ".json" and p.name.lower() not in _NOT_STATES]
            yield from sorted(states, key=natural_order)
        else:
            yield path


def open_run(paths: list[Path], finder: RuleFinder) -> Run:
    run = Run(paths[0].name + (f" and {len(paths) - 1} more" if paths[1:] else ""))
    for path in _files(paths):
        try:
            run.frames += recorded_frames(path) if is_recording(path) else [_state_frame(path, finder)]
        except InputError as error:
            run.skipped.append(str(error))
    if not run.frames:
        recordings = paths[0].is_dir() and any(map(is_recording, paths[0].iterdir()))
        hint = ", only recordings. Name one, or list your runs with `combotui replay`." if recordings else ""
        raise InputError("\n".join(dict.fromkeys(run.skipped[:5])) or f"{paths[0]}: holds no states{hint}")
    return run


@dataclass(frozen=True)
class Listing:
    path: Path
    time: float
    summary: Summary

    @property
    def sample(self) -> bool:
        return self.path.parent != runs_folder()

    @property
    def result(self) -> str:
        goal = self.summary.milestone
        if goal.is_won:
            return "won" if goal.endless is None else f"won, endless round {goal.endless + 1}"
        return "cleared" if goal.is_met else "unfinished" if goal.weeks_left else "lost"


def list_runs() -> list[Listing]:
    """The player's runs, newest first, and then the simulated sample."""
    listings = []
    for path in [*runs_folder().glob(f"*{SUFFIX}"), shipped(f"sample-run{SUFFIX}")]:
        try:
            recording = Recording(path)
            listings += [Listing(path, row.time, row.summary) for row in recording.frames(newest=1)]
            recording.close()
        except InputError:
            continue  # `combotui replay FILE` says what is wrong with it
    return sorted(listings, key=lambda listing: (listing.sample, -listing.time))
