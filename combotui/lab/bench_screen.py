"""Times the real app, headless, in a process of its own: `python -m combotui.lab.bench_screen STATE REPEATS`.

Prints seconds as JSON. Start-up is measured from BENCH_STARTED, the wall time at which the parent launched it.
"""

import asyncio
import json
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

from textual import events

from combotui.formats.state import read_state
from combotui.live.recorder import Recorder
from combotui.live.rulefinder import RuleFinder
from combotui.tui.app import ComboApp
from combotui.tui.headless import TIMEOUT_SECONDS, settle
from combotui.tui.view import View
from combotui.tui.workers.feeds import WatchFeed

IDLE_SECONDS = 4
MOVES = 20
# A quick player's pause between two keys.
PAUSE_SECONDS = 0.1


class _TimedApp(ComboApp):
    _awaited: tuple[Callable[[View], object], "asyncio.Future[float]"] | None = None

    def post_display_hook(self) -> None:
        if self._awaited and self.main and not self._awaited[1].done() and self._awaited[0](self.main.view):
            self._awaited[1].set_result(time.time())

    async def painted(self, condition: Callable[[View], object]) -> float:
        """The time of the first frame drawn while the condition holds."""
        self._awaited = condition, asyncio.get_running_loop().create_future()
        return await asyncio.wait_for(self._awaited[1], TIMEOUT_SECONDS)

    async def time_key(self, key: str, changed: Callable[[View], object]) -> float:
        assert self.main
        before, begun = changed(self.main.view), time.time()
        self.post_message(events.Key(key, None))
        return await self.painted(lambda view: changed(view) is not before) - begun

    async def time_state(self, path: Path, score: int) -> float:
        text = read_state(path).with_milestone(score=score).to_json()
        begun = time.time()
        path.write_text(text, encoding="utf-8")
        return (
            await self.painted(lambda view: view.advice and view.state and view.state.milestone.score == score) - begun
        )


def resident_megabytes() -> float | None:
    status = Path("/proc/self/status")
    return int(status.read_text().split("VmRSS:")[1].split()[0]) / 1024 if status.exists() else None


async def measure(path: Path, repeats: int) -> dict[str, float | None]:
    started, times = float(os.environ["BENCH_STARTED"]), defaultdict[str, list[float]](list)
    app = _TimedApp(WatchFeed(path, RuleFinder()), recorder=Recorder(path.parent / "runs"))
    first_frame = asyncio.create_task(app.painted(lambda view: view.state))
    async with app.run_test(size=(120, 30)) as pilot:
        times["board"].append(await first_frame - started)
        if not repeats:
            print(json.dumps({"board": times["board"][0]}), flush=True)
            os._exit(0)  # the engine is still compiling
        times["advice"].append(await app.painted(lambda view: view.advice) - started)
        for repeat in range(1, repeats + 1):
            await settle(pilot)
            times["first"].append(await app.time_state(path, 2 * repeat))
            await asyncio.sleep(2 * PAUSE_SECONDS)
            times["interrupting"].append(await app.time_state(path, 2 * repeat + 1))
            begun = time.time() - times["interrupting"][-1]
            times["refined"].append(await app.painted(lambda view: view.advice and not view.advice.provisional) - begun)
            await settle(pilot)
            for move in range(MOVES):
                times["cursor"].append(await app.time_key("left" if move < MOVES / 2 else "right", lambda d: d.cursor))
                await asyncio.sleep(PAUSE_SECONDS)
            for card in "123":
                await pilot.press(card)
                await settle(pilot)
                times["what-if"].append(await app.time_key("enter", lambda view: view.heat))
                await settle(pilot)
                await pilot.press("escape")
                await settle(pilot)
        begun = time.process_time()
        await asyncio.sleep(IDLE_SECONDS)
        times["idle"].append((time.process_time() - begun) / IDLE_SECONDS)
        return {name: median(seconds) for name, seconds in times.items()} | {"memory": resident_megabytes()}


if __name__ == "__main__":
    print(json.dumps(asyncio.run(measure(Path(sys.argv[1]), int(sys.argv[2])))))
