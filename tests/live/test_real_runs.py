"""What states from the game mean, where the sample's never go."""

import json

import pytest
from support import LODGE, advise, board, catalog, content, fixed_rules, state

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.formats.base import InputError
from combotui.formats.state import parse_state
from combotui.game import moves
from combotui.game.action import Action
from combotui.game.turns import lapse
from combotui.live.session import Session
from combotui.planner.strategy import Strategy


@pytest.mark.parametrize(("held", "copies", "uses"), [({"charges": 1}, 1, 1), ({"charges": 10}, 9, 2), ({}, 9, 1)])
def test_charges_are_single_buildings_and_uses_are_cards(held, copies, uses):
    (option,) = advise(state(blueprints=[{"tag": "Palisade", **held}])).blueprints
    assert (option.copies, option.uses) == (copies, uses)


def test_each_building_placed_spends_a_charge():
    on = board(blueprints=[{"tag": "Palisade", "charges": 3}])
    after = moves.apply(on, Action("blueprint", "Palisade", ((0, 0), (0, 1)))).state
    assert (after.blueprints[0].charges, after.placing) == (1, None)


@pytest.mark.parametrize("planner", ["greedy", "lookahead", "search"])
def test_cards_on_offer_with_no_weeks_left_are_an_extra_week(planner):
    advice = advise(state(LODGE, ["Trees"], weeks=0, target=135), planner, effort=20)
    assert (advice.move.text, advice.offers[0].value, advice.forecast.by_week) == ("Place Forest", 45, (90,))


def test_a_value_past_our_limits_is_clamped_only_from_the_game():
    def parsed(source):
        found = content([("Barn", 1, 1, {"range": 500})], ["Barn"], weeks=900, size=100, source=source)
        return parse_state(json.dumps(found).encode(), "state.json")

    with pytest.raises(InputError, match="range"):
        parsed("simulated")
    clamped = parsed("game")
    assert (clamped.board.buildings[0].range, clamped.milestone.weeks_left) == (64, 200)
    assert [warning.split("'")[2] for warning in advise(clamped).warnings] == ["range", "weeksLeft"]


def test_a_board_may_change_size_within_a_run():
    session = Session(Strategy("greedy"))
    for weeks, size, spot in (8, 12, 11), (7, 20, 19), (6, 6, 1):
        position = state([("Barn", spot, spot)], ["Barn"], weeks, size, run="r", source="game")
        assert [*session.follow(catalog(), position)][-1].advice.move.action == "place"


@pytest.mark.parametrize("rise", [0, 1])
def test_a_new_endless_round_follows_the_last_whether_or_not_the_index_rises(rise):
    before = state([("Barn", 1, 1)], weeks=1, score=900, index=9).with_milestone(endless=0)
    assert lapse(before, state([("Barn", 1, 1)], index=9 + rise).with_milestone(endless=1)) == "next week"


def test_a_mismatch_is_remembered_when_the_rules_are_read_again():
    session = Session(Strategy("greedy"))
    [*_] = session.follow(catalog(), state([("Barn", 5, 5, {"preview": 55})], ["Barn"]))
    (later,) = session.follow(Catalog(fixed_rules()), state(offers=["Barn"], weeks=7))
    assert later.advice.offers[0].fidelity == "approximate"


@pytest.mark.parametrize(("preview", "warned"), [(20, False), (90, True)])
def test_with_no_rules_of_its_own_a_game_that_pays_otherwise_is_named(preview, warned):
    position = state([(*LODGE[0][:3], {"preview": preview}), *LODGE[1:]], ["HuntingLodge"], source="game")
    (found,) = Session(Strategy("greedy")).follow(Catalog(shipped_rules()), position)
    assert any("differ from the published ones for Hunting Lodge" in w for w in found.advice.warnings) == warned


def test_the_last_milestone_looks_ahead_to_the_endless_rounds():
    last = state(LODGE, ["Trees", "Well"], 1, target=50, pool=[{"tag": "Trees"}]).with_milestone(last=True)
    aims = [advise(goal, "search", effort=40).forecast for goal in (last, last.with_milestone(endless_target=400))]
    assert [(one.run_chance, one.pace and one.pace.needed) for one in aims] == [(1, None), (1, 50)]


@pytest.mark.parametrize("state_first", [True, False])
def test_points_that_change_in_mid_run_leave_no_distrust(state_first):
    def at(preview):
        return state([(*LODGE[0][:3], {"preview": preview}), *LODGE[1:]], ["HuntingLodge"], source="game", votes={})

    old, new, session = Catalog(shipped_rules()), catalog(), Session(Strategy("greedy"))
    for rules, position in (old, at(20)), (old, at(90)) if state_first else (new, at(20)), (new, at(90)):
        (found,) = session.follow(rules, position)
    assert found.advice.offers[0].fidelity == "exact"
