"""items.toml: what each heirloom, consumable and councillor does. docs/reference/items.md describes every key."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, RootModel, field_validator, model_validator

from combotui.formats import effects
from combotui.formats.base import Count, Name, nearest, shipped
from combotui.formats.effects import Amount, Effect, Strict, in_our_case, words_for_items
from combotui.formats.row_faults import read_located
from combotui.formats.verbs import TRAITS

MAX_ROWS = 320

Group = Literal[
    "heirloom", "gem", "tome", "upgrade", "paint", "potion", "vote", "drawback", "councillor", "counter", "pack",
    "perk",
]  # fmt: skip
HEIRLOOMS: tuple[Group, ...] = "heirloom", "gem", "tome"
CONSUMABLES: tuple[Group, ...] = "upgrade", "paint", "potion", "vote"
# What an effect's `item` may name, besides one item.
SORTS: dict[str, tuple[Group, ...]] = {group: (group,) for group in get_args(Group)}
SORTS |= {"consumable": CONSUMABLES, "heirloom": HEIRLOOMS, "gem-or-tome": ("gem", "tome")}

_IDENTITY = {"tag", "label", "group", "rarity", "price", "sell", "councillor", "votes"}
_STATS_BY_VERB = {
    "aura": ("mult", "range", "cooldown", "count", "category", "common", "irrigated", "banned", "waived", "barren"),
    "grow": ("mult", "range", "cooldown", "count", "category", "sought", "none"),
    "yield": (*get_args(effects.Gift), "none"),
    "amend": get_args(effects.Amendment),
    "rule": get_args(effects.RunRule),
}


class ItemRow(Strict):
    tag: Count | None = None
    label: Name | None = None
    group: Group = "heirloom"
    rarity: effects.Rarity | None = None
    price: Count | None = None
    sell: Count | None = None  # half the price, if absent
    status: Literal["modelled", "no-points", "unsupported"] = "modelled"
    note: Name | None = None
    fires: tuple[Literal["event", "countdown", "used", "sold"], ...] = ()
    does: Annotated[tuple[Effect, ...], Field(max_length=8)] = ()
    charges: Amount = 0
    every: Amount = 0
    size: Amount = 0
    weeks: Amount = 0
    placeholder: bool = False  # the numbers that `size` and `weeks` fall back on are our own
    unique: bool = False
    # Of a perk: whose it is, and at which counts of votes it comes, as in "2", "4+" or "1,3,5+"
    councillor: Name | None = None
    votes: Annotated[str, Field(pattern=r"^[12]?\d(,[12]?\d)*\+?$")] | None = None

    _any_case = field_validator(
        "group", "rarity", "status", "fires", "charges", "every", "size", "weeks", mode="before"
    )(in_our_case)

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        own = [effect for effect in self.does if not effect.to]
        for verb in "listen", "reset":
            if sum(effect.do == verb for effect in own) > 1:
                raise ValueError(f"a row may have one '{verb}' effect")
        if sum(effect.do in ("copy", "move") for effect in own) > 1:
            raise ValueError("a row may have one 'copy' or 'move' effect")
        for word in (word for effect in self.does if effect.to for word in words_for_items(effect)):
            raise ValueError(f"'{word}' does nothing in an effect that goes `to` a building")
        for effect in own:
            if "item" not in TRAITS[effect.do].owners:
                raise ValueError(f"'{effect.do}' is done by buildings alone: name them in `to`")
            if effect.stat not in (valid := _STATS_BY_VERB.get(effect.do, (effect.stat,))):
                raise ValueError(f"'{effect.stat}' is no stat of '{effect.do}'; {nearest(effect.stat, valid)}")
            if not (TRAITS[effect.do].passive or effect.on or self.fires):
                raise ValueError(f"'{effect.do}' needs a trigger in `fires` or `on`")
        triggers = {*self.fires, *(trigger for effect in own for trigger in effect.on or ())}
        if "event" in triggers and not any(effect.do == "listen" for effect in own):
            raise ValueError("a row that fires on an 'event' needs a 'listen' effect")
        if "countdown" in triggers and not self.every:
            raise ValueError("a row that fires on a 'countdown' needs its weeks in `every`")
        return self


ItemTable = dict[str, ItemRow]


class _ItemFile(RootModel[Annotated[dict[Name, ItemRow], Field(max_length=MAX_ROWS)]]):
    pass


def _read(path: Path) -> ItemTable:
    return read_located(_ItemFile, path, ItemRow, Effect).root


@cache
def shipped_items() -> ItemTable:
    return _read(shipped("items.toml"))


def _completed(row: ItemRow, usual: ItemRow) -> ItemRow:
    """A row with effects of its own keeps only what the item is. One without keeps all that it leaves out."""
    kept = _IDENTITY if "does" in row.model_fields_set else set(ItemRow.model_fields)
    return row.model_copy(update={key: getattr(usual, key) for key in kept - row.model_fields_set})


def read_items(path: Path) -> ItemTable:
    """A player's rows, by internal name as the file spells it."""
    usual = {name.lower(): row for name, row in shipped_items().items()}
    return {name: _completed(row, usual.get(name.lower(), row)) for name, row in _read(path).items()}
