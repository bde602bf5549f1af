import pytest
from support import LODGE, OCEAN, advise, catalog, custom, rulebook, state, tag, without_a_model

from combotui.formats.ladder import shipped_ladder
from combotui.formats.weights import Weights
from combotui.game import moves
from combotui.game.action import Action, IllegalMove
from combotui.game.board import Board
from combotui.game.practice.run import PracticeRun
from combotui.lab.players import play_out
from combotui.lab.scenes import mixed_board
from combotui.planner.advisor import Advisor
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.explain.tiles import Explainer
from combotui.planner.lookahead import urgency, worth
from combotui.planner.strategy import Strategy

PLANNERS = ["greedy", "lookahead", "search"]
WOOD = [("Trees", 4, 5), ("Trees", 4, 4)]


def test_greedy_takes_the_highest_value_and_shows_the_gap():
    advice = advise(state(WOOD, ["WatchTower", "HuntingLodge"]))
    assert (advice.move.text, [o.value for o in advice.offers], [o.gap for o in advice.offers]) == (
        "Place Hunting Lodge", [40, 270], [230, 0],
    )  # fmt: skip
    assert advice.offers[1].pays == (90, 0, 90, 0, 0, 90, 0, 0)
    assert (advice.offers[1].one_off, advice.reroll.draw_value) == (90, 30 + 90 / 8)


def test_room_never_outbids_points():
    catalog = custom([{"tag": 1}, {"tag": 2, "reach": "Adjacent", "tagScores": {3: 1}}, {"tag": 3}])
    cramped = [(1, x, y) for x in range(4) for y in range(4) if (x, y) not in ((0, 0), (1, 0))] + [(3, 1, 0)]
    move = Advisor(catalog, Strategy("lookahead")).advise(state(cramped, [1, 2])).advice.move
    assert (move.tag, move.x, move.y) == (2, 0, 0)
    assert worth(Weights(), 0, value=0, potential=0, room=20) == 0
    assert worth(Weights(), 0, value=100, potential=40, room=12) == pytest.approx(123)
    assert worth(Weights(), 1, value=100, potential=40, room=12) == pytest.approx(102)


@pytest.mark.parametrize(("week", "expected"), [(0, 0), (200, 0), (80, 0.25), (10, 1)])
def test_urgency(week, expected):
    assert urgency(state(score=200, target=1000, weeks=8), week) == expected


def test_lookahead_sets_up_the_pool():
    pieces = [
        {"tag": 1, "reach": "SelfOnly", "selfScore": 10},
        {"tag": 2},
        {"tag": 3, "reach": "Adjacent", "tagScores": {2: 90}},
    ]
    position = state(offers=[1, 2], pool=[{"tag": 3}])
    picks = [Advisor(custom(pieces), Strategy(p, effort=200)).advise(position).advice.move.tag for p in PLANNERS]
    assert picks == [1, 2, 2]


@pytest.mark.parametrize("planner", PLANNERS)
def test_free_actions_come_first(planner):
    position = state([*WOOD, ("Flowers", 9, 9)], ["HuntingLodge"], blueprints=[{"tag": "Apiary"}])
    move = advise(position, planner, effort=300).move
    assert (move.action, move.text) == ("blueprint", "Blueprint Apiary, then Hunting Lodge")


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize(
    ("fields", "harmful"),
    [
        ({}, "skip"),
        ({"source": "game"}, "place"),
        ({"source": "game", "canSkip": True}, "skip"),
        ({"canSkip": False}, "place"),
    ],
)
def test_skip_when_nothing_is_legal_or_when_it_is_open_and_every_card_harms(planner, fields, harmful):
    assert advise(state(offers=["Barn"], ground=OCEAN, **fields), planner, effort=40).move.action == "skip"
    tight = state(
        [("HuntingLodge", 0, 0, {"countdown": 1}), ("Trees", 0, 1), ("Trees", 1, 0)], ["Sewer"], size=2, **fields
    )
    assert advise(tight, planner, effort=40).move.action == harmful


def test_three_blueprints_finish_a_milestone_ahead_of_none():
    def final_score(seed, blueprints):
        game = PracticeRun(catalog("simple"), seed, (24, 16), shipped_ladder().first(1), plays_all_weeks=True)
        game.state = game.state.changed(blueprints=state(blueprints=blueprints).blueprints)
        assert play_out(game, Advisor(catalog("simple"), Strategy("lookahead", "never"))).illegal == 0
        return game.state.milestone.score

    for seed in range(3):
        assert final_score(seed, [{"tag": "HuntingLodge", "uses": 2}, {"tag": "Apiary"}]) > final_score(seed, [])


@pytest.mark.parametrize("planner", PLANNERS)
def test_ties_break_the_same_way_whatever_the_order_of_the_file(planner):
    position = mixed_board(rulebook(), 2, 20, (16, 14))
    reversed_ = position.changed(board=position.board.model_copy(update={"buildings": position.board.buildings[::-1]}))
    assert advise(position, planner, effort=100).move == advise(reversed_, planner, effort=100).move


@pytest.mark.parametrize("phase", ["busy", "menu"])
def test_only_choosing_has_a_move(phase):
    assert advise(state(WOOD, ["HuntingLodge"], phase=phase)).move is None


def test_a_card_of_several_copies_is_advised_as_a_set_and_then_as_its_rest():
    position = state(LODGE[:1], [{"tag": "Trees", "copies": 3}, "Barn"])
    option = advise(position).offers[0]
    assert (len(set(option.tiles)), option.weekly_delta) == (3, 45)
    midway = moves.apply(Board(rulebook(), position), Action("place", "Trees", (option.tiles[0],))).state
    advice = advise(midway)
    assert (midway.placing.remaining, midway.milestone.weeks_left) == (2, 8)
    assert (advice.move.text, advice.offers[0].weekly_delta, advice.offers[1].x) == ("Place Forest ×2", 30, None)
    with pytest.raises(IllegalMove, match="finish placing"):
        moves.apply(Board(rulebook(), midway), Action("place", "Barn", ((0, 0),)))


def test_walls_are_aimed_at_closing_a_ring():
    standing = [("HuntingLodge", 5, 5, {"countdown": 1}), ("Trees", 3, 5), ("Wall", 4, 4), ("Wall", 4, 5)]
    option = advise(state(standing, ["Wall"])).offers[0]
    assert (option.weekly_delta, option.notes) == (45, ("closes a ring",))
    assert "2 more Walls would close" in advise(state(standing[:2], ["Wall"])).offers[0].notes[0]


def test_the_best_removal_needs_a_remove_in_hand():
    standing = [*LODGE, ("Hideout", 6, 6)]
    removal = advise(state(standing, removes=1)).removal
    assert (removal.label, removal.value) == ("Hideout", 300)
    assert advise(state(standing)).removal is None


def test_a_hazard_that_will_grow_over_the_advised_tile():
    position = state([*WOOD, ("CorruptedFort", 4, 9, {"countdown": 2, "range": 3})], ["HuntingLodge"], weeks=20)
    (warning,) = [w for w in advise(position).warnings if "Corrupted Fort" in w]
    assert "will grow over the advised tile in" in warning


def test_unsupported_unknown_and_resource_cards_say_so():
    position = state([*WOOD, ("Depot", 0, 0), (1234, 1, 1)], ["Grove", "Depot"])
    advice = Advisor(without_a_model("Depot"), Strategy("greedy")).advise(position).advice
    assert (advice.offers[0].yields, advice.offers[1].fidelity) == (("rerolls",), "unknown")
    assert [w.split(":")[0] for w in advice.warnings] == ["Depot", "#1234"]


def test_an_exact_card_that_feeds_an_estimate_is_approximate():
    assert advise(state(WOOD, ["HuntingLodge"])).offers[0].fidelity == "exact"
    assert advise(state([*WOOD, ("Woodcutter", 3, 3)], ["HuntingLodge"])).offers[0].fidelity == "approximate"


@pytest.mark.parametrize(
    ("buildings", "name"),
    [
        ([("Barn", 7, 6), ("Trees", 5, 6), ("Trees", 9, 9)], "2 left, 1 down from Ranch"),
        ([("Trees", 5, 6), ("Trees", 9, 9)], "1 down from the lowest Forest"),
        ([("Trees", x, y) for x in (4, 6) for y in (4, 6)], "5 right, 5 up from the bottom left corner"),
    ],
)
def test_a_tile_is_named_from_an_unmistakable_landmark(buildings, name):
    assert Landmarks(catalog(), state(buildings).board).name((5, 5)) == name


@pytest.mark.parametrize("seed", range(4))
def test_the_parts_of_a_why_add_up_to_the_map(seed):
    position = mixed_board(rulebook(), seed, 60, (20, 14))
    explainer, analysis = Explainer(rulebook(), position), Advisor(catalog(), Strategy("greedy")).advise(position)
    for option, maps in zip(analysis.advice.offers, analysis.maps, strict=False):
        for x, y in option.best_tiles:
            why = explainer.why((x, y), Action("place", option.tag))
            assert (why.weekly, why.value) == (maps.weekly[y, x], maps.value[y, x])
            assert sum(p.weekly for p in why.parts) == pytest.approx(why.weekly, abs=1e-4)
            assert sum(p.value for p in why.parts) == pytest.approx(why.value, abs=1e-4)
            assert sum(why.pays) == pytest.approx(why.value, abs=1e-4)


def test_a_why_in_words():
    explainer = Explainer(rulebook(), state([*WOOD, ("Barn", 6, 6), ("Obelisk", 6, 4)], ["HuntingLodge"]))
    why = explainer.why((5, 5), Action("place", "HuntingLodge"))
    assert why.lines == (
        "2 Forest × 45",
        "90 × 1.5 Mult = 135 a firing",
        "Mult 1.5 = 1 + 0.5 Obelisk",
        "when built, every 3 wk",
    )
    assert [(part.label, part.weekly) for part in why.parts] == [("itself", 45), ("Ranch", 10)]
    assert (len(why.reach), why.paying) == (20, {(4, 5), (4, 4), (6, 6)})


def test_a_card_spends_a_week_and_a_blueprint_does_not():
    position = state(LODGE, ["Barn"], blueprints=[{"tag": "Trees"}])
    after = moves.apply(Board(rulebook(), position), Action("blueprint", "Trees", ((6, 6),))).state
    assert (after.milestone.weeks_left, after.blueprints) == (8, ())
    after = moves.apply(Board(rulebook(), after), Action("place", "Barn", ((5, 7),))).state
    assert (after.milestone.weeks_left, after.milestone.score) == (7, 40 + 135)
    assert {b.tag: b.countdown for b in after.board.buildings if b.countdown} == {
        tag("HuntingLodge"): 3,
        tag("Barn"): 3,
    }
