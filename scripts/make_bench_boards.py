"""Rewrites the benchmark's boards, by playing whole simulated runs until they are lost in the endless rounds."""

from concurrent.futures import ProcessPoolExecutor

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.formats.state import MAX_RANK, OPEN_GUILDS, State
from combotui.game.practice.run import PracticeRun
from combotui.lab.arena import seeds_of
from combotui.lab.bench_runs import BOARDS, MILESTONES
from combotui.lab.players import Arm, play_out
from combotui.planner.analysis import Analysis

WEEKS_LEFT = 8


def boards_of(seed: int) -> list[State]:
    catalog, kept = Catalog(shipped_rules()), dict[int | None, State]()

    def keep(analysis: Analysis) -> None:
        state, goal = analysis.state, analysis.state.milestone
        if goal.index in MILESTONES and state.offers and not state.placing and goal.weeks_left >= WEEKS_LEFT:
            kept[goal.index] = state

    # Left to choose, the planner nearly always takes the same two guilds.
    guilds = OPEN_GUILDS[seed % len(OPEN_GUILDS)], OPEN_GUILDS[(seed + 1) % len(OPEN_GUILDS)]
    play_out(
        PracticeRun(catalog, seed, rank=MAX_RANK, guilds=guilds),
        Arm.parse("search:effort=40").advisor(catalog),
        watch=keep,
    )
    return [*kept.values()]


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        states = [state for run in pool.map(boards_of, seeds_of("fresh", len(OPEN_GUILDS))) for state in run]
    BOARDS.write_text("".join(state.to_json() + "\n" for state in states), encoding="utf-8")
