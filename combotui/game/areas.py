"""Which tiles lie near which.

A kernel that finds tiles writes them to `w.spots` from index `at` and returns the end. A caller that is still reading
such a list passes its end on as the next `at`, so lists nest like a stack.
"""

from __future__ import annotations

from combotui.game import layout as L
from combotui.game.jit import entry, kernel, lowest_bit
from combotui.game.layout import World


@kernel
def scan(w: World, t: int, layer: int, radius: int, at: int) -> int:
    """A layer's tiles in the square around t, t included."""
    if w.members[layer] == 0:
        return at
    x, y = w.tiles[t].x, w.tiles[t].y
    left, right = max(0, x - radius), min(w.width - 1, x + radius)
    for row in range(max(0, y - radius), min(w.height, y + radius + 1)):
        low, high = row * w.width + left, row * w.width + right
        for word in range(low >> 6, (high >> 6) + 1):
            bits = w.layers[layer, word]
            if word == low >> 6:
                bits &= -1 << (low & 63)
            if word == high >> 6:
                bits &= ~(-2 << (high & 63))
            while bits:
                w.spots[at] = (word << 6) + lowest_bit(bits)
                at += 1
                bits &= bits - 1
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


@kernel
def covers(w: World, t: int, area: int, radius: int, u: int) -> bool:
    """Whether u lies in that area around t."""
    dx, dy = w.tiles[u].x - w.tiles[t].x, w.tiles[u].y - w.tiles[t].y
    squared = dx * dx + dy * dy
    if squared == 0:
        return False
    if area == L.IN_RANGE or area == L.IN_RANGE_OR_1 or area == L.NEAR:
        radius = max(radius, 1 if area == L.IN_RANGE_OR_1 else 0)
        if squared < radius * radius + radius:
            return True
    if area == L.ADJACENT or area == L.NEAR:
        return bool(squared <= 2 or (w.tiles[t].linked and w.tiles[u].linked and joined(w, t, u)))
    if area == L.TOUCHING:
        return bool(squared <= 2)
    if area == L.ORTHOGONAL:
        return bool(squared == 1)
    return bool(dx == 0 and ((area == L.ABOVE and dy == 1) or (area == L.BELOW and dy == -1)))


@kernel
def extent(area: int, radius: int) -> int:
    """How far an area reaches, links aside."""
    return max(1, radius) if area == L.IN_RANGE or area == L.IN_RANGE_OR_1 or area == L.NEAR else 1


@entry
def area_tiles(w: World, t: int, area: int, radius: int, layer: int, at: int) -> int:
    """A layer's tiles in that area around t."""
    through_links = w.tiles[t].linked and (area == L.ADJACENT or area == L.NEAR)
    end = at
    for i in range(at, scan(w, t, layer, max(extent(area, radius), w.link_hop if through_links else 0), at)):
        if covers(w, t, area, radius, w.spots[i]):
            w.spots[end] = w.spots[i]
            end += 1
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
