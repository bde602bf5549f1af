"""Which item to use, buy or sell. Nothing whose size is unknown is ever chosen."""

from combotui.formats.actions import ACTIONS
from combotui.formats.advice import Advice, Option
from combotui.game.action import Action
from combotui.game.board import Board
from combotui.planner.lookahead import Chosen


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


def _action(kind: str, options: tuple[Option, ...], index: int) -> Action:
    return Action(kind, options[index].tag, options[index].tiles if ACTIONS[kind].on_tiles else (), index)


def due_use(board: Board, consumables: tuple[Option, ...], short: bool) -> int | None:
    """What lasts is used at once. What does not is kept for the last weeks of a milestone that falls `short`."""
    due = {}
    for index, option in enumerate(consumables):
        item = board.inventory.items[option.tag]
        in_time = short and board.weeks <= max(1, item.number(item.facts.weeks))
        if (value := _worth(option, True) or 0) > 0 and ((option.weekly_delta or 0) > 0 or in_time):
            due[index] = value
        elif option.leads_to is not None and value >= 0:  # a vote gains nothing by waiting
            due[index] = value
    return max(due, key=due.__getitem__, default=None)


def using(board: Board, consumables: tuple[Option, ...], index: int, then: Action, searched: bool) -> Chosen:
    option = consumables[index]
    spent = "the milestone needs its points" if option.value and not (option.weekly_delta or searched) else None
    paired = board.inventory.items[option.tag].is_paired
    spent = spent or ("a vote gains nothing by waiting" if option.leads_to is not None and not option.value else None)
    return Chosen(
        _action("use", consumables, index),
        then,
        option.notes[0] if paired or (option.leads_to is not None and option.notes) else spent,
    )


def _purchase(advice: Advice, index: int, why: str | None) -> Chosen:
    """Or, before it, whatever frees its slot."""
    buying, room = _action("buy", advice.shop, index), advice.shop[index].make_room
    if room is None:
        return Chosen(buying, None, why)
    held = {"sell": advice.heirlooms, "blueprint": advice.blueprints}.get(room.action, advice.consumables)
    cheapest = "earns least" if room.action.startswith("sell") else "makes one"
    return Chosen(_action(room.action, held, room.index), buying, f"no slot is free, and it {cheapest}")


def _without_a_purchase(board: Board, advice: Advice, by_value: bool) -> Chosen:
    """Nothing that can be had ranks above zero."""
    wares = advice.shop
    waiting = max((w for w in wares if w.needs_slot), key=lambda ware: _worth(ware, by_value) or 0, default=None)
    waiting = waiting if waiting and (_worth(waiting, by_value) or 0) > 0 else None
    harmless = [n for n, ware in enumerate(wares) if ware.available and not ware.make_room and (ware.worth or 0) >= 0]
    harmless = [n for n in harmless if wares[n].reach is None or wares[n].too_close]
    harmless = [n for n in harmless if not wares[n].only_takes_a_slot]
    unranked = [n for n in harmless if not wares[n].rated]
    if (
        board.state.phase == "pack"
        and not by_value
        and board.inventory.modelled
        and (free := [n for n in unranked + harmless if not wares[n].price])
    ):
        best = max(free, key=lambda n: wares[n].worth or 0)
        tied = "" if wares[best].worth else ", and does no harm"
        return Chosen(_action("buy", wares, best), None, f"it is free{tied}")
    wares_are = "nothing that you can buy is" if board.state.phase == "shop" else "none of these is"
    reason = f"{wares_are} known to add points"
    if other := next((wares[n] for n in unranked if wares[n].group != "counter"), None):
        reason += f"; {other.label} gives something else, which you may want"
    if not by_value and any(w.available and (w.worth or 0) > 0 and w.fidelity != "unknown" for w in wares):
        costs = any(ware.price for ware in wares) and not board.state.milestone.last
        reason = "the gold is likely to do more in a later shop" if costs else "the run goes as far with none of these"
    return Chosen(Action("leave"), None, f"{waiting.label} adds points, but has no free slot" if waiting else reason)


def shopping(board: Board, advice: Advice, by_value: bool, sale: int | None = None, searched: bool = False) -> Chosen:
    """Buys the ware whose gap is zero. `sale` is the heirloom that a search would sell first."""
    index = next((n for n, ware in enumerate(advice.shop) if ware.gap == 0), None)
    if index is None and sale is not None:
        return Chosen(_action("sell", advice.heirlooms, sale))
    if index is None:
        return _without_a_purchase(board, advice, by_value)
    ware = advice.shop[index]
    counted = "" if by_value or ware.worth == ware.value else ", counting the cards to come"
    among = "of what you can buy" if board.state.phase == "shop" else "of these"
    buying = _purchase(advice, index, None if searched else f"{among}, it adds most{counted}")
    if sale is None or ware.make_room:
        return buying
    return Chosen(_action("sell", advice.heirlooms, sale), buying.action, "its gold is needed")
