"""What the screen asks of the background threads, and what they tell it."""

import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from textual.message import Message

from combotui.catalog.catalog import Catalog
from combotui.formats.review import Rating, Review
from combotui.formats.state import Cursor, State
from combotui.game.action import Action
from combotui.game.moves import Outcome
from combotui.game.practice.run import PracticeRun
from combotui.live.archive import Frame, Snapshot
from combotui.live.health import Health
from combotui.planner.analysis import Analysis, Build, Comparison, Earning, HeatMaps, PoolRow, Why
from combotui.planner.explain.trends import KindIncome

Post = Callable[[Message], object]


class Report(Message):
    """It goes to each control that has a handler of its name."""

    @cached_property
    def painted(self) -> threading.Event:
        """Set once the screen has drawn what came of it."""
        return threading.Event()


@dataclass(frozen=True)
class Request:
    """A position to analyse. Only a `real` one reaches the draw mean and the recording."""

    serial: int
    snapshot: Snapshot
    real: bool
    plays: tuple[Action, ...] = ()
    step: int | None = None
    frames: tuple[Frame, ...] = ()
    stamp: int = 0
    effort_factor: int = 1
    selected: int = 0
    quest_amount: int | None = None  # that the player has just typed


@dataclass
class Arrived(Report):
    """A real state. With a `refusal`, the board is shown but gets no advice."""

    snapshot: Snapshot
    stamp: int
    refusal: str | None = None


@dataclass
class Troubled(Report):
    """Why the state on screen may be out of date, or None once that is mended."""

    reason: str | None


@dataclass
class Examined(Report):
    health: Health


@dataclass
class Failed(Report):
    """A request that will get no more advice."""

    request: Request
    reason: str


@dataclass
class Compiling(Report):
    share: float


@dataclass
class Pointed(Report):
    cursor: Cursor


@dataclass
class Noticed(Report):
    text: str


@dataclass
class Mapped(Report):
    """A what-if's board and the selected option's maps, ahead of its advice."""

    serial: int
    state: State
    trials: tuple[tuple[Action, Outcome], ...]
    option: int
    maps: HeatMaps


@dataclass
class Analysed(Report):
    serial: int
    catalog: Catalog
    analysis: Analysis
    trials: tuple[tuple[Action, Outcome], ...]


@dataclass
class Remembered(Report):
    frames: tuple[Frame, ...]


@dataclass
class Explained(Report):
    state: State
    why: Why


@dataclass
class Reviewed(Report):
    review: Review
    frames: tuple[Frame, ...]


@dataclass
class Reviewing(Report):
    share: float


@dataclass
class Retried(Report):
    """A move that was tried again."""

    state: State
    rating: Rating | None


@dataclass
class Pooled(Report):
    state: State
    rows: tuple[PoolRow, ...]


class OwnMove(NamedTuple):
    """To be graded on a real state: the trials if there are any, and else the play under the cursor."""

    snapshot: Snapshot
    trials: tuple[tuple[Action, Outcome], ...]
    play: Action | None


@dataclass
class Graded(Report):
    move: OwnMove
    grade: Comparison | None


@dataclass
class Surveyed(Report):
    state: State
    build: Build


@dataclass
class Compared(Report):
    before: Snapshot
    now: Snapshot
    incomes: tuple[dict[str, KindIncome], ...]  # before, after the move if a week then ended, and now


@dataclass
class Tallied(Report):
    state: State
    earners: tuple[Earning, ...]
    so_far: Counter[str]  # what each has earned


@dataclass
class Resumed(Message):
    """Asks the app for a practice run in place of a replay."""

    game: PracticeRun
