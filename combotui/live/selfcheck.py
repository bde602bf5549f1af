"""Checks our numbers against the game's, so that a game update which changes the arithmetic does not go unnoticed."""

from collections import deque

import numpy as np

from combotui.formats.advice import Advice, Mismatch, SelfCheck, WeekCheck
from combotui.formats.state import State
from combotui.game.board import Board
from combotui.game.cards import Card
from combotui.game.catalog import Catalog
from combotui.game.rulebook import Rulebook
from combotui.planner.turns import Turn, is_decision, moment, what_happened

PLAYS = 100
WEEKS_KEPT = 6
MISSES_TO_WARN = 3  # of the last four weeks
MISMATCH_NOTE = "a placed one does not match the game's own sum"


def compare_previews(catalog: Catalog, state: State, advice: Advice) -> tuple[int, list[Mismatch]]:
    """How many scoring buildings carry the game's own sum, and those where ours differs."""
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


def check_week(rulebook: Rulebook, before: State, after: State, turn: Turn) -> WeekCheck | None:
    """The range of points that the week should have paid, given what was played. None if that is not known."""
    same_milestone = moment(before)[0] == moment(after)[0]
    if turn.lapse != "next week" or not same_milestone or not before.milestone.weeks_left:
        return None
    if any(action.kind != "skip" and not action.tiles for action in turn.actions):
        return None
    board, totals = Board(rulebook, before), np.zeros(PLAYS if rulebook.catalog.model == "full" else 1)
    modifiers = {board.catalog.key(offer.tag): offer.modifier for offer in before.offers}
    steps: list[tuple[str, int, Card | None]] = []
    for action in turn.actions:
        modifier = modifiers.get(action.tag) if action.tag and action.kind == "place" else None
        card = board.card(action.tag, len(action.tiles), modifier) if action.tag else None
        steps += [(action.kind, board.tile(spot), card) for spot in action.tiles]
    for play in range(len(totals)):
        with board.trial():
            board.seed(play)
            totals[play] = sum(board.act(*step) for step in steps) + board.act("week-end")
    actual = after.milestone.score - before.milestone.score
    return WeekCheck(low=float(totals.min()), expected=float(totals.mean()), high=float(totals.max()), actual=actual)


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


class Checker:
    """Follows one run."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook, self.catalog = rulebook, rulebook.catalog
        self.weeks: deque[WeekCheck] = deque(maxlen=WEEKS_KEPT)
        self.distrusted: set[int | str] = set()
        self._last: State | None = None

    def follow(self, state: State) -> None:
        if not is_decision(state):
            return
        if self._last and state.from_game:
            turn = what_happened(self.catalog, self._last, state)
            if week := check_week(self.rulebook, self._last, state, turn):
                self.weeks.append(week)
        self._last = state

    def annotate(self, state: State, advice: Advice) -> Advice:
        """Adds the tally, and stops calling a kind exact once one of them has mismatched in this run."""
        compared, mismatches = compare_previews(self.catalog, state, advice) if state.phase != "busy" else (0, [])
        self.distrusted |= {mismatch.tag for mismatch in mismatches}
        if not compared and not self.weeks and not self.distrusted:
            return advice
        off = forecast_verdict(list(self.weeks))
        check = SelfCheck(
            compared=compared,
            matched=compared - len(mismatches),
            mismatches=tuple(mismatches),
            weeks=tuple(self.weeks),
            forecast_off=off,
        )
        options = [
            option.model_copy(update={"fidelity": "approximate", "notes": (*option.notes, MISMATCH_NOTE)})
            if option.tag in self.distrusted
            else option
            for option in advice.options
        ]
        warnings = (*filter(None, [off]), *advice.warnings)
        return advice.with_options(options).model_copy(update={"check": check, "warnings": warnings})
