"""State in, advice out. The screen, `advise`, replay and the arena all come through here."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property
from math import inf

from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import rulebook_for
from combotui.engine.world import layout as L
from combotui.formats.advice import SAMPLE_WARNING, Advice, Forecast, Option, Removal, Reroll, Standing
from combotui.formats.state import State
from combotui.game.action import Action
from combotui.game.board import Board
from combotui.game.turns import is_decision
from combotui.planner import clearing, lookahead, mapping
from combotui.planner.analysis import Analysis, Preview
from combotui.planner.draws import History, verdict
from combotui.planner.explain import moves, options, reasons
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.hand import CHECKS_MS, Hand, heat, shares
from combotui.planner.items import choices as item_choices
from combotui.planner.items.appraisal import Valued
from combotui.planner.items.inventory import FIRST, ONLY, REFINED, Allowance, Valuation, Valuer
from combotui.planner.lookahead import Choice, Chosen
from combotui.planner.plans import Check, MappedCard, Plan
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


def _index_of(kind: str, found: SearchResult | None) -> int | None:
    return next((action.index for action in found.line if action.kind == kind), None) if found else None


class Advisor:
    def __init__(self, catalog: Catalog, strategy: Strategy | None = None) -> None:
        self.catalog, self.strategy = catalog, strategy or Strategy()
        self.rulebook = rulebook_for(catalog)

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
            if p.kind == "place"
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
        placeable = any(p.kind == "place" for p in self.mapped_cards)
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
        return self._freeing if self._is_stuck and self.first_action().kind != "blueprint" else None

    @property
    def _way_out(self) -> Action:
        if self._freeing:
            return Action("skip")  # the card is chosen on the board that the removal leaves
        return Action("reroll" if self._share_with_a_tile else "finish" if self.state.may_finish else "skip")

    def can_search(self) -> bool:
        state = self.state
        in_a_week = is_decision(state) and bool(state.offers or self.mapped_cards or state.may_finish)
        in_a_week &= not self._is_stuck
        in_a_shop = state.opens_milestone and bool(state.shop and state.pool) and self.board.inventory.modelled
        return (in_a_week or in_a_shop) and self.board.weeks > 0 and not self._too_slow_to_search

    def question(self, played: Action | None = None) -> Question:
        heirlooms, uses, wares = self._refined_items
        first = [self.first_action()]
        due = item_choices.due_use(self.board, tuple(use.option for use in uses), False)
        first = [Action("use", index=due)] if due is not None and first[0].kind != "blueprint" else first
        if self.state.shopping:
            ranked = enumerate(item_choices.with_gaps([ware.option for ware in wares], False))
            first = [one for n, ware in ranked if ware.gap == 0 for one in purchase(self.board, n, ware)]
        poor = self.reroll.suggest or self.reroll.withheld is not None
        items = Items(heirlooms, uses, wares)
        return Question(self.mapped_cards, tuple(first), poor, self.unrated, [*self._removals], items, played)

    def mapped_card(self, action: Action) -> MappedCard | None:
        return next((mapped for mapped in self.mapped_cards if mapped.option == action.option), None)

    def _best(self, kind: str) -> MappedCard | None:
        forced = kind == "place" and not self.state.may_skip
        allowed = [p for p, choice in self.choices.items() if p.kind == kind and (forced or not choice.plan.harmful)]
        return max(allowed, key=lambda p: (self.choices[p].worth, self.choices[p].plan.gain.weekly), default=None)

    def _ending(self) -> Action:
        if self._is_stuck:
            return self._way_out
        if self.reroll.suggest and self.strategy.reroll != "never":
            return Action("reroll")
        card = self._best("place")
        return card.action(self.choices[card].plan) if card else Action("skip")

    def first_action(self) -> Action:
        """Placing a card ends the week, so a blueprint that pays goes first."""
        blueprint = self._best("blueprint")
        if blueprint and self.choices[blueprint].plan.gain.value > 0:
            return blueprint.action(self.choices[blueprint].plan)
        return self._ending()

    def _after_blueprint(self, blueprint: MappedCard, plan: Plan) -> Action:
        """The week's card, chosen on the board that the blueprint leaves."""
        if self._ending().kind == "reroll":
            return Action("reroll")
        board, cards = self.board, [p for p in self.mapped_cards if p.kind == "place"]
        nearby = board.area(plan.tiles[0], L.IN_RANGE, BLUEPRINT_REACH)
        with board.trial():
            for tile in plan.tiles:
                board.place(blueprint.card, tile)
            values = {p: p.value_now(nearby) for p in cards}
        open_ = (p for p in cards if values[p] >= 0 or (values[p] > -inf and not self.state.may_skip))
        best = max(open_, key=values.__getitem__, default=None)
        return best.action() if best else Action("skip")

    def _in_a_week(self, line: list[Action], played: tuple[MappedCard, Plan] | None, searched: bool) -> Chosen:
        action, then = line[0], line[1] if line[1:] and self.state.offers else None
        if played is None:
            return Chosen(action, then)
        if action.kind == "blueprint" and self.state.offers and not searched:
            then = self._after_blueprint(*played)
        forced = played[1].harmful and not self.state.may_skip
        reason = "every card does harm, and skipping is not known to be open" if forced else None
        return Chosen(played[0].action(played[1]), then, reason)

    def _value_items(self, allowance: Allowance) -> Valuation:
        """A blueprint frees its slot only if every building of it finds a tile."""
        held = self.state.blueprints if self.state.shopping else ()
        spare = [
            p
            for p in self.mapped_cards
            if held and p.kind == "blueprint" and options.uses_left(p) == 1 and not p.best.harmful
            if len(p.best.tiles) == p.card.copies
        ]
        best = max(spare, key=lambda p: (p.best.gain.weekly, -p.best.gain.value), default=None)
        return self._valuer.value(allowance, best.index if best else None)

    @cached_property
    def _refined_items(self) -> Valuation:
        return self._value_items(REFINED.cut_to(self.strategy.effort_share))

    def _with_items(self, advice: Advice, found: SearchResult | None, valued: Valuation) -> Advice:
        def judged(kind: str, listed: tuple[Valued, ...]) -> list[Option]:
            return [found.judged((kind, n), one.option) if found else one.option for n, one in enumerate(listed)]

        shop = item_choices.with_gaps(judged("buy", valued.shop), self.strategy.planner == "greedy")
        shop = item_choices.led_by(shop, _index_of("buy", found)) if found else shop
        consumables = tuple(judged("use", valued.consumables))
        return advice.model_copy(update={"heirlooms": valued.heirlooms, "consumables": consumables, "shop": shop})

    def _chosen(
        self, advice: Advice, found: SearchResult | None, line: list[Action], played: tuple[MappedCard, Plan] | None
    ) -> Chosen | None:
        """`line` is the week's moves, less any removal or use that goes before them."""
        state, board = self.state, self.board
        if state.shopping:
            if found and found.line[0].traits.source is None and found.line[0].kind != "leave":
                return Chosen(found.line[0])
            by_value = self.strategy.planner == "greedy"
            return item_choices.shopping(board, advice, by_value, _index_of("sell", found), found is not None)
        if state.phase != "choosing":
            return None
        chosen, use = self._in_a_week(line, played, found is not None), _index_of("use", found)
        if not found and is_decision(state) and chosen.action.kind != "blueprint":
            use = item_choices.due_use(board, advice.consumables, self._short_by(advice, played) > 0)
        return chosen if use is None else item_choices.using(board, advice.consumables, use, chosen.action)

    def _short_by(self, advice: Advice, played: tuple[MappedCard, Plan] | None) -> float:
        return self.state.milestone.target - advice.forecast.projected - (played[1].gain.value if played else 0)

    @cached_property
    def _removals(self) -> dict[Action, Removal]:
        may_remove = self.state.removes and is_decision(self.state) and not self._cancelled()
        found = options.removals(self.board, self.landmarks, self._cancelled) if may_remove else []
        return {Action("remove", one.tag, ((one.x, one.y),)): one for one in found}

    def _weighed_removal(self, found: SearchResult | None, short: float) -> Removal | None:
        """Without a search, one is advised only to clear the milestone."""
        if found and (judgement := found.options.get(("remove", None))):
            removal = found.judged(("remove", None), self._removals[judgement.action])
            return removal.model_copy(update={"advised": found.line[0] == judgement.action})
        best = None if found else next((removal for removal in self._removals.values() if removal.value > 0), None)
        return best and best.model_copy(update={"advised": 0 < short <= best.value})

    def _final_choices(self, found: SearchResult | None) -> dict[MappedCard, Choice]:
        """Each option's plan as it is shown: valued in full, and checked in the simulator while time lasts."""
        judged, checker, choices = found.options if found else {}, self._hand.checker, dict(self.choices)
        end = checker.spent_ms + (REFINED_CHECKS_MS * self.strategy.effort_share if found else CHECKS_MS / 2)
        for place, mapped in enumerate(self.mapped_cards):
            choice, judgement = choices[mapped], judged.get(mapped.option)
            tiles = tuple(map(self.board.tile, judgement.action.tiles)) if judgement else choice.plan.tiles
            if self._cancelled():
                mapped.give_up()
            # The search valued later copies roughly.
            plan = mapped.best if tiles == mapped.best.tiles else mapped.follow(tiles) if judgement else choice.plan
            if found or plan.check is None:
                ms = max(0.0, end - checker.spent_ms) * shares([mapped]) / shares(self.mapped_cards[place:])
                plan = checker.check(mapped, mapped.in_full(plan), ms)
            choices[mapped] = Choice(replace(plan, check=plan.check or Check()), (judgement or choice).worth)
        return choices

    def _options(
        self, mapped_cards: list[MappedCard], choices: dict[MappedCard, Choice], found: SearchResult | None
    ) -> tuple[Option, ...]:
        judged = found.options if found else {}
        # Rollouts and maps are not one scale, so an option that the search left out is given no gap.
        ranked = [p for p in mapped_cards if p.option in judged] or [p for p in mapped_cards if p in choices]
        ranked = [p for p in ranked if not (p.option in judged and judged[p.option].outclassed)]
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
            if self._cancelled():
                mapped.give_up()
            option = options.describe(mapped, choice, self.landmarks).model_copy(update=extra)
            described[mapped] = found.judged(mapped.option, option) if found else option
        return tuple(described.values())

    def _reroll(self, found: SearchResult | None) -> Reroll:
        if found is None:
            return self.reroll
        picked = any(one.kind == "place" and self.catalog[one.tag or 0].label in self.unrated for one in found.line)
        odds = {"odds_better": found.odds_better, "gain_if_better": found.gain_if_better}
        return found.judged(("reroll", None), self.reroll).model_copy(
            update=odds | ({} if picked else {"withheld": None})
        )

    def _warnings(self, searched: bool, tiles: tuple[int, ...]) -> tuple[str, ...]:
        state, goal, searching = self.state, self.state.milestone, self.strategy.planner == "search"
        warnings = [*[SAMPLE_WARNING] * self.catalog.placeholder, *state.clamped]
        warnings += [UNREAD_WARNING.format(", ".join(state.unread))] * bool(state.unread)
        warnings += [SIMPLIFIED_WARNING] * self.board.is_simplified
        warnings += [UNSEARCHED_WARNING] * (self._too_slow_to_search and searching)
        warnings += [STUCK_WARNING] * (self._is_stuck and searching)
        warnings += [WEEKS_WARNING] * (searched and not goal.last and any(not u.weeks for u in goal.upcoming or ()))
        warnings += [RANKS_WARNING.format(*goal.assumed_ranks)] if goal.assumed_ranks else []
        warnings += options.hazard_warnings(self.board, tiles) if tiles and state.phase == "choosing" else []
        return *warnings, *options.board_warnings(self.board)

    def analysis(self, found: SearchResult | None, provisional: bool) -> Analysis:
        board, survey, state, choices = self.board, self.survey, self.state, self._final_choices(found)
        line = [one for one in found.line if one.kind not in ("remove", "use")] if found else [self.first_action()]
        mapped = self.mapped_card(line[0])
        played = (mapped, choices[mapped].plan) if mapped else None
        figures = zip(
            survey.tiles.tolist(), survey.raw.tolist(), survey.scored.tolist(), survey.per_week.tolist(), strict=True
        )
        standings = {
            tile: Standing(x=tile % board.width, y=tile // board.width, raw=raw, scored=scored, per_week=per_week)
            for tile, raw, scored, per_week in figures
        }
        as_built = {
            "by_week": tuple(survey.by_week.round(2).tolist()),
            "projected": round(state.milestone.score + float(survey.by_week.sum()), 2),
        }
        advice = Advice(
            model=self.catalog.model,
            planner=self.strategy.planner,
            sample_rules=self.catalog.placeholder,
            week=round(survey.week, 7),
            buildings=tuple(standings[tile] for tile in board.loaded),
            offers=self._options(self.offers, choices, found),
            blueprints=self._options(self.blueprints, choices, found),
            reroll=self._reroll(found),
            forecast=(found.forecast if found else Forecast()).model_copy(update=as_built),
            warnings=self._warnings(found is not None, played[1].tiles if played else ()),
            unsupported=options.unsupported(board),
            warning_topics=options.warning_topics(board),
        )
        removal = None if provisional else self._weighed_removal(found, self._short_by(advice, played))
        items = self._refined_items if found else self._value_items(FIRST if provisional else ONLY)
        advice = self._with_items(advice, found, items)
        chosen = self._chosen(advice, found, line, played)
        move = moves.move_for(board, self.landmarks, chosen) if chosen else None
        advice = advice.model_copy(update={"move": move, "removal": removal})
        advice = moves.explained(board, advice, played, self.first_action(), found)
        wares, uses = ([one.heat for one in listed] for listed in (items.shop, items.consumables))
        advice = advice.with_nothing_exact() if state.unread else advice
        # Work that was cancelled may have been cut short, so it must not be kept as the last word.
        advice = advice.model_copy(update={"provisional": provisional or self._cancelled()})
        maps = *map(heat, self.offers), *wares, *map(heat, self.blueprints), *uses
        history = replace(self.history, pool_maps=found.pool_maps) if found else self.history
        return Analysis(state, advice, maps, history, found.value_input if found else None)
