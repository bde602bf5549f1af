"""Finds the game's folder."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import vdf

from combotui.exporter.anycase import children, inside, written

APP_ID = "4075620"
EXE = "Combolands.exe"
HOW_TO_NAME = "Name the folder with --game, with COMBOLANDS_DIR, or with `game` in config.toml."
_FLATPAK = ".var/app/com.valvesoftware.Steam"
_SNAPS = "snap", ".snap/data"
_HOMES = (
    *(".steam/steam", ".steam/root", ".steam/debian-installation", ".local/share/Steam"),
    *(f"{_FLATPAK}/.local/share/Steam", f"{_FLATPAK}/data/Steam", f"{_FLATPAK}/.steam/steam"),
    *(f"{snap}/steam/common/{steam}" for snap in _SNAPS for steam in (".local/share/Steam", ".steam/steam")),
)
_CARDS = Path("/run/media")
_FULLY_INSTALLED = 4  # a bit of StateFlags


@dataclass(frozen=True)
class Search:
    folder: Path | None
    looked_in: tuple[Path, ...]

    @property
    def failure(self) -> str:
        places = ", ".join(f"{place}{f' (it has no {EXE})' * bool(children(place))}" for place in self.looked_in)
        return f"Combolands was not found. Looked in: {places}. {HOW_TO_NAME}"


def is_game(folder: Path) -> bool:
    return os.path.isfile(inside(folder, EXE))


def exports_folder(game: Path) -> Path:
    """Where our exporter writes."""
    return inside(game, "UserData/combotui")


def mod_dump(game: Path) -> Path:
    return inside(game, "UserData/Combolands/generated/rules.json")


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
    places = *_HOMES, *["Library/Application Support/Steam"] * (sys.platform == "darwin")
    moved = [Path(data) / "Steam"] if (data := os.environ.get("XDG_DATA_HOME")) else []
    # The Deck has mounted its card at both depths, and Steam's list may still have the other.
    cards = [
        mount for top in children(_CARDS) for mount in (top, *children(top)) if inside(mount, "steamapps").exists()
    ]
    return [*(inside(Path.home(), place) for place in places), *moved, *cards]


def _read_vdf(path: Path) -> dict[str, Any]:
    """The one section that a Steam file holds, with its keys in lower case, or nothing if it cannot be read."""
    try:
        section: object = next(iter(vdf.loads(path.read_text("utf-8-sig", "replace")).values()), {})
    except (OSError, SyntaxError, ValueError):
        return {}
    return {key.lower(): value for key, value in section.items()} if isinstance(section, dict) else {}


def _libraries(root: Path) -> list[Path]:
    """First those that Steam lists the game under."""
    lists = (_read_vdf(inside(root, f"{folder}/libraryfolders.vdf")) for folder in ("steamapps", "config"))
    items = (item for listed in lists for key, item in listed.items() if key.isdigit())
    # Older Steam clients list bare paths.
    entries = [{"path": str(root)}, *(item if isinstance(item, dict) else {"path": item} for item in items)]
    paths = [entry.get("path") for entry in sorted(entries, key=lambda entry: APP_ID not in entry.get("apps", ()))]
    return [inside(Path(Path(p).anchor), p.removeprefix(Path(p).anchor)) for p in paths if isinstance(p, str)]


def _number(manifest: dict[str, Any], key: str) -> int:
    return int(text) if (text := str(manifest.get(key))).isdecimal() and len(text) < 20 else 0


def _manifest(library: Path) -> dict[str, Any]:
    return _read_vdf(inside(library, f"steamapps/appmanifest_{APP_ID}.acf"))


def _copies() -> list[Path]:
    """Where Steam has a manifest, only those count: the wholly installed first, and then the latest."""
    libraries = (Path(os.path.realpath(library)) for root in steam_roots() for library in _libraries(root))
    manifests = {library: _manifest(library) for library in libraries}
    ranked = sorted(
        ((library, m) for library, m in manifests.items() if m or not any(manifests.values())),
        key=lambda pair: (-(_number(pair[1], "stateflags") & _FULLY_INSTALLED), -_number(pair[1], "lastupdated")),
    )
    return [inside(library, f"steamapps/common/{m.get('installdir', 'Combolands')}") for library, m in ranked]


def find_game(named: Path | None = None, configured: str | None = None) -> Search:
    """A folder that the player names is the only one tried."""
    if choice := named or os.environ.get("COMBOLANDS_DIR") or configured:
        # Windows shells leave a quote on a folder that ends in a backslash, and in a variable set with quotes.
        path = Path(os.path.expanduser(str(choice).strip('"')))
        candidates = [path.parent if path.name.lower() == EXE.lower() else path]
    else:
        candidates = _copies()
    return Search(next(filter(is_game, candidates), None), tuple(candidates))


def last_played(game: Path) -> float | None:
    """By Steam's manifest, and by Unity's own log, which is written with or without a loader."""
    library = game.absolute().parent.parent.parent
    prefix = inside(library, f"steamapps/compatdata/{APP_ID}/pfx/drive_c/users/steamuser")
    log = inside(
        Path.home() if sys.platform == "win32" else prefix, "AppData/LocalLow/Crux Games/Combolands/Player.log"
    )
    return max(_number(_manifest(library), "lastplayed"), written(log) or 0) or None
