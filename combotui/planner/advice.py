"""From a position, and the search's result if there is one, to the advice."""

from dataclasses import replace
from itertools import count

import numpy as np

from combotui.formats.actions import CHOICES
from combotui.formats.advice import SAMPLE_WARNING, Advice, Forecast, Option, Reach, Removal, Reroll, Standing
from combotui.game.action import Action, OptionKey
from combotui.game.turns import is_decision, moment
from combotui.planner.allowance import SEARCHED, UNSEARCHED, Allowance
from combotui.planner.analysis import Analysis, HeatMaps, Valuation
from combotui.planner.checking import checked_draw_value
from combotui.planner.choices import at_the_door, choice_options, choosing, quest_status
from combotui.planner.draws import History, verdict
from combotui.planner.explain import moves, options, rows
from combotui.planner.explain.later_on import with_later_on
from combotui.planner.explain.movement import movement
from combotui.planner.explain.plan import with_plan
from combotui.planner.explain.warnings import board_warnings, hazard_warnings, unsupported, warning_topics
from combotui.planner.features import setting_of
from combotui.planner.hand import heat, shares
from combotui.planner.items import choices as item_choices
from combotui.planner.lookahead import Choice, Chosen
from combotui.planner.plans import Check, MappedCard, Plan
from combotui.planner.position import Position
from combotui.planner.promise import Promise
from combotui.planner.search.result import SearchResult
from combotui.planner.value import reach_as_it_stands

# The work by which the last stage may go over its allowance, so that every blueprint is played in the simulator.
OVERTIME_MS = 120
SIMPLIFIED_WARNING = "Figures may be far too low: this board is too busy to follow long cascades and later changes."
WEEKS_WARNING = "The later milestones' weeks are not given, so the chance for the run and the pace rest on a guess."
RANKS_WARNING = "Later targets are assumed to be those of ranks {} to {}, until the next milestone shows yours."
STUCK_WARNING = "The chance of clearing is not worked out until a card has a tile."
UNREAD_WARNING = "Not read from the game: {}. No figure is exact."
UNSEARCHED_WARNING = "The chance of clearing is not worked out: this board is too slow to play. --effort forces it."


class AdviceBuilder:
    def __init__(self, position: Position, found: SearchResult | None = None) -> None:
        self.position, self.found, self.cancelled = position, found, position.cancelled
        self.board, self.state, self.landmarks = position.board, position.state, position.landmarks
        self.catalog, self.strategy = position.catalog, position.strategy
        self._unchecked = set[MappedCard]()

    def _index_of(self, kind: str) -> int | None:
        return next((action.index for action in self.found.line if action.kind == kind), None) if self.found else None

    def _in_a_week(self, line: list[Action], played: tuple[MappedCard, Plan] | None, searched: bool) -> Chosen:
        action, then = line[0], line[1] if line[1:] and self.state.offers else None
        if played is None:
            return Chosen(action, then)
        if action.kind == "blueprint" and self.state.offers and not searched:
            then = self.position.after_blueprint(*played)
        forced = played[1].harmful and not self.state.may_skip
        reason = "every card does harm, and skipping is not known to be open" if forced else None
        return Chosen(played[0].action(played[1]), then, reason)

    def _judged(self, key: OptionKey, option: Option) -> Option:
        if self.found is None:
            return option
        use = self.found.options.get(key) if key[0] == "use" else None
        return self.found.judged(key, self.position.as_used(use.action) if use else option)

    def _with_items(self, advice: Advice, valued: Valuation) -> Advice:
        held = self.state.consumables  # of equal ones, only the first is raced
        wares = [self._judged(("buy", n), ware.option) for n, ware in enumerate(valued.shop)]
        shop = item_choices.with_gaps(wares, self.strategy.planner == "greedy")
        shop = item_choices.led_by(shop, self._index_of("buy")) if self.found else shop
        uses = zip(map(held.index, held), valued.consumables, strict=False)
        consumables = tuple(self._judged(("use", slot), use.option) for slot, use in uses)
        sales = (self.found.options.get(("sell", n)) if self.found else None for n in count())
        kept = zip(valued.heirlooms, sales, strict=False)
        heirlooms = tuple(one.model_copy(update={"behind": sale.chances.behind}) if sale else one for one, sale in kept)
        return advice.model_copy(update={"heirlooms": heirlooms, "consumables": consumables, "shop": shop})

    def _chosen(self, advice: Advice, line: list[Action], played: tuple[MappedCard, Plan] | None) -> Chosen | None:
        """`line` is the week's moves, less any removal or use that goes before them."""
        state, board = self.state, self.board
        if state.phase in CHOICES:
            return choosing(self.position, advice.choices, self.found)
        if state.phase == "door":
            return at_the_door(self.position, self.found)
        if state.between_weeks:
            if self.found and self.found.line[0].traits.source is None and self.found.line[0].kind != "leave":
                return Chosen(self.found.line[0], None, "it is likely to do more than anything on sale")
            by_value = self.strategy.planner == "greedy"
            return item_choices.shopping(board, advice, by_value, self._index_of("sell"), self.found is not None)
        if state.phase != "choosing":
            return None
        chosen, use = self._in_a_week(line, played, self.found is not None), self._index_of("use")
        if not self.found and is_decision(state) and chosen.action.kind != "blueprint":
            use = item_choices.due_use(board, advice.consumables, self._short_by(advice, played) > 0)
        return (
            chosen
            if use is None
            else item_choices.using(board, advice.consumables, use, chosen.action, bool(self.found))
        )

    def _short_by(self, advice: Advice, played: tuple[MappedCard, Plan] | None) -> float:
        return self.state.milestone.target - advice.forecast.projected - (played[1].gain.value if played else 0)

    def _weighed_removal(self, short: float) -> Removal | None:
        """Without a search, one is advised only to clear the milestone."""
        position, found = self.position, self.found
        if found is None:
            gaining = (position.removal(action) for action, gain in position.removals.items() if gain.value > 0)
            best = next((removal for removal in gaining if removal.value > 0), None)
            return best and best.model_copy(update={"advised": 0 < short <= best.value})
        judgement, advised = found.options.get(("remove", None)), found.line[0].kind == "remove"
        if judgement is None or not (advised or self.strategy.explains):
            return None
        return found.judged(("remove", None), position.removal(judgement.action)).model_copy(
            update={"advised": advised}
        )

    def _final_choices(self, allowance: Allowance) -> dict[MappedCard, Choice]:
        """Each option's plan as it is shown: valued in full, and checked in the simulator while time lasts."""
        judged, checker, choices = (
            self.found.options if self.found else {},
            self.position.hand.checker,
            dict(self.position.choices),
        )
        end = checker.spent_ms + allowance.checks
        for place, mapped in enumerate(self.position.mapped_cards):
            choice, judgement = choices[mapped], judged.get(mapped.option)
            tiles = tuple(map(self.board.tile, judgement.action.tiles)) if judgement else choice.plan.tiles
            if self.cancelled():
                mapped.give_up()
            # The search valued later copies roughly.
            plan = mapped.best if tiles == mapped.best.tiles else mapped.follow(tiles) if judgement else choice.plan
            # Plays made before a search would count towards the last stage's, which must not depend on what was shown.
            if not allowance.provisional and (self.strategy.explains or not self.found):
                ms = max(0.0, end - checker.spent_ms) * shares([mapped]) / shares(self.position.mapped_cards[place:])
                insists = mapped.kind == "place" or judgement is not None or checker.spent_ms < end + OVERTIME_MS
                plan = checker.check(mapped, plan if plan.check else mapped.in_full(plan), ms, insists)
                if plan.check is None:
                    self._unchecked.add(mapped)
            choices[mapped] = Choice(replace(plan, check=plan.check or Check()), (judgement or choice).worth)
        return choices

    def _options(self, mapped_cards: list[MappedCard], choices: dict[MappedCard, Choice]) -> tuple[Option, ...]:
        judged = self.found.options if self.found else {}
        # Rollouts and maps are not one scale, so an option that the search left out is given no gap.
        ranked = [p for p in mapped_cards if p.option in judged] or [p for p in mapped_cards if p in choices]
        ranked = [p for p in ranked if not (p.option in judged and judged[p.option].outclassed)]
        worths = [choices[p].worth for p in ranked]
        described: dict[MappedCard, Option] = {}
        for mapped in mapped_cards:
            if first := self.position.hand.first_of.get(mapped):
                described[mapped] = described[first].model_copy(update={"uses": options.uses_left(mapped)})
                continue
            choice = choices.get(mapped)
            extra: dict[str, object] = {"available": self.position.hand.available(mapped)}
            if choice and mapped in ranked:
                extra["gap"] = round(max(worths) - choice.worth, 4)
            withheld = self.position.allowance.hurried and choice and not (choice.plan.check or Check()).settled
            if self.cancelled() or withheld:
                mapped.give_up()
            option = options.describe(mapped, choice, self.landmarks).model_copy(update=extra)
            if self.found and choice and (richer := self.found.richest.get(mapped.option)):
                other = options.richer_tile(mapped, choice.plan, richer.chances, self.found.kept_tile, self.landmarks)
                option = option.model_copy(update={"richer": other})
            described[mapped] = self.found.judged(mapped.option, option) if self.found else option
        return tuple(described.values())

    def _reroll(self, choices: dict[MappedCard, Choice]) -> Reroll:
        position, reroll = self.position, self.position.reroll
        if self.found is None:
            return reroll  # the move rests on it
        if values := [checked_draw_value(p, choices[p].plan) for p in position.offers if p in choices]:
            reroll = verdict(position.history, self.strategy, self.state, max(values), position.unrated)
        placed = (self.catalog[one.tag or 0].label for one in self.found.line if one.kind == "place")
        picked = any(label in position.unrated[:1] for label in placed)
        odds = {"odds_better": self.found.odds_better, "gain_if_better": self.found.gain_if_better}
        return self.found.judged(("reroll", None), reroll).model_copy(
            update=odds | ({} if picked else {"withheld": None})
        )

    def _warnings(self, searched: bool, tiles: tuple[int, ...]) -> tuple[str, ...]:
        state, goal, searching = self.state, self.state.milestone, self.strategy.planner == "search"
        warnings = [*[SAMPLE_WARNING] * self.catalog.placeholder, *state.clamped]
        warnings += [UNREAD_WARNING.format(", ".join(state.unread))] * bool(state.unread)
        warnings += [SIMPLIFIED_WARNING] * self.board.is_simplified
        warnings += [UNSEARCHED_WARNING] * (self.position.too_slow_to_search and searching)
        warnings += [STUCK_WARNING] * (self.position.is_stuck and searching)
        warnings += [WEEKS_WARNING] * (searched and not goal.last and any(not u.weeks for u in goal.upcoming or ()))
        warnings += [RANKS_WARNING.format(*goal.assumed_ranks)] if goal.assumed_ranks else []
        warnings += hazard_warnings(self.board, tiles) if tiles and state.phase == "choosing" else []
        return *warnings, *board_warnings(self.board)

    def _with_checked_figures(self, advice: Advice, provisional: bool) -> Advice:
        """Until the last stage, a figure has to be settled too."""
        if provisional:
            # A pair of guilds has the mean of many cards, each checked as well as it ever will be.
            unsettled = [place for place, option in enumerate(advice.options) if not (option.settled or option.guilds)]
            return advice.without_figures(unsettled).model_copy(update={"provisional": True})
        hand = self.position.hand
        unchecked = {p.option for p in hand.offers + hand.blueprints if hand.first_of.get(p, p) in self._unchecked}
        places = [place for place in range(len(advice.options)) if advice.source(place) in unchecked]
        return advice.without_figures(places)

    def _standings(self) -> tuple[Standing, ...]:
        """In the state's order."""
        survey, tiles = self.position.survey, np.array([*self.board.loaded], np.int64)
        places, (ys, xs) = np.searchsorted(survey.tiles, tiles), np.divmod(tiles, self.board.width)
        columns = xs, ys, survey.raw[places], survey.scored[places], survey.per_week[places]
        return tuple(map(Standing, *(column.tolist() for column in columns)))

    def _unsearched_reach(self) -> Reach | None:
        """Midway through a card, say, there is no news since the last search."""
        promise, state, value = self.position.history.promise, self.state, self.strategy.value
        if self.strategy.planner != "search" or value is None or state.phase == "menu":
            return None
        if promise and promise.reach and moment(promise.state)[0] == moment(state)[0]:
            return promise.reach
        setting = setting_of(self.catalog, state, self.strategy)
        return reach_as_it_stands(value, setting, self.position.survey, state) if setting.known else None

    def _history(self, advice: Advice) -> History:
        if self.found is None:
            return self.position.history
        makes_room = self.found.line[0].kind == "buy" and advice.move is not None and advice.move.action != "buy"
        to_come = self.found.line if makes_room else self.found.line[1:]
        then = next((one for one in to_come if one.kind != "leave"), None)
        last, move = self.position.history.promise, advice.move
        bought = last.bought_in(self.state) if last else frozenset()
        bought |= {move.tag} if move and move.action == "buy" and move.tag is not None else set()
        promise = Promise(self.state, then, self.found.forecast.reach, self.found.value_input, self.found.holds, bought)
        history = replace(self.position.history, pool_maps=self.found.pool_maps, promise=promise)
        is_a_draw = is_decision(self.state) and advice.reroll.draw_value is not None
        return replace(history, last_value=advice.reroll.draw_value) if is_a_draw else history

    def _explained(self, advice: Advice, played: tuple[MappedCard, Plan] | None, provisional: bool) -> Advice:
        position, found = self.position, self.found
        if found and self.strategy.value:
            moved = movement(self.strategy.value, position.history.promise, found.value_input, found.forecast.reach)
            advice = advice.model_copy(update={"forecast": advice.forecast.model_copy(update={"moved": moved})})
        advice = with_later_on(position.hand.checker, advice) if found else advice
        advice = moves.explained(self.board, self.landmarks, advice, played, position.first_action(), found)
        advice = rows.with_descriptions(self.board, advice, found)
        advice = rows.with_other_moves(self.board, self.landmarks, advice, found)
        advice = rows.with_ranking(self.state, advice, found, provisional and position.will_search)
        return with_plan(self.board, self.landmarks, advice, found) if found else advice

    def analysis(self, provisional: bool) -> Analysis:
        final = (SEARCHED if self.found else UNSEARCHED).cut_to(self.strategy.effort_share)
        allowance = self.position.allowance if provisional else final
        board, survey, state, choices = self.board, self.position.survey, self.state, self._final_choices(allowance)
        line = (
            [one for one in self.found.line if one.kind not in ("remove", "use")]
            if self.found
            else [self.position.first_action()]
        )
        mapped = self.position.mapped_card(line[0])
        played = (mapped, choices[mapped].plan) if mapped else None
        as_built = {
            "by_week": tuple(survey.by_week.round(2).tolist()),
            "projected": round(state.milestone.score + float(survey.by_week.sum()), 2),
        }
        advice = Advice(
            model=self.catalog.model,
            planner=self.strategy.planner,
            sample_rules=self.catalog.placeholder,
            week=round(survey.week, 7),
            buildings=self._standings() if self.strategy.explains else (),
            offers=self._options(self.position.offers, choices),
            blueprints=self._options(self.position.blueprints, choices),
            choices=choice_options(self.position, self.found) if state.choices else (),
            quest=quest_status(self.catalog, state, self.found),
            reroll=self._reroll(choices),
            forecast=(
                self.found.forecast if self.found else Forecast(reach=None if provisional else self._unsearched_reach())
            ).model_copy(update=as_built),
            warnings=self._warnings(self.found is not None, played[1].tiles if played else ()),
            unsupported=unsupported(board),
            warning_topics=warning_topics(board),
        )
        removal = None if provisional else self._weighed_removal(self._short_by(advice, played))
        items = self.position.refined_items if self.found else self.position.value_items(allowance)
        advice = self._with_items(advice, items)
        chosen = self._chosen(advice, line, played)
        move = moves.move_for(board, self.landmarks, chosen) if chosen else None
        advice = advice.model_copy(update={"move": move, "removal": removal})
        if self.strategy.explains:
            advice = self._explained(advice, played, provisional)
        if removal and not (removal.advised or max(removal.value, removal.weekly_delta) > 0):
            advice = advice.model_copy(update={"removal": None})  # it was weighed only for its row
        wares, uses = ([one.heat for one in listed] for listed in (items.shop, items.consumables))
        advice = advice.with_nothing_exact() if state.unread else advice
        # Work that was cancelled may have been cut short, so it must not be kept as the last word.
        advice = self._with_checked_figures(advice, provisional or self.cancelled())
        maps = *map(heat, self.position.offers), *wares, *map(heat, self.position.blueprints), *uses
        maps += (HeatMaps(*np.full((2, board.height, board.width), np.nan)),) * len(advice.choices)
        return Analysis(state, advice, maps, self._history(advice), self.found.value_input if self.found else None)
