import pytest
from screens import FIRST, opened, sample_feed, watching
from support import LODGE, state

from combotui.formats.base import InputError
from combotui.formats.config import Config
from combotui.tui import palette
from combotui.tui.app import ComboApp
from combotui.tui.headless import settle, until


async def test_help_palette_and_config(path):
    config = Config(theme="Nord", ascii=True, keys={"try": "z"})
    async with watching(path, FIRST, config=config, planner="search") as viewer:
        await viewer.press("t")
        assert not viewer.view.plays
        await viewer.press("z", "?")
        assert "Bring cleared trials back" in viewer.text and viewer.view.plays
        await viewer.press("escape", "ctrl+p", *"undo a trial")
        await viewer.sees("Key: u")
        await viewer.press("enter")
        await until(lambda: not viewer.view.plays, 20)
        await settle(viewer.pilot)
        rollouts = viewer.view.advice.forecast.rollouts
        await viewer.press("e")
        assert viewer.view.advice.forecast.rollouts > 1.5 * rollouts


async def test_a_key_given_to_one_action_is_taken_from_the_other_and_the_player_is_told(path):
    config = Config(keys={"left": "a", "try": "Ctrl+T, Esc, wibble", "undo": "shift+z, a, ctrl+p", "clear": "-"})
    async with watching(path, FIRST, config=config) as viewer:
        for fault in "a is taken by left", "ctrl+p is taken", "wibble is not a key", "no key for hide.":
            assert fault in viewer.notices
        x, y = viewer.view.cursor
        await viewer.press("a")
        assert (viewer.view.cursor, viewer.view.hidden) == ((x - 1, y), False)
        tried = []
        for key in "g", "ctrl+t", "2", "escape", "Z", "minus":
            await viewer.press(key)
            tried.append(len(viewer.view.plays))
        assert tried == [0, 1, 1, 2, 1, 0]


def test_no_heat_level_looks_like_bare_ground_without_colour():
    heat = [glyph.strip() for glyph, *_ in palette.HEAT]
    ground = {glyph.strip() for glyph, *_ in (*palette.TERRAIN.values(), palette.OTHER_TERRAIN)}
    assert len({*heat} - ground) == len(heat)


@pytest.mark.parametrize("size", [(50, 6), (80, 24), (170, 44)])
async def test_ascii_mode_on_every_page(size):
    async with opened(sample_feed(), size, config=Config(ascii=True)) as viewer:
        pages = set()
        for key in "]", "z", "t", "?", "d", "i", "y", "p", "o", "f", "v", "ctrl+p":
            await viewer.press(key)
            pages.add(viewer.text)
            await viewer.press("escape")
    assert len(pages) > 8
    assert {letter for page in pages for letter in page if not letter.isascii()} == set()


@pytest.mark.parametrize(
    ("typed", "tries", "told"),
    [
        ("M", 0, "Caps Lock"),
        ("\u0435", 1, "keyboard layout"),
        ("\uff54", 1, "layout"),
        ("\u03c4", 0, "Switch to a Latin"),
    ],
    ids=["Caps Lock", "Russian", "full width", "Greek"],
)
async def test_a_key_in_another_layout_works_or_is_explained(path, typed, tries, told):
    async with watching(path, FIRST) as viewer:
        await viewer.press(typed)
        assert (len(viewer.view.plays), told in viewer.notices) == (tries, True)


@pytest.mark.parametrize("config", [Config(theme="pink"), Config(keys={"fly": "f"}), Config(keys={"undo": ","})])
def test_a_wrong_setting(config):
    with pytest.raises(InputError, match=r"config\.toml"):
        ComboApp(None, config=config)


async def test_no_color_loses_no_meaning(path, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with watching(path, state([*LODGE, ("Hideout", 3, 1)], ["HuntingLodge"])) as viewer:
        board = "".join(text[:88] for text in viewer.lines[2:-1])
        assert [mark for mark in ("1<", "2 ", "+", "--", "'") if mark not in board] == []


@pytest.mark.parametrize("typed", "FR")
async def test_a_capital_that_is_a_key_raises_no_warning(path, typed):
    async with watching(path, FIRST) as viewer:
        await viewer.press(typed)
        assert "Caps Lock" not in viewer.notices
