"""Compiles the engine into the wheel. COMBOTUI_TARGET names another machine to build for."""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileEngine(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            build_data["dependencies"] += [name for name in self.metadata.build.requires if name.startswith("ziglang")]
            return  # a clone compiles what it has when it starts
        sys.path.insert(0, self.root)
        from combotui.engine.library import LIBRARY
        from combotui.jit.compiler import TARGETS, this_machine
        from combotui.jit.library import BUILT

        target = os.environ.get("COMBOTUI_TARGET") or this_machine()
        if target not in TARGETS:
            raise SystemExit(f"COMBOTUI_TARGET is one of {', '.join(TARGETS)}")
        self._folder = tempfile.TemporaryDirectory()
        (path := Path(self._folder.name, BUILT)).write_bytes(LIBRARY.build(target))
        build_data["force_include"][str(path)] = f"combotui/engine/{BUILT}"
        build_data.update(pure_python=False, tag=f"py3-none-{TARGETS[target].wheel_tag}")
