"""config.toml: the player's settings."""

import os
from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import Field

from combotui.formats.base import Name, read_toml
from combotui.formats.effects import Strict


class Config(Strict):
    game: Annotated[str, Field(pattern=r"^[^\x00-\x1f]*$")] | None = None
    theme: Name = "combotui"
    ascii: bool = False
    reroll_below: Annotated[float, Field(ge=0, le=10)] | None = None
    keys: dict[Name, Name] = Field(default_factory=dict)


def _folder(usual: Path) -> Path:
    return Path(os.environ.get("COMBOTUI_HOME") or usual)


def config_folder() -> Path:
    return _folder(platformdirs.user_config_path("combotui", appauthor=False))


def data_folder() -> Path:
    return _folder(platformdirs.user_data_path("combotui", appauthor=False))


def read_config() -> Config:
    path = config_folder() / "config.toml"
    return read_toml(Config, path) if path.exists() else Config()
