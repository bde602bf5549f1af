"""What a placement, a removal or a consumable adds: make the edit, re-expect what depends on it, and undo."""

import math

import numpy as np

from combotui.engine.estimate import sketch
from combotui.engine.estimate.cascades import list_sources
from combotui.engine.estimate.certainties import builds, carry_out_rest, carry_out_use, events_of
from combotui.engine.estimate.dependents import mark_dependents
from combotui.engine.estimate.expectation import expect_building, expect_moment, expect_use
from combotui.engine.estimate.survey import remember, survey_board
from combotui.engine.library import entry
from combotui.engine.rules.legality import LEGAL, refusal
from combotui.engine.rules.payout import payout, raw_now
from combotui.engine.world import layout as L
from combotui.engine.world.areas import area_tiles
from combotui.engine.world.layout import Card, Earnings, FloatRows, Ints, Steps, World
from combotui.engine.world.undo import new_epoch, pop, push_unseen
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record

TRIAL_WORK = 300


@entry
def place(w: World, t: int, card: Card) -> None:
    """Puts a card on the board, or takes a building off it, without firing anything."""
    if card.kind == L.ITEM_CARD:
        carry_out_use(w, t, card)
    if card.kind < 0 or builds(w, t, card):
        carry_out_rest(w, t, card)
    new_epoch(w)


@kernel
def expect_dirty(w: World, until_crowded: bool) -> bool:
    """One pass over the listed tiles, into `w.scratch.parts`. True if it stopped at one that may meet a weekly cap."""
    w.scratch.pass_number += 1
    for i in range(w.scratch.dirty_count):
        t = w.scratch.dirty[i]
        expect_building(w, t)
        copy_record(w.scratch.parts[i], w.scratch.sum)
        # In a rollout, the memo may be another's.
        was_crowded = w.scratch.saturated and not w.scratch.rough and w.scratch.memo[t].crowded
        if until_crowded and (w.scratch.sum.crowded or was_crowded):
            return True
    return False


@kernel
def list_for_the_caps(w: World) -> None:
    """In the survey's order, so that the caps are shared out in the same way. The tiles that were emptied follow.

    A rough trial keeps to its dependents. Any other lists the whole board.
    """
    scratch = w.scratch
    scratch.dirty_count = 0
    for i in range(list_sources(w)):
        if not scratch.rough or scratch.dirty_in[scratch.sources[i]] == w.undo.trial:
            scratch.dirty[scratch.dirty_count] = scratch.sources[i]
            scratch.dirty_count += 1
    for t in range(w.board.size):
        if w.board.tiles[t].kind == L.NONE and scratch.dirty_in[t] == w.undo.trial:
            scratch.dirty[scratch.dirty_count] = t
            scratch.dirty_count += 1


@kernel
def close_trial(w: World) -> None:
    """Adds the trial's effect on every dependent to the gain, lists each one's part, and undoes it."""
    scratch = w.scratch
    mark_dependents(w)
    tracing, scratch.tracing = scratch.tracing, False
    crowded = expect_dirty(w, scratch.saturated or not scratch.rough)
    if crowded:
        list_for_the_caps(w)
    scratch.tracing = tracing
    if crowded or tracing:
        expect_dirty(w, False)
    pop(w)
    scratch.building, scratch.sign = L.NONE, -1.0
    scratch.pass_number += 1
    anew = crowded and scratch.rough  # the memos had rivals for the caps that this trial has left out
    for i in range(scratch.dirty_count):
        t = scratch.dirty[i]
        if anew:
            expect_building(w, t)
        elif scratch.memo[t].epoch != scratch.epoch or tracing:
            remember(w, t)
            if scratch.saturated and scratch.surveyed != scratch.epoch:
                scratch.surveyed = 0
        part, before = scratch.parts[i], scratch.sum if anew else scratch.memo[t]
        part.weekly -= before.weekly
        part.value -= before.value
        scratch.gain.weekly += part.weekly
        scratch.gain.value += part.value
        scratch.gain.once += part.once - before.once


@kernel
def try_card(w: World, t: int, card: Card) -> None:
    """Sets the gain to what a card adds on a legal tile. Its `own_value` is the building's payout when built.

    A card of no kind stands for a removal.
    """
    scratch, gain, depth, using = w.scratch, w.scratch.gain, w.scratch.depth, card.kind == L.ITEM_CARD
    push_unseen(w)
    scratch.building, scratch.sign, scratch.work = t if card.kind >= 0 else L.NONE, 1.0, scratch.work + TRIAL_WORK
    scratch.depth = min(depth, sketch.DEPTH) if scratch.sketching else depth
    gain.weekly = gain.value = gain.once = gain.own_value = 0.0
    built = card.kind >= 0 and builds(w, t, card)
    if built or card.kind < 0:
        scratch.pass_number += 1
        if using:
            carry_out_use(w, t, card)
            expect_use(w, t, w.run.hand[card.slot], events_of(w, card))
        else:
            expect_moment(
                w, t, L.ON_BUILT if built else L.ON_REMOVED, L.BUILT if built else L.REMOVED, events_of(w, card)
            )
        copy_record(gain, scratch.sum)
        gain.weekly = 0.0
        carry_out_rest(w, t, card)
    if scratch.sketching:
        sketch.sketch_neighbours(w)
        if (built or (using and w.rules.items[w.run.hand[card.slot].kind].paired)) and w.board.tiles[t].kind != L.NONE:
            scratch.pass_number += 1
            sketch.sketch_newcomer(w, t)
        pop(w)
        scratch.building, scratch.dirty_count, scratch.depth = L.NONE, 0, depth
    else:
        close_trial(w)


@kernel
def keep_survey_fresh(w: World) -> None:
    """A trial may go by an older board's survey, as long as no cap binds there."""
    scratch = w.scratch
    needed = scratch.surveyed_weeks == L.NONE or (not scratch.sketching and (scratch.saturated or not w.undo.nesting))
    if needed and scratch.surveyed != scratch.epoch and not w.rules.simple:
        tracing, limit, start = scratch.tracing, scratch.work_limit, scratch.work
        scratch.tracing, scratch.work_limit = False, L.NO_LIMIT
        survey_board(w)
        scratch.tracing, scratch.work_limit = tracing, limit + scratch.work - start


@kernel
def tidied(figure: float) -> float:
    """Sums taken in another order differ in their last digits, which must not break a tie."""
    return float(np.rint(figure * 1e7) / 1e7 + 0.0)


@entry
def map_card(w: World, card: Card, tiles: Ints, out: FloatRows) -> int:
    """Writes what a card adds on each tile, or NaN where it is illegal: a row each for weekly delta, value and one-off.

    Returns how many it did before the limit on work, which is at least up to the first legal one.
    """
    keep_survey_fresh(w)
    gain = w.scratch.gain
    for i in range(len(tiles)):
        legal = refusal(w, tiles[i], card) == LEGAL
        if legal:
            try_card(w, tiles[i], card)
        else:
            gain.weekly = gain.value = gain.once = math.nan
        out[0, i], out[1, i], out[2, i] = tidied(gain.weekly), tidied(gain.value), tidied(gain.once)
        if legal and w.scratch.work > w.scratch.work_limit:
            return i + 1
    return len(tiles)


@entry
def best_follow_up(w: World, placed: Steps, cards: Steps, radius: int, nearby: Ints) -> float:
    """The most value that any of the cards adds next week, within a radius of the first that is placed. Or zero."""
    push_unseen(w)
    for n in range(len(placed)):
        place(w, placed[n].tile, placed[n].card)
    w.run.weeks -= 1
    new_epoch(w)
    keep_survey_fresh(w)
    best, count = 0.0, area_tiles(w, placed[0].tile, L.IN_RANGE, radius, L.EVERY_TILE, 0)
    for i in range(count):
        nearby[i] = w.scratch.spots[i]
    for n in range(len(cards)):
        for i in range(count):
            if refusal(w, nearby[i], cards[n].card) == LEGAL:
                try_card(w, nearby[i], cards[n].card)
                best = max(best, w.scratch.gain.value)
    pop(w)
    return tidied(best)


@entry
def survey(w: World, tiles: Ints, out: Earnings) -> None:
    """Writes the raw sum, payout and weekly rate of each listed building, and traces the board's pay by week."""
    w.scratch.tracing = True
    survey_board(w)
    w.scratch.tracing = False
    for i in range(len(tiles)):
        t = tiles[i]
        out[i].raw, out[i].scored = raw_now(w, t, w.board.tiles[t].kind, 0), payout(w, t, w.board.tiles[t].kind, 0)
        out[i].weekly = w.scratch.memo[t].weekly
