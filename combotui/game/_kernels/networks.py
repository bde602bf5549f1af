"""Shapes made of many pieces: rail lines, portals, and closed rings of wall."""

from combotui.game._kernels import layout as L
from combotui.game._kernels.areas import distance, scan, tile_at
from combotui.game._kernels.compiling.jit import kernel
from combotui.game._kernels.layout import World
from combotui.game._kernels.undo import save


@kernel
def label_line(w: World, start: int, at: int) -> None:
    w.spots[at] = start
    w.seen[start] = w.visit
    end = at + 1
    while end > at:
        end -= 1
        t = w.spots[end]
        save(w, t)
        w.tiles[t].net = start + 1
        w.link_hop = max(w.link_hop, 2 * distance(w, start, t) + 2)
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            u = tile_at(w, t, dx, dy)
            if u != L.NONE and w.seen[u] != w.visit and w.tiles[u].kind != L.NONE:
                if w.kinds[w.tiles[u].kind].link == L.LINE_LINK:
                    w.seen[u] = w.visit
                    w.spots[end] = u
                    end += 1


@kernel
def relink(w: World, changed: int, at: int) -> int:
    """Renumbers the lines after a link came or went. Lists the tiles whose neighbours may now differ."""
    w.visit += 1
    links, portal = scan(w, changed, L.LINKS, L.MAX_SIDE, at), L.NONE
    for i in range(at, links):
        t = w.spots[i]
        if w.kinds[w.tiles[t].kind].link == L.GLOBAL_LINK:
            save(w, t)
            w.tiles[t].net = -1
            portal = t if portal == L.NONE else portal
            w.link_hop = max(w.link_hop, 2 * distance(w, portal, t) + 2)
        elif w.seen[t] != w.visit:
            label_line(w, t, links)
    w.visit += 1
    w.spots[links] = changed
    end = links + 1
    for i in range(at, links + 1):
        for j in range(end, scan(w, w.spots[i], L.EVERY_TILE, 1, end)):
            u = w.spots[j]
            if w.seen[u] != w.visit:
                w.seen[u] = w.visit
                w.spots[end] = u
                end += 1
    for i in range(links + 1, end):
        u = w.spots[i]
        save(w, u)
        w.tiles[u].linked = scan(w, u, L.LINKS, 1, end) - end > (w.tiles[u].net != 0)
    return end


@kernel
def could_close_ring(w: World, t: int) -> bool:
    """A ring passes through a piece only if it joins two others, or the edge of the map."""
    joins = 0
    for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        u = tile_at(w, t, dx, dy)
        joins += u == L.NONE or w.tiles[u].kind == w.tiles[t].kind
    return joins >= 2


@kernel
def flood_rings(w: World, ring: int, at: int) -> int:
    """Floods in from the edge, diagonals included: what stays dry is enclosed. Lists the tiles that changed."""
    wall = w.ring_kinds[ring]
    w.visit += 1
    end = at
    for t in range(w.size):
        tile = w.tiles[t]
        if (tile.x == 0 or tile.y == 0 or tile.x == w.width - 1 or tile.y == w.height - 1) and tile.kind != wall:
            w.seen[t] = w.visit
            w.spots[end] = t
            end += 1
    while end > at:
        end -= 1
        t = w.spots[end]
        for cell in range(9):
            u = tile_at(w, t, cell % 3 - 1, cell // 3 - 1)
            if u != L.NONE and w.seen[u] != w.visit and w.tiles[u].kind != wall:
                w.seen[u] = w.visit
                w.spots[end] = u
                end += 1
    for t in range(w.size):
        inside = w.seen[t] != w.visit and w.tiles[t].kind != wall
        if inside != bool(w.tiles[t].rings >> ring & 1):
            save(w, t)
            w.tiles[t].rings ^= 1 << ring
            w.spots[end] = t
            end += 1
    return end
