"""A move beside the advised one, as a page: what each leaves, and what each difference is worth in reach."""

from collections.abc import Callable, Iterator
from math import exp, inf
from typing import NamedTuple

from textual.content import Content

from combotui.formats.advice import Gap, GapPart, Option, Payer
from combotui.text.wording import apart, brief, milestones, odds, percent, sentence, signed
from combotui.tui.view import View
from combotui.tui.widgets.lines import DIM, line, rule, spread, wrapped

CELL, FEWEST_PLAYS = 8, 12
WORTH_TRACING = 0.25  # of the first part, for another to name its buildings
REACH = "Reach is the milestones that the run will clear: those to the win, then endless rounds whose targets double."
BY_THEN = "Income is that of the board as this milestone leaves it, with the cards that are still to be drawn."
AGAIN = "What the board gives comes again in every milestone, so it counts for far more than as much in hand."


class _Wording(NamedTuple):
    title: str
    figure: Callable[[float], str] = brief
    floor: float = 0.0  # a mean of paired plays can fall just under it
    note: str | None = None


PARTS = {
    "survived": _Wording("Plays in which the run ends here", lambda chance: odds(1 - chance)),
    "score": _Wording("Points still to be scored in it", floor=-inf),
    **dict.fromkeys(("steady", "idle"), _Wording("Income, /wk", note=BY_THEN)),
    "pay": _Wording("Mean pay over the next milestone, /wk", note=BY_THEN),
    "later": _Wording(
        "Growth of income with no card, /wk",
        lambda figure: signed(figure, briefly=True),
        -inf,
        "Growth is what ripens, spawns, builds up or gets used up in one milestone. It goes on after that.",
    ),
    "gold_flow": _Wording("Gold that the board gives a milestone", note=AGAIN),
    "reroll_flow": _Wording("Rerolls that it gives a milestone", note=AGAIN),
    "gift_flow": _Wording("Items that it gives a milestone", note=AGAIN),
    "blueprint_flow": _Wording("Blueprints that it gives a milestone", note=AGAIN),
    "gold": _Wording("Gold", note="Gold counts for what it is likely to buy, and each coin for less than the last."),
    "rerolls": _Wording("Rerolls"),
    "removes": _Wording("Removes"),
    "dismisses": _Wording("Dismisses"),
    "votes": _Wording("Votes cast", note="A vote also counts for the perks that it leads to."),
    "extra_weeks": _Wording("Extra weeks"),
    "paid": _Wording("One-off points in hand, /wk"),
    "items": _Wording(
        "Items that it gets as gifts, once",
        note="A gift, such as a vote's paint, counts as a usual item until it is seen.",
    ),
    "room": _Wording("Free tiles around the best earners"),
    "woken": _Wording("Income that is set off by others", percent),
    "mult": _Wording("Mult of the best earners", lambda logarithm: f"{exp(logarithm):.2f}"),
    "draws": _Wording(
        "What it does for later draws and votes",
        note="Later draws do better with fewer poor cards in the pool, or with a ware that adds to new ones.",
    ),
    "met_quest": _Wording("Meets the quest, for some of the above", percent),
    "unused_weeks": _Wording("Weeks unplayed, each a card less"),
}
_FACTORS = {
    "held": "held in {} of plays, against {}",
    "number": "{} stand, against {}",
    "firings": "firings a milestone {}, against {}",
    "amount": "{} a firing, against {}",
    "growth": "with what it sets off, it changes by {}, against {}",
    "played": "drawn later and played in {} of plays, against {}",
    "adds": "if it is drawn later it adds {}, against {}",
}


class _Pair(NamedTuple):
    title: str
    other: str  # the heading of its figures
    reaches: tuple[float | None, float | None]
    why: str | None
    gap: Gap | None


def _row(title: str, cells: tuple[str, ...], width: int, style: str = "") -> Content:
    return spread(line((title, style)), line(("".join(cell.rjust(CELL) for cell in cells), style)), width)


def _payer(payer: Payer) -> str:
    """Nothing, if it differs by too little to write."""
    figures = apart(payer.figures, percent if payer.differs_in in ("held", "played") else brief)
    by = f", set off by {payer.set_off_by}" * bool(payer.set_off_by and payer.differs_in == "firings")
    by += f", as {payer.ousted_by} takes its tile" * bool(payer.ousted_by)
    return f"{payer.label}: {_FACTORS[payer.differs_in].format(*figures)}{by}" * (figures[0] != figures[1])


def _part(part: GapPart, largest: float, width: int) -> Iterator[Content]:
    yield _row(PARTS[part.name].title, (*_figures(part), "" if part.reach is None else _change(part.reach)), width)
    is_traced = part.reach is None or abs(part.reach) >= WORTH_TRACING * largest
    for payer in filter(None, map(_payer, part.payers if is_traced else ())):
        yield from (line("  ", text) for text in wrapped(payer, DIM, width - 2))


def _figures(part: GapPart) -> tuple[str, str]:
    _, worded, floor, _ = PARTS[part.name]
    return apart((max(floor, part.figures[0]), max(floor, part.figures[1])), worded) if part.figures else ("", "")


def _shown(gap: Gap) -> list[GapPart]:
    """The first stays, however slight. Means that agree can still count apart, by their spread."""
    matter = (part for n, part in enumerate(gap.parts) if not n or part.reach is None or round(part.reach, 2))
    return [part for part in matter if part.figures is None or len({*_figures(part)}) > 1]


def _change(reach: float) -> str:
    return f"{reach:+.2f}" if round(reach, 2) else "0"


def _trust(gap: Gap) -> str:
    if gap.noise is None:
        return "but of only a few things that may turn up"
    return "which is too few to trust" if gap.plays < FEWEST_PLAYS else f"so good to ±{max(0.01, gap.noise):.2f}"


def _total(pair: _Pair, gap: Gap, width: int) -> Iterator[Content]:
    """The parts add up to it as they are written."""
    mine, theirs = pair.reaches
    if mine is None or theirs is None or gap.reach is None:
        return
    is_held_back = round(theirs + gap.reach, 2) > round(theirs, 2) >= round(mine, 2)
    mine, theirs = round(theirs + gap.reach if is_held_back else mine, 2), round(theirs, 2)
    if rest := round(mine - theirs - sum(round(part.reach or 0, 2) for part in _shown(gap)), 2):
        yield _row("Smaller things, and the spread of the plays", (_change(rest),), width)
    yield _row("Reach", (milestones(mine), milestones(theirs), _change(mine - theirs)), width, "bold")
    held_back = " The table never puts a row above the advised move." * is_held_back
    yield from wrapped(f"Means of {gap.plays:,} plays on the same draws, {_trust(gap)}.{held_back}", DIM, width)


def _section(pair: _Pair, width: int) -> Iterator[Content]:
    yield rule(pair.title, width)
    unraced = "it is part of the advised move" if pair.reaches[0] else "it was not played out, so it has no reach"
    yield from wrapped(sentence(pair.why or unraced), "$text-primary", width)
    if pair.gap:
        heading = "this", pair.other, "" if pair.gap.reach is None else "reach"
        yield _row("At the milestone's end", heading, width, DIM)
        largest = abs(pair.gap.parts[0].reach or 0) if pair.gap.parts else 0
        yield from (text for part in _shown(pair.gap) for text in _part(part, largest, width))
        yield from _total(pair, pair.gap, width)
    yield Content()


def _pairs(row: Option, best: Option) -> Iterator[_Pair]:
    if row is not best:
        yield _Pair(f"{row.label}, beside ★ {best.label}", "★", (row.reach, best.reach), row.behind, row.side_by_side)
    if richer := row.richer:
        title = f"{row.label} on its tile of most points, beside its advised tile"
        yield _Pair(title, "advised", (richer.reach, row.reach), richer.behind, richer.side_by_side)


def _asked_for(view: View) -> list[_Pair]:
    """The player's own move, or else the selected row. For the advised row, all the others."""
    advice, grade = view.advice, view.grade
    if grade and grade.side_by_side:
        reaches = (grade.mine, grade.advised) if grade.ranking == "reach" else (None, None)
        return [_Pair("Your move, beside the advised one", "★", reaches, grade.why, grade.side_by_side)]
    if not (advice and advice.plan and advice.starred is not None and view.option):
        return []
    best, rows = advice.rows[advice.starred], [view.option]
    if view.selected == advice.starred:
        # A mistake that was played comes first, or the rival that the headline names; and then the cards.
        words = view.shown_mistake.played if view.shown_mistake else advice.headline[1]
        named = [row for row in advice.rows if row is not best and row.label in (words or "")]
        raced = (row for row in advice.rows if row.side_by_side or row is best)
        rows = sorted(raced, key=lambda row: (row not in named, row not in advice.options, -(row.reach or 0)))
    return [pair for row in rows for pair in _pairs(row, best)]


def side_by_side(view: View, width: int) -> Content | None:
    if view.hidden or not (pairs := _asked_for(view)):
        return None
    notes = dict.fromkeys(PARTS[part.name].note for pair in pairs if pair.gap for part in _shown(pair.gap))
    notes |= {REACH: None} if pairs[0].reaches[1] else {}
    lines = [text for pair in pairs for text in _section(pair, width)]
    return Content("\n").join([*lines, *(text for note in filter(None, notes) for text in wrapped(note, DIM, width))])
