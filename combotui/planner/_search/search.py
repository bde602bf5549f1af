"""The `search` planner: every action in one race, judged by the chance of winning the run."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from combotui.formats.advice import Pace
from combotui.game.board import Board
from combotui.planner import _value
from combotui.planner._search import entrants
from combotui.planner._search.course import Course
from combotui.planner._search.crew import Crew
from combotui.planner._search.deck import POOL_MS, Cancelled, Deck
from combotui.planner._search.entrants import Items, Steps
from combotui.planner._search.job import CLEAR_WEEK, SCORE, SURVIVED
from combotui.planner._search.race import Race
from combotui.planner._search.runner import Runner, Step
from combotui.planner._value import Foresight
from combotui.planner.draws import History, _KeptMaps
from combotui.planner.lookahead import Choice
from combotui.planner.plans import Prospect
from combotui.planner.strategy import Strategy

SAFE = 0.95
# The default effort: so many milliseconds of work, within these counts of rollouts.
ROLLOUTS_MS, FEWEST_ROLLOUTS, MOST_ROLLOUTS = 1000, 24, 6000
# A rollout longer than this many weeks counts as more than one of `--effort`.
TYPICAL_WEEKS = 10
MOST_BLUEPRINTS = 6
# Shares of the effort.
FIRST_LOOK, PLAYING_ON, CONFIRMING = 0.03, 0.04, 0.2


@dataclass(frozen=True)
class Judgement:
    choice: Choice
    chance: float
    too_close: bool
    outclassed: bool = False  # it lost for all its points or income, so those are no measure of it
    run_chance: float | None = None


@dataclass(frozen=True)
class Verdict:
    step: Step
    then: Step | None
    reason: str | None
    options: dict[Prospect, Judgement]
    forecast: dict[str, object]
    odds: dict[str, object]
    removal: dict[str, object] = field(default_factory=dict)
    overrules_mean: bool = False  # it rerolls, for the odds alone, a draw that the mean would keep
    removed: int | None = None  # the tile that `removal` is about
    items: dict[object, dict[str, object]] = field(default_factory=dict)  # by action and index: fields of the option
    foresight: Foresight | None = None
    pool_maps: _KeptMaps | None = None


@dataclass(frozen=True)
class Question:
    prospects: list[Prospect]
    first: Steps  # the first advice
    poor_draw: bool = False  # by the running mean
    unrated: Sequence[str] = ()  # labels of the cards on offer that points do not measure
    removals: Sequence[int] = ()  # tiles
    items: Items = field(default_factory=Items)


class Search:
    def __init__(
        self, board: Board, history: History, strategy: Strategy, effort_factor: int, cancelled: Callable[[], bool]
    ) -> None:
        self.board, self.history, self.strategy, self.cancelled = board, history, strategy, cancelled
        self._effort_factor, self._runners = effort_factor, dict[Steps, Runner]()

    def answer(self, question: Question) -> Verdict | None:
        """Improves on the first advice, or returns None if cancelled."""
        held = sorted((p for p in question.prospects if p.source == "blueprint"), key=lambda p: -p.best.gain.value)
        self.question, self.prospects = question, [p for p in question.prospects if p not in held[MOST_BLUEPRINTS:]]
        crew = Crew(self.board, self.strategy.threads, self.cancelled)
        with self.board.roughly(), crew, suppress(Cancelled):
            self._lay_out(crew)
            return self._in_a_shop() if self.board.state.shopping else self._in_a_week()
        return None

    def _lay_out(self, crew: Crew) -> None:
        board, items, strategy = self.board, self.question.items, self.strategy
        usables = {("use", n): entrants.usable(board, n, *one) for n, one in enumerate(items.consumables)}
        usables |= {("ware", n): entrants.usable(board, 0, *one) for n, one in enumerate(items.wares)}
        known = {key: usable for key, usable in usables.items() if usable}
        seen, kept, ms = self.history.seen, self.history.pool_maps, POOL_MS * strategy._thrift
        self.deck = Deck(board, self.prospects, seen, strategy.seed, self.cancelled, [*known.values()], kept, ms)
        self._rows = {key: row for row, key in enumerate([*self.prospects, *known])}
        self.course = Course(self.deck, self._rows, crew, strategy)
        added = {("buy", n): (o.pool_delta or 0.0) for n, (o, _) in enumerate(items.wares)}
        self.course.added_to_cards |= added | {
            ("sell", n): -(o.pool_delta or 0.0) for n, o in enumerate(items.heirlooms)
        }

    def _runner(self, *steps: Step) -> Runner:
        return self._runners.setdefault(steps, Runner(steps))

    def _begin(self, plain: Runner) -> Race:
        """Fits the effort to the work that a rollout takes. That depends on no clock, so advice repeats."""
        course, state = self.course, self.board.state
        course.measure(plain)
        usual = min(MOST_ROLLOUTS, max(FEWEST_ROLLOUTS, ROLLOUTS_MS / course.each_ms))
        given = (self.strategy.effort or 0) * min(1.0, TYPICAL_WEEKS / self.board.weeks)
        self.effort = (given or usual) * self._effort_factor
        course.play([plain], max(4, int(FIRST_LOOK * self.effort)))
        # With no week or no milestone to come, nothing makes up for clearing less often.
        final = not state.shopping and (self.board.weeks == 1 or not course.looks_beyond)
        return Race(course.play, plain if final else None)

    def _in_a_week(self) -> Verdict:
        state, question = self.board.state, self.question
        cards = [p for p in self.prospects if p.source == "offer" and not p.best.harmful]
        cards = cards or [p for p in self.prospects if p.source == "offer" and not state.may_skip]
        blueprints = [p for p in self.prospects if p.source == "blueprint" and not p.best.harmful]
        best_card = max(cards, key=lambda p: (p.best.gain.value, p.best.gain.weekly), default=None)
        plain = self._runner(Step("place", best_card, best_card.best) if best_card else Step("skip"))
        race, for_income = self._begin(plain), self.course.looks_beyond

        # A move that spends no week is raced with the best way to end the week, so that is found first.
        preludes = entrants.placements(blueprints, 0.15 * self.effort, for_income, self.cancelled)
        preludes += entrants.uses(self.board, question.items, self._rows)
        preludes += [Step("remove", tile=tile) for tile in question.removals]
        share = 0.45 if preludes else 0.6
        endings = entrants.placements(cards, share * self.effort, for_income, self.cancelled)
        endings += [Step("skip")] * (
            state.may_skip and for_income and bool(state.skip_gold or state.heirlooms or plain.chance >= SAFE)
        )
        endings += [Step("finish")] * state.may_finish
        ending = race.run([*dict.fromkeys([plain, *map(self._runner, endings)])], share * self.effort)

        preludes += entrants.dismissal(self.deck, ending.step)
        then = ending.steps if ending.step.action != "finish" else plain.steps
        rivals = [self._runner(step, *then) for step in preludes]
        rivals += [self._runner(*pair) for pair in entrants.planned_pairs(blueprints, cards, self.cancelled)]
        may_reroll = state.rerolls > 0 and bool(state.offers) and self.strategy.reroll != "never"
        by_odds = may_reroll and self.strategy.reroll == "odds" and bool(state.pool)
        rivals += [self._runner(Step("reroll"))] * by_odds
        cards_leaders = dict(race.leaders)
        leader = (
            race.run([*dict.fromkeys([ending, *rivals])], (1 - share - CONFIRMING - FIRST_LOOK) * self.effort)
            if rivals
            else ending
        )
        first = question.first[0]
        default = self._runner(first, *then) if first in preludes else plain
        best = race.confirm([default, ending, leader], CONFIRMING * self.effort)
        if may_reroll and not by_odds and question.poor_draw:
            best = self._by_the_mean(best)
        return self._verdict(best, cards_leaders | race.leaders, ending)

    def _by_the_mean(self, best: Runner) -> Runner:
        """Where the odds are not known or not wanted, a poor draw goes back, unless it is kept for a reason."""
        reroll, card = self._runner(Step("reroll")), best.steps[-1].prospect
        self.course.play([reroll], len(best.results))
        certain = best.results[:, SURVIVED].all() and (self.board.weeks == 1 or not reroll.results[:, SURVIVED].all())
        certain = certain and not (self.course.looks_beyond and reroll.results[:, SURVIVED].all())
        is_picked = card is not None and card.card.entry.label in self.question.unrated
        return best if certain or is_picked or reroll.clears_less(best) or best.step.action == "finish" else reroll

    def _in_a_shop(self) -> Verdict:
        leave = Step("leave")
        plain = self._runner(leave)
        race = self._begin(plain)
        rivals = [self._runner(*steps, leave) for steps in entrants.dealings(self.board, self.question.items)]
        leader = race.run([plain, *rivals], (1 - CONFIRMING - FIRST_LOOK) * self.effort)
        default = self._runners.get((*self.question.first, leave), plain)
        return self._verdict(race.confirm([default, plain, leader], CONFIRMING * self.effort), race.leaders, plain)

    def _run_chance(self, runner: Runner, best: Runner) -> float | None:
        """The winner's, and another's by its difference from that on the same draws."""
        setting, shared = self.course.setting, min(len(runner.wins), len(best.wins))
        if not setting.known or (len(setting.targets) and not self.course.looks_beyond):
            return None
        chance = best.wins.mean() + (runner.wins[:shared] - best.wins[:shared]).mean()
        return round(float(np.clip(chance, 0, 1)), 6)

    def _points(self, runner: Runner, best: Runner, for_income: bool) -> float:
        shared, column = min(len(runner.results), len(best.results)), _value.WEEKLY if for_income else SCORE
        mean = best.results[:, column].mean() + (runner.results[:shared, column] - best.results[:shared, column]).mean()
        return float((mean - self.course.setting.income) * TYPICAL_WEEKS if for_income else mean)

    def _verdict(self, best: Runner, leaders: dict[object, Runner], ending: Runner) -> Verdict:
        course, steps = self.course, [step for step in best.steps if step.action != "remove"]
        for_income = course.looks_beyond and best.chance >= SAFE
        options, items = dict[Prospect, Judgement](), dict[object, dict[str, object]]()
        for option, runner in leaders.items():
            # Cards are compared with each other, whatever goes before them.
            rival = ending if runner.step.action == "place" and best.step.action != "place" else best
            lead, error = runner.lead(rival)
            close, run_chance = runner is not rival and abs(lead) <= 2 * error, self._run_chance(runner, best)
            if isinstance(option, Prospect):
                points = self._points(runner, rival, course.looks_beyond)
                outclassed = runner is not rival and points > self._points(rival, rival, course.looks_beyond)
                choice = Choice(runner.step.plan or option.best, points)
                options[option] = Judgement(choice, runner.chance, close, outclassed, run_chance)
            else:
                items[option] = {"chance": runner.chance, "run_chance": run_chance, "too_close": close}
        removal = leaders.get(("remove", None))
        survivors = best.results[best.results[:, SURVIVED] > 0, : _value.FEATURES]
        foresight = (
            Foresight(course.setting, survivors.mean(axis=0)) if course.looks_beyond and len(survivors) else None
        )
        return Verdict(
            step=steps[0],
            then=steps[1] if steps[1:] else None,
            reason=self._reason(best, ending, for_income),
            options=options,
            forecast=self._forecast(best, ending, foresight) | {"aim": "lasting income" if for_income else "clear"},
            odds=self._odds(),
            removal={"chance": removal.chance, "advised": removal is best} if removal else {},
            overrules_mean=best.step.action == "reroll" and not self.question.poor_draw,
            removed=removal.step.tile if removal else None,
            items=items,
            foresight=foresight,
            pool_maps=self.deck.kept,
        )

    def _reason(self, best: Runner, ending: Runner, for_income: bool) -> str | None:
        action, question = best.step.action, self.question
        if action == "reroll":
            return None if question.poor_draw else "the rollouts do better with a new draw"
        if question.first[0].action == "reroll" and action in ("place", "skip"):
            return "the mean says reroll, but the rollouts do better keeping this draw"
        if question.first[0].action == "blueprint" and action in ("place", "skip"):
            return "the blueprint does more if held for now"
        return (
            "the milestone looks safe, so this is the best lasting income" if for_income and action == "place" else None
        )

    def _forecast(self, best: Runner, ending: Runner, foresight: Foresight | None) -> dict[str, object]:
        course, goal, weeks = self.course, self.board.state.milestone, best.results[:, CLEAR_WEEK]
        playing_on = next(iter(self._runners.values())) if best.step.action == "finish" else best
        scores = course.scores_playing_on(playing_on, max(8, int(PLAYING_ON * self.effort)))
        low, median, high = goal.score + np.percentile(scores, [10, 50, 90])
        pace = None
        if foresight and course.setting.known:
            length, paid = course.setting.weeks[0], foresight.position[[_value.PAY, _value.PAID]].sum()
            pace = Pace(needed=round(course.setting.targets[0] / length, 2), expected=round(paid / length, 2))
        return {
            "chance": best.chance,
            "run_chance": self._run_chance(best, best),
            "pace": pace,
            "low": round(float(low)),
            "median": round(float(median)),
            "high": round(float(high)),
            "clear_week": int(np.median(weeks[np.isfinite(weeks)])) if best.chance else None,
            "rollouts": course.played,
        }

    def _odds(self) -> dict[str, object]:
        deck, state = self.deck, self.board.state
        if not state.offers:
            return {}
        draws = deck.sample_draws(deck.weights, deck.hand_size, rare=True) if state.rare_draw else deck.draws
        offered = [p.draw_value for p in self.prospects if p.source == "offer" and not p.best.harmful]
        margins = draws[2] - max(offered, default=0.0)
        better = margins[margins > 1e-4 * (1 + abs(draws[2]))]
        return {
            "odds_better": len(better) / len(margins),
            "gain_if_better": float(better.mean()) if len(better) else 0.0,
        }
