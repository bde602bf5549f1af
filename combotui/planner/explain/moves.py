"""From the chosen action, and the search's result if there is one, to the advice's move with its reasons."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from combotui.formats.advice import Advice, Move, Removal
from combotui.formats.phrases import NamedAction
from combotui.game.action import Action, chosen_guilds
from combotui.game.board import Board
from combotui.game.quests import task_text
from combotui.game.stock import ware_label
from combotui.planner.explain import causes, reasons
from combotui.planner.explain.holdings import change_in_pay
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.explain.options import yields
from combotui.planner.explain.reasons import Evidence
from combotui.planner.lookahead import Chosen
from combotui.planner.plans import MappedCard, Plan
from combotui.planner.search.result import SearchResult
from combotui.text.wording import signed


def named(board: Board, landmarks: Landmarks, action: Action) -> NamedAction:
    """Any action, as the player is told of it."""
    state, catalog, traits, tag = board.state, board.catalog, action.traits, action.tag
    builds = traits.source in (None, "offers", "blueprints")
    label = traits.subject if tag is None else (catalog.find(tag) or (catalog if builds else catalog.items)[tag]).label
    if action.kind == "choose" and action.index is not None and state.phase == "quest":
        label = task_text(catalog, state.quests[action.index], state.milestone.target)
    elif action.kind == "choose" and action.index is not None and state.phase == "packs":
        label = ware_label(catalog, state.packs[action.index])
    elif action.kind == "buy" and action.index is not None and state.shop[action.index].categories:
        label = ware_label(catalog, state.shop[action.index])
    elif action.kind == "redraw":
        label = "the quests" if state.phase == "quest" else "the shop"
    return NamedAction(
        action=action.kind,
        label=label,
        copies=len(action.tiles) or 1 if builds else 1,
        passes=None if action.kind != "skip" else "copies" if state.placing else None if state.offers else "nothing",
        location=action.spot and landmarks.locate(action.spot),
        free=action.kind == "buy" and state.phase == "pack" and not any(ware.price for ware in state.shop),
    )


def move_for(board: Board, landmarks: Landmarks, chosen: Chosen) -> Move:
    action, then, reason = chosen
    now, (x, y) = named(board, landmarks, action), action.spot or (None, None)
    follow_up = named(board, landmarks, then) if then else None
    follow_up = None if follow_up and follow_up.passes == "nothing" else follow_up
    where = now.location.text if now.location else None
    words = {"deed": now, "follow_up": follow_up, "text": now.followed_by(follow_up), "where": where, "reason": reason}
    guilds = chosen_guilds(board.state, action)
    return Move(action=action.kind, tag=action.tag, x=x, y=y, index=action.index, guilds=guilds).model_copy(
        update=words
    )


def _follow_up(board: Board, found: SearchResult | None, change: Callable[[], object], tile: int) -> str | None:
    if found is None:
        return None
    pool = [(board.card(card.tag), card.weight) for card in board.state.pool if card.weight > 0]
    return causes.follow_up(board, change, tile, found.pool_maps, pool)


def _target(board: Board, advice: Advice) -> str | None:
    """The building that an item is best used on, unless the directions name it."""
    move, item = advice.move, None if advice.advised is None else advice.options[advice.advised]
    if not (move and move.action in ("use", "buy") and item and item.tiles and item.group != "blueprint"):
        return None
    is_named = move.deed and move.deed.location and move.deed.location.on_landmark
    return entry.label if not is_named and (entry := board.entry_at(board.tile(item.tiles[0]))) else None


def _change_of_plan(board: Board, landmarks: Landmarks, found: SearchResult) -> str | None:
    """The headline owns up to going back on the last advice."""
    was = "it was to be held" if found.was_held else None
    if dropped := found.dropped:
        then = named(board, landmarks, dropped)
        if found.line[0].option == dropped.option:
            was = f"{then.label} was to go on another tile" + f" ({then.directions})" * bool(then.directions)
        elif all(action.option != dropped.option for action in found.line):  # or its tile can wait
            was = f"{then.text} was to come next"
    return was and f"{was}, but a fresh look from here finds that clearly worse"


def _pay_by_gold(board: Board, advice: Advice, move: Move) -> str | None:
    """No row's figures count it, since a price is weighed apart."""
    listed, index = {"buy": advice.shop, "sell": advice.heirlooms}.get(move.action), move.index or 0
    price = listed[index].price if listed else board.state.redraw_price if move.action == "redraw" else None
    if not (found := change_in_pay(board, "gold", (price or 0) * (1 if move.action == "sell" else -1))):
        return None
    return f"{found.payers} pays by the gold held, so income changes by {signed(found.gain.weekly)}/wk for that"


def _about_the_card(board: Board, played: tuple[MappedCard, Plan], first: Action, evidence: Evidence) -> Evidence:
    (mapped, plan), found = played, evidence.found
    holds = first.kind == "blueprint" and mapped.kind == "place"
    for_gifts = causes.for_gifts(mapped, plan, makers) if found and (makers := found.gift_makers) else None
    return replace(
        evidence,
        cause="; ".join(filter(None, [causes.cause(mapped, plan), for_gifts])) or None,
        follow_up=partial(_follow_up, board, found, partial(board.place, mapped.card, *plan.tiles), plan.tiles[0]),
        waker=causes.waker_of(mapped, plan.tiles[0]),
        held_blueprint=board.catalog[first.tag or 0].label if holds else None,
    )


def _about_the_removal(board: Board, removal: Removal, evidence: Evidence) -> Evidence:
    tile, entry, found = board.tile((removal.x, removal.y)), board.catalog[removal.tag], evidence.found
    if found and (then := found.made_room_for):
        room = f"it frees a better tile, for {board.catalog[then.tag or 0].label} unless another card does more there"
        return Evidence(makes_room=room, change_of_plan=evidence.change_of_plan)
    gift = next(iter(yields(entry, board.catalog)), None) if "removed" in entry.row.fires else None
    later = partial(_follow_up, board, found, partial(board.remove, tile), tile)
    return replace(evidence, cause=causes.gainer(board, tile), follow_up=later, gift=gift)


def explained(
    board: Board,
    landmarks: Landmarks,
    advice: Advice,
    played: tuple[MappedCard, Plan] | None,
    first: Action,
    found: SearchResult | None,
) -> Advice:
    """`played` is the card of the move with the plan that is shown, and `first` is the first advice."""
    evidence, move, removal = Evidence(found, target=_target(board, advice)), advice.move, advice.first_removal
    if found and found.regret:
        evidence = replace(evidence, over_the_played=reasons.over_the_played(advice, found.regret))
    elif found:
        evidence = replace(evidence, change_of_plan=_change_of_plan(board, landmarks, found))
    changes: dict[str, object] = {"situation": reasons.situation(board.state, advice)}
    if move and removal and found and found.made_room_for:
        reason = f"it goes where {removal.label} stood; this is its best tile without that"
        changes["move"] = move.model_copy(update={"reason": reason})
    elif move:
        own = replace(evidence, by_gold=_pay_by_gold(board, advice, move))
        own = _about_the_card(board, played, first, own) if played else own
        changes["move"] = move.model_copy(update={"reason": reasons.for_the_move(board.state, advice, own)})
    if removal:
        why = reasons.for_the_removal(board.state, advice, removal, _about_the_removal(board, removal, evidence))
        changes["removal"] = removal.model_copy(update={"reason": why})
    return advice.model_copy(update=changes)
