"""A practice run with the real run's shape: nine milestones, with a payout, a pack and a shop between them."""

from combotui.formats._ladder import Ladder, shipped_ladder
from combotui.formats.state import Milestone, PoolCard
from combotui.game._action import Action, IllegalMove
from combotui.game._run.practice import REWARD, Game
from combotui.game._run.stock import Stockist
from combotui.game.catalog import Catalog

_PACK, _SHOP = 1, 2


class WholeRun(Game):
    def __init__(
        self, catalog: Catalog, seed: int, size: tuple[int, int] = (44, 27), ladder: Ladder | None = None
    ) -> None:
        self.ladder = ladder = ladder or shipped_ladder()
        self._targets = tuple((rung.name, rung.target) for rung in ladder.milestones)
        self._weeks, self._guild_count = ladder.weeks, ladder.guilds
        self._extra_weeks, self._dismissed = ladder.start.extra_weeks, set[int | str]()
        super().__init__(catalog, seed, size, len(ladder.milestones), stop_early=not ladder.can_finish)

    def _goal(self, stage: int, score: float = 0) -> Milestone:
        goal = super()._goal(stage, score)
        return goal.model_copy(update={"extra_weeks": self._extra_weeks, "payout": self.ladder.payout})

    def _pool(self, stage: int) -> tuple[PoolCard, ...]:
        return tuple(card for card in super()._pool(stage) if card.tag not in self._dismissed)

    def _stockist(self, visit: int) -> Stockist:
        return Stockist(self.catalog, self.ladder, self.state, self._random(REWARD, self.stage, visit))

    def _open_milestone(self, unused_weeks: int) -> None:
        ladder, state = self.ladder, self.state
        given = ladder.payout if self.stage else ladder.start
        gold = given.gold + ladder.payout.gold_a_week * unused_weeks * bool(self.stage)
        self.state = state.changed(
            gold=state.gold + gold * (not self._rule("no-gold")),
            rerolls=state.rerolls + given.rerolls,
            removes=state.removes + given.removes,
            dismisses=state.dismisses + given.dismisses,
            can_skip=self.stage + 1 >= ladder.skip_from,
            skip_gold=ladder.skip_gold * (self.stage + 1 >= ladder.skip_from),
            can_finish=ladder.can_finish,
        )
        if self.stage:
            self.state = self.state.changed(phase="pack", shop=self._stockist(_PACK).pack())
        else:
            self._deal()

    def _miss(self) -> None:
        if self._extra_weeks:
            self._extra_weeks -= 1
            self.state = self.state.with_milestone(extra_weeks=self._extra_weeks)
            self._deal()
        else:
            super()._miss()

    def _can_place(self) -> bool:
        board = self._board()
        cards = [board.card(offer.tag) for offer in self.state.offers]
        return any(board.is_legal(card, tile) for card in cards for tile in board.all_tiles.tolist())

    def play(self, move: Action) -> None:
        before = self.state
        if move.kind == "skip" and not (self.result or before.shopping or before.may_skip) and self._can_place():
            raise IllegalMove(f"skipping opens at {self._targets[self.ladder.skip_from - 1][0]}")
        super().play(move)
        if move.kind == "dismiss":
            self._dismissed |= {card.tag for card in before.pool} - {card.tag for card in self.state.pool}
        elif before.phase == "pack" and move.kind in ("buy", "leave"):
            self.state = self.state.changed(phase="shop", shop=self._stockist(_SHOP).shop())
        elif move.kind == "leave":
            self._deal()
