"""What a finished race has to tell: the move, each option's figures, and the forecast."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from combotui.formats._value import shipped_value
from combotui.formats.advice import Pace
from combotui.game._kernels.layout import Floats
from combotui.planner import _value
from combotui.planner._search.course import Course
from combotui.planner._search.deck import Deck
from combotui.planner._search.job import CLEAR_WEEK, SCORE, SURVIVED
from combotui.planner._search.race import ENOUGH
from combotui.planner._search.runner import Runner, Step
from combotui.planner._value import Foresight
from combotui.planner.draws import _KeptMaps
from combotui.planner.lookahead import Choice
from combotui.planner.plans import Prospect

SAFE = 0.95
# Weekly income is shown as the points of so many weeks.
TYPICAL_WEEKS = 10


@dataclass(frozen=True)
class Judgement:
    choice: Choice
    chance: float
    too_close: bool
    outclassed: bool = False  # it lost for all its points or income, so those are no measure of it
    figures: dict[str, object] = field(default_factory=dict)  # fields of its option
    weeks_sooner: float = 0.0  # than the winner, that it ends the milestone


class Regret(NamedTuple):
    """The chance that a played move gave up: for the run if that is known, and else for the milestone."""

    lost: float
    error: float  # its standard error
    best: float  # the best move's chance


@dataclass(frozen=True)
class Verdict:
    step: Step
    then: Step | None
    options: dict[Prospect, Judgement]
    forecast: dict[str, object]
    odds: dict[str, object]
    removal: dict[str, object] = field(default_factory=dict)
    removed: int | None = None  # the tile that `removal` is about
    items: dict[object, dict[str, object]] = field(default_factory=dict)  # by action and index: fields of the option
    shortfall: float | None = None  # by how much the plain ending usually misses, where the winner clears
    regret: Regret | None = None
    foresight: Foresight | None = None
    pool_maps: _KeptMaps | None = None
    reroll_sooner: float = 0.0  # weeks by which a new draw would end the milestone before the winner


def _a_chance(figure: float) -> float:
    return round(min(1.0, max(0.0, figure)), 6)


@dataclass(frozen=True)
class Finish:
    course: Course
    best: Runner
    ending: Runner  # the best way to end the week at once, or to leave the shop
    leaders: dict[object, Runner]
    playing_on: Floats  # final scores

    def _beside_the_best(self, figures: Floats, bests: Floats) -> float:
        """A runner's mean, from the winner's and their difference on the same draws."""
        shared = min(len(figures), len(bests))
        return float(bests.mean() + (figures[:shared] - bests[:shared]).mean())

    def _run_chance(self, runner: Runner) -> float | None:
        if not self.course.knows_the_run:
            return None
        return _a_chance(self._beside_the_best(runner.wins, self.best.wins))

    def _chance(self, runner: Runner) -> float:
        extreme = runner.chance in (0, 1) and len(runner.results) >= ENOUGH
        return runner.chance if extreme else _a_chance(self._beside_the_best(runner.cleared, self.best.cleared))

    def _mean(self, runner: Runner, column: int) -> float:
        return self._beside_the_best(runner.results[:, column], self.best.results[:, column])

    @property
    def _goes_on(self) -> bool:
        """Whether a next milestone is ever reached, so that a move can leave it something."""
        return self.course.looks_beyond and bool(self.best.results[:, SURVIVED].any())

    def _points(self, runner: Runner) -> float:
        if self._goes_on:
            return float(self._income(runner) - self.course.setting.income) * TYPICAL_WEEKS
        return self._mean(runner, SCORE)

    @cached_property
    def _own_income(self) -> tuple[float, float]:
        """The winner's, and the worth of each point of it."""
        setting, richer = self.course.setting, self.best.results.copy()
        income = float(_value.income_in_all(shipped_value(), setting, richer[:, : _value.FEATURES]).mean())
        more = max(1.0, 0.05 * income)
        richer[:, [_value.WEEKLY, _value.PAY]] += more, more * setting.weeks[0]
        gains = self.course.judge(richer, setting)[1] - self.course.judge(self.best.results, setting)[1]
        return income, float(gains.mean()) / more

    def _income(self, runner: Runner) -> float:
        """Its worth as weekly income, so that the figure on screen ranks the moves as the race did."""
        income, slope = self._own_income
        return max(0.0, income + runner.lead(self.best)[0] / slope) if slope > 0 else income

    def _rival(self, runner: Runner) -> Runner:
        """Cards are compared with each other, whatever goes before them."""
        return self.ending if runner.step.action == "place" and self.best.step.action != "place" else self.best

    def _is_close(self, runner: Runner) -> bool:
        lead, error = runner.lead(self._rival(runner))
        return runner is not self._rival(runner) and abs(lead) <= 2 * error

    def _weeks_sooner(self, runner: Runner) -> float:
        return self._mean(runner, _value.UNUSED_WEEKS) - self._mean(self.best, _value.UNUSED_WEEKS)

    def _judgement(self, prospect: Prospect, runner: Runner) -> Judgement:
        choice = Choice(runner.step.plan or prospect.best, self._points(runner))
        rival = self._rival(runner)
        outclassed = choice.worth > self._points(rival) or (
            runner.chance < rival.chance and choice.worth == self._points(rival)
        )
        return Judgement(
            choice,
            self._chance(runner),
            self._is_close(runner),
            outclassed,
            self._figures(runner),
            self._weeks_sooner(runner),
        )

    def _figures(self, runner: Runner) -> dict[str, object]:
        figures: dict[str, object] = {"chance": self._chance(runner), "run_chance": self._run_chance(runner)}
        if self._goes_on:
            return figures | {"leaves": round(self._income(runner), 2)}
        return figures | {"ends": round(self.course.board.state.milestone.score + self._mean(runner, SCORE), 2)}

    def _shortfall(self) -> float | None:
        shared = min(len(self.best.results), len(self.ending.results))
        saved = self.best.cleared[:shared] > self.ending.cleared[:shared]
        return (
            float(np.median(self.course.needed - self.ending.results[:shared, SCORE][saved])) if saved.any() else None
        )

    def _foresight(self) -> Foresight | None:
        left = self.best.results[self.best.results[:, SURVIVED] > 0, : _value.FEATURES]
        return Foresight(self.course.setting, left.mean(axis=0)) if self.course.looks_beyond and len(left) else None

    def _pace(self) -> Pace | None:
        setting, foresight = self.course.setting, self._foresight()
        if not (foresight and setting.known):
            return None
        weeks, paid = setting.weeks[0], foresight.position[[_value.PAY, _value.PAID]].sum()
        return Pace(needed=round(setting.targets[0] / weeks, 2), expected=round(paid / weeks, 2))

    def _forecast(self) -> dict[str, object]:
        best, weeks = self.best, self.best.results[:, CLEAR_WEEK]
        goal = self.course.board.state.milestone
        low, median, high = goal.score + np.percentile(self.playing_on, [10, 50, 90])
        return {
            "chance": best.chance,
            "chance_with_extra_weeks": float(best.results[:, SURVIVED].mean()) if goal.extra_weeks else None,
            "run_chance": self._run_chance(best),
            "rounds_ahead": None if goal.endless is None else self.course.setting.to_win,
            "pace": self._pace(),
            "low": round(float(low)),
            "median": round(float(median)),
            "high": round(float(high)),
            "clear_week": int(np.median(weeks[np.isfinite(weeks)])) if best.chance else None,
            "aim": "lasting income" if self.course.looks_beyond and best.chance >= SAFE else "clear",
            "rollouts": self.course.played,
        }

    def verdict(self, prospects: list[Prospect], regret: Regret | None) -> Verdict:
        best, steps = self.best, [step for step in self.best.steps if step.action != "remove"]
        removal, reroll = (self.leaders.get((action, None)) for action in ("remove", "reroll"))
        return Verdict(
            step=steps[0],
            then=steps[1] if steps[1:] else None,
            options={key: self._judgement(key, r) for key, r in self.leaders.items() if isinstance(key, Prospect)},
            forecast=self._forecast(),
            odds=_odds(self.course.deck, prospects) | (self._figures(reroll) if reroll else {}),
            removal=self._figures(removal) | {"advised": removal is best} if removal else {},
            removed=removal.step.tile if removal else None,
            items={
                key: self._figures(r) | {"too_close": self._is_close(r)}
                for key, r in self.leaders.items()
                if not isinstance(key, Prospect)
            },
            shortfall=self._shortfall(),
            regret=regret,
            foresight=self._foresight(),
            pool_maps=self.course.deck.kept,
            reroll_sooner=self._weeks_sooner(reroll) if reroll else 0.0,
        )


def _odds(deck: Deck, prospects: list[Prospect]) -> dict[str, object]:
    """Of a new draw, against the one on offer."""
    state = deck.board.state
    if not state.offers:
        return {}
    draws = deck.sample_draws(deck.weights, deck.hand_size, rare=True) if state.rare_draw else deck.draws
    margins = draws[2] - max(
        (p.draw_value for p in prospects if p.source == "offer" and not p.best.harmful), default=0.0
    )
    better = margins[margins > 1e-4 * (1 + abs(draws[2]))]  # the pool's maps are kept in single precision
    return {"odds_better": len(better) / len(margins), "gain_if_better": float(better.mean()) if len(better) else 0.0}
