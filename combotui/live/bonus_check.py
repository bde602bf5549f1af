"""Holds the items' standing bonuses to the live values of the buildings that they reach."""

from collections import Counter

import numpy as np

from combotui.catalog.rulebook import Rulebook
from combotui.formats.advice import BonusCheck
from combotui.formats.state import State
from combotui.game.board import Board
from combotui.game.guesses import FEWEST_WITNESSES, may_have_grown

# A tile's field: its field in a state, its name on screen, and the sign of a gain.
_STATS = {"mult": ("multiplier", "Mult", 1), "range": ("range", "range", 1), "cooldown": ("cooldown", "cooldown", -1)}


def _shown(ours: np.ndarray, own: np.ndarray, sign: int, explained: bool) -> float | None:
    """The bonus that the buildings show. One with nothing of its own left over bears ours out.

    A single building proves nothing, since it may have a drawback or an upgrade. Nor does a surplus that votes could
    explain.
    """
    if not own.all():
        return float(ours[own == 0][0])
    (given, left), count = Counter(zip(ours.tolist(), own.tolist(), strict=True)).most_common(1)[0]
    return round(given + left, 6) if count >= FEWEST_WITNESSES and (explained or left * sign < 0) else None


def check_bonuses(rulebook: Rulebook, state: State) -> tuple[BonusCheck, ...]:
    items = [rulebook.catalog.items[one.tag] for one in state.held]
    givers = {item.index: slot for slot, item in enumerate(items) if item.row.find("aura") and item.is_heirloom}
    if not givers or rulebook.catalog.model != "full":
        return ()
    board, checks = Board(rulebook, state), []
    at = np.array(list(board.loaded), np.int64)
    tiles, plain = (
        board.tiles[at],
        ~may_have_grown(board.rulebook, board.tiles[at], tuple(item.index for item in items)),
    )
    live = {
        name: np.array([getattr(b, field) is not None for b in board.loaded.values()])
        for name, (field, *_) in _STATS.items()
    }
    for slot in givers.values():
        with board.trial():
            board.act("drop", slot=slot)
            without = board.tiles[at]
        for name, (_, what, sign) in _STATS.items():
            given = (tiles[name] - without[name]).astype(float).round(6)
            # A cooldown at its floor shows no bonus.
            reached = (given != 0) & live[name] & plain & (tiles["cooldown"] > 1 if sign < 0 else True)
            own = tiles[f"own_{name}"][reached].astype(float).round(6)
            shown = (
                _shown(given[reached], own, sign, state.votes is not None and not any(state.votes.values()))
                if reached.any()
                else None
            )
            if shown is not None:
                ours = shown if not own.all() else float(Counter(given[reached].tolist()).most_common(1)[0][0])
                checks.append(BonusCheck(label=items[slot].label, what=what, buildings=len(own), ours=ours, game=shown))
    return tuple(checks)
