"""Textual's driver for Linux and macOS, made to take any bytes and to end when the terminal has gone."""

import codecs
import io
import os
import re
import select
import sys
from contextlib import suppress
from typing import Any

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

_OLD_MOUSE_REPORT = re.compile(rb"\x1b\[M(.)(.)(.)", re.DOTALL)
_BUTTONS, _MOTION_OR_WHEEL, _OFFSET = 3, 32 | 64, 32


def _modern_report(match: re.Match[bytes]) -> bytes:
    """The old one has a raw byte for each number, which past column 95 is not UTF-8."""
    code, x, y = (max(0, part[0] - _OFFSET) for part in match.groups())
    if code & (_BUTTONS | _MOTION_OR_WHEEL) == _BUTTONS:
        return b"\x1b[<%d;%d;%dm" % (code & ~_BUTTONS, x, y)
    return b"\x1b[<%d;%d;%dM" % (code, x, y)


class _Output(io.FileIO):
    """A failed write would end Textual's writer, and the app would then wait on it for ever."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data)
        return len(data)


class TolerantDriver(LinuxDriver):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        assert sys.__stderr__
        raw = _Output(sys.__stderr__.fileno(), "w", closefd=False)
        self._file = io.TextIOWrapper(io.BufferedWriter(raw), sys.__stderr__.encoding, sys.__stderr__.errors)

    def _read(self) -> bytes:
        with suppress(OSError):
            return os.read(self.fileno, 4096)
        return b""

    def run_input_thread(self) -> None:
        parser, decode = XTermParser(), codecs.getincrementaldecoder("utf-8")("replace").decode
        while not self.exit_event.is_set():
            text = ""
            if select.select([self.fileno], [], [], 0.1)[0]:
                if not (data := self._read()):
                    self._loop.call_soon_threadsafe(self._app.exit)
                    return
                text = decode(_OLD_MOUSE_REPORT.sub(_modern_report, data))
            for message in (*(parser.feed(text) if text else ()), *parser.tick()):
                self.process_message(message)
