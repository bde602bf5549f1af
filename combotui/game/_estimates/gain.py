"""What a placement or a removal adds: make the edit, re-expect what depends on it, and undo."""

import math

from combotui.formats import _verbs as V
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
from combotui.game._kernels.undo import pop_keeping_memos, push


@kernel
def clear_around(w: World, t: int) -> None:
    """Carries out a Sewer's clearance, which leaves nothing to chance."""
    rules = w.rules.kinds[w.board.tiles[t].kind]
    if rules.takes != L.NONE:
        effect = w.rules.effects[rules.takes]
        if effect.action == V.CONSUME and effect.count == L.ALL and effect.on & L.ON_BUILT:
            end = targets(w, t, effect, L.NONE, 0)
            for i in range(end):
                clear(w, w.scratch.spots[i], end)


@entry
def place(w: World, t: int, card: Card) -> None:
    """Puts a card on the board without firing it."""
    put_card(w, t, card)
    if w.board.tiles[t].kind != L.NONE:
        clear_around(w, t)
    w.scratch.epoch += 1


@kernel
def expect_standing(w: World, t: int) -> None:
    """Brings `w.scratch.memo[t]` up to date with the board outside any trial edit."""
    if w.scratch.memo[t].epoch != w.scratch.epoch or w.scratch.tracing:
        expect_building(w, t)
        copy_record(w.scratch.memo[t], w.scratch.sum)
        w.scratch.memo[t].epoch = w.scratch.epoch


@kernel
def close_trial(w: World) -> None:
    """Adds the trial's effect on every dependent to the gain, lists each one's part, and undoes it."""
    mark_dependents(w)
    for i in range(w.scratch.dirty_count):
        expect_building(w, w.scratch.dirty[i])
        copy_record(w.scratch.parts[i], w.scratch.sum)
    pop_keeping_memos(w)
    w.scratch.building, w.scratch.sign = L.NONE, -1.0
    for i in range(w.scratch.dirty_count):
        expect_standing(w, w.scratch.dirty[i])
        part, before = w.scratch.parts[i], w.scratch.memo[w.scratch.dirty[i]]
        part.weekly -= before.weekly
        part.value -= before.value
        w.scratch.gain.weekly += part.weekly
        w.scratch.gain.value += part.value
        w.scratch.gain.once += part.once - before.once


@kernel
def try_card(w: World, t: int, card: Card) -> None:
    """Sets the gain to what a card adds on a legal tile. Its `own_value` is the building's payout when built."""
    push(w)
    w.scratch.building, w.scratch.sign = t, 1.0
    w.scratch.gain.weekly = w.scratch.gain.value = w.scratch.gain.once = w.scratch.gain.own_value = 0.0
    put_card(w, t, card)
    if not w.rules.simple and w.board.tiles[t].kind != L.NONE:
        expect_moment(w, t, L.ON_BUILT, L.BUILT)
        copy_record(w.scratch.gain, w.scratch.sum)
        w.scratch.gain.weekly = 0.0
        clear_around(w, t)
    close_trial(w)


@kernel
def try_removal(w: World, t: int) -> None:
    push(w)
    w.scratch.sign = 1.0
    expect_moment(w, t, L.ON_REMOVED, L.REMOVED)
    copy_record(w.scratch.gain, w.scratch.sum)
    w.scratch.gain.weekly = 0.0
    clear(w, t, 0)
    close_trial(w)


@entry
def map_card(w: World, card: Card, tiles: Ints, out: FloatRows) -> None:
    """Writes the weekly delta, value and one-off points of a card for each tile, or NaN where it is illegal.

    A card of no kind stands for a removal.
    """
    for i in range(len(tiles)):
        if card.kind == L.NONE and w.board.tiles[tiles[i]].kind != L.NONE:
            try_removal(w, tiles[i])
        elif card.kind != L.NONE and refusal(w, tiles[i], card) == LEGAL:
            try_card(w, tiles[i], card)
        else:
            w.scratch.gain.weekly = w.scratch.gain.value = w.scratch.gain.once = math.nan
        out[0, i], out[1, i], out[2, i] = w.scratch.gain.weekly, w.scratch.gain.value, w.scratch.gain.once


@entry
def survey(w: World, tiles: Ints, out: FloatRows) -> None:
    """Writes the raw sum, payout and weekly rate of each listed building, and traces the board's pay by week."""
    w.scratch.tracing, w.scratch.sign = True, 1.0
    for week in range(w.run.weeks + 1):
        w.scratch.by_week[week] = 0.0
    for i in range(len(tiles)):
        t = tiles[i]
        expect_standing(w, t)
        out[0, i], out[1, i] = raw_now(w, t, w.board.tiles[t].kind, 0), payout(w, t, w.board.tiles[t].kind, 0)
        out[2, i] = w.scratch.memo[t].weekly
    w.scratch.tracing = False
