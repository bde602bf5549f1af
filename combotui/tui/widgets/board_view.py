"""The board, drawn a line at a time, with the top row of the map on top. Tiles are as wide as there is room for."""

import textwrap
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby

from rich.cells import set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from combotui.formats.state import Spot
from combotui.tui.view import View
from combotui.tui.widgets.board_cells import Cell, chequered, ground_cells, highlights

WIDEST_TILE, ZOOMED_TILE = 3, Size(12, 3)


@cache
def _style(ink: str, ground: str, flags: str) -> Style:
    return Style.parse(f"{flags} {ink} on {ground}")


@lru_cache(maxsize=4096)
def _lines(cell: Cell, tile: Size) -> tuple[str, ...]:
    if tile.height > 1:
        text = textwrap.wrap(f"{cell.mark} {cell.name}".strip(), tile.width - 1, max_lines=tile.height, placeholder="…")
        rows = [*([""] * (len(text) < 2)), *(text or [cell.glyph]), "", ""][: tile.height]
        return tuple(set_cell_size(row.center(tile.width - 1), tile.width) for row in rows)
    return (cell.glyph + " " * (tile.width - 2),)


def _strips(cells: list[Cell], tile: Size, row: int) -> list[Strip]:
    if tile.height > 1:
        cells = [chequered(cell, (row + column) % 2 == 1) for column, cell in enumerate(cells)]
    runs = [
        (_style(*look), [_lines(cell, tile) for cell in run]) for look, run in groupby(cells, lambda cell: cell[1:4])
    ]
    return [
        Strip([Segment("".join(lines[n] for lines in run), style) for style, run in runs], tile.width * len(cells))
        for n in range(tile.height)
    ]


class BoardView(ScrollView, can_focus=False):
    @dataclass
    class Picked(Message):
        spot: Spot
        clicks: int
        button: int

    def __init__(self, view: View) -> None:
        super().__init__(id="board")
        self.view = view
        self._drawn: tuple[object, ...] = ()
        self._ground: list[list[Cell]] = []
        self._tile, self._bounds = Size(2, 1), view.bounds
        self._rows: list[tuple[list[Cell], list[Strip]]] = []  # from the top

    def _lay_out(self) -> None:
        (left, bottom), (right, top) = bounds = self.view.bounds
        across, down = right - left + 1, top - bottom + 1
        tile = ZOOMED_TILE if self.view.zoomed else Size(min(WIDEST_TILE, max(2, self.size.width // across)), 1)
        if (tile, bounds, down) != (self._tile, self._bounds, len(self._rows)):
            self._tile, self._bounds, self._rows = tile, bounds, [([], [])] * down
            self.virtual_size = Size(tile.width * across, tile.height * down)
            self.refresh()
            self.call_after_refresh(self.reveal_cursor)

    def on_mount(self) -> None:
        self.view.watch(self._paint)

    def _paint(self) -> None:
        view = self.view
        if view.state is None or view.catalog is None:
            return
        removing = view.following and bool(view.advice and view.advice.first_removal)
        looked_at = (
            view.trials,
            view.early_maps,
            view.option,
            view.map_kind,
            view.hidden,
            view.anchor,
            view.shown_mistake,
            removing,
        )
        drawn = view.state, view.catalog, view.heat, view.advice, *looked_at
        if len(drawn) != len(self._drawn) or any(a is not b for a, b in zip(drawn, self._drawn, strict=True)):
            self._drawn, self._ground = drawn, ground_cells(view, view.catalog)
        self._lay_out()
        overlay, ((left, _), (right, top)), height = highlights(view, self._ground), self._bounds, self._tile.height
        for row, (shown, _) in enumerate(self._rows):
            cells, over = self._ground[top - row][left : right + 1], overlay.get(top - row)
            cells = [over.get(x, cell) for x, cell in enumerate(cells, left)] if over else cells
            if cells != shown:
                self._rows[row] = cells, _strips(cells, self._tile, row)
                self.refresh(Region(0, row * height + self._margin[1] - self.scroll_offset.y, self.size.width, height))
        self.reveal_cursor()

    def reveal_cursor(self) -> None:
        """Zoomed in, it is kept in the middle."""
        (x, y), ((left, _), (_, top)), (width, height) = self.view.cursor, self._bounds, self._tile
        if self.max_scroll_x or self.max_scroll_y:
            here = Region((x - left) * width, (top - y) * height, width, height)
            across, down = ((self.size.width - width) // 2, (self.size.height - height) // 2) if height > 1 else (10, 5)
            around = here.grow((down, across, down, across)).intersection(self.virtual_size.region)
            self.scroll_to_region(around, animate=False, force=True, immediate=True)

    def on_resize(self) -> None:
        self.view.watch(self._paint)
        self.call_after_refresh(self.reveal_cursor)

    @property
    def _margin(self) -> tuple[int, int]:
        """Centres a board that is smaller than its pane."""
        spare = self.size - self.virtual_size
        return max(0, spare.width // 2), max(0, spare.height // 2)

    def render_line(self, y: int) -> Strip:
        (left, top), width = self._margin, self.size.width
        row, within = divmod(y - top + self.scroll_offset.y, self._tile.height)
        if not (0 <= row < len(self._rows) and self._rows[row][1]):
            return Strip.blank(width, self.rich_style)
        line = Strip.join([Strip.blank(left, self.rich_style), self._rows[row][1][within]])
        return line.crop_extend(self.scroll_offset.x, self.scroll_offset.x + width, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        (margin_x, margin_y), ((left, bottom), (right, top)) = self._margin, self._bounds
        x = left + (event.x - margin_x + self.scroll_offset.x) // self._tile.width
        y = top - (event.y - margin_y + self.scroll_offset.y) // self._tile.height
        if self._rows and left <= x <= right and bottom <= y <= top:
            self.post_message(self.Picked((x, y), event.chain, event.button))
