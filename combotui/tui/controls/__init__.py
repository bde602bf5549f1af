"""What keys and threads do to the view: a small class for each concern."""
