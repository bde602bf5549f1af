"""0.1.0's action of one tile. It goes wherever an `Action` does, and equals the one that it stands for."""

from dataclasses import dataclass
from typing import Literal

from combotui.formats.state import Spot
from combotui.game._action import Action


@dataclass(frozen=True, eq=False)
class Play:
    kind: Literal["place", "blueprint", "free", "remove", "skip"]
    tag: int | str | None = None
    spot: Spot | None = None
    index: int | None = None

    @property
    def tiles(self) -> tuple[Spot, ...]:
        return () if self.spot is None else (self.spot,)

    def _action(self) -> Action:
        return Action(self.kind, self.tag, self.tiles, self.index)

    def __eq__(self, other: object) -> bool:
        return self._action() == (other._action() if isinstance(other, Play) else other)

    def __hash__(self) -> int:
        return hash(self._action())
