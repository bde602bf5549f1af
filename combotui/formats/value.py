"""value.json: the value of a position, as self-play has taught it. docs/contributor/search.md has the formula."""

from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import Field

from combotui.formats.base import Model, Name, parse_json, read_bytes, shipped

HORIZON = 24  # milestones

_Number = Annotated[float, Field(ge=-1e9, le=1e9)]
_Size = Annotated[float, Field(gt=0, le=100)]


class Term(Model):
    name: Name
    weights: Annotated[tuple[_Number, ...], Field(min_length=HORIZON, max_length=HORIZON)]  # by milestones ahead


class Luck(Model):
    """How the logarithm of a run's points falls about its forecast."""

    shift: _Number = 0.0  # of the middle, in the next milestone
    drift: _Number = 0.0  # and for each doubling of the milestones ahead
    ageing: _Number = 0.0  # and late in a run, against early
    opening: _Number = 0.0  # and with a milestone's weeks still to play, which a player does better than a rollout
    spread: _Size = 0.15  # below the middle, in the next milestone
    power: _Size = 0.6  # of the milestones ahead, by which that widens
    upside: _Size = 1.5  # the spread above the middle, over that below
    takeoff: Annotated[float, Field(ge=0, le=100)] = 0.0  # how that grows with the gold and gifts that the board gives
    extra_week: _Size = 0.8  # what one in stock counts for, in weeks


class Value(Model):
    runs: Annotated[int, Field(ge=0)] = 0  # of self-play
    generations: Annotated[int, Field(ge=0)] = 0
    luck: Luck = Luck()
    incomes: tuple[Term, ...]
    factors: tuple[Term, ...]

    def to_json(self) -> str:
        """With a line for each term."""
        return self.model_dump_json().replace('{"name"', '\n{"name"') + "\n"


def read_value(path: Path) -> Value:
    return parse_json(Value, read_bytes(path), str(path))


@cache
def shipped_value() -> Value:
    return read_value(shipped("value.json"))
