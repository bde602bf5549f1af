"""The gap between two moves, in words."""

import re
from collections.abc import Callable
from math import inf

from combotui.formats.advice import CLOSE, Payer
from combotui.planner.search.differences import Difference
from combotui.text.wording import apart, estimate, odds, percent, plural, points

SLIGHT = "it is behind by very little"
VERY_LITTLE = 0.002  # as a share of the figure
_PLURAL_AFTER_ONE = re.compile(r"( 1 \w+?)(?:(?<=ss)e)?s\b")
# With the move's figure and then the other's.
_QUOTED = {
    "wins": "wins the run {} of the time, against {}",
    "cleared": "clears {}, against {}",
    "survived": "ends the run here in {} of plays, against {}",
    "met_quest": "meets the quest {} of the time, against {}",
    "score": "adds {} points by the milestone's end, against {}",
    **dict.fromkeys(("steady", "idle"), "starts the next milestone on {}/wk, against {}"),
    "pay": "leaves a board that averages {}/wk over the next milestone, against {}",
    "sooner": "ends this milestone sooner, so the next starts on {}/wk, against {}",
    **{
        name: f"goes on to the next milestone with {{}} {name}, against {{}}"
        for name in ("gold", "rerolls", "removes", "dismisses")
    },
    "paid": "keeps one-off points in hand that are worth {}/wk to the next milestone, against {}",
    "items": "gets {} items as gifts, against {}",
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
    "survived": lambda chance: odds(1 - chance),
    "met_quest": percent,
}


def _because(payer: Payer) -> str:
    (mine, theirs), label = payer.figures, payer.label
    more, fewer = ("more", "more") if mine > theirs else ("less", "fewer")
    if payer.differs_in == "held":
        is_sure = abs(mine - theirs) > 0.99
        return f"{label} is {'not ' * (mine < theirs)}held" if is_sure else f"it is {more} likely to hold {label}"
    ousted = f", as {payer.ousted_by} takes its tile" * bool(payer.ousted_by)
    if payer.differs_in == "adds":
        return f"any {label} drawn later adds {more}{ousted}"
    if payer.differs_in == "played":
        return f"a later {label} is played {more} often{ousted}"
    if payer.differs_in == "growth":
        return f"mostly in what {label} earns"
    if payer.differs_in == "number":
        return f"{fewer} {plural(label)} stand" if mine else f"no {label} stands"
    if payer.differs_in == "amount":
        return f"by then, each {label} pays {more}"
    return f"{payer.set_off_by} sets {label} off {more} often" if payer.set_off_by else f"{label} fires {more} often"


def _trend(mine: float, theirs: float) -> str:
    own, other = points(abs(mine)), points(abs(theirs))
    moves = "holds steady" if own == "0" else f"{'fades' if mine < 0 else 'grows'} by {own}/wk a milestone"
    if other != "0" and (own == "0" or (mine < 0) != (theirs < 0)):
        other = f"{'a fall' if theirs < 0 else 'a rise'} of {other}{'/wk a milestone' * (own == '0')}"
    return f"leaves a board that, left alone, {moves}, against {other}"


def in_words(found: Difference, rival: str = "") -> str:
    part, mine, theirs, payer = found
    if part == "close":
        return CLOSE
    if part in _UNQUOTED:
        return "it " + _UNQUOTED[part].format("more" if mine > theirs else "less")
    floor = -inf if part in ("score", "later") else 0  # a mean of paired plays can fall just under nothing
    worded = apart((max(floor, mine), max(floor, theirs)), _FIGURES.get(part, points))
    if worded[0] == worded[1] or (abs(mine - theirs) < VERY_LITTLE * abs(theirs) and part not in _FIGURES):
        return SLIGHT
    quoted = _trend(mine, theirs) if part == "later" else _QUOTED[part].format(*worded)
    return "it " + _PLURAL_AFTER_ONE.sub(r"\1", quoted) + rival + (f" ({_because(payer)})" if payer else "")
