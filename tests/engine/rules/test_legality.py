import pytest
from support import GRASS, OCEAN, SAND, SHORE, advise, board, fixed_rules, rulebook, state

from combotui.catalog.catalog import Catalog
from combotui.formats.rules import Piece
from combotui.game.board import Board
from combotui.planner.advisor import Advisor


def refusal(card, buildings=(), ground=GRASS):
    on = board(buildings, ground=ground)
    return on.why_illegal(on.card(card), on.tile((5, 5)))


def ring(name, count):
    return [(name, x, y) for x, y in [(4, 4), (4, 5), (4, 6), (5, 4), (5, 6)][:count]]


@pytest.mark.parametrize(
    ("card", "ground", "enough", "too_little"),
    [
        ("Lumberyard", GRASS, ring("Trees", 1), ring("Rocks", 1)),
        ("GoldPan", GRASS, ring("Trees", 1), []),
        ("Grove", GRASS, ring("Trees", 1), [("Trees", 3, 5)]),
        ("Mine", SAND, ring("Rocks", 1), ring("Ore", 1)),
        ("Reliquary", GRASS, ring("Rocks", 1), []),
        ("Shrine", GRASS, ring("Flowers", 3), ring("Flowers", 2)),
        ("Statue", GRASS, ring("Herbs", 1), ring("Rocks", 1)),
        ("Mason", GRASS, ring("Rocks", 1), ring("Trees", 1)),
        ("Inn", GRASS, ring("Barracks", 1), ring("Well", 1)),
        ("Arsenal", GRASS, ring("Wall", 1), ring("Well", 1)),
        ("Factory", GRASS, ring("Stockpile", 5), ring("Stockpile", 4)),
        ("Vault", GRASS, [("Trees", 3, 5)], ring("Trees", 1)),
        ("WizardsTower", GRASS, [], ring("Trees", 1)),
        ("Quay", SHORE, [("Port", 4, 5)], [("Port", 4, 4)]),
        ("Irrigation", GRASS, [("Reservoir", 5, 4)], [("Reservoir", 4, 4)]),
        ("Trawler", OCEAN, [], ring("Plateau", 1)),
    ],
)
def test_placement_conditions(card, ground, enough, too_little):
    assert refusal(card, enough, ground) is None
    assert "needs" in refusal(card, too_little, ground)


@pytest.mark.parametrize(
    ("card", "buildings", "ground", "reason"),
    [
        ("Barn", [], OCEAN, "Ranch stands only on Grass"),
        ("Barn", [("Trees", 5, 5)], GRASS, "Forest stands here"),
        ("Barn", [("Barn", 7, 6)], GRASS, "another Ranch is within its range"),
        ("Barn", [("Barn", 7, 7)], GRASS, None),
        ("Barn", [("Barn", 7, 7), ("TownBell", 4, 4)], GRASS, "another Ranch is within its range"),
        ("Barn", [("Barn", 7, 6), ("Plaza", 4, 4)], GRASS, None),
        ("SunflowerFarm", [("SunflowerFarm", 7, 5)], GRASS, "another Sunflower Field is within its range"),
        ("Barn", [("Plateau", 5, 5)], OCEAN, None),
        ("Barn", [("Canal", 5, 5)], GRASS, "Ranch stands only on Grass"),
        ("Galleon", [("Canal", 5, 5)], GRASS, None),
        ("Scaffolding", [("Scaffolding", 5, 5)], GRASS, "Scaffolding stands here"),
        ("Barn", [("CorruptedObelisk", 7, 5)], GRASS, "a hazard forbids building here"),
        ("Barn", [("CorruptedObelisk", 8, 5)], GRASS, None),
        ("Barn", [("CorruptedObelisk", 8, 5, {"range": 3})], GRASS, "a hazard forbids building here"),
    ],
)
def test_reasons(card, buildings, ground, reason):
    assert refusal(card, buildings, ground) == reason


def test_a_blocked_tile():
    position = state()
    on = Board(rulebook(), position.changed(board=position.board.model_copy(update={"blocked": ((5, 5),)})))
    assert on.why_illegal(on.card("Barn"), on.tile((5, 5))) == "nothing can be built here"


@pytest.mark.parametrize("planner", ["greedy", "lookahead", "search"])
@pytest.mark.parametrize("card", ["Enclave", "TempleEastWing", 1234])
def test_a_card_that_cannot_be_checked_is_never_the_move(card, planner):
    advice = advise(state(offers=[card]), planner, effort=40)
    assert (advice.move.action, advice.offers[0].checkable, advice.offers[0].x) == ("skip", False, None)


def test_a_placement_rule_that_only_the_game_knows():
    new = Piece(tag=999, name="Observatory", reach="SelfOnly", self_score=500, own_placement_rule=True)
    found = Catalog(fixed_rules().model_copy(update={"pieces": (*fixed_rules().pieces, new)}))
    assert Advisor(found).advise(state(offers=[999, "Well"], weeks=1)).advice.move.text == "Place Well"
