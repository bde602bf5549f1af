"""What a state says of the milestones to come and, where it is silent, the guess."""

from typing import NamedTuple

from combotui.formats.ladder import ENDLESS_GROWTH, shipped_ladder
from combotui.formats.state import Milestone, Payout, State

ASSUMED_MILESTONES = 3


class Later(NamedTuple):
    target: float
    weeks: int


def later_milestones(goal: Milestone, most: int) -> list[Later]:
    """The endless rounds follow the last, if there are any, until there are so many in all."""
    ladder = shipped_ladder()
    weeks = max(ladder.weeks, goal.weeks_left)
    if goal.upcoming is None and not goal.last and goal.endless is None:
        count = min(ASSUMED_MILESTONES, len(ladder.milestones) - (goal.index or 0))
        return [Later(goal.target * ladder.assumed_growth**n, weeks) for n in range(1, 1 + max(1, count))][:most]
    later = [] if goal.last else [Later(one.target, one.weeks or weeks) for one in goal.upcoming or ()]
    last = later[-1] if later else Later(goal.target, weeks)
    first_round = goal.endless_target if goal.endless is None else last.target * ENDLESS_GROWTH
    rounds = [] if first_round is None else [Later(first_round * ENDLESS_GROWTH**n, last.weeks) for n in range(most)]
    return (later + rounds)[:most]


def cleared_before(goal: Milestone) -> int:
    """The index may stand still through the endless rounds, so they are counted by themselves."""
    return max(0, (goal.index or 1) - 1) if goal.endless is None else len(shipped_ladder().milestones) + goal.endless


def payout_of(state: State) -> Payout | None:
    """None for a state with no sign of a shop. No week is given up for gold on a guess."""
    signs = state.from_game or state.between_weeks or state.heirlooms
    return state.milestone.payout or (Payout(gold=shipped_ladder().payout.gold) if signs else None)


def gold_for_finishing(state: State) -> float:
    """The win's gold is lost with the rest."""
    goal = state.milestone
    return goal.weeks_left * goal.payout.gold_a_week if goal.payout and not goal.last else 0
