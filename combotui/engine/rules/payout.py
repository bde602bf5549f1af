"""What one firing of a building pays."""

import math

import numpy as np

from combotui.engine.library import entry
from combotui.engine.rules.filters import as_seen_by
from combotui.engine.rules.targets import picks, targets
from combotui.engine.world import layout as L
from combotui.engine.world.areas import area_tiles, own_area
from combotui.engine.world.layout import Tile, World
from combotui.jit.decorators import inlined, kernel
from combotui.jit.primitives import lowest_bit


@kernel
def piece_rate(w: World, payer: int, kind: int, categories: int, order: int, rarity: int) -> float:
    """A piece pays once: by its tag, else by its first paying category, else by its rarity."""
    rules = w.rules.kinds[payer]
    by_tag: float = w.rules.tag_pay[payer * w.rules.kind_count + kind]
    if not math.isnan(by_tag):
        return by_tag
    paying = categories & rules.paid_categories
    if paying == 0:
        return float(rules.rarity_pay[rarity])
    while order:
        slot = (order & 63) - 1
        if paying >> slot & 1:
            return float(rules.category_pay[slot])
        order >>= 6
    return float(rules.category_pay[lowest_bit(paying)])


@entry
def tile_rate(w: World, payer: int, tile: Tile) -> float:
    if tile.kind == L.NONE:
        return float(w.rules.kinds[payer].terrain_pay[tile.terrain])
    if w.rules.kinds[payer].per == L.PER_TERRAIN:
        return 0.0
    return piece_rate(w, payer, tile.kind, tile.categories, tile.order, tile.rarity)


@entry
def rate_for(w: World, scorer: Tile, payer: int, tile: Tile) -> float:
    """As `tile_rate`, for one building in the form `payer`."""
    if scorer.seeks == 0 or tile.kind == L.NONE or w.rules.kinds[payer].per == L.PER_TERRAIN:
        return tile_rate(w, payer, tile)
    return piece_rate(w, payer, tile.kind, as_seen_by(w, scorer, tile.categories), tile.order, tile.rarity)


@inlined
def gain_on_ripening(w: World, payer: int, tile: Tile) -> float:
    """How much more a crop will pay once it is ripe. Until then it counts only as what it is."""
    if tile.kind == L.NONE or w.rules.kinds[tile.kind].ripe == tile.kind or w.rules.kinds[payer].per != L.PER_TARGET:
        return 0.0
    ripe = w.rules.kinds[tile.kind].ripe
    categories = tile.categories & ~w.rules.kinds[tile.kind].categories | w.rules.kinds[ripe].categories
    later = piece_rate(w, payer, ripe, categories, w.rules.kinds[ripe].order, w.rules.kinds[ripe].rarity)
    return later - tile_rate(w, payer, tile)


@kernel
def paying_block(w: World, t: int, kind: int, at: int) -> int:
    """The paying pieces that touch t, or touch one that does, and so on."""
    w.scratch.visit += 1
    w.scratch.seen[t] = w.scratch.visit
    end, cursor, centre = at, at, t
    while True:
        for i in range(end, area_tiles(w, centre, w.rules.kinds[kind].reach, 0, L.OCCUPIED, end)):
            u = w.scratch.spots[i]
            if w.scratch.seen[u] != w.scratch.visit and rate_for(w, w.board.tiles[t], kind, w.board.tiles[u]) != 0:
                w.scratch.seen[u] = w.scratch.visit
                w.scratch.spots[end] = u
                end += 1
        if cursor == end:
            return end
        centre = w.scratch.spots[cursor]
        cursor += 1


@entry
def counted_tiles(w: World, t: int, kind: int, at: int) -> int:
    """The tiles that the piece on t counts when it fires in the form `kind`."""
    rules = w.rules.kinds[kind]
    if rules.per == L.PER_TARGET or rules.per == L.PER_TERRAIN:
        return own_area(w, t, rules.reach, L.EVERY_TILE if rules.pays_terrain else L.OCCUPIED, at)
    if rules.per == L.PER_BLOCK:
        return paying_block(w, t, kind, at)
    if rules.per == L.PER_TAKEN:
        found = targets(w, t, w.rules.effects[rules.takes], at) - at
        return at + min(found, picks(w, t, w.rules.effects[rules.takes], found))
    end = at
    if rules.per == L.PER_KIND:
        w.scratch.visit += 1
        for i in range(at, own_area(w, t, rules.reach, L.OCCUPIED, at)):
            other = w.board.tiles[w.scratch.spots[i]].kind
            if w.scratch.seen[other] != w.scratch.visit:
                w.scratch.seen[other] = w.scratch.visit
                w.scratch.spots[end] = w.scratch.spots[i]
                end += 1
    return end


@kernel
def raw_sum(w: World, t: int, kind: int, at: int) -> float:
    """A firing's sum before the multiplier. For a building that pays by something held, the sum for each one."""
    rules = w.rules.kinds[kind]
    if rules.per == L.PER_KIND or rules.per == L.PER_TAKEN:
        return float(rules.amount * (counted_tiles(w, t, kind, at) - at))
    if rules.per != L.PER_TARGET and rules.per != L.PER_TERRAIN and rules.per != L.PER_BLOCK:
        return float(rules.amount)
    total = 0.0
    for i in range(at, counted_tiles(w, t, kind, at)):
        total += rate_for(w, w.board.tiles[t], kind, w.board.tiles[w.scratch.spots[i]])
    return total


@entry
def raw_now(w: World, t: int, kind: int, at: int) -> float:
    tile, per = w.board.tiles[t], w.rules.kinds[kind].per
    raw: float = tile.raw if kind == tile.kind else raw_sum(w, t, kind, at)
    if per == L.PER_REROLL:
        raw *= w.run.rerolls
    elif per == L.PER_GOLD:
        raw *= w.run.gold
    elif per == L.PER_HEIRLOOM:
        raw *= w.run.heirloom_value
    elif per == L.PER_STORED:
        raw = tile.stored
    return raw


@kernel
def rounded(w: World, points: float) -> float:
    if w.rules.assumed.halves_away_from_zero:
        return math.copysign(np.floor(abs(points) + 0.5), points)
    return float(np.rint(points))


@entry
def payout(w: World, t: int, kind: int, at: int) -> float:
    return rounded(w, raw_now(w, t, kind, at) * w.board.tiles[t].mult)


@kernel
def enchantment(w: World, week: int) -> float:
    """The factor on points paid in that week from now. Week 0 is the moment of building."""
    if week == 0 and not w.rules.assumed.enchant_covers_building:
        return 1.0
    return float(w.run.enchant if week <= 1 else max(1.0, w.run.enchant - 0.1 * (week - 1)))
