"""What two states tell of the choices, the door and the shop."""

import pytest
from support import LODGE, catalog, state, tag

from combotui.formats.state import Quest, Ware
from combotui.game.action import Action
from combotui.game.turns import is_step, lapse, what_happened

BUILD, GOLD, REMOVE = (
    {"kind": kind, "reward": {"kind": "Gold", "amount": 10}}
    for kind in ("CreateBuildings", "EarnGold", "RemoveBuildings")
)
SHELVES = [
    {"tag": "Millstone", "price": 5},
    {"tag": "SmallHeirloomPack", "price": 7},
    {"tag": "SmallSpellPack", "price": 7},
    {"tag": "Reroll", "price": 1},
]
SHOP = state(phase="shop", shop=SHELVES, gold=20, redrawPrice=5)
DOOR = state(phase="door", gold=5, passReward={"kind": "Gold", "amount": 3})
QUESTS = state(phase="quest", quests=[BUILD, GOLD, REMOVE], redrawPrice=0)
WEEK = state(offers=["Barn"], gold=5)
POTIONS = [{"tag": "SpellTrigger"}, {"tag": "SpellMoveBuilding"}]
UNKNOWN = [Action("unknown")]


def played(before, after):
    return list(what_happened(catalog(), before, after).actions)


def bought(name):
    return Action("buy", catalog().key(name))


@pytest.mark.parametrize("phase", ["guilds", "packs", "quest", "door", "shop", "pack"])
def test_every_decision_is_a_step(phase):
    assert is_step(state(phase=phase))


@pytest.mark.parametrize(
    ("shown", "actions"),
    [
        ({"guilds": ["marine", "Civic", "Arcane"]}, [Action("choose", "Civic and Marine", index=1)]),
        ({"pool": [{"tag": "FishingBoat"}, {"tag": "Herbalist"}]}, [Action("choose", "Frontier and Marine", index=2)]),
        ({"pool": [{"tag": "FishingBoat"}]}, UNKNOWN),
    ],
)
def test_the_guilds_are_told_by_their_names_or_by_the_pool(shown, actions):
    before = state(phase="guilds", guildChoices=["Civic", "Frontier", "Marine"])
    assert played(before, state(offers=["FishingBoat"], **shown)) == actions


def test_a_quest_is_chosen_or_the_quests_are_redrawn():
    assert played(QUESTS, state(quest=GOLD | {"progress": 0})) == [Action("choose", "EarnGold", index=1)]
    assert played(QUESTS, WEEK) == UNKNOWN
    assert played(QUESTS, QUESTS.changed(quests=(Quest(kind="UseSpells"),))) == [Action("redraw")]
    assert played(QUESTS, QUESTS) == []


def test_two_quests_of_a_kind_are_told_apart_by_their_rewards():
    other = GOLD | {"reward": {"kind": "Removes"}}
    before = state(phase="quest", quests=[GOLD, other])
    assert played(before, state(quest=other)) == [Action("choose", "EarnGold", index=1)]
    assert played(before, state(quest={"kind": "EarnGold"})) == UNKNOWN


@pytest.mark.parametrize(
    ("packs", "index"),
    [
        ([{"tag": "SmallHeirloomPack"}, {"tag": "BlueprintPackRare"}, {"tag": "SmallSpellPack"}], 2),
        ([{"tag": "SmallSpellPack", "amount": 2}, {"tag": "LargeSpellPack", "amount": 4}], 0),
        ([{"tag": "SmallSpellPack"}, {"tag": "LargeSpellPack"}], None),
    ],
)
def test_a_sealed_pack_is_told_by_what_it_holds(packs, index):
    actions = UNKNOWN if index is None else [Action("choose", catalog().key(packs[index]["tag"]), index=index)]
    assert played(state(phase="packs", packs=packs), state(phase="pack", shop=POTIONS)) == actions


@pytest.mark.parametrize(
    ("after", "kinds"),
    [
        (SHOP.changed(gold=5), ["enter"]),
        (WEEK.changed(gold=8), ["leave"]),
        (QUESTS.changed(gold=8), ["leave"]),
        (state(phase="pack", shop=POTIONS, gold=5, resumes="quest"), ["leave"]),
        (WEEK.changed(gold=1), ["unknown"]),
        (DOOR, []),
    ],
)
def test_the_door(after, kinds):
    assert played(DOOR, after) == [*map(Action, kinds)]


def test_the_shop_is_redrawn_or_left():
    wares = Ware(tag="Clover", price=4), *SHOP.shop[1:]
    assert played(SHOP, SHOP.changed(shop=wares, gold=15, redraw_price=6)) == [Action("redraw")]
    assert played(SHOP, QUESTS.changed(gold=20)) == [Action("leave")]


@pytest.mark.parametrize(("price", "then", "paid", "count"), [(1, 2, 1, 1), (1, 3, 3, 2), (5, 5, 5, 1), (5, 5, 0, 0)])
def test_a_counter_stays_on_the_shelf(price, then, paid, count):
    before, after = (SHOP.changed(shop=(Ware(tag="Reroll", price=n),)) for n in (price, then))
    assert played(before, after.changed(gold=20 - paid, rerolls=count)) == [bought("Reroll")] * count


def test_a_sealed_pack_is_bought_and_then_picked_from_or_left():
    opened = state(phase="pack", shop=POTIONS, gold=13, resumes="shop")
    assert played(SHOP, opened) == [bought("SmallSpellPack")]
    assert played(SHOP, opened.changed(gold=16)) == UNKNOWN
    back = state(phase="shop", shop=SHELVES[:2], gold=13, consumables=["SpellTrigger"])
    assert played(opened, back) == [bought("SpellTrigger")]
    assert played(opened, back.changed(consumables=())) == [Action("leave")]


def test_a_blueprint_that_joins_its_twin_was_picked():
    opened = state(phase="pack", shop=[{"tag": "Barn"}], blueprints=[{"tag": "Barn", "charges": 1}])
    assert played(opened, state(phase="door", blueprints=[{"tag": "Barn", "charges": 2}])) == [bought("Barn")]


def test_a_bribe():
    before = state(offers=["Barn"], gold=25, bribePrice=20, target=500)
    ended = before.changed(phase="menu", gold=5, offers=()).with_milestone(score=500)
    assert played(before, ended) == played(before, ended.changed(bribe_price=40)) == [Action("bribe")]
    assert played(before.changed(bribe_price=None), ended) == []


def test_the_hazard_of_a_new_milestone_is_no_sign_of_unseen_weeks():
    hazard = next(e.name for e in catalog().entries if catalog().category("Hazard") in e.piece.categories)
    before, after = state(LODGE, ["Barn"], 1, index=3), state([*LODGE, ("Barn", 8, 8), (hazard, 0, 0)], index=4)
    assert played(before, after) == [Action("place", tag("Barn"), ((8, 8),))]


def test_the_first_endless_round_follows_the_last_milestone_under_the_same_index():
    last = state(weeks=1, index=9, score=900, target=800).with_milestone(last=True)
    assert lapse(last, state(index=9).with_milestone(endless=0)) == "next week"
