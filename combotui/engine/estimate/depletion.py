"""Running out: of trees to fell, or of tiles to spawn on."""

from combotui.engine.estimate.ledger import is_slight
from combotui.engine.estimate.upstream import countdown_rate, firing_rate, reached_tiles
from combotui.engine.rules.filters import matches
from combotui.engine.rules.targets import pick_share, picks, targets
from combotui.engine.world import layout as L
from combotui.engine.world.areas import distance, extent, reaches, within_reach
from combotui.engine.world.layout import Effect, Task, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel


@kernel
def flow(w: World, t: int, effect: Effect, verb: int, at: int) -> tuple[float, float]:
    """Pieces that other spawners add to an effect's area, or other consumers take from it: a head start, and a week."""
    now = weekly = 0.0
    radius = extent(effect.area, w.board.tiles[t].radius)
    shapers = within_reach(w, t, L.DOES + verb, radius, at)
    for j in range(at, shapers):
        other = w.scratch.spots[j]
        rules = w.rules.kinds[w.board.tiles[other].kind]
        for e in range(rules.first, rules.end if other != t else 0):
            theirs = w.rules.effects[e]
            if theirs.verb != verb or not theirs.on & L.ON_COUNTDOWN:
                continue
            if distance(w, t, other) > radius + extent(theirs.area, w.board.tiles[other].radius):
                continue
            end, shared = reached_tiles(w, other, theirs, shapers), 0
            for i in range(shapers, end):
                u = w.scratch.spots[i]
                kind = theirs.into if verb == V.SPAWN else w.board.tiles[u].kind
                if reaches(w, t, effect.area, u):
                    shared += effect.verb == V.SPAWN or matches(
                        effect, w.board.tiles[t].kind, kind, w.rules.kinds[kind].categories
                    )
            each_firing = shared * theirs.chance * pick_share(w, other, theirs, end - shapers)
            weekly += each_firing * countdown_rate(w, other)
            now += each_firing * (
                0.5 if other == w.scratch.building and theirs.on & L.ON_BUILT else -countdown_rate(w, other) / 2
            )
    return now, weekly


@kernel
def fade_with_depletion(w: World, task: Task, effect: Effect, available: int, at: int) -> None:
    """Fades a task out as the pieces that it takes, or the tiles that it fills, run out."""
    t = task.tile
    wanted = max(1, picks(w, t, effect, available))
    task.rate *= min(available, wanted) / wanted
    task.once *= min(available, wanted) / wanted
    task.remaining, task.drain, task.floor = available / wanted, 0.0, 0.0
    if task.cause == L.ON_BUILT:
        task.remaining /= max(1.0, task.share)  # its repeats take from the one supply
    if task.first == 0 or is_slight(w, task):
        return
    own, demand = countdown_rate(w, t), firing_rate(w, t, at)
    task.remaining += task.first * (own if task.cause == L.ON_COUNTDOWN else demand - own)
    task.remaining -= t == w.scratch.building and effect.on & L.ON_BUILT != 0
    known = w.scratch.known[t]
    if known.flow_at != w.scratch.edits or known.flow_of != effect.verb:
        known.flow_at, known.flow_of = w.scratch.edits, effect.verb
        # What feeds a consumer crowds a spawner, and the other way round.
        head_start, known.supply = flow(w, t, effect, V.SPAWN if effect.verb == V.CONSUME else V.CONSUME, at)
        rivals_start, known.rivals = flow(w, t, effect, effect.verb, at)
        known.head_start = head_start - rivals_start
    task.remaining += known.head_start / wanted
    task.drain = demand + (known.rivals - known.supply) / wanted
    if known.supply > 0:
        # Once those are gone, it gets its share of what still arrives.
        task.floor = min(1.0, known.supply / max(1e-9, demand * wanted + known.rivals))


@kernel
def weeks_until_depleted(w: World, t: int, effect: Effect, at: int) -> float:
    """Roughly the last week in which a consumer finds anything to take."""
    available = targets(w, t, effect, at) - at
    drain = firing_rate(w, t, at) * max(1, picks(w, t, effect, available)) - flow(w, t, effect, V.SPAWN, at)[1]
    return (available - (t == w.scratch.building)) / drain if drain > 0 else float(L.MAX_WEEKS)


@kernel
def setback_chance(w: World, house: int, at_once: bool, at: int) -> float:
    """The chance that a climbing house is turned back: by the building now going up, or else within any one week.

    The collector whose firing began the climb is left out, since its own cooldown outlasts a climb.
    """
    if w.scratch.lean:
        return 0.0
    spared, shapers = 1.0, within_reach(w, house, L.DOES + V.CONVERT, 0, at)
    for j in range(at, shapers):
        other = w.scratch.spots[j]
        rules = w.rules.kinds[w.board.tiles[other].kind]
        for e in range(
            rules.first, rules.end if other != w.scratch.source and (other == w.scratch.building or not at_once) else 0
        ):
            effect = w.rules.effects[e]
            if effect.verb == V.CONVERT and effect.into != L.NONE:
                if reaches(w, other, effect.area, house):
                    known = w.scratch.known[other]
                    if known.threat_at != w.scratch.edits or known.threat_of != e:
                        known.threat_at, known.threat_of = w.scratch.edits, e
                        candidates = targets(w, other, effect, shapers) - shapers
                        known.threat = effect.chance * pick_share(w, other, effect, candidates)
                    chance = known.threat
                    spared *= 1 - min(1.0, chance if at_once else chance * firing_rate(w, other, shapers))
    return 1 - spared
