"""Plays a top-rank run by the advice on screen, with each state exported by the DLL from the stand-in game.

`uv run python tests/whole_run.py [SEED]` plays into the first endless round, and prints each warning that was shown.
"""

import asyncio
import os
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from screens import PATIENCE, opened
from standin_game import displaying

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.formats.state import MAX_RANK
from combotui.game.action import advised_action
from combotui.game.practice.run import PracticeRun
from combotui.live.rulefinder import RuleFinder
from combotui.tui.headless import settle, until
from combotui.tui.workers.feeds import WatchFeed


async def play(folder, seed, is_done):
    """Returns the run, and how often each warning was shown."""
    catalog, warnings = Catalog(shipped_rules()), Counter()
    game = PracticeRun(catalog, seed, (24, 16), rank=MAX_RANK)
    with displaying(folder, catalog, MAX_RANK) as display:
        async with opened(
            WatchFeed(display.exports / "state.json", RuleFinder(game=display.game)), planner="search"
        ) as viewer:

            async def advice_for(state):
                exported = display.show(state)
                await until(lambda: viewer.view.state == exported and viewer.view.advice, PATIENCE)
                await settle(viewer.pilot)
                assert viewer.view.fault is None, viewer.text
                warnings.update(viewer.view.advice.warnings)
                return viewer.view.advice

            while not (game.result or is_done(game)):
                before, ended = game.state, len(game.finished)
                move = advised_action(await advice_for(before))
                # The exporter leaves out wares in doubt, so its places in a list are not the run's.
                game.play(
                    replace(move, tag=None)
                    if move.kind == "choose"
                    else replace(move, index=None, tiles=move.tiles[: 1 if move.kind != "use" else None])
                )
                if game.finished[ended:]:
                    await advice_for(game.finished[-1])
    return game, warnings


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ["COMBOTUI_HOME"] = name
        run, shown = asyncio.run(play(Path(name), int(sys.argv[1]) if sys.argv[1:] else 1, lambda game: game.stage > 9))
    print(*(f"{state.milestone.name}: {state.milestone.score:,.0f}" for state in run.finished), sep="\n")
    print(*(f"{count:3} x {warning}" for warning, count in shown.items()), sep="\n")
