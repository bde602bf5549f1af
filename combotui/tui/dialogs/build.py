"""The build as a page."""

from textual.content import Content

from combotui.planner.analysis import Build, Wanted
from combotui.text.wording import odds, shares, signed
from combotui.tui.widgets.lines import DIM, line, rule, spread, wrapped

MOST_ROWS, NARROWEST, GUTTER = 5, 34, 3


def _section(title: str, rows: list[tuple[str, str]], empty: str, width: int) -> list[Content]:
    lines = [spread(line(name), line((figures, "bold")), width) for name, figures in rows]
    return [rule(title, width), *(lines or wrapped(empty, DIM, width)), Content()]


def _earners(build: Build) -> list[tuple[str, str]]:
    """Those that do not fit are one row, so that the shares add up."""
    rows = [(one.label + f" ×{one.buildings}" * (one.buildings > 1), one.weekly) for one in build.earners]
    if rest := rows[MOST_ROWS:] and rows[MOST_ROWS - 1 :]:
        rows[MOST_ROWS - 1 :] = [(f"{len(rest)} others", sum(weekly for _, weekly in rest))]
    parts = shares([weekly for _, weekly in rows])
    return [(name, f"{signed(weekly)}/wk {part:>4}") for (name, weekly), part in zip(rows, parts, strict=True)]


def _wanted(found: tuple[Wanted, ...]) -> list[tuple[str, str]]:
    return [(one.label, f"{signed(one.weekly)}/wk {odds(one.odds):>5}") for one in found[:MOST_ROWS]]


def build_page(build: Build, width: int) -> Content:
    count = 2 if width >= 2 * NARROWEST + GUTTER else 1
    each = (width - GUTTER * (count - 1)) // count
    multipliers = [(label, f"{signed(weekly)}/wk") for label, weekly in build.multipliers[:MOST_ROWS]]
    expiring = [row for text in build.expiring[:MOST_ROWS] for row in wrapped(text, "$text-warning", each)]
    left = _section("Earns", _earners(build), "Nothing yet", each)
    left += _section("Multiplies it", multipliers, "Nothing yet", each)
    left += [rule("About to expire", each), *(expiring or [line(("Nothing", DIM))]), Content()]
    right = _section("Cards to look for, in a draw", _wanted(build.cards), "None is known", each)
    right += _section("Heirlooms, in a shop", _wanted(build.heirlooms), "None adds points yet", each)
    right += _section("Votes, in a shop", _wanted(build.votes), "None adds points yet", each)
    if count == 2:
        left, right = ([*side, *[Content()] * (max(len(left), len(right)) - len(side))] for side in (left, right))
        left, right = [a.truncate(each + GUTTER, pad=True) + b for a, b in zip(left, right, strict=True)], []
    note = "Each figure is what this board would gain with it, or lose without it. A shop's odds are assumed."
    return Content("\n").join([*left, *right, *wrapped(note, DIM, width)])
