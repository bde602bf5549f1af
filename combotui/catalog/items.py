"""The player's rules joined to the table of items."""

from collections import Counter
from dataclasses import dataclass
from typing import get_args

from combotui.catalog.entry import Entry, from_rules, resolve, spaced
from combotui.engine.world.layout import UNKNOWN_ITEM
from combotui.formats.assumptions import Assumptions
from combotui.formats.effects import Amount, Effect, Rarity, Row
from combotui.formats.items import CONSUMABLES, HEIRLOOMS, ItemRow, ItemTable, shipped_items
from combotui.formats.rules import Fidelity, Piece, Rules
from combotui.formats.state import State
from combotui.formats.verbs import TRAITS

ROLLED = "randomcategory1", "randomcategory2"
DARK_PAINT = "BsNegBlackPaint"


@dataclass(frozen=True)
class Item(Entry):
    """Its `row` has the effects that it owns, and `facts` has the whole of its row in the table."""

    facts: ItemRow

    @property
    def is_heirloom(self) -> bool:
        return self.facts.group in HEIRLOOMS

    @property
    def is_consumable(self) -> bool:
        return self.facts.group in CONSUMABLES

    @property
    def is_lasting(self) -> bool:
        """Of a perk: whether it holds from its count of votes on, and is not given once."""
        return "used" not in self.facts.fires

    def is_due_at(self, votes: int) -> bool:
        """Whether a perk comes with that vote or, if it lasts, holds at it."""
        counts = [int(count) for count in (self.facts.votes or "").rstrip("+").split(",") if count]
        goes_on = self.is_lasting or (self.facts.votes or "").endswith("+")
        return bool(counts) and (votes in counts or (goes_on and votes > counts[-1]))

    @property
    def key(self) -> int | str:
        return self.tag or self.name

    @property
    def tier(self) -> int:
        """Its rarity, as the game numbers them."""
        return get_args(Rarity).index(self.facts.rarity) + 1 if self.facts.rarity else 0

    @property
    def sell(self) -> int:
        return (self.piece.price or self.facts.price or 0) // 2 if self.facts.sell is None else self.facts.sell

    @property
    def is_aimed(self) -> bool:
        """Whether it is used on a building."""
        return any(e.area == "itself" and "used" in (e.on or self.facts.fires) for e in self.row.does)

    @property
    def imprints(self) -> bool:
        """Whether it gives a blueprint of the building that it is used on."""
        return any(effect.stat == "blueprint" and effect.area == "itself" for effect in self.row.does)

    @property
    def is_paired(self) -> bool:
        """Whether it takes a second tile."""
        return self.is_aimed and any(e.do in ("copy", "move") for e in self.row.does)

    @property
    def rolls(self) -> int:
        """How many categories each copy comes with."""
        named = {name.lower() for e in self.facts.does for name in (*e.of, e.category) if name}
        return max((place for place, name in enumerate(ROLLED, 1) if name in named), default=0)

    @property
    def amends(self) -> bool:
        """Whether it changes the buildings' own rules."""
        return any(effect.to or effect.do == "amend" for effect in self.facts.does)

    @property
    def caveat(self) -> str | None:
        if self.basis == "missing":
            return "not in the table of items, so it counts for nothing"
        return super().caveat

    def number(self, amount: Amount) -> float:
        return resolve(self.piece, amount)

    def amount_of(self, effect: Effect) -> float:
        """For a copy of the row's own size."""
        return self.number(effect.amount) * (self.number(self.facts.size) if is_sized(effect) else 1)

    def is_placeholder(self, amount: Amount) -> bool:
        """Whether that number of its row is a placeholder, which the player's rules do not replace."""
        return self.facts.placeholder and isinstance(amount, tuple) and from_rules(self.piece, amount[0]) is None


def is_sized(effect: Effect) -> bool:
    return (effect.amount[0] if isinstance(effect.amount, tuple) else effect.amount) in ("size", "-size")


def _is_certain(item: Piece, effect: Effect) -> bool:
    if effect.to:
        return True  # the building's own fidelity tells
    sure = TRAITS[effect.do].exact or effect.do == "listen" or (effect.do in ("grow", "wake") and effect.count == "all")
    return sure and resolve(item, effect.chance) >= 1


class Items:
    """A name resolves in any letter case, and so does the game's label for it."""

    def __init__(self, rules: Rules, corrections: ItemTable, assumptions: Assumptions) -> None:
        dark = shipped_items()[DARK_PAINT].model_copy(update={"weeks": ("cooldown", assumptions.dark_paint_weeks)})
        shipped = {name.lower(): (name, row) for name, row in (shipped_items() | {DARK_PAINT: dark}).items()}
        own = {name.lower(): (shipped.get(name.lower(), (name,))[0], row) for name, row in corrections.items()}
        self._pieces = {piece.name.lower(): piece for piece in rules.items}
        self._names = {piece.tag: piece.display or piece.name for piece in rules.items}
        self.entries = [
            self._item(index, *named) for index, named in enumerate((shipped | own).values(), UNKNOWN_ITEM + 1)
        ]
        self._by_key: dict[int | str, Item] = {item.label.lower(): item for item in self.entries}
        self._by_key |= {item.name.lower(): item for item in self.entries}
        self._by_key |= {item.tag: item for item in self.entries if item.tag}
        # Where the game's own numbers differ from the table's, they come first.
        self._by_key |= {item.tag: item for item in self.entries if item.name.lower() in self._pieces}
        self.stocked_by_perks = {e.item for item in self.entries for e in item.row.does if e.stat == "stock"}
        self._perks: dict[str, list[Item]] = {}
        for item in self.entries:
            self._perks.setdefault((item.facts.councillor or "").lower(), []).append(item)

    def _item(self, index: int, name: str, facts: ItemRow) -> Item:
        piece = self._pieces.get(name.lower()) or Piece(tag=facts.tag or 0)
        owned = tuple(effect for effect in facts.does if not effect.to)
        row = Row.model_construct(status=facts.status, note=facts.note, fires=facts.fires, does=owned)
        fidelity: Fidelity = "exact" if all(_is_certain(piece, effect) for effect in facts.does) else "approximate"
        fidelity = "unknown" if facts.status == "unsupported" else fidelity
        label = piece.display or facts.label or spaced(name)
        return Item(index, piece, name, label, "", None, row, "table", fidelity, False, facts)

    def find(self, tag: int | str) -> Item | None:
        return self._by_key.get(tag.lower() if isinstance(tag, str) else tag)

    def __getitem__(self, tag: int | str) -> Item:
        return self.find(tag) or self.stand_in(tag)

    def stand_in(self, tag: int | str) -> Item:
        """It does nothing."""
        name, piece = (tag, Piece(tag=0)) if isinstance(tag, str) else (f"#{tag}", Piece(tag=tag))
        label = f"{self._names[piece.tag]} ({name})" if self._names.get(piece.tag) and piece.tag else name
        return Item(UNKNOWN_ITEM, piece, name, label, "", None, Row(), "missing", "unknown", False, ItemRow())

    def at(self, index: int) -> Item:
        return self.entries[index - UNKNOWN_ITEM - 1]

    def key(self, tag: int | str) -> int | str:
        return item.key if (item := self.find(tag)) else tag

    def councillor_of(self, vote: Item) -> Item | None:
        named = (effect.item for effect in vote.row.does if effect.stat == "vote" and effect.item)
        item = self.find(next(named, "")) if vote.facts.group == "vote" else None
        return item if item and item.facts.group == "councillor" else None

    def seat(self, name: str) -> Item | None:
        """A councillor, by its own name or by that of its vote."""
        item = self.councillor_of(self[name]) or self[name]
        return item if item.facts.group == "councillor" else None

    def council(self, state: State) -> Counter[int]:
        """Votes, by the councillor's index."""
        seats: Counter[int] = Counter()
        for name, votes in (state.votes or {}).items():
            if item := self.seat(name):
                seats[item.index] += votes
        return +seats

    def new_perks(self, seat: Item, votes: int) -> list[Item]:
        """Those that the councillor's vote of that number brings."""
        due = (perk for perk in self.perks(seat) if perk.is_due_at(votes))
        return [perk for perk in due if not (perk.is_lasting and perk.is_due_at(votes - 1))]

    def perks(self, councillor: Item) -> list[Item]:
        return self._perks.get(councillor.name.lower(), [])

    def lasting_perks(self, state: State) -> list[Item]:
        seats = self.council(state).items()
        return [p for index, votes in seats for p in self.perks(self.at(index)) if p.is_lasting and p.is_due_at(votes)]

    def held_in(self, state: State) -> list[Item]:
        """The heirlooms, and the perks that last."""
        return [*(self[one.tag] for one in state.held), *self.lasting_perks(state)]
