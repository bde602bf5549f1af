"""ladder.toml: the shape of a run, and every amount that is assumed until the player's game shows it."""

from bisect import bisect_right
from functools import cache

from combotui.formats.base import Name, read_toml, shipped
from combotui.formats.effects import Rarity, Strict
from combotui.formats.items import Group
from combotui.formats.state import Payout, Reward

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
    """One sort of single card. With no group, it is a blueprint."""

    groups: tuple[Group, ...] = ()
    odds: float
    price: float  # where the item has none of its own


class Pack(Strict):
    shows: int
    price: float


class Counters(Strict):
    names: tuple[Name, ...]
    price: float
    dearest: float  # each purchase adds 1 to the price, up to this


class Shops(Strict):
    cards: tuple[int, ...]  # by visit; the last holds from then on
    packs: tuple[int, ...]
    free_pack: Name  # in the first
    redraw_price: float
    counters: Counters
    shelves: tuple[Shelf, ...]
    pass_rewards: tuple[Reward, ...]

    @property
    def cheapest_card(self) -> float:
        return min(shelf.price for shelf in self.shelves)


class Quests(Strict):
    milestones: tuple[int, ...]
    offered: int
    amounts: dict[Name, float]
    share_of_target: float  # the amount of one that counts points
    rewards: dict[Name, float]


class Ranks(Strict):
    """Each thing, with the lowest rank that has it."""

    hazards: dict[int, int]  # by milestone
    drawbacks: dict[Name, int]
    less_gold_from: int
    dearer_from: int
    drawback_chance: float  # of each that the rank has
    less_gold: float
    dearer: float


class Ladder(Strict):
    guilds: int
    weeks: int
    seats: int
    skip_from: int
    skip_gold: float
    can_finish: bool
    assumed_growth: float
    bribe_price: float
    bands: tuple[int, ...]
    milestones: tuple[Rung, ...]
    endless: Rung | None
    early_cards: tuple[tuple[Name, ...], ...]
    anchors: dict[Name, tuple[Name, ...]]
    start: Start
    payout: Payout
    rarity_odds: dict[Rarity, float]
    sealed_packs: int  # in the row after a milestone
    other_packs_show: int
    packs: dict[Name, Pack]
    shops: Shops
    quests: Quests
    ranks: Ranks

    def band(self, rank: int) -> int:
        return bisect_right(self.bands, rank) - 1

    def drawbacks(self, rank: int | None) -> list[str]:
        return [name for name, lowest in self.ranks.drawbacks.items() if (rank or 0) >= lowest]

    def first(self, count: int) -> "Ladder":
        """A run that ends with that milestone."""
        return self.model_copy(update={"milestones": self.milestones[:count], "endless": None})


@cache
def shipped_ladder() -> Ladder:
    return read_toml(Ladder, shipped("ladder.toml"))
