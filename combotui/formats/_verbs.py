"""The kinds of effect that a row may name, with the traits of each.

A new kind needs a row here, a branch in the simulator's `act`, and a phrase in `descriptions`. Both fail on a kind
that they lack. A branch in the estimates is optional.
"""

from dataclasses import dataclass
from typing import Literal, get_args

Event = Literal["built", "removed", "transformed", "gold", "reroll", "remove", "scored", "fired"]
Layer = Literal["actors", "shapers"]


@dataclass(frozen=True)
class Traits:
    word: str
    passive: bool = False  # it holds while its owner stands, and no trigger sets it off
    emits: tuple[Event, ...] = ()
    # Besides a layer of its own. Actors have a turn; shapers change the board around them.
    layers: tuple[Layer, ...] = ("actors",)
    exact: bool = False  # the estimates follow it in full; without this, values that it touches are approximate
    noted_as: Literal["takes", "listen", "foundation"] | None = None  # the field of its kind that points to it


TRAITS: dict[str, Traits] = {}


def _verb(traits: Traits) -> int:
    """Returns its code in the kernels."""
    TRAITS[traits.word] = traits
    return len(TRAITS) - 1


_SHAPING: tuple[Layer, ...] = ("actors", "shapers")

SCORE = _verb(Traits("score", emits=("scored",), exact=True))
WAKE = _verb(Traits("wake", emits=("scored",)))
CONSUME = _verb(Traits("consume", emits=("removed",), layers=_SHAPING, noted_as="takes"))
CONVERT = _verb(Traits("convert", emits=get_args(Event), layers=_SHAPING))  # whatever the converted piece goes on to do
HARVEST = _verb(Traits("harvest", emits=("transformed",), layers=_SHAPING, noted_as="takes"))
SPAWN = _verb(Traits("spawn", emits=("built", "removed", "scored"), layers=_SHAPING))  # what it adds may be eaten
GROW = _verb(Traits("grow", layers=_SHAPING))
BECOME = _verb(Traits("become", emits=("transformed", "removed"), exact=True))
YIELD = _verb(Traits("yield", exact=True))
WIDEN = _verb(Traits("widen"))
HASTEN = _verb(Traits("hasten"))
AURA = _verb(Traits("aura", passive=True, layers=(), exact=True))
FEED = _verb(Traits("feed", passive=True))
NEED = _verb(Traits("need", passive=True, layers=(), exact=True))
LISTEN = _verb(Traits("listen", passive=True, layers=(), noted_as="listen"))
RING = _verb(Traits("ring", passive=True, layers=(), exact=True))
FOUNDATION = _verb(Traits("foundation", passive=True, layers=(), exact=True, noted_as="foundation"))
MOVE = _verb(Traits("move", emits=("built", "removed"), layers=_SHAPING))
SWAP = _verb(Traits("swap", emits=("built", "removed"), layers=_SHAPING))
