"""Colours and glyphs. Heat runs from dark to light, which reads the same to colour-blind eyes, and every level
also has its own glyph."""

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from combotui import wording
from combotui.game.catalog import Entry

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
    "Grass": (". ", "#35503a", "#1a2a1e"),
    "Sand": (", ", "#5c5238", "#332e20"),
    "Shore": ("~ ", "#33596b", "#17303d"),
    "Ocean": ("~~", "#1d3550", "#101f31"),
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
FIRST_MARK, OTHER_MARK, INK = "#ffe066", "#e8d9a8", "#10141a"
TRIAL = "#ff8ae2"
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


class PlainGlyphs(LineFilter):
    """For consoles whose font lacks block glyphs."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(wording.plain(text), style, control) for text, style, control in segments]
