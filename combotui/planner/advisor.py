"""State in, advice out. The screen, `advise`, replay and the arena all come through here."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property
from math import inf

from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import Rulebook
from combotui.engine.world import layout as L
from combotui.formats.advice import SAMPLE_WARNING, Advice, Forecast, Move, Option, Removal, Reroll, Standing
from combotui.formats.state import State
from combotui.game import effort
from combotui.game.board import Board
from combotui.game.turns import is_decision
from combotui.planner import clearing, lookahead, mapping
from combotui.planner.analysis import Analysis, HeatMaps, Preview
from combotui.planner.draws import History, verdict
from combotui.planner.explain import moves, options, reasons
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.hand import CHECKS_MS, Hand, heat, shares
from combotui.planner.items import choices as item_choices
from combotui.planner.items.inventory import FIRST, ONLY, REFINED, Allowance, Valuation, Valuer
from combotui.planner.lookahead import Choice
from combotui.planner.plans import Check, MappedCard
from combotui.planner.search.candidate import Step
from combotui.planner.search.candidates import Items, purchase
from combotui.planner.search.result import SearchResult
from combotui.planner.search.search import Question, Search
from combotui.planner.strategy import Strategy

# After a blueprint, a card is looked at again within this range of it, besides on its own best tiles.
BLUEPRINT_REACH = 5
# With no tile for any card, a reroll comes before a remove if more than this share of the pool has one.
LIKELY_TILE = 0.5
# Milliseconds of work for checking the refined advice in the simulator.
REFINED_CHECKS_MS = 200
# Rollouts slower than this could not be cancelled in time, and too few would fit to tell anything.
SLOWEST_PLAY_MS = 40
SIMPLIFIED_WARNING = "Figures may be far too low: this board is too busy to follow long cascades and later changes."
WEEKS_WARNING = "The later milestones' weeks are not given, so the chance for the run and the pace rest on a guess."
RANKS_WARNING = "Later targets are assumed to be those of ranks {} to {}, until the next milestone shows yours."
STUCK_WARNING = "The chance of clearing is not worked out until a card has a tile."
UNREAD_WARNING = "Not read from the game: {}. No figure is exact."
UNSEARCHED_WARNING = "The chance of clearing is not worked out: this board is too slow to play. --effort forces it."


class Advisor:
    def __init__(self, catalog: Catalog, strategy: Strategy | None = None) -> None:
        self.catalog, self.strategy = catalog, strategy or Strategy()
        self.rulebook = Rulebook(catalog)

    def advise(self, state: State, history: History | None = None) -> Analysis:
        """The final advice. Pass the `history` of the run's previous analysis."""
        *_, final = self.stages(state, history)
        return final

    def stages(
        self,
        state: State,
        history: History | None = None,
        cancelled: Callable[[], bool] = lambda: False,
        effort_factor: int = 1,
        preview: Preview | None = None,
    ) -> Iterator[Analysis]:
        """First advice at once and, with `search`, refined advice after it unless cancelled."""
        position = Position(self, state, history or History(), preview, cancelled)
        if removal := position.clearing():
            yield self._after_clearing(position, removal, cancelled)
            return
        searching = self.strategy.planner == "search" and position.can_search()
        yield position.analysis(None, provisional=searching)
        if searching and not cancelled():
            search = Search(position.board, position.history, self.strategy, effort_factor, cancelled)
            if found := search.answer(position.question()):
                yield position.analysis(found, provisional=False)

    def _after_clearing(self, position: "Position", removal: Removal, cancelled: Callable[[], bool]) -> Analysis:
        """The cards and the move are those of the board that the removal leaves."""
        now, board = position.analysis(None, provisional=False), Board(self.rulebook, position.state)
        board.remove(board.tile((removal.x, removal.y)))
        advisor = copy(self)
        advisor.strategy = replace(self.strategy, planner="greedy", reroll="never")
        cleared = board.to_state().changed(blueprints=(), consumables=(), removes=0)
        then = Position(advisor, cleared, History(), cancelled=cancelled).analysis(None, provisional=False)
        note = f"once {removal.label} is removed"
        changes = {
            "offers": tuple(o.model_copy(update={"notes": (note, *o.notes)}) for o in then.advice.offers),
            "move": then.advice.move,
            "reroll": now.advice.reroll.model_copy(update={"draw_value": then.advice.reroll.draw_value}),
            "removal": removal.model_copy(update={"advised": True, "reason": reasons.no_tile(position.state)}),
        }
        return replace(now, advice=now.advice.model_copy(update=changes), maps=then.maps + now.maps[len(then.maps) :])


class Position:
    """One state under analysis."""

    def __init__(
        self,
        advisor: Advisor,
        state: State,
        history: History,
        preview: Preview | None = None,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> None:
        """Once cancelled it still ends, for the draw mean and the recording, but roughly and at once."""
        self.catalog, self.strategy, self.state, self._cancelled = advisor.catalog, advisor.strategy, state, cancelled
        self.board = board = Board(advisor.rulebook, state)
        self.survey = mapping.survey(board, cancelled)
        self._hand = hand = Hand(board, self.strategy.seed, cancelled, preview)
        self.offers, self.blueprints, self.mapped_cards = hand.offers, hand.blueprints, hand.playable
        self.distance, self.in_hand = hand.distance, hand.in_hand
        self.landmarks = Landmarks(self.catalog, state.board)
        self.choices = self._choose()
        self._valuer = Valuer(board, self.landmarks, self.strategy.seed, cancelled)

        offered = [p for p in self.offers if p in self.mapped_cards]
        draw_value = max((p.draw_value for p in offered), default=0.0) if state.offers else None
        # A hurried sketch must not stay in the mean.
        hurried = cancelled() and any(p.valued.rough.any() for p in offered)
        self.unrated = [
            p.card.entry.label
            for p in self.offers
            if len(p.order) + p.card.entry.uncheckable and not options.is_rated(self.catalog, p.card.entry)
        ]
        history = history.arrive(self.catalog, state)
        self.reroll = verdict(history, self.strategy, state, draw_value, self.unrated)
        self.history = history.note(self.catalog, state, None if hurried else draw_value)

    def _choose(self) -> dict[MappedCard, Choice]:
        if self.strategy.planner != "lookahead":
            return {mapped: lookahead.greedy(mapped) for mapped in self.mapped_cards}
        urgent = lookahead.urgency(self.state, self.survey.week)
        cards = lookahead.follow_ups(self.board, self.state)
        # A blueprint's value is that of its best tile.
        return {
            p: lookahead.look_ahead(p, self.strategy.weights, urgent, cards)
            if p.source == "offer"
            else lookahead.greedy(p)
            for p in self.mapped_cards
        }

    @property
    def _too_slow_to_search(self) -> bool:
        return self._hand.checker.play_ms > SLOWEST_PLAY_MS and self.strategy.effort is None

    @property
    def _is_stuck(self) -> bool:
        """Whether a card has to be placed, and none has a tile."""
        state = self.state
        placeable = any(p.source == "offer" for p in self.mapped_cards)
        return is_decision(state) and bool(state.offers) and not (placeable or state.may_skip)

    @cached_property
    def _share_with_a_tile(self) -> float:
        return clearing.share_with_a_tile(self.board) if self.state.rerolls else 0.0

    @cached_property
    def _freeing(self) -> Removal | None:
        """It comes before a reroll that is likely to fail."""
        if not (self._is_stuck and self.state.removes) or self._share_with_a_tile > LIKELY_TILE:
            return None
        cards = [p.card for p in self.offers if not p.card.entry.uncheckable]
        return clearing.best_clearing(self.board, cards, self.landmarks, self._cancelled)

    def clearing(self) -> Removal | None:
        """The removal that frees a tile, where nothing else gets the week played."""
        return self._freeing if self._is_stuck and self.first_step().action != "blueprint" else None

    @property
    def _way_out(self) -> Step:
        if self._freeing:
            return Step("skip")  # the card is chosen on the board that the removal leaves
        return Step("reroll" if self._share_with_a_tile else "finish" if self.state.may_finish else "skip")

    def can_search(self) -> bool:
        state = self.state
        in_a_week = is_decision(state) and bool(state.offers or self.mapped_cards or state.may_finish)
        in_a_week &= not self._is_stuck
        in_a_shop = state.opens_milestone and bool(state.shop and state.pool) and self.board.inventory.modelled
        return (in_a_week or in_a_shop) and self.board.weeks > 0 and not self._too_slow_to_search

    def question(self, played: Step | None = None) -> Question:
        heirlooms, uses, wares = self._refined_items
        first = [self.first_step()]
        due = item_choices.due_use(self.board, tuple(use.option for use in uses), False)
        first = [Step("use", index=due)] if due is not None and first[0].action != "blueprint" else first
        if self.state.shopping:
            ranked = enumerate(item_choices.with_gaps([ware.option for ware in wares], False))
            first = [step for n, ware in ranked if ware.gap == 0 for step in purchase(n, ware)] or [Step("leave")]
        poor = self.reroll.suggest or self.reroll.withheld is not None
        return Question(
            self.mapped_cards,
            tuple(first),
            poor,
            self.unrated,
            [*self._removals],
            Items(heirlooms, uses, wares),
            played,
        )

    def _best(self, source: str) -> MappedCard | None:
        forced = source == "offer" and not self.state.may_skip
        allowed = [
            p for p, choice in self.choices.items() if p.source == source and (forced or not choice.plan.harmful)
        ]
        return max(allowed, key=lambda p: (self.choices[p].worth, self.choices[p].plan.gain.weekly), default=None)

    def _ending(self) -> Step:
        if self._is_stuck:
            return self._way_out
        if self.reroll.suggest and self.strategy.reroll != "never":
            return Step("reroll")
        card = self._best("offer")
        return Step("place", card, self.choices[card].plan) if card else Step("skip")

    def first_step(self) -> Step:
        """Placing a card ends the week, so a blueprint that pays goes first."""
        blueprint = self._best("blueprint")
        if blueprint and self.choices[blueprint].plan.gain.value > 0:
            return Step("blueprint", blueprint, self.choices[blueprint].plan)
        return self._ending()

    def _after_blueprint(self, step: Step) -> Step:
        """The week's card, chosen on the board that the blueprint leaves."""
        assert step.mapped and step.plan
        if self._ending().action == "reroll":
            return Step("reroll")
        board, cards = self.board, [p for p in self.mapped_cards if p.source == "offer"]
        nearby = board.area(step.plan.tiles[0], L.IN_RANGE, BLUEPRINT_REACH)
        with board.trial():
            for tile in step.plan.tiles:
                board.place(step.mapped.card, tile)
            values = {p: p.value_now(nearby) for p in cards}
        best = max(
            (p for p in cards if values[p] >= 0 or (values[p] > -inf and not self.state.may_skip)),
            key=values.__getitem__,
            default=None,
        )
        return Step("place", best) if best else Step("skip")

    def _move(self, step: Step, found: SearchResult | None) -> Move:
        plans_ahead = found is None and step.action == "blueprint" and bool(self.state.offers)
        then = self._after_blueprint(step) if plans_ahead else found.then if found else None
        return moves.move_for(self.board, self.landmarks, step, then)

    def _value_items(self, allowance: Allowance) -> Valuation:
        """A blueprint frees its slot only if every building of it finds a tile."""
        held = self.state.blueprints if self.state.shopping else ()
        spare = [
            p
            for p in self.mapped_cards
            if held and p.source == "blueprint" and options.uses_left(p) == 1 and not p.best.harmful
            if len(p.best.tiles) == p.card.copies
        ]
        best = max(spare, key=lambda p: (p.best.gain.weekly, -p.best.gain.value), default=None)
        return self._valuer.value(allowance, best.index if best else None)

    @cached_property
    def _refined_items(self) -> Valuation:
        return self._value_items(REFINED.cut_to(self.strategy.effort_share))

    def _with_items(
        self, advice: Advice, found: SearchResult | None, step: Step, provisional: bool
    ) -> tuple[Advice, list[HeatMaps], list[HeatMaps]]:
        """The advice with its items and whatever move they call for, and the maps of the wares and the consumables."""
        state, board, move, by_value = self.state, self.board, advice.move, self.strategy.planner == "greedy"
        heirlooms, uses, wares = self._refined_items if found else self._value_items(FIRST if provisional else ONLY)
        judged = found.items if found else {}
        chosen = {s.action: s.index for s in (found.step, found.then) if s} if found else {}
        consumables = tuple(use.option.model_copy(update=judged.get(("use", n))) for n, use in enumerate(uses))
        shop = item_choices.with_gaps(
            [w.option.model_copy(update=judged.get(("buy", n))) for n, w in enumerate(wares)], by_value
        )
        shop = item_choices.led_by(shop, chosen.get("buy")) if found else shop
        advice = advice.model_copy(update={"heirlooms": heirlooms, "consumables": consumables, "shop": shop})
        if state.shopping:
            move = item_choices.shopping_move(board, advice, by_value, chosen.get("sell"), found is not None)
        elif move and is_decision(state) and ("use" in chosen if found else move.action != "blueprint"):
            short = advice.forecast.projected + (step.plan.gain.value if step.plan else 0) < state.milestone.target
            move = item_choices.using_move(board, consumables, short, move, chosen.get("use")) or move
        return advice.model_copy(update={"move": move}), [ware.heat for ware in wares], [use.heat for use in uses]

    @cached_property
    def _removals(self) -> dict[int, Removal]:
        may_remove = self.state.removes and is_decision(self.state) and not self._cancelled()
        return options.removals(self.board, self.landmarks, self._cancelled) if may_remove else {}

    @property
    def removal(self) -> Removal | None:
        """The one that gains most, if any gains."""
        return next((removal for removal in self._removals.values() if removal.value > 0), None)

    def _weighed_removal(self, found: SearchResult | None, step: Step, projected: float) -> Removal | None:
        """Without a search, one is advised only to clear the milestone."""
        if found:
            return None if found.removed is None else self._removals[found.removed].model_copy(update=found.removal)
        short = self.state.milestone.target - projected - (step.plan.gain.value if step.plan else 0)
        return self.removal and self.removal.model_copy(update={"advised": 0 < short <= self.removal.value})

    def _final_choices(self, found: SearchResult | None) -> dict[MappedCard, Choice]:
        """Each option's plan as it is shown: valued in full, and checked in the simulator while time lasts."""
        judged, checker, choices = found.options if found else {}, self._hand.checker, dict(self.choices)
        end = checker.spent_ms + (REFINED_CHECKS_MS * self.strategy.effort_share if found else CHECKS_MS / 2)
        for place, mapped in enumerate(self.mapped_cards):
            choice = judged[mapped].choice if mapped in judged else choices[mapped]
            plan = choice.plan
            if plan.tiles == mapped.best.tiles:
                plan = mapped.best
            elif mapped in judged and not self._cancelled():
                plan = mapped.follow(plan.tiles, plan.note)  # the search valued later copies roughly
            if found or plan.check is None:
                ms = max(0.0, end - checker.spent_ms) * shares([mapped]) / shares(self.mapped_cards[place:])
                plan = checker.check(mapped, mapped.in_full(plan), ms)
            choices[mapped] = Choice(replace(plan, check=plan.check or Check()), choice.worth)
        return choices

    def _options(
        self, mapped_cards: list[MappedCard], choices: dict[MappedCard, Choice], found: SearchResult | None
    ) -> tuple[Option, ...]:
        judged = found.options if found else {}
        # Rollouts and maps are not one scale, so an option that the search left out is given no gap.
        ranked = [p for p in mapped_cards if p in (judged if any(p in judged for p in mapped_cards) else choices)]
        ranked = [p for p in ranked if not (p in judged and judged[p].outclassed)]
        worths = [choices[p].worth for p in ranked]
        described: dict[MappedCard, Option] = {}
        for mapped in mapped_cards:
            if first := self._hand.first_of.get(mapped):
                described[mapped] = described[first].model_copy(update={"uses": options.uses_left(mapped)})
                continue
            choice = choices.get(mapped)
            extra: dict[str, object] = {"available": self._hand.available(mapped)}
            if choice and mapped in ranked:
                extra["gap"] = round(max(worths) - choice.worth, 4)
            if mapped in judged:
                extra |= {"chance": judged[mapped].chance, "too_close": judged[mapped].too_close}
                extra |= judged[mapped].figures
            if self._cancelled():
                mapped.give_up()
            described[mapped] = options.describe(mapped, choice, self.landmarks).model_copy(update=extra)
        return tuple(described.values())

    def _reroll(self, found: SearchResult | None) -> Reroll:
        if found is None:
            return self.reroll
        kept_for = found.then or found.step
        picked = kept_for.mapped and kept_for.mapped.card.entry.label in self.unrated
        return self.reroll.model_copy(update=found.odds | ({} if picked else {"withheld": None}))

    def analysis(self, found: SearchResult | None, provisional: bool) -> Analysis:
        board, survey, state = self.board, self.survey, self.state
        step = (
            self.first_step() if not found else found.then if found.step.action == "use" and found.then else found.step
        )
        choosing, choices = state.phase == "choosing", self._final_choices(found)
        warnings = [SAMPLE_WARNING] if self.catalog.placeholder else []
        warnings += state.clamped
        warnings += [UNREAD_WARNING.format(", ".join(state.unread))] * bool(state.unread)
        warnings += [SIMPLIFIED_WARNING] * effort.is_simplified(board)
        warnings += [UNSEARCHED_WARNING] * (self._too_slow_to_search and self.strategy.planner == "search")
        warnings += [STUCK_WARNING] * (self._is_stuck and self.strategy.planner == "search")
        unsaid = any(one.weeks is None for one in state.milestone.upcoming or ()) and not state.milestone.last
        warnings += [WEEKS_WARNING] * (found is not None and unsaid)
        warnings += [RANKS_WARNING.format(*ranks)] if (ranks := state.milestone.assumed_ranks) else []
        warnings += options.hazard_warnings(board, step.plan.tiles) if step.plan and choosing else []
        figures = zip(
            survey.tiles.tolist(), survey.raw.tolist(), survey.scored.tolist(), survey.per_week.tolist(), strict=True
        )
        standings = {
            tile: Standing(x=tile % board.width, y=tile // board.width, raw=raw, scored=scored, per_week=per_week)
            for tile, raw, scored, per_week in figures
        }
        forecast = Forecast(
            by_week=tuple(survey.by_week.round(2).tolist()),
            projected=round(state.milestone.score + float(survey.by_week.sum()), 2),
        )
        advice = Advice(
            model=self.catalog.model,
            planner=self.strategy.planner,
            sample_rules=self.catalog.placeholder,
            week=round(survey.week, 7),
            buildings=tuple(standings[tile] for tile in board.loaded),
            offers=self._options(self.offers, choices, found),
            blueprints=self._options(self.blueprints, choices, found),
            reroll=self._reroll(found),
            move=self._move(step, found) if choosing else None,
            removal=None if provisional else self._weighed_removal(found, step, forecast.projected),
            forecast=forecast.model_copy(update=found.forecast) if found else forecast,
            warnings=(*warnings, *options.board_warnings(board)),
            unsupported=options.unsupported(board),
            warning_topics=options.warning_topics(board),
        )
        advice, wares, uses = self._with_items(advice, found, step, provisional)
        shown = replace(step, plan=choices[step.mapped].plan) if step.mapped and step.plan else step
        advice = moves.explained(board, advice, shown, self.first_step(), found)
        advice = advice.with_nothing_exact() if state.unread else advice
        # Work that was cancelled may have been cut short, so it must not be kept as the last word.
        advice = advice.model_copy(update={"provisional": provisional or self._cancelled()})
        maps = *map(heat, self.offers), *wares, *map(heat, self.blueprints), *uses
        history = replace(self.history, pool_maps=found.pool_maps) if found else self.history
        return Analysis(state, advice, maps, history, found.value_input if found else None)
