"""A run being followed: each state is advised, checked against the game and recorded, in order."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from combotui.catalog.catalog import Catalog
from combotui.formats.assumptions import Lesson
from combotui.formats.base import InputError
from combotui.formats.config import read_config
from combotui.formats.lessons import read_lessons
from combotui.formats.recording import Verdicts
from combotui.formats.state import State
from combotui.game.quest_progress import counted, holds_same_quest, with_quest
from combotui.live.recorder import Recorder
from combotui.live.refusals import LINKS, LinkDoubt
from combotui.live.selfcheck import Checker
from combotui.planner.advisor import Advisor
from combotui.planner.analysis import Analysis
from combotui.planner.draws import History
from combotui.planner.strategy import Strategy

TAKE_BACKS_KEPT = 8  # each holds the maps of the pool


def _beside_config(lesson: Lesson) -> Lesson:
    return lesson.model_copy(update={"overruled": read_config().switches.get(lesson.switch, lesson.on) != lesson.on})


class Session:
    """What a run settles holds for this session alone, unless `on_lesson` keeps it.

    If it `practises`, a simulated run is played by our own rules, and can take a move back.
    """

    def __init__(
        self,
        strategy: Strategy,
        recorder: Recorder | None = None,
        on_lesson: Callable[[Catalog, Lesson], object] = lambda catalog, lesson: None,
        practises: bool = False,
    ) -> None:
        self._practises = practises
        self.strategy, self.recorder, self._on_lesson = strategy, recorder, on_lesson
        self.history = History()
        self._lessons: dict[str, Lesson] = {}
        self._unread: str | None = None
        self._given: Catalog | None = None
        self._advisor: Advisor | None = None
        self._checker: Checker | None = None
        self._previous: State | None = None
        self._typed: tuple[State, float] | None = None
        self._doubt = LinkDoubt()
        self._arrivals = deque[tuple[State, History]](maxlen=TAKE_BACKS_KEPT)

    def advisor(self, catalog: Catalog) -> Advisor:
        """Its catalog is this one, with what the session has learnt."""
        if self._advisor is None or catalog not in (self._given, self._advisor.catalog):
            if self._given is None or self._given.rules.meta.get("game") != catalog.rules.meta.get("game"):
                self._lessons = {}
            settings = {name: lesson.on for name, lesson in self._lessons.items() if not lesson.overruled}
            settings = ({LINKS: False} if self._doubt.warning else {}) | settings
            self._given, self._advisor = catalog, Advisor(catalog.assuming(settings), self.strategy)
        return self._advisor

    def set_quest_amount(self, state: State, amount: float) -> None:
        """For the quest that this state holds, until its milestone ends."""
        self._typed = state, amount

    def _with_quest(self, catalog: Catalog, state: State) -> State:
        """The history's last decision has the count and the amount so far, and the recording keeps that."""
        if self._typed and state.quest and state.quest.amount is None and holds_same_quest(self._typed[0], state):
            state = with_quest(state, amount=self._typed[1])
        return counted(catalog, self.history.last, state)

    def _is_practice(self, state: State) -> bool:
        return self._practises and state.simulated

    def follow(
        self,
        catalog: Catalog,
        state: State,
        stamp: int = 0,
        cancelled: Callable[[], bool] = lambda: False,
        effort_factor: int = 1,
        early: bool = True,
    ) -> Iterator[Analysis]:
        """Yields each stage of the advice. A stage is recorded once the caller has shown it and asks for more."""
        is_settled = LINKS in self._lessons or self._is_practice(state)
        if self._doubt.note_state(self.advisor(catalog).catalog, state, is_settled):
            self._advisor = None
        advisor, previous, verdicts = self.advisor(catalog), self._previous, Verdicts()
        if previous is None or previous.run != state.run:
            self.history, verdicts = self.recorder.recall(state) if self.recorder else (History(), verdicts)
            self._checker = None
        if state != previous and self._is_practice(state):  # a position that comes again gets the same advice
            self.history = next((then for seen, then in self._arrivals if seen == state), self.history)
            self._arrivals.append((state, self.history))
        self._previous = state
        if self._checker is None or self._checker.catalog is not advisor.catalog:
            verdicts = self._checker.verdicts if self._checker else verdicts
            self._checker = Checker(advisor.rulebook, verdicts, self.history.last, state if state == previous else None)
            if state.from_game:
                self._recall_lessons(catalog)
        checker, history = self._checker, self.history
        checker.follow(state, cancelled)
        stages = partial(Advisor.stages, cancelled=cancelled, effort_factor=effort_factor, early=early)
        yield from self._stages(advisor, stages, checker, state, stamp, [])
        if news := self._learn(catalog, checker, cancelled):
            self.history = history
            yield from self._stages(self.advisor(catalog), stages, checker, state, stamp, news)

    def advise(self, catalog: Catalog, state: State) -> Analysis:
        """The final advice, with no time spent on what would come before it."""
        *_, final = self.follow(catalog, state, early=False)
        return final

    def _recall_lessons(self, catalog: Catalog) -> None:
        """Those of earlier runs, as far as the catalog was made with them."""
        try:
            saved, self._unread = [_beside_config(lesson) for lesson in read_lessons(catalog.rules)], None
        except InputError as error:
            saved, self._unread = [], f"What earlier runs settled is left out: {error}"
        assumed = dict(catalog.assumptions)
        in_force = {old.switch: old for old in saved if old.overruled or assumed.get(old.switch) == old.on}
        self._lessons = in_force | self._lessons

    def _stages(
        self,
        advisor: Advisor,
        stages: Callable[[Advisor, State, History], Iterator[Analysis]],
        checker: Checker,
        state: State,
        stamp: int,
        news: list[str],
    ) -> Iterator[Analysis]:
        for analysis in stages(advisor, self._with_quest(advisor.catalog, state), self.history):
            self.history = analysis.history
            self._doubt.note_advice(analysis)
            advice = checker.annotate(state, analysis.advice, tuple(self._lessons.values()))
            advice = advice.model_copy(update={"warnings": (*news, *advice.warnings)})
            doubt = None if LINKS in self._lessons else self._doubt.warning
            trouble = filter(None, [self.recorder.warning if self.recorder else None, self._unread, doubt])
            yield replace(analysis, advice=advice.model_copy(update={"warnings": (*trouble, *advice.warnings)}))
            if self.recorder:
                # As the game wrote it, which is how the feed has recorded it already.
                as_read = replace(analysis, state=state, advice=advice)
                self.recorder.record(advisor.catalog, as_read, stamp, checker.verdicts)

    def _learn(self, catalog: Catalog, checker: Checker, cancelled: Callable[[], bool]) -> list[str]:
        """Adopts whatever the run has settled, and returns what there is to say of it."""
        news, settled = [], {name for name, lesson in self._lessons.items() if lesson.overruled}
        while lesson := checker.learner.conclude(checker.rulebook, settled, cancelled):
            lesson = _beside_config(lesson)
            settled.add(lesson.switch)
            self._lessons[lesson.switch] = lesson
            news.append(lesson.text)
            self._on_lesson(catalog, lesson)
            if not lesson.overruled:
                self._advisor = None
                checker.adopt(self.advisor(catalog).rulebook, cancelled)
        return news
