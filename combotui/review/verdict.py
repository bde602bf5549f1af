"""A review's opening lines: how the run ended, what it was that decided it, and what was left over."""

from itertools import pairwise
from typing import NamedTuple

from combotui.formats.review import ReviewedMove, milestone_name
from combotui.formats.state import State
from combotui.game.ladder import cleared_before, payout_of
from combotui.text.review_table import with_place
from combotui.text.wording import counted, points, sentence

COSTLIEST = 3
HOPELESS = 0.1


def _ending(last: State) -> tuple[str, bool | None]:
    """In words, and whether it was won. None if the states stop before the end."""
    goal, name = last.milestone, milestone_name(last.milestone)
    if goal.endless is not None:
        score = f"{points(goal.score)} of {points(goal.target)}"
        return f"Won, and reached endless round {goal.endless + 1}: {name}, on {score}.", True
    if goal.is_met:
        spare = f"{name}, with {points(goal.score - goal.target)} to spare."
        return (f"Won at {spare}", True) if goal.last else (f"Unfinished: it cleared {spare}", None)
    if goal.weeks_left or last.in_extra_week:
        return f"Unfinished at {name}, on {points(goal.score)} of {points(goal.target)}.", None
    return f"Lost at {name}, {points(goal.target - goal.score)} short.", False


class _Account(NamedTuple):
    """The forecast at the start, less what the moves gave up, plus luck, the shops and the rest, is the end."""

    start: float
    given_up: float
    luck: float
    end: float
    at_shops: float  # the change that came as packs and shops were opened

    @property
    def rest(self) -> float:
        return self.end - self.start + self.given_up - self.luck - self.at_shops


def _opens_something(move: ReviewedMove, then: ReviewedMove) -> bool:
    shows_wares = move.played_as is not None and move.played_as.action in ("enter", "redraw")
    return shows_wares or (then.phase == "pack" and move.phase != "pack")


def _account(span: list[ReviewedMove], outcome: float | None, is_over: bool, by_reach: bool) -> _Account:
    """With no `outcome`, the end is the last move's forecast."""
    rows = [(m.reach, m.reach_lost, m.reach_luck) if by_reach else (m.chance, m.chance_lost, m.luck) for m in span]
    forecasts, losses, lucks = ([figure or 0.0 for figure in column] for column in zip(*rows, strict=True))
    last = forecasts[-1] - losses[-1]
    end = last if outcome is None else outcome
    # After the last card, only its week's dice are left to tell.
    in_doubt = 0.01 < (span[-1].chance or 0) - (span[-1].chance_lost or 0) < 0.99
    by_the_dice = is_over and span[-1].weeks_left <= 1 and in_doubt
    shows = [n for n, pair in enumerate(pairwise(span)) if _opens_something(*pair)]
    at_shops = sum(forecasts[n + 1] - forecasts[n] + losses[n] - lucks[n + 1] for n in shows)
    return _Account(forecasts[0], sum(losses), sum(lucks[1:]) + (end - last) * by_the_dice, end, at_shops)


def _in_words(account: _Account, subject: str | None, has_gap: bool) -> str:
    """With no subject it is of reach. The rest is what the figures as they are written leave."""
    scale, digits, unit = (100, 0, "points of chance") if subject else (1, 1, "milestones")
    shown = _Account(*(round(scale * figure, digits) for figure in account))
    start, given_up, luck, end, at_shops, rest = (f"{abs(figure):.{digits}f}" for figure in (*shown, shown.rest))
    opening = (
        f"The chance of {subject} went from {start}% to {end}%" if subject else f"Reach went from {start} to {end}"
    )
    dice = f"the draws and dice {'took' if shown.luck < 0 else 'added'} {luck}"
    shops = f" It {'fell' if shown.at_shops < 0 else 'rose'} {at_shops} as packs and shops were opened."
    causes = f"the forecast's own error{' and the weeks that went unseen' * has_gap}"
    change = f"{rest} {'lost' if shown.rest < 0 else 'gained'}"
    others = f" No move, draw or shop accounts for the other {change}: that is {causes}."
    others += " So the moves may have cost less." * (shown.rest > shown.given_up / 2 > 0)
    moves = f"{opening}. Moves gave up {given_up} {unit}, and {dice}."
    return moves + shops * bool(shown.at_shops) + others * bool(float(rest))


def _blame(span: list[ReviewedMove], account: _Account) -> str:
    if max(move.chance or 0 for move in span) < HOPELESS:
        return "The board was too weak before that began."
    causes = {
        "The moves lost it, more than the draws.": account.given_up,
        "The draws lost it, more than the moves.": -account.luck,
        "Its packs and shops turned out worse than was forecast.": -account.at_shops,
        "The forecast was too hopeful: neither the moves nor the draws account for most of it.": -account.rest,
    }
    return max(causes, key=causes.__getitem__)


def _costliest(moves: list[ReviewedMove]) -> list[str]:
    worst = sorted((move for move in moves if move.grade), key=lambda move: -move.cost)[:COSTLIEST]
    return [
        f"Step {move.step + 1}, {move.milestone}: {move.played} "
        f"gave up {move.gave_up}. "
        f"{move.better_is}: {with_place(move.better)}. {sentence(move.why)}".strip()
        for move in worst
    ] or ["No move gave up enough to be marked."]


def _unspent(last: State) -> str:
    held = {"reroll": last.rerolls, "remove": last.removes, "dismissal": last.dismisses}
    held |= {"blueprint": sum(one.left > 0 for one in last.blueprints), "item": len(last.consumables)}
    left = [counted(count, name) for name, count in held.items() if count]
    left += [f"{points(last.gold)} gold"] if last.gold and payout_of(last) else []
    return f"Left unspent: {', '.join(left) or 'nothing'}."


def verdict(
    moves: list[ReviewedMove], last: State, reach: float | None, for_the_run: bool, by_reach: bool
) -> tuple[str, ...]:
    """`reach` is the last state's forecast."""
    (ending, won), goal, name = _ending(last), last.milestone, milestone_name(last.milestone)
    rated = [move for move in moves if move.chance is not None]
    span = rated if for_the_run else [move for move in rated if move.milestone == name]
    lines = [ending]
    if span:
        has_gap = any(move.gap and move.step >= span[0].step for move in moves)
        is_over = not (goal.is_met or goal.weeks_left or last.in_extra_week)
        outcome = (cleared_before(goal) if is_over else reach) if by_reach else won and 1.0
        account = _account(span, outcome, is_over or not by_reach, by_reach)
        lines = [f"{ending} {_blame(span, account)}" if won is False and not has_gap else ending]
        lines += [_in_words(account, None if by_reach else "winning" if for_the_run else f"clearing {name}", has_gap)]
    if by_reach and (advised := sum(move.reach_lost or 0 for move in span if move.as_advised)) >= 0.05:
        own = sum(move.reach_lost or 0 for move in span) - advised
        split = f"Of what moves gave up, {advised:.1f} was the advice's loss, and the rest was yours."
        lines[-1] += " " + (split if own >= 0.05 else "What moves gave up was the advice's loss.")
    suspects = span if won is False and span else rated
    return *lines, *(_costliest(suspects) if suspects else []), _unspent(last)
