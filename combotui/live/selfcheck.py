"""Checks our numbers against the game's, so that a game update which changes the arithmetic does not go unnoticed."""

import hashlib
from collections import deque
from collections.abc import Callable

import numpy as np

from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import Rulebook
from combotui.formats.advice import Advice, BonusCheck, Difference, Mismatch, SelfCheck, WeekCheck
from combotui.formats.assumptions import Lesson
from combotui.formats.recording import Verdicts
from combotui.formats.state import State
from combotui.game.turns import Turn, is_decision, what_happened
from combotui.live.bonus_check import check_bonuses
from combotui.live.learning import Learner
from combotui.live.predictions import RUN_FIGURES, Observation, Prediction, predict

WEEKS_KEPT = 6
MISSES_TO_WARN = 3  # of the last four weeks
MISMATCH_NOTE = "a placed one does not match the game's own sum"
UNPUBLISHED_WARNING = "The game's points differ from the published ones for {}, and no rules.json was found."


def compare_previews(catalog: Catalog, state: State, advice: Advice) -> tuple[int, list[Mismatch]]:
    """How many scoring buildings carry the game's own sum, and those where ours differs."""
    if all(building.preview is None for building in state.board.buildings):
        return 0, []
    ours = {(standing.x, standing.y): standing.raw for standing in advice.buildings}
    compared, mismatches = 0, []
    for (x, y), building in state.board.standing().items():
        entry = catalog[building.tag]
        score = entry.row.find("score")
        # The game previews neighbourhoods and self scores, not what a building pays by gold, rerolls or events.
        if building.preview is None or score is None or entry.piece.reach == "None" or entry.row.misleading_preview:
            continue
        if score.per == "block" or entry.fidelity == "unknown":
            continue
        compared += 1
        if abs(ours[x, y] - building.preview) > 0.5:
            mismatches.append(
                Mismatch(label=entry.label, tag=entry.tag, x=x, y=y, ours=ours[x, y], game=building.preview)
            )
    return compared, mismatches


def _week_check(found: Prediction | None) -> WeekCheck | None:
    if found is None or found.observation.new_milestone or not found.observation.week_ended:
        return None
    low, expected, high = (float(figure(found.plays[:, 0])) for figure in (np.min, np.mean, np.max))
    return WeekCheck(low=low, expected=expected, high=high, actual=float(found.observed[0]))


def check_week(rulebook: Rulebook, before: State, after: State, turn: Turn) -> WeekCheck | None:
    """The range of points that the week should have paid, given what was played. None if that is not known."""
    return _week_check(predict(rulebook, Observation(before, after, turn), ms=np.inf))


def _differences(rulebook: Rulebook, found: Prediction) -> tuple[Difference, ...]:
    """Points have a check of their own."""
    columns = np.flatnonzero(found.contradicted)
    resources, buildings = columns[(columns > 0) & (columns < len(RUN_FIGURES))], columns[columns >= len(RUN_FIGURES)]
    return tuple(found.difference(rulebook, int(column)) for column in (*resources, *buildings[:1]))


def forecast_verdict(weeks: list[WeekCheck]) -> str | None:
    recent = weeks[-4:]
    misses = sum(not week.inside for week in recent)
    if misses < MISSES_TO_WARN:
        return None
    expected, surplus = sum(w.expected for w in recent), sum(w.actual - w.expected for w in recent)
    share = f" ({surplus / expected:+.0%})" if expected > 0 else ""
    return (
        f"The forecast is off: {misses} of the last {len(recent)} weeks fell outside its range, "
        f"by {surplus / len(recent):+,.0f} points a week{share}"
    )


def _digest(*rules: object) -> str:
    return hashlib.sha256(repr(rules).encode()).hexdigest()[:12]


class Checker:
    """Follows one run, from what was found of it before a restart or before the rules were read again.

    `last` is the decision that it goes on from. `outdated` is a state that was written for earlier rules.
    """

    def __init__(self, rulebook: Rulebook, earlier: Verdicts, last: State | None, outdated: State | None) -> None:
        self.rulebook, self.catalog, self.learner = rulebook, rulebook.catalog, Learner()
        # A player's correction clears the record, and new points clear that of their building.
        self._tables = _digest(self.catalog.model, self.catalog.corrections, self.catalog.item_corrections)
        earlier = earlier if earlier.tables == self._tables else Verdicts()
        self.weeks = deque(earlier.weeks, maxlen=WEEKS_KEPT)
        self.distrusted = {tag for tag, points in earlier.distrusted if points == self._points_of(tag)}
        self._differences, self._last, self._outdated = earlier.differences, last, outdated
        self._bonuses: tuple[BonusCheck, ...] = ()

    def _points_of(self, tag: int | str) -> str:
        return _digest(self.catalog[tag].piece.model_dump_json(exclude={"display"}))

    @property
    def verdicts(self) -> Verdicts:
        distrusted = tuple((tag, self._points_of(tag)) for tag in self.distrusted)
        return Verdicts(
            tables=self._tables, weeks=tuple(self.weeks), differences=self._differences, distrusted=distrusted
        )

    def adopt(self, rulebook: Rulebook, cancelled: Callable[[], bool]) -> None:
        """Goes on with a switch flipped. What missed under the old setting is no longer news."""
        self.rulebook, self.catalog, self._differences = rulebook, rulebook.catalog, ()
        self.weeks.clear()
        self.learner.start_again(rulebook, cancelled)

    def follow(self, state: State, cancelled: Callable[[], bool] = lambda: False) -> None:
        checkable = state.from_game and state.heirlooms and state.phase != "busy" and not cancelled()
        self._bonuses = check_bonuses(self.rulebook, state) if checkable else ()
        if not is_decision(state):
            return
        if self._last and self._last.from_game and state.from_game:
            seen = Observation(self._last, state, what_happened(self.catalog, self._last, state))
            if found := predict(self.rulebook, seen, cancelled):
                self.weeks += filter(None, [_week_check(found)])
                self._differences = _differences(self.rulebook, found)
                self.learner.note(found)
        self._last = state

    def _unpublished(self) -> str | None:
        labels = sorted(self.catalog[tag].label for tag in self.distrusted)
        return UNPUBLISHED_WARNING.format(", ".join(labels)) if labels and self.catalog.is_shipped else None

    def annotate(self, state: State, advice: Advice, lessons: tuple[Lesson, ...] = ()) -> Advice:
        """Adds the tally, and stops calling a kind exact once one of them has mismatched in this run."""
        compared, mismatches = compare_previews(self.catalog, state, advice) if state.phase != "busy" else (0, [])
        self.distrusted |= {mismatch.tag for mismatch in mismatches if state != self._outdated}
        if not (compared or self.weeks or self.distrusted or self._differences or lessons or self._bonuses):
            return advice
        off = forecast_verdict(list(self.weeks))
        check = SelfCheck(
            compared=compared,
            matched=compared - len(mismatches),
            mismatches=tuple(mismatches),
            weeks=tuple(self.weeks),
            forecast_off=off,
            differences=self._differences,
            lessons=lessons,
            bonuses=self._bonuses,
        )
        options = [
            option.model_copy(update={"fidelity": "approximate", "notes": (*option.notes, MISMATCH_NOTE)})
            if option.tag in self.distrusted or any(option.tag == mismatch.tag for mismatch in mismatches)
            else option
            for option in advice.options
        ]
        wrong = [bonus.text for bonus in self._bonuses if not bonus.agrees]
        warnings = (*filter(None, [self._unpublished(), off]), *wrong, *advice.warnings)
        advice = advice.with_options(options).model_copy(update={"check": check, "warnings": warnings})
        return advice.with_nothing_exact() if wrong else advice
