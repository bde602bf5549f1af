"""From a card's value map to a plan: where its copies go, and what they add together."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from combotui.engine.rollout.tiles import pick_apart
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Floats, Ints
from combotui.game.action import Action, OptionKey
from combotui.game.board import Board
from combotui.game.cards import Card
from combotui.game.figures import Gain, Maps, total
from combotui.planner.mapping import CardMaps
from combotui.planner.rings import ring_layouts

# Later copies are tried on this many of the first copy's best tiles, and around the copies already down.
RETRIED_TILES = 40
PAID_SHARE = 0.75  # of a plan's one-off points: with less than that in its weeks, the maps were wrong


class Check(NamedTuple):
    """What the simulator made of a plan."""

    exact: bool = False
    settled: bool = False  # its value is within 5% of the simulator's, luck allowed for
    estimate: Gain | None = None  # the maps', if the simulator's has taken its place
    pays: tuple[float, ...] = ()  # and then its points by week


@dataclass(frozen=True)
class Plan:
    tiles: tuple[int, ...]
    gain: Gain
    note: str | None = None
    rough: bool = field(default=False, compare=False)  # its gain is only sketched
    check: Check | None = field(default=None, compare=False)

    @property
    def harmful(self) -> bool:
        return (self.gain.value, self.gain.weekly) < (0, 0)

    @property
    def borne_out(self) -> Gain:
        """Its gain, without one-off points that the simulator's weeks were seen not to pay."""
        if not (self.check and self.check.pays):
            return self.gain
        paid = round(sum(max(0.0, pay - min(0.0, self.gain.weekly)) for pay in self.check.pays), 2)
        return self.gain._replace(once=paid) if paid < PAID_SHARE * self.gain.once else self.gain


def town_distance(board: Board) -> Floats:
    """Squared distance of each tile from the middle of what has been built. Ties go to the nearer tile."""
    tiles = board.tiles
    built = board.rulebook.kinds["guild"][tiles["kind"]] != 0  # NONE reads the last kind, which has no guild
    centre = built if built.any() else ~built
    distance: Floats = (tiles["x"] - tiles["x"][centre].mean()) ** 2 + (tiles["y"] - tiles["y"][centre].mean()) ** 2
    return distance


def town_tiles(board: Board) -> NDArray[np.bool_]:
    """Those that touch something built, or hold it."""
    built = (board.rulebook.kinds["guild"][board.tiles["kind"]] != 0).reshape(board.height, board.width)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(built, 1), (3, 3))
    return np.asarray(windows.any(axis=(2, 3))).ravel()


def ranked(maps: Maps, distance: Floats) -> Ints:
    """The legal places of a map, best first: by value, weekly delta, nearness to town, and then number."""
    legal = maps.legal
    return legal[np.lexsort((distance[legal], -maps.weekly[legal], -maps.value[legal]))]


def spread_out(board: Board, tiles: Ints, values: Floats, count: int, apart: int = 2) -> list[int]:
    """The best few tiles, leaving out those that merely repeat a better one next door."""
    picks = np.empty(max(0, count), np.int64)
    chosen: list[int] = tiles[picks[: pick_apart(board.world, tiles, values, apart, picks)]].tolist()
    return chosen


class MappedCard:
    """One card's maps, and the plans that can be made from them."""

    def __init__(
        self,
        board: Board,
        card: Card,
        distance: Floats,
        kind: str = "place",
        index: int = 0,
        valued: CardMaps | None = None,
    ) -> None:
        self.board, self.card, self.distance, self.kind, self.index = board, card, distance, kind, index
        if valued is None:
            unknown = card.entry.basis == "missing"
            maps = Maps.blank(len(board.all_tiles)) if unknown else board.maps(card)
            valued = CardMaps(maps, np.zeros(len(board.all_tiles), bool), 0.0, inf)
        self.valued, self.maps = valued, valued.maps
        self.order = ranked(self.maps, distance + valued.rough * distance.max())

    @property
    def option(self) -> OptionKey:
        return self.kind, self.index

    def action(self, plan: Plan | None = None) -> Action:
        return Action(self.kind, self.card.tag, tuple(map(self.board.spot, plan.tiles if plan else ())), self.index)

    def affords(self, tries: int) -> bool:
        """Whether there is time to value so many more tiles in full."""
        return not tries or tries * self.valued.try_ms <= self.valued.ms / 2

    def give_up(self) -> None:
        """No more tiles are valued. The simple model has no limit on work, and needs none."""
        if self.valued.ms < inf:
            self.valued = self.valued._replace(try_ms=inf)

    def trying(self, tries: int) -> AbstractContextManager[None]:
        """Gains taken inside are sketches, if so many cannot be afforded."""
        return self.board.sketching(not self.affords(tries))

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
        plan = self.in_full(self.plan_from(int(self.order[0])))
        if self.card.entry.row.find("ring") and self.valued.try_ms < inf:
            layouts = ring_layouts(self.board, self.card, self.maps.value)
            for tiles, note in layouts if self.affords(len(layouts) * self.card.copies) else layouts[:1]:
                ring = self.follow(tiles, note)
                if ring.gain.value > plan.gain.value or (ring.gain.value == plan.gain.value and plan.note is None):
                    plan = ring
        return plan

    @cached_property
    def draw_value(self) -> float:
        """The best that the card offers on any tile, whatever the weeks left."""
        figures = self.maps.draw_value
        if not self.valued.rough[self.order].all():
            figures = np.where(self.valued.rough, np.nan, figures)
        best = self.plan_from(int(np.nanargmax(figures))).gain.draw_value
        return max(best, self.best.gain.draw_value)

    def value_now(self, nearby: Ints) -> float:
        """Roughly the card's best value on a board that has changed around some tiles. -inf if it has no tile there."""
        tiles = np.union1d(self.order[:RETRIED_TILES], nearby)
        with self.trying(len(tiles)):
            first = np.fmax.reduce(self.board.maps(self.card, tiles).value, initial=-np.inf)
        return float(first) + self.best.gain.value - float(self.maps.value[self.best.tiles[0]])

    def plan_from(self, tile: int, *given: int) -> Plan:
        """The first copies on those tiles, then each further copy on its best, for as long as one does no harm."""
        board, card = self.board, self.card
        tiles, gains = [tile], [self.maps.at(tile)]
        tries = 2 * RETRIED_TILES * (card.copies - 1)
        if card.copies > 1 and self.valued.try_ms < inf:
            retried = self.order[:RETRIED_TILES]
            with board.trial(), self.trying(tries):
                while len(tiles) < card.copies:
                    board.place(card, tiles[-1])
                    card = card.later_copy()
                    if len(tiles) <= len(given):
                        gains.append(board.gain(card, given[len(tiles) - 1]))
                        tiles.append(given[len(tiles) - 1])
                        continue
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
        return Plan(tuple(tiles), total(gains), rough=bool(self.valued.rough[tile]) or not self.affords(tries))

    def in_full(self, plan: Plan) -> Plan:
        """The same plan, valued properly if it was rough and there is time."""
        return self.follow(plan.tiles, plan.note) if plan.rough and self.affords(len(plan.tiles)) else plan

    def follow(self, tiles: tuple[int, ...], note: str | None = None) -> Plan:
        """The copies on given tiles, up to the first that is illegal."""
        gains: list[Gain] = []
        with self.board.trial(), self.trying(len(tiles)):
            for card, tile in self.card.on(tiles):
                if not self.board.is_legal(card, tile):
                    break
                gains.append(self.board.gain(card, tile))
                self.board.place(card, tile)
        return Plan(tiles[: len(gains)], total(gains), note, not self.affords(len(tiles)))
