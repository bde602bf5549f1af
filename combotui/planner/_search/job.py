"""What a batch of rollouts is given, and what it keeps while it plays."""

from typing import Annotated, Any, NamedTuple, TypeAlias

from combotui.game._kernels.layout import ACTION, Actions, FloatRows, Floats, IntRows, Ints, f8, flag, i8, record

MAX_PLACED = 64

# Columns of `first_moves`. The tiles run to the row's end or to NONE; with none, the rollout chooses them.
KIND, ROW, TILES = range(3)
# Columns of `results`, which has a row for each rollout.
SCORE, LASTING, CLEAR_WEEK, REROLLS_LEFT = range(4)

NOTES = record(
    opening_weeks=i8, lasting=f8,
    placed_count=i8, placed=(i8, MAX_PLACED),
    pick=i8, pick_value=f8, pick_weekly=f8,  # the best tile found so far
    cardless=ACTION,
    abandoned=flag,  # set by another thread
    may_skip=flag, least_value=f8,  # under which a tile is not picked
)  # fmt: skip
Notes: TypeAlias = Annotated[Any, NOTES]


class Job(NamedTuple):
    # A row for each card of the deck
    actions: Actions  # that play it, but for the tile
    weights: Floats  # in the pool
    opening: FloatRows  # its value on each tile of the opening position
    tops: IntRows  # its best tiles there

    reroll_thresholds: FloatRows  # by weeks and rerolls left, the value under which to reroll
    first_moves: IntRows
    seed: int

    # Working space
    hand: Ints  # the rows on offer, then NONE
    clocks: Floats  # for each card
    heat: Floats  # zero for each tile
    notes: Notes
