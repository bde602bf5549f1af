"""What a warehouse pays: once more for everything scored in its range, if some countdown wakes it."""

from combotui.game._estimates.later_changes import book_countdown
from combotui.game._estimates.ledger import book, weight
from combotui.game._estimates.upstream import countdown_rate, countdowns_behind, repeats
from combotui.game._kernels import layout as L
from combotui.game._kernels.areas import own_area, scan
from combotui.game._kernels.compiling.jit import kernel
from combotui.game._kernels.layout import Task, World
from combotui.game._kernels.payout import payout
from combotui.game._kernels.stats import period, weeks_to_fire
from combotui.game._kernels.targets import hears


@kernel
def last_payment(w: World, t: int, at: int) -> tuple[int, float]:
    """The last week in which a warehouse may be woken, and the factor on what it holds by then."""
    horizon, wakes = 0, 0.0
    for i in range(at, countdowns_behind(w, t, at)):
        countdown = w.scratch.spots[i]
        first, step = max(1, weeks_to_fire(w, countdown)), period(w, countdown, w.board.tiles[countdown].kind)
        if first <= w.run.weeks:
            later = (w.run.weeks - first) // step if repeats(w, countdown) else 0
            horizon, wakes = max(horizon, first + later * step), wakes + w.scratch.odds[i] * (1 + later)
    return horizon, (min(1.0, wakes) if w.rules.assumed.warehouse_empties else wakes) * w.board.tiles[t].mult


@kernel
def book_warehouse(w: World, t: int, at: int) -> None:
    """What the warehouse on t holds, and what countdowns will put into it."""
    tile, recurring, weeks = w.board.tiles[t], False, w.run.weeks
    for i in range(at, countdowns_behind(w, t, at)):
        recurring |= repeats(w, w.scratch.spots[i])
    w.run.weeks, factor = last_payment(w, t, at)
    book(w, w.run.weeks, factor * tile.stored)
    end = own_area(w, t, w.rules.effects[w.rules.kinds[tile.kind].listen].area, L.ACTORS, at)
    for j in range(at, end if recurring or factor != 0 else at):
        s = w.scratch.spots[j]
        points = payout(w, s, w.board.tiles[s].kind, end) if w.board.tiles[s].kind != tile.kind else 0.0
        for i in range(end, countdowns_behind(w, s, end) if points != 0 else end):
            countdown, paid = w.scratch.spots[i], points * w.scratch.odds[i]
            book_countdown(w, countdown, 1, 1.0, paid * factor)
            w.scratch.sum.weekly += recurring * paid * countdown_rate(w, countdown) * tile.mult
    w.run.weeks = weeks


@kernel
def book_storing(w: World, task: Task, points: float, at: int) -> None:
    """What warehouses pay later for points that are scored at once, on building or removing."""
    scorer, end = w.board.tiles[task.tile], scan(w, task.tile, L.FAR_SIGHTED, L.MAX_SIDE, at)
    for i in range(at, end):
        t = w.scratch.spots[i]
        rules = w.rules.kinds[w.board.tiles[t].kind]
        if rules.per == L.PER_STORED and rules.listen != L.NONE:
            if hears(w, t, L.SCORED, task.tile, scorer.kind, scorer.categories):
                week, factor = last_payment(w, t, end)
                book(w, week, factor * points * weight(task, 0))
