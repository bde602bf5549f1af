"""The compile cache, on two small kernels in a folder of their own."""

import os
import shutil
import subprocess
import sys
import time

import numba
import numpy as np
import pytest
from support import board

import combotui
from combotui.engine.world import areas, layout
from combotui.jit import cache, decorators, progress
from combotui.jit.callgraph import KERNELS
from combotui.jit.compiler import cache_key

INNER = """
import numpy as np
from combotui.jit.decorators import kernel

FACTOR = 2
TABLE = np.array([1, 2])
UNREAD = 0

@kernel
def scaled(x: int) -> int:
    return x * FACTOR + TABLE[0]
"""
OUTER = """
from deep.down import inner
from combotui.jit.decorators import entry

@entry
def answer(x: int) -> int:
    return inner.scaled(x) + 1
"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports the kernels afresh, as a new start would."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("combotui.jit.decorators._ENTRIES", {})

    def load(inner=INNER, copy="first"):
        (tmp_path / copy / "deep/down").mkdir(parents=True, exist_ok=True)
        (tmp_path / copy / "deep/down/inner.py").write_text(inner)
        (tmp_path / copy / "outer.py").write_text(OUTER)
        for name in "deep", "deep.down", "deep.down.inner":
            sys.modules.pop(name, None)
        monkeypatch.syspath_prepend(tmp_path / copy)
        exec(compile(OUTER, str(tmp_path / copy / "outer.py"), "exec"), found := {"__name__": "outer"})
        return found["answer"]

    return load


def run(answer):
    """The answer for 10, and whether it had to be compiled."""
    shares = []
    with progress.reporting_to(shares.append):
        return answer(10), bool(shares)


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [("x * FACTOR", "x + FACTOR", 14), ("FACTOR = 2", "FACTOR = 3", 32), ("[1, 2]", "[5, 2]", 26)],
)
def test_a_change_to_a_callee_in_another_folder_is_compiled(root, load, old, new, result):
    assert [run(load()), run(load(INNER.replace(old, new)))] == [(22, True), (result, True)]


def test_another_copy_reuses_the_cache_whatever_its_comments(root, load):
    edited = "# A comment\n" + INNER.replace("UNREAD = 0", "UNREAD = 1")
    assert [run(load()), run(load(edited, "second"))] == [(22, True), (22, False)]


def keys(prelude="", **environment):
    """Of the product's own entry points, as a new process works them out."""
    code = f"{prelude}import combotui.planner.advisor; from {cache_key.__module__} import *; "
    code += f"from {decorators.__name__} import _ENTRIES; print(*map(cache_key, _ENTRIES))"
    options = {"env": os.environ | environment, "capture_output": True, "text": True, "check": True}
    return set(subprocess.run([sys.executable, "-c", code], **options).stdout.split())


def test_the_products_keys_follow_its_memory_and_bounds_checks_but_not_its_folder(tmp_path):
    shutil.copytree(combotui.__path__[0], tmp_path / "copy/combotui")
    here = keys()
    assert keys("import combotui; assert 'copy' in combotui.__file__; ", PYTHONPATH=str(tmp_path / "copy")) == here
    assert not here & keys(NUMBA_BOUNDSCHECK="0" if numba.config.BOUNDSCHECK else "1")
    relaid = keys(f"import {layout.__name__} as L; L.Memory.layout = L.record(world=L.WORLD); ")
    assert cache_key(KERNELS[areas.room]) in here - relaid


def flip_a_byte(data):
    return data[: len(data) // 2] + bytes([data[len(data) // 2] ^ 1]) + data[len(data) // 2 + 1 :]


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-9], lambda data: bytes(len(data)), flip_a_byte])
def test_a_damaged_cache_costs_one_compile(root, load, files, damage):
    run(load())
    (path,) = root.rglob(files)
    path.write_bytes(damage(path.read_bytes()))
    assert [run(load()), run(load())] == [(22, True), (22, False)]


def test_sound_bytes_that_cannot_be_loaded_cost_one_compile(root, load):
    cache.store(cache_key(KERNELS[load()]), b"cno_such_module\nname\n.")
    assert [run(load()), run(load())] == [(22, True), (22, False)]


def test_a_cache_that_cannot_be_written_costs_one_compile(root, load):
    root.touch()  # permissions would not stop root, who runs CI
    assert [run(load()), run(load())] == [(22, True), (22, False)]


def test_a_full_disk_stops_nothing_and_leaves_nothing(root, load, monkeypatch):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(cache.IndexDataCacheFile, "_save_data", refuse)
    assert (run(load()), list(root.iterdir())) == ((22, True), [])


def test_only_our_caches_are_deleted_and_only_when_long_unused(root, load):
    run(load())
    (used,) = root.iterdir()
    for name in "0" * 16, "1" * 16, "not-ours":
        shutil.copytree(used, root / name)
    (root / ("2" * 16)).mkdir()
    for path in root.rglob("*"):
        os.utime(path, (0, time.time() - (29 if "1" * 16 in str(path) else 31) * 86400))
    run(load())
    cache.delete_unused()
    assert {path.name for path in root.iterdir()} == {used.name, "1" * 16, "2" * 16, "not-ours"}


def test_progress_rises_to_the_whole(root, load, monkeypatch):
    monkeypatch.setattr(f"{cache_key.__module__}._workload", progress.Workload())
    shares = []
    with progress.reporting_to(shares.append):
        load()(10)
    assert (shares[0], shares[-1], len(shares), sorted(shares)) == (0, 1, 3, shares)


@pytest.mark.property
@pytest.mark.skipif(not numba.config.BOUNDSCHECK, reason="needs NUMBA_BOUNDSCHECK=1")
@pytest.mark.parametrize("tile", [-1, layout.MAX_TILES])
def test_bounds_checks_reach_the_kernels(tile):
    with pytest.raises(IndexError):
        board().room(np.int64(tile))
