"""A small rotating log of what went wrong. Trouble with the log itself is never the player's."""

import faulthandler
import logging
import os
import sys
import threading
from contextlib import suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from combotui.formats.base import InputError
from combotui.formats.config import data_folder

MAX_BYTES = 200_000

_log = logging.getLogger("combotui")


def log_path() -> Path:
    return data_folder() / "combotui.log"


def crash_path() -> Path:
    """A crash of the interpreter itself is written straight to an open file, which Windows could then not rotate."""
    return data_folder() / "crash.log"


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


def log_crashes() -> None:
    """Whatever ends the program or one of its threads. Each is still printed as well."""
    in_main, in_thread = sys.excepthook, threading.excepthook

    def on_main(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, Exception):
            report_fault(error)
        in_main(kind, error, trace)

    def on_thread(found: threading.ExceptHookArgs) -> None:
        if isinstance(found.exc_value, Exception):
            report_fault(found.exc_value)
        in_thread(found)

    sys.excepthook, threading.excepthook = on_main, on_thread
    with suppress(OSError):
        crash_path().parent.mkdir(parents=True, exist_ok=True)
        faulthandler.enable(os.open(crash_path(), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666))


def report_fault(error: Exception) -> str:
    """Logs an exception, and words it for the screen."""
    if isinstance(error, InputError):
        _log.warning("%s", error)
        return str(error)
    _log.error("Internal error", exc_info=error)
    return f"internal error: {error!r}. More is in {log_path()}"
