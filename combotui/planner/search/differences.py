"""What sets one candidate apart from another, in short: the one part of their gap that accounts for most."""

from typing import NamedTuple

import numpy as np

from combotui.engine.world.layout import Floats
from combotui.formats.advice import Gap, Payer
from combotui.planner.search.breakdown import FACTS
from combotui.planner.search.candidate import NEAR_TIE, Candidate, paired_mean
from combotui.planner.search.evaluator import Evaluator
from combotui.planner.search.margins import margin

WEEK_SOONER = 0.3
QUEST_GAP = 0.4  # in the chance of meeting it, for that to be the reason
MAIN_PAYER = 0.4  # of a part's gap


class Difference(NamedTuple):
    """`part` is a field of a result, or `close`, `cleared`, `wins`, `sooner` or `draws`."""

    part: str
    mine: float = 0.0
    theirs: float = 0.0
    payer: Payer | None = None  # with most to do with it


def _quoting(part: str, own: Floats, other: Floats) -> Difference:
    return Difference(part, paired_mean(own, other), float(other.mean()))


def _largest(gap: Gap, sign: float) -> Difference:
    borne_out = (p for p in gap.parts[:2] if p.figures is None or sign * (p.figures[0] - p.figures[1]) > 0)
    part = next((part for part in borne_out if part.name not in FACTS), None)
    if part is None or part.figures is None:
        return Difference("draws" if part else "close", sign)
    mine, theirs = part.figures
    payer = next((one for one in part.payers if one.gap / (mine - theirs) >= MAIN_PAYER), None)
    return Difference(part.name, mine, theirs, payer)


def difference(evaluator: Evaluator, mine: Candidate, theirs: Candidate, gap: Gap, insists: bool = False) -> Difference:
    """If it `insists`, a part is named even where the gap is within the noise."""
    lead = mine.lead(theirs)[0]
    is_to_be_won = evaluator.knows_the_run and not evaluator.board.state.milestone.is_won
    if lead > 0 and is_to_be_won and mine.wins_less(theirs):
        wins = float(theirs.wins.mean())
        return Difference("wins", wins + float(margin(evaluator, mine, theirs).wins.mean()), wins)
    if lead > 0 and mine.clears_less(theirs):
        return _quoting("survived", mine.results["survived"], theirs.results["survived"])
    if mine.is_level_with(theirs) and not insists:
        in_time = _quoting("cleared", mine.cleared, theirs.cleared)
        return in_time if in_time.theirs - in_time.mine >= NEAR_TIE else Difference("close")
    quest = _quoting("met_quest", mine.results["met_quest"], theirs.results["met_quest"])
    if np.sign(lead) * (quest.mine - quest.theirs) >= QUEST_GAP:
        return quest
    found = _largest(gap, np.sign(lead))
    sooner = _quoting("unused_weeks", mine.results["unused_weeks"], theirs.results["unused_weeks"])
    is_sooner = found.part == "steady" and lead < 0 and sooner.mine - sooner.theirs >= WEEK_SOONER
    return found._replace(part="sooner", payer=None) if is_sooner else found
