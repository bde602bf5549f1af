"""The benchmarks of whole runs: advice on the boards that they reach, and self-play."""

import time
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from statistics import geometric_mean, median

from rich.table import Table

from combotui.catalog.catalog import shipped_rules
from combotui.formats.advice import Advice
from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import State, parse_state
from combotui.lab.arena import Setup, referee, seeds_of
from combotui.lab.players import Arm
from combotui.lab.rivals import OtherProgram
from combotui.planner.advisor import Advisor
from combotui.text import tables

BOARDS = Path(__file__).with_name("run_boards.jsonl")
MILESTONES, LATE = (3, 6, 9, 12, 15, 18), 9
SELF_PLAY, SELF_PLAY_RUNS = ("search:effort=30,quick=on", "search:effort=20"), 12


def run_boards() -> list[State]:
    return [parse_state(line, BOARDS.name) for line in BOARDS.read_bytes().splitlines()]


def _rollout_rate(ask: Callable[[], Advice]) -> float:
    """Over the whole decision."""
    start = time.perf_counter()
    return ask().forecast.rollouts / (time.perf_counter() - start)


def _timings(advisor: Advisor, state: State, other: OtherProgram | None) -> list[float]:
    """Seconds to the first advice, and to the refined; the rollouts a second of `advise`, ours and the other's."""
    next(advisor.stages(state))
    start = time.perf_counter()
    ends = [time.perf_counter() - start for _ in advisor.stages(state)]
    rates = [_rollout_rate(lambda: advisor.advise(state).advice)]
    return [ends[0], ends[-1], *rates, *([_rollout_rate(lambda: other.ask(state))] if other else [])]


def on_run_boards(advisor: Advisor, beside: str | None) -> Table:
    """`beside` is another release's `combotui`."""
    other = OtherProgram(advisor.catalog, advisor.strategy, beside) if beside else None
    found: dict[str, list[list[float]]] = {name: [] for name in (*map(str, MILESTONES), f"{LATE} on")}
    for number, state in enumerate(run_boards()):
        if other and not number:
            other.ask(state)
        state, index = state.changed(run=str(number)), state.milestone.index or 0  # a new run keeps nothing of the last
        timings = [len(state.board.buildings), *_timings(advisor, state, other)]
        for name in str(index), *[f"{LATE} on"] * (index >= LATE):
            found[name].append(timings)
    names = "Boards", "Pieces", "First advice", "At worst", "Refined", "At worst", "Rollouts a second"
    made = tables.table("Milestone", *(f">{name}" for name in (*names, *["The other's", "Ratio"] * bool(other))))
    for name, rows in filter(itemgetter(1), found.items()):
        pieces, first, refined, *rates = zip(*rows, strict=True)
        times = [f"{figure(seconds) * 1e3:,.0f} ms" for seconds in (first, refined) for figure in (median, max)]
        ratios = [ours / theirs for ours, theirs in zip(*rates, strict=True) if theirs] if other else []
        ratio = [f"{geometric_mean(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"] if ratios else []
        rate = [f"{median(figures):,.0f}" for figures in rates]
        tables.add_row(made, name, str(len(rows)), f"{median(pieces):.0f}", *times, *rate, *ratio)
    return made


def self_play() -> Table:
    made = tables.table(f"Self-play, {SELF_PLAY_RUNS} runs of nine milestones", ">Won", ">Runs an hour")
    setup = Setup(shipped_rules(), {}, milestones=len(shipped_ladder().milestones), size=(44, 27))
    with referee(setup, None) as play:
        for arm in map(Arm.parse, SELF_PLAY):
            start = time.perf_counter()
            won = sum(score.won for score in play([(arm, seed) for seed in seeds_of("fresh", SELF_PLAY_RUNS)]))
            tables.add_row(made, arm.name, str(won), f"{SELF_PLAY_RUNS * 3600 / (time.perf_counter() - start):,.0f}")
    return made
