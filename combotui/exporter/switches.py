"""The files that turn a loader on and say what it starts, read as the loaders' own sources read them."""

import configparser
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from combotui.exporter.anycase import inside
from combotui.exporter.mod_loaders import DOORSTOP_INI, mentions
from combotui.formats.base import InputError, read_bytes

MELON_CFG = "UserData/Loader.cfg"
# By Doorstop's version: its section, and its key for the target.
_DIALECTS = {4: ("General", "target_assembly"), 3: ("UnityDoorstop", "targetAssembly")}


def _read_ini(path: Path) -> dict[str, dict[str, str]]:
    """Windows ignores letter case, indents, quotes, and lines that it cannot read."""
    parser = configparser.ConfigParser(strict=False, interpolation=None, delimiters="=", default_section="")
    with suppress(InputError, configparser.Error):
        lines = read_bytes(path).decode("utf-8-sig", "replace").splitlines()
        parser.read_file(["[ ]", *map(str.strip, lines)])
    return {name.strip().lower(): {k: v.strip("\"'") for k, v in parser[name].items()} for name in parser.sections()}


@dataclass(frozen=True)
class Doorstop:
    section: str
    target_key: str
    settings: dict[str, str] | None  # None if the file lacks the section that this Doorstop reads
    game: Path

    @property
    def enabled(self) -> bool:
        return (self.settings or {}).get("enabled", "true").lower() == "true"

    @property
    def target_text(self) -> str:
        return (self.settings or {}).get(self.target_key.lower(), "")

    @property
    def target(self) -> Path:
        written = PureWindowsPath(self.target_text)
        # Wine's drive Z is the root.
        start = self.game if not written.anchor else Path(written.anchor if sys.platform == "win32" else "/")
        return inside(start, "/".join(written.parts[bool(written.anchor) :]))


def read_doorstop(game: Path, proxy: Path | None) -> Doorstop:
    ini = _read_ini(inside(game, DOORSTOP_INI))
    known = [version for version, (_, key) in _DIALECTS.items() if proxy and mentions(proxy, key)]
    by_file = [version for version, (section, _) in _DIALECTS.items() if section.lower() in ini]
    section, key = _DIALECTS[(known or by_file or [4])[0]]
    return Doorstop(section, key, ini.get(section.lower()), game)


def melon_is_off(root: Path) -> bool:
    return _read_ini(inside(root, MELON_CFG)).get("loader", {}).get("disable", "").lower().startswith("true")
