"""One kind of piece or item: its numbers from the rules, joined to its row."""

import re
from dataclasses import dataclass
from typing import Literal

from pydantic.alias_generators import to_snake

from combotui.formats.effects import Amount, Row
from combotui.formats.rules import Fidelity, Piece


@dataclass(frozen=True)
class Entry:
    """One kind of piece."""

    index: int
    piece: Piece
    name: str
    label: str
    glyph: str
    guild: str | None
    row: Row
    basis: Literal["table", "triggers", "simple", "missing"]
    fidelity: Fidelity
    uncheckable: bool

    @property
    def tag(self) -> int:
        return self.piece.tag

    @property
    def caveat(self) -> str | None:
        """Why this piece's figures are missing or second best."""
        if self.basis == "missing":
            return "; ".join(filter(None, ["not in the rules, so it scores nothing", self.row.note]))
        if self.row.status == "unsupported":
            return f"unsupported: {self.row.note or 'its effect is not modelled'}"
        if self.fidelity == "unknown":
            return "its scoring could not be read, so it counts as zero"
        return self.row.note if self.basis != "table" else None


UNNAMED = Entry(-1, Piece(tag=0), "", "", "", None, Row(), "missing", "unknown", False)


def spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)


def from_rules(piece: Piece, field: str) -> float | None:
    """A field that a row names, with a minus before it or not. The rules write zero for what they lack."""
    name = field.removeprefix("-")
    value = max(0, piece.cooldown) if name == "cooldown" else getattr(piece, to_snake(name), None)
    # The game's sign for a change is that of its wording, so the row gives the sign.
    value = abs(value) if value and name in ("rangeChange", "cooldownChange", "amount") else value
    return (value if name == field else -value) if value else None


def resolve(piece: Piece, amount: Amount) -> float:
    if isinstance(amount, int | float):
        return amount
    field, fallback = (amount, 0.0) if isinstance(amount, str) else amount
    if field.removeprefix("-") == "size":  # the copy that is held has the size
        return -1.0 if field.startswith("-") else 1.0
    return from_rules(piece, field) or fallback
