"""Compiles kernels with Numba, from their annotations.

Plain `njit` optimises and assembles every function together with everything below it, which for a call graph as
deep as ours takes minutes. Here a kernel is only translated, and each entry point is optimised once and cached.
"""

import functools
import hashlib
import inspect
import logging
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast, get_args, get_origin

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core import caching, codegen, compiler, serialize, types, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.types.containers import BaseTuple
from numba.extending import lower_builtin, type_callable

from combotui.jit import cache, lowering
from combotui.jit.callgraph import KERNELS, Array, Kernel, Mapped, declared_types
from combotui.jit.progress import Workload

_SCALARS = {type(None): types.none, int: types.int64, float: types.float64, bool: types.boolean}

_log = logging.getLogger(__name__)
_workload = Workload()


@functools.cache
def _numba_type(declared: Any) -> Any:
    if isinstance(declared, type) and issubclass(declared, Mapped):
        declared._numba_type_ = lowering.Address(declared.__name__, declared.layout)
        return declared._numba_type_
    if isinstance(declared, np.dtype):
        return numba.from_dtype(declared)
    if isinstance(declared, Array):
        return types.Array(numba.from_dtype(declared.dtype), declared.dimensions, "C")
    if get_origin(declared) is tuple:
        return BaseTuple.from_types([_numba_type(item) for item in get_args(declared)])
    if hasattr(declared, "_fields"):
        return BaseTuple.from_types([_numba_type(item) for item in declared_types(declared).values()], declared)
    return _SCALARS[declared]


def _signature(kernel: Kernel) -> Any:
    *parameters, result = map(_numba_type, kernel.types.values())
    return result(*parameters)


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """An entry point with the kernels below it. One round of optimising, with no unrolling, is as good as two."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for library in self._linking_libraries:
            if isinstance(library, _Translation):
                self._final_module.get_function(library.symbol).linkage = "internal"
        options = llvm.create_pipeline_tuning_options(speed_level=2)
        options.loop_vectorization = options.slp_vectorization = options.loop_unrolling = False
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class _Translation(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One kernel, which is only ever linked into entry points."""

    symbol: str

    def _get_module_for_linking(self) -> Any:
        return self._final_module

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    """Numba's passes, less the slow ones for features that no kernel uses."""

    def define_pipelines(self) -> list[Any]:
        unused = (
            untyped_passes.WithLifting,
            untyped_passes.InlineClosureLikes,
            untyped_passes.InlineInlinables,
            untyped_passes.DeadBranchPrune,
            untyped_passes.LiteralUnroll,
            untyped_passes.LiteralPropagationSubPipelinePass,
        )
        if self.state.library is None:
            self.state.library = _Library(self.state.targetctx.codegen(), self.state.func_id.func_name)
            self.state.library.enable_object_caching()
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [(step, title) for step, title in manager.passes if step not in unused]
        manager.finalize()
        return [manager]


@functools.cache
def _translate(kernel: Kernel) -> Any:
    flags, signature, context = compiler.Flags(), _signature(kernel), cpu_target.target_context
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model, flags.forceinline = "numpy", kernel.inline
    library = _Translation(context.codegen(), kernel.function.__name__)
    call = context.typing_context, context, kernel.function, signature.args, signature.return_type
    translation = compiler.compile_extra(*call, flags, {}, library=library, pipeline_class=_Pipeline)
    library.symbol = translation.fndesc.llvm_func_name
    _workload.translated(kernel)
    return translation


@functools.cache
def _register(handle: Callable[..., Any], kernel: Kernel) -> None:
    """Makes a call to `handle` in compiled code run the kernel."""
    signature = _signature(kernel)

    def typer(*_: Any) -> Any:
        return signature

    def lower(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        if isinstance(context.active_code_library, _Library):
            context.add_linking_libs([_translate(callee).library for callee in kernel.reach()])
        return context.call_internal(builder, _translate(kernel).fndesc, signature, args)

    typer.__signature__ = inspect.signature(kernel.function)  # type: ignore[attr-defined]
    type_callable(handle)(lambda _context: typer)
    lower_builtin(handle, *signature.args)(lower)


@functools.cache
def _toolchain() -> bytes:
    """All that decides the machine code, besides the kernels."""
    machine = cpu_target.target_context.codegen().magic_tuple()
    compiling = Path(__file__).read_bytes() + Path(lowering.__file__).read_bytes()
    return repr((sys.version_info[:3], numba.__version__, machine, numba.config.BOUNDSCHECK)).encode() + compiling


def cache_key(entry: Kernel) -> str:
    return hashlib.sha256(_toolchain() + entry.digest()).hexdigest()[: cache.KEY_LENGTH]


class _EntryCache(caching.NullCache):  # type: ignore[misc]
    """What Numba asks before it compiles an entry point, and tells afterwards."""

    def __init__(self, entry: Kernel, entries: list[Kernel]) -> None:
        self._entry, self._entries, self._key = entry, entries, cache_key(entry)

    def load_overload(self, _signature: Any, context: Any) -> Any:
        if code := cache.load(self._key):
            try:
                return compiler.CompileResult._rebuild(context, *pickle.loads(code))
            except Exception as error:  # sound bytes that this process cannot use are a miss too
                _log.warning("The cached %s cannot be loaded: %r", self._entry.function.__name__, error)
        _log.info("Compiling %s", self._entry.function.__name__)
        _workload.expect([self._entry, *(other for other in self._entries if not cache.holds(cache_key(other)))])
        for handle, kernel in list(KERNELS.items()):
            _register(handle, kernel)
        return None

    def save_overload(self, _signature: Any, result: Any) -> None:
        cache.store(self._key, serialize.dumps(result._reduce()))
        _workload.optimised(self._entry)


_delete_unused_once = functools.cache(cache.delete_unused)


def load_or_compile(entry: Kernel, entries: list[Kernel]) -> Callable[..., Any]:
    """`entries` are all that may follow, for the progress bar."""
    with global_compiler_lock:
        dispatcher = numba.njit(nogil=True, error_model="numpy", _nrt=False, pipeline_class=_Pipeline)(entry.function)
        dispatcher._cache = _EntryCache(entry, entries)
        dispatcher.compile(_signature(entry))
        dispatcher.disable_compile()
        _delete_unused_once()
    return cast(Callable[..., Any], dispatcher)
