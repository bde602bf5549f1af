"""Each ware as an option: what it adds to the board and to the cards to come, and whether it can be had."""

from functools import cached_property

from combotui.catalog.items import Item
from combotui.formats.advice import Option, RoomMaker
from combotui.formats.state import Ware
from combotui.game.caveats import heirloom_caveat
from combotui.game.moves import lacks_slot
from combotui.game.stock import ware_label
from combotui.planner.analysis import Valued
from combotui.planner.items import room
from combotui.planner.items.appraisal import NOT_YET, Appraiser, acts_on_cards
from combotui.planner.items.pool import Outlook, PoolGauge
from combotui.planner.items.uses import PLACEHOLDER, describe, value_use
from combotui.planner.mapping import Mapper
from combotui.planner.plans import MappedCard, town_distance

WARE_SHARE = 0.4  # of the work that the cards of a week would have for their maps


def _opens_tiles(item: Item) -> bool:
    return item.amends or any(effect.stat in ("waived", "nesting", "range") for effect in item.row.does)


class Shop:
    """Outside a shop or a pack it has no wares, and no gauge."""

    def __init__(self, appraiser: Appraiser) -> None:
        self.appraiser, self.state, self._inventory = appraiser, appraiser.board.state, appraiser.board.inventory
        self.wares = self.state.shop if self.state.between_weeks else ()

    @cached_property
    def gauge(self) -> PoolGauge | None:
        wanted = self.wares and any(card.weight > 0 for card in self.state.pool) and not self.appraiser.cancelled()
        return PoolGauge(self.appraiser) if wanted else None

    @cached_property
    def needs_a_sale(self) -> bool:
        """Whether some heirloom on sale has no slot."""
        wares = (
            w for w in self.wares if self._inventory.items[w.tag].is_heirloom and not self._inventory.is_blueprint(w)
        )
        return any(lacks_slot(self.appraiser.board, ware) for ware in wares)

    def with_pool(self, option: Option, item: Item, change: Outlook | None) -> Option:
        if change is None or option.value is None:
            return option.model_copy(update={"rated": option.rated and not acts_on_cards(item)})
        worth = round(option.value + change.points, 4)
        return option.model_copy(update={"pool_delta": round(change.draw_value, 4) + 0.0, "worth": worth})

    def _heirloom_ware(self, slot: int, ware: Ware, item: Item) -> Valued:
        """On the board as it is now, which a sale may have changed."""
        appraiser, gauge = self.appraiser, self.gauge
        if caveat := heirloom_caveat(self._inventory, item, ware.categories):
            return appraiser.blank(item, "not valued", caveat.replace("counts for nothing", "has no figures"))
        with appraiser.board.trial():
            # Its price is weighed apart, and is not taken from what a Vault pays by.
            appraiser.board.run["gold"] += ware.price or 0
            with_it = appraiser.read(appraiser.act("buy", slot))
            change = gauge.gain(_opens_tiles(item)) if gauge else None
        option, heat = appraiser.compare(item, with_it, appraiser.standing)
        if gauge and change is None:
            option = option.model_copy(
                update={"notes": ("what it adds to new cards is too slow to work out", *option.notes)}
            )
        guessed = self._inventory.is_unsized(item) and self._inventory.trusts_placeholders
        option = option.model_copy(update={"notes": (PLACEHOLDER,) * guessed + option.notes})
        return Valued(self.with_pool(option, item, change), heat)

    def _other_ware(self, slot: int, ware: Ware, item: Item) -> Valued:
        appraiser, board, ms = self.appraiser, self.appraiser.board, WARE_SHARE * self.appraiser.allowance.maps
        if self._inventory.is_blueprint(ware):
            card = board.card(ware.tag, blueprint=True)
            board.survey()
            known = card.entry.basis != "missing"
            valued = Mapper(board, ms, 1, self.appraiser.cancelled).map(card, leader=True) if known else None
            option, heat = describe(
                appraiser, MappedCard(board, card, town_distance(board), "buy", slot, valued), ms / 4
            )
            return Valued(option.model_copy(update={"group": "blueprint"}), heat)
        if not item.is_consumable:
            return appraiser.blank(item, "no points" if item.facts.group == "counter" else "not valued", item.row.note)
        with board.holding(slot):
            return value_use(appraiser, 0, ware.amount, ms)

    def _after_a_sale(self, slot: int, ware: Ware, item: Item, heirlooms: tuple[Option, ...]) -> Valued | None:
        """The ware in place of the heirloom that earns least, of those whose points tell all that they are for."""
        appraiser = self.appraiser
        for place in sorted(
            (n for n, held in enumerate(heirlooms) if held.rated), key=lambda n: heirlooms[n].worth or 0
        ):
            with appraiser.board.trial():
                appraiser.act("drop", place)
                if not lacks_slot(appraiser.board, ware):
                    option, heat = self._heirloom_ware(slot, ware, item)
                    notes = f"in place of {heirlooms[place].label}", *option.notes
                    return Valued(option.model_copy(update={"sell_first": place, "notes": notes}), heat)
        return None

    def _with_room(
        self, slot: int, ware: Ware, heirlooms: tuple[Option, ...], in_hand: list[Option], blueprint: int | None
    ) -> tuple[Valued, RoomMaker | None]:
        """Its figures, and what would free a slot for it if it lacks one."""
        board, item = self.appraiser.board, self._inventory.items[ware.tag]
        crowded = lacks_slot(board, ware)
        if self.appraiser.cancelled():
            option, heat = self.appraiser.blank(item, NOT_YET)
            if self._inventory.is_blueprint(ware):
                entry = board.catalog[ware.tag]
                option = option.model_copy(update={"name": entry.name, "label": entry.label, "group": "blueprint"})
            return Valued(option, heat), None
        if not item.is_heirloom or self._inventory.is_blueprint(ware):
            valued = self._other_ware(slot, ware, item)
            return valued, room.in_the_hand(board, in_hand, blueprint, valued.option) if crowded else None
        potion = room.by_a_potion(board, in_hand) if crowded else None
        sale = self._after_a_sale(slot, ware, item, heirlooms) if crowded and not potion else None
        if sale and sale.option.sell_first is not None:
            return sale, RoomMaker(action="sell", index=sale.option.sell_first)
        return self._heirloom_ware(slot, ware, item), potion

    def value(
        self, slot: int, ware: Ware, heirlooms: tuple[Option, ...], in_hand: list[Option], blueprint: int | None
    ) -> Valued:
        (option, heat), maker = self._with_room(slot, ware, heirlooms, in_hand, blueprint)
        takings = None if option.sell_first is None else heirlooms[option.sell_first].price
        short = (ware.price or 0) - self.state.gold - (takings or 0)
        obstacles = [
            "no free slot" if not maker and lacks_slot(self.appraiser.board, ware) else None,
            f"{short:g} gold short" if short > 0 and ware.price else None,
            "its price could not be read" if ware.price is None and self.state.phase == "shop" else None,
        ]
        first = "a slot has to be freed first" if maker and maker.action != "sell" else None
        fields = {
            "label": ware_label(self.appraiser.board.catalog, ware) if ware.categories else option.label,
            "price": ware.price,
            "available": not any(obstacles),
            "needs_slot": bool(obstacles[0] and not any(obstacles[1:])),
            "make_room": maker,
            "notes": (*filter(None, [*obstacles, first]), *option.notes),
        }
        return Valued(option.model_copy(update=fields), heat)
