"""Checks a player's action against a state, and gives the state that follows."""

from dataclasses import dataclass, replace

from combotui.engine.world.layout import NONE
from combotui.formats.base import MAX_COPIES
from combotui.formats.state import Spot, State
from combotui.game import item_moves
from combotui.game.action import Action
from combotui.game.action import IllegalMove as IllegalMove
from combotui.game.board import Board
from combotui.game.cards import REMOVAL, Card
from combotui.game.figures import Gain


@dataclass(frozen=True)
class Outcome:
    state: State
    weekly: float = 0.0  # what the move was expected to add
    value: float = 0.0
    week_ended: bool = False


def _find_card(board: Board, move: Action) -> tuple[Card, int]:
    """The card, and its place among the offers or the blueprints."""
    state, key = board.state, board.catalog.key
    if move.tag is None:
        raise IllegalMove("no building was named")
    if move.kind == "free":
        return board.card(move.tag, 1), NONE
    if placing := state.placing:
        if key(placing.tag) != key(move.tag):
            raise IllegalMove(f"finish placing {board.catalog[placing.tag].label} first, or skip the rest")
        return board.card(move.tag, placing.remaining, placing.modifier, placing.blueprint), NONE
    if move.kind == "blueprint":
        for index, held in enumerate(state.blueprints):
            if key(held.tag) == key(move.tag) and held.left:
                return board.card(move.tag, held.charges and min(held.charges, MAX_COPIES), blueprint=True), index
        raise IllegalMove("that blueprint is not in hand")
    for index, offer in enumerate(state.offers):
        if key(offer.tag) == key(move.tag) and move.index in (None, index):
            return board.card(offer.tag, offer.copies, offer.modifier), index
    raise IllegalMove("that card is not on offer")


def card_for(board: Board, move: Action) -> Card:
    if move.kind == "use":
        return item_moves.aim(board, move, _tiles(board, move.tiles))[0]
    return _find_card(board, move)[0]


def _tiles(board: Board, spots: tuple[Spot, ...]) -> list[int]:
    if not spots:
        raise IllegalMove("no tile was named")
    if not all(0 <= x < board.width and 0 <= y < board.height for x, y in spots):
        raise IllegalMove("that tile is off this board")
    return [board.tile(spot) for spot in spots]


def _remove(board: Board, move: Action, imagined: bool) -> list[Gain]:
    gains = []
    for tile in _tiles(board, move.tiles):
        if (entry := board.entry_at(tile)) is None:
            raise IllegalMove("nothing stands there")
        if entry.row.fixed and not imagined:
            raise IllegalMove(f"{entry.label} cannot be removed")
        gains.append(board.gain(REMOVAL, tile))
        board.act("remove", tile)
    return gains


def _build(board: Board, move: Action) -> list[Gain]:
    tiles, (card, slot), gains = _tiles(board, move.tiles), _find_card(board, move), []
    if len(tiles) > card.copies:
        raise IllegalMove(f"{len(tiles)} tiles were named, but the card places {card.copies}")
    if move.kind == "blueprint" and slot != NONE and board.state.blueprints[slot].charges is not None:
        card = replace(card, copies=1)  # each charge is played by itself
    for tile in tiles:
        if reason := board.why_illegal(card, tile):
            raise IllegalMove(reason)
        gains.append(board.gain(card, tile))
        board.act(move.kind, tile, card, slot)
        card = card.later_copy()
    return gains


def _dismiss(board: Board, move: Action) -> dict[str, object]:
    state, key = board.state, board.catalog.key
    if not state.dismisses:
        raise IllegalMove("no dismiss is held")
    gone = key(state.offers[item_moves.place_in(board, state.offers, move, "that card is not on offer")].tag)
    board.act("dismiss")
    return {field: tuple(c for c in getattr(state, field) if key(c.tag) != gone) for field in ("offers", "pool")}


def _leave(board: Board) -> dict[str, object]:
    if not board.state.shopping:
        raise IllegalMove("no shop or pack is open")
    if board.state.phase != "pack":
        board.act("start")
    return {"phase": "choosing", "shop": ()}


def _enter(state: State) -> dict[str, object]:
    if state.phase != "door":
        raise IllegalMove("this is not the shop's door")
    return {"phase": "shop"}


def _finish(state: State) -> dict[str, object]:
    if not state.may_finish:
        why = "the target is not met" if not state.milestone.is_met else "a card is half placed"
        raise IllegalMove(why if state.can_finish else "finishing early is not open")
    return {"phase": "menu", "offers": ()}


def play(board: Board, move: Action, expected_score: bool = False) -> Outcome:
    """Plays a move on a seeded board, which is used up. With `expected_score`, a week pays its mean, not its luck.

    The old cards stay on offer while there are weeks left: only a run knows what is drawn next.
    """
    gains, run, changes = list[Gain](), board.memory["run"], dict[str, object]()
    if board.state.shopping and move.kind in ("place", "reroll", "skip", "finish"):
        raise IllegalMove(f"leave the {'pack' if board.state.phase == 'pack' else 'shop'} first")
    match move.kind:
        case "use" | "buy" | "sell" | "sell-consumable" | "take" | "drop":
            gains = [item_moves.deal(board, move, _tiles(board, move.tiles) if move.tiles else [])]
        case "dismiss":
            changes = _dismiss(board, move)
        case "leave":
            changes = _leave(board)
        case "enter":
            changes = _enter(board.state)
        case "finish":
            changes = _finish(board.state)
        case "place" | "blueprint" | "free":
            gains = _build(board, move)
        case "remove":
            gains = _remove(board, move, expected_score)
        case "reroll" if board.state.placing or not board.state.rerolls:
            raise IllegalMove("it is too late to reroll" if board.state.rerolls else "no reroll is held")
        case "reroll" | "skip":
            board.act(move.kind)
        case _:
            raise IllegalMove(f"'{move.kind}' is not an action that can be played")
    if week_ended := bool(run["week_ending"]):
        if board.weeks == 0:
            raise IllegalMove("no weeks are left")
        if expected_score:
            run["scored"] += board.end_week_on_average()
        else:
            board.act("week-end")
    after = board.to_state().changed(**changes, **{"offers": ()} if week_ended and not board.weeks else {})
    return Outcome(after, sum((g.weekly for g in gains), 0.0), sum((g.value for g in gains), 0.0), week_ended)
