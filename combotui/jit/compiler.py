"""Turns C into a shared library, with the Clang that the `ziglang` package holds. It builds for any target."""

import os
import platform
import subprocess
import sys
import sysconfig
import tempfile
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from combotui.formats.base import InputError


class Target(NamedTuple):
    processor: str
    wheel_tag: str


TARGETS = {
    "x86_64-linux-gnu": Target("x86_64_v2", "manylinux2014_x86_64.musllinux_1_1_x86_64"),
    "aarch64-linux-gnu": Target("baseline", "manylinux2014_aarch64.musllinux_1_1_aarch64"),
    "x86_64-windows-gnu": Target("x86_64_v2", "win_amd64"),
    "aarch64-windows-gnu": Target("baseline", "win_arm64"),
    "x86_64-macos.11.0": Target("x86_64_v2", "macosx_11_0_x86_64"),
    "aarch64-macos.11.0": Target("baseline", "macosx_11_0_arm64"),
}
# Integers wrap, and no two operations on floats are fused, so that every processor gives the same advice.
_FLAGS = "-shared -nostdlib -O2 -fwrapv -ffp-contract=off -fno-math-errno -fvisibility=hidden -gline-tables-only"
# With no C library nothing probes the stack for Windows, so a frame has to fit in a page.
_FLAGS += " -fno-stack-protector -mno-stack-arg-probe -Wframe-larger-than=4000 -Werror -Wno-unused-value"


def this_machine() -> str:
    """On Windows, Python may be built for another processor than the one that it runs on."""
    processor = sysconfig.get_platform() if sys.platform == "win32" else platform.machine()
    system = {"win32": "windows-gnu", "darwin": "macos.11.0"}.get(sys.platform, "linux-gnu")
    return f"{'aarch64' if processor.endswith(('arm64', 'aarch64')) else 'x86_64'}-{system}"


def compile_c(source: str, target: str) -> bytes:
    if not find_spec("ziglang"):
        raise InputError("a clone compiles its engine with the package ziglang, which `uv sync` installs")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernels.c").write_text(source, encoding="utf-8")
        command = [str(files("ziglang") / "zig"), "cc", "-target", target, f"-mcpu={TARGETS[target].processor}"]
        command += [*_FLAGS.split(), "kernels.c", "-o", "kernels.bin"]
        environment = os.environ | {"ZIG_GLOBAL_CACHE_DIR": folder, "ZIG_LOCAL_CACHE_DIR": folder}
        done = subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:
            raise RuntimeError(f"the engine cannot be compiled: {done.stderr.decode(errors='replace')}")
        return Path(folder, "kernels.bin").read_bytes()
