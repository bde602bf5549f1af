"""A player's own move, or a whole what-if, beside the advised move on the same draws."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from combotui.formats.advice import Advice, Chances, RicherTile
from combotui.formats.state import State
from combotui.game.action import Action, IllegalMove
from combotui.game.moves import Outcome, aim, checked, located
from combotui.planner.advisor import Advisor
from combotui.planner.analysis import Comparison
from combotui.planner.draws import History
from combotui.planner.position import Position
from combotui.planner.search.candidates import is_known
from combotui.planner.search.gaps import in_words
from combotui.planner.search.lines import Line
from combotui.planner.search.search import Search

ADVISED = "it is the advised move"
_WEEK_END = Action("week-end")


def as_raced(position: Position, action: Action, all_copies: bool) -> Action | None:
    """The action as the search would list it, or None if its worth is not known.

    With `all_copies`, the rest of a card go on their best tiles.
    """
    board, items = position.board, position.refined_items
    action, tiles = checked(board, action), aim(board, action)[1] if action.traits.on_tiles else []
    match action.kind, action.index or 0:
        case "place" | "blueprint", _:
            mapped = position.mapped_card(action)
            if not mapped or mapped.card.entry.fidelity == "unknown" or not (plan := mapped.follow((*tiles,))).tiles:
                return None
            return mapped.action(mapped.plan_from(*plan.tiles) if all_copies else plan)
        case "remove", _:
            return action if tiles and board.entry_at(tiles[0]) else None
        case "sell" | "drop", index:
            return action if is_known(items.heirlooms[index]) else None
        case "buy", index:
            return action if is_known(items.shop[index][0]) else None
        case "use", index:
            option = items.consumables[index][0]
            as_mapped = action.tiles[:1] == option.tiles[:1] or not board.inventory.items[option.tag].is_paired
            known = is_known(option) and option.value is not None
            known &= all(board.is_legal(aim(board, action)[0], tile) for tile in tiles)
            return (action if as_mapped else replace(action, index=None)) if known else None
    return action


def _joined(state: State, trials: Sequence[tuple[Action, Outcome]]) -> list[Action]:
    """A card's copies as one action, and the cards of later weeks as buildings that are simply put down."""
    line: list[Action] = []
    for play, outcome in trials:
        if state.placing and line:
            line[-1] = replace(line[-1], tiles=line[-1].tiles + play.tiles)
        else:
            line.append(Action("free", play.tag, play.tiles) if play.kind == "place" and _WEEK_END in line else play)
        line += [_WEEK_END] * outcome.week_ended
        state = outcome.state
    return line[:-1] if line.count(_WEEK_END) == 1 and line[-1] == _WEEK_END else line


class Grader:
    """For one state. With no `advice` that was searched, it works out its own."""

    def __init__(self, advisor: Advisor, state: State, advice: Advice | None) -> None:
        self.state, self._position = state, Position(advisor.catalog, advisor.strategy, state, History())
        is_searched = advice and advice.plan
        self._advice = advice if is_searched or not self._position.can_search() else advisor.advise(state).advice

    @cached_property
    def _search(self) -> Search:
        return self._position.searcher()

    def _rows(self, advice: Advice) -> dict[Action, Chances]:
        found: dict[Action, Chances] = {}
        for place, row in enumerate(advice.rows):
            kind, index = advice.source(place)
            found[Action(kind, None, row.tiles * Action(kind).traits.on_tiles, index)] = row
            found |= {Action(kind, None, row.richer.tiles, index): row.richer} if row.richer else {}
        return found

    def _located(self, line: list[Action], all_copies: bool) -> Line | None:
        """On the real state, where the lists are not as the first trial leaves them."""
        position, later = self._position, [replace(one, index=None) if one.tag else one for one in line[1:]]
        try:
            first = as_raced(position, line[0], all_copies and not later)
            later = [one if one.kind in ("use", "blueprint") else located(position.board, one) for one in later]
        except IllegalMove:
            return None
        return (first, *later) if first else None

    def of_trials(self, trials: Sequence[tuple[Action, Outcome]]) -> Comparison | None:
        return self._of(_joined(self.state, trials), trials[-1][1].state.placing is not None)

    def of_play(self, play: Action) -> Comparison | None:
        """None if it is not legal."""
        grade = self._of([play], True)
        return grade if grade and grade.mine is not None else None

    def _of(self, actions: list[Action], all_copies: bool) -> Comparison | None:
        """None where nothing is searched."""
        advice = self._advice
        if not (advice and advice.plan and advice.starred is not None and self._position.can_search()):
            return None
        ranking = advice.ranked_by
        best = getattr(advice.rows[advice.starred], ranking)
        if best is None or (line := self._located(actions, all_copies)) is None:
            return Comparison(ranking, None, best, "what it does is not known well enough")
        rows = self._rows(advice)
        row = rows.get(replace(line[0], tag=None)) if len(line) == 1 else None
        if row and (figure := getattr(row, ranking, None)) is not None:
            gap = None if isinstance(row, RicherTile) else row.side_by_side  # that one's is to its card's own tile
            return Comparison(ranking, figure, best, row.behind or ADVISED, gap)
        advised = tuple(Action(step.action, step.tag, step.tiles, step.index) for step in advice.plan.steps)
        if [replace(one, index=None) for one in line] == [replace(one, index=None) for one in advised[: len(line)]]:
            return Comparison(ranking, best, best, ADVISED)
        endings = [advised, advised[-1:], *((one,) for one in rows if one.kind == "place" and one.tiles)]
        lead, gap, found = self._search.compare(line, advised, endings)
        return Comparison(ranking, best + lead, best, in_words(found), gap)
