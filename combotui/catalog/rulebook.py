"""Compiles a catalog to the arrays that the kernels read."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import lru_cache
from itertools import cycle
from typing import Any, get_args

import numpy as np

from combotui.catalog.amendments import Amenders, amended, luck
from combotui.catalog.catalog import Catalog, Entry
from combotui.catalog.itembook import Values, compile_items, records
from combotui.catalog.items import ROLLED, Item, is_sized
from combotui.catalog.pool import dealt
from combotui.engine.world import layout as L
from combotui.formats import effects
from combotui.formats.assumptions import Setting
from combotui.formats.base import InputError
from combotui.formats.items import SORTS, Group
from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import OPEN_GUILDS
from combotui.formats.verbs import TRAITS

_LAYERS = {"actors": L.ACTORS, "shapers": L.SHAPERS}
_GIVERS_OF = {"category": L.CATEGORY_GIVERS} | dict.fromkeys(("common", "banned", "waived"), L.STATUS_GIVERS)
_YIELD_EMITS = {"gold": L.GOT_GOLD, "rerolls": L.GOT_REROLL, "removes": L.GOT_REMOVE}
_MISSING = -2  # a building that the table names and the rules lack: it matches nothing
_AMENDMENTS_KEPT = 32


def _code(words: object, word: str) -> int:
    return get_args(words).index(word)


def _mask(words: object, chosen: Iterable[str]) -> int:
    return sum({1 << _code(words, word) for word in chosen})


class Slots:
    """Gives the game's numbers small indexes. Slot 0 stands for every number that no rule mentions."""

    def __init__(self, what: str, needed: Iterable[int], others: Iterable[int] = ()) -> None:
        numbers = list(dict.fromkeys(needed))
        if len(numbers) >= L.SLOTS:
            raise InputError(f"the rules use {len(numbers)} {what}; the limit is {L.SLOTS - 1}")
        numbers = list(dict.fromkeys([*numbers, *others]))[: L.SLOTS - 1]
        self.slots = {number: slot for slot, number in enumerate(numbers, 1)}
        self.numbers = dict(enumerate(numbers, 1))

    def __getitem__(self, number: int) -> int:
        return self.slots.get(number, 0)

    def mask(self, numbers: Iterable[int]) -> int:
        return sum({1 << self.slots[number] for number in numbers if number in self.slots})


class Rulebook:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        entries = catalog.entries
        pieces, rows = [entry.piece for entry in entries], [entry.row for entry in entries]
        named = [n for row in rows for e in row.does for n in (*e.of, *e.but, e.category) if n]
        named += [name for row in rows for name in row.served_by]
        self.categories = Slots(
            "categories",
            [*(c for p in pieces for c in p.category_scores), *self.category_numbers(named)],
            [*(c for p in pieces for c in p.categories), *self.category_numbers(["Wild"]), *catalog.categories],
        )
        self.rarities = Slots("rarities", [1, *(r for p in pieces for r in p.rarity_scores)])
        grounds = self._terrain_numbers(name for row in rows for effect in row.does for name in effect.terrain)
        grounds = [*(t for p in pieces for t in (*p.tile_types, *p.tile_type_scores)), *grounds]
        self.terrains = Slots("terrains", grounds, catalog.terrains)
        self._wild = catalog.category("Wild")
        self.plain, self.amenders, self._amended = self, Amenders(), dict[Amenders, Rulebook]()
        self.items, self._item_effects = compile_items(catalog.items, self._effect_fields)
        self._compile_buildings()

    def _compile_buildings(self, luck: float = 1) -> None:
        """Their effects follow the items' own, whose chances are so many times as high."""
        catalog, entries = self.catalog, self.catalog.entries
        count = len(entries) + 1  # the last kind stands for every tag that the rules lack
        self.kinds = np.zeros(count, L.KIND)
        self.tag_pay = np.full((count, count), np.nan)
        self.rings: list[tuple[int, int]] = []
        lucky = self._item_effects.copy()
        lucky["chance"] = np.where(lucky["chance"] < 1, lucky["chance"] * luck, 1).clip(0, 1)
        self._effects: list[np.void] = list(lucky)
        self._once = cycle(1 << bit for bit in range(L.SLOTS))
        for entry in [*entries, catalog["\0"]]:
            self._compile_kind(entry)
        self.effects = np.array(self._effects, L.EFFECT)
        for entry in entries:
            self._compile_rates(entry)
        for entry in entries:
            if (placed := catalog.placed_as(entry)) is not entry:
                self.kinds["card"][placed.index] = entry.index
        self.kinds["dealt"][[entry.index for entry in dealt(catalog) if entry.guild in (*OPEN_GUILDS, "Neutral")]] = (
            True
        )
        self._follow_transformations()

    def assuming(self, settings: Mapping[str, Setting]) -> "Rulebook":
        """Switches are read at run time, so the buildings need no compiling again."""
        other = copy(self.plain)
        other.catalog, other.plain, other._amended = other.catalog.assuming(settings), other, {}
        if other.catalog.items is not self.plain.catalog.items:
            other.items, other._item_effects = compile_items(other.catalog.items, other._effect_fields)
            other._compile_buildings()
        return other

    def amended_by(self, held: Amenders) -> "Rulebook":
        """The rules while those items are held. Every slot and index stays the same."""
        plain = self.plain
        if not held or plain.catalog.model == "simple":
            return plain
        if (other := plain._amended.get(held)) is None:
            other = copy(plain)
            other.catalog, other.amenders = amended(plain.catalog, held), held
            other._compile_buildings(luck(plain.catalog, held))
            plain._amended = dict([*plain._amended.items()][-_AMENDMENTS_KEPT:]) | {held: other}
        return other

    def category_numbers(self, names: Iterable[str]) -> list[int]:
        return [number for name in names if (number := self.catalog.category(name)) is not None]

    def _terrain_numbers(self, names: Iterable[str]) -> list[int]:
        wanted = {name.lower() for name in names}
        return [number for number, name in self.catalog.terrains.items() if name.lower() in wanted]

    def _category_mask(self, names: Iterable[str]) -> int:
        return self.categories.mask(self.category_numbers(names))

    def _filter_mask(self, names: Iterable[str]) -> int:
        """Categories that have no slot match nothing, where an empty filter would match everything."""
        names = [name for name in names if name.lower() not in ROLLED]
        return self._category_mask(names) or (L.WILD if names else 0)

    def _index(self, name: str | None) -> int:
        return L.NONE if name is None else entry.index if (entry := self.catalog.find(name)) else _MISSING

    def category_bits(self, numbers: Iterable[int]) -> tuple[int, int]:
        """A mask of categories, and their order packed six bits each. Wild matches every category."""
        numbers = list(numbers)
        slots = [slot for number in numbers if (slot := self.categories[number])][: L.ORDERED]
        mask = 2 * L.WILD - 1 if self._wild in numbers else self.categories.mask(numbers)
        return mask, sum(slot + 1 << 6 * place for place, slot in enumerate(slots))

    def category_list(self, mask: int, order: int) -> tuple[int, ...]:
        if mask & L.WILD and self._wild is not None:
            return (self._wild,)
        ordered = [(order >> 6 * place & 63) - 1 for place in range(L.ORDERED)]
        slots = dict.fromkeys([*(slot for slot in ordered if slot > 0), *self.categories.numbers])
        return tuple(self.categories.numbers[slot] for slot in slots if mask >> slot & 1)

    def _compile_kind(self, entry: Entry) -> None:
        piece, row, kind = entry.piece, entry.row, self.kinds[entry.index]
        categories, order = self.category_bits(piece.categories)
        fields: dict[str, Any] = {
            "range": piece.range,
            "cooldown": max(0, piece.cooldown),
            "count": piece.activation_count,
            "rarity": self.rarities[piece.rarity],
            "categories": categories,
            "order": order,
            "guild": self._category_mask([entry.guild] if entry.guild else []),
            "terrains": self.terrains.mask(piece.tile_types) or -1,
            "restricted": piece.same_type_restricted,
            "wakeable": piece.can_be_activated,
            "stacks": row.stacks,
            "fixed": row.fixed,
            "removal_gold": row.removal_gold or 0,
            "averaged": entry.basis == "simple",
            "link": {None: 0, "line": L.LINE_LINK, "all": L.GLOBAL_LINK}[row.link],
            "layers": 1 << L.OCCUPIED | bool(row.link) << L.LINKS | piece.can_be_activated << L.WAKEABLES,
            "cap": row.cap,
            "priority": row.priority,
            "served_by": self._category_mask(row.served_by),
            "first": len(self._effects),
            "ripe": entry.index,
            "placed_as": self.catalog.placed_as(entry).index,
            "card": entry.index,
            "counts_as": self._index(row.counts_as) if row.counts_as else entry.index,
            "tier": min(max(piece.rarity, 0), L.SLOTS),
            "copies": self.catalog.copies(entry),
            "neutral": entry.guild == "Neutral",
            "looks_for": self._looks_for(entry),
        } | dict.fromkeys(("listen", "takes", "foundation", "substitute", "becomes"), L.NONE)
        for field, value in fields.items():
            kind[field] = value
        for effect in row.does:
            unreadable = effect.do == "score" and entry.fidelity == "unknown"
            if not unreadable and self._index(effect.into) != _MISSING:
                self._effects.append(records(L.EFFECT, [self._effect_fields(entry, effect)])[0])
                self._note_effect(entry, effect, len(self._effects) - 1)
        kind["end"] = len(self._effects)
        if kind["per"] == L.PER_TAKEN:
            if kind["takes"] == L.NONE:
                kind["per"], kind["amount"] = L.PER_NOTHING, 0
            else:
                kind["reach"] = self._effects[kind["takes"]]["area"]

    def _looks_for(self, entry: Entry) -> int:
        """The category that Ghost Paint swaps. Of several it is taken to be the first."""
        paid = [number for number, rate in entry.piece.category_scores.items() if rate and entry.row.find("score")]
        picked = [name for effect in entry.row.does if effect.do in ("wake", "grow", "consume") for name in effect.of]
        return self.categories.mask([*paid, *self.category_numbers(picked)][:1])

    def _count(self, entry: Entry, effect: effects.Effect) -> int:
        if isinstance(effect.count, int):
            return effect.count
        if effect.count == "all":
            return L.ALL
        if isinstance(entry, Item):
            return max(0, entry.piece.activation_count) or (1 if isinstance(effect.count, str) else effect.count[1])
        return L.LIVE_COUNT if entry.basis == "table" else L.LIVE_COUNT_OR_ALL

    def _counting(self, name: str | None) -> Values:
        """A name is that of a building, or else of a category, or else of a terrain."""
        if name and self.catalog.find(name):
            return {"counts": True, "counted_kind": self._index(name)}
        of, terrain = self._category_mask([name] if name else []), self._terrain_numbers([name] if name else [])
        terrains = 0 if of else self.terrains.mask(terrain)
        return {"counts": bool(name), "counted_kind": _MISSING - 1, "counted_of": of, "counted_terrain": terrains}

    def _gift(self, name: str | None) -> Values:
        """A name is that of a group of items, or else of one."""
        word = (name or "").lower()
        if groups := SORTS.get(word):
            return {"groups": _mask(Group, groups)}
        return {"item": item.index} if name and (item := self.catalog.items.find(name)) else {}

    def _effect_fields(self, entry: Entry, effect: effects.Effect) -> Values:
        triggers = effect.on if effect.on is not None else (*entry.row.fires, "woken")
        lent = self.category_numbers([effect.category] if effect.category else [])
        fields: Values = {
            "verb": list(TRAITS).index(effect.do),
            "on": 0 if TRAITS[effect.do].passive else _mask(effects.Trigger, triggers),
            "area": _code(effects.Area, effect.area),
            "stat": _code(effects.Stat, effect.stat),
            "per": _code(effects.Per, effect.per),
            "when": _code(effects.Condition, effect.when),
            "count": self._count(entry, effect),
            "most": L.NONE if effect.most is None else effect.most,
            "least": effect.least,
            "into": self._index(effect.into),
            "events": _mask(effects.Event, effect.events),
            "of": self._filter_mask(effect.of),
            "but": self._category_mask(effect.but),
            "rarities": _mask(effects.Rarity, effect.rarity) << 1,
            "category": self.category_bits(lent)[0],
            "terrain": self.terrains.mask(self._terrain_numbers(effect.terrain)),
            "amount": self.catalog.amount(entry, effect.amount),
            "chance": min(1, max(0, self.catalog.amount(entry, effect.chance))),
            "only": [*map(self._index, effect.only), *[_MISSING] * 4][:4],
            "only_count": len(effect.only),
            "others": effect.others,
            "lonely": effect.lonely,
            "blind": effect.blind,
            "spreads": effect.spreads,
            "by_item": isinstance(entry, Item),
            "sized": is_sized(effect),
            "rolled_of": ROLLED[0] in map(str.lower, effect.of),
            "rolled_category": (effect.category or "").lower() == ROLLED[1],
        }
        if isinstance(entry, Item) and fields["into"] == _MISSING:
            fields["on"] = 0  # this version of the game lacks what it would make
        return fields | self._counting(effect.counting) | self._gift(effect.item)

    def _note_effect(self, entry: Entry, effect: effects.Effect, index: int) -> None:
        """Records on the kind what the kernels would otherwise have to search its effects for."""
        kind, compiled, traits = self.kinds[entry.index], self._effects[index], TRAITS[effect.do]
        layers = [L.DOES + int(compiled["verb"]), *(_LAYERS[name] for name in traits.layers)]
        kind["triggers"] |= compiled["on"]
        if L.ACTORS in layers:
            kind["emits"] |= L.FIRED | _mask(effects.Event, traits.emits) | _YIELD_EMITS.get(effect.stat, 0)
        if traits.noted_as:
            kind[traits.noted_as] = index
        match effect.do:
            case "score":
                kind["per"], kind["reach"] = _code(effects.Per, effect.per), compiled["area"]
                kind["amount"] = compiled["amount"]
                if effect.per in ("target", "terrain", "kind", "taken"):
                    layers += [L.SCORERS, L.KIND_COUNTERS] if effect.per == "kind" else [L.SCORERS]
                elif effect.per != "firing":
                    layers.append(L.MAP_WATCHERS if effect.per in ("block", "stored") else L.PAID_BY_HOLDINGS)
            case "yield" if effect.area != "none" and effect.stat != "blueprint":
                layers.append(L.SHAPERS)
            case "become":
                kind["becomes"], kind["one_shot"] = compiled["into"], compiled["on"] & L.ON_COUNTDOWN
            case "aura":
                kind["gives_range"] |= effect.stat in ("range", "own-range")
                kind["shares_range"] |= effect.spreads
                kind["lends_mult"] |= effect.stat == "own-mult"
                layers += [_GIVERS_OF[effect.stat]] if effect.stat in _GIVERS_OF else []
                compiled["once"] = next(self._once) if effect.once else 0
            case "feed":
                on_building = L.ON_BUILT * ("built" in entry.row.fires)
                kind["eats_on"] = L.ON_FOOD | L.ON_WEEK | L.ON_COUNTDOWN | L.ON_WOKEN | on_building
            case "listen":
                layers += [L.HEARS + _code(effects.Event, event) for event in effect.events]
            case "ring" if len(self.rings) < L.MAX_RINGS:
                self.rings.append((entry.index, index))
            case "ring" | "need" | "foundation" | "substitute":
                pass
            case _ if traits.passive:
                raise NotImplementedError(f"no branch notes the passive effect '{effect.do}'")
        kind["layers"] |= sum({1 << layer for layer in layers})

    def _compile_rates(self, entry: Entry) -> None:
        piece, kind, pay = entry.piece, self.kinds[entry.index], self.tag_pay[entry.index]
        for tag, rate in piece.tag_scores.items():
            if target := self.catalog.find(tag):
                pay[target.index] = rate
        for other in self.catalog.entries if piece.tag_scores else ():
            if other.row.counts_as and np.isnan(pay[other.index]) and (alias := self.catalog.find(other.row.counts_as)):
                pay[other.index] = pay[alias.index]
        for field, slots, rates in (
            ("category_pay", self.categories, piece.category_scores),
            ("rarity_pay", self.rarities, piece.rarity_scores),
            ("terrain_pay", self.terrains, piece.tile_type_scores),
        ):
            for number, rate in rates.items():
                kind[field][slots[number]] = rate
        kind["paid_categories"] = self.categories.mask(c for c, rate in piece.category_scores.items() if rate)
        kind["pays_terrain"] = kind["per"] in (L.PER_TARGET, L.PER_TERRAIN) and any(piece.tile_type_scores.values())

    def _follow_transformations(self) -> None:
        """A piece's expectation includes its later forms, so it must be found wherever they would be."""
        for kind in self.kinds:
            form = kind
            for _ in range(8):
                if form["becomes"] == L.NONE:
                    break
                before, form = form, self.kinds[form["becomes"]]
                kind["emits"] |= form["emits"]
                gives = (before["layers"] | form["layers"]) >> L.GIVERS & 1
                kind["layers"] |= form["layers"] & 1 << L.SHAPERS | gives << L.SHAPERS
            if (
                kind["one_shot"]
                and kind["becomes"] != L.NONE
                and self.kinds[kind["becomes"]]["triggers"] & L.ON_RIPENED
            ):
                kind["ripe"] = kind["becomes"]
                kind["layers"] |= (self.kinds[kind["ripe"]]["layers"] >> L.SCORERS & 1) << L.SHAPERS

    def load_into(self, w: L.Fields) -> None:
        """Fills the part of a world that holds the rules."""
        w["kind_count"] = len(self.kinds)
        for name, table in ("kinds", self.kinds), ("effects", self.effects), ("items", self.items):
            w[name].view(np.uint8)[: table.nbytes] = table.view(np.uint8)  # ten times as fast as field by field
        w["tag_pay"][: self.tag_pay.size] = self.tag_pay.ravel()
        w["item_count"] = len(self.items)
        w["simple"] = self.catalog.model == "simple"
        w["wake_depth"] = 2 if self.catalog.model == "simple" else 16
        w["assumed"] = tuple(on for _, on in self.catalog.assumptions)
        w["hazards"], w["seats"] = self._category_mask(["Hazard"]), shipped_ladder().seats
        w["common"] = self.rarities[1]
        w["providers"] = np.bitwise_or.reduce(self.kinds["served_by"])
        w["ring_count"] = len(self.rings)
        for ring, (kind, effect) in enumerate(self.rings):
            w["ring_kinds"][ring], w["ring_effects"][ring] = kind, effect


@lru_cache(maxsize=8)
def rulebook_for(catalog: Catalog) -> Rulebook:
    """Threads may share it."""
    return Rulebook(catalog)
