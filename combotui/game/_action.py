"""What a player does: at the keyboard, in the arena, or as worked out from two states."""

from dataclasses import dataclass
from typing import Literal

from combotui.formats.state import Spot

ActionKind = Literal["place", "blueprint", "free", "remove", "reroll", "skip", "unknown"]


@dataclass(frozen=True)
class Action:
    """`place` is a card and spends the week; `blueprint` spends a use; `free` is any building, for nothing.

    `unknown` stands for whatever two states do not settle, and cannot be played.
    """

    kind: ActionKind
    tag: int | str | None = None
    tiles: tuple[Spot, ...] = ()  # one for each copy placed now; empty when they cannot be told
    index: int | None = None  # which card, when two on offer share a tag

    @property
    def spot(self) -> Spot | None:
        return self.tiles[0] if self.tiles else None
