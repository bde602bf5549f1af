"""Successive halving over shared draws, and a winner that has to hold on draws that did not pick it."""

from collections.abc import Callable

from combotui.game.action import OptionKey
from combotui.planner.search.candidate import Candidate

ROUNDS = 3
KEPT_SHARE = 0.4
# A candidate is out once it is so many standard errors behind, over so many rollouts.
BEATEN, ENOUGH = 3.0, 24

# Standard errors by which a challenger has to lead, and one that gives something up for good.
LIKELY, SURE = 0.5, 2.0

Play = Callable[[list[Candidate], int], None]
Handicap = Callable[[Candidate], float | None]


class Race:
    """No candidate that clears clearly less often than the `floor` can lead. Nor, `for_the_win`, one that risks it.

    A candidate with a `handicap` has to lead one that has none surely, and by at least that much.
    """

    def __init__(
        self, play: Play, floor: Candidate | None, for_the_win: bool, handicap: Handicap = lambda candidate: None
    ) -> None:
        self._play, self._floor, self._for_the_win, self._handicap = play, floor, for_the_win, handicap
        self.leaders: dict[OptionKey, Candidate] = {}  # each option's best

    def _margin(self, candidate: Candidate, rival: Candidate, sure: bool) -> float:
        """How far it is past the lead that it needs."""
        (lead, error), handicap = candidate.lead(rival), self._handicap(candidate)
        if handicap is not None and self._handicap(rival) is None:
            return lead - max(handicap, SURE * error)
        return lead - error * (SURE if sure else LIKELY)

    def _is_barred(self, candidate: Candidate, safest: Candidate) -> bool:
        risks_the_win = self._for_the_win and candidate.wins_less(safest)
        return risks_the_win or (self._floor is not None and candidate.clears_less(self._floor))

    def _ranked(self, candidates: list[Candidate], total: int) -> list[Candidate]:
        """Equals stay in their order."""
        safest = max(candidates, key=lambda r: r.wins[:total].mean())
        worths = {one: float(f"{one.worths[:total].mean():.11e}") - (self._handicap(one) or 0) for one in candidates}
        return sorted(candidates, key=lambda one: (self._is_barred(one, safest), -worths[one]))

    def run(self, candidates: list[Candidate], budget: float) -> Candidate:
        """Each option's best stays in until it is clearly beaten."""
        candidates = list(dict.fromkeys(candidates))
        total, rounds = 0, min(ROUNDS, max(1, int(budget / 4 / len(candidates)))) * (len(candidates) > 1)
        self.leaders |= {candidates[0].option: candidates[0]}
        for left in range(rounds, 0, -1):
            # Those that have played already need only catch up.
            added = max(2, int(budget / left / len(candidates)))
            total += added
            budget -= sum(max(0, total - len(candidate.results)) for candidate in candidates)
            self._play(candidates, total)
            order = self._ranked(candidates, total)
            leaders = {candidate.option: candidate for candidate in reversed(order)}
            self.leaders |= leaders
            kept = {*order[: max(2, int(len(order) * KEPT_SHARE))], *leaders.values()}
            candidates = [r for r in order if r in kept and not (total >= ENOUGH and _is_beaten(r, order[0]))]
            if len(candidates) == 1:
                break
        return candidates[0]

    def confirm(
        self, candidates: list[Candidate], budget: float, fallback: Candidate | None = None, firm: bool = False
    ) -> Candidate:
        """Each takes over from those before it only if it leads on fresh draws too. The first is the default.

        A `firm` default has to be surely worse, and so has the `fallback`, or it wins.
        """
        challengers, candidates = candidates[1:], [*dict.fromkeys(filter(None, [*candidates, fallback]))]
        first = max(len(candidate.results) for candidate in candidates)
        total = first + max(
            4, int(budget / max(2, len(candidates))) - sum(first - len(r.results) for r in candidates) // 3
        )
        self._play(candidates, total)
        winner = candidates[0]
        for candidate in challengers:
            for_good = candidate.action.traits.for_good and candidate.action != winner.action
            sure = for_good or (firm and winner is candidates[0])
            leads = candidate.lead(winner, first)[0] > 0 and self._margin(candidate, winner, sure) > 0
            if not self._is_barred(candidate, winner) and (
                leads or (self._for_the_win and winner.wins_less(candidate))
            ):
                winner = candidate
        self.leaders[winner.option] = winner
        if fallback and not (fallback.clears_less(winner) or self._is_barred(fallback, winner)):
            winner = winner if self._margin(winner, fallback, sure=True) >= 0 else fallback
        return winner


def _is_beaten(candidate: Candidate, leader: Candidate) -> bool:
    lead, error = leader.lead(candidate)
    return candidate is not leader and lead >= BEATEN * error
