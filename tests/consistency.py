"""Checks what a board keeps current against the same things worked out afresh."""

import numpy as np
import pytest

from combotui.engine.world import layout as L
from combotui.game.board import Board

DERIVED = "kind", "terrain", "mult", "range", "categories", "rarity", "status", "raw", "linked", "rings"


def position(board):
    """Every byte that an action may change."""
    memory = board.memory
    parts = {name: memory[name] for name in ("run", "bounds")} | {"tiles": board.tiles}
    parts |= {name: memory["board"][name] for name in ("members", "layers")}
    parts |= {name: memory["undo"][name] for name in ("trial", "nesting", "logged")}
    return {name: np.asarray(part).reshape(-1).view(np.uint8).tobytes() for name, part in parts.items()}


def assert_consistent(board):
    at, fresh = board.occupied(), Board(board.rulebook, board.to_state())
    for field in DERIVED:
        assert fresh.tiles[field][at].tolist() == pytest.approx(board.tiles[field][at].tolist()), field
    for field in "members", "layers":
        assert np.array_equal(fresh.memory["board"][field], board.memory["board"][field]), field
    for layer in range(L.LAYERS):
        ranges = board.tiles["range"][at][board.rulebook.kinds["layers"][board.tiles["kind"][at]] >> layer & 1 == 1]
        assert board.memory["bounds"]["span"][layer] >= ranges.max(initial=0), layer
    assert fresh.survey().week == pytest.approx(board.survey().week)
