"""value.json: the fitted weights by which a search judges the position that a milestone leaves."""

from functools import cache
from typing import Annotated

from pydantic import Field

from combotui.formats.base import Model, parse_json, read_bytes, shipped

_Weight = Annotated[float, Field(gt=0, le=100)]


class Value(Model):
    """The defaults are the guesses that a fit starts from, and stays near where its runs say little."""

    # The board's income
    steady: _Weight = 1.0  # its steady rate, against what it pays in the next milestone
    # What each later card adds, in best cards of today's draws
    card: _Weight = 1.2
    compounding: _Weight = 0.3  # the power of the income by which that grows
    timely: _Weight = 0.9  # the share of it that pays within its own milestone
    one_off: _Weight = 1.0
    # What is held, in weekly income
    reroll: _Weight = 2.0  # in gains of one redraw
    remove: _Weight = 0.1  # this and the next three in cards
    dismiss: _Weight = 0.05
    item: _Weight = 0.4
    gold: _Weight = 0.1
    gold_by_income: _Weight = 0.006  # what a coin adds besides, as a share of the income
    shop: _Weight = 0.15  # the share that a pack and a shop add whatever the gold
    extra_week: _Weight = 0.7  # in weeks
    # From points over the target to a chance
    effort: _Weight = 1.1  # what a player who must can get from the cards
    spread: _Weight = 0.04
    spread_by_cards: _Weight = 0.25  # for the share of the points that is not yet on the board
    spread_by_shops: _Weight = 0.1  # the same, where items may yet change everything


@cache
def shipped_value() -> Value:
    path = shipped("value.json")
    return parse_json(Value, read_bytes(path), str(path))
