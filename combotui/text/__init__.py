"""Figures and advice as words, for the commands and the screen."""
