"""Plays a milestone to its end many times after given first moves, and notes the position that each play leaves."""

import math

from combotui.engine.library import entry
from combotui.engine.rollout.job import KEPT_PLAYS, Job, Result, Results
from combotui.engine.rollout.policy import (
    STREAMS,
    build_copies,
    build_on_pick,
    deal,
    pass_up_the_rest,
    play_a_card,
    put_cards_back,
    seed_stream,
    set_aim,
    spend_on_the_quest,
    start_looking,
    take,
    use_what_is_held,
    walk_past_the_shop,
)
from combotui.engine.rollout.position import note_position
from combotui.engine.rollout.tiles import consider, find_tile
from combotui.engine.rules.legality import LEGAL, refusal
from combotui.engine.simulate.actions import play_action
from combotui.engine.simulate.dice import roll
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Step, Steps, World
from combotui.engine.world.undo import new_epoch, pop, push_unseen
from combotui.formats import actions as A
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record

MAX_PLACING_WEEKS = 16
MOST_EXTRA_WEEKS = 8
FINDS = -1  # what a rollout rolls for, to add the points that it overlooks


@kernel
def play_given_card(w: World, job: Job, row: int, first: int, end: int) -> None:
    """On the tiles of those first moves. If an earlier move has taken the first of them, the rollout chooses."""
    notes, action, tile = job.notes, job.actions[row], job.first_moves[first].tile
    if action.kind == A.USE:
        action.card.slot = action.slot
    copy_record(notes.action, action)
    start_looking(notes, -math.inf)
    if tile == L.NONE or refusal(w, tile, action.card) != LEGAL:
        find_tile(w, job, row)
        build_copies(w, job, row)
        return
    for copy in range(first, end):
        if refusal(w, job.first_moves[copy].tile, action.card) == LEGAL:
            start_looking(notes, -math.inf)
            consider(w, job, row, job.first_moves[copy].tile)
            build_on_pick(w, job)
    pass_up_the_rest(w, notes)


@kernel
def first_alike(actions: Steps, start: int, action: Step, alike: bool) -> int:
    """The first from `start` on that plays the same card or, if not `alike`, another. Or else their end."""
    for n in range(start, len(actions)):
        if (actions[n].kind == action.kind and actions[n].slot == action.slot) == alike:
            return n
    return len(actions)


@kernel
def play_first_moves(w: World, job: Job, rollout: int) -> bool:
    """True if the rollout may reroll what is then on offer.

    After a move that spends no week, what is held may go before the card.
    """
    first, rerolls = 0, False
    for place in range(len(job.hand)):
        job.hand[place] = job.offered[place] if place < len(job.offered) else L.NONE
    while first < len(job.first_moves) and w.run.phase != L.MENU:
        move = job.first_moves[first]
        row, end = first_alike(job.actions, 0, move, True), first_alike(job.first_moves, first, move, False)
        set_aim(w, job)
        if first and move.kind == A.PLACE:
            use_what_is_held(w, job, True)
        if first and move.kind in (A.PLACE, A.SKIP, A.FINISH):
            spend_on_the_quest(w, job.notes)
        if row < len(job.actions):
            play_given_card(w, job, row, first, end)
        else:
            play_action(w, move)
        first, rerolls = end if row < len(job.actions) else first + 1, rerolls or move.kind == A.REROLL
    walk_past_the_shop(w, job)
    drawn = (w.run.dealing or job.notes.redraws) and w.run.phase != L.MENU
    if drawn:
        deal(w, job, rollout, int(rerolls) * (STREAMS - 2))
    return bool(drawn or len(job.first_moves) == 0)


@kernel
def play_weeks(w: World, job: Job, rollout: int, drawn: bool, found: float, result: Result) -> None:
    """`found` is added to the last week's points."""
    notes, run, played, extra_weeks = job.notes, w.run, 0, w.run.extra_weeks
    result.score, result.clear_week = run.scored, 1.0 if run.phase == L.MENU else math.inf
    while run.phase != L.MENU and not notes.abandoned:
        if not run.week_ending and played < MAX_PLACING_WEEKS:
            play_a_card(w, job, rollout, drawn)
        in_time = run.extra_weeks == extra_weeks
        if in_time and run.weeks == 1:
            run.scored += found
        take(w, notes, A.WEEK_END, L.NONE)
        walk_past_the_shop(w, job)
        drawn, played = True, played + 1
        if in_time:
            result.score = run.scored
            result.clear_week = min(result.clear_week, played if run.scored >= run.needed else math.inf)
        if run.extra_weeks < extra_weeks:
            notes.added = -1e30  # only points count now
        if run.dealing:
            deal(w, job, rollout, 0)
    result.survived, result.unused_weeks, result.extra_weeks = run.scored >= run.needed, run.weeks, run.extra_weeks
    result.met_quest = run.quest.event != 0 and run.quest.progress >= run.quest.amount
    result.score_with_extra_weeks = run.scored
    for n in range(min(KEPT_PLAYS, notes.placed_count)):
        copy_record(result.plays[n], notes.placed[n])


@entry
def play_rollouts(w: World, job: Job, first: int, step: int, results: Results) -> None:
    """Plays the rollouts `first`, `first + step` and so on. Each depends on its number alone, whatever went before."""
    notes, run = job.notes, w.run
    w.scratch.claims_rewards, w.scratch.opens_packs = True, False
    for n in range(len(results)):
        push_unseen(w)
        new_epoch(w)
        notes.placed_count, notes.added, run.scored = 0, 0.0, run.scored + notes.head_start
        run.plays_on, run.extra_weeks = notes.plays_on, min(run.extra_weeks, MOST_EXTRA_WEEKS)
        rollout = first + n * step
        seed_stream(w, job, rollout, STREAMS - 1)
        found = -notes.overlooked * math.log(1 - roll(w, FINDS, 0))  # mostly little, and now and then a lot
        play_weeks(w, job, rollout, play_first_moves(w, job, rollout), found, results[n])
        put_cards_back(job)
        if notes.looks_beyond:
            note_position(w, job, rollout, results[n])
        pop(w)
