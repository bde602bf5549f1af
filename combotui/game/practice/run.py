"""A simulated run of the real game's shape: milestones with a payout, a pack and a shop between, then endless."""

from functools import cached_property
from typing import Literal

import numpy as np

from combotui.catalog.catalog import Catalog
from combotui.catalog.pool import OPEN_GUILDS, run_rule
from combotui.catalog.rulebook import Rulebook
from combotui.engine.rules.stats import restart_counters
from combotui.engine.simulate.draws import CARDS_A_DRAW, LAST_RESORT, draw
from combotui.engine.world import layout as L
from combotui.engine.world.layout import NONE
from combotui.formats.base import MAX_WEEKS, InputError
from combotui.formats.ladder import ENDLESS_GROWTH, Ladder, Start, shipped_ladder
from combotui.formats.state import MAX_CARDS, Milestone, Offer, Payout, State, Upcoming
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
        self._stops_at_target = not (plays_all_weeks or self.ladder.can_finish)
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
        )
        self._pay(self.ladder.start, self.ladder.start.gold)
        self.begin_milestone(0)
        if len(self.state.pool) < CARDS_A_DRAW:
            raise InputError("these rules have too few of the guilds' first cards for a practice run")

    def _random(self, *keys: int) -> np.random.Generator:
        return np.random.default_rng([abs(self.seed), *keys])

    @cached_property
    def _rulebook(self) -> Rulebook:
        return Rulebook(self.catalog)

    def _board(self) -> Board:
        return Board(self._rulebook, self.state)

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

    def _goal(self, stage: int) -> Milestone:
        ladder, ended, count = self.ladder, self.state.milestone, len(self.ladder.milestones)
        weeks, (name, target) = max(1, ladder.weeks + self._rule("weeks")), self._rung(stage)
        later = range(stage + 1, count if stage < count else stage + 1 + ENDLESS_ROUNDS_AHEAD)
        return Milestone(
            index=stage + 1,
            name=name,
            score=max(0, ended.score - ended.target) if self.catalog.assumptions.surplus_carries_over else 0,
            target=target,
            weeks_left=weeks,
            last=stage == count - 1,
            upcoming=tuple(Upcoming(target=self._rung(n)[1], weeks=weeks) for n in later),
            extra_weeks=ended.extra_weeks,
            endless=stage - count if stage >= count else None,
            payout=ladder.payout,
            endless_target=self._rung(count)[1] if ladder.endless else None,
        )

    def _week_keys(self) -> tuple[int, ...]:
        """Extra weeks are told apart by how many are left."""
        goal = self.state.milestone
        return self.stage, goal.weeks_left or MAX_WEEKS + 1 + (goal.extra_weeks or 0)

    def _renew_pool(self) -> None:
        pool = pool_for(self.catalog, self.ladder, self.guilds, self.stage, self.state)
        self.state = self.state.changed(pool=tuple(card for card in pool if card.tag not in self._dismissed))

    def _deal(self) -> None:
        self._renew_pool()
        state, count = self.state, min(MAX_CARDS, max(1, CARDS_A_DRAW + self._rule("cards")))
        weights, hand = np.array([card.weight for card in state.pool]), np.empty(count, np.int64)
        clocks = self._random(_DRAW, *self._week_keys(), self._redraws).exponential(size=len(weights))
        clocks[[state.rare_draw and self.catalog[card.tag].piece.rarity < L.RARE for card in state.pool]] *= LAST_RESORT
        # Uncompiled, so that the first board need not wait for the engine.
        draw(weights, clocks, hand)
        offers = tuple(Offer(tag=state.pool[index].tag) for index in hand[hand != NONE])
        self.state = state.changed(phase="choosing", offers=offers, rare_draw=False)

    def _shop(self, visit: int) -> Shop:
        return Shop(self.catalog, self.ladder, self.state, self._random(_REWARD, self.stage, visit))

    def _pay(self, given: Start | Payout, gold: float) -> None:
        state = self.state
        self.state = state.changed(
            gold=state.gold + gold * (not self._rule("no-gold")),
            rerolls=state.rerolls + given.rerolls,
            removes=state.removes + given.removes,
            dismisses=state.dismisses + given.dismisses,
        )

    def _set_milestone(self, stage: int) -> None:
        if stage and not self.catalog.assumptions.counters_carry_over:
            board = self._board()
            restart_counters(board.tiles)
            self.state = board.to_state()
        can_skip = stage + 1 >= self.ladder.skip_from
        self.state = self.state.changed(
            milestone=self._goal(stage), can_skip=can_skip, skip_gold=self.ladder.skip_gold * can_skip
        )
        self._renew_pool()

    def begin_milestone(self, stage: int) -> None:
        """Goes straight to its first week, with no payout and no shop."""
        self.result = None
        self._set_milestone(stage)
        self._deal()

    def _end_milestone(self) -> None:
        self.state = self.state.changed(phase="menu", offers=())
        self.finished.append(self.state)
        goal, ladder = self.state.milestone, self.ladder
        if not goal.is_met or self.stage + 1 == len(ladder.milestones) + ENDLESS_ROUNDS * bool(ladder.endless):
            self.result = "won" if goal.is_won else "lost"
            return
        if self.state.heirlooms:
            board = self._board()
            board.seed(self.seed, _REWARD, self.stage)
            board.act("finish")
            self.state = board.to_state()
        self._pay(ladder.payout, ladder.payout.gold + ladder.payout.gold_a_week * goal.weeks_left)
        self._set_milestone(self.stage + 1)
        self.state = self.state.changed(phase="pack", shop=self._shop(_PACK).pack())

    def _end_week(self) -> None:
        goal, self._redraws = self.state.milestone, 0
        if goal.weeks_left and not (goal.is_met and self._stops_at_target):
            self._deal()
        elif goal.extra_weeks and not goal.is_met:
            self.state = self.state.with_milestone(extra_weeks=goal.extra_weeks - 1)
            self._deal()
        else:
            self._end_milestone()

    def _check(self, move: Action) -> None:
        """What a what-if may do, and a run may not."""
        state = self.state
        if self.result:
            raise IllegalMove("the run is over")
        if move.kind in ("free", "take", "drop") or (move.kind == "remove" and not state.removes):
            raise IllegalMove("no remove is held" if move.kind == "remove" else "only what is held can be played")
        if move.kind == "skip" and not (state.shopping or state.may_skip):
            board = self._board()
            cards = [board.card(offer.tag) for offer in state.offers]
            if any(board.is_legal(card, tile) for card in cards for tile in board.all_tiles.tolist()):
                raise IllegalMove(f"skipping opens with milestone {self.ladder.skip_from}")

    def play(self, move: Action) -> None:
        self._check(move)
        before, board = self.state, self._board()
        board.seed(self.seed, _WEEK, *self._week_keys())
        outcome = moves.play(board, move)
        self.state = with_sell_prices(self.catalog, self.ladder, outcome.state)
        if outcome.week_ended:
            self._end_week()
        elif move.kind == "finish":
            self._redraws = 0
            self._end_milestone()
        elif move.kind == "dismiss":
            self._dismissed |= {card.tag for card in before.pool} - {card.tag for card in self.state.pool}
        elif before.phase == "pack" and move.kind in ("buy", "leave"):
            self.state = self.state.changed(phase="shop", shop=self._shop(_SHOP).shop())
        elif move.kind in ("reroll", "leave"):
            self._redraws += move.kind == "reroll"
            self._deal()
