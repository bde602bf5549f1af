"""Which tiles lie near which.

A kernel that finds tiles writes them to `w.spots` from index `at` and returns the end. A caller that is still reading
such a list passes its end on as the next `at`, so lists nest like a stack.
"""

import math

from combotui.game._kernels import layout as L
from combotui.game._kernels.compiling.jit import entry, inlined, kernel
from combotui.game._kernels.compiling.primitives import lowest_bit
from combotui.game._kernels.layout import World


@inlined
def list_row(w: World, layer: int, row: int, left: int, right: int, at: int) -> int:
    """A layer's tiles in part of one row."""
    start = row * w.width
    while left <= right:
        bits = w.layers[layer, left >> 6, row] & -1 << (left & 63) & ~(-2 << min(63, right - (left & -64)))
        while bits:
            w.spots[at] = start + (left & -64) + lowest_bit(bits)
            at += 1
            bits &= bits - 1
        left = (left | 63) + 1
    return at


@kernel
def scan(w: World, t: int, layer: int, radius: int, at: int) -> int:
    """A layer's tiles in the square around t, t included."""
    if w.members[layer] == 0:
        return at
    x, y = w.tiles[t].x, w.tiles[t].y
    left, right = max(0, x - radius), min(w.width - 1, x + radius)
    for row in range(max(0, y - radius), min(w.height, y + radius + 1)):
        at = list_row(w, layer, row, left, right, at)
    return at


@kernel
def within_reach(w: World, t: int, layer: int, margin: int, at: int) -> int:
    """Every piece of a layer whose area might come within `margin` tiles of t, and some whose area does not."""
    if w.tiles[t].linked or (margin > 0 and scan(w, t, L.LINKS, margin + 1, at) > at):
        margin += 2 * w.link_hop
    return scan(w, t, layer, w.span[layer] + margin, at)


@kernel
def tile_at(w: World, t: int, dx: int, dy: int) -> int:
    x, y = w.tiles[t].x + dx, w.tiles[t].y + dy
    return int(y * w.width + x) if 0 <= x < w.width and 0 <= y < w.height else L.NONE


@kernel
def distance(w: World, a: int, b: int) -> int:
    return int(max(abs(w.tiles[a].x - w.tiles[b].x), abs(w.tiles[a].y - w.tiles[b].y)))


@kernel
def beside_net(w: World, t: int, net: int) -> bool:
    for cell in range(9):
        u = tile_at(w, t, cell % 3 - 1, cell // 3 - 1)
        if u != L.NONE and u != t and w.tiles[u].net == net:
            return True
    return False


@kernel
def joined(w: World, a: int, b: int) -> bool:
    """Whether one rail line, or the portals, touch both tiles."""
    for cell in range(9):
        u = tile_at(w, a, cell % 3 - 1, cell // 3 - 1)
        if u != L.NONE and u != a and w.tiles[u].net != 0 and beside_net(w, b, w.tiles[u].net):
            return True
    return False


@inlined
def disc(area: int, radius: int) -> int:
    """The tiles whose squared distance is under this lie in the area. One above or below is no disc."""
    radius = max(radius, 1 if area == L.IN_RANGE_OR_1 else 0)
    ranged = radius * radius + radius if area == L.IN_RANGE or area == L.IN_RANGE_OR_1 or area == L.NEAR else 0
    return max(ranged, 3 if area == L.ADJACENT or area == L.TOUCHING or area == L.NEAR else 2 * (area == L.ORTHOGONAL))


@inlined
def covers(w: World, t: int, area: int, radius: int, u: int) -> bool:
    """Whether u lies in that area around t."""
    dx, dy = w.tiles[u].x - w.tiles[t].x, w.tiles[u].y - w.tiles[t].y
    if dx * dx + dy * dy < disc(area, radius):
        return t != u
    if area == L.ADJACENT or area == L.NEAR:
        return bool(w.tiles[t].linked and w.tiles[u].linked and joined(w, t, u))
    return bool(dx == 0 and ((area == L.ABOVE and dy == 1) or (area == L.BELOW and dy == -1)))


@kernel
def extent(area: int, radius: int) -> int:
    """How far an area reaches, links aside."""
    return max(1, radius) if area == L.IN_RANGE or area == L.IN_RANGE_OR_1 or area == L.NEAR else 1


@entry
def area_tiles(w: World, t: int, area: int, radius: int, layer: int, at: int) -> int:
    """A layer's tiles in that area around t."""
    through_links = w.tiles[t].linked and (area == L.ADJACENT or area == L.NEAR)
    bound, reach, end = disc(area, radius), extent(area, radius), at
    if through_links or bound == 0:
        for i in range(at, scan(w, t, layer, max(reach, w.link_hop if through_links else 0), at)):
            w.spots[end] = w.spots[i]
            end += covers(w, t, area, radius, w.spots[i])
        return end
    x, y = w.tiles[t].x, w.tiles[t].y
    for row in range(max(0, y - reach), min(w.height, y + reach + 1)):
        half = int(math.sqrt(bound - 1 - (row - y) ** 2))
        left, right = max(0, x - half), min(w.width - 1, x + half)
        if row == y:
            end, left = list_row(w, layer, row, left, x - 1, end), x + 1
        end = list_row(w, layer, row, left, right, end)
    return end


@kernel
def is_free(w: World, t: int) -> bool:
    return bool(w.tiles[t].kind == L.NONE and not w.tiles[t].blocked)


@entry
def room(w: World, t: int) -> int:
    """Buildable tiles within range 2: 0 to 20."""
    free = 0
    for i in range(area_tiles(w, t, L.IN_RANGE, 2, L.EVERY_TILE, 0)):
        free += is_free(w, w.spots[i])
    return free
