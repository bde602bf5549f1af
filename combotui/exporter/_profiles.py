"""The profiles of mod managers, each of which has a loader and plugins of its own."""

from contextlib import suppress
from pathlib import Path

import platformdirs

from combotui.exporter._anycase import children, inside
from combotui.formats.config import data_folder

_MANAGERS = {
    "r2modmanPlus-local": "r2modman",
    "Thunderstore Mod Manager/DataFolder": "Thunderstore Mod Manager",
    "com.kesomannen.gale": "Gale",
}
SOME_MANAGER = "your mod manager"


def _app_folders() -> list[Path]:
    usual = platformdirs.user_config_path(roaming=True), platformdirs.user_data_path(roaming=True)
    flatpaks = (app / folder for app in children(Path.home() / ".var/app") for folder in ("config", "data"))
    return [*usual, *flatpaks]


def _named_list() -> Path:
    return data_folder() / "profiles.txt"


def _named() -> list[Path]:
    with suppress(OSError):
        return [Path(line) for line in _named_list().read_text("utf-8-sig", "surrogateescape").splitlines() if line]
    return []


def profiles() -> dict[Path, str]:
    """Each with its manager's name."""
    found = {
        profile: manager
        for base in _app_folders()
        for folder, manager in _MANAGERS.items()
        for profile in children(inside(base, f"{folder}/Combolands/profiles"))
    }
    found |= {profile: SOME_MANAGER for profile in _named() if profile not in found}
    return {profile: manager for profile, manager in found.items() if profile.is_dir()}


def remember(profile: Path) -> None:
    """One that no search would find, so that `doctor` and `uninstall` know it."""
    if profile not in profiles():
        data_folder().mkdir(parents=True, exist_ok=True)
        _named_list().write_text("".join(f"{path}\n" for path in (*_named(), profile)), "utf-8", "surrogateescape")
