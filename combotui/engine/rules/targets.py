"""Whom an effect acts on, and who hears of it. The simulator and the estimates both ask these kernels."""

from combotui.engine.world import layout as L
from combotui.engine.world.areas import area_tiles, distance, extent, is_free, own_area, reaches, scan, within_reach
from combotui.engine.world.layout import Effect, Tile, World
from combotui.formats import verbs as V
from combotui.jit.decorators import inlined, kernel
from combotui.jit.primitives import lowest_bit


@kernel
def matches(effect: Effect, owner: int, kind: int, categories: int) -> bool:
    """Whether a piece passes the filter of an effect that belongs to the kind `owner`."""
    if (effect.of and not categories & effect.of) or categories & effect.but or (effect.others and kind == owner):
        return False
    for i in range(effect.only_count):
        if effect.only[i] == kind:
            return True
    return bool(effect.only_count == 0)


@inlined
def as_seen_by(w: World, viewer: Tile, categories: int) -> int:
    """Ghost Paint has a building take the category that it seeks for the one that it used to look for."""
    if viewer.seeks == 0:
        return categories
    old = w.rules.kinds[viewer.kind].looks_for
    return int(categories & ~old | (old if categories >> viewer.seeks & 1 else 0))


@kernel
def stacks_on(w: World, t: int, kind: int) -> bool:
    """Whether a new piece of that kind would be spent on the one that stands on t."""
    there = w.board.tiles[t].kind
    if there == L.NONE:
        return False
    nests = w.run.run_rules[L.NESTING] != 0 and w.rules.kinds[there].placed_as == kind
    return bool(nests or (there == kind and w.rules.kinds[kind].stacks))


@kernel
def converted(w: World, effect: Effect, kind: int) -> int:
    """What a conversion leaves: the named kind, or else the form in which the piece is first placed."""
    return int(effect.into if effect.into != L.NONE else w.rules.kinds[kind].placed_as)


@kernel
def targets(w: World, t: int, effect: Effect, waker: int, at: int) -> int:
    """The buildings that an effect of the piece on t may pick from."""
    owner, end = w.board.tiles[t].kind, at
    found = own_area(w, t, effect.area, L.OCCUPIED, at)
    for i in range(at, found):
        u = w.scratch.spots[i]
        other = w.board.tiles[u]
        if not matches(effect, owner, other.kind, as_seen_by(w, w.board.tiles[t], other.categories)):
            continue
        if effect.action == V.WAKE:
            if not w.rules.kinds[other.kind].wakeable:
                continue
            if not w.rules.kinds[owner].averaged:
                if u == waker or (w.rules.assumed.wakers_skip_own_type and other.kind == owner):
                    continue
        elif (effect.action == V.CONSUME or effect.action == V.SWAP) and w.rules.kinds[other.kind].fixed:
            continue
        elif effect.action == V.CONVERT and converted(w, effect, other.kind) == other.kind:
            # Nothing to turn back, unless it is a Plot that is about to be built up.
            if not (w.rules.kinds[other.kind].served_by and is_served(w, u, other.kind, found)):
                continue
        if effect.lonely and area_tiles(w, u, L.ADJACENT, 0, L.OCCUPIED, found) - found > 1:
            continue
        w.scratch.spots[end] = u
        end += 1
    return end


@kernel
def feeding_on(w: World, eater: int, food: int) -> int:
    """The effect by which the piece on one tile would eat that on another, or NONE."""
    owner, meal = w.board.tiles[eater].kind, w.board.tiles[food]
    if owner == L.NONE or meal.kind == L.NONE or not w.rules.kinds[owner].eats_on:
        return L.NONE
    for e in range(w.rules.kinds[owner].first, w.rules.kinds[owner].end):
        if w.rules.effects[e].action == V.FEED and matches(w.rules.effects[e], owner, meal.kind, meal.categories):
            return e
    return L.NONE


@kernel
def around_cluster(w: World, t: int, area: int, at: int) -> int:
    """The piece on t, those of its kind that it is connected to, and the tiles in that area around any of them."""
    w.scratch.visit += 1
    w.scratch.seen[t], w.scratch.spots[at] = w.scratch.visit, t
    cursor, end = at, at + 1
    while cursor < end:
        centre = w.scratch.spots[cursor]
        cursor += 1
        if w.board.tiles[centre].kind == w.board.tiles[t].kind:
            for i in range(end, area_tiles(w, centre, area, 1, L.EVERY_TILE, end)):
                if w.scratch.seen[w.scratch.spots[i]] != w.scratch.visit:
                    w.scratch.seen[w.scratch.spots[i]], w.scratch.spots[end] = w.scratch.visit, w.scratch.spots[i]
                    end += 1
    return end


@kernel
def vacancies(w: World, t: int, effect: Effect, product: int, at: int) -> int:
    """The tiles on which the piece on t may spawn a product."""
    end, terrains = at, effect.terrain if effect.terrain else w.rules.kinds[product].terrains
    found = around_cluster(w, t, effect.area, at) if effect.spreads else own_area(w, t, effect.area, L.EVERY_TILE, at)
    for i in range(at, found):
        u = w.scratch.spots[i]
        if is_free(w, u) and terrains >> w.board.tiles[u].terrain & 1:
            w.scratch.spots[end] = u
            end += 1
    return end


@kernel
def products(w: World, t: int, effect: Effect, at: int) -> int:
    """The kinds that a spawner picks from: the one it names, or else those of its matching neighbours."""
    if effect.into != L.NONE:
        w.scratch.spots[at] = effect.into
        return at + 1
    end = at
    for i in range(at, area_tiles(w, t, L.ADJACENT, 0, L.OCCUPIED, at)):
        other = w.board.tiles[w.scratch.spots[i]]
        if matches(effect, w.board.tiles[t].kind, other.kind, other.categories):
            w.scratch.spots[end] = other.kind
            end += 1
    return end


@kernel
def picks(w: World, t: int, effect: Effect, available: int) -> int:
    """How many an effect wants. It gets fewer when fewer are available."""
    live = w.board.tiles[t].count
    if effect.count == L.ALL or (effect.count == L.LIVE_COUNT_OR_ALL and live <= 0):
        return available
    return int(effect.count if effect.count >= 0 else max(1, live))


@kernel
def lots(effect: Effect, candidates: int) -> int:
    """What the picks are drawn from. A blind effect picks among tiles, and so can miss."""
    if effect.blind:
        return max(candidates, 4 if effect.area == L.ORTHOGONAL else 8)
    return candidates


@kernel
def pick_chance(w: World, t: int, effect: Effect, candidates: int) -> float:
    among = lots(effect, candidates)
    return float(effect.chance * min(picks(w, t, effect, among), among) / among) if candidates else 0.0


@kernel
def listeners_for(event: int) -> int:
    """The layer that holds those who listen for an event."""
    return L.HEARS + lowest_bit(event) if event else L.LISTENERS


@inlined
def might_hear(w: World, listener: int, event: int, source: int, radius: int, kind: int) -> bool:
    """A quick test for events within a radius of a source, that befall new pieces of a kind or (NONE) those there."""
    tile = w.board.tiles[listener]
    listen = w.rules.effects[w.rules.kinds[tile.kind].listen]
    if not listen.events & event or (
        kind != L.NONE and not matches(listen, tile.kind, kind, w.rules.kinds[kind].categories)
    ):
        return False
    by_rail = tile.linked or w.board.tiles[source].linked
    return bool(by_rail or distance(w, listener, source) <= radius + extent(listen.area, tile.radius))


@inlined
def hears(w: World, listener: int, event: int, t: int, kind: int, categories: int) -> bool:
    """Whether a listener notices an event that befalls a piece of that kind on t."""
    tile = w.board.tiles[listener]
    listen = w.rules.effects[w.rules.kinds[tile.kind].listen]
    if not listen.events & event or not reaches(w, listener, listen.area, t):
        return False
    return matches(listen, tile.kind, kind, categories)


@kernel
def finds_service(w: World, t: int, wanted: int, at: int) -> int:
    """The categories of one piece that reaches t and has a wanted one, or 0 if there is none."""
    for close_by in (True, False):  # what serves a house is most often next door
        for i in range(at, scan(w, t, L.OCCUPIED, 2, at) if close_by else within_reach(w, t, L.OCCUPIED, 0, at)):
            u = w.scratch.spots[i]
            if w.board.tiles[u].categories & wanted and reaches(w, u, L.NEAR, t):
                return int(w.board.tiles[u].categories)
    return 0


@inlined
def is_served(w: World, t: int, kind: int, at: int) -> bool:
    """Whether a house is reached by the category that it needs. Always true of other buildings."""
    wanted, known = w.rules.kinds[kind].served_by, w.scratch.known[t]
    if wanted == 0:
        return True
    if known.served_at != w.scratch.edits:
        known.served_at, known.lacking, known.served = w.scratch.edits, 0, 0
    if wanted & ~known.lacking and not wanted & known.served:
        found = finds_service(w, t, wanted, at)
        known.served |= found
        known.lacking |= 0 if found else wanted
    return bool(wanted & known.served)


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
    return amount * ((targets(w, t, effect, L.NONE, at) - at) // max(1, picks(w, t, effect, 1)))


@inlined
def is_resource(stat: int) -> bool:
    return L.GOLD <= stat <= L.DISMISSES


@kernel
def event_of(stat: int) -> int:
    if stat == L.GOLD:
        return L.GOT_GOLD
    return L.GOT_REROLL if stat == L.REROLLS else L.GOT_REMOVE if stat == L.REMOVES else 0
