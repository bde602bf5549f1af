"""The gap between two moves, in words."""

import re
from collections.abc import Callable, Iterable

from combotui.catalog.entry import Entry
from combotui.formats.advice import CLOSE
from combotui.planner.search.differences import Difference
from combotui.text.wording import brief, estimate, percent, points

Source = tuple[Iterable[Entry], str]  # what a gift may come from, and how to say so

SLIGHT = "it is behind by very little"
VERY_LITTLE = 0.002  # as a share of the figure
MOST_GIVERS = 2
_YIELDED = {"gold_flow": "gold", "reroll_flow": "rerolls", "gift_flow": "item", "blueprint_flow": "blueprint"}
_PLURAL_AFTER_ONE = re.compile(r"( 1 \w+?)(?:(?<=ss)e)?s\b")
# With the move's figure and then the other's.
_QUOTED = {
    "wins": "wins the run {} of the time, against {}",
    "cleared": "clears {}, against {}",
    "survived": "gets through this milestone {} of the time, against {}",
    "met_quest": "meets the quest {} of the time, against {}",
    "score": "adds {} points by the milestone's end, against {}",
    "pay": "starts the next milestone on {}/wk, against {}",
    **dict.fromkeys(("steady", "idle"), "leaves a steady income of {}/wk, against {}"),
    "sooner": "ends this milestone sooner, so the next starts on {}/wk, against {}",
    **{
        name: f"goes on to the next milestone with {{}} {name}, against {{}}"
        for name in ("gold", "rerolls", "removes", "dismisses")
    },
    "paid": "keeps one-off points in hand that are worth {}/wk to the next milestone, against {}",
    "items": "keeps {} gifts in hand for the next milestone, against {}",
    "votes": "ends the milestone with {} votes cast, against {}",
    **{
        f"{name}_flow": f"leaves a board that gives {{}} {what} a milestone, against {{}}"
        for name, what in {"gold": "gold", "reroll": "rerolls", "gift": "items", "blueprint": "blueprints"}.items()
    },
}
# With "more" or "less".
_UNQUOTED = {
    "extra_weeks": "is {} likely to keep your extra weeks",
    "room": "leaves {} room around the best earners",
    "woken": "has {} of its income set off by wakers",
    "mult": "gives the best earners {} Mult",
    "draws": "does {} for the cards to come",
}
_FIGURES: dict[str, Callable[[float], str]] = {
    "wins": estimate,
    "cleared": percent,
    "survived": percent,
    "met_quest": percent,
}


def _acts_in_weeks(entry: Entry) -> bool:
    listen = entry.row.find("listen")
    return not ({"used", "sold"}.issuperset(entry.row.fires) or (listen and "cleared" in listen.events))


def _givers(part: str, sources: Iterable[Source]) -> str:
    """Of the first source that has any."""
    for entries, wording in sources if part in _YIELDED else ():
        acting = filter(_acts_in_weeks, entries)
        gifts = ((entry, effect) for entry in acting for effect in entry.row.does if effect.do == "yield")
        if labels := [*dict.fromkeys(entry.label for entry, effect in gifts if effect.stat == _YIELDED[part])]:
            return f" ({wording.format(', '.join(labels[:MOST_GIVERS]) + ' and others' * (len(labels) > MOST_GIVERS))})"
    return ""


def _trend(mine: float, theirs: float) -> str:
    own, other = points(abs(mine)), points(abs(theirs))
    moves = "holds steady" if own == "0" else f"{'fades' if mine < 0 else 'grows'} by {own}/wk a milestone"
    if other != "0" and (own == "0" or (mine < 0) != (theirs < 0)):
        other = f"{'a fall' if theirs < 0 else 'a rise'} of {other}{'/wk a milestone' * (own == '0')}"
    return f"leaves a board that, left alone, {moves}, against {other}"


def in_words(found: Difference, rival: str = "", sources: Iterable[Source] = ()) -> str:
    part, mine, theirs, weekly, later_card = found
    counts = f", which counts like {brief(weekly)}/wk" * (weekly >= 0.5)
    if part in _UNQUOTED:
        return "it " + _UNQUOTED[part].format("more" if mine > theirs else "less") + counts
    worded = _FIGURES.get(part, lambda figure: points(figure if part in ("score", "later") else max(0, figure)))
    if part == "close" or worded(mine) == worded(theirs):
        return CLOSE
    if abs(mine - theirs) < VERY_LITTLE * abs(theirs) and part not in _FIGURES:
        return SLIGHT
    quoted = _trend(mine, theirs) if part == "later" else _QUOTED[part].format(worded(mine), worded(theirs))
    later = f" (any {later_card} drawn later adds {'more' if mine > theirs else 'less'})" if later_card else ""
    return "it " + _PLURAL_AFTER_ONE.sub(r"\1", quoted) + rival + _givers(part, sources) + later + counts
