"""The one way that cards are drawn: without replacement, each by its weight.

Every card gets an exponential clock, divided by its weight, and the soonest are drawn. The caller brings the clocks,
so that a practice run and a rollout can each keep their own stream of chance.
"""

import math

import numpy as np

from combotui.engine.library import entry
from combotui.engine.world import layout as L
from combotui.engine.world.layout import FloatRows, Floats, IntRows, Ints
from combotui.jit.decorators import kernel

CARDS_A_DRAW = 3
# In a draw of Rare or better, the clocks of the other cards are slowed so much that they only fill it up.
LAST_RESORT = 1e12


@kernel
def draw(weights: Floats, clocks: Floats, hand: Ints) -> None:
    """Fills the hand with places in the pool, and with NONE once that runs out. The clocks are used up."""
    for card in range(len(weights)):
        clocks[card] = clocks[card] / weights[card] if weights[card] > 0 else math.inf
    for i in range(len(hand)):
        hand[i], soonest = L.NONE, math.inf
        for card in range(len(weights)):
            if clocks[card] < soonest:
                hand[i], soonest = card, clocks[card]
        if hand[i] != L.NONE:
            clocks[hand[i]] = math.inf


@entry
def draw_many(weights: Floats, clocks: FloatRows, hands: IntRows) -> None:
    for n in range(len(hands)):
        draw(weights, clocks[n], hands[n])


def sample_hands(weights: Floats, clocks: FloatRows, size: int) -> IntRows:
    """One for each row of clocks, which are left as they are."""
    hands = np.empty((len(clocks), min(size, int(np.count_nonzero(weights)))), np.int64)
    draw_many(weights, clocks.copy(), hands)
    return hands


@kernel
def can_carry(less_range: bool, longer_cooldown: bool, own_range: int, own_cooldown: int) -> bool:
    """A drawback to a stat comes only on a card that has some to lose."""
    return not ((less_range and own_range < 2) or (longer_cooldown and own_cooldown < 1))
