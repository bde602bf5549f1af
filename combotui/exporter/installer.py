"""Copies the exporter into the game's mod loader, and takes it out again."""

import contextlib
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from combotui.exporter._steam import exports_folder
from combotui.formats.base import InputError

BUILT = Path(__file__).parent / "bin"
EXPORTS = ("state.json", "rules.json", "cursor.json", "diagnostics.json", "run.txt", "frame.txt")


@dataclass(frozen=True)
class Loader:
    name: str
    sign: str  # a path that only this loader has
    plugins: str
    dll: str
    proxy: str  # the library beside the game's exe through which it starts
    log: str
    if_silent: str = ""  # what to try when it loads a plugin but never calls it

    def plugin(self, game: Path) -> Path:
        return game / self.plugins / self.dll

    @property
    def launch_option(self) -> str:
        return f'WINEDLLOVERRIDES="{self.proxy}=n,b" %command%'


LOADERS = (
    Loader(
        "BepInEx 5",
        "BepInEx/core/BepInEx.dll",
        "BepInEx/plugins",
        "Combotui.BepInEx.dll",
        "winhttp",
        "BepInEx/LogOutput.log",
        "set HideManagerGameObject = true in BepInEx/config/BepInEx.cfg",
    ),
    Loader("MelonLoader", "MelonLoader", "Mods", "Combotui.MelonLoader.dll", "version", "MelonLoader/Latest.log"),
)


def find_loader(game: Path) -> Loader | None:
    """Of two loaders, the one whose proxy library is in place is the one that runs."""
    present = [loader for loader in LOADERS if (game / loader.sign).exists()]
    return max(present, key=lambda loader: (game / f"{loader.proxy}.dll").exists(), default=None)


def no_loader(game: Path) -> str:
    wrong = (
        "BepInEx 6 is there, but the exporter needs 5. " if (game / "BepInEx/core/BepInEx.Core.dll").exists() else ""
    )
    return (
        f"No mod loader in {game}. {wrong}Get BepInEx 5 for Windows x64 from "
        "https://github.com/BepInEx/BepInEx/releases "
        "and unzip it into that folder, so that winhttp.dll lies beside Combolands.exe. MelonLoader works too. "
        f"On Linux or Steam Deck, also set the game's launch option in Steam to {LOADERS[0].launch_option} "
        "Then run `combotui install`."
    )


def is_current(loader: Loader, game: Path) -> bool:
    return loader.plugin(game).read_bytes() == (BUILT / loader.dll).read_bytes()


def install(game: Path) -> str:
    loader = find_loader(game)
    if loader is None:
        raise InputError(no_loader(game))
    try:
        loader.plugin(game).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(BUILT / loader.dll, loader.plugin(game))
    except OSError as error:
        raise InputError(f"{loader.plugin(game)}: {error.strerror}. If the game is running, quit it first.") from error
    proton = (
        ""
        if sys.platform == "win32"
        else f"Under Proton, {loader.name} needs the launch option {loader.launch_option}\n"
    )
    return f"Installed {loader.plugin(game)}\n{proton}Start the game, begin a run, and run `combotui`."


def uninstall(game: Path) -> str:
    exports = exports_folder(game)
    ours = [loader.plugin(game) for loader in LOADERS] + [
        exports / (name + end) for name in EXPORTS for end in ("", ".tmp")
    ]
    removed = []
    for path in filter(Path.is_file, ours):
        try:
            path.unlink()
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. If the game is running, quit it first.") from error
        removed.append(f"Removed {path}")
    with contextlib.suppress(OSError):  # it stays if the player keeps anything in it
        exports.rmdir()
    return "\n".join(removed) or f"Nothing of combotui's is in {game}"
