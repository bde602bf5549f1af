"""What a firing is expected to pay, followed through wakes, events and transformations."""

from combotui.engine.estimate import later_changes
from combotui.engine.estimate.cascades import hold_to_cap, merge_new_tasks
from combotui.engine.estimate.depletion import fade_with_depletion, setback_chance
from combotui.engine.estimate.effects import (
    expect_becoming,
    expect_consuming,
    expect_converting,
    expect_harvests,
    expect_score,
    expect_spawning,
    expect_wakes,
    expect_wandering,
)
from combotui.engine.estimate.item_effects import expect_item, expect_paint, schedule_items
from combotui.engine.estimate.ledger import pass_to_item, reset_sum, schedule_countdown, schedule_once
from combotui.engine.estimate.listeners import (
    announce,
    announce_earning,
    announce_here,
    announce_to_buildings,
    announce_to_items,
)
from combotui.engine.estimate.warehouses import book_store, is_warehouse
from combotui.engine.rules.targets import is_resource, is_served, targets, yield_of
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Held, Task, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record

# A cascade ends at the weekly cap, at `w.scratch.depth`, or at these. A fainter firing pays, but passes nothing on.
FAINTEST_SHARE = 1e-4
MAX_FIRINGS = 8000
# Past so many firings, a waker's tasks merge even if different pieces woke it.
FIRINGS_KEPT_APART = 64
FIRING_WORK = 12


@kernel
def expect_firing(w: World, task: Task) -> None:
    t, rules = task.tile, w.rules.kinds[task.kind]
    if not is_served(w, t, task.kind, 0):
        return
    if w.board.tiles[t].paint_left and w.rules.items[w.board.tiles[t].paint].triggers & L.ON_WORN_OFF:
        task.last = min(task.last, w.board.tiles[t].paint_left)
    if task.cause == L.ON_REMOVED:
        task.share *= 1 + w.run.run_rules[L.MORE_ON_REMOVAL]
    if (
        rules.takes != L.NONE
        and w.rules.effects[rules.takes].action == V.CONSUME
        and w.rules.effects[rules.takes].on & task.cause
    ):
        available = targets(w, t, w.rules.effects[rules.takes], L.NONE, 0)
        fade_with_depletion(w, task, w.rules.effects[rules.takes], available, 0)
    if task.cause != L.ON_WEEK or rules.served_by:
        announce_here(w, task, L.FIRED, 0)
        if w.rules.items[w.board.tiles[t].paint].triggers & L.ON_WORN:
            expect_paint(w, task)
    for e in range(rules.first, rules.end):
        effect = w.rules.effects[e]
        if not effect.on & task.cause:
            continue
        if effect.action == V.SCORE:
            expect_score(w, task)
        elif effect.action == V.WAKE:
            expect_wakes(w, task, effect)
        elif effect.action == V.CONSUME:
            expect_consuming(w, task, effect)
        elif effect.action == V.SPAWN:
            expect_spawning(w, task, effect)
        elif effect.action == V.MOVE and effect.on != L.ON_EVENT:
            expect_wandering(w, task, effect)
        elif effect.action == V.CONVERT:
            expect_converting(w, task, effect)
        elif effect.action == V.HARVEST:
            expect_harvests(w, task, effect)
        elif effect.action == V.BECOME:
            expect_becoming(w, task, effect.into)
        elif effect.action == V.GROW:
            end = targets(w, t, effect, L.NONE, 0)
            for i in range(end):
                later_changes.book_mult(w, task, w.scratch.spots[i], effect.amount, end)
        elif effect.action == V.YIELD and is_resource(effect.stat):
            amount = yield_of(w, t, effect, 0)
            if amount > 0:
                announce_earning(w, task, effect.stat, amount)


@kernel
def expect_queued(w: World) -> None:
    """Adds everything that follows from the queued tasks to `w.scratch.sum`."""
    task, head, merged = w.scratch.task, 0, 0
    while w.scratch.top > head and head < MAX_FIRINGS:
        w.scratch.work += FIRING_WORK
        if w.scratch.work > w.scratch.work_limit and w.scratch.surveyed == L.NONE:
            break  # the survey is being given up
        if w.rules.simple:  # which knows no cap
            w.scratch.top -= 1
            copy_record(task, w.scratch.tasks[w.scratch.top])
        else:
            merge_new_tasks(w, head, merged, head > FIRINGS_KEPT_APART)
            if w.scratch.top == head:
                break
            copy_record(task, w.scratch.tasks[head])
            head, merged = head + 1, w.scratch.top
            if task.cause != L.ON_REMOVED and task.item == L.NO_ITEM and task.waker != L.BY_HAND:
                hold_to_cap(w, task)
            if task.share < FAINTEST_SHARE:
                task.depth = w.scratch.depth
        if task.item != L.NO_ITEM:
            expect_item(w, task)
        elif task.share > 0:
            expect_firing(w, task)
    w.scratch.top = 0


@kernel
def expect_building(w: World, t: int) -> None:
    """Sets `w.scratch.sum` to all that the piece on t sets off by itself. The board's total is the sum of these."""
    reset_sum(w)
    w.scratch.source = t
    if w.board.tiles[t].kind == L.NONE:
        return
    rules = w.rules.kinds[w.board.tiles[t].kind]
    if rules.eats_on or w.board.tiles[t].stored:
        begin_moment(w, t, L.ON_WEEK)
        later_changes.book_waiting_food(w, w.scratch.task)
        if is_warehouse(w, t):
            book_store(w, t, w.scratch.task, w.board.tiles[t].stored, 0)
    if rules.triggers & L.ON_COUNTDOWN:
        schedule_countdown(w, t)
    if rules.triggers & L.ON_WEEK:
        weekly = w.scratch.tasks[schedule_once(w, t, L.ON_WEEK, 1)]
        if rules.served_by:
            weekly.density = 1 - setback_chance(w, t, True, 0)
        elif rules.layers >> L.DOES + V.SPAWN & 1:
            weekly.last = L.MAX_WEEKS
    if w.run.painted or w.run.has_countdowns:
        schedule_items(w, t)
    expect_queued(w)


@kernel
def begin_moment(w: World, t: int, cause: int) -> None:
    """Leaves a firing of the piece on t at once in `w.scratch.task`, and nothing queued."""
    reset_sum(w)
    w.scratch.source = t
    copy_record(w.scratch.task, w.scratch.tasks[schedule_once(w, t, cause, 0)])
    w.scratch.top -= 1


@kernel
def announce_action(w: World, t: int, events: int, kind: int) -> None:
    """Tells the items of what the player does to the piece on t. gain.py makes their certain growths for real."""
    w.scratch.applying = True
    while events:
        event, events = events & -events, events & events - 1
        w.scratch.spots[0] = t
        announce_to_items(w, w.scratch.task, event, 0, int(event != L.USED), kind, 1.0, 1.0)
    w.scratch.applying = False


@kernel
def expect_moment(w: World, t: int, cause: int, event: int, events: int) -> None:
    """Sets `w.scratch.sum` to what building or removing the piece on t sets off at once."""
    begin_moment(w, t, cause)
    eaten = w.board.tiles[t].kind == L.NONE
    if not eaten and w.rules.kinds[w.board.tiles[t].kind].triggers & cause:
        w.scratch.tasks[schedule_once(w, t, cause, 0)].share += w.run.run_rules[L.MORE_ON_BUILD] * (cause == L.ON_BUILT)
    w.scratch.spots[0], kind = t, w.scratch.meal_kinds[0] if eaten else L.NONE
    announce_to_buildings(w, w.scratch.task, event, 0, 1, kind, 1.0, 0)
    announce_action(w, t, (event | events) & w.run.hears, kind)
    for meal in range(w.scratch.meal_count if event == L.BUILT else 0):
        w.scratch.spots[0] = w.scratch.meals[meal]
        announce(w, w.scratch.task, L.REMOVED, 0, 1, w.scratch.meal_kinds[meal], 1.0, 1)
    expect_queued(w)


@kernel
def expect_use(w: World, t: int, held: Held, events: int) -> None:
    """Sets `w.scratch.sum` to what a consumable sets off at once, besides what it has done to the piece on t."""
    begin_moment(w, t, L.ON_USED)
    use = pass_to_item(w, w.scratch.task, held.kind, L.NONE, L.ON_USED, t, w.board.tiles[t].kind, 1.0)
    w.scratch.tasks[use].units, w.scratch.tasks[use].depth = held.size, 0
    announce_action(w, t, events & w.run.hears, L.NONE)
    expect_queued(w)
