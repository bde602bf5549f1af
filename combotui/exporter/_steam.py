"""Finds the game's folder."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import vdf

APP_ID = "4075620"
HOW_TO_NAME = "Name the folder with --game, with COMBOLANDS_DIR, or with `game` in config.toml."


@dataclass(frozen=True)
class Search:
    folder: Path | None
    looked_in: tuple[Path, ...]

    @property
    def failure(self) -> str:
        return f"Combolands was not found. Looked in: {', '.join(map(str, self.looked_in))}. {HOW_TO_NAME}"


def is_game(folder: Path) -> bool:
    return os.path.isfile(folder / "Combolands.exe") or os.path.isdir(folder / "Combolands_Data")


def exports_folder(game: Path) -> Path:
    """Where our exporter writes."""
    return game / "UserData" / "combotui"


def mod_dump(game: Path) -> Path:
    return game / "UserData" / "Combolands" / "generated" / "rules.json"


def steam_roots() -> list[Path]:
    if sys.platform == "win32":
        import winreg

        roots = [
            Path(root)
            for root in (r"C:\Program Files (x86)\Steam", r"C:\SteamLibrary", r"D:\SteamLibrary", r"D:\Steam")
        ]
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Software\Valve\Steam") as key:
                return [Path(winreg.QueryValueEx(key, "SteamPath")[0]), *roots]
        except OSError:
            return roots
    places = ".steam/steam", ".local/share/Steam", ".var/app/com.valvesoftware.Steam/.local/share/Steam"
    return [
        Path.home() / place for place in (*places, *["Library/Application Support/Steam"] * (sys.platform == "darwin"))
    ]


def _read_vdf(path: Path) -> dict[str, Any]:
    """The one section that a Steam file holds, or nothing if it cannot be read."""
    try:
        section: object = next(iter(vdf.loads(path.read_text("utf-8-sig", "replace")).values()), {})
    except (OSError, SyntaxError):
        return {}
    return section if isinstance(section, dict) else {}


def _libraries(root: Path) -> list[Path]:
    listed = _read_vdf(root / "steamapps" / "libraryfolders.vdf")
    # Older Steam clients list bare paths.
    paths = [item.get("path") if isinstance(item, dict) else item for key, item in listed.items() if key.isdigit()]
    return [root, *(Path(path) for path in paths if isinstance(path, str))]


def find_game(named: Path | None = None, configured: str | None = None) -> Search:
    """A folder that the player names is the only one tried."""
    if choice := named or os.environ.get("COMBOLANDS_DIR") or configured:
        # Windows shells leave a quote on a folder that ends in a backslash, and in a variable set with quotes.
        path = Path(os.path.expanduser(str(choice).strip('"')))
        candidates = [path.parent if path.name.lower() == "combolands.exe" else path]
    else:
        libraries = dict.fromkeys(library for root in steam_roots() for library in _libraries(root))
        manifests = {lib: _read_vdf(lib / "steamapps" / f"appmanifest_{APP_ID}.acf") for lib in libraries}
        candidates = [
            lib / "steamapps" / "common" / str(m.get("installdir", "Combolands")) for lib, m in manifests.items()
        ]
    return Search(next(filter(is_game, candidates), None), tuple(candidates))
