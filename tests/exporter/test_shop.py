"""The shop's door, what has been bought, and picks, from the stand-in game through the built DLL."""

import pytest
from exports import needs_mono, opening, state
from standin_game import running, without

pytestmark = needs_mono

CLEARED = f"{opening(2, 1100)};gold 30;score 1200;offer"
WARES = {
    "Plow": (500, 5), "Mace": (577, 5), "Wall": (170, 4), "FavourFarmer": (804, 4), "SpellTrigger": (900, 3),
    "Reroll": ("Reroll", 3), "SmallHeirloomPack": ("SmallHeirloomPack", 0), "SmallSpellPack": ("SmallSpellPack", 5),
}  # fmt: skip
SHOP = "shop " + " ".join(f"{name}:{price}" for name, (_, price) in WARES.items())


def shown(game):
    return state(game).phase, [ware.tag for ware in state(game).shop]


def test_the_door_is_not_the_shop(host, game):
    with running(host, game) as do:
        do(f"{CLEARED};door Plow")
        assert shown(game) == ("door", [])
        do("fade")
        assert shown(game) == ("shop", [500])
        do("close;door Mace")
        do("pass")
        assert (shown(game), state(game).milestone.index) == (("menu", []), 3)
        do("unstock Mace;fade")
        assert shown(game) == ("menu", [])


@pytest.mark.parametrize(("member", "door"), [("_currentSkipReward", "door Plow"), ("IsShown", "door")])
def test_the_door_when_a_member_is_missing(host, tmp_path, game, member, door):
    with running(without(host, tmp_path / "updated", member), game) as do:
        do(f"{CLEARED};{door}")
        assert shown(game) == ("door", [])
        do("shop Plow")
        assert shown(game) == ("shop", [500])


# Each step, and the wares that are off the list after it.
VISITS = {
    "one of two at a price": [("gold 25;heirloom Mace", "Mace"), ("sell Mace;gold 27", "Mace")],
    "it arrives late": [("gold 25", "Plow Mace SmallSpellPack"), ("heirloom Plow", "Plow")],
    "it is paid for late": [("heirloom Plow", "Plow"), ("gold 25", "Plow")],
    "a blueprint joins its like": [("use Wall;blueprint Wall 12;gold 26", "Wall")],
    "a vote is cast at once": [("gold 26;vote Farmer", "FavourFarmer")],
    "a held vote is cast": [("use FavourFarmer;vote Farmer", "")],
    "it leaves no trace": [("gold 27", "SpellTrigger"), ("gold 22;heirloom Mace", "SpellTrigger Mace")],
    "counters stay on sale": [("gold 27;rerolls 3;price Reroll 4", "")],
    "two at once, after a sale": [("sell Clover;gold 23;heirloom Plow;blueprint Wall 6", "Plow Wall")],
    "a pack": [("gold 25;pack SpellTrigger", None), ("close;consumable SpellTrigger", "SmallSpellPack")],
    "a free pack": [("pack Plow", None), ("close", "SmallHeirloomPack"), ("heirloom Plow", "SmallHeirloomPack")],
    "it leaves the shelf": [("gold 25;unstock Plow", "Plow")],
    "a refresh": [("gold 25;heirloom Mace", "Mace"), (f"gold 20;{SHOP}", "")],
    "behind a dialog": [("dialog up", None), ("gold 25;heirloom Mace", None), ("dialog down", "Mace")],
}


@pytest.mark.parametrize("steps", VISITS.values(), ids=VISITS)
def test_what_was_bought_is_worked_out_without_a_sold_flag(host, game, steps):
    with running(host, game) as do:
        do(f"{CLEARED};blueprint Wall 6;consumable FavourFarmer;{SHOP}")
        for step, gone in steps:
            do(step)
            if gone is not None:
                assert shown(game) == ("shop", [tag for name, (tag, _) in WARES.items() if name not in gone.split()])


def test_one_of_two_alike_is_bought(host, game):
    with running(host, game) as do:
        do(f"{CLEARED};shop SpellTrigger:3 SpellTrigger:4")
        do("gold 26;consumable SpellTrigger")
    assert [ware.price for ware in state(game).shop] == [3]


def test_a_sold_flag_is_believed(lucky_host, game):
    with running(lucky_host, game) as do:
        do(f"{CLEARED};shop Plow:5 Mace:5 Wall:4")
        do("gold 21;sold Mace")
    assert shown(game) == ("shop", [500, 170])


def test_an_option_that_was_taken_leaves_its_pack(host, game):
    with running(host, game) as do:
        do(f"{CLEARED};pack Plow Mace")
        do("heirloom Plow")
    assert shown(game) == ("pack", [577])


def test_a_pick_is_a_pack(host, game):
    with running(host, game) as do:
        do(f"{opening(2, 1100)};score 50")
        do("busy;pick FavourFarmer Wall")
        assert [(ware.tag, ware.price, ware.blueprint) for ware in state(game).shop] == [(804, 0, 0), (170, 0, 1)]
        assert (state(game).phase, state(game).milestone.score) == ("pack", 50)
        do("close;idle")
        assert shown(game) == ("choosing", [])
        do("pick Barn")  # it only shows the card on offer
        assert shown(game) == ("choosing", [])
        do("pick Plow;polls 4;hold Barn 1;polls 1;idle")  # it did not keep the player from the cards
        assert shown(game) == ("choosing", [])
