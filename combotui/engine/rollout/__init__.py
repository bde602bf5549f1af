"""Quick plays to a milestone's end, for the search."""
