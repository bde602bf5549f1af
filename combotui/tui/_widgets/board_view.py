"""The board, drawn a line at a time: two cells a tile, with the top row of the map on top."""

from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.color import Color
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from combotui.formats.state import Spot
from combotui.game.catalog import Catalog, Entry
from combotui.tui import palette
from combotui.tui._view import View


class Cell(NamedTuple):
    glyph: str
    ink: str
    ground: str
    flags: str = ""


@cache
def _style(ink: str, ground: str, flags: str) -> Style:
    return Style.parse(f"{flags} {ink} on {ground}")


def _strip(cells: list[Cell]) -> Strip:
    runs = groupby(cells, lambda cell: cell[1:])
    return Strip([Segment("".join(cell.glyph for cell in run), _style(*look)) for look, run in runs], 2 * len(cells))


@cache
def _lit(colour: str) -> str:
    return Color.parse(colour).blend(Color(255, 255, 255), 0.13).hex


def _building_cell(entry: Entry, ground: str) -> Cell:
    ink = palette.ink(entry)
    scenery = entry.guild is None and ink != palette.HAZARD
    return Cell(entry.glyph, ink, ground) if scenery else Cell(entry.glyph, ink, palette.BUILDING_GROUND, "bold")


def heat_scale(view: View) -> tuple[np.ndarray, float, float] | None:
    """The figures on the heat map, and the bounds of its ramp. What nearly every legal tile gets is not coloured."""
    if view.heat is None:
        return None
    figures = view.heat.value if view.map_kind == "value" else view.heat.weekly
    legal = figures[~np.isnan(figures)]
    on_buildings = view.option is not None and view.option.group not in (None, "blueprint")
    floor = max(0.0, float(np.quantile(legal, 0.25))) if len(legal) and not on_buildings else 0.0
    return figures, floor, float(legal.max(initial=0))


def _ground_cells(view: View, catalog: Catalog) -> list[list[Cell]]:
    assert view.state
    board = view.state.board
    numbers = {number for row in board.terrain for number in row}
    looks = {n: Cell(*palette.TERRAIN.get(catalog.terrain_name(n), palette.OTHER_TERRAIN)) for n in numbers}
    rows = [[looks[number] for number in row] for row in board.terrain]
    for x, y in board.blocked:
        rows[y][x] = Cell("  ", palette.BLOCKED, palette.BLOCKED)
    standing = board.standing()
    look_of = cache(lambda tag, terrain: _building_cell(catalog[tag], looks[terrain].ground))
    for (x, y), building in standing.items():
        rows[y][x] = look_of(building.tag, board.terrain[y][x])

    def warm(x: int, y: int, glyph: str, ink: str, ground: str) -> None:
        """A building keeps its first letter."""
        rows[y][x] = (
            Cell(rows[y][x].glyph[0] + glyph.strip()[0], palette.CURSOR, ground, "bold")
            if (x, y) in standing
            else Cell(glyph, ink, ground)
        )

    if scale := heat_scale(view):
        figures, floor, top = scale
        for y, x in np.argwhere(figures > floor + 1e-6).tolist():
            warm(x, y, *palette.HEAT[int((figures[y, x] - floor) / (top - floor) * len(palette.HEAT) - 1e-9)])
        for y, x in np.argwhere(figures < -1e-6).tolist():
            warm(x, y, *palette.HARM)
    for x, y in view.trial_spots:
        glyph = rows[y][x].glyph[0] + "?" if (x, y) in standing else "x?"
        rows[y][x] = Cell(glyph, palette.INK, palette.TRIAL, "bold italic")
    for x, y in filter(None, [view.second_tile]):
        rows[y][x] = Cell(">1", palette.INK, palette.OTHER_MARK, "bold")
    for number, (x, y) in enumerate(view.marks, 1):
        glyph = (
            f"{number}{look_of(standing[x, y].tag, board.terrain[y][x]).glyph}"[:2]
            if (x, y) in standing
            else f"{number:<2}"
        )
        rows[y][x] = Cell(glyph, palette.INK, palette.FIRST_MARK if number == 1 else palette.OTHER_MARK, "bold")
    return rows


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
        self._rows: list[tuple[list[Cell], Strip]] = []

    def show(self) -> None:
        view = self.view
        if view.state is None or view.catalog is None:
            return
        drawn = view.state, view.catalog, view.heat, view.advice, view.option, view.map_kind, view.hidden, view.anchor
        if len(drawn) != len(self._drawn) or any(a is not b for a, b in zip(drawn, self._drawn, strict=True)):
            self._drawn, self._ground = drawn, _ground_cells(view, view.catalog)
        size = Size(2 * view.state.board.width, view.state.board.height)
        if size != self.virtual_size or len(self._rows) != size.height:
            self.virtual_size, self._rows = size, [([], Strip([]))] * size.height
            self.refresh()
        overlay = self._highlights()
        for y, cells in enumerate(self._ground):
            if y in overlay:
                cells = [overlay[y].get(x, cell) for x, cell in enumerate(cells)]
            if cells != self._rows[y][0]:
                self._rows[y] = cells, _strip(cells)
                line = len(self._ground) - 1 - y + self._margin[1] - self.scroll_offset.y
                self.refresh(Region(0, line, self.size.width, 1))
        self.reveal_cursor()

    def reveal_cursor(self) -> None:
        x, y = self.view.cursor
        if self.max_scroll_x or self.max_scroll_y:
            around = Region(2 * x - 6, len(self._ground) - 1 - y - 3, 14, 7).intersection(self.virtual_size.region)
            self.scroll_to_region(around, animate=False, force=True, immediate=True)

    def on_resize(self) -> None:
        self.call_after_refresh(self.reveal_cursor)

    def _highlights(self) -> dict[int, dict[int, Cell]]:
        view, ground = self.view, self._ground
        rows: dict[int, dict[int, Cell]] = {}

        def restyle(spot: Spot, **changes: str) -> None:
            x, y = spot
            if 0 <= y < len(ground) and 0 <= x < len(ground[y]):
                rows.setdefault(y, {})[x] = ground[y][x]._replace(**changes)

        if view.why and not view.hidden:
            for x, y in view.why.reach - {*view.marks}:
                cell = ground[y][x]
                # Bare ground gets a tick, so that the reach shows with no colour at all.
                glyph = "'" + cell.glyph[1] if cell.glyph[0] in " .,~" else cell.glyph
                restyle((x, y), glyph=glyph, ink=_lit(cell.ink), ground=_lit(cell.ground))
            for spot in view.why.paying - {*view.marks} - view.trial_spots:
                restyle(spot, ink=palette.CURSOR, ground=palette.PAYING, flags="bold underline")
        if view.mouse:
            restyle(view.mouse, glyph="()", ink=palette.INK, ground=palette.MOUSE, flags="bold")
        x, y = view.cursor
        under = ground[y][x]
        glyph = under.glyph.replace(" ", "<") if "bold" in under.flags or (x, y) in self._occupied() else "[]"
        restyle(view.cursor, glyph=glyph, ink=palette.CURSOR, ground=palette.INK, flags="bold reverse")
        return rows

    def _occupied(self) -> set[Spot]:
        return {(b.x, b.y) for b in self.view.state.board.buildings} if self.view.state else set()

    @property
    def _margin(self) -> tuple[int, int]:
        """Centres a board that is smaller than its pane."""
        spare = self.size - self.virtual_size
        return max(0, spare.width // 2), max(0, spare.height // 2)

    def render_line(self, y: int) -> Strip:
        (left, top), width = self._margin, self.size.width
        row = len(self._ground) - 1 - (y - top + self.scroll_offset.y)
        if not 0 <= row < len(self._ground):
            return Strip.blank(width, self.rich_style)
        line = Strip.join([Strip.blank(left, self.rich_style), self._rows[row][1]])
        return line.crop_extend(self.scroll_offset.x, self.scroll_offset.x + width, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        left, top = self._margin
        x, line = (event.x - left + self.scroll_offset.x) // 2, event.y - top + self.scroll_offset.y
        if 0 <= line < len(self._ground) and 0 <= x < len(self._ground[0]):
            self.post_message(self.Picked((x, len(self._ground) - 1 - line), event.chain, event.button))
