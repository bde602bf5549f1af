"""Lets a real run settle the switches: one is flipped when the game contradicts it and fits the other setting."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from combotui.catalog.rulebook import Rulebook
from combotui.formats.assumptions import Assumptions, Lesson, Setting
from combotui.formats.base import MAX_WEEKS
from combotui.live.predictions import Observation, Prediction, predict

TURNS_KEPT = 8
# A figure that a play gave exactly counts 2, and one that is only within the plays' range counts 1.
PROOF = 2

_Change = tuple[str, Setting]


@dataclass(eq=False)
class _Case:
    """One turn, and what has been found of each other setting in it."""

    seen: Observation
    prediction: Prediction | None
    weights: dict[_Change, int] = field(default_factory=dict)  # negative: that setting is the one contradicted
    evidence: dict[_Change, str] = field(default_factory=dict)


def _changes(assumed: Assumptions, odd: list[_Case]) -> Iterator[_Change]:
    """Each switch the other way, and the weeks of any paint that came with a card."""
    yield from ((switch, not on) for switch, on in assumed if isinstance(on, bool))
    for seen in (case.seen for case in odd):
        placed = {spot for action in seen.turn.actions if action.kind == "place" for spot in action.tiles}
        left = {b.paint_weeks for spot, b in seen.after.board.standing().items() if spot in placed}
        yield from (("dark_paint_weeks", min(MAX_WEEKS, weeks + seen.week_ended)) for weeks in left if weeks)


class Learner:
    """Follows one run, on one setting of the switches at a time."""

    def __init__(self) -> None:
        self._cases: deque[_Case] = deque(maxlen=TURNS_KEPT)

    def note(self, prediction: Prediction) -> None:
        self._cases.append(_Case(prediction.observation, prediction))

    def _weigh(self, rulebook: Rulebook, case: _Case, change: _Change, cancelled: Callable[[], bool]) -> int:
        if change not in case.weights:
            ours, other = case.prediction, predict(rulebook.assuming(dict([change])), case.seen, cancelled)
            if cancelled():
                return 0
            case.weights[change] = 0
            if ours and other and (other.contradicted & ours.within).any():
                case.weights[change] = -1
            elif ours and other and (mended := ours.contradicted & other.within).any():
                exact = mended & other.hit
                case.weights[change] = PROOF if exact.any() else 1
                difference = ours.difference(rulebook, int(np.argmax(exact if exact.any() else mended)))
                goal = case.seen.before.milestone
                case.evidence[change] = f"{goal.name or 'Milestone'}, {goal.weeks_left} weeks left. {difference.text}"
        return case.weights[change]

    def conclude(self, rulebook: Rulebook, settled: set[str], cancelled: Callable[[], bool]) -> Lesson | None:
        """The first switch to flip, apart from those `settled`. Work that is cancelled is taken up next time."""
        odd = [case for case in self._cases if case.prediction and case.prediction.contradicted.any()]
        for change in _changes(rulebook.catalog.assumptions, odd) if odd else ():
            (switch, on), total = change, 0
            # Turns that fit matter only as witnesses against a flip.
            for case in () if switch in settled else odd + [case for case in self._cases if case not in odd]:
                if total < PROOF and case not in odd:
                    break
                weight = 0 if cancelled() else self._weigh(rulebook, case, change, cancelled)
                if cancelled():
                    return None
                if weight < 0:
                    total = 0
                    break
                total += weight
            if total >= PROOF:
                evidence = tuple(case.evidence[change] for case in odd if change in case.evidence)
                return Lesson(switch=switch, on=on, evidence=evidence)
        return None

    def start_again(self, rulebook: Rulebook, cancelled: Callable[[], bool]) -> None:
        """After a flip, the same turns may speak for another."""
        turns, self._cases = [case.seen for case in self._cases], deque(maxlen=TURNS_KEPT)
        self._cases += [_Case(seen, predict(rulebook, seen, cancelled)) for seen in turns if not cancelled()]
