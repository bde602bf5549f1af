"""What advances each kind of quest, and what meeting one pays."""

import pytest
from support import LODGE, after, catalog, state

from combotui.formats.quests import QUEST_KINDS
from combotui.formats.state import Quest, Reward, State
from combotui.game.action import IllegalMove
from combotui.game.quests import reward_text, task_text

HAND = ["SpellTrigger", {"tag": "BsStatModMult", "amount": 1}, {"tag": "BsStatModMult", "amount": 1}]
TOWN = [*LODGE, ("SunflowerFarmEmpty", 9, 2, {"countdown": 1})]
MASONRY, BARN = ("use", "BsStatModMult", (5, 5)), ("blueprint", "Barn", (1, 1))
# For each kind: moves, and the progress after each.
PLAYS = {
    "CreateBuildings": [(BARN, 1), (("place", "Well", (9, 9)), 2)],
    "EarnPointsOfCategory": [(("use", "SpellTrigger", (5, 5)), 90), (("skip",), 180)],
    "BuildBlueprints": [(BARN, 1), (("blueprint", "Barn", (1, 9)), 1), (("blueprint", "Well", (9, 9)), 2)],
    "TransformBuildings": [(BARN, 0), (("skip",), 1)],
    "IncreaseBuildingMult": [(MASONRY, 1), (MASONRY, 1)],
    "EarnGold": [(("use", "FavourMerchant"), 5)],
    "RerollTimes": [(("reroll",), 0), (("use", "BsGreenPaint", (5, 5)), 0), (("skip",), 2)],
    "RemoveBuildings": [(("remove", None, (4, 4)), 1)],
    "DismissBuildings": [(("dismiss", "Well"), 1)],
    "UseSpells": [(MASONRY, 0), (("use", "SpellTrigger", (5, 5)), 1)],
    "UseBuildingSupplies": [(("use", "SpellTrigger", (5, 5)), 0), (MASONRY, 1)],
}


def holding(kind, amount=1000, reward=None, **fields):
    quest = {"kind": kind, "amount": amount, "category": "Frontier", "reward": reward}
    hand = [*HAND, "FavourMerchant", {"tag": "BsGreenPaint", "amount": 2}]
    held = {"consumables": hand, "blueprints": [{"tag": "Barn", "uses": 2}, {"tag": "Well"}], "source": "simulated"}
    return state(TOWN, ["Well", "Barn"], quest=quest, rerolls=1, removes=2, dismisses=1, **held | fields)


@pytest.mark.parametrize("kind", [kind.name for kind in QUEST_KINDS.values()])
def test_each_kind_counts_its_own_events_from_state_to_state(kind):
    now, seen = holding(kind), []
    for move, _ in PLAYS[kind]:
        now = State.model_validate_json(after(now, *move).to_json())
        seen.append(now.quest.progress or 0)
    assert seen == [progress for _, progress in PLAYS[kind]]


def test_points_count_only_from_the_named_category():
    now = holding("EarnPointsOfCategory")
    other = now.changed(quest=now.quest.model_copy(update={"category": "Marine"}))
    assert not after(other, "skip").quest.progress


@pytest.mark.parametrize(
    ("reward", "field", "gained"),
    [
        ({"kind": "Gold", "amount": 7}, "gold", 7),
        ({"kind": "gold"}, "gold", 10),
        ({"kind": "Fireworks"}, "gold", 10),
        ({"kind": "Rerolls", "amount": 3}, "rerolls", 4),
        ({"kind": "Dismiss", "amount": 2}, "dismisses", 3),
        ({"kind": "Heirloom", "tag": "Millstone"}, "heirlooms", ("Millstone",)),
        ({"kind": "Pack", "tag": "SmallSpellPack"}, "phase", "pack"),
    ],
)
def test_a_met_quest_pays_once(reward, field, gained):
    met = after(holding("RemoveBuildings", 1, reward), "remove", None, (4, 4))
    assert (getattr(met, field), met.quest.claimed) == (gained, True)
    assert getattr(after(met, "remove", None, (4, 5)), field) == gained


@pytest.mark.parametrize("reward", [{"kind": "Heirloom", "tag": "Millstone"}, {"kind": "RandomLegend"}])
def test_a_reward_waits_for_a_slot(reward):
    waiting = after(holding("RemoveBuildings", 1, reward, heirlooms=["Plow"], heirloomSlots=1), "remove", None, (4, 4))
    paid = after(waiting, "sell", "Plow")
    assert (waiting.quest.claimed, paid.quest.claimed, len(paid.heirlooms)) == (False, True, 1)


def test_a_vote_with_no_slot_is_cast_at_once():
    start = holding("RemoveBuildings", 1, {"kind": "FavourSingle", "tag": "FavourDruid"}, votes={})
    assert after(start, "remove", None, (4, 4)).votes == {"Druid": 1}


def test_a_hazard_takes_gold_as_well_as_a_remove():
    start = state([("CorruptedFort", 3, 3)], ["Well"], removes=1, gold=6)
    cleared = after(start, "remove", None, (3, 3))
    assert (cleared.board.buildings, cleared.gold, cleared.removes) == ((), 1, 0)
    with pytest.raises(IllegalMove, match="costs 5 gold"):
        after(start.changed(gold=4), "remove", None, (3, 3))


def test_their_words():
    tasks = Quest(kind="EarnPointsOfCategory", category="Stall"), Quest(kind="usespells", amount=1), Quest(kind="Odd")
    assert [task_text(catalog(), quest, 5000) for quest in tasks] == ["Score 1,500 with Stall", "Use 1 potion", "Odd"]
    rewards = Reward(kind="Removes", amount=6), Reward(kind="Gold"), Reward(kind="Blueprint", tag="Barn")
    texts = [reward_text(catalog(), reward) for reward in rewards]
    assert texts == ["6 removes", "10 gold (assumed)", "the blueprint Ranch"]
