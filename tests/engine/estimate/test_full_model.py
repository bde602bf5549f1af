"""Properties of the full model on crowded, seeded boards that mix every kind of building."""

import numpy as np
import pytest
from consistency import assert_consistent
from support import catalog, rulebook, simulated, state

from combotui.engine.world import layout as L
from combotui.game.board import Board
from combotui.lab.accuracy import SMALL_BOARDS, Judge
from combotui.lab.scenes import mixed_board

pytestmark = pytest.mark.property

EVERYTHING = [entry.tag for entry in catalog().entries if entry.name != "CorruptedObelisk"]
CERTAIN = (
    "HuntingLodge Apiary Barn Kitchen Tannery ArcheryRange University TradingPost Herbalist WatchTower GrocerStall "
    "Obelisk Lamppost TownBell Stable Trapper Balloon Park Fisher FishingBoat Lighthouse Crane Rail Wall Scaffolding "
    "SeaweedFarm"
).split()


def some_placements(board, tags, seed, count):
    random = np.random.default_rng(seed)
    for tag in random.choice(np.array(tags, object), count):
        card = board.card(tag)
        maps = board.maps(card)
        legal = np.flatnonzero(~np.isnan(maps.value))
        if len(legal):
            for tile in {int(np.nanargmax(abs(maps.weekly))), *random.choice(legal, 6).tolist()}:
                yield card, tile, maps.at(tile)


@pytest.mark.parametrize("seed", [*range(30), 141])
def test_weekly_delta_is_the_change_in_the_week(seed):
    # A few kinds at a time make for long chains; all at once, for rare meetings.
    tags = EVERYTHING if seed % 3 == 0 else np.random.default_rng(seed).choice(EVERYTHING, 30).tolist()
    board = Board(rulebook(), mixed_board(rulebook(), seed, 90, (16, 14), tags))
    week = board.survey().week
    for card, tile, gain in some_placements(board, tags, seed, 25):
        with board.trial():
            board.place(card, tile)
            assert board.survey().week - week == pytest.approx(gain.weekly, abs=1e-4), (
                card.entry.name,
                board.spot(tile),
            )
    assert board.survey().week == week


@pytest.mark.parametrize("seed", range(12))
def test_an_edited_board_equals_one_loaded_afresh(seed):
    board = Board(rulebook(), mixed_board(rulebook(), seed, 70, (16, 14), EVERYTHING))
    random = np.random.default_rng(seed)
    board.seed(seed)
    for tag in random.choice([*EVERYTHING, *["Rail", "Wall", "MagicPortal"] * 20], 40).tolist():
        card = board.card(int(tag) if tag.isdigit() else tag)
        if len(legal := np.flatnonzero(~np.isnan(board.maps(card).value))):
            board.play(card, int(random.choice(legal)))
        if random.random() < 0.4:
            board.remove(int(random.choice(board.occupied())))
        if random.random() < 0.2:
            board.end_week()
    assert_consistent(board)


@pytest.mark.parametrize("seed", range(10))
def test_values_are_exact_with_only_countdowns_one_offs_and_auras(seed):
    state = mixed_board(rulebook(), seed, 50, (16, 14), CERTAIN).changed(enchant=1.4)
    board = Board(rulebook(), state)
    without = simulated(board)
    assert board.survey().by_week.sum() == pytest.approx(without)
    for card, tile, gain in some_placements(board, CERTAIN, seed, 12):
        assert simulated(board, card.tag, board.spot(tile)) - without == pytest.approx(gain.value), card.entry.name


def test_values_stay_near_the_simulator_on_mixed_boards():
    found = [sample for seed in range(12) for sample in Judge(rulebook(), seed, SMALL_BOARDS, 200).maps()]
    assert sum(sample.agrees for sample in found) / len(found) >= 0.85


@pytest.mark.parametrize("radius", [0, 1, 2, 7, 64])
def test_areas_on_a_board_wider_than_one_word_of_bits(radius):
    wide = Board(rulebook(), state(size=140))
    ys, xs = np.divmod(wide.all_tiles, 140)
    for x, y in (0, 0), (63, 5), (64, 70), (127, 139), (129, 64), (139, 1):
        squared = (xs - x) ** 2 + (ys - y) ** 2
        in_range, adjacent = squared < radius * radius + radius, squared <= 2
        areas = {L.IN_RANGE: in_range, L.ADJACENT: adjacent, L.NEAR: in_range | adjacent, L.ORTHOGONAL: squared == 1}
        for area, inside in (areas | {L.ABOVE: (xs == x) & (ys == y + 1)}).items():
            assert sorted(wide.area(wide.tile((x, y)), area, radius)) == [*np.flatnonzero(inside & (squared > 0))]


@pytest.mark.parametrize("seed", range(4))
def test_what_is_remembered_about_one_tile_never_reaches_the_next(seed):
    tags = ["TaxCollector", "HousePlot", "Well", "Woodcutter", "Trees", "Rail", "Fountain", "Park"]
    position = mixed_board(rulebook(), seed, 60, (14, 12), tags)
    used = Board(rulebook(), position)
    for card, tile, gain in some_placements(used, tags, seed, 8):
        assert Board(rulebook(), position).gain(card, tile) == gain
