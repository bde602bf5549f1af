"""The simulator: plays a turn event by event, in the game's order, from a seeded generator."""

from combotui.formats import _verbs as V
from combotui.game import assumptions
from combotui.game._kernels import layout as L
from combotui.game._kernels.areas import scan, within_reach
from combotui.game._kernels.compiling.jit import kernel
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
from combotui.game._simulation.dice import uniform

# Only a table that makes buildings breed at once could pass this.
MAX_FIRINGS = 1_000_000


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
            w.scratch.spots[start], w.scratch.spots[start + lot] = w.scratch.spots[start + lot], w.scratch.spots[start]
            start += 1
    return start


@kernel
def queue(w: World, t: int, cause: int, waker: int) -> None:
    """The queue is a stack: whatever a firing sets off runs before anything that was already waiting."""
    if w.scratch.top < L.MAX_TASKS and w.board.tiles[t].kind != L.NONE:
        task = w.scratch.tasks[w.scratch.top]
        task.tile, task.kind, task.cause, task.waker = t, w.board.tiles[t].kind, cause, waker
        w.scratch.top += 1


@kernel
def broadcast(w: World, t: int, event: int, kind: int, points: float, at: int) -> None:
    categories = w.board.tiles[t].categories if w.board.tiles[t].kind == kind else w.rules.kinds[kind].categories
    for i in range(at, within_reach(w, t, listeners_for(event), 0, at)):
        listener = w.scratch.spots[i]
        if hears(w, listener, event, t, kind, categories):
            rules = w.rules.kinds[w.board.tiles[listener].kind]
            if rules.per == L.PER_STORED:
                save(w, listener)
                w.board.tiles[listener].stored += points
            elif w.rules.effects[rules.listen].chance >= 1 or uniform(w) < w.rules.effects[rules.listen].chance:
                queue(w, listener, L.ON_EVENT, t)


@kernel
def score(w: World, t: int, points: float, at: int) -> None:
    if points != 0:
        w.scratch.points += points
        broadcast(w, t, L.SCORED, w.board.tiles[t].kind, points, at)


@kernel
def turn_into(w: World, t: int, kind: int, at: int) -> None:
    transform(w, t, kind, at)
    broadcast(w, t, L.TRANSFORMED, kind, 0.0, at)
    if w.rules.kinds[kind].triggers & L.ON_RIPENED:
        queue(w, t, L.ON_RIPENED, L.NONE)


@kernel
def spawn(w: World, t: int, effect: Effect) -> None:
    choices = products(w, t, effect, 0)
    if choices == 0:
        return
    product = w.scratch.spots[int(uniform(w) * choices) if choices > 1 else 0]
    end = choose(w, t, effect, 0, vacancies(w, t, effect, product, 0))
    for i in range(end):
        put(w, w.scratch.spots[i], product, 0.0, 0, 0, end)
        broadcast(w, w.scratch.spots[i], L.BUILT, product, 0.0, end)


@kernel
def collect(w: World, t: int, effect: Effect) -> None:
    amount = yield_of(w, t, effect, 0)
    if amount > 0 and effect.stat != L.NO_STAT:
        w.run.gold += amount * (effect.stat == L.GOLD)
        w.run.rerolls += amount * (effect.stat == L.REROLLS)
        w.run.removes += amount * (effect.stat == L.REMOVES)
        broadcast(w, t, event_of(effect.stat), w.board.tiles[t].kind, 0.0, 0)


@kernel
def pick_targets(w: World, t: int, effect: Effect, waker: int) -> int:
    return choose(w, t, effect, 0, targets(w, t, effect, waker, 0))


@kernel
def act(w: World, t: int, effect: Effect, waker: int) -> None:
    """One branch for each verb that a trigger can set off."""
    tile, picked = w.board.tiles[t], w.scratch.spots
    if effect.action == V.SCORE:
        score(w, t, payout(w, t, tile.kind, 0), 0)
        if assumptions.WAREHOUSE_EMPTIES:
            tile.stored = 0.0
    elif effect.action == V.WAKE:
        end = pick_targets(w, t, effect, waker)
        for i in range(end):
            queue(w, picked[i], L.ON_WOKEN, t)
        if end:
            score(w, t, rounded(effect.amount * tile.mult), 0)
    elif effect.action == V.CONSUME:
        for i in range(pick_targets(w, t, effect, waker)):
            queue(w, picked[i], L.ON_REMOVED, t)
    elif effect.action == V.CONVERT or effect.action == V.HARVEST:
        end = pick_targets(w, t, effect, waker)
        for i in range(end):
            turn_into(w, picked[i], converted(w, effect, w.board.tiles[picked[i]].kind), end)
    elif effect.action == V.GROW:
        end = pick_targets(w, t, effect, waker)
        for i in range(end):
            improve(w, picked[i], L.MULT, effect.amount, end)
    elif effect.action == V.SPAWN:
        spawn(w, t, effect)
    elif effect.action == V.YIELD:
        collect(w, t, effect)
    elif effect.action == V.WIDEN:
        improve(w, t, L.RANGE, effect.amount, 0)
    elif effect.action == V.HASTEN:
        tile.countdown -= tile.countdown > 1
    elif effect.action == V.BECOME and effect.into != L.NONE:
        turn_into(w, t, effect.into, 0)
    elif effect.action == V.BECOME:
        queue(w, t, L.ON_REMOVED, L.NONE)
    else:
        raise NotImplementedError("the simulator has no branch for this kind of effect")


@kernel
def fire(w: World, t: int, cause: int, waker: int) -> None:
    tile, kind = w.board.tiles[t], w.board.tiles[t].kind
    rules = w.rules.kinds[kind]
    if not is_served(w, t, kind, 0):
        return
    save(w, t)
    if tile.fired_in != w.run.clock:
        tile.fired_in, tile.fired = w.run.clock, 0
    idle = cause == L.ON_WEEK and tile.raw == 0
    if tile.fired >= rules.cap and cause != L.ON_REMOVED:
        return
    if not idle:
        tile.fired += 1
        broadcast(w, t, L.FIRED, kind, 0.0, 0)
    if cause == L.ON_WOKEN and assumptions.WAKING_RESETS_COUNTER:
        tile.countdown = period(w, t, kind)
    for e in range(rules.first, rules.end):
        if w.rules.effects[e].on & cause and tile.kind == kind:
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
        if cause == L.ON_WOKEN or w.rules.kinds[kind].triggers & cause:
            fire(w, t, cause, task.waker)
        if cause == L.ON_REMOVED and w.board.tiles[t].kind != L.NONE:
            broadcast(w, t, L.REMOVED, kind, 0.0, 0)
            clear(w, t, 0)
    w.scratch.top = 0
    w.scratch.epoch += 1


@kernel
def play_card(w: World, t: int, card: Card) -> float:
    """Builds a card and returns the points that it sets off at once."""
    w.scratch.points = 0.0
    put_card(w, t, card)
    if not w.rules.simple:
        broadcast(w, t, L.BUILT, w.rules.kinds[card.kind].placed_as, 0.0, 0)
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
    """Runs every counter down, and lists in `w.scratch.due` the buildings that have a turn, in a random order."""
    due = 0
    for i in range(scan(w, 0, L.ACTORS, L.MAX_SIDE, 0)):
        t = w.scratch.spots[i]
        tile = w.board.tiles[t]
        triggers = w.rules.kinds[tile.kind].triggers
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
            w.scratch.due[due], w.scratch.due_kind[due] = w.scratch.due[other], w.scratch.due_kind[other]
            w.scratch.due[other], w.scratch.due_kind[other] = t, tile.kind if ready else ~tile.kind
            due += 1
    return due


@kernel
def play_week_end(w: World) -> float:
    """Returns the week's points. Older buildings go before new ones, then by priority, ties at random."""
    w.scratch.points = 0.0
    due, turn = tick(w), 0
    while turn < 2000:
        next_turn = 2000
        for i in range(due):
            t, on_countdown = w.scratch.due[i], w.scratch.due_kind[i] >= 0
            kind = w.scratch.due_kind[i] if on_countdown else ~w.scratch.due_kind[i]
            if w.board.tiles[t].kind != kind:
                continue
            place = w.rules.kinds[kind].priority + 1000 * (w.board.tiles[t].born == w.run.clock)
            if place == turn:
                queue(w, t, L.ON_WEEK, L.NONE)
                if on_countdown:
                    queue(w, t, L.ON_COUNTDOWN, L.NONE)
                run_queue(w)
            elif place > turn:
                next_turn = min(next_turn, place)
        turn = next_turn
    points: float = w.scratch.points * enchantment(w, 1)
    w.run.enchant = enchantment(w, 2)
    return points
