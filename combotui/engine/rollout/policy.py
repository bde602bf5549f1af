"""How a rollout plays a week: for points as far as the milestone needs them, and otherwise for income."""

import math

import numpy as np

from combotui.engine.rollout.job import MAX_PLACED, Job, Notes
from combotui.engine.rollout.tiles import find_tile, promise
from combotui.engine.rules.holding import has_a_seat
from combotui.engine.simulate.actions import play_action
from combotui.engine.simulate.dice import roll
from combotui.engine.simulate.draws import LAST_RESORT, can_carry, draw
from combotui.engine.simulate.quests import still_wanted
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Step, World
from combotui.formats import actions as A
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record

# Each week has this many streams of chance: one for each redraw, and the last for what happens on the board.
STREAMS = 64
MOST_HELD_PLAYS = 16  # in a week
INCOME_WEEKS = 8.0  # what a point a week counts for, in points
# What a point counts for: with a target that needs all the cards to come; at most; and where it costs no week.
URGENCY, MOST_URGENT, FREE_POINTS = 4.0, 8.0, 0.3
WITHIN_REACH = 0.5  # of a usual card's value: the most headroom that a card is likely to use up at once
RELIED_ON = 0.9  # of what the board is expected to pay


@kernel
def take(w: World, notes: Notes, kind: int, tile: int) -> None:
    """Plays an action that needs no card."""
    notes.cardless.kind, notes.cardless.tile = kind, tile
    play_action(w, notes.cardless)


@kernel
def seed_stream(w: World, job: Job, rollout: int, stream: int) -> None:
    """Chance depends on the week and the redraw alone, so every candidate meets the same cards."""
    place = np.uint64((rollout * 512 + w.run.clock) * STREAMS + stream)
    w.scratch.random = np.uint64(job.seed) + place * np.uint64(0xDB4F0B9175AE2165)


@kernel
def put_cards_back(job: Job) -> None:
    for place in range(len(job.hand) if len(job.drawbacks) else 0):
        if job.hand[place] != L.NONE:
            copy_record(job.actions[job.hand[place]], job.plain_actions[job.hand[place]])


@kernel
def add_drawback(w: World, job: Job, row: int) -> None:
    number, card = int(roll(w, 1, row) / job.notes.drawback_chance), job.actions[row].card
    if number < len(job.drawbacks):
        drawback, kind = job.drawbacks[number].card, w.rules.kinds[card.kind]
        if can_carry(drawback.range < 0, drawback.cooldown > 0, kind.range, kind.cooldown):
            card.mult, card.range, card.paint = card.mult + drawback.mult, card.range + drawback.range, drawback.paint
            card.cooldown += drawback.cooldown


@kernel
def deal(w: World, job: Job, rollout: int, redraws: int) -> None:
    put_cards_back(job)
    seed_stream(w, job, rollout, redraws)
    for row in range(len(job.weights)):
        job.clocks[row] = -math.log(1 - roll(w, 0, row))
        if w.run.rare_draw and job.weights[row] and w.rules.kinds[job.actions[row].card.kind].tier < L.RARE:
            job.clocks[row] *= LAST_RESORT
    w.run.rare_draw = w.run.dealing = False
    draw(job.weights, job.clocks, job.hand)
    for place in range(min(len(job.hand), L.MAX_CARDS)):
        row = job.hand[place]
        w.run.offered[place] = L.NONE if row == L.NONE else w.rules.kinds[job.actions[row].card.kind].placed_as
        if row != L.NONE and len(job.drawbacks):
            add_drawback(w, job, row)
    seed_stream(w, job, rollout, STREAMS - 1)


@kernel
def set_aim(w: World, job: Job) -> None:
    """The more of the cards to come that the target needs, the more that points count beside income."""
    notes = job.notes
    notes.by_points, notes.by_income, notes.headroom = 1.0, 0.0, math.inf
    if notes.looks_beyond:
        run, to_come = w.run, job.to_come[min(w.run.weeks, len(job.to_come) - 1)]
        expected = notes.standing[run.weeks] + notes.added * run.weeks
        short = (run.needed - run.scored - RELIED_ON * expected) / (1e-9 + to_come)
        least = FREE_POINTS if notes.plays_on or run.weeks == 1 else 0.0
        notes.by_points, notes.by_income = min(MOST_URGENT, max(least, URGENCY * short)), INCOME_WEEKS
        left = run.needed - run.scored - expected + notes.standing[run.weeks - 1] + notes.added * (run.weeks - 1)
        notes.headroom = (
            left if 0 < left < WITHIN_REACH * job.to_come[1] * notes.opening_weeks and least == 0 else math.inf
        )


@kernel
def start_looking(notes: Notes, least: float) -> None:
    notes.pick, notes.pick_merit = L.NONE, least


@kernel
def note_play(w: World, notes: Notes, action: Step, adds: float) -> None:
    if notes.placed_count < MAX_PLACED:
        play = notes.placed[notes.placed_count]
        play.tile, play.card, play.week, play.adds = action.tile, action.card.kind, w.run.clock, adds
        play.kind, play.slot = action.kind, action.card.slot if action.kind == A.USE else action.slot
        notes.placed_count += 1


@kernel
def build_on_pick(w: World, job: Job) -> None:
    """Plays `notes.action`."""
    notes = job.notes
    notes.action.tile = notes.pick
    play_action(w, notes.action)
    w.run.rate += notes.pick_weekly
    notes.added += (notes.pick_value - notes.pick_once) / w.run.weeks
    note_play(w, notes, notes.action, notes.pick_weekly)


@kernel
def pass_up_the_rest(w: World, notes: Notes) -> None:
    if w.run.copies_left or (notes.action.kind == A.PLACE and not w.run.week_ending):
        take(w, notes, A.SKIP, L.NONE)


@kernel
def build_copies(w: World, job: Job, row: int) -> None:
    """Builds on the pick, then finds tiles for further copies while they pay."""
    notes = job.notes
    for copy in range(notes.action.copies):
        if copy:
            start_looking(notes, 0.0)
            find_tile(w, job, row)
        if notes.pick == L.NONE:
            break
        build_on_pick(w, job)
    pass_up_the_rest(w, notes)


@kernel
def is_worth_spending(w: World, notes: Notes) -> bool:
    """Of a held card's pick. What it pays once would count as much in the next milestone."""
    if notes.looks_beyond and notes.pick_weekly > 0:
        return bool(notes.by_points * notes.pick_value + notes.pick_weekly * w.run.weeks > notes.pick_once)
    return bool(notes.pick_value > 0 and notes.by_points > notes.looks_beyond)


@kernel
def event_of_use(w: World, slot: int) -> int:
    return L.DRUNK if w.rules.items[w.run.hand[slot].kind].group == L.POTION else L.UPGRADED


@kernel
def play_if_worth_it(w: World, job: Job, row: int, kind: int, slot: int, keeps: bool) -> bool:
    notes = job.notes
    if kind == A.USE:
        job.actions[row].card.slot = slot
    wanted = still_wanted(w, L.BLUEPRINTED if kind == A.BLUEPRINT else event_of_use(w, slot)) > 0
    lasts = False
    for place in range(len(job.tops[row])):
        lasts |= job.tops[row, place] != L.NONE and job.incomes[row, job.tops[row, place]] > 0
    if keeps and notes.looks_beyond and notes.by_points <= 1 and not (wanted or lasts):
        return False  # it would pay as much in the next milestone
    start_looking(notes, -1e-9 if wanted else 0.0)
    find_tile(w, job, row)
    if notes.pick == L.NONE or (keeps and not wanted and not is_worth_spending(w, notes)):
        return False
    copy_record(notes.action, job.actions[row])
    notes.action.kind, notes.action.slot, notes.action.card.blueprint = kind, slot, kind == A.BLUEPRINT
    if kind == A.BLUEPRINT and w.run.charged[slot]:
        notes.action.copies = 1  # each charge is played by itself
    build_copies(w, job, row)
    return True


@kernel
def cast_votes(w: World, notes: Notes) -> None:
    """A vote gains nothing by waiting."""
    for slot in range(L.MAX_CONSUMABLES):
        item = w.rules.items[w.run.hand[slot].kind]
        if item.group == L.VOTE and has_a_seat(w, item.councillor):
            notes.cardless.card.slot = slot
            take(w, notes, A.USE, L.NONE)
            note_play(w, notes, notes.cardless, 0.0)


@kernel
def idle_building(w: World) -> int:
    """One that does nothing itself, or NONE."""
    for t in range(w.board.size):
        kind = w.board.tiles[t].kind
        if kind != L.NONE and not w.rules.kinds[kind].fixed and not w.rules.kinds[kind].layers >> L.ACTORS & 1:
            return t
    return L.NONE


@kernel
def spend_on_the_quest(w: World, notes: Notes) -> None:
    """Removes and dismisses, if those that are held are enough to meet it. A week has few cards to dismiss."""
    if 0 < still_wanted(w, L.DISMISSED) <= w.run.dismisses:
        take(w, notes, A.DISMISS, L.NONE)
    while 0 < still_wanted(w, L.DEMOLISHED) <= w.run.removes and idle_building(w) != L.NONE:
        take(w, notes, A.REMOVE, idle_building(w))


@kernel
def use_what_is_held(w: World, job: Job, keeps: bool) -> None:
    """Blueprints and then consumables. With `keeps`, those that would do more in the next milestone are held."""
    cast_votes(w, job.notes)
    plays = MOST_HELD_PLAYS
    for slot in range(w.run.blueprint_count):
        row = job.blueprint_rows[w.run.blueprint_kinds[slot]]
        while plays and row != L.NONE and w.run.uses[slot] > 0 and not job.notes.abandoned:
            if not play_if_worth_it(w, job, row, A.BLUEPRINT, slot, keeps):
                break
            plays -= 1
    for slot in range(L.MAX_CONSUMABLES):
        row = job.item_rows[w.run.hand[slot].kind]
        is_vote = w.rules.items[w.run.hand[slot].kind].group == L.VOTE
        if row != L.NONE and w.run.hand[slot].origin and not is_vote:  # a gift's size may be only a placeholder
            play_if_worth_it(w, job, row, A.USE, slot, keeps)


@kernel
def pick_card(w: World, job: Job, least: float) -> int:
    """The row of the best card on offer, if it has that merit. The likeliest goes first, to spare the others' tries."""
    hand, notes, best = job.hand, job.notes, L.NONE
    lead, most = 0, -math.inf
    for place in range(len(hand)):
        if hand[place] != L.NONE and job.tops[hand[place], 0] != L.NONE:
            hope = promise(w, job, hand[place], job.tops[hand[place], 0])
            lead, most = place if hope > most else lead, max(hope, most)
    start_looking(notes, least)
    for turn in range(len(hand)):
        row, before = hand[(lead + turn) % len(hand)], notes.pick_merit
        if row != L.NONE:
            find_tile(w, job, row)
            best = row if notes.pick_merit > before else best
    return best


@kernel
def reroll_threshold(w: World, job: Job, held: int) -> float:
    """The merit under which a new draw does more than the reroll would in a later week, or a later milestone."""
    notes, thresholds = job.notes, job.reroll_thresholds
    here = thresholds[min(w.run.weeks, len(thresholds) - 1), min(held, thresholds.shape[1] - 1)]
    if here == -math.inf:
        return -math.inf
    later = (notes.card - notes.reroll_gain / (1 + held / 6) ** 2) / (1 + (notes.headroom < math.inf))
    return float(notes.by_points * here + notes.by_income * later)


@kernel
def play_a_card(w: World, job: Job, rollout: int, may_reroll: bool) -> None:
    notes = job.notes
    set_aim(w, job)
    use_what_is_held(w, job, True)
    spend_on_the_quest(w, notes)
    for redraws in range(1, STREAMS):
        set_aim(w, job)
        held = int(w.run.rerolls) if may_reroll and redraws < STREAMS - 1 else 0
        threshold = reroll_threshold(w, job, held) if held else -math.inf
        least = -1e-9 if notes.may_skip else -math.inf
        row = pick_card(w, job, max(least, threshold - 1e-9))
        if row != L.NONE:
            copy_record(notes.action, job.actions[row])
            build_copies(w, job, row)
            return
        if threshold <= least:
            take(w, notes, A.SKIP, L.NONE)
            return
        take(w, notes, A.REROLL, L.NONE)
        deal(w, job, rollout, redraws)


@kernel
def walk_past_the_shop(w: World, job: Job) -> None:
    """And the packs, quests and guilds, none of which is known."""
    while w.run.between or w.run.phase == L.IN_PACK or w.run.phase == L.AT_GUILDS:
        take(w, job.notes, A.LEAVE, L.NONE)
