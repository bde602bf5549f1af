"""Marks functions as kernels. Nothing loads Numba until Python calls an entry point."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from combotui.jit.callgraph import KERNELS, Kernel

F = TypeVar("F", bound=Callable[..., Any])

_ENTRIES: dict[Kernel, Callable[[], object]] = {}


def kernel(function: F) -> F:
    """A function that other kernels may call. Called from Python, it runs uncompiled."""
    KERNELS[function] = Kernel(function)
    return function


def inlined(function: F) -> F:
    """A kernel so small and so often called that the call would cost more than the work."""
    KERNELS[function] = Kernel(function, inline=True)
    return function


def entry(function: F) -> F:
    """A kernel that runs compiled when Python calls it too, and without the GIL."""
    marked = Kernel(function)

    @functools.cache
    def compiled() -> Callable[..., Any]:
        from combotui.jit.compiler import load_or_compile

        return load_or_compile(marked, list(_ENTRIES))

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        return compiled()(*arguments)

    KERNELS[call], _ENTRIES[marked] = marked, compiled
    return cast(F, call)


def compile_all() -> None:
    """Readies every entry point imported so far, so that none holds up its first use."""
    for compiled in list(_ENTRIES.values()):
        compiled()
