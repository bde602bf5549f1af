"""Operations for which the compiler has machine code of its own. These bodies say what they mean."""

from typing import Any

import numpy as np


def copy_record(target: Any, source: Any) -> None:
    """Plain assignment would only give the record another name."""
    for field in source.dtype.names:
        target[field] = source[field]


def copy_start(target: Any, source: Any, size: int) -> None:
    """So many of a record's bytes."""
    np.frombuffer(target, np.uint8)[:size] = np.frombuffer(source, np.uint8)[:size]


def lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1
