"""What the winner's rollouts do with the cards that they draw: the one that a reroll is for, and the tile to keep."""

from collections import Counter
from collections.abc import Container
from typing import NamedTuple

import numpy as np

from combotui.formats.actions import CODES
from combotui.formats.state import Spot, Tag
from combotui.game.board import Board
from combotui.planner.search.candidate import Candidate

MAIN_HOPE = 0.4  # of what a new draw adds
OFTEN = 0.25  # of the rollouts, for a tile to be worth keeping


class Hope(NamedTuple):
    label: str
    chance: float  # that it is played this week, after as many rerolls as the rollouts make
    weekly: float  # that it then adds, in the long run


class KeptTile(NamedTuple):
    spot: Spot
    label: str  # of the card that most often goes there
    share: float  # of the rollouts


def hope(board: Board, best: Candidate, turned_down: Container[Tag]) -> Hope | None:
    """The card that brings much of the income which this week's new draws add."""
    plays = best.results["plays"]
    drawn = (plays["week"] == 1) & (plays["kind"] == CODES["place"]) & (plays["adds"] > 0)
    gains = np.bincount(plays["card"][drawn], plays["adds"][drawn], 1)
    if best.actions[-1].kind != "reroll" or gains.max() <= MAIN_HOPE * gains.sum():
        return None
    entry = board.catalog.entries[gains.argmax()]
    chance = float((drawn & (plays["card"] == entry.index)).any(axis=1).mean())
    return None if entry.tag in turned_down else Hope(entry.label, chance, gains.max() / len(plays) / chance)


def kept_tile(board: Board, best: Candidate) -> KeptTile | None:
    """The free tile on which most rollouts go on to build."""
    plays = best.results["plays"]
    taken = [*board.occupied().tolist(), *(board.tile(spot) for action in best.actions for spot in action.tiles)]
    later = (plays["week"] > 0) & (plays["kind"] == CODES["place"]) & ~np.isin(plays["tile"], taken)
    if board.state.between_weeks or not later.any():
        return None
    tile = int(np.bincount(plays["tile"][later]).argmax())
    there = later & (plays["tile"] == tile)
    if (share := float(there.any(axis=1).mean())) < OFTEN:
        return None
    label = board.catalog.entries[Counter(plays["card"][there].tolist()).most_common(1)[0][0]].label
    return KeptTile(board.spot(tile), label, share)
