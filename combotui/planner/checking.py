"""Holds a plan's value to the simulator before it is shown.

The same weeks are played with and without the plan, on the same luck. The maps' figure stands unless the plays
contradict it, because where it is right it has no noise.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from combotui.engine.simulate.actions import play_many
from combotui.engine.world import layout as L
from combotui.game.board import Board
from combotui.game.cards import Card, ItemCard, steps
from combotui.game.caveats import leaves_exact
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

    def _actions(self, card: Card | None, tiles: tuple[int, ...]) -> L.Steps:
        weeks = steps("week-end", [L.NONE] * self.board.weeks)
        return np.append(steps("use" if isinstance(card, ItemCard) else "free", tiles, card), weeks) if card else weeks

    @staticmethod
    def _key(card: Card | None, tiles: tuple[int, ...]) -> tuple[object, ...]:
        return (card.record.tobytes(), tiles) if card else ()

    def plays(self, card: Card | None, tiles: tuple[int, ...], count: int) -> L.FloatRows:
        """Points by week in each of the first plays. Fewer if the work is cancelled."""
        board, weeks, actions = self.board, self.board.weeks, self._actions(card, tiles)
        key = self._key(card, tiles)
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
        totals: L.Floats = self.plays(None, (), count).sum(axis=1)
        return totals

    def _gains(self, card: Card, plan: Plan, count: int) -> L.FloatRows:
        built, bare = self.plays(card, plan.tiles, count), self.plays(None, (), count)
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

    def check(self, mapped: MappedCard, plan: Plan, ms: float, insists: bool = False) -> Plan:
        """The plan with its `check`, and with the simulator's value if that contradicts the maps'."""
        if plan.check and plan.check.settled:
            return plan
        if not self.simulates:
            return replace(plan, check=Check(exact=not plan.rough, settled=True))
        estimate = plan.check.estimate if plan.check and plan.check.estimate is not None else plan.gain.value
        played = len(self._played.get(self._key(mapped.card, plan.tiles), ()))
        affordable, checked = max(played + int(ms / self.play_ms), self.fewest * insists), plan
        if affordable < (self.fewest if insists else FEWEST_PLAYS):
            return plan
        if plan.check is None and affordable >= FEWEST_PLAYS and self._rests_on_certainties(mapped, plan):
            totals = self._gains(mapped.card, plan, FEWEST_PLAYS).sum(axis=1)
            if len(totals) == FEWEST_PLAYS and np.allclose(totals, estimate, rtol=1e-9, atol=1e-6):
                return replace(plan, check=Check(exact=True, settled=True))
        for count in PLAYS:
            gains = self._gains(mapped.card, plan, min(count, affordable))
            if len(gains) < self.fewest:
                break
            totals = gains.sum(axis=1)
            value, check = estimate, Check(settled=settles(totals, estimate))
            if contradicts(totals, estimate):
                value, pays = round(float(totals.mean()), 2), tuple((gains.mean(axis=0).round(2) + 0.0).tolist())
                # Plays that all agree may yet have missed a rare event.
                sure = settles(totals, value) and (noise(totals) > 0 or len(totals) >= PLAYS[2])
                check = Check(estimate=estimate, pays=pays, settled=sure)
            checked = replace(plan, gain=plan.gain._replace(value=value), check=check)
            if count >= affordable or check.settled:
                break
        return checked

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
