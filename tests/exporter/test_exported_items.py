"""Items, votes, paint and the shop, from the stand-in game through the built DLL to our readers."""

import json
import re
import shutil

import pytest
from standin_game import game_folder, running, without

from combotui.exporter import steam
from combotui.formats.rules import read_rules
from combotui.formats.state import read_state

pytestmark = pytest.mark.skipif(not (shutil.which("mono") and shutil.which("mcs")), reason="needs Mono (mono-mcs)")

OPENING = "start 12 10 2;put HuntingLodge 5 5;put Barn 8 5;offer Barn"
EVERYTHING = (
    f"{OPENING};put Reliquary 9 8;heirloom Plow left=3;heirloom CheckeredFlag;heirloom Mace rolls=Nature;"
    "consumable BsStatModMult;blueprint Wall 2;vote Farmer 2;dismisses 1;"
    "paint 5 5 BsRedPaint weeks=3;paint 8 5 BsSpectralPaint seeks=Nature;"
    "shop Barn:4 BsNegRange:3 Alembic:7:Frontier Reroll:2"
)


def state(game):
    return read_state(steam.exports_folder(game) / "state.json")


def rules(game):
    return read_rules(steam.exports_folder(game) / "rules.json")


def diagnostics(game):
    return json.loads((steam.exports_folder(game) / "diagnostics.json").read_bytes())


def written(*models, leaving=()):
    return [model.model_dump(exclude_unset=True, exclude=set(leaving)) for model in models]


def test_each_copy_of_an_heirloom_has_its_own_figures(host, game):
    with running(host, game) as do:
        do(
            f"{OPENING};heirloom Plow left=3 sell=9;heirloom Plow left=0;heirloom GemEmerald mult=1.5;"
            "heirloom Disguise rolls=Nature,Frontier;heirloom Mace rolls=Husbandry;heirloom Mace;"
            "heirloom Disguise rolls=Nature,RandomCategory2;heirloom CheckeredFlag"
        )
        held = state(game).held
        assert written(*held, leaving=["sell", "multiplier"]) == [
            {"tag": 621},  # its counter counts nothing, and its target is not rolled
            {"tag": 500, "left": 3}, {"tag": 500, "left": 0}, {"tag": 512},
            {"tag": 575, "categories": (20, 13)}, {"tag": 577, "categories": (25,)}, {"tag": 577}, {"tag": 575},
            {"tag": 567, "left": 1},
        ]  # fmt: skip
        assert (held[1].sell, held[1].multiplier, held[3].sell, held[3].multiplier) == (9, 1, 2, 1.5)
        assert state(game).heirloom_value == sum(heirloom.sell for heirloom in held)
        do("build Trees 3 3")
        assert state(game).held[-1].left == 0


def test_a_reliquary_gives_the_total_when_no_heirloom_gives_its_own(host, tmp_path, game):
    with running(without(host, tmp_path / "updated", "SellValue"), game) as do:
        do(OPENING)
        assert (state(game).held[0].sell, state(game).heirloom_value) == (None, None)
        do("put Reliquary 9 8")
        assert state(game).heirloom_value == 2
        do("adjust Clover sell=11;polls 20")
        assert state(game).heirloom_value == 11
        do("adjust Clover sell=1;polls 20")  # the same as the bare rate
        assert state(game).heirloom_value is None
        do("sell Clover")
        assert state(game).heirloom_value == 0


def test_consumables_votes_and_slots(host, game):
    with running(host, game) as do:
        do(OPENING)
        now = state(game)
        assert (now.consumables, now.votes, now.heirloom_slots, now.consumable_slots) == ((), {}, 6, 3)
        do("consumable BsStatModMult BsStatModCooldown BsWhitePaint BsGoldPaint BsRedPaint FavourFarmer SpellTrigger")
        do("blueprint Wall 2;vote Farmer;vote Ranger 4;vote Farmer;vote Druid 0;slots 7 8;dismisses 2;heartbeat")
    now = state(game)
    assert [(item.tag, item.amount) for item in now.consumables] == [
        (703, 0.3), (704, 1), (712, 40), (709, None), (708, None), (804, None), (900, None),
    ]  # fmt: skip
    assert ({item.sell for item in now.consumables}, "consumables.sell" in now.assumed) == ({2}, True)
    assert written(*now.blueprints) == [{"tag": 170, "charges": 2}]
    assert (now.votes, now.heirloom_slots, now.consumable_slots, now.dismisses) == ({"Farmer": 2, "Ranger": 4}, 7, 8, 2)
    assert diagnostics(game)["problems"] == {}


def test_paint(host, game):
    def paints():
        return [(building.paint, building.paint_weeks, building.seeks) for building in state(game).board.buildings]

    with running(host, game) as do:
        do(OPENING)
        assert paints() == [(None, None, None)] * 2
        do("paint 5 5 BsRedPaint weeks=3;paint 8 5 BsSpectralPaint seeks=Husbandry,Nature")
        assert paints() == [(708, 3, None), (713, None, 20)]
        do("paint 5 5 BsRedPaint weeks=2")
        assert paints()[0] == (708, 2, None)
        do("paint 5 5 BsRainbowPaint;paint 8 5 BsSpectralPaint seeks=Husbandry")
        assert paints() == [(705, None, None), (713, None, None)]


def test_a_change_to_one_figure_writes_a_state(host, game):
    changes = (
        "adjust Plow left=2", "adjust Plow sell=8", "adjust Plow mult=2", "adjust Mace rolls=Frontier", "sell Clover",
        "use BsStatModMult", "vote Farmer", "slots 7 3", "slots 7 4", "dismisses 0", "price Barn 3", "unstock Reroll",
        "restock Plow:5;polls 10",
    )  # fmt: skip
    with running(host, game) as do:
        do(EVERYTHING)
        for change in changes:
            before = state(game)
            do(change)
            assert state(game) != before, change


@pytest.mark.parametrize("missing", [(), ("FindObjectsSortMode",)], ids=["by type", "with prefabs"])
def test_the_shop_and_a_pack_opened_in_it(host, tmp_path, game, missing):
    with running(without(host, tmp_path / "unity", *missing), game) as do:
        do(f"{OPENING};busy;shop Barn:4 BsStatModMult:3 Mace:6:Nature Disguise:5 Reroll:2 SmallHeirloomPack:7 Plow:5")
        do("sold Plow;gold 7;heirloom Plow")
        stock = [
            {"tag": 106, "price": 4, "blueprint": True}, {"tag": 703, "price": 3, "amount": 0.3},
            {"tag": 577, "price": 6, "categories": (20,)}, {"tag": 575, "price": 5},
            {"tag": "Reroll", "price": 2}, {"tag": "SmallHeirloomPack", "price": 7},
        ]  # fmt: skip
        assert (state(game).phase, written(*state(game).shop)) == ("shop", stock)
        do("pack Wall:9 Disguise:9:Frontier,Nature")
        assert (state(game).phase, written(*state(game).shop)) == (
            "pack",
            [{"tag": 170, "price": 0, "blueprint": True}, {"tag": 575, "price": 0, "categories": (13, 20)}],
        )
        do("close")
        assert (state(game).phase, written(*state(game).shop)) == ("shop", stock)
        do("close;idle")
        assert (state(game).phase, state(game).shop) == ("choosing", ())


def test_the_scene_is_searched_seldom_and_for_wares_only_in_the_shop(host, game):
    with running(host, game) as do:
        assert do(f"{OPENING};polls 50;searches GamePieceChoice") == "5"
        assert do("pack Plow;polls 50;close;searches ShopItem") == "0"
        assert do("shop Plow:5;polls 50;close;polls 50;searches ShopItem") == "5"


def test_the_items_numbers(host, game):
    with running(host, game) as do:
        do(f"{OPENING};catalogue off")
        assert "Plow" not in {item.name for item in rules(game).items}
        do("catalogue on")
    items = {item.name: written(item, leaving=["name"])[0] for item in rules(game).items}
    sure = {"activationChance": 1}
    expected = {
        "Plow": {"tag": 500, "cooldown": 5, "price": 5, **sure},
        "HousingMandate": {"tag": 508, **sure},
        "GemEmerald": {"tag": 512, "display": "Emerald", "selfScore": 50, "price": 5, **sure},
        "PocketWatch": {"tag": 528, "cooldownChange": 1, "price": 12, **sure},
        "LookingGlass": {"tag": 529, "rangeChange": 1, "price": 6, **sure},
        "SlotMachine": {"tag": 549, "rerolls": 2, "removes": 1, "price": 5, **sure},
        "Mace": {"tag": 577, "activationCount": 3, "price": 6, **sure},
        "PhilosophersStone": {"tag": 629, "cooldown": 15, "money": 15, "enchant": 1, "price": 16, **sure},
        "RabbitsFoot": {"tag": 636, "activationChance": 0.25, "multParam": 0.1, "money": 10, "price": 7},
        "BsStatModCooldown": {"tag": 704, "amount": 1},
        "BsRainbowPaint": {"tag": 705},
        "BsWhitePaint": {"tag": 712, "cooldown": 4, "amount": 40},
        "BsNegBlackPaint": {"tag": 716, "cooldown": 6},
        "BsNegMult": {"tag": 719, "amount": 0.5},
        "SpellTrigger": {"tag": 900},
    }
    assert {name: items[name] for name in expected} == expected
    assert not items.keys() & {piece.name for piece in rules(game).pieces}


def test_rules_follow_the_heirlooms_for_terrain_alone(host, game):
    path = steam.exports_folder(game) / "rules.json"
    with running(host, game) as do:
        do(OPENING)
        before = path.read_bytes()
        do("heirloom HousingMandate;heirloom WeightedScale;offer Wall")
        assert (state(game).offers[0].copies, path.read_bytes()) == (7, before)
        do("heirloom Pontoon")
    (wall,) = [piece for piece in rules(game).pieces if piece.name == "Wall"]
    assert (wall.copies, wall.activation_chance, wall.tile_types) == (6, 1, (9, 7))


def test_reading_changes_nothing_in_the_game(host, game):
    # `running` also fails on a call of HasSpace, CanPurchase or RefreshPool.
    prints = []
    with running(host, game) as do:
        for move in EVERYTHING, "pack Mace:1:Nature Wall", "close;close", "vote Farmer", "adjust Plow left=1":
            prints.append(do(f"{move};fingerprint"))
            assert do("heartbeat;polls 40;fingerprint") == prints[-1]
    assert len(set(prints)) == len(prints)


def leaves(value, path=""):
    if not isinstance(value, dict | list | tuple):
        return {(path, value)}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {leaf for key, part in parts for leaf in leaves(part, f"{path}.{key}".lstrip("."))}


def everything_exported(host, game, *more):
    with running(host, game) as do:
        do(";".join((EVERYTHING, *more)))
        do("heartbeat")
    (content,) = written(state(game), leaving=["run", "can_skip", "can_finish", "assumed"])  # which rest on the others
    content["items"] = {item.name: written(item)[0] for item in rules(game).items}
    return leaves(content | {"pieces": written(*rules(game).pieces)}), diagnostics(game)


@pytest.fixture(scope="module")
def sound(host, tmp_path_factory):
    return everything_exported(host, game_folder(tmp_path_factory.mktemp("sound")))


def test_diagnostics_of_a_sound_game(lucky_host, game):
    _, report = everything_exported(lucky_host, game, "rank 0", "quest EarnGold:9/Gold:4")
    assert (report["problems"], set(report["guesses"].values())) == ({}, {True})
    named = {"GamePiece", "Building", "ItemHeirloom", "BuildingPaint", "CouncilFavour", "ShopItem", "ShopSingle"}
    assert report["members"].keys() >= named | {"ShopExterior", "PackSelectionPanel", "CouncilQuest", "SkipPrize"}
    assert report["members"].keys() >= {"QuestPrize", "Prize", "StartOfMilestonePack", "CategoryBanner", "ShopPanel"}
    assert "System.Int32 done" in report["members"]["CouncilQuest"]
    assert (report["enums"]["GameItemType"]["8"], report["anItemCounter"]) == ("Reroll", {"Count": 0})


# A member, the fields that go with it, and what diagnostics.json says: a problem, or a guess that failed.
UNREADABLE = [
    ("FirstBuildingBuilt", r"heirlooms.2.left", "GameController.FirstBuildingBuilt"),
    ("GamePieceWithCount", r"heirlooms.1.left|board.*countdown", "heirlooms.left"),
    ("SellValue", r"heirlooms.\d.sell", "heirlooms.sell"),
    ("Multiplier", r".*\.multiplier", "heirlooms.multiplier"),
    ("GetTargetCategoryByNumber", None, "_ItemBehaviour.GetTargetCategoryByNumber"),
    ("GetTargetCategoryByNumber GetTargetCategories", r"(heirlooms|shop).\d.categories.0", "heirlooms.categories"),
    ("GetScoreParam", None, "Reliquary.GetScoreParam"),
    ("GetScoreParam SellValue", r"heirloomValue|heirlooms.\d.sell", "heirloomValue"),
    ("GetBuildingSupplyParam", r".*\.amount", "ConsumableBehaviour.GetBuildingSupplyParam"),
    ("GetPaintCooldownParam", r"items.Bs.*cooldown", "ConsumableBehaviour.GetPaintCooldownParam"),
    ("ConsumableType", None, "Consumable.ConsumableType"),
    ("_councilVotes", r"votes.*", "CouncilFavour._councilVotes"),
    ("CouncilFavour", r"votes.*", "CouncilFavour"),
    ("SlotCount", r"heirloomSlots", "HeirloomsPanel.SlotCount"),
    ("Slots", r"consumableSlots", "ConsumablesPanel.Slots"),
    ("Dismisses", r"dismisses", "ScoreController.Dismisses"),
    ("_paintTag", r"board.*(paint|paintWeeks|seeks)", "BuildingPaint._paintTag"),
    ("_weeksRemaining", r"board.*paintWeeks", "paintWeeks"),
    ("TargetCategories", r"board.*seeks", "GamePieceLocalValues.TargetCategories"),
    ("PriceTag", r"shop.\d.price", "ShopItem.PriceTag"),
    ("_tag", None, "ShopSingle._tag"),
    ("ItemType", None, "ShopSingle.ItemType"),
    ("_itemType", r"shop.3.*", "shop.untagged"),
    ("GetComponentInChildren", r"shop.2.categories.0", "shop.categories"),
    ("FindObjectsByType", r"shop.*", "Object.FindObjectsByType"),
    ("_options", None, "PackSelectionPanel._options"),
    ("_buyPrice", r"items.*price", "_ItemBehaviour._buyPrice"),
    ("ItemBehavioursDict", r"items.(?!Bs|Favour|Spell).*", "ItemBehaviours.ItemBehavioursDict"),
]


def assert_costs(sound, found, fields, note):
    (whole, _), (left, report) = sound, found
    lost = {leaf for leaf in whole if fields and re.fullmatch(fields, leaf[0])}
    assert (left, bool(lost)) == (whole - lost, bool(fields))
    assert note in report["problems"] or report["guesses"][note] is False


@pytest.mark.parametrize(("members", "fields", "note"), UNREADABLE, ids=[case[0] for case in UNREADABLE])
def test_a_missing_member_costs_its_field_alone(host, sound, tmp_path, game, members, fields, note):
    assert_costs(sound, everything_exported(without(host, tmp_path / "updated", *members.split()), game), fields, note)


def test_a_list_that_throws_as_it_is_walked_costs_that_list_alone(host, sound, game):
    found = everything_exported(host, game, "jam")
    assert_costs(sound, found, r"heirlooms.*", "ItemHeirloomController.ItemsIncludingExtraHeirloomPanels")


def test_an_unreadable_pack_is_still_a_pack(host, tmp_path, game):
    with running(without(host, tmp_path / "updated", "_options"), game) as do:
        do(f"{OPENING};pack Plow")
    assert (state(game).phase, state(game).shop) == ("pack", ())
