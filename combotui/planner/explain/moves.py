"""From a step, and the search's verdict if there is one, to the advice's move with its reasons."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from combotui.formats.advice import Advice, Chances, Move
from combotui.formats.phrases import NamedAction
from combotui.game.board import Board
from combotui.planner.explain import causes, reasons
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.plans import MappedCard, Plan
from combotui.planner.search.candidate import Step
from combotui.planner.search.result import SearchResult


def _briefly(step: Step | None) -> NamedAction | None:
    return (
        NamedAction(action=step.action, label=step.mapped.card.entry.label if step.mapped else None) if step else None
    )


def move_for(board: Board, landmarks: Landmarks, step: Step, then: Step | None) -> Move:
    """Of any step but an item's."""
    state, fields = board.state, dict[str, object]()
    if step.mapped and step.plan:
        card, (x, y) = step.mapped.card, board.spot(step.plan.tiles[0])
        location = landmarks.locate((x, y))
        deed = NamedAction(action=step.action, label=card.entry.label, copies=len(step.plan.tiles), location=location)
        fields = {"tag": card.tag, "x": x, "y": y, "index": step.mapped.index, "where": location.text}
        if step.plan.harmful and not state.may_skip:
            fields["reason"] = "every card does harm, and skipping is not known to be open"
    elif step.action == "dismiss" and step.index is not None:
        tag = board.catalog.key(state.offers[step.index].tag)
        deed, fields = NamedAction(action="dismiss", label=board.catalog[tag].label), {"tag": tag, "index": step.index}
    elif step.action in ("reroll", "finish"):
        deed = NamedAction(action=step.action)
    else:
        deed = NamedAction(action="skip", passes="copies" if state.placing else None if state.offers else "nothing")
    follow_up = _briefly(then) if deed.action in ("blueprint", "dismiss") and state.offers else None
    words = {"action": deed.action, "deed": deed, "follow_up": follow_up, "text": deed.followed_by(follow_up)}
    return Move.model_validate(fields | words)


def _place(board: Board, mapped: MappedCard, plan: Plan) -> None:
    for tile in plan.tiles:
        board.place(mapped.card, tile)


def _follow_up(board: Board, found: SearchResult | None, change: Callable[[], object], tile: int) -> str | None:
    if found is None or found.pool_maps is None:
        return None
    pool = [(board.card(card.tag), card.weight) for card in board.state.pool if card.weight > 0]
    return causes.follow_up(board, change, tile, found.pool_maps, pool)


def explained(board: Board, advice: Advice, step: Step, first: Step, found: SearchResult | None) -> Advice:
    """`step` has the plan that is shown, and `first` is the first advice."""
    evidence, judged = reasons.Evidence(), found.options if found else {}
    if step.mapped and step.plan:
        held = first.mapped if first.action == "blueprint" and step.action == "place" else None
        evidence = reasons.Evidence(
            cause=causes.cause(step.mapped, step.plan),
            follow_up=partial(
                _follow_up, board, found, partial(_place, board, step.mapped, step.plan), step.plan.tiles[0]
            ),
            weeks_sooner={p.index: one.weeks_sooner for p, one in judged.items() if p.source == "offer"},
            reroll_sooner=found.reroll_sooner if found else 0.0,
            held_blueprint=held.card.entry.label if held else None,
        )
    elif found and (leaving := found.items.get(("leave", None))):
        evidence = reasons.Evidence(leaving=Chances.model_validate(leaving))
    if found and found.regret:
        comparison = reasons.over_the_played(advice, found.regret.best, found.regret.lost)
        evidence = replace(evidence, over_the_played=comparison)
    changes: dict[str, object] = {
        "situation": reasons.situation(board.state, advice),
        "ranked_by": reasons.ranking(advice),
    }
    if advice.move:
        reason = reasons.for_the_move(board.state, advice, evidence)
        changes["move"] = advice.move.model_copy(update={"reason": reason})
    if removal := advice.first_removal:
        tile = board.tile((removal.x, removal.y))
        later = partial(_follow_up, board, found, partial(board.remove, tile), tile)
        evidence = replace(evidence, follow_up=later, shortfall=found.shortfall if found else None)
        changes["removal"] = removal.model_copy(update={"reason": reasons.for_the_removal(advice, removal, evidence)})
    return advice.model_copy(update=changes)
