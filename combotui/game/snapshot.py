"""From a board back to a state."""

from typing import TYPE_CHECKING

import numpy as np

from combotui.formats.state import Building, State
from combotui.game import layout as L

if TYPE_CHECKING:
    from combotui.game.board import Board


def to_state(board: "Board") -> State:
    """The state that the board was loaded from, with the board and the counters as they are now."""
    w, old = board.fields, board.state
    terrain = [row.copy() for row in old.board.terrain]
    for tile in np.flatnonzero(board.tiles["ground"] != board.loaded_ground).tolist():
        x, y = board.spot(tile)
        terrain[y][x] = board.rulebook.terrains.numbers[int(board.tiles["ground"][tile])]
    occupied = board.occupied().tolist()
    order = {tile: place for place, tile in enumerate(board.loaded)}
    buildings = tuple(_building(board, t) for t in sorted(occupied, key=lambda t: order.get(t, len(order))))
    return old.changed(
        board=old.board.model_copy(update={"terrain": terrain, "buildings": buildings}),
        rerolls=int(w["rerolls"]),
        removes=int(w["removes"]),
        gold=float(w["gold"]),
        enchant=old.enchant if w["simple"] else round(float(w["enchant"]), 6),
    ).with_milestone(weeks_left=board.weeks)


def _building(board: "Board", t: int) -> Building:
    """Writes a live value only where the building has an own part; the rest follows from the board."""
    tile = board.tiles[t]
    kind = board.rulebook.kinds[tile["kind"]]
    recoloured = tile["own_categories"] != kind["categories"] or tile["order"] != kind["order"] or tile["denied"]
    counts_down = kind["triggers"] & L.ON_COUNTDOWN and not board.fields["simple"]
    return Building.model_construct(
        tag=board.tag_at(t) or 0,
        x=int(tile["x"]),
        y=int(tile["y"]),
        multiplier=float(tile["mult"]) if abs(tile["own_mult"]) > 1e-9 else None,
        range=min(L.MAX_RANGE, int(tile["range"])) if tile["own_range"] else None,
        cooldown=max(1, int(tile["cooldown"])) if tile["own_cooldown"] else None,
        categories=board.rulebook.category_list(int(tile["categories"]), int(tile["order"])) if recoloured else None,
        activation_count=int(tile["count"]) if tile["own_count"] else None,
        countdown=(int(tile["countdown"]) or None) if counts_down else None,
        stacks=int(tile["stacks"]) if tile["stacks"] > 1 else None,
        stored=float(tile["stored"]) or None,
    )
