"""The engine's face in Python: a position, its legal actions, and what follows one."""
