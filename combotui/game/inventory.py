"""From a state's items to the kernels' records of them, and back."""

from collections import Counter
from math import isclose

import numpy as np

from combotui.catalog.itembook import records
from combotui.catalog.items import Item
from combotui.catalog.rulebook import Rulebook
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Fields
from combotui.formats.effects import Amount
from combotui.formats.state import Building, Consumable, Heirloom, State, Tag, Ware

HEIRLOOM_SLOTS, CONSUMABLE_SLOTS = 6, 3  # where the state does not say
TRIAL_WARE = L.MAX_STOCK

Source = Heirloom | Consumable | Ware


class Inventory:
    def __init__(self, rulebook: Rulebook, state: State, memory: Fields) -> None:
        self.rulebook, self.catalog, self.items, self.state = rulebook, rulebook.catalog, rulebook.catalog.items, state
        self.run, self._wares = memory["run"], memory["scratch"]["wares"]
        self.modelled = self.catalog.model == "full"
        self.trusts_placeholders = state.simulated
        self._sources: list[Source] = []
        self.run["heirloom_slots"] = HEIRLOOM_SLOTS if state.heirloom_slots is None else state.heirloom_slots
        self.run["hand_slots"] = CONSUMABLE_SLOTS if state.consumable_slots is None else state.consumable_slots
        if self.modelled:
            self._load()

    def is_unsized(self, item: Item, amount: float | None = None) -> bool:
        """Whether what it does rests on a number of our own."""
        return (item.is_placeholder(item.facts.size) and amount is None) or item.is_placeholder(item.facts.weeks)

    def is_withheld(self, item: Item, amount: float | None = None) -> bool:
        """Whether it is unsized, in a state that must not be advised by our own numbers."""
        return not self.trusts_placeholders and self.is_unsized(item, amount)

    def withholds(self, item: Item, number: Amount) -> bool:
        """The same, of one number of its row."""
        return not self.trusts_placeholders and item.is_placeholder(number)

    def _standing_size(self, item: Item, amount: float | None) -> float:
        """For what acts without being asked. A placeholder would then get into every figure."""
        known = 0.0 if self.withholds(item, item.facts.size) else item.number(item.facts.size)
        return known if amount is None else amount

    def category_slot(self, category: Tag) -> int:
        number = self.catalog.category(str(category))
        return 0 if number is None else self.rulebook.categories[number]

    def _record(self, item: Item, source: Source) -> np.void:
        self._sources.append(source)
        amount, left = getattr(source, "amount", None), getattr(source, "left", None)
        size = item.number(item.facts.size) if amount is None else amount
        sell, mult = getattr(source, "sell", None), getattr(source, "multiplier", None)
        rolled = [*map(self.category_slot, getattr(source, "categories", ())), 0, 0]
        fields = {
            "kind": item.index,
            "copies": 1,
            "origin": len(self._sources),
            "size": size if item.is_consumable else self._standing_size(item, amount),
            "left": item.number(item.facts.charges) + item.number(item.facts.every) if left is None else left,
            "sell": item.sell if sell is None else sell,
            "mult": mult if mult is not None else np.nan if isinstance(source, Heirloom) else 1.0,
            "rolled": rolled[0],
            "second_rolled": rolled[1],
        }
        record: np.void = records(L.HELD, [fields])[0]
        return record

    def of_sort(self, tag: Tag, *, heirloom: bool) -> Item:
        """An item in a list where it does not belong is as good as unknown."""
        item = self.items[tag]
        return item if (item.is_heirloom if heirloom else item.is_consumable) else self.items.stand_in(tag)

    def _load(self) -> None:
        state, run = self.state, self.run
        held = [self._record(self.of_sort(one.tag, heirloom=True), one) for one in state.held]
        seats = self.items.council(state)
        steps = {item.index: size for name, size in (state.vote_mult or {}).items() if (item := self.items.seat(name))}
        for item in map(self.items.at, dict.fromkeys([*seats, *steps])):
            size = steps.get(item.index, item.number(item.facts.size))
            seat = {"kind": item.index, "copies": min(L.MAX_VOTES, seats[item.index]), "size": size, "mult": 1.0}
            held += [records(L.HELD, [seat])[0]] * (len(held) < L.MAX_HELD)
        perks = [{"kind": perk.index, "copies": 1, "mult": 1.0} for perk in self.items.lasting_perks(state)]
        held = [*held, *records(L.HELD, perks)][: L.MAX_HELD]
        run["held_count"] = len(held)
        run["held"][: len(held)] = held
        for slot, one in enumerate(state.consumables):
            run["hand"][slot] = self._record(self.of_sort(one.tag, heirloom=False), one)
        for slot, ware in enumerate(state.shop):
            self.stock(slot, ware)
        run["heirloom_value"] = run["held"]["sell"].sum() if state.heirloom_value is None else state.heirloom_value
        self._as_loaded = run["held"].copy()

    def is_blueprint(self, ware: Ware) -> bool:
        return ware.blueprint or (self.items.find(ware.tag) is None and self.catalog.find(ware.tag) is not None)

    def ware_record(self, ware: Ware) -> tuple[np.void, int, float]:
        if self.is_blueprint(ware):
            return np.zeros(1, L.HELD)[0], self.catalog[ware.tag].index, ware.price or 0
        return self._record(self.items[ware.tag], ware), L.NONE, ware.price or 0

    def stock(self, slot: int, ware: Ware) -> None:
        self._wares[slot] = self.ware_record(ware)

    def open_pack(self) -> Ware | None:
        """The one that an action has just opened."""
        pack = self.run["pack"]
        if not pack["kind"]:
            return None
        category = self.rulebook.categories.numbers.get(int(pack["rolled"]))
        return Ware(tag=self._tag(pack), amount=float(pack["size"]) or None, categories=(category,) if category else ())

    def load_paint(self, tiles: Fields, buildings: dict[int, Building]) -> None:
        for at, building in buildings.items() if self.modelled else ():
            if building.seeks is not None:
                tiles["seeks"][at] = self.rulebook.categories[building.seeks]
            if building.paint is not None:
                item = self.items[building.paint]
                timed, doomed = bool(item.facts.weeks), item.facts.group == "drawback"
                # A paint that is on lasts this week at least. A building is not written off on a guess.
                guess = self.withholds(item, item.facts.weeks)
                weeks = int(not doomed) if guess else item.number(item.facts.weeks)
                left = weeks if building.paint_weeks is None else max(1, building.paint_weeks)
                tiles["paint"][at], tiles["paint_left"][at] = item.index, timed * left
                tiles["paint_size"][at] = self._standing_size(item, building.paint_amount)
                self.run["painted"] = True

    def in_force(self) -> list[Item]:
        held = self.run["held"][: self.run["held_count"]]
        return [self.items.at(kind) for kind in held["kind"][held["copies"] > 0].tolist() if kind > L.UNKNOWN_ITEM]

    def in_hand(self, slot: int) -> Item:
        return self.of_sort(self._tag(self.run["hand"][slot]), heirloom=False)

    def _tag(self, record: np.void) -> Tag:
        return self._sources[record["origin"] - 1].tag if record["origin"] else self.items.at(int(record["kind"])).key

    def _heirloom(self, slot: int, record: np.void) -> Tag | Heirloom:
        state, loaded = self.state, self._as_loaded[slot]
        source = self._sources[record["origin"] - 1] if record["origin"] else None
        live, mult = getattr(source, "multiplier", None), round(float(record["mult"] + record["boost"]), 5)
        same = slot < len(state.heirlooms) and (record["left"], record["sell"]) == (loaded["left"], loaded["sell"])
        if same and (live is None or isclose(live, mult, abs_tol=1e-4)):
            return state.heirlooms[slot]
        one = source if isinstance(source, Heirloom) else Heirloom(tag=self._tag(record))
        rules = self.rulebook.items[record["kind"]]
        changes: dict[str, object] = {"categories": getattr(source, "categories", ())}
        changes["left"] = None if record["left"] == rules["charges"] + rules["every"] else max(0, round(record["left"]))
        changes["sell"] = None if record["sell"] == rules["sell"] else float(record["sell"])
        changes["multiplier"] = None if live is None else mult
        one = one.model_copy(update=changes)
        return one.tag if one == Heirloom(tag=one.tag) else one

    def _consumable(self, record: np.void) -> Consumable:
        source = self._sources[record["origin"] - 1] if record["origin"] else None
        if isinstance(source, Consumable):
            return source
        return Consumable(tag=self._tag(record), amount=getattr(source, "amount", None))

    def changes(self) -> dict[str, object]:
        """The fields of the state that hold its items, as they are now."""
        state, run = self.state, self.run
        if not self.modelled:
            return {}
        held, groups = run["held"][: run["held_count"]], self.rulebook.items["group"]
        seats = [(self.items.at(int(r["kind"])), int(r["copies"])) for r in held if groups[r["kind"]] == L.COUNCILLOR]
        votes = state.votes
        if Counter({item.index: count for item, count in seats if count}) != self.items.council(state):
            strangers = {name: n for name, n in (votes or {}).items() if self.items.seat(name) is None}
            votes = strangers | {item.name: count for item, count in seats if count}
        slots, hand = int(run["heirloom_slots"]), int(run["hand_slots"])
        return {
            "heirlooms": tuple(self._heirloom(n, r) for n, r in enumerate(held) if groups[r["kind"]] & L.HEIRLOOMS),
            "heirloom_value": None if state.heirloom_value is None else float(run["heirloom_value"]),
            "heirloom_slots": None if state.heirloom_slots is None and slots == HEIRLOOM_SLOTS else slots,
            "consumables": tuple(self._consumable(record) for record in run["hand"] if record["kind"]),
            "votes": votes,
            "consumable_slots": None if state.consumable_slots is None and hand == CONSUMABLE_SLOTS else hand,
            "shop": tuple(filter(None, map(self._on_sale, state.shop, run["bought"].tolist()))),
        }

    def _on_sale(self, ware: Ware, bought: int) -> Ware | None:
        """After so many purchases."""
        if not bought:
            return ware
        if self.is_blueprint(ware) or self.items[ware.tag].facts.group != "counter" or not ware.price:
            return None
        return ware.model_copy(update={"price": min(ware.price + bought, max(ware.price, float(self.run["dearest"])))})
