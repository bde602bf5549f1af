"""What a change to the board in some later week is worth: a tree felled or planted, a Mult gained, a fire gone out.

These are first-order estimates on today's board. They add to the value and never to the weekly rate.
"""

from __future__ import annotations

from combotui.game import layout as L
from combotui.game.areas import area_tiles, covers, distance, extent, scan, within_reach
from combotui.game.jit import copy_record, kernel
from combotui.game.layout import Effect, Task, World
from combotui.game.ledger import book, last_week, weight
from combotui.game.payout import payout, piece_rate, raw_now, tile_rate
from combotui.game.stats import gather_bonuses, period, weeks_to_fire
from combotui.game.targets import hears, matches, pick_chance, picks, targets, vacancies


@kernel
def reached_tiles(w: World, t: int, effect: Effect, at: int) -> int:
    """The tiles that a wake, a consumption or a spawn of a named kind picks from."""
    if effect.action == L.SPAWN:
        return vacancies(w, t, effect, effect.into, at) if effect.into != L.NONE else at
    return targets(w, t, effect, L.NONE, at)


@kernel
def chance_to_set_off(w: World, source: int, s: int, at: int) -> float:
    """Expected firings of s from one countdown firing of a source: by a wake, or by an event that s hears."""
    rules, listens = w.kinds[w.tiles[source].kind], w.kinds[w.tiles[s].kind].listen != L.NONE
    total = 0.0
    for e in range(rules.first, rules.end):
        effect = w.effects[e]
        if not effect.on & L.ON_COUNTDOWN:
            continue
        waking = effect.action == L.WAKE and covers(w, source, effect.area, w.tiles[source].range, s)
        if not waking and not (listens and (effect.action == L.SPAWN or effect.action == L.CONSUME)):
            continue
        end = reached_tiles(w, source, effect, at)
        hits = 0
        for i in range(at, end):
            u = w.spots[i]
            if waking:
                hits += u == s
            elif effect.action == L.SPAWN:
                hits += hears(w, s, L.BUILT, u, effect.into, w.kinds[effect.into].categories)
            else:
                hits += hears(w, s, L.REMOVED, u, w.tiles[u].kind, w.tiles[u].categories)
        total += hits * pick_chance(w, source, effect, end - at)
    return total


@kernel
def drivers(w: World, s: int, at: int) -> int:
    """The countdowns that make s fire, its own included, with firings for each of theirs in `w.odds`."""
    rules = w.kinds[w.tiles[s].kind]
    found = within_reach(w, s, L.WAKERS, 0, at) if rules.wakeable else at
    wakers = found
    if rules.listen != L.NONE:
        found = within_reach(w, s, L.SHAPERS, max(1, w.tiles[s].range), found)
    end = at
    for i in range(at, found):
        source = w.spots[i]
        if source != s and (i < wakers or not w.kinds[w.tiles[source].kind].layers >> L.WAKERS & 1):
            chance = chance_to_set_off(w, source, s, found)
            if chance > 0:
                w.spots[end], w.odds[end] = source, chance
                end += 1
    if rules.triggers & L.ON_COUNTDOWN:
        w.spots[end], w.odds[end] = s, 1.0
        end += 1
    return end


@kernel
def repeats(w: World, t: int) -> bool:
    """Whether the countdown on t runs for ever, if only after the crop has ripened."""
    rules = w.kinds[w.kinds[w.tiles[t].kind].ripe]
    return bool(rules.triggers & L.ON_COUNTDOWN and not rules.one_shot)


@kernel
def countdown_rate(w: World, t: int) -> float:
    return 1.0 / period(w, t, w.kinds[w.tiles[t].kind].ripe) if repeats(w, t) else 0.0


@kernel
def firing_rate(w: World, s: int, at: int) -> float:
    """Firings a week, counting those that other countdowns cause."""
    rate = 0.0
    for i in range(at, drivers(w, s, at)):
        rate += w.odds[i] * countdown_rate(w, w.spots[i])
    return rate


@kernel
def acts_after(w: World, t: int, other: int, week: int) -> float:
    """The chance that t takes its turn after the other piece in that week: older first, then by priority."""
    mine = w.kinds[w.tiles[t].kind].priority + (1000 if week == 1 and w.tiles[t].born == w.clock else 0)
    theirs = w.kinds[w.tiles[other].kind].priority + (1000 if week == 1 and w.tiles[other].born == w.clock else 0)
    return 1.0 if mine > theirs else 0.5 if mine == theirs else 0.0


@kernel
def book_countdown(w: World, t: int, since: int, same_week: float, points: float) -> None:
    """Books points for each firing of the countdown on t from the week `since` on."""
    first, step = weeks_to_fire(w, t), period(w, t, w.kinds[w.tiles[t].kind].ripe)
    last = w.weeks if repeats(w, t) else min(w.weeks, first if first else step)
    if first == 0:
        first, points, step = 1, points / step, 1
    if first < since:
        first += (since - first + step - 1) // step * step
    for week in range(first, last + 1, step):
        book(w, week, points * same_week if week == since else points)


@kernel
def book_change(w: World, task: Task, s: int, points: float, at: int) -> None:
    """Each of the task's firings adds `points` to every later firing of s."""
    if points == 0:
        return
    for i in range(at, drivers(w, s, at)):
        driver = w.spots[i]
        for week in range(task.first, last_week(w, task) + 1, task.step):
            # A listener that the change itself sets off already sees it.
            same_week = 1.0 if driver == task.tile and driver != s else acts_after(w, driver, task.tile, week)
            book_countdown(w, driver, week, same_week, points * w.odds[i] * weight(task, week))


@kernel
def pickers_of(w: World, bush: int, picker: int, effect: Effect, at: int) -> int:
    pickers = 0
    for i in range(at, within_reach(w, bush, L.SHAPERS, 0, at)):
        other = w.tiles[w.spots[i]]
        pickers += other.kind == w.tiles[picker].kind and covers(w, w.spots[i], effect.area, other.range, bush)
    return pickers


@kernel
def book_pickings(w: World, task: Task, picker: int, effect: Effect, points: float, at: int) -> None:
    """Each of the task's firings adds `points` to every bush that a picker picks later."""
    end = area_tiles(w, picker, effect.area, w.tiles[picker].range, L.OCCUPIED, at)
    for i in range(at, end):
        bush = w.spots[i]
        if w.tiles[bush].kind == effect.only[0] or w.tiles[bush].kind == effect.into:
            first = 1 if w.tiles[bush].kind == effect.only[0] else max(1, weeks_to_fire(w, bush))
            share = points / pickers_of(w, bush, picker, effect, end)
            for week in range(task.first, last_week(w, task) + 1, task.step):
                for pick in range(first, w.weeks + 1, period(w, bush, effect.into)):
                    later = acts_after(w, picker, task.tile, week) if pick == week else pick > week
                    book(w, pick, later * share * weight(task, week))


@kernel
def book_mult(w: World, task: Task, s: int, amount: float, at: int) -> None:
    """s gains Mult at each of the task's firings, and so does whatever it lends its Mult to."""
    rules = w.kinds[w.tiles[s].kind]
    w.spots[at] = s
    end = at + 1
    for e in range(rules.first, rules.end):
        if w.effects[e].action == L.AURA and w.effects[e].stat == L.OWN_MULT:
            end = targets(w, s, w.effects[e], L.NONE, end)
    for i in range(at, end):
        u = w.spots[i]
        gainer = w.kinds[w.tiles[u].kind]
        if gainer.takes != L.NONE and w.effects[gainer.takes].action == L.HARVEST:
            book_pickings(w, task, u, w.effects[gainer.takes], amount * gainer.amount, end)
        else:
            book_change(w, task, u, amount * raw_now(w, u, gainer.ripe, end), end)


@kernel
def book_auras(w: World, task: Task, kind: int, sign: float, at: int) -> None:
    """The Mult that a kind gives from the task's tile starts (+1) or stops (-1)."""
    for e in range(w.kinds[kind].first, w.kinds[kind].end):
        aura = w.effects[e]
        if aura.action == L.AURA and aura.stat == L.MULT:
            end = targets(w, task.tile, aura, L.NONE, at)
            for i in range(at, end):
                book_mult(w, task, w.spots[i], sign * aura.amount, end)


@kernel
def book_meals(w: World, task: Task, start: int, end: int, product: int, chance: float) -> int:
    """Spawns that land beside an eater are eaten at once. Drops those tiles from the list and returns its new end."""
    eaters, kept = within_reach(w, task.tile, L.ACTORS, 0, end), end
    for j in range(end, eaters):
        eater = w.spots[j]
        owner = w.tiles[eater].kind
        for e in range(w.kinds[owner].first, w.kinds[owner].end if w.kinds[owner].feeds else 0):
            effect = w.effects[e]
            if effect.action == L.FEED and matches(effect, owner, product, w.kinds[product].categories):
                listed, kept = kept, start
                for i in range(start, listed):
                    if not covers(w, eater, L.ADJACENT, 0, w.spots[i]):
                        w.spots[kept] = w.spots[i]
                        kept += 1
                if effect.stat == L.MULT:
                    book_mult(w, task, eater, effect.amount * chance * (listed - kept), eaters)
    return kept


@kernel
def book_novelty(w: World, task: Task, s: int, start: int, end: int, product: int, chance: float, at: int) -> None:
    """A building that counts kinds gains from the first product that lands in its range, and from no other."""
    tile, rules = w.tiles[s], w.kinds[w.tiles[s].kind]
    for i in range(at, area_tiles(w, s, rules.reach, tile.range, L.OCCUPIED, at)):
        if w.tiles[w.spots[i]].kind == product:
            return
    landing, still_new = 0.0, 1.0
    for i in range(start, end):
        landing += chance * covers(w, s, rules.reach, tile.range, w.spots[i])
    if task.first > 0 and task.tile == w.building and w.kinds[task.kind].triggers & L.ON_BUILT:
        still_new -= min(1.0, landing)
    copy_record(w.aside, task)
    for week in range(task.first, last_week(w, task) + 1, task.step):
        w.aside.first = w.aside.last = week
        book_change(w, w.aside, s, still_new * min(1.0, landing) * rules.amount * tile.mult, at)
        still_new *= 1 - min(1.0, landing * weight(task, week))


@kernel
def book_swap(w: World, task: Task, start: int, end: int, product: int, chance: float, radius: int) -> None:
    """Each listed tile, with that chance, gets a product or (NONE) is emptied. Books what the scorers make of it."""
    categories = 0
    if product != L.NONE:
        gather_bonuses(w, w.spots[start], product, w.kinds[product].categories, 0, end)
        categories = w.kinds[product].categories | w.bonus.borrowed
    scorers = within_reach(w, task.tile, L.SCORERS, radius, end)
    for j in range(end, scorers):
        s = w.spots[j]
        kind = w.tiles[s].kind
        rules = w.kinds[kind]
        if distance(w, s, task.tile) > radius + extent(rules.reach, w.tiles[s].range):
            continue
        if rules.per == L.PER_KIND and product != L.NONE:
            book_novelty(w, task, s, start, end, product, chance, scorers)
        if rules.per != L.PER_TARGET and rules.per != L.PER_TERRAIN:
            continue
        rate = 0.0
        if product != L.NONE and rules.per == L.PER_TARGET:
            rate = piece_rate(w, kind, product, categories, w.kinds[product].order, w.kinds[product].rarity)
        if product != L.NONE and rate == 0 and not rules.pays_terrain:
            continue
        change = 0.0
        for i in range(start, end):
            tile = w.tiles[w.spots[i]]
            if covers(w, s, rules.reach, w.tiles[s].range, w.spots[i]):
                change += (rate if product != L.NONE else rules.terrain_pay[tile.terrain]) - tile_rate(w, kind, tile)
        book_change(w, task, s, change * chance * w.tiles[s].mult, scorers)
    if product == L.NONE:
        for i in range(start, end):
            victim = w.spots[i]
            if w.tiles[victim].raw != 0:
                book_change(w, task, victim, -chance * payout(w, victim, w.tiles[victim].kind, end), end)


@kernel
def book_savings(w: World, task: Task, stat: int, amount: float, at: int) -> None:
    """More gold or rerolls in hand raise what a Vault or a Shrine pays."""
    end = scan(w, task.tile, L.HOARDERS, L.MAX_SIDE, at)
    for i in range(at, end):
        tile = w.tiles[w.spots[i]]
        per = w.kinds[tile.kind].per
        if (per == L.PER_GOLD and stat == L.GOLD) or (per == L.PER_REROLL and stat == L.REROLLS):
            book_change(w, task, w.spots[i], amount * tile.raw * tile.mult, end)


@kernel
def stock_trend(w: World, t: int, effect: Effect, at: int) -> tuple[float, float]:
    """Pieces that other spawners and consumers add to this consumer's stock: so many now, so many a week."""
    now = weekly = 0.0
    shapers = within_reach(w, t, L.SHAPERS, extent(effect.area, w.tiles[t].range), at)
    for j in range(at, shapers):
        other = w.spots[j]
        rules = w.kinds[w.tiles[other].kind]
        for e in range(rules.first, rules.end if other != t else 0):
            theirs = w.effects[e]
            spawning = theirs.action == L.SPAWN
            if not theirs.on & L.ON_COUNTDOWN or not (spawning or theirs.action == L.CONSUME):
                continue
            if distance(w, t, other) > extent(effect.area, w.tiles[t].range) + extent(
                theirs.area, w.tiles[other].range
            ):
                continue
            end, shared = reached_tiles(w, other, theirs, shapers), 0
            for i in range(shapers, end):
                u = w.spots[i]
                kind = theirs.into if spawning else w.tiles[u].kind
                if covers(w, t, effect.area, w.tiles[t].range, u):
                    shared += matches(effect, w.tiles[t].kind, kind, w.kinds[kind].categories)
            each_firing = (1 if spawning else -1) * shared * pick_chance(w, other, theirs, end - shapers)
            weekly += each_firing * countdown_rate(w, other)
            if other == w.building and theirs.on & L.ON_BUILT:
                now += each_firing / 2
            else:
                now -= each_firing * countdown_rate(w, other) / 2
    return now, weekly


@kernel
def limit_to_stock(w: World, task: Task, effect: Effect, stock: int, at: int) -> None:
    """Fades a task out as the pieces that it takes, or the tiles that it fills, run out."""
    t = task.tile
    wanted = max(1, picks(w, t, effect, stock))
    task.rate *= min(stock, wanted) / wanted
    task.once *= min(stock, wanted) / wanted
    left, drain = stock / wanted, 0.0
    if task.first > 0:
        own = countdown_rate(w, t)
        drain = firing_rate(w, t, at)
        left += task.first * (own if task.cause == L.ON_COUNTDOWN else drain - own)
        if t == w.building and effect.on & L.ON_BUILT:
            left -= 1
        if effect.action == L.CONSUME:
            now, weekly = stock_trend(w, t, effect, at)
            left, drain = left + now / wanted, drain - weekly / wanted
    task.stock, task.drain = left, drain


@kernel
def book_warehouse(w: World, t: int, at: int) -> None:
    """A warehouse that some countdown wakes pays once more for everything scored in its range."""
    tile = w.tiles[t]
    horizon, wakes, recurring = 0, 0.0, False
    for i in range(at, drivers(w, t, at)):
        driver = w.spots[i]
        first, step = max(1, weeks_to_fire(w, driver)), period(w, driver, w.tiles[driver].kind)
        recurring |= repeats(w, driver)
        if first <= w.weeks:
            later = (w.weeks - first) // step if repeats(w, driver) else 0
            horizon, wakes = max(horizon, first + later * step), wakes + w.odds[i] * (1 + later)
    if not recurring and wakes == 0:
        return
    weeks, w.weeks, factor = w.weeks, horizon, min(1.0, wakes) * tile.mult
    book(w, horizon, factor * tile.stored)
    end = area_tiles(w, t, w.effects[w.kinds[tile.kind].listen].area, tile.range, L.ACTORS, at)
    for j in range(at, end):
        s = w.spots[j]
        points = payout(w, s, w.tiles[s].kind, end) if w.tiles[s].kind != tile.kind else 0.0
        for i in range(end, drivers(w, s, end) if points != 0 else end):
            book_countdown(w, w.spots[i], 1, 1.0, points * w.odds[i] * factor)
            w.sum.weekly += recurring * points * w.odds[i] * countdown_rate(w, w.spots[i]) * tile.mult
    w.weeks = weeks
