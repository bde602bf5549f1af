"""Places and moves are fields. Their sentences are made from those, and read only from 0.1.0's files."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import LODGE, advise, custom, state

from combotui.formats import migrations
from combotui.formats.advice import Advice
from combotui.formats.phrases import Location
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy

ADDED = {"location", "deed", "followUp", "warningTopics"}


def as_released(node):
    if isinstance(node, dict):
        return {key: as_released(value) for key, value in node.items() if key not in ADDED}
    return [as_released(item) for item in node] if isinstance(node, list) else node


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"which": "lowest", "right": -2, "up": -1}, "2 left, 1 down from the lowest Forest"),
        ({"up": 12}, "12 up from Forest"),
        ({}, "on Forest"),
    ],
)
def test_a_place_in_words(fields, text):
    assert Location(landmark="Forest", **fields).text == text


@given(st.integers(-255, 255), st.integers(-255, 255), st.sampled_from([None, "topmost", "bottom right"]))
def test_an_old_place_is_read_back(right, up, which):
    location = Location(landmark="Far from Home", which=which, right=right, up=up)
    assert migrations.location(location.text) == location


@pytest.mark.parametrize(
    "position",
    [
        state([*LODGE, ("Hideout", 6, 6), ("Enclave", 0, 0)], ["Barn"], blueprints=[{"tag": "Trees"}], removes=1),
        state(LODGE, [{"tag": "Trees", "copies": 3}]),
        state(LODGE, ["Galleon"], blueprints=[{"tag": "Trees"}]),
        state(placing={"tag": "Galleon"}),
        state(),
    ],
)
def test_advice_that_holds_only_text_loads_with_every_field(position):
    advice = advise(position).model_copy(update={"others": ()})
    assert Advice.model_validate(as_released(json.loads(advice.to_json()))) == advice


@pytest.mark.parametrize("label", ["reroll", "Now, then later"])
def test_a_label_that_reads_like_one_of_our_sentences_is_only_a_label(label):
    pieces = [{"tag": tag, "display": label, "reach": "SelfOnly", "selfScore": 5} for tag in (1, 2)]
    position = state(offers=[1], blueprints=[{"tag": 2}])
    advice = Advisor(custom(pieces), Strategy("greedy")).advise(position).advice
    for shown in advice, Advice.model_validate_json(advice.model_dump_json(exclude_defaults=True)):
        assert (shown.move.deed.text, shown.move.follow_up.label, shown.draw_verdict) == (
            f"Blueprint {label}",
            label,
            "Keep",
        )
