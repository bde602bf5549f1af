"""The switches of a planner. Needs no Numba, so the command line can build one at once."""

from dataclasses import dataclass, field
from typing import Literal

from combotui.formats.weights import Weights

PlannerName = Literal["search", "lookahead", "greedy"]
RerollRule = Literal["odds", "mean", "never"]


@dataclass(frozen=True)
class Strategy:
    planner: PlannerName = "search"
    reroll: RerollRule = "odds"  # only `search` knows the odds; the others fall back on the mean
    window: int | None = 12  # draws in the running mean; None for the whole run
    weights: Weights = field(default_factory=Weights)
    effort: int | None = None
    seed: int = 0
