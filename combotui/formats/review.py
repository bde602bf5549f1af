"""The review of a run: what `review --json` prints."""

from typing import Literal

from pydantic import model_validator

from combotui.formats import migrations
from combotui.formats.base import Model, Text
from combotui.formats.phrases import NamedAction
from combotui.formats.state import Milestone, Spot

WITHIN_NOISE = "no loss beyond the noise"
GAP = "weeks went by unseen"


Grade = Literal["inaccuracy", "mistake", "blunder"]
# The least chance lost for each, and its mark.
_GRADES: dict[Grade, tuple[float, str]] = {"blunder": (0.2, "X"), "mistake": (0.1, "!"), "inaccuracy": (0.04, "?")}
_SURE = 1.5  # standard errors


class Rating(Model):
    lost: float
    error: float = 0
    chance: float  # with the best move
    for_the_run: bool  # or else for the milestone
    better: NamedAction | None = None
    better_tiles: tuple[Spot, ...] = ()
    why: Text | None = None

    @property
    def grade(self) -> Grade | None:
        graded = (grade for grade, (least, _) in _GRADES.items() if self.lost >= max(least, _SURE * self.error))
        return next(graded, None)


class ReviewedMove(Model):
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
    chance_lost: float | None = None  # None when not rated
    chance: float | None = None  # before the move, with the best play
    grade: Grade | None = None
    as_advised: bool = False
    played_tiles: tuple[Spot, ...] = ()
    better: NamedAction | None = None  # of a graded move: the search's own, its tiles and its reason
    better_tiles: tuple[Spot, ...] = ()
    why: Text | None = None
    gap: bool = False  # it stands for all that was played before the next state

    _upgrade = model_validator(mode="before")(migrations.with_review_deeds)

    @property
    def mark(self) -> str:
        return _GRADES[self.grade][1] if self.grade else ""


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
    earners: tuple[Earner, ...]  # by the model's estimate
    predicted: float  # over the weeks that could be checked
    actual: float
    weeks_checked: int
    chance_lost: float = 0


class Review(Model):
    simulated: bool
    moves: tuple[ReviewedMove, ...]
    milestones: tuple[ReviewedMilestone, ...]
    abandoned_steps: int = 0
    skipped: tuple[Text, ...] = ()
    chance_of: Literal["run", "milestone"] = "milestone"  # what the moves' chances are of winning
    verdict: tuple[Text, ...] = ()


def milestone_name(milestone: Milestone) -> str:
    return milestone.name or ("Milestone" if milestone.index is None else f"Milestone {milestone.index}")
