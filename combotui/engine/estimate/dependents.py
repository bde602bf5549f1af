"""Whose expectation an edit can have changed. The list may be too long but, for the weekly rate, never too short."""

from combotui.engine.rules.filters import as_seen_by, matches
from combotui.engine.rules.payout import piece_rate
from combotui.engine.world import layout as L
from combotui.engine.world.areas import area_tiles, distance, extent, reaches, scan, within_reach
from combotui.engine.world.layout import Effect, Tile, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel


@kernel
def mark(w: World, t: int, level: int) -> None:
    if w.scratch.dirty_in[t] != w.undo.trial:
        w.scratch.dirty_in[t] = w.undo.trial
        w.scratch.dirty[w.scratch.dirty_count], w.scratch.dirty_level[w.scratch.dirty_count] = t, level
        w.scratch.dirty_count += 1


@kernel
def could_wake(w: World, effect: Effect, waker: int, tile: Tile) -> bool:
    if tile.kind == L.NONE or not w.rules.kinds[tile.kind].wakeable:
        return False
    return matches(effect, w.board.tiles[waker].kind, tile.kind, as_seen_by(w, w.board.tiles[waker], tile.categories))


@kernel
def mark_wakers(w: World, t: int, was: Tile, level: int) -> None:
    for i in range(within_reach(w, t, L.WAKERS, 1 if level == 0 and not w.rules.simple else 0, 0)):
        waker = w.scratch.spots[i]
        rules = w.rules.kinds[w.board.tiles[waker].kind]
        for e in range(rules.first, rules.end if w.scratch.dirty_in[waker] != w.undo.trial else 0):
            effect = w.rules.effects[e]
            if effect.verb != V.WAKE:
                continue
            if effect.lonely and level == 0 and (distance(w, waker, t) <= 2 or w.board.members[L.LINKS]):
                mark(w, waker, level + 1)
            elif reaches(w, waker, effect.area, t):
                if could_wake(w, effect, waker, w.board.tiles[t]) or could_wake(w, effect, waker, was):
                    mark(w, waker, level + 1)


@kernel
def mark_emitters(w: World, t: int, tile: Tile, level: int) -> None:
    """Those whose events a listener on t hears, or used to hear."""
    if tile.kind == L.NONE or w.rules.kinds[tile.kind].listen == L.NONE:
        return
    listen = w.rules.effects[w.rules.kinds[tile.kind].listen]
    reach = extent(listen.area, tile.radius)
    hears_by_rail = tile.linked and (listen.area == L.ADJACENT or listen.area == L.NEAR)
    rail_in_reach = scan(w, t, L.LINKS, reach + 1, 0) > 0
    for i in range(scan(w, t, L.ACTORS, reach + w.bounds.span[L.SHAPERS] + 2 * w.bounds.link_hop * rail_in_reach, 0)):
        other = w.board.tiles[w.scratch.spots[i]]
        rules = w.rules.kinds[other.kind]
        if rules.emits & listen.events:
            throw = max(1, other.radius) if rules.layers >> L.SHAPERS & 1 else 0
            by_rail = (hears_by_rail and (throw > 0 or other.linked)) or (rail_in_reach and throw > 0 and other.linked)
            if by_rail or distance(w, t, w.scratch.spots[i]) <= reach + throw:
                mark(w, w.scratch.spots[i], level + 1)


@kernel
def acts_on(w: World, shaper: int, effect: Effect, t: int, was: Tile) -> bool:
    """Whether the changed tile t is, or was, among those that an effect picks from."""
    tile, owner = w.board.tiles[t], w.board.tiles[shaper].kind
    if effect.verb == V.SPAWN and effect.into != L.NONE:
        moved = (tile.kind == L.NONE) != (was.kind == L.NONE) or tile.linked != was.linked
        return bool(moved and (was.linked or reaches(w, shaper, effect.area, t)))
    if not reaches(w, shaper, L.NEAR, t) or effect.verb == V.LISTEN or effect.verb == V.NEED:
        return False
    if effect.verb == V.SPAWN or effect.verb == V.HARVEST or effect.verb == V.BECOME or effect.verb == V.MOVE:
        return True
    if effect.verb == V.GROW and tile.raw == 0 and was.raw == 0:
        return bool(tile.kind != L.NONE and w.rules.kinds[tile.kind].one_shot)
    now = tile.kind != L.NONE and matches(effect, owner, tile.kind, tile.categories)
    return effect.area != L.NOWHERE and (
        now or (was.kind != L.NONE and matches(effect, owner, was.kind, was.categories))
    )


@kernel
def feels_change(w: World, shaper: int, effect: Effect, t: int, tile: Tile) -> bool:
    """Whether the piece on t stands to gain or lose from what a shaper does to the tiles between them."""
    if tile.kind == L.NONE:
        return False
    rules = w.rules.kinds[tile.kind]
    if distance(w, shaper, t) > extent(effect.area, w.board.tiles[shaper].radius) + max(1, tile.radius):
        return False
    if rules.layers >> L.SHAPERS & 1 and (
        effect.verb == V.CONSUME or effect.verb == V.HARVEST or effect.verb == V.SPAWN
    ):
        return True
    if effect.verb == V.CONVERT or effect.once:
        return bool(w.board.tiles[shaper].kind == tile.kind)
    if effect.verb != V.SPAWN and effect.verb != V.CONSUME:
        return False
    if rules.eats_on or rules.pays_terrain or rules.per == L.PER_KIND:
        return True
    subject = effect.into if effect.verb == V.SPAWN else effect.only[0] if effect.only_count == 1 else L.NONE
    if rules.per != L.PER_TARGET or subject < 0:
        return bool(rules.per == L.PER_TARGET)
    other = w.rules.kinds[subject]
    return piece_rate(w, tile.kind, subject, other.categories, other.order, other.rarity) != 0


@kernel
def mark_shapers(w: World, t: int, was: Tile, level: int) -> None:
    """Those that change the board on or near t."""
    tile = w.board.tiles[t]
    for i in range(within_reach(w, t, L.SHAPERS, max(1, tile.radius, was.radius) if level == 0 else 0, 0)):
        shaper = w.scratch.spots[i]
        rules = w.rules.kinds[w.rules.kinds[w.board.tiles[shaper].kind].ripe]
        if w.scratch.dirty_in[shaper] == w.undo.trial:
            continue
        for e in range(rules.first, rules.end):
            effect = w.rules.effects[e]
            if effect.verb == V.CONVERT and reaches(w, shaper, effect.area, t):
                mark(w, shaper, level + 1)
            elif level == 0 and acts_on(w, shaper, effect, t, was):
                mark(w, shaper, 1)
            elif level == 0 and (feels_change(w, shaper, effect, t, tile) or feels_change(w, shaper, effect, t, was)):
                mark(w, shaper, 1)


@kernel
def mark_houses(w: World, t: int, tile: Tile) -> None:
    if tile.kind != L.NONE and tile.categories & w.rules.providers:
        for i in range(area_tiles(w, t, L.NEAR, tile.radius, L.ACTORS, 0)):
            if w.rules.kinds[w.board.tiles[w.scratch.spots[i]].kind].served_by:
                mark(w, w.scratch.spots[i], 0)
        # Even a finished house has to climb again once a Tax Collector has been by.
        for i in range(within_reach(w, t, L.DOES + V.CONVERT, max(1, tile.radius), 0)):
            mark(w, w.scratch.spots[i], 1)


@kernel
def mark_transforming(w: World, t: int) -> None:
    """Those that are about to change form within the range of a building on t that counts kinds or converts."""
    tile = w.board.tiles[t]
    if tile.kind != L.NONE and (
        w.rules.kinds[tile.kind].per == L.PER_KIND or w.rules.kinds[tile.kind].layers >> L.DOES + V.CONVERT & 1
    ):
        for i in range(area_tiles(w, t, L.NEAR, tile.radius, L.ACTORS, 0)):
            rules = w.rules.kinds[w.board.tiles[w.scratch.spots[i]].kind]
            if rules.one_shot or rules.served_by:
                mark(w, w.scratch.spots[i], w.scratch.depth + 1)


@kernel
def mark_stored(w: World, t: int, warehouse: Tile, at: int) -> None:
    """Those whose points a warehouse on t stores, or used to."""
    rules = w.rules.kinds[warehouse.kind]
    if rules.per == L.PER_STORED and rules.listen != L.NONE:
        mark(w, t, 0)
        for i in range(at, area_tiles(w, t, w.rules.effects[rules.listen].area, warehouse.radius, L.ACTORS, at)):
            mark(w, w.scratch.spots[i], 0)


@kernel
def mark_warehouses(w: World, t: int, tile: Tile) -> None:
    """A warehouse's pay is booked with those in its range, so they depend on it and on whatever may wake it."""
    if tile.kind == L.NONE:
        return
    mark_stored(w, t, tile, 0)
    if w.rules.kinds[tile.kind].layers >> L.WAKERS & 1:
        end = area_tiles(w, t, L.NEAR, tile.radius, L.MAP_WATCHERS, 0)
        for i in range(end):
            mark_stored(w, w.scratch.spots[i], w.board.tiles[w.scratch.spots[i]], end)


@kernel
def mark_earners(w: World, t: int) -> None:
    """Those that earn the gold or rerolls that the piece on t pays by."""
    hoards = w.board.tiles[t].kind != L.NONE and w.rules.kinds[w.board.tiles[t].kind].layers >> L.PAID_BY_HOLDINGS & 1
    for i in range(scan(w, t, L.ACTORS, L.MAX_SIDE, 0) if hoards else 0):
        if w.rules.kinds[w.board.tiles[w.scratch.spots[i]].kind].emits & (L.GOT_GOLD | L.GOT_REROLL):
            mark(w, w.scratch.spots[i], 1)


@kernel
def mark_heard_by_items(w: World, t: int, events: int, radius: int, level: int) -> None:
    """Those within that radius whose events set off an item, which may then act on t."""
    for i in range(within_reach(w, t, L.ACTORS, radius, 0) if events else 0):
        if w.rules.kinds[w.board.tiles[w.scratch.spots[i]].kind].emits & events:
            mark(w, w.scratch.spots[i], level + 1)


@kernel
def mark_dependents(w: World) -> None:
    """Lists in `w.scratch.dirty` the tiles that the innermost trial changed, then everything upstream of them."""
    w.scratch.dirty_count = 0
    log = w.undo.frames[w.undo.nesting].logged
    for i in range(log, w.undo.logged):
        mark(w, w.undo.log_at[i], 0)
    changed = w.scratch.dirty_count
    for i in range(changed if w.rules.providers else 0):
        mark_houses(w, w.scratch.dirty[i], w.board.tiles[w.scratch.dirty[i]])
        mark_houses(w, w.scratch.dirty[i], w.undo.log[log + i])
    if changed and not w.scratch.rough:
        mark_heard_by_items(w, w.scratch.dirty[0], w.run.acts_anywhere, L.MAX_SIDE, 0)
    i = 0
    while i < w.scratch.dirty_count:
        t, level = w.scratch.dirty[i], w.scratch.dirty_level[i]
        was = w.undo.log[log + i] if i < changed else w.board.tiles[t]
        # One level more than a cascade has, because a changed tile can alter a pick at its very end.
        if level <= w.scratch.depth - w.rules.simple:
            mark_wakers(w, t, was, level)
            if not w.rules.simple and not (w.scratch.rough and level > 0):
                if not w.scratch.rough:
                    mark_shapers(w, t, was, level)
                mark_emitters(w, t, w.board.tiles[t], level)
                mark_heard_by_items(w, t, w.run.acts_nearby, 1, level)
        if i < changed and not w.rules.simple:
            if (
                was.kind != w.board.tiles[t].kind
                or was.range != w.board.tiles[t].range
                or was.lent != w.board.tiles[t].lent
                or was.lenders != w.board.tiles[t].lenders
                or was.linked != w.board.tiles[t].linked
            ):
                mark_emitters(w, t, was, level)
            mark_earners(w, t)
        if level <= 1 and (w.board.members[L.MAP_WATCHERS] or i < changed):
            mark_warehouses(w, t, was)
            mark_warehouses(w, t, w.board.tiles[t])
        i += 1
    for i in range(0 if w.scratch.rough else changed):
        mark_transforming(w, w.scratch.dirty[i])
