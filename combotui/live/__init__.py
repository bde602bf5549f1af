"""Everything that touches the running game or the player's disk."""
