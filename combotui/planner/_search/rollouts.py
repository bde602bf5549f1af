"""Plays a milestone out many times after a given first move."""

import math

import numpy as np

from combotui.game._kernels import layout as L
from combotui.game._kernels.compiling.jit import entry, kernel
from combotui.game._kernels.layout import FloatRows, Ints, World
from combotui.game._kernels.undo import pop, push
from combotui.game._simulation.actions import BLUEPRINT, PLACE, REROLL, SKIP, WEEK_END, play_action
from combotui.game._simulation.dice import roll
from combotui.game._simulation.draws import LAST_RESORT, RARE, draw
from combotui.planner._search.job import (
    CLEAR_WEEK,
    KIND,
    LASTING,
    MAX_PLACED,
    REROLLS_LEFT,
    ROW,
    SCORE,
    TILES,
    Job,
    Notes,
)
from combotui.planner._search.tiles import consider, find_tile

MAX_PLACING_WEEKS = 16
# Each week has this many streams of chance: one for each redraw, and the last for what happens on the board.
STREAMS = 64


@kernel
def take(w: World, notes: Notes, kind: int) -> None:
    """Plays an action that needs no card."""
    notes.cardless.kind = kind
    play_action(w, notes.cardless)


@kernel
def build_on_pick(w: World, job: Job, row: int) -> None:
    action, notes = job.actions[row], job.notes
    action.tile = notes.pick
    play_action(w, action)
    w.run.rate += notes.pick_weekly
    # A Campfire's bonus burns out, so it is no lasting income.
    notes.lasting += 0.0 if w.rules.kinds[action.card.kind].one_shot else notes.pick_weekly
    if notes.placed_count < MAX_PLACED:
        notes.placed[notes.placed_count] = notes.pick
        notes.placed_count += 1


@kernel
def pass_up_the_rest(w: World, job: Job, row: int) -> None:
    if w.run.copies_left or (job.actions[row].kind == PLACE and not w.run.week_ending):
        take(w, job.notes, SKIP)


@kernel
def build_copies(w: World, job: Job, row: int) -> None:
    """Builds on the pick, then finds tiles for further copies while they pay."""
    for copy in range(job.actions[row].copies):
        if copy:
            find_tile(w, job, row)
        if job.notes.pick == L.NONE or (copy and job.notes.pick_value <= 0):
            break
        build_on_pick(w, job, row)
    pass_up_the_rest(w, job, row)


@kernel
def seed_stream(w: World, job: Job, rollout: int, stream: int) -> None:
    """Chance depends on the week and the redraw alone, so every candidate meets the same cards."""
    place = np.uint64((rollout * 256 + w.run.weeks) * STREAMS + stream)
    w.scratch.random = np.uint64(job.seed) + place * np.uint64(0xDB4F0B9175AE2165)


@kernel
def deal(w: World, job: Job, rollout: int, redraws: int) -> None:
    seed_stream(w, job, rollout, redraws)
    for row in range(len(job.weights)):
        job.clocks[row] = -math.log(1 - roll(w, 0, row))
        if w.run.rare_draw and w.rules.kinds[job.actions[row].card.kind].tier < RARE:
            job.clocks[row] *= LAST_RESORT
    w.run.rare_draw = False
    draw(job.weights, job.clocks, job.hand)
    seed_stream(w, job, rollout, STREAMS - 1)


@kernel
def holds(hand: Ints, row: int) -> bool:
    for held in hand:
        if held == row:
            return True
    return False


@kernel
def pick_card(w: World, job: Job, kind: int) -> int:
    """The row of the best card on offer, or of the best blueprint, with its tile picked. NONE if none will do."""
    best, tile, value, weekly, notes = L.NONE, L.NONE, -math.inf, 0.0, job.notes
    for row in range(len(job.actions)):
        action = job.actions[row]
        if action.kind == kind and (w.run.uses[action.slot] > 0 if kind == BLUEPRINT else holds(job.hand, row)):
            find_tile(w, job, row)
            if notes.pick != L.NONE and notes.pick_value > value:
                best, tile, value, weekly = row, notes.pick, notes.pick_value, notes.pick_weekly
    notes.pick, notes.pick_value, notes.pick_weekly = tile, -1.0 if best == L.NONE else value, weekly
    return best


@kernel
def use_blueprints(w: World, job: Job) -> None:
    for _ in range(MAX_PLACING_WEEKS):
        row = pick_card(w, job, BLUEPRINT)
        if row == L.NONE or job.notes.pick_value <= 0 or job.notes.abandoned:
            return
        build_copies(w, job, row)


@kernel
def play_first_move(w: World, job: Job, move: Ints) -> None:
    row = move[ROW]
    if row == L.NONE:
        take(w, job.notes, move[KIND])
    elif move[TILES] == L.NONE:
        use_blueprints(w, job)
        find_tile(w, job, row)
        build_copies(w, job, row)
    else:
        for column in range(TILES, len(move)):
            job.notes.pick_value = -math.inf
            if move[column] != L.NONE and consider(w, job.notes, job.actions[row].card, move[column]):
                build_on_pick(w, job, row)
        pass_up_the_rest(w, job, row)


@kernel
def play_a_card(w: World, job: Job, rollout: int, may_reroll: bool) -> None:
    use_blueprints(w, job)
    for redraws in range(1, STREAMS):
        row = pick_card(w, job, PLACE)
        spare = int(min(w.run.rerolls, job.reroll_thresholds.shape[1] - 1)) if may_reroll else 0
        if spare == 0 or job.notes.pick_value >= job.reroll_thresholds[w.run.weeks, spare] or redraws == STREAMS - 1:
            if row != L.NONE:
                build_copies(w, job, row)
            return
        take(w, job.notes, REROLL)
        deal(w, job, rollout, redraws)


@kernel
def offer_the_real_cards(job: Job) -> None:
    offered = 0
    for row in range(len(job.actions)):
        if job.actions[row].kind == PLACE and job.actions[row].slot != L.NONE:
            job.hand[offered] = row
            offered += 1
    for empty in range(offered, len(job.hand)):
        job.hand[empty] = L.NONE


@entry
def play_rollouts(w: World, job: Job, first: int, results: FloatRows) -> None:
    """Fills `results` with rollouts `first` onward."""
    notes, weeks = job.notes, w.run.weeks
    notes.opening_weeks, notes.least_value = weeks, -1e-9 if notes.may_skip else -math.inf
    for n in range(len(results)):
        push(w)
        notes.lasting, notes.placed_count, cleared, drawn = 0.0, 0, math.inf, False
        offer_the_real_cards(job)
        seed_stream(w, job, first + n, STREAMS - 1)
        for move in range(len(job.first_moves)):
            play_first_move(w, job, job.first_moves[move])
            if job.first_moves[move, KIND] == REROLL:
                drawn = True
                deal(w, job, first + n, 0)
        while w.run.weeks > 0 and not notes.abandoned:
            if not w.run.week_ending and weeks - w.run.weeks < MAX_PLACING_WEEKS:
                play_a_card(w, job, first + n, drawn)
            take(w, notes, WEEK_END)
            if w.run.scored >= w.run.needed:
                cleared = min(cleared, weeks - w.run.weeks)
            drawn = True
            deal(w, job, first + n, 0)
        results[n, SCORE], results[n, LASTING], results[n, CLEAR_WEEK] = w.run.scored, notes.lasting, cleared
        results[n, REROLLS_LEFT] = w.run.rerolls
        pop(w)
