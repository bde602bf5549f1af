"""Brings a freshly filled board to life, splitting each live value into its own part and its modelled bonuses."""

import math

from combotui.engine.library import entry
from combotui.engine.rules.edits import occupy, refresh, rescore, same_stats
from combotui.engine.rules.holding import tally
from combotui.engine.rules.stats import restat
from combotui.engine.world import layout as L
from combotui.engine.world.layout import World
from combotui.engine.world.networks import flood_rings, relink
from combotui.engine.world.undo import new_epoch, refile
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record

# A giver's own stats may rest on another's: Town Bell, Stable, Fishing Hut, boat.
MAX_ROUNDS = 8


@kernel
def explain_live_values(w: World, t: int) -> None:
    """Sets the piece's own part to whatever the bonuses in `w.scratch.bonus` leave unexplained."""
    tile, live, bonus = w.board.tiles[t], w.scratch.live[t], w.scratch.bonus
    kind = w.rules.kinds[tile.kind]
    if not math.isnan(live.mult):
        tile.own_mult = live.mult - 1.0 - bonus.mult
    if not math.isnan(live.range):
        tile.own_range = int(live.range) - kind.range - bonus.range
    if not math.isnan(live.count):
        tile.own_count = int(live.count) - kind.count - bonus.count
    if not math.isnan(live.cooldown):
        # The game floors a cooldown at 1, so a live 1 is explained by any bonus that reaches the floor.
        modelled = kind.cooldown + bonus.cooldown
        tile.own_cooldown = 0 if max(1, modelled) == max(1, live.cooldown) else max(1, int(live.cooldown)) - modelled
    if live.has_categories:
        tile.own_categories = live.categories & ~(bonus.borrowed & ~kind.categories) | bonus.stripped
        tile.denied = bonus.borrowed & ~live.categories


@entry
def raise_buildings(w: World) -> None:
    """Files the kinds that were written into the tiles."""
    for layer in range(L.KIND_LAYERS):
        w.bounds.span[layer] = 1
    w.board.members[L.SIFTED] = 1  # never taken for empty
    for t in range(w.board.size):
        if w.board.tiles[t].kind != L.NONE:
            occupy(w, t, w.board.tiles[t].kind)
        refile(w, t)
    w.run.clock = w.scratch.epoch = w.scratch.edits = 1
    w.scratch.rebuilds += 1
    w.scratch.depth, w.scratch.work_limit = w.rules.wake_depth, L.NO_LIMIT
    w.scratch.building = w.scratch.surveyed_weeks = L.NONE


@entry
def work_out_stats(w: World) -> None:
    tally(w)
    for slot in range(w.run.held_count):
        held = w.run.held[slot]
        # A live Mult holds what the item's box gives it.
        held.mult = 1.0 if math.isnan(held.mult) else held.mult - held.boost
    relink(w, 0, 0)
    for ring in range(w.rules.ring_count):
        flood_rings(w, ring, 0)
    for _ in range(MAX_ROUNDS):
        steady = True
        for t in range(w.board.size):
            if w.board.tiles[t].kind != L.NONE:
                copy_record(w.scratch.was, w.board.tiles[t])
                restat(w, t, 0)
                explain_live_values(w, t)
                restat(w, t, 0)
                steady &= same_stats(w.scratch.was, w.board.tiles[t])
        if steady:
            break
    for t in range(w.board.size):
        if w.board.tiles[t].kind != L.NONE:
            rescore(w, t, 0)


@entry
def take_up_rules(w: World) -> None:
    """Call after other rules have been loaded under a board. Every building keeps its own part."""
    for t in range(w.board.size):
        refile(w, t)
    for ring in range(w.rules.ring_count):
        flood_rings(w, ring, 0)
    for _ in range(2):  # the first widens the bounds within which givers are looked for
        refresh(w)
    for t in range(w.board.size):
        if w.board.tiles[t].kind != L.NONE:
            rescore(w, t, 0)
    new_epoch(w)
