"""Quests on offer and held, and the Spymaster's bribe, from the stand-in game through the built DLL."""

import pytest
from exports import begin, needs_mono, opening, state
from standin_game import running, without

from combotui.formats.quests import QUEST_KINDS, REWARD_ROWS

pytestmark = needs_mono

CLEARED = f"{opening(2, 1100)};score 5;polls 4;score 1200;offer"
THREE = "quests EarnPointsOfCategory:400:Nature/Gold:6 GainRerolls:3/HeirloomCommon:Plow UseSpells:2/SmallHeirloomPack"


def written(model):
    return model and model.model_dump(exclude_defaults=True)


def price(game, field):
    """Its value, and whether that is assumed."""
    return state(game).model_dump()[field], field in state(game).assumed


def test_quests_on_offer_carry_the_milestone_about_to_start(lucky_host, game):
    with running(lucky_host, game) as do:
        do(f"{CLEARED};busy;{THREE}")
        now = state(game)
        assert (now.phase, now.milestone.index, now.milestone.score, now.milestone.target) == ("quest", 3, 0, 1600)
        assert [written(quest) for quest in now.quests] == [
            {"kind": "EarnPointsOfCategory", "category": 20, "amount": 400, "reward": {"kind": "Gold", "amount": 6}},
            {"kind": "RerollTimes", "amount": 3, "reward": {"kind": "Heirloom", "tag": 500}},
            {"kind": "UseSpells", "amount": 2, "reward": {"kind": "Pack", "tag": "SmallHeirloomPack"}},
        ]
        assert price(game, "redrawPrice") == (0, False)
        do("redraw 2")
        assert price(game, "redrawPrice") == (2, False)
        do("quests;idle;quest UseSpells:2/Gold:6")
        now = state(game)
        assert (now.phase, now.quests, now.quest.kind, now.redraw_price) == ("menu", (), "UseSpells", None)
        do(begin(3, 1600))
        assert state(game).quest.kind == "UseSpells"


def test_every_kind_of_quest_and_reward_has_our_name(host, game):
    kinds = [kind.name.replace("RerollTimes", "GainRerolls") for kind in QUEST_KINDS.values()]
    prizes = (
        "GoldLarge Rerolls Removes Dismisses FavourSingle BlueprintRare HeirloomCommon FavourPack SkipPack "
        "RandomLegendaryHeirloom Fireworks"
    )
    with running(host, game) as do:
        do(f"{CLEARED};quests " + " ".join(f"{k}:1/{p}" for k, p in zip(kinds, prizes.split(), strict=True)))
    quests = state(game).quests
    assert [quest.kind.lower() for quest in quests] == list(QUEST_KINDS)
    assert [quest.reward.kind.lower() for quest in quests] == [*REWARD_ROWS, "fireworks"]
    assert {(quest.amount, quest.reward.amount, quest.reward.tag) for quest in quests} == {(None, None, None)}


def test_a_redraw_price_that_cannot_be_read_rises_from_nothing(host, tmp_path, game):
    with running(without(host, tmp_path / "updated", "_currentRerollCost"), game) as do:
        do(f"{CLEARED};{THREE}")
        assert price(game, "redrawPrice") == (0, True)
        do("quests EarnGold:9/Rerolls UseSpells:1/Gold")
        assert price(game, "redrawPrice") == (1, True)
        do("gold 10;quests CreateBuildings:9/Rerolls RemoveBuildings:1/Gold")
        assert price(game, "redrawPrice") == (4, True)
        do(f"quests;{begin(4, 2400)};score 5")
        do(f"score 2500;offer;{THREE}")
        assert price(game, "redrawPrice") == (0, True)


def test_quests_that_cannot_be_read_call_for_no_move(host, tmp_path, game):
    with running(without(host, tmp_path / "updated", "CouncilQuestOptionButton"), game) as do:
        do(f"{opening(3, 1600)};{THREE};heartbeat")
    assert (state(game).phase, state(game).quests) == ("menu", ())


def test_the_held_quest_where_its_figures_read(lucky_host, game):
    with running(lucky_host, game) as do:
        do(f"{opening(3, 1600)};quest EarnGold:9/Rerolls:2")
        do("progress 4")
        quest = {"kind": "EarnGold", "amount": 9, "reward": {"kind": "Rerolls", "amount": 2}}
        assert written(state(game).quest) == quest | {"progress": 4}
        do("complete")
        assert written(state(game).quest) == quest | {"progress": 9}
        do("claim")
        assert state(game).quest.claimed
        assert not {"quest.amount", "reward.amount"} & set(state(game).assumed)


@pytest.mark.parametrize("missing", [(), ("CouncilQuestController",)], ids=["the controller", "the text area"])
def test_the_held_quest_where_they_do_not(host, tmp_path, game, missing):
    with running(without(host, tmp_path / "updated", *missing), game) as do:
        do(f"{opening(3, 1600)};quest EarnGold:9/Rerolls:2;progress 4")
        assert written(state(game).quest) == {"kind": "EarnGold", "reward": {"kind": "Rerolls"}}
        do("complete")
        assert (state(game).quest.progress, state(game).quest.amount) == (1, 1)
        assert "quest.amount" in state(game).assumed


def test_a_quest_ends_with_its_milestone(host, game):
    with running(host, game) as do:
        do(f"{opening(3, 1600)};quest EarnGold:9/Gold;score 5")
        for step in "score 1700;offer;door", f"close;{begin(4, 2400)}":
            do(step)
            assert state(game).quest is None


@pytest.mark.parametrize("claim", ["claim;gold 19", "claim;polls 8;gold 19", "quest;gold 19"])
def test_a_rewards_amount_is_remembered_for_its_type(host, game, claim):
    with running(host, game) as do:
        do(f"{opening(3, 1600)};quest EarnGold:9/GoldLarge;complete")
        do(claim)
    with running(host, game) as do:
        do(f"{opening(2, 1100, sea=3)};quests UseSpells:1/GoldLarge UseSpells:1/Gold")
    assert [quest.reward.amount for quest in state(game).quests] == [7, None]
    assert "reward.amount" in state(game).assumed


@pytest.mark.parametrize(
    ("prize", "steps", "amount"),
    [
        ("Gold", ["busy;claim;gold 19", "summary up;gold 25"], 7),
        ("Gold", ["summary up", "summary down;busy;claim;gold 19", "summary up;gold 25"], 7),
        ("Gold", ["busy;claim", "summary up;gold 18"], None),
        ("SmallHeirloomPack", ["claim;pack Plow", "close;summary up;gold 18"], None),
    ],
    ids=["before the summary", "within it", "waived", "a pack"],
)
def test_a_reward_claimed_as_the_milestone_closes_is_no_payout(host, game, prize, steps, amount):
    with running(host, game) as do:
        do(f"{opening(3, 1600)};quest EarnGold:9/{prize};complete;weeks 1;score 5")
        do("busy;week;score 1700;offer")
        for step in steps:
            do(step)
            assert state(game).milestone.index == 3
        do("summary down;quests UseSpells:1/Gold")
    assert (state(game).milestone.payout.gold, state(game).quests[0].reward.amount) == (6, amount)


def test_a_bribe_needs_four_votes_and_doubles(host, game):
    with running(host, game) as do:
        do(f"{opening(3, 1600)};gold 50;score 5;vote Spymaster 3;consumable FavourSpymaster")
        assert price(game, "bribePrice") == (None, False)
        do("vote Spymaster")
        assert price(game, "bribePrice") == (20, True)
        do("busy;gold 30;offer;polls 1;summary up;gold 55")
        do("summary down;door")
        assert (price(game, "bribePrice"), state(game).milestone.payout) == ((None, False), None)
        do(f"close;idle;{begin(4, 2400)}")
        assert price(game, "bribePrice") == (40, True)
        do(f"{opening(3, 1600, sea=3)};vote Spymaster 4")
        assert price(game, "bribePrice") == (20, True)


def test_a_bribes_price_that_reads(lucky_host, game):
    with running(lucky_host, game) as do:
        do(f"{opening(3, 1600)};vote Spymaster 4")
        do("bribe 60")
    assert price(game, "bribePrice") == (60, False)
