"""Notes the position that a rollout leaves: what it holds, what its board pays, and where that is heading."""

import math

from combotui.engine.estimate.cascades import list_sources
from combotui.engine.estimate.expectation import expect_building
from combotui.engine.rollout.job import Job, Result
from combotui.engine.rollout.policy import (
    INCOME_WEEKS,
    STREAMS,
    seed_stream,
    take,
    use_what_is_held,
    walk_past_the_shop,
)
from combotui.engine.rules.edits import refresh
from combotui.engine.simulate.tally import lasting_share, start_tally, tally_growth
from combotui.engine.world import layout as L
from combotui.engine.world.areas import room
from combotui.engine.world.layout import World
from combotui.formats import actions as A
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record

USUAL_WEEKS = 8


@kernel
def income(w: World, job: Job) -> tuple[float, float, float]:
    """A week: the board's steady rate, the part of that which no other building sets off, and its pay from now on."""
    scratch, steady, own, pay = w.scratch, 0.0, 0.0, 0.0
    scratch.pass_number += 1
    for kind in range(w.rules.kind_count):
        scratch.rates[kind] = 0.0
    for i in range(list_sources(w)):
        if not job.notes.abandoned:
            t = scratch.sources[i]
            expect_building(w, t)
            scratch.rates[w.board.tiles[t].kind] += scratch.sum.weekly
            steady, own, pay = steady + scratch.sum.weekly, own + scratch.sum.own_weekly, pay + scratch.sum.value
    return steady, own, pay / max(1, w.run.weeks)


@kernel
def note_scorers(w: World, result: Result) -> None:
    """Means by what each earns, from the last `income`."""
    total = result.room = result.mult = 0.0
    for t in range(w.board.size):
        tile, load = w.board.tiles[t], w.scratch.load[t]
        if tile.kind != L.NONE and tile.raw > 0 and tile.mult > 0 and load.pass_number == w.scratch.pass_number:
            earns = load.rate * tile.raw * tile.mult
            total += earns
            result.room += earns * room(w, t)
            result.mult += earns * math.log(max(1.0, tile.mult))
    result.room, result.mult = result.room / (total + 1e-9), result.mult / (total + 1e-9)


@kernel
def unplayed_gifts(w: World, job: Job) -> float:
    """In hand, with no figures in this search. What has those has been played, or is of no use."""
    count = 0.0
    for slot in range(L.MAX_CONSUMABLES):
        count += w.run.hand[slot].kind != L.NO_ITEM and not w.run.hand[slot].origin
    for slot in range(w.run.blueprint_count):
        count += (w.run.uses[slot] > 0 and job.blueprint_rows[w.run.blueprint_kinds[slot]] == L.NONE) / 2
    return count


@kernel
def empty_the_hand(w: World) -> tuple[int, int]:
    """Returns how many consumables and blueprints it held."""
    run, consumables, blueprints = w.run, 0, 0
    for slot in range(L.MAX_CONSUMABLES):
        consumables += run.hand[slot].kind != L.NO_ITEM
        run.hand[slot].kind = L.NO_ITEM
    for slot in range(run.blueprint_count):
        blueprints += run.uses[slot] > 0
    run.blueprint_count = 0
    return consumables, blueprints


@kernel
def play_out_the_hand(w: World, job: Job) -> None:
    """A potion that needs no building is drunk for whatever it gives."""
    notes = job.notes
    for slot in range(L.MAX_CONSUMABLES):
        held = w.run.hand[slot]
        if held.origin and job.item_rows[held.kind] != L.NONE and w.rules.items[held.kind].group == L.POTION:
            if not w.rules.items[held.kind].targeted:
                notes.cardless.card.slot = slot
                take(w, notes, A.USE, L.NONE)
    notes.by_points, notes.by_income, notes.headroom = 1.0, INCOME_WEEKS, math.inf
    use_what_is_held(w, job, False)


@kernel
def note_holdings(w: World, job: Job, result: Result) -> None:
    run = w.run
    result.gold, result.rerolls, result.removes, result.dismisses = run.gold, run.rerolls, run.removes, run.dismisses
    result.items, result.votes = unplayed_gifts(w, job), 0.0
    for slot in range(run.held_count):
        result.votes += run.held[slot].copies * (w.rules.items[run.held[slot].kind].group == L.COUNCILLOR)


@kernel
def note_gifts(w: World, result: Result, consumables: int, blueprints: int, usual: float) -> None:
    """What would not come again counts as held. `usual` is a usual milestone's weeks over those that were played."""
    gold, rerolls = w.run.gold - result.gold, w.run.rerolls - result.rerolls
    lasting_gold, lasting_rerolls = gold * lasting_share(w, L.GOLD), rerolls * lasting_share(w, L.REROLLS)
    lasting_items = consumables * lasting_share(w, L.AN_ITEM)
    lasting_blueprints = blueprints * lasting_share(w, L.A_BLUEPRINT)
    result.gold_flow, result.reroll_flow = usual * lasting_gold, usual * lasting_rerolls
    result.gift_flow, result.blueprint_flow = usual * lasting_items, usual * lasting_blueprints
    result.gold += max(0.0, gold - lasting_gold)
    result.rerolls += max(0.0, rerolls - lasting_rerolls)
    result.items += max(0.0, consumables - lasting_items) + max(0.0, blueprints - lasting_blueprints) / 2


@kernel
def note_tallies(w: World, result: Result, usual: float) -> None:
    tally_growth(w)
    for n in range(w.scratch.tally_count):
        counted = result.tallies[n]
        copy_record(counted, w.scratch.tallies[n])
        if counted.stat != L.NUMBER:
            counted.amount, counted.times = usual * counted.amount, usual * counted.times


@kernel
def play_idly(w: World, job: Job, rollout: int, result: Result) -> None:
    """A milestone with no card shows what grows, what expires, and what the board gives besides points."""
    run, scored, weeks = w.run, w.run.scored, min(w.run.weeks, job.notes.idle_weeks)
    run.weeks, run.plays_on, run.extra_weeks, run.rate = weeks, True, 0, result.steady
    usual, consumables, blueprints = USUAL_WEEKS / weeks, 0, 0
    empty_the_hand(w)
    start_tally(w)
    while run.weeks and not job.notes.abandoned:
        seed_stream(w, job, rollout, STREAMS - 1)
        take(w, job.notes, A.WEEK_END, L.NONE)
        more_consumables, more_blueprints = empty_the_hand(w)  # as a player would each week
        consumables, blueprints = consumables + more_consumables, blueprints + more_blueprints
    note_gifts(w, result, consumables, blueprints, usual)
    result.idle, run.weeks = (run.scored - scored) / weeks, weeks
    if run.waits_for_last_week:
        refresh(w)
    result.later = max(0.0, result.steady + usual * (income(w, job)[0] - result.steady))
    note_tallies(w, result, usual)


@kernel
def note_position(w: World, job: Job, rollout: int, result: Result) -> None:
    """Starts the next milestone, and plays what is held."""
    notes, run = job.notes, w.run
    take(w, notes, A.NEXT_MILESTONE, L.NONE)
    walk_past_the_shop(w, job)
    result.steady, own, pay = income(w, job)
    note_scorers(w, result)
    result.woken, epoch = 1 - own / result.steady if result.steady > own >= 0 else 0.0, w.scratch.epoch
    head_start = run.scored / max(1, run.weeks)
    play_out_the_hand(w, job)
    with_the_hand = pay
    if w.scratch.epoch != epoch:
        result.steady, own, with_the_hand = income(w, job)
    result.paid = run.scored / max(1, run.weeks) - head_start
    note_holdings(w, job, result)
    play_idly(w, job, rollout, result)
    result.pay = head_start + result.idle - (with_the_hand - pay)
    result.idle += result.steady - with_the_hand  # where the countdowns happen to stand must not count for good
