"""Marks functions as kernels. Called from Python, one runs uncompiled, unless it is a `Library`'s entry point."""

from collections.abc import Callable
from typing import Any, TypeVar

from combotui.jit.callgraph import KERNELS, Kernel

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """A function that other kernels may call."""
    KERNELS[function] = Kernel(function)
    return function


def inlined(function: F) -> F:
    """A kernel so small and so often called that the call would cost more than the work."""
    KERNELS[function] = Kernel(function, inline=True)
    return function
