"""The `search` planner: shortlist moves by the value maps, then race them over the same rollouts."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from math import inf
from typing import Literal

import numpy as np

from combotui.formats.base import MAX_COPIES
from combotui.game import _effort
from combotui.game._kernels import layout as L
from combotui.game._kernels.layout import FloatRows, Floats
from combotui.game._simulation.actions import CODES
from combotui.game.board import Board
from combotui.planner._search.deck import Cancelled, Deck
from combotui.planner._search.job import CLEAR_WEEK, KIND, LASTING, NOTES, REROLLS_LEFT, ROW, SCORE, TILES, Job
from combotui.planner._search.rollouts import play_rollouts
from combotui.planner.lookahead import Choice
from combotui.planner.plans import Plan, Prospect
from combotui.planner.strategy import Strategy

SAFE = 0.95
# A gain of 4% in points counts as much as one point of chance.
POINTS_WEIGHT = 0.25
# When the milestone is safe, one point of chance counts as much as 4% of lasting income, up to about twice that income.
SAFETY_WEIGHT = 4.0
# The gain in chance for which a card that points do not measure is rerolled, or a remove is spent.
WORTH_A_CARD = 0.03
ROUNDS = 4
BATCH = 32
# A batch of rollouts takes about this share of a second, so that new work never waits long for it.
BATCH_SHARE = 0.005
FIRST_ROLLOUTS = 2
# Rollouts longer than this many weeks count as more than one.
TYPICAL_WEEKS = 10
# The default effort is cut to so many milliseconds of work.
ROLLOUTS_MS = 1000
# Where valuing a tile takes longer than this, rollouts go by sketches.
SLOWEST_TRY_MS = 0.1
MOST_BLUEPRINTS = 6


def default_effort(board: Board) -> int:
    """Rollouts that take about a second. It depends on the board alone, never on the clock, so advice repeats."""
    active = int(board.memory["board"]["members"][L.ACTORS])
    budget = (
        330_000 / (20 + active / 3) if board.catalog.model == "simple" else 50_000 / (20 + active + active**2 / 400)
    )
    return max(200, int(budget))


@dataclass(frozen=True)
class Step:
    """A candidate for the move, with the maps that value it."""

    action: Literal["place", "blueprint", "reroll", "skip"]
    prospect: Prospect | None = None
    plan: Plan | None = None


@dataclass(frozen=True)
class Judgement:
    choice: Choice
    chance: float
    too_close: bool
    outclassed: bool = False  # it clears clearly less often, so its income is no measure of it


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


@dataclass(eq=False)
class Runner:
    """A candidate move and the rollouts played after it. Row n of every runner saw the same draws."""

    step: Step
    after: Step | None = None  # a blueprint that goes first
    results: FloatRows = field(default_factory=lambda: np.empty((0, 4)))

    @property
    def cleared(self) -> Floats:
        cleared: Floats = np.isfinite(self.results[:, CLEAR_WEEK]).astype(float)
        return cleared

    @property
    def chance(self) -> float:
        return float(self.cleared.mean())


class Search:
    def __init__(
        self,
        board: Board,
        seen: Iterable[int | str],
        strategy: Strategy,
        effort_factor: int,
        cancelled: Callable[[], bool],
    ) -> None:
        self.board, self.seen, self.strategy, self.cancelled = board, seen, strategy, cancelled
        self.milestone = board.state.milestone
        self.needed = self.milestone.target - self.milestone.score
        effort = (strategy.effort or default_effort(board)) * effort_factor
        self.effort = effort * min(1.0, TYPICAL_WEEKS / board.weeks)
        self._most_ms = inf if strategy.effort or board.catalog.model == "simple" else ROLLOUTS_MS * effort_factor
        self._batch, self._notes = 1, np.zeros(1, NOTES)[0]
        self.played = 0
        self.safe = False

    def run(
        self, prospects: list[Prospect], first: Step, by_mean: bool, unrated: list[str], removal: int | None = None
    ) -> Verdict | None:
        """Improves on the first advice, or returns None if cancelled. `removal` is a tile to try clearing first."""
        self._note_the_rate()
        held = sorted((p for p in prospects if p.source == "blueprint"), key=lambda p: -p.best.gain.value)
        self.prospects = [p for p in prospects if p not in held[MOST_BLUEPRINTS:]]
        with self.board.roughly(), suppress(Cancelled):
            self.deck = Deck(self.board, self.prospects, self.seen, self.strategy.seed, self.cancelled)
            slow = self.deck.try_ms > SLOWEST_TRY_MS
            with _effort.sketching(self.board, slow), self._watched() if slow else nullcontext():
                return self._decide(self.prospects, first, by_mean, unrated, removal)
        return None

    @contextmanager
    def _watched(self) -> Iterator[None]:
        """Where one rollout takes too long to wait for, a second thread tells it that it is no longer wanted."""
        over = threading.Event()

        def watch() -> None:
            while not over.wait(BATCH_SHARE):
                self._notes["abandoned"] |= self.cancelled()

        threading.Thread(target=watch, name="combotui-watch", daemon=True).start()
        try:
            yield
        finally:
            over.set()

    def _note_the_rate(self) -> None:
        if self.board.catalog.model == "simple":
            self.board.memory["run"]["rate"] = self.board.survey().week

    def _measure(self, plain: Runner) -> None:
        """Plays the first rollouts, and fits the effort and the batches to the work that they took."""
        start = _effort.work_done(self.board)
        self._play(plain, FIRST_ROLLOUTS)
        each_ms = max(1e-3, (_effort.work_done(self.board) - start) / FIRST_ROLLOUTS)
        self.effort = min(self.effort, self._most_ms / each_ms)
        self._batch = min(BATCH, max(1, int(1000 * BATCH_SHARE / each_ms)))
        self._play(plain, min(64, max(int(self.effort) // 16, 8 if self.effort >= 64 else 4)))

    def _decide(
        self, prospects: list[Prospect], first: Step, by_mean: bool, unrated: list[str], removal: int | None
    ) -> Verdict:
        deck = self.deck
        self._job = Job(
            deck.actions,
            deck.weights,
            deck.opening,
            deck.tops,
            deck.reroll_thresholds(self.strategy.reroll != "never"),
            first_moves=np.empty((0, 0), np.int64),
            seed=abs(self.strategy.seed) % 2**31 * 2**31,
            hand=np.empty(deck.hand_size, np.int64),
            clocks=np.empty(len(deck.weights)),
            heat=np.zeros(len(self.board.all_tiles)),
            notes=self._notes,
        )
        self._job.notes["may_skip"] = may_skip = self.board.state.may_skip
        cards = [p for p in prospects if p.source == "offer" and not p.best.harmful]
        cards = cards or [p for p in prospects if p.source == "offer" and not may_skip]
        blueprints = [p for p in prospects if p.source == "blueprint" and not p.best.harmful]
        best_card = max(cards, key=lambda p: (p.best.gain.value, p.best.gain.weekly), default=None)
        plain = Runner(Step("place", best_card, best_card.best) if best_card else Step("skip"))
        self._measure(plain)
        self._set_scales(plain)

        best, finalists, blueprint = plain, list[Runner](), None
        if blueprints:
            runners = [plain, *self._candidates(blueprints, "blueprint")]
            best, finalists = self._race(runners, self._matching(runners, first) or plain, 0.6 * self.effort)
            blueprint = best if best is not plain else None
        if blueprint:
            # The card's tile is chosen once the blueprint is down, so here only the card is raced.
            runners = [Runner(Step("place", p), blueprint.step) for p in cards] or [
                Runner(Step("skip"), blueprint.step)
            ]
            plain = next((runner for runner in runners if runner.step.prospect is best_card), runners[0])
        else:
            runners = [plain, *(r for r in self._candidates(cards, "place") if r.step != plain.step)]
        best, card_finalists = self._race(runners, plain, (0.3 if blueprints else 0.9) * self.effort)
        best, reason = self._weigh_reroll(best, plain, by_mean, unrated)
        if reason is None and self.safe and best.step.action != "reroll":
            # Safety was judged early, on few rollouts; the chance on screen comes from all of them.
            sure = "the milestone looks safe, so this is the best lasting income"
            reason = sure if best.chance >= SAFE else "clearing is likely, so lasting income counts too"
        if reason is None and blueprints and not blueprint and first.action == "blueprint":
            reason = "the blueprint does more if held for now"

        judged = self._judge(card_finalists, best)
        judged |= self._judge([r for r in finalists if r.step.action == "blueprint"], blueprint or best)
        step, then = (blueprint.step, best.step) if blueprint else (best.step, None)
        forecast = self._forecast(best)
        weighed = {} if removal is None or best.chance >= SAFE else self._weigh_removal(removal, best)
        overrules = best.step.action == "reroll" and not by_mean and not unrated
        return Verdict(step, then, reason, judged, forecast, self._odds(cards), weighed, overrules)

    def _weigh_removal(self, tile: int, best: Runner) -> dict[str, object]:
        """Plays the same move over the same draws, with a building taken down first."""
        board, runner = self.board, Runner(best.step, best.after)
        with board.trial():
            board.seed(self.strategy.seed)
            board.act("remove", tile)
            self._note_the_rate()
            self._play(runner, len(best.results))
        gains = runner.cleared - best.cleared
        beyond_noise = gains.mean() >= max(WORTH_A_CARD, 2 * gains.std() / np.sqrt(len(gains)))
        return {"chance": runner.chance, "advised": bool(beyond_noise)}

    def _check_wanted(self) -> None:
        if self._notes["abandoned"] or self.cancelled():
            raise Cancelled

    @staticmethod
    def _matching(runners: list[Runner], step: Step) -> Runner | None:
        return next((runner for runner in runners if runner.step == step), None)

    def _candidates(self, prospects: list[Prospect], action: Literal["place", "blueprint"]) -> list[Runner]:
        """Each card's best plan, and more of its tiles the better it is and the more rollouts there are to spend."""
        runners = []
        top = max((p.best.gain.value for p in prospects), default=0)
        for prospect in prospects:
            share = 1.0 if top <= 0 or self.safe else max(0.25, prospect.best.gain.value / top)
            count = int(share * min(32, self.effort / 50 / len(prospects)) / prospect.card.copies**0.5)
            tiles = prospect.shortlist(count // 2) + prospect.shortlist(count // 2 + count % 2, apart=4)
            tiles += prospect.by_income(count // 2) if not self.milestone.last else []
            plans = [prospect.best]
            for tile in dict.fromkeys(tiles):
                self._check_wanted()
                plans.append(prospect.plan_from(tile))
            distinct = {plan.tiles: plan for plan in reversed(plans) if plan is plans[0] or not plan.harmful}
            runners += [Runner(Step(action, prospect, plan)) for plan in reversed(distinct.values())]
        return runners

    def _first_moves(self, runner: Runner) -> L.IntRows:
        steps = [step for step in (runner.after, runner.step) if step]
        moves = np.full((len(steps), TILES + MAX_COPIES), L.NONE, np.int64)
        for move, step in zip(moves, steps, strict=True):
            move[KIND], move[ROW] = CODES[step.action], self.prospects.index(step.prospect) if step.prospect else L.NONE
            if step.plan:
                move[TILES:][: len(step.plan.tiles)] = step.plan.tiles
        return moves

    def _play(self, runner: Runner, total: int) -> None:
        """Brings a runner up to so many rollouts, in batches short enough to cancel between."""
        job, done = self._job._replace(first_moves=self._first_moves(runner)), len(runner.results)
        results = np.concatenate([runner.results, np.empty((max(0, total - done), 4))])
        for first in range(done, total, self._batch):
            batch = results[first : min(total, first + self._batch)]
            play_rollouts(self.board.world, job, first, batch)
            self._check_wanted()
            self.played += len(batch)
        runner.results = results

    def _set_scales(self, plain: Runner) -> None:
        scores = plain.results[:, SCORE]
        self.safe = plain.chance >= SAFE and not self.milestone.last
        self.blur = max(1.0, min(0.2 * float(scores.std()), 0.05 * abs(self.needed)))
        self.points_scale = max(1.0, abs(float(scores.mean())))
        self._usual_income = float(self._income(plain).mean())
        # The mean alone can be near zero, and would then make any income look vast.
        self.income_scale = max(1.0, abs(self._usual_income), float(self.deck.draws[1].mean()))

    def _income(self, runner: Runner) -> Floats:
        results = runner.results
        income: Floats = results[:, LASTING] + self.deck.reroll_income * results[:, REROLLS_LEFT]
        return income

    def _utility(self, runner: Runner) -> Floats:
        """Clearing comes first. It is blurred a little, so that a near miss teaches more than a plain zero."""
        scores = runner.results[:, SCORE]
        clearing = 0.5 + 0.5 * np.tanh((scores - self.needed) / self.blur / 2)
        utility: Floats = clearing + POINTS_WEIGHT * scores / self.points_scale
        if self.safe:
            return SAFETY_WEIGHT * clearing + np.tanh((self._income(runner) - self._usual_income) / self.income_scale)
        return utility

    @staticmethod
    def _clears_less(runner: Runner, other: Runner) -> bool:
        """Whether it clears clearly less often over the same rollouts. No income or score makes up for that."""
        shared = min(len(runner.results), len(other.results))
        losses = other.cleared[:shared] - runner.cleared[:shared]
        return bool(losses.mean() > max(WORTH_A_CARD, losses.std() / np.sqrt(shared)))

    def _lead(self, runner: Runner, other: Runner) -> tuple[float, float]:
        """How far a runner is ahead of another over the same rollouts, and the standard error of that."""
        shared = min(len(runner.results), len(other.results))
        differences = self._utility(runner)[:shared] - self._utility(other)[:shared]
        return float(differences.mean()), float(differences.std(ddof=1) / np.sqrt(shared))

    def _race(self, runners: list[Runner], favourite: Runner, budget: float) -> tuple[Runner, list[Runner]]:
        """Successive halving. The favourite and each card's leader stay in. Returns the winner and the leaders."""
        total, rounds = 0, min(ROUNDS, max(1, int(budget / 2 / len(runners))))
        for _ in range(rounds):
            total += max(2, int(budget / rounds / len(runners)))
            for runner in runners:
                self._play(runner, total)
            order = sorted(runners, key=lambda r: (self._clears_less(r, favourite), -self._utility(r)[:total].mean()))
            leaders = {runner.step.prospect: runner for runner in reversed(order)}
            kept = {*order[: max(2, len(order) * 2 // 5)], *leaders.values(), favourite}
            runners = [runner for runner in order if runner in kept]
        lead, error = self._lead(runners[0], favourite)
        winner = runners[0] if lead > error + 1e-9 else favourite
        return winner, list((leaders | {winner.step.prospect: winner}).values())

    def _weigh_reroll(
        self, best: Runner, plain: Runner, by_mean: bool, unrated: list[str]
    ) -> tuple[Runner, str | None]:
        """The running mean's verdict stands, unless the odds are in use and say otherwise beyond the noise."""
        state = self.board.state
        if not state.rerolls or not state.offers or self.strategy.reroll == "never":
            return best, None
        reroll = Runner(Step("reroll"), best.after)
        self._play(reroll, len(plain.results))
        # A fresh draw is played by the rollouts' quick rule, so it is compared with this draw played by that rule.
        lead, error = self._lead(reroll, plain)
        known = self.strategy.reroll == "odds" and bool(state.pool)
        if known and self._clears_less(reroll, best):
            return best, "the mean says reroll, but this draw clears more often" if by_mean else None
        if unrated:
            # Rollouts cannot see what such a card is for, so only saving the milestone is reason to give it up.
            saves = known and not self.safe and lead > 2 * error and reroll.chance >= plain.chance + WORTH_A_CARD
            return (reroll, f"gives up {unrated[0]}, for a better chance of clearing") if saves else (best, None)
        if known and by_mean and lead < -error - 1e-9:
            return best, "the mean says reroll, but the rollouts do better keeping this draw"
        if known and not by_mean and lead > error + 1e-9:
            return reroll, "the rollouts do better with a new draw"
        return reroll if by_mean else best, None

    def _judge(self, leaders: list[Runner], best: Runner) -> dict[Prospect, Judgement]:
        judged = {}
        for runner in leaders:
            if prospect := runner.step.prospect:
                plan = runner.step.plan or prospect.best
                lead, error = self._lead(runner, best)
                points = self._income(runner) * TYPICAL_WEEKS if self.safe else runner.results[:, SCORE]
                close = runner is not best and abs(lead) <= 2 * error
                outclassed = self.safe and self._clears_less(runner, best)
                judged[prospect] = Judgement(Choice(plan, float(points.mean())), runner.chance, close, outclassed)
        return judged

    def _forecast(self, best: Runner) -> dict[str, object]:
        low, median, high = self.milestone.score + np.percentile(best.results[:, SCORE], [10, 50, 90])
        weeks = best.results[:, CLEAR_WEEK]
        return {
            "chance": best.chance,
            "low": round(float(low)),
            "median": round(float(median)),
            "high": round(float(high)),
            "clear_week": int(np.median(weeks[np.isfinite(weeks)])) if best.chance else None,
            "aim": "lasting income" if self.safe else "clear",
            "rollouts": self.played,
        }

    def _odds(self, cards: list[Prospect]) -> dict[str, object]:
        if not self.board.state.offers:
            return {}
        margins = self.deck.draws[2] - max((p.draw_value for p in cards), default=0.0)
        better = margins[margins > 1e-6]
        return {
            "odds_better": len(better) / len(margins),
            "gain_if_better": float(better.mean()) if len(better) else 0.0,
        }
