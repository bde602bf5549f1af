"""The options as a table: a heading over every figure, and the figure that ranks them last."""

from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message

from combotui.formats.advice import NOT_CHECKED, Advice, Chances, Option
from combotui.text import choices
from combotui.text.wording import brief, estimate, milestones, percent, points, signed
from combotui.tui.view import View
from combotui.tui.widgets.lines import DIM, Lines, line, rule, wrapped

_FIDELITY = {"exact": ("", ""), "approximate": ("≈", "$text-warning"), "unknown": ("?", "$text-error")}
_RANKINGS = {
    "reach": "reach",
    "run_chance": "win",
    "chance": "clear",
    "leaves": "next",
    "ends": "ends",
    "worth": "worth",
    "value": "pts",
}
_WIDTHS = {"/wk": 6, "pts": 7, "room": 5, "gold": 5, "clear": 6, "win": 6, "meet": 5}
_LAST_WIDTH = 7
FEWEST_ROWS = 7
NAME_CELLS = 22  # that it takes to have the figures beside the name


def _ranking(advice: Advice) -> str:
    return _RANKINGS[advice.ranked_by]


def _choice_columns(advice: Advice) -> list[str]:
    """Those in which some choice has a figure."""
    usual = ["meet", "worth"] if choices.sort_of(advice) == "quest" else ["/wk", "pts", "clear"]
    ranking = _ranking(advice)
    columns = [*usual, "win" if ranking in usual else ranking]
    return [column for column in columns if any(_figure(option, column).plain for option in advice.choices)]


def _columns(advice: Advice) -> list[str]:
    """The last ranks the options, unless that is one of the usual ones."""
    if advice.choices:
        return _choice_columns(advice)
    raced = advice.forecast.chance is not None
    columns = ["/wk", "pts", "gold" if advice.shop else "room", *["clear"] * raced]
    ranking = _ranking(advice)
    return columns + ([ranking] if ranking not in columns else ["win"] * (advice.forecast.run_chance is not None))


def raced_figure(raced: Chances, column: str) -> str:
    figure = next((getattr(raced, name, None) for name, heading in _RANKINGS.items() if heading == column), None)
    return "" if figure is None else {"clear": percent, "win": estimate, "reach": milestones}.get(column, brief)(figure)


def _figure(option: Option, column: str) -> Content:
    symbol, colour = _FIDELITY[option.fidelity]
    match column:
        case "/wk" if option.weekly_delta is not None:
            return line((signed(option.weekly_delta, True), "$text-success" if option.weekly_delta > 0 else DIM))
        case "pts" if option.value is not None:
            return line((symbol, colour), brief(option.value))
        case "room" if option.room is not None:
            return line(str(option.room))
        case "gold" if option.price is not None:
            return line((brief(option.price), "" if option.available else "$text-warning"))
        case "worth" if option.worth is not None:
            return line(brief(option.worth))
        case "meet" | "clear" if option.group == "quest":
            return line(raced_figure(option, "clear") * (column == "meet"))
    return line(raced_figure(option, column))


def _heading(advice: Advice, column: str) -> str:
    return "▾" * (column == _ranking(advice)) + (advice.forecast.run_heading if column == "win" else column)


def _in_columns(advice: Advice, cells: list[Content]) -> Content:
    ranking, columns = _ranking(advice), _columns(advice)
    widths = {name: max(_WIDTHS.get(name, _LAST_WIDTH), 1 + len(_heading(advice, name))) for name in columns}
    padded = [
        cell.pad_left(max(0, widths[column] - cell.cell_length)) for column, cell in zip(columns, cells, strict=True)
    ]
    return line(
        *(cell.stylize("bold") if column == ranking else cell for column, cell in zip(columns, padded, strict=True))
    )


def _at_the_right(figures: Content, width: int) -> Content:
    return figures.pad_left(max(0, width - figures.cell_length))


def heading(advice: Advice, width: int) -> Content:
    ranking = _ranking(advice)
    names = [line((_heading(advice, name), "$text-accent" if name == ranking else DIM)) for name in _columns(advice)]
    return _at_the_right(_in_columns(advice, names), width)


def _title(view: View, advice: Advice, index: int, row: int) -> Content:
    option, shown = advice.options[index], not view.hidden
    planned = "blueprint" + f" ×{option.uses}" * (option.uses not in (None, 1))
    return line(
        ("▌", "$text-accent") if index == view.selected else " ",
        ("★", "bold $text-accent") if shown and index == advice.advised else " ",
        (f"{row + 1} ", "bold $text-primary"),
        (option.label, "bold $text-accent" if index == view.selected else "bold"),
        f" ×{option.copies}" if option.copies > 1 else None,
        (f" {planned}", DIM) if option.uses is not None or option.group == "blueprint" else None,
        (" close", DIM) if shown and option.too_close and index != advice.advised else None,
    )


def _remarks(option: Option, detail: int) -> list[tuple[str, str]]:
    """At the least detail, only what stands in for its figures."""
    lacks_figures = option.blank if option.group in choices.TITLES else option.value is None and not option.yields
    figureless = [(option.why_no_tile, "$text-warning")] if lacks_figures and not option.is_withheld else []
    gives = [(f"gives {', '.join(option.yields)}", "$text-primary")] if option.yields else []
    if detail < 2:
        return figureless + (gives if not option.value or option.group == "quest" else [])
    figures = [f"{signed(option.one_off)} at once"] if option.one_off and option.value else []
    figures += [f"{signed(option.pool_delta)}/wk on each new card"] if option.pool_delta else []
    place = [(option.where, DIM)] if option.where else []
    return (
        figureless
        + place
        + [(text, "") for text in figures]
        + gives
        + [(note, "" if option.group == "guilds" else "$text-warning") for note in option.notes]
    )


def option_lines(view: View, advice: Advice, index: int, row: int, width: int, detail: int) -> list[Content]:
    """Its name and figures, and from detail 2 its place and notes too."""
    option, title = advice.options[index], _title(view, advice, index, row)
    if view.hidden:
        reward = wrapped(f"gives {', '.join(option.yields)}", "$text-primary", width - 4)
        lines = [line(title, f" {points(option.price)} gold" if option.price else None)]
        return lines + [line("    ", part) for part in reward if option.group == "quest" and option.yields]
    figures = _in_columns(advice, [_figure(option, column) for column in _columns(advice)])
    figures = _at_the_right(line((NOT_CHECKED, DIM)), figures.cell_length) if option.is_withheld else figures
    room = width - figures.cell_length
    if room >= NAME_CELLS and title.cell_length < room:
        lines = [title.truncate(room, pad=True) + figures]
    else:
        lines = ([title] if title.cell_length <= width else title.wrap(width)) + [_at_the_right(figures, width)] * bool(
            figures.plain.strip()
        )
    return lines + [
        line("    ", part) for text, style in _remarks(option, detail) for part in wrapped(text, style, width - 4)
    ]


def _sections(advice: Advice, phase: str) -> dict[int, str]:
    """By the row that each stands above. Cards and blueprints alone need none."""
    if advice.choices:
        hand = len(advice.choices) + len(advice.offers)
        title = choices.TITLES.get(choices.sort_of(advice) or "", "Choices")
        return {0: title, len(advice.choices): "On offer", hand: "In hand"}
    titles = {len(advice.offers): phase.title()} if advice.shop else {}
    if advice.consumables or (advice.shop and advice.blueprints):
        titles[len(advice.offers) + len(advice.shop)] = "In hand"
    return titles


def _scrolled(blocks: list[list[Content]], selected: int, rows: int) -> range:
    """Whole options around the selected one, leaving a line to say that there are more."""
    if sum(map(len, blocks)) <= rows:
        return range(len(blocks))
    first, end = selected, selected + 1
    for step in (-1,) * selected + (1,) * (len(blocks) - end):
        wider = (first - 1, end) if step < 0 else (first, end + 1)
        if sum(map(len, blocks[wider[0] : wider[1]])) < rows:
            first, end = wider
    return range(first, end)


class OptionsPanel(Lines):
    @dataclass
    class Picked(Message):
        row: int

    def __init__(self, view: View) -> None:
        super().__init__(view, self._options, "options")
        self._owners: list[int | None] = []

    def _options(self, view: View, width: int, _height: int) -> list[Content]:
        advice, self._owners = view.advice, []
        if advice is None or not advice.options:
            return []
        sections, rows = (
            _sections(advice, view.state.phase if view.state else ""),
            max(FEWEST_ROWS, view.option_rows) - 1,
        )
        selected = view.selected_row
        blocks = [
            [" " + rule(sections[row], width - 1) for _ in range(row in sections)]
            + option_lines(view, advice, index, row, width, 2 if row == selected else 1)
            for row, index in enumerate(view.order)
        ]
        if len(blocks[selected]) >= rows:
            blocks[selected][rows - 2 :] = [line(("    … more in the details", DIM))]
        shown = _scrolled(blocks, selected, rows)
        lines = [
            Content() if view.hidden else heading(advice, width),
            *(text for row in shown for text in blocks[row]),
        ]
        self._owners = [None, *(row for row in shown for _ in blocks[row])]
        beyond = [
            f"{arrow} {count} more" for arrow, count in (("↑", shown.start), ("↓", len(blocks) - shown.stop)) if count
        ]
        return lines + [line((f"  {'  '.join(beyond)}", "$text-primary"))] * bool(beyond)

    def on_click(self, event: events.Click) -> None:
        if 0 <= event.y < len(self._owners) and (row := self._owners[event.y]) is not None:
            self.post_message(self.Picked(row))

    def _turn_wheel(self, by: int) -> None:
        if 0 <= (row := self.view.selected_row + by) < len(self.view.options):
            self.post_message(self.Picked(row))

    def on_mouse_scroll_down(self) -> None:
        self._turn_wheel(1)

    def on_mouse_scroll_up(self) -> None:
        self._turn_wheel(-1)
