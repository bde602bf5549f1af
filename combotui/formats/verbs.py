"""The kinds of effect that a row may name, with the traits of each.

docs/contributor/architecture.md walks through adding one.
"""

from dataclasses import dataclass
from typing import Literal, get_args

BoardEvent = Literal["built", "removed", "transformed", "gold", "reroll", "remove", "scored", "fired"]
# Only items and quests hear of these.
RunEvent = Literal[
    "placed", "blueprinted", "demolished", "upgraded", "used", "rerolled", "dismissed", "skipped", "started", "cleared",
    "awoken", "grown", "drunk",
]  # fmt: skip
Event = Literal[BoardEvent, RunEvent]
Layer = Literal["actors", "shapers"]
Owner = Literal["building", "item"]


@dataclass(frozen=True)
class Traits:
    word: str
    passive: bool = False  # it holds while its owner stands, and no trigger sets it off
    emits: tuple[Event, ...] = ()
    # Besides a layer of its own. Actors have a turn; shapers change the board around them.
    layers: tuple[Layer, ...] = ("actors",)
    exact: bool = False  # the estimates follow it in full; without this, values that it touches are approximate
    # The field of its kind that points to it.
    noted_as: Literal["takes", "listen", "foundation", "substitute"] | None = None
    owners: tuple[Owner, ...] = ("building",)


TRAITS: dict[str, Traits] = {}


def _verb(traits: Traits) -> int:
    """Returns its code in the kernels."""
    TRAITS[traits.word] = traits
    return len(TRAITS) - 1


_SHAPING: tuple[Layer, ...] = ("actors", "shapers")
_ITEMS: tuple[Owner, ...] = ("item",)
_BOTH: tuple[Owner, ...] = ("building", "item")

SCORE = _verb(Traits("score", emits=("scored",), exact=True, owners=_BOTH))
WAKE = _verb(Traits("wake", emits=("scored",), owners=_BOTH))
CONSUME = _verb(Traits("consume", emits=("removed",), layers=_SHAPING, noted_as="takes", owners=_BOTH))
# It emits whatever the converted piece goes on to do.
CONVERT = _verb(Traits("convert", emits=get_args(BoardEvent), layers=_SHAPING, owners=_BOTH))
HARVEST = _verb(Traits("harvest", emits=("transformed",), layers=_SHAPING, noted_as="takes"))
# What it adds may be eaten.
SPAWN = _verb(Traits("spawn", emits=("built", "removed", "scored"), layers=_SHAPING, owners=_BOTH))
GROW = _verb(Traits("grow", layers=_SHAPING, owners=_BOTH))
BECOME = _verb(Traits("become", emits=("transformed", "removed"), exact=True))
YIELD = _verb(Traits("yield", exact=True, owners=_BOTH))
WIDEN = _verb(Traits("widen"))
HASTEN = _verb(Traits("hasten"))
AURA = _verb(Traits("aura", passive=True, layers=(), exact=True, owners=_BOTH))
FEED = _verb(Traits("feed", passive=True))
NEED = _verb(Traits("need", passive=True, layers=(), exact=True))
LISTEN = _verb(Traits("listen", passive=True, layers=(), noted_as="listen", owners=_BOTH))
RING = _verb(Traits("ring", passive=True, layers=(), exact=True))
FOUNDATION = _verb(Traits("foundation", passive=True, layers=(), exact=True, noted_as="foundation"))
MOVE = _verb(Traits("move", emits=("built", "removed"), layers=_SHAPING, owners=_BOTH))
SWAP = _verb(Traits("swap", emits=("built", "removed"), layers=_SHAPING))
SUBSTITUTE = _verb(Traits("substitute", passive=True, layers=(), exact=True, noted_as="substitute"))
COPY = _verb(Traits("copy", layers=(), owners=_ITEMS))
PAINT = _verb(Traits("paint", layers=(), exact=True, owners=_ITEMS))
RESET = _verb(Traits("reset", passive=True, layers=(), exact=True, owners=_ITEMS))
RULE = _verb(Traits("rule", passive=True, layers=(), exact=True, owners=_ITEMS))
AMEND = _verb(Traits("amend", passive=True, layers=(), exact=True, owners=_ITEMS))
WEIGH = _verb(Traits("weigh", passive=True, layers=(), exact=True, owners=_ITEMS))
HOLD = _verb(Traits("hold", passive=True, layers=(), exact=True, owners=_ITEMS))
