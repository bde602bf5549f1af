"""The chance of winning that a played move gave up, against the search's own move on the same draws."""

from collections.abc import Callable
from dataclasses import replace

from combotui.formats.review import Rating
from combotui.formats.state import Spot, State
from combotui.game.action import Action, IllegalMove, advised_move
from combotui.game.item_moves import place_in
from combotui.planner.advisor import Advisor, Position
from combotui.planner.draws import History
from combotui.planner.search.candidate import Step
from combotui.planner.search.candidates import is_known
from combotui.planner.search.search import Search


def _card_step(position: Position, action: Action, tiles: tuple[int, ...]) -> Step | None:
    source, key = "offer" if action.kind == "place" else "blueprint", position.catalog.key(action.tag or 0)
    mapped = next((p for p in position.mapped_cards if p.source == source and p.card.tag == key), None)
    if mapped is None or mapped.card.entry.fidelity == "unknown" or not (plan := mapped.follow(tiles)).tiles:
        return None
    return Step("place" if source == "offer" else "blueprint", mapped, plan)


def _step(position: Position, action: Action) -> Step | None:
    """None for what the rollouts cannot play."""
    board, state, items = position.board, position.state, position.question().items
    tiles = tuple(board.tile(spot) for spot in action.tiles if _is_on(state, spot))
    match action.kind:
        case "place" | "blueprint":
            return _card_step(position, action, tiles)
        case "skip" | "reroll" | "finish" | "leave":
            allowed = {"reroll": state.rerolls, "finish": state.may_finish}.get(action.kind, True)
            return Step(action.kind) if allowed and (action.kind == "leave") == state.shopping else None
        case "remove":
            return Step("remove", tile=tiles[0]) if state.removes and tiles and board.entry_at(tiles[0]) else None
        case "dismiss":
            return Step("dismiss", index=place_in(board, state.offers, action, "")) if state.dismisses else None
        case "sell":
            index = place_in(board, state.held, action, "")
            return Step("sell", index=index) if is_known(items.heirlooms[index]) else None
        case "buy":
            index = place_in(board, state.shop, action, "")
            return (
                Step("buy", index=index)
                if is_known(items.wares[index][0]) and (state.shop[index].price or 0) <= state.gold
                else None
            )
        case "use":
            option = items.consumables[index := place_in(board, state.consumables, action, "")][0]
            item = board.inventory.items[option.tag]
            aimed = action.tiles[:1] == option.tiles[:1] if item.is_paired else bool(tiles) == item.is_aimed
            known = is_known(option) and option.value is not None and aimed
            return Step("use", index=index, tile=tiles[-1] if tiles else None) if known else None
    return None


def _is_on(state: State, spot: Spot) -> bool:
    return 0 <= spot[0] < state.board.width and 0 <= spot[1] < state.board.height


def rate(
    advisor: Advisor, state: State, history: History, action: Action, cancelled: Callable[[], bool], all_copies: bool
) -> Rating | None:
    """None if it cannot be rated, or if cancelled. With `all_copies`, the rest of a card go on their best tiles."""
    position = Position(advisor, state, history, cancelled=cancelled)
    try:
        step = _step(position, action) if position.can_search() else None
    except IllegalMove:
        return None
    if step and step.mapped and step.plan and all_copies:
        step = replace(step, plan=step.mapped.plan_from(step.plan.tiles[0]))
    search = Search(position.board, position.history, advisor.strategy, 1, cancelled)
    if step is None or (found := search.answer(position.question(step))) is None or found.regret is None:
        return None
    advice = position.analysis(found, provisional=False).advice
    better, deed, why = advised_move(advice)
    return Rating(
        lost=round(found.regret.lost, 4),
        error=round(found.regret.error, 4),
        chance=round(found.regret.best, 4),
        for_the_run=advice.forecast.run_chance is not None,
        better=deed,
        better_tiles=better.tiles,
        why=why,
    )
