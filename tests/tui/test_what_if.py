import re
import threading

import numpy as np
from screens import FIRST, SECOND, watching
from support import GUARDED, LODGE, catalog, state

from combotui.formats.state import Upcoming, read_state
from combotui.game import moves
from combotui.planner.advice import AdviceBuilder
from combotui.tui.headless import until


async def test_what_if(path):
    async with watching(path, FIRST) as viewer:
        await viewer.press("3", "enter")
        assert ("WHAT-IF" in viewer.lines[1], "8 wk left" in viewer.text, "W?" in viewer.text) == (True, True, True)
        await viewer.press("1", "enter")
        assert "2 tried: +15/wk, +135 pts" in viewer.text and "7 wk left" in viewer.text
        await viewer.press("enter")
        assert "Forest stands here" in viewer.notices and len(viewer.view.trials) == 2
        await viewer.press("u")
        assert "1 tried" in viewer.text
        await viewer.press("U", "w")
        assert len(read_state(path.with_name("position-1.json")).board.buildings) == 5
        await viewer.press("escape")
        assert ("WHAT-IF" in viewer.text, viewer.view.advice.reroll.draw_mean, read_state(path)) == (False, None, FIRST)


async def test_a_what_if_shows_its_map_before_its_advice_and_never_keeps_old_figures_up(path, monkeypatch):
    release, analysis = threading.Event(), AdviceBuilder.analysis
    async with watching(path, FIRST) as viewer:
        monkeypatch.setattr(AdviceBuilder, "analysis", lambda *a, **k: release.wait(20) and analysis(*a, **k))
        await viewer.pilot.press("2", "enter")
        await until(lambda: "Thinking" in viewer.text, 20)
        early = viewer.view.heat
        assert ("R?" in viewer.text, "★" in viewer.text, viewer.view.marks) == (True, False, ())
        release.set()
        await viewer.sees("★")
        assert viewer.view.selected == 1
        np.testing.assert_array_equal(early.value, viewer.view.heat.value)


async def test_no_trial_is_played_twice_and_the_present_is_not_advised_again(path, monkeypatch):
    played, play = [], moves.apply
    monkeypatch.setattr(moves, "apply", lambda board, move, **k: played.append(move.kind) or play(board, move, **k))
    async with watching(path, FIRST) as viewer:
        present = viewer.view.advice
        await viewer.press("3", "enter", "1", "enter", "u", "s")
        assert (played, [trial.kind for trial, _ in viewer.view.trials]) == (
            ["blueprint", "place", "skip"],
            ["blueprint", "skip"],
        )
        await viewer.press("escape")
        assert viewer.view.advice is present


async def test_trials_outlive_a_reroll_but_not_a_placement_and_can_be_brought_back(path):
    async with watching(path, FIRST) as viewer:
        await viewer.press("H", "J", "f", *"oblsk", "enter")
        assert viewer.view.plays[0].tag == catalog()["Obelisk"].tag
        path.write_text(FIRST.changed(rerolls=0, offers=FIRST.offers[:1]).to_json())
        await viewer.sees("Rerolls 0")
        assert "WHAT-IF" in viewer.text
        path.write_text(SECOND.to_json())
        await viewer.sees(", mean 15")
        assert "WHAT-IF" not in viewer.text
        await viewer.press("b")
        assert "WHAT-IF" in viewer.text


async def test_an_advised_removal_leads_the_headline_and_enter_tries_it(path):
    async with watching(path, state(GUARDED, ["Plaza"], 1, target=250, removes=1), planner="search") as viewer:
        assert ("REMOVE  Well" in viewer.lines[1], "then probably Place Plaza" in viewer.lines[1]) == (True, True)
        await viewer.press("enter")
        assert [(play.kind, play.spot) for play in viewer.view.plays] == [("remove", (8, 5))]
        await viewer.press("1", "enter")
        assert "CLEARED" in viewer.lines[1]
        await viewer.press("e")
        assert "nothing to search" in viewer.notices


async def test_a_trial_that_is_off_a_new_smaller_board_is_dropped(path):
    async with watching(path, state(offers=["Well"], size=20)) as viewer:
        await viewer.press(*"HHHJJJ", "f", *"oblsk", "enter", *"LLLKKK", "f", *"oblsk", "enter")
        path.write_text(state(offers=["Well"], size=6).to_json())
        await viewer.sees("trials back")
        await viewer.press("b")
        await viewer.sees("1 tried")
        assert "off this board" in viewer.notices and max(viewer.view.cursor) < 6


async def test_a_tile_under_the_cursor_and_a_trial_keep_the_figure_that_ranks(path):
    position = state(LODGE, ["Trees", "Well"], 4, target=150, pool=[{"tag": "Rail"}])
    later = (Upcoming(target=400, weeks=8), Upcoming(target=600, weeks=8))
    async with watching(path, position.with_milestone(upcoming=later), planner="search") as viewer:
        assert "Plan: " in viewer.lines[3]
        await viewer.press("L")
        graded = viewer.lines[3]
        assert re.search(r"Your move: reach [\d.]+, advised [\d.]+\. It starts the next milestone on", graded)
        await viewer.press("t")
        assert ("WHAT-IF" in viewer.lines[1], viewer.lines[3]) == (True, graded)
        for key, text in ("B", "Cards to look for"), ("P", "lasts"):
            await viewer.press("escape", key)
            assert text in viewer.text


async def test_a_picked_row_stays_picked_while_the_advice_is_refined(path):
    position = state(LODGE, ["Trees"], 4, target=150, pool=[{"tag": "Rail"}], rerolls=1, consumables=["SpellTrigger"])
    async with watching(path, position, planner="search") as viewer:
        view = viewer.view
        final = view.advice
        await viewer.press("3")
        assert view.selected_play().kind == "reroll"
        view.draw(view.catalog, view.state, final.model_copy(update={"others": (), "provisional": True}))
        assert view.selected_play() is None
        view.draw(view.catalog, view.state, final)
        assert view.selected_play().kind == "reroll"


async def test_a_row_with_no_tile_explains_none_until_the_cursor_moves(path):
    shop = state(LODGE, [], phase="shop", shop=[{"tag": "Pontoon", "price": 4}], gold=1, size=10)
    async with watching(path, shop) as viewer:
        assert viewer.view.cursor == (5, 5) and "a firing" not in viewer.text
        await viewer.press("left", "right")
        await viewer.sees("a firing")


async def test_a_pack_that_opens_in_a_week_stands_apart_from_the_cards(path):
    opened = state(LODGE, ["Trees"], phase="pack", nextPhase="choosing", shop=[{"tag": "BsStatModMult", "amount": 1}])
    async with watching(path, opened) as viewer:
        assert re.search(r"(?s)This week's cards.*Forest.*In the pack", viewer.text)


async def test_a_trial_says_how_many_of_its_points_come_at_once(path):
    async with watching(path, state(LODGE[1:], ["HuntingLodge"])) as viewer:
        await viewer.press("enter")
        assert "+270 pts (90 at once)" in viewer.lines[1]


async def test_escape_goes_back_to_the_advised_move(path):
    async with watching(path, FIRST) as viewer:
        advised = viewer.view.selected_play()
        await viewer.press("2", "left")
        assert viewer.view.selected_play() != advised
        await viewer.press("escape")
        assert viewer.view.selected_play() == advised
