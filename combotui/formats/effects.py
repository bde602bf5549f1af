"""buildings.toml: what each building does. docs/buildings.md describes every key."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, RootModel, field_validator, model_validator

from combotui.formats._verbs import TRAITS
from combotui.formats._verbs import Event as Event
from combotui.formats.base import Copies, Name, Number, read_toml, shipped

Trigger = Literal["built", "countdown", "week", "woken", "event", "removed", "ripened"]
Area = Literal[
    "none", "adjacent", "touching", "orthogonal", "range", "range-or-1", "near", "reaching", "above", "below"
]
if TYPE_CHECKING:
    Action = str
else:
    Action = Literal[tuple(TRAITS)]
Per = Literal[
    "nothing", "firing", "target", "terrain", "kind", "block", "taken", "reroll", "gold", "heirloom", "stored"
]
Stat = Literal[
    "none", "mult", "range", "cooldown", "count", "category", "common", "irrigated", "banned", "waived", "barren",
    "own-mult", "own-range", "gold", "rerolls", "removes", "enchant",
]  # fmt: skip


_RULES_FIELDS = {
    name.lower(): name for name in "selfScore multParam activationChance activationCount tagScores".split()
}


def _in_our_case(words: object) -> object:
    """The table's own words, as players may have typed them."""
    if isinstance(words, list):
        return [_in_our_case(word) for word in words]
    if not isinstance(words, str):
        return words
    word, dot, name = words.partition(".")
    return _RULES_FIELDS.get(word.lower(), word.lower()) + dot + name


def _field_name(name: str) -> str:
    if not re.fullmatch(r"selfScore|multParam|activationChance|activationCount|tagScores\.\w+", name):
        raise ValueError("should be selfScore, multParam, activationChance, activationCount or tagScores.NAME")
    return name


RulesField = Annotated[str, AfterValidator(_field_name)]
# A literal, a field of rules.json, or a field and the literal to use when rules.json lacks it.
Amount = Number | RulesField | tuple[RulesField, Number]
Names = tuple[Name, ...]


class Strict(BaseModel):
    """Players type this file, so a misspelt key is an error and not a silent no-op."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, validate_by_name=True, defer_build=True)


class Effect(Strict):
    do: Action
    on: tuple[Trigger, ...] | None = None
    area: Area = Field(default="none", alias="in")
    of: Names = ()
    but: Names = ()
    only: Annotated[Names, Field(max_length=4)] = ()
    others: bool = False
    lonely: bool = False
    blind: bool = False
    spreads: bool = False
    count: Annotated[int, Field(ge=0, le=1000)] | Literal["all", "activationCount"] = "all"
    most: Annotated[int, Field(ge=0, le=1000)] | None = None
    amount: Amount = 0
    chance: Amount = 1
    per: Per = "firing"
    stat: Stat = "none"
    into: Name | None = None
    category: Name | None = None
    terrain: Names = ()
    events: tuple[Event, ...] = ()
    what: Name | None = None

    _any_case = field_validator(
        "do", "on", "area", "count", "amount", "chance", "per", "stat", "events", mode="before"
    )(_in_our_case)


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
    uncheckable: bool = False
    misleading_preview: bool = False

    _any_case = field_validator("status", "fires", "link", mode="before")(_in_our_case)

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        for action in "score", "listen", "become":
            if sum(effect.do == action for effect in self.does) > 1:
                raise ValueError(f"a row may have one '{action}' effect")
        return self

    def find(self, action: Action) -> Effect | None:
        return next((effect for effect in self.does if effect.do == action), None)


Table = dict[str, Row]


class _TableFile(RootModel[dict[Name, Row]]):
    pass


def read_table(path: Path) -> Table:
    """Rows by internal name in lower case."""
    return {name.lower(): row for name, row in read_toml(_TableFile, path).root.items()}


@cache
def shipped_table() -> Table:
    return read_table(shipped("buildings.toml"))
