"""Means over games with their 95% intervals, and how true an arm's forecasts were."""

import math
from itertools import pairwise
from statistics import NormalDist, fmean, stdev

from combotui.formats.advice import Reach
from combotui.formats.report import Band, Difference, Mean, ReachCheck

BANDS = 5

Forecasts = list[tuple[int, str, Reach]]  # each with its milestone and phase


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


def _pooled(by_run: list[list[float]]) -> Mean:
    """A mean of each run's own mean would lean to the short runs, which are the unlucky ones."""
    count = max(1, sum(map(len, by_run)))
    mean = sum(map(sum, by_run)) / count
    spread = stdev([sum(figures) - mean * len(figures) for figures in by_run]) * math.sqrt(len(by_run)) / count
    return Mean(mean=mean, margin=_t_quantile(len(by_run) - 1) * spread)


def _drifts(forecasts: Forecasts, reached: int | None) -> list[float]:
    """Over each milestone's end. The last is to what the run reached, if that is known."""
    changes = [after.mean - before.mean for (stage, _, before), (then, _, after) in pairwise(forecasts) if then > stage]
    return changes if reached is None else [*changes, reached - forecasts[-1][2].mean]


def _shop_drifts(forecasts: Forecasts) -> list[float]:
    """From each door to the first week behind it."""
    firsts = {(stage, phase): reach.mean for stage, phase, reach in reversed(forecasts)}
    doors = (stage for stage, phase in firsts if phase == "door" and (stage, "choosing") in firsts)
    return [firsts[stage, "choosing"] - firsts[stage, "door"] for stage in doors]


def reach_check(played: list[tuple[Forecasts, int | None]]) -> ReachCheck | None:
    """From each run's forecasts, and what it reached.

    One that was given up counts as it was last forecast, since leaving out the best runs would lean the rest.
    """
    runs = [(said, round(said[-1][2].mean) if reached is None else reached) for said, reached in played if said]
    if len(runs) < 2:
        return None
    return ReachCheck(
        lean=_pooled([[reach.mean - reached for *_, reach in said] for said, reached in runs]),
        cover=_pooled([[reach.low <= reached <= reach.high for *_, reach in said] for said, reached in runs]),
        drift=_pooled([_drifts(said, reached) for said, reached in played if said]),
        door_drift=_pooled([_shop_drifts(said) for said, _ in runs]),
    )
