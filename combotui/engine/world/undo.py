"""Push and pop. A tile is saved the first time that a trial changes it, so the log also says what changed."""

from combotui.engine.library import entry
from combotui.engine.world import layout as L
from combotui.engine.world.layout import Tile, World
from combotui.jit.decorators import inlined, kernel
from combotui.jit.primitives import copy_record, copy_start, lowest_bit


@inlined
def toggle(w: World, t: int, first: int, before: int, after: int) -> None:
    x, y, moved = w.board.tiles[t].x, w.board.tiles[t].y, before ^ after
    while moved:
        bit = lowest_bit(moved)
        w.board.layers[first + bit, x >> 6, y] ^= 1 << (x & 63)
        w.board.members[first + bit] += 1 if after >> bit & 1 else -1
        moved &= moved - 1


@kernel
def refile(w: World, t: int) -> None:
    """Call after changing a tile's kind, categories or links."""
    tile, filed = w.board.tiles[t], w.board.filed[t]
    layers, categories = 1 << L.EVERY_TILE | (tile.linked > 0) << L.LINKED, 0
    if tile.kind != L.NONE:
        layers, categories = layers | w.rules.kinds[tile.kind].layers, tile.categories
    toggle(w, t, 0, filed.layers, layers)
    toggle(w, t, L.OF_CATEGORY, filed.categories, categories)
    if filed.kind != tile.kind:
        w.scratch.rebuilds, w.scratch.fringe_count = w.scratch.rebuilds + 1, 0
    filed.kind, filed.layers, filed.categories = tile.kind, layers, categories


@inlined
def save_as(w: World, t: int, before: Tile) -> None:
    """For a tile that has just been changed."""
    w.scratch.edits += 1
    if w.undo.nesting and w.board.tiles[t].stamp != w.undo.trial:
        w.undo.log_at[w.undo.logged] = t
        copy_record(w.undo.log[w.undo.logged], before)
        w.undo.logged += 1
        w.board.tiles[t].stamp = w.undo.trial


@kernel
def save(w: World, t: int) -> None:
    """Call before changing a tile."""
    save_as(w, t, w.board.tiles[t])


@entry
def push(w: World) -> None:
    w.undo.nesting += 1
    frame = w.undo.frames[w.undo.nesting]
    copy_start(frame.run, w.run, L.RUN_BYTES + w.run.held_count * L.HELD_BYTES)
    copy_record(frame.bounds, w.bounds)
    frame.logged, frame.trial, frame.epoch = w.undo.logged, w.undo.trial, w.scratch.epoch
    w.undo.trials += 1
    w.undo.trial = w.undo.trials


@kernel
def push_unseen(w: World) -> None:
    push(w)
    w.run.unseen = True


@entry
def pop(w: World) -> None:
    frame = w.undo.frames[w.undo.nesting]
    w.scratch.edits += 1
    while w.undo.logged > frame.logged:
        w.undo.logged -= 1
        t = w.undo.log_at[w.undo.logged]
        copy_record(w.board.tiles[t], w.undo.log[w.undo.logged])
        refile(w, t)
    copy_start(w.run, frame.run, L.RUN_BYTES + frame.run.held_count * L.HELD_BYTES)
    copy_record(w.bounds, frame.bounds)
    w.undo.trial, w.scratch.epoch = frame.trial, frame.epoch
    w.undo.nesting -= 1


@entry
def new_epoch(w: World) -> None:
    """Call once the position has changed, before valuing anything on it."""
    w.scratch.epochs += 1
    w.scratch.epoch = w.scratch.epochs
