"""State in, advice out. The screen, `advise`, replay and the arena all come through here."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import rulebook_for
from combotui.formats.advice import Removal
from combotui.formats.state import State
from combotui.game.board import Board
from combotui.planner.advice import AdviceBuilder
from combotui.planner.analysis import Analysis, Preview
from combotui.planner.draws import History
from combotui.planner.explain import reasons
from combotui.planner.explain.rows import with_other_moves
from combotui.planner.items.appraisal import NOT_YET
from combotui.planner.position import Position
from combotui.planner.strategy import Strategy


def _lacking(analysis: Analysis) -> int:
    """How many options have no figures yet. The advised one counts as all of them."""
    advice = analysis.advice
    lacks = [option.is_withheld or option.blank == NOT_YET for option in advice.options]
    return sum(lacks) + len(lacks) * (advice.advised is not None and lacks[advice.advised])


class Advisor:
    def __init__(self, catalog: Catalog, strategy: Strategy | None = None) -> None:
        self.catalog, self.strategy = catalog, strategy or Strategy()
        self.rulebook = rulebook_for(catalog)

    def advise(self, state: State, history: History | None = None) -> Analysis:
        """The final advice. Pass the `history` of the run's previous analysis."""
        *_, final = self.stages(state, history, early=False)
        return final

    def stages(
        self,
        state: State,
        history: History | None = None,
        cancelled: Callable[[], bool] = lambda: False,
        effort_factor: int = 1,
        preview: Preview | None = None,
        early: bool = True,
    ) -> Iterator[Analysis]:
        """With `early`, provisional advice comes first: at a glance, and again before a search if that adds figures."""
        position_of = partial(Position, self.catalog, self.strategy, state, history or History(), cancelled=cancelled)
        lacking = math.inf if early else 0
        if early and not state.between_weeks and (self.strategy.planner == "search" or self.catalog.model == "full"):
            glance, preview = position_of(preview=preview, glance=True), None
            if not glance.is_stuck:
                first = AdviceBuilder(glance).analysis(provisional=True)
                if (lacking := _lacking(first)) or glance.will_search:
                    yield first
                    if cancelled():
                        return
        position = position_of(preview=preview)
        if removal := position.clearing():
            yield self._after_clearing(position, removal, cancelled)
        elif not position.will_search:
            yield AdviceBuilder(position).analysis(provisional=False)
        else:
            if lacking and _lacking(second := AdviceBuilder(position).analysis(provisional=True)) < lacking:
                yield second
            if not cancelled() and (found := position.searcher(effort_factor).answer()):
                yield AdviceBuilder(position, found).analysis(provisional=False)

    def _after_clearing(self, position: Position, removal: Removal, cancelled: Callable[[], bool]) -> Analysis:
        """The cards and the move are those of the board that the removal leaves."""
        now, board = AdviceBuilder(position).analysis(provisional=False), Board(self.rulebook, position.state)
        board.remove(board.tile((removal.x, removal.y)))
        strategy = replace(self.strategy, planner="greedy", reroll="never")
        cleared = board.to_state().changed(blueprints=(), consumables=(), removes=0)
        then = AdviceBuilder(Position(self.catalog, strategy, cleared, History(), cancelled=cancelled)).analysis(
            provisional=False
        )
        note = f"once {removal.label} is removed"
        changes = {
            "offers": tuple(o.model_copy(update={"notes": (note, *o.notes)}) for o in then.advice.offers),
            "move": then.advice.move,
            "reroll": now.advice.reroll.model_copy(update={"draw_value": then.advice.reroll.draw_value}),
            "removal": removal.model_copy(update={"advised": True, "reason": reasons.no_tile(position.state)}),
        }
        advice = with_other_moves(position.board, position.landmarks, now.advice.model_copy(update=changes), None)
        return replace(now, advice=advice, maps=then.maps + now.maps[len(then.maps) :])
