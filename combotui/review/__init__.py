"""Grades the moves of a run."""
