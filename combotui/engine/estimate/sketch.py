"""A quick first-order value, for ranking tiles where a whole map would take too long.

It takes how often each other building fires from the last survey, and follows only the new one's own cascade.
"""

from combotui.engine.estimate.expectation import expect_building
from combotui.engine.estimate.upstream import countdown_rate, firing_rate
from combotui.engine.estimate.warehouses import is_warehouse, sketch_warehouse
from combotui.engine.rules.payout import payout
from combotui.engine.world import layout as L
from combotui.engine.world.layout import World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel

DEPTH = 2


@kernel
def sketch_neighbours(w: World) -> None:
    """Adds to the gain what the innermost trial does to the buildings that stood before it."""
    gain, scale = w.scratch.gain, w.run.weeks / max(1, w.scratch.surveyed_weeks)
    for i in range(w.undo.frames[w.undo.nesting].logged, w.undo.logged):
        t, was = w.undo.log_at[i], w.undo.log[i]
        if was.kind == L.NONE:
            continue
        tile, standing, stays = w.board.tiles[t], w.scratch.standing[t], w.board.tiles[t].kind == was.kind
        after = tile.raw * tile.mult if stays else 0.0
        change, oftener = after - was.raw * was.mult, 0.0
        if stays and w.rules.kinds[was.kind].triggers & L.ON_COUNTDOWN:
            oftener = after * (1 / max(1, tile.cooldown) - 1 / max(1, was.cooldown))
        gain.weekly += change * standing.rate + oftener
        gain.value += change * standing.firings * scale + oftener * w.run.weeks
        if tile.paint != was.paint:
            gain.value += standing.firings * scale * tile.paint_size * (w.rules.items[tile.paint].verbs >> V.SCORE & 1)
        if not stays:
            memo = w.scratch.memo[t]
            gain.weekly -= memo.weekly - memo.own_weekly
            gain.value -= (memo.value - memo.own_value) * scale


@kernel
def sketch_newcomer(w: World, t: int) -> None:
    gain = w.scratch.gain
    expect_building(w, t)
    points = payout(w, t, w.board.tiles[t].kind, 0)
    set_off = points * (firing_rate(w, t, 0) - countdown_rate(w, t)) if points != 0 else 0.0
    gain.weekly += w.scratch.sum.weekly + set_off
    gain.value += w.scratch.sum.value + set_off * w.run.weeks
    gain.once += w.scratch.sum.once
    if is_warehouse(w, t):
        sketch_warehouse(w, t)
