"""The report of an arena match: what `arena --json` prints."""

from typing import Literal

from combotui.formats.base import Model


class Difference(Model):
    a: float
    b: float
    difference: float
    low: float
    high: float


class Side(Model):
    arm: str
    illegal_moves: int
    rerolls: float
    calibration_error: float | None  # percentage points; only an arm that gives a chance has one
    calibration: tuple[tuple[float, float, int], ...]  # chance given, share cleared, count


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
