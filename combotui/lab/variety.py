"""Runs that each have points, targets and counters of their own, so that a fit learns none of them by heart."""

from itertools import starmap

import numpy as np

from combotui.formats.ladder import Ladder, Rung
from combotui.formats.rules import Piece, Rules

# Standard deviations of logarithms.
POINTS_SPREAD, LEVEL_SPREAD, TARGET_SPREAD = 0.25, 0.4, 0.1
# The most that a target's logarithm gains with each milestone. The game's own loses too few runs to learn from.
STEEPEST = 0.6
_RATES = "tag_scores", "category_scores", "rarity_scores", "tile_type_scores"


def _repriced(piece: Piece, factor: float) -> Piece:
    rates = {name: {key: round(rate * factor) for key, rate in getattr(piece, name).items()} for name in _RATES}
    return piece.model_copy(update=rates | {"self_score": round(piece.self_score * factor)})


def varied_rules(rules: Rules, seed: int) -> Rules:
    factors = np.random.default_rng([seed, 0]).lognormal(0, POINTS_SPREAD, len(rules.pieces)).tolist()
    return rules.model_copy(update={"pieces": tuple(map(_repriced, rules.pieces, factors))})


def varied_ladder(ladder: Ladder, seed: int) -> Ladder:
    random = np.random.default_rng([seed, 1])
    level, climb = random.normal(0, LEVEL_SPREAD), random.uniform(0, STEEPEST)

    def moved(stage: int, rung: Rung) -> Rung:
        factor = random.lognormal(level + climb * stage, TARGET_SPREAD)
        return rung.model_copy(update={"targets": tuple(round(target * factor) for target in rung.targets)})

    counters = {"rerolls": int(random.integers(0, 7)), "removes": int(random.integers(0, 4))}
    changes = {
        "milestones": tuple(starmap(moved, enumerate(ladder.milestones))),
        "start": ladder.start.model_copy(update=counters),
        "payout": ladder.payout.model_copy(update={"gold": float(random.integers(3, 14))}),
        "can_finish": bool(random.random() < 0.7),
    }
    return ladder.model_copy(update=changes)
