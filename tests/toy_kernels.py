"""A small package of kernels in a folder of its own, imported afresh as a new start would."""

import importlib
import sys

HEAD = """
import math
from typing import Annotated, NamedTuple

import numpy as np

from combotui.jit.decorators import kernel
from combotui.jit.types import Array
from toy import entry
"""


def toy(folder, **modules):
    """The last of the modules."""
    (folder / "toy").mkdir(parents=True, exist_ok=True)
    start = "from combotui.jit.library import Library\nLIBRARY = Library('toy')\nentry = LIBRARY.entry\n"
    (folder / "toy/__init__.py").write_text(start)
    for name, source in modules.items():
        (folder / f"toy/{name}.py").write_text(HEAD + source)
    for name in [name for name in sys.modules if name.split(".")[0] == "toy"]:
        del sys.modules[name]
    written, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, str(folder))
    try:
        importlib.invalidate_caches()
        return importlib.import_module(f"toy.{[*modules][-1]}")
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = written
