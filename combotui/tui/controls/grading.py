"""Has the player's own move graded: the trials, or else the selected card on the cursor's tile."""

from combotui.tui.controls.control import Control
from combotui.tui.workers import messages
from combotui.tui.workers.messages import OwnMove


class Grading(Control):
    _asked: OwnMove | None = None

    def ask(self) -> None:
        view, last = self.view, self._asked
        play = None if view.trials else view.own_play()
        real = view.real if (view.trials and not view.hidden) or (play and view.real and view.real.advice) else None
        if last and real is last.snapshot and (view.trials, play) == last[1:]:
            return
        self._asked, view.grade = OwnMove(real, view.trials, play) if real else None, None
        if self._asked:
            self.threads.grade(self._asked)

    def on_graded(self, message: messages.Graded) -> None:
        if message.move is self._asked:
            self.view.grade = message.grade
            self._align()

    def on_analysed(self, _: messages.Analysed) -> None:
        self._align()

    def _align(self) -> None:
        """A what-if's own search starts afresh. The grade is the surer figure, since it shares the real one's draws."""
        view, grade = self.view, self.view.grade
        is_current = self._asked and self._asked.trials and self._asked.trials == view.trials
        if is_current and view.advice and grade and grade.ranking == "reach" and grade.mine is not None:
            view.advice = view.advice.with_reach_at(grade.mine)
