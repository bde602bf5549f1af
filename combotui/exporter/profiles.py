"""The profiles of mod managers, each of which has a loader and plugins of its own."""

from pathlib import Path

import platformdirs

from combotui.exporter.anycase import children, inside
from combotui.exporter.remembered import NAMED_PROFILES, recall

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


def profiles() -> dict[Path, str]:
    """Each with its manager's name."""
    found = {
        profile: manager
        for base in _app_folders()
        for folder, manager in _MANAGERS.items()
        for profile in children(inside(base, f"{folder}/Combolands/profiles"))
    }
    found |= {profile: SOME_MANAGER for profile in recall(NAMED_PROFILES) if profile not in found}
    return {profile: manager for profile, manager in found.items() if profile.is_dir()}
