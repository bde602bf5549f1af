import json
import random
import threading

import numpy as np
import pytest
from rich.cells import cell_len
from screens import opened, watching
from soak import soak
from support import GUARDED, LODGE, catalog, state

from combotui.formats.base import InputError, shipped
from combotui.formats.config import Config
from combotui.formats.state import Offer, read_state
from combotui.game import moves
from combotui.lab.practice import Game
from combotui.live.archive import open_run
from combotui.live.recorder import Recorder
from combotui.live.rulefinder import RuleFinder
from combotui.planner.advisor import Advisor, Position
from combotui.tui import keys, palette
from combotui.tui.app import ComboApp
from combotui.tui.feeds import PracticeFeed, ReplayFeed
from combotui.tui.headless import settle, until

FIRST = state(LODGE, ["Trees", "Barn"], rerolls=1, run="r", blueprints=[{"tag": "Well"}])
SECOND = state([*LODGE, ("Trees", 6, 6)], ["Plaza", "Barn"], 7, rerolls=1, run="r")
SAMPLE = read_state(shipped("sample-state.json"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "state.json"


async def test_advice_follows_the_file(path):
    async with watching(path) as viewer:
        await viewer.sees("Waiting for")
        path.write_text(FIRST.to_json())
        await viewer.sees("PLACE  Forest")
        for text in (
            "SAMPLE POINTS",
            "8 wk left",
            "+30/wk",
            "+15/wk",
            "= 135",
            "room 17",
            "Keep 15 first draw",
            "Forest here",
        ):
            assert text in viewer.text
        path.write_text(SECOND.to_json())
        await viewer.sees("vs mean 15")


async def test_the_board_is_drawn_with_y_upward_and_whole_at_120_by_30(path):
    corners = state([("Barn", 0, 26), ("Well", 43, 0)], size=44)
    terrain = corners.board.terrain[:27]
    async with watching(
        path, corners.changed(board=corners.board.model_copy(update={"height": 27, "terrain": terrain}))
    ) as viewer:
        assert (viewer.lines[2][:2], viewer.lines[28][86:88]) == (catalog()["Barn"].glyph, catalog()["Well"].glyph)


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


async def test_a_real_state_waits_for_real_rules_and_a_change_is_reloaded(path):
    async with watching(path, FIRST.changed(source="game")) as viewer:
        assert ("NO ADVICE" in viewer.text, "HL" in viewer.text, viewer.desk.advice) == (True, True, None)
        rules = shipped("sample-rules.json").read_text().replace(', "placeholder": true', "")
        for rate in 300, 600:
            path.with_name("rules.json").write_text(rules.replace('{"1": 45}', f'{{"1": {rate}}}'))
            await viewer.sees(f"+{2 * rate // 3}/wk")


async def test_a_slow_old_analysis_never_replaces_a_newer_state(path, monkeypatch):
    entered, release, threads, stages = threading.Event(), threading.Event(), set(), Advisor.stages

    def slow_first(advisor, position, *arguments):
        threads.add(threading.current_thread())
        if position == FIRST:
            entered.set()
            release.wait(20)
        return stages(advisor, position, *arguments)

    monkeypatch.setattr(Advisor, "stages", slow_first)
    async with watching(path) as viewer:
        drawn, draw = [], viewer.desk.draw
        monkeypatch.setattr(viewer.desk, "draw", lambda *shown: drawn.append(shown[1:3]) or draw(*shown))
        path.write_text(FIRST.to_json())
        await until(entered.is_set)
        path.write_text(SECOND.to_json())
        await until(lambda: viewer.desk.state == SECOND)
        release.set()
        await viewer.sees("vs mean 15")
    assert [position for position, advice in drawn if advice] == [SECOND]
    assert threading.main_thread() not in threads


async def test_what_if(path):
    async with watching(path, FIRST) as viewer:
        await viewer.press("3", "enter")
        assert ("WHAT-IF" in viewer.lines[1], "8 wk left" in viewer.text, "W?" in viewer.text) == (True, True, True)
        await viewer.press("1", "enter")
        assert "2 tried: +15/wk, +135 pts" in viewer.text and "7 wk left" in viewer.text
        await viewer.press("enter")
        assert "Forest stands here" in viewer.notices and len(viewer.desk.trials) == 2
        await viewer.press("u")
        assert "1 tried" in viewer.text
        await viewer.press("U", "w")
        assert len(read_state(path.with_name("position-1.json")).board.buildings) == 5
        await viewer.press("escape")
        assert ("WHAT-IF" in viewer.text, viewer.desk.advice.reroll.draw_mean, read_state(path)) == (False, None, FIRST)


async def test_a_what_if_shows_its_map_before_its_advice_and_never_keeps_old_figures_up(path, monkeypatch):
    release, analysis = threading.Event(), Position.analysis
    async with watching(path, FIRST) as viewer:
        monkeypatch.setattr(Position, "analysis", lambda *a, **k: release.wait(20) and analysis(*a, **k))
        await viewer.pilot.press("2", "enter")
        await until(lambda: "Thinking" in viewer.text, 20)
        early = viewer.desk.heat
        assert ("R?" in viewer.text, "★" in viewer.text, viewer.desk.marks) == (True, False, ())
        release.set()
        await viewer.sees("★")
        assert viewer.desk.selected == 1
        np.testing.assert_array_equal(early.value, viewer.desk.heat.value)


async def test_no_trial_is_played_twice_and_the_present_is_not_advised_again(path, monkeypatch):
    played, play = [], moves.play
    monkeypatch.setattr(moves, "play", lambda board, move, **k: played.append(move.kind) or play(board, move, **k))
    async with watching(path, FIRST) as viewer:
        present = viewer.desk.advice
        await viewer.press("3", "enter", "1", "enter", "u", "s")
        assert (played, [trial.kind for trial, _ in viewer.desk.trials]) == (
            ["blueprint", "place", "skip"],
            ["blueprint", "skip"],
        )
        await viewer.press("escape")
        assert viewer.desk.advice is present


async def test_trials_outlive_a_reroll_but_not_a_placement_and_can_be_brought_back(path):
    async with watching(path, FIRST) as viewer:
        await viewer.press("H", "J", "f", *"oblsk", "enter")
        assert viewer.desk.plays[0].tag == catalog()["Obelisk"].tag
        path.write_text(FIRST.changed(rerolls=0, offers=FIRST.offers[:1]).to_json())
        await viewer.sees("Rerolls 0")
        assert "WHAT-IF" in viewer.text
        path.write_text(SECOND.to_json())
        await viewer.sees("vs mean 15")
        assert "WHAT-IF" not in viewer.text
        await viewer.press("b")
        assert "WHAT-IF" in viewer.text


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
        assert "SKIP" in viewer.text and "no legal tile" in viewer.text and "Illegal: Galleon stands" in viewer.text


async def test_looking_back_and_a_restart(path, tmp_path):
    async with watching(path, FIRST, recorder=Recorder(tmp_path)):
        pass
    async with watching(path, SECOND, recorder=Recorder(tmp_path)) as viewer:
        assert "vs mean 15" in viewer.text
        await viewer.press("[")
        assert "step 1/2" in viewer.text and "first draw" in viewer.text
        await viewer.press("end")
        assert "live" in viewer.text and "vs mean 15" in viewer.text


async def test_the_draw_mean_of_a_step_does_not_depend_on_the_way_there(tmp_path):
    third = state([*LODGE, ("Trees", 6, 6), ("Barn", 5, 6)], ["Well"], 6, run="r")
    for n, position in enumerate([FIRST, SECOND, third]):
        (tmp_path / f"{n}.json").write_text(position.to_json())
    async with opened(ReplayFeed(open_run([tmp_path], RuleFinder()))) as viewer:
        played = []
        for key in "end", "[", "home", "]", "]":
            await viewer.press(key)
            played.append(viewer.desk.advice.reroll.played)
        assert played == [(15, 15), (15,), (), (15,), (15, 15)]


async def test_replay_of_the_sample_from_the_list():
    async with opened(None) as viewer:
        assert "sample, simulated" in viewer.text
        await viewer.press("enter", "}")
        assert "Hamlet" in viewer.lines[0]
        assert viewer.desk.advice.offers == viewer.desk.frames[viewer.desk.step].load().advice.offers
        await viewer.press("home", "n")
        assert "lost" in viewer.lines[-2]
        await viewer.press("t")
        assert "WHAT-IF" in viewer.text
        await viewer.press("v")
        assert "Earned most" in viewer.text


async def test_practice_to_the_end_with_the_advice_hidden():
    async with opened(PracticeFeed(Game(catalog(), 1, (20, 14)))) as viewer:
        await viewer.press("r")
        assert "Rerolls 1" in viewer.text
        before = len(viewer.desk.state.board.buildings)
        await viewer.press("enter", "a")
        assert len(viewer.desk.state.board.buildings) > before
        assert "Advice is hidden" in viewer.text and "★" not in viewer.text and viewer.desk.heat is None
        await viewer.press(*"s" * 18)
        assert "MISSED" in viewer.text


@pytest.mark.parametrize("size", [(50, 6), (79, 30)])
async def test_the_strip(path, size):
    async with watching(path, FIRST, size=size) as viewer:
        assert all(text in viewer.text for text in ("PLACE  Forest", "from Hunting Lodge", "Keep 15", "Or Ranch"))
        assert "HL" not in viewer.text


async def test_the_strip_shows_a_recording_fault_and_not_the_sample_warning(path):
    async with watching(path, FIRST, size=(79, 8), recorder=Recorder(path / "runs")) as viewer:
        path.write_text(SECOND.to_json())
        await viewer.sees("Not recording")
        assert "sample rules" not in viewer.text


async def test_a_small_terminal_scrolls_to_the_cursor(path):
    async with watching(path, state([("Barn", 43, 43)], size=44), size=(80, 24)) as viewer:
        assert catalog()["Barn"].glyph not in viewer.lines[2][:48]
        await viewer.press(*"LK" * 5)
        assert catalog()["Barn"].glyph in viewer.lines[2][:48]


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
            assert {cell_len(text) for text in viewer.lines} == {120}
            assert "\x1b" not in viewer.text


async def test_help_palette_and_config(path):
    config = Config(theme="Nord", ascii=True, keys={"try": "z"})
    async with watching(path, FIRST, config=config, planner="search") as viewer:
        await viewer.press("t")
        assert not viewer.desk.plays
        await viewer.press("z", "?")
        assert "Bring cleared trials back" in viewer.text and viewer.desk.plays
        await viewer.press("escape", "ctrl+p", *"undo a trial")
        await viewer.sees("Key: u")
        await viewer.press("enter")
        await until(lambda: not viewer.desk.plays, 20)
        await settle(viewer.pilot)
        rollouts = viewer.desk.advice.forecast.rollouts
        await viewer.press("e")
        assert viewer.desk.advice.forecast.rollouts > 2 * rollouts


async def test_a_key_given_to_one_action_is_taken_from_the_other_and_the_player_is_told(path):
    config = Config(keys={"left": "a", "try": "Ctrl+T, Esc, wibble", "undo": "shift+z, a, ctrl+p", "clear": "-"})
    async with watching(path, FIRST, config=config) as viewer:
        for fault in "a is taken by left", "ctrl+p is taken", "wibble is not a key", "no key for hide.":
            assert fault in viewer.notices
        x, y = viewer.desk.cursor
        await viewer.press("a")
        assert (viewer.desk.cursor, viewer.desk.hidden) == ((x - 1, y), False)
        tried = []
        for key in "g", "ctrl+t", "2", "escape", "Z", "minus":
            await viewer.press(key)
            tried.append(len(viewer.desk.plays))
        assert tried == [0, 1, 1, 2, 1, 0]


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
    unsupported = next(entry for entry in catalog().entries if entry.row.status == "unsupported")
    crowded = state([*LODGE, (unsupported.tag, 0, 0), ("x: unsupported", 1, 0)], ["Trees", "Barn", "Park"], rerolls=1)
    async with watching(path, crowded, size=(120, 24)) as viewer:
        assert viewer.desk.advice.unsupported == (unsupported.label,)
        assert f"Unsupported: {unsupported.label}" in viewer.text and "x: unsupported: not in" in viewer.text
        await viewer.press("3")
        assert "d shows the rest" in viewer.lines[-2]


def test_no_heat_level_looks_like_bare_ground_without_colour():
    heat = [glyph.strip() for glyph, *_ in palette.HEAT]
    ground = {glyph.strip() for glyph, *_ in (*palette.TERRAIN.values(), palette.OTHER_TERRAIN)}
    assert len({*heat} - ground) == len(heat)


async def test_ascii_mode_for_old_consoles(path):
    async with watching(path, SAMPLE, config=Config(ascii=True), planner="search") as viewer:
        assert {letter for letter in viewer.text if not letter.isascii()} == set()


@pytest.mark.parametrize("config", [Config(theme="pink"), Config(keys={"fly": "f"}), Config(keys={"undo": ","})])
def test_a_wrong_setting(config):
    with pytest.raises(InputError, match=r"config\.toml"):
        ComboApp(None, config=config)


async def test_no_color_loses_no_meaning(path, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with watching(path, state([*LODGE, ("Hideout", 3, 1)], ["HuntingLodge"])) as viewer:
        board = "".join(text[:88] for text in viewer.lines[2:-1])
        assert [mark for mark in ("1<", "2 ", "+", "--", "'") if mark not in board] == []


@pytest.mark.parametrize(("seed", "size"), [(0, (20, 5)), (1, (80, 24)), (2, (120, 30))])
async def test_random_keys_never_crash(path, seed, size):
    names = [key for action in keys.ACTIONS for key in action.keys.split(",") if action.id != "quit"]
    feeds = [
        PracticeFeed(Game(catalog(), seed, (20, 14))),
        ReplayFeed(open_run([shipped("sample-run.combo")], RuleFinder())),
    ]
    dice = random.Random(seed)
    async with opened(feeds[seed % 2], size) as viewer:
        for _ in range(100):
            await viewer.pilot.press(dice.choice([*names, *["escape", "enter"] * 5]))
            if dice.random() < 0.05:
                await viewer.pilot.resize_terminal(dice.randint(20, 140), dice.randint(5, 40))
        await settle(viewer.pilot)
        assert (viewer.app.is_running, viewer.desk.trouble) == (True, None)


@pytest.mark.parametrize("size", [(120, 30), (80, 24), (50, 6)], ids=str)
def test_snapshot(snap_compare, size):
    app = ComboApp(ReplayFeed(open_run([shipped("sample-run.combo")], RuleFinder())))

    async def look(pilot):
        await settle(pilot)
        await pilot.press("n")
        await settle(pilot)

    assert snap_compare(app, terminal_size=size, run_before=look)


async def test_a_short_soak_ends_on_the_last_state(tmp_path):
    await soak(tmp_path, 100)


async def test_the_key_to_the_letters_fills_when_the_terminal_grows(path):
    async with watching(path, SAMPLE) as viewer:
        for size in (170, 44), (200, 55), (120, 30), (130, 44):
            await viewer.pilot.resize_terminal(*size)
            await settle(viewer.pilot)
            await viewer.pilot.pause()
            assert ("Wo Woodcutter" in viewer.text) == (size[1] > 30), size


async def test_an_advised_removal_leads_the_headline_and_enter_tries_it(path):
    async with watching(path, state(GUARDED, ["Plaza"], 1, target=250, removes=1), planner="search") as viewer:
        assert ("REMOVE  Well" in viewer.lines[1], "then Place Plaza" in viewer.lines[1]) == (True, True)
        await viewer.press("enter")
        assert [(play.kind, play.spot) for play in viewer.desk.plays] == [("remove", (8, 5))]
        await viewer.press("1", "enter")
        assert "CLEARED" in viewer.lines[1]
        await viewer.press("e")
        assert "nothing to search" in viewer.notices


@pytest.mark.parametrize(("pressed", "rerolls", "weeks"), [(["enter"], 1, 8), (["1", "enter"], 2, 7)])
async def test_in_practice_enter_follows_the_headline_until_a_card_is_picked(pressed, rerolls, weeks):
    game = Game(catalog(), 1, (20, 14))
    game.state = game.state.changed(offers=(Offer(tag="Well"),), blueprints=()).with_milestone(target=2000)
    async with opened(PracticeFeed(game), planner="search") as viewer:
        assert ("REROLL" in viewer.lines[1], "enter reroll" in viewer.lines[-1]) == (True, True)
        await viewer.press(*pressed)
        assert (game.state.rerolls, game.state.milestone.weeks_left) == (rerolls, weeks)


async def test_a_new_run_ends_a_look_back(path):
    async with watching(path, FIRST) as viewer:
        path.write_text(SECOND.to_json())
        await viewer.sees("7 wk left")
        await viewer.press("[")
        path.write_text(state(offers=["Well"], weeks=3, run="next").to_json())
        await viewer.sees("3 wk left")
        assert viewer.desk.step is None


async def test_the_strip_does_not_offer_the_card_after_a_blueprint_as_an_alternative(path):
    position = state(LODGE, ["Trees", "Barn"], blueprints=[{"tag": "HuntingLodge"}])
    async with watching(path, position, size=(50, 7)) as viewer:
        assert all(text in viewer.text for text in ("BLUEPRINT", "Then Ranch", "Or Forest"))
