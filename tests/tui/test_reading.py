"""What a glance at the screen has to give."""

from pathlib import Path

import pytest
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from screens import FIRST, opened, watching
from support import LODGE, after, catalog, state, write_rules

from combotui.engine.rollout.job import POSITION
from combotui.formats.state import Upcoming
from combotui.live.archive import open_run
from combotui.live.rulefinder import RuleFinder
from combotui.planner.search import breakdown
from combotui.tui import palette
from combotui.tui.dialogs import side_by_side
from combotui.tui.widgets import panel
from combotui.tui.workers.feeds import ReplayFeed

POOL = [{"tag": tag} for tag in ("Trees", "Barn", "Plaza", "Rail")]


def words(viewer, left=0):
    return " ".join(" ".join(line[left:] for line in viewer.lines).split())


@pytest.mark.parametrize("size", [(120, 30), (80, 24)], ids=str)
async def test_a_long_list_scrolls_and_nothing_that_matters_is_cut(path, size):
    held = [{"tag": entry.tag} for entry in catalog().entries if len(entry.label) > 15 and entry.guild][:8]
    position = state([*LODGE, ("Mystery", 0, 0)], ["Trees", "Barn", "Well"], blueprints=held, rerolls=1, pool=POOL)
    async with watching(path, position, size=size, planner="search") as viewer:
        advice = viewer.view.advice
        assert advice.move.reason[1:] in words(viewer) and advice.situation in words(viewer)
        for number, option in enumerate(advice.options, 1):
            await viewer.press("c" if number > 1 else "1")
            panel = words(viewer, size[0] - 40)
            assert f"{number} {option.label}" in panel and (option.where or "") in words(viewer) + panel
            assert all(text in panel for text in ("/wk pts room", " more", "no mean yet", advice.cautions[0]))
            assert all(f"{n} {card.label}" in panel for n, card in enumerate(advice.offers, 1))


async def test_the_zoom_spells_names_out_and_clicks_still_land(path):
    async with watching(path, FIRST) as viewer:
        await viewer.press("z")
        row = next(y for y, text in enumerate(viewer.lines) if "Hunting  " in text[:84] and y > 2)
        assert "Lodge" in viewer.lines[row + 1]
        await viewer.pilot.click(offset=(viewer.lines[row].index("Hunting"), row))
        assert viewer.view.cursor == (5, 5)


async def test_arrows_point_at_the_advised_tile(path):
    async with watching(path, state(offers=["Stockpile"], size=40)) as viewer:
        assert ">>1<<<" in viewer.text


async def test_the_earners_are_ranked_and_lead_to_their_tile(path):
    standing = [*LODGE, ("HuntingLodge", 9, 9), ("Trees", 9, 8)]
    async with watching(path, state(standing, ["Rail"], heirlooms=["BookFrontier"])) as viewer:
        await viewer.press("y")
        assert "Hunting Lodge ×2 +68 100% 0 Forest 68, Frontier Tome 23" in words(viewer)
        await viewer.press("enter")
        assert viewer.view.cursor == (5, 5)


async def test_the_advised_row_stays_in_sight_where_its_heading_does_not_fit():
    run = open_run([Path(__file__).parents[1] / "planner/search/trawlers.json"], RuleFinder())
    async with opened(ReplayFeed(run), (80, 24), "search") as viewer:
        assert viewer.view.advice.move.action == "use"
        assert "★4 Mason's Brew" in viewer.text


async def test_the_pool_has_odds_and_values_and_is_where_to_dismiss(path):
    async with watching(path, state(LODGE, ["Trees", "Rail"], pool=POOL, dismisses=1)) as viewer:
        await viewer.press("p")
        assert "Forest 75% +15 +135" in words(viewer)
        await viewer.press("end", "enter")
        assert [(play.kind, play.tag) for play in viewer.view.plays] == [("dismiss", catalog()["Rail"].tag)]


async def test_a_mistake_shows_both_tiles_and_can_be_retried_without_its_answer(tmp_path):
    start = state(LODGE, [{"tag": "Rail", "copies": 1}, "Trees"], 1, target=130, pool=[{"tag": "Rail"}])
    for number, one in enumerate([start, after(start, "place", "Rail", (0, 0)).changed(phase="menu")]):
        (tmp_path / f"{number}.json").write_text(one.to_json())
    write_rules(tmp_path)
    async with opened(ReplayFeed(open_run([tmp_path], RuleFinder()))) as viewer:
        await viewer.press("end", "N")
        better = viewer.view.mistake.better_tiles[0]
        assert all(text in viewer.text for text in ("BLUNDER", "Better: Place Forest", "XX", "1<"))
        await viewer.press("R")
        assert "RETRY" in viewer.lines[1] and not any(text in viewer.text for text in ("Better", "1<", "★", "+45"))
        assert (viewer.view.selected, viewer.view.cursor != better) == (0, True)
        await viewer.press("s")
        assert "A blunder: it gives up 100" in viewer.lines[2]
        viewer.view.move_to(better)
        await viewer.press("2", "enter")
        assert "Good move" in viewer.lines[2] and not viewer.view.plays
        await viewer.press("escape")
        assert "Better: Place Forest" in viewer.lines[2]


@pytest.mark.parametrize("system", [ColorSystem.STANDARD, ColorSystem.EIGHT_BIT])
def test_no_ink_is_rounded_to_its_own_ground(system):
    looks = [look[1:] for look in (*palette.HEAT, palette.HARM, *palette.TERRAIN.values())] + [("#ffffff", "#fefefe")]
    drawn = palette.FewColours(system).apply([Segment("x", Style.parse(f"{a} on {b}")) for a, b in looks], None)
    assert all(s.color.downgrade(system).number != s.bgcolor.downgrade(system).number for _, s, _ in drawn)


async def test_the_sum_of_a_row_s_own_tile_comes_to_the_row(path):
    async with watching(path, state(LODGE, [{"tag": "Trees", "copies": 1}])) as viewer:
        view = viewer.view
        assert "when played out" not in viewer.text
        overruled = view.option.model_copy(update={"value": view.option.value - 100})
        view.advice = view.advice.with_options([overruled])
        total, *parts = (text.plain.split() for text in panel.why(view, 60, 0)[1:] if text.plain.split()[-1][0] in "+-")
        assert parts[-1] == ["when", "played", "out", "0", "-100"]
        assert float(total[-1]) == overruled.value == sum(float(part[-1]) for part in parts)


async def changes_over_a_week(path, before, card, now, next_card="Rail"):
    async with watching(path, state(before, [card], pool=POOL), size=(120, 60)) as viewer:
        path.write_text(state(now, [next_card], 7, pool=POOL).to_json())
        await viewer.sees("7 wk left")
        await viewer.press("Y")
        await viewer.sees("Since the last step")
        return words(viewer)


async def test_a_page_says_why_the_boards_income_has_changed(path):
    page = await changes_over_a_week(path, [*LODGE, ("Ash", 5, 6)], "Rail", [*LODGE, ("Campfire", 5, 6)])
    assert "The board's /wk 30 → 60" in page
    assert "Hunting Lodge gains Mult +30" in page and "Ash became Campfire." in page


async def test_the_changes_tell_the_move_from_the_week_s_end(path):
    now = [*LODGE, ("Ash", 5, 6), ("Obelisk", 6, 6)]
    page = await changes_over_a_week(path, [*LODGE, ("Campfire", 5, 6)], "Obelisk", now)
    assert "60 → 45 │" in page
    assert "by the move +15" in page and "changed or used up -30" in page


async def test_the_changes_say_what_has_run_out(path):
    town = [("Woodcutter", 5, 5), ("Trees", 5, 6)]
    page = await changes_over_a_week(path, town, "Rail", town[:1], "Well")
    assert "Woodcutter uses up what stands around it" in page


async def test_running_out_is_not_blamed_for_a_mult_that_was_lost(path):
    town = [("Woodcutter", 5, 5), ("Trees", 5, 6), ("Trees", 5, 4)]
    page = await changes_over_a_week(path, [*town, ("Campfire", 6, 5)], "Rail", [*town, ("Ash", 6, 5)], "Well")
    assert "Woodcutter loses Mult" in page and "uses up" not in page


async def test_why_waits_for_the_search(path):
    async with watching(path, state(LODGE, ["Well", "Rail"])) as viewer:
        viewer.view.advice = viewer.view.advice.model_copy(update={"provisional": True})
        await viewer.press("W")
        assert viewer.notices == "The moves are still being played out."


def test_every_part_of_a_gap_has_its_words():
    assert set(side_by_side.PARTS) == {*POSITION.names, *breakdown.FACTS, "survived", "score", "draws"}


async def test_a_row_and_a_move_of_one_s_own_are_shown_beside_the_advised_move(path):
    town = state(LODGE, [{"tag": "Trees", "copies": 1}, "Rail"], 1, score=50, target=50, pool=[{"tag": "Rail"}])
    later = town.with_milestone(upcoming=(Upcoming(target=1000, weeks=8),))
    async with watching(path, later, planner="search", size=(80, 24)) as viewer:
        await viewer.sees("Plan:")
        best, rail = (f"{row.reach:.2f}" for row in viewer.view.advice.offers)
        await viewer.press("2", "W")
        await viewer.sees("Railway, beside ★ Forest")
        assert "Income, /wk 30 45" in words(viewer) and "Hunting Lodge: 90 a firing, against 135" in words(viewer)
        assert f"Reach {rail} {best} {float(rail) - float(best):+.2f}" in words(viewer)
        await viewer.press("escape", "1", "H")
        await viewer.sees("Your move")
        await viewer.press("W")
        await viewer.sees("Your move, beside the advised one")
        assert "Income, /wk 30 45" in words(viewer)


async def test_a_milestone_that_has_ended_shows_no_weekly_rate(path):
    async with watching(path, state(LODGE, [], 0, score=60, target=50, phase="menu")) as viewer:
        await viewer.sees("CLEARED")
        assert "/wk" not in viewer.lines[0]


async def test_the_pace_says_why_the_next_milestone_starts_on_less(path):
    town = state([*LODGE, ("Campfire", 5, 6, {"countdown": 2})], ["Rail"], 2, target=50, pool=[{"tag": "Rail"}])
    later = town.with_milestone(upcoming=(Upcoming(target=400, weeks=8),))
    async with watching(path, later, planner="search") as viewer:
        await viewer.sees("Plan:")
        await viewer.press("P")
        await viewer.sees("That is less")
        assert "The board has 60/wk now" in words(viewer)


async def test_the_changes_say_that_reach_at_a_door_rested_on_a_sample(path):
    door = state(LODGE, [], phase="door", gold=1, pool=POOL).with_milestone(upcoming=(Upcoming(target=400, weeks=8),))
    async with watching(path, door, planner="search") as viewer:
        await viewer.sees("Plan:")
        path.write_text(door.changed(phase="choosing", offers=state(offers=["Rail"]).offers).to_json())
        await viewer.sees("PLACE")
        await viewer.sees("Plan:")
        await viewer.press("Y")
        await viewer.sees("Reach rested on a small sample of what the shop may hold.")
