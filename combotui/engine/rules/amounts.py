"""How much an effect gives, whether a building or an item owns it."""

from combotui.engine.rules.filters import counted
from combotui.engine.rules.payout import raw_now, rounded
from combotui.engine.rules.targets import picks, targets
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Effect, Held, Task, World
from combotui.formats import verbs as V
from combotui.jit.decorators import inlined, kernel


@kernel
def yield_of(w: World, t: int, effect: Effect, at: int) -> float:
    """Gold, rerolls or removes from one firing. With an area, the amount for each full `count` of matching pieces."""
    if w.board.tiles[t].status >> L.BARREN & 1:
        return 0.0
    amount = float(effect.amount)
    if effect.stat == L.GOLD and w.run.run_rules[L.GOLD_BY_MULT]:
        amount = float(int(amount * min(w.run.run_rules[L.GOLD_BY_MULT], w.board.tiles[t].mult)))
    if effect.area == L.NOWHERE:
        return amount
    return amount * ((targets(w, t, effect, at) - at) // max(1, picks(w, t, effect, 1)))


@inlined
def is_resource(stat: int) -> bool:
    return L.GOLD <= stat <= L.DISMISSES


@kernel
def event_of(stat: int) -> int:
    if stat == L.GOLD:
        return L.GOT_GOLD
    return L.GOT_REROLL if stat == L.REROLLS else L.GOT_REMOVE if stat == L.REMOVES else 0


@kernel
def sized_amount(effect: Effect, held: Held) -> float:
    return float(effect.amount * (held.size if effect.sized else 1.0))


@kernel
def item_amount(w: World, effect: Effect, held: Held, t: int, units: float) -> float:
    """`units` is the size of the event: gold earned, or weeks unused."""
    amount = sized_amount(effect, held) * held.copies
    if effect.counts:
        amount *= counted(w, effect, t, w.board.tiles[t].range, 0)
    if effect.per == L.PER_SLOT:
        amount *= w.run.free_slots
    elif effect.per == L.PER_UNIT:
        amount *= units
    elif effect.per == L.PER_HEIRLOOM:
        amount *= w.run.heirloom_value
    return float(amount if effect.most == L.NONE or effect.counts else min(amount, effect.most))


@inlined
def amount_of(w: World, task: Task, effect: Effect, held: Held) -> float:
    """Of one firing, before any Mult."""
    if effect.by_item:
        return item_amount(w, effect, held, task.tile, task.units)
    if effect.verb == V.SCORE:
        return raw_now(w, task.tile, task.kind, 0)
    earns = effect.verb == V.YIELD and is_resource(effect.stat)
    return yield_of(w, task.tile, effect, 0) if earns else float(effect.amount)


@inlined
def points_for(w: World, task: Task, held: Held, amount: float) -> float:
    """With the Mult of the building or the item that fires."""
    return rounded(w, amount * (w.board.tiles[task.tile].mult if task.item == L.NO_ITEM else held.mult + held.boost))


@inlined
def earns_on_the_board(task: Task) -> bool:
    """What a paint earns, its building earns."""
    return bool(task.item == L.NO_ITEM or task.cause == L.ON_WORN)
