"""Figures as the screen and the tables write them."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from combotui.formats.advice import Advice, Forecast, Reach

BARS = "▁▂▃▄▅▆▇█"
WARNED_MILESTONES = 4
_PLAIN = str.maketrans(BARS + "░▌●★≈×·→─│…–▾↑↓", "_.-:=+*#.>**~x.>-|~-v^v")


def plain(text: str) -> str:
    """With ASCII in place of each symbol of ours, cell for cell."""
    return text.translate(_PLAIN)


def _rounded(figure: float) -> str:
    """To three digits, in thousands or more."""
    size, sign = float(f"{abs(figure):.3g}"), "-" if figure < 0 else ""
    for power, unit in enumerate("kMBT", 1):
        if size < 1000 ** (power + 1):
            return f"{sign}{size / 1000**power:g}{unit}"
    digits, _, exponent = f"{size:.1e}".partition("e+")
    return f"{sign}{digits.removesuffix('.0')}e{exponent}" if exponent else "inf"


def points(figure: float) -> str:
    """At most seven characters wide, besides its sign, however large."""
    size = abs(figure)
    if size >= 999_999.5:
        return _rounded(figure)
    return f"{figure:.1f}" if 0.05 <= size < 10 and round(figure, 1) % 1 else f"{round(figure):,}"


def brief(figure: float) -> str:
    """For a column: five characters, besides its sign, up to a thousand trillion."""
    return points(figure) if abs(figure) < 9_999.5 else _rounded(figure)


def plural(label: str) -> str:
    if label.endswith(("s", "Fish", "Sand", "Ocean", "Shore", "Ore", "Manure", "Lumber")):
        return label
    return f"{label[:-1]}ies" if re.search(r"[^aeiou]y$", label) else label + "e" * label.endswith(("h", "x")) + "s"


def counted(count: int, label: str) -> str:
    """As in "2 Fishing Boats"."""
    return f"{count} {label if count == 1 else plural(label)}"


def signed(figure: float, briefly: bool = False) -> str:
    text = brief(figure) if briefly else points(figure)
    return text if text.startswith("-") or text == "0" else f"+{text}"


def percent(chance: float) -> str:
    """Rollouts cannot prove certainty."""
    return ">99%" if chance > 0.99 else "<1%" if chance < 0.01 else f"{chance:.0%}"


def estimate(chance: float) -> str:
    """A chance that rests on the fitted value."""
    return "≈" * (0.01 <= chance <= 0.99) + percent(chance)


def sparkline(figures: Sequence[float]) -> str:
    top = max((*figures, 1e-9))
    return "".join(BARS[round(max(0, figure) / top * (len(BARS) - 1))] for figure in figures)


def by_week(figures: Sequence[float]) -> str:
    return " ".join(points(figure) if round(figure, 1) else "·" for figure in figures)


def age(seconds: float) -> str:
    if seconds < 60:
        return f"{max(0, seconds):.0f} s"
    if seconds < 7200:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.0f} h" if seconds < 2 * 86400 else f"{seconds / 86400:.0f} days"


def earnings(weekly: float | None, rated: bool) -> str:
    """Of a held item."""
    return "?" if weekly is None else f"{signed(weekly)}/wk" if weekly or rated else "no points"


def milestones(reach: float) -> str:
    """A hundredth of one is under 1% of the score."""
    return f"{reach:.2f}"


def reach_text(reach: Reach) -> str:
    ends = f"likely {reach.low} to {reach.high}" if reach.high > reach.low else f"most often {reach.low}"
    return f"{milestones(reach.mean)}, {ends}"


def stall_warning(forecast: Forecast) -> str | None:
    """From a few milestones before the first that the run is unlikely to get through."""
    count = next((n for n, one in enumerate(forecast.ahead[:WARNED_MILESTONES], 1) if one.chance < 0.5), None)
    if count is None or max(forecast.chance or 0, forecast.chance_with_extra_weeks or 0) < 0.5:
        return None
    return f"Likely to stall in {'the next milestone' if count == 1 else f'{count} milestones'}"


def draw_text(advice: Advice) -> tuple[str, str]:
    """The verdict on the draw, and its grounds."""
    reroll, word = advice.reroll, advice.draw_verdict
    mean = "no mean yet" if reroll.draw_mean is None else f"mean {brief(reroll.draw_mean)}"
    return f"{word} draw" if word in ("Poor", "Fair") else word, f"best card {brief(advice.best_card_value)}, {mean}"


def sentence(text: str | None) -> str:
    return f"{text[0].upper()}{text[1:]}." if text else ""


def odds(chance: float) -> str:
    return percent(chance) if chance >= 0.1 else f"{chance:.1%}" if chance >= 0.0005 else "<0.1%"


def shares(parts: Sequence[float]) -> list[str]:
    """Whole percentages that add up to 100."""
    if sum(parts) <= 0:
        return [""] * len(parts)
    ends = [round(100 * end / sum(parts)) for end in accumulate(parts, initial=0.0)]
    return [f"{end - start}%" for start, end in pairwise(ends)]


def apart(figures: tuple[float, float], worded: Callable[[float], str] = points) -> tuple[str, str]:
    """Two figures, with more places where small ones would otherwise read the same."""
    first, second = map(worded, figures)
    is_small = worded in (points, brief) and max(map(abs, figures)) < 100
    is_blurred = is_small and first == second and figures[0] != figures[1]
    return (f"{figures[0]:z.2f}", f"{figures[1]:z.2f}") if is_blurred else (first, second)
