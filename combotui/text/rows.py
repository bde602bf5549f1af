"""The figures and remarks of the advice's rows, as both the screen and `advise` write them."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from combotui.formats.advice import Advice, Chances, Option, OtherMove
from combotui.text import choices
from combotui.text.wording import brief, estimate, milestones, percent, signed

# Older recordings were also ranked by the last four.
_HEADINGS = {
    "reach": "reach", "worth": "worth", "value": "pts", "run_chance": "win", "chance": "clear", "leaves": "next",
    "ends": "ends",
}  # fmt: skip
_FIELDS = {heading: field for field, heading in _HEADINGS.items()}
_FIELDS |= {"/wk": "weekly_delta", "room": "room", "gold": "price", "meet": "chance"}
_WORDS: dict[str, Callable[[float], str]] = {"reach": milestones, "win": estimate, "clear": percent, "meet": percent}
_WORDS["/wk"] = partial(signed, briefly=True)
Tone = Literal["place", "fact", "reason", "warning"]
_FIDELITY = {"approximate": "≈", "unknown": "?"}


def ranking(advice: Advice) -> str:
    """The heading of the column that ranks. It stays while there is nothing to search, as midway through a card."""
    return "reach" if advice.forecast.reach else _HEADINGS[advice.ranked_by]


def marked(advice: Advice) -> str | None:
    """That column, unless the move was chosen for what no column shows, as it may be without a search."""
    column, starred = ranking(advice), advice.starred
    if column == "reach" or starred is None:
        return column
    figures = [getattr(row, _FIELDS[column]) if row.available else None for row in advice.rows]
    best = max((figure for figure in figures if figure is not None), default=None)
    return column if figures[starred] == best else None


def worded(column: str, figure: float) -> str:
    return _WORDS.get(column, brief)(figure)


def heading(ranked_by: str) -> str:
    return _HEADINGS[ranked_by]


def figure(advice: Advice, row: Chances, column: str) -> str:
    found, reach = getattr(row, _FIELDS[column], None), advice.forecast.reach
    if column == "reach" and found is None and reach and advice.starred is not None:
        found = reach.mean if row is advice.rows[advice.starred] else None
    if found is None or (column == "meet" and getattr(row, "group", None) != "quest"):
        return "…" * (advice.provisional and column == "reach")
    return _FIDELITY.get(getattr(row, "fidelity", ""), "") * (column == "pts") + worded(column, found)


def columns(advice: Advice) -> list[str]:
    """The one that ranks is last, unless it is one of the usual ones."""
    sort = choices.sort_of(advice)
    usual = ["meet", "worth"] if sort == "quest" else ["/wk", "pts", "gold" if advice.shop else "room"]
    shown = [name for name in usual if advice.offers or any(figure(advice, row, name) for row in advice.rows)]
    return [*dict.fromkeys([*shown, ranking(advice)])]


def remarks(option: Option, in_full: bool) -> list[tuple[str, Tone]]:
    """In short, only what stands in for its figures, and why it is held."""
    is_card = not (isinstance(option, OtherMove) or option.group in (*choices.TITLES, "counter"))
    lacks_figures = option.value is None and is_card and not option.is_withheld
    has_no_tile = lacks_figures and (option.no_tile or not option.yields)
    # A blueprint may wait for a tile all through a run.
    why_no_tile = option.why_no_tile if in_full or option.uses is None else option.why_no_tile.partition(":")[0]
    found: list[tuple[object, Tone]] = [(has_no_tile and why_no_tile, "warning")]
    gives = option.yields and not option.does and f"gives {', '.join(option.yields)}"
    is_its_point = option.group == "quest" or (is_card and not (option.value or option.group or has_no_tile))
    found += [(in_full and option.where, "place"), (in_full and option.does, "fact")]
    found += [((is_its_point or (in_full and is_card)) and gives, "reason")]
    found += [(in_full and option.later_on, "warning")]
    found += [(option.held or (in_full and option.behind), "reason")]  # before the rest, which may be cut
    if in_full:
        at_once = "at once" if option.fidelity == "exact" else "at once, on average"
        once = option.value and option.one_off
        share = "{}, less what it then costs" if (once or 0) > (option.value or 0) + 0.5 else "of it {}"
        found += [(once and f"{signed(once)} {share.format(at_once)}", "fact")]
        found += [((option.value or 0) >= 0.5 and option.through and f"mostly through {option.through}", "fact")]
        found += [(option.pool_delta and f"{signed(option.pool_delta)}/wk on each new card", "fact")]
        found += [(note, "fact" if option.group == "guilds" else "warning") for note in option.notes]
    return [(text, tone) for text, tone in found if text and isinstance(text, str)]


def tags(option: Option) -> list[str]:
    """What follows its name."""
    is_blueprint = option.uses is not None or option.group == "blueprint"
    found = ["blueprint" + f" ×{option.uses}" * (option.uses not in (None, 1))] * is_blueprint
    found += [f"for {gift}" for gift in option.yields[:1] if isinstance(option, OtherMove)]
    if option.price and option.name == "redraw":  # quests have no column of prices
        found.append(f"at {brief(option.price)} gold")
    return found + ["no slot"] * option.needs_slot
