"""The states named on a command line, each with its rules."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from combotui.formats.base import MAX_BYTES, InputError
from combotui.formats.state import parse_state, read_state
from combotui.live.archive import Snapshot
from combotui.live.health import Health, Monitor
from combotui.live.rulefinder import RuleFinder

STDIN = Path("-")


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Each line as soon as it is whole. Of one past the limit, only enough to refuse it."""
    while line := stream.readline(MAX_BYTES + 1):
        yield line
        while line and not line.endswith(b"\n"):
            line = stream.readline(MAX_BYTES)


def read_states(paths: list[Path], stdin: BinaryIO, finder: RuleFinder) -> Iterator[Snapshot | InputError]:
    """A bad state is yielded as its error, and the rest go on. Bad rules are raised."""
    for path in paths:
        for number, line in enumerate(_lines(stdin), 1) if path == STDIN else [(0, None)]:
            if line is not None and not line.strip():
                continue
            catalog = finder.catalog(path.parent if line is None else None)
            name = str(path) if line is None else f"standard input, line {number} (it takes one state a line)"
            try:
                state = read_state(path) if line is None else parse_state(line, name)
            except InputError as error:
                yield error
            else:
                # A position that was saved under another name is no feed.
                health = Monitor(path, finder.game).look() if path.name.lower() == "state.json" else Health()
                yield Snapshot(catalog, health.marked(state), faults=health.faults)
