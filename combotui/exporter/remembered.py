"""Lists of folders that no search would find again, one a line."""

from contextlib import suppress
from pathlib import Path

from combotui.formats.config import data_folder

NAMED_PROFILES, INSTALLS = "profiles.txt", "installs.txt"


def recall(name: str) -> list[Path]:
    with suppress(OSError):
        lines = (data_folder() / name).read_text("utf-8-sig", "surrogateescape").splitlines()
        return [Path(line.strip()) for line in lines if line.strip()]
    return []


def remember(name: str, folder: Path) -> None:
    """An install is not held up by a list that cannot be written."""
    folders = dict.fromkeys([*recall(name), folder.absolute()])
    with suppress(OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        (data_folder() / name).write_text("".join(f"{path}\n" for path in folders), "utf-8", "surrogateescape")
