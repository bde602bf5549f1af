"""Push and pop. A tile is saved the first time that a trial changes it, so the log also says what changed."""

from combotui.game._kernels import layout as L
from combotui.game._kernels.compiling.jit import entry, kernel
from combotui.game._kernels.compiling.primitives import copy_record, lowest_bit
from combotui.game._kernels.layout import World


@kernel
def file_under(w: World, t: int, old: int, new: int) -> None:
    """Moves a tile from the layers of one kind to those of another."""
    before = w.kinds[old].layers if old != L.NONE else 0
    after = w.kinds[new].layers if new != L.NONE else 0
    x, y, moved = w.tiles[t].x, w.tiles[t].y, before ^ after
    while moved:
        layer = lowest_bit(moved)
        w.layers[layer, x >> 6, y] ^= 1 << (x & 63)
        w.members[layer] += 1 if after >> layer & 1 else -1
        moved &= moved - 1


@kernel
def save(w: World, t: int) -> None:
    """Call before changing a tile."""
    w.edits += 1
    if w.nesting and w.tiles[t].stamp != w.trial:
        w.log_at[w.logged] = t
        copy_record(w.log[w.logged], w.tiles[t])
        w.logged += 1
        w.tiles[t].stamp = w.trial


@entry
def push(w: World) -> None:
    w.nesting += 1
    w.marks[w.nesting] = w.logged
    w.outer[w.nesting] = w.trial
    w.trials += 1
    w.trial = w.trials


@entry
def pop(w: World) -> None:
    w.edits += 1
    while w.logged > w.marks[w.nesting]:
        w.logged -= 1
        t = w.log_at[w.logged]
        if w.tiles[t].kind != w.log[w.logged].kind:
            file_under(w, t, w.tiles[t].kind, w.log[w.logged].kind)
        copy_record(w.tiles[t], w.log[w.logged])
    w.trial = w.outer[w.nesting]
    w.nesting -= 1
