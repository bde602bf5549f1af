"""Simulated games, and the tools that measure planners on them."""
