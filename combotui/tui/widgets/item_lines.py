"""Held heirlooms as lines of the panel and of their dialog."""

from textual.content import Content

from combotui.formats.advice import Option
from combotui.text.wording import earnings, points, signed
from combotui.tui.widgets.lines import DIM, line, rule, spread

HEIRLOOM_HEADINGS = line((f"{'':<24}{'a week':>9}{'by the end':>12}{'sells':>7}", DIM))


def heirloom_row(held: Option) -> Content:
    name = Content.styled(held.label, "bold").truncate(24, pad=True)
    figures = (
        f"{held.blank or '':>21.21}"
        if held.value is None
        else f"{signed(held.weekly_delta or 0):>9}{signed(held.value):>12}"
    )
    unmeasured = held.value is not None and not held.rated
    return line(name, figures, f"{points(held.price or 0):>7}", ("  plus what it gives", DIM) if unmeasured else None)


def heirlooms(held: tuple[Option, ...], width: int, most: int) -> list[Content]:
    """Those that earn most come first, and the rest share the last line."""
    ranked = sorted(held, key=lambda option: -(option.weekly_delta or 0))
    shown = ranked if len(ranked) <= most else ranked[: most - 1]
    lines = [
        spread(
            line(option.label),
            line((earnings(option.weekly_delta, option.rated), "$text-success" if option.weekly_delta else DIM)),
            width,
        )
        for option in shown
    ]
    if rest := ranked[len(shown) :]:
        total = earnings(sum(option.weekly_delta or 0 for option in rest), True)
        lines.append(spread(line((f"{len(rest)} {'more' if shown else 'held'}", DIM)), line((total, DIM)), width))
    return [rule("Heirlooms earn", width), *lines] if held else []
