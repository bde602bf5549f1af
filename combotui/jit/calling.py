"""Calls an entry point from Python. Its arguments are checked, and go over as one struct."""

import ctypes
import struct
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from combotui.jit.callgraph import Kernel
from combotui.jit.types import BOOL, FLOAT, INT, Array, Mapped, Type, declared_types, is_number

_LETTERS = {INT: "q", FLOAT: "d", BOOL: "?"}
_RESULTS = {INT: ctypes.c_int64, FLOAT: ctypes.c_double, BOOL: ctypes.c_bool, None: None}

Flatten = Callable[[Any], Iterable[Any]]


class KernelError(Exception):
    """A kernel raised, or indexed out of bounds."""


def _address(given: Any, dtype: np.dtype[Any], dimensions: int) -> int:
    array = np.asarray(given)  # of a record, a view
    if array.dtype != dtype or array.ndim != dimensions or not array.flags.c_contiguous:
        raise TypeError(f"a kernel wants {dimensions} contiguous dimensions of {dtype}, and got {given!r}")
    return int(array.ctypes.data)


def _packing(kind: Type) -> tuple[str, Flatten]:
    """Its `struct` format, and what gives the numbers for that."""
    if is_number(kind):
        return _LETTERS[kind], lambda number: (number,)
    if isinstance(kind, np.dtype):
        return "P", lambda record: (_address(record, kind, 0),)
    if isinstance(kind, Array):
        return "P" + "q" * kind.dimensions, lambda array: (_address(array, kind.dtype, kind.dimensions), *array.shape)
    if issubclass(kind, Mapped):
        return "P", lambda memory: (memory.address,)
    return _packing_of_all(declared_types(kind).values())


def _packing_of_all(kinds: Iterable[Type]) -> tuple[str, Flatten]:
    letters, parts = zip(*map(_packing, kinds), strict=True)
    return f"0q{''.join(letters)}0q", lambda given: [
        n for part, one in zip(parts, given, strict=True) for n in part(one)
    ]


def bind(library: ctypes.CDLL, entry: Kernel) -> Callable[..., Any]:
    """The GIL is released for the call."""
    *parameters, result = entry.types.values()
    letters, flatten = _packing_of_all(parameters)
    pack, function = struct.Struct(letters).pack, library[f"call_{entry.symbol}"]
    function.restype, failure = _RESULTS[result], ctypes.c_char_p.in_dll(library, "failure")

    def call(*arguments: Any) -> Any:
        answer = function(pack(*flatten(arguments)))
        if message := failure.value:
            failure.value = None
            raise KernelError(message.decode())
        return answer

    return call
