"""Unlocks, payouts, potions and new buildings: read where a guessed name is right, and otherwise worked out."""

import re

import pytest
from exports import begin, missed, needs_mono, opening, state
from standin_game import running, without

from combotui.exporter import installer, steam
from combotui.formats import diagnostics

pytestmark = needs_mono


def known(game, field):
    """Its value, and whether that is more than a guess."""
    now = state(game)
    return now.model_dump()[field], field not in now.assumed


def payout(game):
    now = state(game)
    return now.milestone.payout and (*now.milestone.payout.model_dump().values(), "payout" not in now.assumed)


def built(game):
    return [(building.x, building.y) for building in state(game).board.buildings if building.built_this_week]


def test_unlocks_that_read(lucky_host, game):
    with running(lucky_host, game) as do:
        do(f"{opening(3, 1800)};dismisses 1")
        assert (known(game, "canSkip"), known(game, "canFinish")) == ((False, True), (False, True))
        do(f"{opening(2, 900, sea=3)};unlock Skip ChooseWhenToEndMilestone")
        assert (known(game, "canSkip"), known(game, "canFinish")) == ((False, True), (True, True))
        do(begin(3, 1400))
        assert known(game, "canSkip") == (True, True)


@pytest.mark.parametrize("sign", ["dismisses 1", begin(4, 2400)], ids=["a dismiss", "a higher rank"])
def test_a_seasoned_player_is_taken_to_have_the_unlocks(host, game, sign):
    with running(host, game) as do:
        do(opening(3, 9999))
        assert (known(game, "canSkip"), known(game, "canFinish")) == ((False, False), (False, False))
        do(sign)
        assert (known(game, "canSkip"), known(game, "canFinish")) == ((True, False), (True, False))
    with running(host, game) as do:
        do(opening(2, 900, sea=3))
        assert (known(game, "canSkip"), known(game, "canFinish")) == ((False, True), (True, False))


def test_a_skip_shows_the_unlock_and_its_gold(host, game):
    with running(host, game) as do:
        do(opening(3, 1400))
        do("build Barn 8 8;week")
        do("hold Barn 1;polls 1;idle;week")  # what it built is gone again
        assert known(game, "canSkip") == (False, False)
        do("busy;gold 14;polls 1;gold 19;week;idle")  # the buildings pay 5 more
        assert (known(game, "canSkip"), known(game, "skipGold")) == ((True, True), (2, False))
        do("gold 21;week")
    with running(host, game) as do:
        do(opening(3, 1400, sea=3))
        assert (known(game, "canSkip"), known(game, "skipGold")) == ((True, True), (2, True))


def test_how_a_milestone_ends_shows_whether_the_player_chooses(host, game):
    with running(host, game) as do:
        do(f"{opening(2, 1100)};dismisses 1;score 5")
        do("week;score 1200;offer;summary up")
        do(f"summary down;{begin(3, 1600)}")
        assert known(game, "canFinish") == (False, True)
        do("score 1700")  # in mid-week, as by a blueprint
        assert not state(game).may_finish
        do(opening(2, 1100, sea=3))
        assert known(game, "canFinish") == (False, False)  # it may have been earned since
        do("build Barn 8 8;week;score 1200")
        assert (known(game, "canFinish"), state(game).may_finish) == ((True, True), True)
        do("offer;summary up")
        do(f"summary down;{begin(3, 1600)}")
        do("weeks 1;score 5")
        do("week;score 1700;offer;door")  # it took every week
    with running(host, game) as do:
        do(opening(1, 500, sea=4))
        assert known(game, "canFinish") == (True, True)


def test_the_payout_is_learnt_without_what_buildings_and_heirlooms_add(host, game):
    with running(host, game) as do:
        do(f"{opening(2, 1100)};weeks 4;score 5")
        assert payout(game) is None
        do("busy;week;score 1200;gold 15;offer")
        do("summary up;gold 24;rerolls 4;removes 1")
        do("summary down;idle;door Plow")
        assert payout(game) == (6, 1, 2, 1, 0, False)
        do(f"close;{begin(3, 1600)};heirloom GoldenHorseshoe;heirloom CoinBag")
        do("weeks 2;score 1700")
        do(f"offer;gold {24 + 6 + 4 + 2 * 2};rerolls 6;removes 2;pack Plow")
        assert payout(game) == (6, 1, 2, 1, 0, True)
        do(f"close;{begin(9, 25000)};score 26000")
        do("offer;gold 0;door")  # endless play starts with no gold
    with running(host, game) as do:
        do(opening(1, 500, sea=3))
        assert payout(game)[:5] == (6, 1, 2, 1, 0)


def test_unused_weeks_pay_nothing_until_that_is_unlocked(lucky_host, game):
    with running(lucky_host, game) as do:
        do(f"{opening(2, 900)};weeks 3;score 950")
        do("offer;gold 17;door")
    assert payout(game)[:2] == (5, 0)


def test_a_potion_is_remembered_until_it_has_acted(host, game):
    with running(host, game) as do:
        do(f"{opening(4, 2000)};consumable SpellNextRollIsRare SpellPlaceAnywhere SpellPlaceAnywhere")
        do("use SpellPlaceAnywhere;gold 14")  # sold
        assert known(game, "placeAnywhere") == (False, True)
        do("use SpellPlaceAnywhere;use SpellNextRollIsRare")
        assert (known(game, "rareDraw"), known(game, "placeAnywhere")) == ((True, False), (True, False))
        do("reroll;offer Obelisk")
        assert (state(game).rare_draw, state(game).place_anywhere) == (False, True)
        do("build Inn 6 5")  # from a blueprint
        assert (state(game).rare_draw, state(game).place_anywhere) == (True, False)
        do("build Inn 9 5;week;offer Obelisk")
        assert not state(game).rare_draw
        do("consumable SpellNextRollIsRare")
        do("use SpellNextRollIsRare")
        do("pack FavourFarmer")
        assert state(game).rare_draw
        do("close;polls 4;pack Plow")
        assert not state(game).rare_draw


def test_a_potions_flag_that_reads(lucky_host, game):
    with running(lucky_host, game) as do:
        do(opening(4, 2000))
        do("rare on;anywhere on")
        assert (known(game, "rareDraw"), known(game, "placeAnywhere")) == ((True, True), (True, True))


@pytest.mark.parametrize("standin", ["host", "lucky_host"])
def test_what_was_built_this_week(request, game, standin):
    with running(request.getfixturevalue(standin), game) as do:
        do(opening(3, 1400))
        assert built(game) == []
        do("build Barn 8 8")
        do("build Wall 2 2;heirloom Hourglass")
        assert built(game) == [(8, 8), (2, 2)]
        do("build Barn 10 2;week")
        assert built(game) == []


def test_a_damaged_memory_is_no_memory(host, game):
    steam.exports_folder(game).mkdir(parents=True)
    (steam.exports_folder(game) / "memory.txt").write_bytes(b"band=7\nskipGold=-3\nskips=NaN\n\xff\npayout.gold=1e99")
    with running(host, game) as do:
        do(opening(1, 500))
    assert (state(game).milestone.assumed_ranks, state(game).skip_gold, payout(game)) == ((7, 10), 0, None)


# What the doctor calls it, and the step after which there is something to read.
GUESSES = {
    "built this week": "build Barn 8 8",
    "a Warehouse": "put Warehouse 9 9",
    "a blueprint": "blueprint Wall",
    "go anywhere": "consumable SpellPlaceAnywhere;polls 4;use SpellPlaceAnywhere",
    "Rare or better": "build Inn 6 5",
    "endless round this is": begin(10, 18000),
    "a bribe": "vote Spymaster 4",
    "a quest has come": "quest EarnGold:9/HeirloomCommon:Plow",
    "size of a reward": "quest EarnGold:9/Gold:4",
    "guilds can be chosen": "banners Marine Civic Frontier;polls 10",
    "in the row": "banners;offer;row SmallSpellPack;polls 10",
    "passing the shop by": "row;door",
    "been sold": "shop Plow",
    "redrawing the quests": "close;quests EarnGold:9/Gold:4",
}


def test_the_doctor_names_each_miss_once_there_is_something_to_read(host, tmp_path, game):
    lacking = "StoredValue", "EndlessIndex", "_packType", "_currentRerollCost"
    with running(without(host, tmp_path / "updated", *lacking), game) as do:
        do(f"{opening(3, 1400)};heirloom Mace;polls 4;heartbeat")
        assert all(words in missed(game) for words in ("your rank", "unlocked", "first endless target"))
        assert "rolled" not in missed(game)
        for words, step in GUESSES.items():
            assert words not in missed(game)
            do(f"{step};polls 4;heartbeat")
            assert words in missed(game)


def test_the_doctor_has_words_for_every_guess():
    sources = "".join(path.read_text() for path in (installer.BUILT.parent / "core").glob("*.cs"))
    assert set(re.findall(r'(?:Guessed\(|new Boon\(game, )"([^"]+)"', sources)) == set(diagnostics.GUESSES)


def test_the_doctor_names_no_guess_that_hit(lucky_host, game):
    with running(lucky_host, game) as do:
        do(f"{opening(3, 1400)};rank 0;put Warehouse 9 9;store 9 9 70;blueprint Wall 2")
        do("build Inn 6 5;offer;shop Plow;polls 4;heartbeat")
    assert (missed(game), state(game).board.standing()[9, 9].stored) == ("", 70)
