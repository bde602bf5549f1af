"""Plans and past moves, described for the player."""
