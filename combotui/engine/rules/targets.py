"""Whom an effect acts on, and who hears of it. The simulator and the estimates both ask these kernels."""

from combotui.engine.rules.filters import as_seen_by, is_named, matches, meets
from combotui.engine.world import layout as L
from combotui.engine.world.areas import (
    area_tiles,
    distance,
    effect_area,
    extent,
    is_free,
    is_ranged,
    reaches,
    scan,
    sift,
)
from combotui.engine.world.layout import Effect, Held, Task, World
from combotui.engine.world.networks import around_cluster
from combotui.formats import verbs as V
from combotui.jit.decorators import inlined, kernel
from combotui.jit.primitives import lowest_bit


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


@inlined
def likely_targets(w: World, t: int, effect: Effect) -> int:
    """A layer that holds them all, and in a wide area few others."""
    layer, tile = L.WAKEABLES if effect.verb == V.WAKE else L.OCCUPIED, w.board.tiles[t]
    if not effect.of or tile.seeks or not (effect.area == L.MAP or (is_ranged(effect.area) and tile.radius > 2)):
        return layer
    far = effect.area == L.MAP or tile.linked or tile.kind == L.NONE
    return sift(w, t, L.MAX_SIDE if far else tile.radius, layer, effect.of)


@kernel
def find_targets(w: World, t: int, owner: int, rolled: int, effect: Effect, waker: int, at: int) -> int:
    """The buildings that an effect may pick from, around a piece of the kind `owner` on t."""
    found, end = effect_area(w, t, effect.area, likely_targets(w, t, effect), at), at
    for i in range(at, found):
        u = w.scratch.spots[i]
        other = w.board.tiles[u]
        categories = other.categories if effect.by_item else as_seen_by(w, w.board.tiles[t], other.categories)
        if not is_named(w, effect, rolled, owner, other.kind, categories):
            continue
        if effect.verb == V.WAKE:
            if not w.rules.kinds[other.kind].wakeable:
                continue
            if not (effect.by_item or w.rules.kinds[owner].averaged):
                if u == waker or (w.rules.assumed.wakers_skip_own_type and other.kind == owner):
                    continue
        elif (effect.verb == V.CONSUME or effect.verb == V.SWAP) and w.rules.kinds[other.kind].fixed:
            continue
        elif effect.verb == V.CONVERT and converted(w, effect, other.kind) == other.kind:
            # Nothing to turn back, unless it is a Plot that is about to be built up.
            if not (w.rules.kinds[other.kind].served_by and is_served(w, u, other.kind, found)):
                continue
        if effect.lonely and area_tiles(w, u, L.ADJACENT, 0, L.OCCUPIED, found) - found > 1:
            continue
        w.scratch.spots[end] = u
        end += effect.when == L.ALWAYS or meets(w, effect.when, u, other.kind, other.categories, found)
    return end if end - at >= effect.least else at


@inlined
def targets(w: World, t: int, effect: Effect, at: int) -> int:
    """Of an effect of the building on t."""
    return find_targets(w, t, w.board.tiles[t].kind, 0, effect, L.NONE, at)


@inlined
def firing_targets(w: World, task: Task, effect: Effect, held: Held) -> int:
    owner = task.kind if effect.by_item else w.board.tiles[task.tile].kind
    return find_targets(w, task.tile, owner, held.rolled, effect, task.waker, 0)


@inlined
def has_an_area(task: Task, effect: Effect) -> bool:
    """An item's area lies around a piece, and some events befall none."""
    return bool(task.kind != L.NONE or effect.area == L.MAP)


@inlined
def origin(task: Task) -> int:
    """The waker of whatever a firing sets off."""
    return int(task.tile if task.item == L.NO_ITEM else L.BY_HAND if task.cause == L.ON_USED else L.NONE)


@inlined
def moved_by(task: Task, effect: Effect) -> int:
    """A building that listens fetches the piece that it heard of."""
    return int(task.waker if effect.on == L.ON_EVENT and not effect.by_item else task.tile)


@kernel
def feeding_on(w: World, eater: int, food: int) -> int:
    """The effect by which the piece on one tile would eat that on another, or NONE."""
    owner, meal = w.board.tiles[eater].kind, w.board.tiles[food]
    if owner == L.NONE or meal.kind == L.NONE or not w.rules.kinds[owner].eats_on:
        return L.NONE
    for e in range(w.rules.kinds[owner].first, w.rules.kinds[owner].end):
        if w.rules.effects[e].verb == V.FEED and matches(w.rules.effects[e], owner, meal.kind, meal.categories):
            return e
    return L.NONE


@kernel
def vacancies(w: World, t: int, effect: Effect, product: int, at: int) -> int:
    """The tiles on which the piece on t may spawn a product."""
    end, terrains = at, effect.terrain if effect.terrain else w.rules.kinds[product].terrains
    found = (
        around_cluster(w, t, effect.area, at) if effect.spreads else effect_area(w, t, effect.area, L.EVERY_TILE, at)
    )
    for i in range(at, found):
        u = w.scratch.spots[i]
        if is_free(w, u) and terrains >> w.board.tiles[u].terrain & 1:
            w.scratch.spots[end] = u
            end += 1
    return end


@kernel
def list_cards(w: World, categories: int, lowest: int, highest: int) -> int:
    """The kinds that come as cards, of those categories and rarities."""
    found = 0
    for kind in range(w.rules.kind_count):
        rules = w.rules.kinds[kind]
        w.scratch.spots[found] = kind
        found += rules.dealt and lowest <= rules.tier <= highest and rules.categories & categories != 0
    return found


@kernel
def products(w: World, task: Task, effect: Effect) -> int:
    """The kinds that a spawn picks from. If it names none: a building's neighbours, or an item's cards or twin."""
    kinds, end = w.scratch.spots, 0
    if effect.into != L.NONE or (effect.by_item and not effect.of):
        kinds[0] = effect.into if effect.into != L.NONE else task.kind
        end += kinds[0] != L.NONE
    elif effect.by_item:
        end = list_cards(w, effect.of, 0, L.LEGENDARY)
    else:
        for i in range(area_tiles(w, task.tile, L.ADJACENT, 0, L.OCCUPIED, 0)):
            other = w.board.tiles[kinds[i]]
            kinds[end] = other.kind
            end += matches(effect, w.board.tiles[task.tile].kind, other.kind, other.categories)
    for i in range(end if effect.by_item else 0):
        kinds[i] = w.rules.kinds[kinds[i]].placed_as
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
def pick_share(w: World, t: int, effect: Effect, candidates: int) -> float:
    """Each candidate's chance of being picked, once the effect comes off."""
    among = lots(effect, candidates)
    return float(min(picks(w, t, effect, among), among) / among) if candidates else 0.0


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
    far = w.bounds.span[L.OCCUPIED] + (2 * w.bounds.link_hop if w.board.tiles[t].linked else 0)
    for radius in (2, far):  # what serves a house is most often next door
        for i in range(at, scan(w, t, sift(w, t, radius, L.OCCUPIED, wanted), radius, at)):
            if reaches(w, w.scratch.spots[i], L.NEAR, t):
                return int(w.board.tiles[w.scratch.spots[i]].categories)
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
