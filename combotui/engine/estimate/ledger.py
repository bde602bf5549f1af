"""The expectation's bookkeeping: schedules of firings, and the running sum of what they pay."""

from combotui.engine.rules.payout import enchantment
from combotui.engine.rules.stats import period, weeks_to_fire
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Task, World
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record

ENDLESS = 1e9
# A firing less likely than this still pays and passes on, but what it changes on the board is not followed.
FAINT = 0.001


@kernel
def reset_sum(w: World) -> None:
    total = w.scratch.sum
    total.weekly = total.value = total.once = total.own_weekly = total.own_value = 0.0
    total.crowded = False


@kernel
def schedule_once(w: World, t: int, cause: int, week: int) -> int:
    """Queues one firing of the piece on t, and returns its place in `w.scratch.tasks`."""
    slot = min(w.scratch.top, L.MAX_TASKS - 1)
    task = w.scratch.tasks[slot]
    task.tile, task.kind, task.cause, task.waker, task.depth = t, w.board.tiles[t].kind, cause, L.NONE, 0
    task.share, task.rate, task.once = 1.0, 0.0, 1.0
    task.first, task.step, task.last, task.density = week, 1, week, 1.0
    task.remaining, task.drain, task.floor, task.item = ENDLESS, 0.0, 0.0, L.NO_ITEM
    w.scratch.top = slot + 1
    return int(slot)


@kernel
def follow_countdown(task: Task, repeats: bool, weeks_apart: int, first: int) -> None:
    """Gives a task the weeks of a countdown. An unknown counter fires a little in each week."""
    if first == 0:
        task.first, task.step, task.last, task.density = 1, 1, weeks_apart, 1.0 / weeks_apart
    else:
        task.first, task.step, task.last, task.density = first, weeks_apart, first, 1.0
    if repeats:
        task.last, task.rate, task.once = L.MAX_WEEKS, 1.0 / weeks_apart, 0.0


@kernel
def schedule_countdown(w: World, t: int) -> None:
    kind = w.board.tiles[t].kind
    task = w.scratch.tasks[schedule_once(w, t, L.ON_COUNTDOWN, 0)]
    follow_countdown(task, not w.rules.kinds[kind].one_shot, period(w, t, kind), weeks_to_fire(w, t))


@kernel
def pass_on(w: World, parent: Task, t: int, kind: int, cause: int, chance: float) -> int:
    """Queues a firing that follows from each of the parent's, and returns its place in `w.scratch.tasks`."""
    slot = min(w.scratch.top, L.MAX_TASKS - 1)
    task = w.scratch.tasks[slot]
    copy_record(task, parent)
    task.tile, task.kind, task.cause, task.share = t, kind, cause, parent.share * chance
    if parent.item != L.NO_ITEM:
        task.item, task.waker, task.depth = L.NO_ITEM, L.NONE, parent.depth + 1
    elif t != parent.tile:
        task.waker, task.depth = parent.tile, parent.depth + 1
    w.scratch.top = slot + 1
    return int(slot)


@kernel
def pass_to_item(w: World, parent: Task, item: int, slot: int, cause: int, t: int, kind: int, chance: float) -> int:
    """As `pass_on`, for an item's firing about a piece of that kind on t."""
    place = pass_on(w, parent, t, kind, cause, chance)
    task = w.scratch.tasks[place]
    task.item, task.slot, task.depth, task.applied = item, slot, parent.depth + 1, w.scratch.applying
    task.event, task.units = 0, 1.0
    return place


@kernel
def delay(task: Task, weeks: int) -> None:
    task.first += weeks
    task.last += weeks
    task.remaining += task.drain * weeks


@kernel
def weight(task: Task, week: int) -> float:
    """Expected firings in one of the task's weeks."""
    return float(task.share * task.density * min(1.0, max(task.floor, task.remaining - task.drain * week)))


@kernel
def last_week(w: World, task: Task) -> int:
    return int(min(task.last, w.run.weeks) if w.run.weeks else -1)


@kernel
def book(w: World, week: int, points: float) -> None:
    w.scratch.work += 1
    points *= enchantment(w, week)
    w.scratch.sum.value += points
    if w.scratch.tracing:
        w.scratch.by_week[week] += w.scratch.sign * points


@kernel
def credit(w: World, task: Task, points: float) -> None:
    """Books the same payment for each of the task's firings."""
    before, weekly = w.scratch.sum.value, points * task.share * task.rate
    if task.step == 1 and task.remaining == ENDLESS and w.run.enchant == 1.0 and not w.scratch.tracing:
        w.scratch.sum.value += points * task.share * task.density * max(0, last_week(w, task) - task.first + 1)
    else:
        for week in range(task.first, last_week(w, task) + 1, task.step):
            book(w, week, points * weight(task, week))
    w.scratch.sum.weekly += weekly
    w.scratch.sum.once += points * task.share * task.once
    if task.depth == 0:
        w.scratch.sum.own_weekly += weekly
        w.scratch.sum.own_value += w.scratch.sum.value - before


@kernel
def is_slight(w: World, task: Task) -> bool:
    """Whether to leave out what the task does to the board, which is the slow part of a value."""
    return bool(w.scratch.lean or task.share < FAINT)
