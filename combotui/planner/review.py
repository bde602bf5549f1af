"""Rates the moves between two states against the advice that was given."""

from dataclasses import dataclass

from combotui.formats.advice import Advice, Option
from combotui.game.board import Board
from combotui.planner.landmarks import Landmarks
from combotui.planner.turns import Action, Turn

# A loss under this share of the better move's value is within the noise of the estimates, and is not rated.
NOISE = {"exact": 0.05, "approximate": 0.15, "unknown": 1.0}
# A loss is costly from this share of the milestone's target.
COSTLY = 0.05


@dataclass(frozen=True)
class Rating:
    played: str
    advised: str
    lost: float | None = None
    remark: str | None = None


def _yardstick(advice: Advice, action: Action, mine: Option | None) -> Option | None:
    """What a move is measured against: a blueprint against its own best tile, a card against the advised card."""
    if action.kind == "blueprint":
        return mine if mine and mine.value is not None else None
    if advice.move and advice.move.action == "place" and advice.advised is not None:
        return advice.options[advice.advised]
    return min((o for o in advice.offers if o.gap is not None), key=lambda o: o.gap or 0, default=None)


def _rate(board: Board, advice: Advice, action: Action, landmarks: Landmarks) -> Rating:
    move = advice.move
    advised = " ".join(filter(None, [move.text, move.where and f"({move.where})"])) if move else ""
    if action.kind == "unknown":
        return Rating("Unknown", advised, remark="the states do not show what was played")
    label = board.catalog[action.tag].label if action.tag is not None else ""
    where = f"({landmarks.name(action.tiles[0])})" if action.tiles else ""
    played = " ".join(filter(None, [action.kind.title(), label, where]))
    if action.kind in ("reroll", "remove"):
        agrees = action.kind == "reroll" and move is not None and move.action == "reroll"
        return Rating(played, advised, 0.0 if agrees else None, None if agrees else "not rated")

    held = advice.blueprints if action.kind == "blueprint" else advice.offers
    mine = next((option for option in held if option.tag == action.tag), None)
    if action.kind != "skip" and (mine is None or not action.tiles):
        return Rating(played, advised, remark="its tile is not known")
    if mine and not (mine.rated and mine.checkable):
        return Rating(played, advised, remark="points do not measure this card")
    value = weekly = 0.0
    if mine:
        card = board.card(mine.tag, mine.copies, mine.modifier)
        for tile in map(board.tile, action.tiles):
            if not board.is_legal(card, tile):
                return Rating(played, advised, remark="played on a tile that we took for illegal")
            gain = board.gain(card, tile)
            value, weekly = value + gain.value, weekly + gain.weekly
            board.place(card, tile)
    best = _yardstick(advice, action, mine)
    if best is None or best.value is None or (best is mine and set(action.tiles) == set(best.tiles)):
        return Rating(played, advised, 0.0)
    lost = best.value - value
    noise = max(NOISE[option.fidelity] for option in (best, mine or best)) * max(abs(best.value), abs(value))
    lasts_longer = advice.forecast.aim == "lasting income" and weekly >= (best.weekly_delta or 0)
    if lost <= noise or lasts_longer or (mine and mine.too_close and set(action.tiles) == set(mine.tiles)):
        return Rating(played, advised, remark="no loss beyond the noise")
    return Rating(played, advised, round(lost, 2))


def rate_turn(board: Board, advice: Advice, turn: Turn) -> list[Rating]:
    """One rating for each action. The board is that of the earlier state."""
    landmarks = Landmarks(board.catalog, board.state.board)
    with board.trial():
        return [_rate(board, advice, action, landmarks) for action in turn.actions]
