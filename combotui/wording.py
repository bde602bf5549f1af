"""Figures as the screen and the tables write them."""

from collections.abc import Sequence

BARS = "▁▂▃▄▅▆▇█"
_PLAIN = str.maketrans(BARS + "░▌●★≈×·→─│…–", "_.-:=+*#.>**~x.>-|~-")


def plain(text: str) -> str:
    """With ASCII in place of each symbol of ours, cell for cell."""
    return text.translate(_PLAIN)


def points(figure: float) -> str:
    """At most seven characters wide, however large."""
    size = abs(figure)
    for limit, unit in (1e12, "T"), (1e9, "B"), (1e6, "M"):
        if size >= limit:
            return f"{figure / limit:.3g}{unit}" if size < 1e15 else f"{figure:.0e}"
    return f"{figure:.1f}" if 0.05 <= size < 10 and round(figure, 1) % 1 else f"{round(figure):,}"


def signed(figure: float) -> str:
    text = points(figure)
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
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.0f} h"


def earnings(weekly: float | None, rated: bool) -> str:
    """Of a held item."""
    return "?" if weekly is None else f"{signed(weekly)}/wk" if weekly or rated else "other uses"
