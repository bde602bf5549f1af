"""The review of a run: what `review --json` prints."""

from pydantic import model_validator

from combotui.formats import _from_text
from combotui.formats._phrases import Deed
from combotui.formats.base import Model, Text
from combotui.formats.state import Milestone

WITHIN_NOISE = "no loss beyond the noise"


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
    played_as: Deed | None = None
    advised_as: Deed | None = None
    within_noise: bool = False

    _upgrade = model_validator(mode="before")(_from_text.with_review_deeds)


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


class Review(Model):
    simulated: bool
    moves: tuple[ReviewedMove, ...]
    milestones: tuple[ReviewedMilestone, ...]
    abandoned_steps: int = 0
    skipped: tuple[Text, ...] = ()


def milestone_name(milestone: Milestone) -> str:
    return milestone.name or ("Milestone" if milestone.index is None else f"Milestone {milestone.index}")
