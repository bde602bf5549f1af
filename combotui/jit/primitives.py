"""Two operations for which the compiler has machine code of its own. These bodies say what they mean."""

from typing import Any


def copy_record(target: Any, source: Any) -> None:
    """Plain assignment of a record would compile to a copy byte by byte."""
    for field in source.dtype.names:
        target[field] = source[field]


def lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1
