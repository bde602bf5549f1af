"""A held quest in a run that is followed: its count, its typed amount, and the self-check."""

import time

import pytest
from support import LODGE, catalog, state

from combotui.live.archive import recorded_frames
from combotui.live.recorder import Recorder
from combotui.live.session import Session
from combotui.planner.strategy import Strategy

QUEST = {"kind": "EarnGold", "reward": {"kind": "Gold", "amount": 10}}
WEEKLY = [(*LODGE[0][:3], {"countdown": 1, "cooldown": 1}), *LODGE[1:]]


def week(number, gold=0, pieces=WEEKLY, quest=QUEST, **fields):
    return state(
        pieces, ["Barn"], 8 - number, score=90 * number, gold=gold, quest=quest, run="r", source="game", **fields
    )


def follow(session, *states):
    return [[*session.follow(catalog(), one, time.time_ns())][-1].advice for one in states][-1]


def test_the_count_and_the_typed_amount_survive_a_restart(tmp_path):
    session = Session(Strategy("greedy"), first := Recorder(tmp_path))
    assert follow(session, week(0, 1)).quest.assumed
    session.set_quest_amount(week(0, 1), 25)
    follow(session, week(0, 1), week(1, 4))
    first.close()
    session = Session(Strategy("greedy"), second := Recorder(tmp_path))
    assert follow(session, week(1, 4)).quest.progress == 3
    quest = follow(session, week(2, 6)).quest
    assert (quest.task, quest.progress, quest.amount, quest.assumed) == ("Gain 25 gold", 5, 25, False)
    second.close()
    recorded = [frame.load().state for frame in recorded_frames(second.path_for(week(0)))]
    assert recorded == [week(0, 1), week(1, 4), week(2, 6)]


def test_a_typed_amount_ends_with_its_milestone():
    session = Session(Strategy("greedy"))
    session.set_quest_amount(week(0), 25)
    assert follow(session, week(0)).quest.amount == 25
    assert follow(session, week(0, index=2)).quest.assumed


MET = QUEST | {"amount": 5, "progress": 5}


@pytest.mark.parametrize(
    ("quest", "then", "gold", "differences"),
    [
        (MET, MET, 0, []),
        (MET, MET | {"claimed": True}, 10, []),
        (QUEST, QUEST, 10, []),
        (MET | {"claimed": True}, MET | {"claimed": True}, 10, ["Gold 10 in the game, predicted 0"]),
        (*[QUEST | {"reward": {"kind": "Removes"}}] * 2, 10, ["Gold 10 in the game, predicted 0"]),
    ],
)
def test_a_reward_is_claimed_when_the_player_likes(quest, then, gold, differences):
    check = follow(Session(Strategy("greedy")), week(0, quest=quest), week(1, gold, quest=then)).check
    assert [one.text for one in (check.differences if check else ())] == differences


def test_a_week_is_still_checked_while_a_reward_waits():
    check = follow(Session(Strategy("greedy")), week(0, quest=MET), week(1, quest=MET)).check
    assert [(one.expected, one.actual) for one in check.weeks] == [(90, 90)]


def test_a_new_hazard_and_gold_that_restarts_are_no_wrong_forecast():
    ending = week(7, 30, quest=None, rank=10, index=3).with_milestone(target=700)
    built = [*WEEKLY, ("Barn", 11, 11, {"countdown": 3})]
    hazard = next(e.name for e in catalog().entries if catalog().category("Hazard") in e.piece.categories)
    with_hazard = week(0, 38, [*built, (hazard, 6, 6)], None, rank=10, index=4)
    endless = week(0, 0, built, None, index=3).with_milestone(endless=0)
    for before, after in (ending, with_hazard), (ending.with_milestone(last=True, endless_target=10**6), endless):
        session = Session(Strategy("greedy"))
        check = follow(session, before, after).check
        assert check is None or (check.differences, check.weeks, check.lessons) == ((), (), ())
        assert len(session.history.played) == 1
