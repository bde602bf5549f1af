"""rules.json: the dump of myso-kr/combolands-mod, plus our exporter's optional fields."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from combotui.formats.base import (
    MAX_PIECES,
    Copies,
    Count,
    InputModel,
    Name,
    Number,
    Range,
    Whole,
    parse_json,
    read_bytes,
)

Fidelity = Literal["exact", "approximate", "unknown"]
Rates = dict[Whole, Number]


class Piece(InputModel):
    tag: Whole
    name: Name = ""
    reach: Literal["Adjacent", "InRange", "SelfOnly", "None"] = "None"
    reach_inferred: bool = False
    range: Range = 0
    cooldown: Whole = -1
    categories: Annotated[tuple[Whole, ...], Field(max_length=64)] = ()
    rarity: Whole = 0
    tag_scores: Rates = Field(default_factory=dict)
    category_scores: Rates = Field(default_factory=dict)
    rarity_scores: Rates = Field(default_factory=dict)
    tile_type_scores: Rates = Field(default_factory=dict)
    self_score: Number = 0
    tile_types: tuple[Whole, ...] = ()
    same_type_restricted: bool = False
    activates: bool = False
    activation_count: Whole = 0
    can_be_activated: bool = False
    fidelity: Fidelity = "exact"

    display: Name = ""
    triggers: tuple[Name, ...] | None = None
    mult_param: Number | None = None
    activation_chance: Number | None = None
    copies: Copies | None = None
    placed_as: Whole | None = None
    own_placement_rule: bool = False
    placeholder: bool = False

    # An item's numbers
    money: Number | None = None
    rerolls: Number | None = None
    removes: Number | None = None
    enchant: Number | None = None
    range_change: Number | None = None
    cooldown_change: Number | None = None
    amount: Number | None = None  # the size of an upgrade, a paint or a drawback
    price: Count | None = None


class Rules(InputModel):
    meta: dict[str, Any] = Field(default_factory=dict)
    categories: dict[Whole, Name] = Field(default_factory=dict)
    tile_types: dict[Whole, Name] = Field(default_factory=dict)
    pieces: Annotated[tuple[Piece, ...], Field(max_length=MAX_PIECES)]
    items: Annotated[tuple[Piece, ...], Field(max_length=MAX_PIECES)] = ()

    @field_validator("pieces", "items")
    @classmethod
    def _tags_are_unique(cls, pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
        for tag, count in Counter(piece.tag for piece in pieces).most_common(1):
            if count > 1:
                raise ValueError(f"tag {tag} appears {count} times")
        return pieces

    @property
    def has_placeholders(self) -> bool:
        return any(piece.placeholder for piece in self.pieces)


def read_rules(path: Path) -> Rules:
    return parse_json(Rules, read_bytes(path), str(path))
