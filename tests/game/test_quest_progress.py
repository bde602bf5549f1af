"""A quest's progress, counted from one state to the next."""

import pytest
from support import LODGE, after, catalog, state, tag

from combotui.game.quest_progress import counted, with_quest

MASONRY = {"tag": "BsStatModMult", "amount": 1}


def holding(kind, *args, category=None, **fields):
    return state(*args, quest={"kind": kind, "category": category}, **fields)


def followed(*states):
    last = None
    for one in states:
        last = counted(catalog(), last, one)
    return last.quest


@pytest.mark.parametrize(
    ("kind", "before", "then", "progress"),
    [
        ("CreateBuildings", {"buildings": LODGE}, {"buildings": [*LODGE[1:], ("Barn", 0, 0), ("Trees", 1, 1)]}, 2),
        ("CreateBuildings", {"buildings": [("Well", 0, 0)]}, {"buildings": [("Well", 0, 0, {"stacks": 3})]}, 2),
        (
            "TransformBuildings",
            {"buildings": [("SunflowerFarmEmpty", 0, 0), ("Trees", 1, 1)]},
            {"buildings": [("SunflowerFarm", 0, 0), ("Rocks", 1, 1)]},
            1,
        ),
        ("EarnGold", {"gold": 4}, {"gold": 7}, 3),
        ("EarnGold", {"gold": 4}, {"gold": 1}, 0),
        ("RerollTimes", {"rerolls": 1}, {"rerolls": 3}, 2),
        ("RerollTimes", {"rerolls": 1}, {"rerolls": 0}, 0),
        ("RemoveBuildings", {"buildings": LODGE, "removes": 2}, {"buildings": LODGE[:1], "removes": 1}, 1),
        ("DismissBuildings", {"dismisses": 2}, {"dismisses": 0}, 2),
        ("UseSpells", {"consumables": ["SpellTrigger", MASONRY, "SpellTrigger"]}, {}, 2),
        ("UseBuildingSupplies", {"consumables": ["SpellTrigger", MASONRY, "BsRainbowPaint"]}, {}, 2),
    ],
)
@pytest.mark.parametrize("weeks", [8, 7, 4])
def test_what_two_states_show(kind, before, then, progress, weeks):
    assert followed(holding(kind, **before), holding(kind, weeks=weeks, **then)).progress == progress


@pytest.mark.parametrize(("category", "progress"), [("Frontier", 90), ("Agricultural", 40), ("Marine", 0)])
def test_points_go_to_the_category_of_the_building_that_paid_them(category, progress):
    pieces = [*LODGE, ("Barn", 6, 6, {"countdown": 1})]
    start = holding("EarnPointsOfCategory", pieces, ["Rail"], category=category, score=200)
    later = after(start, "skip").changed(quest=start.quest)
    assert (later.milestone.score, followed(start, later).progress) == (330, progress)


def test_a_crop_that_ripens_and_is_picked_in_one_week_counts():
    pieces = [("BerryBushEmpty", 0, 0, {"countdown": 1}), ("BerryPicker", 1, 0, {"countdown": 1})]
    start = holding("TransformBuildings", pieces)
    later = after(start, "skip")
    assert catalog()[later.board.buildings[0].tag].name == "BerryBushEmpty"
    assert followed(start, later.changed(quest=start.quest)).progress == 2


def test_a_potion_that_is_sold_is_not_used():
    start = holding("UseSpells", consumables=[{"tag": "SpellTrigger", "sell": 2}])
    assert followed(start, holding("UseSpells", gold=2)).progress == 0


def test_each_type_of_blueprint_counts_once():
    start = holding("BuildBlueprints", blueprints=[{"tag": "Barn", "uses": 2}, {"tag": "Windmill"}])
    states = [start]
    for name, spot in ("Barn", (0, 0)), ("Barn", (9, 9)), ("Windmill", (5, 5)):
        states.append(after(states[-1], "blueprint", name, spot).changed(quest=start.quest))
    assert [followed(*states[:n]).progress for n in (1, 2, 3, 4)] == [0, 1, 1, 2]
    assert followed(*states).types == (tag("Barn"), tag("Windmill"))


def test_each_building_whose_own_mult_rose_counts_once():
    def mults(lodge, barn, **fields):
        pieces = [("HuntingLodge", 5, 5, {"multiplier": lodge}), ("Barn", 0, 0, {"multiplier": barn})]
        return holding("IncreaseBuildingMult", pieces, **fields)

    quest = followed(mults(1, 1), mults(1.5, 1), mults(2, 1))
    assert (quest.progress, quest.tiles) == (1, ((5, 5),))
    assert followed(mults(1, 1), mults(1.25, 1, votes={"Ranger": 1})).progress == 0


def test_the_count_goes_back_with_the_game_and_ends_with_the_milestone():
    weeks = [holding("EarnGold", weeks=8 - n, gold=3 * n, score=10 * n) for n in range(3)]
    assert followed(*weeks).progress == 6
    assert followed(*weeks, weeks[1]).progress == 3
    assert followed(*weeks, holding("EarnGold", gold=20, index=2)).progress == 0


def test_what_the_game_gives_is_left_alone():
    start, given = (
        with_quest(holding("EarnGold"), amount=9),
        with_quest(holding("EarnGold", gold=5), progress=2, amount=8),
    )
    assert counted(catalog(), start, given) is given
    unknown = holding("FinishEarly")
    assert counted(catalog(), unknown, unknown) is unknown
