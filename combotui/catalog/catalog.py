"""The player's rules joined to the table of effects: names, glyphs, and what each piece does."""

import re
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache, cached_property
from typing import Literal

from combotui.catalog.entry import Entry as Entry
from combotui.catalog.entry import resolve, spaced
from combotui.catalog.items import Items
from combotui.formats.assumptions import Assumptions, Setting
from combotui.formats.base import InputError, nearest, shipped
from combotui.formats.effects import Amount, Area, Effect, Row, Table, Trigger, shipped_table
from combotui.formats.items import ItemTable
from combotui.formats.rules import Fidelity, Piece, Rules, read_rules

ScoringModel = Literal["full", "simple"]

RARITIES = {0: "No rarity", 1: "Common", 2: "Uncommon", 3: "Rare", 4: "Masterwork", 5: "Legendary"}
GUILDS = (
    "Agricultural", "Industrial", "Martial", "Commercial", "Civic", "Arcane", "Marine", "Frontier", "Rogues", "Neutral"
)  # fmt: skip
_GAME_TRIGGERS: dict[str, Trigger] = {
    "OnBuild": "built",
    "OnEndOfTurn": "countdown",
    "OnActivate": "woken",
    "OnRemove": "removed",
}


@cache
def shipped_rules() -> Rules:
    return read_rules(shipped("sample-rules.json"))


def _simple_effects(piece: Piece) -> tuple[Effect, ...]:
    effects = []
    if piece.fidelity != "unknown" and piece.reach == "SelfOnly":
        effects.append(Effect(do="score", amount="selfScore"))
    elif piece.fidelity != "unknown" and piece.reach != "None":
        effects.append(Effect(do="score", per="target", area="adjacent" if piece.reach == "Adjacent" else "range"))
    if piece.activates:
        area: Area = "adjacent" if piece.reach == "Adjacent" else "range-or-1"
        effects.append(Effect(do="wake", area=area, of=tuple(map(str, piece.category_scores)), count="activationCount"))
    return tuple(effects)


def _initials(label: str) -> str:
    words: list[str] = re.findall(r"[A-Za-z0-9]+", label) or ["??"]
    return (words[0][0] + words[-1][0] if len(words) > 1 else words[0][:2]).ljust(2, "?")


def unknown_name(row: str, name: str, valid: Iterable[str]) -> InputError:
    return InputError(f"buildings.toml: [{row}] names '{name}', which the rules do not have; {nearest(name, valid)}")


class Catalog:
    """With `real_placement`, the simple model scores as the mod does but places by the game's rules."""

    def __init__(
        self,
        rules: Rules,
        model: ScoringModel = "full",
        corrections: Table | None = None,
        real_placement: bool = False,
        assumptions: Assumptions | None = None,
        item_corrections: ItemTable | None = None,
    ) -> None:
        self.rules, self.model, self.corrections = rules, model, corrections or {}
        self.assumptions = assumptions or Assumptions()
        self.item_corrections = item_corrections or {}
        self._real_placement = real_placement
        self._table = shipped_table() | self.corrections
        self.categories = shipped_rules().categories | rules.categories
        self.terrains = rules.tile_types or shipped_rules().tile_types
        self._index([self._entry(index, piece) for index, piece in enumerate(rules.pieces)])
        self._check_corrections()

    def _index(self, entries: list[Entry]) -> None:
        self.entries = entries
        self._by_key: dict[int | str, Entry] = {entry.name.lower(): entry for entry in entries}
        self._by_key |= {entry.tag: entry for entry in entries}

    def with_entries(self, entries: list[Entry]) -> "Catalog":
        other = copy(self)
        other._index(entries)
        return other

    @cached_property
    def items(self) -> Items:
        return Items(self.rules, self.item_corrections, self.assumptions)

    def assuming(self, settings: Mapping[str, Setting]) -> "Catalog":
        """The same catalog with some switches set."""
        if (assumptions := self.assumptions.with_settings(settings)) == self.assumptions:
            return self
        other = copy(self)
        other.assumptions = assumptions
        if assumptions.dark_paint_weeks != self.assumptions.dark_paint_weeks:
            vars(other).pop("items", None)
        return other

    @property
    def is_shipped(self) -> bool:
        """Whether the rules are the published ones, and not those of the player's own game."""
        return self.rules is shipped_rules()

    @cached_property
    def placeholder(self) -> bool:
        return self.rules.has_placeholders

    def _entry(self, index: int, piece: Piece) -> Entry:
        name = piece.name or f"#{piece.tag}"
        known = self._table.get(name.lower())
        label = piece.display or (known and known.label) or spaced(name)
        guild = next((g for c in piece.categories if (g := self.categories.get(c)) in GUILDS), None)
        row = Row(fires=("countdown",), does=_simple_effects(piece), cap=100)
        basis: Literal["table", "triggers", "simple"] = "simple"
        fidelity: Fidelity = "approximate" if piece.reach_inferred and piece.fidelity == "exact" else piece.fidelity
        if self.model == "simple":
            if known and self._real_placement:
                needs = tuple(e for e in known.does if e.do == "need" or e.stat == "banned")
                row = row.model_copy(update={"does": row.does + needs, "uncheckable": known.uncheckable})
                row = row.model_copy(update={"placed_as": known.placed_as, "copies": known.copies})
        elif known:
            row, basis, fidelity = known, "table", self._table_fidelity(piece, known)
        else:
            note = "not in the table of effects, so it is scored by the simple model"
            if piece.triggers is not None:
                fires = tuple(_GAME_TRIGGERS[t] for t in piece.triggers if t in _GAME_TRIGGERS)
                fires = tuple(t for t in fires if t != "countdown" or piece.cooldown > 0)
                row, basis = Row(fires=fires, does=row.does), "triggers"
                note = "not in the table of effects, so it is scored by its exported triggers"
            row = row.model_copy(update={"note": note})
            fidelity = "unknown" if fidelity == "unknown" else "approximate"
        unexplained_rule = piece.own_placement_rule and not (row.find("need") or row.stacks)
        glyph = (known and known.glyph) or _initials(label)
        return Entry(index, piece, name, label, glyph, guild, row, basis, fidelity, row.uncheckable or unexplained_rule)

    @staticmethod
    def _table_fidelity(piece: Piece, row: Row) -> Fidelity:
        if row.status == "unsupported" or (piece.fidelity == "unknown" and row.find("score")):
            return "unknown"
        return "exact" if all(effect.is_exact for effect in row.does) else "approximate"

    def _check_corrections(self) -> None:
        for name, row in self.corrections.items():
            buildings = [row.placed_as, row.counts_as, *(n for e in row.does for n in (*e.only, e.into))]
            categories = [*row.served_by, *(n for e in row.does for n in (*e.of, *e.but, e.category))]
            for building in filter(None, (name, *buildings)):
                if not self.has_building(building):
                    raise self.unknown_building(name, building)
            for category in filter(None, categories):
                if self.category(category) is None:
                    raise unknown_name(name, category, self.categories.values())

    def unknown_building(self, row: str, name: str) -> InputError:
        if meant := self._by_label.get(name.lower()):
            return InputError(f"buildings.toml: [{row}] names '{name}', whose internal name is {meant.name}")
        return unknown_name(row, name, (entry.name for entry in self.entries))

    def has_building(self, name: str) -> bool:
        """One that this version of the game lacks is no misspelling."""
        return bool(self.find(name)) or name.lower() in shipped_table()

    def find(self, tag: int | str) -> Entry | None:
        return self._by_key.get(tag.lower() if isinstance(tag, str) else tag)

    def __getitem__(self, tag: int | str) -> Entry:
        """The piece, or a stand-in that scores nothing."""
        if entry := self.find(tag):
            return entry
        name = tag if isinstance(tag, str) else f"#{tag}"
        piece = Piece(tag=tag if isinstance(tag, int) else 0)
        meant = self._by_label.get(name.lower())
        row = Row().model_copy(update={"note": f"its internal name is {meant.name}"}) if meant else Row()
        return Entry(len(self.entries), piece, name, name, "??", None, row, "missing", "unknown", True)

    @cached_property
    def _by_label(self) -> dict[str, Entry]:
        return {entry.label.lower(): entry for entry in self.entries}

    def key(self, tag: int | str) -> int | str:
        """One spelling for the tag of a building or an item, however the file wrote it."""
        return entry.tag if (entry := self.find(tag)) else self.items.key(tag)

    def category(self, name: str) -> int | None:
        if re.fullmatch(r"-?\d+", name):
            return int(name)
        return self._category_numbers.get(name.lower())

    @cached_property
    def _category_numbers(self) -> dict[str, int]:
        return {name.lower(): number for number, name in self.categories.items()}

    def terrain_name(self, number: int) -> str:
        return self.terrains.get(number, f"terrain {number}")

    def category_name(self, number: int) -> str:
        return self.categories.get(number, f"category {number}")

    def placed_as(self, entry: Entry) -> Entry:
        """The form in which a card goes down: crops go down unripe."""
        other = entry.row.placed_as or (entry.piece.placed_as if self.model == "full" else None)
        return (other and self.find(other)) or entry

    def copies(self, entry: Entry) -> int:
        return entry.piece.copies or entry.row.copies

    def amount(self, entry: Entry, amount: Amount) -> float:
        """Resolves an effect's amount against the player's rules."""
        field, fallback = amount if isinstance(amount, tuple) else (amount, 0.0)
        if not (isinstance(field, str) and "tagScores." in field):
            return resolve(entry.piece, amount)
        target = self.find(field.partition(".")[2])
        rate = entry.piece.tag_scores.get(target.tag) if target else None
        return fallback if rate is None else -rate if field.startswith("-") else rate
