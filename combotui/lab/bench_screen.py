"""Times the real app, headless, in a process of its own: `python -m combotui.lab.bench_screen STATE REPEATS`.

Prints seconds as JSON. Start-up is measured from BENCH_STARTED, the wall time at which the parent launched it.
"""

import asyncio
import json
import os
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from textual import events

import combotui.cli  # noqa: F401  (a real start imports it)
from combotui.formats.state import read_state
from combotui.game.moves import Play
from combotui.live.recorder import Recorder
from combotui.live.rulefinder import RuleFinder
from combotui.tui.app import ComboApp
from combotui.tui.feeds import WatchFeed
from combotui.tui.headless import settle, until

IDLE_SECONDS = 4
MOVES = 20


def resident_megabytes() -> float | None:
    status = Path("/proc/self/status")
    return int(status.read_text().split("VmRSS:")[1].split()[0]) / 1024 if status.exists() else None


async def measure(path: Path, repeats: int) -> dict[str, float | None]:
    started, times = float(os.environ["BENCH_STARTED"]), defaultdict[str, list[float]](list)
    app = ComboApp(WatchFeed(path, RuleFinder()), recorder=Recorder(path.parent / "runs"))
    async with app.run_test(size=(120, 30)) as pilot:
        assert app.main
        main, desk = app.main, app.main.desk
        await until(lambda: desk.state)
        painted = asyncio.Event()
        main.call_after_refresh(painted.set)
        await painted.wait()
        times["board"].append(time.time() - started)
        if not repeats:
            print(json.dumps({"board": times["board"][0]}), flush=True)
            os._exit(0)  # the engine is still compiling
        await until(lambda: desk.advice)
        times["advice"].append(time.time() - started)
        await settle(pilot)
        state = read_state(path)
        for repeat in range(1, repeats + 1):
            text, begun = state.with_milestone(score=repeat).to_json(), time.perf_counter()
            path.write_text(text)
            await until(lambda score=repeat: desk.advice and desk.state and desk.state.milestone.score == score)  # type: ignore[misc]
            times["first"].append(time.perf_counter() - begun)
            await until(lambda: desk.advice and not desk.advice.provisional)
            times["refined"].append(time.perf_counter() - begun)
            await settle(pilot)

            begun = time.thread_time()
            for move in range(MOVES):
                app.post_message(events.Key("left" if move % 10 < 5 else "right", None))
                await asyncio.sleep(0.05)
            times["cursor"].append((time.thread_time() - begun) / MOVES)

            option = next(option for option in desk.options if option.tiles)
            begun = time.perf_counter()
            desk.plays = (Play("free", option.tag, option.tiles[0]),)
            main.ask()
            await until(lambda: desk.trials)
            times["what-if"].append(time.perf_counter() - begun)
            main.action_clear()
            await settle(pilot)
        begun = time.process_time()
        await asyncio.sleep(IDLE_SECONDS)
        times["idle"].append((time.process_time() - begun) / IDLE_SECONDS)
        return {name: median(seconds) for name, seconds in times.items()} | {"memory": resident_megabytes()}


if __name__ == "__main__":
    print(json.dumps(asyncio.run(measure(Path(sys.argv[1]), int(sys.argv[2])))))
