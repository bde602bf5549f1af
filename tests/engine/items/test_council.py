"""The councillors' perks. The Lodge at 5,5 pays 90 before any bonus."""

import pytest
from support import LODGE, after, board, catalog, state

from combotui.game.action import IllegalMove
from combotui.game.moves import item_card

ITEMS = catalog().items


def voted(councillor, number, buildings=LODGE, seed=0, **fields):
    """Once that vote is cast."""
    votes = fields.pop("votes", {}) | {councillor: number - 1}
    start = state(buildings, ["Barn"], votes=votes, consumables=[f"Favour{councillor}"], **fields)
    return after(start, "use", f"Favour{councillor}", seed=seed)


def tile(buildings, field, **votes):
    """Of the first building."""
    on = board(buildings, votes=votes)
    return on.tiles[field][on.tile(buildings[0][1:3])]


def names(things):
    return [(catalog().find(one.tag) or ITEMS[one.tag]).name for one in things]


def test_every_councillor_has_a_perk_at_two_and_at_four_votes():
    council = [item for item in ITEMS.entries if item.facts.group == "councillor"]
    assert len(council) == 15
    for seat, votes in ((seat, votes) for seat in council for votes in (2, 4)):
        assert any(p.is_due_at(votes) and not (p.is_lasting and p.is_due_at(votes - 1)) for p in ITEMS.perks(seat))


@pytest.mark.parametrize(
    ("councillor", "number", "gift"),
    [("Admiral", 2, "CaptainsHat"), ("Farmer", 2, "Reservoir"), ("Farmer", 4, "Scythe"), ("Fool", 4, "JesterHat")],
)
def test_a_gift_comes_with_its_vote_and_no_other(councillor, number, gift):
    given = [names(now.held + now.blueprints) for now in (voted(councillor, n) for n in (number - 1, number))]
    assert given == [[], [gift]]


@pytest.mark.parametrize(
    ("councillor", "numbers", "groups"),
    [
        ("Artist", [1, 3, 5, 6], {"paint"}),
        ("Wizard", [2, 3, 5, 6], {"potion"}),
        ("Antiquarian", [1, 3, 5, 6], {"gem", "tome"}),
        ("Politician", [2], {"vote"}),
    ],
)
def test_a_random_gift_comes_at_its_counts(councillor, numbers, groups):
    states = {n: voted(councillor, n) for n in range(1, 7)}
    given = {n: {ITEMS[one.tag].facts.group for one in now.held + now.consumables} for n, now in states.items()}
    assert [n for n, found in given.items() if found and found <= groups] == numbers


def test_the_merchant_pays_and_the_artist_adds_slots():
    assert [voted("Merchant", n).gold for n in range(1, 7)] == [5, 0, 5, 0, 5, 5]
    assert [voted("Artist", n).consumable_slots for n in (2, 3, 4)] == [4, None, 4]


def test_the_antiquarian_gives_a_box_or_a_shelf_and_the_spymaster_a_sitting_councillors_vote():
    assert {names(voted("Antiquarian", 2, seed=seed).held)[0] for seed in range(12)} == {"JewelleryBox", "Bookshelf"}
    gifts = (voted("Spymaster", 2, seed=seed, votes={"Druid": 1}).consumables for seed in range(6))
    assert {names(gift)[0] for gift in gifts} == {"FavourDruid"}


def test_the_tycoon_buys_out_the_residences():
    now = voted("Tycoon", 4, [("HouseResidence", 2, 2), ("HouseHut", 8, 8), *LODGE])
    assert (names(now.board.buildings)[:3], now.gold) == (["HousePlot", "HousePlot", "HuntingLodge"], 2)


def test_the_cultivators_fifth_vote_harvests():
    assert names(voted("Farmer", 5, [("SunflowerFarm", 2, 2)]).board.buildings) == ["SunflowerFarmEmpty"]


def test_a_first_vote_brings_a_guild_into_the_pool():
    pool = [{"tag": "Well"}, {"tag": "Obelisk"}]
    for councillor, guild in ("Wizard", "Arcane"), ("Spymaster", "Rogues"):
        assert {catalog()[card.tag].guild for card in voted(councillor, 1, pool=pool).pool[2:]} == {guild}


@pytest.mark.parametrize(
    ("buildings", "councillor", "number", "field", "gain"),
    [
        ([("FishingBoat", 5, 5)], "Admiral", 4, "range", 2),
        ([("Barn", 5, 5), ("FishTrap", 5, 6), ("FishTrap", 5, 4)], "Ranger", 4, "mult", 1.5),
        ([("Barn", 5, 5)], "Ranger", 4, "mult", 0),
        ([("Herbalist", 5, 5)], "Witch", 2, "range", 1),
        ([("Herbalist", 5, 5), ("CorruptedFort", 5, 6)], "Witch", 2, "range", 3),
        ([("TrainingRing", 5, 5), *(("Trees", x, 4) for x in (4, 5))], "Sensei", 2, "range", 0),
        ([("TrainingRing", 5, 5), *(("Trees", x, 4) for x in (4, 5, 6)), ("Trees", 4, 5)], "Sensei", 2, "range", 1),
    ],
)
def test_a_lasting_bonus_starts_with_its_vote(buildings, councillor, number, field, gain):
    before, now = (tile(buildings, field, **{councillor: n}) for n in (number - 1, number))
    cast = board(buildings, votes={councillor: number - 1}, consumables=[f"Favour{councillor}"])
    cast.act("use", 0, item_card(cast, 0), 0)
    assert (now - before, cast.tiles[field][cast.tile((5, 5))]) == (gain, now)


def test_the_witch_repeats_a_wake_only_near_a_hazard():
    def woken(*hazards):
        start = state([("HuntingLodge", 5, 5), *LODGE[1:], *hazards], votes={"Witch": 4}, consumables=["SpellTrigger"])
        return after(start, "use", "SpellTrigger", (5, 5)).milestone.score

    assert (woken(), woken(("CorruptedMine", 6, 6))) == (90, 180)


def test_new_buildings_set_off_the_warriors_and_the_inventors_perks():
    assert after(state(LODGE, ["Woodcutter"], votes={"Sensei": 4}), "place", "Woodcutter", (9, 9)).removes == 1
    built = after(state(LODGE, ["Ballista"], votes={"Inventor": 4}), "place", "Ballista", (6, 6))
    assert built.board.standing()[5, 5].multiplier == 1.1


@pytest.mark.parametrize(
    ("buildings", "councillor", "field", "chance"),
    [
        ([("Apothecary", 5, 5, {"cooldown": 1})], "Merchant", "gold", 0.25),
        (
            [
                ("HuntingLodge", 5, 5, {"cooldown": 1}),
                *LODGE[1:],
                ("Kitchen", 6, 6, {"cooldown": 5000, "countdown": 5000}),
            ],
            "Inventor",
            "rerolls",
            0.05,
        ),
    ],
)
def test_a_firing_yields_at_its_perks_chance(buildings, councillor, field, chance):
    def yielded(votes):
        on = board(buildings, votes={councillor: votes}, weeks=200)
        on.seed(1)
        for _ in range(1000):
            on.end_week()
        return on.run[field] / 1000

    assert yielded(2) - yielded(1) == pytest.approx(chance, rel=0.4)


def test_an_eighth_councillor_has_no_seat():
    seven = dict.fromkeys(["Admiral", "Druid", "Farmer", "Ranger", "Tycoon", "Witch", "Fool"], 1)
    assert voted("Witch", 3, votes=seven).votes["Witch"] == 3
    with pytest.raises(IllegalMove, match="every seat"):
        voted("Sensei", 1, votes=seven)


def test_new_guilds_wait_for_the_pack_that_is_open():
    in_a_pack = voted("Politician", 4, phase="pack", shop=[{"tag": "Plow"}])
    assert (in_a_pack.phase, after(in_a_pack, "leave").phase) == ("pack", "guilds")
