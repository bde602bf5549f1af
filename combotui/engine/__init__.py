"""The kernels, which play the game and estimate it. `jit` turns them into machine code."""
