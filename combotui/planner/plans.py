"""From a card's value map to a plan: where its copies go, and what they add together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from combotui.game._kernels import layout as L
from combotui.game._kernels.layout import Floats, Ints
from combotui.game.board import Board, Gain, Maps
from combotui.game.cards import Card
from combotui.planner.draws import ONE_OFF_WEEKS
from combotui.planner.rings import ring_layouts

# Later copies are tried on this many of the first copy's best tiles, and around the copies already down.
RETRIED_TILES = 40


@dataclass(frozen=True)
class Plan:
    tiles: tuple[int, ...]
    gain: Gain
    note: str | None = None

    @property
    def harmful(self) -> bool:
        return (self.gain.value, self.gain.weekly) < (0, 0)

    @property
    def draw_value(self) -> float:
        return self.gain.weekly + self.gain.once / ONE_OFF_WEEKS


def town_distance(board: Board) -> Floats:
    """Squared distance of each tile from the middle of what has been built. Ties go to the nearer tile."""
    tiles = board.tiles
    built = tiles[np.isin(tiles["kind"], [entry.index for entry in board.catalog.entries if entry.guild])]
    centre = built if len(built) else tiles
    distance: Floats = (tiles["x"] - centre["x"].mean()) ** 2 + (tiles["y"] - centre["y"].mean()) ** 2
    return distance


def ranked(maps: Maps, distance: Floats) -> Ints:
    """The legal places of a map, best first: by value, weekly delta, nearness to town, and then number."""
    legal = np.flatnonzero(~np.isnan(maps.value))
    return legal[np.lexsort((distance[legal], -maps.weekly[legal], -maps.value[legal]))]


def spread_out(board: Board, tiles: Ints, values: Floats, count: int, apart: int = 2) -> list[int]:
    """The best few tiles, leaving out those that merely repeat a better one next door."""
    chosen: list[int] = []
    xs, ys = tiles % board.width, tiles // board.width
    open_ = np.ones(len(tiles), bool)
    while len(chosen) < count and open_.any():
        pick = int(open_.argmax())
        chosen.append(int(tiles[pick]))
        open_ &= (np.maximum(abs(xs - xs[pick]), abs(ys - ys[pick])) >= apart) | (values < values[pick] - 1e-6)
        open_[pick] = False
    return chosen


class Prospect:
    """One card's maps, and the plans that can be made from them."""

    def __init__(self, board: Board, card: Card, distance: Floats, source: str = "offer", index: int = 0) -> None:
        self.board, self.card, self.distance, self.source, self.index = board, card, distance, source, index
        unknown = card.entry.basis == "missing"
        self.maps = Maps(*np.full((3, len(board.all_tiles)), np.nan)) if unknown else board.maps(card)
        self.order = ranked(self.maps, distance)

    @property
    def playable(self) -> bool:
        return len(self.order) > 0 and not self.card.entry.uncheckable

    def shortlist(self, count: int, apart: int = 2) -> list[int]:
        """Harmless tiles if there are any."""
        harmless = self.order[self.maps.value[self.order] >= 0]
        tiles = harmless if len(harmless) else self.order
        return spread_out(self.board, tiles, self.maps.value[tiles], count, apart)

    def by_income(self, count: int) -> list[int]:
        tiles = self.order[np.argsort(-self.maps.weekly[self.order], kind="stable")]
        return spread_out(self.board, tiles, self.maps.weekly[tiles], count)

    @cached_property
    def best(self) -> Plan:
        plan = self.plan_from(int(self.order[0]))
        if self.card.entry.row.find("ring"):
            for tiles, note in ring_layouts(self.board, self.card, self.maps.value):
                ring = self.follow(tiles, note)
                if ring.gain.value > plan.gain.value or (ring.gain.value == plan.gain.value and plan.note is None):
                    plan = ring
        return plan

    @cached_property
    def draw_value(self) -> float:
        """The best that the card offers on any tile, whatever the weeks left."""
        figures = self.maps.weekly + self.maps.once / ONE_OFF_WEEKS
        best = self.plan_from(int(np.nanargmax(figures))).draw_value
        return max(best, self.best.draw_value)

    def value_now(self, nearby: Ints) -> float:
        """Roughly the card's best value on a board that has changed around some tiles. -inf if it has no tile there."""
        first = np.fmax.reduce(
            self.board.maps(self.card, np.union1d(self.order[:RETRIED_TILES], nearby)).value, initial=-np.inf
        )
        return float(first) + self.best.gain.value - float(self.maps.value[self.best.tiles[0]])

    def plan_from(self, tile: int) -> Plan:
        """The first copy on a tile, then each further copy on its best, for as long as one does no harm."""
        board, card = self.board, self.card
        tiles, gains = [tile], [self.maps.at(tile)]
        if card.copies > 1:
            retried = self.order[:RETRIED_TILES]
            with board.trial():
                while len(tiles) < card.copies:
                    board.place(card, tiles[-1])
                    card = card.later_copy()
                    retried = np.union1d(retried, board.area(tiles[-1], L.IN_RANGE, 3))
                    maps = board.maps(card, retried)
                    order = ranked(maps, self.distance[retried])
                    if not len(order) or maps.value[order[0]] < 0:
                        retried = board.all_tiles
                        maps = board.maps(card, retried)
                        order = ranked(maps, self.distance)
                    if not len(order) or Plan((), maps.at(order[0])).harmful:
                        break
                    tiles.append(int(retried[order[0]]))
                    gains.append(maps.at(order[0]))
        return Plan(tuple(tiles), _total(gains))

    def follow(self, tiles: tuple[int, ...], note: str | None = None) -> Plan:
        """The copies on given tiles, up to the first that is illegal."""
        gains: list[Gain] = []
        card = self.card
        with self.board.trial():
            for tile in tiles:
                if not self.board.is_legal(card, tile):
                    break
                gains.append(self.board.gain(card, tile))
                self.board.place(card, tile)
                card = card.later_copy()
        return Plan(tiles[: len(gains)], _total(gains), note)


def _total(gains: list[Gain]) -> Gain:
    return Gain(*(round(sum(figures), 7) for figures in zip(Gain(0.0, 0.0, 0.0), *gains, strict=True)))
