"""Compiled entry points on disk, each in a folder named for what it was compiled from.

Whatever is wrong with a cache, it costs a compile and nothing more.
"""

import logging
import os
import shutil
import time
import zlib
from contextlib import suppress
from pathlib import Path

import numba
import platformdirs
from numba.core.caching import IndexDataCacheFile

from combotui.formats.config import data_folder

UNUSED_DAYS = 30
KEY_LENGTH = 16

_log = logging.getLogger(__name__)


def roots() -> list[Path]:
    """The second is for when the first cannot be written."""
    usual = numba.config.CACHE_DIR or platformdirs.user_cache_path("combotui", appauthor=False)
    return [Path(usual), data_folder() / "cache"]


def _file(folder: Path) -> IndexDataCacheFile:
    return IndexDataCacheFile(str(folder), "kernel", source_stamp=None)


def load(key: str) -> bytes | None:
    for folder in filter(os.path.isdir, (root / key for root in roots())):
        try:
            code = zlib.decompress(_file(folder).load(key))  # its checksum keeps damaged machine code from running
        except Exception as error:  # unpickling a damaged file can raise anything
            _log.warning("The cache in %s cannot be read: %r", folder, error)
            continue
        with suppress(OSError):
            os.utime(folder)
        return code
    return None


def holds(key: str) -> bool:
    return any(os.path.isdir(root / key) for root in roots())


def store(key: str, code: bytes) -> None:
    for folder in (root / key for root in roots()):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            _file(folder).flush()  # saving would read a damaged index
            _file(folder).save(key, zlib.compress(code, 1))
            return
        except OSError as error:
            _log.warning("The cache in %s cannot be written: %s", folder, error)
            shutil.rmtree(folder, ignore_errors=True)


def delete_unused() -> None:
    """Takes only what is plainly a cache of ours, 0.1.0's included, because NUMBA_CACHE_DIR may be shared."""
    for root in roots():
        with suppress(OSError):
            for folder in list(root.glob("[0-9a-f]" * KEY_LENGTH)):
                last_used = max(path.stat().st_mtime for path in (folder, *folder.glob("*")))
                if time.time() - last_used > UNUSED_DAYS * 86400 and any(folder.rglob("*.nbi")):
                    shutil.rmtree(folder, ignore_errors=True)
