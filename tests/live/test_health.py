"""The screen, `advise` and the doctor say the same of the feed."""

import json
import os
import sys
import time

import pytest
from machines import bare_game, export, to_fix, with_bepinex, write
from screens import FIRST, SECOND, watching
from typer.testing import CliRunner

from combotui import cli
from combotui.exporter import installer, steam
from combotui.exporter.sites import sites
from combotui.live import health
from combotui.live.health import Monitor
from combotui.live.rulefinder import RuleFinder
from combotui.planner.strategy import Strategy
from combotui.tui import launch
from combotui.tui.headless import until
from combotui.tui.workers import feeds

HOUR = 3600


@pytest.fixture
def game(tmp_path, monkeypatch):
    """It is running, with a state on offer."""
    monkeypatch.setattr(feeds, "EXAM_SECONDS", 0)
    game = with_bepinex(bare_game(tmp_path / "game"))
    installer.install(game)
    write(export(game) / "state.json", FIRST.changed(source="game").to_json())
    return game


@pytest.fixture
def path(game):
    return steam.exports_folder(game) / "state.json"


def dated(folder, seconds):
    for file in folder.rglob("*"):
        os.utime(file, (time.time() + seconds,) * 2)


def beat(path, **diagnostics):
    write(path.with_name("beat"), json.dumps(diagnostics)).replace(path.with_name("diagnostics.json"))


def advised(path):
    return json.loads(CliRunner().invoke(cli.app, ["advise", str(path), "--json", "--planner", "greedy"]).stdout)


async def test_a_sound_feed_is_live_and_says_nothing(game, path):
    assert (to_fix(game), advised(path)["warnings"]) == ({}, [])
    async with watching(path) as viewer:
        await viewer.sees("PLACE")
        assert ("live" in viewer.lines[0], viewer.view.banner) == (True, [])


@pytest.mark.parametrize(("seconds", "header"), [(-72 * HOUR, "old, 3 days ago"), (5 * HOUR, "old, from the future")])
async def test_a_leftover_state_is_old_with_the_doctors_cause(game, path, seconds, header):
    (game / "winhttp.dll").unlink()
    dated(game, seconds)
    causes = to_fix(game)
    assert "winhttp" in causes["loader"]
    assert advised(path)["warnings"] == [causes["loader"], causes["state"]]
    async with watching(path) as viewer:
        await viewer.sees("PLACE")
        assert (header in viewer.lines[0], "winhttp" in viewer.text) == (True, True)


@pytest.mark.parametrize(("seconds", "status"), [(-5, "live"), (-60, "paused"), (-HOUR, "old")])
def test_a_pause_is_no_fault(game, path, seconds, status):
    (game / "BepInEx/LogOutput.log").unlink()
    dated(game, seconds)
    found = Monitor(path).look()
    assert (found.status, bool(found.faults)) == (status, status == "old")
    assert ("state" in to_fix(game)) == (status == "old")


def test_a_heartbeat_that_is_seen_counts_whatever_its_date(game, path):
    dated(game, HOUR)
    monitor = Monitor(path)
    assert monitor.look().status == "old"
    dated(game, HOUR + 5)
    assert monitor.look().status == "live"


def test_the_last_sittings_state_is_old_while_the_game_is_at_its_menu(game, path):
    dated(game, -HOUR)
    beat(path, stateWritten=False)
    found = Monitor(path).look()
    assert (found.status, "no run has been loaded since" in found.faults[0]) == ("old", True)


async def test_a_plugin_that_cannot_be_read_costs_no_state(game, path):
    sites(game)[0].plugin.unlink()
    sites(game)[0].plugin.mkdir()
    async with watching(path) as viewer:
        await viewer.sees("PLACE")
        assert "Could not check" in viewer.text


def test_a_file_with_no_exporter_goes_by_its_own_age(tmp_path):
    path = write(tmp_path / "plain/state.json", FIRST.to_json())
    assert Monitor(path).look() == health.Health("live")
    dated(path.parent, -HOUR)
    assert Monitor(path).look() == health.Health("old")


async def test_what_cannot_be_read_is_named_and_nothing_is_exact(game, path):
    def exact(options):
        return [option["fidelity"] == "exact" for option in options]

    assert all(exact(advised(path)["offers"]))
    async with watching(path) as viewer:
        await viewer.sees("PLACE")
        beat(path, problems={"ItemHeirloomController.Items": "missing", "ScoreController.Rerolls": "missing"})
        await viewer.sees("Not read from the game")
        assert "cannot read heirlooms, rerolls" in viewer.text
        assert not any(exact(map(dict, viewer.view.options)))
        await viewer.press("t")
        assert not any(exact(map(dict, viewer.view.options)))
    assert "cannot read heirlooms, rerolls" in to_fix(game)["members"]
    assert not any(exact(advised(path)["offers"]))


async def test_the_notice_to_reinstall_stays_until_the_game_runs_this_exporter(game, path):
    sites(game)[0].plugin.write_bytes(b"earlier")
    beat(path, exporter="0.1.0")
    async with watching(path) as viewer:
        await viewer.sees("PLACE")
        write(path, SECOND.to_json())
        await viewer.sees("7 wk left")
        assert "combotui install" in viewer.text
        installer.install(game)
        beat(path, exporter="0.1.0")
        await viewer.sees("Start it again")
        beat(path, exporter=installer.VERSION)
        await until(lambda: not viewer.view.banner, 20)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no named pipes in folders")
@pytest.mark.parametrize("name", ["state.json", "diagnostics.json"])
async def test_a_pipe_in_a_files_place_is_named_and_blocks_nothing(game, path, name):
    async with watching(path) as viewer:
        await viewer.sees("PLACE")
        os.mkfifo(path.with_name("pipe"))
        path.with_name("pipe").replace(path.with_name(name))
        await until(lambda: "not a regular file" in str(viewer.view.banner), 20)
        assert "not a regular file" in str(to_fix(game))
        write(path.with_name("next"), SECOND.to_json()).replace(path)
        await viewer.sees("7 wk left")


@pytest.mark.parametrize("named", ["", "state.json"])
def test_a_folder_in_the_states_place_is_not_searched_for_another(path, monkeypatch, named):
    path.unlink()
    path.mkdir()
    monkeypatch.setattr(launch, "_run", lambda feed, *_: feed.path)
    assert launch.watch(path.parent / named, RuleFinder(), Strategy(), record=False) == path
