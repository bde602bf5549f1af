"""A widget that shows lines made from the view, and the helpers that make them. Nothing here parses markup."""

from collections.abc import Callable

from textual import events, on
from textual.content import Content
from textual.widget import Widget

from combotui.tui.view import View

Piece = str | tuple[str, str] | Content
DIM = "$foreground 60%"


def line(*pieces: Piece | None) -> Content:
    return Content.assemble(*(piece for piece in pieces if piece))


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with text at both ends. The left gives way."""
    room = max(0, width - right.cell_length - bool(right.plain))
    return left.truncate(room, ellipsis=True, pad=True) + (" " if right.plain else "") + right


def wrapped(text: str, style: str, width: int, most: int = 99) -> list[Content]:
    lines = Content.styled(text, style).wrap(max(2, width))
    return (
        lines if len(lines) <= most else [*lines[: most - 1], (lines[most - 1] + " …").truncate(width, ellipsis=True)]
    )


def gauge(share: float, cells: int) -> Content:
    filled = round(cells * min(1, max(0, share)))
    return line(("█" * filled, "$text-success"), ("░" * (cells - filled), "$foreground 25%"))


def rule(title: str, width: int) -> Content:
    return line((f"{title} ", "bold $text-primary"), ("─" * width, "$foreground 20%")).truncate(width)


class Lines(Widget):
    """It watches the view, repaints only when its text changes, and with the class -fitted is as tall as that text."""

    def __init__(self, view: View, make: Callable[[View, int, int], list[Content]], id: str, more: str = "") -> None:
        """`more` stands in for the lines that do not fit."""
        super().__init__(id=id)
        self.view, self._make, self._more = view, make, more
        self.lines: list[Content] = []

    @on(events.Mount)
    @on(events.Show)
    @on(events.Resize)
    def show(self) -> None:
        self.view.watch(self._paint)

    def _paint(self) -> None:
        if not self.size.width:
            return
        width = self.size.width
        lines = [text.truncate(width, ellipsis=True) for text in self._make(self.view, width, self.screen.size.height)]
        if self._more and 0 < self.size.height < len(lines):
            lines[self.size.height - 1 :] = [line((self._more, DIM))]
        if len(lines) != len(self.lines) or not all(a.is_same(b) for a, b in zip(lines, self.lines, strict=True)):
            self.lines = lines
            self.refresh()
            # Textual keeps a stale automatic height when the text changes during a layout, so it is set outright.
            if self.has_class("-fitted"):
                self.styles.height = max(1, len(lines))

    def render(self) -> Content:
        return Content("\n").join(self.lines)
