"""The threads that feed and advise the screen, and their messages to it."""
