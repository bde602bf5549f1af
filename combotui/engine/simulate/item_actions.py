"""Using, buying and selling an item. Each leaves what it sets off in the queue."""

from combotui.engine.rules.holding import give_up, room_in_containers
from combotui.engine.simulate.effects import fire_effects
from combotui.engine.simulate.gifts import receive
from combotui.engine.simulate.listeners import tell_of_piece, tell_of_run
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Card, Held, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record


@kernel
def fire_item(w: World, held: Held, cause: int, t: int, source: int) -> None:
    """At once, on the building on t or (NONE) on none."""
    task, item = w.scratch.task, w.rules.items[held.kind]
    task.item, task.cause, task.event, task.units, task.source, task.waker = held.kind, cause, 0, 1.0, source, L.NONE
    task.tile = max(0, t)
    task.kind = task.subject = L.NONE if t == L.NONE else w.board.tiles[t].kind
    fire_effects(w, task, held, item.first, item.end)


@kernel
def use(w: World, t: int, card: Card) -> None:
    held = w.scratch.holder
    copy_record(held, w.run.hand[card.slot])
    w.run.hand[card.slot].kind = L.NO_ITEM
    item = w.rules.items[held.kind]
    tell_of_run(w, L.USED, 1.0)
    if item.group == L.POTION:
        tell_of_run(w, L.DRUNK, 1.0)
    if item.targeted and item.group & (L.UPGRADE | L.PAINT):
        tell_of_piece(w, L.UPGRADED, t)
    fire_item(w, held, L.ON_USED, t if item.targeted else L.NONE, card.other)


@kernel
def buy(w: World, slot: int) -> None:
    """A counter can be bought again, for more."""
    run, ware = w.run, w.scratch.wares[slot]
    run.gold -= min(ware.price + run.bought[slot], max(ware.price, run.dearest))
    run.bought[slot] += run.bought[slot] < 100
    receive(w, ware)


@kernel
def is_full(w: World, slot: int) -> bool:
    item = w.rules.items[w.run.held[slot].kind]
    for e in range(item.first, item.end):
        if w.rules.effects[e].verb == V.HOLD and room_in_containers(w, w.rules.effects[e].groups) > 0:
            return False
    return True


@kernel
def sell(w: World, slot: int) -> None:
    w.scratch.was_full = is_full(w, slot)
    give_up(w, slot)
    w.run.gold += w.scratch.holder.sell
    fire_item(w, w.scratch.holder, L.ON_SOLD, L.NONE, L.NONE)
