"""Expected events, and who is expected to hear of them: listening buildings, and held items."""

from combotui.engine.estimate.ledger import pass_on, pass_to_item
from combotui.engine.rules.filters import notices
from combotui.engine.rules.holding import is_in_force
from combotui.engine.rules.targets import hears, listeners_for, might_hear
from combotui.engine.world import layout as L
from combotui.engine.world.areas import within_reach
from combotui.engine.world.layout import Task, World
from combotui.jit.decorators import kernel


@kernel
def announce_to_items(
    w: World, task: Task, event: int, start: int, end: int, kind: int, chance: float, units: float
) -> None:
    """As `announce`. With no tiles listed, the event befalls no piece."""
    for slot in range(w.run.held_count if w.run.hears & event else 0):
        held = w.run.held[slot]
        item = w.rules.items[held.kind]
        if item.listen == L.NONE or not item.triggers & L.ON_EVENT or not item.hears & event:
            continue
        if held.kind == task.item or not is_in_force(w, slot):
            continue
        listen, place = w.rules.effects[item.listen], L.NONE
        counting = item.every and not item.triggers & L.ON_COUNTDOWN
        share = chance * listen.chance * (units / item.every if counting else 1.0)
        w.scratch.work += end - start
        for i in range(start, max(end, start + 1)):
            t, subject, categories = task.tile, L.NONE, 0
            if i < end:
                t = w.scratch.spots[i]
                subject = w.board.tiles[t].kind if kind == L.NONE else kind
                categories = w.board.tiles[t].categories if kind == L.NONE else w.rules.kinds[kind].categories
            if not notices(w, listen, held, event, t, subject, categories, end):
                continue
            if place != L.NONE and not item.local:
                w.scratch.tasks[place].share += task.share * share
            else:
                place = pass_to_item(w, task, held.kind, slot, L.ON_EVENT, t, subject, share)
                w.scratch.tasks[place].event, w.scratch.tasks[place].units = event, units


@kernel
def announce_to_buildings(
    w: World, task: Task, event: int, start: int, end: int, kind: int, chance: float, radius: int
) -> None:
    layer = listeners_for(event)
    if w.board.members[layer] == 0 or task.depth >= w.scratch.depth:
        return
    for j in range(end, within_reach(w, task.tile, layer, radius, end)):
        listener = w.scratch.spots[j]
        rules = w.rules.kinds[w.board.tiles[listener].kind]
        if not rules.triggers & L.ON_EVENT or not might_hear(w, listener, event, task.tile, radius, kind):
            continue
        heard = 0
        w.scratch.work += end - start
        for i in range(start, end):
            tile = w.board.tiles[w.scratch.spots[i]]
            if kind == L.NONE:
                heard += hears(w, listener, event, w.scratch.spots[i], tile.kind, tile.categories)
            else:
                heard += hears(w, listener, event, w.scratch.spots[i], kind, w.rules.kinds[kind].categories)
        if heard:
            pass_on(
                w,
                task,
                listener,
                w.board.tiles[listener].kind,
                L.ON_EVENT,
                heard * chance * w.rules.effects[rules.listen].chance,
            )


@kernel
def announce(w: World, task: Task, event: int, start: int, end: int, kind: int, chance: float, radius: int) -> None:
    """An event befalls each listed tile with that chance: its own piece, or else a new one of `kind`."""
    revised = event == L.TRANSFORMED and w.run.run_rules[L.REVISION] != 0
    for part in range(1 + revised):
        heard = (L.BUILT if part else L.REMOVED) if revised else event
        announce_to_buildings(w, task, heard, start, end, kind, chance, radius)
        if w.run.hears & heard and end > start:
            announce_to_items(w, task, heard, start, end, kind, chance, 1.0)


@kernel
def announce_here(w: World, task: Task, event: int, at: int) -> None:
    w.scratch.spots[at] = task.tile
    announce(w, task, event, at, at + 1, L.NONE, 1.0, 0)
