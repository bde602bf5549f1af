"""How far one candidate is ahead of another, as the forecasts after each would tell it.

The race judges every move at one size of board, so that more income never counts as worse. That overstates a gap,
since a smaller board grows faster and makes up part of it.
"""

from typing import NamedTuple

import numpy as np

from combotui.engine.world.layout import Floats
from combotui.planner.search.candidate import Candidate, paired_mean
from combotui.planner.search.evaluator import Evaluator

LEAST_SHARE = 0.25  # of the race's gap that stands, so that the move which won it stays ahead
SAMPLE = 32  # rollouts


class Margin(NamedTuple):
    """On each of the draws that both played."""

    reaches: Floats
    wins: Floats
    share: float  # of the race's gap in reach, that stands


def _change_at_its_own_size(evaluator: Evaluator, candidate: Candidate, leaves: float) -> Floats:
    """In reach, and in the chance of winning."""
    sample, setting = candidate.results[:SAMPLE], evaluator.setting
    if leaves == setting.leaves:
        return np.zeros(2)
    lasting = (evaluator.judge(sample, setting, leaves) - evaluator.judge(sample, setting))[:, 1:]
    return np.array([lasting.mean(axis=0).sum(), evaluator.wins_of(lasting).mean()])


def margin(evaluator: Evaluator, mine: Candidate, theirs: Candidate, draws: slice | None = None) -> Margin:
    """Over all the rollouts that both played, or only those `draws`."""
    draws, later = draws or slice(min(len(mine.results), len(theirs.results))), theirs.results["later"]
    raced = np.array([mine.reaches[draws] - theirs.reaches[draws], mine.wins[draws] - theirs.wins[draws]])
    made_up = _change_at_its_own_size(evaluator, mine, paired_mean(mine.results["later"], later))
    made_up -= _change_at_its_own_size(evaluator, theirs, float(later.mean()))
    gaps = raced.mean(axis=1)
    of_reach, of_wins = (1 + made_up / np.where(gaps, gaps, np.inf)).clip(LEAST_SHARE, 1)
    return Margin(of_reach * raced[0], of_wins * raced[1], float(of_reach))
