"""Every position of a practice run, so that it can go back to any of them."""

import zlib
from copy import copy
from typing import NamedTuple

from combotui.formats.state import State
from combotui.game.practice.run import PracticeRun


class _Saved(NamedTuple):
    state: bytes  # packed, since a long run has hundreds
    rest: dict[str, object]
    before: "_Saved | None"


def _copied(fields: dict[str, object]) -> dict[str, object]:
    return {name: copy(one) if isinstance(one, list | set | dict) else one for name, one in fields.items()}


def _packed(state: State) -> bytes:
    return zlib.compress(state.to_json().encode(), 1)


class TakeBacks:
    """The same moves then bring the same cards and dice again."""

    def __init__(self, game: PracticeRun) -> None:
        self._game, self._all = game, dict[bytes, _Saved]()
        self._now: _Saved | None = None

    def note(self) -> None:
        """Call after each move."""
        state = _packed(self._game.state)
        self._now = self._all[state] = _Saved(state, _copied(vars(self._game) | {"state": None}), self._now)

    def go_back(self, to: State | None = None) -> bool:
        """One move, or to a state that the run has been in. False if there is none such."""
        saved = self._all.get(_packed(to)) if to else self._now and self._now.before
        if saved:
            state = State.model_validate_json(zlib.decompress(saved.state))
            vars(self._game).update(_copied(saved.rest), state=state)
            self._now = saved
        return saved is not None
