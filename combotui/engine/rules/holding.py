"""The items that a run holds: taking one on, giving one up, and what they add up to."""

from combotui.engine.library import entry
from combotui.engine.rules.filters import holds_blueprint
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Effect, Held, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record


@kernel
def is_repeat(w: World, slot: int) -> bool:
    """Whether it is a second copy of an item whose copies do not add."""
    kind = w.run.held[slot].kind
    for earlier in range(slot if w.rules.items[kind].unique else 0):
        if w.run.held[earlier].kind == kind:
            return True
    return False


@kernel
def is_in_force(w: World, slot: int) -> bool:
    held = w.run.held[slot]
    return bool(held.copies > 0 and (held.left > 0 or w.rules.items[held.kind].charges == 0) and not is_repeat(w, slot))


@kernel
def fill_container(w: World, effect: Effect) -> None:
    room = effect.count
    for slot in range(w.run.held_count):
        held = w.run.held[slot]
        if room and w.rules.items[held.kind].group & effect.groups and not held.stored:
            held.stored, held.boost, room = True, effect.amount, room - 1


@kernel
def note_effect(w: World, effect: Effect, hears: int) -> None:
    run = w.run
    if effect.verb == V.RULE:
        run.run_rules[effect.stat] += effect.amount
    elif effect.verb == V.HOLD:
        fill_container(w, effect)
    elif effect.verb == V.AURA:
        run.has_auras = True
        run.lends_categories |= effect.stat == L.CATEGORY
        run.gives_status |= effect.stat in (L.COMMON, L.BANNED, L.WAIVED)
        run.counts_neighbours |= effect.counts
        run.waits_for_last_week |= effect.when == L.LAST_WEEK
        run.extra_range += int(effect.amount) if effect.stat == L.RANGE and not (effect.of or effect.only_count) else 0
    elif effect.on & L.ON_EVENT and (effect.area == L.MAP or effect.area == L.BY_KIN):
        run.acts_anywhere |= hears
    elif effect.area != L.NOWHERE and effect.area != L.ITSELF:
        run.acts_nearby |= hears


@kernel
def tally(w: World) -> None:
    """Call after any change to what is held."""
    run = w.run
    for rule in range(L.RUN_RULES):
        run.run_rules[rule] = 0.0
    run.hears = run.acts_nearby = run.acts_anywhere = run.favoured = run.extra_range = 0
    run.has_auras = run.lends_categories = run.gives_status = False
    run.counts_neighbours = run.waits_for_last_week = run.has_countdowns = False
    for slot in range(run.held_count):
        run.held[slot].stored, run.held[slot].boost = False, 0.0
    for slot in range(run.held_count):
        item = w.rules.items[run.held[slot].kind]
        if run.held[slot].copies > 0 and not is_repeat(w, slot):
            run.hears |= item.hears
            run.favoured |= item.favours
            run.has_countdowns |= item.triggers & L.ON_COUNTDOWN != 0
            for e in range(item.first, item.end):
                note_effect(w, w.rules.effects[e], item.hears)
    free = run.heirloom_slots
    for slot in range(run.held_count):
        free -= w.rules.items[run.held[slot].kind].group & L.HEIRLOOMS != 0 and not run.held[slot].stored
    run.free_slots = max(0, free)


@kernel
def retally(w: World) -> None:
    """As `tally`, for a change in mid-run: it may lengthen the milestone, and the board has to hear of it."""
    run, before = w.run, w.run.run_rules[L.MORE_WEEKS]
    tally(w)
    longer, run.bonuses_changed = int(run.run_rules[L.MORE_WEEKS] - before), True
    run.weeks = min(L.MAX_WEEKS, max(1, run.weeks + longer)) if run.weeks else 0
    run.next_weeks = min(L.MAX_WEEKS, max(1, run.next_weeks + longer))


@kernel
def make_new(w: World, kind: int, held: Held) -> None:
    item = w.rules.items[kind]
    held.kind, held.copies, held.size, held.left, held.sell = kind, 1, item.size, item.charges + item.every, item.sell
    held.mult, held.boost, held.stored = 1.0, 0.0, False
    held.rolled = held.second_rolled = held.origin = 0


@kernel
def take_on(w: World, item: Held) -> None:
    """Into the hand, or among those held. Whether there is a slot for it is the caller's business."""
    run = w.run
    if w.rules.items[item.kind].group & L.CONSUMABLES:
        for slot in range(L.MAX_CONSUMABLES):
            if run.hand[slot].kind == L.NO_ITEM:
                copy_record(run.hand[slot], item)
                return
    elif run.held_count < L.MAX_HELD:
        copy_record(run.held[run.held_count], item)
        run.held_count += 1
        run.heirloom_value += item.sell
        retally(w)


@kernel
def give_up(w: World, slot: int) -> None:
    """Leaves the item in `w.scratch.holder`."""
    held = w.run.held[slot]
    copy_record(w.scratch.holder, held)
    w.run.heirloom_value -= held.sell
    held.kind, held.copies = L.NO_ITEM, 0
    retally(w)


@entry
def has_a_seat(w: World, councillor: int) -> bool:
    """Whether that councillor sits, or still could."""
    sitting = 0
    for slot in range(w.run.held_count):
        held = w.run.held[slot]
        sitting += w.rules.items[held.kind].group == L.COUNCILLOR and held.copies > 0 and held.kind != councillor
        if held.kind == councillor and held.copies:
            return True
    return bool(sitting < w.rules.seats)


@kernel
def add_vote(w: World, councillor: int) -> int:
    """Returns how many the councillor then has."""
    for slot in range(w.run.held_count):
        if w.run.held[slot].kind == councillor:
            w.run.held[slot].copies += w.run.held[slot].copies < L.MAX_VOTES
            retally(w)
            return int(w.run.held[slot].copies)
    make_new(w, councillor, w.scratch.gift)
    take_on(w, w.scratch.gift)
    return 1


@kernel
def free_in_hand(w: World) -> int:
    """Equal blueprints share a slot."""
    run, free = w.run, w.run.hand_slots
    for slot in range(L.MAX_CONSUMABLES):
        free -= run.hand[slot].kind != L.NO_ITEM
    for slot in range(run.blueprint_count):
        first = run.uses[slot] > 0
        for earlier in range(slot):
            first &= run.uses[earlier] <= 0 or run.blueprint_kinds[earlier] != run.blueprint_kinds[slot]
        free -= first
    return int(free)


@kernel
def room_in_containers(w: World, group: int) -> int:
    room = 0
    for slot in range(w.run.held_count):
        held = w.run.held[slot]
        item = w.rules.items[held.kind]
        room -= held.stored and item.group == group
        for e in range(item.first, item.end):
            effect = w.rules.effects[e]
            room += effect.count if effect.verb == V.HOLD and effect.groups & group else 0
    return room


@entry
def fits(w: World, group: int, blueprint: int) -> bool:
    """Whether there is a slot for an item of that group or, if it is not NONE, for a blueprint of that kind."""
    if group & L.CONSUMABLES:
        return free_in_hand(w) > 0 or (blueprint != L.NONE and holds_blueprint(w, blueprint))
    if not group & L.HEIRLOOMS:
        return True
    return bool(w.run.free_slots > 0 or room_in_containers(w, group) > 0)


@kernel
def add_blueprint(w: World, kind: int, charges: int) -> None:
    run = w.run
    for slot in range(run.blueprint_count):
        if run.blueprint_kinds[slot] == kind and run.charged[slot]:
            run.uses[slot] = min(run.uses[slot] + charges, 10**9)
            return
    if run.blueprint_count < L.MAX_BLUEPRINTS:
        slot, run.blueprint_count = run.blueprint_count, run.blueprint_count + 1
        run.blueprint_kinds[slot], run.uses[slot], run.charged[slot] = kind, charges, True


@kernel
def pick_up_paint(w: World, paint: int, size: float) -> None:
    """Puts a building's paint in `w.scratch.holder`."""
    make_new(w, paint, w.scratch.holder)
    w.scratch.holder.size = size
