"""The loader in the game's own folder, from before profiles."""

from pathlib import Path

from combotui.exporter._loaders import Loader
from combotui.exporter._sites import site_in


def find_loader(game: Path) -> Loader | None:
    site = site_in(game, game)
    return site.loader if site and not site.is_bepinex_6 else None
