"""What the held items give to a piece, as part of its bonuses."""

from combotui.engine.rules.holding import is_in_force
from combotui.engine.rules.item_targets import counted, is_named, meets, plain_amount
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Effect, Held, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel


@kernel
def lend_categories(w: World, t: int, kind: int, categories: int, at: int) -> int:
    """Returns the categories that the piece then has."""
    for slot in range(w.run.held_count):
        held = w.run.held[slot]
        for e in range(w.rules.items[held.kind].first, w.rules.items[held.kind].end):
            aura = w.rules.item_effects[e]
            if aura.action == V.AURA and aura.stat == L.CATEGORY and is_named(w, aura, held, L.NONE, kind, categories):
                if is_in_force(w, slot) and meets(w, aura.when, t, kind, categories, at):
                    lent = 1 << held.second_rolled & -2 if aura.rolled_category else aura.category
                    w.scratch.bonus.borrowed |= lent
                    categories |= lent
    return categories


@kernel
def aura_amount(w: World, aura: Effect, held: Held) -> float:
    """A councillor's second and fourth votes give a perk in place of a step of Mult."""
    votes = w.rules.items[held.kind].group == L.COUNCILLOR
    steps = max((held.copies + 1) // 2, held.copies - 2) if votes else held.copies
    return float((plain_amount(aura, held) + held.boost) * steps)


@kernel
def apply_item_aura(w: World, aura: Effect, amount: float, kind: int) -> None:
    bonus, receiver = w.scratch.bonus, w.rules.kinds[kind]
    if aura.stat == L.MULT:
        bonus.mult += amount
    elif aura.stat == L.RANGE:
        bonus.range += int(amount) if receiver.range > 0 else 0
    elif aura.stat == L.COOLDOWN:
        bonus.cooldown += int(amount) if receiver.cooldown > 0 else 0
    elif aura.stat == L.COUNT:
        bonus.count += int(amount) + (receiver.count < 1 and bonus.count == 0)  # no count at all means one pick
    else:
        bonus.status |= 1 << aura.stat


@kernel
def add_item_bonuses(w: World, t: int, kind: int, categories: int, own_range: int, at: int) -> None:
    """Those that count neighbours come last, because they count in the range that the others leave."""
    for counting in range(1 + w.run.counts_neighbours):
        for slot in range(w.run.held_count):
            held = w.run.held[slot]
            for e in range(w.rules.items[held.kind].first, w.rules.items[held.kind].end):
                aura = w.rules.item_effects[e]
                if aura.action != V.AURA or aura.stat == L.CATEGORY or aura.counts != counting:
                    continue
                if is_named(w, aura, held, L.NONE, kind, categories) and is_in_force(w, slot):
                    if aura.when == L.ALWAYS or meets(w, aura.when, t, kind, categories, at):
                        radius = w.rules.kinds[kind].range + own_range + w.scratch.bonus.range
                        if times := counted(w, aura, t, radius, at) if counting else 1:
                            apply_item_aura(w, aura, times * aura_amount(w, aura, held), kind)
    w.scratch.work += w.run.held_count


@kernel
def last_week_mult(w: World, t: int) -> float:
    """The Mult that the piece on t is still to gain, in the milestone's last week."""
    tile, extra = w.board.tiles[t], 0.0
    for slot in range(w.run.held_count if w.run.waits_for_last_week and w.run.weeks > 1 else 0):
        held = w.run.held[slot]
        for e in range(w.rules.items[held.kind].first, w.rules.items[held.kind].end):
            aura = w.rules.item_effects[e]
            if aura.action == V.AURA and aura.stat == L.MULT and aura.when == L.LAST_WEEK and is_in_force(w, slot):
                extra += aura_amount(w, aura, held) * is_named(w, aura, held, L.NONE, tile.kind, tile.categories)
    return extra
