"""The cards and blueprints of one state, each mapped, and with its best plan checked."""

from collections.abc import Callable
from copy import copy

from combotui.formats.base import MAX_COPIES
from combotui.game.board import Board
from combotui.game.cards import Card
from combotui.planner.allowance import Allowance
from combotui.planner.analysis import HeatMaps, Preview
from combotui.planner.checking import PlanChecker
from combotui.planner.mapping import Mapper
from combotui.planner.plans import MappedCard, town_distance

# An offer's share of the work, against a blueprint's.
OFFER_SHARES = 2


def heat(mapped: MappedCard) -> HeatMaps:
    shape = mapped.board.height, mapped.board.width
    return HeatMaps(mapped.maps.weekly.reshape(shape), mapped.maps.value.reshape(shape))


def shares(mapped_cards: list[MappedCard]) -> int:
    return sum(OFFER_SHARES if mapped.kind == "place" else 1 for mapped in mapped_cards)


class Hand:
    """Of equal blueprints only the first is valued, and it stands for them all."""

    def __init__(
        self, board: Board, allowance: Allowance, seed: int, cancelled: Callable[[], bool], preview: Preview | None
    ) -> None:
        self.board, self.state, self.distance = board, board.state, town_distance(board)
        self.in_hand: int | None = None  # the offer that is half placed
        self.first_of: dict[MappedCard, MappedCard] = {}
        offered = self._offered_cards()
        by_place = self._map(offered, allowance.maps, preview, cancelled)
        self.offers, self.blueprints = by_place[: len(offered)], by_place[len(offered) :]
        self.playable = [p for p in by_place if p not in self.first_of and p.playable and self.available(p)]
        self.checker = PlanChecker(board, seed, cancelled)
        for place, mapped in enumerate(self.playable):
            if cancelled() and mapped.kind == "blueprint":
                mapped.give_up()
            ms = (allowance.checks - self.checker.spent_ms) * shares([mapped]) / shares(self.playable[place:])
            mapped.best = self.checker.best_plan(mapped, ms)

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

    def _map(
        self, offered: list[Card], ms: float, preview: Preview | None, cancelled: Callable[[], bool]
    ) -> list[MappedCard]:
        board, catalog = self.board, self.board.catalog
        cards, firsts = dict(enumerate(offered)), list(range(len(offered)))
        seen: dict[object, int] = {}
        for place, held in enumerate(self.state.blueprints, len(offered)):
            copies = min(catalog.copies(catalog[held.tag]), held.charges or MAX_COPIES)
            firsts.append(seen.setdefault((catalog.key(held.tag), copies, held.charges is None, held.left > 0), place))
            if firsts[-1] == place:
                cards[place] = board.card(held.tag, copies, blueprint=True)
        mapper = Mapper(board, ms, len(cards) + (OFFER_SHARES - 1) * len(offered), cancelled)
        if preview and (self.state.between_weeks or (self.state.consumables and preview.option >= len(firsts))):
            preview = None  # it is an item's map that is wanted
        shown, by_place = (
            firsts[min(preview.option, len(firsts) - 1)] if preview and firsts else None,
            dict[int, MappedCard](),
        )
        for place in sorted(cards, key=lambda place: place != shown):
            card, is_offer = cards[place], place < len(offered)
            known = card.entry.basis != "missing"
            valued = mapper.map(card, OFFER_SHARES if is_offer else 1, leader=is_offer) if known else None
            kind, index = ("place", place) if is_offer else ("blueprint", place - len(offered))
            by_place[place] = MappedCard(board, card, self.distance, kind, index, valued)
            if preview and place == shown:
                preview.show(heat(by_place[place]))
        for place, first in enumerate(firsts):
            if place != first:
                by_place[place] = self._twin(by_place[first], place - len(offered))
        return [by_place[place] for place in range(len(firsts))]

    def _twin(self, first: MappedCard, index: int) -> MappedCard:
        twin = copy(first)
        twin.index, self.first_of[twin] = index, first
        return twin

    def available(self, mapped: MappedCard) -> bool:
        if mapped.kind == "blueprint":
            return self.state.placing is None and self.state.blueprints[mapped.index].left > 0
        return self.in_hand in (None, mapped.index)
