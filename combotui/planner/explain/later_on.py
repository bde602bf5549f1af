"""A weekly delta is of today's board. This plays some weeks, to see whether it fades or grows."""

from collections import Counter
from functools import cache, partial
from statistics import fmean, pstdev

from combotui.formats.advice import Advice, Option, Removal
from combotui.game.action import Action
from combotui.game.board import Board
from combotui.game.moves import play_on_tiles
from combotui.planner.checking import PlanChecker
from combotui.planner.explain.trends import KindIncome, incomes, why_it_changed
from combotui.text.wording import signed

WEEKS = 8
LARGE = 0.05  # of the board's income: a weekly delta, or a change in one
WORK_MS, FEWEST_PLAYS, MOST_PLAYS = 30, 2, 6  # for each move


def _incomes_after(board: Board, action: Action | None, weeks: int, seed: int) -> dict[str, KindIncome]:
    with board.trial():
        board.seed(seed)
        board.set_weeks(2 * WEEKS)
        board.run["plays_on"] = True
        if action:
            play_on_tiles(board, action)
        for _ in range(weeks):
            board.act("week-end")
        return incomes(board)


class _Trials:
    def __init__(self, board: Board, income: float, plays: int) -> None:
        self._large, self._plays = LARGE * income + 1, plays
        self._incomes = cache(partial(_incomes_after, board))

    def _gains(self, action: Action, weeks: int, seed: int) -> Counter[str]:
        """Of each kind's weekly income."""
        gains = Counter[str]()
        for sign, played in (1, action), (-1, None):
            gains.update({label: sign * one.weekly for label, one in self._incomes(played, weeks, seed).items()})
        return gains

    def _cause(self, action: Action, later: list[Counter[str]], fades: bool) -> str:
        now = self._gains(action, 0, 0)
        labels = sorted({label for gains in (now, *later) for label in gains})
        changes = {label: fmean(gains[label] for gains in later) - now[label] for label in labels}
        label = (min if fades else max)(changes, key=changes.__getitem__, default="")
        if not fades:
            return f", mostly through {label}"
        old, new = self._over_the_weeks(action, label)
        how = why_it_changed(old, new) if new.weekly < old.weekly else None
        # Of one that can also run out, a loss that comes whatever is played may not be the cause.
        is_doubtful = old.running_out not in (None, how) and how == why_it_changed(*self._over_the_weeks(None, label))
        return f", as {label} {how}" if how and not is_doubtful else ""

    def _over_the_weeks(self, action: Action | None, label: str) -> tuple[KindIncome, KindIncome]:
        old, new = (self._incomes(action, weeks, 0).get(label, KindIncome()) for weeks in (0, WEEKS))
        return old, new

    def later_on(self, action: Action, weekly: float, for_its_reach: bool) -> str | None:
        """If it is plainly under half as much by then, or twice as much. A loss is owned up to, if it is advised."""
        later = [self._gains(action, WEEKS, seed) for seed in range(self._plays)]
        totals = [gains.total() for gains in later]
        mean, spread = fmean(totals), pstdev(totals)
        fades, grows = mean + spread < min(weekly / 2, 2 * weekly), mean - spread > max(weekly / 2, 2 * weekly)
        if not (fades or grows) or abs(mean - weekly) < self._large / 2:
            return None
        cause = self._cause(action, later, fades) + ", which reach allows for" * bool(for_its_reach and mean <= -0.5)
        return f"with no more cards, its {signed(weekly)}/wk comes to about {signed(mean)} within {WEEKS} weeks{cause}"


def with_later_on(checker: PlanChecker, advice: Advice) -> Advice:
    """For the advised move, and any other that looks large. Not where the board is slow to play."""
    board = checker.board
    plays = min(MOST_PLAYS, int(WORK_MS * board.weeks / WEEKS / checker.play_ms))
    if plays < FEWEST_PLAYS or not checker.simulates:
        return advice
    trials = _Trials(board, advice.week, plays)

    def noted(row: Option | Removal, action: Action, is_advised: bool) -> dict[str, str | None]:
        weekly = row.weekly_delta or 0
        matters = action.tiles and (is_advised or abs(weekly) > 2 * LARGE * advice.week + 1)
        if not matters or checker.cancelled():
            return {"later_on": None}
        return {"later_on": trials.later_on(action, weekly, is_advised and advice.forecast.pace is not None)}

    options = list(advice.options)
    for place, option in enumerate(options):
        kind, index = advice.source(place)
        # An imprint's figures are those of a blueprint that is still to be placed.
        if kind in ("place", "blueprint") or (kind == "use" and not board.inventory.items[option.tag].imprints):
            action = Action(kind, option.tag, option.tiles, index)
            options[place] = option.model_copy(update=noted(option, action, place == advice.advised))
    if removal := advice.removal:
        action = Action("remove", removal.tag, ((removal.x, removal.y),))
        removal = removal.model_copy(update=noted(removal, action, removal.advised))
    board.survey()  # later estimates go by the last one
    return advice.with_options(options).model_copy(update={"removal": removal})
