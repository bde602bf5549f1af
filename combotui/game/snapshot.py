"""From a board back to a state."""

from typing import TYPE_CHECKING

import numpy as np

from combotui.formats.state import Building, State
from combotui.game import layout as L

if TYPE_CHECKING:
    from combotui.game.board import Board

# Copying skips validation, which a Mult grown past a file's limits would fail.
_BLANK = Building(tag=0, x=0, y=0)


def to_state(board: "Board") -> State:
    """The state that the board was loaded from, with the board and the counters as they are now."""
    w, old = board.fields, board.state
    terrain = [row.copy() for row in old.board.terrain]
    for tile in np.flatnonzero(board.tiles["ground"] != board.loaded_ground).tolist():
        x, y = board.spot(tile)
        terrain[y][x] = board.rulebook.terrains.numbers[int(board.tiles["ground"][tile])]
    buildings = _buildings(board)
    return old.changed(
        board=old.board.model_copy(update={"terrain": terrain, "buildings": buildings}),
        rerolls=int(w["rerolls"]),
        removes=int(w["removes"]),
        gold=float(w["gold"]),
        enchant=old.enchant if w["simple"] else round(float(w["enchant"]), 6),
    ).with_milestone(weeks_left=board.weeks)


def _buildings(board: "Board") -> tuple[Building, ...]:
    """In the order in which they were loaded. A live value is written only where the building has an own part."""
    order = {tile: place for place, tile in enumerate(board.loaded)}
    at = sorted(board.occupied().tolist(), key=lambda t: order.get(t, len(order)))
    tiles, kinds = board.tiles[at], board.rulebook.kinds
    kind = {field: kinds[field][tiles["kind"]] for field in ("categories", "order", "triggers")}
    counts_down = (kind["triggers"] & L.ON_COUNTDOWN != 0) & ~board.fields["simple"]
    columns = {
        "multiplier": (abs(tiles["own_mult"]) > 1e-9, tiles["mult"]),
        "range": (tiles["own_range"], tiles["range"].clip(max=L.MAX_RANGE)),
        "cooldown": (tiles["own_cooldown"], tiles["cooldown"].clip(1)),
        "activation_count": (tiles["own_count"], tiles["count"]),
        "countdown": (counts_down & (tiles["countdown"] != 0), tiles["countdown"]),
        "stacks": (tiles["stacks"] > 1, tiles["stacks"]),
        "stored": (tiles["stored"], tiles["stored"]),
    }
    rows: list[dict[str, object]] = [
        {"tag": board.tag_at(t) or 0, "x": t % board.width, "y": t // board.width} for t in at
    ]
    for field, (written, values) in columns.items():
        for row in np.flatnonzero(written).tolist():
            rows[row][field] = values[row].item()
    recoloured = (tiles["own_categories"] != kind["categories"]) | (tiles["order"] != kind["order"])
    for row in np.flatnonzero(recoloured | (tiles["denied"] != 0)).tolist():
        rows[row]["categories"] = board.rulebook.category_list(int(tiles["categories"][row]), int(tiles["order"][row]))
    return tuple(_BLANK.model_copy(update=row) for row in rows)
