"""The kinds of action, with the traits of each. docs/contributor/architecture.md walks through adding one."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

Phase = Literal["choosing", "busy", "menu", "door", "shop", "pack", "packs", "quest", "guilds"]
IN_A_WEEK: tuple[Phase, ...] = "choosing", "busy", "menu"
SHOPPING: tuple[Phase, ...] = "door", "shop", "pack"
CHOICES: tuple[Phase, ...] = "packs", "quest", "guilds"  # in which one of a row has to be chosen


@dataclass(frozen=True)
class ActionTraits:
    word: str
    phases: tuple[Phase, ...] = get_args(Phase)  # in which it is open
    # The list of the state that it picks from
    source: Literal["offers", "blueprints", "consumables", "shop", "held", "choices"] | None = None
    spends: Literal["rerolls", "removes", "dismisses"] | None = None
    price: Literal["redraw_price", "bribe_price"] | None = None  # in gold; it is open only where the state gives that
    on_tiles: bool = False
    ends_turn: bool = False  # what comes after it is chosen on a new draw, or not at all
    for_good: bool = False  # it gives something up, so the search has to be sure
    subject: str | None = None  # what follows its verb, where it names no card
    by: Literal["player", "what-if", "game"] = "player"


ACTIONS: dict[str, ActionTraits] = {}


def _action(traits: ActionTraits) -> int:
    """Returns its code in the kernels."""
    ACTIONS[traits.word] = traits
    return len(ACTIONS) - 1


PLACE = _action(ActionTraits("place", IN_A_WEEK, "offers", on_tiles=True, ends_turn=True))
BLUEPRINT = _action(ActionTraits("blueprint", source="blueprints", on_tiles=True))
FREE = _action(ActionTraits("free", on_tiles=True, by="what-if"))  # any building
REMOVE = _action(ActionTraits("remove", spends="removes", on_tiles=True, for_good=True))
REROLL = _action(ActionTraits("reroll", IN_A_WEEK, spends="rerolls", ends_turn=True))
SKIP = _action(ActionTraits("skip", IN_A_WEEK, ends_turn=True))
WEEK_END = _action(ActionTraits("week-end", by="game"))
USE = _action(ActionTraits("use", source="consumables", on_tiles=True))
BUY = _action(ActionTraits("buy", SHOPPING, "shop"))
SELL = _action(ActionTraits("sell", source="held", for_good=True))
DROP = _action(ActionTraits("drop", source="held", by="what-if"))
DISMISS = _action(ActionTraits("dismiss", source="offers", spends="dismisses", for_good=True))
START = _action(ActionTraits("start", by="game"))
NEXT_MILESTONE = _action(ActionTraits("next-milestone", by="game"))
SELL_CONSUMABLE = _action(ActionTraits("sell-consumable", source="consumables", for_good=True))
FINISH = _action(ActionTraits("finish", IN_A_WEEK, ends_turn=True))
ENTER = _action(ActionTraits("enter", ("door",), ends_turn=True, subject="the shop"))
LEAVE = _action(ActionTraits("leave", SHOPPING, ends_turn=True))
TAKE = _action(ActionTraits("take", by="what-if"))  # any item
CHOOSE = _action(ActionTraits("choose", CHOICES, "choices", ends_turn=True))
REDRAW = _action(ActionTraits("redraw", ("shop", "quest"), price="redraw_price", ends_turn=True))
BRIBE = _action(ActionTraits("bribe", IN_A_WEEK, price="bribe_price", ends_turn=True, subject="the council"))
RANK_GUILDS = _action(ActionTraits("rank-guilds", IN_A_WEEK, by="what-if"))

CODES = {word: code for code, word in enumerate(ACTIONS)}

if TYPE_CHECKING:
    ActionKind = str
    PlayerKind = str
else:
    PlayerKind = Literal[tuple(word for word, traits in ACTIONS.items() if traits.by == "player")]
    # "unknown" stands for whatever two states do not settle.
    ActionKind = Literal[(*(word for word, traits in ACTIONS.items() if traits.by != "game"), "unknown")]
