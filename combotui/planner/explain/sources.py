"""Where a building's Mult, range and speed come from, found by taking each possible source away in turn."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from combotui.engine.world import layout as L
from combotui.game.board import Board
from combotui.game.cards import REMOVAL

_STATS = {"mult": "Mult", "range": "Range", "cooldown": "Cooldown", "count": "Picks"}


def held_things(board: Board) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each heirloom, councillor and perk, with what takes it away."""
    for slot in range(board.run["held_count"]):
        if (held := board.run["held"][slot])["copies"] and held["kind"] > L.UNKNOWN_ITEM:
            yield board.inventory.items.at(int(held["kind"])).label, partial(board.act, "drop", slot=slot)


def buildings_by_label(board: Board) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for tile in board.occupied().tolist():
        found.setdefault(entry.label if (entry := board.entry_at(tile)) else "", []).append(tile)
    return found


def _givers(board: Board, but: int) -> Iterator[tuple[str, Callable[[], object]]]:
    giving = [entry for entry in board.catalog.entries if entry.row.find("aura") or entry.row.find("ring")]
    for entry in giving:
        if tiles := [tile for tile in np.flatnonzero(board.tiles["kind"] == entry.index).tolist() if tile != but]:
            yield entry.label, partial(board.place, REMOVAL, *tiles)


def stat_sums(board: Board, tile: int) -> list[str]:
    """A sum for each stat that is not its kind's own. Sources stay away once taken, so the parts add up."""
    record, kind = board.tiles[tile], board.rulebook.kinds[board.tiles["kind"][tile]]
    bases = np.array([1, kind["range"], kind["cooldown"], kind["count"]], float)

    def given() -> L.Floats:
        found: L.Floats = np.array([record[name] - record[f"own_{name}"] for name in _STATS], float) - bases
        return found

    def left_without(thing: tuple[str, Callable[[], object]]) -> float:
        with board.trial():
            thing[1]()
            return float(abs(given()).sum())

    # Each is to have only what it gives directly. So buildings go first, and an heirloom before one that it builds on.
    held = sorted(held_things(board), key=left_without, reverse=True) if abs(given()).max() > 1e-6 else []
    totals, parts = [float(record[name]) for name in _STATS], [Counter[str]() for _ in _STATS]
    own = f"of its own (from {'paint, ' * bool(record['paint'])}upgrades, growth or a drawback)"
    with board.trial():
        for label, take_away in (*_givers(board, tile), *held):
            if abs(before := given()).max() > 1e-6:
                take_away()
                for found, amount in zip(parts, (before - given()).tolist(), strict=True):
                    found[label] += amount
    lines = []
    for name, total, base, found in zip(_STATS.values(), totals, bases.tolist(), parts, strict=True):
        found[own] = total - base - found.total()
        terms = [f"{'+' if n > 0 else '-'} {abs(round(n, 3)):g} {label}" for label, n in found.items() if abs(n) > 5e-4]
        floor = ", but never under 1" * (name == "Cooldown" and total < 1)
        lines += [f"{name} {round(total, 3):g} = {base:g} {' '.join(terms)}{floor}"] * bool(terms and (base or total))
    return lines
