"""Copies the exporter into the game's mod loader, and takes it out again."""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from combotui.exporter import profiles
from combotui.exporter.anycase import children, inside
from combotui.exporter.mod_loaders import DOORSTOP_INI, LOADERS, Loader
from combotui.exporter.remembered import INSTALLS, NAMED_PROFILES, recall, remember
from combotui.exporter.sites import BEPINEX_DOWNLOAD, Site, site_in, sites
from combotui.exporter.steam import EXE, exports_folder
from combotui.formats.base import InputError

BUILT = Path(__file__).parent / "bin"
VERSION = "0.3.1"  # as in core/Exporter.cs
EXPORTS = ("state.json", "rules.json", "cursor.json", "diagnostics.json", "run.txt", "memory.txt", "frame.txt")
_NAME_A_PROFILE = "`combotui install --profile FOLDER`"


def _unzipped_too_deep(game: Path) -> str | None:
    """Windows unzips into a folder that is named after the zip."""
    if site := next(filter(None, (site_in(folder, game) for folder in children(game) if folder.is_dir())), None):
        return f"{site.loader.name} is one folder too deep. Move all that is in {site.root} up beside {EXE}."
    return None


def no_loader(game: Path) -> str:
    if too_deep := _unzipped_too_deep(game):
        return f"{too_deep} Then run `combotui install`."
    if managers := sorted(set(profiles.profiles().values())):
        return (
            f"No profile of {' or '.join(managers)} has a mod loader. Import {BEPINEX_DOWNLOAD} into one, or put its "
            f"files beside {EXE} and start the game from Steam. Then run `combotui install`."
        )
    if inside(game, DOORSTOP_INI).exists() and not inside(game, "BepInEx/core").exists():
        return (
            f"{game} has Doorstop but no BepInEx folder, as a mod manager leaves it. Name the manager's profile with "
            f"{_NAME_A_PROFILE}. If you use no manager, put back the BepInEx folder of {BEPINEX_DOWNLOAD}"
        )
    return (
        f"No mod loader in {game}. Get {BEPINEX_DOWNLOAD} and unzip it into that folder, so that winhttp.dll lies "
        f"beside {EXE}. MelonLoader works too. Then run `combotui install`. If you already keep a loader in another "
        f"folder, name it instead: {_NAME_A_PROFILE}. On Linux or Steam Deck, also set the game's launch option in "
        f"Steam to {LOADERS[0].launch_option}"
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
    if folder.parent == game.absolute() and (too_deep := _unzipped_too_deep(game)):
        raise InputError(too_deep)
    if site := site_in(folder, game, profiles.SOME_MANAGER):
        return [site]
    raise InputError(f"--profile {profile}: no profile of that name or folder has a mod loader.{_listed(found)}")


@contextlib.contextmanager
def _changing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. If the game is running, quit it first.") from error


def _put(site: Site) -> str:
    plugin = site.plugin
    with _changing(plugin):
        plugin.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(BUILT / site.loader.dll, plugin)
    remember(INSTALLS, site.root)
    if site.manager == profiles.SOME_MANAGER:
        remember(NAMED_PROFILES, site.root)
    return f"Installed {plugin}"


def install(game: Path, profile: str | None = None, choose: Callable[[list[Site]], Site] = _refuse_to_choose) -> str:
    """If the loader that was used last has the exporter, all that have it are brought up to date."""
    found = _named(game, profile) if profile else sites(game)
    if not found:
        raise InputError(no_loader(game))
    by_use = sorted(found, key=lambda site: site.last_used)
    chosen = [site for site in by_use if site.plugin.is_file() and not site.is_bepinex_6 and not profile]
    if by_use[-1] not in chosen:
        chosen = found if len(found) == 1 else [choose(found)]
    if chosen[-1].is_bepinex_6:
        raise InputError(f"{chosen[-1].fault} Then run `combotui install`.")
    steps = [chosen[-1].fault, chosen[-1].how_to_start, "Begin a run, and run `combotui`."]
    return "\n".join([*map(_put, chosen), *(f"{n}. {step}" for n, step in enumerate(filter(None, steps), 1))])


def uninstall(game: Path) -> str:
    roots = dict.fromkeys([game, *profiles.profiles(), *recall(INSTALLS)])
    exports = [exports_folder(root) for root in roots]
    ours = [dll for root in roots for loader in LOADERS for end in ("", ".old") for dll in loader.copies(root, end)]
    ours += [folder / (name + end) for folder in exports for name in EXPORTS for end in ("", ".tmp")]
    removed = []
    for path in filter(Path.is_file, ours):
        with _changing(path):
            path.unlink()
        removed.append(f"Removed {path}")
    for folder in exports:
        with contextlib.suppress(OSError):  # it stays if the player keeps anything in it
            folder.rmdir()
    return "\n".join(removed) or f"Nothing of combotui's is in {game}"
