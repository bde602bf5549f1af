"""The engine's machine code, and the mark of a kernel that Python can call."""

from combotui.jit.library import Library

LIBRARY = Library("combotui.engine")
entry = LIBRARY.entry
