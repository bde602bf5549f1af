"""What a player does: at the keyboard, in the arena, or as worked out from two states."""

from dataclasses import dataclass

from combotui.catalog.catalog import Catalog
from combotui.formats.advice import Advice
from combotui.formats.phrases import ActionKind, NamedAction
from combotui.formats.state import Spot


class IllegalMove(Exception):
    pass


@dataclass(frozen=True)
class Action:
    """`place` is a card and spends the week; `blueprint` spends a use; `free` is any building, for nothing.

    `use`, `buy`, `sell` and `sell-consumable` name an item of the state. `take` is any item, for nothing, and `drop`
    gives one up for nothing. `unknown` stands for whatever two states do not settle, and cannot be played.
    """

    kind: ActionKind
    tag: int | str | None = None
    tiles: tuple[Spot, ...] = ()  # one for each copy placed now; empty when they cannot be told
    index: int | None = None  # its place in the state's list, when two there share a tag

    @property
    def spot(self) -> Spot | None:
        return self.tiles[0] if self.tiles else None


def move_of(advice: Advice) -> Action:
    """The advised move, with every copy's tile."""
    if advice.move is None:
        return Action("skip")
    on_tiles = advice.move.action in ("place", "blueprint", "use")
    tiles = advice.options[advice.advised].tiles if on_tiles and advice.advised is not None else ()
    return Action(advice.move.action, advice.move.tag, tiles, advice.move.index)


def is_advised(catalog: Catalog, advice: Advice, action: Action) -> bool:
    advised = advised_move(advice)[0]
    keys = [None if one.tag is None else catalog.key(catalog.items.key(one.tag)) for one in (advised, action)]
    return advice.move is not None and (advised.kind, keys[0], {*advised.tiles}) == (
        action.kind,
        keys[1],
        {*action.tiles},
    )


def advised_move(advice: Advice) -> tuple[Action, NamedAction | None, str | None]:
    """What the headline says to do first, and why."""
    if removal := advice.first_removal:
        deed = NamedAction(action="remove", label=removal.label, location=removal.location)
        return Action("remove", removal.tag, ((removal.x, removal.y),)), deed, removal.reason
    return move_of(advice), advice.move.deed if advice.move else None, advice.move.reason if advice.move else None
