"""What an item's firing is expected to pay and to set off."""

from combotui.engine.estimate import later_changes
from combotui.engine.estimate.effects import expect_wandering, start_life, wake_listed
from combotui.engine.estimate.ledger import credit, follow_countdown, pass_on, pass_to_item, schedule_once
from combotui.engine.estimate.listeners import announce, announce_earning, announce_here, announce_to_items
from combotui.engine.rules.alterations import is_alteration
from combotui.engine.rules.holding import is_in_force, pick_up_paint
from combotui.engine.rules.item_targets import is_named, item_amount, item_targets, item_vacancies, meets
from combotui.engine.rules.payout import rounded
from combotui.engine.rules.stats import period
from combotui.engine.rules.targets import converted, event_of, is_resource, pick_chance
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Effect, Held, Task, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record


@kernel
def is_certain(w: World, item: int, effect: Effect) -> bool:
    """Whether a growth leaves nothing to chance, so that gain.py makes it for real."""
    rules = w.rules.items[item]
    sure = rules.listen == L.NONE or (w.rules.item_effects[rules.listen].chance >= 1 and not rules.every)
    return bool(sure and effect.action == V.GROW and effect.count == L.ALL and effect.chance >= 1)


@kernel
def expect_item_spawning(w: World, task: Task, effect: Effect) -> None:
    product = effect.into if effect.into != L.NONE else task.kind
    end = 0 if product == L.NONE else item_vacancies(w, effect, task.tile, product, 0)
    if end == 0:
        return
    chance = pick_chance(w, task.tile, effect, end)
    radius = L.MAX_SIDE if effect.area == L.MAP else 1
    announce(w, task, L.BUILT, 0, end, product, chance, radius)
    later_changes.book_swap(w, task, 0, end, product, chance, radius)
    twin = effect.into == L.NONE and not effect.of and w.board.tiles[task.tile].kind == product
    if twin and task.first == 0 and w.rules.kinds[product].triggers & L.ON_COUNTDOWN:
        # It is taken to earn what the building beside it does.
        later = w.scratch.tasks[pass_on(w, task, task.tile, product, L.ON_COUNTDOWN, chance * end)]
        weeks = period(w, task.tile, product)
        follow_countdown(later, not w.rules.kinds[product].one_shot, weeks, weeks)


@kernel
def expect_taking(w: World, task: Task, end: int, chance: float) -> None:
    announce(w, task, L.REMOVED, 0, end, L.NONE, chance, 1)
    for i in range(end):
        kind = w.board.tiles[w.scratch.spots[i]].kind
        if w.rules.kinds[kind].triggers & L.ON_REMOVED:
            pass_on(w, task, w.scratch.spots[i], kind, L.ON_REMOVED, chance)
    if end and task.cause != L.ON_USED:  # gain.py clears that tile for real
        later_changes.book_swap(w, task, 0, end, L.NONE, chance, 1)
    if end and task.cause == L.ON_WORN_OFF:
        later_changes.book_auras(w, task, task.kind, -1.0, 0)


@kernel
def expect_picks(w: World, task: Task, effect: Effect, held: Held, amount: float) -> None:
    end = item_targets(w, effect, held, task.tile, task.kind, 0)
    chance = pick_chance(w, task.tile, effect, end)
    if effect.action == V.WAKE:
        wake_listed(w, task, end, chance)
    elif effect.action == V.CONSUME:
        expect_taking(w, task, end, chance)
    elif effect.action == V.CONVERT:
        announce(w, task, L.TRANSFORMED, 0, end, L.NONE, chance, 1)
        for i in range(end):
            u = w.scratch.spots[i]
            start_life(w, task, u, converted(w, effect, w.board.tiles[u].kind), chance, end)
    elif effect.action == V.GROW and effect.stat <= L.MULT and not (task.applied and is_certain(w, held.kind, effect)):
        for i in range(end):
            later_changes.book_mult(w, task, w.scratch.spots[i], amount * chance, end)


@kernel
def expect_item_yield(w: World, task: Task, effect: Effect, amount: float) -> None:
    earning = w.scratch.aside
    copy_record(earning, task)
    earning.share *= effect.chance
    if task.cause == L.ON_WORN:
        announce_earning(w, earning, effect.stat, amount)
        return
    if event_of(effect.stat) != task.event:
        announce_to_items(w, earning, event_of(effect.stat), 0, 0, L.NONE, 1.0, amount)
    later_changes.book_savings(w, earning, effect.stat, amount, 0)


@kernel
def expect_item(w: World, task: Task) -> None:
    if task.slot == L.NONE:
        pick_up_paint(w, task.item, task.units)
    held = w.scratch.holder if task.slot == L.NONE else w.run.held[task.slot]
    for e in range(w.rules.items[task.item].first, w.rules.items[task.item].end):
        effect = w.rules.item_effects[e]
        if not effect.on & task.cause:
            continue
        amount = item_amount(w, effect, held, task.tile, task.units, 0)
        if effect.action == V.SCORE:
            credit(w, task, effect.chance * rounded(w, amount))
        elif task.depth > w.scratch.depth:
            continue
        elif effect.action == V.YIELD:
            if is_resource(effect.stat) and amount > 0:
                expect_item_yield(w, task, effect, amount)
        elif task.cause == L.ON_USED and is_alteration(effect):
            if effect.action == V.COPY:
                announce_here(w, task, L.TRANSFORMED, 0)
        elif task.kind == L.NONE and effect.area != L.MAP:
            continue
        elif effect.action == V.SPAWN:
            expect_item_spawning(w, task, effect)
        elif effect.action == V.MOVE:
            if task.kind != L.NONE and w.board.tiles[task.tile].kind != L.NONE:
                expect_wandering(w, task, effect)
        else:
            expect_picks(w, task, effect, held, amount)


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
            effect = w.rules.item_effects[e]
            if effect.action != V.WAKE or not effect.on & L.ON_COUNTDOWN or effect.count != L.ALL:
                continue
            if is_named(w, effect, held, L.NONE, tile.kind, tile.categories) and is_in_force(w, slot):
                if meets(w, effect.when, t, tile.kind, tile.categories, 0):
                    task = w.scratch.tasks[schedule_once(w, t, L.ON_WOKEN, 0)]
                    follow_countdown(task, True, max(1, int(item.every)), max(1, int(held.left)))
                    task.share, task.depth = effect.chance, 1
