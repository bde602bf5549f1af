"""Whether a piece, or an event, passes the filter of an effect."""

from combotui.engine.world import layout as L
from combotui.engine.world.areas import area_tiles, around, sift
from combotui.engine.world.layout import Effect, Held, Tile, World
from combotui.jit.decorators import inlined, kernel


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
def is_counted(w: World, effect: Effect, tile: Tile) -> bool:
    if effect.counted_terrain:
        return bool(effect.counted_terrain >> tile.terrain & 1)
    if tile.kind == L.NONE:
        return False
    by_kind = effect.counted_kind == tile.kind or effect.counted_kind == w.rules.kinds[tile.kind].counts_as
    return bool((by_kind or effect.counted_of & tile.categories) and not effect.but & tile.categories)


@kernel
def counted(w: World, effect: Effect, t: int, radius: int, at: int) -> int:
    """How many of what an effect is `counting` lie in its area."""
    found, layer = 0, L.EVERY_TILE if effect.counted_terrain else L.OCCUPIED
    if effect.counted_of and (effect.area == L.REACHING or effect.area == L.MAP):
        layer = sift(w, t, L.MAX_SIDE, layer, effect.counted_of)
    for i in range(at, around(w, t, effect.area, radius, layer, at)):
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
def is_named(w: World, effect: Effect, rolled: int, subject: int, kind: int, categories: int) -> bool:
    """The part of a filter that asks what a piece is, and not where. `rolled` is the category of a held copy."""
    if effect.rolled_of and not (rolled and categories >> rolled & 1):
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
    if not is_named(w, listen, held.rolled, L.NONE, kind, categories):
        return False
    if listen.terrain and not listen.terrain >> w.board.tiles[t].terrain & 1:
        return False
    if listen.counts and counted(w, listen, t, w.rules.kinds[kind].range, at) == 0:
        return False
    return listen.when == L.ALWAYS or meets(w, listen.when, t, kind, categories, at)
