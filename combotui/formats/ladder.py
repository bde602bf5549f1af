"""ladder.toml: the shape and the amounts of the practice run."""

from bisect import bisect_right
from functools import cache

from combotui.formats.base import Name, read_toml, shipped
from combotui.formats.effects import Rarity, Strict
from combotui.formats.items import Group
from combotui.formats.state import Payout

ENDLESS_GROWTH = 2


class Rung(Strict):
    name: Name
    targets: tuple[float, ...]  # by band of ranks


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
    bands: tuple[int, ...]
    milestones: tuple[Rung, ...]
    endless: Rung | None
    early_cards: tuple[tuple[Name, ...], ...]
    anchors: dict[Name, tuple[Name, ...]]
    start: Start
    payout: Payout
    pack_size: int
    shop_size: int
    unsold: tuple[Name, ...]
    rarity_odds: dict[Rarity, float]
    counters: dict[Name, float]  # their prices
    shelves: tuple[Shelf, ...]

    def band(self, rank: int) -> int:
        return bisect_right(self.bands, rank) - 1

    def first(self, count: int) -> "Ladder":
        """A run that ends with that milestone."""
        return self.model_copy(update={"milestones": self.milestones[:count], "endless": None})


@cache
def shipped_ladder() -> Ladder:
    return read_toml(Ladder, shipped("ladder.toml"))
