"""From a board to advice. Knows nothing of files, threads or the screen."""
