"""Holds a player's own move, and the luck that came before it, to the rollouts."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from combotui.engine.world.layout import Floats
from combotui.planner.search.breakdown import breakdown
from combotui.planner.search.candidate import Candidate
from combotui.planner.search.candidates import can_follow
from combotui.planner.search.differences import difference
from combotui.planner.search.evaluator import Evaluator
from combotui.planner.search.gaps import in_words
from combotui.planner.search.lines import Line
from combotui.planner.search.margins import margin

# Something unseen is judged by a sample that holds only so many showings with nothing in common.
SAMPLED_SHOWINGS = 2


class Loss(NamedTuple):
    lost: float
    error: float  # its standard error
    best: float  # the better move's figure


class Regret(NamedTuple):
    """What a played move gave up."""

    chance: Loss  # for the run if that is known, and else for the milestone
    reach: Loss  # in the milestones still to come
    why: str  # of the played move


class Fortune(NamedTuple):
    """What luck added."""

    chance: float = 0.0
    reach: float = 0.0


def _chances(evaluator: Evaluator, candidate: Candidate) -> Floats:
    return candidate.wins if evaluator.knows_the_run else candidate.results["survived"]


def _margins(evaluator: Evaluator, mine: Candidate, theirs: Candidate, draws: slice) -> tuple[Floats, Floats]:
    """In the chance, and in reach."""
    ahead = margin(evaluator, mine, theirs, draws)
    survives = mine.results["survived"][draws] - theirs.results["survived"][draws]
    return ahead.wins if evaluator.knows_the_run else survives, ahead.reaches


def best_way_on(
    evaluator: Evaluator, candidate: Callable[..., Candidate], line: Line, endings: Iterable[Line], count: int
) -> Candidate:
    """A line that does not end the turn is given the best of what could follow it."""
    lines = [line]
    if not any(action.traits.ends_turn for action in line):
        open_ = (ending for ending in endings if all(can_follow(evaluator.board, action, ending) for action in line))
        lines += [(*line, *ending) for ending in open_]
    tried = [candidate(*one) for one in dict.fromkeys(lines)]
    evaluator.play(tried, few := max(4, count // len(tried)))
    best = max(tried, key=lambda one: one.worths[:few].mean())
    evaluator.play([best], count)
    return best


def regret(evaluator: Evaluator, played: Candidate, best: Candidate, count: int) -> Regret:
    """On fresh draws, since those that picked the best move would flatter it."""
    first = len(best.results)
    evaluator.play([*{best: None, played: None}], first + count)

    fresh, independent = slice(first, first + count), SAMPLED_SHOWINGS if best.outcomes or played.outcomes else count

    def loss(ours: Floats, lost: Floats) -> Loss:
        mean, error = float(lost.mean()), float(lost.std(ddof=1)) / independent**0.5
        return Loss(max(0.0, mean), error, float(ours[fresh].mean()) - min(0.0, mean))

    in_chance, in_reach = _margins(evaluator, best, played, fresh)
    found = difference(evaluator, played, best, breakdown(evaluator, played, best))
    return Regret(loss(_chances(evaluator, best), in_chance), loss(best.reaches, in_reach), in_words(found))


def fortune(evaluator: Evaluator, windfall: float, count: int) -> Fortune:
    """The week's cards and the score, against new cards and the score less what the last week's dice added.

    The rollouts play both alike, so on average it is nothing, however wrong the forecast is.
    """
    real, usual = evaluator.unguided(False, 0.0), evaluator.unguided(True, -windfall)
    evaluator.play([real, usual], count)
    return Fortune(*(float(figures.mean()) for figures in _margins(evaluator, real, usual, slice(count))))
