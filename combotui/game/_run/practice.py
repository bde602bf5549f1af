"""A simulated run: an island, guilds, draws by the game's odds, and milestones whose targets are our own."""

from functools import cached_property
from statistics import median
from typing import Literal

import numpy as np

from combotui.formats.base import InputError
from combotui.formats.rules import Rules
from combotui.formats.state import MAX_CARDS, Blueprint, Milestone, Offer, PoolCard, State
from combotui.game import moves
from combotui.game._action import Action
from combotui.game._kernels.layout import NONE
from combotui.game._kernels.stats import restart_counters
from combotui.game._pool import OPEN_GUILDS, dealt, reweighed, run_rule
from combotui.game._run.island import island
from combotui.game._simulation.draws import CARDS_A_DRAW, LAST_RESORT, RARE, draw
from combotui.game.board import Board
from combotui.game.catalog import Catalog, sample_rules
from combotui.game.moves import IllegalMove
from combotui.game.rulebook import Rulebook

# The game's targets are not public. These are ours: hard, but within reach of good play on the sample rules.
MILESTONES = (
    ("Dwelling", 600), ("Hamlet", 2500), ("Village", 6000), ("Small Town", 11000), ("Large Town", 19000),
)  # fmt: skip
WEEKS = 8
GUILDS, GUILDS_A_RUN = OPEN_GUILDS, 3
# Rarity: the weight of each building, and how that drifts with each milestone.
ODDS = {1: (0.70, -0.03), 2: (0.24, 0.05), 3: (0.05, 0.15), 4: (0.01, 0.15)}
REROLLS_A_MILESTONE = 2
# 0.1.0 did not deal these, and a seed must go on dealing the same cards.
NEVER_DEALT = {"Depot", "NomadWagon", "ShantyTown"}

# Each use of chance has its own stream, so that one player's reroll never shifts another's cards.
_ISLAND, _DRAW, _REWARD, _WEEK = range(4)


def _typical_rate(rules: Rules) -> float:
    rates = [r for p in rules.pieces for r in (*p.tag_scores.values(), *p.category_scores.values()) if r > 0]
    return median(rates) if rates else 1.0


class Game:
    """With `stop_early` off a milestone plays all its weeks, which is how single milestones are compared."""

    def __init__(
        self,
        catalog: Catalog,
        seed: int,
        size: tuple[int, int] = (44, 27),
        milestones: int = len(MILESTONES),
        stop_early: bool = True,
    ) -> None:
        self.catalog, self.seed = catalog, seed
        self.milestones, self.stop_early = milestones, stop_early
        self.result: Literal["won", "lost"] | None = None
        self.finished: list[State] = []  # each milestone as it ended
        self._redraws = 0
        random = self._random(_ISLAND)
        self.guilds = sorted(random.choice(GUILDS, GUILDS_A_RUN, replace=False).tolist())
        self._scale = _typical_rate(self.catalog.rules) / _typical_rate(sample_rules())
        board = island(self.catalog, random, *size)
        self.state = State(
            version=1, run=f"practice-{seed}", source="simulated", board=board, milestone=self._goal(0), votes={}
        )
        self.begin_milestone(0)

    def _random(self, *keys: int) -> np.random.Generator:
        return np.random.default_rng([abs(self.seed), *keys])

    @cached_property
    def _rulebook(self) -> Rulebook:
        return Rulebook(self.catalog)

    @property
    def stage(self) -> int:
        return (self.state.milestone.index or 1) - 1

    def _goal(self, stage: int, score: float = 0) -> Milestone:
        name, target = MILESTONES[stage]
        last = stage == self.milestones - 1
        target = max(10, int(round(target * self._scale, -1)))
        return Milestone(index=stage + 1, name=name, score=score, target=target, weeks_left=WEEKS, last=last)

    def _pool(self, stage: int) -> tuple[PoolCard, ...]:
        catalog = self.catalog
        pool = []
        for entry in dealt(catalog):
            playable = not (entry.uncheckable or entry.row.status == "unsupported" or entry.name in NEVER_DEALT)
            if playable and entry.guild in (*self.guilds, "Neutral"):
                base, drift = ODDS[entry.piece.rarity]
                pool.append(PoolCard(tag=entry.tag, weight=round(base * (1 + drift * stage), 4)))
        if len(pool) < CARDS_A_DRAW:
            raise InputError("these rules have too few guild buildings for a practice run")
        return tuple(pool)

    def _draw(self, count: int, *keys: int, rare: bool = False) -> list[int | str]:
        pool = self.state.pool
        weights, hand = np.array([card.weight for card in pool]), np.empty(count, np.int64)
        clocks = self._random(*keys).exponential(size=len(pool))
        clocks[[rare and self.catalog[card.tag].piece.rarity < RARE for card in pool]] *= LAST_RESORT
        # Uncompiled, so that the first board need not wait for the engine.
        draw(weights, clocks, hand)
        return [pool[index].tag for index in hand[hand != NONE]]

    def _deal(self) -> None:
        state = self.state
        count = min(MAX_CARDS, max(1, CARDS_A_DRAW + int(run_rule(self.catalog, state, "cards"))))
        tags = self._draw(count, _DRAW, self.stage, state.milestone.weeks_left, self._redraws, rare=state.rare_draw)
        self.state = state.changed(offers=tuple(Offer(tag=tag) for tag in tags), rare_draw=False)

    def _tell_items(self, moment: str) -> None:
        if self.state.heirlooms:
            board = Board(self._rulebook, self.state)
            board.seed(self.seed, _REWARD, self.stage)
            board.act(moment)
            self.state = board.to_state()

    def begin_milestone(self, stage: int) -> None:
        state, assumed = self.state, self.catalog.assumptions
        surplus = max(0, state.milestone.score - state.milestone.target) if assumed.surplus_carries_over else 0
        if not assumed.counters_carry_over:
            board = Board(self._rulebook, state)
            restart_counters(board.tiles)
            state = board.to_state()
        pool = reweighed(self.catalog, state.changed(pool=self._pool(stage), heirlooms=()), state)
        self.state = state.changed(milestone=self._goal(stage, surplus), pool=pool, phase="choosing")
        self.state = self.state.with_milestone(weeks_left=max(1, WEEKS + int(run_rule(self.catalog, state, "weeks"))))
        gift = Blueprint(tag=self._draw(1, _REWARD, stage)[0])
        self.state = self.state.changed(
            rerolls=state.rerolls + REROLLS_A_MILESTONE,
            removes=state.removes + 1,
            gold=state.gold + 5,
            heirloom_value=state.heirloom_value or 0,
            blueprints=(*state.blueprints[-2:], gift),
        )
        self._redraws = 0
        self._tell_items("start")
        self._deal()

    def reroll(self) -> None:
        self.play(Action("reroll"))

    def play(self, move: Action) -> None:
        if self.result:
            raise IllegalMove("the run is over")
        if move.kind in ("free", "take", "drop") or (move.kind == "remove" and not self.state.removes):
            raise IllegalMove("no remove is held" if move.kind == "remove" else "only what is held can be played")
        board = Board(self._rulebook, self.state)
        board.seed(self.seed, _WEEK, self.stage, board.weeks)
        outcome = moves.play(board, move)
        self.state, goal = outcome.state, outcome.state.milestone
        if move.kind == "reroll":
            self._redraws += 1
            self._deal()
        if not outcome.week_ended:
            return
        self._redraws = 0
        cleared = goal.score >= goal.target
        if goal.weeks_left and not (cleared and self.stop_early):
            self._deal()
            return
        self.state = self.state.changed(phase="menu", offers=())
        self.finished.append(self.state)
        if cleared and not goal.last:
            self._tell_items("finish")
            self.begin_milestone(self.stage + 1)
        else:
            self.result = "won" if cleared else "lost"
