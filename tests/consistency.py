"""Checks what a board keeps current against the same things worked out afresh."""

import numpy as np
import pytest

from combotui.engine.rules import loading
from combotui.engine.world import layout as L
from combotui.game.board import Board

DERIVED = "kind", "terrain", "mult", "range", "categories", "rarity", "status", "raw", "linked", "rings"


def filing(board):
    return {name: np.delete(board.memory["board"][name], L.SIFTED, 0) for name in ("members", "layers")}


def position(board):
    """Every byte that an action may change."""
    memory = board.memory
    parts = {"bounds": memory["bounds"], "tiles": board.tiles}
    parts["run"] = np.frombuffer(memory["run"].tobytes(), np.uint8)[
        : L.RUN_BYTES + board.run["held_count"] * L.HELD_BYTES
    ]
    parts |= filing(board)
    parts |= {name: memory["undo"][name] for name in ("trial", "nesting", "logged")}
    return {name: np.asarray(part).reshape(-1).view(np.uint8).tobytes() for name, part in parts.items()}


def assert_consistent(board):
    at, fresh = board.occupied(), Board(board.rulebook, board.to_state())
    for field in DERIVED:
        assert fresh.tiles[field][at].tolist() == pytest.approx(board.tiles[field][at].tolist()), field
    for field, filed in filing(board).items():
        assert np.array_equal(filing(fresh)[field], filed), field
    # A fresh board takes a stale bonus for the building's own part, so each is also worked out again in place.
    kept = board.tiles[at]
    with board.trial():
        loading.take_up_rules(board.world)
        for field in *DERIVED, "cooldown", "count", "lent":
            assert board.tiles[field][at].tolist() == pytest.approx(kept[field].tolist()), field
    for layer in range(L.KIND_LAYERS):
        ranges = board.tiles["range"][at][board.rulebook.kinds["layers"][board.tiles["kind"][at]] >> layer & 1 == 1]
        assert board.memory["bounds"]["span"][layer] >= ranges.max(initial=0), layer
    assert fresh.survey().week == pytest.approx(board.survey().week)
