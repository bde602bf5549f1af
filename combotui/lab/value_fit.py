"""Fits the value of a position to what became of self-played runs.

Each milestone ahead has a fit of its own, to a blend of what the run went on to score and of what the fit before it
forecasts from one milestone later. That is TD(λ), and lets short runs teach long forecasts.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import optimize

from combotui.engine.world.layout import FloatRows, Floats, Ints
from combotui.formats.value import HORIZON, Luck, Term, Value
from combotui.lab.arena import Score
from combotui.planner.features import CIRCUMSTANCES, FACTORS, INCOMES, factors, incomes
from combotui.planner.value import ValueInput, chances, distances, middles, weekly_points, weights_of, with_extra_weeks

TRACE = 0.6  # λ
KEPT_A_MILESTONE = 4  # of its decisions, besides the last
# A generation's weights are expected within this share of the last one's, since play that follows a wild fit would
# teach the next nothing. Those of a run's circumstances rank no move, so they are held less tightly.
STEP, LEAST_STEP, CIRCUMSTANCE_STEP = 0.25, 0.005, 0.15
# Of the logarithm of the next milestone's points, and the power of the milestones ahead by which that grows
NOISE, NOISE_POWER = 0.4, 0.7
LUCK_ROUNDS = 3  # each with the last one's forecasts for the runs that were given up
LUCK_STEP = 0.2  # the distance from the last generation's figures within which they are expected
# The rest are sizes.
LUCK_BOUNDS = dict.fromkeys(("shift", "drift", "ageing", "opening"), (-1, 1)) | {"takeoff": (0, 4)}
LEAST_INCOME = 1e-3  # as a weight


class Examples(NamedTuple):
    """A row for each decision that is kept."""

    incomes: FloatRows
    factors: FloatRows
    extra_weeks: Floats
    targets: FloatRows  # by milestones ahead
    weeks: FloatRows
    shares: Floats  # of its milestone's evidence
    points: Floats  # the logarithm of the next milestone's weekly points, or NaN if it was not played
    follower: Ints  # the row of that milestone's last decision
    lasted: FloatRows  # through each milestone ahead; NaN once the run is given up, or if this one was lost
    watched: FloatRows  # NaN for those that it was not to be played for, however it went, and else 1
    ending: Ints  # the row of the run's last decision
    left: Ints  # the milestones between this one and that


def _padded(figures: Floats, filler: float) -> Floats:
    return np.pad(figures.astype(float), (0, HORIZON - len(figures)), constant_values=filler)


def _kept(score: Score) -> dict[int, list[ValueInput]]:
    by_stage: dict[int, list[ValueInput]] = {}
    for stage, value_input in score.log.value_inputs:
        by_stage.setdefault(stage, []).append(value_input)
    places = {stage: np.linspace(0, len(seen) - 1, KEPT_A_MILESTONE + 1).round() for stage, seen in by_stage.items()}
    return {stage: [by_stage[stage][int(n)] for n in np.unique(chosen)] for stage, chosen in places.items()}


def examples_of(scores: Iterable[Score]) -> Examples:
    rows: list[tuple[object, ...]] = []
    for score in scores:
        kept = _kept(score)
        lasts = dict(zip(kept, len(rows) - 1 + np.cumsum([len(some) for some in kept.values()]), strict=True))
        for stage, some in kept.items():
            played = stage + 1 < len(score.weekly) and stage + 1 in lasts and score.weekly[stage + 1] > 0
            points, later = np.log(score.weekly[stage + 1]) if played else np.nan, stage + 1 + np.arange(HORIZON)
            lasted = np.where(later < score.clears, 1.0, np.nan if score.given_up else 0)
            lasted[:] = lasted if stage < score.clears else np.nan
            watched = np.where(later < score.most_milestones, 1.0, np.nan)
            rows += [
                (
                    incomes(setting, position)[0], factors(setting, position)[0], position["extra_weeks"][0],
                    _padded(setting.targets, 1e300), _padded(setting.weeks, 1), 1 / len(some), points,
                    lasts.get(stage + 1, 0), lasted, watched, lasts[max(lasts)], max(lasts) - stage,
                )
                for setting, position in some
            ]  # fmt: skip
    return Examples(*map(np.array, zip(*rows, strict=True)))


def _forecasts(added: FloatRows, multiplied: FloatRows, weights: Floats) -> Floats:
    found: Floats = np.log(added @ np.exp(weights[: len(INCOMES)])) + multiplied @ weights[len(INCOMES) :]
    return found


def _fit_one(seen: Examples, aims: Floats, prior: Floats, ahead: int) -> Floats:
    """The logarithms of the incomes' weights, and then the factors' weights."""
    count, rows = len(INCOMES), ~np.isnan(aims)
    added, multiplied, trust = (
        seen.incomes[rows],
        seen.factors[rows],
        np.sqrt(seen.shares[rows]) / (NOISE * ahead**NOISE_POWER),
    )
    bounds = np.array([(np.log(LEAST_INCOME), np.inf)] * count + [*FACTORS.values()])
    if ahead > 1:  # what falls due in the next milestone says nothing of later ones
        bounds[[INCOMES.index("pay"), INCOMES.index("paid")], 1] = np.log(2 * LEAST_INCOME)
    spreads = np.append(np.full(count, STEP), np.maximum(LEAST_STEP, STEP * abs(prior[count:])))
    spreads[-len(CIRCUMSTANCES) :] = CIRCUMSTANCE_STEP * ahead**NOISE_POWER
    # Few runs are played by the search throughout, and all of a run's decisions share its luck.
    spreads[count + [*FACTORS].index("quick")] /= 10

    def misses(weights: Floats) -> Floats:
        return np.concatenate(
            [trust * (_forecasts(added, multiplied, weights) - aims[rows]), (weights - prior) / spreads]
        )

    def slopes(weights: Floats) -> FloatRows:
        parts = added * np.exp(weights[:count])
        by_row = np.hstack([parts / parts.sum(axis=1, keepdims=True), multiplied])
        return np.vstack([trust[:, None] * by_row, np.diag(1 / spreads)])

    def robust(squares: Floats) -> FloatRows:
        """A run that takes off counts for less than its square. The prior's residuals, which come last, do not."""
        softness = np.append(np.ones(len(added)), np.full(len(prior), 1e-6))
        root = np.sqrt(1 + softness * squares)
        return np.array([2 * (root - 1) / softness, 1 / root, -softness / root**3 / 2])

    found: Floats = optimize.least_squares(misses, prior.clip(*bounds.T), slopes, bounds.T, loss=robust, ftol=1e-5).x
    return found


def _fit_points(seen: Examples, start: Value) -> Value:
    by_income, by_factor = weights_of(start)
    count, aims, fits = len(INCOMES), seen.points, []
    for ahead, prior in enumerate(np.vstack([np.log(by_income), by_factor]).T, 1):
        fits.append(weights := _fit_one(seen, aims, prior, ahead))
        forecasts = _forecasts(seen.incomes, seen.factors, weights)
        blend = np.where(np.isnan(aims), forecasts, TRACE * aims + (1 - TRACE) * forecasts)
        aims = np.where(np.isnan(seen.points), np.nan, blend[seen.follower])
    columns = np.array(fits).T
    columns[:count] = np.exp(columns[:count])
    terms = [
        Term(name=name, weights=tuple(float(f"{weight:.4g}") for weight in column))
        for name, column in zip([*INCOMES, *FACTORS], columns, strict=True)
    ]
    return Value(incomes=tuple(terms[:count]), factors=tuple(terms[count:]))


def lasting(value: Value, seen: Examples, points: FloatRows | None = None) -> FloatRows:
    points = weekly_points(value, seen.incomes, seen.factors) if points is None else points
    ahead, weeks = distances(seen.factors, HORIZON), with_extra_weeks(value.luck, seen.weeks, seen.extra_weeks)
    lead = middles(value.luck, points, ahead, seen.factors) + np.log(weeks / seen.targets)
    return chances(value.luck, lead, ahead, seen.factors)


def outcomes(value: Value, seen: Examples, points: FloatRows | None = None) -> FloatRows:
    """A run that was given up as too slow goes on as forecast at its end, since the best must not be left out."""
    ahead = (np.arange(HORIZON) - seen.left[:, None]).clip(0)
    onwards = lasting(value, seen, points)[seen.ending[:, None], ahead]
    return seen.watched * np.where(np.isnan(seen.lasted) & (seen.left > 0)[:, None], onwards, seen.lasted)


def loss(value: Value, seen: Examples, lasted: FloatRows, points: FloatRows | None = None) -> float:
    """The log loss of its chances of lasting, summed over the milestones ahead, of which the nearer count for more."""
    said = lasting(value, seen, points).clip(1e-4, 1 - 1e-4)
    misses = -lasted * np.log(said) - (1 - lasted) * np.log(1 - said)
    return float(np.average(np.nansum(misses / np.arange(1, HORIZON + 1), axis=1), weights=seen.shares))


def _fit_luck(seen: Examples, value: Value, start: Luck) -> Value:
    points, guesses = weekly_points(value, seen.incomes, seen.factors), start.model_dump()
    prior, runs = np.array([*guesses.values()]), len(np.unique(seen.ending))

    def with_luck(figures: Floats) -> Value:
        return value.model_copy(update={"luck": Luck(**dict(zip(guesses, figures.tolist(), strict=True)))})

    def cost(figures: Floats, lasted: FloatRows) -> float:
        strayed = float(np.square((figures - prior) / LUCK_STEP).sum())
        return loss(with_luck(figures), seen, lasted, points) + strayed / 2 / runs

    figures, bounds = prior, [LUCK_BOUNDS.get(name, (0.05, 4)) for name in guesses]
    for _ in range(LUCK_ROUNDS):
        lasted = outcomes(with_luck(figures), seen, points)
        figures = optimize.minimize(cost, figures, (lasted,), bounds=bounds, tol=1e-5).x
    return with_luck(figures.round(4))


def fit_value(seen: Examples, newest: Examples, start: Value) -> Value:
    """Where the runs say little, it stays near `start`.

    Luck is fitted to the newest runs alone. The earlier were played by weaker values, and would set the forecast low.
    """
    return _fit_luck(newest, _fit_points(seen, start), start.luck)
