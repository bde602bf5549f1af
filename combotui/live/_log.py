"""A small rotating log of what went wrong. Trouble with the log itself is never the player's."""

import logging
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from combotui.formats.base import InputError
from combotui.formats.config import data_folder

MAX_BYTES = 200_000

_log = logging.getLogger("combotui")


def log_path() -> Path:
    return data_folder() / "combotui.log"


class _QuietHandler(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
        return super()._open()

    def handleError(self, record: logging.LogRecord) -> None:
        pass


def start_logging() -> logging.Handler:
    handler = _QuietHandler(log_path(), "a", MAX_BYTES, 1, "utf-8", delay=True, errors="backslashreplace")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(threadName)s: %(message)s"))
    _log.addHandler(handler)
    _log.setLevel(logging.INFO)
    return handler


def report_fault(error: Exception) -> str:
    """Logs an exception that a thread has survived, and words it for the screen."""
    if isinstance(error, InputError):
        _log.warning("%s", error)
        return str(error)
    _log.error("Internal error", exc_info=error)
    return f"internal error: {error!r}. More is in {log_path()}"
