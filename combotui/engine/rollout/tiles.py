"""Finds a card's tile within a rollout, which cannot afford fresh maps.

A card is tried on its best tiles of the opening position, and on the tiles that the rollout's own placements have
made promising. Only those few are valued by the real kernels. A hasty rollout takes the opening maps on trust.
"""

import math

from combotui.engine.estimate.gain import try_card
from combotui.engine.library import entry
from combotui.engine.rollout.job import Job, Notes
from combotui.engine.rules.filters import matches
from combotui.engine.rules.legality import LEGAL, refusal
from combotui.engine.rules.payout import piece_rate, tile_rate
from combotui.engine.rules.stats import period
from combotui.engine.world import layout as L
from combotui.engine.world.areas import area_tiles, distance, is_free, scan
from combotui.engine.world.layout import Card, FloatRows, Floats, IntRows, Ints, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel

OPENING_TILES = 2
# A tile is not valued if even so many times its promise would not be picked.
OPTIMISM = 1.3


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
            if effect.verb == V.WAKE and theirs.wakeable:
                warmed = warm(w, heat, t, effect.area, mine.range, tile.raw * tile.mult * my_firings, warmed)
            elif effect.verb == V.AURA or effect.verb == V.GROW:
                points = max(1.0, tile.raw * their_firings / 2) if tile.raw > 0 else 0.0
                warmed = warm(w, heat, t, effect.area, mine.range, points, warmed)
    for e in range(theirs.first, theirs.end if mine.per != L.PER_NOTHING else 0):
        effect = w.rules.effects[e]
        if matches(effect, tile.kind, card.kind, mine.categories):
            if effect.verb == V.AURA or (effect.verb == V.WAKE and mine.wakeable):
                warmed = warm(w, heat, t, effect.area, tile.range, max(1.0, best / 2), warmed)
    if mine.served_by & tile.categories or theirs.served_by & mine.categories:
        warmed = warm(w, heat, t, L.NEAR, tile.range if mine.served_by else mine.range, 100.0, warmed)
    return warmed


@kernel
def offer(notes: Notes, t: int, value: float, weekly: float, once: float, soon: float) -> None:
    """Keeps the tile in `notes.pick` if it is the best so far. `soon` is what it adds to this week's points."""
    merit = notes.by_points * value + notes.by_income * (weekly - notes.card * (soon >= notes.headroom))
    if merit > notes.pick_merit:
        notes.pick, notes.pick_merit, notes.pick_value, notes.pick_weekly, notes.pick_once = (
            t,
            merit,
            value,
            weekly,
            once,
        )


@kernel
def consider(w: World, job: Job, row: int, t: int) -> None:
    scratch, gain, notes, card = w.scratch, w.scratch.gain, job.notes, job.actions[row].card
    scratch.tracing, scratch.by_week[0], scratch.by_week[1] = notes.headroom < math.inf, 0.0, 0.0
    try_card(w, t, card)
    scratch.tracing = False
    # A Campfire's bonus burns out, so it is no lasting income.
    lasts = card.kind < 0 or w.rules.simple or not w.rules.kinds[card.kind].one_shot
    offer(
        notes,
        t,
        gain.value,
        gain.weekly * lasts + job.extras[row, t],
        gain.once,
        scratch.by_week[0] + scratch.by_week[1],
    )


@kernel
def promise(w: World, job: Job, row: int, t: int) -> float:
    """A tile's merit by the opening position's maps."""
    notes = job.notes
    value = job.values[row, t] * w.run.weeks / notes.opening_weeks
    return float(notes.by_points * value + notes.by_income * job.incomes[row, t])


@kernel
def try_warmed_tiles(w: World, job: Job, row: int) -> tuple[int, int]:
    """Considers the two tiles that the rollout's own cards have made most promising, and returns them."""
    card, heat, notes = job.actions[row].card, job.heat, job.notes
    best, warmed = job.values[row, max(0, job.tops[row, 0])] * w.run.weeks / notes.opening_weeks, 0
    for i in range(notes.placed_count if card.kind >= 0 else 0):
        if notes.placed[i].tile != L.NONE and w.board.tiles[notes.placed[i].tile].kind != L.NONE:
            warmed = warm_around(w, heat, card, notes.placed[i].tile, best, warmed)
    first = second = L.NONE
    high = next_high = max(0.0, notes.pick_merit * (OPTIMISM if notes.hasty else 1 / OPTIMISM))
    a_point = max(0.0, notes.by_points) + notes.by_income / w.run.weeks
    for i in range(warmed):
        u = w.scratch.pending[i]
        hope, heat[u] = heat[u] * a_point + promise(w, job, row, u), 0.0
        if hope > next_high and refusal(w, u, card) == LEGAL:
            if hope > high:
                first, high, second, next_high = u, hope, first, high
            else:
                second, next_high = u, hope
    if first != L.NONE:
        consider(w, job, row, first)
    if second != L.NONE and not notes.hasty and next_high * OPTIMISM > notes.pick_merit:
        consider(w, job, row, second)
    return first, second


@kernel
def trust_the_maps(w: World, job: Job, row: int) -> None:
    best, most = L.NONE, job.notes.pick_merit
    for place in range(len(job.tops[row])):
        u = job.tops[row, place]
        if u != L.NONE and promise(w, job, row, u) > most and refusal(w, u, job.actions[row].card) == LEGAL:
            best, most = u, promise(w, job, row, u)
    if best != L.NONE:
        value, weekly = job.values[row, best] * w.run.weeks / job.notes.opening_weeks, job.incomes[row, best]
        offer(job.notes, best, value, weekly, max(0.0, value - weekly * w.run.weeks), 0.0)


@kernel
def find_tile(w: World, job: Job, row: int) -> None:
    """Changes `notes.pick` if the card has a tile of more merit."""
    card, tops, notes = job.actions[row].card, job.tops[row], job.notes
    if card.kind == L.ITEM_CARD and not w.rules.items[w.run.hand[card.slot].kind].targeted:
        offer(notes, 0, job.values[row, 0] * w.run.weeks / notes.opening_weeks, job.incomes[row, 0], 0.0, 0.0)
        return
    if notes.hasty and card.kind >= 0:
        trust_the_maps(w, job, row)
        try_warmed_tiles(w, job, row)
        return
    first, second = try_warmed_tiles(w, job, row)
    seen = tried = 0
    while tried < OPENING_TILES:
        best, most = L.NONE, -math.inf
        for place in range(len(tops)):
            if tops[place] != L.NONE and not seen >> place & 1 and promise(w, job, row, tops[place]) > most:
                best, most = place, promise(w, job, row, tops[place])
        if best == L.NONE or max(most, OPTIMISM * most) <= notes.pick_merit:
            return
        seen, u = seen | 1 << best, tops[best]
        if u == first or u == second:
            tried += 1
        elif refusal(w, u, card) == LEGAL:
            consider(w, job, row, u)
            tried += 1


@kernel
def add_tops(w: World, figures: Floats, tops: Ints, count: int) -> int:
    """Half a row's worth of the best tiles, but none that merely repeats a better one next door. Returns the count."""
    w.scratch.visit += 1
    for _ in range(len(tops) // 2):
        best, most = L.NONE, -math.inf
        for t in range(len(figures)):
            if figures[t] > most and w.scratch.seen[t] != w.scratch.visit:
                best, most = t, figures[t]
        if best == L.NONE:
            break
        for i in range(scan(w, best, L.EVERY_TILE, 1, 0)):
            if figures[w.scratch.spots[i]] >= most - 1e-6:
                w.scratch.seen[w.scratch.spots[i]] = w.scratch.visit
        place = 0
        while place < count and tops[place] != best:
            place += 1
        tops[place], count = best, max(count, place + 1)
    return count


@entry
def find_tops(w: World, values: FloatRows, incomes: FloatRows, tops: IntRows) -> None:
    """Each card's best tiles by value, and then by income. An illegal tile is NaN."""
    for row in range(len(tops)):
        add_tops(w, incomes[row], tops[row], add_tops(w, values[row], tops[row], 0))


@entry
def pick_apart(w: World, tiles: Ints, values: Floats, apart: int, picks: Ints) -> int:
    """Of tiles that come best first, the places of those that do not merely repeat a pick next door."""
    count = 0
    for i in range(len(tiles)):
        if count == len(picks):
            break
        picks[count], repeats = i, False
        for n in range(count):
            repeats |= distance(w, tiles[i], tiles[picks[n]]) < apart and values[i] >= values[picks[n]] - 1e-6
        count += not repeats
    return count
