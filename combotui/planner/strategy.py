"""The switches of a planner."""

from dataclasses import dataclass, field
from typing import Literal

from combotui.formats.value import Value, shipped_value
from combotui.formats.weights import Weights

PlannerName = Literal["search", "lookahead", "greedy"]
RerollRule = Literal["odds", "mean", "never"]
_FULL_EFFORT = 2000


@dataclass(frozen=True)
class Strategy:
    planner: PlannerName = "search"
    reroll: RerollRule = "odds"  # only `search` knows the odds; the others fall back on the mean
    window: int | None = 12  # draws in the running mean; None for the whole run
    weights: Weights = field(default_factory=Weights)
    effort: int | None = None
    seed: int = 0
    threads: int | None = None  # for rollouts; the advice is the same for any number
    explains: bool = True  # off, the move is the same, but nothing is worked out only to be read
    quick: Literal["on", "weeks", "off"] = "off"  # what is left to the quick player of self-play; the forecast knows it
    value: Value | None = field(default_factory=shipped_value)  # with none, a search weighs this milestone alone

    @property
    def effort_share(self) -> float:
        """The share that a low `effort` leaves of the search's other allowances of work."""
        return min(1.0, max(0.02, (self.effort or _FULL_EFFORT) / _FULL_EFFORT))
