"""What is particular to each source of states: the live game, a practice run, and a replay."""

import secrets
from functools import partial

from combotui.formats.base import InputError
from combotui.formats.config import read_config
from combotui.game.action import Action, advised_action
from combotui.game.practice.resume import resumed
from combotui.live.marker import Marker
from combotui.tui.controls.advising import Advising
from combotui.tui.controls.control import Control
from combotui.tui.widgets.lines import Lines
from combotui.tui.workers import messages
from combotui.tui.workers.feeds import Feed, PracticeFeed, ReplayFeed, WatchFeed


class Mode(Control):
    def __init__(self, advising: Advising) -> None:
        super().__init__(advising)
        self.advising = advising

    def start(self) -> None:
        """Once the screen is up."""

    def stop(self) -> None:
        """As it goes."""

    def play(self, action: Action) -> bool:
        """Whether the action was taken for real, so that it is no what-if."""
        return False

    def take_back(self) -> None:
        """The last real move."""

    def play_on(self) -> None:
        self.say("To play on from a step of a real run, open it with `combotui replay`.")


class Live(Mode):
    def __init__(self, advising: Advising, feed: WatchFeed) -> None:
        super().__init__(advising)
        self.view.mode, self.view.path = "live", feed.path
        self._marker = Marker(feed.path.parent) if read_config().frame else None

    def start(self) -> None:
        self.screen.set_interval(1, self.screen.query_one("#status", Lines).show)  # for the state's age
        if self._marker:
            self.screen.set_interval(1, self._marker.beat)
            self.view.watch(partial(self._frame_in_the_game, self._marker))

    def stop(self) -> None:
        if self._marker:
            self._marker.close()

    def _frame_in_the_game(self, marker: Marker) -> None:
        view = self.view
        action = advised_action(view.advice) if view.advice else None
        if action and view.present and view.at_present and view.is_answered and not view.hidden:
            marker.show(action.tiles, view.present.state)
        else:
            marker.show(())

    def on_examined(self, message: messages.Examined) -> None:
        if message.health != self.view.health:
            self.view.health = message.health

    def on_pointed(self, message: messages.Pointed) -> None:
        held, self.view.pointer = self.view.pointer.holding, message.cursor
        if message.cursor.holding != held:
            self.view.follow_hand()


class Practice(Mode):
    def __init__(self, advising: Advising, feed: PracticeFeed) -> None:
        super().__init__(advising)
        self.view.mode, self._feed = "practice", feed

    def play(self, action: Action) -> bool:
        view = self.view
        # A key pressed before the last move's board is up would act on a board that the player has not seen.
        if view.at_present and not self._feed.busy and view.present and view.state is view.present.state:
            self._feed.play(action)
        return view.at_present

    def take_back(self) -> None:
        if self.view.at_present:
            self._feed.go_back()

    def play_on(self) -> None:
        view = self.view
        if view.step is None:
            self.say("Go back to an earlier step first.")
        else:
            state = view.frames[view.step].load().state
            view.shelve_trials()
            view.step, view.retrying, view.hidden = None, False, view.hidden and not view.retrying
            self._feed.go_back(state)
            self.advising.ask()


class Replay(Mode):
    def __init__(self, advising: Advising, feed: ReplayFeed) -> None:
        super().__init__(advising)
        self.view.mode, self.view.frames, self._skipped = "replay", tuple(feed.run.frames), feed.run.skipped
        self._reviewing = False

    def start(self) -> None:
        for reason in self._skipped[:3]:
            self.say(f"Skipped {reason}")
        self.advising.look_at(0)

    def play_on(self) -> None:
        catalog, state = self.view.catalog, self.view.state
        if not (catalog and state) or state.phase in ("menu", "busy") or self.view.plays:
            self.say("Go to a step that has a move to play, with no trial.")
            return
        try:
            self.screen.post_message(messages.Resumed(resumed(catalog, state, secrets.randbelow(10**6))))
        except InputError as error:
            self.say(f"Cannot play on: {error}.")

    def on_analysed(self, _: messages.Analysed) -> None:
        """The review waits for the first advice."""
        if not self._reviewing:
            self._reviewing = True
            self.threads.review(self.view.frames)


def mode_for(advising: Advising, feed: Feed) -> Mode:
    if isinstance(feed, WatchFeed):
        return Live(advising, feed)
    return Practice(advising, feed) if isinstance(feed, PracticeFeed) else Replay(advising, feed)
