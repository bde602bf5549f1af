"""The simulator: plays a turn event by event, in the game's order, from a seeded generator."""

import numpy as np

from combotui.game import assumptions
from combotui.game._kernels import layout as L
from combotui.game._kernels.areas import scan, within_reach
from combotui.game._kernels.compiling.jit import entry, kernel
from combotui.game._kernels.edits import clear, improve, put, put_card, transform
from combotui.game._kernels.layout import Card, Effect, World
from combotui.game._kernels.payout import enchantment, payout, rounded
from combotui.game._kernels.stats import period, weeks_to_fire
from combotui.game._kernels.targets import (
    converted,
    event_of,
    hears,
    is_served,
    listeners_for,
    lots,
    picks,
    products,
    targets,
    vacancies,
    yield_of,
)
from combotui.game._kernels.undo import save

# Only a table that makes buildings breed at once could pass this.
MAX_FIRINGS = 1_000_000


@kernel
def uniform(w: World) -> float:
    """SplitMix64, scaled to [0, 1)."""
    w.random += np.uint64(0x9E3779B97F4A7C15)
    bits = (w.random ^ (w.random >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@kernel
def choose(w: World, t: int, effect: Effect, start: int, end: int) -> int:
    """Moves the effect's picks, drawn without replacement, to the front of the list, and returns their end."""
    if effect.chance < 1 and uniform(w) >= effect.chance:
        return start
    among = lots(effect, end - start)
    wanted = picks(w, t, effect, among)
    if wanted >= among:
        return end
    for _ in range(wanted):
        lot = int(uniform(w) * among)
        among -= 1
        if lot < end - start:
            w.spots[start], w.spots[start + lot] = w.spots[start + lot], w.spots[start]
            start += 1
    return start


@kernel
def queue(w: World, t: int, cause: int, waker: int) -> None:
    """The queue is a stack: whatever a firing sets off runs before anything that was already waiting."""
    if w.top < L.MAX_TASKS and w.tiles[t].kind != L.NONE:
        task = w.tasks[w.top]
        task.tile, task.kind, task.cause, task.waker = t, w.tiles[t].kind, cause, waker
        w.top += 1


@kernel
def broadcast(w: World, t: int, event: int, kind: int, points: float, at: int) -> None:
    categories = w.tiles[t].categories if w.tiles[t].kind == kind else w.kinds[kind].categories
    for i in range(at, within_reach(w, t, listeners_for(event), 0, at)):
        listener = w.spots[i]
        if hears(w, listener, event, t, kind, categories):
            rules = w.kinds[w.tiles[listener].kind]
            if rules.per == L.PER_STORED:
                save(w, listener)
                w.tiles[listener].stored += points
            elif w.effects[rules.listen].chance >= 1 or uniform(w) < w.effects[rules.listen].chance:
                queue(w, listener, L.ON_EVENT, t)


@kernel
def score(w: World, t: int, points: float, at: int) -> None:
    if points != 0:
        w.points += points
        broadcast(w, t, L.SCORED, w.tiles[t].kind, points, at)


@kernel
def turn_into(w: World, t: int, kind: int, at: int) -> None:
    transform(w, t, kind, at)
    broadcast(w, t, L.TRANSFORMED, kind, 0.0, at)
    if w.kinds[kind].triggers & L.ON_RIPENED:
        queue(w, t, L.ON_RIPENED, L.NONE)


@kernel
def spawn(w: World, t: int, effect: Effect) -> None:
    choices = products(w, t, effect, 0)
    if choices == 0:
        return
    product = w.spots[int(uniform(w) * choices) if choices > 1 else 0]
    end = choose(w, t, effect, 0, vacancies(w, t, effect, product, 0))
    for i in range(end):
        put(w, w.spots[i], product, 0.0, 0, 0, end)
        broadcast(w, w.spots[i], L.BUILT, product, 0.0, end)


@kernel
def collect(w: World, t: int, effect: Effect) -> None:
    amount = yield_of(w, t, effect, 0)
    if amount > 0 and effect.stat != L.NO_STAT:
        w.gold += amount * (effect.stat == L.GOLD)
        w.rerolls += amount * (effect.stat == L.REROLLS)
        w.removes += amount * (effect.stat == L.REMOVES)
        broadcast(w, t, event_of(effect.stat), w.tiles[t].kind, 0.0, 0)


@kernel
def act_on_targets(w: World, t: int, effect: Effect, waker: int) -> None:
    end = choose(w, t, effect, 0, targets(w, t, effect, waker, 0))
    for i in range(end):
        u = w.spots[i]
        if effect.action == L.WAKE:
            queue(w, u, L.ON_WOKEN, t)
        elif effect.action == L.CONSUME:
            queue(w, u, L.ON_REMOVED, t)
        elif effect.action == L.GROW:
            improve(w, u, L.MULT, effect.amount, end)
        else:
            turn_into(w, u, converted(w, effect, w.tiles[u].kind), end)
    if effect.action == L.WAKE and end:
        score(w, t, rounded(effect.amount * w.tiles[t].mult), 0)


@kernel
def act(w: World, t: int, effect: Effect, waker: int) -> None:
    tile = w.tiles[t]
    if effect.action == L.SCORE:
        score(w, t, payout(w, t, tile.kind, 0), 0)
        if assumptions.WAREHOUSE_EMPTIES:
            tile.stored = 0.0
    elif effect.action == L.SPAWN:
        spawn(w, t, effect)
    elif effect.action == L.YIELD:
        collect(w, t, effect)
    elif effect.action == L.WIDEN:
        improve(w, t, L.RANGE, effect.amount, 0)
    elif effect.action == L.HASTEN:
        tile.countdown -= tile.countdown > 1
    elif effect.action != L.BECOME:
        act_on_targets(w, t, effect, waker)
    elif effect.into != L.NONE:
        turn_into(w, t, effect.into, 0)
    else:
        queue(w, t, L.ON_REMOVED, L.NONE)


@kernel
def fire(w: World, t: int, cause: int, waker: int) -> None:
    tile, kind = w.tiles[t], w.tiles[t].kind
    rules = w.kinds[kind]
    if not is_served(w, t, kind, 0):
        return
    save(w, t)
    if tile.fired_in != w.clock:
        tile.fired_in, tile.fired = w.clock, 0
    idle = cause == L.ON_WEEK and tile.raw == 0
    if tile.fired >= rules.cap and cause != L.ON_REMOVED:
        return
    if not idle:
        tile.fired += 1
        broadcast(w, t, L.FIRED, kind, 0.0, 0)
    if cause == L.ON_WOKEN and assumptions.WAKING_RESETS_COUNTER:
        tile.countdown = period(w, t, kind)
    for e in range(rules.first, rules.end):
        if w.effects[e].on & cause and tile.kind == kind:
            act(w, t, w.effects[e], waker)


@kernel
def run_queue(w: World) -> None:
    for _ in range(MAX_FIRINGS):
        if w.top == 0:
            break
        w.top -= 1
        task = w.tasks[w.top]
        t, kind, cause = task.tile, task.kind, task.cause
        if w.tiles[t].kind != kind:
            continue
        if cause == L.ON_WOKEN or w.kinds[kind].triggers & cause:
            fire(w, t, cause, task.waker)
        if cause == L.ON_REMOVED and w.tiles[t].kind != L.NONE:
            broadcast(w, t, L.REMOVED, kind, 0.0, 0)
            clear(w, t, 0)
    w.top = 0
    w.epoch += 1


@entry
def play_card(w: World, t: int, card: Card) -> float:
    """Builds a card and returns the points that it sets off at once."""
    w.points = 0.0
    put_card(w, t, card)
    if not w.simple:
        broadcast(w, t, L.BUILT, w.kinds[card.kind].placed_as, 0.0, 0)
        queue(w, t, L.ON_BUILT, L.NONE)
    run_queue(w)
    return float(w.points * enchantment(w, 0))


@entry
def play_removal(w: World, t: int) -> float:
    w.points = 0.0
    queue(w, t, L.ON_REMOVED, L.NONE)
    run_queue(w)
    return float(w.points * enchantment(w, 0))


@kernel
def tick(w: World) -> int:
    """Runs every counter down, and lists in `w.due` the buildings that have a turn, in a random order."""
    due = 0
    for i in range(scan(w, 0, L.ACTORS, L.MAX_SIDE, 0)):
        t = w.spots[i]
        tile = w.tiles[t]
        triggers = w.kinds[tile.kind].triggers
        ready = False
        if triggers & L.ON_COUNTDOWN:
            save(w, t)
            weeks = period(w, t, tile.kind)
            if weeks_to_fire(w, t) or not tile.countdown:
                tile.countdown = weeks_to_fire(w, t) or 1 + int(uniform(w) * weeks)
            ready = tile.countdown == 1
            tile.countdown = weeks if ready else tile.countdown - 1
        if ready or triggers & L.ON_WEEK:
            other = int(uniform(w) * (due + 1))
            w.due[due], w.due_kind[due] = w.due[other], w.due_kind[other]
            w.due[other], w.due_kind[other] = t, tile.kind if ready else ~tile.kind
            due += 1
    return due


@entry
def play_week_end(w: World) -> float:
    """Ends the week and returns its points. Older buildings go before new ones, then by priority, ties at random."""
    w.points = 0.0
    due, turn = tick(w), 0
    while turn < 2000:
        next_turn = 2000
        for i in range(due):
            t, on_countdown = w.due[i], w.due_kind[i] >= 0
            kind = w.due_kind[i] if on_countdown else ~w.due_kind[i]
            if w.tiles[t].kind != kind:
                continue
            place = w.kinds[kind].priority + 1000 * (w.tiles[t].born == w.clock)
            if place == turn:
                queue(w, t, L.ON_WEEK, L.NONE)
                if on_countdown:
                    queue(w, t, L.ON_COUNTDOWN, L.NONE)
                run_queue(w)
            elif place > turn:
                next_turn = min(next_turn, place)
        turn = next_turn
    points: float = w.points * enchantment(w, 1)
    w.enchant = enchantment(w, 2)
    w.weeks = max(0, w.weeks - 1)
    w.clock += 1
    w.epoch += 1
    return points
