import pytest
from screens import opened, sample_feed
from support import catalog

from combotui.formats.advice import OtherMove
from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import Offer
from combotui.game.practice.run import PracticeRun
from combotui.planner.analysis import Analysis
from combotui.planner.draws import History
from combotui.tui.controls import advising
from combotui.tui.workers.feeds import PracticeFeed
from combotui.tui.workers.messages import Analysed


def in_its_first_week(ladder=None):
    game = PracticeRun(catalog(), 1, (20, 14), ladder)
    game.begin_milestone(0)
    return game


async def test_practice_to_the_end_with_the_advice_hidden():
    ladder = shipped_ladder().model_copy(update={"skip_from": 1})
    async with opened(PracticeFeed(in_its_first_week(ladder))) as viewer:
        await viewer.press("r")
        assert "Rerolls 1" in viewer.text
        before = len(viewer.view.state.board.buildings)
        await viewer.press("enter", "a")
        assert len(viewer.view.state.board.buildings) > before
        assert "Advice is hidden" in viewer.text and "★" not in viewer.text and viewer.view.heat is None
        await viewer.press(*"s" * 18)
        assert "MISSED" in viewer.text


@pytest.mark.parametrize(("pressed", "rerolls", "weeks"), [(["enter"], 1, 8), (["1", "enter"], 2, 7)])
async def test_in_practice_enter_follows_the_headline_until_a_card_is_picked(pressed, rerolls, weeks):
    game = in_its_first_week()
    game.state = game.state.changed(offers=(Offer(tag="Well"),), blueprints=()).with_milestone(target=2000)
    async with opened(PracticeFeed(game), planner="search") as viewer:
        assert ("REROLL" in viewer.lines[1], "enter reroll" in viewer.lines[-1]) == (True, True)
        await viewer.press(*pressed)
        assert (game.state.rerolls, game.state.milestone.weeks_left) == (rerolls, weeks)


async def test_every_decision_of_a_whole_run_has_a_key():
    game = in_its_first_week()
    game.state = game.state.changed(heirlooms=("Harpoon",)).with_milestone(score=10**6)
    async with opened(PracticeFeed(game)) as viewer:
        await viewer.press("2", "D", "F")
        assert (game.state.phase, game.state.dismisses, len(game.dismissed)) == ("packs", 1, 1)
        await viewer.press("enter", "s", "E", "o", "enter")
        assert (game.state.phase, game.state.heirlooms) == ("shop", ())
        reroll = [ware.tag for ware in game.state.shop].index("Reroll")
        await viewer.press(str(reroll + 1), "enter", "s")
        gold, game.state = game.state.gold, game.state.changed(can_skip=True, skip_gold=2)
        await viewer.press("s")
        assert (game.state.rerolls, game.state.gold, game.state.milestone.weeks_left) == (5, gold + 2, 7)


async def test_the_dismiss_key_follows_the_headline():
    game = in_its_first_week()
    async with opened(PracticeFeed(game)) as viewer:
        view, last = viewer.view, game.state.offers[-1].tag
        move = view.advice.move.model_copy(update={"action": "dismiss", "index": 2, "tag": last})
        row = OtherMove(tag=last, name="dismiss", label="Dismiss", fidelity="exact", action="dismiss", index=2)
        view.advice = view.advice.model_copy(update={"move": move, "others": (row,)})
        view.follow_advice()
        await viewer.press("D")
        assert list(game.dismissed) == [last]


async def test_a_move_is_taken_back_and_the_same_move_brings_the_same_cards():
    game = in_its_first_week()
    async with opened(PracticeFeed(game)) as viewer:
        start = game.state
        await viewer.press("enter")
        first = game.state
        await viewer.press("u")
        assert game.state == viewer.view.state == start != first
        await viewer.press("enter")
        assert game.state == first


async def test_playing_on_from_a_past_step_starts_a_run_of_its_own():
    game = in_its_first_week()
    async with opened(PracticeFeed(game)) as viewer:
        start = game.state
        await viewer.press("enter", "enter", "u", "[", "T")
        assert "was taken back" in viewer.notices
        await viewer.press("end", "home", "T")
        assert (game.state.changed(run=start.run), viewer.view.at_present) == (start, True)
        assert (game.state.run != start.run, len(viewer.view.frames)) == (True, 1)


async def test_a_replay_plays_on_as_a_practice_run():
    async with opened(sample_feed()) as viewer:
        start = viewer.view.state
        await viewer.press("T")
        await viewer.sees("practice")
        assert (viewer.view.state.board, viewer.view.state.offers) == (start.board, start.offers)
        await viewer.press("1", "enter")
        assert len(viewer.view.state.board.buildings) > len(start.board.buildings)


@pytest.mark.parametrize(("reaction", "weeks"), [(0, 7), (3600, 8)])
async def test_enter_plays_no_move_that_the_player_had_no_time_to_read(monkeypatch, reaction, weeks):
    game = in_its_first_week()
    async with opened(PracticeFeed(game)) as viewer:
        view, offers = viewer.view, game.state.offers

        def advise(index):
            move = view.advice.move.model_copy(update={"action": "place", "index": index, "tag": offers[index].tag})
            found = Analysis(view.state, view.advice.model_copy(update={"move": move}), view.maps, History())
            viewer.app.main.advising.on_analysed(Analysed(view.asked, catalog(), found, ()))

        advise(0)
        advise(2)
        monkeypatch.setattr(advising, "REACTION_SECONDS", reaction)
        advise(1)
        await viewer.press("enter")
        assert (game.state.milestone.weeks_left, "has just changed" in viewer.notices) == (weeks, weeks == 8)
