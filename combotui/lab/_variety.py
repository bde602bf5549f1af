"""Runs that each have points, targets and counters of their own, so that a fit learns none of them by heart."""

import numpy as np

from combotui.formats._ladder import Ladder
from combotui.formats.rules import Piece, Rules
from combotui.game._run.practice import MILESTONES, Game
from combotui.game._run.whole_run import WholeRun
from combotui.game.catalog import Catalog

# Standard deviations of logarithms.
POINTS_SPREAD, LEVEL_SPREAD, TARGET_SPREAD = 0.25, 0.2, 0.1
_RATES = "tag_scores", "category_scores", "rarity_scores", "tile_type_scores"


class _Retargeted(Game):
    def __init__(
        self, catalog: Catalog, seed: int, size: tuple[int, int], targets: tuple[tuple[str, float], ...]
    ) -> None:
        self._targets = targets
        super().__init__(catalog, seed, size)


def _repriced(piece: Piece, factor: float) -> Piece:
    rates = {name: {key: round(rate * factor) for key, rate in getattr(piece, name).items()} for name in _RATES}
    return piece.model_copy(update=rates | {"self_score": round(piece.self_score * factor)})


def varied_rules(rules: Rules, seed: int) -> Rules:
    random = np.random.default_rng([seed, 0])
    factors = random.lognormal(random.uniform(0, 2), POINTS_SPREAD, len(rules.pieces)).tolist()
    return rules.model_copy(update={"pieces": tuple(map(_repriced, rules.pieces, factors))})


def varied_game(catalog: Catalog, seed: int, size: tuple[int, int], ladder: Ladder | None) -> Game:
    random = np.random.default_rng([seed, 1])
    factors = iter(random.lognormal(random.normal(0, LEVEL_SPREAD), TARGET_SPREAD, 64).tolist())
    if ladder:
        rungs = tuple(rung.model_copy(update={"target": rung.target * next(factors)}) for rung in ladder.milestones)
        payout = ladder.payout.model_copy(update={"gold": float(random.integers(3, 14))})
        changes = {"milestones": rungs, "payout": payout, "can_finish": bool(random.random() < 0.7)}
        game: Game = WholeRun(catalog, seed, size, ladder.model_copy(update=changes))
    else:
        game = _Retargeted(catalog, seed, size, tuple((name, target * next(factors)) for name, target in MILESTONES))
    game.state = game.state.changed(rerolls=int(random.integers(0, 7)), removes=int(random.integers(0, 4)))
    return game
