"""The simulator's seeded chance.

A roll depends on the week's seed and on what it is for, not on the rolls before it. So two plays that differ by one
building have the same luck everywhere else, and few plays are needed to tell them apart.
"""

import numpy as np

from combotui.engine.world.layout import World
from combotui.jit.decorators import inlined


@inlined
def roll(w: World, subject: int, detail: int) -> float:
    """SplitMix64's mixing, scaled to [0, 1)."""
    bits = w.scratch.random + np.uint64(subject) * np.uint64(0xD1B54A32D192ED03)
    bits += np.uint64(detail) * np.uint64(0xAEF17502108EF2D9)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@inlined
def stir(w: World) -> None:
    """Moves on to a new seed."""
    w.scratch.random += np.uint64(0x9E3779B97F4A7C15)
