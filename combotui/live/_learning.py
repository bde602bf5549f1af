"""Lets a real run settle the switches: one is flipped when the game contradicts it and fits the other setting."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from combotui.formats._assumptions import Lesson
from combotui.game.rulebook import Rulebook
from combotui.live._predictions import Observation, Prediction, predict

TURNS_KEPT = 8
# A figure that a play gave exactly counts 2, and one that is only within the plays' range counts 1.
PROOF = 2


@dataclass(eq=False)
class _Case:
    """One turn, and what has been found of each switch's other setting in it."""

    seen: Observation
    prediction: Prediction | None
    weights: dict[str, int] = field(default_factory=dict)  # negative: the other setting is the one contradicted
    evidence: dict[str, str] = field(default_factory=dict)


class Learner:
    """Follows one run, on one setting of the switches at a time."""

    def __init__(self) -> None:
        self._cases: deque[_Case] = deque(maxlen=TURNS_KEPT)

    def note(self, prediction: Prediction) -> None:
        self._cases.append(_Case(prediction.observation, prediction))

    def _weigh(self, rulebook: Rulebook, case: _Case, switch: str, on: bool, cancelled: Callable[[], bool]) -> int:
        if switch not in case.weights:
            ours, other = case.prediction, predict(rulebook.assuming({switch: on}), case.seen, cancelled)
            if cancelled():
                return 0
            case.weights[switch] = 0
            if ours and other and (other.contradicted & ours.within).any():
                case.weights[switch] = -1
            elif ours and other and (mended := ours.contradicted & other.within).any():
                exact = mended & other.hit
                case.weights[switch] = PROOF if exact.any() else 1
                difference = ours.difference(rulebook, int(np.argmax(exact if exact.any() else mended)))
                goal = case.seen.before.milestone
                case.evidence[switch] = f"{goal.name or 'Milestone'}, {goal.weeks_left} weeks left. {difference.text}"
        return case.weights[switch]

    def conclude(self, rulebook: Rulebook, settled: set[str], cancelled: Callable[[], bool]) -> Lesson | None:
        """The first switch to flip, apart from those `settled`. Work that is cancelled is taken up next time."""
        odd = [case for case in self._cases if case.prediction and case.prediction.contradicted.any()]
        for switch, on in rulebook.catalog.assumptions if odd else ():
            total = 0
            # Turns that fit matter only as witnesses against a flip.
            for case in () if switch in settled else odd + [case for case in self._cases if case not in odd]:
                if total < PROOF and case not in odd:
                    break
                weight = 0 if cancelled() else self._weigh(rulebook, case, switch, not on, cancelled)
                if cancelled():
                    return None
                if weight < 0:
                    total = 0
                    break
                total += weight
            if total >= PROOF:
                evidence = tuple(case.evidence[switch] for case in odd if switch in case.evidence)
                return Lesson(switch=switch, on=not on, evidence=evidence)
        return None

    def start_again(self, rulebook: Rulebook, cancelled: Callable[[], bool]) -> None:
        """After a flip, the same turns may speak for another."""
        turns, self._cases = [case.seen for case in self._cases], deque(maxlen=TURNS_KEPT)
        self._cases += [_Case(seen, predict(rulebook, seen, cancelled)) for seen in turns if not cancelled()]
