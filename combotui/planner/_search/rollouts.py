"""Plays a milestone out many times after a given first move.

A rollout cannot afford fresh maps. It tries each drawn card on its best tiles of the opening position, and on the
tiles that the rollout's own placements have made promising; only those few are valued by the real kernels.
"""

import math

import numpy as np

from combotui.game._estimates.gain import place, try_card
from combotui.game._kernels import layout as L
from combotui.game._kernels.areas import area_tiles, is_free
from combotui.game._kernels.compiling.jit import entry, kernel
from combotui.game._kernels.layout import Card, Cards, FloatRows, Floats, IntRows, Ints, World
from combotui.game._kernels.legality import LEGAL, refusal
from combotui.game._kernels.payout import piece_rate, tile_rate
from combotui.game._kernels.stats import period
from combotui.game._kernels.targets import matches
from combotui.game._kernels.undo import pop, push
from combotui.game._simulation.events import play_card, play_week_end, uniform

# Columns of `deck`, which has a row for each card.
WEIGHT, COPIES, HELD, OFFERED, UNSPENT, DRAWN = range(6)
# Columns of `steps`, the first move. A tile of NONE leaves the choice to the rollout.
CARD, TILE, ENDS_WEEK = range(3)
REROLL = -2
# Columns of `results`, which has a row for each rollout.
SCORE, LASTING, CLEAR_WEEK, REROLLS_LEFT = range(4)

OPENING_TILES = 2
MAX_PLACING_WEEKS = 16


@kernel
def firings_left(w: World, kind: int, weeks_apart: int, built_now: bool) -> float:
    triggers = w.kinds[kind].triggers
    later = w.weeks / weeks_apart if triggers & L.ON_COUNTDOWN else 0.0
    return float(later + (built_now and triggers & (L.ON_BUILT | L.ON_RIPENED) != 0))


@kernel
def warm(w: World, heat: Floats, t: int, area: int, radius: int, points: float, warmed: int) -> int:
    """Adds promise to the free tiles around t, and lists in `w.pending` those warmed for the first time."""
    for i in range(area_tiles(w, t, area, radius, L.EVERY_TILE, 0) if points > 0 else 0):
        u = w.spots[i]
        if is_free(w, u):
            if heat[u] == 0:
                w.pending[warmed] = u
                warmed += 1
            heat[u] += points
    return warmed


@kernel
def warm_around(w: World, heat: Floats, card: Card, t: int, best: float, warmed: int) -> int:
    """Rough points for standing the card near the piece on t: either pays for, wakes or boosts the other."""
    tile, mine = w.tiles[t], w.kinds[card.kind]
    theirs = w.kinds[tile.kind]
    my_firings = firings_left(w, card.kind, max(1, mine.cooldown), True)
    their_firings = firings_left(w, tile.kind, period(w, t, tile.kind), False)
    if mine.per == L.PER_TARGET:
        warmed = warm(w, heat, t, mine.reach, mine.range, tile_rate(w, card.kind, tile) * my_firings, warmed)
    if theirs.per == L.PER_TARGET or theirs.per == L.PER_KIND:
        rate = theirs.amount + piece_rate(w, tile.kind, card.kind, mine.categories, mine.order, mine.rarity)
        warmed = warm(w, heat, t, theirs.reach, tile.range, rate * tile.mult * max(their_firings, 0.5), warmed)
    for e in range(mine.first, mine.end):
        effect = w.effects[e]
        if matches(effect, card.kind, tile.kind, tile.categories):
            if effect.action == L.WAKE and theirs.wakeable:
                warmed = warm(w, heat, t, effect.area, mine.range, tile.raw * tile.mult * my_firings, warmed)
            elif effect.action == L.AURA or effect.action == L.GROW:
                points = max(1.0, tile.raw * their_firings / 2) if tile.raw > 0 else 0.0
                warmed = warm(w, heat, t, effect.area, mine.range, points, warmed)
    for e in range(theirs.first, theirs.end if mine.per != L.PER_NOTHING else 0):
        effect = w.effects[e]
        if matches(effect, tile.kind, card.kind, mine.categories):
            if effect.action == L.AURA or (effect.action == L.WAKE and mine.wakeable):
                warmed = warm(w, heat, t, effect.area, tile.range, max(1.0, best / 2), warmed)
    if mine.served_by & tile.categories or theirs.served_by & mine.categories:
        warmed = warm(w, heat, t, L.NEAR, tile.range if mine.served_by else mine.range, 100.0, warmed)
    return warmed


@kernel
def consider(w: World, card: Card, t: int) -> bool:
    """Keeps the tile in `w.pick` if it is the best so far. False if it is illegal."""
    if refusal(w, t, card) != LEGAL:
        return False
    try_card(w, t, card)
    if w.gain.value > w.pick_value:
        w.pick, w.pick_value, w.pick_weekly = t, w.gain.value, w.gain.weekly
    return True


@kernel
def find_tile(w: World, card: Card, opening: Floats, tops: Ints, heat: Floats) -> None:
    """Sets `w.pick` to a good harmless tile for the card, or to NONE."""
    w.pick, w.pick_value = L.NONE, -1e-9
    scale = w.weeks / w.opening_weeks
    warmed = 0
    for i in range(w.placed_count):
        if w.tiles[w.placed[i]].kind != L.NONE:
            warmed = warm_around(w, heat, card, w.placed[i], scale * opening[max(0, tops[0])], warmed)
    first = second = L.NONE
    high = next_high = 0.0
    for i in range(warmed):
        u = w.pending[i]
        promise, heat[u] = heat[u] + scale * opening[u], 0.0
        if promise > next_high and refusal(w, u, card) == LEGAL:
            if promise > high:
                first, high, second, next_high = u, promise, first, high
            else:
                second, next_high = u, promise
    for u in (first, second):
        if u != L.NONE:
            consider(w, card, u)
    tried = 0
    for u in tops:
        if u == L.NONE or tried == OPENING_TILES or (w.pick != L.NONE and w.pick_value >= 1.3 * scale * opening[u]):
            break
        tried += u == first or u == second or consider(w, card, u)


@kernel
def build(w: World, card: Card, t: int, weekly: float) -> None:
    if w.simple:
        place(w, t, card)
        w.rate += weekly
    else:
        w.score += play_card(w, t, card)
    # A Campfire's bonus burns out, so it is no lasting income.
    w.lasting += 0.0 if w.kinds[card.kind].one_shot else weekly
    if w.placed_count < 64:
        w.placed[w.placed_count] = t
        w.placed_count += 1


@kernel
def build_copies(w: World, card: Card, copies: int, opening: Floats, tops: Ints, heat: Floats) -> None:
    """Builds on `w.pick`, then finds tiles for further copies while they pay."""
    for copy in range(copies):
        if copy:
            find_tile(w, card, opening, tops, heat)
        if w.pick == L.NONE or (copy and w.pick_value <= 0):
            return
        build(w, card, w.pick, w.pick_weekly)


@kernel
def deal(w: World, deck: FloatRows, cards: int, seed: int, rollout: int, redraws: int) -> None:
    """Marks a draw without replacement in the deck. It depends on the week and reroll alone, not on earlier play."""
    w.random = np.uint64(seed) + np.uint64((rollout * 256 + w.weeks) * 64 + redraws) * np.uint64(0xD1B54A32D192ED03)
    total = 0.0
    for c in range(len(deck)):
        deck[c, DRAWN] = 0.0
        total += deck[c, WEIGHT]
    for _ in range(cards):
        lot = uniform(w) * total
        for c in range(len(deck)):
            if deck[c, DRAWN] == 0 and deck[c, WEIGHT] > 0:
                lot -= deck[c, WEIGHT]
                if lot < 0:
                    deck[c, DRAWN] = 1.0
                    total -= deck[c, WEIGHT]
                    break


@kernel
def pick_card(
    w: World, cards: Cards, deck: FloatRows, column: int, opening: FloatRows, tops: IntRows, heat: Floats
) -> int:
    """The best card of those marked in a column, with its tile in `w.pick`. NONE if all would harm."""
    best, tile, value, weekly = L.NONE, L.NONE, -1.0, 0.0
    for c in range(len(deck)):
        if deck[c, column] > 0:
            find_tile(w, cards[c], opening[c], tops[c], heat)
            if w.pick != L.NONE and w.pick_value > value:
                best, tile, value, weekly = c, w.pick, w.pick_value, w.pick_weekly
    w.pick, w.pick_value, w.pick_weekly = tile, value, weekly
    return best


@kernel
def use_blueprints(w: World, cards: Cards, deck: FloatRows, opening: FloatRows, tops: IntRows, heat: Floats) -> None:
    for _ in range(MAX_PLACING_WEEKS):
        c = pick_card(w, cards, deck, UNSPENT, opening, tops, heat)
        if c == L.NONE or w.pick_value <= 0:
            return
        deck[c, UNSPENT] -= 1
        build_copies(w, cards[c], int(deck[c, COPIES]), opening[c], tops[c], heat)


@entry
def roll_out(
    w: World,
    cards: Cards,
    deck: FloatRows,
    opening: FloatRows,
    tops: IntRows,
    thresholds: FloatRows,
    steps: IntRows,
    heat: Floats,
    seed: int,
    first: int,
    results: FloatRows,
) -> None:
    """Fills `results` with rollouts `first` onward. `thresholds[weeks, rerolls]` is the value below which to reroll."""
    weeks, clock, enchant, rerolls, removes, gold, rate = (
        w.weeks,
        w.clock,
        w.enchant,
        w.rerolls,
        w.removes,
        w.gold,
        w.rate,
    )
    hand = 0
    for c in range(len(deck)):
        hand += deck[c, OFFERED] > 0
    hand = max(hand, 3)
    w.opening_weeks = weeks
    for n in range(len(results)):
        push(w)
        w.score, w.lasting, w.placed_count, cleared = 0.0, 0.0, 0, math.inf
        for c in range(len(deck)):
            deck[c, UNSPENT] = deck[c, HELD]
        deal(w, deck, 0, seed, first + n, 63)
        ended, column, redraws = False, OFFERED, 0
        for i in range(len(steps)):
            c, t = steps[i, CARD], steps[i, TILE]
            ended = steps[i, ENDS_WEEK] != 0
            if c == REROLL:
                w.rerolls -= 1
                column = DRAWN
                deal(w, deck, hand, seed, first + n, 0)
            elif c != L.NONE and t == L.NONE:
                use_blueprints(w, cards, deck, opening, tops, heat)
                find_tile(w, cards[c], opening[c], tops[c], heat)
                build_copies(w, cards[c], int(deck[c, COPIES]), opening[c], tops[c], heat)
            elif c != L.NONE:
                deck[c, UNSPENT] -= i == 0
                w.pick_value = -math.inf
                if consider(w, cards[c], t):
                    build(w, cards[c], t, w.pick_weekly)
        while w.weeks > 0:
            if not ended and weeks - w.weeks < MAX_PLACING_WEEKS:
                use_blueprints(w, cards, deck, opening, tops, heat)
                while True:
                    c = pick_card(w, cards, deck, column, opening, tops, heat)
                    spare = int(min(w.rerolls, thresholds.shape[1] - 1))
                    if column == OFFERED or w.pick_value >= thresholds[w.weeks, spare] or spare == 0 or redraws == 62:
                        break
                    w.rerolls -= 1
                    redraws += 1
                    w.epoch += 1
                    deal(w, deck, hand, seed, first + n, redraws)
                if c != L.NONE:
                    build_copies(w, cards[c], int(deck[c, COPIES]), opening[c], tops[c], heat)
            if w.simple:
                w.score += w.rate
                w.weeks -= 1
                w.epoch += 1
            else:
                w.score += play_week_end(w)
            if w.score >= w.needed:
                cleared = min(cleared, weeks - w.weeks)
            ended, column, redraws = False, DRAWN, 0
            deal(w, deck, hand, seed, first + n, 0)
        results[n, SCORE], results[n, LASTING], results[n, CLEAR_WEEK] = w.score, w.lasting, cleared
        results[n, REROLLS_LEFT] = w.rerolls
        pop(w)
        w.weeks, w.clock, w.enchant, w.rerolls, w.removes, w.gold, w.rate = (
            weeks,
            clock,
            enchant,
            rerolls,
            removes,
            gold,
            rate,
        )
        w.epoch += 1
