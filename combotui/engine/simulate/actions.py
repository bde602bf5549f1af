"""The one kernel that plays an action. Practice, what-if, the self-check and rollouts all come through here.

It does not ask whether an action is allowed: `moves.py` does that for a player, and rollouts choose no other.
"""

from combotui.engine.rules.edits import refresh
from combotui.engine.rules.holding import give_up
from combotui.engine.rules.legality import can_stand
from combotui.engine.rules.payout import enchantment
from combotui.engine.simulate.dice import stir
from combotui.engine.simulate.events import play_card, play_removal, play_week_end, run_queue
from combotui.engine.simulate.gifts import earn
from combotui.engine.simulate.item_actions import buy, sell, use
from combotui.engine.simulate.listeners import tell_of_run
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Action, Actions, Floats, World
from combotui.engine.world.undo import new_epoch
from combotui.jit.decorators import entry, kernel

# The week's end is the game's own move. It is due once `run.week_ending` is set, so that a caller may look first.
(
    PLACE, BLUEPRINT, FREE, REMOVE, REROLL, SKIP, WEEK_END, USE, BUY, SELL, DROP, DISMISS, START, FINISH,
    SELL_CONSUMABLE,
) = range(15)  # fmt: skip
ACTION_WORK = 200
CODES = {
    "place": PLACE, "blueprint": BLUEPRINT, "free": FREE, "remove": REMOVE, "reroll": REROLL, "skip": SKIP,
    "week-end": WEEK_END, "use": USE, "buy": BUY, "sell": SELL, "drop": DROP, "dismiss": DISMISS, "start": START,
    "finish": FINISH, "sell-consumable": SELL_CONSUMABLE,
}  # fmt: skip


@kernel
def spend_copy(w: World, action: Action) -> None:
    """A card's first copy takes it in hand, and its last ends the week, unless the card was a blueprint."""
    run = w.run
    if run.copies_left == 0:
        run.copies_left, run.slot, run.from_blueprint = action.copies, action.slot, action.kind == BLUEPRINT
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
def play_off_the_board(w: World, action: Action) -> float:
    """Any action that builds and removes nothing itself. Items may still make something of it."""
    run = w.run
    w.scratch.points, w.scratch.firing = 0.0, ~((action.kind * 64 + action.slot + int(run.rerolls)) << 28)
    if action.kind == REROLL:
        run.rerolls -= 1
        tell_of_run(w, L.REROLLED, 1.0)
    elif action.kind == SKIP:
        skip(w)
    elif action.kind == USE:
        use(w, action.tile, action.card)
    elif action.kind == BUY:
        buy(w, action.slot)
    elif action.kind == SELL:
        sell(w, action.slot)
    elif action.kind == SELL_CONSUMABLE:
        run.gold += run.hand[action.slot].sell
        run.hand[action.slot].kind = L.NO_ITEM
    elif action.kind == DROP:
        give_up(w, action.slot)
    elif action.kind == DISMISS:
        run.dismisses = max(0.0, run.dismisses - 1)
        tell_of_run(w, L.DISMISSED, 1.0)
    elif action.kind == START:
        tell_of_run(w, L.STARTED, 1.0)
    elif action.kind == FINISH:
        tell_of_run(w, L.CLEARED, float(run.weeks))
    else:
        raise NotImplementedError("no branch plays this kind of action")
    run_queue(w)
    return float(w.scratch.points * enchantment(w, 0))


@kernel
def next_week(w: World) -> None:
    run = w.run
    run.weeks, run.clock, run.week_ending = max(0, run.weeks - 1), run.clock + 1, False
    for place in range(L.MAX_CARDS):
        run.offered[place] = L.NONE
    if run.waits_for_last_week and run.weeks == 1:
        refresh(w)
    stir(w)


@kernel
def play_action(w: World, action: Action) -> float:
    """Returns the points that the action paid at once."""
    run, points = w.run, 0.0
    if action.kind == PLACE or action.kind == BLUEPRINT or action.kind == FREE:
        if action.kind != FREE:
            spend_copy(w, action)
        if can_stand(w, action.tile, action.card):
            points = play_card(w, action.tile, action.card)
    elif action.kind == REMOVE:
        run.removes = max(0.0, run.removes - 1)
        points = play_removal(w, action.tile)
    elif action.kind == WEEK_END:
        points = run.rate if w.rules.simple else play_week_end(w)
        next_week(w)
    else:
        points = play_off_the_board(w, action)
    run.scored += points
    w.scratch.work += ACTION_WORK
    new_epoch(w)
    return points


@entry
def play_actions(w: World, actions: Actions, points: Floats) -> None:
    """Python's way in. Writes what each action paid."""
    for i in range(len(actions)):
        points[i] = play_action(w, actions[i])
