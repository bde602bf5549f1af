"""What a letter means when Caps Lock or another keyboard layout is on."""

import unicodedata
from collections.abc import Container

_LATIN = "qwertyuiopasdfghjklzxcvbnms"
# The keys of the Russian layout, and the one letter by which the Ukrainian differs on ours.
_CYRILLIC = "йцукенгшщзфывапролдячсмитьі"
_BY_POSITION = str.maketrans(_CYRILLIC + _CYRILLIC.upper(), _LATIN + _LATIN.upper())
_BRACKETS = {"х": "left_square_bracket", "ъ": "right_square_bracket"}  # noqa: RUF001
_BRACKETS |= {"Х": "left_curly_bracket", "Ъ": "right_curly_bracket"}  # noqa: RUF001


def meant(typed: str, bound: Container[str]) -> tuple[str | None, str | None]:
    """The bound key that a typed character stands for, if another; and what to tell the player."""
    latin = _BRACKETS.get(typed) or unicodedata.normalize("NFKC", typed).translate(_BY_POSITION)
    if typed in bound:
        return None, None
    if key := next((key for key in (latin, latin.lower()) if key in bound and typed.isalnum()), None):
        if typed.isascii():
            return key, "Caps Lock seems to be on. Turn it off, since some capitals are keys of their own."
        return key, "Another keyboard layout is on. Keys are read by their place on a US keyboard."
    return None, None if typed.isascii() else "That key is from another keyboard layout. Switch to a Latin one."
