"""Checks a player's trades in items against a state, and plays them."""

from collections.abc import Sequence

from combotui.catalog.items import Item
from combotui.engine.rules.holding import fits
from combotui.engine.world import layout as L
from combotui.formats.state import MAX_CONSUMABLES, MAX_HEIRLOOMS, Consumable, Heirloom, Offer, Ware
from combotui.game.action import Action, IllegalMove
from combotui.game.board import Board
from combotui.game.cards import ItemCard
from combotui.game.figures import Gain
from combotui.game.inventory import TRIAL_WARE


def place_in(board: Board, listed: Sequence[Heirloom | Consumable | Ware | Offer], move: Action, absent: str) -> int:
    def key(tag: int | str) -> int | str:
        return board.catalog.key(board.inventory.items.key(tag))

    for index, one in enumerate(listed):
        if move.index in (None, index) and (
            key(one.tag) == key(move.tag) if move.tag is not None else move.index == index
        ):
            return index
    raise IllegalMove(absent)


def item_card(board: Board, slot: int, source: int = 0) -> ItemCard:
    """For the consumable that is in that slot now."""
    item = board.inventory.in_hand(slot)
    return ItemCard(item.key, item, slot=slot, source=source)


def lacks_slot(board: Board, ware: Ware) -> bool:
    inventory = board.inventory
    if inventory.is_blueprint(ware):
        return not fits(board.world, L.CONSUMABLES, board.catalog[ware.tag].index)
    item = inventory.items[ware.tag]
    group = int(board.rulebook.items["group"][item.index])
    return (item.is_heirloom or item.is_consumable) and not fits(board.world, group, L.NONE)


def _modelled(item: Item) -> Item:
    if item.caveat:
        raise IllegalMove(f"{item.label} is {item.caveat}")
    return item


def aim(board: Board, move: Action, tiles: list[int]) -> tuple[ItemCard, int]:
    """The consumable, and the tile that it acts on. One that copies or moves names that building first."""
    slot = place_in(board, board.state.consumables, move, "that item is not in hand")
    item = _modelled(board.inventory.of_sort(board.state.consumables[slot].tag, heirloom=False))
    if len(tiles) < item.is_aimed + item.is_paired:
        raise IllegalMove(
            f"{item.label} needs {'a building, and then a second tile' if item.is_paired else 'a building'}"
        )
    if item.is_paired and board.entry_at(tiles[0]) is None:
        raise IllegalMove("nothing stands there")
    return item_card(board, slot, tiles[0] if item.is_paired else 0), tiles[item.is_paired] if item.is_aimed else 0


def _use(board: Board, move: Action, tiles: list[int]) -> Gain | None:
    card, tile = aim(board, move, tiles)
    item, amount = board.inventory.in_hand(card.slot), board.state.consumables[card.slot].amount
    if board.inventory.is_withheld(item, amount):
        raise IllegalMove(f"the size of {item.label} is not known")
    if item.is_aimed and (reason := board.why_illegal(card, tile)):
        raise IllegalMove(reason)
    gain = board.gain(card, tile) if item.is_aimed else None
    board.act("use", tile, card, card.slot)
    return gain


def _buy(board: Board, move: Action) -> None:
    state = board.state
    slot = place_in(board, state.shop if state.shopping else (), move, "that is not on sale")
    ware = state.shop[slot]
    if ware.price and ware.price > state.gold:
        raise IllegalMove(f"it costs {ware.price:g} gold, and {state.gold:g} is held")
    if lacks_slot(board, ware):
        raise IllegalMove("no slot is free for it")
    board.act("buy", slot=slot)


def _sell_consumable(board: Board, move: Action) -> None:
    slot = place_in(board, board.state.consumables, move, "that item is not in hand")
    if board.state.consumables[slot].sell is None:
        raise IllegalMove("what it sells for is not known")
    board.act("sell-consumable", slot=slot)


def _take(board: Board, move: Action) -> None:
    state, item = board.state, _modelled(board.inventory.items[move.tag or 0])
    if not (item.is_heirloom or item.is_consumable):
        raise IllegalMove(f"{item.label} is not something to hold")
    if len(state.heirlooms) >= MAX_HEIRLOOMS or len(state.consumables) >= MAX_CONSUMABLES:
        raise IllegalMove("too many items are held")
    board.inventory.stock(TRIAL_WARE, Ware(tag=item.key))
    board.act("buy", slot=TRIAL_WARE)


def deal(board: Board, move: Action, tiles: list[int]) -> Gain:
    """Plays any move about an item, and returns what it was expected to add."""
    if not board.inventory.modelled:
        raise IllegalMove("the simple model knows no items")
    before, scored = board.survey(), float(board.memory["run"]["scored"])
    gain = None
    if move.kind == "use":
        gain = _use(board, move, tiles)
    elif move.kind == "buy":
        _buy(board, move)
    elif move.kind == "sell-consumable":
        _sell_consumable(board, move)
    elif move.kind == "take":
        _take(board, move)
    else:
        board.act(move.kind, slot=place_in(board, board.state.held, move, "that heirloom is not held"))
    if gain:
        return gain
    after, once = board.survey(), float(board.memory["run"]["scored"]) - scored
    return Gain(round(after.week - before.week, 7), round(after.by_week.sum() - before.by_week.sum() + once, 7), once)
