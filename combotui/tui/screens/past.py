"""Stepping through a run, its review, and playing its mistakes again."""

from collections.abc import Callable

from combotui.formats.review import Review
from combotui.text import tables
from combotui.tui.screens.advice import AdviceScreen
from combotui.tui.screens.dialogs import Page
from combotui.tui.workers import messages


class PastScreen(AdviceScreen):
    _after_review: Callable[[Review], None] | None = None

    @property
    def _place(self) -> int:
        return len(self.view.frames) - 1 if self.view.step is None else self.view.step

    def _go(self, step: int) -> None:
        last = len(self.view.frames) - 1
        view = self.view
        if view.retrying:
            view.retrying = view.hidden = any(
                move.step == step and move.grade for move in (view.review.moves if view.review else ())
            )
            # Neither the cursor nor the selection may give the answer away.
            view.selected = 0
            view.move_to((view.bounds[1][0] // 2, view.bounds[1][1] // 2))
        if last >= 0:
            self.look_at(None if step >= last and self.view.mode != "replay" else min(max(step, 0), last))

    def action_step(self, by: int) -> None:
        self._go(self._place + by)

    def action_first(self) -> None:
        self._go(0)

    def action_last(self) -> None:
        self._go(len(self.view.frames))

    def action_milestone(self, by: int) -> None:
        stages = [(frame.summary.milestone.index, frame.summary.milestone.target) for frame in self.view.frames]
        starts = [step for step, stage in enumerate(stages) if step == 0 or stage != stages[step - 1]]
        self._go(self._nearest(starts, by, len(stages) if by > 0 else 0))

    def _nearest(self, steps: list[int], by: int, otherwise: int) -> int:
        beyond = [step for step in steps if (step - self._place) * by > 0]
        return (min if by > 0 else max)(beyond, default=otherwise)

    def _with_review(self, then: Callable[[Review], None]) -> None:
        view = self.view
        if view.review and (view.mode == "replay" or view.retrying):
            then(view.review)
        elif view.frames:
            self._after_review = then
            if view.mode == "replay":
                self.say("Still reviewing the run…")
            else:
                self.threads.review(view.frames)

    def on_reviewing(self, message: messages.Reviewing) -> None:
        self.view.reviewing = message.share
        self.show("headline")

    def on_reviewed(self, message: messages.Reviewed) -> None:
        if message.frames[0] is not self.view.frames[0] and len(message.frames) > 1:
            self.threads.review(self.view.frames)  # its steps no longer line up
            return
        self.view.review = message.review
        if self.view.shown_mistake:
            self.view.follow_advice()
        self.view.reviewing = None
        self.show()
        then, self._after_review = self._after_review, None
        if then and self.app.screen is self:
            then(message.review)

    def action_review(self) -> None:
        def open_page(review: Review) -> None:
            self.open(Page("Review", tables.review(review)))

        self._with_review(open_page)

    def action_mistake(self, by: int) -> None:
        def jump(review: Review) -> None:
            if steps := [move.step for move in review.moves if move.grade]:
                self._go(self._nearest(steps, by, steps[0] if by > 0 else steps[-1]))
            else:
                self.say("No move is marked as a mistake.")

        self._with_review(jump)

    def action_retry(self) -> None:
        def start(review: Review) -> None:
            view, steps = self.view, [move.step for move in review.moves if move.grade]
            if not steps:
                self.say("There is no mistake to retry.")
                return
            step = self._nearest(steps, 1, steps[0]) if view.retrying or view.step not in steps else self._place
            view.retrying = True
            self._go(step)

        self._with_review(start)

    def on_graded(self, message: messages.Graded) -> None:
        if message.state is not self.view.state or not self.view.retrying:
            return
        if (rating := message.rating) is None:
            self.view.attempt = "That move cannot be played here, or cannot be rated."
        else:
            grade = {None: "Good move", "inaccuracy": "An inaccuracy"}.get(rating.grade, f"A {rating.grade}")
            self.view.attempt = f"{grade}: it gives up {100 * rating.lost:.0f} points of chance."
        self.view.hidden = True
        self.show()
