"""A candidate for the move, and what its rollouts came to."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from combotui.engine.rollout.job import RESULT, Results
from combotui.engine.world.layout import Floats
from combotui.formats.actions import CODES
from combotui.game.action import Action, OptionKey

# A difference in the chance of clearing that no score makes up for.
NEAR_TIE = 0.03
# And in the chance of winning, that no reach does.
MOST_RISKED = 0.01
# Below this chance, too few rollouts meet a quest to tell what its reward is worth.
SELDOM_MET = 0.05


def paired_mean(figures: Floats, others: Floats) -> float:
    """The mean of a candidate's figures, from another's mean and their difference on the same draws."""
    shared = min(len(figures), len(others))
    return float(others.mean() + (figures[:shared] - others[:shared]).mean())


def plays_of(rollouts: Results, option: OptionKey) -> NDArray[np.bool_]:
    """Which of each rollout's plays are of something that is held."""
    plays = rollouts["plays"]
    found: NDArray[np.bool_] = (plays["week"] > 0) & (plays["kind"] == CODES[option[0]]) & (plays["slot"] == option[1])
    return found


def played_in(rollouts: Results, option: OptionKey) -> tuple[float, float]:
    """The weeks within which most rollouts play something that is held, and the share of them that do. inf is never."""
    weeks = np.where(plays_of(rollouts, option), rollouts["plays"]["week"] - 1, np.inf).min(axis=1)
    week = float(np.sort(weeks)[len(weeks) // 2])
    return week, float((np.isinf(weeks) if week == np.inf else weeks <= week).mean())


@dataclass(eq=False)
class Candidate:
    """Rollout n of every candidate saw the same draws."""

    actions: tuple[Action, ...]
    outcomes: tuple[
        tuple[Action, ...], ...
    ] = ()  # where those lead to something unseen: lines that rollouts take in turn
    first: int = 0  # the number of its first rollout
    results: Results = field(default_factory=lambda: np.empty(0, RESULT))
    worths: Floats = field(default_factory=lambda: np.empty(0))
    wins: Floats = field(default_factory=lambda: np.empty(0))  # the chance of winning the run
    reaches: Floats = field(default_factory=lambda: np.empty(0))  # the milestones that it goes on to clear
    lasting: Floats | float = 0.0  # the sum of its rollouts' chances of lasting through this milestone, the next...

    def forget(self) -> None:
        """Its rollouts."""
        self.results, self.lasting = self.results[:0], 0.0
        self.worths = self.wins = self.reaches = np.empty(0)

    @property
    def action(self) -> Action:
        return self.actions[0]

    @property
    def option(self) -> OptionKey:
        """What it is the candidate of: the purchase, if a sale or a use only makes room for one."""
        return next((action for action in self.actions if action.kind == "buy"), self.action).option

    @property
    def cleared(self) -> Floats:
        cleared: Floats = np.isfinite(self.results["clear_week"]).astype(float)
        return cleared

    @property
    def chance(self) -> float:
        return float(self.cleared.mean())

    @property
    def meets_quest(self) -> float:
        return round(float(self.results["met_quest"].sum()) / max(1, len(self.results)), 6)

    @property
    def never_failed(self) -> bool:
        return bool(self.results["survived"].all())

    def lead(self, other: "Candidate", first: int = 0) -> tuple[float, float]:
        """How far it is ahead over the rollouts that both played, and the standard error of that."""
        shared = min(len(self.worths), len(other.worths))
        differences = self.worths[first:shared] - other.worths[first:shared]
        # Sums taken in another order differ in their last digits, which must not break a tie.
        differences[abs(differences) <= 1e-11 * abs(other.worths[first:shared])] = 0.0
        return float(differences.mean()), float(differences.std(ddof=1) / np.sqrt(len(differences)))

    def is_level_with(self, other: "Candidate") -> bool:
        lead, error = self.lead(other)
        return abs(lead) <= 2 * error

    def clears_less(self, other: "Candidate") -> bool:
        """Whether it gets through the milestone clearly less often, over the rollouts that both played."""
        shared = min(len(self.results), len(other.results))
        losses = other.results["survived"][:shared] - self.results["survived"][:shared]
        # No score makes up for any risk to what has never failed.
        return bool(losses.mean() > (0 if other.never_failed else max(NEAR_TIE, losses.std() / np.sqrt(shared))))

    def wins_less(self, other: "Candidate") -> bool:
        shared = min(len(self.wins), len(other.wins))
        return bool((other.wins[:shared] - self.wins[:shared]).mean() > MOST_RISKED)
