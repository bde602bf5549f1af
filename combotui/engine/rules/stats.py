"""Effective stats: a building's kind, plus its own part, plus what its neighbours and the held items give."""

from combotui.engine.rules.item_bonuses import add_item_bonuses, lend_categories
from combotui.engine.rules.targets import matches
from combotui.engine.world import layout as L
from combotui.engine.world.areas import covers, lender, reaches, scan, within_reach
from combotui.engine.world.layout import Effect, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel
from combotui.jit.primitives import lowest_bit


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
    if aura.stat == L.MULT:
        bonus.mult += aura.amount * source.stacks
    elif aura.stat == L.OWN_MULT:
        bonus.mult += source.mult - (not w.rules.assumed.lends_all_mult)
    # Ranges given by range could feed each other without end, so their givers take flat, adjacent bonuses only.
    elif aura.stat == L.RANGE:
        if receiver.range > 0 and not (receiver.gives_range and aura.area != L.ADJACENT):
            bonus.range += int(aura.amount)
    elif aura.stat == L.OWN_RANGE:
        if receiver.range > 0 and not receiver.gives_range:
            borrow_range(w, giver)
            for i in range(at, scan(w, giver, L.GIVERS, L.MAX_SIDE, at) if aura.spreads else at):
                if w.board.tiles[w.scratch.spots[i]].kind == source.kind:
                    borrow_range(w, w.scratch.spots[i])
    elif aura.stat == L.COOLDOWN:
        if receiver.cooldown > 0 and (w.rules.assumed.cooldown_bonuses_stack or bonus.cooldown * aura.amount <= 0):
            bonus.cooldown += int(aura.amount)
    else:
        bonus.status |= 1 << aura.stat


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
    if w.run.has_auras:
        categories = lend_categories(w, t, kind, categories, at)
    reach = w.rules.kinds[kind].range + own_range + (w.run.extra_range if w.rules.kinds[kind].range > 0 else 0)
    end = (
        within_reach(w, t, L.GIVERS, 0, at)
        if reach <= w.bounds.span[L.GIVERS]
        else within_reach(w, t, L.GIVERS, reach, at)
    )
    # Categories come first, because the other bonuses are filtered by them.
    for lending_categories in (True, False):
        for i in range(at, end):
            giver = w.scratch.spots[i]
            owner = w.board.tiles[giver].kind
            for e in range(w.rules.kinds[owner].first, w.rules.kinds[owner].end):
                aura = w.rules.effects[e]
                if aura.action != V.AURA or (aura.stat == L.CATEGORY) != lending_categories:
                    continue
                if aura.area == L.REACHING:
                    reached = covers(w, t, L.IN_RANGE, reach, giver)
                else:
                    reached = reaches(w, giver, aura.area, t)
                if reached and not bonus.counted & aura.once and matches(aura, owner, kind, categories):
                    bonus.counted |= aura.once if w.rules.assumed.alike_auras_count_once else 0
                    if lending_categories:
                        bonus.borrowed |= aura.category
                    else:
                        apply_aura(w, giver, aura, kind, end)
        categories = categories & ~bonus.stripped | bonus.borrowed
        if w.run.has_auras and lending_categories:
            categories = lend_categories(w, t, kind, categories, end)
    if w.run.has_auras:
        add_item_bonuses(w, t, kind, categories, own_range, at)


@kernel
def restat(w: World, t: int, at: int) -> None:
    """Works out the effective stats of the piece on t."""
    tile, bonus = w.board.tiles[t], w.scratch.bonus
    w.scratch.work += 10
    kind = w.rules.kinds[tile.kind]
    gather_bonuses(w, t, tile.kind, tile.own_categories, tile.own_range, at)
    # Rounded, so that 0.1 + 0.2 and a live 0.3 tip a half the same way.
    tile.mult = round((1.0 + tile.own_mult + bonus.mult) * 1e9, 0) / 1e9
    tile.range = min(kind.range + tile.own_range + bonus.range, L.MAX_SIDE)
    tile.cooldown = kind.cooldown + tile.own_cooldown + bonus.cooldown
    tile.count = kind.count + tile.own_count + bonus.count
    tile.categories = tile.own_categories & ~bonus.stripped | bonus.borrowed & ~tile.denied
    tile.rarity = w.rules.common if bonus.status >> L.COMMON & 1 else kind.rarity
    tile.status = bonus.status
    tile.lenders, tile.lender_count, tile.lent, tile.radius = bonus.lenders, bonus.lender_count, 0, tile.range
    for number in range(tile.lender_count):
        source = w.board.tiles[lender(tile.lenders, number)]
        tile.lent += source.range
        tile.radius = max(tile.radius, abs(source.x - tile.x) + abs(source.y - tile.y) + source.range + 1)
    layers = kind.layers
    while layers:
        w.bounds.span[lowest_bit(layers)] = max(w.bounds.span[lowest_bit(layers)], tile.radius)
        layers &= layers - 1


@kernel
def period(w: World, t: int, kind: int) -> int:
    """Weeks between firings for the piece on t, in the form `kind`."""
    tile = w.board.tiles[t]
    if w.rules.kinds[kind].one_shot and tile.status >> L.IRRIGATED & 1:
        return 1
    return int(max(1, tile.cooldown + w.rules.kinds[kind].cooldown - w.rules.kinds[tile.kind].cooldown))


@kernel
def weeks_to_fire(w: World, t: int) -> int:
    """Week-ends until the piece on t next fires, or 0 when that is not known."""
    tile = w.board.tiles[t]
    kind = w.rules.kinds[tile.kind]
    if kind.one_shot and tile.status >> L.IRRIGATED & 1:
        return 1
    return 0 if kind.averaged else int(tile.countdown)


def restart_counters(tiles: L.Fields) -> None:
    """As a new milestone does, if counters do not carry over."""
    running = tiles["countdown"] > 0
    tiles["countdown"][running] = tiles["cooldown"][running].clip(1)
