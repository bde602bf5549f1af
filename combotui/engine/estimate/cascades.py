"""Keeps a cascade of expected firings within bounds: like firings merge, and no piece passes its weekly cap.

The sources of one pass share the cap, first come first served. Where they might compete for it, a value is marked
crowded, and only a pass over the whole board gives it.
"""

from combotui.engine.estimate.ledger import last_week, weight
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Task, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record

TWINS_TRIED = 4
# Sums of shares may pass a cap by this much from rounding alone.
SLACK = 1e-4
# The cap is shared out this far ahead at least, since the weekly rate and the one-offs outlast the weeks left.
FEWEST_CAPPED_WEEKS = 12


@kernel
def list_sources(w: World) -> int:
    """Puts the board's pieces in `w.scratch.sources`, in the order of a pass, and returns how many.

    Those that change form come last, or their passing firings would take the cap from the weekly rate.
    """
    count = 0
    for changing in range(2):
        for t in range(w.board.size):
            kind = w.board.tiles[t].kind
            if kind != L.NONE and (w.rules.kinds[kind].one_shot or w.rules.kinds[kind].served_by != 0) == changing:
                w.scratch.sources[count] = t
                count += 1
    return count


@kernel
def are_twins(a: Task, b: Task, whoever_woke: bool) -> bool:
    return bool(
        (a.kind, a.cause, a.first, a.step, a.last) == (b.kind, b.cause, b.first, b.step, b.last)
        and (a.density, a.rate, a.once, a.remaining, a.drain) == (b.density, b.rate, b.once, b.remaining, b.drain)
        and (whoever_woke or a.waker == b.waker)
        and a.item == b.item
        and (a.item == L.NO_ITEM or (a.slot, a.event, a.units, a.applied) == (b.slot, b.event, b.units, b.applied))
    )


@kernel
def merge_new_tasks(w: World, head: int, start: int, whoever_woke: bool) -> None:
    """Folds each task from `start` on into a like one that is still waiting, so that faint shares add up."""
    tasks, kept = w.scratch.tasks, start
    for i in range(start, w.scratch.top):
        task = tasks[i]
        task.earlier = w.scratch.last_task[task.tile]
        # Only a waker cares who woke it.
        anyone = whoever_woke or task.item != L.NO_ITEM or not w.rules.kinds[task.kind].layers >> L.WAKERS & 1
        twin = task.earlier
        for _ in range(TWINS_TRIED):
            if not head <= twin < kept or tasks[twin].tile != task.tile:
                break
            if are_twins(tasks[twin], task, anyone):
                tasks[twin].share, task.share = tasks[twin].share + task.share, 0.0
                break
            twin = tasks[twin].earlier
        if task.share > 0:
            w.scratch.last_task[task.tile] = kept
            if kept < i:
                copy_record(tasks[kept], task)
            kept += 1
    w.scratch.work += 3 * (w.scratch.top - start)
    w.scratch.top = kept


@kernel
def hold_to_caps(w: World, task: Task) -> None:
    """A house climbs one step a week, however often it has been turned back."""
    rules = w.rules.kinds[task.kind]
    if task.cause == L.ON_WEEK and rules.served_by and w.board.members[L.DOES + V.CONVERT]:
        hold_to_cap(w, task, w.board.size + task.tile, 1)
    hold_to_cap(w, task, task.tile, rules.cap)


@kernel
def hold_to_cap(w: World, task: Task, number: int, cap: int) -> None:
    """Cuts a task's share to what a weekly cap still allows, and counts its firings in that load."""
    load, last = w.scratch.load[number], last_week(w, task)
    horizon = min(max(w.run.weeks, FEWEST_CAPPED_WEEKS), L.CAPPED_WEEKS - 1)
    if load.pass_number != w.scratch.pass_number:
        load.pass_number, load.source, load.cap = w.scratch.pass_number, L.NONE, cap
        load.firings = load.rate = load.peak = 0.0
        for week in range(horizon + 1):
            w.scratch.asked[number, week] = 0.0
    # One cascade falls in one week, even when it is not known which.
    if load.source != w.scratch.source or load.first != task.first:
        load.source, load.first, load.from_source = w.scratch.source, task.first, 0.0
    task.share = min(task.share, cap - load.from_source)
    load.from_source += task.share
    # The cap is shared out as though nothing ran out, or the weekly rate would depend on what is left.
    firings, asked, refused, expected = task.share * task.density, 0.0, 0.0, 0.0
    for week in range(task.first, min(task.last, horizon) + 1, task.step):
        total = w.scratch.asked[number, week] + firings
        w.scratch.asked[number, week], load.peak = total, max(load.peak, total)
        if week <= last or task.first > last:  # the weeks left decide, if it fires in any
            asked, refused = asked + firings, refused + (min(firings, total - cap) if total > cap + SLACK else 0.0)
        if week <= last:
            expected += weight(task, week)
    allowed = 1 - refused / asked if refused > 0 else 1.0
    task.share *= allowed
    # Whatever falls beyond the horizon, the weekly rate keeps to the cap.
    steady = load.rate + task.share * task.rate
    if steady > cap + SLACK and task.share > 0:
        task.rate, load.peak = max(0.0, cap - load.rate) / task.share, max(load.peak, steady)
    load.firings, load.rate = load.firings + expected * allowed, load.rate + task.share * task.rate
    in_trial = w.scratch.sign > 0 and w.scratch.surveyed != L.NONE
    w.scratch.sum.crowded |= w.scratch.standing[number].peak + in_trial * load.peak > cap + SLACK
