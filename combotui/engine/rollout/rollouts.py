"""Plays a milestone to its end many times after given first moves, and notes the position that each play leaves."""

import math

from combotui.engine.estimate.expectation import expect_building
from combotui.engine.rollout.job import KIND, ROW, TILES, Job, Result, Results
from combotui.engine.rollout.policy import (
    INCOME_WEEKS,
    STREAMS,
    build_copies,
    build_on_pick,
    deal,
    pass_up_the_rest,
    play_a_card,
    seed_stream,
    set_aim,
    start_looking,
    take,
    use_what_is_held,
)
from combotui.engine.rollout.tiles import consider, find_tile
from combotui.engine.rules.legality import LEGAL, refusal
from combotui.engine.simulate.actions import FINISH, PLACE, REROLL, START, USE, WEEK_END
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Ints, World
from combotui.engine.world.undo import new_epoch, pop, push
from combotui.jit.decorators import entry, kernel
from combotui.jit.primitives import copy_record

MAX_PLACING_WEEKS = 16
MOST_EXTRA_WEEKS = 8


@kernel
def play_given_card(w: World, job: Job, move: Ints) -> None:
    """On its given tiles. If an earlier move has taken the first of them, the rollout chooses."""
    row, notes = move[ROW], job.notes
    action = job.actions[row]
    if action.kind == USE:
        action.card.slot = action.slot
    copy_record(notes.action, action)
    start_looking(notes, -math.inf)
    if move[TILES] == L.NONE or refusal(w, move[TILES], action.card) != LEGAL:
        find_tile(w, job, row)
        build_copies(w, job, row)
        return
    for column in range(TILES, len(move)):
        if move[column] != L.NONE and refusal(w, move[column], action.card) == LEGAL:
            start_looking(notes, -math.inf)
            consider(w, notes, action.card, move[column])
            build_on_pick(w, job)
    pass_up_the_rest(w, notes)


@kernel
def offer_the_real_cards(job: Job) -> None:
    offered = 0
    for row in range(len(job.actions)):
        if job.actions[row].kind == PLACE and job.actions[row].slot != L.NONE and offered < len(job.hand):
            job.hand[offered] = row
            offered += 1
    for empty in range(offered, len(job.hand)):
        job.hand[empty] = L.NONE


@kernel
def play_first_moves(w: World, job: Job, rollout: int) -> bool:
    """True if they bring a new draw. After a move that spends no week, what is held may go before the card."""
    drawn = False
    offer_the_real_cards(job)
    for number in range(len(job.first_moves)):
        move = job.first_moves[number]
        set_aim(w, job)
        if number and move[KIND] == PLACE:
            use_what_is_held(w, job, True)
        if move[ROW] != L.NONE:
            play_given_card(w, job, move)
        else:
            take(w, job.notes, move[KIND], move[TILES])
        if move[KIND] == REROLL or move[KIND] == START:
            drawn = True
            deal(w, job, rollout, int(move[KIND] == REROLL) * (STREAMS - 2))
    return drawn


@kernel
def play_weeks(w: World, job: Job, rollout: int, drawn: bool, result: Result) -> None:
    notes, run, played = job.notes, w.run, 0
    extra, result.clear_week = min(notes.extra_weeks, MOST_EXTRA_WEEKS), math.inf
    while run.weeks > 0 and not notes.abandoned:
        if not run.week_ending and played < MAX_PLACING_WEEKS:
            play_a_card(w, job, rollout, drawn)
        take(w, notes, WEEK_END, L.NONE)
        drawn, played, met = True, played + 1, run.scored >= run.needed
        if extra == min(notes.extra_weeks, MOST_EXTRA_WEEKS):
            result.score, result.clear_week = run.scored, min(result.clear_week, played if met else math.inf)
        if met and not notes.plays_on:
            break
        if run.weeks == 0 and extra and not met:
            run.weeks, extra, notes.added = 1, extra - 1, -1e30
            new_epoch(w)
        deal(w, job, rollout, 0)
    result.extra_weeks = extra


@kernel
def note_position(w: World, job: Job, result: Result) -> None:
    """Starts the next milestone, plays what is held, and notes what the board would then pay."""
    notes, run, scratch = job.notes, w.run, w.scratch
    result.unused_weeks, scored = run.weeks, run.scored
    take(w, notes, FINISH, L.NONE)
    run.weeks, run.bonuses_changed = notes.next_weeks, run.waits_for_last_week
    take(w, notes, START, L.NONE)
    notes.by_points, notes.by_income, notes.headroom = 1.0, INCOME_WEEKS, math.inf
    use_what_is_held(w, job, False)
    result.paid, result.gold, result.items = run.scored - scored, run.gold, 0.0
    result.removes, result.dismisses = run.removes, run.dismisses
    for slot in range(L.MAX_CONSUMABLES):
        result.items += run.hand[slot].kind != L.NO_ITEM
    result.weekly = result.pay = 0.0
    scratch.pass_number += 1
    for t in range(w.board.size):
        if w.board.tiles[t].kind != L.NONE and not notes.abandoned:
            expect_building(w, t)
            result.weekly += scratch.sum.weekly
            result.pay += scratch.sum.value


@entry
def play_rollouts(w: World, job: Job, first: int, results: Results) -> None:
    """Fills `results` with rollouts `first` onward. Each depends on its number alone, whatever was played before."""
    notes = job.notes
    rate = w.run.rate
    finishes = len(job.first_moves) > 0 and job.first_moves[0, KIND] == FINISH
    for n in range(len(results)):
        result = results[n]
        push(w)
        new_epoch(w)
        notes.placed_count, notes.added = 0, 0.0
        seed_stream(w, job, first + n, STREAMS - 1)
        if finishes:
            result.score, result.clear_week, result.extra_weeks = w.run.scored, 1.0, notes.extra_weeks
        else:
            play_weeks(w, job, first + n, play_first_moves(w, job, first + n), result)
        result.survived = w.run.scored >= w.run.needed
        if notes.next_weeks:
            note_position(w, job, result)
        else:
            result.weekly = w.run.rate - rate
        result.rerolls = w.run.rerolls
        pop(w)
