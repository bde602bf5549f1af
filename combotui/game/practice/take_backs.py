"""Every position of a practice run, so that it can go back to any of them."""

import secrets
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
        self._game = game
        self._now: _Saved | None = None

    def note(self) -> None:
        """Call after each move."""
        self._now = _Saved(_packed(self._game.state), _copied(vars(self._game) | {"state": None}), self._now)

    def go_back(self) -> bool:
        """One move. False if there is none."""
        return self._restore(self._now and self._now.before)

    def branch(self, start: State) -> bool:
        """A new run from a state that led to this one, so that this one's recording stays whole."""
        saved, wanted = self._now, _packed(start)
        while saved and saved.state != wanted:
            saved = saved.before
        if self._restore(saved):
            self._game.state, self._now = start.changed(run=f"practice-{self._game.seed}-{secrets.token_hex(3)}"), None
            self.note()
        return saved is not None

    def _restore(self, saved: _Saved | None) -> bool:
        if saved:
            state = State.model_validate_json(zlib.decompress(saved.state))
            vars(self._game).update(_copied(saved.rest), state=state)
            self._now = saved
        return saved is not None
