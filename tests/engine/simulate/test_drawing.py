import numpy as np
import pytest

from combotui.engine.simulate.draws import draw, draw_many

pytestmark = pytest.mark.property


def hands(weights, size, count=40_000):
    drawn = np.empty((count, size), np.int64)
    draw_many(np.array(weights, float), np.random.default_rng(0).exponential(size=(count, len(weights))), drawn)
    return drawn


def test_each_card_is_drawn_by_its_weight_among_those_left():
    drawn = hands([1, 3, 0, 6], 2)
    assert np.bincount(drawn[:, 0]) / len(drawn) == pytest.approx([0.1, 0.3, 0, 0.6], abs=0.01)
    second = drawn[drawn[:, 0] == 3, 1]
    assert np.bincount(second, minlength=4) / len(second) == pytest.approx([0.25, 0.75, 0, 0], abs=0.01)


def test_a_pool_that_runs_out_leaves_the_hand_short():
    assert hands([0, 2], 3, 1).tolist() == [[1, -1, -1]]


def test_compiled_and_uncompiled_agree():
    weights, hand = np.arange(20.0), np.empty(5, np.int64)
    draw(weights, np.random.default_rng(0).exponential(size=20), hand)
    assert hand.tolist() == hands(weights, 5, 1)[0].tolist()
