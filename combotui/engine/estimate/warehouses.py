"""What a warehouse pays: once more for everything scored in its range, when some countdown wakes it.

That is booked with the firing that scores it, so it holds however the firing comes about.
"""

from combotui.engine.estimate.later_changes import acts_after
from combotui.engine.estimate.ledger import book, weight
from combotui.engine.estimate.upstream import countdowns_behind, repeats
from combotui.engine.rules.payout import payout
from combotui.engine.rules.stats import period, weeks_to_fire
from combotui.engine.rules.targets import hears
from combotui.engine.world import layout as L
from combotui.engine.world.areas import own_area, scan
from combotui.engine.world.layout import Task, World
from combotui.jit.decorators import inlined, kernel


@inlined
def is_warehouse(w: World, t: int) -> bool:
    kind = w.board.tiles[t].kind
    return bool(kind != L.NONE and w.rules.kinds[kind].per == L.PER_STORED and w.rules.kinds[kind].listen != L.NONE)


@kernel
def firings_in(w: World, t: int, week: int) -> float:
    """Of the countdown on t. An unknown counter fires a little in each week."""
    first, step = weeks_to_fire(w, t), period(w, t, w.rules.kinds[w.board.tiles[t].kind].ripe)
    if first == 0:
        return 1 / step if week > 0 and (week <= step or repeats(w, t)) else 0.0
    return 1.0 if week == first or (week > first and (week - first) % step == 0 and repeats(w, t)) else 0.0


@kernel
def book_store(w: World, t: int, task: Task, points: float, at: int) -> None:
    """What the warehouse on t pays for the points of each of the task's firings."""
    end, mult, held, recurring = countdowns_behind(w, t, at), w.board.tiles[t].mult, 0.0, False
    for i in range(at, end):
        recurring |= repeats(w, w.scratch.spots[i])
    w.scratch.sum.weekly += recurring * points * task.share * task.rate * mult
    for week in range(task.first, w.run.weeks + 1 if end > at else 0):
        wakes = later_wakes = 0.0
        for i in range(at, end):
            firings = w.scratch.odds[i] * firings_in(w, w.scratch.spots[i], week)
            wakes += firings
            later_wakes += firings * acts_after(w, w.scratch.spots[i], w.scratch.source, week)
        new = points * weight(task, week) if week <= task.last and (week - task.first) % task.step == 0 else 0.0
        if w.rules.assumed.warehouse_empties:
            paid = held * min(1.0, wakes) + new * min(1.0, later_wakes)
            held -= paid
        else:
            paid = held * wakes + new * later_wakes
        held += new
        book(w, week, paid * mult)


@kernel
def book_storing(w: World, task: Task, points: float, at: int) -> None:
    """What warehouses pay later for the points that each of the task's firings scores."""
    categories, end = w.board.tiles[task.tile].categories, scan(w, task.tile, L.MAP_WATCHERS, L.MAX_SIDE, at)
    for i in range(at, end):
        t = w.scratch.spots[i]
        if is_warehouse(w, t) and hears(w, t, L.SCORED, task.tile, task.kind, categories):
            book_store(w, t, task, points, end)


@kernel
def sketch_warehouse(w: World, t: int) -> None:
    """Adds to the gain what a new warehouse would store, by how often those in its range fired in the last survey."""
    wakes = 0.0
    for i in range(countdowns_behind(w, t, 0)):
        wakes += w.scratch.odds[i]
    end = own_area(w, t, w.rules.effects[w.rules.kinds[w.board.tiles[t].kind].listen].area, L.ACTORS, 0)
    for i in range(end if wakes else 0):
        s = w.scratch.spots[i]
        points = min(1.0, wakes) * payout(w, s, w.rules.kinds[w.board.tiles[s].kind].ripe, end)
        w.scratch.gain.weekly += points * w.scratch.standing[s].rate
        w.scratch.gain.value += points * w.scratch.standing[s].firings
