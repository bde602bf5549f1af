"""Carries out a player's move on a state. What-if trials, practice runs and the arena all go through `play`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from combotui.formats.state import Blueprint, Placing, Spot, State

if TYPE_CHECKING:  # the screen builds a Play before the engine has loaded
    from combotui.game.board import Board
    from combotui.game.cards import Card


class IllegalMove(Exception):
    pass


@dataclass(frozen=True)
class Play:
    """`place` is a card and spends the week; `blueprint` spends a use; `free` is any building, for nothing."""

    kind: Literal["place", "blueprint", "free", "remove", "skip"]
    tag: int | str | None = None
    spot: Spot | None = None
    index: int | None = None  # which card, when two on offer share a tag


@dataclass(frozen=True)
class Outcome:
    state: State
    weekly: float = 0.0  # what the move was expected to add
    value: float = 0.0
    week_ended: bool = False


def card_for(board: "Board", move: Play) -> "Card":
    state, key = board.state, board.catalog.key
    if move.tag is None:
        raise IllegalMove("no building was named")
    if move.kind == "free":
        return board.card(move.tag, 1)
    if placing := state.placing:
        if key(placing.tag) != key(move.tag):
            raise IllegalMove(f"finish placing {board.catalog[placing.tag].label} first, or skip the rest")
        return board.card(move.tag, placing.remaining, placing.modifier)
    if move.kind == "blueprint":
        if not any(key(held.tag) == key(move.tag) and held.uses for held in state.blueprints):
            raise IllegalMove("that blueprint is not in hand")
        return board.card(move.tag)
    for index, offer in enumerate(state.offers):
        if key(offer.tag) == key(move.tag) and move.index in (None, index):
            return board.card(offer.tag, offer.copies, offer.modifier)
    raise IllegalMove("that card is not on offer")


def _spend(board: "Board", tag: int | str) -> tuple[Blueprint, ...]:
    held = list(board.state.blueprints)
    index = next(i for i, b in enumerate(held) if board.catalog.key(b.tag) == tag and b.uses)
    held[index] = held[index].model_copy(update={"uses": held[index].uses - 1})
    return tuple(blueprint for blueprint in held if blueprint.uses)


def play(board: "Board", move: Play, expected_score: bool = False) -> Outcome:
    """Plays a move on a seeded board, which is used up. With `expected_score`, a week pays its mean, not its luck."""
    state = board.state
    placing, blueprints = state.placing, state.blueprints
    ends_week = move.kind in ("place", "skip") and not (placing and placing.blueprint)
    points = weekly = value = 0.0
    if move.kind == "skip":
        placing = None
    elif move.spot is None:
        raise IllegalMove("no tile was named")
    elif not (0 <= move.spot[0] < board.width and 0 <= move.spot[1] < board.height):
        raise IllegalMove("that tile is off this board")
    elif move.kind == "remove":
        tile = board.tile(move.spot)
        if (entry := board.entry_at(tile)) is None:
            raise IllegalMove("nothing stands there")
        if entry.row.fixed and not expected_score:
            raise IllegalMove(f"{entry.label} cannot be removed")
        weekly, value, _ = board.removal_gain(tile)
        points = board.remove(tile)
    else:
        card, tile = card_for(board, move), board.tile(move.spot)
        if reason := board.why_illegal(card, tile):
            raise IllegalMove(reason)
        weekly, value, _ = board.gain(card, tile)
        points = board.play(card, tile)
        if move.kind != "free":
            from_blueprint = placing.blueprint if placing else move.kind == "blueprint"
            blueprints = _spend(board, card.tag) if from_blueprint and not placing else blueprints
            rest = card.copies - 1
            modifier = card.later_copy().modifier
            placing = (
                Placing(tag=card.tag, remaining=rest, modifier=modifier, blueprint=from_blueprint) if rest else None
            )
            ends_week = not from_blueprint and not rest
    if ends_week:
        if board.weeks == 0:
            raise IllegalMove("no weeks are left")
        points += board.end_week_on_average() if expected_score else board.end_week()
    after = board.to_state().changed(placing=placing, blueprints=blueprints)
    if move.kind == "remove":
        after = after.changed(removes=max(0, after.removes - 1))
    return Outcome(after.with_milestone(score=round(state.milestone.score + points, 2)), weekly, value, ends_week)
