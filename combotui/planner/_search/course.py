"""What every runner of one search plays: the rollouts after its steps, and their worth."""

from dataclasses import dataclass
from math import inf

import numpy as np

from combotui.formats._value import shipped_value
from combotui.formats.base import MAX_COPIES
from combotui.game._kernels import layout as L
from combotui.game._pool import reweighed
from combotui.game._simulation.actions import CODES, START
from combotui.planner._search.crew import Batch, Crew
from combotui.planner._search.deck import Deck
from combotui.planner._search.job import COLUMNS, KIND, NOTES, ROW, SCORE, SURVIVED, TILES, Job
from combotui.planner._search.runner import Runner, Step
from combotui.planner._value import FEATURES, Setting, appraise, setting_of
from combotui.planner.draws import ONE_OFF_WEEKS
from combotui.planner.strategy import Strategy

# In a last milestone, a gain of 4% in points counts as much as one point of chance.
POINTS_WEIGHT = 0.25
# What a miss by nothing counts for, so that a near miss teaches more than a plain zero.
NEAR_MISS = 0.15
BATCH_MS = 4  # of work
FIRST_ROLLOUTS = 2
# Where a rollout takes more work than this, its tiles are only sketched.
SLOWEST_FULL_MS = 8.0
_DEALINGS = "buy", "sell", "sell-consumable", "dismiss"


@dataclass
class _Entry:
    job: Job
    dealings: tuple[tuple[str, int], ...]
    setting: Setting


def _by_weeks_left(by_week: L.Floats) -> L.Floats:
    return np.pad(by_week[::-1].cumsum(), (1, L.MAX_WEEKS - len(by_week)))


class Course:
    def __init__(self, deck: Deck, rows: dict[object, int], crew: Crew, strategy: Strategy) -> None:
        """`rows` has the deck's row for each `Step.option` that is a card or a consumable."""
        self.deck, self.board, self._rows, self._crew = deck, deck.board, rows, crew
        state, survey = self.board.state, self.board.survey()
        self.needed = state.milestone.target - state.milestone.score
        self.setting = self._with_draws(setting_of(state)._replace(income=survey.week), deck.draws)
        self.looks_beyond = strategy.values_the_run and len(self.setting.targets) > 0
        self.knows_the_run = self.setting.known and (self.looks_beyond or not self.setting.to_win)
        self.added_to_cards: dict[object, float] = {}  # by a purchase, to the best card of each later draw
        self.played, self.each_ms, self._points_scale, self._blur = 0, inf, 1.0, 1.0
        self._entries: dict[tuple[Step, ...], _Entry] = {}
        notes = np.zeros(1, NOTES)[0]
        notes["opening_weeks"], notes["standing"] = self.board.weeks, _by_weeks_left(survey.by_week)
        notes["next_weeks"] = self.setting.weeks[0] if self.looks_beyond else 0
        notes["plays_on"] = self.setting.plays_on or not self.looks_beyond
        notes["extra_weeks"], notes["may_skip"] = state.milestone.extra_weeks or 0, state.may_skip
        notes["card"], notes["reroll_gain"] = self.setting.card, self.setting.reroll_gain
        self.job = Job(
            *(deck.actions, deck.weights, deck.opening, deck.incomes, deck.tops, deck.blueprint_rows, deck.item_rows),
            to_come=deck.to_come,
            reroll_thresholds=deck.reroll_thresholds(strategy.reroll != "never"),
            first_moves=np.empty((0, 0), np.int64),
            seed=abs(strategy.seed) % 2**31 * 2**31,
            hand=np.empty(deck.hand_size, np.int64),
            clocks=np.empty(len(deck.weights)),
            heat=np.zeros(len(self.board.all_tiles)),
            notes=notes,
        )

    @staticmethod
    def _with_draws(setting: Setting, draws: L.FloatRows) -> Setting:
        weekly, mean = draws[1], float(draws[1].mean())
        one_off = ONE_OFF_WEEKS * max(0.0, float(draws[2].mean()) - mean)
        return setting._replace(card=mean, one_off=one_off, reroll_gain=float(np.maximum(weekly, mean).mean()) - mean)

    def _first_moves(self, steps: list[Step]) -> L.IntRows:
        moves = np.full((len(steps), TILES + MAX_COPIES), L.NONE, np.int64)
        for move, step in zip(moves, steps, strict=True):
            move[KIND] = START if step.action == "leave" else CODES[step.action]
            move[ROW] = self._rows.get(step.option, L.NONE)
            tiles = step.plan.tiles if step.plan else () if step.tile is None else (step.tile,)
            move[TILES:][: len(tiles)] = tiles
        return moves

    def _after_dealings(self, entry: _Entry) -> None:
        """Works out what the dealings make of the draws to come, and of what the board pays."""
        board, deck, state = self.board, self.deck, self.board.state
        laws = board.memory["run"]["laws"].copy()
        with board.trial():
            for action, slot in entry.dealings:
                board.seed(entry.job.seed)
                board.act(action, slot=slot)
            pool = reweighed(board.catalog, state, state.changed(**board.inventory.changes()))
            more_cards, more_weeks = (board.memory["run"]["laws"] - laws)[[L.MORE_CARDS, L.MORE_WEEKS]]
            notes = np.array([entry.job.notes])[0]
            notes["standing"] = _by_weeks_left(board.survey().by_week) if state.shopping else notes["standing"]
        weights, cards = (
            deck.weights_of(pool) if pool else deck.weights.copy(),
            max(1, deck.hand_size + int(more_cards)),
        )
        entry.setting = entry.setting._replace(weeks=(entry.setting.weeks + more_weeks).clip(1, L.MAX_WEEKS))
        notes["next_weeks"] = entry.setting.weeks[0] if self.looks_beyond else 0
        for slot in (slot for action, slot in entry.dealings if action == "dismiss"):
            if (row := deck.pool_rows.get(board.catalog.key(state.offers[slot].tag))) is not None:
                weights[row] = 0.0
            entry.setting = self._with_draws(entry.setting, deck.sample_draws(weights, cards))
        entry.job = entry.job._replace(weights=weights, hand=np.empty(cards, np.int64), notes=notes)

    def _entry(self, runner: Runner) -> _Entry:
        if runner.steps not in self._entries:
            dealings = tuple((s.action, s.index) for s in runner.steps if s.action in _DEALINGS and s.index is not None)
            job = self.job._replace(
                first_moves=self._first_moves([s for s in runner.steps if s.action not in _DEALINGS])
            )
            added = sum(self.added_to_cards.get(step.option, 0.0) for step in runner.steps)
            self._entries[runner.steps] = entry = _Entry(
                job, dealings, self.setting._replace(card=self.setting.card + added)
            )
            if dealings:
                self._after_dealings(entry)
        return self._entries[runner.steps]

    def _batches(self, job: Job, entry: _Entry, first: int, results: L.FloatRows) -> list[Batch]:
        size = max(1, int(BATCH_MS * (1 + 2 * bool(entry.dealings)) / self.each_ms))
        return [Batch(job, entry.dealings, first + n, results[n : n + size]) for n in range(0, len(results), size)]

    def measure(self, runner: Runner) -> None:
        """Plays a few rollouts to learn how much work one takes, and sets how much of a value they work out."""
        entry = self._entry(runner)
        for self._crew.sketching in False, True:
            batch = Batch(entry.job, entry.dealings, 0, np.zeros((FIRST_ROLLOUTS, COLUMNS)))
            self.each_ms = max(1e-3, self._crew.play([batch]) / FIRST_ROLLOUTS)
            if self.each_ms <= SLOWEST_FULL_MS:
                break

    def play(self, runners: list[Runner], total: int) -> None:
        """Brings each up to so many rollouts. The first that are ever played set the scale of points."""
        added = {r: np.zeros((total - len(r.results), COLUMNS)) for r in runners if len(r.results) < total}
        entries = {runner: self._entry(runner) for runner in added}
        batches = [self._batches(e.job, e, len(r.results), added[r]) for r, e in entries.items()]
        self._crew.play([batch for group in batches for batch in group])
        for runner, results in added.items():
            if not self.played:
                self._points_scale = max(1.0, abs(float(results[:, SCORE].mean())))
                self._blur = max(1.0, min(0.2 * float(results[:, SCORE].std()), 0.05 * abs(self.needed)))
            wins, worths = self.judge(results, entries[runner].setting)
            runner.results = np.concatenate([runner.results, results])
            runner.wins, runner.worths = np.append(runner.wins, wins), np.append(runner.worths, worths)
            self.played += len(results)

    def scores_playing_on(self, runner: Runner, count: int) -> L.Floats:
        """Over all the weeks left, whenever the target is met."""
        entry = self._entry(runner)
        if entry.job.notes["plays_on"]:
            return runner.results[:, SCORE]
        notes, results = np.array([entry.job.notes])[0], np.zeros((count, COLUMNS))
        notes["plays_on"], notes["next_weeks"] = True, 0
        self._crew.play(self._batches(entry.job._replace(notes=notes), entry, 0, results))
        self.played += count
        return results[:, SCORE]

    def judge(self, results: L.FloatRows, setting: Setting) -> tuple[L.Floats, L.Floats]:
        """Each rollout's chance of winning the run, and its worth."""
        survived, scores = results[:, SURVIVED], results[:, SCORE]
        if not self.looks_beyond:
            clearing = 0.5 + 0.5 * np.tanh((scores - self.needed) / self._blur / 2)
            saved = survived * (scores < self.needed)  # by an extra week
            return survived, np.maximum(clearing, saved) + POINTS_WEIGHT * scores / self._points_scale
        wins, worths = appraise(shipped_value(), setting, results[:, :FEATURES])
        share = np.clip(scores / max(self.needed, 1e-9), 0, 1)
        return survived * wins, worths * np.maximum(survived, NEAR_MISS * (0.9 * share**16 + 0.1 * share))
