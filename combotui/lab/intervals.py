"""Means over games with their 95% intervals, and how true an arm's forecasts were."""

import math
from itertools import pairwise
from statistics import NormalDist, fmean, stdev

from combotui.formats.advice import Reach
from combotui.formats.report import Band, Difference, Mean, ReachCheck

BANDS = 5


def _t_quantile(freedom: int) -> float:
    """Student's 97.5% point: exact up to 4 degrees of freedom, then by its series in 1 / freedom."""
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    z = NormalDist().inv_cdf(0.975)
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)


def paired(a: list[float], b: list[float]) -> Difference:
    differences = [x - y for x, y in zip(a, b, strict=True)]
    mean = fmean(differences)
    error = _t_quantile(len(a) - 1) * stdev(differences) / math.sqrt(len(a))
    return Difference(a=fmean(a), b=fmean(b), difference=mean, low=mean - error, high=mean + error)


def calibration(forecasts: list[list[tuple[float, bool]]]) -> list[Band]:
    """From each game's chances and outcomes. A game's decisions share their outcome, so it is games that vary."""
    bands = []
    for band in range(BANDS):
        games = [[(c, won) for c, won in game if min(BANDS - 1, int(c * BANDS)) == band] for game in forecasts]
        if not (games := [game for game in games if game]):
            continue
        count = sum(map(len, games))
        said, seen = (sum(pair[n] for game in games for pair in game) / count for n in (0, 1))
        misses = [sum(won - chance - (seen - said) for chance, won in game) for game in games]
        spread = math.sqrt(sum(miss**2 for miss in misses) * len(games) / max(1, len(games) - 1)) / count
        # Games that all ended alike show no spread, which says little if they are few.
        margin = min(1.0, max(_t_quantile(max(1, len(games) - 1)) * spread, 1 / len(games)))
        bands.append(Band(said=said, happened=seen, margin=margin, decisions=count, games=len(games)))
    return bands


def _mean(figures: list[float]) -> Mean:
    found = paired(figures, [0.0] * len(figures))
    return Mean(mean=found.difference, margin=found.high - found.difference)


def reach_check(runs: list[tuple[list[tuple[int, str, Reach]], int]]) -> ReachCheck | None:
    """From each run's forecasts, with their milestones and phases, and what it reached."""
    rows = []
    for forecasts, reached in (run for run in runs if run[0]):
        changes = [(a, b[0] > a[0], b[2].mean - a[2].mean) for a, b in pairwise(forecasts)]
        rows.append(
            (
                fmean(reach.mean for *_, reach in forecasts) - reached,
                fmean(reach.low <= reached <= reach.high for *_, reach in forecasts),
                fmean([change for _, ended, change in changes if ended] or [0]),
                fmean([change for before, _, change in changes if before[1] == "door"] or [0]),
            )
        )
    means = [_mean([*column]) for column in zip(*rows, strict=True)] if len(rows) > 1 else []
    return ReachCheck(**dict(zip(ReachCheck.model_fields, means, strict=True))) if means else None
