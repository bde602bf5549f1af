"""What every candidate of one search plays: the rollouts after its actions, and their worth."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from combotui.catalog.pool import reweighed
from combotui.engine.rollout.job import NOTES, RESULT, Job, Results
from combotui.engine.world import layout as L
from combotui.formats.ladder import shipped_ladder
from combotui.game.action import Action, OptionKey, chosen_guilds
from combotui.game.draft import with_guilds
from combotui.planner.features import BOARD_INCOMES, Setting
from combotui.planner.search.candidate import Candidate
from combotui.planner.search.deck import Best, Deck
from combotui.planner.search.lines import Line, steps_of, trade, trades_of
from combotui.planner.search.workers import Batch, Care, WorkerPool
from combotui.planner.strategy import Strategy
from combotui.planner.value import appraise, likely_scores, overlooked

# In a last milestone, a gain of 4% in points counts as much as one point of chance.
POINTS_WEIGHT = 0.25
# What a miss by nothing counts for, so that a near miss teaches more than a plain zero.
NEAR_MISS = 0.15
BATCH_MS = 4  # of work
FIRST_ROLLOUTS = 4
# The work that a careful rollout may take: in any case, and where it scores more by that share.
CHEAP_MS, SLOWEST_MS, CARE_PAYS = 0.25, 6.0, 0.05
FEWEST_IDLE_WEEKS = 2  # where even a hasty rollout is slower than that


@dataclass
class _Entry:
    job: Job
    trades: tuple[Action, ...]
    setting: Setting
    unseen_income: float  # a week, that its purchases lead to


class _Share(NamedTuple):
    """The rollouts that one line plays."""

    entry: _Entry
    numbers: range
    results: Results


def joined(*results: Results) -> Results:
    """As bytes, or NumPy compares the records' fields for each pair."""
    return np.concatenate([some.view(np.uint8) for some in results]).view(RESULT)


def with_more_income(results: Results, weekly: float) -> Results:
    results = results.copy() if weekly else results
    for name in BOARD_INCOMES if weekly else ():
        results[name] += weekly
    return results


def _by_weeks_left(by_week: L.Floats) -> L.Floats:
    return np.pad(by_week[::-1].cumsum(), (1, L.MAX_WEEKS - len(by_week)))


class Evaluator:
    def __init__(self, deck: Deck, workers: WorkerPool, strategy: Strategy, setting: Setting) -> None:
        self.deck, self.board, self._workers = deck, deck.board, workers
        state, survey = self.board.state, self.board.survey()
        self.needed = state.milestone.target - state.milestone.score
        setting = setting._replace(income=survey.week)
        self.setting, self._value = self._with_draws(setting, deck.weights, deck.draws), strategy.value
        self.looks_beyond = self._value is not None and len(self.setting.targets) > 0
        self.knows_the_run = self.setting.known and (self.looks_beyond or not self.setting.to_win)
        self.added_to_cards: dict[OptionKey, float] = {}  # by a purchase, to the best card of each later draw
        self.unseen_income: dict[OptionKey, float] = {}
        self.played, self.each_ms, self._points_scale, self._blur = 0, inf, 1.0, 1.0
        self._entries: dict[tuple[Action, ...], _Entry] = {}
        notes = np.zeros(1, NOTES)[0]
        notes["opening_weeks"], notes["standing"] = self.board.weeks, _by_weeks_left(survey.by_week)
        notes["plays_on"] = self.setting.plays_on or not self.looks_beyond
        notes["looks_beyond"], notes["may_skip"] = self.looks_beyond, state.may_skip
        notes["card"], notes["reroll_gain"] = self.setting.card, self.setting.reroll_gain
        notes["drawback_chance"] = shipped_ladder().ranks.drawback_chance
        if self._value:
            expected = survey.by_week.sum() + deck.to_come[min(self.board.weeks, len(deck.to_come) - 1)]
            notes["overlooked"] = overlooked(self._value, self.setting) * max(0.0, expected)
        self.job = Job(
            *(deck.actions, deck.weights, deck.opening, deck.incomes, deck.extras, deck.tops),
            plain_actions=deck.actions,
            drawbacks=deck.drawbacks,
            blueprint_rows=deck.blueprint_rows,
            item_rows=deck.item_rows,
            to_come=deck.to_come,
            reroll_thresholds=deck.reroll_thresholds(strategy.reroll != "never"),
            offered=deck.offered(),
            first_moves=np.empty(0, L.STEP),
            seed=abs(strategy.seed) % 2**31 * 2**31,
            hand=np.empty(deck.hand_size, np.int64),
            clocks=np.empty(len(deck.weights)),
            heat=np.zeros(len(self.board.all_tiles)),
            notes=notes,
        )

    def _with_draws(self, setting: Setting, weights: L.Floats, draws: Best) -> Setting:
        card, one_off = float(draws.weekly.mean()), float(draws.once.mean())
        guilds = tuple(gain / (card or 1) for gain in self.deck.by_guild(weights))
        reroll_gain = float(np.maximum(draws.weekly, card).mean()) - card
        return setting._replace(card=card, one_off=one_off, reroll_gain=reroll_gain, guilds=guilds)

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
        if guilds := chosen_guilds(state, entry.trades[0]):
            pool = with_guilds(board.catalog, state, guilds).pool
        weights = deck.weights_of(pool) if pool else deck.weights.copy()
        cards = max(1, deck.hand_size + int(more_cards))
        if guilds:
            entry.setting = self._with_draws(entry.setting, weights, deck.sample_draws(weights, cards))
        if more_weeks:
            entry.setting = entry.setting._replace(weeks=(entry.setting.weeks + more_weeks).clip(1, L.MAX_WEEKS))
        for dismissal in (action for action in entry.trades if action.kind == "dismiss"):
            if (row := deck.pool_rows.get(dismissal.tag or 0)) is not None:
                weights[row] = 0.0
            offered = entry.job.offered
            is_kept = deck.actions["card"]["kind"][offered] != board.catalog[dismissal.tag or 0].index
            entry.job = entry.job._replace(offered=offered[is_kept])
            # Only the best of a draw gains by it, whatever a guild's mean card does.
            thinned = self._with_draws(entry.setting, weights, deck.sample_draws(weights, cards))
            entry.setting = thinned._replace(guilds=entry.setting.guilds)
        entry.job = entry.job._replace(weights=weights, hand=np.empty(cards, np.int64), notes=notes)

    def _entry(self, line: Line) -> _Entry:
        if line not in self._entries:
            job = self.job._replace(first_moves=steps_of(self.board, line, self.deck.options, self.job.seed))
            gains = self.added_to_cards, self.unseen_income
            added, unseen_income = (sum(by.get(action.option, 0.0) for action in line) for by in gains)
            trades = trades_of(line)
            setting = self.setting._replace(card=self.setting.card + added) if added else self.setting
            self._entries[line] = _Entry(job, trades, setting, unseen_income)
            if trades:
                self._after_trades(self._entries[line])
        return self._entries[line]

    def unguided(self, redraws: bool, head_start: float) -> Candidate:
        """Its rollouts play this week too by themselves, on these cards or on new ones."""
        notes, line = np.array([self.job.notes])[0], (Action("start", index=len(self._entries)),)
        notes["redraws"], notes["head_start"] = redraws, head_start
        job = self.job._replace(notes=notes, offered=self.deck.offered(as_drawn=True))
        self._entries[line] = _Entry(job, (), self.setting, 0.0)
        return Candidate(line)

    def _shares(self, candidate: Candidate, first: int, results: Results) -> list[_Share]:
        """Those rollouts, from its `first` on, among its outcomes."""
        lines, first = candidate.outcomes or (candidate.actions,), candidate.first + first
        numbers, step = range(first, first + len(results)), len(lines)
        return [
            _Share(self._entry(lines[number % step]), numbers[n::step], results[n::step].copy())
            for n, number in enumerate(numbers[:step])
        ]

    def _batches(self, share: _Share, job: Job | None = None) -> list[Batch]:
        entry, numbers, results = share
        size = max(1, int(BATCH_MS * (1 + 2 * bool(entry.trades)) / self.each_ms))
        return [
            Batch(job or entry.job, entry.trades, numbers[n], numbers.step, results[n : n + size])
            for n in range(0, len(results), size)
        ]

    def measure(self, candidate: Candidate, hurried: bool) -> None:
        """Plays a few rollouts to learn how much work one takes. They are hasty unless care is cheap, or pays."""
        entry, workers = self._entry(candidate.actions), self._workers

        def sample(care: Care, count: int) -> L.Floats:
            workers.care, results = care, np.zeros(count, RESULT)
            # As one batch, since the work depends a little on what its thread's board has played before.
            self.each_ms = max(1e-3, workers.play([Batch(entry.job, entry.trades, 0, 1, results)]) / count)
            return np.array([results["score"].sum(), results["pay"].sum()])

        sample(Care(idle_weeks=FEWEST_IDLE_WEEKS), 1)
        if self.each_ms > SLOWEST_MS:
            return
        points, hasty_ms = sample(Care(), 1 if hurried else FIRST_ROLLOUTS), self.each_ms
        if not hurried and hasty_ms <= SLOWEST_MS / 3:
            careful = sample(Care(hasty=False), FIRST_ROLLOUTS)
            if self.each_ms > (SLOWEST_MS if (careful - points > CARE_PAYS * abs(careful)).any() else CHEAP_MS):
                workers.care, self.each_ms = Care(), hasty_ms

    def play(self, candidates: list[Candidate], total: int) -> None:
        """Brings each up to so many rollouts. The first that are ever played set the scale of points."""
        short = (one for one in candidates if len(one.results) < total)
        added = {one: self._shares(one, len(one.results), np.zeros(total - len(one.results), RESULT)) for one in short}
        self._workers.play([batch for shares in added.values() for share in shares for batch in self._batches(share)])
        if added and not self.played:
            first = joined(*(share.results for share in next(iter(added.values()))))
            self._points_scale = max(1.0, abs(float(first["score"].mean())))
            self._blur = max(1.0, min(0.2 * float(first["score"].std()), 0.05 * abs(self.needed)))
            self.setting = self.setting._replace(leaves=float(first["later"].mean()))
        self.played += sum(len(share.results) for shares in added.values() for share in shares)
        self._add(added)

    def centre_on(self, best: Candidate, candidates: Iterable[Candidate]) -> None:
        """Judges them all again, now that it is known how large a board the move leaves."""
        self.setting = self.setting._replace(leaves=float(best.results["later"].mean()))
        played = {one: self._shares(one, 0, one.results) for one in candidates if len(one.results)}
        for candidate in played:
            candidate.forget()
        self._add(played)

    def _add(self, added: dict[Candidate, list[_Share]]) -> None:
        judged = self._judge_all([share for shares in added.values() for share in shares])
        for candidate, shares in added.items():
            order = np.argsort(np.concatenate([share.numbers for share in shares]))
            figures = np.concatenate([judged[id(share)] for share in shares])[order]
            worths, lasting = figures[:, 0], figures[:, 1:]
            wins = self.wins_of(lasting)
            candidate.reaches = np.append(candidate.reaches, lasting.sum(axis=1))
            candidate.lasting = candidate.lasting + lasting.sum(axis=0)
            candidate.results = joined(candidate.results, joined(*(share.results for share in shares))[order])
            candidate.wins, candidate.worths = np.append(candidate.wins, wins), np.append(candidate.worths, worths)

    def wins_of(self, lasting: L.FloatRows) -> L.Floats:
        """Of each rollout's chances of lasting, the one for the run."""
        return lasting[:, min(self.setting.to_win, lasting.shape[1] - 1)]

    def _judge_all(self, shares: list[_Share]) -> dict[int, L.FloatRows]:
        """Those of one setting together, since a judgement takes as long for a few rollouts as for hundreds."""
        alike, judged = defaultdict(list), dict[int, L.FloatRows]()
        for share in shares:
            alike[id(share.entry.setting), share.entry.unseen_income].append(share)
        for group in alike.values():
            entry, ends = group[0].entry, np.cumsum([len(share.results) for share in group])
            results = joined(*(share.results for share in group))
            figures = self.judge(with_more_income(results, entry.unseen_income), entry.setting)
            judged |= dict(zip(map(id, group), np.split(figures, ends[:-1]), strict=True))
        return judged

    def scores_playing_on(self, candidate: Candidate, count: int) -> L.Floats:
        """Over all the weeks left, whenever the target is met."""
        if self.job.notes["plays_on"]:
            return np.array(candidate.results["score"])
        shares, batches = self._shares(candidate, 0, np.zeros(count, RESULT)), []
        for share in shares:
            notes = np.array([share.entry.job.notes])[0]
            notes["plays_on"], notes["looks_beyond"] = True, False
            batches += self._batches(share, share.entry.job._replace(notes=notes))
        self._workers.play(batches)
        self.played += count
        return np.concatenate([share.results["score"] for share in shares])

    def judge(self, results: Results, setting: Setting, leaves: float | None = None) -> L.FloatRows:
        """For each rollout: its worth, and then its chances of lasting through this milestone and each later one.

        `leaves` is the size of board to judge at, if not the race's.
        """
        survived, scores = results["survived"], results["score"]
        if self._value is None or not self.looks_beyond:
            clearing = 0.5 + 0.5 * np.tanh((scores - self.needed) / self._blur / 2)
            saved = survived * (scores < self.needed)  # by an extra week
            return np.column_stack(
                [np.maximum(clearing, saved) + POINTS_WEIGHT * scores / self._points_scale, survived]
            )
        setting = setting._replace(leaves=self.setting.leaves if leaves is None else leaves)
        lasting, tie_break = appraise(self._value, setting, results)
        share = np.clip(scores / max(self.needed, 1e-9), 0, 1)
        credit = np.maximum(survived, NEAR_MISS * (0.9 * share**16 + 0.1 * share))
        return np.column_stack([credit * (1 + lasting.sum(axis=1) + tie_break), survived, survived[:, None] * lasting])

    def scores_ahead(self, results: Results) -> L.FloatRows:
        return likely_scores(self._value, self.setting, results) if self._value else np.empty((3, 0))

    def worth_of_income(self, results: Results) -> float:
        """Of each point a week more, after those rollouts."""
        more = max(1.0, 0.05 * abs(float(results["steady"].mean())))
        worths = self.judge(joined(with_more_income(results, more), results), self.setting)[:, 0]
        return float(worths[: len(results)].mean() - worths[len(results) :].mean()) / more
