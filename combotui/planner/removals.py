"""The removals that gain points, found on the maps and held to the simulator."""

from collections.abc import Callable

import numpy as np

from combotui.formats.advice import Removal
from combotui.game.board import Board
from combotui.game.cards import REMOVAL
from combotui.game.figures import Gain
from combotui.game.moves import removable_tiles
from combotui.planner.checking import PlanChecker, trial_steps
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.mapping import CardMaps, Mapper

REMOVALS_MS, CHECK_MS = 30, 5  # of work: for finding the best, and for checking one


def removal_at(checker: PlanChecker, landmarks: Landmarks, tile: int, estimate: Gain) -> Removal:
    board, gain = checker.board, checker.held_to_plays(trial_steps(REMOVAL, [tile]), estimate, CHECK_MS)
    entry, (x, y) = board.catalog.entries[board.tiles["kind"][tile]], board.spot(tile)
    location = landmarks.locate((x, y))
    place = {"x": x, "y": y, "where": location.text, "location": location}
    return Removal.model_validate(
        {"tag": entry.tag, "label": entry.label, "weekly_delta": gain.weekly, "value": gain.value, **place}
    )


def removal_maps(board: Board, cancelled: Callable[[], bool], ms: float = REMOVALS_MS) -> CardMaps:
    return Mapper(board, ms, 1, cancelled).map(REMOVAL, tiles=removable_tiles(board), leader=True)


def gaining_removals(board: Board, ms: float, cancelled: Callable[[], bool]) -> dict[int, Gain]:
    """The removal that gains most, and the one that gains most a week, if they gain."""
    valued = removal_maps(board, cancelled, ms)
    gains = (np.where(valued.rough, np.nan, figures) for figures in (valued.maps.value, valued.maps.weekly))
    best = [int(np.nanargmax(figures)) for figures in gains if (figures > 0).any()]
    return {tile: valued.maps.at(tile) for tile in best}
