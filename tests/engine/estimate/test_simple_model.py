import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_scorer import PlainScorer
from support import board, custom, state

from combotui.catalog.rulebook import Rulebook
from combotui.formats.state import Building, State
from combotui.game.board import Board

TAGS, SIDE = range(1, 6), 6
rates = st.sampled_from([0, 10, 25, -15])
categories = st.lists(st.integers(0, 3), max_size=3, unique=True)
spots = st.tuples(st.integers(0, SIDE - 1), st.integers(0, SIDE - 1))
piece = st.fixed_dictionaries(
    {
        "reach": st.sampled_from(["InRange", "Adjacent", "SelfOnly", "None"]),
        "range": st.sampled_from([2, 1, 3, 0]),
        "cooldown": st.sampled_from([-1, 1, 3]),
        "categories": categories,
        "rarity": st.integers(0, 2),
        "selfScore": st.sampled_from([50, 0]),
        "tagScores": st.dictionaries(st.sampled_from(TAGS), rates, max_size=2),
        "categoryScores": st.dictionaries(st.integers(0, 3), rates, max_size=2),
        "rarityScores": st.dictionaries(st.integers(0, 2), rates, max_size=1),
        "tileTypeScores": st.dictionaries(st.integers(1, 2), rates, max_size=1),
        "tileTypes": st.sampled_from([[], [1]]),
        "sameTypeRestricted": st.booleans(),
        "activates": st.booleans(),
        "activationCount": st.integers(0, 2),
        "canBeActivated": st.sampled_from([True, True, False]),
        "fidelity": st.sampled_from(["exact", "exact", "exact", "unknown"]),
    }
)
live = st.fixed_dictionaries(
    {},
    optional={
        "multiplier": st.sampled_from([1.5, 0.25, 1.33, -0.5]),
        "range": st.integers(0, 3),
        "cooldown": st.sampled_from([-1, 2]),
        "categories": categories,
        "activationCount": st.integers(0, 3),
    },
)


@pytest.mark.property
@given(
    st.lists(piece, min_size=len(TAGS), max_size=len(TAGS)),
    st.lists(st.tuples(st.sampled_from(TAGS), spots, live), min_size=6, max_size=14),
    st.lists(st.lists(st.integers(1, 2), min_size=SIDE, max_size=SIDE), min_size=SIDE, max_size=SIDE),
    st.lists(spots, max_size=3),
    st.sampled_from(TAGS),
)
def test_every_tile_equals_rescoring_the_whole_board(pieces, buildings, terrain, blocked, card):
    catalog = custom([{"tag": tag, **fields} for tag, fields in zip(TAGS, pieces, strict=True)])
    buildings = [{"tag": tag, "x": x, "y": y, **values} for tag, (x, y), values in buildings]
    layout = {"width": SIDE, "height": SIDE, "terrain": terrain, "blocked": blocked, "buildings": buildings}
    goal = {"score": 0, "target": 1, "weeksLeft": 5}
    position = State.model_validate({"version": 1, "board": layout, "milestone": goal, "enchant": 2})
    fast, plain = Board(Rulebook(catalog), position), PlainScorer(catalog.rules, position.board)
    week, maps = plain.week(), fast.maps(fast.card(card))
    assert fast.survey().week == pytest.approx(week)
    for tile in fast.all_tiles:
        x, y = fast.spot(tile)
        if not plain.allows(catalog[card].piece, (x, y)):
            assert math.isnan(maps.weekly[tile])
            continue
        grown = position.board.model_copy(
            update={"buildings": (*position.board.buildings, Building(tag=card, x=x, y=y))}
        )
        delta = PlainScorer(catalog.rules, grown).week() - week
        assert (maps.weekly[tile], maps.value[tile]) == pytest.approx((delta, 5 * delta), abs=1e-5)


@pytest.mark.parametrize(("radius", "tiles"), [(1, 4), (2, 20), (3, 36), (4, 60), (5, 96), (8, 220)])
def test_range_is_the_games_filled_circle(radius, tiles):
    catalog = custom([{"tag": 1, "reach": "InRange", "range": radius, "tileTypeScores": {1: 1}}])
    assert Board(Rulebook(catalog), state([(1, 9, 9)], size=19)).survey().raw[0] == tiles


@pytest.mark.parametrize(("multiplier", "scored"), [(0.5, 13), (-0.5, -13), (1.33, 33)])
def test_halves_round_away_from_zero(multiplier, scored):
    catalog = custom([{"tag": 1, "reach": "SelfOnly", "selfScore": 25}])
    assert Board(Rulebook(catalog), state([(1, 0, 0, {"multiplier": multiplier})])).survey().scored[0] == scored


def test_the_later_of_two_buildings_on_a_tile_stands():
    on = board([("Trees", 1, 1), ("Rocks", 1, 1)])
    assert [on.entry_at(tile).name for tile in on.occupied()] == ["Rocks"]
