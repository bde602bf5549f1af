"""Fits the lookahead's weights by the cross-entropy method, and believes only what holds on unseen milestones."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
from rich.table import Table

from combotui.formats.base import InputError
from combotui.formats.weights import Weights
from combotui.lab.arena import Referee, Setup, referee, seeds_of
from combotui.lab.players import Arm
from combotui.planner.strategy import Strategy
from combotui.text import tables

# How far the first generation strays from each default.
SPREAD = {"potential_flat": 0.3, "potential_urgent": 0.3, "room_flat": 0.05, "room_urgent": 0.05, "reroll_below": 0.3}
ELITE_SHARE = 0.25
# One runaway milestone must not outweigh many near misses.
MARGIN_CAP = 100


@dataclass(frozen=True)
class Result:
    clears: int
    margin: float  # mean, in percentage points

    def beats(self, other: "Result") -> bool:
        """A visible gain: one more clear or a point of margin, and no loss in the other."""
        no_loss = self.clears >= other.clears and self.margin >= other.margin
        return no_loss and (self.clears > other.clears or self.margin >= other.margin + 1)


@dataclass(frozen=True)
class Fit:
    weights: Weights
    games: int
    fitted: tuple[Result, Result]  # the defaults' result, then that of the fitted weights
    held_out: tuple[Result, Result]


def games_played(games: int, generations: int, population: int) -> int:
    return games * (generations * population + 4)


def _results(play: Referee, trials: list[Weights], seeds: range, progress: Callable[[], object]) -> list[Result]:
    arms, scores = [Arm("trial", Strategy("lookahead", "mean", weights=weights)) for weights in trials], []
    for score in play([(arm, seed) for arm in arms for seed in seeds]):
        scores.append(score)
        progress()
    batches = [scores[start : start + len(seeds)] for start in range(0, len(scores), len(seeds))]
    return [Result(sum(s.clears for s in batch), fmean(min(s.margin, MARGIN_CAP) for s in batch)) for batch in batches]


def _weights(vector: np.ndarray) -> Weights:
    return Weights.model_validate(dict(zip(SPREAD, vector.round(4).tolist(), strict=True)))


def fit(
    setup: Setup,
    games: int,
    generations: int,
    population: int,
    seed: int = 0,
    workers: int | None = None,
    progress: Callable[[], object] = lambda: None,
) -> Fit:
    random, training, unseen = np.random.default_rng(seed), seeds_of("dev", games), seeds_of("dev", games, games)
    first_spread = np.array(list(SPREAD.values()))
    centre, spread = np.array([getattr(Weights(), name) for name in SPREAD]), first_spread
    with referee(setup, workers) as play:
        for _ in range(generations):
            vectors = random.normal(centre, spread, (population, len(centre)))
            results = _results(play, [_weights(vector) for vector in vectors], training, progress)
            fitness = np.array([100 * result.clears / games + result.margin for result in results])
            elite = vectors[np.argsort(-fitness, kind="stable")[: max(2, round(ELITE_SHARE * population))]]
            centre, spread = elite.mean(axis=0), np.maximum(elite.std(axis=0), first_spread / 5)
        pair = [Weights(), _weights(centre)]
        fitted, held_out = (_results(play, pair, seeds, progress) for seeds in (training, unseen))
    return Fit(pair[1], games, (fitted[0], fitted[1]), (held_out[0], held_out[1]))


def table(found: Fit) -> Table:
    made = tables.table(
        "Simulated milestones", ">Default clears", ">Fitted clears", ">Default margin", ">Fitted margin"
    )
    for name, pair in ("Fitted on", found.fitted), ("Held out", found.held_out):
        tables.add_row(made, name, *(f"{r.clears}/{found.games}" for r in pair), *(f"{r.margin:+.1f}%" for r in pair))
    made.caption = ", ".join(f"{name} {value:g}" for name, value in found.weights.model_dump().items())
    return made


def check_destination(out: Path) -> None:
    if out.exists() or not out.parent.is_dir():
        raise InputError(
            f"{out}: {'already exists' if out.exists() else 'its folder does not exist'}; name another with --out"
        )


def save_if_better(found: Fit, out: Path) -> str:
    if not found.held_out[1].beats(found.held_out[0]):
        return "No visible gain on the held-out milestones, so nothing was written."
    try:
        out.write_text(found.weights.model_dump_json(indent=2) + "\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"{out}: {error.strerror}") from error
    return f"Wrote {out}. It is used only when named with --weights."
