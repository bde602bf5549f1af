"""What a practice run's packs and shops hold."""

import numpy as np

from combotui.catalog.catalog import Catalog
from combotui.catalog.items import Item
from combotui.formats.ladder import Ladder, Shelf
from combotui.formats.state import Consumable, State, Ware

_Odds = list[tuple[Ware, float]]


def _price(item: Item, shelf: Shelf) -> float:
    return item.piece.price or item.facts.price or shelf.price


def with_sell_prices(catalog: Catalog, ladder: Ladder, state: State) -> State:
    """A consumable sells for half its price, rounded down."""
    shelves = {group: shelf for shelf in ladder.shelves for group in shelf.groups}

    def priced(one: Consumable) -> Consumable:
        item = catalog.items[one.tag]
        shelf = shelves.get(item.facts.group)
        return one.model_copy(update={"sell": _price(item, shelf) // 2}) if shelf else one

    return state.changed(consumables=tuple(map(priced, state.consumables)))


class Shop:
    def __init__(self, catalog: Catalog, ladder: Ladder, state: State, random: np.random.Generator) -> None:
        self.catalog, self.ladder, self.state, self.random = catalog, ladder, state, random
        self._gone = {catalog.items.key(one.tag) for one in state.held}
        self._categories = sorted({n for card in state.pool for n in catalog[card.tag].piece.categories} - {0})

    def _ware(self, item: Item, shelf: Shelf) -> Ware:
        rolled = self.random.permutation(self._categories)[: item.rolls].tolist()
        return Ware(tag=item.key, price=_price(item, shelf), categories=tuple(rolled))

    def _on(self, shelf: Shelf) -> _Odds:
        if not shelf.groups:
            return [(Ware(tag=card.tag, price=shelf.price, blueprint=True), card.weight) for card in self.state.pool]
        items = self.catalog.items.entries if self.catalog.model == "full" else []
        sold = [i for i in items if i.facts.group in shelf.groups and i.facts.status == "modelled"]
        return [
            (self._ware(item, shelf), self.ladder.rarity_odds.get(item.facts.rarity, 0) if item.facts.rarity else 1)
            for item in sold
            if item.name not in self.ladder.unsold
        ]

    def _take(self, stock: _Odds) -> list[Ware]:
        """One ware, which is not drawn again; or none, if they have run out."""
        odds = np.array([chance * (ware.tag not in self._gone) for ware, chance in stock], float)
        if not odds.any():
            return []
        ware = stock[self.random.choice(len(stock), p=odds / odds.sum())][0]
        self._gone.add(ware.tag)
        return [ware]

    def _shelves(self, count: int) -> list[_Odds]:
        stocked = [(stock, shelf.odds) for shelf in self.ladder.shelves if (stock := self._on(shelf))]
        odds = np.array([odds for _, odds in stocked])
        return [stocked[n][0] for n in self.random.choice(len(stocked), count, p=odds / odds.sum())]

    def pack(self) -> tuple[Ware, ...]:
        (stock,) = self._shelves(1)
        wares = [ware for _ in range(self.ladder.pack_size) for ware in self._take(stock)]
        return tuple(ware.model_copy(update={"price": None}) for ware in wares)

    def shop(self) -> tuple[Ware, ...]:
        wares = [ware for stock in self._shelves(self.ladder.shop_size) for ware in self._take(stock)]
        counters = self.ladder.counters if self.catalog.model == "full" else {}
        return *wares, *(Ware(tag=self.catalog.items.key(name), price=price) for name, price in counters.items())
