"""The run's own moves: from week to week, and through payout, packs, shop and quests to the next milestone.

What is drawn or stocked is left to the caller, once `run.dealing` is set. A what-if deals nothing.
"""

from combotui.engine.rules.edits import put, refresh
from combotui.engine.rules.payout import enchantment
from combotui.engine.simulate.dice import roll, stir
from combotui.engine.simulate.events import play_week_end, run_queue
from combotui.engine.simulate.gifts import any_listed, earn, has_room_for, receive, receive_reward
from combotui.engine.simulate.listeners import tell_of_run
from combotui.engine.world import layout as L
from combotui.engine.world.areas import is_free, scan
from combotui.engine.world.layout import World
from combotui.engine.world.undo import save
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record


@kernel
def end_week(w: World) -> float:
    """Returns the week's points."""
    run = w.run
    points = run.rate if w.rules.simple else play_week_end(w)
    points = run.rate if w.scratch.on_average else points
    run.weeks, run.clock, run.week_ending = max(0, run.weeks - 1), run.clock + 1, False
    met = run.scored + points >= run.needed
    if run.weeks == 0 and run.extra_weeks and not met:
        run.weeks, run.extra_weeks, run.overtime = 1, run.extra_weeks - 1, True
    elif run.weeks == 0 or (met and not run.plays_on):
        run.phase = L.MENU
    run.dealing = run.phase != L.MENU
    for place in range(L.MAX_CARDS):
        run.offered[place] = L.NONE
    if run.waits_for_last_week and run.weeks == 1:
        refresh(w)
    stir(w)
    return float(points)


@kernel
def restart_counters(w: World) -> None:
    for i in range(scan(w, 0, L.OCCUPIED, L.MAX_SIDE, 0)):
        tile = w.board.tiles[w.scratch.spots[i]]
        if tile.countdown > 0:
            save(w, w.scratch.spots[i])
            tile.countdown = max(1, tile.cooldown)


@kernel
def raise_hazard(w: World) -> None:
    """Any of them, on any free tile that it can stand on."""
    found = 0
    for kind in range(w.rules.kind_count):
        w.scratch.spots[found] = kind
        found += w.rules.kinds[kind].categories & w.rules.hazards != 0 and w.rules.kinds[kind].fixed
    hazard, site, lowest = any_listed(w, found), L.NONE, 1.0
    for t in range(w.board.size if found else 0):
        if is_free(w, t) and w.rules.kinds[hazard].terrains >> w.board.tiles[t].terrain & 1:
            if roll(w, w.scratch.firing, t) < lowest:
                site, lowest = t, roll(w, w.scratch.firing, t)
    if site != L.NONE:
        put(w, site, hazard, 0.0, 0, 0, 0)


@kernel
def open_next_milestone(w: World) -> None:
    """Pays for the one that has been cleared, and lays out the sealed packs."""
    run, payout = w.run, w.run.payout
    tell_of_run(w, L.CLEARED, float(run.weeks))
    run_queue(w)
    surplus, w.scratch.points = run.scored + w.scratch.points * enchantment(w, 0) - run.needed, 0.0
    earn(w, L.GOLD, payout.gold + payout.gold_a_week * (0 if run.overtime else run.weeks))
    earn(w, L.REROLLS, payout.rerolls)
    earn(w, L.REMOVES, payout.removes)
    earn(w, L.DISMISSES, payout.dismisses)
    if not w.rules.assumed.counters_carry_over:
        restart_counters(w)
    run.scored, run.needed = max(0.0, surplus) * w.rules.assumed.surplus_carries_over, run.next_target
    run.stage, run.weeks, run.overtime = run.stage + 1, run.next_weeks, False
    run.phase, run.between, run.dealing, run.bonuses_changed = L.AT_PACKS, True, True, run.waits_for_last_week
    run.gold = 0.0 if run.gold_restarts else run.gold
    run.quest.event, run.pass_reward.item.kind, run.pass_reward.blueprint = 0, L.NO_ITEM, L.NONE
    if run.hazard_due:
        raise_hazard(w)
    run.hazard_due = run.gold_restarts = False


@kernel
def start_milestone(w: World) -> None:
    w.run.phase, w.run.between, w.run.dealing = L.CHOOSING, False, True
    tell_of_run(w, L.STARTED, 1.0)


@kernel
def move_on(w: World) -> None:
    """From a pack, the shop or a choice, to what follows it."""
    run = w.run
    if run.phase == L.IN_PACK or run.phase == L.AT_GUILDS:
        run.phase, run.pack.kind = run.resumes, L.NO_ITEM
    elif run.phase == L.AT_PACKS:
        run.phase, run.dealing = L.DOOR, True
    elif run.phase != L.AT_QUESTS and run.quest_due:
        run.phase, run.dealing = L.AT_QUESTS, True
    else:
        run.phase, run.between = L.CHOOSING, True
    if run.between and run.phase == L.CHOOSING:
        start_milestone(w)


@kernel
def leave(w: World) -> None:
    passes_by = w.run.phase == L.DOOR
    move_on(w)
    if passes_by and has_room_for(w, w.run.pass_reward):
        receive_reward(w, w.run.pass_reward)


@kernel
def take_choice(w: World, slot: int) -> None:
    """What a pair of guilds does to the pool is for the caller."""
    phase = w.run.phase
    if phase == L.AT_QUESTS:
        copy_record(w.run.quest, w.scratch.quests[slot])
    move_on(w)
    if phase == L.AT_PACKS:
        receive(w, w.scratch.packs[slot])


@kernel
def settle_up(w: World) -> float:
    """Once the player is at rest, a met quest pays and what is due opens. Returns the points that this paid."""
    run, quest, points = w.run, w.run.quest, 0.0
    if run.week_ending or run.copies_left or run.phase == L.IN_PACK or run.phase == L.AT_GUILDS:
        return points
    if quest.event and w.scratch.claims_rewards and not quest.claimed and quest.progress >= quest.amount:
        if has_room_for(w, quest.reward):
            quest.claimed, w.scratch.points = True, 0.0
            receive_reward(w, quest.reward)
            run_queue(w)
            points = w.scratch.points * enchantment(w, 0)
    if run.pack.kind != L.NO_ITEM or run.guilds_due:
        run.resumes, run.phase = run.phase, L.AT_GUILDS if run.pack.kind == L.NO_ITEM else L.IN_PACK
        run.guilds_due = False
    return points
