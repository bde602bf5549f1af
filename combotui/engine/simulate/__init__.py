"""Playing the game: actions, the events that they set off, and draws."""
