"""Counts who pays what over some weeks, and how much of what is given would come again in later ones."""

from combotui.engine.world import layout as L
from combotui.engine.world.layout import Task, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel


@kernel
def add_to_tally(w: World, source: int, stat: int, amount: float, times: float) -> None:
    """`tally_places` is never cleared, so a place counts only if the tally there agrees."""
    scratch = w.scratch
    found = scratch.tallies[scratch.tally_places[source, stat]]
    if scratch.tally_places[source, stat] >= scratch.tally_count or found.source != source or found.stat != stat:
        if scratch.tally_count == L.MAX_TALLIES:
            return
        found, scratch.tally_places[source, stat] = scratch.tallies[scratch.tally_count], scratch.tally_count
        found.source, found.stat, found.amount, found.times, found.set_off_by = source, stat, 0.0, 0.0, L.NONE
        scratch.tally_count += 1
    found.amount += amount * times
    found.times += times
    if scratch.in_turn != L.NONE and scratch.in_turn != source:
        found.set_off_by = scratch.in_turn


@kernel
def source_of(task: Task) -> int:
    return int(task.kind if task.item == L.NO_ITEM else L.MAX_KINDS + task.item)


@kernel
def note_event(w: World, event: int, kind: int) -> None:
    """Whatever is queued from here on comes of that piece's arrival or removal."""
    if event & (L.BUILT | L.REMOVED):
        w.scratch.comes_of = kind
        w.scratch.turnover[kind] |= event


@kernel
def uses_something_up(w: World, task: Task) -> bool:
    """It takes a piece that nothing replaces, a free tile that nothing clears, or a crop that nothing harvests."""
    if task.cause == L.ON_RIPENED:
        return bool(w.board.members[L.DOES + V.HARVEST] == 0)
    return bool(w.scratch.comes_of != L.NONE and w.scratch.turnover[w.scratch.comes_of] != L.BUILT | L.REMOVED)


@kernel
def tally_points(w: World, task: Task, points: float) -> None:
    add_to_tally(w, source_of(task), L.POINTS, points, w.scratch.recurs)


@kernel
def tally_gift(w: World, task: Task, stat: int, amount: float) -> None:
    """As often as it would come in the long run."""
    times = 0.0 if uses_something_up(w, task) else w.scratch.recurs
    w.scratch.given[stat] += amount
    w.scratch.lasting[stat] += amount * times
    add_to_tally(w, source_of(task), stat, amount, times)


@kernel
def note_turn(w: World, kind: int, period: int) -> None:
    """Of a building or, with NONE, an item. Where its countdown happens to stand must not count for good."""
    weeks, to_come = w.scratch.tally_weeks, w.run.weeks - 1
    w.scratch.in_turn, w.scratch.recurs = kind, 1.0
    if 1 < period <= weeks and 0 <= to_come < weeks:
        w.scratch.recurs = weeks / period / (1 + to_come // period + (weeks - 1 - to_come) // period)


@kernel
def count_source(w: World, source: int, first: int, end: int) -> None:
    add_to_tally(w, source, L.NUMBER, 1.0, 1.0)
    for e in range(first, end):
        if w.rules.effects[e].verb == V.SPAWN and w.rules.effects[e].into >= 0:
            w.scratch.turnover[w.rules.effects[e].into] = L.BUILT


@kernel
def start_tally(w: World) -> None:
    """For the weeks that are left, with the number of each building and item that can fire."""
    scratch = w.scratch
    scratch.tally_weeks, scratch.tally_count, scratch.comes_of = w.run.weeks, 0, L.NONE
    for stat in range(L.A_VOTE + 1):
        scratch.given[stat] = scratch.lasting[stat] = 0.0
    for kind in range(w.rules.kind_count):
        scratch.turnover[kind], scratch.rates_before[kind] = 0, scratch.rates[kind]
    for t in range(w.board.size):
        kind = w.board.tiles[t].kind
        if kind != L.NONE and w.rules.kinds[kind].triggers:
            count_source(w, kind, w.rules.kinds[kind].first, w.rules.kinds[kind].end)
    for slot in range(w.run.held_count):
        item = w.rules.items[w.run.held[slot].kind]
        if item.triggers & (L.ON_EVENT | L.ON_COUNTDOWN):
            count_source(w, L.MAX_KINDS + w.run.held[slot].kind, item.first, item.end)


@kernel
def tally_growth(w: World) -> None:
    for kind in range(w.rules.kind_count):
        if abs(w.scratch.rates[kind] - w.scratch.rates_before[kind]) > 1e-6:
            add_to_tally(w, kind, L.GROWTH, w.scratch.rates[kind] - w.scratch.rates_before[kind], 1.0)


@kernel
def lasting_share(w: World, stat: int) -> float:
    return float(w.scratch.lasting[stat] / w.scratch.given[stat] if w.scratch.given[stat] else 1.0)
