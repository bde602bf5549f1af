"""The real program in a real terminal."""

import os
import select
import signal
import subprocess
import sys

import pytest
from screens import PATIENCE

from combotui.formats.base import shipped

termios = pytest.importorskip("termios")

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
            read_until(ours, b"provisional")
            os.write(ours, ending) if isinstance(ending, bytes) else process.send_signal(ending)
            last_words = read_until(ours, LEAVE_SCREEN)
            process.wait(30)
        finally:
            process.kill()
    last_words += os.read(ours, 65536) if select.select([ours], [], [], 0)[0] else b""
    assert [code in last_words for code in (SHOW_CURSOR, MOUSE_OFF, b"Traceback")] == [True, True, False]
    assert termios.tcgetattr(its) == before
