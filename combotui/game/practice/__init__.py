"""A simulated run. Practice and the arena both play it."""
