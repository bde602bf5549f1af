"""Stepping through a run, its review, and playing its mistakes again."""

import itertools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from combotui.formats.config import data_folder
from combotui.formats.review import Review
from combotui.formats.state import State
from combotui.game.action import Action
from combotui.tui.controls.advising import Advising
from combotui.tui.controls.control import Control
from combotui.tui.dialogs.review import ReviewPage
from combotui.tui.workers import messages


class Past(Control):
    def __init__(self, advising: Advising) -> None:
        super().__init__(advising)
        self._advising = advising
        self._reviewed_steps = 0
        self._after_review: Callable[[Review], None] | None = None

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
            view.selected, view.picked = 0, None
            view.move_to((view.bounds[1][0] // 2, view.bounds[1][1] // 2))
        if last >= 0:
            self._advising.look_at(None if step >= last and self.view.mode != "replay" else min(max(step, 0), last))

    def step(self, by: int) -> None:
        self._go(self._place + by)

    def first(self) -> None:
        self._go(0)

    def last(self) -> None:
        self._go(len(self.view.frames))

    def milestone(self, by: int) -> None:
        stages = [(frame.summary.milestone.index, frame.summary.milestone.target) for frame in self.view.frames]
        starts = [step for step, stage in enumerate(stages) if step == 0 or stage != stages[step - 1]]
        self._go(self._nearest(starts, by, len(stages) if by > 0 else 0))

    def _nearest(self, steps: list[int], by: int, otherwise: int) -> int:
        beyond = [step for step in steps if (step - self._place) * by > 0]
        return (min if by > 0 else max)(beyond, default=otherwise)

    def _with_review(self, then: Callable[[Review], None]) -> None:
        view = self.view
        if view.review and (view.mode == "replay" or view.retrying or len(view.frames) == self._reviewed_steps):
            then(view.review)
        elif view.frames:
            self._after_review = then
            if view.mode == "replay":
                self.say("Still reviewing the run…")
            else:
                self.threads.review(view.frames)

    def on_reviewing(self, message: messages.Reviewing) -> None:
        self.view.reviewing = message.share

    def on_reviewed(self, message: messages.Reviewed) -> None:
        if message.frames[0] is not self.view.frames[0] and len(message.frames) > 1:
            self.threads.review(self.view.frames)  # its steps no longer line up
            return
        self.view.review, self._reviewed_steps = message.review, len(message.frames)
        if self.view.shown_mistake:
            self.view.follow_advice()
        self.view.reviewing = None
        then, self._after_review = self._after_review, None
        if then and self.screen.is_active:
            then(message.review)

    def review(self) -> None:
        self._with_review(lambda review: self.open(ReviewPage(review), self._go))

    def mistake(self, by: int) -> None:
        def jump(review: Review) -> None:
            if steps := [move.step for move in review.moves if move.grade]:
                self._go(self._nearest(steps, by, steps[0] if by > 0 else steps[-1]))
            else:
                self.say("No move is marked as a mistake.")

        self._with_review(jump)

    def retry(self) -> None:
        def start(review: Review) -> None:
            view, steps = self.view, [move.step for move in review.moves if move.grade]
            if not steps:
                self.say("There is no mistake to retry.")
                return
            step = self._nearest(steps, 1, steps[0]) if view.retrying or view.step not in steps else self._place
            view.retrying = True
            self._go(step)

        self._with_review(start)

    def on_retried(self, message: messages.Retried) -> None:
        if message.state is not self.view.state or not self.view.retrying:
            return
        if (rating := message.rating) is None:
            self.view.attempt = "That move cannot be played here, or cannot be rated."
        else:
            grade = {None: "Good move", "inaccuracy": "An inaccuracy"}.get(rating.grade, f"A {rating.grade}")
            self.view.attempt = f"{grade}: it gives up {rating.gave_up}."
        self.view.hidden = True

    def rate(self, action: Action) -> bool:
        """Takes the action as another try at a mistake, if one is being retried."""
        view = self.view
        if view.retrying and view.catalog and view.state and not view.plays:
            self.threads.rate(view.catalog, view.state, action)
        return view.retrying and not view.plays

    def save(self) -> None:
        if self.view.state is None:
            return
        trouble = ""
        for folder in Path(), data_folder():
            try:
                self.say(f"{trouble}Saved {_save(self.view.state, folder)}")
                return
            except OSError as error:
                trouble += f"Could not save in {'this folder' if folder == Path() else folder}: {error.strerror}. "
        self.say(trouble)


def _save(state: State, folder: Path) -> Path:
    """Under the first name that is free."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in itertools.count(1):
        path = folder.absolute() / f"position-{number}.json"
        with suppress(FileExistsError), path.open("x", encoding="utf-8") as file:
            file.write(state.to_json() + "\n")
            break
    return path
