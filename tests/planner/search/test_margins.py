"""The gap that a row shows is what the forecast then loses."""

from pathlib import Path

import pytest

from combotui.catalog.catalog import Catalog, shipped_rules
from combotui.formats.state import read_state
from combotui.game.action import Action
from combotui.game.practice.resume import resumed
from combotui.planner.advisor import Advisor
from combotui.planner.draws import History
from combotui.planner.strategy import Strategy
from combotui.review.chance_lost import Played, rate


@pytest.fixture(scope="module")
def advisor():
    return Advisor(Catalog(shipped_rules()), Strategy(effort=200))


@pytest.fixture(scope="module")
def position():
    """The target is met, and seven more weeks would multiply the income."""
    return read_state(Path(__file__).with_name("trawlers.json"))


@pytest.fixture(scope="module")
def advice(advisor, position):
    return advisor.advise(position).advice


@pytest.fixture(scope="module")
def finish(advice):
    return next(row for row in advice.others if row.action == "finish")


@pytest.fixture(scope="module")
def after_finishing(advisor, position):
    game = resumed(advisor.catalog, position, 1)
    game.play(Action("finish"))
    return advisor.advise(game.state).advice.forecast.reach.mean


def test_the_reach_shown_for_finishing_early_is_near_the_forecast_that_follows(advice, finish, after_finishing):
    assert finish.reach == pytest.approx(after_finishing, abs=0.5)
    assert finish.reach < advice.forecast.reach.mean - 0.3


def test_the_parts_of_the_gap_come_to_it(advice, finish):
    gap = finish.side_by_side
    assert gap.reach == pytest.approx(finish.reach - advice.forecast.reach.mean, abs=0.001)
    assert sum(part.reach or 0 for part in gap.parts) == pytest.approx(gap.reach, abs=0.02)
    assert gap.parts[0].name == "steady" and gap.parts[0].reach > 1.2 * gap.reach


def test_the_review_charges_what_the_forecast_loses(advisor, position, after_finishing):
    rating = rate(advisor, position, History(), Played(Action("finish")), lambda: False)
    assert rating.reach - rating.reach_lost == pytest.approx(after_finishing, abs=0.5)
