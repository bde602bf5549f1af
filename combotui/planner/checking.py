"""Holds a plan's value to the simulator before it is shown.

The same weeks are played with and without the plan, on the same luck. The maps' figure stands unless the plays
contradict it, because where it is right it has no noise.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from combotui.engine.simulate.actions import play_many
from combotui.engine.world import layout as L
from combotui.game.board import Board
from combotui.game.cards import REMOVAL, Card, ItemCard, steps
from combotui.game.caveats import leaves_exact
from combotui.game.figures import Gain
from combotui.planner.mapping import SLICE_MS
from combotui.planner.plans import Check, MappedCard, Plan

# A value is exact only if so many plays all give it. The last stage plays as many whatever its allowance, or
# fewer where they would take over so many milliseconds of work.
FEWEST_PLAYS, FEWEST_MS = 6, 40
# An estimate is judged after each of these counts, until it is settled or the time is up.
PLAYS = 24, 72, 216, 648, 1944
CLOSE_ENOUGH, TOLERANCE = 0.02, 0.05
STANDARD_ERRORS = 2.5
# A tile that the simulator marks down by this much has the next best checked too.
MARKED_DOWN = 0.9
TILES_CHECKED = 3
_NOTHING = np.empty(0, L.STEP)


def trial_steps(card: Card, tiles: Sequence[int]) -> L.Steps:
    """Those that play a card and spend no week."""
    return steps("use" if isinstance(card, ItemCard) else "remove" if card is REMOVAL else "free", tiles, card)


def noise(totals: L.Floats) -> float:
    return float(STANDARD_ERRORS * float(totals.std(ddof=1)) / len(totals) ** 0.5)


def contradicts(totals: L.Floats, estimate: float) -> bool:
    mean = float(totals.mean())
    if len(totals) < PLAYS[0] and abs(mean) < abs(estimate) and mean * estimate >= 0:
        return False  # so few plays may all have missed what makes up the rest
    return abs(mean - estimate) > max(noise(totals), CLOSE_ENOUGH * abs(mean), 1e-6)


def settles(totals: L.Floats, value: float) -> bool:
    """Whether the plays show the value to be within the tolerance."""
    mean = float(totals.mean())
    return len(totals) >= PLAYS[0] and abs(mean - value) + noise(totals) <= TOLERANCE * abs(mean) + 0.01


def overruled(board: Board, mapped: Gain, value: float, rough: bool = False) -> Gain:
    """With the simulator's value. The weekly delta follows it where the maps were cut short, or had the wrong sign."""
    opposite = value * mapped.weekly < 0 and abs(value) > abs(mapped.weekly) * board.weeks
    follows = rough or board.is_simplified or opposite
    # One-offs that the plays cannot have held were wrong, or fall after these weeks.
    were_paid = abs(mapped.once) <= 2 * (abs(value) + abs(mapped.weekly) * board.weeks)
    weekly = (value - mapped.once * were_paid) / board.weeks
    return Gain(round(weekly, 2) if follows else mapped.weekly, value, mapped.once)


def checked_draw_value(mapped: MappedCard, plan: Plan) -> float:
    """The card's, or less if the simulator overruled the plan that is worth that much."""
    estimate = plan.check and plan.check.estimate
    if estimate is None or estimate.draw_value < MARKED_DOWN * mapped.draw_value:
        return mapped.draw_value
    return min(mapped.draw_value, plan.borne_out.draw_value)


@lru_cache(maxsize=64)
def _seeds(seed: int, count: int) -> L.Ints:
    return np.random.SeedSequence([seed, 1]).generate_state(count, np.uint64).view(np.int64)


class PlanChecker:
    def __init__(self, board: Board, seed: int, cancelled: Callable[[], bool] = lambda: False) -> None:
        self.board, self.cancelled = board, cancelled
        self._seed = abs(seed)
        self._played: dict[tuple[object, ...], L.FloatRows] = {}
        self.simulates = board.catalog.model == "full" and board.weeks > 0
        start = board.work_done
        if self.simulates:
            with board.trial():
                board.act("week-end")
        self.play_ms = (board.work_done - start) * board.weeks + 1e-3
        self.fewest, self.spent_ms = max(2, min(FEWEST_PLAYS, int(FEWEST_MS / self.play_ms))), 0.0

    def plays(self, first: L.Steps, count: int) -> L.FloatRows:
        """Points by week in each of the first plays that begin with those steps. Fewer if the work is cancelled."""
        board, weeks, key = self.board, self.board.weeks, tuple(first.tolist())
        actions = np.append(first, steps("week-end", [L.NONE] * weeks))
        known = self._played.get(key, np.empty((0, weeks)))
        if len(known) >= count:
            return known[:count]
        seeds, start, done = _seeds(self._seed, count)[len(known) :], board.work_done, 0
        points = np.empty((len(seeds), len(actions)))
        while done < len(seeds):
            if self.cancelled() and len(known) + done >= (FEWEST_PLAYS if self.play_ms < 0.5 else 0):
                break
            with board.limited_to(SLICE_MS):
                done += play_many(board.world, actions, seeds[done:], points[done:])
        self.spent_ms += board.work_done - start
        points = points[:done]
        points[:, -weeks] += points[:, :-weeks].sum(axis=1)
        self._played[key] = np.concatenate([known, points[:, -weeks:]])
        return self._played[key]

    def totals(self, count: int) -> L.Floats:
        """The points of the first plays of the board as it is now, with nothing built."""
        self._played.clear()
        totals: L.Floats = self.plays(_NOTHING, count).sum(axis=1)
        return totals

    def _gains(self, first: L.Steps, count: int) -> L.FloatRows:
        built, bare = self.plays(first, count), self.plays(_NOTHING, count)
        return built[: len(bare)] - bare[: len(built)]

    def _rests_on_certainties(self, mapped: MappedCard, plan: Plan) -> bool:
        """Whether only exact kinds of effect can have a part in it."""
        board = self.board
        if (
            plan.rough
            or mapped.card.entry.fidelity != "exact"
            or board.is_simplified
            or not mapped.affords(1)
            or not leaves_exact(board.inventory)
        ):
            return False
        board.gain(mapped.card, plan.tiles[0])
        scratch = board.scratch
        touched = (board.entry_at(tile) for tile in scratch["dirty"][: scratch["dirty_count"]].tolist())
        return all(entry is None or entry.fidelity != "approximate" for entry in touched)

    def _affordable(self, first: L.Steps, ms: float, insists: bool) -> int:
        played = len(self._played.get(tuple(first.tolist()), ()))
        plays = max(played + int(ms / self.play_ms), self.fewest * insists)
        return plays if insists or plays >= FEWEST_PLAYS else 0

    def _judged(self, first: L.Steps, mapped: Gain, plays: int, rough: bool) -> tuple[Gain, Check | None]:
        """The maps' gain, or the simulator's if that contradicts it."""
        gain, check = mapped, None
        for count in PLAYS if plays else ():
            gains = self._gains(first, min(count, plays))
            if len(gains) < self.fewest:
                break
            totals = gains.sum(axis=1)
            gain, check = mapped, Check(settled=settles(totals, mapped.value))
            if contradicts(totals, mapped.value):
                value, pays = round(float(totals.mean()), 2), tuple((gains.mean(axis=0).round(2) + 0.0).tolist())
                # Plays that all agree may yet have missed a rare event.
                sure = settles(totals, value) and (noise(totals) > 0 or len(totals) >= PLAYS[2])
                gain, check = (
                    overruled(self.board, mapped, value, rough),
                    Check(estimate=mapped, pays=pays, settled=sure),
                )
            if count >= plays or check.settled:
                break
        return gain, check

    def held_to_plays(self, first: L.Steps, gain: Gain, ms: float) -> Gain:
        """The gain of any steps. It is checked however slow that is."""
        return self._judged(first, gain, self._affordable(first, ms, True), False)[0] if self.simulates else gain

    def check(self, mapped: MappedCard, plan: Plan, ms: float, insists: bool = False) -> Plan:
        """The plan with its `check`, and with the simulator's value if that contradicts the maps'."""
        if plan.check and plan.check.settled:
            return plan
        if not self.simulates:
            return replace(plan, check=Check(exact=not plan.rough, settled=True))
        first, estimate = trial_steps(mapped.card, plan.tiles), (plan.check and plan.check.estimate) or plan.gain
        plays = self._affordable(first, ms, insists)
        if plan.check is None and plays >= FEWEST_PLAYS and self._rests_on_certainties(mapped, plan):
            totals = self._gains(first, FEWEST_PLAYS).sum(axis=1)
            if len(totals) == FEWEST_PLAYS and np.allclose(totals, estimate.value, rtol=1e-9, atol=1e-6):
                return replace(plan, check=Check(exact=True, settled=True))
        gain, check = self._judged(first, estimate, plays, plan.rough)
        return replace(plan, gain=gain, check=check) if check else plan

    def best_plan(self, mapped: MappedCard, ms: float, insists: bool = False) -> Plan:
        """The card's best plan once checked. If that falls well short of its map, the next tiles are checked too."""
        end, best = self.spent_ms + ms, self.check(mapped, mapped.best, ms / 2, insists)
        for tile in mapped.shortlist(TILES_CHECKED)[1:] if mapped.card.copies == 1 else ():
            if best.gain.value >= MARKED_DOWN * mapped.maps.value[tile] or best.check is None or not best.check.pays:
                break
            if (end - self.spent_ms) / self.play_ms < PLAYS[0]:
                break
            other = self.check(mapped, mapped.plan_from(tile), min(ms / 2, end - self.spent_ms))
            best = max(best, other, key=lambda plan: plan.gain.value)
        return best
