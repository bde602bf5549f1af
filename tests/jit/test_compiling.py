"""When a library is compiled, and where it is kept."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import board
from toy_kernels import toy

import combotui
from combotui.engine.world import layout
from combotui.jit import cache, compiler, library, progress
from combotui.jit.calling import KernelError

INNER = """
FACTOR = 2
UNREAD = 0

@kernel
def scaled(x: int) -> int:
    return x * FACTOR + 1
"""
OUTER = """
from toy import inner

@entry
def answer(x: int) -> int:
    return inner.scaled(x) + 1
"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("COMBOTUI_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def start(inner=INNER, copy="first"):
    """The answer for 10, and whether it had to be compiled."""
    shares = []
    with progress.reporting_to(shares.append):
        return toy(Path(copy).absolute(), inner=inner, outer=OUTER).answer(10), bool(shares)


@pytest.mark.parametrize(("old", "new", "result"), [("x * FACTOR", "x + FACTOR", 14), ("FACTOR = 2", "FACTOR = 3", 32)])
def test_a_change_to_a_callee_is_compiled(root, old, new, result):
    assert [start(), start(INNER.replace(old, new))] == [(22, True), (result, True)]


def test_another_copy_reuses_the_cache_whatever_its_comments(root):
    edited = "# A comment\n" + INNER.replace("UNREAD = 0", "UNREAD = 1")
    assert [start(), start(edited, "second")] == [(22, True), (22, False)]


def test_a_built_package_compiles_nothing_and_needs_no_cache(root, tmp_path):
    toy(tmp_path / "first", inner=INNER, outer=OUTER)
    (tmp_path / "first/toy" / library.BUILT).write_bytes(sys.modules["toy"].LIBRARY.build(compiler.this_machine()))
    assert (start(), root.exists()) == ((22, False), False)


@pytest.mark.parametrize("target", compiler.TARGETS)
def test_any_machine_builds_for_every_target(tmp_path, target):
    toy(tmp_path, inner=INNER, outer=OUTER)
    magic = {"linux": b"\x7fELF", "windows": b"MZ", "macos.11.0": b"\xcf\xfa\xed\xfe"}[target.split("-")[1]]
    assert sys.modules["toy"].LIBRARY.build(target).startswith(magic)


def key(prelude="", **environment):
    """Of the engine, as a new process works it out."""
    code = f"{prelude}from combotui.engine.library import LIBRARY; print(LIBRARY.key())"
    options = {"env": os.environ | environment, "capture_output": True, "text": True, "check": True}
    return subprocess.run([sys.executable, "-c", code], **options).stdout


def test_the_engines_key_follows_its_memory_and_bounds_checks_but_not_its_folder(tmp_path):
    shutil.copytree(combotui.__path__[0], tmp_path / "copy/combotui")
    here = key()
    assert key("import combotui; assert 'copy' in combotui.__file__; ", PYTHONPATH=str(tmp_path / "copy")) == here
    assert key("import numpy.random; ") == here
    assert key(COMBOTUI_BOUNDS_CHECKS="" if library.CHECKS_BOUNDS else "1") != here
    assert key(f"import {layout.__name__} as L; L.Memory.layout = L.record(world=L.WORLD); ") != here


def flip_a_byte(data):
    return data[: len(data) // 2] + bytes([data[len(data) // 2] ^ 1]) + data[len(data) // 2 + 1 :]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-9], lambda data: bytes(len(data)), flip_a_byte])
def test_a_damaged_cache_costs_one_compile(root, damage):
    start()
    (path,) = root.iterdir()
    damaged = damage(path.read_bytes())
    path.unlink()  # this process has it mapped
    path.write_bytes(damaged)
    assert [start(), start()] == [(22, True), (22, False)]


def test_a_cache_that_cannot_be_written_costs_one_compile(root):
    root.touch()  # permissions would not stop root, who runs CI
    assert [start(), start()] == [(22, True), (22, False)]


def test_with_nowhere_to_keep_it_each_start_compiles(root, monkeypatch):
    root.touch()
    monkeypatch.setattr(cache, "roots", lambda: [root])
    assert [start(), start()] == [(22, True), (22, True)]


def test_only_our_libraries_are_deleted_and_only_when_long_unused(root):
    root.mkdir()
    for name, days in ("old.engine", 31), ("recent.engine", 29), ("not-ours", 31):
        (root / name).touch()
        os.utime(root / name, (0, time.time() - days * 86400))
    start()
    assert {path.name for path in root.iterdir() if not path.stat().st_size} == {"recent.engine", "not-ours"}


def test_progress_rises_to_the_whole():
    shares = []
    with progress.reporting_to(shares.append), progress.by_the_clock():
        while len(shares) < 3:
            time.sleep(0.01)
    assert (shares[0], shares[-1], sorted(set(shares))) == (0, 1, shares)


@pytest.mark.property
@pytest.mark.skipif(not library.CHECKS_BOUNDS, reason="needs COMBOTUI_BOUNDS_CHECKS=1")
@pytest.mark.parametrize("tile", [-1, layout.MAX_TILES])
def test_bounds_checks_reach_the_kernels(tile):
    with pytest.raises(KernelError, match="IndexError"):
        board().room(tile)
