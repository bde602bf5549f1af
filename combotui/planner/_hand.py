"""The cards and blueprints of one state, each mapped, and with its best plan checked."""

from collections.abc import Callable
from copy import copy

from combotui.formats.base import MAX_COPIES
from combotui.game.board import Board
from combotui.game.cards import Card
from combotui.planner._checking import PlanChecker
from combotui.planner._mapping import Mapper
from combotui.planner.analysis import HeatMaps, Peek
from combotui.planner.plans import Prospect, town_distance

# Milliseconds of work for the first advice.
MAPS_MS = 150
MAPS_BESIDE_ITEMS_MS = 70  # which have their own share
CHECKS_MS = 24
# An offer's share of those, against a blueprint's.
OFFER_SHARES = 2


def heat(prospect: Prospect) -> HeatMaps:
    shape = prospect.board.height, prospect.board.width
    return HeatMaps(prospect.maps.weekly.reshape(shape), prospect.maps.value.reshape(shape))


def shares(prospects: list[Prospect]) -> int:
    return sum(OFFER_SHARES if prospect.source == "offer" else 1 for prospect in prospects)


class Hand:
    """Of equal blueprints only the first is valued, and it stands for them all."""

    def __init__(self, board: Board, seed: int, cancelled: Callable[[], bool], peek: Peek | None) -> None:
        self.board, self.state, self.distance = board, board.state, town_distance(board)
        self.in_hand: int | None = None  # the offer that is half placed
        self.first_of: dict[Prospect, Prospect] = {}
        offered = self._offered_cards()
        mapped = self._map(offered, peek, cancelled)
        self.offers, self.blueprints = mapped[: len(offered)], mapped[len(offered) :]
        self.playable = [p for p in mapped if p not in self.first_of and p.playable and self.available(p)]
        self.checker = PlanChecker(board, seed, cancelled)
        for place, prospect in enumerate(self.playable):
            if cancelled() and prospect.source == "blueprint":
                prospect.give_up()
            ms = (CHECKS_MS - self.checker.spent_ms) * shares([prospect]) / shares(self.playable[place:])
            prospect.best = self.checker.best_plan(prospect, ms)

    def _offered_cards(self) -> list[Card]:
        """Midway through a card, its place is taken by the copies that remain."""
        board, placing = self.board, self.state.placing
        cards = [board.card(offer.tag, offer.copies, offer.modifier) for offer in self.state.offers]
        if placing:
            key = board.catalog.key(placing.tag)
            self.in_hand = next((i for i, card in enumerate(cards) if card.tag == key), len(cards))
            offered = cards[self.in_hand].modifier if self.in_hand < len(cards) and not placing.blueprint else None
            cards[self.in_hand : self.in_hand + 1] = [
                board.card(key, placing.remaining, placing.modifier or offered, placing.blueprint)
            ]
        return cards

    def _map(self, offered: list[Card], peek: Peek | None, cancelled: Callable[[], bool]) -> list[Prospect]:
        board, catalog = self.board, self.board.catalog
        cards, firsts = dict(enumerate(offered)), list(range(len(offered)))
        seen: dict[object, int] = {}
        for place, held in enumerate(self.state.blueprints, len(offered)):
            copies = min(catalog.copies(catalog[held.tag]), held.charges or MAX_COPIES)
            firsts.append(seen.setdefault((catalog.key(held.tag), copies, held.charges is None, held.left > 0), place))
            if firsts[-1] == place:
                cards[place] = board.card(held.tag, copies, blueprint=True)
        has_items = self.state.heirlooms or self.state.consumables
        mapper = Mapper(
            board,
            MAPS_BESIDE_ITEMS_MS if has_items else MAPS_MS,
            len(cards) + (OFFER_SHARES - 1) * len(offered),
            cancelled,
        )
        if peek and (self.state.shopping or (self.state.consumables and peek.option >= len(firsts))):
            peek = None  # it is an item's map that is wanted
        shown, mapped = firsts[min(peek.option, len(firsts) - 1)] if peek and firsts else None, dict[int, Prospect]()
        for place in sorted(cards, key=lambda place: place != shown):
            card, is_offer = cards[place], place < len(offered)
            known = card.entry.basis != "missing"
            sheet = mapper.map(card.record, OFFER_SHARES if is_offer else 1, leader=is_offer) if known else None
            source, index = ("offer", place) if is_offer else ("blueprint", place - len(offered))
            mapped[place] = Prospect(board, card, self.distance, source, index, sheet)
            if peek and place == shown:
                peek.show(heat(mapped[place]))
        for place, first in enumerate(firsts):
            if place != first:
                mapped[place] = self._twin(mapped[first], place - len(offered))
        return [mapped[place] for place in range(len(firsts))]

    def _twin(self, first: Prospect, index: int) -> Prospect:
        twin = copy(first)
        twin.index, self.first_of[twin] = index, first
        return twin

    def available(self, prospect: Prospect) -> bool:
        if prospect.source == "blueprint":
            return self.state.placing is None and self.state.blueprints[prospect.index].left > 0
        return self.in_hand in (None, prospect.index)
