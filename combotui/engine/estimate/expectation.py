"""What a firing is expected to pay, followed through wakes, events and transformations."""

from combotui.engine.estimate import later_changes
from combotui.engine.estimate.cascades import hold_to_caps, merge_new_tasks
from combotui.engine.estimate.depletion import fade_with_depletion, setback_chance
from combotui.engine.estimate.effects import expect_effects
from combotui.engine.estimate.ledger import follow_countdown, pass_to_item, reset_sum, schedule_countdown, schedule_once
from combotui.engine.estimate.listeners import announce, announce_here, announce_to_buildings, announce_to_items
from combotui.engine.estimate.warehouses import book_store, is_warehouse
from combotui.engine.rules.filters import is_named, meets
from combotui.engine.rules.holding import is_in_force, pick_up_paint
from combotui.engine.rules.targets import is_served, targets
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
        and w.rules.effects[rules.takes].verb == V.CONSUME
        and w.rules.effects[rules.takes].on & task.cause
    ):
        available = targets(w, t, w.rules.effects[rules.takes], 0)
        fade_with_depletion(w, task, w.rules.effects[rules.takes], available, 0)
    if task.cause != L.ON_WEEK or rules.served_by:
        announce_here(w, task, L.FIRED, 0)
        if w.rules.items[w.board.tiles[t].paint].triggers & L.ON_WORN:
            expect_paint(w, task)
    expect_effects(w, task, w.scratch.holder, rules.first, rules.end)


@kernel
def expect_item(w: World, task: Task) -> None:
    if task.slot == L.NONE:
        pick_up_paint(w, task.item, task.units)
    held = w.scratch.holder if task.slot == L.NONE else w.run.held[task.slot]
    expect_effects(w, task, held, w.rules.items[task.item].first, w.rules.items[task.item].end)


@kernel
def expect_paint(w: World, task: Task) -> None:
    """What a timed paint makes of a firing. It wears off, so it is no part of the weekly rate."""
    tile = w.board.tiles[task.tile]
    worn = w.scratch.tasks[pass_to_item(w, task, tile.paint, L.NONE, L.ON_WORN, task.tile, task.kind, 1.0)]
    worn.units = tile.paint_size
    if tile.paint_left:
        worn.last, worn.rate, worn.once = min(worn.last, tile.paint_left), 0.0, 0.0


@kernel
def schedule_items(w: World, t: int) -> None:
    """Queues what befalls the piece on t at a set time: its paint wears off, or an item's countdown wakes it."""
    tile = w.board.tiles[t]
    if tile.paint_left and w.rules.items[tile.paint].triggers & L.ON_WORN_OFF:
        task = w.scratch.tasks[schedule_once(w, t, L.ON_WORN_OFF, tile.paint_left)]
        task.item, task.slot, task.units, task.event, task.applied = tile.paint, L.NONE, tile.paint_size, 0, False
    for slot in range(w.run.held_count if w.run.has_countdowns and w.rules.kinds[tile.kind].wakeable else 0):
        held = w.run.held[slot]
        item = w.rules.items[held.kind]
        for e in range(item.first, item.end):
            effect = w.rules.effects[e]
            if effect.verb != V.WAKE or not effect.on & L.ON_COUNTDOWN or effect.count != L.ALL:
                continue
            if is_named(w, effect, held.rolled, L.NONE, tile.kind, tile.categories) and is_in_force(w, slot):
                if meets(w, effect.when, t, tile.kind, tile.categories, 0):
                    task = w.scratch.tasks[schedule_once(w, t, L.ON_WOKEN, 0)]
                    follow_countdown(task, True, max(1, int(item.every)), max(1, int(held.left)))
                    task.share, task.depth = effect.chance, 1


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
                hold_to_caps(w, task)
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
            weekly.density = weekly.once = 1 - setback_chance(w, t, True, 0)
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
