"""From annotated Python to cached machine code. Knows nothing of the game."""
