import os
import queue
import shutil
from pathlib import Path

import pytest
from support import replace

from combotui.live import watcher


@pytest.fixture
def watch(tmp_path):
    """Starts watching folder/state.json. Yields the path and a function that awaits some content."""
    path, seen = tmp_path / "folder" / "state.json", queue.Queue()
    started = []

    def start():
        started.append(watcher.Watcher([path], lambda changes: [seen.put(change) for change in changes]))
        started[0].start()
        return path, wait_for

    def wait_for(data):
        """Returns what was reported before it."""
        earlier = []
        while (change := seen.get(timeout=20)).data != data:
            earlier.append(change)
        return earlier

    path.parent.mkdir()
    path.write_bytes(b"first")
    yield start
    started[0].stop()


@pytest.fixture
def events_only(monkeypatch):
    monkeypatch.setattr(watcher, "POLL_SECONDS", 3600)


def test_replace_by_rename_and_rewrite_in_place_arrive_as_events(watch, events_only):
    path, wait_for = watch()
    wait_for(b"first")
    path.with_suffix(".tmp").write_bytes(b"second")
    replace(path.with_suffix(".tmp"), path)
    wait_for(b"second")
    path.write_bytes(b"third")
    wait_for(b"third")


def test_the_same_bytes_are_reported_once(watch):
    path, wait_for = watch()
    wait_for(b"first")
    for data in b"first", b"first", b"last":
        path.with_suffix(".tmp").write_bytes(data)
        replace(path.with_suffix(".tmp"), path)
    assert wait_for(b"last") == []


def test_our_own_reads_do_not_wake_us(watch, events_only, monkeypatch):
    reads, read_file = [], watcher.read_file
    monkeypatch.setattr(watcher, "REREADS", 10**6)
    monkeypatch.setattr(watcher, "read_file", lambda path: reads.append(path) or read_file(path))
    _, wait_for = watch()
    wait_for(b"first")
    with pytest.raises(queue.Empty):
        queue.Queue().get(timeout=0.3)
    assert len(reads) == 1


def test_a_rewrite_that_keeps_size_and_time(watch):
    path, wait_for = watch()
    wait_for(b"first")
    before = path.stat()
    with path.open("r+b") as file:
        file.write(b"again")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    wait_for(b"again")


@pytest.mark.parametrize("fault", [None, OSError(24, "Too many open files"), OSError(28, "No space"), queue.Empty()])
def test_no_events_at_all(watch, monkeypatch, fault):
    def schedule(*_, **__):
        if fault:
            raise fault

    monkeypatch.setattr(watcher.Observer, "schedule", schedule)
    path, wait_for = watch()
    wait_for(b"first")
    path.write_bytes(b"second")
    wait_for(b"second")


def test_a_folder_that_appears_late_and_is_recreated(watch, tmp_path):
    shutil.rmtree(tmp_path / "folder")
    path, wait_for = watch()
    for data in b"late", b"recreated":
        wait_for(None)
        path.parent.mkdir()
        path.write_bytes(data)
        wait_for(data)
        path.parent.rename(tmp_path / data.decode())


def test_a_locked_file_is_read_again(watch, monkeypatch):
    refusals, real_open = [PermissionError(13, "Access is denied")] * 3, Path.open

    def locked_at_first(path, *arguments):
        if refusals:
            raise refusals.pop()
        return real_open(path, *arguments)

    monkeypatch.setattr(Path, "open", locked_at_first)
    _, wait_for = watch()
    assert ["Access is denied" in change.error for change in wait_for(b"first")] == [True]


def test_a_file_that_is_missing_for_one_look_is_not_reported_gone(watch, monkeypatch):
    path, wait_for = watch()
    wait_for(b"first")
    faults, real_stat = [FileNotFoundError()], Path.stat

    def missing_once(looked_at, **options):
        if faults and looked_at == path:
            raise faults.pop()
        return real_stat(looked_at, **options)

    monkeypatch.setattr(Path, "stat", missing_once)
    path.with_suffix(".tmp").write_bytes(b"second")
    replace(path.with_suffix(".tmp"), path)
    assert (wait_for(b"second"), faults) == ([], [])
