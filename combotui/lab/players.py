"""Arms: planners with switches, and the loop in which one plays a simulated game."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from combotui.formats.base import InputError
from combotui.formats.weights import read_weights
from combotui.game._action import Action, move_of
from combotui.game._run.practice import Game
from combotui.game.catalog import Catalog, ScoringModel
from combotui.game.moves import IllegalMove
from combotui.planner.advisor import Advisor
from combotui.planner.analysis import Analysis
from combotui.planner.draws import History
from combotui.planner.strategy import PlannerName, Strategy

PLANNERS = ("random", *reversed(get_args(PlannerName)))
SWITCHES = (
    "reroll=odds|mean|never, window=N|run, room=on|off, lookahead=on|off, model=full|simple, effort=N, weights=FILE"
)


@dataclass(frozen=True)
class Arm:
    """Written `lookahead:reroll=never,room=off`."""

    name: str
    strategy: Strategy
    model: ScoringModel | None = None  # the model that it plans by, if not the one that the game is played in
    random: bool = False

    @classmethod
    def parse(cls, text: str) -> "Arm":
        planner, _, switches = text.partition(":")
        if planner not in PLANNERS:
            raise InputError(f"{text}: an arm starts with one of {', '.join(PLANNERS)}")
        name: Any = "greedy" if planner == "random" else planner
        arm = cls(text, Strategy(name, "never" if planner == "random" else "odds"), random=planner == "random")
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
        return Advisor(catalog, self.strategy)


@dataclass
class Log:
    rerolls: int = 0
    illegal: int = 0
    weeks: dict[tuple[int, int], Action] = field(default_factory=dict)  # how each week was ended
    chances: list[tuple[int, float]] = field(default_factory=list)  # milestone, and the chance given for it


def _random_plays(analysis: Analysis, random: np.random.Generator) -> list[Action]:
    offers = analysis.advice.offers
    playable = [index for index, option in enumerate(offers) if option.x is not None]
    if not playable:
        return [Action("skip")]
    index = int(random.choice(playable))
    y, x = random.choice(np.argwhere(~np.isnan(analysis.maps[index].value))).tolist()
    return [Action("place", offers[index].tag, ((x, y),))]


def _advised_plays(analysis: Analysis) -> list[Action]:
    move = move_of(analysis.advice)
    return [move] if move.kind == "use" else [Action(move.kind, move.tag, (spot,)) for spot in move.tiles] or [move]


def play_out(
    game: Game,
    advisor: Advisor,
    random: bool = False,
    until: Callable[[Game], bool] = lambda game: False,
    watch: Callable[[Analysis], None] = lambda analysis: None,
) -> Log:
    """Follows the advice to the end of the game. An illegal move is counted and costs the week."""
    log, history, dice = Log(), History(), np.random.default_rng(abs(game.seed))
    while not game.result and not until(game):
        analysis = advisor.advise(game.state, history)
        watch(analysis)
        history, advice = analysis.history, analysis.advice
        week = game.stage, game.state.milestone.weeks_left
        if advice.forecast.chance is not None:
            log.chances.append((game.stage, advice.forecast.chance))
        try:
            if advice.move and advice.move.action == "reroll":
                game.reroll()
                log.rerolls += 1
                continue
            plays = _random_plays(analysis, dice) if random else _advised_plays(analysis)
            log.weeks[week] = plays[0]
            game.play(plays[0])
            for later in plays[1:]:
                # Building a copy can spawn something onto the next one's tile; the player would then look again.
                if later.spot in game.state.board.standing() and later.spot not in analysis.state.board.standing():
                    break
                game.play(later)
            else:
                if game.state.placing and not random:
                    game.play(Action("skip"))
        except IllegalMove:
            log.illegal += 1
            game.play(Action("skip"))
    return log
