"""The simulator: plays a turn event by event, in the game's order, from a seeded generator."""

from combotui.engine.rules.edits import begin_edit, put_card, refresh, settle
from combotui.engine.rules.holding import is_in_force, pick_up_paint
from combotui.engine.rules.payout import enchantment
from combotui.engine.rules.stats import period, weeks_to_fire
from combotui.engine.rules.targets import is_served, stacks_on
from combotui.engine.simulate.dice import roll
from combotui.engine.simulate.effects import arrive, eat, fire_effects, take_away
from combotui.engine.simulate.listeners import broadcast, queue, queue_item, tell_items, tell_of_piece
from combotui.engine.simulate.quests import advance_quest
from combotui.engine.simulate.tally import note_event, note_turn
from combotui.engine.world import layout as L
from combotui.engine.world.areas import scan
from combotui.engine.world.layout import Card, Task, World
from combotui.engine.world.undo import save
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record

# Only a table that makes buildings breed at once could pass this.
MAX_FIRINGS = 1_000_000
TASK_WORK = 8


@kernel
def fire(w: World, task: Task) -> None:
    t, cause, waker = task.tile, task.cause, task.waker
    tile, kind = w.board.tiles[t], w.board.tiles[t].kind
    rules = w.rules.kinds[kind]
    if not is_served(w, t, kind, 0):
        return
    save(w, t)
    if tile.fired_in != w.run.clock:
        tile.fired_in, tile.fired = w.run.clock, 0
    w.scratch.firing += tile.fired << 4
    w.scratch.taken = 0
    idle = cause == L.ON_WEEK and tile.raw == 0
    if tile.fired >= rules.cap and cause != L.ON_REMOVED and cause != L.ON_BUILT and waker != L.BY_HAND:
        return
    if not idle:
        tile.fired += waker != L.BY_HAND
        broadcast(w, t, L.FIRED, kind, 0.0, 0)
        if w.rules.items[tile.paint].triggers & L.ON_WORN:
            queue_item(w, tile.paint, L.NONE, L.ON_WORN, 0, t, kind, tile.paint_size)
    if cause == L.ON_WOKEN and waker != L.NONE and w.run.hears & L.AWOKEN:  # an item's own wakes would never end
        tell_of_piece(w, L.AWOKEN, t)
    if cause == L.ON_WOKEN and w.rules.assumed.waking_resets_counter:
        tile.countdown = period(w, t, kind)
    fire_effects(w, task, w.scratch.holder, rules.first, rules.end)


@kernel
def run_task(w: World, task: Task) -> None:
    t, kind, cause = task.tile, task.kind, task.cause
    w.scratch.comes_of = task.comes_of
    if task.item != L.NO_ITEM:
        w.scratch.work, w.scratch.firing = w.scratch.work + TASK_WORK, task.first
        if task.slot == L.NONE:
            pick_up_paint(w, task.item, task.units)
        held = w.scratch.holder if task.slot == L.NONE else w.run.held[task.slot]
        fire_effects(w, task, held, w.rules.items[held.kind].first, w.rules.items[held.kind].end)
    elif w.board.tiles[t].kind == kind:
        w.scratch.work += TASK_WORK
        w.scratch.firing = (t << 8 | cause) << 12  # the piece's firings so far, and then the effect, go below
        if cause == L.ON_REMOVED:
            note_event(w, L.REMOVED, kind)
        if cause == L.ON_WOKEN or w.rules.kinds[kind].triggers & cause:
            for _ in range(1 + int(w.run.run_rules[L.MORE_ON_REMOVAL]) if cause == L.ON_REMOVED else 1):
                if w.board.tiles[t].kind == kind:
                    fire(w, task)
        if cause == L.ON_REMOVED and w.board.tiles[t].kind != L.NONE:
            take_away(w, t, 0)


@kernel
def run_queue(w: World) -> None:
    task = w.scratch.task
    for _ in range(MAX_FIRINGS):
        if w.scratch.top == 0:
            break
        copy_record(task, w.scratch.tasks[w.scratch.top - 1])
        hungry = task.item == L.NO_ITEM and w.rules.kinds[task.kind].eats_on & task.cause != 0
        # An eater's task stays, and fires once the food has gone.
        if not (hungry and w.board.tiles[task.tile].kind == task.kind and eat(w, task.tile)):
            w.scratch.top -= 1
            run_task(w, task)
    w.scratch.top, w.scratch.comes_of = 0, L.NONE
    w.scratch.cascades += 1
    if w.run.bonuses_changed:
        refresh(w)


@kernel
def play_card(w: World, t: int, card: Card) -> float:
    """Builds a card and returns the points that it sets off at once."""
    kind = w.rules.kinds[card.kind].placed_as
    w.scratch.points, w.scratch.firing, stacking = 0.0, ~t, stacks_on(w, t, kind)
    put_card(w, t, card)
    if not w.rules.simple and not stacking:
        arrive(w, t, kind, 0)
        categories = w.board.tiles[t].categories
        if card.blueprint:
            advance_quest(w, L.BLUEPRINTED, t, card.kind, categories, 1.0)
            tell_items(w, L.BLUEPRINTED, t, kind, categories, 1.0, 0)
        for _ in range(1 + int(w.run.run_rules[L.MORE_ON_BUILD])):
            queue(w, t, L.ON_BUILT, L.NONE)
        tell_items(w, L.PLACED, t, kind, categories, 1.0, 0)  # last, so that it acts first
    if card.blueprint and not card.later_copy:
        tell_items(w, L.USED, t, L.NONE, 0, 1.0, 0)
    run_queue(w)
    return float(w.scratch.points * enchantment(w, 0))


@kernel
def play_removal(w: World, t: int) -> float:
    w.scratch.points, w.scratch.firing = 0.0, ~t
    tell_of_piece(w, L.DEMOLISHED, t)
    queue(w, t, L.ON_REMOVED, L.NONE)
    run_queue(w)
    return float(w.scratch.points * enchantment(w, 0))


@kernel
def sort_turns(w: World, count: int) -> None:
    """Shell's sort, by `w.scratch.odds`."""
    due, kinds, places, gap = w.scratch.due, w.scratch.due_kind, w.scratch.odds, count
    while gap > 1:
        gap = gap // 3 | 1
        for i in range(gap, count):
            t, kind, place, slot = due[i], kinds[i], places[i], i
            while slot >= gap and places[slot - gap] > place:
                due[slot], kinds[slot], places[slot] = due[slot - gap], kinds[slot - gap], places[slot - gap]
                slot -= gap
            due[slot], kinds[slot], places[slot] = t, kind, place


@kernel
def tick(w: World) -> int:
    """Runs every counter down, and lists the buildings that have a turn: older before new, then by priority, ties at
    random. One whose counter is not due is listed with the complement of its kind."""
    count, due, kinds, places = 0, w.scratch.due, w.scratch.due_kind, w.scratch.odds
    for i in range(scan(w, 0, L.ACTORS, L.MAX_SIDE, 0)):
        t = w.scratch.spots[i]
        tile = w.board.tiles[t]
        rules, ready = w.rules.kinds[tile.kind], False
        if rules.triggers & L.ON_COUNTDOWN:
            save(w, t)
            weeks = period(w, t, tile.kind)
            if weeks_to_fire(w, t) or not tile.countdown:
                tile.countdown = weeks_to_fire(w, t) or 1 + int(roll(w, t, L.MAX_TILES) * weeks)
            ready = tile.countdown == 1
            tile.countdown = weeks if ready else tile.countdown - 1
        if ready or (rules.triggers | rules.eats_on) & L.ON_WEEK:
            due[count], kinds[count] = t, tile.kind if ready else ~tile.kind
            places[count] = rules.priority + 1000 * (tile.born == w.run.clock) + roll(w, t, L.MAX_TILES + 1)
            count += 1
    sort_turns(w, count)
    w.scratch.work += 2 * TASK_WORK * count
    return count


@kernel
def tick_items(w: World) -> None:
    for slot in range(w.run.held_count if w.run.has_countdowns else 0):
        held = w.run.held[slot]
        if w.rules.items[held.kind].triggers & L.ON_COUNTDOWN and is_in_force(w, slot):
            held.left -= 1
            if held.left <= 0:
                held.left, w.scratch.firing = w.rules.items[held.kind].every, ~slot << 24
                note_turn(w, L.NONE, int(held.left))
                queue_item(w, held.kind, slot, L.ON_COUNTDOWN, 0, 0, L.NONE, 1.0)
                run_queue(w)


@kernel
def wear_off_paints(w: World) -> None:
    for t in range(w.board.size if w.run.painted else 0):
        tile = w.board.tiles[t]
        if tile.kind != L.NONE and tile.paint_left > 0:
            begin_edit(w, t)
            tile.paint_left -= 1
            if tile.paint_left == 0:
                queue_item(w, tile.paint, L.NONE, L.ON_WORN_OFF, 0, t, tile.kind, tile.paint_size)
                tile.paint = L.NO_ITEM
                settle(w, t, 0)
                run_queue(w)


@kernel
def play_week_end(w: World) -> float:
    """Returns the week's points."""
    w.scratch.points = 0.0
    for i in range(tick(w)):
        t, on_countdown = w.scratch.due[i], w.scratch.due_kind[i] >= 0
        if w.board.tiles[t].kind == (w.scratch.due_kind[i] if on_countdown else ~w.scratch.due_kind[i]):
            note_turn(w, w.board.tiles[t].kind, w.board.tiles[t].countdown * on_countdown)
            queue(w, t, L.ON_WEEK, L.NONE)
            if on_countdown:
                queue(w, t, L.ON_COUNTDOWN, L.NONE)
            run_queue(w)
    tick_items(w)
    note_turn(w, L.NONE, 0)
    wear_off_paints(w)
    points: float = w.scratch.points * enchantment(w, 1)
    w.run.enchant = enchantment(w, 2)
    return points
