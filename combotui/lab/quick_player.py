"""The player of most self-play. It looks one move ahead, on maps of many weeks, at the prices that the value sets."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean

import numpy as np

from combotui.catalog.pool import reweighed
from combotui.catalog.rulebook import Rulebook
from combotui.engine.simulate.draws import CARDS_A_DRAW, sample_hands
from combotui.engine.world import layout as L
from combotui.formats.state import PoolCard, State, Ware
from combotui.game import moves
from combotui.game.action import Action, why_closed
from combotui.game.board import Board
from combotui.game.cards import REMOVAL, Card
from combotui.game.draft import why_not_thin
from combotui.game.turns import Moment, moment
from combotui.planner import mapping
from combotui.planner.prices import LONG_RUN, Prices
from combotui.planner.search.deck import MAX_POOL

CARD_MS, POOL_CARD_MS = 2.5, 0.6  # of work
GAUGED_CARDS = 10  # on which an heirloom is tried
DRAWS, MOST_REDRAWS = 128, 6
MOST_MOVES = 100  # in a week, since a gift can lead to another without end
URGENCY = 0.3  # the most that a point by the milestone's end counts for, in weekly income
_COUNTERS = {"Reroll": "rerolls", "Remove": "removes", "Dismiss": "dismisses"}

_Rated = tuple[float, Action]  # in weekly income


class QuickPlayer:
    """It remembers one run."""

    def __init__(self, rulebook: Rulebook, seed: int) -> None:
        self._rulebook, self._random = rulebook, np.random.default_rng(abs(seed))
        self._clocks = self._random.exponential(size=(DRAWS, MAX_POOL))
        self._pool: dict[int | str, tuple[int, float]] = {}  # each card's best tile, and its gain there
        self._put_off: set[object] = set()  # until the next milestone
        self._packs: list[float] = []  # what each has given, in gold
        self._milestone: int | None = None
        self._redraws, self._moves = 0, Counter[Moment]()

    def move(self, state: State, prices: Prices) -> Action:
        self._moves[moment(state)] += 1
        if self._moves[moment(state)] > MOST_MOVES and not state.choices:
            return Action("leave" if state.between_weeks else "skip")
        if state.choices:
            return Action("choose", index=int(self._random.integers(len(state.choices))))
        self.state, self.prices, self.board = state, prices, (board := Board(self._rulebook, state))
        if state.phase == "door":
            return Action("leave" if board.run["run_rules"][L.NO_SHOP] else "enter")
        survey, self._weeks, self._urgency = mapping.survey(board), board.weeks, 0.0
        self.income, short = max(0.0, survey.week), float(board.run["needed"] - survey.by_week.sum())
        gifts = prices.of_gifts(board.run, self.income)
        board.scratch["prices"][[*gifts]] = [*gifts.values()]
        board.set_weeks(LONG_RUN)
        with board.roughly():
            self._standing = self._lasting()
            self._map_the_pool()
            if not state.between_weeks:
                to_come = self._draws().mean() * self._weeks * (self._weeks + 1) / 2
                self._urgency = URGENCY * float(np.clip(short / (to_come + 1), 0, 1)) ** 2
            held = next(self._held(), None) if state.phase != "pack" and not state.placing else None
            return held or (self._in_a_shop() if state.between_weeks else self._in_a_week())

    def _price(self, count: str) -> float:
        return self.prices.of(count, getattr(self.state, count, 0), self.income)

    def _lasting(self) -> float:
        self.board.survey()
        return float(self.board.scratch["memo"]["value"][self.board.occupied()].sum()) / LONG_RUN

    def _best(self, card: Card, ms: float = CARD_MS, tiles: L.Ints | None = None) -> tuple[int, float]:
        """Its tile, and what all its copies add. -inf with no tile."""
        maps = mapping.Mapper(self.board, ms, 1).map(card, tiles=tiles, leader=True).maps
        merits = maps.lasting(LONG_RUN) + (1e-4 + self._urgency) * (maps.once + maps.weekly * self._weeks)
        merits = np.where(np.isnan(merits), -np.inf, merits)
        return int(merits.argmax()), float(merits.max()) * card.times_one_copy

    def _map_the_pool(self) -> None:
        if self._milestone != self.state.milestone.index:
            self._milestone, self._pool, self._put_off = self.state.milestone.index, {}, set()
        for card in (card for card in self.state.pool if card.tag not in self._pool):
            self._pool[card.tag] = self._best(self.board.card(card.tag), POOL_CARD_MS)

    def _draws(self, pool: tuple[PoolCard, ...] = (), more: dict[int | str, float] | None = None) -> L.Floats:
        """The best card of each of many."""
        pool, cards = (
            (pool or self.state.pool)[:MAX_POOL],
            CARDS_A_DRAW + int(self.board.run["run_rules"][L.MORE_CARDS]),
        )
        gains = np.array([self._pool.get(card.tag, (0, 0))[1] + (more or {}).get(card.tag, 0) for card in pool])
        hands = sample_hands(np.array([card.weight for card in pool]), self._clocks[:, : len(pool)], max(1, cards))
        best: L.Floats = gains[hands].max(axis=1, initial=0)
        return best

    def _use(self, slot: int) -> _Rated:
        board, card, item = self.board, moves.item_card(self.board, slot), self.board.inventory.in_hand(slot)
        if item.is_paired or item.caveat or moves.lacks_seat(board, item):
            return -np.inf, Action("use")
        if item.is_aimed:
            tile, gain = self._best(card, tiles=board.occupied())
            return gain, Action("use", card.tag, (board.spot(tile),), slot)
        with board.trial():
            board.act("use", 0, card, slot)
            return max(self._lasting() - self._standing, self._price("gift_flow")), Action("use", card.tag, (), slot)

    def _held(self) -> Iterator[Action]:
        """Everything is played at once. What cannot be is sold."""
        for slot, one in enumerate(self.state.consumables):
            gain, use = self._use(slot)
            if gain >= 0 or one.sell is not None:
                yield use if gain >= 0 else Action("sell-consumable", index=slot)
        for held in (held for held in self.state.blueprints if held.left and held.tag not in self._put_off):
            tile, gain = self._best(self.board.card(held.tag, blueprint=True))
            if gain >= 0:
                yield Action("blueprint", held.tag, (self.board.spot(tile),))
            self._put_off.add(held.tag)

    def _removal(self) -> Action | None:
        if not self.state.removes or (key := ("remove", self._weeks // 4)) in self._put_off:
            return None
        tile, gain = self._best(REMOVAL, tiles=moves.removable_tiles(self.board))
        self._put_off |= set() if gain > self._price("removes") else {key}
        return None if key in self._put_off else Action("remove", tiles=(self.board.spot(tile),))

    def _dismissal(self, tags: list[int | str]) -> _Rated:
        pools = {tag: tuple(card for card in self.state.pool if card.tag != tag) for tag in tags}
        gains = {tag: self._draws(pool).mean() for tag, pool in pools.items() if len(pool) > 2 * CARDS_A_DRAW}
        worst = max(gains, key=gains.__getitem__, default=None)
        gain = 0.0 if worst is None else self.prices.card * float(gains[worst] - self._draws().mean())
        return gain, Action("dismiss", worst)

    def _in_a_week(self) -> Action:
        state, board = self.state, self.board
        if placing := state.placing:
            tile, gain = self._best(board.card(placing.tag, 1, placing.modifier, placing.blueprint))
            kind = "blueprint" if placing.blueprint else "place"
            return Action(kind, placing.tag, (board.spot(tile),)) if gain >= 0 else Action("skip")
        if removal := self._removal():
            return removal
        offers = {one.tag: self._best(board.card(one.tag, one.copies, one.modifier)) for one in state.offers}
        self._pool |= {} if self._urgency else {one.tag: offers[one.tag] for one in state.offers if not one.modifier}
        tag = max(offers, key=lambda tag: offers[tag][1])
        may_dismiss = state.dismisses > 0 and not why_not_thin(state)
        gain, dismissal = self._dismissal([other for other in offers if other != tag] * may_dismiss)
        if gain > self._price("dismisses"):
            return dismissal
        skipping = self._price("gold") * state.skip_gold if state.may_skip else -np.inf
        redrawn = self._draws().clip(max(0, skipping)).mean() * (1 + self._urgency * self._weeks) - self._price(
            "rerolls"
        )
        self._redraws = (self._redraws + 1) * (state.rerolls > 0 and redrawn > max(offers[tag][1], skipping))
        if 0 < self._redraws <= MOST_REDRAWS:
            return Action("reroll")
        self._redraws = 0
        return Action("place", tag, (board.spot(offers[tag][0]),)) if offers[tag][1] > skipping else Action("skip")

    def _with_the_cards_to_come(self, before: dict[int | str, float]) -> float:
        """The board as it is now, which a trade may have changed. `before` is filled in by the first call."""
        board, state, more = self.board, self.state, {}
        board.set_weeks(LONG_RUN)
        lasting = self._lasting()
        for tag in sorted(self._pool, key=lambda tag: -self._pool[tag][1])[:GAUGED_CARDS]:
            now = float(np.nan_to_num(board.gain(board.card(tag), self._pool[tag][0]).lasting(LONG_RUN)))
            more[tag] = now - before.setdefault(tag, now)
        pool = reweighed(board.catalog, state, state.changed(**board.inventory.changes()))
        length = 1 + self.prices.weights["weeks"] * board.run["run_rules"][L.MORE_WEEKS] / 8
        return float((lasting + self.prices.card * self._draws(pool, more).mean()) * length)

    def _heirlooms(self, slots: list[int]) -> Iterator[tuple[float, Action, int]]:
        """Each with its place in the shop. One that lacks a slot takes that of the heirloom that earns least."""
        board, cards, without = self.board, dict[int | str, float](), dict[int, float]()
        standing = self._with_the_cards_to_come(cards) if slots else 0
        crowded = [slot for slot in slots if moves.lacks_slot(board, self.state.shop[slot])]
        for held in range(len(self.state.heirlooms) if crowded else 0):
            with board.trial():
                board.act("drop", slot=held)
                without[held] = self._with_the_cards_to_come(cards)
        sold = max(without, key=without.__getitem__, default=None)
        for slot in slots:
            with board.trial():
                if sells := slot in crowded and sold is not None:
                    board.act("drop", slot=sold)
                if not moves.lacks_slot(board, self.state.shop[slot]):
                    board.run["gold"] += self.state.shop[slot].price or 0
                    board.act("buy", slot=slot)
                    gain = self._with_the_cards_to_come(cards) - standing
                    yield gain, Action("sell", index=sold) if sells else Action("buy", index=slot), slot

    def _ware(self, slot: int, ware: Ware) -> float:
        board, item = self.board, self.board.inventory.items[ware.tag]
        if moves.lacks_slot(board, ware):
            return -np.inf
        if board.inventory.is_blueprint(ware):
            return self._best(board.card(ware.tag, blueprint=True))[1]
        if item.is_consumable:
            with board.trial():
                board.run["hand"][0] = board.scratch["wares"][slot]["item"]
                return self._use(0)[0]
        if item.facts.group == "pack":
            return fmean([(ware.price or 0) + 1, *self._packs]) * self._price("gold")
        return self._price(_COUNTERS[item.name]) if item.name in _COUNTERS else 0.0

    def _in_a_shop(self) -> Action:
        state, inventory, gold = self.state, self.board.inventory, self._price("gold")
        wares = {slot: ware for slot, ware in enumerate(state.shop) if (ware.price or 0) <= state.gold}
        kept = [n for n, w in wares.items() if inventory.items[w.tag].is_heirloom and not inventory.is_blueprint(w)]
        rated = [(self._ware(n, ware), Action("buy", index=n), n) for n, ware in wares.items() if n not in kept]
        nets = {
            action: gain - gold * (wares[slot].price or 0) for gain, action, slot in [*rated, *self._heirlooms(kept)]
        }
        best = max(nets, key=nets.__getitem__, default=None)
        if state.phase == "pack" and gold > 0:
            self._packs.append(max([0, *nets.values()]) / gold)
        if best and nets[best] > 0:
            return best
        rich = not why_closed(state, "redraw") and state.gold > 3 * (state.redraw_price or 0)
        return Action("redraw" if rich else "leave")
