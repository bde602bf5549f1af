"""What sets one candidate apart from another: the part of what its rollouts leave that accounts for most."""

from typing import NamedTuple

import numpy as np

from combotui.engine.rollout.job import POSITION, Results
from combotui.engine.world.layout import MAX_KINDS, Floats
from combotui.formats.actions import CODES
from combotui.planner.search.candidate import NEAR_TIE, Candidate, paired_mean
from combotui.planner.search.evaluator import Evaluator, joined

SAMPLE = 96  # rollouts
WEEK_SOONER = 0.3
QUEST_GAP = 0.4  # in the chance of meeting it, for that to be the reason
LATER_SHARE = 0.25  # of a gap in income, for the later cards to be named
# The fields of a result that go together. The first is the one that is quoted.
_INCOME = "pay", "steady", "idle"
_TOGETHER = ("survived", "score"), _INCOME, ("paid", "items")
_PARTS = *_TOGETHER, *((name,) for name in POSITION.names or () if not any(name in part for part in _TOGETHER))
_FLOWS = "gold_flow", "reroll_flow", "gift_flow", "blueprint_flow"
_PRICED = *_FLOWS, "gold", "rerolls", "removes", "dismisses", "votes", "room", "woken", "mult"


class Difference(NamedTuple):
    """`part` is a field of a result, or `close`, `cleared`, `wins`, `sooner` or `draws`."""

    part: str
    mine: float = 0.0
    theirs: float = 0.0
    weekly: float = 0.0  # for a part whose worth a player cannot tell: the income that would make up the gap
    later_card: str | None = None  # for a gap in income: the card of later weeks with the largest part in it


def _quoting(part: str, own: Floats, other: Floats) -> Difference:
    return Difference(part, paired_mean(own, other), float(other.mean()))


def _with_growth(results: Results, sign: int) -> Results:
    """With -1, `later` is the growth alone, so that it can be swapped apart from the income."""
    results = results.copy()
    results["later"] += sign * results["steady"]
    return results


def _gains(evaluator: Evaluator, worse: Results, better: Results) -> dict[tuple[str, ...], float]:
    """What each part of the better results would add to the worse."""
    parts = [part for part in _PARTS if any((worse[name] != better[name]).any() for name in part)]
    swapped = [worse.copy() for _ in parts]
    for results, part in zip(swapped, parts, strict=True):
        for name in part:
            results[name] = better[name]
    worths = evaluator.judge(_with_growth(joined(worse, *swapped), 1), evaluator.setting)[:, 0]
    plain, *means = worths.reshape(-1, len(worse)).mean(axis=1).tolist()
    return {part: mean - plain for part, mean in zip(parts, means, strict=True)}


def _added_later(candidate: Candidate, count: int) -> Floats:
    """By kind, the weekly income that the cards of later weeks add, on average."""
    plays = candidate.results["plays"][:count]
    later = plays[(plays["kind"] == CODES["place"]) & (plays["week"] > 1)]
    return np.bincount(later["card"], later["adds"], MAX_KINDS) / count


def _later_card(evaluator: Evaluator, mine: Candidate, theirs: Candidate, gap: float) -> str | None:
    count = min(len(mine.results), len(theirs.results))
    shares = (_added_later(mine, count) - _added_later(theirs, count)) / gap
    is_much = min(shares.sum(), 2 * shares.max()) >= LATER_SHARE
    return evaluator.board.catalog.entries[shares.argmax()].label if is_much else None


def difference(evaluator: Evaluator, mine: Candidate, theirs: Candidate, insists: bool = False) -> Difference:
    """If it `insists`, a part is named even where the gap is within the noise."""
    shared, lead = min(len(mine.results), len(theirs.results)), mine.lead(theirs)[0]
    if lead > 0 and evaluator.knows_the_run and mine.wins_less(theirs):
        return _quoting("wins", mine.wins, theirs.wins)
    if lead > 0 and mine.clears_less(theirs):
        return _quoting("survived", mine.results["survived"], theirs.results["survived"])
    if mine.is_level_with(theirs) and not insists:
        in_time = _quoting("cleared", mine.cleared, theirs.cleared)
        return in_time if in_time.theirs - in_time.mine >= NEAR_TIE else Difference("close")
    quest = _quoting("met_quest", mine.results["met_quest"], theirs.results["met_quest"])
    if np.sign(lead) * (quest.mine - quest.theirs) >= QUEST_GAP:
        return quest
    own, other, sign = _with_growth(mine.results, -1), _with_growth(theirs.results, -1), np.sign(lead)
    worse, better = (results[: min(shared, SAMPLE)] for results in ((own, other) if lead < 0 else (other, own)))
    gains = _gains(evaluator, worse, better)
    quotes = (
        _quoting(name, own[name], other[name]) for part in sorted(gains, key=lambda p: -gains[p])[:2] for name in part
    )
    found = next((quote for quote in quotes if sign * (quote.mine - quote.theirs) > 1e-9), None)
    if found is None or max(gains.values()) < abs(lead) / 5:
        return Difference("draws", sign)
    if found.part in _PRICED and (slope := evaluator.worth_of_income(theirs.results[:SAMPLE])) > 0:
        return found._replace(weekly=gains[found.part,] / slope)
    sooner = _quoting("unused_weeks", own["unused_weeks"], other["unused_weeks"])
    if found.part == "pay" and lead < 0 and sooner.mine - sooner.theirs >= WEEK_SOONER:
        return found._replace(part="sooner")
    if found.part not in _INCOME or evaluator.board.state.between_weeks:
        return found
    return found._replace(later_card=_later_card(evaluator, mine, theirs, found.mine - found.theirs))
