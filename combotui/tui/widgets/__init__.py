"""Draw the view. They compute nothing."""
