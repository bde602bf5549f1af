"""0.1.0's way to shorten a place that had already been worded."""

from combotui.formats._from_text import location

MEAN_SAYS_KEEP = "the mean says keep, but "


def short_place(where: str) -> str:
    return found.short if (found := location(where)) else where
