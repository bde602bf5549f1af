from support import LODGE, catalog, state

from combotui.live.session import Session
from combotui.planner.strategy import Strategy


def follow(*states):
    session = Session(Strategy("greedy"))
    return [[*session.follow(catalog(), position)][-1].advice for position in states]


def test_previews_are_compared_except_where_they_mislead():
    previewed = [("HuntingLodge", 5, 5, {"preview": 90, "multiplier": 2}), ("Barn", 6, 6, {"preview": 55})]
    ignored = [("Trees", 4, 5, {"preview": 1}), ("Trees", 4, 4), ("Woodcutter", 3, 3, {"preview": 0})]
    first, later = follow(state(previewed + ignored, ["Barn", "Tannery"]), state(offers=["Barn"], weeks=7))
    assert (first.check.matched, first.check.compared) == (1, 2)
    assert [(m.label, m.ours, m.game) for m in first.check.mismatches] == [("Ranch", 40, 55)]
    assert [o.fidelity for o in (*first.offers, *later.offers)] == ["approximate", "exact", "approximate"]


def weeks_paying(points):
    weekly = [(*LODGE[0][:3], {"countdown": 1, "cooldown": 1}), *LODGE[1:]]
    return follow(*(state(weekly, ["Barn"], 8 - n, score=n * points, source="game") for n in range(4)))


def test_weeks_that_keep_missing_the_forecast():
    assert [advice.check.forecast_off for advice in weeks_paying(90)[1:]] == [None] * 3
    *_, two_misses, three_misses = weeks_paying(135)
    assert two_misses.check.forecast_off is None
    assert three_misses.warnings[0].endswith("by +45 points a week (+50%)")
