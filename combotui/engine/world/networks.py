"""Shapes made of many pieces: rail lines, portals, closed rings of wall, and clusters that spread."""

from combotui.engine.world import layout as L
from combotui.engine.world.areas import distance, is_free, scan, tile_at
from combotui.engine.world.layout import Tile, World
from combotui.engine.world.undo import refile, save
from combotui.jit.decorators import kernel


@kernel
def label_line(w: World, start: int, at: int) -> None:
    w.scratch.spots[at] = start
    w.scratch.seen[start] = w.scratch.visit
    end = at + 1
    while end > at:
        end -= 1
        t = w.scratch.spots[end]
        save(w, t)
        w.board.tiles[t].net = start + 1
        w.bounds.link_hop = max(w.bounds.link_hop, 2 * distance(w, start, t) + 2)
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            u = tile_at(w, t, dx, dy)
            if u != L.NONE and w.scratch.seen[u] != w.scratch.visit and w.board.tiles[u].kind != L.NONE:
                if w.rules.kinds[w.board.tiles[u].kind].link == L.LINE_LINK:
                    w.scratch.seen[u] = w.scratch.visit
                    w.scratch.spots[end] = u
                    end += 1


@kernel
def note_net(tile: Tile, net: int) -> None:
    for i in range(tile.linked):
        if tile.nets[i] == net:
            return
    tile.nets[tile.linked] = net
    tile.linked, tile.net_bits = tile.linked + 1, tile.net_bits | 1 << net % 61


@kernel
def relink(w: World, changed: int, at: int) -> int:
    """Renumbers the lines after a link came or went. Lists the tiles whose neighbours may now differ."""
    w.scratch.visit += 1
    links, portal = scan(w, changed, L.LINKS, L.MAX_SIDE, at), L.NONE
    for i in range(at, links):
        t = w.scratch.spots[i]
        if w.rules.kinds[w.board.tiles[t].kind].link == L.GLOBAL_LINK:
            save(w, t)
            w.board.tiles[t].net = -1
            portal = t if portal == L.NONE else portal
            w.bounds.link_hop = max(w.bounds.link_hop, 2 * distance(w, portal, t) + 2)
        elif w.scratch.seen[t] != w.scratch.visit:
            label_line(w, t, links)
    w.scratch.visit += 1
    w.scratch.spots[links] = changed
    end = links + 1
    for i in range(at, links + 1):
        for j in range(end, scan(w, w.scratch.spots[i], L.EVERY_TILE, 1, end)):
            u = w.scratch.spots[j]
            if w.scratch.seen[u] != w.scratch.visit:
                w.scratch.seen[u] = w.scratch.visit
                w.scratch.spots[end] = u
                end += 1
    for i in range(links + 1, end):
        u = w.scratch.spots[i]
        save(w, u)
        tile = w.board.tiles[u]
        tile.linked = tile.net_bits = 0
        for j in range(end, scan(w, u, L.LINKS, 1, end)):
            if w.scratch.spots[j] != u:
                note_net(tile, w.board.tiles[w.scratch.spots[j]].net)
        refile(w, u)
    return end


@kernel
def could_close_ring(w: World, t: int) -> bool:
    """A ring passes through a piece only if it joins two others, or the edge of the map."""
    joins = 0
    for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        u = tile_at(w, t, dx, dy)
        joins += u == L.NONE or w.board.tiles[u].kind == w.board.tiles[t].kind
    return joins >= 2


@kernel
def flood_rings(w: World, ring: int, at: int) -> int:
    """Floods in from the edge, diagonals included: what stays dry is enclosed. Lists the tiles that changed."""
    wall = w.rules.ring_kinds[ring]
    w.scratch.visit += 1
    end = at
    for t in range(w.board.size):
        tile = w.board.tiles[t]
        if (
            tile.x == 0 or tile.y == 0 or tile.x == w.board.width - 1 or tile.y == w.board.height - 1
        ) and tile.kind != wall:
            w.scratch.seen[t] = w.scratch.visit
            w.scratch.spots[end] = t
            end += 1
    while end > at:
        end -= 1
        t = w.scratch.spots[end]
        for cell in range(9):
            u = tile_at(w, t, cell % 3 - 1, cell // 3 - 1)
            if u != L.NONE and w.scratch.seen[u] != w.scratch.visit and w.board.tiles[u].kind != wall:
                w.scratch.seen[u] = w.scratch.visit
                w.scratch.spots[end] = u
                end += 1
    by_size, w.run.enclosed[ring] = w.rules.effects[w.rules.ring_effects[ring]].count > 0, 0
    for t in range(w.board.size):
        inside = w.scratch.seen[t] != w.scratch.visit and w.board.tiles[t].kind != wall
        w.run.enclosed[ring] += inside
        if inside != bool(w.board.tiles[t].rings >> ring & 1) or (inside and by_size):
            save(w, t)
            w.board.tiles[t].rings = w.board.tiles[t].rings & ~(1 << ring) | inside << ring
            w.scratch.spots[end] = t
            end += 1
    return end


@kernel
def flood_cluster(w: World, t: int, area: int, at: int) -> None:
    """Adds the free tiles around t's cluster to `w.scratch.fringes`, and notes where on each of its pieces."""
    scratch, kind, start = w.scratch, w.board.tiles[t].kind, w.scratch.fringe_count
    scratch.visit += 1
    scratch.seen[t], scratch.spots[at] = scratch.visit, t
    cursor, end = at, at + 1
    while cursor < end:
        centre = scratch.spots[cursor]
        cursor += 1
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)):
            if dx and dy and area == L.ORTHOGONAL:
                break
            u = tile_at(w, centre, dx, dy)
            if u != L.NONE and scratch.seen[u] != scratch.visit:
                scratch.seen[u] = scratch.visit
                scratch.spots[end] = scratch.fringes[scratch.fringe_count] = u
                end += w.board.tiles[u].kind == kind and kind != L.NONE
                scratch.fringe_count += is_free(w, u)
    for i in range(at, end):
        known = scratch.known[scratch.spots[i]]
        known.fringe_at, known.fringe_of = scratch.rebuilds, area
        known.fringe_start, known.fringe_end = start, scratch.fringe_count
    scratch.work += 4 * (end - at)


@kernel
def around_cluster(w: World, t: int, area: int, at: int) -> int:
    """The free tiles beside the piece on t, or beside one of its kind that it is connected to. One flood serves all."""
    scratch, known = w.scratch, w.scratch.known[t]
    if known.fringe_at != scratch.rebuilds or known.fringe_of != area:
        if scratch.fringe_count >= L.MAX_TILES:
            scratch.rebuilds, scratch.fringe_count = scratch.rebuilds + 1, 0
        flood_cluster(w, t, area, at)
    for i in range(known.fringe_start, known.fringe_end):
        scratch.spots[at] = scratch.fringes[i]
        at += 1
    scratch.work += known.fringe_end - known.fringe_start
    return at
