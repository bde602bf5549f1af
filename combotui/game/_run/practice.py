"""A simulated run: an island, guilds, draws by the game's odds, and milestones whose targets are our own."""

from functools import cached_property
from statistics import median
from typing import Literal

import numpy as np

from combotui.formats.base import MAX_WEEKS, InputError
from combotui.formats.rules import Rules
from combotui.formats.state import MAX_CARDS, Blueprint, Milestone, Offer, PoolCard, State, Upcoming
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
_ISLAND, _DRAW, REWARD, _WEEK = range(4)


def _typical_rate(rules: Rules) -> float:
    rates = [r for p in rules.pieces for r in (*p.tag_scores.values(), *p.category_scores.values()) if r > 0]
    return median(rates) if rates else 1.0


class Game:
    """With `stop_early` off a milestone plays all its weeks, which is how single milestones are compared."""

    _targets: tuple[tuple[str, float], ...] = MILESTONES
    _weeks, _guild_count = WEEKS, GUILDS_A_RUN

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
        self.guilds = sorted(random.choice(GUILDS, self._guild_count, replace=False).tolist())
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

    def _target(self, stage: int) -> int:
        return max(10, int(round(self._targets[stage][1] * self._scale, -1)))

    def _goal(self, stage: int, score: float = 0) -> Milestone:
        return Milestone(
            index=stage + 1,
            name=self._targets[stage][0],
            score=score,
            target=self._target(stage),
            weeks_left=self._weeks,
            last=stage == self.milestones - 1,
        )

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

    def _rule(self, name: str) -> int:
        return int(run_rule(self.catalog, self.state, name))

    def _week_keys(self) -> tuple[int, ...]:
        """Extra weeks are told apart by how many are left."""
        goal = self.state.milestone
        return self.stage, goal.weeks_left or MAX_WEEKS + 1 + (goal.extra_weeks or 0)

    def _board(self) -> Board:
        return Board(self._rulebook, self.state)

    def _deal(self) -> None:
        count = min(MAX_CARDS, max(1, CARDS_A_DRAW + self._rule("cards")))
        tags = self._draw(count, _DRAW, *self._week_keys(), self._redraws, rare=self.state.rare_draw)
        self.state = self.state.changed(offers=tuple(Offer(tag=tag) for tag in tags), rare_draw=False)

    def _tell_items(self, moment: str) -> None:
        if self.state.heirlooms:
            board = self._board()
            board.seed(self.seed, REWARD, self.stage)
            board.act(moment)
            self.state = board.to_state()

    def begin_milestone(self, stage: int) -> None:
        state, assumed = self.state, self.catalog.assumptions
        surplus = max(0, state.milestone.score - state.milestone.target) if assumed.surplus_carries_over else 0
        if not assumed.counters_carry_over:
            board = self._board()
            restart_counters(board.tiles)
            state = board.to_state()
        pool = reweighed(self.catalog, state.changed(pool=self._pool(stage), heirlooms=()), state)
        weeks = max(1, self._weeks + self._rule("weeks"))
        upcoming = tuple(Upcoming(target=self._target(n), weeks=weeks) for n in range(stage + 1, self.milestones))
        self.state = state.changed(milestone=self._goal(stage, surplus), pool=pool, phase="choosing")
        self.state, self._redraws = self.state.with_milestone(weeks_left=weeks, upcoming=upcoming), 0
        self._open_milestone(state.milestone.weeks_left)

    def _open_milestone(self, unused_weeks: int) -> None:
        state, gift = self.state, Blueprint(tag=self._draw(1, REWARD, self.stage)[0])
        self.state = state.changed(
            rerolls=state.rerolls + REROLLS_A_MILESTONE,
            removes=state.removes + 1,
            gold=state.gold + 5,
            heirloom_value=state.heirloom_value or 0,
            blueprints=(*state.blueprints[-2:], gift),
        )
        self._tell_items("start")
        self._deal()

    def _close_milestone(self) -> None:
        self.state = self.state.changed(phase="menu", offers=())
        self.finished.append(self.state)

    def _clear(self) -> None:
        self._close_milestone()
        if self.state.milestone.last:
            self.result = "won"
        else:
            self._tell_items("finish")
            self.begin_milestone(self.stage + 1)

    def _miss(self) -> None:
        self._close_milestone()
        self.result = "lost"

    def reroll(self) -> None:
        self.play(Action("reroll"))

    def play(self, move: Action) -> None:
        if self.result:
            raise IllegalMove("the run is over")
        if move.kind in ("free", "take", "drop") or (move.kind == "remove" and not self.state.removes):
            raise IllegalMove("no remove is held" if move.kind == "remove" else "only what is held can be played")
        board = self._board()
        board.seed(self.seed, _WEEK, *self._week_keys())
        outcome = moves.play(board, move)
        self.state, goal = outcome.state, outcome.state.milestone
        cleared = goal.score >= goal.target
        if move.kind == "reroll":
            self._redraws += 1
            self._deal()
        elif outcome.week_ended or move.kind == "finish":
            self._redraws = 0
            if cleared and (self.stop_early or move.kind == "finish" or not goal.weeks_left):
                self._clear()
            elif goal.weeks_left:
                self._deal()
            else:
                self._miss()
