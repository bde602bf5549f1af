"""The running mean of played draws, and the reroll verdict that rests on it."""

from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from combotui.catalog.catalog import Catalog
from combotui.formats.advice import Reroll
from combotui.formats.state import State
from combotui.game.figures import Maps
from combotui.game.turns import Moment, is_decision, lapse, moment, what_happened
from combotui.planner.promise import Promise
from combotui.planner.strategy import Strategy


class KeptMaps(NamedTuple):
    """The pool's maps, and the position that they were last brought up to."""

    rules: object  # all besides the tiles that they hold for
    tiles: NDArray[np.void]
    weeks: int
    updates: int
    maps: dict[int | str, Maps]  # in single precision


@dataclass(frozen=True)
class History:
    """What a run remembers. It is immutable, so a replay can keep one for each step."""

    played: tuple[tuple[Moment, float], ...] = ()
    seen: frozenset[int | str] = frozenset()
    last: State | None = None  # the latest decision
    last_value: float | None = None
    rerolls: int = field(default=0, compare=False)  # that its week has had. A dismissal counts as one.
    run_rerolls: int = field(default=0, compare=False)
    this_week: frozenset[int | str] = field(default=frozenset(), compare=False)  # the cards of all those draws
    promise: Promise | None = field(default=None, compare=False, repr=False)
    pool_maps: KeptMaps | None = field(default=None, compare=False, repr=False)

    def arrive(self, catalog: Catalog, state: State) -> "History":
        """The history as it stands when a state comes in, before that state's own draw is known."""
        if self.last is None or state.phase == "menu":
            return self
        if self.last.run != state.run:
            return History()
        if not is_decision(state) or (self.last.milestone.weeks_left > 1 and lapse(self.last, state) == "same week"):
            return self
        turn = what_happened(catalog, self.last, state)
        if turn.lapse == "earlier":
            return replace(self, played=tuple(draw for draw in self.played if draw[0] < moment(state)), last=None)
        if turn.played_draw and self.last_value is not None:
            return replace(self, played=(*self.played, (moment(self.last), self.last_value)), last=None)
        return self

    def note(self, catalog: Catalog, state: State, draw_value: float | None) -> "History":
        if not is_decision(state):
            return self
        drawn = frozenset(catalog.key(offer.tag) for offer in state.offers)
        last = self.last if self.last and moment(self.last) == moment(state) else None
        noted = replace(self, seen=self.seen | drawn, last=state, last_value=draw_value)
        if last is None:
            return replace(noted, rerolls=0, this_week=drawn)
        rerolled = last.offers != state.offers or last.rerolls > state.rerolls
        in_the_week, in_the_run = self.rerolls + rerolled, self.run_rerolls + rerolled
        return replace(noted, rerolls=in_the_week, run_rerolls=in_the_run, this_week=self.this_week | drawn)


def verdict(history: History, strategy: Strategy, state: State, value: float | None, unrated: list[str]) -> Reroll:
    """`unrated` names the offered cards that points do not do justice to."""
    played = [value for _, value in history.played][-strategy.window if strategy.window else 0 :]
    mean = fmean(played) if played else None
    threshold = None if mean is None else strategy.weights.reroll_below * mean
    poor = mean is not None and threshold is not None and value is not None and mean > 0 and value < threshold
    poor = poor and state.rerolls > 0 and is_decision(state)
    return Reroll(
        suggest=poor and not unrated,
        draw_value=value,
        draw_mean=mean,
        threshold=threshold,
        held=state.rerolls,
        played=tuple(played[-24:]),
        withheld=f"Not rerolled: {unrated[0]} gives more than its points show" if poor and unrated else None,
    )
