"""`combotui train --value`: fits the value of a position to what became of self-played runs."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rich.table import Table

from combotui.formats.base import InputError
from combotui.formats.value import Value
from combotui.lab.arena import Score, Setup, referee, seeds_of
from combotui.lab.players import Arm
from combotui.planner.value import Figures, Positions, Setting, ValueInput, stages
from combotui.text import tables

EFFORT = 200
LENGTHS = 5, 9  # of the runs, in milestones
# A nine-milestone run takes so many times as long as one of five, so there are fewer of them.
LONG_RUN = 4
HELD_OUT = 5  # one run in so many
# Standard deviations of logarithms: a weight's about its guess, and a later income's about its forecast.
PRIOR_SPREAD, INCOME_SPREAD = 0.6, 0.35
# The forecasts of one run rest on one outcome, so they count for less than so many separate ones.
SHARED_EVIDENCE = 0.3
ROUNDS = 40


class Lessons(NamedTuple):
    """Positions with as many later milestones. Outcomes are by milestone and position, and NaN if never reached."""

    setting: Setting
    positions: Positions
    cleared: Figures
    incomes: Figures


class ValueFit(NamedTuple):
    value: Value
    runs: tuple[int, int]  # fitted on, and held out
    losses: dict[str, tuple[float, float]]  # on each of those, by whose they are


def _examples(score: Score) -> list[tuple[ValueInput, list[float], list[float]]]:
    """The position that each milestone left, in the setting of its first decision and in that of its last."""
    by_stage: dict[int, list[ValueInput]] = {}
    for stage, value_input in score.log.value_inputs:
        by_stage.setdefault(stage, []).append(value_input)
    left = {stage: seen[-1] for stage, seen in by_stage.items() if stage < score.clears}
    starts = {stage: max(0.0, float(one.position["pay"] / one.setting.weeks[0])) for stage, one in left.items()}
    examples = []
    for stage, last in left.items():
        later = range(stage + 1, stage + 1 + len(last.setting.targets))
        cleared = [float(n < score.clears) if n <= score.clears else np.nan for n in later]
        incomes = [np.nan, *(starts.get(n, np.nan) for n in later[:-1])]
        examples += [(ValueInput(one.setting, last.position), cleared, incomes) for one in (by_stage[stage][0], last)]
    return examples


def lessons(scores: list[Score]) -> list[Lessons]:
    examples, found = [example for score in scores for example in _examples(score)], []
    for count in {len(cleared) for _, cleared, _ in examples}:
        seen, cleared, incomes = zip(*(example for example in examples if len(example[1]) == count), strict=True)
        setting = Setting(*(np.array(field, float).T for field in zip(*(one.setting for one in seen), strict=True)))
        found.append(
            Lessons(setting, np.array([one.position for one in seen]), np.array(cleared).T, np.array(incomes).T)
        )
    return found


def _misses(value: Value, taught: list[Lessons]) -> tuple[Figures, Figures]:
    """The log loss of each forecast of a clear, and the error in the logarithm of each forecast income."""
    losses, errors = [np.empty(0)], [np.empty(0)]
    for setting, positions, cleared, incomes in taught:
        for stage, outcome, income in zip(stages(value, setting, positions), cleared, incomes, strict=True):
            losses.append(-np.log(1e-3 + 0.999 * abs(1 - outcome - stage.chance))[~np.isnan(outcome)])
            errors.append(np.log((stage.income + 1) / (income + 1))[~np.isnan(income)])
    return np.concatenate(losses).clip(0), np.concatenate(errors)


def fit_value(taught: list[Lessons]) -> Value:
    """The likeliest weights, by damped Gauss-Newton steps on their logarithms."""
    guesses = Value().model_dump()
    start = np.log(list(guesses.values()))

    def value_at(logs: Figures) -> Value:
        return Value.model_construct(None, **dict(zip(guesses, np.exp(logs).tolist(), strict=True)))

    def residuals(logs: Figures) -> Figures:
        losses, errors = _misses(value_at(logs), taught)
        # The square root makes a gross error in income count for less.
        evidence = np.concatenate([np.sqrt(2 * losses), errors / np.sqrt(1 + abs(errors)) / INCOME_SPREAD])
        return np.concatenate([SHARED_EVIDENCE**0.5 * evidence, (logs - start) / PRIOR_SPREAD])

    logs, damping = start, 1.0
    for _ in range(ROUNDS):
        here = residuals(logs)
        slopes = np.array([(residuals(logs + step) - here) / 1e-5 for step in 1e-5 * np.eye(len(logs))])
        tried = logs - np.linalg.solve(slopes @ slopes.T + damping * np.eye(len(logs)), slopes @ here)
        better = (residuals(tried) ** 2).sum() < (here**2).sum()
        logs, damping = (tried, damping / 3) if better else (logs, damping * 8)
    return Value.model_validate({name: float(f"{w:.3g}") for name, w in value_at(logs).model_dump().items()})


def runs_played(games: int) -> tuple[int, int]:
    """Of each length."""
    return games, max(1, games // LONG_RUN)


def self_play(setup: Setup, games: int, seed: int, workers: int | None, progress: Callable[[], object]) -> list[Score]:
    scores, arm = list[Score](), Arm.parse(f"search:effort={EFFORT}")
    for milestones, count in zip(LENGTHS, runs_played(games), strict=True):
        with referee(replace(setup, milestones=milestones, varied=True), workers) as play:
            for score in play([(arm, n) for n in seeds_of("dev", count, seed + len(scores))]):
                scores.append(score)
                progress()
    return scores


def fit(scores: list[Score]) -> ValueFit:
    halves = [[s for n, s in enumerate(scores) if (n % HELD_OUT == 1) == held_out] for held_out in (False, True)]
    taught, tested = map(lessons, halves)
    if not (taught and tested):
        raise InputError("too few of the runs cleared a milestone to fit on and to test on; raise --games")
    value = fit_value(taught)
    losses = {
        name: (float(_misses(one, taught)[0].mean()), float(_misses(one, tested)[0].mean()))
        for name, one in (("The guesses", Value()), ("The fit", value))
    }
    return ValueFit(value, (len(halves[0]), len(halves[1])), losses)


def table(found: ValueFit) -> Table:
    made = tables.table("Log loss, simulated", f">Fitted on {found.runs[0]} runs", f">{found.runs[1]} held out")
    for name, losses in found.losses.items():
        tables.add_row(made, name, *(f"{loss:.3f}" for loss in losses))
    return made
