"""What a state says of the milestones to come and, where it is silent, the guess."""

from typing import NamedTuple

from combotui.formats.ladder import ENDLESS_GROWTH, shipped_ladder
from combotui.formats.state import Milestone, Payout, State

ASSUMED_MILESTONES = 3


class Later(NamedTuple):
    target: float
    weeks: int


def later_milestones(goal: Milestone) -> list[Later]:
    """After the last come the first endless rounds, if there are any."""
    ladder = shipped_ladder()
    weeks = max(ladder.weeks, goal.weeks_left)
    if goal.last:
        rounds = range(0 if goal.endless_target is None else ASSUMED_MILESTONES)
        return [Later((goal.endless_target or 0) * ENDLESS_GROWTH**n, weeks) for n in rounds]
    if goal.upcoming is not None:
        return [Later(one.target, one.weeks or weeks) for one in goal.upcoming]
    count = min(ASSUMED_MILESTONES, len(ladder.milestones) - (goal.index or 0))
    return [Later(goal.target * ladder.assumed_growth**n, weeks) for n in range(1, 1 + max(1, count))]


def payout_of(state: State) -> Payout | None:
    """None for a state with no sign of a shop. No week is given up for gold on a guess."""
    signs = state.from_game or state.between_weeks or state.heirlooms
    return state.milestone.payout or (Payout(gold=shipped_ladder().payout.gold) if signs else None)
