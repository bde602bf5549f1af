"""The one kernel that plays an action. Practice, what-if, the self-check and rollouts all come through here.

It does not ask whether an action is allowed: `game/moves.py` does that for a player, and rollouts choose no other.
"""

import numpy as np

from combotui.engine.library import entry
from combotui.engine.rules.holding import give_up
from combotui.engine.rules.legality import can_stand
from combotui.engine.rules.payout import enchantment
from combotui.engine.simulate.events import play_card, play_removal, run_queue
from combotui.engine.simulate.gifts import earn
from combotui.engine.simulate.item_actions import buy, sell, use
from combotui.engine.simulate.listeners import tell_of_run
from combotui.engine.simulate.run import (
    end_week,
    leave,
    move_on,
    open_next_milestone,
    settle_up,
    start_milestone,
    take_choice,
)
from combotui.engine.world import layout as L
from combotui.engine.world.layout import FloatRows, Floats, Ints, Step, Steps, World
from combotui.engine.world.undo import new_epoch, pop, push_unseen
from combotui.formats import actions as A
from combotui.jit.decorators import kernel

ACTION_WORK = 200


@kernel
def spend_copy(w: World, action: Step) -> None:
    """A card's first copy takes it in hand, and its last ends the week, unless the card was a blueprint."""
    run = w.run
    if run.copies_left == 0:
        run.copies_left, run.slot, run.from_blueprint = action.copies, action.slot, action.kind == A.BLUEPRINT
        if run.from_blueprint and action.slot != L.NONE:
            run.uses[action.slot] -= 1
    run.copies_left -= 1
    run.week_ending = run.copies_left == 0 and not run.from_blueprint


@kernel
def skip(w: World) -> None:
    run = w.run
    if run.copies_left == 0 and run.offered[0] != L.NONE:
        earn(w, L.GOLD, run.skip_gold)
        tell_of_run(w, L.SKIPPED, 1.0)
    run.week_ending = not (run.copies_left and run.from_blueprint)
    run.copies_left = 0


@kernel
def play_off_the_board(w: World, action: Step) -> float:
    """A branch for each action that builds and removes nothing itself. Items may still make something of it."""
    run = w.run
    w.scratch.points, w.scratch.firing = 0.0, ~((action.kind * 64 + action.slot + int(run.rerolls)) << 28)
    if action.kind == A.REROLL:
        run.rerolls, run.dealing = run.rerolls - 1, True
        tell_of_run(w, L.REROLLED, 1.0)
    elif action.kind == A.SKIP:
        skip(w)
    elif action.kind == A.USE:
        use(w, action.tile, action.card)
    elif action.kind == A.BUY or action.kind == A.TAKE:
        buy(w, action.slot)
        if action.kind == A.BUY and run.phase == L.IN_PACK:
            move_on(w)
    elif action.kind == A.SELL:
        sell(w, action.slot)
    elif action.kind == A.SELL_CONSUMABLE:
        run.gold += run.hand[action.slot].sell
        run.hand[action.slot].kind = L.NO_ITEM
    elif action.kind == A.DROP:
        give_up(w, action.slot)
    elif action.kind == A.DISMISS:
        run.dismisses = max(0.0, run.dismisses - 1)
        tell_of_run(w, L.DISMISSED, 1.0)
    elif action.kind == A.FINISH:
        run.phase = L.MENU
    elif action.kind == A.NEXT_MILESTONE:
        open_next_milestone(w)
    elif action.kind == A.ENTER:
        run.phase, run.dealing = L.IN_SHOP, True
    elif action.kind == A.CHOOSE:
        take_choice(w, action.slot)
    elif action.kind == A.REDRAW:
        run.gold, run.redraw_price, run.dealing = run.gold - run.redraw_price, run.redraw_price + 1, True
    elif action.kind == A.BRIBE:
        run.gold, run.bribe_price = run.gold - run.bribe_price, 2 * run.bribe_price
        run.scored, run.phase = max(run.scored, run.needed), L.MENU
    elif action.kind == A.RANK_GUILDS:
        run.guilds_due = True
    elif action.kind == A.LEAVE:
        leave(w)
    elif action.kind == A.START:
        start_milestone(w)
    else:
        raise NotImplementedError("no branch plays this kind of action")
    run_queue(w)
    return float(w.scratch.points * enchantment(w, 0))


@kernel
def play_action(w: World, action: Step) -> float:
    """Returns the points that the action paid at once."""
    run, points = w.run, 0.0
    if action.kind == A.PLACE or action.kind == A.BLUEPRINT or action.kind == A.FREE:
        if action.kind != A.FREE:
            spend_copy(w, action)
        if can_stand(w, action.tile, action.card):
            points = play_card(w, action.tile, action.card)
    elif action.kind == A.REMOVE:
        run.removes = max(0.0, run.removes - 1)
        run.gold -= w.rules.kinds[max(0, w.board.tiles[action.tile].kind)].removal_gold
        points = play_removal(w, action.tile)
    elif action.kind == A.WEEK_END:
        points = end_week(w)
    else:
        points = play_off_the_board(w, action)
    points += settle_up(w)
    run.scored += points
    w.scratch.work += ACTION_WORK
    new_epoch(w)
    return points


@entry
def play_actions(w: World, actions: Steps, points: Floats) -> None:
    """Python's way in. Writes what each action paid."""
    for i in range(len(actions)):
        points[i] = play_action(w, actions[i])


@entry
def play_many(w: World, actions: Steps, seeds: Ints, points: FloatRows) -> int:
    """Plays the actions from each seed, and undoes them. Returns how many it did before the limit on work."""
    for n in range(len(seeds)):
        push_unseen(w)
        w.scratch.random = np.uint64(seeds[n])
        play_actions(w, actions, points[n])
        pop(w)
        if w.scratch.work > w.scratch.work_limit:
            return n + 1
    return len(seeds)
