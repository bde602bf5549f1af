"""What a change to the items held is worth: the board is surveyed with it and without."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from combotui.catalog.items import Item
from combotui.formats.advice import FILLS_A_SLOT, Option
from combotui.game.board import Board
from combotui.game.caveats import leaves_exact, standing_caveats
from combotui.game.figures import Gain
from combotui.planner import mapping
from combotui.planner.allowance import Allowance
from combotui.planner.analysis import HeatMaps, Valued
from combotui.planner.checking import PLAYS, PlanChecker, contradicts, overruled, settles
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.explain.options import overruling, yields

# A reading's share of the work for checking.
READING_SHARE = 0.08
NOT_YET = "not valued in time"


class Reading(NamedTuple):
    """What the board pays to the milestone's end, in all and by tile."""

    gain: Gain
    weekly: np.ndarray
    value: np.ndarray
    plays: np.ndarray  # the simulator's totals, on the same luck in every reading


class Appraiser:
    """It has a board of its own, so that its trials leave the cards' values as they were."""

    def __init__(
        self, board: Board, landmarks: Landmarks, allowance: Allowance, seed: int, cancelled: Callable[[], bool]
    ) -> None:
        self.board, self.landmarks = mapping.surveyed(board.rulebook, board.state, cancelled), landmarks
        self.allowance, self.seed, self.cancelled = allowance, seed, cancelled
        self.insists = not allowance.provisional or board.state.between_weeks  # that a use is checked, however slow
        self._checker, self._plays, state = PlanChecker(self.board, seed, cancelled), 0, board.state
        unaimed = any(not board.inventory.items[one.tag].is_aimed for one in state.consumables)
        if self._checker.simulates and (state.between_weeks or unaimed):
            self._plays = min(PLAYS[1], int(READING_SHARE * allowance.checks / self._checker.play_ms))
            if self._plays < PLAYS[0]:
                self._plays = 0 if allowance.hurried else max(self._checker.fewest, self._plays)
        self.standing = self.read()

    @property
    def spent_ms(self) -> float:
        return self.board.work_done

    def act(self, kind: str, slot: int) -> float:
        self.board.seed(self.seed)
        return self.board.act(kind, slot=slot)

    def read(self, paid: float = 0.0, checks: bool = True) -> Reading:
        """`paid` is what the change has paid at once."""
        board = self.board
        with board.trial():
            paid += self.act("start", 0) if board.state.opens_milestone else 0.0
            survey = board.survey()
            weekly, value = np.zeros((2, len(board.all_tiles)))
            weekly[survey.tiles] = survey.per_week
            value[survey.tiles] = board.scratch["memo"]["value"][survey.tiles]
            plays = self._checker.totals(self._plays) + paid if self._plays and checks else np.empty(0)
        return Reading(survey.gain(paid), weekly, value, plays)

    def heat(self, weekly: np.ndarray | None = None, value: np.ndarray | None = None) -> HeatMaps:
        shape, nothing = (self.board.height, self.board.width), np.full(len(self.board.all_tiles), np.nan)
        return HeatMaps(*((nothing if figures is None else figures).reshape(shape) for figures in (weekly, value)))

    def named(self, item: Item, *notes: str | None, **fields: object) -> Option:
        """An option with no figures yet."""
        option = Option(
            tag=item.key,
            name=item.name,
            label=item.label,
            group=None if item.basis == "missing" else item.facts.group,
            fidelity="unknown",
            yields=yields(item, self.board.catalog),
            notes=tuple(filter(None, notes)),
            rated=False,
        )
        return option.model_copy(update=fields)

    def blank(self, item: Item, why: str, *notes: str | None) -> Valued:
        return Valued(self.named(item, *notes, blank=why), self.heat())

    def _is_exact(self, item: Item, changed: np.ndarray) -> bool:
        board = self.board
        entries = [entry for tile in np.flatnonzero(changed).tolist() if (entry := board.entry_at(tile))]
        if item.fidelity != "exact" or board.is_simplified or standing_caveats(board.inventory):
            return False
        # With a counter that is not known, a value is a mean over the weeks in which it might fire.
        unknown = [
            "countdown" in e.row.fires and not n
            for e, n in zip(entries, board.tiles["countdown"][changed], strict=False)
        ]
        return not any(unknown) and all(
            e.fidelity == "exact" and leaves_exact(board.inventory) for e in {id(e): e for e in entries}.values()
        )

    def _main_gainer(self, gains: np.ndarray) -> str | None:
        by_label = Counter[str]()
        for tile in np.flatnonzero(gains > 0).tolist():
            by_label.update({entry.label: gains[tile]} if (entry := self.board.entry_at(tile)) else {})
        return next((label for label, gain in by_label.most_common(1) if 2 * gain > by_label.total()), None)

    def _slot_note(self, item: Item) -> str | None:
        held = (one for one in self.board.inventory.in_force() if one is not item and item.is_heirloom)
        payer = next((one for one in held if any(effect.per == "slot" for effect in one.row.does)), None)
        return f"{FILLS_A_SLOT}, and {payer.label} pays for each empty one" if payer else None

    def compare(self, item: Item, with_it: Reading, without: Reading) -> Valued:
        """Its heat map shows the buildings that gain by it."""
        weekly, value, once = with_it.gain.less(without.gain)
        by_tile = [(a - b).round(7) for a, b in ((with_it.weekly, without.weekly), (with_it.value, without.value))]
        changed = (by_tile[0] != 0) | (by_tile[1] != 0)
        exact, note = self._is_exact(item, changed), None
        settled = not self._checker.simulates
        if 1 < len(with_it.plays) == len(without.plays):
            if contradicts(totals := with_it.plays - without.plays, value):
                estimate = Gain(weekly, value, once)
                weekly, value, _ = played = overruled(self.board, estimate, round(float(totals.mean()), 2))
                exact, note = False, overruling(estimate, played)
            settled = exact or settles(totals, value)
        figures = {"weekly_delta": weekly, "value": value, "worth": value, "one_off": once, "settled": settled}
        fields = {"fidelity": "exact" if exact else "approximate", "through": self._main_gainer(by_tile[1])}
        option = self.named(
            item, item.row.note, note, self._slot_note(item), rated=is_measured(item), **fields, **figures
        )
        return Valued(option, self.heat(*(np.where(changed, part, np.nan) for part in by_tile)))


# These happen by the player's choice, or between milestones, so no survey of the board meets them.
_UNSURVEYED = {
    "demolished",
    "upgraded",
    "used",
    "rerolled",
    "dismissed",
    "skipped",
    "started",
    "cleared",
    "blueprinted",
    "awoken",
    "grown",
    "drunk",
}
_UNSURVEYED_RULES = {"paint-weeks", "leading-vote", "gold-by-mult", "on-removal", "packs", "repeats", "no-shop"}


def is_measured(item: Item) -> bool:
    """Whether its points tell all that it is for."""
    does = item.row.does
    unseen = any(
        e.do == "yield" or e.stat in _UNSURVEYED_RULES or (e.do == "listen" and _UNSURVEYED & set(e.events))
        for e in does
    )
    return item.facts.status == "modelled" and not unseen


def acts_on_cards(item: Item) -> bool:
    """Whether part of what it is for shows only in the cards to come."""
    on_building = any({"built", "placed"} & set(e.events) for e in item.row.does)
    return on_building or item.amends or any(e.do in ("rule", "weigh") or e.stat == "waived" for e in item.row.does)
