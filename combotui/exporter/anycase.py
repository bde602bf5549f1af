"""Paths as Windows and Proton see them: letter case does not count, even on a drive where it does."""

import os
import re
from pathlib import Path


def children(folder: Path) -> list[Path]:
    """None, if it cannot be listed."""
    try:
        return sorted(folder.iterdir())
    except (OSError, ValueError):
        return []


def _named(folder: Path, name: str) -> list[Path]:
    twins = [child for child in children(folder) if child.name != name and child.name.lower() == name.lower()]
    is_there = os.path.lexists(folder / name)
    return [folder / name] * is_there + twins


def spellings(folder: Path, relative: str) -> list[Path]:
    """Each that exists. With none, it is spelt as on the drive for as far as it exists, so that no twin is made."""
    found = [folder]
    for part in filter(None, re.split(r"[\\/]", relative)):
        found = [child for parent in found for child in _named(parent, part)] or [found[0] / part]
    return found


def inside(folder: Path, relative: str) -> Path:
    return spellings(folder, relative)[0]


def written(path: Path) -> float | None:
    """One look, because a file is briefly absent while Windows replaces it."""
    try:
        return path.stat().st_mtime
    except OSError:
        return None
