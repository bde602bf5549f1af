"""How well the value maps, and the values that advice shows, agree with the week simulator."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from combotui.catalog.rulebook import Rulebook
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Floats
from combotui.formats.state import Offer, State
from combotui.game.board import Board
from combotui.game.cards import Card
from combotui.lab.scenes import mixed_board
from combotui.planner.advisor import Advisor
from combotui.planner.checking import PlanChecker, trial_steps

TOLERANCE = 0.05
CARDS_A_BOARD = 10
JUDGE_SEED = 10**9  # not that of the advice, whose own check would otherwise agree by construction
SMALL_BOARDS, LARGE_BOARDS = (20, 60, 120), (200, 400, 600)


@dataclass(frozen=True)
class Sample:
    label: str
    estimate: float
    simulated: float
    error: float  # the standard error of `simulated`

    @property
    def agrees(self) -> bool:
        return abs(self.estimate - self.simulated) <= max(TOLERANCE * abs(self.simulated), 2 * self.error, 1e-6)


def simulated_points(board: Board, card: Card | None, tile: int, plays: int) -> Floats:
    """Points by the milestone's end in each of many plays, with a card played first or not."""
    totals: Floats = (
        PlanChecker(board, JUDGE_SEED)
        .plays(trial_steps(card, (tile,)) if card else np.empty(0, L.STEP), plays)
        .sum(axis=1)
    )
    return totals


class Judge:
    """One seeded board, some cards drawn by its pool's odds, and the simulator's word on any of them."""

    def __init__(self, rulebook: Rulebook, seed: int, sizes: tuple[int, ...], plays: int) -> None:
        self.state: State = mixed_board(rulebook, seed, sizes[seed % len(sizes)])
        self.board, self._plays = Board(rulebook, self.state), plays
        self._without = simulated_points(self.board, None, 0, plays)
        self._gains: dict[tuple[int | str, int], Floats] = {}
        weights = np.array([card.weight for card in self.state.pool])
        picks = np.random.default_rng(seed).choice(len(weights), CARDS_A_BOARD, False, weights / weights.sum())
        self.tags = [self.state.pool[pick].tag for pick in picks]

    def sample(self, tag: int | str, tile: int, estimate: float) -> Sample:
        card = self.board.card(tag)
        if (tag, tile) not in self._gains:
            self._gains[tag, tile] = simulated_points(self.board, card, tile, self._plays) - self._without
        gains = self._gains[tag, tile]
        return Sample(card.entry.label, estimate, float(gains.mean()), float(gains.std() / self._plays**0.5))

    def maps(self) -> Iterator[Sample]:
        for tag in self.tags:
            values = self.board.maps(self.board.card(tag)).value
            if not np.isnan(values).all():
                yield self.sample(tag, int(np.nanargmax(values)), float(np.nanmax(values)))

    def advice(self) -> Iterator[tuple[str, Sample]]:
        """The first figure shown before the search ends, if any is, and the last. A lower effort checks less."""
        advisor = Advisor(self.board.catalog)
        for start in range(0, len(self.tags) - 2, 3):
            offers = tuple(Offer(tag=tag, copies=1) for tag in self.tags[start : start + 3])
            stages = [*advisor.stages(self.state.changed(offers=offers, blueprints=(), removes=0))]
            for options in zip(*(stage.advice.offers for stage in stages), strict=True):
                *early, final = options
                first = next((option for option in early if option.value is not None), None)
                for stage, option in ("First advice", first), ("Refined advice", final):
                    if option and option.tiles and option.value is not None:
                        yield stage, self.sample(option.tag, self.board.tile(option.tiles[0]), option.value)


def samples_by_stage(
    rulebook: Rulebook, seeds: range, sizes: tuple[int, ...], plays: int = 200
) -> Iterator[tuple[str, Sample]]:
    """The maps, and then each card's value and tile as a player is shown them."""
    for seed in seeds:
        judge = Judge(rulebook, seed, sizes, plays)
        yield from (("Maps alone", sample) for sample in judge.maps())
        yield from judge.advice()
