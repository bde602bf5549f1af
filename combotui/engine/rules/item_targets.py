"""Which pieces an item's effect concerns. It has no tile, so its areas lie around the piece in question."""

from combotui.engine.rules.targets import converted, matches
from combotui.engine.world import layout as L
from combotui.engine.world.areas import area_tiles, covers, reaches, scan, within_reach
from combotui.engine.world.layout import Effect, Held, Tile, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel


@kernel
def beside_other_of(w: World, u: int, t: int, at: int) -> bool:
    """Whether u is beside another of the kind on t, and not beside t."""
    for i in range(at, at if covers(w, t, L.ADJACENT, 0, u) else area_tiles(w, u, L.ADJACENT, 0, L.OCCUPIED, at)):
        if w.board.tiles[w.scratch.spots[i]].kind == w.board.tiles[t].kind and w.scratch.spots[i] != t:
            return True
    return False


@kernel
def around(w: World, t: int, area: int, radius: int, layer: int, at: int) -> int:
    """A layer's tiles in any of an item's areas."""
    if area == L.ITSELF:
        w.scratch.spots[at] = t
        return at + int(layer == L.EVERY_TILE or w.board.tiles[t].kind != L.NONE)
    if area == L.MAP:
        return scan(w, t, layer, L.MAX_SIDE, at)
    if area != L.REACHING and area != L.BY_KIN:
        return area_tiles(w, t, area, radius, layer, at)
    found = within_reach(w, t, L.OCCUPIED, 0, at) if area == L.REACHING else scan(w, t, L.OCCUPIED, L.MAX_SIDE, at)
    end = at
    for i in range(at, found):
        u = w.scratch.spots[end] = w.scratch.spots[i]
        end += reaches(w, u, L.IN_RANGE, t) if area == L.REACHING else beside_other_of(w, u, t, found)
    return end


@kernel
def is_counted(w: World, effect: Effect, tile: Tile) -> bool:
    if effect.counted_terrain:
        return bool(effect.counted_terrain >> tile.terrain & 1)
    if tile.kind == L.NONE:
        return False
    by_kind = effect.counted_kind == tile.kind or effect.counted_kind == w.rules.kinds[tile.kind].counts_as
    return bool(by_kind or effect.counted_of & tile.categories)


@kernel
def counted(w: World, effect: Effect, t: int, radius: int, at: int) -> int:
    """How many of what an effect is `counting` lie in its area."""
    found = 0
    for i in range(at, around(w, t, effect.area, radius, L.EVERY_TILE if effect.counted_terrain else L.OCCUPIED, at)):
        found += is_counted(w, effect, w.board.tiles[w.scratch.spots[i]])
    return int(found if effect.most == L.NONE else min(found, effect.most))


@kernel
def holds_blueprint(w: World, kind: int) -> bool:
    for slot in range(w.run.blueprint_count):
        planned = w.run.blueprint_kinds[slot]
        if w.run.uses[slot] > 0 and w.rules.kinds[planned].placed_as == w.rules.kinds[kind].placed_as:
            return True
    return False


@kernel
def is_on_offer(w: World, kind: int) -> bool:
    for place in range(L.MAX_CARDS):
        if w.run.offered[place] == w.rules.kinds[kind].placed_as:
            return True
    return False


@kernel
def has_foreign_neighbour(w: World, t: int, kind: int, at: int) -> bool:
    own = w.rules.kinds[kind]
    for i in range(at, area_tiles(w, t, L.ADJACENT, 0, L.OCCUPIED, at) if own.guild and not own.neutral else at):
        other = w.rules.kinds[w.board.tiles[w.scratch.spots[i]].kind]
        if other.guild and not other.neutral and other.guild != own.guild:
            return True
    return False


@kernel
def meets(w: World, condition: int, t: int, kind: int, categories: int, at: int) -> bool:
    """An effect's `when`, for a piece of that kind that stands on t or is about to."""
    tile = w.board.tiles[t]
    if condition == L.PAINTED:
        return bool(tile.kind == kind and tile.paint != L.NO_ITEM)
    if condition == L.RAISED:
        return bool(tile.kind == kind and tile.own_mult > 1e-9)
    if condition == L.LAST_WEEK:
        return bool(w.run.weeks <= 1)
    if condition == L.ALONE:
        return area_tiles(w, t, L.ADJACENT, 0, L.OCCUPIED, at) == at
    if condition == L.MIXED:
        return has_foreign_neighbour(w, t, kind, at)
    if condition == L.PLANNED:
        return holds_blueprint(w, kind)
    if condition == L.OFFERED:
        return is_on_offer(w, kind)
    if condition == L.FAVOURED:
        return bool(categories & w.run.favoured)
    return bool(condition != L.WAKEABLE or w.rules.kinds[kind].wakeable)


@kernel
def is_named(w: World, effect: Effect, held: Held, subject: int, kind: int, categories: int) -> bool:
    """The part of a filter that asks what a piece is, and not where."""
    if effect.rolled_of and not (held.rolled and categories >> held.rolled & 1):
        return False
    if effect.rarities and not effect.rarities >> w.rules.kinds[kind].tier & 1:
        return False
    return matches(effect, subject, kind, categories)


@kernel
def notices(w: World, listen: Effect, held: Held, event: int, t: int, kind: int, categories: int, at: int) -> bool:
    """Whether an item hears of an event. One that befalls no piece has the kind NONE, and passes no filter."""
    if not listen.events & event:
        return False
    if kind == L.NONE:
        named = listen.of or listen.only_count or listen.rarities or listen.rolled_of
        return not (named or listen.terrain or listen.counts or listen.when != L.ALWAYS)
    if not is_named(w, listen, held, L.NONE, kind, categories):
        return False
    if listen.terrain and not listen.terrain >> w.board.tiles[t].terrain & 1:
        return False
    if listen.counts and counted(w, listen, t, w.rules.kinds[kind].range, at) == 0:
        return False
    return listen.when == L.ALWAYS or meets(w, listen.when, t, kind, categories, at)


@kernel
def item_targets(w: World, effect: Effect, held: Held, t: int, subject: int, at: int) -> int:
    """The buildings that an item's effect may pick from, around a piece of the kind `subject` on t."""
    found, end = around(w, t, effect.area, w.board.tiles[t].range, L.OCCUPIED, at), at
    for i in range(at, found):
        u = w.scratch.spots[i]
        other = w.board.tiles[u]
        rules = w.rules.kinds[other.kind]
        if (effect.action == V.WAKE and not rules.wakeable) or (effect.action == V.CONSUME and rules.fixed):
            continue
        if effect.action == V.CONVERT and converted(w, effect, other.kind) == other.kind:
            continue
        if is_named(w, effect, held, subject, other.kind, other.categories):
            w.scratch.spots[end] = u
            end += meets(w, effect.when, u, other.kind, other.categories, found)
    return end if end - at >= effect.least else at


@kernel
def item_vacancies(w: World, effect: Effect, t: int, product: int, at: int) -> int:
    end, terrains = at, effect.terrain if effect.terrain else w.rules.kinds[product].terrains
    for i in range(at, around(w, t, effect.area, w.board.tiles[t].range, L.EVERY_TILE, at)):
        tile = w.board.tiles[w.scratch.spots[i]]
        w.scratch.spots[end] = w.scratch.spots[i]
        end += tile.kind == L.NONE and not tile.blocked and terrains >> tile.terrain & 1 != 0
    return end


@kernel
def plain_amount(effect: Effect, held: Held) -> float:
    return float(effect.amount * (held.size if effect.sized else 1.0))


@kernel
def item_amount(w: World, effect: Effect, held: Held, t: int, units: float, at: int) -> float:
    """What one firing of an item gives. `units` is the size of the event: gold earned, or weeks unused."""
    amount = plain_amount(effect, held) * held.copies
    if effect.counts:
        amount *= counted(w, effect, t, w.board.tiles[t].range, at)
    if effect.per == L.PER_SLOT:
        amount *= w.run.free_slots
    elif effect.per == L.PER_UNIT:
        amount *= units
    elif effect.per == L.PER_HEIRLOOM:
        amount *= w.run.heirloom_value
    if effect.most != L.NONE and not effect.counts:
        amount = min(amount, effect.most)
    return float(amount * (held.mult + held.boost) if effect.action == V.SCORE else amount)
