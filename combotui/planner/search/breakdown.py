"""The gap between two candidates, split among the parts of what their rollouts leave."""

from collections.abc import Iterator

import numpy as np

from combotui.engine.rollout.job import POSITION, Results
from combotui.engine.world.layout import FloatRows, f8, record
from combotui.formats.advice import INCOME_PARTS, Gap, GapPart, Payer
from combotui.game.board import Board
from combotui.planner.search.candidate import Candidate, paired_mean
from combotui.planner.search.evaluator import Evaluator
from combotui.planner.search.margins import margin
from combotui.planner.search.payers import growers, later_card, payers

TRACED_PLAYS = 512
PLAIN = 0.005  # a difference, as a share of the figure
SLIGHTEST = 0.002  # of reach, for a part to be kept
# The fields of a result that go together.
_TOGETHER = ("survived", "score"), INCOME_PARTS
_PARTS = *_TOGETHER, *((name,) for name in POSITION.names or () if not any(name in part for part in _TOGETHER))
_FIELDS = {name: f8 for part in _PARTS for name in part}
# What counts only through the parts, and the difference from which it is worth telling.
FACTS = {"met_quest": 0.1, "unused_weeks": 0.3}


def _judged(results: Results) -> Results:
    """`later` is the growth alone, so that it can be swapped apart from the income."""
    found = np.array(results[[*_FIELDS]], record(**_FIELDS))
    found["later"] -= found["steady"]
    return found


def _steps(evaluator: Evaluator, own: Results, other: Results, parts: list[tuple[str, ...]]) -> FloatRows:
    """The other's results take on each part in turn, so the steps add up. Each is in worth, and in reach."""
    stages = np.tile(other, (len(parts) + 1, 1))
    for number, part in enumerate(parts, 1):
        for name in part:
            stages[number:][name] = own[name]
    stages["later"] += stages["steady"]
    judged = evaluator.judge(stages.ravel(), evaluator.setting).reshape(len(stages), len(own), -1).mean(axis=1)
    steps: FloatRows = np.diff(np.column_stack([judged[:, 0], judged[:, 1:].sum(axis=1)]), axis=0)
    return steps


def _figures(own: Results, other: Results, name: str) -> tuple[float, float]:
    return round(paired_mean(own[name], other[name]), 4), round(float(other[name].mean()), 4)


def _bearing_out(quoted: dict[str, tuple[float, float]], worth: float, reach: float) -> str:
    """The first field of a part that plainly differs its way, or else the one that differs most."""
    if "survived" in quoted:  # points only break a tie
        return "survived" if abs(reach) > 1e-9 else "score"
    leads = {name: np.sign(worth) * (a - b) for name, (a, b) in quoted.items()}
    plain = (name for name, lead in leads.items() if lead > PLAIN * abs(quoted[name][1]))
    return next(plain, max(leads, key=leads.__getitem__, default="draws"))


def _behind(
    board: Board, name: str, figures: tuple[float, float] | None, sides: tuple[Results, Results]
) -> tuple[Payer, ...]:
    """A later card comes first, since it is the cause of what the buildings then pay."""
    if name == "later":
        return (*growers(board.catalog, sides),)
    gap, first_week = figures[0] - figures[1] if figures else 0, 1 if board.state.between_weeks else 2
    later = later_card(board.catalog, sides, gap, first_week) if name in INCOME_PARTS else ()
    return *later, *payers(board, name, sides)


def _facts(mine: Candidate, theirs: Candidate) -> Iterator[GapPart]:
    for name, noticed in FACTS.items():
        figures = _figures(mine.results, theirs.results, name)
        if abs(figures[0] - figures[1]) >= noticed:
            yield GapPart(name=name, figures=figures)


def breakdown(evaluator: Evaluator, mine: Candidate, theirs: Candidate) -> Gap:
    """The parts are in the order of their worth to whichever leads."""
    plays, own, other = min(len(mine.results), len(theirs.results)), _judged(mine.results), _judged(theirs.results)
    parts = [part for part in _PARTS if any((own[name][:plays] != other[name][:plays]).any() for name in part)]
    reaches, _, stands = margin(evaluator, mine, theirs)
    steps = _steps(evaluator, own[:plays], other[:plays], parts) * [1, stands]
    # What is left is what no result shows: how a purchase, a dismissal or a guild changes later draws.
    rest = np.array([mine.lead(theirs)[0], reaches.mean()]) - steps.sum(axis=0)
    traced = mine.results[: min(plays, TRACED_PLAYS)], theirs.results[: min(plays, TRACED_PLAYS)]
    sign, found = np.sign(mine.lead(theirs)[0]), list[GapPart]()
    for part, (worth, reach) in sorted(zip([*parts, ()], [*steps, rest], strict=True), key=lambda p: -sign * p[1][0]):
        if abs(worth) < 1e-9 or (found and abs(reach) < SLIGHTEST):
            continue
        quoted = {name: _figures(own, other, name) for name in part}
        name = _bearing_out(quoted, worth, reach)
        behind_it = _behind(evaluator.board, name, quoted.get(name), traced)
        share = round(reach, 4) if evaluator.knows_the_run else None
        found.append(GapPart(name=name, figures=quoted.get(name), reach=share, payers=behind_it))
    return Gap(
        plays=plays,
        reach=round(reaches.mean(), 4) if evaluator.knows_the_run else None,
        noise=None if mine.outcomes or theirs.outcomes else round(2 * reaches.std(ddof=1) / plays**0.5, 4),
        parts=(*found, *_facts(mine, theirs)),
    )
