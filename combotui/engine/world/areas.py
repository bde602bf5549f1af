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
def list_row(w: World, layer: int, row: int, left: int, right: int, at: int) -> int:
    """A layer's tiles in part of one row."""
    start, first = row * w.board.width, at
    while left <= right:
        bits = w.board.layers[layer, left >> 6, row] & -1 << (left & 63) & ~(-2 << min(63, right - (left & -64)))
        while bits:
            w.scratch.spots[at] = start + (left & -64) + lowest_bit(bits)
            at += 1
            bits &= bits - 1
        left = (left | 63) + 1
    w.scratch.work += 1 + at - first
    return at


@kernel
def scan(w: World, t: int, layer: int, radius: int, at: int) -> int:
    """A layer's tiles in the square around t, t included."""
    if w.board.members[layer] == 0:
        return at
    x, y = w.board.tiles[t].x, w.board.tiles[t].y
    left, right = max(0, x - radius), min(w.board.width - 1, x + radius)
    for row in range(max(0, y - radius), min(w.board.height, y + radius + 1)):
        at = list_row(w, layer, row, left, right, at)
    return at


@kernel
def within_reach(w: World, t: int, layer: int, margin: int, at: int) -> int:
    """Every piece of a layer whose area might come within `margin` tiles of t, and some whose area does not."""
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
def beside_net(w: World, t: int, net: int) -> bool:
    for cell in range(9):
        u = tile_at(w, t, cell % 3 - 1, cell // 3 - 1)
        if u != L.NONE and u != t and w.board.tiles[u].net == net:
            return True
    return False


@kernel
def joined(w: World, a: int, b: int) -> bool:
    """Whether one rail line, or the portals, touch both tiles."""
    w.scratch.work += 1
    if not w.board.tiles[a].net_bits & w.board.tiles[b].net_bits:
        return False
    if w.board.tiles[a].a_net == w.board.tiles[b].a_net:
        return True
    w.scratch.work += 10
    for cell in range(9):
        u = tile_at(w, a, cell % 3 - 1, cell // 3 - 1)
        if u != L.NONE and u != a and w.board.tiles[u].net != 0 and beside_net(w, b, w.board.tiles[u].net):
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


@entry
def area_tiles(w: World, t: int, area: int, radius: int, layer: int, at: int) -> int:
    """A layer's tiles in that area around t."""
    through_links = w.board.tiles[t].linked and (area == L.ADJACENT or area == L.NEAR)
    bound, reach, end = disc(area, radius), extent(area, radius), at
    if through_links or bound == 0:
        for i in range(at, scan(w, t, layer, max(reach, w.bounds.link_hop if through_links else 0), at)):
            w.scratch.spots[end] = w.scratch.spots[i]
            end += covers(w, t, area, radius, w.scratch.spots[i])
        return end
    x, y = w.board.tiles[t].x, w.board.tiles[t].y
    for row in range(max(0, y - reach), min(w.board.height, y + reach + 1)):
        half = int(math.sqrt(bound - 1 - (row - y) ** 2))
        left, right = max(0, x - half), min(w.board.width - 1, x + half)
        if row == y:
            end, left = list_row(w, layer, row, left, x - 1, end), x + 1
        end = list_row(w, layer, row, left, right, end)
    return end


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


@kernel
def own_area(w: World, t: int, area: int, layer: int, at: int) -> int:
    """A layer's tiles that the piece on t reaches."""
    tile, end = w.board.tiles[t], at
    if tile.lender_count == 0 or not is_ranged(area):
        return area_tiles(w, t, area, tile.range, layer, at)
    for i in range(at, area_tiles(w, t, area, tile.radius, layer, at)):
        w.scratch.spots[end] = w.scratch.spots[i]
        end += reaches(w, t, area, w.scratch.spots[i])
    return end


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
    found = within_reach(w, t, L.OCCUPIED, 0, at) if area == L.REACHING else scan(w, t, L.OCCUPIED, L.MAX_SIDE, at)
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
