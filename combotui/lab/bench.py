"""`combotui bench`: how fast the engine and the screen are, and how true the value maps are."""

import json
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Literal

import numpy as np
from rich.table import Table

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.formats.state import State
from combotui.game.board import Board
from combotui.lab.accuracy import LARGE_BOARDS, SMALL_BOARDS, samples_by_stage
from combotui.lab.arena import seeds_of
from combotui.lab.bench_runs import on_run_boards, self_play
from combotui.lab.scenes import equipped, in_a_shop, late_boards, mixed_board, tiled
from combotui.live.archive import open_run
from combotui.live.recorder import Recorder
from combotui.live.rulefinder import RuleFinder
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy
from combotui.text import tables

BUILDINGS = (10, 60, 200, 500)
SEED = 1
# Of seeds 0 to 9 at 500 buildings, SEED takes about the median time and this one the longest.
HARD_SEED = 2
ITEM_SEEDS = range(100, 120)
CANCELS = 5  # in each stage
RECORDED_STATES = 2000
ACCURACY_BOARDS = 100
# A real start imports the command line first.
_START_THE_SCREEN = "import combotui.cli, runpy; runpy.run_module('combotui.lab.bench_screen', run_name='__main__')"
_SCREEN = {
    "first": "State written → first advice",
    "interrupting": "  during a search",
    "refined": "State written → refined advice",
    "cursor": "Cursor move → repaint",
    "what-if": "What-if → new heat map",
    "cold": "Very first start → board",
    "board": "Start → board",
    "advice": "Start → advice",
}


def _seconds(work: Callable[[], object], repeats: int) -> float:
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def _ms(seconds: float) -> str:
    return f"{seconds * 1e3:,.{int(seconds < 0.01)}f} ms"


def _maps(advisor: Advisor, state: State) -> None:
    board = Board(advisor.rulebook, state)
    for offer in state.offers:
        board.maps(board.card(offer.tag))


def _maps_by_rescoring(advisor: Advisor, state: State) -> None:
    """The baseline: the same kernels, but the whole board is scored again for every tile."""
    board = Board(advisor.rulebook, state)
    for card in (board.card(offer.tag) for offer in state.offers):
        for tile in board.all_tiles.tolist():
            if board.is_legal(card, tile):
                with board.trial():
                    board.place(card, tile)
                    board.survey()


def _screen(state: State, repeats: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "state.json"

        def launch(repeats: int, **extra: str) -> dict[str, float]:
            path.write_text(state.to_json(), encoding="utf-8")
            command = [sys.executable, "-c", _START_THE_SCREEN, str(path), str(repeats)]
            environment = os.environ | {"BENCH_STARTED": str(time.time()), "COMBOTUI_HOME": folder} | extra
            return dict(json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout))

        return {"cold": launch(0, COMBOTUI_CACHE=folder)["board"]} | launch(repeats)


def _peak_bytes(advisor: Advisor, state: State) -> int:
    """Python's and NumPy's peak, plus the pages of the world that the board has written to."""
    tracemalloc.start()
    advisor.advise(state)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    board = Board(advisor.rulebook, state)
    board.maps(board.card(state.offers[0].tag))
    memory = np.frombuffer(board.world, np.uint8)
    return peak + 4096 * int(memory[: len(memory) // 4096 * 4096].reshape(-1, 4096).any(axis=1).sum())


def speed(repeats: int, beside: str | None) -> Iterator[Table]:
    full = Advisor(Catalog(shipped_rules()), Strategy("greedy"))
    simple = Advisor(Catalog(shipped_rules(), "simple"), Strategy("lookahead"))
    search = Advisor(full.catalog)
    states = [mixed_board(full.rulebook, SEED, count) for count in BUILDINGS]
    states.append(mixed_board(full.rulebook, HARD_SEED, BUILDINGS[-1]))
    columns = [*(f">{count}" for count in BUILDINGS), f">{BUILDINGS[-1]}, hard"]

    yield on_run_boards(search, beside)
    engine = tables.table("Engine, by buildings", *columns)
    jobs: dict[str, Callable[[State], object]] = {
        "Three maps, simple": partial(_maps, simple),
        "  by rescoring": partial(_maps_by_rescoring, simple),
        "Three maps, full": partial(_maps, full),
        "  by rescoring ": partial(_maps_by_rescoring, full),
        "Decision, simple lookahead": simple.advise,
        "Decision, full greedy": full.advise,
        "Decision, full search": search.advise,
    }
    for name, job in jobs.items():
        slow = "rescoring" in name or "search" in name
        tables.add_row(engine, name, *(_ms(_seconds(partial(job, s), 1 if slow else repeats)) for s in states))
    yield engine
    yield _late(search)
    yield _items(search)

    states.append(late_boards(full.rulebook, SEED)["64 blueprints"])
    screens = [_screen(state, repeats) for state in states]
    screen = tables.table("Screen, by buildings", *columns, ">Late")
    for key, name in _SCREEN.items():
        tables.add_row(screen, name, *(_ms(found[key]) for found in screens))
    tables.add_row(screen, "Idle, share of a core", *(f"{found['idle']:.1%}" for found in screens))
    tables.add_row(screen, "Resident memory", *(f"{f['memory']:.0f} MB" if f["memory"] else "n/a" for f in screens))
    yield screen

    # Over several boards, because the cards on offer decide much of the time.
    small = [mixed_board(full.rulebook, seed, 200) for seed in range(4)]
    boards = [small, [tiled(state, 5, 2) for state in small]]
    times = [sum(_seconds(partial(full.advise, state), 1) for state in group) / len(group) for group in boards]
    peaks = [_peak_bytes(full, group[0]) / 2**20 for group in boards]
    scaling = tables.table("Full greedy decision", ">44x27, 200", ">220x54, 2,000", ">Ratio")
    tables.add_row(scaling, "Time", *map(_ms, times), f"{times[1] / times[0]:.1f}")
    tables.add_row(scaling, "Memory", *(f"{peak:.1f} MB" for peak in peaks), f"{peaks[1] / peaks[0]:.1f}")
    yield scaling
    yield _replay(full, states[2])
    yield self_play()


def _replay(advisor: Advisor, state: State) -> Table:
    """A long recording: one crowded board, with its score changed for each state."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        recorder, analysis = Recorder(Path(folder)), advisor.advise(state)
        for score in range(RECORDED_STATES):
            recorder.record(advisor.catalog, replace(analysis, state=state.with_milestone(score=score)), score)
        recorder.close()
        start = time.perf_counter()
        frames = open_run([recorder.path_for(state)], RuleFinder()).frames
        frames[0].load()
        opening, step = time.perf_counter() - start, _seconds(frames[-1].load, 5)
    made = tables.table("Recording", ">Open", ">Read a step")
    tables.add_row(made, f"{RECORDED_STATES:,} states of 200 buildings", _ms(opening), _ms(step))
    return made


def _wait_to_cancel(advisor: Advisor, state: State, after: float) -> float:
    """How long the work goes on once a newer state has come, so many seconds in."""
    deadline = time.perf_counter() + after
    [*_] = advisor.stages(state, cancelled=lambda: time.perf_counter() > deadline)
    return max(0.0, time.perf_counter() - deadline)


def _late(advisor: Advisor) -> Table:
    made = tables.table("Late boards", ">Pieces", ">First advice", ">Refined", ">Cancel", ">At worst")
    for name, state in late_boards(advisor.rulebook, SEED).items():
        next(advisor.stages(state))
        start = time.perf_counter()
        ends = [time.perf_counter() - start for _ in advisor.stages(state)]
        moments = [end * step / CANCELS for end in ends for step in range(CANCELS)]
        waits = [_wait_to_cancel(advisor, state, after) for after in moments]
        times = _ms(ends[0]), _ms(ends[-1]) if ends[1:] else "not searched", _ms(median(waits)), _ms(max(waits))
        tables.add_row(made, name, str(len(state.board.buildings)), *times)
    return made


def _items(advisor: Advisor) -> Table:
    """Each seed has its own board and items. The first time, the rules are compiled again for those that amend them."""
    made = tables.table(
        f"Items, 200 buildings, {len(ITEM_SEEDS)} seeds", ">Median", ">Slowest", ">First time: median", ">Slowest"
    )
    towns = {seed: mixed_board(advisor.rulebook, seed, 200) for seed in ITEM_SEEDS}
    scenes = {
        "First advice, no items": list(towns.values()),
        "  ten heirlooms, a full hand": [equipped(advisor.rulebook, town, seed) for seed, town in towns.items()],
        "A shop of ten": [in_a_shop(advisor.rulebook, town, seed) for seed, town in towns.items()],
    }
    for name, states in scenes.items():
        first, again = list[float](), list[float]()
        for state in states:
            for times in first, again:
                start = time.perf_counter()
                next(advisor.stages(state))
                times.append(time.perf_counter() - start)
        tables.add_row(made, name, *(_ms(figure(times)) for times in (again, first) for figure in (median, max)))
    return made


def accuracy(seeds: Literal["dev", "fresh"] = "fresh") -> Iterator[Table]:
    rulebook, found = Advisor(Catalog(shipped_rules())).rulebook, defaultdict(list)
    for sizes in SMALL_BOARDS, LARGE_BOARDS:
        for stage, sample in samples_by_stage(rulebook, seeds_of(seeds, ACCURACY_BOARDS // 2), sizes):
            found[stage, f"{sizes[0]} to {sizes[-1]}"].append(sample)
            found[stage, "all"].append(sample)
    made = tables.table("", "Buildings", ">Cards", ">Within 5% or two standard errors", "Missed most")
    for (stage, sizes_text), group in sorted(found.items(), key=lambda item: (item[0][1] == "all", item[0][1])):
        share, misses = sum(s.agrees for s in group) / len(group), Counter(s.label for s in group if not s.agrees)
        margin = 1.96 * (share * (1 - share) / len(group)) ** 0.5
        worst = ", ".join(f"{label} {count}" for label, count in misses.most_common(3))
        tables.add_row(made, stage, sizes_text, str(len(group)), f"{share:.1%} ± {margin:.1%}", worst)
    yield made
