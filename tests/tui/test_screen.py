import json
import random
import threading

import pytest
from rich.cells import cell_len
from screens import FIRST, SAMPLE, SECOND, opened, sample_feed, watching
from soak import soak
from support import LODGE, catalog, fixed_rules, state
from textual.events import Key

from combotui.formats.base import InputError
from combotui.game.practice.run import PracticeRun
from combotui.jit import progress
from combotui.live.recorder import Recorder
from combotui.live.rulefinder import RuleFinder
from combotui.planner.advisor import Advisor
from combotui.tui import keys
from combotui.tui.app import ComboApp
from combotui.tui.headless import settle, until
from combotui.tui.workers.feeds import PracticeFeed


async def test_advice_follows_the_file(path):
    async with watching(path) as viewer:
        await viewer.sees("Waiting for")
        path.write_text(FIRST.to_json())
        await viewer.sees("PLACE  Forest")
        for text in (
            "8 wk left",
            "+30/wk",
            "+15/wk",
            "/wk ▾pts room",
            "+15  135   17",
            "Keep: best card 15, no mean yet",
            "Forest here",
        ):
            assert text in viewer.text
        path.write_text(SECOND.to_json())
        await viewer.sees(", mean 15")


async def test_the_board_is_drawn_with_y_upward_and_whole_at_124_by_30(path):
    corners = state([("Barn", 1, 25), ("Well", 42, 1)], size=44)
    terrain = corners.board.terrain[:27]
    rim = tuple((x, y) for x in range(44) for y in range(27) if x in (0, 43) or y in (0, 26))
    island = corners.board.model_copy(update={"height": 27, "terrain": terrain, "blocked": rim})
    async with watching(path, corners.changed(board=island), size=(124, 30)) as viewer:
        assert (viewer.lines[3][:2], viewer.lines[27][82:84]) == (catalog()["Barn"].glyph, catalog()["Well"].glyph)


async def test_a_bad_file_leaves_the_last_good_state_up(path):
    async with watching(path, FIRST) as viewer:
        for data, reason in (
            (b"", "is empty"),
            (b'{"version": 1, "boa', "not valid JSON"),
            (b'{"version": "[/"}', "version"),
        ):
            path.write_bytes(data)
            await viewer.sees(reason)
            assert "PLACE  Forest" in viewer.text and "stale" in viewer.text
        path.write_text(SECOND.to_json())
        await viewer.sees("7 wk left")
        assert "stale" not in viewer.text


async def test_a_real_state_has_the_published_points_until_its_own_come_and_a_change_is_reloaded(path):
    async with watching(path, FIRST.changed(source="game"), RuleFinder()) as viewer:
        assert ("+6.7/wk" in viewer.lines[0], viewer.view.advice.warnings) == (True, ())
        rules = fixed_rules().model_dump_json(exclude_defaults=True)
        for rate in 300, 600:
            path.with_name("rules.json").write_text(rules.replace('{"1":45.0}', f'{{"1":{rate}}}'))
            await viewer.sees(f"+{2 * rate // 3}/wk")


async def test_points_that_the_rules_call_made_up_are_marked(path):
    path.with_name("rules.json").write_text(json.dumps({"pieces": [{"tag": 1, "placeholder": True}]}))
    async with watching(path, state(offers=[1])) as viewer:
        assert "MADE-UP POINTS" in viewer.lines[0]


async def test_a_slow_old_analysis_never_replaces_a_newer_state(path, monkeypatch):
    entered, release, threads, stages = threading.Event(), threading.Event(), set(), Advisor.stages

    def slow_first(advisor, position, *arguments, **named):
        threads.add(threading.current_thread())
        if position == FIRST:
            entered.set()
            release.wait(20)
        return stages(advisor, position, *arguments, **named)

    monkeypatch.setattr(Advisor, "stages", slow_first)
    async with watching(path) as viewer:
        drawn, draw = [], viewer.view.draw
        monkeypatch.setattr(viewer.view, "draw", lambda *shown: drawn.append(shown[1:3]) or draw(*shown))
        path.write_text(FIRST.to_json())
        await until(entered.is_set)
        path.write_text(SECOND.to_json())
        await until(lambda: viewer.view.state == SECOND)
        release.set()
        await viewer.sees(", mean 15")
    assert [position for position, advice in drawn if advice] == [SECOND]
    assert threading.main_thread() not in threads


async def test_a_bar_shows_how_far_the_compiler_has_got(path, monkeypatch):
    release, stages = threading.Event(), Advisor.stages

    def compiling(*arguments, **named):
        with progress.by_the_clock():
            release.wait(20)
        return stages(*arguments, **named)

    monkeypatch.setattr(Advisor, "stages", compiling)
    async with watching(path) as viewer:
        path.write_text(FIRST.to_json())
        await until(lambda: "Compiling, once only █" in viewer.text and "HL" in viewer.text, 20)
        release.set()
        await viewer.sees("PLACE")
        assert "ompiling" not in viewer.text


async def test_the_mouse_and_the_why(path):
    async with watching(path, FIRST) as viewer:
        row = next(y for y, text in enumerate(viewer.lines) if "HL" in text)
        lodge = viewer.lines[row].index("HL"), row
        await viewer.pilot.click(offset=lodge)
        await viewer.sees("2 Forest × 45")
        await viewer.pilot.click(offset=(95, next(y for y, text in enumerate(viewer.lines) if "2 Ranch" in text)))
        await viewer.sees("Ranch here")
        await viewer.pilot.click(offset=lodge, button=3)
        await viewer.sees("1 tried: -30/wk, -270 pts")


async def test_an_illegal_tile_says_why(path):
    async with watching(path, state(offers=["Galleon"])) as viewer:
        await viewer.press("1")
        assert "SKIP" in viewer.text and "no legal tile" in viewer.text and "Illegal: Galleon stands" in viewer.text


@pytest.mark.parametrize("size", [(50, 6), (79, 30)])
async def test_the_strip(path, size):
    async with watching(path, FIRST, size=size) as viewer:
        assert all(
            text in viewer.text for text in ("PLACE  Forest", "from Hunting Lodge", "Keep: best card 15", "Or Ranch")
        )
        assert "HL" not in viewer.text


async def test_the_strip_shows_a_recording_fault(path):
    async with watching(path, FIRST, size=(79, 8), recorder=Recorder(path / "runs")) as viewer:
        path.write_text(SECOND.to_json())
        await viewer.sees("Not recording")


async def test_a_small_terminal_scrolls_to_the_cursor(path):
    async with watching(path, state([("Barn", 43, 43)], size=44), size=(80, 24)) as viewer:
        assert catalog()["Barn"].glyph not in viewer.lines[3][:48]
        await viewer.press(*"LK" * 5)
        assert catalog()["Barn"].glyph in viewer.lines[3][:48]


@pytest.mark.parametrize(
    "name", ["[/", "Gives [gold]", "\x1b[2Jx", "사냥꾼의 오두막집입니다 아주 긴 이름", "🏘️ Town", "a\nb"]
)
async def test_names_stay_text_and_keep_the_layout(path, name):
    piece = {"tag": 1, "name": "X", "display": name, "reach": "SelfOnly", "selfScore": 5}
    path.with_name("rules.json").write_text(json.dumps({"pieces": [piece]}))
    async with watching(path, state([(1, 0, 0)], [1, name]).with_milestone(name=name)) as viewer:
        assert name.replace("\x1b", "?").replace("\n", "?") in viewer.lines[1]
        for key in "enter", "enter", "d", "escape", "i", "escape", "v":
            await viewer.press(key)
            # Textual loses a cell where a dialog's edge cuts through an emoji of two characters behind it.
            cut = {119} if "\ufe0f" in name and viewer.app.screen is not viewer.app.main else set()
            assert {cell_len(text) for text in viewer.lines} - cut == {120}
            assert "\x1b" not in viewer.text


async def test_rules_that_could_not_be_read_are_tried_again_with_the_next_state(path, monkeypatch):
    faults, find = [InputError("rules.json: Permission denied")], RuleFinder.catalog

    def locked_once(finder, beside):
        if faults:
            raise faults.pop()
        return find(finder, beside)

    monkeypatch.setattr(RuleFinder, "catalog", locked_once)
    async with watching(path, FIRST) as viewer:
        assert "Permission denied" in viewer.text
        path.write_text(SECOND.to_json())
        await viewer.sees("PLACE")
        assert "denied" not in viewer.text


async def test_the_panel_names_unsupported_buildings_and_says_when_it_is_cut_short(path):
    unsupported = catalog()["Depot"]
    path.with_name("buildings.toml").write_text('[Depot]\nstatus = "unsupported"')
    crowded = state([*LODGE, (unsupported.tag, 0, 0), ("x: unsupported", 1, 0)], ["Trees", "Barn", "Park"], rerolls=1)
    async with watching(path, crowded, size=(120, 24), planner="search") as viewer:
        assert viewer.view.advice.unsupported == (unsupported.label,)
        assert f"Unsupported: {unsupported.label}" in viewer.text and "x: unsupported: not in" in viewer.text
        await viewer.press("3")
        assert "d shows the rest" in viewer.lines[-2]


@pytest.mark.parametrize(("seed", "size"), [(0, (20, 5)), (1, (80, 24)), (2, (120, 30))])
async def test_random_keys_never_crash(path, seed, size):
    names = [key for action in keys.COMMANDS for key in action.keys.split(",") if action.id != "quit"]
    feeds = [
        PracticeFeed(PracticeRun(catalog(), seed, (20, 14))),
        sample_feed(),
    ]
    dice = random.Random(seed)
    async with opened(feeds[seed % 2], size) as viewer:
        for _ in range(60):
            viewer.app.post_message(Key(dice.choice([*names, *["escape", "enter"] * 5]), None))
            await viewer.pilot.pause(0.01)
            if dice.random() < 0.05:
                await viewer.pilot.resize_terminal(dice.randint(20, 140), dice.randint(5, 40))
        await settle(viewer.pilot)
        assert (viewer.app.is_running, viewer.view.trouble) == (True, None)


@pytest.mark.parametrize("size", [(120, 30), (80, 24), (50, 6)], ids=str)
def test_snapshot(snap_compare, size):
    app = ComboApp(sample_feed())

    async def look(pilot):
        await settle(pilot)
        await pilot.press("n")
        await settle(pilot)

    assert snap_compare(app, terminal_size=size, run_before=look)


async def test_a_short_soak_ends_on_the_last_state(tmp_path):
    await soak(tmp_path, 40)


async def test_the_key_to_the_letters_fills_when_the_terminal_grows(path):
    async with watching(path, SAMPLE) as viewer:
        for size in (170, 44), (200, 55), (120, 30), (130, 44):
            await viewer.pilot.resize_terminal(*size)
            await settle(viewer.pilot)
            await viewer.pilot.pause()
            assert ("HL Hunting Lodge" in viewer.text) == (size[1] > 30), size


async def test_the_strip_does_not_offer_the_card_after_a_blueprint_as_an_alternative(path):
    position = state(LODGE, ["Trees", "Barn"], blueprints=[{"tag": "HuntingLodge"}])
    async with watching(path, position, size=(50, 7)) as viewer:
        assert all(text in viewer.text for text in ("BLUEPRINT", "then probably Ranch", "Or Forest"))
