"""What each kind of effect does in the simulator, and who hears of it."""

from combotui.engine.rules.edits import clear, improve, put, transform
from combotui.engine.rules.payout import payout, rounded
from combotui.engine.rules.targets import (
    converted,
    event_of,
    feeding_on,
    hears,
    is_resource,
    listeners_for,
    lots,
    matches,
    picks,
    products,
    targets,
    vacancies,
    yield_of,
)
from combotui.engine.simulate.dice import roll
from combotui.engine.simulate.gifts import earn, give
from combotui.engine.simulate.listeners import tell_items
from combotui.engine.world import layout as L
from combotui.engine.world.areas import area_tiles, reaches, within_reach
from combotui.engine.world.layout import Effect, World
from combotui.engine.world.undo import save
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel

# What a firing rolls for, besides a tile.
CHANCE, PRODUCT, MISSED_TILE = -1, -2, -3


@kernel
def comes_off(w: World, effect: Effect) -> bool:
    return bool(effect.chance >= 1 or roll(w, w.scratch.firing, CHANCE) < effect.chance)


@kernel
def choose(w: World, t: int, effect: Effect, end: int) -> int:
    """Moves the effect's picks to the front of the list, and returns their end. The tiles that roll lowest win."""
    among, picked, tiles, rolls = lots(effect, end), 0, w.scratch.spots, w.scratch.odds
    wanted = picks(w, t, effect, among)
    if wanted >= among:
        return end
    for i in range(among):
        if i >= end:
            tiles[i] = MISSED_TILE - i
        rolls[i] = roll(w, w.scratch.firing, tiles[i])
    for _ in range(wanted):
        lowest = picked
        for i in range(picked, among):
            lowest = i if rolls[i] < rolls[lowest] else lowest
        tile, tiles[lowest], rolls[lowest] = tiles[lowest], tiles[picked], rolls[picked]
        tiles[picked], rolls[picked] = tile, 1.0
        picked += tile >= 0
    w.scratch.work += among * wanted // 4
    return picked


@kernel
def queue(w: World, t: int, cause: int, waker: int) -> None:
    """The queue is a stack: whatever a firing sets off runs before anything that was already waiting."""
    if w.scratch.top < L.MAX_TASKS and w.board.tiles[t].kind != L.NONE:
        task = w.scratch.tasks[w.scratch.top]
        task.tile, task.kind, task.cause, task.waker = t, w.board.tiles[t].kind, cause, waker
        task.item, task.subject = L.NO_ITEM, w.board.tiles[waker].kind if waker >= 0 else L.NONE
        w.scratch.top += 1


@kernel
def broadcast(w: World, t: int, event: int, kind: int, points: float, at: int) -> None:
    """`points` is how much was scored or earned."""
    categories = w.board.tiles[t].categories if w.board.tiles[t].kind == kind else w.rules.kinds[kind].categories
    if w.run.hears & event:
        tell_items(w, event, t, kind, categories, points if points > 0 else 1.0, at)
    for i in range(at, within_reach(w, t, listeners_for(event), 0, at)):
        listener = w.scratch.spots[i]
        if hears(w, listener, event, t, kind, categories):
            rules = w.rules.kinds[w.board.tiles[listener].kind]
            if rules.per == L.PER_STORED:
                save(w, listener)
                w.board.tiles[listener].stored += points * (event == L.SCORED)
            elif roll(w, w.scratch.firing, (t + 1) * L.MAX_TILES + listener) < w.rules.effects[rules.listen].chance:
                queue(w, listener, L.ON_EVENT, t)


@kernel
def score(w: World, t: int, points: float, at: int) -> None:
    if points != 0:
        w.scratch.points += points
        broadcast(w, t, L.SCORED, w.board.tiles[t].kind, points, at)


@kernel
def turn_into(w: World, t: int, kind: int, at: int) -> None:
    if w.run.run_rules[L.REVISION]:
        broadcast(w, t, L.REMOVED, w.board.tiles[t].kind, 0.0, at)
    transform(w, t, kind, at)
    broadcast(w, t, L.BUILT if w.run.run_rules[L.REVISION] else L.TRANSFORMED, kind, 0.0, at)
    if w.rules.kinds[kind].triggers & L.ON_RIPENED:
        queue(w, t, L.ON_RIPENED, L.NONE)


@kernel
def arrive(w: World, t: int, kind: int, at: int) -> None:
    """Tells the listeners of a piece that has just been put down."""
    broadcast(w, t, L.BUILT, kind, 0.0, at)
    if not w.rules.assumed.eaters_wait:
        for i in range(at, area_tiles(w, t, L.ADJACENT, 0, L.DOES + V.FEED, at)):
            queue(w, w.scratch.spots[i], L.ON_FOOD, L.NONE)
        if w.rules.kinds[kind].eats_on:
            queue(w, t, L.ON_FOOD, L.NONE)


@kernel
def eat(w: World, t: int) -> bool:
    """The piece on t gains by each food beside it, and queues its removal. False if there is none."""
    end, ate = area_tiles(w, t, L.ADJACENT, 0, L.OCCUPIED, 0), False
    for i in range(end):
        e = feeding_on(w, t, w.scratch.spots[i])
        if e != L.NONE:
            queue(w, w.scratch.spots[i], L.ON_REMOVED, t)
            improve(w, t, w.rules.effects[e].stat, w.rules.effects[e].amount, end)
            ate = True
    return ate


@kernel
def take_away(w: World, t: int, at: int) -> None:
    broadcast(w, t, L.REMOVED, w.board.tiles[t].kind, 0.0, at)
    clear(w, t, at)


@kernel
def charge_fee(w: World, t: int, effect: Effect, times: int) -> None:
    for _ in range(times if effect.amount != 0 and w.board.tiles[t].kind != L.NONE else 0):
        score(w, t, rounded(w, effect.amount * w.board.tiles[t].mult), 0)


@kernel
def sow(w: World, t: int, kind: int, at: int) -> None:
    """Adds a piece that no card brought."""
    if w.rules.kinds[kind].substitute != L.NONE:
        instead = w.rules.effects[w.rules.kinds[kind].substitute]
        kind = instead.into if roll(w, ~w.scratch.firing, t) < instead.chance and instead.into >= 0 else kind
    put(w, t, kind, 0.0, 0, 0, at)
    arrive(w, t, kind, at)


@kernel
def spawn(w: World, t: int, effect: Effect) -> None:
    choices = products(w, t, effect, 0)
    if choices == 0:
        return
    product = w.scratch.spots[int(roll(w, w.scratch.firing, PRODUCT) * choices)]
    end = choose(w, t, effect, vacancies(w, t, effect, product, 0))
    for i in range(end):
        sow(w, w.scratch.spots[i], product, end)
    charge_fee(w, t, effect, end)


@kernel
def move(w: World, t: int, effect: Effect, piece: int) -> None:
    """Takes a piece away and builds a new one of its kind in the effect's area, unless it lies there already."""
    kind = w.board.tiles[piece].kind
    if kind == L.NONE or reaches(w, t, effect.area, piece):
        return
    if choose(w, t, effect, vacancies(w, t, effect, kind, 0)):
        take_away(w, piece, 1)
        put(w, w.scratch.spots[0], kind, 0.0, 0, 0, 1)
        # It does not get away from its weekly cap.
        moved, left = w.board.tiles[w.scratch.spots[0]], w.board.tiles[piece]
        moved.fired, moved.fired_in = left.fired, left.fired_in
        arrive(w, w.scratch.spots[0], kind, 1)


@kernel
def swap(w: World, t: int, at: int) -> None:
    """Replaces the piece on t with any other guild building of its rarity."""
    old, new, lowest = w.board.tiles[t].kind, L.NONE, 1.0
    for kind in range(w.rules.kind_count if old != L.NONE else 0):
        rules = w.rules.kinds[kind]
        if kind != old and rules.guild and not rules.fixed and rules.rarity == w.rules.kinds[old].rarity:
            if roll(w, w.scratch.firing, ~(kind * L.MAX_TILES + t)) < lowest:
                new, lowest = rules.placed_as, roll(w, w.scratch.firing, ~(kind * L.MAX_TILES + t))
    if new != L.NONE:
        take_away(w, t, at)
        put(w, t, new, 0.0, 0, 0, at)
        arrive(w, t, new, at)


@kernel
def collect(w: World, t: int, effect: Effect) -> None:
    if effect.when == L.TOOK and not matches(effect, w.board.tiles[t].kind, L.NONE, w.scratch.taken):
        return
    if not is_resource(effect.stat):
        give(w, effect, effect.amount, t, w.scratch.subject)
        return
    amount = yield_of(w, t, effect, 0)
    if amount > 0:
        earn(w, effect.stat, amount)
        broadcast(w, t, event_of(effect.stat), w.board.tiles[t].kind, amount, 0)


@kernel
def pick_targets(w: World, t: int, effect: Effect, waker: int) -> int:
    return choose(w, t, effect, targets(w, t, effect, waker, 0))


@kernel
def act(w: World, t: int, effect: Effect, waker: int) -> None:
    """One branch for each verb that a trigger can set off."""
    tile, picked = w.board.tiles[t], w.scratch.spots
    if effect.action == V.SCORE:
        score(w, t, payout(w, t, tile.kind, 0), 0)
        if w.rules.assumed.warehouse_empties:
            tile.stored = 0.0
    elif effect.action == V.WAKE:
        end = pick_targets(w, t, effect, waker)
        for i in range(end):
            queue(w, picked[i], L.ON_WOKEN, t)
        charge_fee(w, t, effect, end)
    elif effect.action == V.CONSUME:
        for i in range(pick_targets(w, t, effect, waker)):
            w.scratch.taken |= w.board.tiles[picked[i]].categories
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
    elif effect.action == V.MOVE:
        move(w, t, effect, waker if effect.on == L.ON_EVENT else t)
    elif effect.action == V.SWAP:
        end = pick_targets(w, t, effect, waker)
        for i in range(end):
            swap(w, picked[i], end)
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
