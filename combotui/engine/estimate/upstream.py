"""Looking upstream: which countdowns make a building fire, and how often."""

from combotui.engine.rules.stats import period
from combotui.engine.rules.targets import hears, might_hear, pick_share, targets, vacancies
from combotui.engine.world import layout as L
from combotui.engine.world.areas import extent, reaches, within_reach
from combotui.engine.world.layout import Effect, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel


@kernel
def reached_tiles(w: World, t: int, effect: Effect, at: int) -> int:
    """The tiles that a wake, a consumption or a spawn of a named kind picks from."""
    if effect.verb == V.SPAWN:
        return vacancies(w, t, effect, effect.into, at) if effect.into != L.NONE else at
    return targets(w, t, effect, at)


@kernel
def chance_to_set_off(w: World, source: int, s: int, at: int) -> float:
    """Expected firings of s from one countdown firing of a source: by a wake, or by an event that s hears."""
    rules, listens = w.rules.kinds[w.board.tiles[source].kind], w.rules.kinds[w.board.tiles[s].kind].listen != L.NONE
    total = 0.0
    for e in range(rules.first, rules.end):
        effect = w.rules.effects[e]
        if not effect.on & L.ON_COUNTDOWN:
            continue
        waking = effect.verb == V.WAKE and reaches(w, source, effect.area, s)
        if not waking and not (listens and (effect.verb == V.SPAWN or effect.verb == V.CONSUME)):
            continue
        if not waking:
            event, product = (L.BUILT, effect.into) if effect.verb == V.SPAWN else (L.REMOVED, L.NONE)
            if not might_hear(w, s, event, source, extent(effect.area, w.board.tiles[source].radius), product):
                continue
        end = reached_tiles(w, source, effect, at)
        hits = 0
        for i in range(at, end):
            u = w.scratch.spots[i]
            if waking:
                hits += u == s
            elif effect.verb == V.SPAWN:
                hits += hears(w, s, L.BUILT, u, effect.into, w.rules.kinds[effect.into].categories)
            else:
                hits += hears(w, s, L.REMOVED, u, w.board.tiles[u].kind, w.board.tiles[u].categories)
        total += hits * effect.chance * pick_share(w, source, effect, end - at)
    return total


@kernel
def find_countdowns_behind(w: World, s: int, at: int) -> int:
    rules = w.rules.kinds[w.board.tiles[s].kind]
    found = within_reach(w, s, L.WAKERS, 0, at) if rules.wakeable else at
    wakers = found
    if rules.listen != L.NONE:
        found = within_reach(w, s, L.SHAPERS, max(1, w.board.tiles[s].radius), found)
    end = at
    for i in range(at, found):
        source = w.scratch.spots[i]
        if source != s and (i < wakers or not w.rules.kinds[w.board.tiles[source].kind].layers >> L.WAKERS & 1):
            chance = chance_to_set_off(w, source, s, found)
            if chance > 0:
                w.scratch.spots[end], w.scratch.odds[end] = source, chance
                end += 1
    if rules.triggers & L.ON_COUNTDOWN:
        w.scratch.spots[end], w.scratch.odds[end] = s, 1.0
        end += 1
    return end


@kernel
def countdowns_behind(w: World, s: int, at: int) -> int:
    """The countdowns that make s fire, its own included, with firings for each of theirs in `w.scratch.odds`."""
    known, scratch = w.scratch.known[s], w.scratch
    if known.behind_at == scratch.edits:
        for i in range(known.behind_start, known.behind_end):
            scratch.spots[at], scratch.odds[at] = scratch.behind[i], scratch.behind_odds[i]
            at += 1
        return at
    end = find_countdowns_behind(w, s, at)
    if scratch.behind_at != scratch.edits:
        scratch.behind_at, scratch.behind_count = scratch.edits, 0
    if scratch.behind_count + end - at <= L.MAX_LINKS_BEHIND:
        known.behind_at, known.behind_start = scratch.edits, scratch.behind_count
        for i in range(at, end):
            scratch.behind[scratch.behind_count], scratch.behind_odds[scratch.behind_count] = (
                scratch.spots[i],
                scratch.odds[i],
            )
            scratch.behind_count += 1
        known.behind_end = scratch.behind_count
    return end


@kernel
def repeats(w: World, t: int) -> bool:
    """Whether the countdown on t runs for ever, if only after the crop has ripened."""
    rules = w.rules.kinds[w.rules.kinds[w.board.tiles[t].kind].ripe]
    return bool(rules.triggers & L.ON_COUNTDOWN and not rules.one_shot)


@kernel
def countdown_rate(w: World, t: int) -> float:
    return 1.0 / period(w, t, w.rules.kinds[w.board.tiles[t].kind].ripe) if repeats(w, t) else 0.0


@kernel
def firing_rate(w: World, s: int, at: int) -> float:
    """Firings a week, counting those that other countdowns cause."""
    rate = 0.0
    for i in range(at, countdowns_behind(w, s, at)):
        rate += w.scratch.odds[i] * countdown_rate(w, w.scratch.spots[i])
    return rate
