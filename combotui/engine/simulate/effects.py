"""What each kind of effect does, whether a building or an item owns it."""

from combotui.engine.rules.alterations import alter, grow, is_alteration
from combotui.engine.rules.amounts import amount_of, earns_on_the_board, event_of, is_resource, points_for
from combotui.engine.rules.edits import clear, improve, put, transform
from combotui.engine.rules.filters import matches
from combotui.engine.rules.targets import (
    converted,
    feeding_on,
    firing_targets,
    has_an_area,
    lots,
    moved_by,
    origin,
    picks,
    products,
    vacancies,
)
from combotui.engine.simulate.dice import roll
from combotui.engine.simulate.gifts import earn, give
from combotui.engine.simulate.listeners import broadcast, queue, tell_items, tell_of_run
from combotui.engine.simulate.quests import advance_quest
from combotui.engine.simulate.tally import tally_gift, tally_points
from combotui.engine.world import layout as L
from combotui.engine.world.areas import area_tiles, reaches
from combotui.engine.world.layout import Effect, Held, Task, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel

# What a firing rolls for, besides a tile.
CHANCE, PRODUCT, MISSED_TILE = -1, -2, -3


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
def score(w: World, task: Task, points: float) -> None:
    w.scratch.points += points
    if points != 0:
        tally_points(w, task, points)
        if task.item == L.NO_ITEM:
            broadcast(w, task.tile, L.SCORED, w.board.tiles[task.tile].kind, points, 0)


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
def tell_of_growth(w: World, t: int, stat: int, amount: float, at: int) -> None:
    tile = w.board.tiles[t]
    if stat <= L.MULT and amount > 0 and tile.kind != L.NONE:
        advance_quest(w, L.GROWN, t, tile.kind, tile.categories, 1.0)
        tell_items(w, L.GROWN, t, tile.kind, tile.categories, 1.0, at)


@kernel
def eat(w: World, t: int) -> bool:
    """The piece on t gains by each food beside it, and queues its removal. False if there is none."""
    end, ate = area_tiles(w, t, L.ADJACENT, 0, L.OCCUPIED, 0), False
    for i in range(end):
        e = feeding_on(w, t, w.scratch.spots[i])
        if e != L.NONE:
            queue(w, w.scratch.spots[i], L.ON_REMOVED, t)
            improve(w, t, w.rules.effects[e].stat, w.rules.effects[e].amount, end)
            tell_of_growth(w, t, w.rules.effects[e].stat, w.rules.effects[e].amount, end)
            ate = True
    return ate


@kernel
def take_away(w: World, t: int, at: int) -> None:
    broadcast(w, t, L.REMOVED, w.board.tiles[t].kind, 0.0, at)
    clear(w, t, at)


@kernel
def charge_fee(w: World, task: Task, held: Held, amount: float, times: int) -> None:
    for _ in range(times if amount != 0 else 0):
        score(w, task, points_for(w, task, held, amount))


@kernel
def sow(w: World, t: int, kind: int, at: int) -> None:
    """Adds a piece that no card brought."""
    if w.rules.kinds[kind].substitute != L.NONE:
        instead = w.rules.effects[w.rules.kinds[kind].substitute]
        kind = instead.into if roll(w, ~w.scratch.firing, t) < instead.chance and instead.into >= 0 else kind
    put(w, t, kind, 0.0, 0, 0, at)
    arrive(w, t, kind, at)


@kernel
def spawn(w: World, task: Task, effect: Effect) -> int:
    """Returns how many it added."""
    choices = products(w, task, effect)
    if choices == 0:
        return 0
    product = w.scratch.spots[int(roll(w, w.scratch.firing, PRODUCT) * choices)]
    end = choose(w, task.tile, effect, vacancies(w, task.tile, effect, product, 0))
    for i in range(end):
        sow(w, w.scratch.spots[i], product, end)
    return end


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
def collect(w: World, task: Task, effect: Effect, held: Held, amount: float) -> None:
    if effect.when == L.TOOK and not matches(effect, task.kind, L.NONE, w.scratch.taken):
        return
    if effect.when == L.FULL and not w.scratch.was_full:
        return
    if effect.stat <= L.A_VOTE and (amount > 0 or not is_resource(effect.stat)):
        tally_gift(w, task, effect.stat, amount if is_resource(effect.stat) else max(1.0, amount))
    if effect.stat == L.OWN_VALUE and effect.by_item:
        held.sell += amount
        w.run.heirloom_value += amount
    elif not is_resource(effect.stat):
        give(w, effect, amount, task.tile, task.subject)
    elif amount > 0:
        earn(w, effect.stat, amount)
        if earns_on_the_board(task):
            broadcast(w, task.tile, event_of(effect.stat), task.kind, amount, 0)
        elif event_of(effect.stat) != task.event:  # more of the same is part of the one gain
            tell_of_run(w, event_of(effect.stat), amount)


@kernel
def act_on(w: World, task: Task, effect: Effect, amount: float, u: int, at: int) -> None:
    """A branch for each verb that picks buildings."""
    if effect.verb == V.WAKE:
        queue(w, u, L.ON_WOKEN, origin(task))
    elif effect.verb == V.CONSUME:
        w.scratch.taken |= w.board.tiles[u].categories
        queue(w, u, L.ON_REMOVED, origin(task))
    elif effect.verb == V.CONVERT or effect.verb == V.HARVEST:
        turn_into(w, u, converted(w, effect, w.board.tiles[u].kind), at)
    elif effect.verb == V.GROW:
        grow(w, effect, amount, u, at)
        tell_of_growth(w, u, effect.stat, amount, at)
    elif effect.verb == V.SWAP:
        swap(w, u, at)
    elif effect.verb != V.COPY and effect.verb != V.PAINT:  # which only a player can aim
        raise NotImplementedError("the simulator has no branch for this kind of effect")


@kernel
def act(w: World, task: Task, effect: Effect, held: Held) -> None:
    """A branch for each other verb that a trigger can set off."""
    t, tile, amount = task.tile, w.board.tiles[task.tile], amount_of(w, task, effect, held)
    if effect.verb == V.SCORE:
        score(w, task, points_for(w, task, held, amount))
        if w.rules.assumed.warehouse_empties and not effect.by_item:
            tile.stored = 0.0
    elif effect.verb == V.YIELD:
        collect(w, task, effect, held, amount)
    elif task.cause == L.ON_USED and is_alteration(effect):
        alter(w, effect, held, amount, t, task.source)
        if effect.verb == V.COPY:
            broadcast(w, t, L.TRANSFORMED, tile.kind, 0.0, 0)
        elif effect.verb == V.GROW:
            tell_of_growth(w, t, effect.stat, amount, 0)
    elif not has_an_area(task, effect):
        return
    elif effect.verb == V.SPAWN:
        charge_fee(w, task, held, amount, spawn(w, task, effect))
    elif effect.verb == V.MOVE:
        if tile.kind == task.kind:
            move(w, t, effect, moved_by(task, effect))
    elif effect.verb == V.WIDEN:
        improve(w, t, L.RANGE, amount, 0)
    elif effect.verb == V.HASTEN:
        tile.countdown -= tile.countdown > 1
    elif effect.verb == V.BECOME and effect.into != L.NONE:
        turn_into(w, t, effect.into, 0)
    elif effect.verb == V.BECOME:
        queue(w, t, L.ON_REMOVED, L.NONE)
    else:
        end = choose(w, t, effect, firing_targets(w, task, effect, held))
        for i in range(end):
            act_on(w, task, effect, amount, w.scratch.spots[i], end)
        charge_fee(w, task, held, amount, end if effect.verb == V.WAKE else 0)


@kernel
def fire_effects(w: World, task: Task, held: Held, first: int, end: int) -> None:
    """Those that the task's cause sets off. A building that has gone, or changed its form, does no more."""
    w.scratch.acting = task.item
    for e in range(first, end):
        effect = w.rules.effects[e]
        w.scratch.firing += 1
        if effect.on & task.cause and (effect.by_item or w.board.tiles[task.tile].kind == task.kind):
            if effect.chance >= 1 or roll(w, w.scratch.firing, CHANCE) < effect.chance:
                act(w, task, effect, held)
    w.scratch.acting = L.NO_ITEM
