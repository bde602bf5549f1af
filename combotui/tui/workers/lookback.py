"""The steps of the run being followed, for looking back while it goes on."""

import zlib
from functools import partial

from combotui.catalog.catalog import Catalog
from combotui.formats.advice import Advice
from combotui.formats.base import InputError
from combotui.formats.recording import Summary
from combotui.formats.state import State
from combotui.live.archive import Frame, Snapshot, recorded_frames
from combotui.live.recorder import Recorder
from combotui.planner.analysis import Analysis

# The recording keeps them all.
MAX_FRAMES = 400


def _unpack(catalog: Catalog, state: bytes, advice: bytes) -> Snapshot:
    texts = zlib.decompress(state), zlib.decompress(advice)
    return Snapshot(catalog, State.model_validate_json(texts[0]), Advice.model_validate_json(texts[1]))


class Lookback:
    def __init__(self, recorder: Recorder | None) -> None:
        self._recorder = recorder
        self._frames: tuple[Frame, ...] = ()
        self._last: State | None = None

    def add(self, catalog: Catalog, analysis: Analysis) -> tuple[Frame, ...]:
        """Returns the run's steps. Later advice for the same state replaces the earlier."""
        state = analysis.state
        if self._last is None or self._last.run != state.run:
            earlier = self._recalled(state)
        else:
            earlier = self._frames[:-1] if state == self._last else self._frames
        advice = analysis.advice.model_copy(update={"buildings": ()})
        packed = (zlib.compress(model.to_json().encode(), 1) for model in (state, advice))
        self._frames = *earlier[-MAX_FRAMES:], Frame(Summary.of(state), partial(_unpack, catalog, *packed))
        self._last = state
        return self._frames

    def _recalled(self, state: State) -> tuple[Frame, ...]:
        """The steps that an earlier sitting recorded before this state."""
        try:
            frames = recorded_frames(self._recorder.path_for(state), MAX_FRAMES) if self._recorder else []
            # This state, and any that have come since, are recorded already.
            recent, summary = reversed(range(len(frames))), Summary.of(state)
            same = (n for n in recent if frames[n].summary == summary and frames[n].load().state == state)
            return tuple(frames[: next(same, None)])
        except InputError:
            return ()
