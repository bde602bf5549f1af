"""A line of actions as the rollouts take it: trades, which Python plays before they start, and steps."""

from collections.abc import Container
from contextlib import nullcontext

import numpy as np

from combotui.engine.world import layout as L
from combotui.formats.state import Ware
from combotui.game.action import Action, OptionKey
from combotui.game.board import Board
from combotui.game.cards import steps
from combotui.game.inventory import TRIAL_WARE
from combotui.game.moves import item_card

Line = tuple[Action, ...]  # played in turn

# These may change the rules or the pool, which a kernel cannot.
_TRADES = "buy", "sell", "sell-consumable", "dismiss", "choose", "enter", "redraw", "take", "drop"


def trades_of(line: Line) -> Line:
    return tuple(action for action in line if action.kind in _TRADES)


def trade(board: Board, trades: Line, seed: int) -> None:
    # Between weeks, the next trade takes from a pack that opens.
    board.scratch["opens_packs"], board.scratch["claims_rewards"] = board.state.between_weeks, True
    for action in trades:
        board.seed(seed)
        if action.kind == "take":
            board.inventory.stock(TRIAL_WARE, Ware(tag=action.tag or 0))
        board.act(action.kind, slot=TRIAL_WARE if action.kind == "take" else action.index)
    board.scratch["claims_rewards"] = False


def _unmapped(board: Board, action: Action, tiles: list[int]) -> L.Steps:
    """Of something that has no row in the deck. Nothing, unless it is in hand."""
    run, tag = board.run, action.tag or 0
    if action.kind == "free":
        return steps("free", tiles, board.card(tag, 1))
    if action.kind == "blueprint":
        slots = np.flatnonzero((run["blueprint_kinds"] == board.catalog[tag].index) & (run["uses"] > 0)).tolist()
        card = board.card(tag, len(tiles), blueprint=True)
        return steps("blueprint", tiles, card, slots[0]) if slots else np.empty(0, L.STEP)
    slots = np.flatnonzero(run["hand"]["kind"] == board.inventory.items[tag].index).tolist()
    return steps("use", tiles[-1:], item_card(board, slots[0], [*tiles, 0][0])) if slots else np.empty(0, L.STEP)


def steps_of(board: Board, line: Line, mapped: Container[OptionKey], seed: int) -> L.Steps:
    """A mapped consumable's first tile of two is in its row already."""
    found = [np.empty(0, L.STEP)]
    unmapped = [one for one in line if one.kind in ("free", "blueprint", "use") and one.option not in mapped]
    with board.trial() if unmapped else nullcontext():
        if unmapped:
            trade(board, trades_of(line), seed)
        for action in (action for action in line if action.kind not in _TRADES):
            tiles = [board.tile(spot) for spot in action.tiles]
            usual = tiles[-1:] if action.kind == "use" else tiles
            found.append(
                _unmapped(board, action, tiles) if action in unmapped else steps(action.kind, usual, slot=action.index)
            )
    return np.concatenate(found)
