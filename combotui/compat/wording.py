"""0.1.0's ways to take apart what had already been worded."""

from combotui.formats._from_text import location
from combotui.formats._phrases import THEN

MEAN_SAYS_KEEP = "the mean says keep, but "
Verdict = tuple[float | None, str | None]


def short_place(where: str) -> str:
    return found.short if (found := location(where)) else where


now = property(lambda move: move.text.partition(THEN)[0])
then = property(lambda move: move.text.partition(THEN)[2])
place = property(lambda removal: "" if removal.where == f"on {removal.label}" else removal.where)
