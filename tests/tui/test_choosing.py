"""Guilds, quests, sealed packs, the door and the council on screen."""

import io
import re

from rich.console import Console
from screens import opened, watching
from support import LODGE, advise, catalog, state

from combotui.formats.ladder import Rung, shipped_ladder
from combotui.game.practice.run import PracticeRun
from combotui.text.advice_table import advice_table
from combotui.tui.workers.feeds import PracticeFeed

POOL = [{"tag": name} for name in ("Trees", "Barn", "HuntingLodge")]
BUILD = {"kind": "CreateBuildings", "reward": {"kind": "Gold", "amount": 10}}
POTIONS = {"kind": "UseSpells", "amount": 9, "reward": {"kind": "Removes", "amount": 4}}
QUESTS = state(LODGE, phase="quest", quests=[POTIONS, BUILD | {"amount": 2}], pool=POOL, target=600)
DOOR = state(LODGE, phase="door", passReward={"kind": "Rerolls", "amount": 2}, pool=POOL, target=600)


def words(viewer):
    """The panel's text, however it wraps."""
    left = viewer.app.main.query_one("#panel").region.x
    return " ".join(" ".join(text[left:] for text in viewer.lines[3:-1]).split())


def printed(position, planner="greedy"):
    console = Console(file=io.StringIO(), width=160)
    console.print(advice_table(position, advise(position, planner, effort=100)))
    return console.file.getvalue()


def easy_run(**changes):
    rungs = tuple(Rung(name=f"Stage {n}", targets=(0, 0, 0)) for n in (1, 2))
    ladder = shipped_ladder().model_copy(update={"milestones": rungs, "weeks": 1})
    ladder = ladder.model_copy(update={"quests": ladder.quests.model_copy(update={"milestones": (2,)})})
    return PracticeRun(catalog(), 1, (20, 14), ladder, **changes)


async def test_the_pairs_of_guilds_are_listed_best_first_and_a_number_picks_its_row():
    game = PracticeRun(catalog(), 1, (20, 14))
    async with opened(PracticeFeed(game), size=(120, 24)) as viewer:
        advice = viewer.view.advice
        ranked = [advice.options[index] for index in viewer.view.order]
        figures = [getattr(option, advice.ranked_by) for option in ranked]
        assert (len(ranked), figures) == (21, sorted(figures, reverse=True))
        assert f"★1 {ranked[0].label}" in viewer.text and re.search(r"↓ \d+ more", viewer.text)
        assert "no legal tile" not in viewer.text and "enter choose" in viewer.lines[-1]
        assert (viewer.view.why, viewer.view.heat) == (None, None)
        await viewer.press("9", *"c" * 12)
        assert f"21 {ranked[20].label}" in viewer.text and "↑" in viewer.text
        await viewer.press("2", "enter")
        assert (game.state.phase, set(game.state.guilds)) == ("choosing", set(ranked[1].guilds))


async def test_hidden_advice_does_not_show_in_the_order_of_the_pairs():
    async with opened(PracticeFeed(PracticeRun(catalog(), 1, (20, 14)))) as viewer:
        await viewer.press("a")
        assert viewer.view.order == [*range(21)]


async def test_enter_alone_plays_from_the_guilds_to_an_endless_round():
    game, phases = easy_run(rank=10), set()
    async with opened(PracticeFeed(game)) as viewer:
        for _ in range(60):
            phases.add(game.state.phase)
            if game.state.milestone.endless is None:
                await viewer.press("enter")
        assert game.state.milestone.endless == 0 and "Cannot" not in viewer.notices
        assert phases >= {"guilds", "choosing", "packs", "pack", "door", "quest"}


async def test_the_door_and_both_redraws_have_keys():
    game = easy_run(guilds=("Frontier", "Marine"))
    game.state = game.state.changed(gold=20)
    async with opened(PracticeFeed(game)) as viewer:
        await viewer.press("F", "1", "enter", "s")
        assert "Passing by pays" in words(viewer) and "s pass by" in viewer.lines[-1]
        await viewer.press("E")
        gold = game.state.gold
        assert (game.state.phase, "r redraw for 5" in viewer.lines[-1]) == ("shop", True)
        await viewer.press("r", "s")
        first = game.state.quests
        assert (game.state.gold, "r redraw free" in viewer.lines[-1]) == (gold - 5, True)
        await viewer.press("r")
        third = game.state.quests[2]
        assert game.state.quests != first
        await viewer.press("3", "enter")
        assert game.state.quest.kind == third.kind


async def test_quests_show_their_chance_and_their_reward(path):
    async with watching(path, QUESTS, planner="search") as viewer:
        assert re.search(
            r"meet.* 1 Use 9 potions <1%.* gives 4 removes .*★2 Build 2 buildings >99%.* gives 10 gold", words(viewer)
        )
        assert "clear" not in words(viewer).split("Quests")[0]


async def test_the_amount_of_a_quest_is_typed_and_its_progress_counted(path):
    first = state(LODGE, ["Barn"], quest=BUILD, run="r")
    async with watching(path, first) as viewer:
        assert "Quest Build 12 buildings: 0 of 12 (assumed)" in words(viewer) and "Q quest amount" in viewer.lines[-1]
        await viewer.press("Q", "0", "enter")
        assert "Type a whole number above 0." in viewer.text
        await viewer.press("backspace", "7", "enter")
        assert "Quest Build 7 buildings: 0 of 7, for 10 gold" in words(viewer)
        path.write_text(state([*LODGE, ("Barn", 0, 0)], ["Trees"], 7, quest=BUILD, run="r").to_json())
        await viewer.sees("1 of 7")
        assert len(viewer.view.frames) == 2
        await viewer.press("enter")
        assert viewer.view.advice.quest.amount == 7 and viewer.view.advice.quest.progress > 1
        await viewer.press("escape", "left_square_bracket")
        assert "0 of 7" in words(viewer)


async def test_the_amount_is_not_asked_for_when_the_game_gives_it(path):
    async with watching(path, state(LODGE, ["Barn"], quest=POTIONS)) as viewer:
        await viewer.press("Q")
        assert "The game gives this quest's amount." in viewer.notices and "quest amount" not in viewer.text


async def test_the_guilds_are_ranked_from_the_first_week_s_board(path):
    async with watching(path, state(LODGE[1:], ["Barn"], target=500)) as viewer:
        assert "G rank guilds" in viewer.lines[-1]
        await viewer.press("G")
        assert (len(viewer.view.advice.choices), viewer.view.selected_row) == (21, 0)
        assert "CHOOSE" in viewer.lines[1] and "Frontier" in viewer.view.option.guilds
        await viewer.press("escape")
        assert viewer.view.state.phase == "choosing"
        path.write_text(state(LODGE[1:], ["Barn"], 7).to_json())
        await viewer.sees("7 wk left")
        assert "rank guilds" not in viewer.lines[-1]


async def test_the_council_page(path):
    votes = {"Ranger": 3, "Merchant": 4, "Admiral": 6, "Druid": 0}
    async with watching(path, state(LODGE, ["Barn"], votes=votes), size=(112, 50)) as viewer:
        await viewer.press("C")
        page = " ".join(re.sub(r"[│─]", " ", viewer.text).split())
        assert "3 of 7 seats taken" in page
        assert "Admiral 6 votes, +1 Mult for Ship and Fortification in force Any Ship gets +2 range Merchant" in page
        assert re.search(r"Merchant 4 votes in force .* 25% less at 5 votes Gives 5 gold Ranger", page)
        assert re.search(
            r"Ranger 3 votes, \+0.5 Mult for Husbandry and Fishing in force .* at 4 votes .*\+1.5 Mult", page
        )
        assert re.search(r"The others.* Druid Nature and Sacred. At 2: ", page)


def test_the_text_of_advise_has_the_same_facts():
    assert "Passing by pays 2 rerolls" in printed(DOOR)
    assert "Quest: Build 12 buildings: 0 of 12 (assumed), for 10 gold" in printed(state(LODGE, ["Barn"], quest=BUILD))
    quests = printed(QUESTS, "search")
    assert re.search(r"Quests +meet +▾worth", quests) and re.search(r"Build 2 buildings +>99% .* gives 10 gold", quests)
    position = state(LODGE[1:], phase="guilds", target=500)
    first_row = printed(position).split("─\n")[1].splitlines()[0]
    advice = advise(position)
    assert first_row.strip("★ ").startswith(advice.options[advice.advised].label)
