"""Copies the exporter into the game's mod loader, and takes it out again."""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from combotui.exporter import _profiles
from combotui.exporter._anycase import inside
from combotui.exporter._loaders import LOADERS, Loader
from combotui.exporter._sites import BEPINEX_DOWNLOAD, Site, site_in, sites
from combotui.exporter._steam import exports_folder
from combotui.exporter._switches import DOORSTOP_INI
from combotui.formats.base import InputError

BUILT = Path(__file__).parent / "bin"
EXPORTS = ("state.json", "rules.json", "cursor.json", "diagnostics.json", "run.txt", "frame.txt")
_NAME_A_PROFILE = "`combotui install --profile FOLDER`"


def no_loader(game: Path) -> str:
    if managers := sorted(set(_profiles.profiles().values())):
        return (
            f"No profile of {' or '.join(managers)} has a mod loader. Install BepInExPack, version 5, there. "
            "Then run `combotui install`."
        )
    if inside(game, DOORSTOP_INI).exists():
        return (
            f"{game} has Doorstop but no BepInEx folder, as a mod manager leaves it. Name the manager's profile with "
            f"{_NAME_A_PROFILE}. If you use no manager, put back the BepInEx folder of {BEPINEX_DOWNLOAD}"
        )
    return (
        f"No mod loader in {game}. With a mod manager, name its profile: {_NAME_A_PROFILE}. Otherwise get "
        f"{BEPINEX_DOWNLOAD} and unzip it into that folder, so that winhttp.dll lies beside Combolands.exe. "
        f"MelonLoader works too. On Linux or Steam Deck, also set the game's launch option in Steam to "
        f"{LOADERS[0].launch_option} Then run `combotui install`."
    )


def is_current(loader: Loader, game: Path) -> bool:
    return loader.plugin(game).read_bytes() == (BUILT / loader.dll).read_bytes()


def _listed(found: list[Site]) -> str:
    return "".join(f"\n  {site.name}: {site.loader.name} in {site.root}" for site in found)


def _refuse_to_choose(found: list[Site]) -> Site:
    raise InputError(f"There are several loaders. Choose with --profile and its name or folder:{_listed(found)}")


def _named(game: Path, profile: str) -> list[Site]:
    folder, found = Path(os.path.abspath(os.path.expanduser(profile.strip('"')))), sites(game)
    if matching := [site for site in found if site.name.lower() == profile.lower() or site.root == folder]:
        return matching
    if site := site_in(folder, game, _profiles.SOME_MANAGER):
        return [site]
    raise InputError(f"--profile {profile}: no profile of that name or folder has a mod loader.{_listed(found)}")


def _put(site: Site) -> str:
    if site.is_bepinex_6:
        raise InputError(f"{site.fault} Then run `combotui install`.")
    if site.root != site.game:
        _profiles.remember(site.root)
    try:
        site.plugin.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(BUILT / site.loader.dll, site.plugin)
    except OSError as error:
        raise InputError(f"{site.plugin}: {error.strerror}. If the game is running, quit it first.") from error
    return "\n".join(filter(None, [f"Installed {site.plugin}", site.fault]))


def install(game: Path, profile: str | None = None, choose: Callable[[list[Site]], Site] = _refuse_to_choose) -> str:
    """With several loaders and no `profile`, those that have the exporter are brought up to date."""
    found = _named(game, profile) if profile else sites(game)
    if not found:
        raise InputError(no_loader(game))
    having = [] if profile else [site for site in found if site.plugin.is_file()]
    chosen = having or (found if len(found) == 1 else [choose(found)])
    return "\n".join([*map(_put, chosen), chosen[0].how_to_start, "Begin a run, and run `combotui`."])


def _plugins(root: Path) -> Iterable[Path]:
    """Managers and players move plugins into folders, and switch them off by a further ending."""
    for loader in LOADERS:
        names = loader.dll.lower(), f"{loader.dll.lower()}.old"
        yield from (path for path in inside(root, loader.plugins).rglob("*") if path.name.lower() in names)


def uninstall(game: Path) -> str:
    exports = exports_folder(game)
    ours = [plugin for root in (game, *_profiles.profiles()) for plugin in _plugins(root)]
    ours += [exports / (name + end) for name in EXPORTS for end in ("", ".tmp")]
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
