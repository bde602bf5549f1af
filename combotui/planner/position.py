"""One state under analysis: its cards mapped, its items valued, and the move that needs no search."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from math import inf

from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import rulebook_for
from combotui.engine.world import layout as L
from combotui.formats.advice import Option, Removal
from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import State
from combotui.game.action import Action, why_closed
from combotui.game.board import Board
from combotui.game.cards import REMOVAL
from combotui.game.figures import Gain
from combotui.game.moves import legal_actions
from combotui.game.turns import is_decision, moment
from combotui.planner import clearing, lookahead, mapping
from combotui.planner.allowance import BEFORE_SEARCH, GLANCE, SEARCHED, UNSEARCHED, Allowance
from combotui.planner.analysis import Preview, Valuation
from combotui.planner.draws import History, verdict
from combotui.planner.explain import options
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.hand import Hand
from combotui.planner.items import choices as item_choices
from combotui.planner.items.inventory import Valuer
from combotui.planner.lookahead import Choice
from combotui.planner.plans import MappedCard, Plan
from combotui.planner.removals import REMOVALS_MS, gaining_removals, removal_at
from combotui.planner.search.candidates import purchase
from combotui.planner.search.question import Question
from combotui.planner.search.search import Search
from combotui.planner.strategy import Strategy
from combotui.planner.unseen import Unseen

# After a blueprint, a card is looked at again within this range of it, besides on its own best tiles.
BLUEPRINT_REACH = 5
# With no tile for any card, a reroll comes before a remove if more than this share of the pool has one.
LIKELY_TILE = 0.5
# Rollouts slower than this could not be cancelled in time, and too few would fit to tell anything.
SLOWEST_PLAY_MS = 250


class Position:
    """One state under analysis."""

    def __init__(
        self,
        catalog: Catalog,
        strategy: Strategy,
        state: State,
        history: History,
        preview: Preview | None = None,
        cancelled: Callable[[], bool] = lambda: False,
        glance: bool = False,
    ) -> None:
        """Once cancelled it still ends, for the draw mean and the recording, but roughly and at once."""
        self.catalog, self.strategy, self.state, self.cancelled = catalog, strategy, state, cancelled
        usual = BEFORE_SEARCH if strategy.planner == "search" else UNSEARCHED
        self.allowance = GLANCE if glance else usual.cut_to(strategy.effort_share)
        self.board = board = Board(rulebook_for(catalog), state)
        self.survey = mapping.survey(board, cancelled)
        self.hand = hand = Hand(board, self.allowance, self.strategy.seed, cancelled, preview)
        self.offers, self.blueprints, self.mapped_cards = hand.offers, hand.blueprints, hand.playable
        self.distance, self.in_hand = hand.distance, hand.in_hand
        self.landmarks = Landmarks(self.catalog, state.board)
        self.choices = self._choose()

        offered = [p for p in self.offers if p in self.mapped_cards]
        draw_value = max((p.draw_value for p in offered), default=0.0) if state.offers else None
        if state.placing and history.last and moment(history.last) == moment(state):
            draw_value = history.last_value  # the draw is as it was before the first copy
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
    def too_slow_to_search(self) -> bool:
        return self.hand.checker.play_ms > SLOWEST_PLAY_MS and self.strategy.effort is None

    @property
    def is_stuck(self) -> bool:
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
        if not (self.is_stuck and self.state.removes) or self._share_with_a_tile > LIKELY_TILE:
            return None
        cards = [p.card for p in self.offers if not p.card.entry.uncheckable]
        return clearing.best_clearing(self.hand.checker, cards, self.landmarks)

    def clearing(self) -> Removal | None:
        """The removal that frees a tile, where nothing else gets the week played."""
        return self._freeing if self.is_stuck and self.first_action().kind != "blueprint" else None

    @property
    def _way_out(self) -> Action:
        if self._freeing:
            return Action("skip")  # the card is chosen on the board that the removal leaves
        return Action("reroll" if self._share_with_a_tile else "finish" if self.state.may_finish else "skip")

    @property
    def _weighs_the_door(self) -> bool:
        """Passing by is final, so a guess at its reward counts only against a purse that buys no card."""
        state, cheapest = self.state, shipped_ladder().shops.cheapest_card
        return state.phase == "door" and (state.pass_reward is not None or state.gold < cheapest)

    @property
    def will_search(self) -> bool:
        return self.strategy.planner == "search" and self.can_search()

    def can_search(self) -> bool:
        state = self.state
        in_a_week = is_decision(state) and bool(state.offers or self.mapped_cards or state.may_finish)
        in_a_week &= not self.is_stuck
        to_weigh = state.shop or state.choices or self._weighs_the_door or not why_closed(state, "redraw")
        before_one = (
            state.opens_milestone and bool(state.pool and to_weigh) and (state.phase != "quest" or bool(state.quests))
        )
        before_one |= state.phase == "guilds" and bool(state.choices) and not state.milestone.score
        return (
            (in_a_week or (before_one and self.board.inventory.modelled))
            and self.board.weeks > 0
            and not self.too_slow_to_search
        )

    @cached_property
    def unseen(self) -> Unseen | None:
        if not (self.state.between_weeks and (self.board.inventory.modelled or self.state.phase == "guilds")):
            return None
        return Unseen(self.board, self.landmarks, self.strategy, self.cancelled, self._spare_blueprint)

    @cached_property
    def open_actions(self) -> list[Action]:
        """The ways to go on from a shop or a choice."""
        return legal_actions(self.board, ("choose", "enter", "leave", "redraw"))

    def searcher(
        self,
        effort_factor: int = 1,
        played: Action | None = None,
        windfall: float | None = None,
        promised: Action | None = None,
    ) -> Search:
        """The last three are the fields of the question that the state does not give."""
        self.board.survey()  # so that the work counted does not depend on what has been described
        board, question = self.unseen.board if self.unseen else self.board, self._question()
        question = replace(question, played=played, windfall=windfall, promised=promised or self._promised())
        return Search(board, question, self.history, self.strategy, effort_factor, self.cancelled)

    def _question(self) -> Question:
        _, uses, wares = items = self.refined_items
        first = [self.first_action()]
        due = item_choices.due_use(self.board, tuple(use.option for use in uses), False)
        first = [Action("use", index=due)] if due is not None and first[0].kind != "blueprint" else first
        if self.state.between_weeks:
            ranked = enumerate(item_choices.with_gaps([ware.option for ware in wares], False))
            first = [one for n, ware in ranked if ware.gap == 0 for one in purchase(self.board, n, ware)]
        poor = self.reroll.suggest or self.reroll.withheld is not None
        question = Question(self.mapped_cards, tuple(first), poor, self.unrated, [*self.removals], items)
        if promise := self.history.promise:
            question = replace(question, held=promise.held_in(self.state), bought=promise.bought_in(self.state))
        if self.unseen is None:
            return question
        return replace(question, ways_on=self.open_actions, wares=self.unseen.items.shop, gambles=self.unseen.gambles)

    def _promised(self) -> Action | None:
        """What the last advice said would come next, if its move has been played and that is still open."""
        if not (then := self.history.promise and self.history.promise.next_move(self.state)):
            return None
        action = next((one for one in legal_actions(self.board, [then.kind]) if one.tag == then.tag), None)
        if action is None or action.kind != "place":
            return action
        mapped, tiles = self.mapped_card(action), tuple(map(self.board.tile, then.tiles))
        return mapped.action(plan) if mapped and (plan := mapped.follow(tiles)).tiles else None

    def mapped_card(self, action: Action) -> MappedCard | None:
        return next((mapped for mapped in self.mapped_cards if mapped.option == action.option), None)

    def _best(self, kind: str) -> MappedCard | None:
        forced = kind == "place" and not self.state.may_skip
        allowed = [p for p, choice in self.choices.items() if p.kind == kind and (forced or not choice.plan.harmful)]
        return max(allowed, key=lambda p: (self.choices[p].worth, self.choices[p].plan.gain.weekly), default=None)

    def _ending(self) -> Action:
        if self.is_stuck:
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

    def after_blueprint(self, blueprint: MappedCard, plan: Plan) -> Action:
        """The week's card, chosen on the board that the blueprint leaves."""
        if self._ending().kind == "reroll":
            return Action("reroll")
        board, cards = self.board, [p for p in self.mapped_cards if p.kind == "place"]
        nearby = board.area(plan.tiles[0], L.IN_RANGE, BLUEPRINT_REACH)
        with board.trial():
            board.place(blueprint.card, *plan.tiles)
            values = {p: p.value_now(nearby) for p in cards}
        open_ = (p for p in cards if values[p] >= 0 or (values[p] > -inf and not self.state.may_skip))
        best = max(open_, key=values.__getitem__, default=None)
        return best.action() if best else Action("skip")

    @property
    def _spare_blueprint(self) -> int | None:
        """A blueprint frees its slot only if every building of it finds a tile."""
        held = self.state.blueprints if self.state.between_weeks else ()
        spare = [
            p
            for p in self.mapped_cards
            if held and p.kind == "blueprint" and options.uses_left(p) == 1 and not p.best.harmful
            if len(p.best.tiles) == p.card.copies
        ]
        best = max(spare, key=lambda p: (p.best.gain.weekly, -p.best.gain.value), default=None)
        return best.index if best else None

    def value_items(self, allowance: Allowance) -> Valuation:
        """What is sealed is left for last."""
        if not allowance.provisional and self.unseen and self.state.shop:
            return self.unseen.real_items
        if not (self.strategy.explains or self.state.between_weeks):
            allowance = allowance._replace(heirlooms=0)  # what they earn bears on no move of a week
        return self._valuer(allowance).value(self._spare_blueprint)

    def _valuer(self, allowance: Allowance) -> Valuer:
        return Valuer(self.board, self.landmarks, allowance, self.strategy.seed, self.cancelled)

    @cached_property
    def refined_items(self) -> Valuation:
        return self.value_items(SEARCHED.cut_to(self.strategy.effort_share))

    def as_used(self, action: Action) -> Option:
        """The consumable's option on the action's building, which a search may prefer to that of most points."""
        usual = self.refined_items.consumables[slot := action.index or 0].option
        if action.tiles == usual.tiles:
            return usual
        return self._valuer(SEARCHED.cut_to(self.strategy.effort_share)).used_on(usual, slot, action.tiles[0])

    @cached_property
    def removals(self) -> dict[Action, Gain]:
        board, may_remove = self.board, self.state.removes and is_decision(self.state) and not self.cancelled()
        ms = REMOVALS_MS * max(0.1, self.strategy.effort_share)
        found = gaining_removals(board, ms, self.cancelled) if may_remove else {}
        return {Action("remove", board.tag_at(tile), (board.spot(tile),)): gain for tile, gain in found.items()}

    def removal(self, action: Action) -> Removal:
        tile = self.board.tile(action.tiles[0])
        gain = self.removals.get(action) or self.board.gain(REMOVAL, tile)
        return removal_at(self.hand.checker, self.landmarks, tile, gain)
