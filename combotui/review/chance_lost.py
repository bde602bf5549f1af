"""The chance of winning that a played move gave up, against the search's own move on the same draws."""

from collections.abc import Callable

from combotui.formats.review import Rating
from combotui.formats.state import State
from combotui.game.action import Action, IllegalMove, advised_action, why_closed
from combotui.game.moves import aim, checked
from combotui.planner.advice import AdviceBuilder
from combotui.planner.advisor import Advisor
from combotui.planner.draws import History
from combotui.planner.position import Position
from combotui.planner.search.candidates import is_known


def _raceable(position: Position, action: Action, all_copies: bool) -> Action | None:
    """The action as the search would list it. None for what the rollouts cannot play."""
    board, items = position.board, position.refined_items
    action, tiles = checked(board, action), aim(board, action)[1] if action.traits.on_tiles else []
    if why_closed(board.state, action.kind) or action.traits.by != "player":
        return None
    match action.kind, action.index or 0:
        case "place" | "blueprint", _:
            mapped = position.mapped_card(action)
            if (
                mapped is None
                or mapped.card.entry.fidelity == "unknown"
                or not (plan := mapped.follow((*tiles,))).tiles
            ):
                return None
            return mapped.action(mapped.plan_from(plan.tiles[0]) if all_copies else plan)
        case "remove", _:
            return action if tiles and board.entry_at(tiles[0]) else None
        case "sell", index:
            return action if is_known(items.heirlooms[index]) else None
        case "buy", index:
            return action if is_known(items.shop[index][0]) else None
        case "use", index:
            option = items.consumables[index][0]
            as_valued = action.tiles[:1] == option.tiles[:1] or not board.inventory.items[option.tag].is_paired
            return action if is_known(option) and option.value is not None and as_valued else None
    return action


def rate(
    advisor: Advisor, state: State, history: History, action: Action, cancelled: Callable[[], bool], all_copies: bool
) -> Rating | None:
    """None if it cannot be rated, or if cancelled. With `all_copies`, the rest of a card go on their best tiles."""
    position = Position(advisor.catalog, advisor.strategy, state, history, cancelled=cancelled)
    try:
        played = _raceable(position, action, all_copies) if position.can_search() else None
    except IllegalMove:
        return None
    if played is None or (found := position.search(played)) is None or found.regret is None:
        return None
    advice = AdviceBuilder(position, found).analysis(provisional=False).advice
    better, (named, why) = advised_action(advice), advice.headline
    return Rating(
        lost=round(found.regret.lost, 4),
        error=round(found.regret.error, 4),
        chance=round(found.regret.best, 4),
        for_the_run=advice.forecast.run_chance is not None,
        better=named,
        better_tiles=better.tiles if better else (),
        why=why,
    )
