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


def inside(folder: Path, relative: str) -> Path:
    """Spelt as on the drive for as far as it exists, so that making the rest never makes a twin."""
    for part in filter(None, re.split(r"[\\/]", relative)):
        spellings = () if os.path.lexists(folder / part) else children(folder)
        folder = next((child for child in spellings if child.name.lower() == part.lower()), folder / part)
    return folder


def written(path: Path) -> float | None:
    """One look, because a file is briefly absent while Windows replaces it."""
    try:
        return path.stat().st_mtime
    except OSError:
        return None
