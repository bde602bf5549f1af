"""Writes frame.txt, which asks the exporter to frame the advised tiles in the game."""

import contextlib
import time
import zlib
from collections.abc import Iterable
from pathlib import Path

from combotui.formats.base import InputError, read_bytes
from combotui.formats.state import Spot, State, parse_state

MAX_TILES = 64  # the exporter refuses more


class Marker:
    """Call it from one thread. Trouble with the disk costs only the frame, and the next beat tries again."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / "frame.txt"
        self._tiles: tuple[Spot, ...] = ()
        self._state: State | None = None
        self._checksum: int | None = None
        self._written = self._closed = False

    def show(self, tiles: Iterable[Spot], state: State | None = None) -> None:
        """`state` is the one that the tiles were advised for, as read from state.json. No tiles clears the frame."""
        wanted = tuple(dict.fromkeys(tiles))[:MAX_TILES] if state and state.from_game and not self._closed else ()
        if state is not self._state:
            self._state, self._checksum = state, None
        elif wanted == self._tiles:
            return
        self._tiles = wanted
        self.beat()

    def beat(self) -> None:
        """Call it once a second: the exporter drops a frame that is 4 seconds old."""
        if self._tiles and self._checksum is None:
            self._checksum = self._checksum_if_current()
        with contextlib.suppress(OSError):
            if self._tiles and self._checksum is not None:
                self._write()
            elif self._written:
                self._remove()

    def close(self) -> None:
        self._closed, self._tiles = True, ()
        self.beat()

    def _checksum_if_current(self) -> int | None:
        """The exporter knows a state by its bytes, and the game may have moved on while the advice was worked out."""
        try:
            data = read_bytes(self._folder / "state.json")
            return zlib.crc32(data) if parse_state(data, "state.json") == self._state else None
        except InputError:
            return None

    @property
    def _draft(self) -> Path:
        return self._path.with_name(f"{self._path.name}.tmp")

    def _write(self) -> None:
        tiles = " ".join(f"{x},{y}" for x, y in self._tiles)
        self._written = True
        self._draft.write_bytes(f"1 {self._checksum} {round(time.time())} {tiles} end\n".encode())
        self._draft.replace(self._path)

    def _remove(self) -> None:
        self._path.unlink(missing_ok=True)
        self._draft.unlink(missing_ok=True)
        self._written = False
