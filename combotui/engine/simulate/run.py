"""The run's own moves: from week to week, and through payout, pack and shop to the next milestone.

What is drawn or stocked is left to the caller, once `run.dealing` is set. A what-if deals nothing.
"""

from combotui.engine.rules.edits import refresh
from combotui.engine.rules.payout import enchantment
from combotui.engine.simulate.dice import stir
from combotui.engine.simulate.events import play_week_end, run_queue
from combotui.engine.simulate.gifts import earn
from combotui.engine.simulate.listeners import tell_of_run
from combotui.engine.world import layout as L
from combotui.engine.world.areas import scan
from combotui.engine.world.layout import World
from combotui.engine.world.undo import save
from combotui.jit.decorators import kernel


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
def open_next_milestone(w: World) -> None:
    """Pays for the one that has been cleared, and opens the pack."""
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
    run.phase, run.between, run.dealing, run.bonuses_changed = L.IN_PACK, True, True, run.waits_for_last_week


@kernel
def start_milestone(w: World) -> None:
    w.run.phase, w.run.between, w.run.dealing = L.CHOOSING, False, True
    tell_of_run(w, L.STARTED, 1.0)


@kernel
def leave(w: World) -> None:
    """A pack between milestones gives way to the shop. One that opened within a week goes back to its cards."""
    run = w.run
    if run.phase == L.IN_PACK:
        run.phase, run.dealing = L.IN_SHOP if run.between else L.CHOOSING, run.between
    else:
        start_milestone(w)
