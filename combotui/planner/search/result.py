"""What a finished race has to tell: the move, each option's figures, and the forecast."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from combotui.engine.rollout.job import POSITION, Results
from combotui.engine.world.layout import Floats
from combotui.formats.advice import CLOSE, WITHOUT, Ahead, Chances, Forecast, Gap, Option, Pace, Raced
from combotui.game.action import Action, OptionKey
from combotui.planner.draws import KeptMaps
from combotui.planner.plans import MappedCard
from combotui.planner.search.breakdown import breakdown
from combotui.planner.search.candidate import Candidate, paired_mean, plays_of
from combotui.planner.search.deck import Cancelled, Deck
from combotui.planner.search.differences import difference
from combotui.planner.search.evaluator import Evaluator
from combotui.planner.search.gaps import SLIGHT, in_words
from combotui.planner.search.later_cards import Hope, KeptTile
from combotui.planner.search.margins import margin
from combotui.planner.search.race import ENOUGH
from combotui.planner.search.rating import Fortune, Regret
from combotui.planner.value import ValueInput, reach_of

UNPROVEN = "it may be better, but it has had too few plays to be advised"
TOO_LITTLE = "it gains too little to be worth a change of plan"
NOT_BEHIND = CLOSE, UNPROVEN, TOO_LITTLE
SAFE, SELDOM = 0.95, 0.2
SAMPLE_AHEAD = 96  # rollouts, for the scores of later milestones
# Weekly income is shown as the points of so many weeks.
TYPICAL_WEEKS = 10


@dataclass(frozen=True)
class Judgement:
    """Of an option's best candidate."""

    action: Action
    chances: Chances
    worth: float  # in points
    too_close: bool
    outclassed: bool  # it lost for all its points or income, so those are no measure of it
    weeks_sooner: float  # than the winner, that it ends the milestone
    meets_quest: float  # the chance


@dataclass(frozen=True)
class SearchResult:
    line: tuple[Action, ...]  # the winner's
    options: dict[OptionKey, Judgement]
    richest: dict[OptionKey, Judgement]  # of each card's tile of most points, where that is not its best
    forecast: Forecast  # less what the board as it stands will pay
    odds_better: float | None  # of a new draw, against the one on offer
    gain_if_better: float | None
    no_reroll: str | None  # the rule that kept a reroll out of the race
    shortfall: float | None  # by how much the plain ending usually misses, where the winner clears
    regret: Regret | None
    luck: Fortune
    rollouts: Results  # the winner's
    value_input: ValueInput | None
    pool_maps: KeptMaps
    meets_quest: float  # the chance, after the winner
    lasting: float  # the weekly income that the move's own card or item adds in the long run, with gifts at their price
    is_sampled: bool = False  # the winner leads to something unseen
    fruitless: float = 0.0  # the share of its showings of which nothing is kept
    poor_draw: bool = False  # in the long run, so that it had to earn its place
    holds: frozenset[OptionKey] = frozenset()  # in hand, past the next decision, in most rollouts
    left_out: frozenset[OptionKey] = frozenset()  # blueprints that no rollout could play
    hope: Hope | None = None  # of a reroll
    kept_tile: KeptTile | None = None
    was_held: bool = False  # the move plays what the last plan held
    dropped: Action | None = None  # that the last advice said would come next, if it was raced and lost

    @property
    def made_room_for(self) -> Action | None:
        """The card that goes on the tile which the move's removal frees."""
        first, last = self.line[0], self.line[-1]
        return last if first.kind == "remove" and last.kind == "place" and last.tiles == first.tiles else None

    @property
    def gift_makers(self) -> set[str]:
        """The buildings that give, or set off, the gifts by which the move leads another."""
        gaps = filter(None, (one.chances.side_by_side for one in self.options.values()))
        payers = (one for gap in gaps for part in gap.parts[:1] if part.name.endswith("_flow") for one in part.payers)
        return {name for one in payers for name in (one.label, one.set_off_by) if name and one.gap < 0}

    def judged(self, key: OptionKey, figures: Raced) -> Raced:
        """With what the rollouts made of that option, if it was raced."""
        found = self.options.get(key)
        if found is None:
            return figures
        closeness = {"too_close": found.too_close} if isinstance(figures, Option) else {}
        return figures.model_copy(update=dict(found.chances) | closeness)


def _a_chance(figure: float) -> float:
    return round(min(1.0, max(0.0, figure)), 6)


@dataclass(frozen=True)
class Standings:
    evaluator: Evaluator
    best: Candidate
    ending: Candidate  # the best way to end the week at once, or to leave the shop
    explains: bool = False
    barred: Mapping[str, str] = field(default_factory=dict)  # why a kind of action was kept out of the race
    goes_back: Callable[[Candidate], bool] = lambda candidate: False  # on the last advice
    cancelled: Callable[[], bool] = lambda: False

    def _prospects(self, candidate: Candidate, own_tile: Candidate | None = None) -> tuple[float, float]:
        """Its reach and its chance for the run.

        A lead in reach over the winner, or the card's own tile, is not shown: it was not believed, or risks the win.
        """
        if candidate is self.best:
            return self.evaluator.setting.cleared + float(candidate.reaches.mean()), float(candidate.wins.mean())
        other = own_tile or self.best
        (reach, wins), ahead = self._prospects(other), margin(self.evaluator, candidate, other)
        reach += min(0.0, float(ahead.reaches.mean()))
        return max(self.evaluator.setting.cleared, reach), wins + float(ahead.wins.mean())

    def _chance(self, candidate: Candidate) -> float:
        extreme = candidate.chance in (0, 1) and len(candidate.results) >= ENOUGH
        return candidate.chance if extreme else _a_chance(paired_mean(candidate.cleared, self.best.cleared))

    def _mean(self, candidate: Candidate, name: str) -> float:
        return paired_mean(candidate.results[name], self.best.results[name])

    @property
    def _goes_on(self) -> bool:
        """Whether a next milestone is ever reached, so that a move can leave it something."""
        return self.evaluator.looks_beyond and bool(self.best.results["survived"].any())

    def _points(self, candidate: Candidate) -> float:
        """Its worth, as the points of the weekly income that would do as much."""
        if not self._goes_on:
            return self._mean(candidate, "score")
        slope, gain = self._worth_of_income, float(self.best.results["pay"].mean()) - self.evaluator.setting.income
        return (gain + (candidate.lead(self.best)[0] / slope if slope > 0 else 0)) * TYPICAL_WEEKS

    @cached_property
    def _worth_of_income(self) -> float:
        return self.evaluator.worth_of_income(self.best.results)

    def lead(self, candidate: Candidate) -> float:
        """Over the winner, in the figure that ranks."""
        if self.evaluator.knows_the_run:
            return float(margin(self.evaluator, candidate, self.best).reaches.mean())
        return self._points(candidate) - self._points(self.best)

    def _behind(self, candidate: Candidate, own_tile: Candidate | None, gap: Gap) -> str:
        """Beside the winner or, for a card's other tile, beside its `own_tile`."""
        rival = own_tile or self.best
        is_behind = candidate.lead(rival)[0] < 0 and not candidate.is_level_with(rival)
        if candidate.action.kind in self.barred and not is_behind:
            return self.barred[candidate.action.kind]
        # A card's tile of most points is the one that a player would pick, so even a doubtful reason is given.
        doubtful = bool(own_tile) and candidate.is_level_with(rival) and candidate.lead(rival)[0] < 0
        found = difference(self.evaluator, candidate, rival, gap, insists=doubtful)
        if candidate.lead(rival)[0] >= 0 and found.mine >= found.theirs:
            is_a_change = self.goes_back(candidate) and not self.goes_back(rival)
            return CLOSE if candidate.is_level_with(rival) else TOO_LITTLE if is_a_change else UNPROVEN
        words = in_words(found, " on its advised tile" * bool(own_tile))
        if doubtful and words not in (CLOSE, SLIGHT):
            return f"close, but {words}"
        if candidate.action.kind == "sell" and candidate.option != candidate.action.option and words != CLOSE:
            return f"{words}, after selling {self.evaluator.board.catalog.items[candidate.action.tag or 0].label}"
        if own_tile or words == CLOSE:
            return words
        if (first := self.best.action).kind in ("blueprint", "use") and first.tiles and self._plays_it_later(candidate):
            words += ", with the advised card played later on another tile"
        then = [action.option for action in self.best.actions[1:] if action.kind != "leave"]
        return f"{WITHOUT}, {words}" if candidate.option in then else words

    def _plays_it_later(self, candidate: Candidate) -> bool:
        """Whether its rollouts mostly play the move's held card all the same, and elsewhere."""
        first, results = self.best.action, candidate.results
        advised = np.isin(results["plays"]["tile"], [*map(self.evaluator.board.tile, first.tiles)])
        elsewhere = plays_of(results, first.option) & ~advised
        return candidate.option != first.option and bool(elsewhere.any(axis=1).mean() > 0.5)

    def _rival(self, candidate: Candidate) -> Candidate:
        """The cards' gaps are to each other, whatever goes before them."""
        return self.ending if candidate.action.kind == "place" and self.best.action.kind != "place" else self.best

    def _weeks_sooner(self, candidate: Candidate) -> float:
        return self._mean(candidate, "unused_weeks") - self._mean(self.best, "unused_weeks")

    def _judgement(self, candidate: Candidate, own_tile: Candidate | None = None) -> Judgement:
        if self.cancelled():
            raise Cancelled
        worth, rival = self._points(candidate), self._rival(candidate)
        outclassed = worth > self._points(rival) or (candidate.chance < rival.chance and worth == self._points(rival))
        worth = min(worth, self._points(rival)) if self._goes_on else worth
        ends = self.evaluator.board.state.milestone.score + self._mean(candidate, "score")
        other = own_tile or self.best
        gap = breakdown(self.evaluator, candidate, other) if self.explains and candidate is not other else None
        (reach, wins), knows_the_run = self._prospects(candidate, own_tile), self.evaluator.knows_the_run
        chances = Chances(
            chance=self._chance(candidate),
            run_chance=_a_chance(wins) if knows_the_run else None,
            reach=round(reach, 4) if knows_the_run else None,
            behind=gap and self._behind(candidate, own_tile, gap),
            side_by_side=gap,
            leaves=round(self._mean(candidate, "pay"), 2) if self._goes_on else None,
            ends=None if self._goes_on else round(ends, 2),
        )
        close = (
            chances.behind in NOT_BEHIND if self.explains else candidate is not rival and candidate.is_level_with(rival)
        )
        sooner = self._weeks_sooner(candidate)
        return Judgement(candidate.action, chances, worth, close, outclassed, sooner, candidate.meets_quest)

    def _shortfall(self) -> float | None:
        shared = min(len(self.best.results), len(self.ending.results))
        saved = self.best.cleared[:shared] > self.ending.cleared[:shared]
        return (
            float(np.median(self.evaluator.needed - self.ending.results["score"][:shared][saved]))
            if saved.any()
            else None
        )

    def _value_input(self) -> ValueInput | None:
        if not self.evaluator.looks_beyond:
            return None
        means = tuple(self.best.results[name].mean() for name in POSITION.names or ())
        return ValueInput(self.evaluator.setting, np.array([means], POSITION))

    def _pace(self) -> Pace | None:
        setting, results = self.evaluator.setting, self.best.results
        if not (self._goes_on and setting.known):
            return None
        return Pace(needed=round(setting.targets[0] / setting.weeks[0], 2), expected=round(results["pay"].mean(), 2))

    def _ahead(self) -> tuple[Ahead, ...]:
        """Every milestone to the win, and the endless rounds as far as the first that is seldom cleared."""
        setting, lasting = self.evaluator.setting, np.asarray(self.best.lasting)[1:] / len(self.best.results)
        if not (self.explains and self.evaluator.looks_beyond and setting.known):
            return ()
        scores = self.evaluator.scores_ahead(self.best.results[:SAMPLE_AHEAD]).round().T.tolist()
        rows = zip(setting.targets.tolist(), scores, lasting.round(4).tolist(), strict=True)
        found = [Ahead(target=t, low=low, median=mid, high=high, chance=chance) for t, (low, mid, high), chance in rows]
        return tuple(found[: max(setting.to_win, int((lasting > SELDOM).sum()) + 1)])

    def _forecast(self, playing_on: Floats) -> Forecast:
        best, weeks = self.best, self.best.results["clear_week"]
        goal = self.evaluator.board.state.milestone
        low, median, high = goal.score + np.percentile(playing_on, [10, 50, 90])
        luckiest = round(goal.score + float(np.percentile(best.results["score_with_extra_weeks"], 90)))
        return Forecast(
            chance=best.chance,
            chance_with_extra_weeks=float(best.results["survived"].mean()) if goal.extra_weeks else None,
            high_with_extra_weeks=luckiest if goal.extra_weeks else None,
            run_chance=_a_chance(float(best.wins.mean())) if self.evaluator.knows_the_run else None,
            reach=reach_of(self.evaluator.setting, np.asarray(best.lasting) / len(best.results))
            if self.evaluator.knows_the_run
            else None,
            rounds_ahead=None if goal.endless is None else self.evaluator.setting.to_win,
            pace=self._pace(),
            ahead=self._ahead(),
            low=round(float(low)),
            median=round(float(median)),
            high=round(float(high)),
            clear_week=int(np.median(weeks[np.isfinite(weeks)])) if best.chance else None,
            aim="lasting income" if self.evaluator.looks_beyond and best.chance >= SAFE else "clear",
            rollouts=self.evaluator.played,
        )

    def result(
        self,
        leaders: dict[OptionKey, Candidate],
        richest: dict[OptionKey, Candidate],
        playing_on: Floats,
        mapped_cards: list[MappedCard],
        regret: Regret | None,
        luck: Fortune,
    ) -> SearchResult:
        """`playing_on` has final scores."""
        deck, options = self.evaluator.deck, {key: self._judgement(one) for key, one in leaders.items()}
        better, gain = _odds(deck, mapped_cards)
        found = SearchResult(
            line=self.best.actions,
            options=options,
            richest={key: self._judgement(one, leaders[key]) for key, one in richest.items()},
            forecast=self._forecast(playing_on),
            odds_better=better,
            gain_if_better=gain,
            no_reroll=self.barred.get("reroll"),
            shortfall=self._shortfall(),
            regret=regret,
            luck=luck,
            rollouts=self.best.results,
            value_input=self._value_input(),
            pool_maps=deck.kept,
            meets_quest=self.best.meets_quest,
            lasting=deck.lasting(self.best.option),
            is_sampled=bool(self.best.outcomes),
            fruitless=sum(map(set(self.best.actions).issuperset, self.best.outcomes)) / max(1, len(self.best.outcomes)),
        )
        if card := found.made_room_for:
            # The card's own tiles lost, but it is the move's card all the same.
            options[card.option] = replace(options[self.best.option], action=options[card.option].action)
        return found


def _odds(deck: Deck, mapped_cards: list[MappedCard]) -> tuple[float | None, float | None]:
    """Of a new draw, against the one on offer."""
    state = deck.board.state
    if not state.offers:
        return None, None
    draws = deck.sample_draws(deck.weights, deck.hand_size, rare=True) if state.rare_draw else deck.draws
    margins = draws.draw_value - max(
        (p.draw_value for p in mapped_cards if p.kind == "place" and not p.best.harmful), default=0.0
    )
    better = margins[margins > 1e-4 * (1 + abs(draws.draw_value))]  # the pool's maps are kept in single precision
    return len(better) / len(margins), float(better.mean()) if len(better) else 0.0
