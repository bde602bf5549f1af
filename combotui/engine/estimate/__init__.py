"""The maps: what a placement is expected to add, without playing it."""
