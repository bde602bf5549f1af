"""Opens the real app without a terminal and reads it back as text."""

import os
from contextlib import asynccontextmanager
from dataclasses import replace

from support import LODGE, state, write_rules

from combotui.formats.base import shipped
from combotui.formats.state import read_state
from combotui.live.archive import open_run
from combotui.live.rulefinder import RuleFinder
from combotui.planner.strategy import Strategy
from combotui.tui.app import ComboApp
from combotui.tui.headless import settle, until
from combotui.tui.workers.feeds import ReplayFeed, WatchFeed

# Long enough for the engine to compile on a fresh machine.
PATIENCE = int(os.environ.get("TEST_PATIENCE", "120"))

FIRST = state(LODGE, ["Trees", "Barn"], rerolls=1, run="r", blueprints=[{"tag": "Well"}])
SECOND = state([*LODGE, ("Trees", 6, 6)], ["Plaza", "Barn"], 7, rerolls=1, run="r")
SAMPLE = read_state(shipped("sample-state.json"))


def sample_feed():
    """The end of the sample run, which has its mistakes. Reviewing all of it takes several seconds."""
    run = open_run([shipped("sample-run.combo")], RuleFinder())
    return ReplayFeed(replace(run, frames=run.frames[-5:]))


class Viewer:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def view(self):
        return self.app.main.view

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def notices(self):
        return " ".join(notice.message for notice in self.app._notifications)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await settle(self.pilot)

    async def sees(self, text):
        try:
            await until(lambda: text in self.text, PATIENCE)
        except TimeoutError:
            raise AssertionError(f"{text!r} is not in\n{self.text}") from None
        await settle(self.pilot)


@asynccontextmanager
async def opened(feed, size=(120, 30), planner="greedy", **options):
    async with ComboApp(feed, Strategy(planner, effort=100), **options).run_test(size=size) as pilot:
        await settle(pilot)
        yield Viewer(pilot)


@asynccontextmanager
async def watching(path, first=None, finder=None, **options):
    """By the tests' own rates, unless the test has brought rules."""
    if finder is None and not path.with_name("rules.json").exists() and path.parent.is_dir():
        write_rules(path.parent)
    if first:
        path.write_text(first.to_json(), encoding="utf-8")
    async with opened(WatchFeed(path, finder or RuleFinder()), **options) as viewer:
        if first:
            await until(lambda: viewer.view.advice or viewer.view.refusal or viewer.view.trouble)
            await settle(viewer.pilot)
        yield viewer
