"""`combotui train --value`: generations of self-play, each by the best value so far."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from rich.table import Table

from combotui.engine.world.layout import FloatRows
from combotui.formats.base import InputError
from combotui.formats.value import Value
from combotui.lab.arena import Score, Setup, referee, seeds_of
from combotui.lab.players import Arm
from combotui.lab.value_fit import examples_of, fit_value, lasting, loss, outcomes
from combotui.text import tables

# Most runs stop early, and show what guilds, gold and counters are worth. One in so many is played to its end, and one
# is searched throughout. Each of those takes about ten times as long.
LONG_RUNS, SEARCHED_RUNS = 11, 37
SHORT_MILESTONES, SEARCHED_MILESTONES = 5, 7
HELD_OUT = 5  # one in so many
BANDS = 10


class Generation(NamedTuple):
    value: Value  # the best so far
    runs: int  # in all
    losses: tuple[float, float]  # on those held out: the last value's, and the new fit's
    said: FloatRows  # the fit's chances of their lasting through each later milestone
    lasted: FloatRows

    @property
    def is_adopted(self) -> bool:
        return self.losses[1] < self.losses[0]


def arm_for(value: Value, number: int) -> Arm:
    searched = number % SEARCHED_RUNS == SEARCHED_RUNS - 1
    arm = Arm.parse("search:effort=40" if searched else "search:effort=30,quick=on")
    most = SEARCHED_MILESTONES if searched else math.inf if number % LONG_RUNS == 0 else SHORT_MILESTONES
    return replace(arm, strategy=replace(arm.strategy, value=value), most_milestones=most)


def next_generation(value: Value, earlier: list[Score], newest: list[Score]) -> Generation:
    """The fit takes over only if it does better on runs that neither has seen. It then learns from those too."""
    taught, held_out = [score for n, score in enumerate(newest) if n % HELD_OUT != 1], newest[1::HELD_OUT]
    if not all(any(score.clears for score in some) for some in (taught, held_out)):
        raise InputError("too few of the runs cleared a milestone to fit on and to test on; raise --games")

    def fit(some: list[Score]) -> Value:
        return fit_value(examples_of(earlier + some), examples_of(some), value)

    fitted, tested = fit(taught), examples_of(held_out)
    # Neither may be judged by its own forecasts alone.
    lasted = (outcomes(value, tested) + outcomes(fitted, tested)) / 2
    losses = loss(value, tested, lasted), loss(fitted, tested, lasted)
    found = Generation(value, len(earlier + newest), losses, lasting(fitted, tested), lasted)
    if not found.is_adopted:
        return found
    counts = {"runs": found.runs, "generations": value.generations + 1}
    return found._replace(value=fit(newest).model_copy(update=counts))


def train(
    setup: Setup,
    value: Value,
    games: int,
    generations: int,
    seed: int,
    workers: int | None,
    progress: Callable[[], object],
) -> list[Generation]:
    scores, found = list[Score](), list[Generation]()
    setup = replace(setup, milestones=9, endless=True, varied=True)
    with referee(setup, workers) as play:
        for _ in range(generations):
            seeds, newest = seeds_of("dev", games, seed + len(scores)), []
            for score in play([(arm_for(value, number), number) for number in seeds]):
                newest.append(score)
                progress()
            found.append(next_generation(value, scores, newest))
            value, scores = found[-1].value, scores + newest
    return found


def table(found: list[Generation]) -> Table:
    made = tables.table("Generation", ">Simulated runs", ">Held-out loss before", ">Of the fit", "Adopted")
    for number, one in enumerate(found, 1):
        losses = (f"{figure:.3f}" for figure in one.losses)
        tables.add_row(made, str(number), str(one.runs), *losses, "yes" if one.is_adopted else "no")
    return made


def plot(found: list[Generation], path: Path) -> None:
    figure = Figure((9, 4), layout="constrained")
    losses, calibration = figure.subplots(1, 2)
    losses.plot([one.runs for one in found], [one.losses for one in found], "o-", label=["before", "the fit"])
    losses.set(title="Held-out log loss", xlabel="simulated runs so far")
    losses.legend()
    known = ~np.isnan(found[-1].lasted)
    said, happened = found[-1].said[known], found[-1].lasted[known]
    bands = np.minimum(BANDS - 1, (said * BANDS).astype(int))
    calibration.plot((0, 1), (0, 1), ":", color="grey")
    calibration.plot(*([figures[bands == n].mean() for n in np.unique(bands)] for figures in (said, happened)), "o-")
    calibration.set(title="Lasting through a later milestone", xlabel="chance given", ylabel="share that did")
    figure.savefig(path, dpi=110)
