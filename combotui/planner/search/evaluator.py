"""What every candidate of one search plays: the rollouts after its actions, and their worth."""

from dataclasses import dataclass
from math import inf

import numpy as np

from combotui.catalog.pool import reweighed
from combotui.engine.rollout.job import NOTES, RESULT, Job, Results
from combotui.engine.world import layout as L
from combotui.formats.value import shipped_value
from combotui.game.action import Action, OptionKey
from combotui.game.cards import steps
from combotui.game.figures import ONE_OFF_WEEKS
from combotui.planner.search.candidate import Candidate
from combotui.planner.search.deck import Best, Deck
from combotui.planner.search.workers import Batch, WorkerPool, trade
from combotui.planner.strategy import Strategy
from combotui.planner.value import Setting, appraise, setting_of

# In a last milestone, a gain of 4% in points counts as much as one point of chance.
POINTS_WEIGHT = 0.25
# What a miss by nothing counts for, so that a near miss teaches more than a plain zero.
NEAR_MISS = 0.15
BATCH_MS = 4  # of work
FIRST_ROLLOUTS = 2
# Where a rollout takes more work than this, its tiles are only sketched.
SLOWEST_FULL_MS = 8.0
# These may change the rules or the pool, which a kernel cannot, so they are played before the rollouts start.
_TRADES = "buy", "sell", "sell-consumable", "dismiss"


@dataclass
class _Entry:
    job: Job
    trades: tuple[Action, ...]
    setting: Setting


def _by_weeks_left(by_week: L.Floats) -> L.Floats:
    return np.pad(by_week[::-1].cumsum(), (1, L.MAX_WEEKS - len(by_week)))


class Evaluator:
    def __init__(self, deck: Deck, workers: WorkerPool, strategy: Strategy) -> None:
        self.deck, self.board, self._workers = deck, deck.board, workers
        state, survey = self.board.state, self.board.survey()
        self.needed = state.milestone.target - state.milestone.score
        self.setting = self._with_draws(setting_of(state)._replace(income=survey.week), deck.draws)
        self.looks_beyond = strategy.values_the_run and len(self.setting.targets) > 0
        self.knows_the_run = self.setting.known and (self.looks_beyond or not self.setting.to_win)
        self.added_to_cards: dict[OptionKey, float] = {}  # by a purchase, to the best card of each later draw
        self.played, self.each_ms, self._points_scale, self._blur = 0, inf, 1.0, 1.0
        self._entries: dict[tuple[Action, ...], _Entry] = {}
        notes = np.zeros(1, NOTES)[0]
        notes["opening_weeks"], notes["standing"] = self.board.weeks, _by_weeks_left(survey.by_week)
        notes["plays_on"] = self.setting.plays_on or not self.looks_beyond
        notes["looks_beyond"], notes["may_skip"] = self.looks_beyond, state.may_skip
        notes["card"], notes["reroll_gain"] = self.setting.card, self.setting.reroll_gain
        self.job = Job(
            *(deck.actions, deck.weights, deck.opening, deck.incomes, deck.tops, deck.blueprint_rows, deck.item_rows),
            to_come=deck.to_come,
            reroll_thresholds=deck.reroll_thresholds(strategy.reroll != "never"),
            first_moves=np.empty(0, L.STEP),
            seed=abs(strategy.seed) % 2**31 * 2**31,
            hand=np.empty(deck.hand_size, np.int64),
            clocks=np.empty(len(deck.weights)),
            heat=np.zeros(len(self.board.all_tiles)),
            notes=notes,
        )

    @staticmethod
    def _with_draws(setting: Setting, draws: Best) -> Setting:
        weekly, mean = draws.weekly, float(draws.weekly.mean())
        one_off = ONE_OFF_WEEKS * max(0.0, float(draws.draw_value.mean()) - mean)
        return setting._replace(card=mean, one_off=one_off, reroll_gain=float(np.maximum(weekly, mean).mean()) - mean)

    def _steps(self, action: Action) -> L.Steps:
        """A consumable's first tile of two is in its card already."""
        spots = action.tiles[-1:] if action.kind == "use" else action.tiles
        return steps(action.kind, [self.board.tile(spot) for spot in spots], slot=action.index)

    def _after_trades(self, entry: _Entry) -> None:
        """Works out what the trades make of the draws to come, and of what the board pays."""
        board, deck, state = self.board, self.deck, self.board.state
        run_rules = board.run["run_rules"].copy()
        with board.trial():
            trade(board, entry.trades, entry.job.seed)
            pool = reweighed(board.catalog, state, state.changed(**board.inventory.changes()))
            more_cards, more_weeks = (board.run["run_rules"] - run_rules)[[L.MORE_CARDS, L.MORE_WEEKS]]
            notes = np.array([entry.job.notes])[0]
            notes["standing"] = _by_weeks_left(board.survey().by_week) if state.between_weeks else notes["standing"]
        weights, cards = (
            deck.weights_of(pool) if pool else deck.weights.copy(),
            max(1, deck.hand_size + int(more_cards)),
        )
        entry.setting = entry.setting._replace(weeks=(entry.setting.weeks + more_weeks).clip(1, L.MAX_WEEKS))
        for dismissal in (action for action in entry.trades if action.kind == "dismiss"):
            if (row := deck.pool_rows.get(dismissal.tag or 0)) is not None:
                weights[row] = 0.0
            entry.setting = self._with_draws(entry.setting, deck.sample_draws(weights, cards))
        entry.job = entry.job._replace(weights=weights, hand=np.empty(cards, np.int64), notes=notes)

    def _entry(self, candidate: Candidate) -> _Entry:
        if (line := candidate.actions) not in self._entries:
            job = self.job._replace(first_moves=np.concatenate([self._steps(a) for a in line if a.kind not in _TRADES]))
            added = sum(self.added_to_cards.get(action.option, 0.0) for action in line)
            trades = tuple(action for action in line if action.kind in _TRADES)
            self._entries[line] = _Entry(job, trades, self.setting._replace(card=self.setting.card + added))
            if trades:
                self._after_trades(self._entries[line])
        return self._entries[line]

    def _batches(self, job: Job, entry: _Entry, first: int, results: Results) -> list[Batch]:
        size = max(1, int(BATCH_MS * (1 + 2 * bool(entry.trades)) / self.each_ms))
        return [Batch(job, entry.trades, first + n, results[n : n + size]) for n in range(0, len(results), size)]

    def measure(self, candidate: Candidate) -> None:
        """Plays a few rollouts to learn how much work one takes, and sets how much of a value they work out."""
        entry = self._entry(candidate)
        for self._workers.sketching in False, True:
            batch = Batch(entry.job, entry.trades, 0, np.zeros(FIRST_ROLLOUTS, RESULT))
            self.each_ms = max(1e-3, self._workers.play([batch]) / FIRST_ROLLOUTS)
            if self.each_ms <= SLOWEST_FULL_MS:
                break

    def play(self, candidates: list[Candidate], total: int) -> None:
        """Brings each up to so many rollouts. The first that are ever played set the scale of points."""
        added = {r: np.zeros(total - len(r.results), RESULT) for r in candidates if len(r.results) < total}
        entries = {candidate: self._entry(candidate) for candidate in added}
        batches = [self._batches(e.job, e, len(r.results), added[r]) for r, e in entries.items()]
        self._workers.play([batch for group in batches for batch in group])
        for candidate, results in added.items():
            if not self.played:
                self._points_scale = max(1.0, abs(float(results["score"].mean())))
                self._blur = max(1.0, min(0.2 * float(results["score"].std()), 0.05 * abs(self.needed)))
            wins, worths = self.judge(results, entries[candidate].setting)
            candidate.results = np.concatenate([candidate.results, results])
            candidate.wins, candidate.worths = np.append(candidate.wins, wins), np.append(candidate.worths, worths)
            self.played += len(results)

    def scores_playing_on(self, candidate: Candidate, count: int) -> L.Floats:
        """Over all the weeks left, whenever the target is met."""
        entry = self._entry(candidate)
        if entry.job.notes["plays_on"]:
            return np.array(candidate.results["score"])
        notes, results = np.array([entry.job.notes])[0], np.zeros(count, RESULT)
        notes["plays_on"], notes["looks_beyond"] = True, False
        self._workers.play(self._batches(entry.job._replace(notes=notes), entry, 0, results))
        self.played += count
        return results["score"]

    def judge(self, results: Results, setting: Setting) -> tuple[L.Floats, L.Floats]:
        """Each rollout's chance of winning the run, and its worth."""
        survived, scores = results["survived"], results["score"]
        if not self.looks_beyond:
            clearing = 0.5 + 0.5 * np.tanh((scores - self.needed) / self._blur / 2)
            saved = survived * (scores < self.needed)  # by an extra week
            return survived, np.maximum(clearing, saved) + POINTS_WEIGHT * scores / self._points_scale
        wins, worths = appraise(shipped_value(), setting, results)
        share = np.clip(scores / max(self.needed, 1e-9), 0, 1)
        return survived * wins, worths * np.maximum(survived, NEAR_MISS * (0.9 * share**16 + 0.1 * share))
