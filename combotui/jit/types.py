"""The types that a kernel can use, and how each is written in C.

A number is an `INT`, a `WORD` or a `FLOAT`, however narrow the field that it came from. A record is any other dtype.
"""

import mmap
import sys
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Self, TypeAlias, get_args, get_origin, get_type_hints

import numpy as np

INT, WORD, FLOAT, BOOL = map(np.dtype, (np.int64, np.uint64, np.float64, np.bool_))

# A dtype, an `Array`, a tuple of types, a NamedTuple class, or None.
Type: TypeAlias = Any


@dataclass(frozen=True)
class Array:
    """In an annotation, a contiguous array. A bare dtype there is one record."""

    dtype: np.dtype[Any]
    dimensions: int = 1


class Mapped(mmap.mmap):
    """The bytes of one large record. Only the pages that are touched are ever real."""

    layout: ClassVar[np.dtype[np.void]]
    address: int

    @classmethod
    def allocate(cls) -> Self:
        memory = cls(-1, cls.layout.itemsize, access=mmap.ACCESS_WRITE if sys.platform == "win32" else mmap.ACCESS_COPY)
        memory.address = np.frombuffer(memory, np.uint8).ctypes.data
        return memory


def _type_of(hint: Any) -> Type:
    if get_origin(hint) is Annotated:
        return hint.__metadata__[0]
    if get_origin(hint) is tuple:
        return tuple(map(_type_of, get_args(hint)))
    return {type(None): None, int: INT, float: FLOAT, bool: BOOL}.get(hint, hint)


@cache
def declared_types(owner: Any) -> dict[str, Type]:
    """The annotations of a function or a named tuple."""
    return {name: _type_of(hint) for name, hint in get_type_hints(owner, include_extras=True).items()}


def is_number(kind: Type) -> bool:
    return isinstance(kind, np.dtype) and kind.kind != "V"


def is_by_reference(kind: Type) -> bool:
    return isinstance(kind, np.dtype | type) and not is_number(kind)


def widened(*kinds: Type) -> Type:
    """The type in which arithmetic on them is done."""
    letters = {kind.kind if kind.kind != "u" or kind.itemsize == 8 else "i" for kind in kinds}
    return FLOAT if "f" in letters else WORD if "u" in letters else INT


class Declarations:
    """Names each type in C, and collects the definitions. Every name from Python gets a `_`, since C reserves some."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._names: dict[Type, str] = {}

    def name(self, kind: Type) -> str:
        if kind is None or is_number(kind):
            return "void" if kind is None else "_Bool" if kind == BOOL else kind.name
        if kind not in self._names:
            template = self._definition(kind)
            name = self._names[kind] = f"type{len(self._names)}"
            self.lines.append(f"typedef {template.replace('@', name)};")
            if isinstance(kind, np.dtype):
                self.lines.append(f'_Static_assert(sizeof({name}) == {kind.itemsize}, "a record must be aligned");')
        return self._names[kind]

    def variable(self, kind: Type, name: str) -> str:
        return f"{self.name(kind)} {'*' * is_by_reference(kind)}{name}_"

    def _definition(self, kind: Type) -> str:
        if isinstance(kind, Array):
            members = [f"{self.name(kind.dtype)} *items", f"int64 shape[{kind.dimensions}]"]
        elif isinstance(kind, tuple):
            members = [self.variable(item, f"item{place}") for place, item in enumerate(kind)]
        elif isinstance(kind, type) and issubclass(kind, Mapped):
            return f"{self.name(kind.layout)} @"
        elif isinstance(kind, type):
            members = [self.variable(item, field) for field, item in declared_types(kind).items()]
        elif kind.subdtype:
            return f"{self.name(kind.base)} @{''.join(f'[{length}]' for length in kind.shape)}"
        else:
            members = [f"{self.name(kind[field])} {field}_" for field in kind.names]
        return f"struct {{ {'; '.join(members)}; }} @"
