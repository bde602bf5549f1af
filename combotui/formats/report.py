"""The report of an arena match: what `arena --json` prints."""

from typing import Literal

from pydantic import Field

from combotui.formats.base import Model


class Difference(Model):
    a: float
    b: float
    difference: float
    low: float
    high: float


class Band(Model):
    """The decisions whose chance fell in one fifth of the scale."""

    said: float
    happened: float
    margin: float  # of the 95% interval on the difference between those
    decisions: int
    games: int


class Mean(Model):
    """With the margin of its 95% interval, which is taken over runs."""

    mean: float
    margin: float


class ReachCheck(Model):
    """How true the forecasts of reach were."""

    lean: Mean  # their mean, less what the run then reached
    cover: Mean  # how often that lay in their range
    drift: Mean  # their change over a milestone's end
    door_drift: Mean  # and from the shop's door to the first week


class Side(Model):
    arm: str
    illegal_moves: int
    given_up: int = 0  # runs
    rerolls: float
    calibration_error: float | None  # percentage points; only an arm that gives a chance has one
    calibration: tuple[tuple[float, float, int], ...]  # chance given, share cleared, count
    milestone_bands: tuple[Band, ...] = ()
    run_bands: tuple[Band, ...] = ()
    reach: ReachCheck | None = None
    actions: dict[str, float] = Field(default_factory=dict)  # in a game, on average


class Report(Model):
    version: str
    rules_hash: str
    simulated: Literal[True] = True
    model: str
    mode: str
    size: tuple[int, int]
    seed_set: str
    seeds: tuple[int, int]  # first and last
    a: Side
    b: Side
    clears: Difference
    margin: Difference
    score: Difference
    chose_differently: float
    wins: Difference | None = None
    rank: int | None = None
