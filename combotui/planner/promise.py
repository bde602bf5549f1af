"""What the last advice said it would do, so that the next does not go back on it without cause."""

from typing import NamedTuple

from combotui.formats.advice import Reach
from combotui.formats.state import State, Tag
from combotui.game.action import Action, OptionKey
from combotui.game.turns import lapse, moment
from combotui.planner.value import ValueInput


def _hand(state: State) -> dict[OptionKey, Tag]:
    blueprints: dict[OptionKey, Tag] = {("blueprint", n): one.tag for n, one in enumerate(state.blueprints)}
    return blueprints | {("use", n): one.tag for n, one in enumerate(state.consumables)}


class Promise(NamedTuple):
    """What the last search said, and of which state."""

    state: State
    then: Action | None  # would follow its move
    reach: Reach | None
    value_input: ValueInput | None
    holds: frozenset[OptionKey] = frozenset()  # in hand, past the next decision
    bought: frozenset[Tag] = frozenset()  # on advice, since the last week

    def next_move(self, state: State) -> Action | None:
        """Once a move has been made that spent no week, and showed no new card."""
        moved_on = self.state != state and lapse(self.state, state) == "same week"
        no_news = state.phase == self.state.phase and state.rerolls >= self.state.rerolls
        no_news &= all(offer in self.state.offers for offer in state.offers)
        return self.then if moved_on and no_news else None

    def _is_recent(self, state: State) -> bool:
        return moment(self.state)[0] == moment(state)[0] and lapse(self.state, state) in ("same week", "next week")

    def held_in(self, state: State) -> frozenset[OptionKey]:
        if not self._is_recent(state):
            return frozenset()
        tags = {tag for key, tag in _hand(self.state).items() if key in self.holds}  # slots shift as things are played
        return frozenset(key for key, tag in _hand(state).items() if tag in tags)

    def bought_in(self, state: State) -> frozenset[Tag]:
        return self.bought if state.between_weeks and self._is_recent(state) else frozenset()
