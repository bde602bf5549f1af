"""Effective stats: a building's kind, plus its own part, plus what its neighbours and the held items give."""

import numpy as np

from combotui.engine.rules.auras import gather_bonuses, is_ignored
from combotui.engine.world import layout as L
from combotui.engine.world.areas import lender
from combotui.engine.world.layout import World
from combotui.engine.world.undo import refile
from combotui.jit.decorators import kernel
from combotui.jit.primitives import lowest_bit


@kernel
def restat(w: World, t: int, at: int) -> None:
    """Works out the effective stats of the piece on t."""
    tile, bonus = w.board.tiles[t], w.scratch.bonus
    w.scratch.work += 10
    kind = w.rules.kinds[tile.kind]
    gather_bonuses(w, t, tile.kind, tile.own_categories, tile.own_range, at)
    if not is_ignored(w, tile.kind):
        # Rounded, so that 0.1 + 0.2 and a live 0.3 tip a half the same way.
        tile.mult = np.rint((1.0 + tile.own_mult + bonus.mult) * 1e9) / 1e9
        tile.cooldown = kind.cooldown + tile.own_cooldown + bonus.cooldown
        tile.count = kind.count + tile.own_count + bonus.count
        tile.status = bonus.status
    tile.range = min(kind.range + tile.own_range + bonus.range, L.MAX_SIDE)
    tile.categories = tile.own_categories & ~bonus.stripped | bonus.borrowed & ~tile.denied
    tile.rarity = w.rules.common if bonus.status >> L.COMMON & 1 else kind.rarity
    tile.lenders, tile.lender_count, tile.lent, tile.radius = bonus.lenders, bonus.lender_count, 0, tile.range
    for number in range(tile.lender_count):
        source = w.board.tiles[lender(tile.lenders, number)]
        tile.lent += source.range
        tile.radius = max(tile.radius, abs(source.x - tile.x) + abs(source.y - tile.y) + source.range + 1)
    refile(w, t)
    layers = kind.layers
    while layers:
        w.bounds.span[lowest_bit(layers)] = max(w.bounds.span[lowest_bit(layers)], tile.radius)
        layers &= layers - 1


@kernel
def period(w: World, t: int, kind: int) -> int:
    """Weeks between firings for the piece on t, in the form `kind`."""
    tile = w.board.tiles[t]
    if w.rules.kinds[kind].one_shot and tile.status >> L.IRRIGATED & 1:
        return 1
    return int(max(1, tile.cooldown + w.rules.kinds[kind].cooldown - w.rules.kinds[tile.kind].cooldown))


@kernel
def weeks_to_fire(w: World, t: int) -> int:
    """Week-ends until the piece on t next fires, or 0 when that is not known."""
    tile = w.board.tiles[t]
    kind = w.rules.kinds[tile.kind]
    if kind.one_shot and tile.status >> L.IRRIGATED & 1:
        return 1
    return 0 if kind.averaged else int(tile.countdown)
