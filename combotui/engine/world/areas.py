"""Which tiles lie near which.

A kernel that finds tiles writes them to `w.scratch.spots` from index `at` and returns the end. A caller that is still
reading such a list passes its end on as the next `at`, so lists nest like a stack.
"""

import math

from combotui.engine.library import entry
from combotui.engine.world import layout as L
from combotui.engine.world.layout import World
from combotui.jit.decorators import inlined, kernel
from combotui.jit.primitives import lowest_bit


@inlined
def columns(left: int, right: int, word: int) -> int:
    """Those from left to right, as the bits of one word of a row."""
    low, high = max(0, left - 64 * word), min(63, right - 64 * word)
    return -1 << low & ~(-2 << high) if low <= high else 0


@inlined
def list_bits(w: World, bits: int, word: int, row: int, at: int) -> int:
    start = row * w.board.width + 64 * word
    while bits:
        w.scratch.spots[at] = start + lowest_bit(bits)
        at += 1
        bits &= bits - 1
    return at


@inlined
def words_near(w: World, t: int, radius: int) -> tuple[int, int]:
    x = w.board.tiles[t].x
    return max(0, x - radius) >> 6, (min(w.board.width - 1, x + radius) >> 6) + 1


@inlined
def rows_near(w: World, t: int, radius: int) -> tuple[int, int]:
    return max(0, w.board.tiles[t].y - radius), min(w.board.height, w.board.tiles[t].y + radius + 1)


@kernel
def scan(w: World, t: int, layer: int, radius: int, at: int) -> int:
    """A layer's tiles in the square around t, t included."""
    if w.board.members[layer] == 0:
        return at
    first, last = words_near(w, t, radius)
    top, bottom = rows_near(w, t, radius)
    x, end = w.board.tiles[t].x, at
    for word in range(first, last):
        square = columns(x - radius, x + radius, word)
        for row in range(top, bottom):
            end = list_bits(w, w.board.layers[layer, word, row] & square, word, row, end)
    w.scratch.work += bottom - top + end - at
    return end


@kernel
def sift(w: World, t: int, radius: int, layer: int, categories: int) -> int:
    """Fills the layer SIFTED, around t, with the pieces of a layer that have any of those categories. Returns it."""
    first, last = words_near(w, t, radius)
    top, bottom = rows_near(w, t, radius)
    for word in range(first, last):
        for row in range(top, bottom):
            bits, rest = 0, categories
            while rest:
                bits |= w.board.layers[L.OF_CATEGORY + lowest_bit(rest), word, row]
                rest &= rest - 1
            w.board.layers[L.SIFTED, word, row] = bits & w.board.layers[layer, word, row]
    w.scratch.work += bottom - top
    return L.SIFTED


@inlined
def within_reach(w: World, t: int, layer: int, margin: int, at: int) -> int:
    """Every piece of a layer whose area might come within `margin` tiles of t, and some whose area does not."""
    if w.board.members[layer] == 0:
        return at
    if w.board.tiles[t].linked or (margin > 0 and scan(w, t, L.LINKS, margin + 1, at) > at):
        margin += 2 * w.bounds.link_hop
    return scan(w, t, layer, w.bounds.span[layer] + margin, at)


@kernel
def tile_at(w: World, t: int, dx: int, dy: int) -> int:
    x, y = w.board.tiles[t].x + dx, w.board.tiles[t].y + dy
    return int(y * w.board.width + x) if 0 <= x < w.board.width and 0 <= y < w.board.height else L.NONE


@kernel
def distance(w: World, a: int, b: int) -> int:
    return int(max(abs(w.board.tiles[a].x - w.board.tiles[b].x), abs(w.board.tiles[a].y - w.board.tiles[b].y)))


@kernel
def joined(w: World, a: int, b: int) -> bool:
    """Whether one rail line, or the portals, touch both tiles."""
    ours, theirs = w.board.tiles[a], w.board.tiles[b]
    w.scratch.work += 1
    for i in range(ours.linked if ours.net_bits & theirs.net_bits else 0):
        for j in range(theirs.linked):
            if ours.nets[i] == theirs.nets[j]:
                return True
    return False


@inlined
def is_ranged(area: int) -> bool:
    return area == L.IN_RANGE or area == L.IN_RANGE_OR_1 or area == L.NEAR


@inlined
def disc(area: int, radius: int) -> int:
    """The tiles whose squared distance is under this lie in the area. One above or below is no disc."""
    radius = max(radius, 1 if area == L.IN_RANGE_OR_1 else 0)
    ranged = radius * radius + radius if is_ranged(area) else 0
    return max(ranged, 3 if area == L.ADJACENT or area == L.TOUCHING or area == L.NEAR else 2 * (area == L.ORTHOGONAL))


@inlined
def covers(w: World, t: int, area: int, radius: int, u: int) -> bool:
    """Whether u lies in that area around t."""
    dx, dy = w.board.tiles[u].x - w.board.tiles[t].x, w.board.tiles[u].y - w.board.tiles[t].y
    if dx * dx + dy * dy < disc(area, radius):
        return t != u
    if area == L.ADJACENT or area == L.NEAR:
        return bool(w.board.tiles[t].linked and w.board.tiles[u].linked and joined(w, t, u))
    return bool(dx == 0 and ((area == L.ABOVE and dy == 1) or (area == L.BELOW and dy == -1)))


@kernel
def extent(area: int, radius: int) -> int:
    """How far an area reaches, links aside."""
    return max(1, radius) if is_ranged(area) else L.MAX_SIDE if area >= L.MAP else 1


@inlined
def lender(lenders: int, number: int) -> int:
    return lenders >> 16 * number & 0xFFFF


@kernel
def borrows(w: World, t: int, u: int) -> bool:
    """Whether u lies in the range of one that lends its tiles to the piece on t."""
    for number in range(w.board.tiles[t].lender_count):
        source = lender(w.board.tiles[t].lenders, number)
        if covers(w, source, L.IN_RANGE, w.board.tiles[source].range, u):
            return t != u
    return False


@inlined
def reaches(w: World, t: int, area: int, u: int) -> bool:
    """Whether u lies in that area of the piece on t, at its own range and with the tiles that it borrows."""
    tile = w.board.tiles[t]
    return covers(w, t, area, tile.range, u) or (tile.lender_count > 0 and is_ranged(area) and borrows(w, t, u))


@inlined
def disc_row(w: World, t: int, bound: int, word: int, row: int) -> int:
    """The columns of a row whose squared distance from t is under the bound, t's own apart."""
    tile = w.board.tiles[t]
    left_over = bound - 1 - (row - tile.y) ** 2
    if left_over < 0:
        return 0
    half = int(math.sqrt(left_over)) if left_over > 3 else min(left_over, 1)
    return columns(tile.x - half, tile.x + half, word) & ~(columns(tile.x, tile.x, word) if row == tile.y else 0)


@inlined
def list_area(w: World, t: int, area: int, radius: int, lenders: int, layer: int, at: int) -> int:
    """Row by row, with the tiles of so many of the piece's lenders."""
    tile, bound, end = w.board.tiles[t], disc(area, radius), at
    through_links = tile.linked and (area == L.ADJACENT or area == L.NEAR)
    reach = max(extent(area, tile.radius if lenders else radius), w.bounds.link_hop if through_links else 0)
    first, last = words_near(w, t, reach)
    top, bottom = rows_near(w, t, reach)
    for word in range(first, last):
        for row in range(top, bottom):
            if pieces := w.board.layers[layer, word, row]:
                inside = disc_row(w, t, bound, word, row)
                for number in range(lenders):
                    source = lender(tile.lenders, number)
                    inside |= disc_row(w, source, disc(L.IN_RANGE, w.board.tiles[source].range), word, row)
                unsure = pieces & ~inside & w.board.layers[L.LINKED, word, row] if through_links else 0
                while unsure:
                    inside |= joined(w, t, row * w.board.width + 64 * word + lowest_bit(unsure)) << lowest_bit(unsure)
                    unsure &= unsure - 1
                if row == tile.y:
                    inside &= ~columns(tile.x, tile.x, word)
                end = list_bits(w, pieces & inside, word, row, end)
    w.scratch.work += (bottom - top) * (2 + lenders) + end - at
    return end


@entry
def area_tiles(w: World, t: int, area: int, radius: int, layer: int, at: int) -> int:
    """A layer's tiles in that area around t."""
    if area != L.ABOVE and area != L.BELOW:
        return list_area(w, t, area, radius, 0, layer, at)
    u = tile_at(w, t, 0, 1 if area == L.ABOVE else -1)
    return at + (u != L.NONE and scan(w, u, layer, 0, at) > at)


@kernel
def own_area(w: World, t: int, area: int, layer: int, at: int) -> int:
    """A layer's tiles that the piece on t reaches."""
    tile = w.board.tiles[t]
    if tile.lender_count == 0 or not is_ranged(area):
        return area_tiles(w, t, area, tile.range, layer, at)
    return list_area(w, t, area, tile.range, tile.lender_count, layer, at)


@kernel
def beside_other_of(w: World, u: int, t: int, at: int) -> bool:
    """Whether u is beside another of the kind on t, and not beside t."""
    for i in range(at, at if covers(w, t, L.ADJACENT, 0, u) else area_tiles(w, u, L.ADJACENT, 0, L.OCCUPIED, at)):
        if w.board.tiles[w.scratch.spots[i]].kind == w.board.tiles[t].kind and w.scratch.spots[i] != t:
            return True
    return False


@kernel
def around(w: World, t: int, area: int, radius: int, layer: int, at: int) -> int:
    """As `area_tiles`, for the areas that are no shape too."""
    if area == L.ITSELF:
        w.scratch.spots[at] = t
        return at + int(layer == L.EVERY_TILE or w.board.tiles[t].kind != L.NONE)
    if area == L.MAP:
        return scan(w, t, layer, L.MAX_SIDE, at)
    if area != L.REACHING and area != L.BY_KIN:
        return area_tiles(w, t, area, radius, layer, at)
    pieces = L.OCCUPIED if layer == L.EVERY_TILE else layer
    found = scan(w, t, pieces, w.bounds.span[L.OCCUPIED] if area == L.REACHING else L.MAX_SIDE, at)
    end = at
    for i in range(at, found):
        u = w.scratch.spots[end] = w.scratch.spots[i]
        end += reaches(w, u, L.IN_RANGE, t) if area == L.REACHING else beside_other_of(w, u, t, found)
    return end


@inlined
def effect_area(w: World, t: int, area: int, layer: int, at: int) -> int:
    """The tiles that an effect acts on, from the piece on t."""
    return own_area(w, t, area, layer, at) if area < L.REACHING else around(w, t, area, 0, layer, at)


@kernel
def is_free(w: World, t: int) -> bool:
    return bool(w.board.tiles[t].kind == L.NONE and not w.board.tiles[t].blocked)


@entry
def room(w: World, t: int) -> int:
    """Buildable tiles within range 2: 0 to 20."""
    free = 0
    for i in range(area_tiles(w, t, L.IN_RANGE, 2, L.EVERY_TILE, 0)):
        free += is_free(w, w.scratch.spots[i])
    return free
