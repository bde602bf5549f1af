"""Paired games: two arms on identical islands and draws, and the differences with their intervals."""

import hashlib
import math
import multiprocessing
import os
import signal
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from statistics import fmean

from combotui.catalog.catalog import Catalog, ScoringModel
from combotui.engine.library import LIBRARY
from combotui.formats.effects import Table
from combotui.formats.items import ItemTable
from combotui.formats.ladder import shipped_ladder
from combotui.formats.report import Report, Side
from combotui.formats.rules import Rules
from combotui.formats.state import MAX_RANK
from combotui.game.practice.run import PracticeRun
from combotui.lab.intervals import calibration, paired, reach_check
from combotui.lab.players import Arm, Log, play_out
from combotui.lab.variety import scaled, varied_rules, varied_run
from combotui.planner.advisor import Advisor
from combotui.planner.strategy import Strategy

# Tune on the first set, and publish from the second. Move that on once its runs have been learnt from.
SEED_SETS = {"dev": 0, "fresh": 4_000_000}
# Each takes a few hundred megabytes.
USUAL_WORKERS = 16
# A single milestone is the third of a run, the first with the whole pool. `greedy` plays those before for both arms.
SINGLE_STAGE = 2
# A run is given up after a milestone of so many points, or so many moves, since such boards are slow.
MOST_POINTS, MOST_MOVES = 2e9, 1500


@dataclass(frozen=True)
class Setup:
    rules: Rules
    corrections: Table
    model: ScoringModel = "full"
    milestones: int | None = None  # of a run; with none, a game is a single milestone
    size: tuple[int, int] = (24, 16)
    item_corrections: ItemTable | None = None
    rank: int = MAX_RANK
    endless: bool = False  # those rounds follow the ninth milestone
    steeper: float = 1.0  # each target is raised by so many times the last one's factor
    varied: bool = False  # each run has points, targets, a rank and guilds of its own


@dataclass(frozen=True)
class Score:
    clears: int
    margin: float  # score over target, less 1, in the last milestone played, as a percentage
    score: float
    log: Log
    cleared: tuple[bool, ...]  # each milestone, within its own weeks
    won: bool = False
    weekly: tuple[float, ...] = ()  # the points of each milestone, over the weeks played
    given_up: bool = False
    most_milestones: float = math.inf  # that it was to be played for


class Venue:
    """One process's copy of the rules."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.catalog = self._catalog(setup.rules)
        self.opener = Advisor(self.catalog, Strategy("greedy", "never"))
        self._advisors: dict[Arm, Advisor] = {}

    def _catalog(self, rules: Rules) -> Catalog:
        return Catalog(rules, self.setup.model, self.setup.corrections, item_corrections=self.setup.item_corrections)

    def game(self, seed: int) -> PracticeRun:
        setup, catalog = self.setup, self.catalog
        ladder = shipped_ladder() if setup.endless else shipped_ladder().first(setup.milestones or SINGLE_STAGE + 1)
        ladder = scaled(ladder, lambda stage: setup.steeper**stage)
        if setup.varied:
            return varied_run(self._catalog(varied_rules(setup.rules, seed)), seed, setup.size, ladder)
        if setup.milestones:
            return PracticeRun(catalog, seed, setup.size, ladder, setup.rank)
        plain = {"can_finish": False, "start": ladder.start.model_copy(update={"extra_weeks": 0})}
        game = PracticeRun(catalog, seed, setup.size, ladder.model_copy(update=plain), setup.rank, plays_all_weeks=True)
        play_out(game, self.opener, until=lambda game: game.stage == SINGLE_STAGE and not game.state.between_weeks)
        if game.result:
            game.begin_milestone(SINGLE_STAGE)
        game.finished.clear()
        return game

    def play(self, arm: Arm, seed: int) -> Score:
        if arm not in self._advisors:
            self._advisors = {**dict(list(self._advisors.items())[-1:]), arm: arm.advisor(self.catalog)}
        game = self.game(seed)
        first = game.stage
        advisor = arm.advisor(game.catalog) if self.setup.varied else self._advisors[arm]
        log = play_out(game, advisor, arm.random, partial(self._gives_up, arm))
        goals = [state.milestone for state in game.finished]
        met = [goal.is_met for goal in goals]
        cleared = (False,) * first + tuple(ok and n not in log.overtime for n, ok in enumerate(met, first))
        margin = 100 * (goals[-1].score / goals[-1].target - 1)
        weekly = tuple(goal.score / max(1, game.weeks_played[n]) for n, goal in enumerate(goals, first))
        won = game.result == "won" or goals[-1].is_won
        points = sum(goal.score for goal in goals)
        return Score(sum(met), margin, points, log, cleared, won, weekly, not game.result, arm.most_milestones)

    def _gives_up(self, arm: Arm, game: PracticeRun) -> bool:
        points = game.finished[-1].milestone.score if game.finished else 0
        too_slow = points > MOST_POINTS or game.moves > MOST_MOVES
        return too_slow or len(game.finished) >= arm.most_milestones


_venue: Venue


def _open_venue(setup: Setup) -> None:
    global _venue
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or ctrl+c would only end one game, and the next would start
    _venue = Venue(setup)


def _play(match: tuple[Arm, int]) -> Score:
    return _venue.play(*match)


Referee = Callable[[list[tuple[Arm, int]]], Iterator[Score]]


@contextmanager
def referee(setup: Setup, workers: int | None = None) -> Iterator[Referee]:
    """Plays (arm, seed) pairs and yields their scores in order, however many workers there are."""
    workers = workers or min(os.cpu_count() or 1, USUAL_WORKERS)
    if workers == 1:
        venue = Venue(setup)
        yield lambda matches: (venue.play(*match) for match in matches)
        return
    # Compile here once, so that the workers only load the cache. Spawning is what Windows does, so all systems do it.
    LIBRARY.load()
    pool = ProcessPoolExecutor(min(workers, 61), multiprocessing.get_context("spawn"), _open_venue, (setup,))
    try:
        yield lambda matches: pool.map(_play, matches)
    finally:
        pool.shutdown(cancel_futures=True)


def _side(arm: Arm, scores: list[Score]) -> Side:
    # A run may be given up midway through a milestone.
    bands = calibration([[(chance, s.cleared[n]) for n, chance in s.log.chances if n < len(s.cleared)] for s in scores])
    rows = [(band.said, band.happened, band.decisions) for band in bands]
    error = 100 * fmean([abs(given - seen) for given, seen, _ in rows], [n for *_, n in rows]) if rows else None
    decided = [score for score in scores if score.won or not score.given_up]
    actions = sum((score.log.actions for score in scores), Counter[str]())
    return Side(
        arm=arm.name,
        illegal_moves=sum(score.log.illegal for score in scores),
        given_up=sum(score.given_up for score in scores),
        rerolls=fmean(score.log.rerolls for score in scores),
        calibration_error=error,
        calibration=tuple(rows),
        milestone_bands=tuple(bands),
        run_bands=tuple(calibration([[(chance, s.won) for _, chance in s.log.run_chances] for s in decided])),
        reach=reach_check([(score.log.reaches, None if score.given_up else score.clears) for score in scores]),
        actions={kind: count / len(scores) for kind, count in actions.most_common()},
    )


def seeds_of(seed_set: str, games: int, offset: int = 0) -> range:
    return range(SEED_SETS[seed_set] + offset, SEED_SETS[seed_set] + offset + games)


def compare(
    setup: Setup,
    a: Arm,
    b: Arm,
    games: int,
    seed_set: str = "dev",
    workers: int | None = None,
    progress: Callable[[], None] = lambda: None,
) -> Report:
    seeds, scores = seeds_of(seed_set, games), []
    with referee(setup, workers) as play:
        for score in play([(arm, seed) for seed in seeds for arm in (a, b)]):
            scores.append(score)
            progress()
    return _report(setup, a, b, seed_set, seeds, scores[::2], scores[1::2])


def _report(
    setup: Setup, a: Arm, b: Arm, seed_set: str, seeds: range, ours: list[Score], theirs: list[Score]
) -> Report:
    shared = [
        play != y.log.weeks[week]
        for x, y in zip(ours, theirs, strict=True)
        for week, play in x.log.weeks.items()
        if week in y.log.weeks
    ]
    return Report(
        version=version("combotui"),
        rules_hash=hashlib.sha256((setup.rules.model_dump_json() + repr(setup.corrections)).encode()).hexdigest()[:16],
        model=setup.model,
        mode="runs with endless rounds"
        if setup.endless
        else {None: "single milestones", 9: "nine-milestone runs"}.get(setup.milestones, "whole runs"),
        rank=setup.rank,
        size=setup.size,
        seed_set=seed_set,
        seeds=(seeds[0], seeds[-1]),
        a=_side(a, ours),
        b=_side(b, theirs),
        clears=paired([s.clears for s in ours], [s.clears for s in theirs]),
        margin=paired([s.margin for s in ours], [s.margin for s in theirs]),
        score=paired([s.score for s in ours], [s.score for s in theirs]),
        chose_differently=fmean(shared),
        wins=paired([s.won for s in ours], [s.won for s in theirs]),
    )
