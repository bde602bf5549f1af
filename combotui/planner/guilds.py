"""Each pair of guilds as an option: what its cards would add on this island, and what they pay for there."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from combotui.catalog.entry import Entry
from combotui.engine.world import layout as L
from combotui.formats.advice import Option
from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import Guilds
from combotui.game.board import Board
from combotui.game.draft import pool_for, stage_of
from combotui.game.figures import Gain
from combotui.planner.checking import PlanChecker, trial_steps
from combotui.planner.explain.causes import paying_targets
from combotui.planner.search.deck import Cancelled, Deck
from combotui.text.wording import signed

POOL_MS = 120  # of work


def _pays_for(board: Board, entry: Entry, tile: int) -> str | None:
    """With how much of that the whole island has."""
    with board.trial():
        board.place(board.card(entry.tag), tile)
        targets = paying_targets(board, tile)[0]
    if not targets:
        return None
    name = max(targets, key=lambda target: targets[target] * target[1])[0]
    standing = Counter(board.catalog[building.tag].label for building in board.loaded.values())
    return f"{name} ({standing[name]} on the island)" if standing[name] else name


def _strength(deck: Deck, guild: str) -> str:
    """By the best of its early cards."""
    board, early = deck.board, {name for names in shipped_ladder().early_cards for name in names}
    rows = {row: entry for tag, row in deck.pool_rows.items() if (entry := board.catalog[tag]).guild == guild}
    best = max((row for row in rows if rows[row].name in early), key=lambda row: deck.best.weekly[row], default=None)
    if best is None or deck.best.weekly[best] < 0.5:
        return f"{guild}'s first cards find nothing to pay for here"
    source = _pays_for(board, rows[best], int(deck.incomes[best].argmax()))
    return f"{rows[best].label} makes {signed(deck.best.weekly[best])}/wk" + f" from {source}" * bool(source)


def _mean_draw(deck: Deck, pair: Guilds, stage: int) -> tuple[float, float]:
    """The best card's weekly delta and value."""
    board = deck.board
    weights: L.Floats = deck.weights_of(pool_for(board.catalog, shipped_ladder(), pair.names, stage, board.state))
    draws = deck.sample_draws(weights, deck.hand_size)
    return float(draws.weekly.mean()), float(draws.value.mean())


def _hold_to_plays(deck: Deck, checker: PlanChecker) -> None:
    for tag, row in deck.pool_rows.items():
        if (value := deck.best.value[row]) > 0:
            first = trial_steps(deck.board.card(tag), [int(deck.opening[row].argmax())])
            deck.best.value[row] = checker.held_to_plays(first, Gain(value=value), POOL_MS / len(deck.pool_rows)).value


def guild_options(board: Board, seed: int, cancelled: Callable[[], bool]) -> list[Option]:
    """The board's pool holds every guild's cards. The figures are those of the best card of a draw."""
    pairs = [pair for pair in board.state.choices if isinstance(pair, Guilds)]
    options = [
        Option(tag=p.tag, name=p.tag, label=p.tag, group="guilds", guilds=p.names, fidelity="approximate")
        for p in pairs
    ]
    try:
        deck = Deck(board, [], (), seed, cancelled, ms=POOL_MS)
    except Cancelled:
        return options
    _hold_to_plays(deck, PlanChecker(board, seed, cancelled))
    strengths = {guild: _strength(deck, guild) for guild in {name for pair in pairs for name in pair.names}}
    stage, found = stage_of(board.state), []
    for pair, option in zip(pairs, options, strict=True):
        draws = np.array([_mean_draw(deck, pair, stage + later) for later in range(3)]).round(2)
        figures = {"weekly_delta": float(draws[0, 0]), "value": float(draws[0, 1]), "worth": float(draws[:, 1].mean())}
        found.append(option.model_copy(update=figures | {"notes": tuple(strengths[name] for name in pair.names)}))
    return found
