"""Arms: planners with switches, and the loop in which one plays a simulated game."""

import math
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from combotui.catalog.catalog import Catalog, ScoringModel
from combotui.formats.advice import Advice, Reach
from combotui.formats.base import InputError
from combotui.formats.value import read_value
from combotui.formats.weights import read_weights
from combotui.game.action import Action, IllegalMove, advised_action
from combotui.game.practice.run import PracticeRun
from combotui.game.turns import is_decision
from combotui.lab.quick_player import QuickPlayer
from combotui.lab.rivals import Hobbled, OtherRelease
from combotui.planner.advisor import Advisor
from combotui.planner.analysis import Analysis
from combotui.planner.draws import History
from combotui.planner.prices import Prices
from combotui.planner.strategy import PlannerName, Strategy
from combotui.planner.value import ValueInput

PLANNERS = ("random", *reversed(get_args(PlannerName)))
SWITCHES = (
    "reroll=odds|mean|never, window=N|run, room=on|off, lookahead=on|off, model=full|simple, effort=N, weights=FILE, "
    "quick=on|weeks|off, value=on|off|FILE, shop=greedy, guilds=random, quests=random, program=PATH"
)


@dataclass(frozen=True)
class Arm:
    """Written `lookahead:reroll=never,room=off`."""

    name: str
    strategy: Strategy
    model: ScoringModel | None = None  # the model that it plans by, if not the one that the game is played in
    random: bool = False
    program: str | None = None  # another release's `combotui`, which then chooses the week's moves
    unadvised: frozenset[str] = frozenset()  # of shop, guilds and quests
    most_milestones: float = math.inf  # after which it gives a run up

    @classmethod
    def parse(cls, text: str) -> "Arm":
        planner, _, switches = text.partition(":")
        if planner not in PLANNERS:
            raise InputError(f"{text}: an arm starts with one of {', '.join(PLANNERS)}")
        name: Any = "greedy" if planner == "random" else planner
        strategy = Strategy(name, "never" if planner == "random" else "odds", threads=1, explains=False)
        arm = cls(text, strategy, random=planner == "random")
        for switch in sorted(filter(None, switches.split(",")), key=lambda switch: not switch.startswith("weights")):
            arm = arm._switched(switch)
        return arm

    def _switched(self, switch: str) -> "Arm":
        key, _, text = switch.partition("=")
        value: Any = text
        weights = self.strategy.weights
        changes: dict[str, Any]
        match key, value:
            case "model", "full" | "simple":
                return replace(self, model=value)
            case "program", _:
                return replace(self, program=text)
            case ("shop", "greedy") | ("guilds" | "quests", "random"):
                return replace(self, unadvised=self.unadvised | {key})
            case "quick", "on" | "weeks" | "off":
                changes = {"quick": value}
            case "value", _:
                changes = {} if value == "on" else {"value": None if value == "off" else read_value(Path(text))}
            case "reroll", "odds" | "mean" | "never":
                changes = {"reroll": value}
            case "window", "run":
                changes = {"window": None}
            case "window" | "effort", _ if text.isdecimal() and 0 < int(text) <= 10**6:
                changes = {key: int(text)}
            case "room" | "lookahead", "on" | "off":
                term = "room" if key == "room" else "potential"
                zeroed = {f"{term}_flat": 0, f"{term}_urgent": 0} if value == "off" else {}
                changes = {"weights": weights.model_copy(update=zeroed)}
            case "weights", _:
                changes = {"weights": read_weights(Path(text))}
            case _:
                raise InputError(f"{self.name}: no such switch as '{switch}'. The switches are {SWITCHES}")
        return replace(self, strategy=replace(self.strategy, **changes))

    def advisor(self, catalog: Catalog) -> Advisor:
        """Whatever model it scores by, an arm places by the rules of the game that it plays in."""
        if self.model not in (None, catalog.model):
            catalog = Catalog(
                catalog.rules,
                self.model or "full",
                catalog.corrections,
                True,
                item_corrections=catalog.item_corrections,
            )
        if self.program:
            return OtherRelease(catalog, self.strategy, self.program)
        return Hobbled(catalog, self.strategy, self.unadvised)


@dataclass
class Log:
    rerolls: int = 0
    illegal: int = 0
    weeks: dict[tuple[int, int], Action] = field(default_factory=dict)  # how each week was ended
    chances: list[tuple[int, float]] = field(default_factory=list)  # milestone, and the chance given for it
    run_chances: list[tuple[int, float]] = field(default_factory=list)
    reaches: list[tuple[int, str, Reach]] = field(default_factory=list)  # with the phase
    value_inputs: list[tuple[int, ValueInput]] = field(default_factory=list)
    overtime: set[int] = field(default_factory=set)  # the milestones that drew on an extra week
    actions: Counter[str] = field(default_factory=Counter)


def _random_plays(analysis: Analysis, random: np.random.Generator) -> list[Action]:
    offers = analysis.advice.offers
    playable = [index for index, option in enumerate(offers) if option.x is not None]
    if not playable:
        return [Action("skip")]
    index = int(random.choice(playable))
    y, x = random.choice(np.argwhere(~np.isnan(analysis.maps[index].value))).tolist()
    return [Action("place", offers[index].tag, ((x, y),))]


def _advised_plays(advice: Advice) -> list[Action]:
    move = advised_action(advice) or Action("skip")
    return [move] if move.kind == "use" else [Action(move.kind, move.tag, (spot,)) for spot in move.tiles] or [move]


def _play(game: PracticeRun, plays: list[Action], passes_up_copies: bool) -> None:
    before = game.state.board.standing()
    game.play(plays[0])
    for later in plays[1:]:
        # Building a copy can spawn something onto the next one's tile; the player would then look again.
        if later.spot in game.state.board.standing() and later.spot not in before:
            return
        game.play(later)
    if game.state.placing and passes_up_copies and plays[0].kind in ("place", "blueprint"):
        game.play(Action("skip"))


def _pass(game: PracticeRun, analysis: Analysis, dice: np.random.Generator) -> None:
    """Gives up the week, or the shop, as cheaply as the game allows."""
    try:
        game.play(
            Action("choose", index=0) if game.state.choices else Action("leave" if game.state.between_weeks else "skip")
        )
    except IllegalMove:
        game.play(_random_plays(analysis, dice)[0])


def _checkpoint(game: PracticeRun, shops_quickly: bool) -> tuple[int, bool] | None:
    """Where a run that is played quickly is searched, once each: as a milestone opens, and as it ends.

    If it `shops_quickly`, every other opening is before the shop, so that a fit can tell what a shop is worth.
    """
    state, goal = game.state, game.state.milestone
    may_end = goal.weeks_left <= 1 or not (state.can_finish or goal.score < goal.target / 2)
    opens = state.phase == "packs" if shops_quickly and (game.seed + game.stage) % 2 else is_decision(state)
    return (game.stage, may_end) if opens or (may_end and is_decision(state)) else None


def play_out(
    game: PracticeRun,
    advisor: Advisor,
    random: bool = False,
    until: Callable[[PracticeRun], bool] = lambda game: False,
    watch: Callable[[Analysis], None] = lambda analysis: None,
) -> Log:
    """Follows the advice to the end of the game. An illegal move is counted and costs the week."""
    log, history, dice = Log(), History(), np.random.default_rng(abs(game.seed))
    quick, asked, value = QuickPlayer(advisor.rulebook, game.seed), set[object]([None]), advisor.strategy.value
    mode = advisor.strategy.quick
    while not game.result and not until(game):
        log.overtime |= {game.stage} if game.state.in_extra_week else set()
        checkpoint = _checkpoint(game, mode == "on")
        hurries = mode == "on" or (mode == "weeks" and not game.state.between_weeks)
        if hurries and value and log.value_inputs and checkpoint in asked:
            with suppress(IllegalMove):
                game.play(move := quick.move(game.state, Prices.under(value, *log.value_inputs[-1][1])))
                log.actions[move.kind] += 1
                continue
        asked.add(checkpoint)
        analysis = advisor.advise(game.state, history)
        watch(analysis)
        history, advice, state = analysis.history, analysis.advice, game.state
        in_time = None if state.in_extra_week else advice.forecast.chance
        winning = advice.forecast.run_chance if state.milestone.endless is None else None
        for chances, chance in (log.chances, in_time), (log.run_chances, winning):
            chances += [] if chance is None else [(game.stage, chance)]
        log.value_inputs += [(game.stage, analysis.value_input)] if analysis.value_input else []
        log.reaches += [(game.stage, state.phase, advice.forecast.reach)] if advice.forecast.reach else []
        plays = _random_plays(analysis, dice) if random and not state.between_weeks else _advised_plays(advice)
        log.actions[plays[0].kind] += 1
        log.rerolls += plays[0].kind == "reroll"
        if plays[0].kind in ("place", "blueprint", "skip", "use", "finish"):
            log.weeks[game.stage, state.milestone.weeks_left] = plays[0]
        try:
            _play(game, plays, not random)
        except IllegalMove:
            log.illegal += 1
            _pass(game, analysis, dice)
    return log
