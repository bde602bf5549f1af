"""Which item to use, buy or sell. Nothing whose size is unknown is ever chosen."""

from combotui.formats._phrases import Deed
from combotui.formats.advice import Move, Option
from combotui.game.board import Board


def _worth(option: Option, by_value: bool) -> float | None:
    if option.fidelity == "unknown" or not option.available or not option.checkable:
        return None
    return option.value if by_value else option.worth


def with_gaps(wares: list[Option], by_value: bool) -> tuple[Option, ...]:
    """`by_value` leaves out what a ware adds to the cards to come. The cheaper of two equals leads."""
    ranks = {n: (worth, -(w.price or 0), -n) for n, w in enumerate(wares) if (worth := _worth(w, by_value)) is not None}
    best = max(ranks.values(), default=(0.0, 0.0, 0))
    gaps = {n: max(round(best[0] - rank[0], 4), 1e-4 * (rank != best)) for n, rank in ranks.items() if best[0] > 0}
    return tuple(ware.model_copy(update={"gap": gaps.get(n)}) for n, ware in enumerate(wares))


def shopping_move(wares: tuple[Option, ...], heirlooms: tuple[Option, ...]) -> Move:
    index = next((n for n, ware in enumerate(wares) if ware.gap == 0), None)
    if index is None:
        deed, unrated = Deed(action="leave"), [ware.label for ware in wares if ware.available and not ware.rated]
        why = "nothing that you can buy adds points" + (f"; points do not measure {unrated[0]}" if unrated else "")
        return Move(action="leave", deed=deed, text=deed.text, reason=why)
    ware = wares[index]
    buying = Deed(action="buy", label=ware.label)
    reason = f"of what you can buy, it adds most{'' if ware.value else ' to the cards to come'}"
    if ware.sell_first is None:
        return Move(action="buy", tag=ware.tag, index=index, deed=buying, text=buying.text, reason=reason)
    sold = heirlooms[ware.sell_first]
    deed = Deed(action="sell", label=sold.label)
    fields = {"deed": deed, "follow_up": buying, "text": deed.followed_by(buying)}
    reason = "no slot is free, and it earns least"
    return Move.model_validate({"action": "sell", "tag": sold.tag, "index": ware.sell_first, "reason": reason} | fields)


def using_move(board: Board, consumables: tuple[Option, ...], short: bool, then: Move) -> Move | None:
    """What lasts is used at once. What does not is kept for the last weeks of a milestone that falls `short`."""
    due = []
    for index, option in enumerate(consumables):
        item = board.inventory.items[option.tag]
        in_time = short and board.weeks <= max(1, item.number(item.facts.weeks))
        if (_worth(option, True) or 0) > 0 and ((option.weekly_delta or 0) > 0 or in_time):
            due.append(index)
    if not due:
        return None
    index = max(due, key=lambda n: consumables[n].value or 0)
    option = consumables[index]
    deed = Deed(action="use", label=option.label, location=option.location)
    follow_up = then.deed if then.deed and then.deed.passes != "nothing" else None
    return Move(
        action="use",
        tag=option.tag,
        x=option.x,
        y=option.y,
        index=index,
        text=deed.followed_by(follow_up),
        where=option.where,
        reason=None if option.weekly_delta else "the milestone needs its points",
        deed=deed,
        follow_up=follow_up,
    )
