"""What the advice warns of on a board: hazards, and buildings that are not fully modelled."""

from typing import Any

import numpy as np

from combotui.catalog.catalog import Entry
from combotui.engine.world import layout as L
from combotui.formats.advice import SAMPLE_WARNING
from combotui.game.board import Board
from combotui.game.caveats import item_warnings


def hazard_warnings(board: Board, tiles: tuple[int, ...]) -> list[str]:
    """Hazards that reach the advised tiles now, or will before the milestone ends."""
    warnings = []
    growing = [board.catalog[tag].index for tag in board.tags if board.catalog[tag].row.find("widen")]
    for hazard in np.flatnonzero(np.isin(board.tiles["kind"], growing)).tolist():
        record, entry = board.tiles[hazard], board.catalog.entries[board.tiles["kind"][hazard]]
        radius, period = int(record["range"]), max(1, int(record["cooldown"]))
        # With no counter in the state, warn of the earliest week.
        for weeks in (0, *range(int(record["countdown"]) or 1, board.weeks + 1, period)):
            if np.isin(tiles, board.area(hazard, L.IN_RANGE, radius)).any():
                when = f"will grow over the advised tile in {weeks} wk" if weeks else "reaches the advised tile"
                warnings.append(f"{entry.label} {when}")
                break
            radius += 1
    return warnings


def _in_play(board: Board) -> list[Entry]:
    state, catalog = board.state, board.catalog
    tags = [*board.tags, *(offer.tag for offer in state.offers)]
    tags += [blueprint.tag for blueprint in state.blueprints] + ([state.placing.tag] if state.placing else [])
    return [catalog[tag] for tag in dict.fromkeys(map(catalog.key, tags))]


def _warning(entry: Entry) -> str:
    return f"{entry.label}: {entry.caveat}"


def board_warnings(board: Board) -> list[str]:
    return [_warning(entry) for entry in _in_play(board) if entry.caveat] + item_warnings(board.inventory)


def unsupported(board: Board) -> tuple[str, ...]:
    return tuple(entry.label for entry in _in_play(board) if entry.row.status == "unsupported")


def warning_topics(board: Board) -> tuple[tuple[str, Any], ...]:
    """The warnings that the screen shows in another way."""
    gaps = [_warning(entry) for entry in _in_play(board) if entry.row.status == "unsupported"]
    return (*[(SAMPLE_WARNING, "sample")] * board.catalog.placeholder, *((text, "unsupported") for text in gaps))
