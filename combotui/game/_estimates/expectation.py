"""What a firing is expected to pay, followed through wakes, events and transformations."""

from combotui.formats import _verbs as V
from combotui.game._estimates import later_changes
from combotui.game._estimates.cascades import hold_to_cap, merge_new_tasks
from combotui.game._estimates.depletion import fade_with_depletion, setback_chance
from combotui.game._estimates.ledger import (
    credit,
    delay,
    follow_countdown,
    pass_on,
    reset_sum,
    schedule_countdown,
    schedule_once,
)
from combotui.game._estimates.warehouses import book_storing, book_warehouse
from combotui.game._kernels import layout as L
from combotui.game._kernels.areas import extent, own_area, within_reach
from combotui.game._kernels.compiling.jit import kernel
from combotui.game._kernels.compiling.primitives import copy_record
from combotui.game._kernels.layout import Effect, Task, World
from combotui.game._kernels.payout import payout, rounded
from combotui.game._kernels.stats import period, weeks_to_fire
from combotui.game._kernels.targets import (
    converted,
    event_of,
    hears,
    is_served,
    listeners_for,
    might_hear,
    pick_chance,
    picks,
    products,
    targets,
    vacancies,
    yield_of,
)

# A cascade ends at the weekly cap, at `w.scratch.depth`, or at these. A fainter firing pays, but passes nothing on.
FAINTEST_SHARE = 1e-4
MAX_FIRINGS = 8000
# Past so many firings, a waker's tasks merge even if different pieces woke it.
FIRINGS_KEPT_APART = 64
FIRING_WORK = 12
MAX_TIERS = 8


@kernel
def announce(w: World, task: Task, event: int, start: int, end: int, kind: int, chance: float, radius: int) -> None:
    """An event befalls each listed tile with that chance: its own piece, or else a new one of `kind`."""
    layer = listeners_for(event)
    if w.board.members[layer] == 0 or task.depth >= w.scratch.depth:
        return
    for j in range(end, within_reach(w, task.tile, layer, radius, end)):
        listener = w.scratch.spots[j]
        rules = w.rules.kinds[w.board.tiles[listener].kind]
        if not rules.triggers & L.ON_EVENT or not might_hear(w, listener, event, task.tile, radius, kind):
            continue
        heard = 0
        w.scratch.work += end - start
        for i in range(start, end):
            tile = w.board.tiles[w.scratch.spots[i]]
            if kind == L.NONE:
                heard += hears(w, listener, event, w.scratch.spots[i], tile.kind, tile.categories)
            else:
                heard += hears(w, listener, event, w.scratch.spots[i], kind, w.rules.kinds[kind].categories)
        if heard:
            pass_on(
                w,
                task,
                listener,
                w.board.tiles[listener].kind,
                L.ON_EVENT,
                heard * chance * w.rules.effects[rules.listen].chance,
            )


@kernel
def announce_here(w: World, task: Task, event: int, at: int) -> None:
    w.scratch.spots[at] = task.tile
    announce(w, task, event, at, at + 1, L.NONE, 1.0, 0)


@kernel
def pay(w: World, task: Task, points: float, at: int) -> None:
    if points != 0:
        credit(w, task, points)
        announce_here(w, task, L.SCORED, at)
        if task.first == 0:
            book_storing(w, task, points, at)


@kernel
def charge_fee(w: World, task: Task, effect: Effect, times: float, at: int) -> None:
    if effect.amount != 0:
        copy_record(w.scratch.aside, task)
        w.scratch.aside.share *= times
        pay(w, w.scratch.aside, rounded(w, effect.amount * w.board.tiles[task.tile].mult), at)


@kernel
def expect_wakes(w: World, task: Task, effect: Effect) -> None:
    if task.depth >= w.scratch.depth:
        return
    end = targets(w, task.tile, effect, task.waker, 0)
    chance = pick_chance(w, task.tile, effect, end)
    charge_fee(w, task, effect, chance * end, end)
    for i in range(end):
        # A crop or a house answers in the form that it is about to take.
        u = w.scratch.spots[i]
        kind, tiers = w.rules.kinds[w.board.tiles[u].kind].ripe, 0
        while w.rules.kinds[kind].served_by and w.rules.kinds[kind].becomes != L.NONE and tiers < MAX_TIERS:
            if not is_served(w, u, kind, end):
                break
            kind, tiers = w.rules.kinds[kind].becomes, tiers + 1
        woken = w.scratch.tasks[pass_on(w, task, u, kind, L.ON_WOKEN, chance)]
        while woken.first < tiers:
            woken.first += woken.step


@kernel
def start_life(w: World, task: Task, t: int, kind: int, chance: float, at: int) -> None:
    """Queues what the piece on t does once the task has turned it into `kind`."""
    rules = w.rules.kinds[kind]
    if rules.triggers & L.ON_RIPENED:
        pass_on(w, task, t, kind, L.ON_RIPENED, chance)
    if rules.triggers & L.ON_WEEK:
        climb = w.scratch.tasks[pass_on(w, task, t, kind, L.ON_WEEK, chance)]
        delay(climb, 1)
        if t == task.tile:
            climb.density *= 1 - setback_chance(w, t, False, at)
    if rules.triggers & L.ON_COUNTDOWN and (rules.one_shot or (task.depth == 0 and t == task.tile)):
        weeks = period(w, t, kind)
        later = w.scratch.tasks[pass_on(w, task, t, kind, L.ON_COUNTDOWN, chance)]
        delay(later, weeks)
        if not rules.one_shot:
            later.last, later.rate, later.once = L.MAX_WEEKS, 1.0 / weeks, 0.0
            later.step = 1 if later.density < 1.0 else weeks


@kernel
def expect_becoming(w: World, task: Task, into: int) -> None:
    announce_here(w, task, L.REMOVED if into == L.NONE else L.TRANSFORMED, 0)
    later_changes.book_auras(w, task, task.kind, -1.0, 0)
    later_changes.book_new_form(w, task, into, 0)
    if into == L.NONE:
        w.scratch.spots[0] = task.tile
        later_changes.book_swap(w, task, 0, 1, L.NONE, 1.0, 0)
    else:
        if task.cause == L.ON_WOKEN and w.rules.kinds[into].one_shot:
            # A fire that is still burning cannot be lit again.
            burn = period(w, task.tile, into) * min(1.0, task.share * task.density)
            task.step *= max(1, int(burn / task.step + 0.999))
        later_changes.book_auras(w, task, into, 1.0, 0)
        start_life(w, task, task.tile, into, 1.0, 0)


@kernel
def expect_consuming(w: World, task: Task, effect: Effect) -> None:
    t = task.tile
    end = targets(w, t, effect, L.NONE, 0)
    if end == 0:
        return
    chance = effect.chance * max(1, picks(w, t, effect, end)) / end
    radius = extent(effect.area, w.board.tiles[t].radius)
    announce(w, task, L.REMOVED, 0, end, L.NONE, chance, radius)
    for i in range(end):
        kind = w.board.tiles[w.scratch.spots[i]].kind
        if w.rules.kinds[kind].triggers & L.ON_REMOVED and task.depth < w.scratch.depth:
            w.scratch.tasks[pass_on(w, task, w.scratch.spots[i], kind, L.ON_REMOVED, chance)].rate = 0.0
    if not (task.cause == L.ON_BUILT and effect.count == L.ALL):  # gain.py clears those tiles for real
        later_changes.book_swap(w, task, 0, end, L.NONE, chance, radius)


@kernel
def expect_spawning(w: World, task: Task, effect: Effect) -> None:
    t = task.tile
    radius, choices = extent(effect.area, w.board.tiles[t].radius), products(w, t, effect, 0)
    for choice in range(choices):
        product = w.scratch.spots[choice]
        end = vacancies(w, t, effect, product, choices)
        if end == choices:
            continue
        if choice == 0:
            fade_with_depletion(w, task, effect, end - choices, end)
        chance = effect.chance * picks(w, t, effect, end - choices) / (end - choices) / choices
        announce(w, task, L.BUILT, choices, end, product, chance, radius)
        charge_fee(w, task, effect, chance * (end - choices), end)
        eaten = later_changes.book_meals(w, task, choices, end, product, chance)
        if eaten < end:
            announce(w, task, L.REMOVED, eaten, end, product, chance, radius)
        if eaten > choices:
            later_changes.book_swap(w, task, choices, eaten, product, chance, radius)


@kernel
def expect_wandering(w: World, task: Task, effect: Effect) -> None:
    """As though it set out from today's tile each time."""
    end = vacancies(w, task.tile, effect, task.kind, 0)
    if end:
        announce(w, task, L.BUILT, 0, end, task.kind, 1.0 / end, extent(effect.area, w.board.tiles[task.tile].radius))
        announce_here(w, task, L.REMOVED, 0)


@kernel
def expect_converting(w: World, task: Task, effect: Effect) -> None:
    end = targets(w, task.tile, effect, L.NONE, 0)
    chance = pick_chance(w, task.tile, effect, end)
    announce(w, task, L.TRANSFORMED, 0, end, L.NONE, chance, extent(effect.area, w.board.tiles[task.tile].radius))
    for i in range(end if task.depth < w.scratch.depth else 0):
        start_life(
            w, task, w.scratch.spots[i], converted(w, effect, w.board.tiles[w.scratch.spots[i]].kind), chance, end
        )


@kernel
def expect_harvests(w: World, task: Task, effect: Effect) -> None:
    """Each bush is picked as often as it regrows, by one of the pickers that reach it."""
    t = task.tile
    end = own_area(w, t, effect.area, L.OCCUPIED, 0)
    for i in range(end if task.cause == L.ON_WEEK else 0):
        bush = w.scratch.spots[i]
        ripe = w.board.tiles[bush].kind == effect.only[0]
        if not ripe and w.board.tiles[bush].kind != effect.into:
            continue
        weeks = period(w, bush, effect.into)
        picking = w.scratch.aside
        copy_record(picking, task)
        follow_countdown(picking, True, weeks, 1 if ripe else weeks_to_fire(w, bush))
        picking.share /= later_changes.pickers_of(w, bush, t, effect, end)
        credit(w, picking, w.rules.kinds[task.kind].amount * w.board.tiles[t].mult)
        w.scratch.spots[end] = bush
        for _ in range(2):  # once when picked, once when regrown
            announce(w, picking, L.TRANSFORMED, end, end + 1, L.NONE, 1.0, extent(effect.area, w.board.tiles[t].radius))
            delay(picking, weeks)


@kernel
def expect_score(w: World, task: Task) -> None:
    t, rules = task.tile, w.rules.kinds[task.kind]
    if rules.per == L.PER_TAKEN:
        taking = w.rules.effects[rules.takes]
        if taking.action == V.CONSUME:
            wanted = picks(w, t, taking, targets(w, t, taking, L.NONE, 0))
            pay(w, task, rounded(w, rules.amount * wanted * w.board.tiles[t].mult), 0)
    elif rules.per != L.PER_STORED or task.first == 0:  # book_warehouse has the wakes by countdown
        pay(w, task, payout(w, t, task.kind, 0), 0)
        if rules.per == L.PER_TARGET and (w.board.tiles[t].ripening != 0 or task.kind != w.board.tiles[t].kind):
            later_changes.book_ripening(w, task, 0)


@kernel
def expect_firing(w: World, task: Task) -> None:
    t, rules = task.tile, w.rules.kinds[task.kind]
    if not is_served(w, t, task.kind, 0):
        return
    if (
        rules.takes != L.NONE
        and w.rules.effects[rules.takes].action == V.CONSUME
        and w.rules.effects[rules.takes].on & task.cause
    ):
        available = targets(w, t, w.rules.effects[rules.takes], L.NONE, 0)
        fade_with_depletion(w, task, w.rules.effects[rules.takes], available, 0)
    if task.cause != L.ON_WEEK or rules.served_by:
        announce_here(w, task, L.FIRED, 0)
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
        elif effect.action == V.YIELD and effect.stat != L.NO_STAT:
            amount = yield_of(w, t, effect, 0)
            if amount > 0:
                announce_here(w, task, event_of(effect.stat), 0)
                later_changes.book_savings(w, task, effect.stat, amount, 0)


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
            if task.cause != L.ON_REMOVED:
                hold_to_cap(w, task)
            if task.share < FAINTEST_SHARE:
                task.depth = w.scratch.depth
        if task.share > 0:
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
    if rules.triggers & L.ON_COUNTDOWN:
        schedule_countdown(w, t)
    if rules.triggers & L.ON_WEEK:
        weekly = w.scratch.tasks[schedule_once(w, t, L.ON_WEEK, 1)]
        if rules.served_by:
            weekly.density = 1 - setback_chance(w, t, True, 0)
        elif rules.layers >> L.DOES + V.SPAWN & 1:
            weekly.last = L.MAX_WEEKS
    expect_queued(w)
    if rules.per == L.PER_STORED and rules.listen != L.NONE:
        book_warehouse(w, t, 0)


@kernel
def expect_moment(w: World, t: int, cause: int, event: int) -> None:
    """Sets `w.scratch.sum` to what building or removing the piece on t sets off at once."""
    reset_sum(w)
    w.scratch.source = t
    copy_record(w.scratch.task, w.scratch.tasks[schedule_once(w, t, cause, 0)])
    eaten = w.board.tiles[t].kind == L.NONE
    if eaten or not w.rules.kinds[w.board.tiles[t].kind].triggers & cause:
        w.scratch.top -= 1
    w.scratch.spots[0] = t
    announce(w, w.scratch.task, event, 0, 1, w.scratch.meal_kinds[0] if eaten else L.NONE, 1.0, 0)
    for meal in range(w.scratch.meal_count if event == L.BUILT else 0):
        w.scratch.spots[0] = w.scratch.meals[meal]
        announce(w, w.scratch.task, L.REMOVED, 0, 1, w.scratch.meal_kinds[meal], 1.0, 1)
    expect_queued(w)
