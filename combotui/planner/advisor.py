"""State in, advice out. The screen, `advise`, replay and the arena all come through here."""

from collections.abc import Callable, Iterator
from functools import cached_property

from combotui.formats._phrases import Deed
from combotui.formats.advice import SAMPLE_WARNING, Advice, Forecast, Move, Option, Removal, Standing
from combotui.formats.state import State
from combotui.game._kernels import layout as L
from combotui.game.board import Board
from combotui.game.cards import Card
from combotui.game.catalog import Catalog
from combotui.game.rulebook import Rulebook
from combotui.planner import lookahead
from combotui.planner._report import options
from combotui.planner._report.landmarks import Landmarks
from combotui.planner._search.race import Search, Step, Verdict
from combotui.planner.analysis import Analysis, HeatMaps, Peek
from combotui.planner.draws import History, verdict
from combotui.planner.lookahead import Choice
from combotui.planner.plans import Prospect, town_distance
from combotui.planner.strategy import Strategy
from combotui.planner.turns import is_decision

# After a blueprint, a card is looked at again within this range of it, besides on its own best tiles.
BLUEPRINT_REACH = 5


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
        peek: Peek | None = None,
    ) -> Iterator[Analysis]:
        """First advice at once and, with `search`, refined advice after it unless cancelled."""
        position = Position(self, state, history or History(), peek)
        searching = self.strategy.planner == "search" and position.can_search()
        yield position.analysis(None, provisional=searching)
        if searching:
            search = Search(position.board, position.history.seen, self.strategy, effort_factor, cancelled)
            removal = position.board.tile((position.removal.x, position.removal.y)) if position.removal else None
            by_mean = position.reroll.suggest
            if found := search.run(position.prospects, position.first_step(), by_mean, position.unrated, removal):
                yield position.analysis(found, provisional=False)


class Position:
    """One state under analysis."""

    def __init__(self, advisor: Advisor, state: State, history: History, peek: Peek | None = None) -> None:
        self.catalog, self.strategy, self.state = advisor.catalog, advisor.strategy, state
        self.board = board = Board(advisor.rulebook, state)
        self.distance = town_distance(board)
        mapped = self._map_options(peek)
        self.offers = [p for p in mapped if p.source == "offer"]
        self.blueprints = [p for p in mapped if p.source == "blueprint"]
        self.survey = board.survey()
        self.landmarks = Landmarks(self.catalog, state.board)
        self.prospects = [p for p in self.offers + self.blueprints if p.playable and self._available(p)]
        self.choices = self._choose()

        offered = [p for p in self.offers if p in self.prospects]
        draw_value = max((p.draw_value for p in offered), default=0.0) if state.offers else None
        self.unrated = [
            p.card.entry.label
            for p in self.offers
            if len(p.order) + p.card.entry.uncheckable and not options.is_rated(self.catalog, p.card.entry)
        ]
        history = history.arrive(self.catalog, state)
        self.reroll = verdict(history, self.strategy, state, draw_value, self.unrated)
        self.history = history.note(self.catalog, state, draw_value)

    def _map_options(self, peek: Peek | None) -> list[Prospect]:
        cards = [(card, "offer", i) for i, card in enumerate(self._offered_cards())]
        cards += [(self.board.card(held.tag), "blueprint", i) for i, held in enumerate(self.state.blueprints)]
        first, mapped = min(peek.option, len(cards) - 1) if peek else 0, {}
        for place in sorted(range(len(cards)), key=lambda place: place != first):
            card, source, index = cards[place]
            mapped[place] = Prospect(self.board, card, self.distance, source, index)
            if peek and place == first:
                peek.show(self._heat(mapped[place]))
        return [mapped[place] for place in range(len(cards))]

    def _heat(self, prospect: Prospect) -> HeatMaps:
        shape = self.board.height, self.board.width
        return HeatMaps(prospect.maps.weekly.reshape(shape), prospect.maps.value.reshape(shape))

    def _offered_cards(self) -> list[Card]:
        """Midway through a card, its place is taken by the copies that remain."""
        board, placing = self.board, self.state.placing
        cards = [board.card(offer.tag, offer.copies, offer.modifier) for offer in self.state.offers]
        self.in_hand = None
        if placing:
            key = self.catalog.key(placing.tag)
            self.in_hand = next((i for i, card in enumerate(cards) if card.tag == key), len(cards))
            offered = cards[self.in_hand].modifier if self.in_hand < len(cards) and not placing.blueprint else None
            cards[self.in_hand : self.in_hand + 1] = [board.card(key, placing.remaining, placing.modifier or offered)]
        return cards

    def _available(self, prospect: Prospect) -> bool:
        if prospect.source == "blueprint":
            return self.state.placing is None and self.state.blueprints[prospect.index].uses > 0
        return self.in_hand in (None, prospect.index)

    def _choose(self) -> dict[Prospect, Choice]:
        if self.strategy.planner != "lookahead":
            return {prospect: lookahead.greedy(prospect) for prospect in self.prospects}
        urgent = lookahead.urgency(self.state, self.survey.week)
        cards = lookahead.follow_ups(self.board, self.state)
        # A blueprint's value is that of its best tile.
        return {
            p: lookahead.look_ahead(p, self.strategy.weights, urgent, cards)
            if p.source == "offer"
            else lookahead.greedy(p)
            for p in self.prospects
        }

    def can_search(self) -> bool:
        return is_decision(self.state) and self.board.weeks > 0 and bool(self.state.offers or self.prospects)

    def _best(self, source: str) -> Prospect | None:
        harmless = [p for p, choice in self.choices.items() if p.source == source and not choice.plan.harmful]
        return max(harmless, key=lambda p: (self.choices[p].worth, self.choices[p].plan.gain.weekly), default=None)

    def _ending(self) -> Step:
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
        assert step.prospect and step.plan
        if self._ending().action == "reroll":
            return Step("reroll")
        board, cards = self.board, [p for p in self.prospects if p.source == "offer"]
        nearby = board.area(step.plan.tiles[0], L.IN_RANGE, BLUEPRINT_REACH)
        with board.trial():
            for tile in step.plan.tiles:
                board.place(step.prospect.card, tile)
            values = {p: p.value_now(nearby) for p in cards}
        best = max((p for p in cards if values[p] >= 0), key=values.__getitem__, default=None)
        return Step("place", best) if best else Step("skip")

    def _move(self, step: Step, found: Verdict | None) -> Move:
        then, reason = (found.then, found.reason) if found else (None, None)
        if found and found.overrules_mean and self.reroll.draw_mean is not None:
            reason = f"the mean says keep, but {reason}"
        if step.action == "reroll":
            deed = Deed(action="reroll")
            return Move(action="reroll", deed=deed, text=deed.text, reason=reason or "this draw is well below the mean")
        if step.prospect is None or step.plan is None:
            deed = Deed(action="skip", passes="copies" if self.state.placing else None if self.offers else "nothing")
            why = "no card has a tile that is known to be legal and does no harm" if self.offers else None
            return Move(action="skip", deed=deed, text=deed.text, reason=why)
        card, (x, y), follow_up = step.prospect.card, self.board.spot(step.plan.tiles[0]), None
        location = self.landmarks.locate((x, y))
        deed = Deed(action=step.action, label=card.entry.label, copies=len(step.plan.tiles), location=location)
        if step.action == "blueprint" and self.state.offers:
            then = then or self._after_blueprint(step)
            follow_up = Deed(action=then.action, label=then.prospect.card.entry.label if then.prospect else None)
        return Move(
            action=step.action,
            tag=card.tag,
            x=x,
            y=y,
            index=step.prospect.index,
            text=deed.followed_by(follow_up),
            where=location.text,
            reason=reason,
            deed=deed,
            follow_up=follow_up,
        )

    @cached_property
    def removal(self) -> Removal | None:
        may_remove = self.state.removes and is_decision(self.state)
        return options.best_removal(self.board, self.landmarks) if may_remove else None

    def _weighed_removal(self, found: Verdict | None, step: Step, projected: float) -> Removal | None:
        """Removes are few, so one is advised only to clear the milestone."""
        if self.removal is None:
            return None
        if found:
            return self.removal.model_copy(update=found.removal)
        short = self.state.milestone.target - projected - (step.plan.gain.value if step.plan else 0)
        return self.removal.model_copy(update={"advised": 0 < short <= self.removal.value})

    def _options(self, prospects: list[Prospect], found: Verdict | None) -> tuple[Option, ...]:
        judged = found.options if found else {}
        # The search valued later copies roughly.
        choices = self.choices | {
            p: Choice(p.follow(j.choice.plan.tiles, j.choice.plan.note), j.choice.worth) for p, j in judged.items()
        }
        # Rollouts and maps are not one scale, so an option that the search left out is given no gap.
        ranked = [p for p in prospects if p in (judged if any(p in judged for p in prospects) else choices)]
        worths = [choices[p].worth for p in ranked]
        described = []
        for prospect in prospects:
            choice = choices.get(prospect)
            extra: dict[str, object] = (
                {"gap": round(max(worths) - choice.worth, 4)} if choice and prospect in ranked else {}
            )
            extra["available"] = self._available(prospect)
            if prospect in judged:
                extra |= {"chance": judged[prospect].chance, "too_close": judged[prospect].too_close}
            described.append(options.describe(prospect, choice, self.landmarks).model_copy(update=extra))
        return tuple(described)

    def analysis(self, found: Verdict | None, provisional: bool) -> Analysis:
        board, survey, state = self.board, self.survey, self.state
        step = found.step if found else self.first_step()
        choosing = state.phase == "choosing"
        warnings = [SAMPLE_WARNING] if self.catalog.placeholder else []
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
            provisional=provisional,
            sample_rules=self.catalog.placeholder,
            week=round(survey.week, 7),
            buildings=tuple(standings[tile] for tile in board.loaded),
            offers=self._options(self.offers, found),
            blueprints=self._options(self.blueprints, found),
            reroll=self.reroll.model_copy(update=found.odds) if found else self.reroll,
            move=self._move(step, found) if choosing else None,
            removal=None if provisional else self._weighed_removal(found, step, forecast.projected),
            forecast=forecast.model_copy(update=found.forecast) if found else forecast,
            warnings=(*warnings, *options.board_warnings(board)),
            unsupported=options.unsupported(board),
            warning_topics=options.warning_topics(board),
        )
        return Analysis(state, advice, tuple(map(self._heat, self.offers + self.blueprints)), self.history)
