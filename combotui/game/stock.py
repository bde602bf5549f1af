"""What shops, packs and the council offer, at random. Practice deals from here, and the planner samples the unseen."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from combotui.catalog.catalog import RARITIES, Catalog
from combotui.catalog.items import ROLLED, Item
from combotui.catalog.pool import dealt, run_rule, run_rules
from combotui.engine.world.layout import Floats
from combotui.formats.effects import Effect
from combotui.formats.items import HEIRLOOMS, SORTS
from combotui.formats.ladder import Ladder, Shelf
from combotui.formats.quests import QUEST_KINDS
from combotui.formats.state import OPEN_GUILDS, Consumable, Quest, Reward, State, Ware
from combotui.game.draft import is_playable, stage_of, weight_of
from combotui.game.quests import amount_of, as_a_ware

Thing = TypeVar("Thing")
_Odds = dict[int | str, float]  # by tag


def _price(item: Item, shelf: Shelf) -> float:
    return item.piece.price or item.facts.price or shelf.price


def with_sell_prices(catalog: Catalog, ladder: Ladder, state: State) -> State:
    """A consumable sells for half its price, rounded down."""
    shelves = {group: shelf for shelf in ladder.shops.shelves for group in shelf.groups}

    def priced(one: Consumable) -> Consumable:
        item = catalog.items[one.tag]
        shelf = shelves.get(item.facts.group)
        return one.model_copy(update={"sell": _price(item, shelf) // 2}) if shelf else one

    return state.changed(consumables=tuple(map(priced, state.consumables)))


def shown_by(catalog: Catalog, ladder: Ladder, pack: Ware) -> int:
    usual = ladder.packs.get(catalog.items[pack.tag].name)
    return int(pack.amount or (usual.shows if usual else ladder.other_packs_show))


def ware_label(catalog: Catalog, ware: Ware) -> str:
    """Of an item or a pack. It has its category, since two that are on offer may have one name."""
    names = (catalog.category_name(one) if isinstance(one, int) else one for one in ware.categories)
    return " ".join([catalog.items[ware.tag].label, *(f"({name})" for name in names)])


def by_visit(counts: Sequence[int], state: State) -> int:
    """The first shop comes before the second milestone."""
    return counts[min(max(0, stage_of(state) - 1), len(counts) - 1)]


class Stock:
    """Nothing is offered twice by one of these."""

    def __init__(self, catalog: Catalog, ladder: Ladder, state: State, random: np.random.Generator) -> None:
        self.catalog, self.ladder, self.state, self.random = catalog, ladder, state, random
        self._categories = sorted({n for card in state.pool for n in catalog[card.tag].piece.categories} - {0})
        self._items = [item for item in catalog.items.entries if catalog.model == "full" and self._is_offered(item)]
        self._gone = {catalog.items.key(one.tag) for one in state.held if not run_rule(catalog, state, "repeats")}

    def _is_offered(self, item: Item) -> bool:
        items, state = self.catalog.items, self.state
        if councillor := items.councillor_of(item):
            seats = items.council(state)
            return councillor.index in seats or len(seats) < self.ladder.seats
        if item.name in items.stocked_by_perks:
            return any(effect.item == item.name for _, effect in run_rules(self.catalog, state, "stock"))
        return item.facts.status == "modelled"

    def _any(self, things: Sequence[Thing]) -> Thing:
        return things[int(self.random.integers(len(things)))]

    def _blueprints(self, categories: Iterable[int | None] = (), rarities: Sequence[str] = ()) -> _Odds:
        """Of any open guild."""
        wanted, stage = set(categories), stage_of(self.state)
        cards = [e for e in dealt(self.catalog) if e.guild in (*OPEN_GUILDS, "Neutral") and is_playable(e)]
        cards = [e for e in cards if wanted.intersection(e.piece.categories)] or cards
        cards = [e for e in cards if RARITIES.get(e.piece.rarity, "").lower() in rarities] or cards
        return {entry.tag: weight_of(entry, stage) for entry in cards}

    def _of_groups(self, groups: Sequence[str], rarities: Sequence[str] = ()) -> _Odds:
        found = [i for i in self._items if i.facts.group in groups and (not rarities or i.facts.rarity in rarities)]
        return {i.key: self.ladder.rarity_odds.get(i.facts.rarity, 0) if i.facts.rarity else 1 for i in found}

    def _ware(self, tag: int | str, price: float | None = None) -> Ware:
        item = self.catalog.items.find(tag)
        rolled = self.random.permutation(self._categories)[: item.rolls].tolist() if item else []
        return Ware(tag=tag, price=price, blueprint=item is None, categories=tuple(rolled))

    def _take(self, stock: _Odds, count: int = 1) -> list[int | str]:
        """Fewer, if they run out."""
        tags = [tag for tag, odds in stock.items() if odds and tag not in self._gone]
        clocks = self.random.exponential(size=len(tags)) / [stock[tag] for tag in tags]
        taken = [tags[n] for n in np.argsort(clocks)[:count]]
        self._gone.update(taken)
        return taken

    def _discounted(self, price: float) -> float:
        return round(price * (1 - run_rule(self.catalog, self.state, "discount")))

    def _shelves(self) -> tuple[list[tuple[Shelf, _Odds]], Floats]:
        """With the chance that a single card comes from each."""
        shelves = [
            (s, self._of_groups(s.groups) if s.groups else self._blueprints()) for s in self.ladder.shops.shelves
        ]
        odds = np.array([shelf.odds * bool(stock) for shelf, stock in shelves])
        return shelves, odds / odds.sum()

    def odds_on_sale(self, count: int) -> _Odds:
        """The chance that each thing is among so many single cards."""
        found: _Odds = {}
        for (_, stock), share in zip(*self._shelves(), strict=True):
            left = {tag: odds for tag, odds in stock.items() if odds and tag not in self._gone}
            found |= {tag: 1 - (1 - float(share) * odds / sum(left.values())) ** count for tag, odds in left.items()}
        return found

    def single_cards(self, count: int) -> list[Ware]:
        shelves, odds = self._shelves()
        picked = (shelves[n] for n in self.random.choice(len(shelves), count, p=odds))
        return [
            self._ware(tag, self._discounted(_price(self.catalog.items[tag], shelf)))
            for shelf, stock in picked
            for tag in self._take(stock)
        ]

    def _pick_of(self, pack: Ware, pick: Effect) -> _Odds:
        if pick.stat != "blueprint":
            return self._of_groups(SORTS.get((pick.item or "").lower(), ()), pick.rarity)
        names = [*(name for name in pick.of if name.lower() not in ROLLED), *map(str, pack.categories)]
        return self._blueprints(map(self.catalog.category, names), pick.rarity)

    def contents(self, pack: Ware, count: int | None = None) -> list[Ware]:
        """None for a pack that the table lacks."""
        pick = self.catalog.items[pack.tag].row.find("yield")
        count = count or shown_by(self.catalog, self.ladder, pack)
        return [self._ware(tag) for tag in self._take(self._pick_of(pack, pick), count)] if pick else []

    def sealed_packs(self, count: int, priced: bool = False) -> list[Ware]:
        packs = self.ladder.packs
        names = [name for name in packs if self.catalog.model == "full" or "Blueprint" in name]
        taken = map(str, self._take(dict.fromkeys(names, 1), count))
        return [self._ware(name, self._discounted(packs[name].price) if priced else None) for name in taken]

    def pass_reward(self) -> Reward:
        return self._any(self.ladder.shops.pass_rewards)

    def _reward(self) -> Reward:
        kind = self._any([*self.ladder.quests.rewards])
        stocks = {"Heirloom": {t: n for t, n in self._of_groups(HEIRLOOMS).items() if not self.catalog.items[t].rolls}}
        stocks |= {"FavourSingle": self._of_groups(["vote"]), "Blueprint": self._blueprints()}
        tag = next(iter(self._take(stocks.get(kind, {}))), None)
        return Reward(kind=kind, tag=tag, amount=as_a_ware(Reward(kind=kind)).amount)

    def quests(self, count: int) -> list[Quest]:
        kinds, found = [*QUEST_KINDS.values()], []
        for kind in (kinds[n] for n in self.random.permutation(len(kinds))[:count]):
            category = self._any(self._categories) if kind.event == "scored" and self._categories else None
            quest = Quest(kind=kind.name, category=category, progress=0, reward=self._reward())
            found.append(quest.model_copy(update={"amount": amount_of(quest, self.state.milestone.target)}))
        return found
