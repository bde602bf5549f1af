"""The vocabulary of effects, and buildings.toml. docs/reference/ describes every key."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, RootModel, field_validator, model_validator

from combotui.formats.base import Copies, Name, Number, nearest, read_toml, shipped
from combotui.formats.verbs import TRAITS, RunEvent
from combotui.formats.verbs import Event as Event

_ItemTrigger = Literal["used", "sold", "worn", "worn-off"]
Trigger = Literal["built", "countdown", "week", "woken", "event", "removed", "ripened", _ItemTrigger]
_ItemArea = Literal["itself", "map", "by-kin"]
Area = Literal[
    "none", "adjacent", "touching", "orthogonal", "range", "range-or-1", "near", "reaching", "above", "below", _ItemArea
]
if TYPE_CHECKING:
    Verb = str
else:
    Verb = Literal[tuple(TRAITS)]
_ItemPer = Literal["slot", "unit"]
Per = Literal[
    "nothing", "firing", "target", "terrain", "kind", "block", "taken", "reroll", "gold", "heirloom", "stored", _ItemPer
]
Gift = Literal[
    "gold", "rerolls", "removes", "enchant", "dismisses", "blueprint", "item", "vote", "rare-draw", "anywhere", "slot",
    "own-value", "heirloom-value", "hand-slot", "new-guilds",
]  # fmt: skip
Amendment = Literal["copies", "terrain", "chance", "penalty"]
RunRule = Literal[
    "on-build", "on-removal", "cards", "weeks", "paint-weeks", "revision", "gold-by-mult", "no-gold", "guilds",
    "leading-vote", "nesting", "discount", "stock", "bribe", "packs", "repeats", "no-shop",
]  # fmt: skip
Stat = Literal[
    "none", "mult", "range", "cooldown", "count", "category", "common", "irrigated", "banned", "waived", "barren",
    "own-mult", "own-range", Gift, "sought", Amendment, RunRule,
]  # fmt: skip
Condition = Literal[
    "always", "painted", "raised", "last-week", "alone", "mixed", "planned", "offered", "favoured", "wakeable", "full",
    "held", "rarer", "as-rare", "took", "sitting", "container",
]  # fmt: skip
Rarity = Literal["common", "uncommon", "rare", "masterwork", "legendary"]

_FIELD_NAMES = (
    "selfScore", "multParam", "activationChance", "activationCount", "cooldown", "money", "rerolls", "removes",
    "enchant", "rangeChange", "cooldownChange", "amount", "size", "tagScores",
)  # fmt: skip
_RULES_FIELDS = {sign + name.lower(): sign + name for name in _FIELD_NAMES for sign in ("", "-")}


def in_our_case(words: object) -> object:
    """The table's own words, as players may have typed them."""
    if isinstance(words, list):
        return [in_our_case(word) for word in words]
    if not isinstance(words, str):
        return words
    word, dot, name = words.partition(".")
    return _RULES_FIELDS.get(word.lower(), word.lower()) + dot + name


def _field_name(name: str) -> str:
    if not re.fullmatch(rf"-?({'|'.join(_FIELD_NAMES)}\.\w+)", name):
        raise ValueError(f"'{name}' is no field of the rules; {nearest(name, [*_FIELD_NAMES[:-1], 'tagScores.NAME'])}")
    return name


RulesField = Annotated[str, AfterValidator(_field_name)]
# A literal, a field of rules.json, or a field and the literal to use when rules.json lacks it.
Amount = Number | RulesField | tuple[RulesField, Number]
Names = tuple[Name, ...]
_Few = Annotated[int, Field(ge=0, le=1000)]


class Strict(BaseModel):
    """Players type this file, so a misspelt key is an error and not a silent no-op."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, validate_by_name=True, defer_build=True)


class Effect(Strict):
    do: Verb
    on: tuple[Trigger, ...] | None = None
    area: Area = Field(default="none", alias="in")
    of: Names = ()
    but: Names = ()
    only: Annotated[Names, Field(max_length=4)] = ()
    others: bool = False
    lonely: bool = False
    blind: bool = False
    spreads: bool = False
    once: bool = False
    count: _Few | Literal["all", "activationCount"] | tuple[Literal["activationCount"], _Few] = "all"
    most: _Few | None = None
    amount: Amount = 0
    chance: Amount = 1
    per: Per = "firing"
    stat: Stat = "none"
    into: Name | None = None
    category: Name | None = None
    terrain: Names = ()
    events: tuple[Event, ...] = ()
    what: Name | None = None
    item: Name | None = None
    when: Condition = "always"
    # For items alone
    rarity: tuple[Rarity, ...] = ()
    counting: Name | None = None
    least: _Few = 0
    to: Annotated[Names, Field(max_length=4)] = ()
    replaces: bool = False

    _any_case = field_validator(
        "do", "on", "area", "count", "amount", "chance", "per", "stat", "events", "when", "rarity", mode="before"
    )(in_our_case)

    @property
    def is_exact(self) -> bool:
        """Whether the estimate of it is what every play gives."""
        return TRAITS[self.do].exact and (TRAITS[self.do].passive or self.chance == 1)


def words_for_items(effect: Effect) -> Iterator[str]:
    """Those in an effect that mean nothing to a building."""
    if "building" not in TRAITS[effect.do].owners:
        yield effect.do
    only_items = {word for words in (_ItemTrigger, _ItemArea, _ItemPer, RunEvent) for word in get_args(words)}
    yield from (word for word in (*(effect.on or ()), effect.area, effect.per, *effect.events) if word in only_items)
    yield from (key for key in ("rarity", "counting", "least") if getattr(effect, key))
    if effect.when != "always" and effect.do != "yield":
        yield "when"
    if isinstance(effect.count, tuple):
        yield "count with a fallback"


class Row(Strict):
    label: Name | None = None
    glyph: Annotated[str, Field(pattern=r"^[!-~]{2}$")] | None = None
    status: Literal["modelled", "no-points", "unsupported"] = "modelled"
    note: Name | None = None
    fires: tuple[Trigger, ...] = ()
    does: Annotated[tuple[Effect, ...], Field(max_length=8)] = ()
    served_by: Names = ()
    cap: Annotated[int, Field(ge=1, le=100)] = 10
    priority: Annotated[int, Field(ge=0, le=100)] = 10
    copies: Copies = 1
    placed_as: Name | None = None
    counts_as: Name | None = None
    link: Literal["line", "all"] | None = None
    stacks: bool = False
    fixed: bool = False
    removal_gold: _Few | None = None  # for which a player can remove even a fixed one
    uncheckable: bool = False
    misleading_preview: bool = False

    _any_case = field_validator("status", "fires", "link", mode="before")(in_our_case)

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        for verb in "score", "listen", "become":
            if sum(effect.do == verb for effect in self.does) > 1:
                raise ValueError(f"a row may have one '{verb}' effect")
        return self

    @model_validator(mode="after")
    def _suits_a_building(self) -> Self:
        words: list[str] = [word for word in self.fires if word in get_args(_ItemTrigger)]
        words += [word for effect in self.does for word in (*words_for_items(effect), *["to"] * bool(effect.to))]
        if words:
            raise ValueError(f"'{words[0]}' is for items.toml, and does nothing in a building's row")
        return self

    def is_removable(self, gold: float) -> bool:
        """By a player who has so much."""
        return not self.fixed if self.removal_gold is None else gold >= self.removal_gold

    def find(self, verb: Verb) -> Effect | None:
        return next((effect for effect in self.does if effect.do == verb), None)


Table = dict[str, Row]


class _TableFile(RootModel[dict[Name, Row]]):
    pass


def read_table(path: Path) -> Table:
    """Rows by internal name in lower case."""
    return {name.lower(): row for name, row in read_toml(_TableFile, path).root.items()}


@cache
def shipped_table() -> Table:
    return read_table(shipped("buildings.toml"))
