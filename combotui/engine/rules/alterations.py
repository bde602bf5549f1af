"""What an item does to one building, and which buildings it can be used on."""

from combotui.engine.rules.edits import begin_edit, clear, improve, occupy, paint, settle
from combotui.engine.world import layout as L
from combotui.engine.world.areas import own_area
from combotui.engine.world.layout import Effect, Held, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel


@kernel
def is_portable(w: World, t: int) -> bool:
    kind = w.board.tiles[t].kind
    return bool(kind != L.NONE and not w.rules.kinds[kind].fixed and w.rules.kinds[kind].foundation == L.NONE)


@kernel
def has_live_count(w: World, kind: int) -> bool:
    for e in range(w.rules.kinds[kind].first, w.rules.kinds[kind].end):
        if w.rules.effects[e].count == L.LIVE_COUNT and w.rules.effects[e].verb != V.YIELD:
            return True
    return False


@kernel
def can_grow(w: World, stat: int, t: int) -> bool:
    tile, rules = w.board.tiles[t], w.rules.kinds[w.rules.kinds[w.board.tiles[t].kind].ripe]
    if stat == L.RANGE:
        return bool(rules.range > 0)
    if stat == L.COOLDOWN:
        return bool(w.rules.kinds[tile.kind].cooldown > 0 and tile.cooldown > 1)
    if stat == L.COUNT:
        return has_live_count(w, tile.kind)
    if stat == L.SOUGHT:
        return bool(w.rules.kinds[tile.kind].looks_for)
    return bool(stat == L.CATEGORY or rules.guild)


@kernel
def suits(w: World, effect: Effect, item: int, t: int) -> bool:
    """Whether an effect of an item can be aimed at the piece on t. The game's own test is not public."""
    tile = w.board.tiles[t]
    rules = w.rules.kinds[tile.kind]
    if effect.verb == V.GROW:
        return can_grow(w, effect.stat, t)
    if effect.verb == V.PAINT:
        return bool(tile.paint == L.NO_ITEM and (rules.triggers or not w.rules.items[item].triggers & L.ON_WORN))
    if effect.verb == V.WAKE:
        return bool(rules.wakeable)
    if effect.verb == V.YIELD:
        return bool(rules.guild and not rules.fixed)
    return bool(not rules.fixed if effect.verb == V.CONSUME else is_portable(w, t))


@kernel
def best_to_seek(w: World, t: int, at: int) -> int:
    """The category of which most lies in the area that the building on t acts on."""
    rules, area = w.rules.kinds[w.board.tiles[t].kind], w.rules.kinds[w.board.tiles[t].kind].reach
    for e in range(rules.first, rules.end if area == L.NOWHERE else 0):
        area = w.rules.effects[e].area if w.rules.effects[e].of & rules.looks_for else area
    end, best, most = own_area(w, t, area, L.OCCUPIED, at), 0, 0
    paid_anyway = rules.paid_categories & ~rules.looks_for
    for slot in range(1, L.SLOTS):
        found = 0
        for i in range(at, end if not rules.looks_for >> slot & 1 else at):
            categories = w.board.tiles[w.scratch.spots[i]].categories
            found += categories >> slot & 1 != 0 and not categories & paid_anyway
        if found > most:
            best, most = slot, found
    return best


@kernel
def grow(w: World, effect: Effect, amount: float, t: int, at: int) -> None:
    """A lasting change to one building."""
    tile = w.board.tiles[t]
    if effect.stat != L.CATEGORY and effect.stat != L.SOUGHT:
        improve(w, t, effect.stat, amount + (effect.stat == L.COUNT and tile.count < 1), at)
        return
    seeks = best_to_seek(w, t, at) if effect.stat == L.SOUGHT else tile.seeks
    begin_edit(w, t)
    tile.own_categories, tile.seeks = tile.own_categories | effect.category, seeks
    tile.order = 0 if effect.category & L.WILD else tile.order
    settle(w, t, at)


@kernel
def duplicate(w: World, model: int, t: int, at: int) -> None:
    """Stands a twin of one building on t, with all that is its own."""
    begin_edit(w, t)
    twin, own = w.board.tiles[t], w.board.tiles[model]
    occupy(w, t, own.kind)
    twin.own_mult, twin.own_range, twin.own_cooldown = own.own_mult, own.own_range, own.own_cooldown
    twin.own_count, twin.own_categories, twin.order = own.own_count, own.own_categories, own.order
    twin.paint, twin.paint_left, twin.paint_size, twin.seeks = own.paint, own.paint_left, own.paint_size, own.seeks
    twin.stacks, twin.stored, twin.countdown, twin.born = own.stacks, own.stored, own.countdown, own.born
    settle(w, t, at)


@kernel
def is_alteration(effect: Effect) -> bool:
    aimed = effect.area == L.ITSELF and effect.on & L.ON_USED
    return bool(aimed and effect.verb in (V.GROW, V.PAINT, V.COPY, V.MOVE))


@kernel
def alter(w: World, effect: Effect, held: Held, amount: float, t: int, source: int) -> None:
    """`source` is the building that is copied or moved onto t."""
    paired = effect.verb == V.COPY or effect.verb == V.MOVE
    if (paired and (source < 0 or source == t)) or w.board.tiles[source if paired else t].kind == L.NONE:
        return
    if effect.verb == V.GROW:
        grow(w, effect, amount, t, 0)
    elif effect.verb == V.PAINT:
        paint(w, t, held.kind, held.size, 0)
    else:
        duplicate(w, source, t, 0)
        if effect.verb == V.MOVE:
            clear(w, source, 0)


@kernel
def is_certain(w: World, item: int, effect: Effect) -> bool:
    """Whether an item's growth leaves nothing to chance, so that the estimates can make it for real."""
    rules = w.rules.items[item]
    sure = rules.listen == L.NONE or (w.rules.effects[rules.listen].chance >= 1 and not rules.every)
    return bool(sure and effect.verb == V.GROW and effect.count == L.ALL and effect.chance >= 1)
