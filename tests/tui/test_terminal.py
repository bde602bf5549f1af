"""The real program in a real terminal."""

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from screens import PATIENCE

from combotui.formats.base import shipped
from combotui.formats.recording import Recording
from combotui.live.archive import list_runs
from combotui.live.recorder import runs_folder

termios = pytest.importorskip("termios")
pytestmark = pytest.mark.main_job

LEAVE_SCREEN, SHOW_CURSOR, MOUSE_OFF = b"\x1b[?1049l", b"\x1b[?25h", b"\x1b[?1000l"


def read_until(terminal, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([terminal], [], [], PATIENCE)[0], f"{wanted} never came"
        seen += os.read(terminal, 65536)
    return seen


@pytest.mark.parametrize("ending", [b"q", signal.SIGINT, signal.SIGTERM])
def test_ending_in_the_middle_of_a_search_restores_the_terminal(ending):
    ours, its = os.openpty()
    termios.tcsetwinsize(its, (30, 120))
    before = termios.tcgetattr(its)
    # A million rollouts would take far longer than this test waits.
    command = [sys.executable, "-m", "combotui", "watch", shipped("sample-state.json"), "--effort", "1000000"]
    with subprocess.Popen(command, stdin=its, stdout=its, stderr=its) as process:
        try:
            read_until(ours, b"First advice")
            os.write(ours, ending) if isinstance(ending, bytes) else process.send_signal(ending)
            last_words = read_until(ours, LEAVE_SCREEN)
            process.wait(30)
        finally:
            process.kill()
    last_words += os.read(ours, 65536) if select.select([ours], [], [], 0)[0] else b""
    assert [code in last_words for code in (SHOW_CURSOR, MOUSE_OFF, b"Traceback")] == [True, True, False]
    assert termios.tcgetattr(its) == before


@contextmanager
def in_a_terminal():
    ours, its = os.openpty()
    termios.tcsetwinsize(its, (30, 120))
    command = [sys.executable, "-m", "combotui", "watch", shipped("sample-state.json"), "--planner", "greedy"]
    with subprocess.Popen(command, stdin=its, stdout=its, stderr=its) as process:
        os.close(its)
        try:
            read_until(ours, b"/wk")
            yield ours, process
        finally:
            process.kill()


def test_bytes_that_are_not_text_do_not_end_the_app():
    click_past_column_95 = b"\x1b[M \x90\x25\x1b[M#\x90\x25"
    with in_a_terminal() as (terminal, process):
        os.write(terminal, click_past_column_95 + b"\xff\xfe\xc3 ?")
        read_until(terminal, b"Select a card")
        assert process.poll() is None
        os.close(terminal)


def test_a_closed_terminal_ends_the_app():
    with in_a_terminal() as (terminal, process):
        os.close(terminal)
        assert process.wait(PATIENCE) == 0


def test_a_recording_that_was_deleted_is_back_after_quitting():
    with in_a_terminal() as (terminal, process):
        deadline = time.monotonic() + PATIENCE
        while not list_runs()[1:] and time.monotonic() < deadline:  # the sample is always listed
            time.sleep(0.05)
        (recording,) = runs_folder().glob("*.combo")
        recording.unlink()
        process.terminate()
        read_until(terminal, LEAVE_SCREEN)
        process.wait(PATIENCE)
        os.close(terminal)
    assert len(Recording(recording).frames()) == 1
