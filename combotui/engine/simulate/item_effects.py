"""What each kind of effect does in the simulator when an item owns it."""

from combotui.engine.rules.alterations import alter, grow, is_alteration
from combotui.engine.rules.item_targets import item_amount, item_targets, item_vacancies
from combotui.engine.rules.payout import rounded
from combotui.engine.rules.targets import converted, event_of, is_resource
from combotui.engine.simulate.effects import broadcast, choose, comes_off, move, queue, sow, turn_into
from combotui.engine.simulate.gifts import LEGENDARY, any_card, earn, give
from combotui.engine.simulate.listeners import tell_of_run
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Effect, Held, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel


@kernel
def item_spawn(w: World, effect: Effect, t: int, subject: int) -> None:
    """The kind that it names, any of the categories that it names, or else a twin of its subject."""
    product = effect.into if effect.into != L.NONE else any_card(w, effect.of, 0, LEGENDARY) if effect.of else subject
    if product != L.NONE:
        product = w.rules.kinds[product].placed_as
        end = choose(w, t, effect, item_vacancies(w, effect, t, product, 0))
        for i in range(end):
            sow(w, w.scratch.spots[i], product, end)


@kernel
def item_yield(w: World, effect: Effect, held: Held, amount: float, event: int, t: int, subject: int) -> None:
    if effect.stat == L.OWN_VALUE:
        held.sell += amount
        w.run.heirloom_value += amount
    elif not is_resource(effect.stat):
        if effect.when != L.FULL or w.scratch.was_full:
            give(w, effect, amount, t, subject)
    elif amount > 0:
        earn(w, effect.stat, amount)
        if w.rules.items[held.kind].triggers & L.ON_WORN and subject != L.NONE:
            broadcast(w, t, event_of(effect.stat), subject, amount, 0)  # it is the painted building that earns
        elif event_of(effect.stat) != event:  # more of the same is part of the one gain
            tell_of_run(w, event_of(effect.stat), amount)


@kernel
def act_on_picks(w: World, effect: Effect, held: Held, amount: float, t: int, subject: int) -> None:
    end = choose(w, t, effect, item_targets(w, effect, held, t, subject, 0))
    for i in range(end):
        u = w.scratch.spots[i]
        if effect.action == V.WAKE:
            queue(w, u, L.ON_WOKEN, L.BY_HAND if effect.on & L.ON_USED else L.NONE)
        elif effect.action == V.CONSUME:
            queue(w, u, L.ON_REMOVED, L.NONE)
        elif effect.action == V.CONVERT:
            turn_into(w, u, converted(w, effect, w.board.tiles[u].kind), end)
        elif effect.action == V.GROW:
            grow(w, effect, amount, u, end)
        elif effect.action != V.COPY and effect.action != V.PAINT:  # which only a player can aim
            raise NotImplementedError("the simulator has no branch for this kind of effect of an item")


@kernel
def fire_item(w: World, held: Held, cause: int, event: int, t: int, subject: int, units: float, source: int) -> None:
    """`subject` is the kind of the piece on t that it is about, or NONE. `source` is the second tile of a use."""
    item = w.rules.items[held.kind]
    w.scratch.acting = held.kind
    for e in range(item.first, item.end):
        effect = w.rules.item_effects[e]
        w.scratch.firing += 1
        if not (effect.on & cause and comes_off(w, effect)):
            continue
        amount = item_amount(w, effect, held, t, units, 0)
        if effect.action == V.SCORE:
            w.scratch.points += rounded(w, amount)
        elif effect.action == V.YIELD:
            item_yield(w, effect, held, amount, event, t, subject)
        elif cause == L.ON_USED and is_alteration(effect):
            alter(w, effect, held, amount, t, source)
            if effect.action == V.COPY:
                broadcast(w, t, L.TRANSFORMED, w.board.tiles[t].kind, 0.0, 0)
        elif subject == L.NONE and effect.area != L.MAP:
            continue  # there is nothing for its area to lie around
        elif effect.action == V.SPAWN:
            item_spawn(w, effect, t, subject)
        elif effect.action == V.MOVE:
            if w.board.tiles[t].kind == subject and subject != L.NONE:
                move(w, t, effect, t)
        else:
            act_on_picks(w, effect, held, amount, t, subject)
    w.scratch.acting = L.NO_ITEM
