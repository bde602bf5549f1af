"""The options as a table: a heading over every figure, and the figure that ranks them last."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

from textual import events
from textual.content import Content
from textual.message import Message

from combotui.formats.advice import CLOSE, NOT_CHECKED, Advice, Chances, Option, OtherMove
from combotui.text import choices, rows, wording
from combotui.text.wording import points
from combotui.tui.keys import Keymap
from combotui.tui.view import View
from combotui.tui.widgets.lines import DIM, Lines, line, rule, spread, wrapped

FEWEST_ROWS, FEWEST_OF_A_ROW = 7, 2
_STYLES = {"place": DIM, "fact": "", "reason": "$text-primary", "warning": "$text-warning"}
_KEYS = {"redraw": "reroll", "leave": "skip"}  # where a command is not named after its action


class Table:
    """Each column is as wide as its widest figure, so that most rows take one line."""

    def __init__(self, view: View, advice: Advice, width: int, keymap: Keymap | None = None) -> None:
        self._view, self._advice, self._width, self._keymap = view, advice, width, keymap
        self._ranking, self._starred = rows.marked(advice), advice.starred
        listed = [*advice.rows, *(row.richer for row in advice.rows if row.richer)]
        self._widths = {
            name: 1 + max(map(len, [self._heading(name), *(rows.figure(advice, row, name) for row in listed)]))
            for name in rows.columns(advice)
        }

    def _heading(self, column: str) -> str:
        return "▾" * (column == self._ranking) + column

    def heading(self) -> Content:
        cells = (
            (self._heading(name).rjust(width), "bold $text-accent" if name == self._ranking else DIM)
            for name, width in self._widths.items()
        )
        return self._beside(Content(), line(*cells))[0]

    def _figures(self, row: Chances) -> Content:
        def style(column: str, text: str) -> str:
            return "bold" if column == self._ranking else "$text-success" if text.startswith("+") else ""

        texts = {name: rows.figure(self._advice, row, name) for name in self._widths}
        cells = line(*((text.rjust(self._widths[name]), style(name, text)) for name, text in texts.items()))
        return cells[len(cells.plain) - len(cells.plain.lstrip()) :]

    def _beside(self, title: Content, figures: Content) -> list[Content]:
        if title.cell_length + figures.cell_length < self._width or not figures.plain:
            return (
                [spread(title, figures, self._width)] if title.cell_length <= self._width else title.wrap(self._width)
            )
        return [*title.wrap(self._width), spread(Content(), figures, self._width)]

    def _key(self, option: Option, row: int) -> str:
        if not isinstance(option, OtherMove):
            return str(row + 1)
        # The keys of the others act on what is selected.
        command = None if option.action in ("remove", "dismiss") else _KEYS.get(option.action, option.action)
        return self._keymap.first(command) if self._keymap and command in self._keymap.keys and command else " "

    def _title(self, index: int, row: int) -> Content:
        view, option, state = self._view, self._advice.rows[index], self._view.state
        is_other, too_dear = isinstance(option, OtherMove), state and (option.price or 0) > state.gold
        tags = [
            *rows.tags(option),
            "too dear" if too_dear and not option.available else None,
        ]
        return line(
            ("▌", "$text-accent") if index == view.selected else " ",
            ("★", "bold $text-accent") if index == self._starred and not view.hidden else " ",
            (f"{self._key(option, row)} ", "bold $text-primary"),
            (option.label, "bold $text-accent" if index == view.selected else "" if is_other else "bold"),
            f" ×{option.copies}" if option.copies > 1 else None,
            *((f" {tag}", DIM) for tag in tags if tag),
        )

    def _indented(self, remarks: list[tuple[str, str]]) -> list[Content]:
        return [line("    ", part) for text, style in remarks for part in wrapped(text, style, self._width - 4)]

    def one_line(self, index: int, row: int) -> list[Content]:
        option = self._advice.rows[index]
        figures = Content() if self._view.hidden or option.is_withheld else self._figures(option)
        return [spread(self._title(index, row), figures, self._width)]

    def lines(self, index: int, row: int, in_full: bool, by_week: bool = False) -> list[Content]:
        """Its name and figures. In full, also its place, what it does and why it is behind."""
        option, title = self._advice.rows[index], self._title(index, row)
        if self._view.hidden:
            reward = [(f"gives {', '.join(option.yields)}", "$text-primary")] * (option.group == "quest")
            does = [(option.does, "")] if option.does and in_full else []
            return [
                line(title, f" {points(option.price)} gold" if option.price else None),
                *self._indented(reward + does),
            ]
        lines = self._beside(title, line((NOT_CHECKED, DIM)) if option.is_withheld else self._figures(option))
        # The headline says where the move goes.
        remarks = [one for one in rows.remarks(option, in_full) if one[1] != "place" or index != self._starred]
        lines += self._indented([(text, _STYLES[tone]) for text, tone in remarks])
        lines += self._indented([(f"by week {wording.by_week(option.pays)}", DIM)] * (by_week and any(option.pays)))
        if richer := option.richer:
            lines += self._beside(line(("    most pts", DIM)), self._figures(richer))
            lines += self._indented([(richer.where, DIM), (richer.behind or CLOSE, "$text-primary")] * in_full)
        return lines


def _sections(advice: Advice) -> dict[int, str]:
    """By the row that each stands above. Cards and blueprints alone need none."""
    first, titles = len(advice.choices), dict[int, str]()
    if advice.choices:
        titles = {0: choices.TITLES.get(choices.sort_of(advice) or "", "Choices"), first: "On offer"}
    elif advice.offers and advice.shop:
        titles = {0: "This week's cards, for afterwards", len(advice.offers): "In the pack"}
    if advice.consumables or (advice.blueprints and (advice.shop or advice.choices)):
        titles[first + len(advice.offers) + len(advice.shop)] = "In hand"
    return titles | ({len(advice.options): "Or"} if titles else {})


def _fitting(blocks: list[list[Content]], wanted: list[int], room: int) -> list[int]:
    """Whole rows, the most wanted first, leaving a line to say that there are more."""
    if sum(map(len, blocks)) <= room:
        return sorted(wanted)
    return sorted(
        row for row, used in zip(wanted, accumulate(len(blocks[row]) for row in wanted), strict=True) if used < room
    )


class OptionsPanel(Lines):
    @dataclass
    class Picked(Message):
        row: int

    def __init__(self, view: View, keymap: Keymap) -> None:
        super().__init__(view, self._options, "options")
        self._keymap = keymap
        self._owners: list[int | None] = []

    def _options(self, view: View, width: int, _height: int) -> list[Content]:
        advice, self._owners = view.advice, []
        if advice is None or not view.order:
            return []
        sections, table = _sections(advice), Table(view, advice, width, self._keymap)
        selected, room = view.selected_row, max(FEWEST_ROWS, view.option_rows) - 1
        blocks = [
            [" " + rule(sections[row], width - 1) for _ in range(row in sections)]
            + table.lines(index, row, row == selected)
            for row, index in enumerate(view.order)
        ]
        # The week's cards are always in sight, whatever is selected.
        cards = [row for row in range(len(advice.offers)) if row != selected]
        most = max(FEWEST_OF_A_ROW, room - 1 - len(cards))
        if len(blocks[selected]) > most and selected in sections:
            del blocks[selected][0]  # its heading gives way before the row itself
        if len(blocks[selected]) > most:
            blocks[selected][most - 1 :] = [line(("    … more in the details", DIM))]
        for row in reversed(cards):
            if sum(len(blocks[n]) for n in (selected, *cards)) >= room:
                blocks[row] = table.one_line(view.order[row], row)
        nearest = sorted(range(len(blocks)), key=lambda row: (row != selected, row not in cards, abs(row - selected)))
        shown = _fitting(blocks, nearest, room)
        lines = [Content() if view.hidden else table.heading(), *(text for row in shown for text in blocks[row])]
        self._owners = [None, *(row for row in shown for _ in blocks[row])]
        hidden = Counter("↑" if row < selected else "↓" for row in range(len(blocks)) if row not in shown)
        beyond = [f"{arrow} {count} more" for arrow, count in hidden.items()]
        return lines + [line((f"  {'  '.join(beyond)}", "$text-primary"))] * bool(beyond)

    def on_click(self, event: events.Click) -> None:
        if 0 <= event.y < len(self._owners) and (row := self._owners[event.y]) is not None:
            self.post_message(self.Picked(row))

    def _turn_wheel(self, by: int) -> None:
        if 0 <= (row := self.view.selected_row + by) < len(self.view.order):
            self.post_message(self.Picked(row))

    def on_mouse_scroll_down(self) -> None:
        self._turn_wheel(1)

    def on_mouse_scroll_up(self) -> None:
        self._turn_wheel(-1)
