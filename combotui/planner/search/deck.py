"""The cards that a search may meet, with their opening maps, as the arrays that the rollouts read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from combotui.catalog.entry import UNNAMED
from combotui.catalog.items import Item
from combotui.engine.rollout.tiles import find_tops
from combotui.engine.simulate.draws import CARDS_A_DRAW, LAST_RESORT, sample_hands
from combotui.engine.world import layout as L
from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import OPEN_GUILDS, PoolCard
from combotui.game.action import OptionKey
from combotui.game.board import Board
from combotui.game.cards import Card, ItemCard, steps
from combotui.game.figures import ONE_OFF_WEEKS, Maps
from combotui.planner.draws import KeptMaps
from combotui.planner.mapping import Mapper
from combotui.planner.plans import MappedCard, spread_out, town_tiles
from combotui.planner.prices import LONG_RUN
from combotui.planner.search.pool_maps import PoolMaps

TOP_TILES = 8  # by value, and as many by income
SAMPLED_DRAWS = 512
MAX_REROLLS = 8
MAX_POOL = 200
POOL_MS = 200  # of work, for mapping it
GIVEN_SHARE, LEAST_MS = 0.4, 2.0  # of that, besides, for the cards in hand in the long run; and for each of them


class Cancelled(Exception):
    """Newer work has made this search pointless."""


class Usable(NamedTuple):
    """A consumable, in hand or on sale, with its maps on the opening position."""

    card: ItemCard
    maps: Maps
    ware: int | None = None  # its place in the shop, if it is not yet in its slot


class Best(NamedTuple):
    """The most that a card offers on any tile: for each of the deck's rows, or for each of many draws."""

    value: L.Floats
    weekly: L.Floats  # that lasts
    once: L.Floats
    draw_value: L.Floats


@lru_cache(maxsize=4)
def _clocks(seed: int, cards: int) -> L.FloatRows:
    return np.random.default_rng(seed).exponential(size=(SAMPLED_DRAWS, cards))


class Deck:
    """Rows are the given mapped_cards and usables, in order, and then the pool."""

    def __init__(
        self,
        board: Board,
        mapped_cards: list[MappedCard],
        seen: Iterable[int | str],
        seed: int,
        cancelled: Callable[[], bool],
        usables: Sequence[Usable] = (),
        kept: KeptMaps | None = None,
        ms: float = POOL_MS,
        gifts: Mapping[int, float] | None = None,
    ) -> None:
        """With prices for `gifts`, a card's income is that of the long run: with what it gives, and how it grows."""
        self.board, self._seed, given = board, abs(seed), len(mapped_cards) + len(usables)
        pool = self._pool(board, seen)
        self.pool_rows = {card.tag: row for row, (card, _) in enumerate(pool, given)}
        cards = [*(p.card for p in mapped_cards), *(usable.card for usable in usables), *(card for card, _ in pool)]
        options: list[OptionKey] = [*(p.option for p in mapped_cards), *(("use", one.card.slot) for one in usables)]
        self.options, rows = options, zip(options + [("place", None)] * len(pool), cards, strict=True)
        self.actions = np.array([steps(kind, (), card, slot)[0] for (kind, slot), card in rows], L.STEP)
        for row, mapped in enumerate(mapped_cards):
            if mapped.kind == "blueprint" and board.state.blueprints[mapped.index].charges is not None:
                self.actions["copies"][row] = 1  # each charge is played by itself
        self._index_rows(cards, len(mapped_cards), given)
        guilds = {guild: place for place, guild in enumerate(OPEN_GUILDS)}
        self._guilds = np.array([guilds.get(card.entry.guild or "", len(guilds)) for card in cards], np.int64)
        self.weights = np.array([0.0] * given + [weight for _, weight in pool], float)
        self.hand_size = max(1, CARDS_A_DRAW + int(board.run["run_rules"][L.MORE_CARDS]))
        self.hand_size = max(self.hand_size, sum(mapped.kind == "place" for mapped in mapped_cards))

        known = [mapped.maps for mapped in mapped_cards] + [usable.maps for usable in usables]
        # A busy board has no time for many weeks.
        self.horizon = board.weeks if gifts is None else ONE_OFF_WEEKS if board.is_simplified else LONG_RUN
        with nullcontext() if gifts is None else board.over(self.horizon, gifts):
            pool_maps = PoolMaps(board, Mapper(board, ms, len(pool), cancelled), kept)
            wares = {row: one.ware for row, one in enumerate(usables, len(mapped_cards)) if one.ware is not None}
            ahead = known.copy() if gifts is None else self._again(cards, known, wares, GIVEN_SHARE * ms, cancelled)
            for card in cards[given:]:
                if cancelled():
                    raise Cancelled
                ahead.append(Maps.blank(len(board.all_tiles)) if card.entry.uncheckable else pool_maps.map(card))
        self.kept = pool_maps.kept
        rows_of = (np.array([maps[n] for maps in ahead], float).reshape(-1, len(board.all_tiles)) for n in range(3))
        self._read(known, Maps(*rows_of), gifts is not None)
        self.draws = self.sample_draws(self.weights, self.hand_size)

    @staticmethod
    def _pool(board: Board, seen: Iterable[int | str]) -> list[tuple[Card, float]]:
        """The state's pool, or else the cards seen in the run, all equally likely. Then the blueprints on sale."""
        state, weights = board.state, dict[int | str, float]()
        for tag, weight in [(c.tag, c.weight) for c in state.pool] or [(t, 1.0) for t in sorted(seen, key=str)]:
            weights[board.catalog.key(tag)] = weights.get(board.catalog.key(tag), 0) + weight
        tags = [tag for tag in sorted(weights, key=lambda tag: -weights[tag])[:MAX_POOL] if weights[tag] > 0]
        tags += [board.catalog.key(ware.tag) for ware in state.shop if board.inventory.is_blueprint(ware)]
        return [(board.card(tag), weights.get(tag, 0.0)) for tag in dict.fromkeys(tags)]

    def _index_rows(self, cards: list[Card], mapped_cards: int, given: int) -> None:
        """A blueprint that arrives later is played as the pool's card. One in hand that has no row stays unplayed."""
        self.blueprint_rows, self.item_rows = np.full(L.MAX_KINDS, L.NONE), np.full(L.MAX_ITEMS, L.NONE)
        self.blueprint_rows[[card.entry.index for card in cards[given:]]] = range(given, len(cards))
        self.blueprint_rows[[self.board.catalog[held.tag].index for held in self.board.state.blueprints]] = L.NONE
        for row, card in enumerate(cards[:given]):
            if row >= mapped_cards or card.blueprint:
                (self.blueprint_rows if row < mapped_cards else self.item_rows)[card.entry.index] = row
        for held in self.board.state.consumables:
            if self.board.inventory.is_withheld(item := self.board.inventory.items[held.tag], held.amount):
                self.item_rows[item.index] = L.NONE

    def _again(
        self, cards: list[Card], known: list[Maps], wares: dict[int, int], ms: float, cancelled: Callable[[], bool]
    ) -> list[Maps]:
        """The given cards on the board as it is now: on their best tiles, and on those that touch the town."""
        board, found = self.board, []
        mapper, in_town = Mapper(board, max(ms, LEAST_MS * len(known)), len(known), cancelled), town_tiles(board)
        for row, (card, maps) in enumerate(zip(cards, known, strict=False)):
            again, legal = Maps(*np.array(maps.shortened(board.weeks))), maps.legal
            if not isinstance(card.entry, Item) or (card.entry.is_aimed and not card.entry.is_paired):
                tiles = np.union1d(legal[np.argsort(-maps.weekly[legal])[:TOP_TILES]], legal[in_town[legal]])
                with board.holding(wares[row]) if row in wares else nullcontext():
                    again.put(tiles, mapper.map(card, tiles=tiles, leader=True).maps.among(tiles))
            found.append(again)
        return found

    def _read(self, known: list[Maps], ahead: Maps, long_run: bool) -> None:
        """Each of the maps `ahead` has a row for each card."""
        board, kinds = self.board, self.actions["card"]["kind"]
        burns_out = (kinds >= 0) & board.rulebook.kinds["one_shot"][kinds] & (board.catalog.model == "full")
        weekly = ahead.weekly * ~burns_out[:, None]
        values, incomes = ahead.value, weekly
        if long_run:
            values, incomes = ahead.shortened(board.weeks).value, ahead.lasting(self.horizon).round(7)
            # What burns out leaves only what it gave, or changed for good.
            incomes[burns_out] -= (ahead.weekly * board.rulebook.kinds["cooldown"][kinds, None] / self.horizon)[
                burns_out
            ]
            for row, maps in enumerate(known):
                values[row] = maps.value
        self.tops = np.full((len(kinds), 2 * TOP_TILES), L.NONE, np.int64)
        find_tops(board.world, values, incomes, self.tops)
        figures = values, incomes, ahead.once, ahead.draw_value
        self.best = Best(*(np.nan_to_num(np.fmax.reduce(one, axis=1)) for one in figures))
        self.opening, self.incomes, self.extras = (
            np.where(np.isnan(f), 0, f) for f in (values, incomes, incomes - weekly)
        )

    def offered(self, as_drawn: bool = False) -> L.Ints:
        """The rows of this week's cards. `as_drawn`, they are mapped no better than a later draw's."""
        rows, offers = [row for row, (kind, _) in enumerate(self.options) if kind == "place"], self.board.state.offers
        plain = [self.board.catalog.key(offer.tag) for offer in offers if not offer.modifier] if as_drawn else []
        tags = [self.board.catalog.key(offers[self.options[row][1] or 0].tag) if plain else 0 for row in rows]
        found = [self.pool_rows.get(tag, row) if tag in plain else row for row, tag in zip(rows, tags, strict=True)]
        return np.array(found, np.int64)

    def lasting(self, option: OptionKey) -> float:
        """The income of a given card on its best tile."""
        return float(self.best.weekly[self.options.index(option)]) if option in self.options else 0.0

    def most_lasting(self, cards: Iterable[MappedCard]) -> float:
        return max((self.lasting(mapped.option) for mapped in cards), default=0.0)

    def lasting_tiles(self, option: OptionKey, count: int = 1) -> list[int]:
        """The best few of those that add income."""
        if self.lasting(option) <= 0:
            return []
        incomes = self.incomes[self.options.index(option)]
        tiles = np.lexsort((-self.opening[self.options.index(option)], -incomes))[: np.count_nonzero(incomes > 0)]
        return spread_out(self.board, tiles, incomes[tiles], count)

    def weights_of(self, pool: Iterable[PoolCard]) -> L.Floats:
        """Of another pool, as far as the deck has its cards."""
        weights = np.zeros(len(self.weights))
        for card in pool:
            if (row := self.pool_rows.get(self.board.catalog.key(card.tag))) is not None:
                weights[row] += card.weight
        return weights

    def by_guild(self, weights: L.Floats) -> tuple[float, ...]:
        """What the cards of each open guild add to the weekly delta of a card of that pool."""
        gains = weights * self.best.weekly.clip(0) / max(1e-30, weights.sum())
        return tuple(np.bincount(self._guilds, gains, len(OPEN_GUILDS) + 1)[:-1].tolist())

    def sample_draws(self, weights: L.Floats, hand_size: int, rare: bool = False) -> Best:
        """Many fresh draws on the opening board."""
        if not weights.any():
            return Best(*np.zeros((4, 1)))
        rows = np.array(list(self.pool_rows.values()))
        clocks = _clocks(self._seed, len(rows))
        if rare:
            clocks = clocks.copy()
            clocks[:, self.board.rulebook.kinds["tier"][self.actions["card"]["kind"][rows]] < L.RARE] *= LAST_RESORT
        hands = sample_hands(weights[rows], clocks, hand_size)
        return Best(*(figures[rows][hands.T].max(axis=0).clip(0) for figures in self.best))

    @property
    def drawbacks(self) -> L.Steps:
        """For each that the rank deals, what it adds to a card."""
        board = self.board
        names = shipped_ladder().drawbacks(board.state.rank) if board.inventory.modelled else []
        cards = (Card(0, UNNAMED, modifier=name, drawback=board.inventory.items[name]) for name in names)
        return np.array([steps("place", (), card)[0] for card in cards], L.STEP)

    @property
    def to_come(self) -> L.Floats:
        """By weeks left, the points that their cards are likely to add."""
        weeks = self.board.weeks
        points: L.Floats = (self.draws.value.mean() * np.arange(weeks + 1) / weeks).cumsum()
        return points

    def reroll_thresholds(self, rerolling: bool) -> L.FloatRows:
        """For so many weeks and rerolls left, the value under which rerolling beats keeping the reroll for later."""
        weeks = self.board.weeks
        thresholds = np.zeros((weeks + 1, MAX_REROLLS + 1))
        worth = np.zeros((weeks + 1, MAX_REROLLS + 1))
        for left in range(1, weeks + 1 if rerolling else 0):
            draws = self.draws.value * left / weeks
            worth[left, 0] = draws.mean() + worth[left - 1, 0]
            for held in range(1, MAX_REROLLS + 1):
                thresholds[left, held] = worth[left, held - 1] - worth[left - 1, held]
                worth[left, held] = np.maximum(draws, thresholds[left, held]).mean() + worth[left - 1, held]
        return thresholds if rerolling else thresholds - np.inf
