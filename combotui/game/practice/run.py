"""A simulated run of the real game's shape. The engine steps it, and this deals its cards and wares."""

from collections import Counter
from typing import Literal

import numpy as np

from combotui.catalog.catalog import Catalog
from combotui.catalog.pool import run_rule
from combotui.catalog.rulebook import rulebook_for
from combotui.engine.simulate.draws import CARDS_A_DRAW, LAST_RESORT, can_carry, draw
from combotui.engine.world import layout as L
from combotui.engine.world.layout import NONE
from combotui.formats.actions import Phase
from combotui.formats.base import MAX_WEEKS, InputError
from combotui.formats.ladder import ENDLESS_GROWTH, Ladder, shipped_ladder
from combotui.formats.state import MAX_CARDS, OPEN_GUILDS, Milestone, Offer, Payout, State, Upcoming, Ware
from combotui.game import moves
from combotui.game.action import Action, IllegalMove
from combotui.game.board import Board
from combotui.game.cards import drawback_stats
from combotui.game.draft import pool_for, stage_of
from combotui.game.practice.island import island
from combotui.game.run_record import PHASES
from combotui.game.stock import Stock, by_visit, with_sell_prices

# Where the game's endless rounds stop is not known. By this one the target has passed 10^23.
ENDLESS_ROUNDS = 64
ENDLESS_ROUNDS_AHEAD = 3  # that a state lists, as the exporter's do
# Each use of chance has its own stream, so that one player's reroll never shifts another's cards.
_ISLAND, _DRAW, _REWARD, _WEEK = range(4)


class PracticeRun:
    """With `plays_all_weeks`, meeting a target does not end its milestone, which is how single ones are compared.

    It opens on the choice of guilds, unless they are given.
    """

    def __init__(
        self,
        catalog: Catalog,
        seed: int,
        size: tuple[int, int] = (44, 27),
        ladder: Ladder | None = None,
        rank: int = 0,
        plays_all_weeks: bool = False,
        guilds: tuple[str, ...] = (),
    ) -> None:
        self.catalog, self.seed, self.ladder, self.rank = catalog, seed, ladder or shipped_ladder(), rank
        self._plays_on = plays_all_weeks or self.ladder.can_finish
        self.result: Literal["won", "lost"] | None = None  # once it is over
        self.finished: list[State] = []  # each milestone as it ended
        self.weeks_played, self.moves = Counter[int](), 0  # in each milestone; and in all
        self._redraws, self.dismissed = 0, set[int | str]()
        self._deals = Counter[tuple[int, str]]()  # by milestone and phase
        self._side_moves = Counter[tuple[int, ...]]()  # by week
        self._shelves: tuple[Ware, ...] = ()  # of the shop, while a pack is open in it
        counters, ranks = self.ladder.shops.counters, self.ladder.ranks
        price = counters.price + ranks.dearer * (rank >= ranks.dearer_from)
        self._prices = {catalog.items.key(name): price for name in counters.names if catalog.model == "full"}
        random = self._random(_ISLAND)
        self.guilds = tuple(sorted(random.choice(OPEN_GUILDS, self.ladder.guilds, replace=False).tolist()))
        self.guilds = guilds or self.guilds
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
        if not guilds:
            self.state = self.state.changed(phase="guilds", guilds=(), guild_choices=OPEN_GUILDS, offers=(), pool=())

    def _random(self, *keys: int) -> np.random.Generator:
        return np.random.default_rng([abs(self.seed), *keys])

    def _board(self, *keys: int) -> Board:
        board = Board(rulebook_for(self.catalog), self.state)
        board.run["plays_on"] = self._plays_on
        board.run["quest_due"] = self.stage + 1 in self.ladder.quests.milestones and board.inventory.modelled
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
        return stage_of(self.state)

    def _rung(self, stage: int) -> tuple[str, float]:
        """Its name and target."""
        ladder, band, rounds = self.ladder, self.ladder.band(self.rank), stage - len(self.ladder.milestones)
        if ladder.endless and rounds >= 0:
            return f"{ladder.endless.name} {rounds + 1}", ladder.endless.targets[band] * ENDLESS_GROWTH**rounds
        return ladder.milestones[stage].name, ladder.milestones[stage].targets[band]

    def payout(self, stage: int) -> Payout:
        payout, ranks = self.ladder.payout, self.ladder.ranks
        less = ranks.less_gold * (self.rank >= ranks.less_gold_from)
        return payout.model_copy(update={"gold": max(0, payout.gold - less)})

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
            payout=self.payout(stage),
            endless_target=self._rung(count)[1] if ladder.endless else None,
        )
        pool = (
            c for c in pool_for(self.catalog, ladder, self.guilds, stage, self.state) if c.tag not in self.dismissed
        )
        self.state = self.state.changed(
            can_skip=can_skip, skip_gold=ladder.skip_gold * can_skip, pool=tuple(pool), guilds=self.guilds
        )

    def _week_keys(self) -> tuple[int, ...]:
        """Extra weeks are told apart by how many are left."""
        goal = self.state.milestone
        return self.stage, goal.weeks_left or MAX_WEEKS + 1 + (goal.extra_weeks or 0)

    def _stock(self, phase: Phase) -> Stock:
        self._deals[self.stage, phase] += 1
        random = self._random(_REWARD, self.stage, PHASES.index(phase), self._deals[self.stage, phase])
        return Stock(self.catalog, self.ladder, self.state, random)

    def _shop(self) -> tuple[Ware, ...]:
        """A refresh changes only the single cards."""
        shops, state, stock = self.ladder.shops, self.state, self._stock("shop")
        wares = stock.single_cards(by_visit(shops.cards, state))
        if self._deals[self.stage, "shop"] > 1:
            return *wares, *(w for w in state.shop if self.catalog.items[w.tag].facts.group in ("pack", "counter"))
        free = [Ware(tag=shops.free_pack, price=0)] * (self.stage == 1 and self.catalog.model == "full")
        wares += free + stock.sealed_packs(by_visit(shops.packs, state) + self._rule("packs"), priced=True)
        return *wares, *(Ware(tag=tag, price=price) for tag, price in self._prices.items())

    def _deal(self, stage: int) -> None:
        """What the phase needs or, under a pack, the phase that will resume."""
        self._describe(stage)
        state, ladder, phase = self.state, self.ladder, self.state.resumes or self.state.phase
        first = not self._deals[stage, phase]
        if phase == "packs":
            self.state = state.changed(packs=tuple(self._stock(phase).sealed_packs(ladder.sealed_packs)))
        elif phase == "door":
            self.state = state.changed(pass_reward=self._stock(phase).pass_reward())
        elif phase == "shop":
            price = ladder.shops.redraw_price if first else state.redraw_price
            self.state = state.changed(shop=self._shop(), redraw_price=price)
        elif phase == "quest":
            quests = tuple(self._stock(phase).quests(ladder.quests.offered))
            self.state = state.changed(quests=quests, redraw_price=0.0 if first else state.redraw_price)
        else:
            self._deal_cards()

    def _offer(self, tag: int | str, luck: float) -> Offer:
        names = self.ladder.drawbacks(self.rank) if self.catalog.model == "full" else []
        if (number := int(luck / self.ladder.ranks.drawback_chance)) >= len(names):
            return Offer(tag=tag)
        (_, reach, cooldown), piece = drawback_stats(self.catalog.items[names[number]]), self.catalog[tag].piece
        carried = can_carry(reach < 0, cooldown > 0, piece.range, piece.cooldown)
        return Offer(tag=tag, modifier=names[number] if carried else None)

    def _deal_cards(self) -> None:
        state, count = self.state, min(MAX_CARDS, max(1, CARDS_A_DRAW + self._rule("cards")))
        weights, hand = np.array([card.weight for card in state.pool]), np.empty(count, np.int64)
        random = self._random(_DRAW, *self._week_keys(), self._redraws)
        clocks = random.exponential(size=len(weights))
        clocks[[state.rare_draw and self.catalog[card.tag].piece.rarity < L.RARE for card in state.pool]] *= LAST_RESORT
        # Uncompiled, so that the first board need not wait for the engine.
        draw(weights, clocks, hand)
        offers = tuple(self._offer(state.pool[index].tag, random.random()) for index in hand[hand != NONE])
        self.state = state.changed(offers=offers, rare_draw=False)

    def begin_milestone(self, stage: int) -> None:
        """Goes straight to its first week, with no payout and no shop."""
        self.result = None
        goal = {"score": 0.0, "target": self._rung(stage)[1], "weeks_left": self._weeks}
        self.state = self.state.changed(phase="choosing", guild_choices=()).with_milestone(**goal)
        self._deal(stage)

    def go_on_from(self, state: State) -> None:
        """Of another run, in whose phase the cards or wares have been dealt."""
        self.state, self._deals[stage_of(state), state.resumes or state.phase] = state, 1
        self._note_prices()

    def _note_prices(self) -> None:
        if self.state.phase == "shop":
            self._prices |= {ware.tag: ware.price or 0 for ware in self.state.shop if ware.tag in self._prices}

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
        # A potion that wakes its own giver must not meet the same dice again.
        again = () if action.traits.ends_turn else (self._side_moves[self._week_keys()],)
        before, board = self.state, self._board(_WEEK, *self._week_keys(), *again)
        moves.check_in_a_run(board, action)
        action = moves.located(board, action)
        outcome = moves.apply(board, action)
        self._side_moves[self._week_keys()] += len(again)
        self.state = with_sell_prices(self.catalog, self.ladder, outcome.state)
        self._note(before, action, outcome)
        if outcome.dealing and self.state.resumes != "menu":
            self._deal(self.stage)
        if outcome.pack:
            self.state = self.state.changed(shop=tuple(self._stock("pack").contents(outcome.pack)))
        elif self.state.phase == "menu":
            self._end_milestone()

    def _note(self, before: State, action: Action, outcome: moves.Outcome) -> None:
        """Keeps what outlasts a state."""
        state = self.state
        self.moves += 1
        self.weeks_played[stage_of(before)] += outcome.week_ended
        self._redraws = 0 if outcome.week_ended or before.between_weeks else self._redraws + (action.kind == "reroll")
        if action.kind == "dismiss":
            self.dismissed |= {card.tag for card in before.pool} - {card.tag for card in state.pool}
        if before.phase == "guilds" != state.phase:
            self.guilds = state.guilds
            self._describe(self.stage)
        if before.phase == "shop" == state.phase:
            self._note_prices()
        elif before.phase == "shop":
            sold = action.index if action.kind == "buy" else None
            self._shelves = tuple(ware for slot, ware in enumerate(before.shop) if slot != sold)
        elif before.resumes == "shop" == state.phase:
            self.state = state.changed(shop=self._shelves)
        if state.bribe_price is None and self._rule("bribe"):
            self.state = self.state.changed(bribe_price=self.ladder.bribe_price)
