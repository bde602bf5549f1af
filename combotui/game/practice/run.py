"""A simulated run of the real game's shape. The engine steps it, and this deals its cards and wares."""

from typing import Literal

import numpy as np

from combotui.catalog.catalog import Catalog
from combotui.catalog.pool import run_rule
from combotui.catalog.rulebook import rulebook_for
from combotui.engine.simulate.draws import CARDS_A_DRAW, LAST_RESORT, draw
from combotui.engine.world import layout as L
from combotui.engine.world.layout import NONE
from combotui.formats.base import MAX_WEEKS, InputError
from combotui.formats.ladder import ENDLESS_GROWTH, Ladder, shipped_ladder
from combotui.formats.state import MAX_CARDS, OPEN_GUILDS, Milestone, Offer, State, Upcoming
from combotui.game import moves
from combotui.game.action import Action, IllegalMove
from combotui.game.board import Board
from combotui.game.practice.draft import pool_for
from combotui.game.practice.island import island
from combotui.game.practice.shop import Shop, with_sell_prices

# Where the game's endless rounds stop is not known. By this one the target has passed 10^23.
ENDLESS_ROUNDS = 64
ENDLESS_ROUNDS_AHEAD = 3  # that a state lists, as the exporter's do
# Each use of chance has its own stream, so that one player's reroll never shifts another's cards.
_ISLAND, _DRAW, _REWARD, _WEEK = range(4)
_PACK, _SHOP = 1, 2


class PracticeRun:
    """With `plays_all_weeks`, meeting a target does not end its milestone, which is how single ones are compared."""

    def __init__(
        self,
        catalog: Catalog,
        seed: int,
        size: tuple[int, int] = (44, 27),
        ladder: Ladder | None = None,
        rank: int = 0,
        plays_all_weeks: bool = False,
    ) -> None:
        self.catalog, self.seed, self.ladder, self.rank = catalog, seed, ladder or shipped_ladder(), rank
        self._plays_on = plays_all_weeks or self.ladder.can_finish
        self.result: Literal["won", "lost"] | None = None  # once it is over
        self.finished: list[State] = []  # each milestone as it ended
        self._redraws, self._dismissed = 0, set[int | str]()
        random = self._random(_ISLAND)
        self.guilds = sorted(random.choice(OPEN_GUILDS, self.ladder.guilds, replace=False).tolist())
        self.state = State(
            version=1,
            run=f"practice-{seed}",
            source="simulated",
            board=island(catalog, random, *size),
            milestone=Milestone(score=0, target=0, weeks_left=0, extra_weeks=self.ladder.start.extra_weeks),
            votes={},
            can_finish=self.ladder.can_finish,
            rank=rank,
            **self.ladder.start.model_dump(exclude={"extra_weeks"}),
        )
        self.begin_milestone(0)
        if len(self.state.pool) < CARDS_A_DRAW:
            raise InputError("these rules have too few of the guilds' first cards for a practice run")

    def _random(self, *keys: int) -> np.random.Generator:
        return np.random.default_rng([abs(self.seed), *keys])

    def _board(self, *keys: int) -> Board:
        board = Board(rulebook_for(self.catalog), self.state)
        board.run["plays_on"] = self._plays_on
        board.seed(self.seed, *keys)
        return board

    @property
    def _weeks(self) -> int:
        return max(1, self.ladder.weeks + self._rule("weeks"))

    def _rule(self, name: str) -> int:
        return int(run_rule(self.catalog, self.state, name))

    @property
    def stage(self) -> int:
        """The milestone, from 0. The endless rounds go on counting."""
        return (self.state.milestone.index or 1) - 1

    def _rung(self, stage: int) -> tuple[str, float]:
        """Its name and target."""
        ladder, band, rounds = self.ladder, self.ladder.band(self.rank), stage - len(self.ladder.milestones)
        if ladder.endless and rounds >= 0:
            return f"{ladder.endless.name} {rounds + 1}", ladder.endless.targets[band] * ENDLESS_GROWTH**rounds
        return ladder.milestones[stage].name, ladder.milestones[stage].targets[band]

    def _describe(self, stage: int) -> None:
        """Gives the state all that the ladder knows of that milestone, and its pool."""
        ladder, count, can_skip = self.ladder, len(self.ladder.milestones), stage + 1 >= self.ladder.skip_from
        later = range(stage + 1, count if stage < count else stage + 1 + ENDLESS_ROUNDS_AHEAD)
        self.state = self.state.with_milestone(
            index=stage + 1,
            name=self._rung(stage)[0],
            last=stage == count - 1,
            upcoming=tuple(Upcoming(target=self._rung(n)[1], weeks=self._weeks) for n in later),
            endless=stage - count if stage >= count else None,
            payout=ladder.payout,
            endless_target=self._rung(count)[1] if ladder.endless else None,
        )
        pool = (
            c for c in pool_for(self.catalog, ladder, self.guilds, stage, self.state) if c.tag not in self._dismissed
        )
        self.state = self.state.changed(can_skip=can_skip, skip_gold=ladder.skip_gold * can_skip, pool=tuple(pool))

    def _week_keys(self) -> tuple[int, ...]:
        """Extra weeks are told apart by how many are left."""
        goal = self.state.milestone
        return self.stage, goal.weeks_left or MAX_WEEKS + 1 + (goal.extra_weeks or 0)

    def _deal(self, stage: int) -> None:
        if self.state.phase != "shop":
            self._describe(stage)
        if self.state.between_weeks:
            is_pack = self.state.phase == "pack"
            shop = Shop(
                self.catalog, self.ladder, self.state, self._random(_REWARD, stage, _PACK if is_pack else _SHOP)
            )
            self.state = self.state.changed(shop=shop.pack() if is_pack else shop.shop())
            return
        state, count = self.state, min(MAX_CARDS, max(1, CARDS_A_DRAW + self._rule("cards")))
        weights, hand = np.array([card.weight for card in state.pool]), np.empty(count, np.int64)
        clocks = self._random(_DRAW, *self._week_keys(), self._redraws).exponential(size=len(weights))
        clocks[[state.rare_draw and self.catalog[card.tag].piece.rarity < L.RARE for card in state.pool]] *= LAST_RESORT
        # Uncompiled, so that the first board need not wait for the engine.
        draw(weights, clocks, hand)
        offers = tuple(Offer(tag=state.pool[index].tag) for index in hand[hand != NONE])
        self.state = state.changed(offers=offers, rare_draw=False)

    def begin_milestone(self, stage: int) -> None:
        """Goes straight to its first week, with no payout and no shop."""
        self.result = None
        goal = {"score": 0.0, "target": self._rung(stage)[1], "weeks_left": self._weeks}
        self.state = self.state.changed(phase="choosing").with_milestone(**goal)
        self._deal(stage)

    def _end_milestone(self) -> None:
        self.finished.append(self.state)
        goal, ladder, stage = self.state.milestone, self.ladder, self.stage
        if not goal.is_met or stage + 1 == len(ladder.milestones) + ENDLESS_ROUNDS * bool(ladder.endless):
            self.result = "won" if goal.is_won else "lost"
            return
        board = self._board(_REWARD, stage)
        board.run["next_target"], board.run["next_weeks"] = self._rung(stage + 1)[1], self._weeks
        board.act("next-milestone")
        self.state = board.to_state()
        self._deal(stage + 1)

    def play(self, action: Action) -> None:
        if self.result:
            raise IllegalMove("the run is over")
        before, board = self.state, self._board(_WEEK, *self._week_keys())
        moves.check_in_a_run(board, action)
        outcome = moves.apply(board, action)
        self.state = with_sell_prices(self.catalog, self.ladder, outcome.state)
        self._dismissed |= {card.tag for card in before.pool} - {card.tag for card in self.state.pool}
        self._redraws = 0 if outcome.week_ended or before.between_weeks else self._redraws + (action.kind == "reroll")
        if self.state.phase == "menu":
            self._end_milestone()
        elif outcome.dealing:
            self._deal(self.stage)
