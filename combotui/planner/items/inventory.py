"""The items of one state, valued within an allowance of work."""

from collections.abc import Callable
from functools import cached_property, partial
from math import inf

from combotui.formats.advice import Option
from combotui.formats.state import Consumable, Spot
from combotui.game.board import Board
from combotui.game.caveats import heirloom_caveat
from combotui.planner.allowance import Allowance
from combotui.planner.analysis import NO_ITEMS, Valuation, Valued
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.explain.options import BEST_TILES
from combotui.planner.items.appraisal import NOT_YET, Appraiser, is_measured
from combotui.planner.items.pool import Outlook
from combotui.planner.items.shop import Shop
from combotui.planner.items.uses import value_use


class Valuer:
    def __init__(
        self, board: Board, landmarks: Landmarks, allowance: Allowance, seed: int, cancelled: Callable[[], bool]
    ) -> None:
        self.state, self._allowance, self._cancelled = board.state, allowance, cancelled
        self._inventory = board.inventory
        self._new_appraiser = partial(Appraiser, board, landmarks, allowance, seed, cancelled)

    @cached_property
    def _appraiser(self) -> Appraiser:
        return self._new_appraiser()

    @cached_property
    def _shop(self) -> Shop:
        return Shop(self._appraiser)

    def value(self, blueprint: int | None) -> Valuation:
        """Playing `blueprint` would free a slot."""
        state, allowance = self.state, self._allowance
        wares = state.shop if state.between_weeks else ()
        if not ((state.heirlooms and allowance.heirlooms) or state.consumables or wares):
            return NO_ITEMS
        appraiser, items = self._appraiser, self._inventory.items
        if not self._inventory.modelled:
            blanks = [
                tuple(appraiser.blank(items[one.tag], "the simple model knows no items") for one in listed)
                for listed in (state.held, state.consumables, wares)
            ]
            return Valuation(tuple(valued.option for valued in blanks[0]), blanks[1], blanks[2])
        end = appraiser.spent_ms + allowance.heirlooms * (3 if wares else 1)
        heirlooms = tuple(self._heirloom(slot, appraiser.spent_ms < end) for slot in range(len(state.heirlooms)))
        end = appraiser.spent_ms + allowance.consumables if allowance.provisional else inf
        ms = allowance.consumables / max(1, len(set(state.consumables)))
        alike = {one: self._use(one, ms, appraiser.spent_ms < end) for one in dict.fromkeys(state.consumables)}
        uses = tuple(alike[one] for one in state.consumables)
        in_hand = [use.option for use in uses]
        shop = tuple(self._shop.value(slot, ware, heirlooms, in_hand, blueprint) for slot, ware in enumerate(wares))
        return Valuation(heirlooms, uses, shop)

    def used_on(self, usual: Option, slot: int, spot: Spot) -> Option:
        """A consumable's option on another building than its `usual` one."""
        appraiser, amount = self._appraiser, self.state.consumables[slot].amount
        ms = self._allowance.consumables / len(set(self.state.consumables))
        option = value_use(appraiser, slot, amount, ms, only=appraiser.board.tile(spot)).option
        return option.model_copy(update={"best_tiles": tuple(dict.fromkeys([spot, *usual.best_tiles]))[:BEST_TILES]})

    def _heirloom(self, slot: int, in_time: bool) -> Option:
        appraiser, one = self._appraiser, self.state.held[slot]
        item, held = self._inventory.of_sort(one.tag, heirloom=True), appraiser.board.run["held"][slot]
        left = f"{held['left']:g} left" if item.facts.charges or item.facts.every else None
        rolled = [appraiser.board.rulebook.categories.numbers.get(int(held[n])) for n in ("rolled", "second_rolled")]
        categories = ", ".join(appraiser.board.catalog.category_name(n) for n in rolled if n is not None)
        caveat = heirloom_caveat(self._inventory, item, one.categories)
        if caveat or not in_time or self._cancelled():
            option = appraiser.blank(item, "not counted" if caveat else NOT_YET, caveat).option
        else:
            gauge = self._shop.gauge if self._shop.needs_a_sale and is_measured(item) else None
            with appraiser.board.trial():
                appraiser.act("drop", slot)
                without, change = appraiser.read(checks=self.state.between_weeks), gauge.gain() if gauge else None
            option = self._shop.with_pool(
                appraiser.compare(item, appraiser.standing, without).option,
                item,
                change and Outlook(-change.draw_value, -change.points),
            )
        notes = (*filter(None, [left, categories]), *option.notes)
        return option.model_copy(update={"price": float(held["sell"]), "notes": notes})

    def _use(self, one: Consumable, ms: float, in_time: bool) -> Valued:
        slot = self.state.consumables.index(one)
        if in_time and not self._cancelled():
            return value_use(self._appraiser, slot, one.amount, ms)
        return self._appraiser.blank(self._inventory.in_hand(slot), NOT_YET)
