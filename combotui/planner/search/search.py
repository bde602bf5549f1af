"""The `search` planner: every action in one race, judged by how far the run then goes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from combotui.engine.rollout.job import POSITION
from combotui.engine.world import layout as L
from combotui.formats.advice import Gap, Option
from combotui.game.action import Action, OptionKey
from combotui.game.board import Board
from combotui.game.quests import wants
from combotui.planner.draws import History
from combotui.planner.features import setting_of
from combotui.planner.plans import MappedCard
from combotui.planner.prices import Prices
from combotui.planner.search import candidates
from combotui.planner.search.breakdown import breakdown
from combotui.planner.search.candidate import SELDOM_MET, Candidate, played_in
from combotui.planner.search.deck import POOL_MS, Cancelled, Deck
from combotui.planner.search.differences import Difference, difference
from combotui.planner.search.evaluator import Evaluator
from combotui.planner.search.later_cards import hope, kept_tile
from combotui.planner.search.lines import Line
from combotui.planner.search.question import Question
from combotui.planner.search.race import Race
from combotui.planner.search.rating import Fortune, best_way_on, fortune, regret
from combotui.planner.search.removals import for_a_quest, lasting_removals, least_missed
from combotui.planner.search.result import SAFE, TYPICAL_WEEKS, SearchResult, Standings
from combotui.planner.search.workers import WorkerPool
from combotui.planner.strategy import Strategy

# The default effort: so many milliseconds of work, within these counts of rollouts.
ROLLOUTS_MS, FEWEST_ROLLOUTS, MOST_ROLLOUTS = 1200, 24, 8000
LEAST_CAREFUL = 50  # an effort under this has only hasty rollouts
MOST_BLUEPRINTS = 6
# In a week; and while the milestone is at risk. A board that gives hundreds would have a player click for ever.
MOST_REROLLS, MOST_RISKY_REROLLS = 8, 24
MANY_REROLLS, MOST_AFTER_MANY = 200, 4  # in a run; and from then on in a week
WORTH_A_CHANGE = 0.03  # of reach, to go back on the last advice: about 2% of the score
# Shares of the effort.
FIRST_LOOK, ENDINGS, PLAYING_ON, CONFIRMING = 0.03, 0.45, 0.04, 0.14
PICKING = 0.3  # besides, for telling which of the unseen things would be kept
PICKING_DRAWS = 10**7  # the first of those rollouts, since the draws that picked a thing would flatter it
RATING = 0.25  # besides, for a played move and again for the winner
SHOWN = 0.02  # besides, for each row that the race dropped early or left out
REROLL = Action("reroll")


def _unseen_income(board: Board, ware: Option) -> float:
    """Weekly income that no rollout sees: an imprint's building, or half of what a vote's next one adds beyond it."""
    if ware.leads_to is not None:
        return max(0.0, (ware.leads_to - (ware.weekly_delta or 0)) / 2)
    return max(0.0, ware.weekly_delta or 0) if board.inventory.items[ware.tag].imprints else 0.0


class Search:
    def __init__(
        self,
        board: Board,
        question: Question,
        history: History,
        strategy: Strategy,
        effort_factor: int,
        cancelled: Callable[[], bool],
    ) -> None:
        self.board, self.question, self.history, self.strategy = board, question, history, strategy
        self.cancelled, self._effort_factor, self._candidates = cancelled, effort_factor, dict[Line, Candidate]()
        hand = sorted((p for p in question.mapped_cards if p.kind == "blueprint"), key=lambda p: -p.best.gain.value)
        self._left_out = frozenset(p.option for p in hand[MOST_BLUEPRINTS:])
        self.mapped_cards = [p for p in question.mapped_cards if p.option not in self._left_out]
        self._workers = WorkerPool(board, strategy.threads, cancelled)
        self._barred: dict[str, str] = {}

    def answer(self) -> SearchResult | None:
        """Improves on the first advice, or returns None if cancelled."""
        with self.board.roughly(), self._workers, suppress(Cancelled):
            self._lay_out()
            return self._between_weeks() if self.board.state.between_weeks else self._in_a_week()
        return None

    def compare(self, mine: Line, advised: Line, endings: Sequence[Line]) -> tuple[float, Gap, Difference]:
        """How far one line is ahead of another in the figure that ranks, and why. It can be asked again."""
        with self.board.roughly(), self._workers:
            if not self._candidates:
                self._lay_out()
                self._begin(self._candidate(Action("leave" if self.board.state.between_weeks else "skip")))
            count = max(8, int(CONFIRMING * self.effort))
            ours, theirs = (
                best_way_on(self.evaluator, self._candidate, one, endings, count) for one in (mine, advised)
            )
            lead, gap = Standings(self.evaluator, theirs, theirs).lead(ours), breakdown(self.evaluator, ours, theirs)
            return lead, gap, difference(self.evaluator, ours, theirs, gap)

    def _lay_out(self) -> None:
        board, items, strategy = self.board, self.question.items, self.strategy
        wares = self.question.wares
        usables = [candidates.usable(board, n, *one) for n, one in enumerate(items.consumables)]
        on_sale = (candidates.usable(board, 0, *one) for one in wares)
        usables += [one._replace(ware=slot) for slot, one in enumerate(on_sale) if one]
        seen, kept, ms = self.history.seen, self.history.pool_maps, POOL_MS * strategy.effort_share
        known = list(filter(None, usables))
        setting, promise = setting_of(board.rulebook.plain.catalog, board.state, strategy), self.history.promise
        self._gifts: dict[int, float] | None = None
        if strategy.value and len(setting.targets):
            last = (promise and promise.value_input) or (setting._replace(card=setting.rate), np.zeros(1, POSITION))
            prices = Prices.under(strategy.value, *last)
            self._gifts = prices.of_gifts(board.run, board.survey().week)
        self.deck = Deck(board, self.mapped_cards, seen, strategy.seed, self.cancelled, known, kept, ms, self._gifts)
        self.evaluator = Evaluator(self.deck, self._workers, strategy, setting)
        self.evaluator.added_to_cards |= {("buy", n): o.pool_delta or 0 for n, (o, _) in enumerate(wares)}
        self.evaluator.unseen_income |= {("buy", n): _unseen_income(board, ware) for n, (ware, _) in enumerate(wares)}
        self.evaluator.added_to_cards |= {("sell", n): -(o.pool_delta or 0) for n, o in enumerate(items.heirlooms)}

    def _candidate(self, *line: Action) -> Candidate:
        if line not in self._candidates:
            self._candidates[line] = Candidate(line, self._outcomes(line))
        return self._candidates[line]

    def _outcomes(self, line: Line) -> tuple[Line, ...]:
        """Of a line that leads to something unseen. A short race tells which of the samples would be kept."""
        gambles = self.question.gambles
        end = next((n for n, action in enumerate(line, 1) if action.option in gambles), None)
        if end is None:
            return ()
        gamble, nothing = gambles[line[end - 1].option], Candidate(line[:end], first=PICKING_DRAWS)
        tried = {pick: Candidate((*line[:end], *pick.line), first=PICKING_DRAWS) for pick in gamble.picks}
        count = PICKING * self.effort / max(1, sum(len(one.picks) for one in gambles.values()))
        self.evaluator.play([nothing, *tried.values()], max(4, int(count)))
        gains = {pick: candidate.lead(nothing)[0] for pick, candidate in tried.items()}
        outcomes = gamble.outcomes(gains, self.strategy.seed)
        return tuple((*line[:end], *(action for pick in taken for action in pick.line)) for taken in outcomes)

    def _begin(self, plain: Candidate) -> Race:
        """Fits the effort to the work that a rollout takes. That depends on no clock, so advice repeats."""
        evaluator, state = self.evaluator, self.board.state
        evaluator.measure(plain, hurried=(self.strategy.effort or MOST_ROLLOUTS) < LEAST_CAREFUL)
        usual = min(MOST_ROLLOUTS, max(FEWEST_ROLLOUTS, ROLLOUTS_MS / evaluator.each_ms))
        # A longer rollout counts as more than one.
        given = (self.strategy.effort or 0) * min(1.0, TYPICAL_WEEKS / self.board.weeks)
        self.effort = (given or usual) * self._effort_factor
        evaluator.play([plain], max(4, int(FIRST_LOOK * self.effort)))
        # With no week to come, or no later milestone to win, nothing makes up for clearing less often.
        final = not state.between_weeks and (
            self.board.weeks == 1 or state.milestone.last or not evaluator.looks_beyond
        )
        for_the_win = evaluator.looks_beyond and not state.milestone.is_won
        return Race(evaluator.play, plain if final else None, for_the_win, self._handicap)

    def _handicap(self, candidate: Candidate) -> float | None:
        if self.question.goes_back(candidate):
            return WORTH_A_CHANGE * self.evaluator.looks_beyond
        return 0.0 if self.question.buys_at_a_loss(candidate) else None

    def _in_a_week(self) -> SearchResult:
        """A move that spends no week is raced with the best way to end the week, so that is found first."""
        state, question, deck = self.board.state, self.question, self.deck
        offered = [p for p in self.mapped_cards if p.kind == "place"]
        cards = [p for p in offered if not p.best.harmful] or (offered if not state.may_skip else [])
        best_card = max(cards, key=lambda p: (p.best.gain.value, p.best.gain.weekly), default=None)
        plain = self._candidate(best_card.action(best_card.best) if best_card else Action("skip"))
        race, looks_beyond = self._begin(plain), self.evaluator.looks_beyond
        cards += [p for p in offered if p not in cards and looks_beyond and deck.lasting(p.option) > 0]

        endings = candidates.placements(cards, ENDINGS * self.effort, deck if looks_beyond else None, self.cancelled)
        pays_to_skip = looks_beyond and (state.skip_gold or state.heirlooms or plain.chance >= SAFE)
        endings += [Action("skip")] * bool(state.may_skip and pays_to_skip) + [Action("finish")] * state.may_finish
        planned = None if question.promised == REROLL else question.promised
        usual = self._candidate(planned) if planned else self._usual_ending(cards, plain)
        ending = race.run([usual, plain, *map(self._candidate, endings)], ENDINGS * self.effort)
        if ending is not usual:
            ending = race.confirm([usual, ending], CONFIRMING * self.effort)

        then = usual.action if ending.action.kind == "finish" else ending.action
        self._barred = self._bars(cards, ending)
        may_reroll = state.rerolls > 0 and bool(state.offers) and "reroll" not in self._barred
        by_odds = may_reroll and self.strategy.reroll == "odds" and bool(state.pool)
        lines = self._preludes(cards, then) + [(REROLL,)] * by_odds
        if state.quest and not state.quest.claimed and ending.action.kind == "finish":  # what meets it may go first
            lines += [(line[0], ending.action) for line in lines if line[1:] == (then,)]
        rivals = [self._candidate(*line) for line in lines]
        leader = race.run([ending, *rivals], (1 - ENDINGS - 2 * CONFIRMING - FIRST_LOOK) * self.effort)

        free = [r for r in rivals if r.option not in question.held]
        due = next((race.leaders[r.option] for r in free if self._loses_by_waiting(r.action)), None)
        first = next((r for r in free if r.option == question.first[0].option and r.action.kind != "reroll"), None)
        # The next search will play a new draw better than a rollout does, so a poor draw has to earn its place.
        poor = by_odds and not planned and ending.action.kind != "finish" and self._is_poor(cards)
        would_reroll = poor or (by_odds and question.promised == REROLL)
        fallback = self._candidate(REROLL) if would_reroll and not due else None
        order = [due or first or ending, ending, leader]
        best = race.confirm(order, CONFIRMING * self.effort, fallback, firm=bool(due or planned))
        is_in_doubt = would_reroll or (by_odds and self._candidate(REROLL).lead(ending)[0] > 0)
        if is_in_doubt and best.actions[-1].kind in ("place", "skip") and (due or best is not ending):
            best = self._with_the_draw_judged(race, best, would_reroll)
        by_the_mean = may_reroll and not (by_odds or planned) and question.poor_draw
        best = self._by_the_mean(best) if by_the_mean else best
        return replace(self._result(best, ending, race, plain), poor_draw=poor)

    def _with_the_draw_judged(self, race: Race, best: Candidate, would_reroll: bool) -> Candidate:
        """The line with its card, or with a reroll in place of that. The next advice then agrees with this one."""
        again, budget = self._candidate(*best.actions[:-1], REROLL), CONFIRMING * self.effort
        if again.action.traits.for_good:
            again = race.confirm([self._candidate(REROLL), again], budget)
        return race.confirm([best, again], budget, again if would_reroll else None)

    def _bars(self, cards: list[MappedCard], ending: Candidate) -> dict[str, str]:
        """The kinds of action that a rule keeps out of the race, each with the rule."""
        looks_beyond, history = self.evaluator.looks_beyond, self.history
        most, after = MOST_REROLLS if ending.never_failed else MOST_RISKY_REROLLS, ""
        if history.run_rerolls >= MANY_REROLLS:
            most, after = MOST_AFTER_MANY, f", once a run has had {MANY_REROLLS}"
        is_sure = self.board.weeks == 1 and not looks_beyond and ending.never_failed
        no_dismiss = candidates.why_not_dismiss(self.board.state, looks_beyond)
        rules = [
            ("reroll", history.rerolls >= most, f"to spare your time, no more than {most} rerolls a week{after}"),
            ("reroll", self._is_the_best_draw(cards), "no draw can beat this one"),
            ("reroll", is_sure, "these cards are sure to clear"),
            ("reroll", self.strategy.reroll == "never", "rerolls are turned off"),
            ("dismiss", bool(no_dismiss), no_dismiss or ""),
        ]
        return {kind: rule for kind, applies, rule in rules if applies}

    def _usual_ending(self, cards: list[MappedCard], plain: Candidate) -> Candidate:
        """What stands unless the rollouts show better: while the milestone is safe, the card of the long run."""
        if not (cards and self.evaluator.looks_beyond and plain.never_failed):
            return plain
        mapped = max(cards, key=lambda p: self.deck.lasting(p.option) * p.card.times_one_copy)
        plan = candidates.for_the_long_run(self.deck, mapped)
        return self._candidate(mapped.action(plan)) if plan else plain

    def _is_poor(self, cards: list[MappedCard]) -> bool:
        draws, below = self.deck.draws, self.strategy.weights.reroll_below
        if self._gifts is None:
            return bool(max((p.draw_value for p in cards), default=0) < below * draws.draw_value.mean())
        usual = float(draws.weekly.mean())
        return bool(self.deck.most_lasting(cards) < min(below * usual, usual - self._gifts[L.REROLLS]))

    def _loses_by_waiting(self, action: Action) -> bool:
        """Whether it plays something held that adds income, or that needs no building and pays no points."""
        if not self.evaluator.looks_beyond or action.kind not in ("use", "blueprint"):
            return False
        item = self.question.items.consumables[action.index or 0].option if action.kind == "use" else None
        return self.deck.lasting(action.option) > 0 or bool(
            item and not (item.tiles or item.one_off or (item.value or 0) < 0)
        )

    def _is_the_best_draw(self, cards: list[MappedCard]) -> bool:
        """A reroll could then lead only by luck, unless an item hears of it."""
        board, best, drawn = self.board, self.deck.best, self.deck.weights > 0
        if not board.state.pool or board.run["hears"] & L.REROLLED or any(card.card.modifier for card in cards):
            return False
        rows = [row for card in cards if (row := self.deck.pool_rows.get(card.card.tag)) is not None]
        return any(
            all(figures[row] >= figures[drawn].max(initial=0) for figures in best) and best.value[row] > 0
            for row in rows
        )

    def _preludes(self, cards: list[MappedCard], then: Action) -> list[Line]:
        board, deck, looks_beyond = self.board, self.deck, self.evaluator.looks_beyond
        blueprints = [p for p in self.mapped_cards if p.kind == "blueprint" and not p.best.harmful]
        paying = [p for p in blueprints if max(*p.best.gain[:2], deck.lasting(p.option)) > 0]
        paying = blueprints if wants(board.state.quest, "blueprinted") else paying
        actions = candidates.placements(paying, 0.15 * self.effort, deck if looks_beyond else None, self.cancelled)
        actions += candidates.uses(deck, self.question.items)
        actions += [*self.question.removals, *candidates.dismissal(deck, then, looks_beyond)]
        actions += for_a_quest(board) if board.state.removes and wants(board.state.quest, "demolished") else []
        pairs = candidates.planned_pairs(blueprints, cards, self.cancelled)
        if self._gifts is not None and board.state.removes and not board.is_simplified:
            to_beat = deck.most_lasting(cards)
            with board.over(deck.horizon, self._gifts):
                found = lasting_removals(board, cards, to_beat, self.strategy.effort_share)
            pairs += [(*line, then)[:2] for line in found]
        return [*((action, then) for action in actions), *pairs, *candidates.others(board, then)]

    def _by_the_mean(self, best: Candidate) -> Candidate:
        """Where the odds are not known or not wanted, a poor draw goes back, unless it is kept for a reason."""
        reroll, last = self._candidate(REROLL), best.actions[-1]
        self.evaluator.play([reroll], len(best.results))
        risks_certainty = best.never_failed and not (self.evaluator.looks_beyond and reroll.never_failed)
        is_picked = last.kind == "place" and self.board.catalog[last.tag or 0].label in self.question.unrated
        kept = risks_certainty or is_picked or reroll.clears_less(best) or best.action.kind == "finish"
        return best if kept else reroll

    def _between_weeks(self) -> SearchResult:
        """A redraw gives up what is on offer, so it is weighed only against going on."""
        leave, redraw, question = Action("leave"), Action("redraw"), self.question
        plain = self._candidate(leave)
        race = self._begin(plain)
        ways = [self._candidate(action) for action in question.ways_on if action != redraw]
        trades = candidates.trades(self.board, question.items, self.evaluator.setting.income, question.bought)
        rivals = [self._candidate(*line, leave) for line in trades]
        rivals += [self._candidate(*line) for line in candidates.others(self.board, leave)]
        leader = race.run([*ways, *rivals], (1 - CONFIRMING - FIRST_LOOK) * self.effort)
        if self.board.state.phase == "door":  # passing by is final, so it has to be surely better
            best = race.confirm([plain], CONFIRMING * self.effort, fallback=ways[0])
        else:
            # Where the race cannot tell quests apart, the likeliest to be met is taken.
            surest = max([leader, *ways], key=lambda way: way.meets_quest)
            default = self._candidates.get((*question.first, leave), plain) if plain in ways else surest
            lines = (question.promised, leave), (question.promised,)
            promised = next((one for line, one in self._candidates.items() if line in lines), None)
            order = [promised or default, *[plain] * (plain in ways), leader]
            best = race.confirm(order, CONFIRMING * self.effort, firm=bool(promised))
            if self.board.state.phase == "quest" and best.meets_quest < SELDOM_MET <= surest.meets_quest:
                best = surest  # the rollouts pay whatever a quest takes, where a player could let it go
        if redraw.option in question.gambles and best in ways:
            again = self._candidate(redraw)
            costs_nothing = not (self.board.state.redraw_price or best.meets_quest)
            order = [again] if costs_nothing else [best, again]
            best = race.confirm(order, CONFIRMING * self.effort, firm=question.promised == best.action)
            race.leaders[again.option] = again
        self.evaluator.play([plain], len(best.results))
        race.leaders[plain.option] = plain
        return self._result(best, plain, race, plain)

    def _rows(
        self, best: Candidate, ending: Candidate, race: Race
    ) -> tuple[dict[OptionKey, Candidate], dict[OptionKey, Candidate]]:
        """Each option's best candidate; and that of its tile of most points, where that is another."""
        leaders, state = race.leaders | {best.option: best, best.action.option: best}, self.board.state
        if not self.strategy.explains:
            return leaders, {}
        open_ = {"skip": state.may_skip, "reroll": state.rerolls and self.deck.weights.any()} if state.offers else {}
        unraced = (Action(kind) for kind, is_open in open_.items() if is_open and not state.between_weeks)
        leaders = {action.option: self._candidate(action) for action in unraced} | leaders
        kinds = {kind for kind, _ in leaders}
        if state.offers and not state.between_weeks:
            shown = least_missed(self.board) if state.removes and "remove" not in kinds else []
            if "dismiss" not in kinds:
                shown += candidates.dismissal(self.deck, ending.action, self.evaluator.looks_beyond, to_show=True)
            leaders |= {action.option: self._candidate(action, ending.action) for action in shown}
        richest = {}
        for mapped in (mapped for mapped in self.mapped_cards if mapped.option in leaders):
            first, *rest = leaders[mapped.option].actions
            if first.tiles != (action := mapped.action(mapped.best)).tiles and first.kind == action.kind:
                richest[mapped.option] = self._candidate(action, *rest)
        count = min(len(best.results), max(2, int(SHOWN * self.effort)))
        self.evaluator.play([*dict.fromkeys([*leaders.values(), *richest.values()])], count)
        return leaders, richest

    def _result(self, best: Candidate, ending: Candidate, race: Race, plain: Candidate) -> SearchResult:
        evaluator, question = self.evaluator, self.question
        if evaluator.looks_beyond:
            evaluator.centre_on(best, self._candidates.values())
        scores = best.results["score"]
        if self.strategy.explains:
            playing_on = plain if best.action.kind in ("finish", "bribe") else best
            scores = evaluator.scores_playing_on(playing_on, max(8, int(PLAYING_ON * self.effort)))
        lost, luck, count = None, Fortune(), max(8, int(RATING * self.effort))
        if played := question.played:
            endings = [
                ending.actions,
                best.actions,
                *(one.actions for one in race.leaders.values() if len(one.actions) == 1),
            ]
            endings += [line[1:] for line in self._candidates if line[0] == played]
            lost = regret(evaluator, best_way_on(evaluator, self._candidate, (played,), endings, count), best, count)
        if question.windfall is not None and self.deck.weights.any():
            luck = fortune(evaluator, question.windfall, count)
        raced = (line for line, one in self._candidates.items() if len(one.results))
        has_lost = question.is_dropped_by(best) and any(question.promised in line for line in raced)
        paying = set(question.paying_in_hand if evaluator.looks_beyond else ()) - self._left_out
        explains = self.strategy.explains
        standings = Standings(evaluator, best, ending, explains, self._barred, question.goes_back, self.cancelled)
        return replace(
            standings.result(*self._rows(best, ending, race), scores, self.mapped_cards, lost, luck),
            holds=frozenset(option for option in paying if played_in(best.results, option)[0] > 1),
            left_out=self._left_out,
            hope=hope(self.board, best, self.history.this_week) if explains else None,
            kept_tile=kept_tile(self.board, best) if explains else None,
            was_held=best.option in question.held,
            dropped=question.promised if has_lost else None,
        )
