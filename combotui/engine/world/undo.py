"""Push and pop. A tile is saved the first time that a trial changes it, so the log also says what changed."""

from combotui.engine.library import entry
from combotui.engine.world import layout as L
from combotui.engine.world.layout import World
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record, lowest_bit


@kernel
def file_under(w: World, t: int, old: int, new: int) -> None:
    """Moves a tile from the layers of one kind to those of another."""
    before = w.rules.kinds[old].layers if old != L.NONE else 0
    after = w.rules.kinds[new].layers if new != L.NONE else 0
    x, y, moved = w.board.tiles[t].x, w.board.tiles[t].y, before ^ after
    while moved:
        layer = lowest_bit(moved)
        w.board.layers[layer, x >> 6, y] ^= 1 << (x & 63)
        w.board.members[layer] += 1 if after >> layer & 1 else -1
        moved &= moved - 1


@kernel
def save(w: World, t: int) -> None:
    """Call before changing a tile."""
    w.scratch.edits += 1
    if w.undo.nesting and w.board.tiles[t].stamp != w.undo.trial:
        w.undo.log_at[w.undo.logged] = t
        copy_record(w.undo.log[w.undo.logged], w.board.tiles[t])
        w.undo.logged += 1
        w.board.tiles[t].stamp = w.undo.trial


@entry
def push(w: World) -> None:
    w.undo.nesting += 1
    frame = w.undo.frames[w.undo.nesting]
    copy_record(frame.run, w.run)
    copy_record(frame.bounds, w.bounds)
    frame.logged, frame.trial, frame.epoch = w.undo.logged, w.undo.trial, w.scratch.epoch
    w.undo.trials += 1
    w.undo.trial = w.undo.trials


@entry
def pop(w: World) -> None:
    frame = w.undo.frames[w.undo.nesting]
    w.scratch.edits += 1
    while w.undo.logged > frame.logged:
        w.undo.logged -= 1
        t, saved = w.undo.log_at[w.undo.logged], w.undo.log[w.undo.logged]
        if w.board.tiles[t].kind != saved.kind:
            file_under(w, t, w.board.tiles[t].kind, saved.kind)
        copy_record(w.board.tiles[t], saved)
    copy_record(w.run, frame.run)
    copy_record(w.bounds, frame.bounds)
    w.undo.trial, w.scratch.epoch = frame.trial, frame.epoch
    w.undo.nesting -= 1


@entry
def new_epoch(w: World) -> None:
    """Call once the position has changed, before valuing anything on it."""
    w.scratch.epochs += 1
    w.scratch.epoch = w.scratch.epochs
