"""The queue of firings, and who joins it on hearing of an event: listening buildings, and held items."""

from combotui.engine.rules.filters import notices
from combotui.engine.rules.holding import is_in_force
from combotui.engine.rules.targets import hears, listeners_for
from combotui.engine.simulate.dice import roll
from combotui.engine.simulate.quests import advance_quest
from combotui.engine.simulate.tally import note_event
from combotui.engine.world import layout as L
from combotui.engine.world.areas import within_reach
from combotui.engine.world.layout import Held, World
from combotui.engine.world.undo import save
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel

MOST_AT_ONCE = 100
# Firings in one cascade of an item that acts on buildings. New buildings have new caps, so two items could feed each
# other for ever.
ITEM_CAP = 100
SPREADING = 1 << V.WAKE | 1 << V.SPAWN | 1 << V.MOVE | 1 << V.CONVERT | 1 << V.CONSUME


@kernel
def queue(w: World, t: int, cause: int, waker: int) -> None:
    """The queue is a stack: whatever a firing sets off runs before anything that was already waiting."""
    if w.scratch.top < L.MAX_TASKS and w.board.tiles[t].kind != L.NONE:
        task = w.scratch.tasks[w.scratch.top]
        task.tile, task.kind, task.cause, task.waker = t, w.board.tiles[t].kind, cause, waker
        task.item, task.subject = L.NO_ITEM, w.board.tiles[waker].kind if waker >= 0 else L.NONE
        task.comes_of = w.scratch.comes_of
        w.scratch.top += 1


@kernel
def queue_item(w: World, item: int, slot: int, cause: int, event: int, t: int, kind: int, units: float) -> None:
    """A paint has no slot, and its size for `units`."""
    if w.scratch.top < L.MAX_TASKS:
        task = w.scratch.tasks[w.scratch.top]
        task.item, task.slot, task.cause, task.event, task.tile, task.kind = item, slot, cause, event, t, kind
        task.subject, task.waker, task.source, task.comes_of = kind, L.NONE, L.NONE, w.scratch.comes_of
        task.units, task.first = units, (w.scratch.firing * 131 + t) * 131 + slot * 32 + w.scratch.top % 32
        w.scratch.top += 1


@kernel
def count_down(w: World, held: Held, units: float) -> int:
    """Spends a charge, or runs its counter down by so much. Returns how often that makes it fire."""
    item = w.rules.items[held.kind]
    if item.charges:
        held.left -= 1
        w.run.bonuses_changed |= held.left <= 0
    elif item.every and not item.triggers & L.ON_COUNTDOWN:
        held.left -= units
        times = int(-held.left / item.every) + 1 if held.left <= 0 else 0
        held.left += times * item.every
        return min(times, MOST_AT_ONCE)
    return 1


@kernel
def is_under_cap(w: World, slot: int) -> bool:
    """Counts one more firing."""
    scratch = w.scratch
    if scratch.item_cascade[slot] != scratch.cascades:
        scratch.item_cascade[slot], scratch.item_firings[slot] = scratch.cascades, 0
    scratch.item_firings[slot] += 1
    return bool(scratch.item_firings[slot] <= ITEM_CAP or not w.rules.items[w.run.held[slot].kind].verbs & SPREADING)


@kernel
def tell_items(w: World, event: int, t: int, kind: int, categories: int, units: float, at: int) -> None:
    """An item never hears of what one of its own kind has just done."""
    for slot in range(w.run.held_count if w.run.hears & event else 0):
        held = w.run.held[slot]
        item = w.rules.items[held.kind]
        if not item.hears & event or held.kind == w.scratch.acting:
            continue
        if item.reset != L.NONE and notices(w, w.rules.effects[item.reset], held, event, t, kind, categories, at):
            w.run.bonuses_changed |= held.left <= 0
            held.left = item.charges + item.every
        if item.listen == L.NONE or not is_in_force(w, slot):
            continue
        listen = w.rules.effects[item.listen]
        if notices(w, listen, held, event, t, kind, categories, at):
            if roll(w, w.scratch.firing + event * L.MAX_TILES, ~(t * L.MAX_HELD + slot)) < listen.chance:
                for _ in range(count_down(w, held, units) if is_under_cap(w, slot) else 0):
                    queue_item(w, held.kind, slot, L.ON_EVENT, event, t, kind, units)


@kernel
def tell_of_piece(w: World, event: int, t: int) -> None:
    advance_quest(w, event, t, w.board.tiles[t].kind, w.board.tiles[t].categories, 1.0)
    tell_items(w, event, t, w.board.tiles[t].kind, w.board.tiles[t].categories, 1.0, 0)


@kernel
def tell_of_run(w: World, event: int, units: float) -> None:
    advance_quest(w, event, 0, L.NONE, 0, units)
    tell_items(w, event, 0, L.NONE, 0, units, 0)


@kernel
def broadcast(w: World, t: int, event: int, kind: int, points: float, at: int) -> None:
    """`points` is how much was scored or earned."""
    categories = w.board.tiles[t].categories if w.board.tiles[t].kind == kind else w.rules.kinds[kind].categories
    cause = w.scratch.comes_of
    note_event(w, event, kind)
    if w.run.quest.event == event:
        advance_quest(w, event, t, kind, categories, points)
    if w.run.hears & event:
        tell_items(w, event, t, kind, categories, points if points > 0 else 1.0, at)
    for i in range(at, within_reach(w, t, listeners_for(event), 0, at)):
        listener = w.scratch.spots[i]
        if hears(w, listener, event, t, kind, categories):
            rules = w.rules.kinds[w.board.tiles[listener].kind]
            if rules.per == L.PER_STORED:
                save(w, listener)
                w.board.tiles[listener].stored += points * (event == L.SCORED)
            elif roll(w, w.scratch.firing, (t + 1) * L.MAX_TILES + listener) < w.rules.effects[rules.listen].chance:
                queue(w, listener, L.ON_EVENT, t)
    w.scratch.comes_of = cause
