"""The memory that kernels work on, its undo, and which tiles lie near which."""
