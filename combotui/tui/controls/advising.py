"""Asks the threads for advice on what is on screen, and takes in their answers."""

import time
from dataclasses import replace
from functools import partial

from combotui.formats.base import InputError
from combotui.game.action import Action
from combotui.game.turns import is_decision, what_happened
from combotui.live.archive import Frame, Snapshot
from combotui.tui.controls.control import Control
from combotui.tui.dialogs.amount import QuestAmount
from combotui.tui.workers import messages
from combotui.tui.workers.messages import Request

# Advice usually comes sooner than this. If not, the new board is shown without it.
PATIENCE_SECONDS = 0.25
REACTION_SECONDS = 0.3
THINK_FACTOR, MOST_THOUGHT = 4, 64


class Advising(Control):
    _decision: Snapshot | None = None  # the latest real state at rest
    _thought = 0, 1  # the request that was last thought about, and how hard
    _had_another, _changed_at = False, 0.0  # whether this state has shown another move, and when this one came
    _start: Snapshot | Frame | None = None  # that `view.real` is of

    def _snapshot(self) -> Snapshot | None:
        view = self.view
        try:
            return view.present if view.step is None else view.frames[view.step].load()
        except InputError as error:
            self.say(str(error))
            return None

    def ask(self, effort_factor: int = 1, quest_amount: int | None = None) -> None:
        """Asks for advice on the position that the view describes. Only the answer to the latest request is shown."""
        view, snapshot = self.view, self._snapshot()
        if snapshot is None:
            return
        self.view.asked, view.failure = self.view.asked + 1, None
        start = snapshot if view.step is None else view.frames[view.step]
        if not view.plays or start is not self._start:
            view.real, self._start = replace(snapshot, advice=None), start
        if view.refusal is None or view.step is not None:
            place = view.plays, view.step, view.frames, view.stamp
            wishes = effort_factor, view.selected, quest_amount
            self.threads.advise(Request(self.view.asked, snapshot, view.at_present, *place, *wishes))
        if view.plays or effort_factor > 1:
            return
        if snapshot.advice or view.refusal or view.advice is None:
            self._show_unanswered(self.view.asked, snapshot)
        else:
            self.screen.set_timer(PATIENCE_SECONDS, partial(self._show_unanswered, self.view.asked, snapshot))

    def _show_unanswered(self, serial: int, snapshot: Snapshot) -> None:
        if serial == self.view.asked != self.view.answered:
            self.view.trials = ()
            self.view.draw(snapshot.catalog, snapshot.state, snapshot.advice)

    def ask_why(self) -> None:
        view = self.view
        if view.catalog and view.state and view.advice and view.is_answered and not view.choice_selected:
            self.threads.explain((view.catalog, view.state, view.cursor, view.explained_play()))

    def look_at(self, step: int | None) -> None:
        view = self.view
        view.shelve_trials()
        view.step, view.following, view.attempt = step, True, None
        self.ask()

    def on_arrived(self, message: messages.Arrived) -> None:
        view, new, old, before = self.view, message.snapshot, self._decision, self.view.present
        view.present, view.stamp, view.refusal = new, message.stamp, message.refusal
        was_trying = bool(view.plays)
        if is_decision(new.state):
            self._decision = new
        if view.step is None:
            turn = what_happened(new.catalog, old.state, new.state) if old and is_decision(new.state) else None
            built = turn is not None and any(action.kind != "reroll" for action in turn.actions)
            dealt = (
                before is not None
                and before.state != new.state
                and (before.state.between_weeks or new.state.between_weeks)
            )
            if new.state.placing or built or dealt or (turn and turn.lapse != "same week") or message.refusal:
                view.shelve_trials()
            view.shelved = () if turn and turn.lapse != "same week" and not was_trying else view.shelved
            view.following |= not view.plays and (old is None or old.state != new.state)
        if not view.at_present and not message.refusal:
            self.threads.advise(Request(0, new, True, stamp=message.stamp))
        self.ask()

    def on_mapped(self, message: messages.Mapped) -> None:
        view = self.view
        if message.serial == self.view.asked and message.state is not view.state and view.advice:
            view.state, view.trials, view.why = message.state, message.trials, None
            view.early_maps = {message.option: message.maps}
            view.move_to(view.cursor)
            self.screen.set_timer(PATIENCE_SECONDS, partial(self._drop_old_advice, message.serial))

    def _drop_old_advice(self, serial: int) -> None:
        if serial == self.view.asked != self.view.answered:
            self.view.advice = None

    def on_analysed(self, message: messages.Analysed) -> None:
        view, analysis = self.view, message.analysis
        if message.serial != self.view.asked:
            return
        view.answered = message.serial
        view.trials, view.plays = message.trials, tuple(play for play, _ in message.trials)
        before = view.selected_play() if view.state is analysis.state else None
        view.draw(message.catalog, analysis.state, analysis.advice, analysis.maps)
        self._note_the_headline(before)
        if not (view.trials or analysis.advice.provisional):
            view.real = Snapshot(message.catalog, analysis.state, analysis.advice)

    def _note_the_headline(self, before: Action | None) -> None:
        """`before` is what `enter` would have done on this state until now."""
        if before != self.view.selected_play():
            now = time.monotonic()
            self._had_another = bool(before) and (self._had_another or now - self._changed_at >= REACTION_SECONDS)
            self._changed_at = now

    @property
    def changed_unseen(self) -> bool:
        """Whether advice that the player had time to read has changed too late for them to have seen that."""
        return self.view.following and self._had_another and time.monotonic() - self._changed_at < REACTION_SECONDS

    def on_failed(self, message: messages.Failed) -> None:
        if message.request.serial == self.view.asked:
            self.view.failure, self.view.plays = message.reason, tuple(play for play, _ in self.view.trials)
            if not message.request.plays:
                self._show_unanswered(self.view.asked, message.request.snapshot)

    def on_explained(self, message: messages.Explained) -> None:
        if message.state is self.view.state and not self.view.choice_selected:
            self.view.why = message.why

    def on_remembered(self, message: messages.Remembered) -> None:
        view = self.view
        looked_at = view.frames[view.step] if view.step is not None else None
        if shifted := bool(view.frames) and message.frames[0] is not view.frames[0]:
            view.review = None  # its steps no longer line up
        view.frames = message.frames
        if looked_at is not None and shifted and looked_at not in view.frames:
            self.look_at(None)  # a new run has begun, or the step is too old to keep
        elif looked_at is not None:
            view.step = (
                view.frames.index(looked_at) if looked_at in view.frames else min(view.step or 0, len(view.frames) - 1)
            )

    def think(self) -> None:
        if self.view.advice and self.view.advice.planner == "search":
            factor = min(MOST_THOUGHT, THINK_FACTOR * (self._thought[1] if self._thought[0] == self.view.asked else 1))
            self.ask(factor)
            self._thought = self.view.asked, factor
            self.say(f"Thinking {factor} times as long.")
        elif self.view.in_later_week:
            self.say("A tried card has spent the week, and the next draw is unknown, so there is nothing to search.")
        elif self.view.advice:
            self.say("Only the search planner can think longer.")

    def quest_amount(self) -> None:
        view = self.view
        if view.mode != "live" or not view.at_present:
            self.say("A quest's amount can be typed only while the game is watched live.")
        elif not (view.present and view.present.state.quest and view.advice and view.advice.quest):
            self.say("No quest is held.")
        elif view.present.state.quest.amount is not None:
            self.say("The game gives this quest's amount.")
        else:
            self.open(QuestAmount(view.advice.quest.task), lambda amount: self.ask(quest_amount=amount))

    def on_troubled(self, message: messages.Troubled) -> None:
        self.view.trouble = message.reason

    def on_compiling(self, message: messages.Compiling) -> None:
        self.view.compiling = message.share if message.share < 1 else None

    def on_noticed(self, message: messages.Noticed) -> None:
        self.say(message.text)
