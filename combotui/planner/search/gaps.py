"""The gap between two moves, in words."""

import re
from collections.abc import Callable, Iterable

from combotui.catalog.entry import Entry
from combotui.formats.advice import CLOSE
from combotui.planner.search.differences import Difference
from combotui.text.wording import brief, estimate, percent, points, signed

GIVES = "leaves a board that gives"
MOST_GIVERS = 2
_YIELDED = {"gold_flow": "gold", "reroll_flow": "rerolls", "gift_flow": "item", "blueprint_flow": "blueprint"}
_PLURAL_AFTER_ONE = re.compile(r"( 1 (?:extra )?\w+?)(?:(?<=ss)e)?s\b")
# With the move's figure and then the other's.
_QUOTED = {
    "wins": "wins the run {} of the time, against {}",
    "cleared": "clears {}, against {}",
    "survived": "gets through this milestone {} of the time, against {}",
    "score": "adds {} points by the milestone's end, against {}",
    "pay": "starts the next milestone on {}/wk, against {}",
    **dict.fromkeys(("steady", "idle"), "leaves a steady income of {}/wk, against {}"),
    "later": "leaves a board that grows by itself at {}/wk a milestone, against {}",
    "sooner": "ends this milestone sooner, so the next starts on {}/wk, against {}",
    **{
        name: f"ends the milestone with {{}} {name}, against {{}}"
        for name in ("gold", "rerolls", "removes", "dismisses")
    },
    "votes": "ends the milestone with {} votes cast, against {}",
    "extra_weeks": "keeps {} extra weeks, against {}",
    "gold_flow": GIVES + " {} gold a milestone, against {}",
    "reroll_flow": GIVES + " {} rerolls a milestone, against {}",
    "gift_flow": GIVES + " {} items a milestone, against {}",
    "blueprint_flow": GIVES + " {} blueprints a milestone, against {}",
}
# With "more" or "less".
_UNQUOTED = {
    **dict.fromkeys(("paid", "items"), "keeps {} in hand for the next milestone"),
    "room": "leaves {} room around the best earners",
    "woken": "builds {} on waking",
    "mult": "gives the best earners {} Mult",
    "draws": "does {} for the cards to come",
}
_FIGURES: dict[str, Callable[[float], str]] = {
    "wins": estimate,
    "cleared": percent,
    "survived": percent,
    "later": signed,
}


def _givers(part: str, in_play: Iterable[Entry]) -> str:
    if part not in _YIELDED:
        return ""
    gifts = ((entry, effect) for entry in in_play for effect in entry.row.does if effect.do == "yield")
    labels = [*dict.fromkeys(entry.label for entry, effect in gifts if effect.stat == _YIELDED[part])]
    return f" (from {', '.join(labels[:MOST_GIVERS])}{' and others' * (len(labels) > MOST_GIVERS)})" * bool(labels)


def in_words(found: Difference, rival: str = "", in_play: Iterable[Entry] = ()) -> str:
    """`in_play` is the buildings and items that a gift may come from, with the likeliest first."""
    part, mine, theirs, weekly = found
    if part in _UNQUOTED:
        return "it " + _UNQUOTED[part].format("more" if mine > theirs else "less")
    worded = _FIGURES.get(part, lambda figure: points(figure if part == "score" else max(0, figure)))
    if part == "close" or worded(mine) == worded(theirs):
        return CLOSE
    quoted = _PLURAL_AFTER_ONE.sub(r"\1", _QUOTED[part].format(worded(mine), worded(theirs)))
    counts = f", which counts like {brief(weekly)}/wk" * (weekly >= 0.5)
    return f"it {quoted}{rival}{_givers(part, in_play)}{counts}"
