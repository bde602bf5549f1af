"""Plans, described for the player."""
