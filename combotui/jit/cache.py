"""The libraries that a clone has compiled, each named for what it was compiled from and for its own checksum.

Whatever is wrong with the cache, it costs a compile and nothing more.
"""

import ctypes
import logging
import os
import tempfile
import time
import zlib
from contextlib import suppress
from pathlib import Path

import platformdirs

from combotui.formats.config import data_folder

UNUSED_DAYS = 30

_log = logging.getLogger(__name__)


def roots() -> list[Path]:
    """The second is for when the first cannot be written."""
    usual = os.environ.get("COMBOTUI_CACHE") or platformdirs.user_cache_path("combotui", appauthor=False)
    return [Path(usual), data_folder() / "cache"]


def _name(key: str, code: bytes) -> str:
    return f"{key}-{zlib.crc32(code):08x}.engine"


def load(key: str) -> ctypes.CDLL | None:
    for path in (path for root in roots() for path in root.glob(f"{key}-*.engine")):
        with suppress(OSError):
            os.utime(path)
        try:
            if path.name == _name(key, path.read_bytes()):  # damaged machine code must not run
                return ctypes.CDLL(str(path))
        except OSError as error:
            _log.warning("The cached %s cannot be loaded: %s", path, error)
    return None


def store(key: str, code: bytes) -> ctypes.CDLL:
    """The last resort is a temporary folder, since a library can be loaded only from a file."""
    for root in roots():
        draft = root / f"{key}.{os.getpid()}"
        try:
            root.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(code)
            _delete_unused(root)
            return ctypes.CDLL(str(draft.replace(root / _name(key, code))))
        except OSError as error:
            _log.warning("The cache in %s cannot be used: %s", root, error)
            with suppress(OSError):
                draft.unlink()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (path := Path(folder, _name(key, code))).write_bytes(code)
        return ctypes.CDLL(str(path))


def _delete_unused(root: Path) -> None:
    for path in root.glob("*.engine"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > UNUSED_DAYS * 86400:
                path.unlink()
