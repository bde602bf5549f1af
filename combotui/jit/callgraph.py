"""What an entry point is compiled from: the kernels that it reaches, their types, and the constants that they read."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from combotui.jit.types import Array, Mapped, declared_types


@dataclass(eq=False)
class Kernel:
    function: Callable[..., Any]
    inline: bool = False

    @cached_property
    def types(self) -> dict[str, Any]:
        """Of each parameter, and then of `return`."""
        return declared_types(self.function)

    @cached_property
    def reads(self) -> list[tuple[str, object]]:
        """The globals that it names, and what it names in those that are modules."""
        names, found = self.function.__code__.co_names, list[tuple[str, object]]()
        for name in filter(self.function.__globals__.__contains__, names):
            value = self.function.__globals__[name]
            if isinstance(value, ModuleType):
                # Its own modules come and go with what has been imported.
                members = ((member, vars(value).get(member, value)) for member in names)
                found += [(f"{name}.{member}", one) for member, one in members if not isinstance(one, ModuleType)]
            else:
                found.append((name, value))
        return found

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def symbol(self) -> str:
        """Its name in C."""
        return f"{self.function.__module__.replace('.', '_')}_{self.name}"

    def reach(self) -> list["Kernel"]:
        """Itself and every kernel below it."""
        reached = {self: None}
        for caller in (queue := [self]):
            for _, value in caller.reads:
                if callable(value) and (callee := KERNELS.get(value)) and callee not in reached:
                    reached[callee] = None
                    queue.append(callee)
        return queue

    @cached_property
    def _own_digest(self) -> bytes:
        facts = [self.function, self.function.__code__, self.inline, *self.types.values(), *self.reads]
        return hashlib.sha256("\0".join(text for fact in facts for text in _spell(fact)).encode()).digest()

    def digest(self) -> bytes:
        """Changes with anything that changes the compiled code, and not with where the files lie."""
        return hashlib.sha256(b"".join(kernel._own_digest for kernel in self.reach())).digest()


# By the object that other kernels call.
KERNELS: dict[Callable[..., Any], Kernel] = {}


@cache
def _spell_dtype(dtype: np.dtype[Any]) -> str:
    return hashlib.sha256(str(dtype.descr).encode()).hexdigest()


def _spell(fact: object) -> Iterator[str]:
    match fact:
        case CodeType():
            yield from _spell((fact.co_code, fact.co_names, fact.co_consts))
        case tuple():
            yield f"tuple of {len(fact)}"
            for item in fact:
                yield from _spell(item)
        case ModuleType():
            yield fact.__name__
        case np.dtype():
            yield _spell_dtype(fact)
        case Array():
            yield from _spell((fact.dtype, fact.dimensions))
        case type() if issubclass(fact, Mapped):
            yield from _spell((fact.__name__, fact.layout))
        case type() if hasattr(fact, "_fields"):
            yield from _spell((fact.__module__, fact.__name__, *declared_types(fact).items()))
        case _ if callable(fact) and hasattr(fact, "__name__"):
            yield f"{getattr(fact, '__module__', '')} {fact.__name__} {getattr(fact, '__args__', '')}"
        case _:
            yield repr(fact)
