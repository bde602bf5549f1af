"""Trials: actions that are played on a copy of the position, and can be undone."""

from combotui.catalog.catalog import Entry
from combotui.catalog.items import Item
from combotui.game.action import Action
from combotui.tui.controls.advising import Advising
from combotui.tui.controls.control import Control
from combotui.tui.dialogs.choosers import Reference

# What follows these is dealt, and a trial deals nothing.
DEALING = "reroll", "redraw", "bribe", "enter"


class WhatIf(Control):
    def __init__(self, advising: Advising) -> None:
        super().__init__(advising)
        self._advising = advising

    def _set(self, plays: tuple[Action, ...], undone: tuple[Action, ...] = ()) -> None:
        if self.view.state and not self.view.refusal:
            self.view.plays, self.view.undone, self.view.following = plays, undone, False
            self._advising.ask()

    def play(self, *actions: Action) -> None:
        self._set((*self.view.plays, *actions))

    def awaits_second_tile(self, play: Action) -> bool:
        """Takes the building under the cursor as the first step of a potion that has two."""
        view = self.view
        if not (play.kind == "use" and view.catalog and view.catalog.items[play.tag or 0].is_paired):
            return False
        if len(play.tiles) == 1 and view.state and view.cursor not in view.state.board.standing():
            self.say("Pick the building first.")
        elif len(play.tiles) == 1:
            view.anchor, view.following = view.cursor, False
            self.say("Now pick the tile that it goes to.")
        return len(play.tiles) == 1

    def selected(self, play: Action | None = None) -> None:
        """A purchase is tried with the sale that it needs and, if it goes into the hand, with its best use."""
        play, advice = play or self.view.selected_play(), self.view.advice
        if play is None or self.awaits_second_tile(play):
            return
        if play.kind in DEALING:
            self.say("What that brings is dealt by chance, so it cannot be tried. Its row has its figure.")
        elif advice and play.kind == "buy":
            ware = advice.shop[play.index or 0]
            sale = [Action("sell", index=ware.sell_first)] * (ware.sell_first is not None)
            kind = "blueprint" if ware.group == "blueprint" else "use"
            is_held = ware.group == "blueprint" or (
                self.view.catalog and self.view.catalog.items[ware.tag].is_consumable
            )
            self.play(
                *sale, play, *[Action(kind, ware.tag, ware.tiles)] * bool(is_held and ware.available and ware.value)
            )
        else:
            self.play(play)

    def removal(self) -> None:
        self.play(Action("remove", tiles=(self.view.cursor,)))

    def rank_guilds(self) -> None:
        self.play(Action("rank-guilds"))
        self.view.following = True

    def any_entry(self, first: Entry | None = None) -> None:
        def play(entry: Entry) -> None:
            cursor = self.view.cursor
            self.play(Action("take", entry.key) if isinstance(entry, Item) else Action("free", entry.tag, (cursor,)))

        if self.view.catalog:
            self.open(Reference(self.view.catalog, first), play)

    def undo(self) -> None:
        if plays := self.view.plays:
            self._set(plays[:-1], (plays[-1], *self.view.undone))

    def redo(self) -> None:
        if undone := self.view.undone:
            self._set((*self.view.plays, undone[0]), undone[1:])

    def clear(self) -> None:
        view = self.view
        if view.anchor:
            view.anchor = None
        elif view.plays:
            self._advising.look_at(view.step)
        else:
            view.retrying, view.hidden = False, view.hidden and not view.retrying
            view.follow_advice()

    def bring_back(self) -> None:
        if shelved := self.view.shelved:
            self.view.shelved = ()
            self._set(shelved)
