"""What the board earns as it stands: the survey, and the memo of each building's part in it."""

from combotui.engine.estimate.cascades import SLACK, list_sources
from combotui.engine.estimate.expectation import expect_building
from combotui.engine.world import layout as L
from combotui.engine.world.layout import World
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record


@kernel
def remember(w: World, t: int) -> None:
    expect_building(w, t)
    copy_record(w.scratch.memo[t], w.scratch.sum)
    w.scratch.memo[t].epoch = w.scratch.epoch


@kernel
def survey_once(w: World) -> None:
    """One pass over every building. It notes how often each fires, and whether any is asked for more than its cap."""
    scratch, saturated = w.scratch, False
    scratch.pass_number += 1
    for week in range(w.run.weeks + 1 if scratch.tracing else 0):
        scratch.by_week[week] = 0.0
    for i in range(list_sources(w)):
        if scratch.work <= scratch.work_limit:
            remember(w, scratch.sources[i])
    for number in range(2 * w.board.size):
        load, standing = scratch.load[number], scratch.standing[number]
        if load.pass_number == scratch.pass_number and w.board.tiles[number % w.board.size].kind != L.NONE:
            copy_record(standing, load)
            saturated |= standing.peak > standing.cap + SLACK
        elif standing.pass_number:
            standing.firings = standing.rate = standing.peak = 0.0
    scratch.saturated = saturated


@kernel
def survey_board(w: World) -> None:
    """Brings every memo up to date, unless the limit on work stops it."""
    scratch = w.scratch
    scratch.surveyed, scratch.sign, was_saturated = L.NONE, 1.0, scratch.saturated
    survey_once(w)
    # Which memos are crowded shows only once the peaks are known.
    if scratch.saturated or was_saturated:
        survey_once(w)
    scratch.surveyed = scratch.epoch if scratch.work <= scratch.work_limit else 0
    scratch.surveyed_weeks = w.run.weeks
