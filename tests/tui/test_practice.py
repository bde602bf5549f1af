import pytest
from screens import opened
from support import catalog

from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import Offer
from combotui.game.practice.run import PracticeRun
from combotui.tui.workers.feeds import PracticeFeed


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
        assert (game.state.phase, game.state.dismisses, len(game._dismissed)) == ("packs", 1, 1)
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
        view.advice, view.selected = view.advice.model_copy(update={"move": move}), 0
        await viewer.press("D")
        assert list(game._dismissed) == [last]
