"""Waiting on an app that runs without a terminal, for the benchmark, the screenshots and the tests."""

import asyncio
import time
from collections.abc import Callable

from textual.pilot import Pilot

from combotui.tui.app import ComboApp

# Long enough for a clone to compile the engine on a slow machine.
TIMEOUT_SECONDS = 120


async def until(condition: Callable[[], object], timeout: float = TIMEOUT_SECONDS) -> None:
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the screen never reached the expected state")
        await asyncio.sleep(0.002)


async def settle(pilot: Pilot[None]) -> None:
    """Returns once everything that has been asked for is on screen."""
    app = pilot.app
    assert isinstance(app, ComboApp)
    for _ in range(3):  # an answer can lead to a further question
        await until(lambda: app.main is None or (app.main.is_mounted and app.main.settled))
        await pilot.pause()
