"""The simulator's seeded generator."""

import numpy as np

from combotui.game._kernels.compiling.jit import kernel
from combotui.game._kernels.layout import World


@kernel
def uniform(w: World) -> float:
    """SplitMix64, scaled to [0, 1)."""
    w.scratch.random += np.uint64(0x9E3779B97F4A7C15)
    bits = (w.scratch.random ^ (w.scratch.random >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53
