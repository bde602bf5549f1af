"""A run being followed: each state is advised, checked against the game and recorded, in order."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from combotui.formats.state import State
from combotui.game.catalog import Catalog
from combotui.live.recorder import Recorder
from combotui.live.selfcheck import Checker
from combotui.planner.advisor import Advisor
from combotui.planner.analysis import Analysis
from combotui.planner.draws import History
from combotui.planner.strategy import Strategy
from combotui.planner.turns import is_step


class Session:
    def __init__(self, strategy: Strategy, recorder: Recorder | None = None) -> None:
        self.strategy, self.recorder = strategy, recorder
        self.history = History()
        self._advisor: Advisor | None = None
        self._checker: Checker | None = None
        self._previous: State | None = None

    def advisor(self, catalog: Catalog) -> Advisor:
        if self._advisor is None or self._advisor.catalog is not catalog:
            self._advisor = Advisor(catalog, self.strategy)
        return self._advisor

    def follow(
        self,
        catalog: Catalog,
        state: State,
        stamp: int = 0,
        cancelled: Callable[[], bool] = lambda: False,
        effort_factor: int = 1,
    ) -> Iterator[Analysis]:
        """Yields each stage of the advice. A stage is recorded once the caller has shown it and asks for more."""
        advisor, previous = self.advisor(catalog), self._previous
        if previous is None or previous.run != state.run:
            self.history, self._checker = self.recorder.recall(state) if self.recorder else History(), None
        if self._checker is None or self._checker.catalog is not catalog:
            self._checker = Checker(advisor.rulebook)
        self._previous = state
        self._checker.follow(state)
        for analysis in advisor.stages(state, self.history, cancelled, effort_factor):
            self.history = analysis.history
            advice = self._checker.annotate(state, analysis.advice)
            trouble = [self.recorder.warning] if self.recorder and self.recorder.warning else []
            yield replace(analysis, advice=advice.model_copy(update={"warnings": (*trouble, *advice.warnings)}))
            if self.recorder and is_step(state):
                self.recorder.record(catalog, replace(analysis, advice=advice), stamp)
