"""Guilds, sealed packs, the door's reward and a refresh, from the stand-in game through the built DLL."""

import pytest
from exports import begin, missed, needs_mono, opening, state
from standin_game import running, without

from combotui.exporter import steam

pytestmark = needs_mono

CLEARED = f"{opening(2, 1100)};gold 30;weeks 1;score 5;polls 4;week;score 1200;offer"
# A search of the scene comes round only every ten polls.
ROW = "row SmallHeirloomPack SmallSpellPack;polls 10"
BANNERS = "banners Frontier Marine Civic- Agricultural Arcane;polls 10"


def sealed(wares):
    return [(ware.tag, ware.amount) for ware in wares]


def where(game):
    return state(game).phase, state(game).resumes, state(game).milestone.index


def for_passing(game):
    reward = state(game).pass_reward
    return reward and (reward.kind, reward.amount, "passReward" in state(game).assumed)


def refresh(game):
    return state(game).redraw_price, "redrawPrice" in state(game).assumed


def test_the_row_of_packs_opens_the_next_milestone(host, game):
    with running(host, game) as do:
        do(f"{CLEARED};busy;gold 36;{ROW}")
        now = state(game)
        assert (where(game), now.milestone.score, now.milestone.weeks_left) == (("packs", None, 3), 0, 8)
        assert (sealed(now.packs), now.shop) == ([("SmallHeirloomPack", None), ("SmallSpellPack", None)], ())
        do("pack Plow Mace")  # the row is still behind it
        assert (where(game), state(game).packs) == (("pack", "door", 3), ())
        do("row;close;gold 40;door")
        assert state(game).milestone.payout.gold == 6


def test_a_pack_whose_type_cannot_be_read(host, tmp_path, game):
    with running(without(host, tmp_path / "updated", "_packType"), game) as do:
        do(f"{CLEARED};{ROW}")
    assert sealed(state(game).packs) == [("UnknownPack", None)] * 2


def test_a_pack_shows_as_many_as_it_did_last_time(host, game):
    with running(host, game) as do:
        do(f"{CLEARED};{ROW}")
        do("row;pack Plow Mace Clover")
        do("pack Plow Mace")  # one was taken
        do("close;shop SmallHeirloomPack:4 SmallSpellPack:6 Plow:5")
        assert sealed(state(game).shop) == [("SmallHeirloomPack", 3), ("SmallSpellPack", None), (500, None)]
        do("gold 24;pack SpellTrigger SpellMoveBuilding")
        do("close;close;row SmallHeirloomPack LargeHeirloomPack;polls 10")
        do("row;pack Plow")  # it may be either
    with running(host, game) as do:
        do(f"{opening(2, 1100, sea=3)};row SmallHeirloomPack LargeHeirloomPack SmallSpellPack")
    assert [pack.amount for pack in state(game).packs] == [3, None, 2]


RESUMED = {
    "in a week": (f"{opening(2, 1100)};score 5", "wait", ("choosing", 2)),
    "with no cards": (f"{opening(2, 1100)};score 5", "offer", ("menu", 2)),
    "with no row seen": (CLEARED, "wait", ("door", 3)),
    "in the shop": (f"{CLEARED};shop SmallSpellPack:4", "gold 26", ("shop", 3)),
    "at the door": (f"{CLEARED};door", "wait", ("door", 3)),
    "for passing by": (f"{CLEARED};door", "pass", ("menu", 3)),
}


@pytest.mark.parametrize(("screen", "step", "expected"), RESUMED.values(), ids=RESUMED)
def test_what_follows_a_pack(host, game, screen, step, expected):
    with running(host, game) as do:
        do(screen)
        do(f"{step};pack SpellTrigger")
    assert where(game) == ("pack", *expected)


def test_a_reward_for_passing_by_that_reads(lucky_host, game):
    with running(lucky_host, game) as do:
        do(f"{CLEARED};door")
        assert for_passing(game) == ("Gold", 3, False)
        do("prize SkipPack 0")
        assert for_passing(game) == ("SkipPack", None, False)
        do("fade")
        assert for_passing(game) is None


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["pass;gold 34"], ("Gold", 4, True)),
        (["pass", "fade;close;rerolls 4"], ("Rerolls", 2, True)),
        (["pass;pack Plow"], ("SkipPack", None, True)),
        (["pass;gold 34;rerolls 4"], None),
        (["dialog up;gold 34", "dialog down"], None),
        (["shop Plow", "pass;gold 34"], None),
    ],
    ids=["gold", "it comes late", "a pack", "two gains", "a sale at the door", "going in"],
)
def test_otherwise_it_is_what_passing_by_paid_last_time(host, game, steps, expected):
    with running(host, game) as do:
        do(f"{CLEARED};door")
        assert for_passing(game) is None
        for step in steps:
            do(step)
    with running(host, game) as do:
        do(f"{opening(2, 1100, sea=3)};door")
    assert for_passing(game) == expected


def test_a_remembered_reward_of_no_kind_is_none(host, game):
    steam.exports_folder(game).mkdir(parents=True)
    (steam.exports_folder(game) / "memory.txt").write_text("passReward=5\nshopCards=99\n")
    with running(host, game) as do:
        do(f"{CLEARED};door")
    assert (state(game).phase, for_passing(game)) == ("door", None)


def test_the_door_has_the_number_of_cards_last_seen(lucky_host, game):
    with running(lucky_host, game) as do:
        do(f"{CLEARED};door")
        assert state(game).shop_cards is None
        do("shop Plow Wall:4 Reroll:1 SmallSpellPack:6")
        do("restock SpellTrigger;polls 10")
        do("gold 25;sold Plow;heirloom Plow")
        do("close;door")
    assert state(game).shop_cards == 3


def test_a_refresh_price_that_reads(lucky_host, game):
    with running(lucky_host, game) as do:
        do(f"{CLEARED};shop Plow")
        do("refresh 7")
    assert refresh(game) == (7, False)


def test_otherwise_it_follows_the_refreshes_seen(host, game):
    steps = {
        f"{CLEARED};gold 60;shop Plow Mace": 5,
        "gold 55;heirloom Plow;unstock Plow": 5,
        "gold 50;shop Wall:4 Barn:4": 6,
        "shop Plow Mace": 7,  # what it cost was not seen
        "gold 42": 7,
        "shop Wall:4 Barn:4": 10,  # it cost 2 more than the last
        "pack Plow;polls 4;close": 10,
        "close;door;polls 4;shop Plow Mace": 5,
        "gold 38;shop Wall:4 Barn:4": 6,
        "close;door;polls 4;shop Plow": 4,
    }
    with running(host, game) as do:
        for step, price in steps.items():
            do(step)
            assert refresh(game) == (price, True), step


def test_the_guilds_are_those_of_the_pool(host, game):
    kinds = {"Barn": "Agricultural,Marine", "Obelisk": "Arcane", "Wall": "Nature", "HuntingLodge": "Frontier"}
    with running(host, game) as do:
        do(";".join([opening(3, 1600), *(f"kind {name} categories={its}" for name, its in kinds.items())]))
        assert state(game).guilds == ("Agricultural", "Frontier")
        do("item RainbowFlag rolls=0 amount=0 weeks=0;heirloom RainbowFlag")
        assert state(game).guilds == ()


@pytest.mark.parametrize(("standin", "choices"), [("host", ()), ("lucky_host", ("Agricultural", "Marine", "Frontier"))])
def test_the_guilds_that_open_a_run(request, game, standin, choices):
    with running(request.getfixturevalue(standin), game) as do:
        do(f"{opening(1, 500)};offer;busy;{BANNERS}")
        assert (where(game), state(game).guild_choices) == (("guilds", None, 1), choices)
        assert state(game).opens_milestone
        do("banners;idle;offer Barn")
        assert (state(game).phase, state(game).guild_choices) == ("choosing", ())


def test_the_guilds_reopened_in_a_week_and_in_the_shop(host, game):
    with running(host, game) as do:
        do(f"{opening(2, 1100)};score 5")
        do(BANNERS)
        assert where(game) == ("guilds", "choosing", 2)
        do("banners;score 1200;offer;shop Plow:5 Mace:6")
        do("gold 7;heirloom Plow")
        do(BANNERS)
        assert (where(game), state(game).shop) == (("guilds", "shop", 3), ())
        do("banners")
        assert [ware.tag for ware in state(game).shop] == [577]


def test_banners_and_packs_that_are_no_choice(host, game):
    with running(host, game) as do:
        do(f"{opening(2, 1100)};banners Frontier Marine;polls 10")
        assert state(game).phase == "choosing"
        do(f"{BANNERS};{ROW};hold Barn 1;polls 1;idle")  # they did not keep the player from the cards
        assert where(game) == ("choosing", None, 2)


def test_a_game_with_no_banners(host, tmp_path, game):
    with running(without(host, tmp_path / "updated", "CategoryBanner"), game) as do:
        do(f"{opening(1, 500)};polls 4;heartbeat")
    assert "the choice of guilds" in missed(game)


def test_reading_the_choices_changes_nothing_in_the_game(lucky_host, game):
    moves = (
        f"{CLEARED};{BANNERS}", f"banners;{ROW}", "row;door", "close;quests EarnGold:9/Gold:4",
        f"quests;quest EarnGold:9/Gold:4;complete;vote Spymaster 4;{begin(3, 1600)}",
    )  # fmt: skip
    with running(lucky_host, game) as do:
        for move in moves:
            before = do(f"{move};fingerprint")
            assert do("heartbeat;polls 40;fingerprint") == before
