"""ladder.toml: the amounts of the nine-milestone practice run."""

from functools import cache

from combotui.formats._items import Group
from combotui.formats.base import Name, read_toml, shipped
from combotui.formats.effects import Strict, _Rarity
from combotui.formats.state import Payout


class Rung(Strict):
    name: Name
    target: float


class Start(Strict):
    gold: float
    rerolls: int
    removes: int
    dismisses: int
    extra_weeks: int


class Shelf(Strict):
    """One sort of ware. With no group, it is a blueprint."""

    groups: tuple[Group, ...] = ()
    odds: float
    price: float  # where the item has none of its own


class Ladder(Strict):
    guilds: int
    weeks: int
    skip_from: int
    skip_gold: float
    can_finish: bool
    assumed_growth: float
    milestones: tuple[Rung, ...]
    start: Start
    payout: Payout
    pack_size: int
    shop_size: int
    unsold: tuple[Name, ...]
    rarity_odds: dict[_Rarity, float]
    counters: dict[Name, float]  # their prices
    shelves: tuple[Shelf, ...]


@cache
def shipped_ladder() -> Ladder:
    return read_toml(Ladder, shipped("ladder.toml"))
