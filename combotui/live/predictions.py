"""Plays a real turn in the simulator, and sets what it gives beside what the game gave."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from combotui.catalog.rulebook import Rulebook
from combotui.engine.world import layout as L
from combotui.formats.actions import ACTIONS
from combotui.formats.advice import SINGLE_PRECISION, Difference
from combotui.formats.state import State
from combotui.game.board import Board
from combotui.game.cards import REMOVAL, Card
from combotui.game.caveats import standing_caveats
from combotui.game.moves import aim
from combotui.game.turns import Turn, added_hazards, moment

PLAYS = 100
# Milliseconds of work for them. A board on which too few fit goes unchecked.
PLAYS_MS = 40
FEWEST_PLAYS = 20
HURRIED_MS = 2  # once a newer state is waiting
RUN_FIGURES = "points", "gold", "rerolls", "removes", "cards refused"
_COUNTERS = RUN_FIGURES[1:-1]
# A building's field in a state: its field on a tile, and its name on screen.
BUILDING_FIGURES = {
    "countdown": ("countdown", "countdown"),
    "multiplier": ("mult", "Mult"),
    "range": ("range", "range"),
    "cooldown": ("cooldown", "cooldown"),
    "stored": ("stored", "stored points"),
    "paint_weeks": ("paint_left", "weeks of paint"),
}
_TILE_FIELDS = [field for field, _ in BUILDING_FIGURES.values()]

Flags = NDArray[np.bool_]
_Step = tuple[str, int, Card | None]  # as `Board.act` takes it


@dataclass(frozen=True)
class Observation:
    """Two decisions in a row, and the turn between them."""

    before: State
    after: State
    turn: Turn

    @property
    def week_ended(self) -> bool:
        return self.turn.lapse == "next week"

    @property
    def new_milestone(self) -> bool:
        return moment(self.before)[0] != moment(self.after)[0]

    @property
    def playable(self) -> bool:
        known = all(action.kind == "skip" or action.tiles for action in self.turn.actions)
        whole = not (self.before.unread or self.after.unread)
        return bool(known and whole and self.turn.actions and self.before.milestone.weeks_left)


@dataclass(frozen=True)
class Prediction:
    """A column for each of the run's figures, then for each building's. NaN marks what cannot be compared."""

    observation: Observation
    observed: L.Floats
    plays: L.FloatRows
    slack: L.Floats

    @cached_property
    def _ends(self) -> tuple[L.Floats, L.Floats]:
        return self.plays.min(axis=0) - self.slack, self.plays.max(axis=0) + self.slack

    @cached_property
    def within(self) -> Flags:
        low, high = self._ends
        return (low <= self.observed) & (self.observed <= high)

    @cached_property
    def hit(self) -> Flags:
        """Some play gave that very figure."""
        return np.asarray((abs(self.plays - self.observed) <= self.slack).any(axis=0))

    @cached_property
    def contradicted(self) -> Flags:
        """Further from every play than the plays are from each other, which luck does not explain."""
        (low, high), spread = self._ends, np.ptp(self.plays, axis=0)
        return np.asarray((self.observed < low - spread) | (self.observed > high + spread))

    def difference(self, rulebook: Rulebook, column: int) -> Difference:
        figures = {"ours": round(float(self.plays[:, column].mean()), 2), "game": float(self.observed[column])}
        if column < len(RUN_FIGURES):
            return Difference(what=RUN_FIGURES[column], **figures)
        place, figure = divmod(column - len(RUN_FIGURES), len(BUILDING_FIGURES))
        building = list(self.observation.after.board.standing().values())[place]
        what, label = list(BUILDING_FIGURES.values())[figure][1], rulebook.catalog[building.tag].label
        return Difference(what=what, label=label, x=building.x, y=building.y, **figures)


def _rests_on_guesses(board: Board, seen: Observation) -> bool:
    """A miss would then say nothing of the rules, and might teach the wrong thing."""
    inventory, used = board.inventory, {action.tag for action in seen.turn.actions if action.kind == "use"}
    if not inventory.modelled:
        return bool(used)
    held = {inventory.items.key(one.tag): one.amount for one in seen.before.consumables}
    vague = any(
        tag not in held or inventory.items[tag].caveat or inventory.is_unsized(inventory.items[tag], held[tag])
        for tag in used
        if tag
    )
    return vague or bool(standing_caveats(inventory))


def _was_rewarded(seen: Observation) -> bool:
    """A player claims a quest's reward at any time, so a turn that shows one coming in cannot be played again."""
    before, after = seen.before, seen.after
    if before.quest is None or before.quest.claimed:
        return False
    gained = len(after.heirlooms) > len(before.heirlooms) or after.votes != before.votes
    return after.quest is None or after.quest.claimed or gained or seen.new_milestone


def _may_be_the_reward(seen: Observation, found: Prediction) -> bool:
    """Whether the game has more than any play of a counter that the quest pays. Not every game shows the claim."""
    if (quest := seen.before.quest) is None or quest.claimed:
        return False
    paid = [name for name in _COUNTERS if quest.reward is None or quest.reward.kind.lower() == name]
    return any(found.observed[n] > found.plays[:, n].max() + found.slack[n] for n in map(RUN_FIGURES.index, paid))


def _steps(board: Board, seen: Observation) -> list[_Step]:
    modifiers = {board.catalog.key(offer.tag): offer.modifier for offer in seen.before.offers}
    steps: list[_Step] = []
    for action in seen.turn.actions:
        if action.kind == "use":
            used, tiles = aim(board, action)
            steps += [("use", tile, used) for tile in tiles]
            continue
        modifier = modifiers.get(action.tag) if action.tag and action.kind == "place" else None
        card = board.card(action.tag, len(action.tiles), modifier, action.kind == "blueprint") if action.tag else None
        steps += [(action.kind, tile, copy) for copy, tile in (card or REMOVAL).on(map(board.tile, action.tiles))]
        steps += [("skip", L.NONE, None)] * (action.kind == "skip")
    game_moves = ["week-end"] * seen.week_ended + ["next-milestone"] * seen.new_milestone
    return steps + [(kind, L.NONE, None) for kind in game_moves]


def _refused(board: Board, steps: list[_Step]) -> float:
    """Whether we would have refused the turn's one card. Where more was done, the order is not known."""
    (kind, tile, card), *rest = steps
    alone = kind == "place" and all(ACTIONS[later].by == "game" for later, *_ in rest)
    return float(not board.is_legal(card, tile)) if alone and card and not card.entry.uncheckable else np.nan


def _observed(board: Board, seen: Observation, kinds: L.Ints) -> L.Floats:
    before, after = seen.before, seen.after
    points = after.milestone.score - (0 if seen.new_milestone else before.milestone.score)
    if seen.new_milestone and after.heirlooms:
        points -= Board(board.rulebook, after).act("start")
    buildings = np.array([[getattr(b, field) for field in BUILDING_FIGURES] for b in after.board.standing().values()])
    buildings = buildings.astype(float).reshape(-1, len(BUILDING_FIGURES))
    base = board.rulebook.kinds[kinds]
    countdown, _, reach, cooldown, *_ = buildings.T
    countdown[:] = np.where(base["triggers"] & L.ON_COUNTDOWN, countdown.clip(1), np.nan)
    reach[base["range"] <= 0] = np.nan
    # An irrigated crop's may or may not show as 1.
    cooldown[:] = np.where((base["cooldown"] > 0) & ~base["one_shot"].astype(bool), cooldown.clip(1), np.nan)
    if seen.new_milestone:  # a shop and its rewards lie in between
        buildings[:, 1:] = np.nan
        return np.concatenate([[points, np.nan, np.nan, np.nan, 0], buildings.ravel()])
    return np.concatenate([[points, after.gold, after.rerolls, after.removes, 0], buildings.ravel()])


def predict(
    rulebook: Rulebook, seen: Observation, cancelled: Callable[[], bool] = lambda: False, ms: float = PLAYS_MS
) -> Prediction | None:
    """None if what was played is not known, or if the board is too slow to play it often enough."""
    if not seen.playable or _was_rewarded(seen) or added_hazards(rulebook.catalog, seen.before, seen.after):
        return None
    # With a quest the engine would pay the reward at once, and with a rank it would put down a Hazard of its own.
    board, standing = Board(rulebook, seen.before.changed(quest=None, rank=None)), seen.after.board.standing()
    at = np.array([board.tile(spot) for spot in standing], np.int64)
    kinds = np.array([board.catalog[building.tag].index for building in standing.values()], np.int64)
    if _rests_on_guesses(board, seen):
        return None
    steps, run, start = _steps(board, seen), board.run, board.work_done
    plays, full, refused = [], rulebook.catalog.model == "full", _refused(board, steps)
    for play in range(PLAYS if full else 1):
        with board.trial():
            board.seed(play)
            for step in steps:
                board.act(*step)
            points = float(run["scored"])
            tiles, held = board.tiles[at], [*(float(run[name]) for name in _COUNTERS), refused]
        tiles["cooldown"] = tiles["cooldown"].clip(1)
        figures = np.column_stack([tiles[field] for field in _TILE_FIELDS])
        figures[(tiles["kind"] != kinds) | (not full)] = np.nan
        plays.append(np.concatenate([[points], held if full else [np.nan] * len(held), figures.ravel()]))
        spent = board.work_done - start
        if spent > ms * min(1, 2 * len(plays) / FEWEST_PLAYS) or (spent > HURRIED_MS and cancelled()):
            break
    if full and len(plays) < FEWEST_PLAYS:
        return None
    observed = _observed(board, seen, kinds)
    slack = np.full(len(observed), 0.005)
    # The game's score is whole, and where it rounds Enchantment is not known.
    slack[0] = 0.005 if seen.before.enchant == 1 == seen.after.enchant else 1 + len(steps)
    found = Prediction(seen, observed, np.array(plays), slack + SINGLE_PRECISION * abs(np.nan_to_num(observed)))
    return None if _may_be_the_reward(seen, found) else found
