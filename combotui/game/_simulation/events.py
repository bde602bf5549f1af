"""The simulator: plays a turn event by event, in the game's order, from a seeded generator."""

from combotui.game._kernels import layout as L
from combotui.game._kernels.areas import scan
from combotui.game._kernels.compiling.jit import kernel
from combotui.game._kernels.edits import put_card
from combotui.game._kernels.layout import Card, World
from combotui.game._kernels.payout import enchantment
from combotui.game._kernels.stats import period, weeks_to_fire
from combotui.game._kernels.targets import (
    is_served,
)
from combotui.game._kernels.undo import save
from combotui.game._simulation.dice import roll
from combotui.game._simulation.effects import act, arrive, broadcast, comes_off, queue, take_away

# Only a table that makes buildings breed at once could pass this.
MAX_FIRINGS = 1_000_000
TASK_WORK = 8


@kernel
def fire(w: World, t: int, cause: int, waker: int) -> None:
    tile, kind = w.board.tiles[t], w.board.tiles[t].kind
    rules = w.rules.kinds[kind]
    if not is_served(w, t, kind, 0):
        return
    save(w, t)
    if tile.fired_in != w.run.clock:
        tile.fired_in, tile.fired = w.run.clock, 0
    w.scratch.firing += tile.fired << 4
    idle = cause == L.ON_WEEK and tile.raw == 0
    if tile.fired >= rules.cap and cause != L.ON_REMOVED:
        return
    if not idle:
        tile.fired += 1
        broadcast(w, t, L.FIRED, kind, 0.0, 0)
    if cause == L.ON_WOKEN and w.rules.assumed.waking_resets_counter:
        tile.countdown = period(w, t, kind)
    for e in range(rules.first, rules.end):
        w.scratch.firing += 1
        if w.rules.effects[e].on & cause and tile.kind == kind and comes_off(w, w.rules.effects[e]):
            act(w, t, w.rules.effects[e], waker)


@kernel
def run_queue(w: World) -> None:
    for _ in range(MAX_FIRINGS):
        if w.scratch.top == 0:
            break
        w.scratch.top -= 1
        task = w.scratch.tasks[w.scratch.top]
        t, kind, cause = task.tile, task.kind, task.cause
        if w.board.tiles[t].kind != kind:
            continue
        w.scratch.work += TASK_WORK
        w.scratch.firing = (t << 8 | cause) << 12  # the piece's firings so far, and then the effect, go below
        if cause == L.ON_WOKEN or w.rules.kinds[kind].triggers & cause:
            fire(w, t, cause, task.waker)
        if cause == L.ON_REMOVED and w.board.tiles[t].kind != L.NONE:
            take_away(w, t, 0)
    w.scratch.top = 0


@kernel
def play_card(w: World, t: int, card: Card) -> float:
    """Builds a card and returns the points that it sets off at once."""
    kind = w.rules.kinds[card.kind].placed_as
    w.scratch.points, w.scratch.firing, stacking = 0.0, ~t, w.board.tiles[t].kind == kind
    put_card(w, t, card)
    if not w.rules.simple and not stacking:
        arrive(w, t, kind, 0)
        queue(w, t, L.ON_BUILT, L.NONE)
    run_queue(w)
    return float(w.scratch.points * enchantment(w, 0))


@kernel
def play_removal(w: World, t: int) -> float:
    w.scratch.points = 0.0
    queue(w, t, L.ON_REMOVED, L.NONE)
    run_queue(w)
    return float(w.scratch.points * enchantment(w, 0))


@kernel
def tick(w: World) -> int:
    """Runs every counter down, and lists the buildings that have a turn: older before new, then by priority, ties at
    random. One whose counter is not due is listed with the complement of its kind."""
    count, due, kinds, places = 0, w.scratch.due, w.scratch.due_kind, w.scratch.odds
    for i in range(scan(w, 0, L.ACTORS, L.MAX_SIDE, 0)):
        t = w.scratch.spots[i]
        tile = w.board.tiles[t]
        rules, ready = w.rules.kinds[tile.kind], False
        if rules.triggers & L.ON_COUNTDOWN:
            save(w, t)
            weeks = period(w, t, tile.kind)
            if weeks_to_fire(w, t) or not tile.countdown:
                tile.countdown = weeks_to_fire(w, t) or 1 + int(roll(w, t, L.MAX_TILES) * weeks)
            ready = tile.countdown == 1
            tile.countdown = weeks if ready else tile.countdown - 1
        if ready or rules.triggers & L.ON_WEEK:
            place, slot = rules.priority + 1000 * (tile.born == w.run.clock) + roll(w, t, L.MAX_TILES + 1), count
            while slot and places[slot - 1] > place:
                due[slot], kinds[slot], places[slot] = due[slot - 1], kinds[slot - 1], places[slot - 1]
                slot -= 1
            due[slot], kinds[slot], places[slot] = t, tile.kind if ready else ~tile.kind, place
            w.scratch.work += TASK_WORK + (count - slot) // 4
            count += 1
    return count


@kernel
def play_week_end(w: World) -> float:
    """Returns the week's points."""
    w.scratch.points = 0.0
    for i in range(tick(w)):
        t, on_countdown = w.scratch.due[i], w.scratch.due_kind[i] >= 0
        if w.board.tiles[t].kind == (w.scratch.due_kind[i] if on_countdown else ~w.scratch.due_kind[i]):
            queue(w, t, L.ON_WEEK, L.NONE)
            if on_countdown:
                queue(w, t, L.ON_COUNTDOWN, L.NONE)
            run_queue(w)
    points: float = w.scratch.points * enchantment(w, 1)
    w.run.enchant = enchantment(w, 2)
    return points
