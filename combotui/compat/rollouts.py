"""0.1.0's rollouts: eleven arguments, with the deck as a table of numbers."""

from itertools import groupby
from typing import Any

import numpy as np

from combotui.formats.base import MAX_COPIES
from combotui.game._kernels import layout as L
from combotui.game._simulation import actions
from combotui.game._simulation.draws import CARDS_A_DRAW
from combotui.planner import _value
from combotui.planner._search import job
from combotui.planner._search.deck import Deck
from combotui.planner._search.job import MAX_PLACED as MAX_PLACED
from combotui.planner._search.rollouts import MAX_PLACING_WEEKS as MAX_PLACING_WEEKS
from combotui.planner._search.rollouts import play_rollouts

WEIGHT, COPIES, HELD, OFFERED, UNSPENT, DRAWN = range(6)
CARD, TILE, ENDS_WEEK = range(3)
SCORE, LASTING, CLEAR_WEEK, REROLLS_LEFT = range(4)
REROLL = -2
REMOVALS_TRIED = 24


def _table(deck: Deck) -> L.FloatRows:
    table, slots = np.zeros((len(deck.actions), 6)), deck.actions["slot"]
    held = deck.actions["kind"] == actions.BLUEPRINT
    table[:, WEIGHT], table[:, COPIES], table[:, OFFERED] = deck.weights, deck.actions["copies"], ~held & (slots >= 0)
    table[held, HELD] = deck.board.memory["run"]["uses"][slots[held]]
    return table


table = property(_table)
reroll_income = property(lambda deck: float((deck.draws[1] - deck.draws[1].mean()).clip(0).mean()))
cards = property(lambda deck: deck.actions["card"].copy())


def _first_moves(steps: L.IntRows) -> L.IntRows:
    moves = []
    for card, rows in groupby(steps.tolist(), lambda step: step[CARD]):
        kind = actions.REROLL if card == REROLL else actions.SKIP if card == L.NONE else actions.PLACE
        tiles = [step[TILE] for step in rows] + [L.NONE] * MAX_COPIES
        moves.append([kind, max(card, L.NONE), *tiles[:MAX_COPIES]])
    return np.array(moves, np.int64).reshape(-1, job.TILES + MAX_COPIES)


def roll_out(
    w: L.World,
    cards: Any,
    deck: L.FloatRows,
    opening: L.FloatRows,
    tops: L.IntRows,
    bars: L.FloatRows,
    steps: L.IntRows,
    heat: L.Floats,
    seed: int,
    first: int,
    results: L.FloatRows,
) -> None:
    """Fills `results` with rollouts `first` onward. `bars[weeks, rerolls]` is the value below which to reroll."""
    rows, held, offered = np.zeros(len(cards), L.ACTION), deck[:, HELD] > 0, deck[:, OFFERED] > 0
    rows["card"], rows["copies"], rows["kind"] = (
        cards,
        deck[:, COPIES],
        np.where(held, actions.BLUEPRINT, actions.PLACE),
    )
    rows["slot"] = np.where(held, held.cumsum() - 1, np.where(offered, offered.cumsum() - 1, L.NONE))
    hand, notes = np.empty(max(CARDS_A_DRAW, offered.sum()), np.int64), np.zeros(1, job.NOTES)[0]
    weights, clocks = deck[:, WEIGHT].copy(), np.empty(len(deck))
    kinds, held_rows, no_rows = rows["card"]["kind"][held], np.full(L.MAX_KINDS, L.NONE), np.full(L.MAX_ITEMS, L.NONE)
    held_rows[kinds] = np.flatnonzero(held)
    maps, moves = (opening, np.zeros_like(opening), tops), _first_moves(steps)
    given = job.Job(rows, weights, *maps, held_rows, no_rows, np.zeros(1), bars, moves, seed, hand, clocks, heat, notes)
    run, played = np.frombuffer(w, L.WORLD)["run"], np.zeros((len(results), job.COLUMNS))
    before = run.copy()
    notes["may_skip"], notes["plays_on"], notes["opening_weeks"] = True, True, run["weeks"][0]
    run["scored"], run["blueprint_count"], run["charged"] = 0, len(kinds), False
    run["uses"][0, : len(kinds)], run["blueprint_kinds"][0, : len(kinds)] = deck[held, HELD], kinds
    try:
        play_rollouts(w, given, first, played)
    finally:
        run[:] = before
    results[:] = played[:, [job.SCORE, _value.WEEKLY, job.CLEAR_WEEK, _value.REROLLS]]
