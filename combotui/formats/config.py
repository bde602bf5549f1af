"""config.toml: the player's settings."""

import os
from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field

from combotui.formats.assumptions import SWITCHES, Assumptions, Setting
from combotui.formats.base import Name, nearest, read_toml
from combotui.formats.effects import Strict


def _folder_name(text: str) -> str:
    if any(letter < " " for letter in text):
        raise ValueError("a backslash in double quotes is an escape; put the folder in single quotes")
    return text


def _switches(settings: object) -> object:
    if not isinstance(settings, dict):
        return settings
    named = {name.lower().replace("-", "_"): on for name, on in settings.items()}
    for name in named.keys() - SWITCHES.keys():
        raise ValueError(f"there is no switch '{name}'; {nearest(name, SWITCHES)}")
    if len(named) < len(settings):
        raise ValueError("a switch is set twice, in two spellings")
    return named


class Config(Strict):
    game: Annotated[str, AfterValidator(_folder_name)] | None = None
    theme: Name = "combotui"
    ascii: bool = False
    frame: bool = False
    reroll_below: Annotated[float, Field(ge=0, le=10)] | None = None
    keys: dict[Name, Name] = Field(default_factory=dict)
    assumptions: Annotated[Assumptions, BeforeValidator(_switches)] = Field(default_factory=Assumptions)

    @property
    def switches(self) -> dict[str, Setting]:
        """Those that the player has set."""
        return self.assumptions.model_dump(exclude_unset=True)


def _folder(usual: Path) -> Path:
    return Path(os.environ.get("COMBOTUI_HOME") or usual)


def config_folder() -> Path:
    return _folder(platformdirs.user_config_path("combotui", appauthor=False))


def data_folder() -> Path:
    return _folder(platformdirs.user_data_path("combotui", appauthor=False))


def read_config() -> Config:
    path = config_folder() / "config.toml"
    return read_toml(Config, path) if path.exists() else Config()
