"""Where a loader lives, in the game's folder or in a profile, and what would keep it from running."""

import os
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from combotui.exporter.anycase import children, inside, written
from combotui.exporter.mod_loaders import (
    BEPINEX,
    DOORSTOP_INI,
    LOADERS,
    MELON,
    X64,
    Loader,
    launch_option,
    machine,
    proxy_of,
)
from combotui.exporter.profiles import profiles
from combotui.exporter.steam import EXE
from combotui.exporter.switches import MELON_CFG, melon_is_off, read_doorstop

BEPINEX_DOWNLOAD = "BepInEx 5 for Windows x64 from https://github.com/BepInEx/BepInEx/releases"
_PRELOADER = "BepInEx.Preloader.dll"
_PRELOADERS_OF_6 = {
    "bepinex.unity.mono.preloader.dll",
    "bepinex.preloader.unity.dll",
    "bepinex.unity.il2cpp.dll",
    "bepinex.il2cpp.dll",
}


@dataclass(frozen=True)
class Site:
    loader: Loader
    root: Path  # that holds the loader's folders
    game: Path
    manager: str | None = None

    @property
    def name(self) -> str:
        return self.root.name if self.manager else "game"

    @property
    def label(self) -> str:
        return f"the profile {self.name} of {self.manager}" if self.manager else "the game's folder"

    @property
    def plugin(self) -> Path:
        return self.loader.plugin(self.root)

    @property
    def log(self) -> Path:
        return inside(self.root, self.loader.log)

    @property
    def last_used(self) -> float:
        """When it ran, or was given the exporter."""
        return max(written(self.log) or 0, written(self.plugin) or 0)

    @cached_property
    def proxy(self) -> Path | None:
        """A manager copies its own beside the game at each start."""
        return (proxy_of(self.loader, self.root) if self.manager else None) or proxy_of(self.loader, self.game)

    @property
    def how_to_start(self) -> str:
        if self.manager:
            return f"Start the game modded from {self.manager}, with the profile {self.name}."
        option = launch_option(self.proxy.stem.lower() if self.proxy else self.loader.proxy)
        return "Start the game." if sys.platform == "win32" else f"Start the game, with the launch option {option}"

    @property
    def is_bepinex_6(self) -> bool:
        if self.loader is not BEPINEX:
            return False
        if not self.manager and (doorstop := read_doorstop(self.game, self.proxy)).target_text:
            return doorstop.target.name.lower() in _PRELOADERS_OF_6 or not inside(self.root, BEPINEX.sign).exists()
        core = {file.name.lower() for file in children(inside(self.root, "BepInEx/core"))}
        return bool(core & _PRELOADERS_OF_6) or "bepinex.dll" not in core

    def _get_again(self) -> str:
        if self.manager:
            return f"In {self.manager}, uninstall the loader and install the pack of {self.loader.name} for x64."
        return f"Unzip {BEPINEX_DOWNLOAD if self.loader is BEPINEX else 'MelonLoader for x64'} into {self.game}."

    def _proxy_fault(self) -> str | None:
        if self.proxy is None and inside(self.game, "run_bepinex.sh").exists():
            return f"This is BepInEx for Linux, but the game is a Windows program. {self._get_again()}"
        if self.proxy is None:
            return f"{self.loader.name} lacks its {self.loader.proxy}.dll in {self.label}. {self._get_again()}"
        built, needed = machine(self.proxy), machine(inside(self.game, EXE)) or X64
        if built not in (None, needed):
            return f"{self.proxy.name} is {built}, and the game is {needed}. {self._get_again()}"
        return None

    def _doorstop_fault(self) -> str | None:
        doorstop, ini = read_doorstop(self.game, self.proxy), inside(self.game, DOORSTOP_INI)
        if not ini.exists():
            is_known = self.proxy and machine(self.proxy)
            return f"Doorstop has no {DOORSTOP_INI}, so it is off. {self._get_again()}" if is_known else None
        if doorstop.settings is None:
            return f"This Doorstop reads [{doorstop.section}], which {ini} lacks. {self._get_again()}"
        if not doorstop.enabled:
            return f"Doorstop is switched off. Set enabled = true under [{doorstop.section}] in {ini}."
        if doorstop.target.name.lower() != _PRELOADER.lower() or not doorstop.target.is_file():
            wanted = f"{doorstop.target_key}=BepInEx\\core\\{_PRELOADER}"
            return f"Doorstop's target is {doorstop.target_text or 'empty'}, not this BepInEx. Set {wanted} in {ini}."
        return None

    @cached_property
    def fault(self) -> str | None:
        """The first, with its fix."""
        if self.is_bepinex_6:
            clear = "" if self.manager else f"Delete {inside(self.root, 'BepInEx/core')}. "
            return f"BepInEx 6 is what would run in {self.label}, but the exporter needs 5. {clear}{self._get_again()}"
        if fault := self._proxy_fault():
            return fault
        if self.loader is MELON and melon_is_off(self.root):
            return f"MelonLoader is switched off. Set disable = false in {inside(self.root, MELON_CFG)}."
        if self.loader is not BEPINEX:
            return None
        is_set_up = self.manager or inside(self.game, DOORSTOP_INI).exists()
        if is_set_up and not inside(self.root, f"BepInEx/core/{_PRELOADER}").is_file():
            return f"BepInEx lacks core/{_PRELOADER}. {self._get_again()}"
        # A manager gives Doorstop its switch and target on the command line.
        return None if self.manager else self._doorstop_fault()


def _has(loader: Loader, root: Path) -> bool:
    signs = loader.sign, *["BepInEx/core/BepInEx.Core.dll"] * (loader is BEPINEX)
    return any(inside(root, sign).exists() for sign in signs)


def site_in(root: Path, game: Path, manager: str | None = None) -> Site | None:
    """Of two loaders, the one that can run, or else that ran last."""
    found = [Site(loader, root, game, manager) for loader in LOADERS if _has(loader, root)]
    return max(found, key=lambda s: (s.fault is None, s.proxy is not None, written(s.log) or 0), default=None)


def sites(game: Path) -> list[Site]:
    """The one that ran last is first."""
    doorstop = read_doorstop(game, proxy_of(BEPINEX, game))
    aimed_at = Path(os.path.normpath(doorstop.target / "../../.."))
    known = profiles()
    is_elsewhere = doorstop.target_text and aimed_at not in known and _has(BEPINEX, aimed_at)
    found = [site_in(aimed_at if is_elsewhere else game, game), *(site_in(p, game, m) for p, m in known.items())]
    present = sorted((site for site in found if site), key=lambda site: -(written(site.log) or 0))
    # What is left of a loader in the game's folder is no choice beside a profile that has run since.
    return [s for n, s in enumerate(present) if s.manager or s.proxy or (n == 0 and written(s.log))] or present
