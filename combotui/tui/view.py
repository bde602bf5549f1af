"""Everything that is on screen. The controls change it, and the widgets watch it."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from combotui.catalog.catalog import Catalog
from combotui.formats.advice import SOURCES, Advice, Option
from combotui.formats.base import InputError
from combotui.formats.review import Review, ReviewedMove
from combotui.formats.state import BoardState, Cursor, Spot, State
from combotui.game.action import Action, OptionKey
from combotui.game.moves import Outcome
from combotui.live.archive import Frame, Snapshot
from combotui.live.health import PAUSES, Health
from combotui.planner.analysis import Comparison, HeatMaps, Why
from combotui.text.choices import shown_order
from combotui.tui.reactive import Reactive

MapKind = Literal["value", "weekly", "off"]


def _bounds(board: BoardState) -> tuple[Spot, Spot]:
    """Less a rim on which nothing stands or can stand."""
    blocked, right, top = {*board.blocked} - {(b.x, b.y) for b in board.buildings}, board.width - 1, board.height - 1
    rim = [(x, y) for x in range(right + 1) for y in (0, top)] + [(x, y) for y in range(top) for x in (0, right)]
    return ((1, 1), (right - 1, top - 1)) if min(right, top) > 1 and blocked.issuperset(rim) else ((0, 0), (right, top))


class View(Reactive):
    """Its values are replaced, and never changed in place."""

    mode: Literal["live", "practice", "replay"] = "live"

    # The run
    present: Snapshot | None = None
    stamp: int = 0
    frames: tuple[Frame, ...] = ()
    step: int | None = None  # the frame looked at, or None for the present
    review: Review | None = None
    path: Path | None = None  # of the file that is watched
    health: Health = Health()
    trouble: str | None = None
    refusal: str | None = None
    failure: str | None = None  # why the latest request got no advice, or only the first
    pointer: Cursor = Cursor()

    # What-if
    plays: tuple[Action, ...] = ()
    undone: tuple[Action, ...] = ()
    shelved: tuple[Action, ...] = ()
    trials: tuple[tuple[Action, Outcome], ...] = ()

    # The position drawn
    catalog: Catalog | None = None
    state: State | None = None
    advice: Advice | None = None
    maps: tuple[HeatMaps, ...] = ()
    why: Why | None = None
    real: Snapshot | None = None  # what trials start from, with its final advice once there is any
    grade: Comparison | None = None  # of the trials, or else of the play under the cursor
    asked: int = 0  # the latest request for advice, and the latest that was answered
    answered: int = 0

    # The player's view of it
    cursor: Spot = (0, 0)
    selected: int = 0
    picked: OptionKey | None = None  # what that row was, since the rows change as the advice is refined
    following: bool = True  # the cursor and the selection track the advised move until the player takes them
    pointing: bool = False  # the player has moved the cursor since a row was last selected
    map_kind: MapKind = "value"
    hidden: bool = False

    # Of a what-if whose advice is still to come, by option
    early_maps: Mapping[int, HeatMaps] = {}

    compiling: float | None = None  # the share done, while the engine is being compiled
    anchor: Spot | None = None  # the building that a potion is to copy or move, until its second tile is picked
    option_rows: int = 99  # that the rest of the panel leaves
    zoomed: bool = False
    reviewing: float | None = None  # the share done
    retrying: bool = False  # the mistakes are being played again, with their answers hidden
    attempt: str | None = None  # how the last try at this one was rated
    bounds: tuple[Spot, Spot] = (0, 0), (0, 0)  # the lowest and the highest tile that are drawn

    def draw(self, catalog: Catalog, state: State, advice: Advice | None, maps: tuple[HeatMaps, ...] = ()) -> None:
        if state is not self.state:
            self.why = self.anchor = None
        if self.state is None or state.board is not self.state.board:
            self.bounds = _bounds(state.board)
        if self.state is None:
            self.cursor = state.board.width // 2, state.board.height // 2
        self.catalog, self.state, self.advice, self.maps, self.early_maps = catalog, state, advice, maps, {}
        sources = [advice.source(place) for place in range(len(self.options))] if advice else []
        if self.picked in sources:
            self.selected = sources.index(self.picked)
        elif self.picked and self.picked[0] not in SOURCES:
            # Until its row is back, nothing is selected, rather than another move.
            self.selected = len(sources) if advice is None or advice.provisional else advice.starred or 0
        else:
            self.selected = min(self.selected, max(0, len(sources) - 1))
        if self.following and not self.hidden:
            self.follow_advice()
            self.follow_hand()
        self.move_to(self.cursor)

    def follow_advice(self) -> None:
        self.following = True
        if (advice := self.advice) and not self.hidden:
            best = (index for index, option in enumerate(advice.offers) if option.gap == 0)
            better = mistake.better.label if (mistake := self.shown_mistake) and mistake.better else None
            shown = (index for index, option in enumerate(advice.options) if option.label == better)
            first = next(iter(self.order), 0)
            self.select(next(shown, advice.starred if advice.starred is not None else next(best, first)))
            self.move_to(
                mistake.played_tiles[0] if mistake and mistake.played_tiles and not self.marks else self.cursor
            )

    @property
    def options(self) -> tuple[Option, ...]:
        """The other moves have rows only for what the advice makes of them."""
        return () if self.advice is None else self.advice.options if self.hidden else self.advice.rows

    @property
    def option(self) -> Option | None:
        return self.options[self.selected] if self.selected < len(self.options) else None

    @property
    def order(self) -> list[int]:
        """The options, as the table lists them. While the advice is hidden, that gives nothing away."""
        order = shown_order(self.advice, ranked=not self.hidden) if self.advice else []
        return order[: len(self.advice.options)] if self.advice and self.hidden else order

    @property
    def selected_row(self) -> int:
        return self.order.index(self.selected) if self.selected in self.order else 0

    @property
    def choice_selected(self) -> bool:
        """Guilds, a quest or a sealed pack, of which the board has nothing to say."""
        return bool(self.advice and self.option and self.advice.source(self.selected)[0] == "choose")

    @property
    def heat(self) -> HeatMaps | None:
        maps = self.early_maps or dict(enumerate(self.maps))
        return None if self.hidden or self.map_kind == "off" or self.choice_selected else maps.get(self.selected)

    @property
    def marks(self) -> tuple[Spot, ...]:
        """The numbered tiles: every copy of a card that has several, or else its best tiles."""
        if mistake := self.shown_mistake:
            return mistake.better_tiles
        if (self.advice and not self.hidden and self.following) and (removal := self.advice.first_removal):
            return ((removal.x, removal.y),)
        if self.option is None or self.hidden or self.early_maps or (self.state and self.state.phase == "menu"):
            return ()
        return self.option.tiles if len(self.option.tiles) > 1 and not self.second_tile else self.option.best_tiles

    @property
    def second_tile(self) -> Spot | None:
        """Where the selected potion's best building is to be copied or moved."""
        option = self.option
        paired = option and self.catalog and option.group == "potion" and self.catalog.items[option.tag].is_paired
        return option.tiles[1] if paired and option and option.tiles and not self.hidden else None

    @property
    def kept_tile(self) -> Spot | None:
        return self.advice.plan.kept_tile if self.advice and self.advice.plan and not self.hidden else None

    @property
    def mistake(self) -> ReviewedMove | None:
        """The worst graded move of the step that is looked at."""
        moves = self.review.moves if self.review and not self.plays else ()
        graded = (move for move in moves if move.step == self.step and move.grade)
        return max(graded, key=lambda move: move.cost, default=None)

    @property
    def shown_mistake(self) -> ReviewedMove | None:
        """On the board, until the player looks at something else."""
        return self.mistake if self.following and not self.hidden else None

    @property
    def fault(self) -> str | None:
        """Why the board is stale or has no advice."""
        return self.trouble or self.refusal or self.failure

    @property
    def banner(self) -> list[str]:
        return [*filter(None, [self.fault]), *(self.health.faults if self.state else ())]

    @property
    def waiting(self) -> list[str]:
        """What stands between the player and a first state."""
        hints = f"Start the game and begin a run. {PAUSES}", "`combotui play` opens a practice run, with no game."
        return [f"Waiting for {self.path}", *self.health.setup_faults, *hints] if self.path else []

    @property
    def is_answered(self) -> bool:
        return self.asked == self.answered

    @property
    def at_present(self) -> bool:
        return self.step is None and not self.plays

    def step_before(self) -> Snapshot | None:
        """The last that differs from the one on screen and is no milestone's end, if it can be read."""
        with suppress(InputError):
            earlier = (frame.load() for frame in reversed(self.frames[: self.step][-3:]))
            return next((found for found in earlier if found.state != self.state and found.state.phase != "menu"), None)
        return None

    @property
    def in_later_week(self) -> bool:
        return any(outcome.week_ended for _, outcome in self.trials)

    @property
    def mouse(self) -> Spot | None:
        """The tile under the game's own mouse."""
        x, y = self.pointer.x, self.pointer.y
        return (x, y) if self.at_present and x is not None and y is not None else None

    @property
    def trial_spots(self) -> frozenset[Spot]:
        return frozenset(filter(None, [self.anchor, *(play.spot for play, _ in self.trials)]))

    def move_to(self, spot: Spot) -> None:
        (left, bottom), (right, top) = self.bounds
        if (spot := (min(max(spot[0], left), right), min(max(spot[1], bottom), top))) != self.cursor:
            self.cursor = spot

    def point_at(self, spot: Spot) -> None:
        """Whatever was shown only while following the advice goes now."""
        self.following, self.pointing = False, True
        self.move_to(spot)

    def select(self, index: int) -> None:
        if self.advice and index < len(self.options):
            self.picked, self.pointing = self.advice.source(index), False
            self.selected, self.anchor = index, self.anchor if index == self.selected else None
            self.why = None if self.choice_selected else self.why
            self.move_to(self.marks[0] if self.marks else self.cursor)

    def follow_hand(self) -> None:
        """Selects the card that the player is holding in the game."""
        if self.catalog and self.at_present and self.pointer.holding is not None:
            held = self.catalog.placed_as(self.catalog[self.pointer.holding]).name
            for index, option in enumerate(self.advice.options if self.advice else ()):
                if self.catalog.placed_as(self.catalog[option.tag]).name == held:
                    self.select(index)
                    break

    def selected_play(self) -> Action | None:
        if self.advice is None or self.option is None:
            return None
        kind, index = self.advice.source(self.selected)
        traits = Action(kind).traits
        tiles = self._aim() if kind == "use" else (self.cursor,) * traits.on_tiles
        return Action(kind, self.option.tag if traits.source else None, tiles, index)

    def _aim(self) -> tuple[Spot, ...]:
        """A consumable's tiles. One of two steps that is on its advised building takes the advised tile too."""
        assert self.catalog and self.option
        if not self.catalog.items[self.option.tag].is_aimed:
            return ()
        if self.anchor:
            return self.anchor, self.cursor
        return self.option.tiles if self.option.tiles[:1] == (self.cursor,) else (self.cursor,)

    def explained_play(self) -> Action | None:
        """What the tile under the cursor is explained by."""
        play = self.selected_play()
        if play and play.kind == "buy":
            return (
                Action("free", play.tag, (self.cursor,)) if self.option and self.option.group == "blueprint" else None
            )
        return play if play and play.kind in ("place", "blueprint", "use") else None

    def own_play(self) -> Action | None:
        """The play under the cursor, unless it is its row's own."""
        play = None if self.following or self.hidden or self.plays else self.selected_play()
        return play if play and play.tiles and self.option and play.tiles[:1] != self.option.tiles[:1] else None

    def shelve_trials(self) -> None:
        self.shelved, self.plays, self.undone, self.trials = self.plays or self.shelved, (), (), ()
