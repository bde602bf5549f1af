"""Which item to use, buy or sell. Nothing whose size is unknown is ever chosen."""

from typing import Literal

from combotui.formats._phrases import Deed
from combotui.formats.advice import Advice, Move, Option
from combotui.game.board import Board


def _worth(option: Option, by_value: bool) -> float | None:
    if option.fidelity == "unknown" or not option.checkable:
        return None
    return option.value if by_value else option.worth


def with_gaps(wares: list[Option], by_value: bool) -> tuple[Option, ...]:
    """`by_value` leaves out what a ware adds to the cards to come. The cheaper of two equals leads."""
    ranks = {
        n: (worth, -(w.price or 0), -n)
        for n, w in enumerate(wares)
        if w.available and (worth := _worth(w, by_value)) is not None
    }
    best = max(ranks.values(), default=(0.0, 0.0, 0))
    gaps = {n: max(round(best[0] - rank[0], 4), 1e-4 * (rank != best)) for n, rank in ranks.items() if best[0] > 0}
    return tuple(ware.model_copy(update={"gap": gaps.get(n)}) for n, ware in enumerate(wares))


def led_by(wares: tuple[Option, ...], index: int | None) -> tuple[Option, ...]:
    """With the gaps of a search that chose that ware, or none."""
    best = None if index is None else wares[index].worth or 0
    gaps = [
        None if best is None or w.gap is None or (w.worth or 0) >= best else round(best - (w.worth or 0), 4)
        for w in wares
    ]
    return tuple(ware.model_copy(update={"gap": 0.0 if n == index else gaps[n]}) for n, ware in enumerate(wares))


def _then(move: Move, follow_up: Deed | None) -> Move:
    assert move.deed
    return move.model_copy(update={"follow_up": follow_up, "text": move.deed.followed_by(follow_up)})


def _move(action: Literal["use", "buy", "sell"], options: tuple[Option, ...], index: int, reason: str | None) -> Move:
    option = options[index]
    place = {"x": option.x, "y": option.y, "where": option.where} if action == "use" else {}
    deed = Deed(action=action, label=option.label, location=option.location if place else None)
    return Move(action=action, tag=option.tag, index=index, deed=deed, text=deed.text, reason=reason).model_copy(
        update=place
    )


def _use(board: Board, consumables: tuple[Option, ...], index: int) -> Move:
    option = consumables[index]
    paired = board.inventory.items[option.tag].is_paired
    spent = "the milestone needs its points" if option.value and not option.weekly_delta else None
    return _move("use", consumables, index, option.notes[0] if paired else spent)


def due_use(board: Board, consumables: tuple[Option, ...], short: bool) -> int | None:
    """What lasts is used at once. What does not is kept for the last weeks of a milestone that falls `short`."""
    due = {}
    for index, option in enumerate(consumables):
        item = board.inventory.items[option.tag]
        in_time = short and board.weeks <= max(1, item.number(item.facts.weeks))
        if (value := _worth(option, True) or 0) > 0 and ((option.weekly_delta or 0) > 0 or in_time):
            due[index] = value
    return max(due, key=due.__getitem__, default=None)


def _best_use(board: Board, consumables: tuple[Option, ...], short: bool) -> Move | None:
    return None if (index := due_use(board, consumables, short)) is None else _use(board, consumables, index)


def using_move(
    board: Board, consumables: tuple[Option, ...], short: bool, then: Move, chosen: int | None = None
) -> Move | None:
    """`chosen` is a search's."""
    use = _best_use(board, consumables, short) if chosen is None else _use(board, consumables, chosen)
    return use and _then(use, then.deed if then.deed and then.deed.passes != "nothing" else None)


def _adds_a_slot(board: Board, option: Option) -> bool:
    slots, does = board.memory["run"]["heirloom_slots"], board.inventory.items[option.tag].row.does
    return any(effect.stat == "slot" and (effect.most is None or slots < effect.most) for effect in does)


def _without_a_purchase(board: Board, advice: Advice, by_value: bool) -> Move:
    """Nothing that can be had ranks above zero."""
    wares = advice.shop
    waiting = max((w for w in wares if w.needs_slot), key=lambda ware: _worth(ware, by_value) or 0, default=None)
    waiting = waiting if waiting and (_worth(waiting, by_value) or 0) > 0 else None
    if waiting and (waiting.group == "blueprint" or board.inventory.items[waiting.tag].is_consumable):
        if use := _best_use(board, advice.consumables, False):
            return _then(use, Deed(action="buy", label=waiting.label))
    harmless = [
        n for n, ware in enumerate(wares) if ware.available and ware.sell_first is None and (ware.worth or 0) >= 0
    ]
    unranked = [n for n in harmless if not wares[n].rated]
    if (
        board.state.phase == "pack"
        and not by_value
        and (free := [n for n in unranked + harmless if not wares[n].price])
    ):
        return _move("buy", wares, free[0], "it is free. Points do not rank these, so take whichever you like")
    reason = "nothing that you can buy is known to add points"
    reason += f"; they do not measure {wares[unranked[0]].label}" if unranked else ""
    if not by_value and any(wares[n].worth and wares[n].fidelity != "unknown" for n in harmless):
        reason = "the gold is likely to do more in a later shop"
    deed = Deed(action="leave")
    return Move(
        action="leave",
        deed=deed,
        text=deed.text,
        reason=f"{waiting.label} adds points, but has no free slot" if waiting else reason,
    )


def shopping_move(
    board: Board, advice: Advice, by_value: bool, sale: int | None = None, searched: bool = False
) -> Move:
    """Buys the ware whose gap is zero. `sale` is the heirloom that a search would sell first."""
    index = next((n for n, ware in enumerate(advice.shop) if ware.gap == 0), None)
    if index is None and sale is not None:
        return _move("sell", advice.heirlooms, sale, "its gold is likely to do more than it does")
    if index is None:
        return _without_a_purchase(board, advice, by_value)
    ware = advice.shop[index]
    counted = "" if by_value or ware.worth == ware.value else ", counting the cards to come"
    priced = "for its price, " * (board.state.phase == "shop")
    why = f"{priced}it does most for the run" if searched else f"of what you can buy, it adds most{counted}"
    buying = _move("buy", advice.shop, index, why)
    if ware.sell_first is None:
        return (
            buying if sale is None else _then(_move("sell", advice.heirlooms, sale, "its gold is needed"), buying.deed)
        )
    potion = next((n for n, option in enumerate(advice.consumables) if _adds_a_slot(board, option)), None)
    if potion is not None:
        return _then(_move("use", advice.consumables, potion, "it adds the slot that is needed"), buying.deed)
    return _then(_move("sell", advice.heirlooms, ware.sell_first, "no slot is free, and it earns least"), buying.deed)
