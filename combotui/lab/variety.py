"""Runs that each have points, targets and counters of their own, so that a fit learns none of them by heart."""

from collections.abc import Callable
from itertools import starmap

import numpy as np

from combotui.catalog.catalog import Catalog
from combotui.formats.ladder import Ladder, Rung, Shops
from combotui.formats.rules import Piece, Rules
from combotui.formats.state import MAX_RANK, OPEN_GUILDS, Payout
from combotui.game.practice.run import PracticeRun

# Standard deviations of logarithms.
POINTS_SPREAD, LEVEL_SPREAD, TARGET_SPREAD = 0.25, 0.4, 0.1
# The most that a target's logarithm gains with each milestone. Half of the runs keep the game's own climb.
STEEPEST = 0.6
MAY_FINISH = 0.88
# Factors on each part of a payout. Luck that the player had no hand in shows what gold and counters are worth.
WINDFALLS = 0, 0, 1, 1, 3
_RATES = "tag_scores", "category_scores", "rarity_scores", "tile_type_scores"


def _repriced(piece: Piece, factor: float) -> Piece:
    rates = {name: {key: round(rate * factor) for key, rate in getattr(piece, name).items()} for name in _RATES}
    return piece.model_copy(update=rates | {"self_score": round(piece.self_score * factor)})


def varied_rules(rules: Rules, seed: int) -> Rules:
    factors = np.random.default_rng([seed, 0]).lognormal(0, POINTS_SPREAD, len(rules.pieces)).tolist()
    return rules.model_copy(update={"pieces": tuple(map(_repriced, rules.pieces, factors))})


def scaled(ladder: Ladder, factor: Callable[[int], float]) -> Ladder:
    """With each milestone's targets so many times as high."""

    def moved(stage: int, rung: Rung) -> Rung:
        times = factor(stage)
        return rung.model_copy(update={"targets": tuple(round(target * times) for target in rung.targets)})

    milestones = tuple(starmap(moved, enumerate(ladder.milestones)))
    endless = ladder.endless and moved(len(milestones), ladder.endless)
    return ladder.model_copy(update={"milestones": milestones, "endless": endless})


def _varied_shops(shops: Shops, random: np.random.Generator) -> Shops:
    """What the game's shops sell, and for how much, is partly assumed."""
    shelves = tuple(shelf.model_copy(update={"odds": shelf.odds * random.lognormal(0, 0.7)}) for shelf in shops.shelves)
    packs = shops.packs if random.random() < 0.6 else (0,)
    return shops.model_copy(
        update={
            "shelves": shelves,
            "packs": packs,
            "redraw_price": shops.redraw_price * float(random.choice([1, 1, 2, 8])),
        }
    )


def varied_ladder(ladder: Ladder, seed: int) -> Ladder:
    random = np.random.default_rng([seed, 1])
    level, climb = random.normal(0, LEVEL_SPREAD), max(0.0, random.uniform(-STEEPEST, STEEPEST))

    counters = {"rerolls": int(random.integers(0, 7)), "removes": int(random.integers(0, 4))}
    changes = {
        "start": ladder.start.model_copy(update=counters),
        "shops": _varied_shops(ladder.shops, random),
        "can_finish": bool(random.random() < MAY_FINISH),
    }
    return scaled(ladder, lambda stage: random.lognormal(level + climb * stage, TARGET_SPREAD)).model_copy(
        update=changes
    )


class VariedRun(PracticeRun):
    """Each milestone has a payout of its own, which is the ladder's on average."""

    def payout(self, stage: int) -> Payout:
        usual, random = super().payout(stage), np.random.default_rng([self.seed, 2, stage])
        parts = {name: amount * int(random.choice(WINDFALLS)) for name, amount in usual if name != "gold_a_week"}
        return usual.model_copy(update=parts)


def varied_run(catalog: Catalog, seed: int, size: tuple[int, int], ladder: Ladder) -> VariedRun:
    """At any rank, with any guilds. The catalog should have `varied_rules`."""
    random = np.random.default_rng([seed, 3])
    rank, guilds = int(random.integers(MAX_RANK + 1)), random.choice(OPEN_GUILDS, ladder.guilds, replace=False)
    return VariedRun(catalog, seed, size, varied_ladder(ladder, seed), rank, guilds=tuple(guilds.tolist()))
