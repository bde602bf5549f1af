"""What a batch of rollouts is given, and what it keeps while it plays."""

from typing import Annotated, Any, NamedTuple, TypeAlias

from combotui.engine.world.layout import (
    MAX_TALLIES,
    STEP,
    TALLY,
    FloatRows,
    Floats,
    IntRows,
    Ints,
    Steps,
    f8,
    flag,
    i2,
    i4,
    i8,
    record,
)
from combotui.formats.base import MAX_WEEKS
from combotui.jit.types import Array

MAX_PLACED, KEPT_PLAYS = 64, 24

# A card, a blueprint or a consumable that a rollout has played. Its week counts from 1, and `adds` is the
# weekly income that it was picked for.
PLAY = record(adds=f8, tile=i4, card=i2, week=i2, kind=i2, slot=i2)

# What a milestone leaves to the next.
_LEFT = dict.fromkeys([
    "pay", "paid",  # a week: the board's in that milestone, and what the held cards pay at once
    "steady", "idle", "later",  # rates: once those are played, as weeks with no card bear that out, and after them
    "gold_flow", "reroll_flow", "gift_flow", "blueprint_flow",  # what those weeks give
    "room", "woken", "mult",  # of the buildings that score: free tiles near them, the share set off, and their Mult
    "rerolls", "removes", "dismisses", "gold", "items", "votes", "extra_weeks",
], f8)  # fmt: skip
POSITION = record(**_LEFT)
# Of one rollout. `clear_week` is infinite unless it clears within its weeks, while `survived` counts extra weeks too.
RESULT = record(
    **_LEFT, score=f8, score_with_extra_weeks=f8, clear_week=f8, survived=f8, unused_weeks=f8, met_quest=f8,
    plays=(PLAY, KEPT_PLAYS),  # the first few; any spare ones have no week
    tallies=(TALLY, MAX_TALLIES),  # of a usual milestone with no card; any spare ones have no amount
)  # fmt: skip
Result: TypeAlias = Annotated[Any, RESULT]
Results: TypeAlias = Annotated[Any, Array(RESULT)]

NOTES = record(
    # Given
    opening_weeks=i8, looks_beyond=flag,  # whether anything after this milestone counts
    plays_on=flag, may_skip=flag,
    hasty=flag,  # a card goes where the opening maps say, untried
    idle_weeks=i8,  # the most that are played of the next milestone
    standing=(f8, MAX_WEEKS + 1),  # by weeks left, what the opening board pays in them
    reroll_gain=f8, card=f8,  # in weekly income
    drawback_chance=f8,  # of each
    redraws=flag,  # to measure luck, the week's cards are dealt again
    head_start=f8,  # points that it begins with
    overlooked=f8,  # the mean of the points that real play would find by the last week, and a rollout does not
    abandoned=flag,  # set by another thread
    # What a tile is picked by: so much for each point by the milestone's end, and for each point a week
    by_points=f8, by_income=f8,
    headroom=f8,  # the points that would end the milestone this week, and so cost the next week's card
    added=f8,  # what the rollout's cards pay a week, in this milestone
    placed_count=i8, placed=(PLAY, MAX_PLACED),
    pick=i8, pick_merit=f8, pick_value=f8, pick_weekly=f8, pick_once=f8,  # the best tile found so far
    action=STEP, cardless=STEP,
)  # fmt: skip
Notes: TypeAlias = Annotated[Any, NOTES]


class Job(NamedTuple):
    # A row for each card of the deck
    actions: Steps  # that play it, but for the tile
    weights: Floats  # in the pool
    values: FloatRows  # on each tile of the opening position
    incomes: FloatRows  # in the long run
    extras: FloatRows  # the part of that which no weekly delta shows
    tops: IntRows  # its best tiles there

    plain_actions: Steps  # as they are with no drawback
    drawbacks: Steps  # what each adds to a card

    # The row, or NONE, by which a blueprint of each kind is played, and a consumable
    blueprint_rows: Ints
    item_rows: Ints

    # By weeks left
    to_come: Floats  # the points that their cards are likely to add
    reroll_thresholds: FloatRows  # and by rerolls left: the value under which to reroll

    offered: Ints  # the rows of this week's cards
    first_moves: Steps  # a step for each copy; with no tile, the rollout chooses
    seed: int

    # Working space
    hand: Ints  # the rows on offer, then NONE
    clocks: Floats  # for each card
    heat: Floats  # zero for each tile
    notes: Notes
