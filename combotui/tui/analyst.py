"""Runs the planner for the screen, off the UI thread. Importing this module loads the engine."""

import zlib
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial

from combotui.formats.advice import Advice
from combotui.formats.base import InputError
from combotui.formats.recording import Summary
from combotui.formats.state import State
from combotui.game import moves
from combotui.game.board import Board
from combotui.game.catalog import Catalog
from combotui.game.moves import IllegalMove, Outcome, Play
from combotui.live.archive import Frame, Snapshot, recorded_frames
from combotui.live.recorder import Recorder
from combotui.live.session import Session
from combotui.planner.advisor import Advisor
from combotui.planner.analysis import Analysis
from combotui.planner.draws import History
from combotui.planner.strategy import Strategy
from combotui.planner.turns import is_ending
from combotui.tui.desk import Request
from combotui.tui.messages import Analysed, Noticed, Post, Remembered

# Steps of the present sitting kept in memory for looking back. The recording keeps them all.
MAX_FRAMES = 400


def _unpack(catalog: Catalog, state: bytes, advice: bytes) -> Snapshot:
    texts = zlib.decompress(state), zlib.decompress(advice)
    return Snapshot(catalog, State.model_validate_json(texts[0]), Advice.model_validate_json(texts[1]))


def _packed_frame(catalog: Catalog, analysis: Analysis) -> Frame:
    advice = analysis.advice.model_copy(update={"buildings": ()})
    packed = (zlib.compress(model.to_json().encode(), 1) for model in (analysis.state, advice))
    return Frame(Summary.of(analysis.state), partial(_unpack, catalog, *packed))


class Analyst:
    def __init__(
        self, strategy: Strategy, recorder: Recorder | None, post: Post, cancelled: Callable[[], bool]
    ) -> None:
        self._session, self._post, self._cancelled = Session(strategy, recorder), post, cancelled
        self._quick = Session(replace(strategy, planner="greedy"))
        self._frames: tuple[Frame, ...] = ()
        self._framed: State | None = None
        self._histories: list[History] = []

    def answer(self, request: Request) -> None:
        if request.real:
            self._follow(request)
        elif not request.plays and request.snapshot.advice and request.effort_factor == 1:
            self._show_recorded(request, request.snapshot.advice)
        else:
            self._imagine(request)

    def _follow(self, request: Request) -> None:
        catalog, state = request.snapshot.catalog, request.snapshot.state
        if self._framed is None or self._framed.run != state.run:
            self._frames, self._framed = self._recalled_frames(state), None
        for analysis in self._session.follow(catalog, state, request.stamp, self._cancelled, request.effort_factor):
            self._post(Analysed(request.serial, catalog, analysis, ()))
            if state.phase == "choosing" or is_ending(state):
                earlier = self._frames[:-1] if state == self._framed else self._frames
                self._frames, self._framed = (*earlier[-MAX_FRAMES:], _packed_frame(catalog, analysis)), state
                self._post(Remembered(self._frames))

    def _recalled_frames(self, state: State) -> tuple[Frame, ...]:
        recorder = self._session.recorder
        try:
            frames = recorded_frames(recorder.path_for(state)) if recorder else []
            return tuple(frames[:-1] if frames and frames[-1].load().state == state else frames)
        except InputError:
            return ()

    def _show_recorded(self, request: Request, shown: Advice) -> None:
        """The advice is what was shown at the time; only the maps are worked out again."""
        catalog = request.snapshot.catalog
        analysis = self._quick.advisor(catalog).advise(request.snapshot.state)
        advice = shown.model_copy(update={"buildings": analysis.advice.buildings, "provisional": False})
        self._post(Analysed(request.serial, catalog, replace(analysis, advice=advice), ()))

    def _history(self, request: Request) -> History | None:
        """The played draws as they stood at the requested step. None if cancelled."""
        if request.step is None:
            return replace(self._session.history, last=None)
        if shown := request.snapshot.advice:
            return History(tuple(((0, 0), value) for value in shown.reroll.played))
        while len(self._histories) <= request.step:
            if self._cancelled():
                return None
            try:
                found = request.frames[len(self._histories)].load()
                [*_] = self._quick.follow(found.catalog, found.state)
            except InputError:
                pass  # the file has changed since it was opened; stepping onto it says how
            self._histories.append(replace(self._quick.history, last=None))
        return self._histories[request.step]

    def _try(self, advisor: Advisor, state: State, plays: tuple[Play, ...]) -> list[tuple[Play, Outcome]]:
        trials: list[tuple[Play, Outcome]] = []
        for play in plays:
            board = Board(advisor.rulebook, trials[-1][1].state if trials else state)
            board.seed(len(trials))
            try:
                trials.append((play, moves.play(board, play, expected_score=True)))
            except IllegalMove as error:
                self._post(Noticed(f"Cannot try that: {error}."))
        return trials

    def _imagine(self, request: Request) -> None:
        catalog, state = request.snapshot.catalog, request.snapshot.state
        advisor, history = self._session.advisor(catalog), self._history(request)
        if history is None:
            return
        trials = tuple(self._try(advisor, state, request.plays))
        state = trials[-1][1].state if trials else state
        if any(outcome.week_ended for _, outcome in trials):
            # These cards are only left on offer to try: there is no draw to reroll, or to base a chance on.
            advisor = copy(advisor)
            advisor.strategy = replace(advisor.strategy, planner="greedy", reroll="never")
        for analysis in advisor.stages(state, history, self._cancelled, request.effort_factor):
            self._post(Analysed(request.serial, catalog, analysis, trials))
