"""Traces a gap in what two boards pay or give to the buildings and items behind it."""

from math import log
from statistics import mode

import numpy as np

from combotui.catalog.catalog import Catalog
from combotui.engine.rollout.job import Results
from combotui.engine.rollout.position import USUAL_WEEKS
from combotui.engine.world import layout as L
from combotui.formats.advice import Factor, Payer

MOST_PAYERS = 3
NOTICED = 0.15  # of the largest difference
_SOURCES = L.MAX_KINDS + L.MAX_ITEMS
_STATS = {
    **dict.fromkeys(("steady", "idle"), L.NO_STAT),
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
    return catalog.entries[kind].label if kind not in (L.NONE, source) else None


def payers(catalog: Catalog, part: str, sides: tuple[Results, Results]) -> tuple[Payer, ...]:
    """What a kind pays is its number, times the firings of each, times the amount of one. The sides are as long."""
    if (stat := _STATS.get(part)) is None:
        return ()
    amounts, times = _means(sides, stat, "amount"), _means(sides, stat, "times")
    numbers, gaps, found = _means(sides, L.COUNT, "amount"), amounts[:, 0] - amounts[:, 1], []
    for source in np.argsort(-abs(gaps), kind="stable")[:MOST_PAYERS].tolist():
        if abs(gaps[source]) <= NOTICED * abs(gaps).max():
            break
        number = numbers[source] if numbers[source].any() else np.ones(2)  # a paint, or what is built meanwhile
        factors: dict[Factor, L.Floats] = {
            "number" if source < L.MAX_KINDS else "held": number,
            "firings": _each(times[source], number),
            "amount": _each(amounts[source], times[source]),
        }
        leads = {name: log((abs(a) + 1e-6) / (abs(b) + 1e-6)) for name, (a, b) in factors.items()}
        cause = max(leads, key=lambda name: leads[name] * np.sign(gaps[source] * amounts[source].sum()))
        entry = catalog.entries[source] if source < L.MAX_KINDS else catalog.items.at(source - L.MAX_KINDS)
        found.append(
            Payer(
                label=entry.label,
                gap=round(gaps[source] / (USUAL_WEEKS if stat == L.NO_STAT else 1), 2),
                differs_in=cause,
                figures=tuple(factors[cause].round(2)),
                set_off_by=_set_off_by(catalog, sides[int(gaps[source] < 0)], source, stat),
            )
        )
    return tuple(found)
