"""The board and its rules. Knows nothing of files, threads or the screen."""
