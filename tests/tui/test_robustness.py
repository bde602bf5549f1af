"""Keys that come faster than the screen, states that come faster than the advice, and a folder that goes."""

import asyncio
import logging
import random
import subprocess
import sys
import threading

import pytest
from screens import FIRST, opened, watching
from support import LODGE, catalog, fixed_rules, replace, state
from textual import events

from combotui.formats.config import data_folder
from combotui.formats.state import read_state
from combotui.game.practice.run import PracticeRun
from combotui.live import log
from combotui.live.archive import recorded_frames
from combotui.live.recorder import Recorder
from combotui.planner.advisor import Advisor
from combotui.tui.controls.looking import Looking
from combotui.tui.headless import settle, until
from combotui.tui.workers.feeds import PracticeFeed

pytestmark = pytest.mark.main_job

AROUND_DIALOGS = "d i y y p p o f v question_mark ctrl+p down t 1 enter enter enter escape escape escape".split()


def send(viewer, *keys):
    """Without waiting for the screen, as a terminal does."""
    for key in keys:
        viewer.app.post_message(events.Key(key, key if len(key) == 1 else None))


@pytest.mark.parametrize("seed", range(4))
async def test_quick_keys_never_crash_or_pile_up_dialogs(seed):
    dice, game = random.Random(seed), PracticeRun(catalog(), seed, (20, 14))
    game.state = game.state.changed(heirlooms=("Millstone", "Shears"))
    async with opened(PracticeFeed(game)) as viewer:
        for _ in range(40):
            keys = dice.choices(AROUND_DIALOGS, k=4)
            send(viewer, *(["ctrl+p", "escape"] if "ctrl+p" in keys else keys))  # a command can quit
            await asyncio.sleep(dice.choice([0, 0, 0.002, 0.03]))
            assert len(viewer.app.screen_stack) <= 3
        await settle(viewer.pilot)
        assert (viewer.app.is_running, viewer.view.fault, viewer.app.main in viewer.app.screen_stack) == (
            True,
            None,
            True,
        )


async def test_letters_typed_at_once_reach_the_search_box(path):
    async with watching(path, FIRST) as viewer:
        send(viewer, "f", *"millst")
        await viewer.sees("Any Common building gets")
        assert not viewer.view.plays


@pytest.mark.parametrize(("label", "typed"), [("Éolienne", "eolienne"), ("Młyn", "mlyn"), ("Eolienne", "éolienne")])
async def test_a_name_is_found_whatever_its_accents(path, label, typed):
    rules = fixed_rules()
    pieces = tuple(p.model_copy(update={"display": label}) if p.name == "Windmill" else p for p in rules.pieces)
    path.with_name("rules.json").write_text(rules.model_copy(update={"pieces": pieces}).model_dump_json(), "utf-8")
    async with watching(path, FIRST) as viewer:
        await viewer.press("f", *typed)
        assert viewer.app.screen.found[0].label == label


async def test_a_crash_of_the_screen_reaches_the_log(path, monkeypatch):
    handler = log.start_logging()
    monkeypatch.setattr(Looking, "zoom", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        async with watching(path, FIRST) as viewer:
            await viewer.pilot.press("z")
    logging.getLogger("combotui").removeHandler(handler)
    handler.close()
    assert "ZeroDivisionError" in log.log_path().read_text()


@pytest.mark.parametrize(
    ("crash", "log", "sign"),
    [
        ("1 / 0", log.log_path, "ZeroDivisionError"),
        ("threading.Thread(target=lambda: 1 / 0).start()", log.log_path, "ZeroDivisionError"),
        ("os.abort()", log.crash_path, "Fatal Python error"),
    ],
)
def test_any_other_crash_reaches_a_log(crash, log, sign):
    code = f"import os, threading; from combotui import cli; cli.app = lambda: {crash}; cli.main()"
    subprocess.run([sys.executable, "-c", code], capture_output=True, check=False)
    assert sign in log().read_text()


async def test_every_state_that_is_read_is_recorded_while_the_advice_is_stuck(path, monkeypatch):
    release, stages, recorder = threading.Event(), Advisor.stages, Recorder(path.parent / "runs")
    monkeypatch.setattr(Advisor, "stages", lambda *a, **k: release.wait(60) and stages(*a, **k))
    states = [state(LODGE, ["Trees"], 20 - n, run="r") for n in range(12)]
    async with watching(path, recorder=recorder) as viewer:
        for one in states:
            path.with_suffix(".tmp").write_text(one.to_json())
            replace(path.with_suffix(".tmp"), path)
            await until(lambda one=one: viewer.view.state == one, 20)
        await until(lambda: len(recorded_frames(recorder.path_for(FIRST))) == len(states), 20)
        release.set()
        await viewer.sees("PLACE")
        assert len(viewer.view.frames) == len({frame.summary.milestone for frame in viewer.view.frames})
    found = [frame.load() for frame in recorded_frames(recorder.path_for(FIRST))]
    assert ([one.state for one in found], found[-1].advice.move.action) == (states, "place")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps a folder that is in use")
async def test_a_position_is_saved_elsewhere_when_the_folder_has_gone(path, monkeypatch):
    (gone := path.with_name("gone")).mkdir()
    async with watching(path, FIRST) as viewer:
        with monkeypatch.context() as inside:
            inside.chdir(gone)
            gone.rmdir()
            await viewer.press("w")
        assert "Could not save in this folder" in viewer.notices
    assert read_state(data_folder() / "position-1.json") == FIRST
