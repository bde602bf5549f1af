"""The board as Python sees it: a state loaded into a world, and the kernels behind plain methods."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from itertools import chain, count
from operator import attrgetter

import numpy as np

from combotui.catalog import descriptions
from combotui.catalog.amendments import amenders
from combotui.catalog.catalog import Entry
from combotui.catalog.pool import reweighed
from combotui.catalog.rulebook import Rulebook
from combotui.engine.estimate import gain
from combotui.engine.rules import legality, loading
from combotui.engine.simulate.actions import play_actions
from combotui.engine.world import areas, undo
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Floats, Ints
from combotui.formats.state import Spot, State
from combotui.game.cards import REMOVAL, Card, ItemCard, steps
from combotui.game.figures import Gain, Maps, Survey
from combotui.game.guesses import standing_bonus
from combotui.game.inventory import Inventory
from combotui.game.quest_record import held_quest, load_choices
from combotui.game.run_record import load_run, with_run
from combotui.game.tile_record import buildings_of

STEPS_A_MS = 150_000
_LIVE_FIGURES = attrgetter(
    "multiplier", "range", "cooldown", "activation_count", "countdown", "stacks", "stored", "built_this_week",
    "fired_this_week",
)  # fmt: skip


class Board:
    """Tiles are numbered `y * width + x`. One board serves one thread."""

    def __init__(self, rulebook: Rulebook, state: State) -> None:
        self.state = state
        self.width, self.height = state.board.width, state.board.height
        self.all_tiles: Ints = np.arange(self.width * self.height, dtype=np.int64)
        self.world = L.Memory.allocate()  # for kernels
        self.memory: L.Fields = np.frombuffer(self.world, L.WORLD)[0]  # the same bytes, by part and field
        self.run, self.scratch, board = self.memory["run"], self.memory["scratch"], self.memory["board"]
        board["width"], board["height"], board["size"] = self.width, self.height, len(self.all_tiles)
        self.tiles = board["tiles"][: len(self.all_tiles)]
        self.inventory = Inventory(rulebook.plain, state, self.memory)
        self._load_rules(rulebook)
        load_run(self.run, self.catalog, state)
        load_choices(self.memory, self.inventory)
        self.loaded = {b.y * self.width + b.x: b for b in state.board.buildings}  # of two on a tile, the later
        self._load_ground()
        self._load_buildings()

    def _load_rules(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook.amended_by(amenders(self.inventory.in_force()))
        self.catalog = self.rulebook.catalog
        self.rulebook.load_into(self.memory["rules"])

    def _keep_rules_current(self) -> None:
        """An item that amends the rules takes effect here, between actions. The kernels cannot compile rules."""
        if self.run["held_count"] or self.rulebook.amenders:
            if amenders(self.inventory.in_force()) != self.rulebook.amenders:
                self._load_rules(self.rulebook)
                loading.take_up_rules(self.world)

    def _load_ground(self) -> None:
        tiles, board = self.tiles, self.state.board
        numbers, self.loaded_ground = np.fromiter(chain(*board.terrain), int), np.zeros(len(tiles), int)
        for number, slot in self.rulebook.terrains.slots.items():
            self.loaded_ground[numbers == number] = slot
        tiles["ground"] = tiles["terrain"] = self.loaded_ground
        tiles["y"], tiles["x"] = np.divmod(self.all_tiles, self.width)
        tiles["blocked"][[self.tile(spot) for spot in board.blocked]] = True
        tiles["kind"] = L.NONE

    def _load_buildings(self) -> None:
        at, buildings = np.array([*self.loaded], np.int64), list(self.loaded.values())
        tiles, live = self.tiles, self.scratch["live"]
        tags = [b.tag for b in buildings]
        self.tags = {tag: self.catalog[tag].index for tag in dict.fromkeys(tags)}  # that were loaded, with their kinds
        tiles["kind"][at] = [*map(self.tags.__getitem__, tags)]
        loading.raise_buildings(self.world)
        sorts = defaultdict[object, int](count().__next__)  # most buildings have the same few
        rows = [sorts[figures] for figures in map(_LIVE_FIGURES, buildings)]
        given = np.array([*sorts], float).reshape(-1, 9)[rows].T  # NaN for None
        live["mult"][at], live["range"][at], live["cooldown"][at], live["count"][at] = given[:4]
        stacks, tiles["stored"][at], is_new, tiles["fired"][at] = np.nan_to_num(given[5:])
        tiles["countdown"][at] = np.nan_to_num(given[4].clip(1))
        tiles["stacks"][at], tiles["born"][at] = stacks.clip(1), self.run["clock"] * is_new
        tiles["fired_in"][at] = self.run["clock"]
        lists = {b.categories for b in buildings if b.categories is not None}
        bits = {numbers: self.rulebook.category_bits(numbers) for numbers in lists}
        listed = {t: bits[b.categories] for t, b in self.loaded.items() if b.categories is not None}
        live["has_categories"][list(listed)] = True
        live["categories"][list(listed)] = tiles["own_categories"][list(listed)] = [m for m, _ in listed.values()]
        tiles["order"][list(listed)] = [order for _, order in listed.values()]
        self.inventory.load_paint(tiles, self.loaded)
        for tile in np.flatnonzero(tiles["paint"] > L.UNKNOWN_ITEM).tolist():
            lent = [effect.category for effect in self.inventory.items.at(tiles["paint"][tile]).row.does]
            tiles["own_categories"][tile] |= self.rulebook.category_bits(
                self.rulebook.category_numbers(filter(None, lent))
            )[0]
        self._held_at_first = tuple(item.index for item in self.inventory.in_force())
        loading.work_out_stats(self.world)
        self._as_loaded = tiles[at]

    def tile(self, spot: Spot) -> int:
        return spot[1] * self.width + spot[0]

    def spot(self, tile: int) -> Spot:
        return int(tile % self.width), int(tile // self.width)

    def occupied(self) -> Ints:
        return np.flatnonzero(self.tiles["kind"] != L.NONE)

    def tag_at(self, tile: int) -> int | str | None:
        kind = int(self.tiles["kind"][tile])
        if kind == L.NONE:
            return None
        if kind < len(self.catalog.entries):
            return self.catalog.entries[kind].tag
        return self.loaded[tile].tag if tile in self.loaded else 0

    def entry_at(self, tile: int) -> Entry | None:
        return None if (tag := self.tag_at(tile)) is None else self.catalog[tag]

    @property
    def weeks(self) -> int:
        return int(self.run["weeks"])

    def set_weeks(self, weeks: int) -> None:
        self.run["weeks"] = max(0, weeks)
        undo.new_epoch(self.world)

    def card(
        self, tag: int | str, copies: int | None = None, modifier: str | None = None, blueprint: bool = False
    ) -> Card:
        entry, drawback = self.catalog[tag], self.inventory.items[modifier] if modifier else None
        if drawback and self.inventory.withholds(drawback, drawback.facts.weeks):
            drawback = None  # a building is not written off on a guess
        return Card(
            self.catalog.key(tag),
            entry,
            copies or self.catalog.copies(entry),
            modifier,
            standing_bonus(self.rulebook, self._as_loaded, entry, self._held_at_first)
            if self.state.votes is None
            else (0.0, 0, 0),
            self.catalog.assumptions.drawback_on_every_copy,
            drawback,
            blueprint,
        )

    def survey(self) -> Survey:
        tiles = self.occupied()
        found = np.empty(len(tiles), L.EARNING)
        gain.survey(self.world, tiles, found)
        return Survey(tiles, found["raw"], found["scored"], found["weekly"], self.traced_weeks())

    def traced_weeks(self) -> Floats:
        """The last trace's points by week, with those paid on building in the first."""
        weeks: Floats = self.scratch["by_week"][1 : self.weeks + 1].copy()
        weeks[:1] += self.scratch["by_week"][0]
        return weeks

    def is_legal(self, card: Card, tile: int) -> bool:
        return legality.refusal(self.world, tile, card.record) == legality.LEGAL

    def why_illegal(self, card: Card, tile: int) -> str | None:
        entry, there = card.entry, self.entry_at(tile)
        reason = legality.refusal(self.world, tile, card.record)
        if card is REMOVAL:
            return None if there else "nothing stands there"
        if reason == legality.UNSUITED:
            return f"{entry.label} cannot be used on {there.label if there else 'an empty tile'}"
        if isinstance(card, ItemCard):
            entry = self.entry_at(card.source) or entry  # the building that it moves
        terrains = " or ".join(self.catalog.terrain_name(number) for number in entry.piece.tile_types)
        return {
            legality.BLOCKED: "nothing can be built here",
            legality.TAKEN: f"{there and there.label} stands here",
            legality.WRONG_TERRAIN: f"{entry.label} stands only on {terrains}",
            legality.UNDER_BAN: "a hazard forbids building here",
            legality.TOO_CLOSE: f"another {entry.label} is within its range",
            legality.UNMET_NEED: f"{entry.label} {'; '.join(descriptions.needs(self.catalog, entry))}",
        }.get(reason)

    def why_no_tile(self, card: Card) -> str | None:
        """Of a card that has none: the refusal of the tile that comes nearest to taking it."""
        free = np.flatnonzero((self.tiles["kind"] == L.NONE) & ~self.tiles["blocked"]).tolist()
        nearest = max(free, key=lambda tile: legality.refusal(self.world, tile, card.record), default=None)
        return "no tile is free" if nearest is None else self.why_illegal(card, nearest)

    def maps(self, card: Card, tiles: Ints | None = None) -> Maps:
        """Under a limit on work, of the first tiles only."""
        tiles = self.all_tiles if tiles is None else tiles
        found = np.empty((3, len(tiles)))
        return Maps(*found[:, : gain.map_card(self.world, card.record, tiles, found)])

    def gain(self, card: Card, tile: int) -> Gain:
        return self.maps(card, np.array([tile], np.int64)).at(0)

    def legal_tiles(self, card: Card, among: Ints | None = None) -> Ints:
        tiles = (self.all_tiles if among is None else among).copy()
        return tiles[: legality.list_legal(self.world, card.record, tiles)]

    def parts(self) -> dict[int, tuple[float, float]]:
        """The last gain, split by the building whose own firings it comes from: weekly delta and value."""
        count = self.scratch["dirty_count"]
        parts = self.scratch["parts"][:count]
        rows = zip(
            self.scratch["dirty"][:count].tolist(), parts["weekly"].tolist(), parts["value"].tolist(), strict=True
        )
        return {tile: (weekly, value) for tile, weekly, value in rows if abs(weekly) + abs(value) > 1e-7}

    def own_part(self, tile: int) -> tuple[float, float]:
        """What the building of the last gain scores itself, on building and after, apart from what it sets off."""
        part = self.scratch["parts"][self.scratch["dirty"][: self.scratch["dirty_count"]].tolist().index(tile)]
        return float(part["own_weekly"]), float(part["own_value"] + self.scratch["gain"]["own_value"])

    @contextmanager
    def _flagged(self, flag: str, on: bool = True) -> Iterator[None]:
        before = bool(self.scratch[flag])
        self.scratch[flag] = before or on
        try:
            yield
        finally:
            self.scratch[flag] = before

    def tracing(self) -> AbstractContextManager[None]:
        """Gains taken inside add up their points by week, for `traced_weeks`."""
        self.scratch["by_week"][:] = 0
        return self._flagged("tracing")

    def roughly(self) -> AbstractContextManager[None]:
        """Gains taken inside leave out what the edit does to spawners and the like: the slow, small terms."""
        return self._flagged("rough")

    def sketching(self, on: bool = True) -> AbstractContextManager[None]:
        """Gains taken inside are quick, and first-order."""
        return self._flagged("sketching", on)

    @contextmanager
    def over(self, weeks: int, prices: Mapping[int, float]) -> Iterator[None]:
        """Values taken inside are of so many weeks, with each gift at its price in weekly income."""
        try:
            with self.trial():
                self.scratch["prices"][[*prices]] = [*prices.values()]
                self.set_weeks(weeks)
                self.survey()
                yield
        finally:
            self.scratch["prices"] = 0
            self.survey()

    @contextmanager
    def holding(self, ware: int) -> Iterator[None]:
        """Inside, that consumable of the shop's is in the hand's first slot."""
        with self.trial():
            self.run["hand"][0] = self.scratch["wares"][ware]["item"]
            yield

    @property
    def work_done(self) -> float:
        """Steps stand in for time, so that advice repeats. This is the milliseconds that they usually take."""
        return int(self.scratch["work"]) / STEPS_A_MS

    @contextmanager
    def limited_to(self, ms: float) -> Iterator[None]:
        """A map or a survey that is taken inside stops after so much work."""
        self.scratch["work_limit"] = self.scratch["work"] + int(ms * STEPS_A_MS)
        try:
            yield
        finally:
            self.scratch["work_limit"] = L.NO_LIMIT

    @property
    def is_simplified(self) -> bool:
        return bool(self.scratch["lean"])

    def room(self, tile: int) -> int:
        return areas.room(self.world, tile)

    def area(self, tile: int, area: int, radius: int) -> Ints:
        end = areas.area_tiles(self.world, tile, area, radius, L.EVERY_TILE, 0)
        return np.array(self.scratch["spots"][:end], np.int64)

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Whatever happens inside is undone."""
        if self.memory["undo"]["nesting"] >= L.MAX_NESTING - 1:
            raise RuntimeError("trials are nested too deeply")
        undo.push(self.world)
        undo.new_epoch(self.world)
        try:
            yield
        finally:
            undo.pop(self.world)
            self._keep_rules_current()

    def place(self, card: Card, *tiles: int) -> None:
        """Stands a card's copies on legal tiles without firing them: the board that their gain was measured on."""
        for copy, tile in card.on(tiles):
            gain.place(self.world, tile, copy.record)

    def seed(self, *keys: int) -> None:
        self.scratch["random"] = np.random.SeedSequence([abs(key) for key in keys]).generate_state(1, np.uint64)[0]

    def act(self, kind: str, tile: int = L.NONE, card: Card | None = None, slot: int | None = None) -> float:
        """Plays one step of an action in the simulator, unchecked, and returns the points paid at once."""
        if kind == "week-end" and self.catalog.model == "simple":
            self.run["rate"] = self.survey().week
        points = np.empty(1)
        play_actions(self.world, steps(kind, [tile], card, slot), points)
        self._keep_rules_current()
        return float(points[0])

    def _off_the_books(self, kind: str, tile: int = L.NONE, card: Card | None = None) -> float:
        """Spends nothing, and leaves the points to the caller."""
        scored = self.run["scored"]
        self.run["removes"] += kind == "remove"
        self.run["gold"] += self.removal_gold(tile) if kind == "remove" else 0
        points = self.act(kind, tile, card)
        self.run["scored"] = scored
        # So that the same call, made again, rolls again.
        self.scratch["random"] = (int(self.scratch["random"]) + 0x2545F4914F6CDD1D) % 2**64
        return points

    def removal_gold(self, tile: int) -> int:
        return (entry.row.removal_gold or 0) if (entry := self.entry_at(tile)) else 0

    def play(self, card: Card, tile: int) -> float:
        """Builds a card on a legal tile in the simulator, and returns the points paid at once."""
        return self._off_the_books("free", tile, card)

    def remove(self, tile: int) -> float:
        return self._off_the_books("remove", tile)

    def end_week(self) -> float:
        """Plays the week's end and returns its points. The simple model pays its steady rate."""
        return self._off_the_books("week-end")

    def end_week_on_average(self) -> None:
        """The week pays its expected points, and counters that were not known stay so."""
        unknown, kinds = self.tiles["countdown"] == 0, self.tiles["kind"].copy()
        self.run["rate"] = self.survey().by_week[0]
        with self._flagged("on_average"):
            self.act("week-end")
        self.tiles["countdown"][unknown & (kinds == self.tiles["kind"])] = 0

    def to_state(self) -> State:
        """The state that the board was loaded from, with the board and the run as they are now."""
        old = self.state
        terrain = [row.copy() for row in old.board.terrain]
        for tile in np.flatnonzero(self.tiles["ground"] != self.loaded_ground).tolist():
            x, y = self.spot(tile)
            terrain[y][x] = self.rulebook.terrains.numbers[int(self.tiles["ground"][tile])]
        order = {tile: place for place, tile in enumerate(self.loaded)}
        at = sorted(self.occupied().tolist(), key=lambda t: order.get(t, len(order)))
        buildings = buildings_of(self.rulebook, self.tiles[at], [self.tag_at(t) or 0 for t in at], self.run["clock"])
        # A paint that the table lacks has no name among the tiles.
        unknown = (self.tiles["paint"][at] == L.UNKNOWN_ITEM).tolist()
        strange = {place: self.loaded.get(t) for place, t in enumerate(at) if unknown[place]}
        buildings = tuple(
            b.model_copy(update={"paint": was.paint}) if (was := strange.get(n)) else b for n, b in enumerate(buildings)
        )
        board = old.board.model_copy(update={"terrain": terrain, "buildings": buildings})
        new = with_run(old, self.run, self.catalog).changed(
            board=board, quest=held_quest(self.inventory), **self.inventory.changes()
        )
        closed = old.between_weeks and new.phase != old.phase and (old.phase, new.phase) != ("door", "shop")
        return new.changed(pool=reweighed(self.catalog, old, new), shop=() if closed else new.shop)
