"""Runs the planner for the screen, off the UI thread."""

from collections.abc import Callable
from dataclasses import replace

from combotui.catalog.catalog import Catalog
from combotui.formats.advice import Advice
from combotui.formats.assumptions import Lesson
from combotui.formats.base import InputError
from combotui.formats.lessons import save_lesson
from combotui.game.quest_progress import as_shown, counted
from combotui.game.turns import is_step
from combotui.live.archive import Snapshot
from combotui.live.recorder import Recorder
from combotui.live.session import Session
from combotui.planner.advisor import Advisor
from combotui.planner.analysis import Analysis, HeatMaps, Preview
from combotui.planner.draws import History
from combotui.planner.strategy import Strategy
from combotui.tui.workers.lookback import Lookback
from combotui.tui.workers.messages import Analysed, Mapped, Noticed, Post, Remembered, Request
from combotui.tui.workers.trials import Trials

PAINT_SECONDS = 0.05


class Analyst:
    def __init__(
        self, strategy: Strategy, recorder: Recorder | None, post: Post, cancelled: Callable[[], bool]
    ) -> None:
        self._post, self._cancelled = post, cancelled
        self._session = Session(strategy, recorder, self._keep, practises=True)
        self._quick = Session(replace(strategy, planner="greedy"))
        self._lookback = Lookback(recorder)
        self._trials = Trials(lambda error: post(Noticed(f"Cannot try that: {error}.")))
        self._histories: list[History] = []
        self._finished: tuple[Snapshot, Analysis] | None = None  # the present's final advice, to come back to

    def answer(self, request: Request) -> None:
        if request.real:
            self._follow(request)
        elif not request.plays and request.snapshot.advice and request.effort_factor == 1:
            self._show_recorded(request, request.snapshot.advice)
        else:
            self._imagine(request)

    def _show(self, report: Analysed | Mapped) -> None:
        """Python runs one thread at a time, so the screen is left alone to draw it."""
        painted = report.painted
        self._post(report)
        if not self._cancelled():
            painted.wait(PAINT_SECONDS)

    def _keep(self, catalog: Catalog, lesson: Lesson) -> None:
        """Only a run that is being watched comes here."""
        try:
            save_lesson(catalog.rules, lesson)
            self._post(Noticed(lesson.text))
        except (InputError, OSError) as error:
            self._post(Noticed(f"{lesson.text} It could not be saved: {error}"))

    def _follow(self, request: Request) -> None:
        given, state = request.snapshot.catalog, request.snapshot.state
        if request.quest_amount is not None:
            self._session.set_quest_amount(state, request.quest_amount)
        elif self._finished and self._finished[0] is request.snapshot and request.effort_factor == 1:
            self._post(Analysed(request.serial, self._session.advisor(given).catalog, self._finished[1], ()))
            return
        for analysis in self._session.follow(given, state, request.stamp, self._cancelled, request.effort_factor):
            catalog = self._session.advisor(given).catalog
            self._show(Analysed(request.serial, catalog, analysis, ()))
            self._finished = None if analysis.advice.provisional else (request.snapshot, analysis)
            if is_step(state):
                self._post(Remembered(self._lookback.add(catalog, replace(analysis, state=state))))

    def _show_recorded(self, request: Request, shown: Advice) -> None:
        """The advice is what was shown at the time; only the maps are worked out again."""
        catalog = request.snapshot.catalog
        analysis = self._quick.advisor(catalog).advise(request.snapshot.state)
        advice = shown.model_copy(update={"buildings": analysis.advice.buildings, "provisional": False})
        self._post(Analysed(request.serial, catalog, replace(analysis, advice=advice), ()))

    def _history(self, request: Request) -> History | None:
        """The played draws and the quest as they stood at the requested step. None if cancelled."""
        if request.step is None:
            return self._session.history
        if shown := request.snapshot.advice:
            played = tuple(((0, 0), value) for value in shown.reroll.played)
            return History(played, last=as_shown(request.snapshot.state, shown.quest))
        while len(self._histories) <= request.step:
            if self._cancelled():
                return None
            try:
                found = request.frames[len(self._histories)].load()
                [*_] = self._quick.follow(found.catalog, found.state)
            except InputError:
                pass  # the file has changed since it was opened; stepping onto it says how
            self._histories.append(self._quick.history)
        return self._histories[request.step]

    def _imagine(self, request: Request) -> None:
        catalog, state = request.snapshot.catalog, request.snapshot.state
        advisor, history = self._session.advisor(catalog), self._history(request)
        if history is None:
            return
        state, history = counted(advisor.catalog, history.last, state), replace(history, last=None)
        trials = self._trials.play(advisor.rulebook, state, request.plays)
        state = trials[-1][1].state if trials else state
        if any(outcome.week_ended for _, outcome in trials):
            # These cards are only left on offer to try: there is no draw to reroll, or to base a chance on.
            advisor = Advisor(advisor.catalog, replace(advisor.strategy, planner="greedy", reroll="never"))

        def show_map(maps: HeatMaps) -> None:
            self._show(Mapped(request.serial, state, trials, request.selected, maps))

        preview = Preview(request.selected, show_map) if trials else None
        for analysis in advisor.stages(state, history, self._cancelled, request.effort_factor, preview):
            self._show(Analysed(request.serial, advisor.catalog, analysis, trials))
