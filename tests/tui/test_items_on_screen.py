"""Items on screen, and what-if with them."""

import re

from screens import watching
from support import LODGE, state

from combotui.formats.state import Upcoming

TWO = [*LODGE, ("HuntingLodge", 10, 10, {"countdown": 1}), ("Trees", 11, 11)]
HAND = [{"tag": "BsStatModMult", "amount": 1}, {"tag": "SpellMoveBuilding"}]


async def test_an_upgrade_has_its_map_and_can_be_tried_and_undone(path):
    async with watching(path, state(TWO, ["Well"], consumables=HAND, gold=7, enchant=1.5)) as viewer:
        await viewer.sees("Mult 1 → 2")
        assert all(text in viewer.text for text in ("USE  Masonry", "In hand", "7 gold", "Ench ×1.5", "1H", "2H"))
        await viewer.press("tab", "enter")
        assert "1 tried: +15/wk" in viewer.text and "Masonry" not in viewer.text
        await viewer.press("u")
        assert "WHAT-IF" not in viewer.text and "Masonry" in viewer.text


async def test_a_potion_of_two_steps_asks_for_its_second_tile(path):
    async with watching(path, state(TWO, ["Well"], consumables=HAND)) as viewer:
        await viewer.press("3", "left", "left", "down", "down", "enter")
        assert (viewer.view.anchor, "Pick the building first" in viewer.notices, ">1" in viewer.text) == (
            None,
            True,
            True,
        )
        ((x, y),) = {(5, 5), (10, 10)} - {viewer.view.option.tiles[0]}
        viewer.view.move_to((x, y))
        await viewer.press("enter")
        assert (viewer.view.anchor, viewer.view.trials) == ((x, y), ())
        await viewer.press("right", "enter")
        assert {(x, y), (x + 1, y)} & viewer.view.state.board.standing().keys() == {(x + 1, y)}


async def test_any_heirloom_can_be_tried_and_dropped(path):
    async with watching(path, state(TWO, ["Well"], heirlooms=["GemAmethyst", "[b]Odd"])) as viewer:
        assert "[b]Odd: not in the table" in viewer.text
        await viewer.press("f", *"millst")
        assert "Any Common building gets +0.4 Mult" in viewer.text
        await viewer.press("enter")
        assert "1 tried: +18/wk" in viewer.text
        await viewer.press("o")
        assert re.search(r"Amethyst +\+6.7 +\+60 +2", viewer.text)
        await viewer.press("enter")
        assert (viewer.view.state.heirlooms, "2 tried: +11/wk" in viewer.text) == (("[b]Odd", 559), True)
        await viewer.press("u", "u")
        assert viewer.view.state.heirlooms == ("GemAmethyst", "[b]Odd")


async def test_a_held_heirloom_says_why_it_is_not_sold(path):
    wares = {"shop": [{"tag": "BookFrontier", "price": 1}], "gold": 99, "pool": [{"tag": "Rail"}]}
    shop = state(LODGE, [], target=100, phase="shop", heirlooms=[{"tag": "Millstone", "sell": 30}], **wares)
    later = shop.with_milestone(upcoming=(Upcoming(target=900, weeks=8),))
    async with watching(path, later, planner="search") as viewer:
        await viewer.sees("Plan:")
        await viewer.press("o")
        await viewer.sees("Selling it now: ")


async def test_a_short_screen_shows_one_notice_at_a_time(path):
    async with watching(path, state(LODGE, ["Well"]), size=(80, 24)) as viewer:
        await viewer.press("Y", "W")
        assert viewer.notices == "No two moves have been played out here."


async def test_the_shop(path):
    stock = [{"tag": "BookMarine", "price": 5}, {"tag": "BookFrontier", "price": 5}]
    start = state(TWO, phase="shop", shop=stock, gold=4, heirlooms=["GemAmethyst"], heirloomSlots=1)
    async with watching(path, start) as viewer:
        assert "SELL  Amethyst  then probably buy Frontier Tome" in viewer.lines[1]
        await viewer.press("enter", "enter")
        assert (viewer.view.state.heirlooms, "1 gold" in viewer.lines[0], "LEAVE" in viewer.lines[1]) == (
            ("BookFrontier",),
            True,
            True,
        )
        await viewer.press("s")
        assert viewer.view.state.phase == "choosing"
