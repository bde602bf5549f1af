"""A terminal planning assistant for Combolands."""
