"""Simulated runs, labelled as the game's, settle the switches. None of this is the real game."""

import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest
from screens import watching
from support import LODGE, after, fixed_rules, state

from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import rulebook_for
from combotui.formats.assumptions import SWITCHES, Assumptions, Lesson
from combotui.formats.base import InputError
from combotui.formats.config import config_folder
from combotui.formats.ladder import shipped_ladder
from combotui.formats.lessons import lessons_path, save_lesson
from combotui.formats.state import Building, Offer
from combotui.game.action import Action, advised_action
from combotui.game.board import Board
from combotui.game.practice.run import PracticeRun
from combotui.live import bugreport
from combotui.live.archive import recorded_frames
from combotui.live.recorder import Recorder
from combotui.live.rulefinder import RuleFinder
from combotui.live.session import Session
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy

RULES = fixed_rules().model_copy(update={"meta": {"game": "1.0"}})
OURS = Catalog(RULES)
# For each switch, what a run must draw for it to show, and what else it needs.
SHOWN_BY = {
    "counter_ticks_when_built": ("HuntingLodge Herbalist Trees", {}),
    "waking_resets_counter": ("HuntingLodge FaerieRing Ballista", {}),
    "counters_carry_over": ("HuntingLodge Apiary Kitchen", {}),
    "surplus_carries_over": ("HuntingLodge Herbalist Trees", {}),
    "halves_away_from_zero": ("HuntingLodge Obelisk Rail", {}),
    "enchant_covers_building": ("HuntingLodge Herbalist Trees", {"enchant": 3}),
    "cooldown_bonuses_stack": ("Apiary Lamppost Lamppost", {}),
    "lends_all_mult": ("FishingBoat Fisher Fish", {}),
    "warehouse_empties": ("HuntingLodge Warehouse FaerieRing", {}),
    "wakers_skip_own_type": ("BanditCamp Smelter Trees", {}),
    "drawback_on_every_copy": ("Wall Palisade Rail", {}),
}


def exported(catalog, position):
    """With every live value, as the exporter writes them."""
    board = Board(rulebook_for(catalog), position)
    buildings = []
    for tile, building in board.loaded.items():
        live = board.tiles[tile]
        values = {"multiplier": float(live["mult"]), "range": int(live["range"]), "cooldown": int(live["cooldown"])}
        buildings.append(Building(**dict(building) | values | {"stored": float(live["stored"]) or None}))
    return position.changed(source="game", board=position.board.model_copy(update={"buildings": tuple(buildings)}))


def run_of(catalog, seed, names="", **fields):
    """The states of two milestones of greedy play, won or not. With `names`, those are offered in turn."""
    ladder = shipped_ladder().first(3).model_copy(update={"can_finish": False, "skip_from": 1, "early_cards": ()})
    game = PracticeRun(catalog, seed, (20, 14), ladder, plays_all_weeks=True)
    player = Advisor(catalog, Strategy("greedy", "never"))
    game.begin_milestone(0)
    game.state = game.state.changed(**fields)
    for week in range(17):
        while game.state.between_weeks:
            game.play(Action("choose", index=0) if game.state.choices else Action("leave"))
        game.state = game.state.with_milestone(target=1 + game.stage).changed(blueprints=())
        if names:
            card = names.split()[week % 3]
            offer = Offer(tag=card, modifier="BsNegMult" if catalog.copies(catalog[card]) > 1 else None)
            game.state = game.state.changed(offers=(offer,), can_skip=False)
        yield exported(catalog, game.state)
        if game.result:
            return
        stage, weeks = game.stage, game.state.milestone.weeks_left
        while (game.stage, game.state.milestone.weeks_left) == (stage, weeks) and not game.result:
            move = advised_action(player.advise(game.state).advice)
            # The game lists buildings in the order of building, and these states list them row by row.
            game.play(replace(move, tiles=tuple(sorted(move.tiles, key=lambda spot: spot[::-1]))) if names else move)


def flipped(switch):
    return OURS.assuming({switch: not getattr(Assumptions(), switch)})


def follow(states, catalog=OURS, recorder=None):
    session = Session(Strategy("greedy"), recorder)
    return [[*session.follow(catalog, position)][-1].advice for position in states]


def learnt(advice):
    return {lesson.switch: lesson.on for lesson in advice.check.lessons} if advice.check else {}


@pytest.mark.parametrize("switch", SHOWN_BY)
def test_a_flipped_switch_is_found_within_two_milestones_and_said_once(switch):
    names, fields = SHOWN_BY[switch]
    shown = follow(run_of(flipped(switch), 1, names, **fields))
    assert learnt(shown[-1]) == {switch: not getattr(Assumptions(), switch)}
    (lesson,) = shown[-1].check.lessons
    assert sum(lesson.text in advice.warnings for advice in shown) == 1
    assert "in the game, predicted" in lesson.evidence[0]
    assert not lessons_path().exists()
    assert learnt(follow(run_of(OURS, 1, names, **fields))[-1]) == {}


# They leave a Mine at 6,6 no free tile but 5,6, beside the Smelter, once the card is down.
HEMMED = [("Rocks", x, y) for x, y in ((7, 5), (7, 6), (7, 7), (6, 7), (5, 7))]
RAILED = [("Trees", 1, 5), *(("Rail", x, 5) for x in range(2, 6))]
# For the switches that a run seldom meets: the board, the card, and where it goes.
SHOWN_IN_ONE_TURN = {
    "eaters_wait": (False, [("Smelter", 5, 5, {"countdown": 3}), ("Mine", 6, 6, {"countdown": 1}), *HEMMED], "Well"),
    "alike_auras_count_once": (False, [("Campfire", 4, 5, {"countdown": 4}), ("Barn", 5, 5)], "Campfire"),
    "needs_follow_links": (True, RAILED, "Lumberyard"),
    "dark_paint_weeks": (6, [], {"tag": "Barn", "modifier": "BsNegBlackPaint"}),
}


@pytest.mark.parametrize("switch", SHOWN_IN_ONE_TURN)
def test_one_turn_settles_a_switch(switch):
    setting, built, card = SHOWN_IN_ONE_TURN[switch]
    game, before = OURS.assuming({switch: setting}), state(built, [card], votes={})
    played = after(before, "place", before.offers[0].tag, (6, 5), rules=rulebook_for(game))
    states = [exported(game, position) for position in (before, played)]
    ours = OURS.assuming({switch: False}) if setting is True else OURS
    assert learnt(follow(states, ours)[-1]) == {switch: setting}
    assert learnt(follow(states, game)[-1]) == {}


def test_every_switch_has_a_test_that_settles_it():
    assert SHOWN_BY.keys() | SHOWN_IN_ONE_TURN.keys() == SWITCHES.keys()


def test_a_number_of_weeks_is_learnt_saved_and_set(folder):
    save_lesson(RULES, lesson := Lesson(switch="dark_paint_weeks", on=5))
    assert "Dark Paint lasts 5 weeks" in lesson.text
    assert RuleFinder().catalog(folder).items["Dark Paint"].facts.weeks == ("cooldown", 5)
    configure("dark_paint_weeks = 12")
    assert RuleFinder().catalog(folder).assumptions.dark_paint_weeks == 12
    configure("dark_paint_weeks = true")
    with pytest.raises(InputError, match="dark_paint_weeks"):
        RuleFinder().catalog(folder)


@pytest.mark.parametrize("seed", range(8))
def test_a_run_that_matches_the_defaults_flips_none(seed):
    shown = follow(run_of(OURS, seed))
    assert (learnt(shown[-1]), any(advice.check and advice.check.weeks for advice in shown)) == ({}, True)


def test_points_that_no_switch_explains_flip_none():
    states = [s.with_milestone(score=1.37 * s.milestone.score) for s in run_of(OURS, 1)]
    assert learnt(follow(states)[-1]) == {}


def late_counter(source="game"):
    built = [("HuntingLodge", 5, 5, {"countdown": 3}), *LODGE[1:]]
    return state(LODGE[1:], ["HuntingLodge"], source=source), state(built, ["Barn"], 7, score=90, source=source)


def test_only_states_from_the_game_are_evidence():
    assert [learnt(follow(late_counter(source))[-1]) for source in ("game", "simulated")] == [
        {"counter_ticks_when_built": False},
        {},
    ]


def test_the_first_building_that_differs_is_named_with_the_resources():
    before = state([*LODGE, ("Barn", 9, 9)], ["Well"], source="game")
    changed = [("HuntingLodge", 5, 5, {"countdown": 3, "multiplier": 2}), *LODGE[1:], ("Barn", 9, 9, {"range": 5})]
    check = follow([before, state(changed, ["Well"], 7, score=90, gold=4, source="game")])[-1].check
    assert check.findings == [
        "Gold 4 in the game, predicted 0",
        "Hunting Lodge at 5,5: Mult 2 in the game, predicted 1",
    ]


def configure(text):
    config_folder().mkdir(parents=True, exist_ok=True)
    (config_folder() / "config.toml").write_text(f"[assumptions]\n{text}")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "rules.json").write_text(RULES.model_dump_json())
    return tmp_path


def test_config_sets_a_switch_in_any_case_and_outranks_the_evidence(folder):
    configure("COUNTER_TICKS_WHEN_BUILT = true\nwarehouse-empties = false")
    catalog = RuleFinder().catalog(folder)
    assert not catalog.assumptions.warehouse_empties
    advice = follow(late_counter(), catalog)[-1]
    assert "config.toml overrules" in advice.warnings[0]
    assert advice.check.differences[0].what == "countdown"
    configure("warehouse_emptys = false")
    with pytest.raises(InputError, match=r"no switch 'warehouse_emptys'; the nearest (is|are) warehouse_empties"):
        RuleFinder().catalog(folder)


def test_a_damaged_file_of_lessons_is_a_warning_and_is_left_alone(folder):
    lessons_path().parent.mkdir(parents=True)
    lessons_path().write_text("{")
    assert "learned.json: not valid JSON" in follow(late_counter()[:1], RuleFinder().catalog(folder))[0].warnings[0]
    with pytest.raises(InputError):
        save_lesson(RULES, Lesson(switch="warehouse_empties", on=False))
    assert lessons_path().read_text() == "{"


def test_a_recording_keeps_the_switches_of_each_step(tmp_path):
    recorder, states = Recorder(tmp_path), late_counter()
    follow(states, recorder=recorder)
    frames = recorded_frames(recorder.path_for(states[0]))
    assert [frame.load().catalog.assumptions.counter_ticks_when_built for frame in frames] == [True, False]


def test_advise_learns_but_saves_nothing(folder):
    lines = "\n".join(position.to_json() for position in late_counter())
    command = [
        sys.executable,
        "-m",
        "combotui",
        "advise",
        "-",
        "--json",
        "--rules",
        "rules.json",
        "--planner",
        "greedy",
    ]
    printed = subprocess.run(command, input=lines, capture_output=True, text=True, check=True).stdout.splitlines()
    assert [lesson["on"] for lesson in json.loads(printed[-1])["check"]["lessons"]] == [False]
    assert not lessons_path().exists()


async def test_watching_keeps_a_lesson_for_that_version_of_the_game(folder, path):
    first, second = late_counter()
    async with watching(path, first) as viewer:
        path.write_text(second.to_json())
        await viewer.sees("figures show")
        assert "starts in the week after" in viewer.notices
        assert not viewer.view.catalog.assumptions.counter_ticks_when_built
        await viewer.press("d")
        await viewer.sees("countdown 3 in the game, predicted 2")
    assert not RuleFinder().catalog(folder).assumptions.counter_ticks_when_built
    assert learnt(follow([first], RuleFinder().catalog(folder))[-1]) == {"counter_ticks_when_built": False}
    bugreport.write(folder / "report.zip", None, [])
    assert b"predicted 2" in zipfile.ZipFile(folder / "report.zip").read("learned.json")
    (folder / "rules.json").write_text(RULES.model_copy(update={"meta": {"game": "1.1"}}).model_dump_json())
    assert RuleFinder().catalog(folder).assumptions.counter_ticks_when_built


def test_finishing_in_the_last_week_is_not_taken_for_a_week_played():
    lodge = [("HuntingLodge", 5, 5, {"countdown": 3})]
    last = state(lodge, ["Well"], 1, target=0, canFinish=True, source="game")
    assert learnt(follow([last, state(lodge, ["Well"], index=2, source="game")])[-1]) == {}


@pytest.mark.parametrize(("follows", "still_counts"), [(True, True), (False, False)])
def test_a_tile_that_needs_links_is_no_longer_advised_once_one_was_passed_over(follows, still_counts):
    town = [*RAILED, *(("Rocks", x, y) for x in range(3) for y in (4, 6)), ("Rocks", 0, 5)]
    first, session = state(town, ["Lumberyard"], run="r", canSkip=False), Session(Strategy("greedy"))
    move = advised_action(session.advise(OURS, first).advice)
    second = after(first, "place", "Lumberyard", move.spot) if follows else first.with_milestone(weeks_left=7)
    advice = session.advise(OURS, second).advice
    assert (advice.offers[0].x is not None) == still_counts
    assert any("no longer counts them" in warning for warning in advice.warnings) != still_counts
    assert session.advise(OURS, first.changed(run="next")).advice.offers[0].tiles == move.tiles


def test_nor_once_its_card_has_gone_on_another_tile():
    town = [*RAILED, *(("Rocks", x, y) for x in range(3) for y in (4, 6)), ("Rocks", 0, 5)]
    first, session = state(town, ["Lumberyard"], run="r", canSkip=False), Session(Strategy("greedy"))
    assert session.advise(OURS, first).advice.move.action == "place"
    second = state([*town, ("Lumberyard", 11, 11)], ["Lumberyard"], run="r", canSkip=False)
    assert any("no longer counts them" in warning for warning in session.advise(OURS, second).advice.warnings)


def test_a_practice_move_that_is_taken_back_gets_the_advice_that_it_had():
    game, session = PracticeRun(OURS, 3, (20, 14)), Session(Strategy(effort=60), practises=True)
    seen = []
    for _ in range(5):
        seen.append(session.advise(OURS, game.state))
        game.play(advised_action(seen[-1].advice))
    assert [session.advise(OURS, one.state).advice for one in seen[3:0:-1]] == [one.advice for one in seen[3:0:-1]]
