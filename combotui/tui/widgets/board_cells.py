"""What is drawn on each tile of the board."""

from functools import cache
from typing import NamedTuple

import numpy as np
from textual.color import Color

from combotui.catalog.catalog import Catalog, Entry
from combotui.formats.state import Spot
from combotui.tui import palette
from combotui.tui.view import View


class Cell(NamedTuple):
    glyph: str  # two cells wide
    ink: str
    ground: str
    flags: str = ""
    name: str = ""  # of what stands there; zoomed in, it and `mark` take the glyph's place
    mark: str = ""


@cache
def _lit(colour: str, share: float = 0.13) -> str:
    return Color.parse(colour).blend(Color(255, 255, 255), share).hex


def chequered(cell: Cell, light: bool) -> Cell:
    """For a large tile, whose edges have to show, and which an underline would cut in two."""
    return cell._replace(ground=_lit(cell.ground, 0.05 * light), flags=cell.flags.replace("underline", ""))


def _building_cell(entry: Entry, ground: str) -> Cell:
    ink = palette.ink(entry)
    if entry.guild is None and ink != palette.HAZARD:
        return Cell(entry.glyph, ink, ground, name=entry.label)
    return Cell(entry.glyph, ink, palette.BUILDING_GROUND, "bold", entry.label)


def heat_scale(view: View) -> tuple[np.ndarray, float, float] | None:
    """The figures on the heat map, and the bounds of its ramp. What nearly every legal tile gets is not coloured."""
    if view.heat is None:
        return None
    figures = view.heat.value if view.map_kind == "value" else view.heat.weekly
    legal = figures[~np.isnan(figures)]
    on_buildings = view.option is not None and view.option.group not in (None, "blueprint")
    floor = max(0.0, float(np.quantile(legal, 0.25))) if len(legal) and not on_buildings else 0.0
    return figures, floor, float(legal.max(initial=0))


def _marked(under: Cell, mark: str, ink: str, ground: str, flags: str = "bold") -> Cell:
    """A building keeps its first letter."""
    glyph = f"{mark}{under.glyph}"[:2] if under.name else f"{mark:<2}"
    return Cell(glyph, ink, ground, flags, under.name, mark)


def _warmed(under: Cell, glyph: str, ink: str, ground: str) -> Cell:
    if not under.name:
        return Cell(glyph, ink, ground)
    return Cell(under.glyph[0] + glyph.strip()[0], palette.CURSOR, ground, "bold", under.name, glyph.strip()[0])


def _point_at(rows: list[list[Cell]], spot: Spot) -> None:
    """Its row and column are lit, to lead the eye in from any edge, and arrows stand where they hide nothing."""
    x, y = spot
    for i, j in [(i, y) for i in range(len(rows[y]))] + [(x, j) for j in range(len(rows))]:
        rows[j][i] = rows[j][i]._replace(ground=_lit(rows[j][i].ground, 0.1))
    for i, arrow in (x - 1, ">>"), (x + 1, "<<"):
        if 0 <= i < len(rows[y]) and not rows[y][i].name:
            rows[y][i] = Cell(arrow, palette.FIRST_MARK, rows[y][i].ground, "bold")


def ground_cells(view: View, catalog: Catalog) -> list[list[Cell]]:
    """All but what follows the cursor."""
    assert view.state
    board = view.state.board
    numbers = {number for row in board.terrain for number in row}
    looks = {n: Cell(*palette.TERRAIN.get(catalog.terrain_name(n), palette.OTHER_TERRAIN)) for n in numbers}
    rows = [[looks[number] for number in row] for row in board.terrain]
    for x, y in board.blocked:
        rows[y][x] = Cell("  ", palette.BLOCKED, palette.BLOCKED)
    look_of = cache(lambda tag, terrain: _building_cell(catalog[tag], looks[terrain].ground))
    for building in board.buildings:
        rows[building.y][building.x] = look_of(building.tag, board.terrain[building.y][building.x])
    if scale := heat_scale(view):
        figures, floor, top = scale
        for y, x in np.argwhere(figures > floor + 1e-6).tolist():
            level = int((figures[y, x] - floor) / (top - floor) * len(palette.HEAT) - 1e-9)
            rows[y][x] = _warmed(rows[y][x], *palette.HEAT[level])
        for y, x in np.argwhere(figures < -1e-6).tolist():
            rows[y][x] = _warmed(rows[y][x], *palette.HARM)
    if marks := view.marks:
        _point_at(rows, marks[0])
    for x, y in filter(None, [view.kept_tile]):
        rows[y][x] = rows[y][x]._replace(glyph="<>", ink=palette.MOUSE, flags="bold", mark="<>")
    for x, y in view.trial_spots:
        glyph = rows[y][x].glyph[0] + "?" if rows[y][x].name else "x?"
        rows[y][x] = Cell(glyph, palette.INK, palette.TRIAL, "bold italic", rows[y][x].name, "?")
    for x, y in filter(None, [view.second_tile]):
        rows[y][x] = _marked(rows[y][x], ">1", palette.INK, palette.OTHER_MARK)
    for x, y in view.shown_mistake.played_tiles if view.shown_mistake else ():
        rows[y][x] = _marked(rows[y][x], "XX", palette.INK, palette.PLAYED)
    for number, (x, y) in enumerate(marks, 1):
        rows[y][x] = _marked(
            rows[y][x], str(number), palette.INK, palette.FIRST_MARK if number == 1 else palette.OTHER_MARK
        )
    return rows


def highlights(view: View, ground: list[list[Cell]]) -> dict[int, dict[int, Cell]]:
    """The cursor and what it reaches, by row and column."""
    rows: dict[int, dict[int, Cell]] = {}

    def restyle(spot: Spot, **changes: str) -> None:
        x, y = spot
        if 0 <= y < len(ground) and 0 <= x < len(ground[y]):
            rows.setdefault(y, {})[x] = ground[y][x]._replace(**changes)

    if view.why and not view.hidden:
        for x, y in (spot for spot in view.why.reach if not ground[spot[1]][spot[0]].mark):
            cell = ground[y][x]
            # Bare ground gets a tick, so that the reach shows with no colour at all.
            glyph = "'" + cell.glyph[1] if cell.glyph[0] in " .,~" else cell.glyph
            restyle((x, y), glyph=glyph, ink=_lit(cell.ink), ground=_lit(cell.ground))
        for spot in view.why.paying - {*view.marks} - view.trial_spots:
            restyle(spot, ink=palette.CURSOR, ground=palette.PAYING, flags="bold underline")
    if view.mouse:
        restyle(view.mouse, glyph="()", ink=palette.INK, ground=palette.MOUSE, flags="bold", mark="()")
    under = ground[view.cursor[1]][view.cursor[0]]
    glyph = under.glyph.replace(" ", "<") if under.name or under.mark else "[]"
    bright = under.ground if under.ground in (palette.FIRST_MARK, palette.PLAYED) else palette.CURSOR
    restyle(view.cursor, glyph=glyph, ink=bright, ground=palette.INK, flags="bold reverse")
    return rows
