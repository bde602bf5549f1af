"""Writes states at 20 a second, some of them broken, while keys are pressed and the terminal is resized.

The test suite runs a short soak. `uv run python tests/soak.py [STATES]` runs 20,000 and reports memory (Linux).
"""

import asyncio
import os
import random
import sys
import tempfile
import threading
import time
from pathlib import Path

from screens import SAMPLE, watching
from support import catalog, replace

from combotui.formats.base import shipped
from combotui.game.practice.run import PracticeRun
from combotui.lab.bench_screen import resident_megabytes
from combotui.lab.players import play_out
from combotui.live.archive import open_run
from combotui.live.recorder import Recorder
from combotui.live.rulefinder import RuleFinder
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy
from combotui.tui.headless import settle, until

KEYS = "left right up down tab 1 2 3 t u x escape m [ ] end b g c enter s z D".split()
LAPS_A_RUN = 10  # which makes each recording several times as long as a real one


def whole_run_states():
    """With heirlooms, consumables, shops and packs."""
    states = []
    game = PracticeRun(catalog(), 1, (16, 12))
    player = Advisor(catalog(), Strategy(effort=60))
    play_out(game, player, until=lambda game: game.stage == 2, watch=lambda analysis: states.append(analysis.state))
    assert {"shop", "pack"} <= {state.phase for state in states} and any(state.heirlooms for state in states)
    return states


def write_states(path, states, count, samples):
    dice = random.Random(0)
    for n in range(1, count + 1):
        lap, state = n // len(states), states[n % len(states)]
        data = state.changed(gold=n, run=f"{state.run}-{lap // LAPS_A_RUN}").to_json().encode()
        if n < count and dice.random() < 0.15:
            data = dice.choice([b"", data[: dice.randrange(len(data))], dice.randbytes(200)])
        if dice.random() < 0.5:
            path.write_bytes(data)
        else:
            path.with_suffix(".tmp").write_bytes(data)
            replace(path.with_suffix(".tmp"), path)
        if n % 1000 == 0:
            samples.append(resident_megabytes())
        time.sleep(0.05)


async def soak(folder, count):
    """Returns resident memory after each 1,000 states."""
    path, samples, dice = folder / "state.json", [], random.Random(1)
    sample = [frame.load().state for frame in open_run([shipped("sample-run.combo")], RuleFinder()).frames]
    states = [*whole_run_states(), *sample]
    # A first state has the engine loaded, which would otherwise look like growth.
    async with watching(path, SAMPLE, planner="search", recorder=Recorder(folder / "runs")) as viewer:
        writer = threading.Thread(target=write_states, args=(path, states, count, samples))
        writer.start()
        while writer.is_alive():
            await viewer.pilot.press(dice.choice(KEYS))
            if dice.random() < 0.1:
                await viewer.pilot.resize_terminal(dice.randint(20, 160), dice.randint(5, 45))
        await until(lambda: viewer.view.present.state.gold == count, 20)
        await viewer.press("escape", "end")
        await settle(viewer.pilot)
        assert (viewer.view.state.gold, viewer.view.trouble, viewer.view.advice is not None) == (count, None, True)
    return samples


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ["COMBOTUI_HOME"] = name
        samples = asyncio.run(soak(Path(name), int(sys.argv[1]) if sys.argv[1:] else 20_000))
        print("MB after each 1,000 states:", [round(sample) for sample in samples])
