"""Traces a gap in what two boards pay or give to the buildings and items behind it."""

from collections.abc import Iterator
from math import log
from statistics import mode

import numpy as np

from combotui.catalog.catalog import Catalog
from combotui.engine.rollout.job import Results
from combotui.engine.rollout.position import USUAL_WEEKS
from combotui.engine.world import layout as L
from combotui.formats.actions import CODES
from combotui.formats.advice import Factor, Payer
from combotui.game.board import Board

MOST_PAYERS = 3
NOTICED = 0.15  # of the largest difference
LATER_SHARE = 0.25  # of a gap in income, for the later cards to be named
RARER = 0.75  # a card that is played only so much as often differs in that, rather than in what it adds
_BUILDING = CODES["place"], CODES["blueprint"]
_SOURCES = L.MAX_KINDS + L.MAX_ITEMS
_STATS = {
    **dict.fromkeys(("steady", "idle"), L.POINTS),
    "gold_flow": L.GOLD,
    "reroll_flow": L.REROLLS,
    "gift_flow": L.AN_ITEM,
    "blueprint_flow": L.A_BLUEPRINT,
}


def _means(sides: tuple[Results, Results], stat: int, field: str) -> L.FloatRows:
    """For each source, a pair."""
    tallies = (side["tallies"][side["tallies"]["stat"] == stat] for side in sides)
    means: L.FloatRows = np.column_stack([np.bincount(t["source"], t[field], _SOURCES) for t in tallies]) / len(
        sides[0]
    )
    return means


def _each(totals: L.Floats, counts: L.Floats) -> L.Floats:
    """A side with none takes the other's figure, so that the gap is put down to the count."""
    each: L.Floats = np.where(counts > 0, totals / counts.clip(1e-9), totals.max() / max(1e-9, counts.max()))
    return each


def _set_off_by(catalog: Catalog, results: Results, source: int, stat: int) -> str | None:
    tallies = results["tallies"][(results["tallies"]["source"] == source) & (results["tallies"]["stat"] == stat)]
    kind = mode(tallies["set_off_by"][tallies["times"] > 0].tolist() or [L.NONE])
    return catalog.entries[kind].label if kind != L.NONE else None


def _largest(gaps: L.Floats) -> list[int]:
    order = np.argsort(-abs(gaps), kind="stable")[:MOST_PAYERS].tolist()
    return [source for source in order if abs(gaps[source]) > NOTICED * abs(gaps).max()]


def growers(catalog: Catalog, sides: tuple[Results, Results]) -> Iterator[Payer]:
    """Each with what it sets off."""
    growths = _means(sides, L.GROWTH, "amount").round(2)
    for kind in _largest(gaps := growths[:, 0] - growths[:, 1]):
        label, gap = catalog.entries[kind].label, round(gaps[kind], 2)
        yield Payer(label=label, gap=gap, differs_in="growth", figures=tuple(growths[kind]))


def payers(board: Board, part: str, sides: tuple[Results, Results]) -> Iterator[Payer]:
    """What a kind pays is its number, times the firings of each, times the amount of one. The sides are as long."""
    if (stat := _STATS.get(part)) is None:
        return
    catalog, amounts, times = board.catalog, _means(sides, stat, "amount"), _means(sides, stat, "times")
    numbers, gaps = _means(sides, L.NUMBER, "amount"), amounts[:, 0] - amounts[:, 1]
    for source in _largest(gaps):
        number = numbers[source] if numbers[source].any() else np.ones(2)  # a paint, or what is built meanwhile
        number = number if source < L.MAX_KINDS else number.clip(max=1)  # a second copy counts as more firings
        is_to_come = number.max() < 1 and source not in board.tiles["kind"]
        factors: dict[Factor, L.Floats] = {
            "held" if source >= L.MAX_KINDS else "played" if is_to_come else "number": number,
            "firings": _each(times[source], number),
            "amount": _each(amounts[source], times[source]),
        }
        leads = {name: log((abs(a) + 1e-6) / (abs(b) + 1e-6)) for name, (a, b) in factors.items()}
        cause = max(leads, key=lambda name: leads[name] * np.sign(gaps[source] * amounts[source].sum()))
        entry = catalog.entries[source] if source < L.MAX_KINDS else catalog.items.at(source - L.MAX_KINDS)
        yield Payer(
            label=entry.label,
            gap=round(gaps[source] / (USUAL_WEEKS if stat == L.POINTS else 1), 2),
            differs_in=cause,
            figures=tuple(factors[cause].round(2)),
            set_off_by=_set_off_by(catalog, sides[int(gaps[source] < 0)], source, stat),
        )


def _ousting(catalog: Catalog, kind: int, better: Results, worse: Results) -> str | None:
    """The other card that mostly stands, after the worse move, on the tile that this one has after the better."""
    tile = mode(better["tile"][better["card"] == kind].tolist())
    there = worse[(worse["tile"] == tile) & (worse["week"] > 0) & np.isin(worse["kind"], _BUILDING)]["card"].tolist()
    other = mode(there or [kind])
    return catalog.entries[other].label if other != kind and there.count(other) >= len(worse) / 2 else None


def later_card(catalog: Catalog, sides: tuple[Results, Results], gap: float, first_week: int) -> Iterator[Payer]:
    """The card of later weeks with most to do with a gap in income, if it has much."""
    is_later = [(side["plays"]["kind"] == CODES["place"]) & (side["plays"]["week"] >= first_week) for side in sides]
    later = [side["plays"][mask] for side, mask in zip(sides, is_later, strict=True)]
    adds = np.column_stack([np.bincount(plays["card"], plays["adds"], L.MAX_KINDS) for plays in later]) / len(sides[0])
    shares = (adds[:, 0] - adds[:, 1]) / (gap or np.inf)
    if min(shares.sum(), 2 * shares.max()) < LATER_SHARE:
        return
    kind, better = int(shares.argmax()), int(gap < 0)
    if adds[kind, better] <= 0:
        return
    of_the_kind = (mask & (side["plays"]["card"] == kind) for side, mask in zip(sides, is_later, strict=True))
    played = np.array([mask.any(axis=1).mean() for mask in of_the_kind])
    is_rarer = played[1 - better] <= RARER * played[better]
    yield Payer(
        label=catalog.entries[kind].label,
        gap=round(adds[kind, 0] - adds[kind, 1], 2),
        differs_in="played" if is_rarer else "adds",
        figures=tuple((played if is_rarer else adds[kind] / played.clip(1e-9)).round(2)),
        ousted_by=_ousting(catalog, kind, later[better], sides[1 - better]["plays"]),
    )
