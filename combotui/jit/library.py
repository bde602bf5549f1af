"""A package's kernels as one shared library. A wheel holds it, and a clone compiles it on first use."""

import ctypes
import functools
import hashlib
import importlib
import os
import pkgutil
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from combotui.jit import cache, calling, compiler, progress
from combotui.jit.callgraph import KERNELS, Kernel
from combotui.jit.decorators import F
from combotui.jit.translator import translate

BUILT = "kernels.engine"  # in the package's folder, in a wheel
CHECKS_BOUNDS = bool(os.environ.get("COMBOTUI_BOUNDS_CHECKS"))


class Library:
    def __init__(self, package: str) -> None:
        self._package, self._entries, self._lock = package, list[Kernel](), threading.Lock()
        self._loaded: ctypes.CDLL | None = None

    def entry(self, function: F) -> F:
        """Marks a kernel that runs compiled when Python calls it too."""
        marked = Kernel(function)

        @functools.cache
        def compiled() -> Callable[..., Any]:
            return calling.bind(self.load(), marked)

        @functools.wraps(function)
        def call(*arguments: Any) -> Any:
            return compiled()(*arguments)

        KERNELS[call] = marked
        self._entries.append(marked)
        return cast(F, call)

    @property
    def _folder(self) -> str:
        return importlib.import_module(self._package).__path__[0]

    def _all_entries(self) -> list[Kernel]:
        for module in pkgutil.walk_packages([self._folder], f"{self._package}."):
            importlib.import_module(module.name)
        return sorted(self._entries, key=lambda entry: entry.symbol)

    def key(self) -> str:
        """Of all that decides the machine code."""
        tools = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.*"))]
        facts = [f"{compiler.this_machine()} {CHECKS_BOUNDS}".encode(), *(e.digest() for e in self._all_entries())]
        return hashlib.sha256(b"".join(tools + facts)).hexdigest()[:16]

    def build(self, target: str) -> bytes:
        with progress.by_the_clock():
            return compiler.compile_c(translate(self._all_entries(), CHECKS_BOUNDS), target)

    def load(self) -> ctypes.CDLL:
        with self._lock:
            if self._loaded is None and (built := Path(self._folder, BUILT)).exists():
                self._loaded = ctypes.CDLL(str(built))
            elif self._loaded is None:
                key = self.key()
                self._loaded = cache.load(key) or cache.store(key, self.build(compiler.this_machine()))
            return self._loaded
