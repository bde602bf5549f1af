"""What its neighbours and the held items give to a piece."""

from combotui.engine.rules.amounts import sized_amount
from combotui.engine.rules.filters import counted, is_named, matches, meets
from combotui.engine.rules.holding import is_in_force
from combotui.engine.world import layout as L
from combotui.engine.world.areas import covers, lender, reaches, scan, within_reach
from combotui.engine.world.layout import Effect, Held, World
from combotui.formats import verbs as V
from combotui.jit.decorators import inlined, kernel


@kernel
def lend_categories(w: World, t: int, kind: int, categories: int, at: int) -> int:
    """Returns the categories that the piece then has."""
    for slot in range(w.run.held_count):
        held = w.run.held[slot]
        item = w.rules.items[held.kind]
        for e in range(item.first, item.end if item.lends else 0):
            aura = w.rules.effects[e]
            if (
                aura.verb == V.AURA
                and aura.stat == L.CATEGORY
                and is_named(w, aura, held.rolled, L.NONE, kind, categories)
            ):
                if is_in_force(w, slot) and meets(w, aura.when, t, kind, categories, at):
                    lent = 1 << held.second_rolled & -2 if aura.rolled_category else aura.category
                    w.scratch.bonus.borrowed |= lent
                    categories |= lent
    return categories


@inlined
def vote_steps(votes: int) -> int:
    """Of Mult. A councillor's second and fourth votes give a perk in place of one."""
    return max((votes + 1) // 2, votes - 2)


@kernel
def aura_amount(w: World, aura: Effect, held: Held) -> float:
    steps = vote_steps(held.copies) if w.rules.items[held.kind].group == L.COUNCILLOR else held.copies
    return float((sized_amount(aura, held) + held.boost) * steps)


@kernel
def add_bonus(w: World, stat: int, amount: float, kind: int) -> None:
    """One aura's, to a piece of that kind."""
    bonus, receiver = w.scratch.bonus, w.rules.kinds[kind]
    if stat == L.MULT:
        bonus.mult += amount
    elif stat == L.RANGE:
        bonus.range += int(amount) if receiver.range > 0 else 0
    elif stat == L.COOLDOWN:
        bonus.cooldown += int(amount) if receiver.cooldown > 0 else 0
    elif stat == L.COUNT:
        bonus.count += int(amount) + (receiver.count < 1 and bonus.count == 0)  # no count at all means one pick
    else:
        bonus.status |= 1 << stat


@kernel
def add_item_bonuses(w: World, t: int, kind: int, categories: int, own_range: int, at: int) -> None:
    """Those that count neighbours come last, because they count in the range that the others leave."""
    for counting in range(1 + w.run.counts_neighbours):
        for slot in range(w.run.held_count):
            held = w.run.held[slot]
            item = w.rules.items[held.kind]
            for e in range(item.first, item.end if item.verbs >> V.AURA & 1 else 0):
                aura = w.rules.effects[e]
                if aura.verb != V.AURA or aura.stat == L.CATEGORY or aura.counts != counting:
                    continue
                if is_named(w, aura, held.rolled, L.NONE, kind, categories) and is_in_force(w, slot):
                    if aura.when == L.ALWAYS or meets(w, aura.when, t, kind, categories, at):
                        radius = w.rules.kinds[kind].range + own_range + w.scratch.bonus.range
                        if times := counted(w, aura, t, radius, at) // max(1, aura.count) if counting else 1:
                            add_bonus(w, aura.stat, times * aura_amount(w, aura, held), kind)
    w.scratch.work += w.run.held_count


@kernel
def last_week_mult(w: World, t: int) -> float:
    """The Mult that the piece on t is still to gain, in the milestone's last week."""
    tile, extra = w.board.tiles[t], 0.0
    for slot in range(w.run.held_count if w.run.waits_for_last_week and w.run.weeks > 1 else 0):
        held = w.run.held[slot]
        for e in range(w.rules.items[held.kind].first, w.rules.items[held.kind].end):
            aura = w.rules.effects[e]
            if aura.verb == V.AURA and aura.stat == L.MULT and aura.when == L.LAST_WEEK and is_in_force(w, slot):
                extra += aura_amount(w, aura, held) * is_named(w, aura, held.rolled, L.NONE, tile.kind, tile.categories)
    return extra


@kernel
def borrow_range(w: World, giver: int) -> None:
    bonus = w.scratch.bonus
    for number in range(bonus.lender_count):
        if lender(bonus.lenders, number) == giver:
            return
    if w.board.tiles[giver].range > 0 and bonus.lender_count < L.MAX_LENDERS:
        bonus.lenders |= giver << 16 * bonus.lender_count
        bonus.lender_count += 1


@kernel
def apply_aura(w: World, giver: int, aura: Effect, kind: int, at: int) -> None:
    bonus, source, receiver = w.scratch.bonus, w.board.tiles[giver], w.rules.kinds[kind]
    # Ranges given by range could feed each other without end, so their givers take flat, adjacent bonuses only.
    if aura.stat == L.RANGE and receiver.gives_range and aura.area != L.ADJACENT:
        return
    if aura.stat == L.OWN_MULT:
        bonus.mult += source.mult - (not w.rules.assumed.lends_all_mult)
    elif aura.stat == L.OWN_RANGE:
        if receiver.range > 0 and not receiver.gives_range:
            borrow_range(w, giver)
            for i in range(at, scan(w, giver, L.GIVERS, L.MAX_SIDE, at) if aura.spreads else at):
                if w.board.tiles[w.scratch.spots[i]].kind == source.kind:
                    borrow_range(w, w.scratch.spots[i])
    elif aura.stat != L.COOLDOWN or w.rules.assumed.cooldown_bonuses_stack or bonus.cooldown * aura.amount <= 0:
        add_bonus(w, aura.stat, aura.amount * (source.stacks if aura.stat == L.MULT else 1), kind)


@inlined
def range_for_auras(w: World, kind: int, own_range: int) -> int:
    """That within which a piece has to find the giver of an aura that is for those `reaching` it."""
    return int(w.rules.kinds[kind].range + own_range + (w.run.extra_range if w.rules.kinds[kind].range > 0 else 0))


@inlined
def givers_near(w: World, t: int, layer: int, reach: int, at: int) -> int:
    return within_reach(w, t, layer, max(0, reach - w.bounds.span[layer]), at)


@kernel
def may_get_status(w: World, t: int, reach: int, at: int) -> bool:
    for i in range(at, givers_near(w, t, L.STATUS_GIVERS, reach, at)):
        giver = w.scratch.spots[i]
        if reaches(w, giver, L.NEAR, t) or covers(w, t, L.IN_RANGE, reach, giver):
            return True
    return bool(w.run.gives_status)


@inlined
def is_ignored(w: World, kind: int) -> bool:
    """Whether its Mult, cooldown, count and status can be left as they are. Most of a late board is trees and fish."""
    rules = w.rules.kinds[kind]
    return bool(w.run.unseen and rules.first == rules.end and rules.range <= 0)


@inlined
def add_auras(w: World, t: int, kind: int, categories: int, reach: int, layer: int, at: int) -> None:
    """Those of the buildings in one of the two layers of givers, to a piece of that range."""
    bonus, end = w.scratch.bonus, givers_near(w, t, layer, reach, at)
    for i in range(at, end):
        giver = w.scratch.spots[i]
        owner = w.board.tiles[giver].kind
        for e in range(w.rules.kinds[owner].first, w.rules.kinds[owner].end):
            aura = w.rules.effects[e]
            if aura.verb != V.AURA or (aura.stat == L.CATEGORY) != (layer == L.CATEGORY_GIVERS):
                continue
            if bonus.counted & aura.once or not matches(aura, owner, kind, categories):
                continue
            if covers(w, t, L.IN_RANGE, reach, giver) if aura.area == L.REACHING else reaches(w, giver, aura.area, t):
                bonus.counted |= aura.once if w.rules.assumed.alike_auras_count_once else 0
                if aura.stat == L.CATEGORY:
                    bonus.borrowed |= aura.category
                else:
                    apply_aura(w, giver, aura, kind, end)
    w.scratch.work += 2 * (end - at)


@kernel
def gather_bonuses(w: World, t: int, kind: int, categories: int, own_range: int, at: int) -> None:
    """Sets `w.scratch.bonus` to what a piece of that kind gets on t, whether or not it stands there yet."""
    bonus = w.scratch.bonus
    bonus.mult = 0.0
    bonus.range = bonus.cooldown = bonus.count = bonus.borrowed = bonus.stripped = bonus.status = 0
    bonus.lenders = bonus.lender_count = bonus.counted = 0
    for ring in range(w.rules.ring_count):
        if w.board.tiles[t].rings >> ring & 1:
            effect = w.rules.effects[w.rules.ring_effects[ring]]
            bonus.mult += effect.amount * (w.run.enclosed[ring] // effect.count if effect.count > 0 else 1)
            if effect.stat == L.CATEGORY:
                bonus.stripped = w.rules.kinds[kind].guild
                bonus.borrowed |= effect.category
    if w.run.lends_categories:
        categories = lend_categories(w, t, kind, categories, at)
    reach = range_for_auras(w, kind, own_range)
    # Categories come first, because the other bonuses are filtered by them.
    add_auras(w, t, kind, categories, reach, L.CATEGORY_GIVERS, at)
    categories = categories & ~bonus.stripped | bonus.borrowed
    if w.run.lends_categories:
        categories = lend_categories(w, t, kind, categories, at)
    if is_ignored(w, kind) and not may_get_status(w, t, reach, at):
        return
    add_auras(w, t, kind, categories, reach, L.GIVERS, at)
    if w.run.has_auras:
        add_item_bonuses(w, t, kind, categories, own_range, at)
