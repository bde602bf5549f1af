"""Rates the moves between two states against the advice that was given."""

from typing import NamedTuple

from combotui.formats.advice import Advice, Option
from combotui.formats.phrases import NamedAction
from combotui.formats.review import GAP, WITHIN_NOISE, ReviewedMove, milestone_name
from combotui.formats.state import State
from combotui.game.action import Action, IllegalMove, is_advised
from combotui.game.board import Board
from combotui.game.moves import aim
from combotui.game.turns import Turn
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.explain.moves import named

# A loss under this share of the better move's value is within the noise of the estimates, and is not rated.
NOISE = {"exact": 0.05, "approximate": 0.15, "unknown": 1.0}
# A loss is costly from this share of the milestone's target.
COSTLY = 0.05
# Passing over a reroll or a removal is costly from this fall in the chance of clearing.
COSTLY_CHANCE = 0.1
_TRADES = "use", "buy", "sell", "sell-consumable", "leave"


class Loss(NamedTuple):
    lost: float | None  # None if not rated
    remark: str | None = None
    within_noise: bool = False


def _yardstick(advice: Advice, action: Action, mine: Option | None) -> Option | None:
    """What a move is measured against: a blueprint against its own best tile, a card against the advised card."""
    if action.kind == "blueprint":
        return mine if mine and mine.value is not None else None
    if advice.move and advice.move.action == "place" and advice.advised is not None:
        return advice.options[advice.advised]
    return min((o for o in advice.offers if o.gap is not None), key=lambda o: o.gap or 0, default=None)


def _rate_trade(board: Board, advice: Advice, action: Action) -> Loss:
    """Purchases can be made in any order, so only leaving, and the building that an item went on, can be wrong."""
    move, key = advice.move, board.inventory.items.key
    followed = move is not None and move.action == action.kind and key(move.tag or 0) == key(action.tag or 0)
    mine = next((option for option in advice.consumables if key(option.tag) == action.tag), None)
    if action.kind == "use" and mine and action.tiles and mine.value is not None and mine.rated:
        try:
            card, (tile, *_) = aim(board, action)
        except IllegalMove:
            return Loss(None, "not rated")
        if not board.is_legal(card, tile):
            return Loss(None, "used on a building that we took for unsuitable")
        lost = mine.value - board.gain(card, tile).value
        if action.tiles == mine.tiles:
            return Loss(0.0, None if followed else "the best of its sort")
        return Loss(round(lost, 2)) if lost > NOISE[mine.fidelity] * abs(mine.value) else Loss(None, WITHIN_NOISE, True)
    if followed and not (mine and mine.tiles):
        return Loss(0.0)
    return Loss(
        None, "a purchase was advised" if action.kind == "leave" and move and move.action != "enter" else "not rated"
    )


def _rate(board: Board, advice: Advice, action: Action) -> Loss:
    advised = advice.move.action if advice.move else None
    if action.kind == "unknown":
        return Loss(None, "the states do not show what was played")
    if action.kind in _TRADES:
        return _rate_trade(board, advice, action)
    if action.kind == "choose":
        chose_alike = advice.move is not None and (advised, advice.move.index) == action.option
        return Loss(0.0) if chose_alike else Loss(None, "not rated")
    if action.kind not in ("place", "blueprint", "skip"):
        removal = advice.first_removal
        followed = action.kind == advised or (removal and action.tiles == ((removal.x, removal.y),))
        return Loss(0.0) if followed else Loss(None, "not rated")
    held = advice.blueprints if action.kind == "blueprint" else advice.offers
    mine = next((option for option in held if option.tag == action.tag), None)
    if action.kind != "skip" and (mine is None or not action.tiles):
        return Loss(None, "its tile is not known")
    if mine and not (mine.rated and mine.checkable):
        return Loss(None, "points do not measure this card")
    value = weekly = 0.0
    if mine:
        card = board.card(mine.tag, mine.copies, mine.modifier, action.kind == "blueprint")
        for copy, tile in card.on(map(board.tile, action.tiles)):
            if not board.is_legal(copy, tile):
                return Loss(None, "played on a tile that we took for illegal")
            gain = board.gain(copy, tile)
            value, weekly = value + gain.value, weekly + gain.weekly
            board.place(copy, tile)
    best = _yardstick(advice, action, mine)
    own_tiles = mine is not None and set(action.tiles) == set(mine.tiles)
    if best is None or best.value is None or (best is mine and own_tiles):
        return Loss(0.0, None if action.kind == advised else "the best of its sort")
    lost = best.value - value
    noise = max(NOISE[option.fidelity] for option in (best, mine or best)) * max(abs(best.value), abs(value))
    lasts_longer = advice.forecast.aim == "lasting income" and weekly >= (best.weekly_delta or 0)
    if lost <= noise or lasts_longer or (mine and mine.too_close and own_tiles):
        return Loss(None, WITHIN_NOISE, within_noise=True)
    return Loss(round(lost, 2))


def _passed_over(advice: Advice, turn: Turn, action: Action) -> tuple[str, bool] | None:
    """If the week was ended without the advised removal or reroll: a remark, and whether that was costly."""
    if action.kind not in ("place", "skip"):
        return None
    if (removal := advice.first_removal) and all(other.kind != "remove" for other in turn.actions):
        remark, hoped = "a removal was advised first", removal.chance
    elif advice.move and advice.move.action == "reroll":
        remark, hoped = "a reroll was advised", advice.forecast.chance
    else:
        return None
    kept = next((option.chance for option in advice.offers if option.tag == action.tag), None)
    if hoped is None or kept is None or hoped - kept < COSTLY_CHANCE:
        return remark, False
    return f"{remark}, for {100 * (hoped - kept):.0f} points more chance", True


def gap_after(state: State, step: int) -> ReviewedMove:
    goal, unknown = state.milestone, NamedAction(action="unknown")
    return ReviewedMove(
        step=step,
        milestone=milestone_name(goal),
        weeks_left=goal.weeks_left,
        played=unknown.text,
        played_as=unknown,
        played_where=None,
        advised="",
        advised_where=None,
        lost=None,
        remark=GAP,
        gap=True,
    )


def rate_turn(board: Board, advice: Advice, turn: Turn, step: int) -> list[ReviewedMove]:
    """One rating for each action. The board is that of the earlier state."""
    if turn.lapse == "later":
        return [gap_after(board.state, step)]
    landmarks, goal, moves = Landmarks(board.catalog, board.state.board), board.state.milestone, []
    advised = advice.headline[0]
    with board.trial():
        for action in turn.actions:
            lost, remark, within_noise = _rate(board, advice, action)
            costly = (lost or 0) >= COSTLY * max(1, goal.target)
            if passed_over := _passed_over(advice, turn, action):
                lost, remark, costly = lost or None, passed_over[0], costly or passed_over[1]
                within_noise = False
            played = named(board, landmarks, action)
            move = ReviewedMove(
                step=step,
                milestone=milestone_name(goal),
                weeks_left=goal.weeks_left,
                played=played.model_copy(update={"copies": 1}).text,
                played_where=played.location.text if played.location else None,
                played_as=played,
                advised=advised.text if advised else "",
                advised_where=advised.location.text if advised and advised.location else None,
                advised_as=advised,
                within_noise=within_noise,
                as_advised=is_advised(board.catalog, advice, action),
                unsearched=advice.provisional,
                played_tiles=action.tiles,
                lost=lost,
                remark=remark,
                costly=costly,
            )
            moves.append(move)
    return moves
