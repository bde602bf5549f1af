"""How to free a slot for a ware, at the least cost."""

from collections.abc import Sequence

from combotui.formats.advice import Option, RoomMaker
from combotui.game.board import Board


def by_a_potion(board: Board, in_hand: Sequence[Option]) -> RoomMaker | None:
    """One that adds an heirloom slot."""
    slots = board.run["heirloom_slots"]
    for index, option in enumerate(in_hand):
        does = board.inventory.items[option.tag].row.does
        if any(effect.stat == "slot" and (effect.most is None or slots < effect.most) for effect in does):
            return RoomMaker(action="use", index=index)
    return None


def in_the_hand(board: Board, in_hand: Sequence[Option], blueprint: int | None, ware: Option) -> RoomMaker | None:
    """`blueprint` is one that can be played out with no harm. Nothing is sold that is worth more than the ware."""
    usable = {n: o for n, o in enumerate(in_hand) if o.value is not None and o.value >= 0 and o.fidelity != "unknown"}
    # What lasts loses nothing by being used now. Of the rest, the least is spent.
    spent = max(usable, key=lambda n: (usable[n].weekly_delta or 0, -(usable[n].value or 0)), default=None)
    if blueprint is not None and (spent is None or (usable[spent].value and not usable[spent].weekly_delta)):
        return RoomMaker(action="blueprint", index=blueprint)
    if spent is not None:
        return RoomMaker(action="use", index=spent)
    priced = [n for n, one in enumerate(board.state.consumables) if one.sell is not None]
    sold = min(priced, key=lambda n: in_hand[n].value or 0, default=None)
    if sold is not None and max(0, in_hand[sold].value or 0) < (ware.value or 0):
        return RoomMaker(action="sell-consumable", index=sold)
    return None
