"""What each kind of effect is expected to do, whether a building or an item owns it."""

from combotui.engine.estimate import later_changes
from combotui.engine.estimate.depletion import fade_with_depletion, setback_chance
from combotui.engine.estimate.ledger import book, credit, delay, follow_countdown, last_week, pass_on, weight
from combotui.engine.estimate.listeners import announce, announce_here, announce_to_buildings, announce_to_items
from combotui.engine.estimate.warehouses import book_storing
from combotui.engine.rules.alterations import is_alteration, is_certain
from combotui.engine.rules.amounts import amount_of, earns_on_the_board, event_of, is_resource, points_for
from combotui.engine.rules.auras import last_week_mult
from combotui.engine.rules.payout import counted_tiles, gain_on_ripening, rounded
from combotui.engine.rules.stats import period, weeks_to_fire
from combotui.engine.rules.targets import (
    converted,
    firing_targets,
    has_an_area,
    is_served,
    pick_share,
    picks,
    products,
    targets,
    vacancies,
)
from combotui.engine.world import layout as L
from combotui.engine.world.areas import extent, own_area
from combotui.engine.world.layout import Effect, Held, Task, World
from combotui.formats import verbs as V
from combotui.jit.decorators import inlined, kernel
from combotui.jit.primitives import copy_record

MAX_TIERS = 8


@kernel
def pay(w: World, task: Task, points: float, at: int) -> None:
    if points != 0:
        credit(w, task, points)
        if task.item == L.NO_ITEM:
            announce_here(w, task, L.SCORED, at)
            book_storing(w, task, points, at)


@kernel
def charge_fee(w: World, task: Task, points: float, times: float, at: int) -> None:
    if points != 0:
        copy_record(w.scratch.aside, task)
        w.scratch.aside.share *= times
        pay(w, w.scratch.aside, points, at)


@inlined
def may_pass_on(w: World, task: Task) -> bool:
    """An item's own firing does not use up a cascade's depth."""
    return bool(task.depth < w.scratch.depth + (task.item != L.NO_ITEM))


@kernel
def expected_share(w: World, t: int, effect: Effect, candidates: int) -> float:
    """A building that takes or fills tiles gets all that it wants, and `fade_with_depletion` has it run short."""
    fades = not effect.by_item and (effect.verb == V.CONSUME or effect.verb == V.SPAWN)
    return picks(w, t, effect, candidates) / candidates if fades else pick_share(w, t, effect, candidates)


@kernel
def wake_listed(w: World, task: Task, end: int, chance: float) -> None:
    for i in range(end):
        # A crop or a house answers in the form that it is about to take.
        u = w.scratch.spots[i]
        kind, tiers = w.rules.kinds[w.board.tiles[u].kind].ripe, 0
        if task.item != L.NO_ITEM and task.first == 0:
            kind, tiers = w.board.tiles[u].kind, MAX_TIERS
        while w.rules.kinds[kind].served_by and w.rules.kinds[kind].becomes != L.NONE and tiers < MAX_TIERS:
            if not is_served(w, u, kind, end):
                break
            kind, tiers = w.rules.kinds[kind].becomes, tiers + 1
        woken = w.scratch.tasks[pass_on(w, task, u, kind, L.ON_WOKEN, chance)]
        while woken.first < tiers and kind != w.board.tiles[u].kind:
            woken.first += woken.step
        woken.waker = L.BY_HAND if task.cause == L.ON_USED else woken.waker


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
            spared = 1 - setback_chance(w, t, False, at)
            climb.density, climb.once = climb.density * spared, climb.once * spared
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
def expect_consuming(w: World, task: Task, effect: Effect, end: int, share: float) -> None:
    radius = extent(effect.area, w.board.tiles[task.tile].radius)
    announce(w, task, L.REMOVED, 0, end, L.NONE, share, radius)
    for i in range(end):
        kind = w.board.tiles[w.scratch.spots[i]].kind
        if w.rules.kinds[kind].triggers & L.ON_REMOVED and may_pass_on(w, task):
            w.scratch.tasks[pass_on(w, task, w.scratch.spots[i], kind, L.ON_REMOVED, share)].rate = 0.0
    if task.cause != L.ON_USED and not (task.cause == L.ON_BUILT and effect.count == L.ALL):  # those go for real
        later_changes.book_swap(w, task, 0, end, L.NONE, share, radius)
    if task.cause == L.ON_WORN_OFF:
        later_changes.book_auras(w, task, task.kind, -1.0, 0)


@kernel
def expect_twin(w: World, task: Task, product: int, count: float) -> None:
    """It is taken to earn what the building beside it does."""
    rules = w.rules.kinds[product]
    if w.board.tiles[task.tile].kind == product and task.first == 0 and rules.triggers & L.ON_COUNTDOWN:
        later, weeks = pass_on(w, task, task.tile, product, L.ON_COUNTDOWN, count), period(w, task.tile, product)
        follow_countdown(w.scratch.tasks[later], not rules.one_shot, weeks, weeks)


@kernel
def expect_spawning(w: World, task: Task, effect: Effect, fee: float) -> None:
    t = task.tile
    radius, choices = extent(effect.area, w.board.tiles[t].radius), products(w, task, effect)
    for choice in range(choices):
        product = w.scratch.spots[choice]
        end = vacancies(w, t, effect, product, choices)
        if end == choices:
            continue
        if choice == 0 and not effect.by_item:
            fade_with_depletion(w, task, effect, end - choices, end)
        share = expected_share(w, t, effect, end - choices) / choices
        announce(w, task, L.BUILT, choices, end, product, share, radius)
        charge_fee(w, task, fee, share * (end - choices), end)
        eaten = later_changes.book_meals(w, task, choices, end, product, share)
        if eaten < end:
            announce(w, task, L.REMOVED, eaten, end, product, share, radius)
        if eaten > choices:
            later_changes.book_swap(w, task, choices, eaten, product, share, radius)
        if effect.by_item and effect.into == L.NONE and not effect.of:
            expect_twin(w, task, product, share * (end - choices))


@kernel
def expect_wandering(w: World, task: Task, effect: Effect) -> None:
    """As though it set out from today's tile each time."""
    end = vacancies(w, task.tile, effect, task.kind, 0)
    if end:
        announce(w, task, L.BUILT, 0, end, task.kind, 1.0 / end, extent(effect.area, w.board.tiles[task.tile].radius))
        announce_here(w, task, L.REMOVED, 0)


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
        points = w.rules.kinds[task.kind].amount * w.board.tiles[t].mult
        credit(w, picking, points)
        book_storing(w, picking, points, end)
        w.scratch.spots[end] = bush
        for _ in range(2):  # once when picked, once when regrown
            announce(w, picking, L.TRANSFORMED, end, end + 1, L.NONE, 1.0, extent(effect.area, w.board.tiles[t].radius))
            delay(picking, weeks)


@kernel
def pay_firing(w: World, task: Task, raw: float) -> None:
    mult, week = w.board.tiles[task.tile].mult, w.run.weeks
    pay(w, task, rounded(w, raw * mult), 0)
    if w.run.waits_for_last_week and task.first <= week <= task.last and (week - task.first) % task.step == 0:
        extra = rounded(w, raw * (mult + last_week_mult(w, task.tile))) - rounded(w, raw * mult)
        book(w, week, extra * weight(task, week))


@kernel
def book_ripening(w: World, task: Task, at: int) -> None:
    """What the task's piece pays for crops once they are ripe. The weekly rate counts them as ripe already."""
    t, stored = task.tile, w.scratch.aside
    end = counted_tiles(w, t, task.kind, at)
    for i in range(at, end):
        crop = w.scratch.spots[i]
        points = gain_on_ripening(w, task.kind, w.board.tiles[crop]) * w.board.tiles[t].mult
        if points == 0:
            continue
        known, weeks = weeks_to_fire(w, crop), period(w, crop, w.board.tiles[crop].kind)
        before = w.scratch.sum.value
        copy_record(stored, task)
        stored.first += task.step * (task.first == 0)
        for week in range(max(task.first, 1), last_week(w, task) + 1, task.step):
            turns = week - later_changes.acts_after(w, crop, w.scratch.source, week)
            ripe = min(1.0, max(0.0, turns - known + 1 if known else turns / weeks))
            book(w, week, points * weight(task, week) * ripe)
            stored.first += task.step * (ripe < 0.5)
        w.scratch.sum.weekly += points * task.share * task.rate
        if task.depth == 0:
            w.scratch.sum.own_weekly += points * task.share * task.rate
            w.scratch.sum.own_value += w.scratch.sum.value - before
        book_storing(w, stored, points, end)


@kernel
def expect_score(w: World, task: Task, raw: float) -> None:
    t, rules = task.tile, w.rules.kinds[task.kind]
    if rules.per == L.PER_TAKEN:
        taking = w.rules.effects[rules.takes]
        if taking.verb == V.CONSUME:
            wanted = picks(w, t, taking, targets(w, t, taking, 0))
            pay_firing(w, task, rules.amount * wanted)
    elif rules.per != L.PER_STORED or task.first == 0:  # book_store has the wakes by countdown
        pay_firing(w, task, raw)
        if rules.per == L.PER_TARGET and (w.board.tiles[t].ripening != 0 or task.kind != w.board.tiles[t].kind):
            book_ripening(w, task, 0)


@kernel
def expect_earning(w: World, task: Task, stat: int, amount: float) -> None:
    if earns_on_the_board(task):
        w.scratch.spots[0] = task.tile
        announce_to_buildings(w, task, event_of(stat), 0, 1, L.NONE, 1.0, 0)
        announce_to_items(w, task, event_of(stat), 0, 1, L.NONE, 1.0, amount)
    elif event_of(stat) != task.event:
        announce_to_items(w, task, event_of(stat), 0, 0, L.NONE, 1.0, amount)
    later_changes.book_savings(w, task, stat, amount, 0)


@kernel
def book_as_income(w: World, task: Task, weekly: float) -> None:
    """Each firing adds so much to every later week."""
    for week in range(task.first, last_week(w, task) + 1, task.step):
        w.scratch.sum.value += weekly * weight(task, week) * (w.run.weeks - week)


@kernel
def expect_picks(w: World, task: Task, effect: Effect, held: Held, amount: float) -> None:
    """A branch for each verb that picks buildings."""
    end = firing_targets(w, task, effect, held) if effect.verb != V.WAKE or may_pass_on(w, task) else 0
    if end == 0:
        return
    share = expected_share(w, task.tile, effect, end)
    if effect.verb == V.WAKE:
        charge_fee(w, task, points_for(w, task, held, amount), share * end, end)
        wake_listed(w, task, end, share)
    elif effect.verb == V.CONSUME:
        expect_consuming(w, task, effect, end, share)
    elif effect.verb == V.CONVERT:
        announce(w, task, L.TRANSFORMED, 0, end, L.NONE, share, extent(effect.area, w.board.tiles[task.tile].radius))
        for i in range(end if may_pass_on(w, task) else 0):
            u = w.scratch.spots[i]
            start_life(w, task, u, converted(w, effect, w.board.tiles[u].kind), share, end)
    elif effect.verb == V.GROW and effect.stat <= L.MULT:
        made = effect.by_item and task.applied and is_certain(w, held.kind, effect)
        for i in range(0 if made else end):
            later_changes.book_mult(w, task, w.scratch.spots[i], amount * share, end)


@kernel
def expect_effect(w: World, task: Task, effect: Effect, held: Held) -> None:
    """A branch for each other verb. One that has none adds nothing, and is marked approximate."""
    amount = amount_of(w, task, effect, held)
    if effect.verb == V.SCORE and effect.by_item:
        pay(w, task, points_for(w, task, held, amount), 0)
    elif effect.verb == V.SCORE:
        expect_score(w, task, amount)
    elif effect.by_item and not may_pass_on(w, task):
        return
    elif effect.verb == V.YIELD:
        if effect.stat <= L.A_VOTE and w.scratch.prices[effect.stat]:
            book_as_income(w, task, w.scratch.prices[effect.stat] * max(1.0, amount))
        if is_resource(effect.stat) and amount > 0:
            expect_earning(w, task, effect.stat, amount)
    elif task.cause == L.ON_USED and is_alteration(effect):
        if effect.verb == V.COPY:
            announce_here(w, task, L.TRANSFORMED, 0)
    elif not has_an_area(task, effect):
        return
    elif effect.verb == V.SPAWN:
        expect_spawning(w, task, effect, points_for(w, task, held, amount))
    elif effect.verb == V.MOVE:
        if (effect.by_item or effect.on != L.ON_EVENT) and task.kind != L.NONE != w.board.tiles[task.tile].kind:
            expect_wandering(w, task, effect)
    elif effect.verb == V.HARVEST:
        expect_harvests(w, task, effect)
    elif effect.verb == V.BECOME:
        expect_becoming(w, task, effect.into)
    elif effect.area != L.NOWHERE:
        expect_picks(w, task, effect, held, amount)


@kernel
def expect_effects(w: World, task: Task, held: Held, first: int, end: int) -> None:
    """Those that the task's cause sets off, each at its chance."""
    share = task.share
    for e in range(first, end):
        effect = w.rules.effects[e]
        if effect.on & task.cause:
            task.share = share * effect.chance
            expect_effect(w, task, effect, held)
