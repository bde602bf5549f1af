"""The Textual app. Widgets show advice; they compute nothing."""
