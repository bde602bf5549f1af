"""States of a practice run, shown by a stand-in that has the shipped rules, and exported again by the DLL."""

import pytest
from exports import needs_mono
from standin_game import displaying
from support import LODGE, catalog, state, tag

from combotui.catalog.catalog import Catalog
from combotui.formats.rules import read_rules
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy

pytestmark = needs_mono

TOWN = [
    *LODGE,
    ("Obelisk", 6, 6, {"stacks": 2}),
    ("Barn", 7, 5, {"countdown": 2, "paint": "BsRedPaint", "paintWeeks": 2}),
]


@pytest.fixture(scope="module")
def display(tmp_path_factory):
    with displaying(tmp_path_factory.mktemp("display"), catalog(), rank=10) as shown:
        yield shown


def figures(rules, position):
    advice = Advisor(rules, Strategy("greedy")).advise(position).advice
    options = *advice.offers, *advice.blueprints, *advice.consumables
    return [advice.week, *(option.weekly_delta for option in options)]


def test_the_exported_files_give_the_same_advice(display):
    position = state(
        TOWN, ["Barn", {"tag": "HuntingLodge", "modifier": "BsNegMult"}, "Herbalist"], target=500, run="advice",
        heirlooms=["BookFrontier", {"tag": "Plow", "left": 2}], consumables=["BsStatModRange"], votes={"Ranger": 1},
        blueprints=[{"tag": "Apiary"}], pool=[{"tag": "Well", "weight": 0.7}],
    )  # fmt: skip
    exported = display.show(position)
    rules = read_rules(display.exports / "rules.json")
    rates = {"tag", "name", "range", "cooldown", "categories", "tag_scores", "category_scores", "self_score"}
    assert [p.model_dump(include=rates) for p in rules.pieces] == [
        p.model_dump(include=rates) for p in catalog().rules.pieces
    ]
    assert figures(Catalog(rules), exported) == pytest.approx(figures(catalog(), position))
    assert (exported.board.terrain, exported.board.blocked) == (position.board.terrain, ())
    assert (exported.board.standing()[6, 6].stacks, exported.board.standing()[7, 5].paint_weeks) == (2, 2)


def test_from_the_first_card_into_an_endless_round(display):
    def at(*buildings, **fields):
        return state([*LODGE, *buildings], run="whole", **fields)

    first = display.show(at(offers=["Wall"], target=500))
    assert (first.phase, first.milestone.name) == ("choosing", "Isolated Dwelling")
    wall = "Wall", 1, 1
    midway = display.show(at(wall, offers=["Wall"], target=500, placing={"tag": "Wall", "remaining": 2}))
    assert (midway.placing.tag, midway.placing.remaining) == (tag("Wall"), 2)
    assert display.show(at(wall, offers=["Barn"], target=500, score=600, weeks=7)).may_finish
    assert display.show(at(wall, phase="menu", target=500, score=600, weeks=7, gold=3)).phase == "menu"

    second = {"index": 2, "target": 1200, "gold": 15}
    pack = display.show(at(wall, phase="pack", shop=[{"tag": "Mace"}], **second))
    assert (pack.phase, pack.milestone.index, pack.milestone.payout.gold) == ("pack", 2, 5)
    wares = [{"tag": "Plow", "price": 5}, {"tag": "Barn", "price": 5, "blueprint": True}, {"tag": "Reroll", "price": 2}]
    shop = at(wall, phase="shop", shop=wares, **second)
    assert (display.show(shop.changed(phase="door")).phase, len(display.show(shop).shop)) == ("door", 3)
    left = display.show(at(wall, phase="shop", shop=wares[1:], heirlooms=["Plow"], **second | {"gold": 10}))
    assert [ware.tag for ware in left.shop] == [tag("Barn"), "Reroll"]

    endless = display.show(at(wall, offers=["Barn"], target=60000 * 2**50, score=1e19).with_milestone(endless=50))
    assert (endless.run, endless.milestone.name, endless.milestone.score) == (first.run, "Metropolis 51", 1e19)
