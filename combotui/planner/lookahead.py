"""The one-move planners: `greedy` takes the highest value, `lookahead` also weighs the next move and room."""

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from combotui.engine.estimate import gain
from combotui.engine.world import layout as L
from combotui.formats.state import State
from combotui.formats.weights import Weights
from combotui.game.action import Action
from combotui.game.board import Board
from combotui.game.cards import Card, steps
from combotui.planner.plans import MappedCard, Plan

TILES_A_CARD = 6
FOLLOW_UPS = 8
FOLLOW_UP_RANGE, FOLLOW_UP_TILES = 3, 36
TYPICAL_ROOM = 12


@dataclass(frozen=True)
class Choice:
    """A planner's pick for one card."""

    plan: Plan
    worth: float


class Chosen(NamedTuple):
    """A planner's move."""

    action: Action
    then: Action | None = None  # what it prepares for
    reason: str | None = None  # one that no figure shows


def greedy(mapped: MappedCard) -> Choice:
    return Choice(mapped.best, mapped.best.gain.value)


def urgency(state: State, week: float) -> float:
    milestone = state.milestone
    if week <= 0:
        return 0.0
    needed = (milestone.target - milestone.score) / max(1, milestone.weeks_left)
    return min(1.0, max(0.0, needed / week - 1))


def worth(weights: Weights, urgent: float, value: float, potential: float, room: int) -> float:
    """Room multiplies a value and never adds to one: room beside nothing is nothing."""
    return (
        value
        + (weights.potential_flat + weights.potential_urgent * urgent) * potential
        + (weights.room_flat + weights.room_urgent * urgent) * abs(value) * room / TYPICAL_ROOM
    )


def follow_ups(board: Board, state: State) -> list[Card]:
    """Blueprints in hand, then the likeliest cards of the pool, or else the cards on offer."""
    likely = [card.tag for card in sorted(state.pool, key=lambda card: -card.weight) if card.weight > 0]
    held = [blueprint.tag for blueprint in state.blueprints if blueprint.left]
    tags = dict.fromkeys(board.catalog.key(tag) for tag in held + (likely or [offer.tag for offer in state.offers]))
    useful = (tag for tag in tags if board.catalog[tag].row.does and not board.catalog[tag].uncheckable)
    return [board.card(tag) for tag in islice(useful, FOLLOW_UPS)]


def _potential(mapped: MappedCard, plan: Plan, cards: L.Steps) -> float:
    """The best follow-up nearby, over the weeks after this one."""
    board = mapped.board
    if board.weeks <= 1:
        return 0.0
    placed, nearby = steps("free", plan.tiles, mapped.card), np.empty(FOLLOW_UP_TILES, np.int64)
    with mapped.trying(TILES_A_CARD * FOLLOW_UP_TILES * len(cards) // 4):
        return gain.best_follow_up(board.world, placed, cards, FOLLOW_UP_RANGE, nearby)


def look_ahead(mapped: MappedCard, weights: Weights, urgent: float, cards: list[Card]) -> Choice:
    board = mapped.board
    if not board.state.pool:
        cards = [card for card in cards if card.tag != mapped.card.tag]
    if weights.potential_flat + weights.potential_urgent * urgent == 0:
        cards = []
    plans, next_cards = [mapped.best], np.array([steps("place", (), card)[0] for card in cards], L.STEP)
    if mapped.card.copies == 1:
        plans += [mapped.plan_from(tile) for tile in mapped.shortlist(TILES_A_CARD) if tile != plans[0].tiles[0]]
    choices = [
        Choice(
            plan,
            worth(weights, urgent, plan.gain.value, _potential(mapped, plan, next_cards), board.room(plan.tiles[0])),
        )
        for plan in plans
    ]
    return max(choices, key=lambda choice: (not choice.plan.harmful, round(choice.worth, 6)))
