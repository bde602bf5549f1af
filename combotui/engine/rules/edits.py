"""Changing the board. Each edit leaves every effective stat and raw sum current."""

from combotui.engine.rules.auras import is_ignored
from combotui.engine.rules.filters import is_counted
from combotui.engine.rules.payout import counted_tiles, gain_on_ripening, rate_for, raw_sum
from combotui.engine.rules.stats import period, restat
from combotui.engine.rules.targets import stacks_on
from combotui.engine.world import layout as L
from combotui.engine.world.areas import area_tiles, extent, is_ranged, reaches, scan, within_reach
from combotui.engine.world.layout import Card, Tile, World
from combotui.engine.world.networks import could_close_ring, flood_rings, relink
from combotui.engine.world.undo import refile, save, save_as
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record, lowest_bit


@kernel
def rescore(w: World, t: int, at: int) -> None:
    tile, raw, ripening = w.board.tiles[t], 0.0, 0.0
    if w.rules.kinds[tile.kind].per == L.PER_TARGET:
        for i in range(at, counted_tiles(w, t, tile.kind, at)):
            raw += rate_for(w, tile, tile.kind, w.board.tiles[w.scratch.spots[i]])
            ripening += gain_on_ripening(w, tile.kind, w.board.tiles[w.scratch.spots[i]])
    else:
        raw = raw_sum(w, t, tile.kind, at)
    if raw != tile.raw or ripening != tile.ripening:
        save(w, t)
        tile.raw, tile.ripening = raw, ripening


@kernel
def rescore_watchers(w: World, t: int, was: Tile, at: int) -> None:
    """Corrects the sums of the buildings that count the tile t, which used to be `was`."""
    nearby, tile = within_reach(w, t, L.SCORERS, 0, at), w.board.tiles[t]
    end = scan(w, t, L.MAP_WATCHERS, L.MAX_SIDE, nearby)
    for i in range(at, end):
        s = w.scratch.spots[i]
        scorer = w.board.tiles[s]
        rules = w.rules.kinds[scorer.kind]
        if i < nearby and not reaches(w, s, rules.reach, t):
            continue
        change = rate_for(w, scorer, scorer.kind, tile) - rate_for(w, scorer, scorer.kind, was)
        if rules.per == L.PER_TARGET or rules.per == L.PER_TERRAIN:
            ripening = gain_on_ripening(w, scorer.kind, tile) - gain_on_ripening(w, scorer.kind, was)
            if change != 0 or ripening != 0:
                save(w, s)
                scorer.raw, scorer.ripening = scorer.raw + change, scorer.ripening + ripening
        elif rules.per == L.PER_KIND or rules.per == L.PER_TAKEN or change != 0:
            rescore(w, s, end)


@kernel
def counts_the_same(a: Tile, b: Tile) -> bool:
    """Whether a piece has the tiles in reach, and the picks, that it had."""
    same_lenders = a.lender_count == b.lender_count and a.lenders == b.lenders and a.lent == b.lent
    return bool(a.kind == b.kind and a.range == b.range and a.count == b.count and a.seeks == b.seeks and same_lenders)


@kernel
def same_stats(a: Tile, b: Tile) -> bool:
    return bool(
        counts_the_same(a, b)
        and a.mult == b.mult
        and a.cooldown == b.cooldown
        and a.categories == b.categories
        and a.rarity == b.rarity
        and a.status == b.status
    )


@kernel
def enqueue(w: World, start: int, end: int, queued: int) -> int:
    for i in range(start, min(end, start + L.MAX_PENDING - queued)):
        w.scratch.pending[queued] = w.scratch.spots[i]
        queued += 1
    return queued


@kernel
def may_receive(w: World, giver: int, tile: Tile) -> bool:
    """From a giver of that kind. An aura may see the categories from before some were lent or stripped."""
    if is_ignored(w, tile.kind) and not w.rules.kinds[giver].layers & (1 << L.CATEGORY_GIVERS | 1 << L.STATUS_GIVERS):
        return False
    for e in range(w.rules.kinds[giver].first, w.rules.kinds[giver].end):
        aura = w.rules.effects[e]
        named = not aura.of or aura.of & (tile.categories | tile.own_categories | tile.denied) or tile.rings
        if aura.verb == V.AURA and named and not (aura.others and tile.kind == giver):
            return True
    return False


@kernel
def enqueue_receivers(w: World, t: int, giver: Tile, queued: int, at: int) -> int:
    if giver.kind == L.NONE or not w.rules.kinds[giver.kind].layers >> L.GIVERS & 1:
        return queued
    rules, radius, end = w.rules.kinds[giver.kind], 0, at
    for e in range(rules.first, rules.end):
        if w.rules.effects[e].verb == V.AURA:
            area = w.rules.effects[e].area
            radius = max(radius, w.bounds.span[L.OCCUPIED] if area == L.REACHING else extent(area, giver.radius))
    for i in range(at, area_tiles(w, t, L.NEAR, L.MAX_SIDE if rules.shares_range else radius, L.OCCUPIED, at)):
        w.scratch.spots[end] = w.scratch.spots[i]
        end += may_receive(w, giver.kind, w.board.tiles[w.scratch.spots[i]])
    return enqueue(w, at, end, queued)


@kernel
def gives_the_same(w: World, a: Tile, b: Tile) -> bool:
    return counts_the_same(a, b) and (a.kind == L.NONE or a.mult == b.mult or not w.rules.kinds[a.kind].lends_mult)


@kernel
def enqueue_counters(w: World, t: int, was: Tile, queued: int, at: int) -> int:
    """Those for whom an item counts the tile t, if that has changed whether it counts."""
    radius = L.NONE
    for slot in range(w.run.held_count if w.run.counts_neighbours else 0):
        item = w.rules.items[w.run.held[slot].kind]
        for e in range(item.first, item.end):
            aura = w.rules.effects[e]
            if (
                aura.verb == V.AURA
                and aura.counts
                and is_counted(w, aura, was) != is_counted(w, aura, w.board.tiles[t])
            ):
                far = aura.area == L.REACHING or is_ranged(aura.area)
                radius = max(radius, L.MAX_SIDE if aura.area >= L.MAP else w.bounds.span[L.OCCUPIED] if far else 1)
    return queued if radius == L.NONE else enqueue(w, at, area_tiles(w, t, L.NEAR, radius, L.OCCUPIED, at), queued)


@kernel
def spread(w: World, queued: int, at: int) -> None:
    """Restats the pending tiles, and in turn whatever depends on those that changed."""
    was, done = w.scratch.was, 0
    while done < queued:
        t = w.scratch.pending[done]
        done += 1
        tile = w.board.tiles[t]
        if tile.kind == L.NONE:
            continue
        copy_record(was, tile)
        restat(w, t, at)
        if same_stats(was, tile):
            continue
        save_as(w, t, was)
        if not counts_the_same(was, tile):
            rescore(w, t, at)
        if tile.categories != was.categories or tile.rarity != was.rarity:
            rescore_watchers(w, t, was, at)
            queued = enqueue_counters(w, t, was, queued, at)
        if not gives_the_same(w, was, tile):
            queued = enqueue_receivers(w, t, tile if tile.radius > was.radius else was, queued, at)


@kernel
def refresh(w: World) -> None:
    """Carries a change in what is held to every building."""
    w.run.bonuses_changed, queued = False, 0
    for i in range(scan(w, 0, L.OCCUPIED, L.MAX_SIDE, 0)):
        t = w.scratch.pending[queued] = w.scratch.spots[i]
        tile = w.board.tiles[t]
        as_it_came = tile.categories == tile.own_categories and tile.rarity == w.rules.kinds[tile.kind].rarity
        queued += not (is_ignored(w, tile.kind) and as_it_came) or w.run.lends_categories or w.run.gives_status
    spread(w, queued, 0)


@kernel
def settle(w: World, t: int, at: int) -> None:
    """Carries a change to the tile t, whose old record is in `w.scratch.was`, to everything that depends on it."""
    tile, was = w.board.tiles[t], w.scratch.was
    queued, relinked = 0, at
    if tile.kind != was.kind:
        refile(w, t)
        if tile.net != 0 or (tile.kind != L.NONE and w.rules.kinds[tile.kind].link):
            tile.net = 0
            relinked = relink(w, t, at)
            queued = enqueue(w, at, relinked, queued)
        for ring in range(w.rules.ring_count):
            wall = w.rules.ring_kinds[ring]
            if was.kind == wall or (tile.kind == wall and (tile.rings != 0 or could_close_ring(w, t))):
                queued = enqueue(w, relinked, flood_rings(w, ring, relinked), queued)
    if tile.kind != L.NONE:
        restat(w, t, relinked)
        if not counts_the_same(was, tile):
            rescore(w, t, relinked)
    if tile.kind != was.kind or tile.categories != was.categories:
        rescore_watchers(w, t, was, relinked)
        queued = enqueue_counters(w, t, was, queued, relinked)
    if not gives_the_same(w, was, tile) or tile.stacks != was.stacks:
        if tile.kind != was.kind or was.radius > tile.radius:
            queued = enqueue_receivers(w, t, was, queued, relinked)
        queued = enqueue_receivers(w, t, tile, queued, relinked)
    spread(w, queued, relinked)
    for i in range(at, scan(w, t, L.MAP_WATCHERS, L.MAX_SIDE, relinked) if relinked > at else at):
        if w.board.tiles[w.scratch.spots[i]].kind != L.NONE:
            rescore(w, w.scratch.spots[i], relinked + w.board.members[L.MAP_WATCHERS])


@kernel
def begin_edit(w: World, t: int) -> None:
    save(w, t)
    copy_record(w.scratch.was, w.board.tiles[t])


@kernel
def occupy(w: World, t: int, kind: int) -> None:
    """Writes a plain new piece onto a tile."""
    tile, rules = w.board.tiles[t], w.rules.kinds[kind]
    tile.kind = kind
    tile.own_mult = tile.stored = 0.0
    tile.own_range = tile.own_cooldown = tile.own_count = tile.denied = tile.fired = 0
    tile.paint = tile.paint_left = tile.seeks = 0
    tile.own_categories, tile.order = rules.categories, rules.order
    tile.stacks, tile.born = 1, w.run.clock
    if rules.foundation != L.NONE and w.rules.effects[rules.foundation].terrain:
        tile.terrain = lowest_bit(w.rules.effects[rules.foundation].terrain)


@kernel
def clear(w: World, t: int, at: int) -> None:
    begin_edit(w, t)
    tile = w.board.tiles[t]
    if w.rules.kinds[tile.kind].foundation != L.NONE:
        tile.terrain = tile.ground
    tile.kind = L.NONE
    tile.raw = tile.ripening = 0.0
    settle(w, t, at)


@kernel
def improve(w: World, t: int, stat: int, amount: float, at: int) -> None:
    """A permanent change to one building."""
    begin_edit(w, t)
    tile = w.board.tiles[t]
    if stat == L.RANGE:
        tile.own_range += int(amount)
    elif stat == L.COOLDOWN:
        tile.own_cooldown += int(amount)
    elif stat == L.COUNT:
        tile.own_count += int(amount)
    else:
        tile.own_mult += amount
    settle(w, t, at)


@kernel
def transform(w: World, t: int, kind: int, at: int) -> None:
    """Turns a piece into another kind. It keeps its own bonuses."""
    begin_edit(w, t)
    tile = w.board.tiles[t]
    tile.own_categories = tile.own_categories & ~w.rules.kinds[tile.kind].categories | w.rules.kinds[kind].categories
    tile.kind, tile.order = kind, w.rules.kinds[kind].order
    settle(w, t, at)
    tile.countdown = period(w, t, kind)


@kernel
def put(w: World, t: int, kind: int, mult: float, extra_range: int, extra_cooldown: int, at: int) -> None:
    """Adds a piece: on an empty tile, over a foundation, or onto its own stack."""
    begin_edit(w, t)
    tile, under = w.board.tiles[t], w.board.tiles[t].kind
    if stacks_on(w, t, kind):
        if w.rules.kinds[under].stacks:
            tile.stacks += 1
        else:
            tile.own_mult += w.run.run_rules[L.NESTING]
        settle(w, t, at)
        return
    if under != L.NONE and w.rules.kinds[under].foundation != L.NONE:
        mult += w.rules.effects[w.rules.kinds[under].foundation].amount
        tile.ground = tile.terrain
    occupy(w, t, kind)
    tile.own_mult, tile.own_range, tile.own_cooldown = mult, extra_range, extra_cooldown
    settle(w, t, at)
    tile.countdown = period(w, t, kind) + (not w.rules.assumed.counter_ticks_when_built)


@kernel
def paint(w: World, t: int, item: int, size: float, at: int) -> None:
    begin_edit(w, t)
    tile, rules = w.board.tiles[t], w.rules.items[item]
    longer = w.run.run_rules[L.LONGER_PAINT] if rules.group == L.PAINT else 0.0
    tile.paint, tile.paint_size, tile.paint_left = item, size, int(rules.weeks * (1 + longer))
    w.run.painted = True
    settle(w, t, at)


@kernel
def put_card(w: World, t: int, card: Card) -> None:
    kind = w.rules.kinds[card.kind].placed_as
    stacking, there = stacks_on(w, t, kind), w.board.tiles[t].kind
    if there != L.NONE and not stacking and (w.rules.kinds[there].foundation == L.NONE or there == kind):
        clear(w, t, 0)  # only a card that may go anywhere gets here
    w.run.anywhere = False
    put(w, t, kind, card.mult, card.range, card.cooldown, 0)
    if card.paint != L.NO_ITEM and not stacking:
        paint(w, t, card.paint, 0.0, 0)
