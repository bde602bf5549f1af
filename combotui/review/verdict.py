"""A review's opening lines: how the run ended, what it was that decided it, and what was left over."""

from combotui.formats.phrases import NamedAction
from combotui.formats.review import ReviewedMove, milestone_name
from combotui.formats.state import State
from combotui.game.ladder import payout_of
from combotui.text.wording import counted, percent, points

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


def _what_decided(span: list[ReviewedMove], won: bool | None, subject: str, has_gap: bool) -> list[str]:
    """The chance at the start, less what the moves gave up, plus luck, is the outcome."""
    start, given_up = span[0].chance or 0, sum(move.chance_lost or 0 for move in span)
    end = (span[-1].chance or 0) - (span[-1].chance_lost or 0) if won is None else float(won)
    luck = end - start + given_up
    account = f"The chance of {subject} began at {percent(start)}. Moves gave up {100 * given_up:.0f} points in all, "
    cause = "luck, with the weeks that went unseen," if has_gap else "the luck of the draws"
    account += f"and {cause} {'added' if luck >= 0 else 'took'} {abs(100 * luck):.0f}."
    if won is not False or has_gap:
        return [account]
    if max(move.chance or 0 for move in span) < HOPELESS:
        return ["The board was too weak before that began.", account]
    return [
        "The moves lost it, more than the draws." if given_up >= -luck else "The draws lost it, more than the moves.",
        account,
    ]


def _with_place(named: NamedAction | None) -> str:
    return "" if named is None else named.text + (f" ({named.location.text})" if named.location else "")


def _costliest(moves: list[ReviewedMove]) -> list[str]:
    worst = sorted((move for move in moves if move.grade), key=lambda move: -(move.chance_lost or 0))[:COSTLIEST]
    return [
        f"Step {move.step + 1}, {move.milestone}: {move.played} "
        f"gave up {100 * (move.chance_lost or 0):.0f} points of chance. "
        f"Better was {_with_place(move.better)}{f': {move.why}' if move.why else ''}."
        for move in worst
    ] or ["No move gave up more than a few points."]


def _unspent(last: State) -> str:
    held = {"reroll": last.rerolls, "remove": last.removes, "dismissal": last.dismisses}
    held |= {"blueprint": sum(one.left > 0 for one in last.blueprints), "item": len(last.consumables)}
    left = [counted(count, name) for name, count in held.items() if count]
    left += [f"{points(last.gold)} gold"] if last.gold and payout_of(last) else []
    return f"Left unspent: {', '.join(left) or 'nothing'}."


def verdict(moves: list[ReviewedMove], last: State, for_the_run: bool) -> tuple[str, ...]:
    (ending, won), name = _ending(last), milestone_name(last.milestone)
    rated = [move for move in moves if move.chance is not None]
    span = rated if for_the_run else [move for move in rated if move.milestone == name]
    has_gap = bool(span) and any(move.gap and move.step >= span[0].step for move in moves)
    decided = _what_decided(span, won, "winning" if for_the_run else f"clearing {name}", has_gap) if span else []
    suspects = span if won is False and span else rated
    return " ".join([ending, *decided[:-1]]), *decided[-1:], *(_costliest(suspects) if suspects else []), _unspent(last)
