"""A position's legal actions, and the state that follows one."""

from collections import Counter
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from combotui.catalog.items import Item
from combotui.engine.rules.holding import fits, has_a_seat
from combotui.engine.world import layout as L
from combotui.formats.actions import ACTIONS
from combotui.formats.base import MAX_COPIES
from combotui.formats.state import MAX_CONSUMABLES, MAX_HEIRLOOMS, State, Ware
from combotui.game.action import Action, IllegalMove, chosen_guilds, why_closed
from combotui.game.board import Board
from combotui.game.cards import REMOVAL, Card, ItemCard
from combotui.game.draft import with_guilds
from combotui.game.figures import Gain, total
from combotui.game.inventory import TRIAL_WARE


@dataclass(frozen=True)
class Outcome:
    state: State
    gain: Gain  # what an imagined action was expected to add
    week_ended: bool
    dealing: bool  # cards, wares or choices are due
    pack: Ware | None = None  # that has been opened, and is still to be filled


_ABSENT = {
    "offers": "that card is not on offer",
    "blueprints": "that blueprint is not in hand",
    "consumables": "that item is not in hand",
    "shop": "that is not on sale",
    "held": "that heirloom is not held",
    "choices": "that is not on offer",
}


def located(board: Board, action: Action) -> Action:
    """With its tag and its place in the state's list. The rest of a half placed card has no place."""
    state, key, source = board.state, board.catalog.key, action.traits.source
    if state.placing and action.kind in ("place", "blueprint"):
        if action.tag is None or key(state.placing.tag) != key(action.tag):
            raise IllegalMove(f"finish placing {board.catalog[state.placing.tag].label} first, or skip the rest")
        return replace(action, index=None)
    if source is None:
        return action
    for index, one in enumerate(getattr(state, source)):
        named = action.index == index if action.tag is None else key(one.tag) == key(action.tag)
        if named and action.index in (None, index) and (source != "blueprints" or one.left):
            return replace(action, tag=key(one.tag), index=index)
    raise IllegalMove(_ABSENT[source])


def item_card(board: Board, slot: int, source: int = 0) -> ItemCard:
    """For the consumable that is in that slot now."""
    item = board.inventory.in_hand(slot)
    return ItemCard(item.key, item, slot=slot, source=source)


def _card(board: Board, action: Action) -> Card:
    state, tag = board.state, action.tag
    if tag is None:
        raise IllegalMove("no building was named")
    if action.kind == "free":
        return board.card(tag, 1)
    if action.index is None:
        assert state.placing
        return board.card(tag, state.placing.remaining, state.placing.modifier, state.placing.blueprint)
    if action.kind == "blueprint":
        charges = state.blueprints[action.index].charges
        return board.card(tag, charges and min(charges, MAX_COPIES), blueprint=True)
    return board.card(tag, state.offers[action.index].copies, state.offers[action.index].modifier)


def aim(board: Board, action: Action) -> tuple[Card, list[int]]:
    """The card of an action, and its tiles. A consumable that copies or moves names that building first."""
    if not all(0 <= x < board.width and 0 <= y < board.height for x, y in action.tiles):
        raise IllegalMove("that tile is off this board")
    action, tiles = located(board, action), [board.tile(spot) for spot in action.tiles]
    if action.kind != "use":
        return REMOVAL if action.kind == "remove" else _card(board, action), tiles
    item = _modelled(board.inventory.of_sort(action.tag or 0, heirloom=False))
    if len(tiles) < item.is_aimed + item.is_paired:
        raise IllegalMove(f"{item.label} needs a building{', and then a second tile' * item.is_paired}")
    if item.is_paired and board.entry_at(tiles[0]) is None:
        raise IllegalMove("nothing stands there")
    card = item_card(board, action.index or 0, tiles[0] if item.is_paired else 0)
    return card, [tiles[item.is_paired]] if item.is_aimed else []


def lacks_slot(board: Board, ware: Ware) -> bool:
    inventory = board.inventory
    if inventory.is_blueprint(ware):
        return not fits(board.world, L.CONSUMABLES, board.catalog[ware.tag].index)
    item = inventory.items[ware.tag]
    group = int(board.rulebook.items["group"][item.index])
    return (item.is_heirloom or item.is_consumable) and not fits(board.world, group, L.NONE)


def lacks_seat(board: Board, item: Item) -> bool:
    councillor = board.inventory.items.councillor_of(item)
    return councillor is not None and not has_a_seat(board.world, councillor.index)


def removable_tiles(board: Board) -> L.Ints:
    """Of the buildings that a remove can take, and whose part is known."""
    gold = board.state.gold
    kinds = [e.index for e in board.catalog.entries if e.row.is_removable(gold) and e.fidelity != "unknown"]
    return np.flatnonzero(np.isin(board.tiles["kind"], kinds))


def _modelled(item: Item) -> Item:
    if item.caveat:
        raise IllegalMove(f"{item.label} is {item.caveat}")
    return item


def checked(board: Board, action: Action) -> Action:
    """The located action, unless something besides its tiles refuses it. As in a what-if, a remove is free."""
    state, inventory = board.state, board.inventory
    if reason := why_closed(state, action.kind, free_removes=True):
        raise IllegalMove(reason)
    if not inventory.modelled and (action.traits.source in ("consumables", "shop", "held") or action.kind == "take"):
        raise IllegalMove("the simple model knows no items")
    action = located(board, action)
    match action.kind, action.index or 0:
        case "use", slot:
            item = _modelled(inventory.of_sort(action.tag or 0, heirloom=False))
            if inventory.is_withheld(item, state.consumables[slot].amount):
                raise IllegalMove(f"the size of {item.label} is not known")
            if lacks_seat(board, item):
                raise IllegalMove("every seat on the council is taken")
        case "enter", _ if board.run["run_rules"][L.NO_SHOP]:
            raise IllegalMove("an heirloom keeps the shop closed")
        case "buy", slot if (price := state.shop[slot].price) and price > state.gold:
            raise IllegalMove(f"it costs {price:g} gold, and {state.gold:g} is held")
        case "buy", slot if lacks_slot(board, state.shop[slot]):
            raise IllegalMove("no slot is free for it")
        case "sell-consumable", slot if state.consumables[slot].sell is None:
            raise IllegalMove("what it sells for is not known")
        case "take", _:
            item = _modelled(inventory.items[action.tag or 0])
            if not (item.is_heirloom or item.is_consumable):
                raise IllegalMove(f"{item.label} is not something to hold")
            if len(state.heirlooms) >= MAX_HEIRLOOMS or len(state.consumables) >= MAX_CONSUMABLES:
                raise IllegalMove("too many items are held")
    return action


def check_in_a_run(board: Board, action: Action) -> None:
    """Refuses what only a what-if may do."""
    state = board.state
    if action.kind == "remove" and len(action.tiles) > state.removes:
        raise IllegalMove("too few removes are held")
    if reason := "only what is held can be played" if action.traits.by == "what-if" else why_closed(state, action.kind):
        raise IllegalMove(reason)
    if state.phase == "menu":
        raise IllegalMove("the game is in a menu")
    if action.kind == "skip" and not state.may_skip and legal_actions(board, ["place"]):
        raise IllegalMove("skipping is not unlocked yet")


def legal_actions(board: Board, kinds: Container[str] = ACTIONS) -> list[Action]:
    """All that the player may do in a run, each once. One that is played on tiles comes without them."""
    found, state = [], board.state
    for kind, traits in ((kind, traits) for kind, traits in ACTIONS.items() if kind in kinds):
        named = [Action(kind, index=n) for n in range(len(getattr(state, traits.source)))] if traits.source else []
        if (placing := state.placing) and kind in ("place", "blueprint"):
            named = [Action(kind, placing.tag)] * (placing.blueprint == (kind == "blueprint"))
        for action in named if traits.source else [Action(kind)]:
            with suppress(IllegalMove):
                check_in_a_run(board, action)
                action = checked(board, action)
                if kind not in ("place", "blueprint", "remove") or len(board.legal_tiles(aim(board, action)[0])):
                    found.append(action)
    return found


def _play_on_tiles(board: Board, action: Action, card: Card, tiles: list[int], imagined: bool) -> Gain:
    if not tiles:
        raise IllegalMove("no tile was named")
    if card is not REMOVAL and len(tiles) > card.copies:
        raise IllegalMove(f"{len(tiles)} tiles were named, but the card places {card.copies}")
    if action.kind == "blueprint" and action.index is not None and board.state.blueprints[action.index].charges:
        card = replace(card, copies=1)  # each charge is played by itself
    gains = []
    for copy, tile in card.on(tiles):
        if reason := board.why_illegal(copy, tile):
            raise IllegalMove(reason)
        if card is REMOVAL and (there := board.entry_at(tile)) and not imagined:
            if not there.row.is_removable(float(board.run["gold"])):
                price = there.row.removal_gold
                raise IllegalMove(f"{there.label} {f'costs {price} gold to remove' if price else 'cannot be removed'}")
        gains += [board.gain(copy, tile)] if imagined else []
        board.act(action.kind, tile, copy, action.index)
    return total(gains)


def _play_off_the_board(board: Board, action: Action, card: Card | None, imagined: bool) -> Gain:
    before, slot = board.survey().gain() if imagined else Gain(), action.index
    if action.kind == "take":
        board.inventory.stock(slot := TRIAL_WARE, Ware(tag=action.tag or 0))
    paid = board.act(action.kind, card=card, slot=slot)
    return board.survey().gain(paid).less(before) if imagined else Gain()


def _opens_a_pack(board: Board, action: Action) -> bool:
    if action.kind == "buy":
        return board.inventory.items[action.tag or 0].facts.group == "pack"
    return action.kind == "choose" and board.state.phase == "packs"


def apply(board: Board, action: Action, imagined: bool = False) -> Outcome:
    """Plays an action on a seeded board, which is used up. In an `imagined` one a week pays its mean, not its luck.

    Nothing is dealt, so the old cards stay on offer while the milestone lasts.
    """
    action = checked(board, action)
    board.scratch["claims_rewards"], board.scratch["opens_packs"] = True, not imagined
    if imagined and _opens_a_pack(board, action):
        raise IllegalMove("what a sealed pack holds is not known")
    card, tiles = aim(board, action) if action.traits.on_tiles else (None, [])
    if card and (tiles or action.kind != "use"):
        gain = _play_on_tiles(board, action, card, tiles, imagined)
    else:
        gain = _play_off_the_board(board, action, card, imagined)
    if week_ended := bool(board.run["week_ending"]):
        if board.weeks == 0:
            raise IllegalMove("no weeks are left")
        board.end_week_on_average() if imagined else board.act("week-end")
    state = board.to_state()
    for field in ("offers", "pool") if action.kind == "dismiss" else ():
        state = state.changed(
            **{field: tuple(c for c in getattr(state, field) if board.catalog.key(c.tag) != action.tag)}
        )
    state = state.changed(offers=()) if action.kind == "rank-guilds" else state
    if guilds := chosen_guilds(board.state, action):
        state = with_guilds(board.catalog, state, guilds)
    return Outcome(state, gain, week_ended, bool(board.run["dealing"]), board.inventory.open_pack())


def play_on_tiles(board: Board, action: Action) -> Counter[str]:
    """Returns what it pays at once. What is built or used, or else removed, is given all that it sets off."""
    found = Counter[str]()
    with suppress(IllegalMove):
        card, tiles = aim(board, action)
        for copy, tile in card.on(tiles or [0] * (action.kind == "use")):
            entry = board.entry_at(tile) if action.kind == "remove" else card.entry
            if entry and (not tiles or board.is_legal(copy, tile)):
                kind = action.kind if action.kind in ("use", "remove") else "free"
                found.update({entry.label: board.act(kind, tile, copy)})
    return found
