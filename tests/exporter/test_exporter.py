"""The built DLLs under Mono, against a stand-in for the game. None of this is the real game."""

import json
import shutil

import pytest
from screens import watching
from standin_game import build, game_folder, running

from combotui.exporter import steam
from combotui.exporter.installer import VERSION
from combotui.exporter.mod_loaders import LOADERS
from combotui.formats.rules import read_rules
from combotui.formats.state import read_state
from combotui.live import doctor
from combotui.live.archive import recorded_frames
from combotui.live.recorder import Recorder
from combotui.live.rulefinder import RuleFinder

pytestmark = pytest.mark.skipif(not (shutil.which("mono") and shutil.which("mcs")), reason="needs Mono (mono-mcs)")

OPENING = "start 12 10 2;put Trees 6 5;put Trees 6 6;put Trees 10 8"


def exported(game, name="state.json"):
    return json.loads((steam.exports_folder(game) / name).read_bytes())


@pytest.mark.parametrize("loader", LOADERS, ids=lambda loader: loader.name)
def test_state_and_rules_through_either_loader(host, tmp_path, loader):
    game = game_folder(tmp_path / "game", loader)
    with running(host, game) as do:
        do("wait")
        assert not (steam.exports_folder(game) / "state.json").exists()
        do(f"{OPENING};put HuntingLodge 5 5;put Obelisk 4 4;destroy 10 8;offer Wall Barn-;blueprint AppleOrchard")
    state = read_state(steam.exports_folder(game) / "state.json")
    assert (state.phase, state.from_game, state.gold, state.rerolls) == ("choosing", True, 12, 2)
    assert [heirloom.tag for heirloom in state.held] == [621]
    assert state.milestone.model_dump(include={"index", "name", "score", "target", "weeks_left", "extra_weeks"}) == {
        "index": 3, "name": "Quaint Village", "score": 0, "target": 5e9, "weeksLeft": 8, "extraWeeks": 1,
    }  # fmt: skip
    assert [(o.tag, o.copies, o.modifier) for o in state.offers] == [(170, 6, None), (106, 1, "BsNegMult")]
    assert [(b.tag, b.uses) for b in state.blueprints] == [(117, 1)]
    assert [(card.tag, card.weight) for card in state.pool] == [(109, 0.7), (106, 0.7), (265, 0.24)]
    assert (state.board.terrain[3][1:3], set(state.board.blocked)) == ([7, 9], {(3, 1), *((x, 0) for x in range(12))})
    assert set(state.board.standing()) == {(6, 5), (6, 6), (5, 5), (4, 4)}
    assert state.board.standing()[5, 5].model_dump(exclude_none=True) == {
        "tag": 109, "x": 5, "y": 5, "multiplier": 1.5, "range": 2, "cooldown": 3, "categories": (13, 25),
        "activationCount": 0, "countdown": 3, "preview": 140,
    }  # fmt: skip

    rules = read_rules(steam.exports_folder(game) / "rules.json")
    pieces = {piece.name: piece for piece in rules.pieces}
    assert (rules.meta["game"], rules.tile_types[9], rules.categories[99]) == ('stand-in "1"', "Grass", "Wild")
    assert (pieces["HuntingLodge"].tag_scores, pieces["HuntingLodge"].triggers) == ({1: 70}, ("OnBuild", "OnEndOfTurn"))
    assert (pieces["Barn"].category_scores, pieces["Barn"].display) == ({25: 20}, "목장 [b]")
    assert (pieces["Obelisk"].mult_param, pieces["AppleOrchard"].placed_as) == (0.5, 118)
    # Its getter throws when there is no building to ask about.
    assert [(p.name, p.own_placement_rule) for p in rules.pieces if p.fidelity == "unknown"] == [("Observatory", True)]
    assert [p.name for p in rules.pieces if p.own_placement_rule] == ["Observatory"]


def test_it_writes_only_what_has_changed_and_settled(host, game):
    path = steam.exports_folder(game) / "state.json"
    with running(host, game) as do:
        do(f"{OPENING};put HuntingLodge 5 5;offer Wall Barn")
        written = path.stat().st_mtime_ns
        do("mouse 7 3;hold Wall 6")
        assert (path.stat().st_mtime_ns, exported(game, "cursor.json")) == (written, {"holding": 170, "x": 7, "y": 3})
        do("put Wall 8 2;hold Wall 5")
        assert exported(game)["placing"] == {"tag": 170, "remaining": 5, "blueprint": False}
        do("idle;upgrade 5 5")
        do("upgrade 5 5")  # nothing but a live value changes
        assert read_state(path).board.standing()[5, 5].multiplier == 1.2
        do("busy;week")
        assert (exported(game)["phase"], exported(game)["milestone"]["weeksLeft"]) == ("busy", 8)
        do("idle")
        assert (exported(game)["phase"], exported(game)["milestone"]["weeksLeft"]) == ("choosing", 7)
        do("quit")
        assert exported(game)["phase"] == "menu"


def test_the_run_id_survives_quitting_and_changes_with_the_island(host, game):
    ids = []
    for sea in 2, 2, 3:
        with running(host, game) as do:
            do(f"start 12 10 {sea};offer Barn")
            ids.append(exported(game)["run"])
    assert ids[0] == ids[1] != ids[2]


def test_a_refused_write_is_tried_again(host, game):
    with running(host, game) as do:
        do(f"{OPENING};offer Barn")
        obstacle = steam.exports_folder(game) / "state.json.tmp"
        obstacle.mkdir()
        assert do("reroll;offer Wall") == "ok"
        assert exported(game)["rerolls"] == 2
        obstacle.rmdir()
        do("wait")
        assert exported(game)["rerolls"] == 1


def test_the_doctor_finds_nothing_wrong_with_a_sound_game(host, game):
    with running(host, game) as do:
        do(f"{OPENING};put HuntingLodge 5 5;offer Barn")
        assert exported(game, "diagnostics.json")["problems"] == {}
        assert exported(game, "diagnostics.json")["exporter"] == VERSION
        assert [finding for finding in doctor.examine(steam.find_game(game)) if not finding.ok] == []


def test_the_rules_are_exported_again_when_points_or_names_change(host, game):
    def lodge():
        (piece,) = (piece for piece in exported(game, "rules.json")["pieces"] if piece["name"] == "HuntingLodge")
        return piece["tagScores"]["1"], piece.get("display"), exported(game)["board"]["buildings"][-1]["preview"]

    with running(host, game) as do:
        do(f"{OPENING};put HuntingLodge 5 5;offer Barn")
        assert lodge() == (70, None, 140)
        do("reprice 90;polls 40")
        assert lodge() == (90, None, 180)
        do("rename Cabane;polls 40")
        assert lodge() == (90, "Cabane", 180)


def test_a_getter_that_has_stopped_throwing_is_no_longer_a_problem(host, game):
    def problems(commands):
        do(f"{commands};polls 6;heartbeat;polls 6;heartbeat")
        return list(exported(game, "diagnostics.json")["problems"])

    with running(host, game) as do:
        assert (problems("wait"), exported(game, "diagnostics.json")["stateWritten"]) == ([], False)
        assert problems(f"{OPENING};offer Barn;throwing on") == ["BuildingChoiceBar.Choices"]
        assert (problems("throwing off"), exported(game, "diagnostics.json")["stateWritten"]) == ([], True)


def test_a_renamed_member_costs_that_field_alone(tmp_path, game):
    with running(build(tmp_path, "-define:RENAMED"), game) as do:
        do(f"{OPENING};offer Barn")
        assert ("gold" in exported(game), exported(game)["rerolls"]) == (False, 2)
        diagnostics = exported(game, "diagnostics.json")
        assert diagnostics["problems"]["ScoreController.Money"] == "missing"
        assert "System.Int32 Count" in diagnostics["members"]["GamePieceWithCount"]
        (members,) = [finding for finding in doctor.examine(steam.find_game(game)) if not finding.ok]
        assert "cannot read gold" in members.text


async def test_what_a_real_run_does_that_a_sample_does_not(host, game):
    path = steam.exports_folder(game) / "state.json"
    recorder = Recorder(game / "runs")
    with running(host, game) as do:
        async with watching(path, finder=RuleFinder(game=game), recorder=recorder) as viewer:
            do(f"{OPENING};put HuntingLodge 5 5;offer Barn;blueprint Wall 2")
            await viewer.sees("Wall ×2 blueprint")
            assert read_state(path).blueprints[0].charges == len(viewer.view.advice.blueprints[0].tiles) == 2

            do("heirloom Pontoon;widen 5 5 100")
            await viewer.sees("+70/wk")
            assert viewer.view.state.board.standing()[5, 5].range == 64
            assert viewer.view.catalog["Barn"].piece.tile_types == (9, 7)

            do("weeks 0;offer HuntingLodge")
            await viewer.sees("extra week")
            await viewer.sees("PLACE  Hunting Lodge")

            do("resize 16 12;weeks 5;offer Obelisk")
            await viewer.sees("PLACE  Obelisk")
            assert viewer.view.trouble is None
    frames = max(map(recorded_frames, (game / "runs").glob("*.combo")), key=len)
    assert [frames[n].load().catalog["Barn"].piece.tile_types for n in (0, -1)] == [(9,), (9, 7)]


async def test_from_the_game_to_the_screen(host, game):
    with running(host, game) as do:
        async with watching(steam.exports_folder(game) / "state.json", finder=RuleFinder(game=game)) as viewer:
            await viewer.sees("Waiting for")
            do(f"{OPENING};offer Barn HuntingLodge")
            await viewer.sees("PLACE  Hunting Lodge")
            assert "SAMPLE" not in viewer.text
            x, y = viewer.view.advice.move.x, viewer.view.advice.move.y
            do(f"mouse {x + 3} {y - 1};hold HuntingLodge 1")
            await viewer.sees("3 left, 1 up")
            do(f"mouse {x} {y}")
            await viewer.sees(" here ")

            do(f"idle;build HuntingLodge {x} {y};week;offer Wall Barn")
            await viewer.sees("REROLL")
            assert viewer.view.advice.reroll.draw_mean == pytest.approx(140 / 3 + 140 / 8)
            assert "목장 [b]" in viewer.text
            do("reroll;offer Obelisk HuntingLodge")
            await viewer.sees("Rerolls 1")
            assert "1 of 1 match the game" in viewer.text
            assert [(week.low, week.actual, week.high) for week in viewer.view.advice.check.weeks] == [(140, 140, 140)]

            do("patch;week;offer HuntingLodge")
            await viewer.sees("0 of 1 match the game")
            assert viewer.view.advice.offers[0].fidelity == "approximate"


async def test_items_and_the_shop_from_the_game_to_the_screen(host, game):
    with running(host, game) as do:
        async with watching(steam.exports_folder(game) / "state.json", finder=RuleFinder(game=game)) as viewer:
            do(f"{OPENING};put HuntingLodge 5 5;offer Barn;heirloom BookFrontier;consumable BsStatModMult")
            await viewer.sees("USE  ")
            advice = viewer.view.advice
            assert (advice.move.x, advice.move.y) == (5, 5)
            assert advice.consumables[0].weekly_delta == pytest.approx(advice.week * 0.3 / 1.5, abs=0.5)
            assert [(bonus.ours, bonus.game) for bonus in advice.check.bonuses] == [(0.5, 0.5)]

            do("score 250;offer;shop Plow:1 BookFrontier:1 Reroll:2")
            await viewer.sees("BUY  ")
            advice = viewer.view.advice
            assert (advice.move.index, advice.shop[1].weekly_delta) == (1, pytest.approx(advice.week / 3))
            assert "pts gold" in viewer.text and "12 gold" in viewer.text and advice.shop[1].price == 1
