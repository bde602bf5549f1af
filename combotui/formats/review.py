"""The review of a run: what `review --json` prints."""

from typing import Literal

from pydantic import model_validator

from combotui.formats import migrations
from combotui.formats.base import Model, Text
from combotui.formats.phrases import NamedAction
from combotui.formats.state import Milestone, Spot

WITHIN_NOISE = "no loss beyond the noise"
NOTHING = "nothing"
GAP = "weeks went by unseen"


Grade = Literal["inaccuracy", "mistake", "blunder"]
# The least chance lost for each, or the least reach; and its mark.
_GRADES: dict[Grade, tuple[float, float, str]] = {
    "blunder": (0.2, 1.0, "X"),
    "mistake": (0.1, 0.5, "!"),
    "inaccuracy": (0.04, 0.2, "?"),
}


class Rated(Model):
    """A move against the search's own. A loss that is within the noise is zero."""

    chance: float | None = None  # before the move, with the best play. None when not rated.
    chance_lost: float | None = None
    reach: float | None = None  # likewise, where the later targets are known
    reach_lost: float | None = None
    luck: float = 0  # what the cards on offer and the last week's dice had added to the chance
    reach_luck: float = 0
    grade: Grade | None = None
    better: NamedAction | None = None  # of a graded move: the search's own, its tiles and its reason
    better_tiles: tuple[Spot, ...] = ()
    why: Text | None = None

    @property
    def mark(self) -> str:
        return _GRADES[self.grade][2] if self.grade else ""

    @property
    def cost(self) -> float:
        """In blunders."""
        return max((self.chance_lost or 0) / _GRADES["blunder"][0], (self.reach_lost or 0) / _GRADES["blunder"][1])

    @property
    def gave_up(self) -> str:
        """The chance, if that is enough for its grade."""
        chance, reach = self.chance_lost or 0, self.reach_lost or 0
        if reach >= 0.005 and (self.grade != grade_of(chance, 0) or chance < _GRADES["inaccuracy"][0]):
            return f"{reach:.2f} milestones of reach"
        return f"{100 * chance:.0f} point{'s' * (chance >= 0.015)} of chance" if chance > 0.005 else NOTHING


class Rating(Rated):
    for_the_run: bool  # its chance is, or else for the milestone


def grade_of(chance_lost: float, reach_lost: float) -> Grade | None:
    return next(
        (name for name, (chance, reach, _) in _GRADES.items() if chance_lost >= chance or reach_lost >= reach), None
    )


class ReviewedMove(Rated):
    step: int  # the frame on which it was chosen
    milestone: Text
    weeks_left: int
    played: Text
    played_where: Text | None
    advised: Text
    advised_where: Text | None
    lost: float | None  # None when not rated
    remark: Text | None = None
    costly: bool = False
    played_as: NamedAction | None = None
    advised_as: NamedAction | None = None
    within_noise: bool = False
    as_advised: bool = False
    unsearched: bool = False  # the advice that it met was still provisional
    played_tiles: tuple[Spot, ...] = ()
    phase: Text = "choosing"  # of the state on which it was chosen
    gap: bool = False  # it stands for all that was played before the next state

    _upgrade = model_validator(mode="before")(migrations.with_review_deeds)

    @property
    def better_is(self) -> str:
        if not self.as_advised:
            return "Better"
        advice, look = ("first advice", "the search") if self.unsearched else ("advice", "a second look")
        return f"That was the {advice}, but {look} prefers"


class Earner(Model):
    label: Text
    points: float


class ReviewedMilestone(Model):
    name: Text
    target: float
    score: float
    finished: bool  # False when no state shows its final score
    margin: float
    lost: float
    rerolls_unspent: int
    earners: tuple[Earner, ...]  # its points, shared out by the model
    predicted: float  # over the weeks that could be checked
    actual: float
    weeks_checked: int
    chance_lost: float = 0
    reach_lost: float = 0


class Review(Model):
    simulated: bool
    moves: tuple[ReviewedMove, ...]
    milestones: tuple[ReviewedMilestone, ...]
    abandoned_steps: int = 0
    skipped: tuple[Text, ...] = ()
    chance_of: Literal["run", "milestone"] = "milestone"  # what the moves' chances are of winning
    by_reach: bool = False  # the run has endless rounds, so its verdict and its chart go by reach
    verdict: tuple[Text, ...] = ()


def milestone_name(milestone: Milestone) -> str:
    return milestone.name or ("Milestone" if milestone.index is None else f"Milestone {milestone.index}")
