"""Finds a card's tile within a rollout, which cannot afford fresh maps.

A card is tried on its best tiles of the opening position, and on the tiles that the rollout's own placements have
made promising. Only those few are valued by the real kernels.
"""

from combotui.formats import _verbs as V
from combotui.game._estimates.gain import try_card
from combotui.game._kernels import layout as L
from combotui.game._kernels.areas import area_tiles, is_free
from combotui.game._kernels.compiling.jit import kernel
from combotui.game._kernels.layout import Card, Floats, World
from combotui.game._kernels.legality import LEGAL, refusal
from combotui.game._kernels.payout import piece_rate, tile_rate
from combotui.game._kernels.stats import period
from combotui.game._kernels.targets import matches
from combotui.planner._search.job import Job, Notes

OPENING_TILES = 2


@kernel
def firings_left(w: World, kind: int, weeks_apart: int, built_now: bool) -> float:
    triggers = w.rules.kinds[kind].triggers
    later = w.run.weeks / weeks_apart if triggers & L.ON_COUNTDOWN else 0.0
    return float(later + (built_now and triggers & (L.ON_BUILT | L.ON_RIPENED) != 0))


@kernel
def warm(w: World, heat: Floats, t: int, area: int, radius: int, points: float, warmed: int) -> int:
    """Adds promise to the free tiles around t, and lists in `w.scratch.pending` those warmed for the first time."""
    for i in range(area_tiles(w, t, area, radius, L.EVERY_TILE, 0) if points > 0 else 0):
        u = w.scratch.spots[i]
        if is_free(w, u):
            if heat[u] == 0:
                w.scratch.pending[warmed] = u
                warmed += 1
            heat[u] += points
    return warmed


@kernel
def warm_around(w: World, heat: Floats, card: Card, t: int, best: float, warmed: int) -> int:
    """Rough points for standing the card near the piece on t: either pays for, wakes or boosts the other."""
    tile, mine = w.board.tiles[t], w.rules.kinds[card.kind]
    theirs = w.rules.kinds[tile.kind]
    my_firings = firings_left(w, card.kind, max(1, mine.cooldown), True)
    their_firings = firings_left(w, tile.kind, period(w, t, tile.kind), False)
    if mine.per == L.PER_TARGET:
        warmed = warm(w, heat, t, mine.reach, mine.range, tile_rate(w, card.kind, tile) * my_firings, warmed)
    if theirs.per == L.PER_TARGET or theirs.per == L.PER_KIND:
        rate = theirs.amount + piece_rate(w, tile.kind, card.kind, mine.categories, mine.order, mine.rarity)
        warmed = warm(w, heat, t, theirs.reach, tile.range, rate * tile.mult * max(their_firings, 0.5), warmed)
    for e in range(mine.first, mine.end):
        effect = w.rules.effects[e]
        if matches(effect, card.kind, tile.kind, tile.categories):
            if effect.action == V.WAKE and theirs.wakeable:
                warmed = warm(w, heat, t, effect.area, mine.range, tile.raw * tile.mult * my_firings, warmed)
            elif effect.action == V.AURA or effect.action == V.GROW:
                points = max(1.0, tile.raw * their_firings / 2) if tile.raw > 0 else 0.0
                warmed = warm(w, heat, t, effect.area, mine.range, points, warmed)
    for e in range(theirs.first, theirs.end if mine.per != L.PER_NOTHING else 0):
        effect = w.rules.effects[e]
        if matches(effect, tile.kind, card.kind, mine.categories):
            if effect.action == V.AURA or (effect.action == V.WAKE and mine.wakeable):
                warmed = warm(w, heat, t, effect.area, tile.range, max(1.0, best / 2), warmed)
    if mine.served_by & tile.categories or theirs.served_by & mine.categories:
        warmed = warm(w, heat, t, L.NEAR, tile.range if mine.served_by else mine.range, 100.0, warmed)
    return warmed


@kernel
def consider(w: World, notes: Notes, card: Card, t: int) -> bool:
    """Keeps the tile in `notes.pick` if it is the best so far. False if it is illegal."""
    if refusal(w, t, card) != LEGAL:
        return False
    try_card(w, t, card)
    if w.scratch.gain.value > notes.pick_value:
        notes.pick, notes.pick_value, notes.pick_weekly = t, w.scratch.gain.value, w.scratch.gain.weekly
    return True


@kernel
def find_tile(w: World, job: Job, row: int) -> None:
    """Sets `notes.pick` to a good tile for the card, or to NONE."""
    card, opening, tops, heat, notes = job.actions[row].card, job.opening[row], job.tops[row], job.heat, job.notes
    notes.pick, notes.pick_value = L.NONE, notes.least_value
    scale = w.run.weeks / notes.opening_weeks
    warmed = 0
    for i in range(notes.placed_count):
        if w.board.tiles[notes.placed[i]].kind != L.NONE:
            warmed = warm_around(w, heat, card, notes.placed[i], scale * opening[max(0, tops[0])], warmed)
    first = second = L.NONE
    high = next_high = 0.0
    for i in range(warmed):
        u = w.scratch.pending[i]
        promise, heat[u] = heat[u] + scale * opening[u], 0.0
        if promise > next_high and refusal(w, u, card) == LEGAL:
            if promise > high:
                first, high, second, next_high = u, promise, first, high
            else:
                second, next_high = u, promise
    for u in (first, second):
        if u != L.NONE:
            consider(w, notes, card, u)
    tried = 0
    for u in tops:
        if (
            u == L.NONE
            or tried == OPENING_TILES
            or (notes.pick != L.NONE and notes.pick_value >= 1.3 * scale * opening[u])
        ):
            break
        tried += u == first or u == second or consider(w, notes, card, u)
