"""Successive halving over shared draws, and a winner that has to hold on draws that did not pick it."""

from collections.abc import Callable

from combotui.planner._search.runner import Runner

ROUNDS = 3
KEPT_SHARE = 0.4
# A runner is out once it is so many standard errors behind, over so many rollouts.
BEATEN, ENOUGH = 3.0, 24

# Standard errors by which a challenger has to lead, and one that gives something up for good.
LIKELY, SURE = 0.5, 2.0
_GIVING_UP = "remove", "dismiss", "sell", "sell-consumable"

Play = Callable[[list[Runner], int], None]


class Race:
    """With a `floor`, no runner that clears clearly less often than it can lead."""

    def __init__(self, play: Play, floor: Runner | None) -> None:
        self._play, self._floor = play, floor
        self.leaders: dict[object, Runner] = {}  # each option's best

    def _is_barred(self, runner: Runner) -> bool:
        return self._floor is not None and runner.clears_less(self._floor)

    def _ranked(self, runners: list[Runner], total: int) -> list[Runner]:
        """Equals stay in their order."""
        return sorted(runners, key=lambda r: (self._is_barred(r), -float(f"{r.worths[:total].mean():.11e}")))

    def run(self, runners: list[Runner], budget: float) -> Runner:
        """Each option's best stays in until it is clearly beaten."""
        runners = list(dict.fromkeys(runners))
        total, rounds = 0, min(ROUNDS, max(1, int(budget / 4 / len(runners)))) * (len(runners) > 1)
        self.leaders |= {runners[0].option: runners[0]}
        for left in range(rounds, 0, -1):
            # Those that have played already need only catch up.
            added = max(2, int(budget / left / len(runners)))
            total += added
            budget -= sum(max(0, total - len(runner.results)) for runner in runners)
            self._play(runners, total)
            order = self._ranked(runners, total)
            leaders = {runner.option: runner for runner in reversed(order)}
            self.leaders |= leaders
            kept = {*order[: max(2, int(len(order) * KEPT_SHARE))], *leaders.values()}
            runners = [r for r in order if r in kept and not (total >= ENOUGH and _is_beaten(r, order[0]))]
            if len(runners) == 1:
                break
        return runners[0]

    def confirm(self, runners: list[Runner], budget: float, fallback: Runner | None = None) -> Runner:
        """Each takes over from those before it only if it leads on fresh draws too. The first is the default.

        The `fallback` wins unless it is surely worse than that winner.
        """
        challengers, runners = runners[1:], [*dict.fromkeys(filter(None, [*runners, fallback]))]
        first = max(len(runner.results) for runner in runners)
        total = first + max(4, int(budget / max(2, len(runners))) - sum(first - len(r.results) for r in runners) // 3)
        self._play(runners, total)
        winner = runners[0]
        for runner in challengers:
            lead, error = runner.lead(winner)
            needed = error * (SURE if runner.step.action in _GIVING_UP else LIKELY)
            if runner.lead(winner, first)[0] > 0 and lead > needed and not self._is_barred(runner):
                winner = runner
        self.leaders[winner.option] = winner
        if fallback and not fallback.clears_less(winner):
            lead, error = winner.lead(fallback)
            winner = winner if lead >= SURE * error else fallback
        return winner


def _is_beaten(runner: Runner, leader: Runner) -> bool:
    lead, error = leader.lead(runner)
    return runner is not leader and lead >= BEATEN * error
