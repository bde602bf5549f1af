"""Colours and glyphs. Heat runs from dark to light, which reads the same to colour-blind eyes, and every level
also has its own glyph."""

import re
import unicodedata
from functools import lru_cache

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from combotui.catalog.catalog import Entry
from combotui.text import wording

THEME = Theme(
    name="combotui",
    primary="#6cb6ff",
    secondary="#8b98a9",
    accent="#ffd166",
    success="#7fdbca",
    warning="#ffb454",
    error="#ff8a80",
    foreground="#dde3ea",
    background="#0f141a",
    surface="#161d26",
    panel="#1f2935",
    dark=True,
)
# Text uses these names, which other themes darken or lighten until they can be read. Ours need no change.
THEME.variables |= {
    f"text-{name}": getattr(THEME, name) for name in ("primary", "accent", "success", "warning", "error")
}

# Glyph, its colour, and the ground's.
TERRAIN = {
    "Grass": (". ", "#263a2b", "#18241b"),
    "Sand": (", ", "#443d2a", "#2a261b"),
    "Shore": ("~ ", "#244352", "#152a35"),
    "Ocean": ("~~", "#16293f", "#0f1b2b"),
}
OTHER_TERRAIN = ("_ ", "#4a4a4a", "#242424")
BLOCKED = "#0c1118"

GUILDS = {
    "Agricultural": "#c3e88d",
    "Industrial": "#f5a97f",
    "Martial": "#ff8f9c",
    "Commercial": "#ffe08a",
    "Civic": "#9cc7ff",
    "Arcane": "#d5a8ff",
    "Marine": "#7fe3f0",
    "Frontier": "#e6c9a0",
    "Rogues": "#f4b8e4",
    "Neutral": "#d7dce2",
}
BUILDING_GROUND = "#0b0f14"
SCENERY = {"^^": "#4fae63", "**": "#e58fc0", '""': "#9ccf7a", "%%": "#c58ae0", "><": "#6fb7e0"}
OTHER_SCENERY = "#9aa3ad"
HAZARD = "#ff6b6b"

# Glyph, its colour, and the ground's, from the least to the most.
HEAT = [
    (" :", "#5a63a0", "#272c4d"),
    (" +", "#8a78c4", "#42386a"),
    (" *", "#c58bb8", "#71456f"),
    (" #", "#f0a58c", "#a5584f"),
]
HARM = ("--", "#ff8a80", "#3d1f24")
FIRST_MARK, OTHER_MARK, INK = "#ffe033", "#a39a78", "#10141a"
TRIAL = "#ff8ae2"
PLAYED = "#ff6b6b"
PAYING = "#2f7d6d"
CURSOR = "#ffffff"
MOUSE = "#56d4ff"


def ink(entry: Entry) -> str:
    if entry.row.find("widen") or entry.basis == "missing":
        return HAZARD
    return GUILDS[entry.guild] if entry.guild else SCENERY.get(entry.glyph, OTHER_SCENERY)


def letters(entry: Entry) -> str:
    """The style of a building's letters away from the board. They keep their dark ground, whatever the theme."""
    return f"bold {ink(entry)} on {BUILDING_GROUND}"


@lru_cache(maxsize=1024)
def _plain_symbol(symbol: str) -> str:
    """For those that Textual and Rich draw. Letters come from the player's files, and stay."""
    name = unicodedata.name(symbol, "")
    if unicodedata.category(symbol)[0] in "LMN":
        return symbol
    if name.startswith("BOX DRAWINGS"):
        return "+" if " AND " in name or "ARC" in name else "-" if "HORIZONTAL" in name else "|"
    side = "|" if name.startswith(("LEFT", "RIGHT")) else "-" if name.startswith(("UPPER", "LOWER")) else "#"
    return (side if "BLOCK" in name else " " if symbol.isspace() else "*").ljust(cell_len(symbol))[: cell_len(symbol)]


def _plain(text: str) -> str:
    return re.sub(r"[^\x00-\x7f]", lambda found: _plain_symbol(found[0]), wording.plain(text))


class PlainGlyphs(LineFilter):
    """For consoles whose font lacks block glyphs, or draws them two cells wide."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(_plain(text), style, control) for text, style, control in segments]


@lru_cache(maxsize=4096)
def _legible(style: Style, system: ColorSystem) -> Style:
    if style.color is None or style.bgcolor is None:
        return style
    ground, ink = style.bgcolor.downgrade(system), Color.from_rich_color(style.color)
    away = Color(*ground.get_truecolor()).get_contrast_text(1)
    inks = (ink.blend(away, step / 10).rich_color.downgrade(system) for step in range(11))
    return style + Style(color=next((one for one in inks if one.number != ground.number), away.rich_color))


class FewColours(LineFilter):
    """Where the terminal would round an ink to its own ground, it gets the nearest that shows."""

    def __init__(self, system: ColorSystem) -> None:
        super().__init__()
        self._system = system

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and _legible(style, self._system), control) for text, style, control in segments]
