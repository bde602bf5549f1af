"""The keys that play an action: as a retry, for real in a practice run, or else as a trial."""

from combotui.game.action import Action
from combotui.tui.controls.control import Control
from combotui.tui.controls.modes import Mode
from combotui.tui.controls.past import Past
from combotui.tui.controls.what_if import DEALING, WhatIf
from combotui.tui.dialogs import rankings
from combotui.tui.dialogs.choosers import Heirlooms
from combotui.tui.workers import messages


class Playing(Control):
    def __init__(self, mode: Mode, past: Past, what_if: WhatIf) -> None:
        super().__init__(mode)
        self._mode, self._past, self._what_if = mode, past, what_if

    def _for_real(self, action: Action) -> bool:
        return self._past.rate(action) or self._mode.play(action)

    def _play(self, action: Action) -> None:
        if not self._for_real(action):
            self._what_if.play(action)

    def enter(self) -> None:
        action = self.view.selected_play()
        if self._mode.advising.changed_unseen:
            self.say("The advice has just changed, so nothing was played. Press the key again to follow it.")
        elif action is None:
            if self.view.state and self.view.state.phase == "door":
                self.plainly("enter")
        elif action.kind in DEALING:
            self.plainly(action.kind)
        elif not (self._what_if.awaits_second_tile(action) or self._for_real(action)):
            self._what_if.selected(action)

    def undo(self) -> None:
        if self.view.plays:
            self._what_if.undo()
        else:
            self._mode.take_back()

    def plainly(self, kind: str) -> None:
        """Any action that names no card and no tile."""
        if kind not in DEALING:
            self._play(Action(kind))
        elif not self._for_real(Action(kind)):
            self.say(f"You can {kind} only in the present of a practice run. From a past step, play on first.")

    def skip(self) -> None:
        self.plainly("leave" if self.view.state and self.view.state.between_weeks else "skip")

    def reroll(self) -> None:
        self.plainly("redraw" if self.view.state and self.view.state.between_weeks else "reroll")

    def remove(self) -> None:
        self._play(Action("remove", tiles=(self.view.cursor,)))

    def dismiss(self) -> None:
        play = self.view.selected_play()
        if play and play.kind in ("place", "dismiss"):
            self._play(Action("dismiss", play.tag, index=play.index))
        else:
            self.say("Select one of the cards on offer first.")

    def heirlooms(self) -> None:
        view = self.view
        if not (view.catalog and view.state and view.advice):
            return
        held, kind = view.state.held, "sell" if view.mode == "practice" and view.at_present else "drop"
        if len(view.advice.heirlooms) != len(held) or not held:
            self.say("No heirloom is held." if not held else "This step was recorded without its heirlooms' worth.")
        else:
            dialog = Heirlooms(view.catalog, view.advice.heirlooms, kind == "sell")
            self.open(dialog, lambda index: self._play(Action(kind, held[index].tag, index=index)))

    def pool(self) -> None:
        if self.view.catalog and self.view.state and self.view.advice:
            self.threads.list_pool(self.view.catalog, self.view.state)

    def on_pooled(self, message: messages.Pooled) -> None:
        if not message.rows:
            self.say("This state does not say what can be drawn.")
        elif self.view.catalog and message.state is self.view.state:
            dialog = rankings.pool(self.view.catalog, message.state, message.rows)
            self.open(dialog, lambda row: self._play(Action("dismiss", message.rows[row].tag)))
