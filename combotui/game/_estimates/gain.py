"""What a placement or a removal adds: make the edit, re-expect what depends on it, and undo."""

import math

from combotui.game._estimates.dependents import mark_dependents
from combotui.game._estimates.expectation import expect_building, expect_moment
from combotui.game._kernels import layout as L
from combotui.game._kernels.compiling.jit import entry, kernel
from combotui.game._kernels.compiling.primitives import copy_record
from combotui.game._kernels.edits import clear, put_card
from combotui.game._kernels.layout import Card, FloatRows, Ints, World
from combotui.game._kernels.legality import LEGAL, refusal
from combotui.game._kernels.payout import payout, raw_now
from combotui.game._kernels.targets import targets
from combotui.game._kernels.undo import pop, push


@kernel
def clear_around(w: World, t: int) -> None:
    """Carries out a Sewer's clearance, which leaves nothing to chance."""
    rules = w.kinds[w.tiles[t].kind]
    if rules.takes != L.NONE:
        effect = w.effects[rules.takes]
        if effect.action == L.CONSUME and effect.count == L.ALL and effect.on & L.ON_BUILT:
            end = targets(w, t, effect, L.NONE, 0)
            for i in range(end):
                clear(w, w.spots[i], end)


@entry
def place(w: World, t: int, card: Card) -> None:
    """Puts a card on the board without firing it."""
    put_card(w, t, card)
    if w.tiles[t].kind != L.NONE:
        clear_around(w, t)
    w.epoch += 1


@kernel
def expect_standing(w: World, t: int) -> None:
    """Brings `w.memo[t]` up to date with the board outside any trial edit."""
    if w.memo[t].epoch != w.epoch or w.tracing:
        expect_building(w, t)
        copy_record(w.memo[t], w.sum)
        w.memo[t].epoch = w.epoch


@kernel
def close_trial(w: World) -> None:
    """Adds the trial's effect on every dependent to `w.gain`, lists each one's part in `w.parts`, and undoes it."""
    mark_dependents(w)
    for i in range(w.dirty_count):
        expect_building(w, w.dirty[i])
        copy_record(w.parts[i], w.sum)
    pop(w)
    w.building, w.sign = L.NONE, -1.0
    for i in range(w.dirty_count):
        expect_standing(w, w.dirty[i])
        part, before = w.parts[i], w.memo[w.dirty[i]]
        part.weekly -= before.weekly
        part.value -= before.value
        w.gain.weekly += part.weekly
        w.gain.value += part.value
        w.gain.once += part.once - before.once


@kernel
def try_card(w: World, t: int, card: Card) -> None:
    """Sets `w.gain` to what a card adds on a legal tile. Its `own_value` is the building's payout when built."""
    push(w)
    w.building, w.sign = t, 1.0
    w.gain.weekly = w.gain.value = w.gain.once = w.gain.own_value = 0.0
    put_card(w, t, card)
    if not w.simple and w.tiles[t].kind != L.NONE:
        expect_moment(w, t, L.ON_BUILT, L.BUILT)
        copy_record(w.gain, w.sum)
        w.gain.weekly = 0.0
        clear_around(w, t)
    close_trial(w)


@kernel
def try_removal(w: World, t: int) -> None:
    push(w)
    w.sign = 1.0
    expect_moment(w, t, L.ON_REMOVED, L.REMOVED)
    copy_record(w.gain, w.sum)
    w.gain.weekly = 0.0
    clear(w, t, 0)
    close_trial(w)


@entry
def map_card(w: World, card: Card, tiles: Ints, out: FloatRows) -> None:
    """Writes the weekly delta, value and one-off points of a card for each tile, or NaN where it is illegal.

    A card of no kind stands for a removal.
    """
    for i in range(len(tiles)):
        if card.kind == L.NONE and w.tiles[tiles[i]].kind != L.NONE:
            try_removal(w, tiles[i])
        elif card.kind != L.NONE and refusal(w, tiles[i], card) == LEGAL:
            try_card(w, tiles[i], card)
        else:
            w.gain.weekly = w.gain.value = w.gain.once = math.nan
        out[0, i], out[1, i], out[2, i] = w.gain.weekly, w.gain.value, w.gain.once


@entry
def survey(w: World, tiles: Ints, out: FloatRows) -> None:
    """Writes the raw sum, payout and weekly rate of each listed building, and the board's pay in `w.by_week`."""
    w.tracing, w.sign = True, 1.0
    for week in range(w.weeks + 1):
        w.by_week[week] = 0.0
    for i in range(len(tiles)):
        t = tiles[i]
        expect_standing(w, t)
        out[0, i], out[1, i] = raw_now(w, t, w.tiles[t].kind, 0), payout(w, t, w.tiles[t].kind, 0)
        out[2, i] = w.memo[t].weekly
    w.tracing = False
