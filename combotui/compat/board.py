"""0.1.0's ways into a board."""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np

from combotui.formats.state import State
from combotui.game._kernels import edits, legality, undo
from combotui.game._kernels import layout as L
from combotui.game._kernels.compiling import cache
from combotui.game._kernels.compiling.callgraph import Array
from combotui.game._kernels.compiling.jit import entry
from combotui.game._simulation import dice, events
from combotui.game.board import Board
from combotui.game.cards import Card
from combotui.game.catalog import Entry

CACHE_FOLDER = str(cache.roots()[0])
Cards = Annotated[Any, Array(L.CARD)]


def to_state(board: Board) -> State:
    return board.to_state()


def can_stand(self: Board, card: Card, tile: int) -> bool:
    """Whether the tile can take the card at all."""
    return bool(_can_stand(self.world, tile, card.record))


def affected(self: Board) -> list[Entry]:
    """The buildings already on the board that have a part in the last gain."""
    return [found for tile in self.parts() if (found := self.entry_at(tile))]


def _flatten(record: np.dtype[np.void]) -> Iterator[tuple[str, Any, int]]:
    for part, start, *_ in (record.fields or {}).values():
        for name, (dtype, offset, *_) in (part.fields or {}).items():
            yield {"scored": "score"}.get(name, name), dtype, start + offset


# The world as one flat record, over the same bytes.
WORLD = np.dtype(
    dict(zip(("names", "formats", "offsets"), map(list, zip(*_flatten(L.WORLD), strict=True)), strict=True))  # type: ignore[call-overload]
    | {"itemsize": L.WORLD.itemsize}
)
fields = property(lambda board: np.frombuffer(board.world, WORLD)[0])
data = property(lambda memory: memory)


def new_world() -> tuple[L.World, L.Fields]:
    memory = L.Memory.allocate()
    return memory, np.frombuffer(memory, WORLD)[0]


# Python no longer calls these kernels, so they are compiled only for whoever does.
_can_stand = entry(legality.can_stand)
put_card = entry(edits.put_card)


@entry
def play_card(w: L.World, t: int, card: L.Card) -> float:
    undo.new_epoch(w)
    dice.stir(w)
    return events.play_card(w, t, card)


@entry
def play_removal(w: L.World, t: int) -> float:
    undo.new_epoch(w)
    dice.stir(w)
    return events.play_removal(w, t)


@entry
def play_week_end(w: L.World) -> float:
    points = events.play_week_end(w)
    w.run.weeks, w.run.clock = max(0, w.run.weeks - 1), w.run.clock + 1
    undo.new_epoch(w)
    dice.stir(w)
    return points
