"""What a player does: at the keyboard, in the arena, or as worked out from two states."""

from dataclasses import dataclass

from combotui.catalog.catalog import Catalog
from combotui.formats.actions import ACTIONS, CHOICES, IN_A_WEEK, SHOPPING, ActionKind, ActionTraits
from combotui.formats.advice import Advice
from combotui.formats.state import Guilds, Spot, State


class IllegalMove(Exception):
    pass


OptionKey = tuple[str, int | None]
_ELSEWHERE = {
    SHOPPING: "no shop or pack is open",
    CHOICES: "there is nothing to choose",
    ("door",): "this is not the shop's door",
    ("shop", "quest"): "only an open shop, or a row of quests, can be redrawn",
}


@dataclass(frozen=True)
class Action:
    """Its kinds are in formats/actions.py."""

    kind: ActionKind
    tag: int | str | None = None
    tiles: tuple[Spot, ...] = ()  # one for each copy placed now; empty when they cannot be told
    index: int | None = None  # its place in the state's list, when two there share a tag

    @property
    def spot(self) -> Spot | None:
        return self.tiles[0] if self.tiles else None

    @property
    def traits(self) -> ActionTraits:
        return ACTIONS.get(self.kind) or ActionTraits(self.kind, by="game")

    @property
    def option(self) -> OptionKey:
        """The same for every tile of one card."""
        return self.kind, self.index


def why_closed(state: State, kind: str, free_removes: bool = False) -> str | None:
    """What rules out every action of a kind, if anything does."""
    traits, goal = Action(kind).traits, state.milestone
    if traits.by == "game":
        return f"'{kind}' is not an action that can be played"
    if state.phase not in traits.phases:
        if traits.phases == IN_A_WEEK:
            place = "pack" if state.phase == "pack" else "shop"
            return "choose one first" if state.phase in CHOICES else f"leave the {place} first"
        return _ELSEWHERE.get(traits.phases, "it is not open here")
    if traits.price and ((price := getattr(state, traits.price)) is None or price > state.gold):
        return "its price is not known" if price is None else f"it costs {price:g} gold, and {state.gold:g} is held"
    if traits.spends and not (getattr(state, traits.spends) or (free_removes and kind == "remove")):
        return f"no {kind} is held"
    if kind == "reroll" and state.placing:
        return "it is too late to reroll"
    if kind == "finish" and not state.may_finish:
        why = "a card is half placed" if goal.is_met else "the target is not met"
        return why if state.can_finish else "finishing early is not open"
    return None


def chosen_guilds(state: State, action: Action) -> tuple[str, ...]:
    """Empty unless the action, which has its place in the list, chooses a pair."""
    choice = state.choices[action.index or 0] if action.kind == "choose" else None
    return choice.names if isinstance(choice, Guilds) else ()


def advised_action(advice: Advice) -> Action | None:
    """What the headline says to do first, with every copy's tile. None unless the player is choosing."""
    if (move := advice.move) is None:
        return None
    if removal := advice.first_removal:
        return Action("remove", removal.tag, ((removal.x, removal.y),))
    on_tiles = ACTIONS[move.action].on_tiles and advice.advised is not None
    return Action(move.action, move.tag, advice.options[advice.advised or 0].tiles if on_tiles else (), move.index)


def is_advised(catalog: Catalog, advice: Advice, action: Action) -> bool:
    """Each later copy of a card is advised afresh, so it is the first that tells."""

    def gist(one: Action) -> object:
        return one.kind, one.tag is not None and catalog.key(one.tag), one.kind == "choose" and one.index

    if (advised := advised_action(advice)) is None or gist(advised) != gist(action):
        return False
    telling = advised.tiles[:1] if action.kind in ("place", "blueprint") else advised.tiles
    return {*telling} <= {*action.tiles}
