"""Rates the moves of a turn, and keeps each rating, since it takes a search."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import version

from combotui.catalog.catalog import Catalog
from combotui.formats.config import data_folder
from combotui.formats.review import Rating
from combotui.formats.state import State
from combotui.formats.value import shipped_value
from combotui.game import moves
from combotui.game.action import Action, IllegalMove
from combotui.game.board import Board
from combotui.planner.advisor import Advisor
from combotui.planner.draws import History
from combotui.planner.strategy import Strategy
from combotui.review.chance_lost import Played, rate

EFFORT = 1000


@lru_cache(maxsize=4)
def _fingerprint(catalog: Catalog) -> str:
    scoring = catalog.rules.model_dump_json(), catalog.model, catalog.corrections, catalog.item_corrections
    return hashlib.sha256(
        repr((scoring, catalog.assumptions, shipped_value(), version("combotui"))).encode()
    ).hexdigest()


def _database() -> sqlite3.Connection:
    data_folder().mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(data_folder() / "ratings.sqlite", timeout=1, isolation_level=None)
    database.execute("CREATE TABLE IF NOT EXISTS ratings (key TEXT PRIMARY KEY, rating TEXT)")
    return database


class Rater:
    """Trouble with the disk only means that a rating is worked out again."""

    def __init__(self, strategy: Strategy, cancelled: Callable[[], bool] = lambda: False) -> None:
        self._strategy = replace(strategy, planner="search", reroll="odds", effort=strategy.effort or EFFORT)
        self._cancelled = cancelled
        self._advisor: Advisor | None = None
        self._seen = frozenset[int | str]()

    def move(self, catalog: Catalog, state: State, played: Played) -> Rating | None:
        if self._advisor is None or self._advisor.catalog is not catalog:
            self._advisor = Advisor(catalog, self._strategy)
        history = History(seen=frozenset() if state.pool else self._seen)
        facts = _fingerprint(catalog), replace(self._strategy, threads=None), state.to_json(), played
        key = hashlib.sha256(repr((facts, sorted(history.seen, key=str))).encode()).hexdigest()
        with suppress(sqlite3.Error, OSError, ValueError), closing(_database()) as database:
            if kept := database.execute("SELECT rating FROM ratings WHERE key = ?", (key,)).fetchone():
                return Rating.model_validate_json(kept[0]) if kept[0] else None
        rating = rate(self._advisor, state, history, played, self._cancelled)
        if not self._cancelled():
            with suppress(sqlite3.Error, OSError), closing(_database()) as database:
                database.execute("REPLACE INTO ratings VALUES (?, ?)", (key, rating and rating.model_dump_json()))
        return rating

    def turn(
        self, board: Board, actions: tuple[Action, ...], windfall: float | None, advised: Action | None
    ) -> Iterator[Rating | None]:
        """Each later action is rated on the position that the simulator makes of those before it."""
        catalog, state = board.rulebook.plain.catalog, board.state
        self._seen |= {catalog.key(offer.tag) for offer in state.offers}
        reached: State | None = state
        for number, action in enumerate(actions, 1):
            played = Played(action, False, windfall, advised) if number == 1 else Played(action)
            yield self.move(catalog, reached, played) if reached and not self._cancelled() else None
            try:
                goes_on = reached and number < len(actions) and action.kind != "reroll"
                reached = moves.apply(Board(board.rulebook, reached), action).state if reached and goes_on else None
            except IllegalMove:
                reached = None
