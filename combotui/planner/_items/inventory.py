"""The items of one state, valued: the heirlooms held, the consumables in hand, and the wares on sale."""

from collections.abc import Callable
from functools import cached_property, partial
from math import inf
from typing import NamedTuple

from combotui.formats.advice import Option
from combotui.formats.state import Ware
from combotui.game._doubts import heirloom_doubt
from combotui.game._inventory import trusts_placeholders
from combotui.game._item_moves import lacks_slot
from combotui.game._items import Item
from combotui.game.board import Board
from combotui.planner._items.appraisal import Appraiser, Valued, acts_on_cards, is_measured
from combotui.planner._items.pool import PoolGauge
from combotui.planner._items.uses import PLACEHOLDER, describe, value_use
from combotui.planner._mapping import Mapper
from combotui.planner._report.landmarks import Landmarks
from combotui.planner.plans import Prospect, town_distance


class Allowance(NamedTuple):
    """Milliseconds of work."""

    heirlooms: float
    consumables: float
    may_wait: bool = False  # a later stage values the consumables that there is no time for


FIRST, ONLY, REFINED = Allowance(12, 15, True), Allowance(100, 60), Allowance(200, 400)
WARE_MS = 40
NOT_YET = "not valued in time"


class Valuation(NamedTuple):
    heirlooms: tuple[Option, ...] = ()
    consumables: tuple[Valued, ...] = ()
    shop: tuple[Valued, ...] = ()


def _opens_tiles(item: Item) -> bool:
    return item.amends or any(effect.stat in ("waived", "nesting", "range") for effect in item.row.does)


class Valuer:
    def __init__(self, board: Board, landmarks: Landmarks, seed: int, cancelled: Callable[[], bool]) -> None:
        self.state, self._cancelled = board.state, cancelled
        self._inventory = board.inventory
        self._new_appraiser = partial(Appraiser, board, landmarks, seed, cancelled)
        self._heirlooms: dict[int, Option] = {}
        self._uses: dict[int, Valued] = {}

    @cached_property
    def _appraiser(self) -> Appraiser:
        return self._new_appraiser()

    @cached_property
    def _gauge(self) -> PoolGauge | None:
        wanted = self.state.shopping and any(card.weight > 0 for card in self.state.pool) and not self._cancelled()
        return PoolGauge(self._appraiser) if wanted else None

    def value(self, allowance: Allowance) -> Valuation:
        """A second call does only what the first had no time for."""
        state = self.state
        wares = state.shop if state.shopping else ()
        if not (state.heirlooms or state.consumables or wares):
            return Valuation()
        appraiser, items = self._appraiser, self._inventory.items
        if not self._inventory.modelled:
            blanks = [
                tuple(appraiser.blank(items[one.tag], "the simple model knows no items") for one in listed)
                for listed in (state.held, state.consumables, wares)
            ]
            return Valuation(tuple(valued.option for valued in blanks[0]), blanks[1], blanks[2])
        end = appraiser.spent_ms + allowance.heirlooms * (3 if wares else 1)
        heirlooms = tuple(self._heirloom(slot, appraiser.spent_ms < end) for slot in range(len(state.heirlooms)))
        end = appraiser.spent_ms + allowance.consumables if allowance.may_wait else inf
        ms = allowance.consumables / max(1, len(set(state.consumables)))
        uses = tuple(self._use(slot, ms, appraiser.spent_ms < end) for slot in range(len(state.consumables)))
        return Valuation(heirlooms, uses, tuple(self._ware(slot, ware, heirlooms) for slot, ware in enumerate(wares)))

    def _with_pool(self, option: Option, item: Item, change: float | None) -> Option:
        """Each card to come adds that much more a week, from its own week on."""
        if change is None or option.value is None:
            return option.model_copy(update={"rated": option.rated and not acts_on_cards(item)})
        weeks = self._appraiser.board.weeks
        worth = round(option.value + change * weeks * (weeks + 1) / 2, 4)
        return option.model_copy(update={"pool_delta": round(change, 4) + 0.0, "worth": worth})

    @cached_property
    def _needs_a_slot(self) -> bool:
        board, items = self._appraiser.board, self._inventory.items
        wares = self.state.shop if self.state.shopping else ()
        return any(
            items[w.tag].is_heirloom and not self._inventory.is_blueprint(w) and lacks_slot(board, w) for w in wares
        )

    def _heirloom(self, slot: int, in_time: bool) -> Option:
        if slot in self._heirlooms:
            return self._heirlooms[slot]
        appraiser, one = self._appraiser, self.state.held[slot]
        item, held = self._inventory.of_sort(one.tag, heirloom=True), appraiser.board.memory["run"]["held"][slot]
        left = f"{held['left']:g} left" if item.facts.charges or item.facts.every else None
        rolled = [appraiser.board.rulebook.categories.numbers.get(int(held[n])) for n in ("rolled", "second_rolled")]
        categories = ", ".join(appraiser.board.catalog.category_name(n) for n in rolled if n is not None)
        doubt = heirloom_doubt(self._inventory, item, one.categories)
        if doubt or not in_time or self._cancelled():
            option = appraiser.blank(item, "not counted" if doubt else NOT_YET, doubt).option
        else:
            gauge = self._gauge if self._needs_a_slot and is_measured(item) else None
            with appraiser.board.trial():
                appraiser.act("drop", slot)
                without, change = appraiser.read(), gauge.gain() if gauge else None
            option = self._with_pool(
                appraiser.compare(item, appraiser.standing, without).option, item, change and -change
            )
        notes = (*filter(None, [left, categories]), *option.notes)
        option = option.model_copy(update={"price": float(held["sell"]), "notes": notes})
        if option.blank != NOT_YET:
            self._heirlooms[slot] = option
        return option

    def _use(self, slot: int, ms: float, in_time: bool) -> Valued:
        """Equal ones are valued once."""
        one, known = self.state.consumables[slot], self._uses
        if (first := self.state.consumables.index(one)) < slot:
            return known[first]
        if slot in known and known[slot].option.fidelity == "exact" and not known[slot].option.rough_tiles:
            return known[slot]
        if in_time and not self._cancelled():
            known[slot] = value_use(self._appraiser, slot, one.amount, ms)
        return known.setdefault(slot, self._appraiser.blank(self._inventory.in_hand(slot), NOT_YET))

    def _heirloom_ware(self, slot: int, ware: Ware, item: Item) -> Valued:
        """On the board as it is now, which a sale may have changed."""
        appraiser, gauge = self._appraiser, self._gauge
        if doubt := heirloom_doubt(self._inventory, item, ware.categories):
            return appraiser.blank(item, "not valued", doubt.replace("counts for nothing", "has no figures"))
        with appraiser.board.trial():
            # Its price is weighed apart, and is not taken from what a Vault pays by.
            appraiser.board.memory["run"]["gold"] += ware.price or 0
            with_it = appraiser.read(appraiser.act("buy", slot))
            change = gauge.gain(_opens_tiles(item)) if gauge else None
        option, heat = appraiser.compare(item, with_it, appraiser.standing)
        if gauge and change is None:
            option = option.model_copy(
                update={"notes": ("what it adds to new cards is too slow to work out", *option.notes)}
            )
        guessed = self._inventory.is_unsized(item) and trusts_placeholders(self.state)
        option = option.model_copy(update={"notes": (PLACEHOLDER,) * guessed + option.notes})
        return Valued(self._with_pool(option, item, change), heat)

    def _other_ware(self, slot: int, ware: Ware, item: Item) -> Valued:
        appraiser, board = self._appraiser, self._appraiser.board
        if self._inventory.is_blueprint(ware):
            card = board.card(ware.tag, blueprint=True)
            board.survey()
            known = card.entry.basis != "missing"
            sheet = Mapper(board, WARE_MS, 1, self._cancelled).map(card.record, leader=True) if known else None
            option, heat = describe(
                appraiser, Prospect(board, card, town_distance(board), "ware", slot, sheet), WARE_MS / 4
            )
            return Valued(option.model_copy(update={"group": "blueprint"}), heat)
        if not item.is_consumable:
            return appraiser.blank(item, "no points" if not item.caveat else "not valued", item.row.note)
        with board.trial():
            board.memory["run"]["hand"][0] = board.memory["scratch"]["wares"][slot]["item"]
            return value_use(appraiser, 0, ware.amount, WARE_MS)

    def _after_a_sale(self, slot: int, ware: Ware, item: Item, heirlooms: tuple[Option, ...]) -> Valued | None:
        """The ware in place of the heirloom that earns least, of those whose points tell all that they are for."""
        appraiser = self._appraiser
        for place in sorted(
            (n for n, held in enumerate(heirlooms) if held.rated), key=lambda n: heirlooms[n].worth or 0
        ):
            with appraiser.board.trial():
                appraiser.act("drop", place)
                if not lacks_slot(appraiser.board, ware):
                    option, heat = self._heirloom_ware(slot, ware, item)
                    notes = f"no free slot: in place of {heirlooms[place].label}", *option.notes
                    return Valued(option.model_copy(update={"sell_first": place, "notes": notes}), heat)
        return None

    def _ware(self, slot: int, ware: Ware, heirlooms: tuple[Option, ...]) -> Valued:
        appraiser, state, item = self._appraiser, self.state, self._inventory.items[ware.tag]
        is_heirloom = item.is_heirloom and not self._inventory.is_blueprint(ware)
        crowded, found = lacks_slot(appraiser.board, ware), None
        if self._cancelled():
            found = appraiser.blank(item, NOT_YET)
        elif is_heirloom and crowded:
            found = self._after_a_sale(slot, ware, item, heirlooms)
        option, heat = found or (self._heirloom_ware if is_heirloom else self._other_ware)(slot, ware, item)
        sold = None if option.sell_first is None else heirlooms[option.sell_first]
        short = (ware.price or 0) - state.gold - ((sold.price or 0) if sold else 0)
        obstacles = [
            "no free slot" if crowded and not sold else None,
            f"{short:g} gold short" if short > 0 and ware.price else None,
            "its price could not be read" if ware.price is None and state.phase == "shop" else None,
        ]
        notes = (*filter(None, obstacles), *option.notes)
        return Valued(
            option.model_copy(update={"price": ware.price, "available": not any(obstacles), "notes": notes}), heat
        )
