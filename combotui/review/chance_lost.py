"""What a played move gave up against the search's own move on the same draws, and the luck that came before it."""

from collections.abc import Callable
from typing import NamedTuple

from combotui.formats.review import Rating, grade_of
from combotui.formats.state import State
from combotui.game.action import Action, IllegalMove, advised_action, is_advised, why_closed
from combotui.planner.advice import AdviceBuilder
from combotui.planner.advisor import Advisor
from combotui.planner.draws import History
from combotui.planner.grading import as_raced
from combotui.planner.position import Position
from combotui.planner.search.rating import Loss

SURE = 1.5  # standard errors


class Played(NamedTuple):
    action: Action
    all_copies: bool = False  # the rest of its card go on their best tiles
    windfall: float | None = None  # if the cards are new: the points that the last week's dice added
    advised: Action | None = None  # at the time. Another is called better only if it surely is.


def _beyond_noise(loss: Loss) -> float:
    return round(loss.lost, 4) if loss.lost >= SURE * loss.error else 0.0


def _raced(position: Position, action: Action, all_copies: bool) -> Action | None:
    try:
        return as_raced(position, action, all_copies)
    except IllegalMove:
        return None


def rate(
    advisor: Advisor, state: State, history: History, move: Played, cancelled: Callable[[], bool]
) -> Rating | None:
    """None if it cannot be rated, or if cancelled."""
    position = Position(advisor.catalog, advisor.strategy, state, history, cancelled=cancelled)
    if why_closed(state, move.action.kind) or move.action.traits.by != "player" or not position.can_search():
        return None
    if not (played := _raced(position, move.action, move.all_copies)):
        return None
    advised = move.advised if move.advised and (state.between_weeks or move.advised.traits.ends_turn) else None
    promised = advised and _raced(position, advised, False)
    found = position.searcher(played=played, windfall=move.windfall, promised=promised).answer()
    if not (found and found.regret):
        return None
    advice = AdviceBuilder(position, found).analysis(provisional=False).advice
    reach, (chance_lost, reach_lost) = advice.forecast.reach, map(_beyond_noise, found.regret[:2])
    if is_advised(advisor.catalog, advice, played):  # as one that only makes room is, though the race did not hold it
        chance_lost = reach_lost = 0.0
    grade, better = grade_of(chance_lost, reach_lost if reach else 0), advised_action(advice)
    return Rating(
        chance=round(found.regret.chance.best, 4),
        chance_lost=chance_lost,
        reach=reach and reach.mean,
        reach_lost=reach and reach_lost,
        luck=round(found.luck.chance, 4),
        reach_luck=round(found.luck.reach, 4) if reach else 0,
        for_the_run=advice.forecast.run_chance is not None,
        grade=grade,
        better=grade and advice.headline[0],
        better_tiles=better.tiles if better and grade else (),
        why=grade and advice.headline[1],
    )
