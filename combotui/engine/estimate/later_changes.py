"""What a change to the board in some later week is worth: a tree felled or planted, a Mult gained, a fire gone out.

These are first-order estimates on today's board. But for ripening, they add to the value and not to the weekly rate.
"""

from combotui.engine.estimate.depletion import weeks_until_depleted
from combotui.engine.estimate.ledger import book, is_slight, last_week, weight
from combotui.engine.estimate.upstream import countdowns_behind, repeats
from combotui.engine.rules.auras import gather_bonuses
from combotui.engine.rules.filters import matches
from combotui.engine.rules.payout import payout, piece_rate, raw_now, tile_rate
from combotui.engine.rules.stats import period, weeks_to_fire
from combotui.engine.rules.targets import feeding_on, hears, is_served, targets
from combotui.engine.world import layout as L
from combotui.engine.world.areas import area_tiles, covers, distance, extent, own_area, reaches, scan, within_reach
from combotui.engine.world.layout import Effect, Task, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record


@kernel
def acts_after(w: World, t: int, other: int, week: int) -> float:
    """The chance that t takes its turn after the other piece in that week: older first, then by priority."""
    if w.board.tiles[other].kind == L.NONE:  # a card that was eaten at once
        return 1.0
    mine = w.rules.kinds[w.board.tiles[t].kind].priority + (
        1000 if week == 1 and w.board.tiles[t].born == w.run.clock else 0
    )
    theirs = w.rules.kinds[w.board.tiles[other].kind].priority + (
        1000 if week == 1 and w.board.tiles[other].born == w.run.clock else 0
    )
    return 1.0 if mine > theirs else 0.5 if mine == theirs else 0.0


@kernel
def book_countdown(w: World, t: int, since: int, same_week: float, points: float) -> None:
    """Books points for each firing of the countdown on t from the week `since` on."""
    first, step = weeks_to_fire(w, t), period(w, t, w.rules.kinds[w.board.tiles[t].kind].ripe)
    last = w.run.weeks if repeats(w, t) else min(w.run.weeks, first if first else step)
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
    for i in range(at, countdowns_behind(w, s, at)):
        countdown = w.scratch.spots[i]
        for week in range(task.first, last_week(w, task) + 1, task.step):
            # A listener that the change itself sets off already sees it.
            same_week = (
                1.0 if countdown == task.tile and countdown != s else acts_after(w, countdown, w.scratch.source, week)
            )
            same_week *= task.cause != L.ON_WORN_OFF  # which comes after all else
            book_countdown(w, countdown, week, same_week, points * w.scratch.odds[i] * weight(task, week))


@kernel
def pickers_of(w: World, bush: int, picker: int, effect: Effect, at: int) -> int:
    pickers = 0
    for i in range(at, within_reach(w, bush, L.DOES + effect.verb, 0, at)):
        other = w.board.tiles[w.scratch.spots[i]]
        pickers += other.kind == w.board.tiles[picker].kind and reaches(w, w.scratch.spots[i], effect.area, bush)
    return pickers


@kernel
def book_pickings(w: World, task: Task, picker: int, effect: Effect, points: float, at: int) -> None:
    """Each of the task's firings adds `points` to every bush that a picker picks later."""
    end = own_area(w, picker, effect.area, L.OCCUPIED, at)
    for i in range(at, end):
        bush = w.scratch.spots[i]
        if w.board.tiles[bush].kind == effect.only[0] or w.board.tiles[bush].kind == effect.into:
            first = 1 if w.board.tiles[bush].kind == effect.only[0] else max(1, weeks_to_fire(w, bush))
            share = points / pickers_of(w, bush, picker, effect, end)
            for week in range(task.first, last_week(w, task) + 1, task.step):
                for pick in range(first, w.run.weeks + 1, period(w, bush, effect.into)):
                    later = acts_after(w, picker, w.scratch.source, week) if pick == week else pick > week
                    book(w, pick, later * share * weight(task, week))


@kernel
def book_climb(w: World, task: Task, house: int, mult: float, at: int) -> None:
    """Each of the task's firings adds Mult to the tiers that a house has yet to climb."""
    kind = w.board.tiles[house].kind
    for tier in range(1, w.run.weeks + 1):
        if not (
            w.rules.kinds[kind].served_by and w.rules.kinds[kind].becomes != L.NONE and is_served(w, house, kind, at)
        ):
            return
        for week in range(task.first, min(tier, last_week(w, task)) + 1, task.step):
            later = acts_after(w, house, w.scratch.source, week) if week == tier else 1.0
            book(w, tier, later * mult * w.rules.kinds[kind].amount * weight(task, week))
        kind = w.rules.kinds[kind].becomes


@kernel
def book_mult(w: World, task: Task, s: int, amount: float, at: int) -> None:
    """s gains Mult at each of the task's firings, and so does whatever it lends its Mult to."""
    if is_slight(w, task):
        return
    rules = w.rules.kinds[w.board.tiles[s].kind]
    w.scratch.spots[at] = s
    end = at + 1
    for e in range(rules.first, rules.end):
        if w.rules.effects[e].verb == V.AURA and w.rules.effects[e].stat == L.OWN_MULT:
            end = targets(w, s, w.rules.effects[e], end)
    for i in range(at, end):
        u = w.scratch.spots[i]
        gainer = w.rules.kinds[w.board.tiles[u].kind]
        if gainer.takes != L.NONE and w.rules.effects[gainer.takes].verb == V.HARVEST:
            book_pickings(w, task, u, w.rules.effects[gainer.takes], amount * gainer.amount, end)
        elif gainer.served_by:
            book_climb(w, task, u, amount, end)
        else:
            weeks = w.run.weeks
            if gainer.per == L.PER_TAKEN:
                w.run.weeks = int(min(weeks, weeks_until_depleted(w, u, w.rules.effects[gainer.takes], end)))
            book_change(w, task, u, amount * raw_now(w, u, gainer.ripe, end), end)
            w.run.weeks = weeks


@kernel
def is_outlasted(w: World, t: int, kind: int, aura: Effect, receiver: int, at: int) -> bool:
    """Whether another of that kind than the piece on t gives the receiver the same aura, and for longer."""
    for i in range(at, within_reach(w, receiver, L.GIVERS, 0, at)):
        other = w.scratch.spots[i]
        if other != t and w.board.tiles[other].kind == kind and reaches(w, other, aura.area, receiver):
            longer = weeks_to_fire(w, other) - weeks_to_fire(w, t)
            if w.board.tiles[t].kind != kind or longer > 0 or (longer == 0 and other > t):
                return True
    return False


@kernel
def book_auras(w: World, task: Task, kind: int, sign: float, at: int) -> None:
    """The Mult that a kind gives from the task's tile starts (+1) or stops (-1)."""
    for e in range(w.rules.kinds[kind].first, w.rules.kinds[kind].end):
        aura = w.rules.effects[e]
        if aura.verb == V.AURA and aura.stat == L.MULT:
            end = targets(w, task.tile, aura, at)
            once = aura.once and w.rules.assumed.alike_auras_count_once
            for i in range(at, end):
                if not (once and is_outlasted(w, task.tile, kind, aura, w.scratch.spots[i], end)):
                    book_mult(w, task, w.scratch.spots[i], sign * aura.amount, end)


@kernel
def book_waiting_food(w: World, task: Task) -> None:
    """What the task's piece gains by the food that lies beside it already."""
    end = area_tiles(w, task.tile, L.ADJACENT, 0, L.OCCUPIED, 0)
    for i in range(end):
        e = feeding_on(w, task.tile, w.scratch.spots[i])
        if e != L.NONE and w.rules.effects[e].stat == L.MULT:
            book_mult(w, task, task.tile, w.rules.effects[e].amount, end)


@kernel
def book_meals(w: World, task: Task, start: int, end: int, product: int, chance: float) -> int:
    """Spawns that land beside an eater are eaten. Moves those tiles to the back, and returns their start."""
    eaters, kept = within_reach(w, task.tile, L.DOES + V.FEED, max(1, w.board.tiles[task.tile].radius), end), end
    for j in range(end, eaters):
        eater = w.scratch.spots[j]
        owner = w.board.tiles[eater].kind
        for e in range(w.rules.kinds[owner].first, w.rules.kinds[owner].end):
            effect = w.rules.effects[e]
            if effect.verb == V.FEED and matches(effect, owner, product, w.rules.kinds[product].categories):
                listed, kept = kept, start
                for i in range(start, listed):
                    if not covers(w, eater, L.ADJACENT, 0, w.scratch.spots[i]):
                        w.scratch.spots[kept], w.scratch.spots[i] = w.scratch.spots[i], w.scratch.spots[kept]
                        kept += 1
                if effect.stat == L.MULT:
                    book_mult(w, task, eater, effect.amount * chance * (listed - kept), eaters)
    return kept


@kernel
def others_in_range(w: World, s: int, kind: int, apart_from: int, at: int) -> bool:
    for i in range(at, own_area(w, s, w.rules.kinds[w.board.tiles[s].kind].reach, L.OCCUPIED, at)):
        if w.scratch.spots[i] != apart_from and w.board.tiles[w.scratch.spots[i]].kind == kind:
            return True
    return False


@kernel
def book_new_form(w: World, task: Task, into: int, at: int) -> None:
    """A piece that changes form, or vanishes, may add or take away a kind for those that count kinds."""
    if is_slight(w, task):
        return
    end = within_reach(w, task.tile, L.KIND_COUNTERS, 0, at)
    for i in range(at, end):
        s = w.scratch.spots[i]
        rules = w.rules.kinds[w.board.tiles[s].kind]
        if reaches(w, s, rules.reach, task.tile) and task.rate == 0:
            gained = int(into != L.NONE and not others_in_range(w, s, into, task.tile, end))
            lost = int(not others_in_range(w, s, task.kind, task.tile, end))
            book_change(w, task, s, (gained - lost) * rules.amount * w.board.tiles[s].mult, end)


@kernel
def book_novelty(w: World, task: Task, s: int, start: int, end: int, product: int, chance: float, at: int) -> None:
    """A building that counts kinds gains from the first product that lands in its range, and from no other."""
    tile, rules = w.board.tiles[s], w.rules.kinds[w.board.tiles[s].kind]
    if others_in_range(w, s, product, L.NONE, at):
        return
    landing, still_new = 0.0, 1.0
    for i in range(start, end):
        landing += chance * reaches(w, s, rules.reach, w.scratch.spots[i])
    if task.first > 0 and task.tile == w.scratch.building and w.rules.kinds[task.kind].triggers & L.ON_BUILT:
        still_new -= min(1.0, landing)
    copy_record(w.scratch.aside, task)
    for week in range(task.first, last_week(w, task) + 1, task.step):
        w.scratch.aside.first = w.scratch.aside.last = week
        book_change(w, w.scratch.aside, s, still_new * min(1.0, landing) * rules.amount * tile.mult, at)
        still_new *= 1 - min(1.0, landing * weight(task, week))


@kernel
def book_swap(w: World, task: Task, start: int, end: int, product: int, chance: float, radius: int) -> None:
    """Each listed tile, with that chance, gets a product or (NONE) is emptied. Books what the scorers make of it."""
    if is_slight(w, task):
        return
    event, categories = L.REMOVED if product == L.NONE else L.BUILT, 0
    if product != L.NONE:
        gather_bonuses(w, w.scratch.spots[start], product, w.rules.kinds[product].categories, 0, end)
        categories = w.rules.kinds[product].categories | w.scratch.bonus.borrowed
    scorers = within_reach(w, task.tile, L.SCORERS, radius, end)
    for j in range(end, scorers):
        s = w.scratch.spots[j]
        kind = w.board.tiles[s].kind
        rules = w.rules.kinds[kind]
        if distance(w, s, task.tile) > radius + extent(rules.reach, w.board.tiles[s].radius):
            continue
        if rules.per == L.PER_KIND and product != L.NONE:
            book_novelty(w, task, s, start, end, product, chance, scorers)
        if rules.per != L.PER_TARGET and rules.per != L.PER_TERRAIN:
            continue
        rate = 0.0
        if product != L.NONE and rules.per == L.PER_TARGET:
            rate = piece_rate(w, kind, product, categories, w.rules.kinds[product].order, w.rules.kinds[product].rarity)
        if product != L.NONE and rate == 0 and not rules.pays_terrain:
            continue
        # `book_change` knows the listeners that a countdown sets off, but not those set off in any other way.
        change, heard, listening = 0.0, 0.0, rules.triggers & L.ON_EVENT and task.cause != L.ON_COUNTDOWN
        for i in range(start, end):
            u = w.scratch.spots[i]
            tile = w.board.tiles[u]
            if reaches(w, s, rules.reach, u):
                step = (rate if product != L.NONE else rules.terrain_pay[tile.terrain]) - tile_rate(w, kind, tile)
                change += step
                if listening and rules.listen != L.NONE:
                    piece, its = (int(tile.kind), tile.categories) if product == L.NONE else (product, categories)
                    heard += step * hears(w, s, event, u, piece, its)
        w.scratch.work += end - start
        book_change(w, task, s, change * chance * w.board.tiles[s].mult, scorers)
        for week in range(task.first, last_week(w, task) + 1 if heard else 0, task.step):
            book(w, week, heard * chance * w.board.tiles[s].mult * weight(task, week))
    if product == L.NONE and task.cause != L.ON_WORN_OFF:  # whose own firings are cut short instead
        for i in range(start, end):
            victim = w.scratch.spots[i]
            if w.board.tiles[victim].raw != 0:
                book_change(w, task, victim, -chance * payout(w, victim, w.board.tiles[victim].kind, end), end)


@kernel
def book_savings(w: World, task: Task, stat: int, amount: float, at: int) -> None:
    """More gold or rerolls in hand raise what a Vault or a Shrine pays."""
    if is_slight(w, task):
        return
    end = scan(w, task.tile, L.PAID_BY_HOLDINGS, L.MAX_SIDE, at)
    for i in range(at, end):
        tile = w.board.tiles[w.scratch.spots[i]]
        per = w.rules.kinds[tile.kind].per
        if (per == L.PER_GOLD and stat == L.GOLD and not w.run.run_rules[L.NO_GOLD]) or (
            per == L.PER_REROLL and stat == L.REROLLS
        ):
            book_change(w, task, w.scratch.spots[i], amount * tile.raw * tile.mult, end)
