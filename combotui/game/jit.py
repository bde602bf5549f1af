"""How kernels are compiled: lazily, from their annotations, and without the GIL.

Plain `njit` optimises and assembles every function together with everything below it, which for a call graph as
deep as ours takes minutes. Here a kernel is only translated, and each entry point is optimised once and cached.
"""

import functools
import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import cgutils, codegen, compiler, types
from numba.extending import intrinsic, lower_builtin, type_callable

from combotui.game import layout

F = TypeVar("F", bound=Callable[..., Any])


def _cache_folder() -> str:
    # Numba misses a changed callee in another file, so any edit to what kernels are made from gets a new folder.
    package = Path(__file__).parents[1]
    sources = [package / name for name in ("game/layout.py", "game/assumptions.py", "formats/effects.py")]
    texts = [path.read_bytes() for path in sorted([*package.glob("game/*.py"), *package.glob("planner/*.py")])]
    texts = [text for text in texts if b"combotui.game.jit" in text] + [path.read_bytes() for path in sources]
    root = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("combotui", appauthor=False))
    return str(root / hashlib.sha256(b"".join(texts)).hexdigest()[:16])


CACHE_FOLDER = _cache_folder()

_TYPES: dict[str, Any] = {
    "None": types.none,
    "int": types.int64,
    "float": types.float64,
    "bool": types.boolean,
    "tuple[float, float]": numba.types.UniTuple(types.float64, 2),
    "World": numba.from_dtype(layout.WORLD),
    "Tile": numba.from_dtype(layout.TILE),
    "Effect": numba.from_dtype(layout.EFFECT),
    "Task": numba.from_dtype(layout.TASK),
    "Card": numba.from_dtype(layout.CARD),
    "Cards": numba.from_dtype(layout.CARD)[::1],
    "Floats": types.float64[::1],
    "FloatRows": types.float64[:, ::1],
    "Ints": types.int64[::1],
    "IntRows": types.int64[:, ::1],
}
layout.Memory._numba_type_ = _TYPES["World"]


class _Translation(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into an entry point."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _signature(function: Callable[..., Any]) -> Any:
    declared = inspect.signature(function)
    return _TYPES[declared.return_annotation](*(_TYPES[p.annotation] for p in declared.parameters.values()))


def _register(handle: Callable[..., Any], function: Callable[..., Any], inline: bool = False) -> None:
    """Makes a call to `handle` in compiled code run `function`."""
    signature = _signature(function)
    translated: list[Any] = []

    def typer(*_: Any) -> Any:
        return signature

    typer.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    type_callable(handle)(lambda _context: typer)

    def lower(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        if not translated:
            flags = compiler.Flags()
            flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
            flags.error_model, flags.forceinline = "numpy", inline
            library = _Translation(context.codegen(), function.__name__)
            call = context.typing_context, context, function, signature.args, signature.return_type
            translated.append(compiler.compile_extra(*call, flags, {}, library=library))
        context.add_linking_libs([translated[0].library])
        return context.call_internal(builder, translated[0].fndesc, signature, args)

    lower_builtin(handle, *signature.args)(lower)


def kernel(function: F) -> F:
    """A function that only other kernels may call. Its module needs `from __future__ import annotations`."""
    _register(function, function)
    return function


def inlined(function: F) -> F:
    """A kernel so small and so often called that the call would cost more than the work."""
    _register(function, function, inline=True)
    return function


_ENTRIES: list[Callable[[], object]] = []


def compile_all() -> None:
    """Readies every entry point imported so far, so that none holds up its first use."""
    for compiled in _ENTRIES:
        compiled()


def entry(function: F) -> F:
    """A kernel that Python may call too."""

    @functools.cache
    def compiled() -> Callable[..., Any]:
        with numba.core.compiler_lock.global_compiler_lock:
            usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, CACHE_FOLDER
            try:
                options = {"cache": True, "nogil": True, "error_model": "numpy", "_nrt": False}
                return cast(Callable[..., Any], numba.njit(_signature(function), **options)(function))
            finally:
                numba.config.CACHE_DIR = usual_folder

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        return compiled()(*arguments)

    _register(call, function)
    _ENTRIES.append(compiled)
    return cast(F, call)


def _copy_record(_context: Any, target: Any, source: Any) -> Any:
    # Plain assignment of a record compiles to a copy byte by byte.
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[0], args[1], context.get_constant(types.intp, target.size), 1)
        return context.get_dummy_value()

    return types.none(target, source), generate


def _lowest_bit(_context: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), generate


copy_record: Callable[[Any, Any], None] = intrinsic(_copy_record)
lowest_bit: Callable[[int], int] = intrinsic(_lowest_bit)
