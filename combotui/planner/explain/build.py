"""A board as a build: what earns, what that rests on, what will not last, and what would add most."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from combotui.catalog.descriptions import running_out
from combotui.engine.world import layout as L
from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import Ware
from combotui.game.board import Board
from combotui.game.cards import REMOVAL
from combotui.game.inventory import TRIAL_WARE
from combotui.game.moves import item_card
from combotui.game.stock import Stock, by_visit
from combotui.planner.analysis import Build, Earning, Wanted
from combotui.planner.explain.holdings import change_in_pay
from combotui.planner.explain.sources import buildings_by_label, held_things
from combotui.planner.explain.trends import rates_by_tile
from combotui.planner.pool_rows import pool_rows
from combotui.text.wording import counted, points

NOTICED = 0.5  # points a week
SOON, FADES_TO = 8, 0.7  # weeks; and the share of its rate under which an earner is said to fade
_MULTIPLYING = "aura", "ring", "wake", "grow"


def _ranked(figures: dict[str, float]) -> tuple[tuple[str, float], ...]:
    return tuple((label, figure) for label, figure in Counter(figures).most_common() if figure >= NOTICED)


def _losses(board: Board, groups: dict[str, list[int]], rates: L.Floats) -> dict[str, L.Floats]:
    """By tile, without each held thing and each kind of building."""
    removals = ((label, partial(board.place, REMOVAL, *tiles)) for label, tiles in groups.items())
    take_aways: dict[str, Callable[[], object]] = dict([*held_things(board), *removals])
    found = {}
    for label, take_away in take_aways.items():
        with board.trial():
            take_away()
            found[label] = rates - rates_by_tile(board)
    return found


def earnings(board: Board) -> Build:
    """Only the earners and the multipliers."""
    groups, rates, earners = buildings_by_label(board), rates_by_tile(board), []
    losses = _losses(board, groups, rates)
    for label, tiles in ((label, tiles) for label, tiles in groups.items() if rates[tiles].any()):
        supports = _ranked({name: float(lost[tiles].sum()) for name, lost in losses.items() if name != label})
        best = board.spot(max(tiles, key=rates.__getitem__))
        earners.append(Earning(label, len(tiles), float(rates[tiles].sum()), best, supports))
    multipliers = {}
    for label, lost in losses.items():
        entry = board.entry_at(groups[label][0]) if label in groups else None
        if entry is None or any(map(entry.row.find, _MULTIPLYING)):
            # What a waker is credited with is the work of those that it wakes.
            own = 0 if entry is None or entry.row.find("wake") else rates[groups[label]].sum()
            multipliers[label] = float(lost.sum() - own)
    return Build(tuple(sorted(earners, key=lambda one: -one.weekly)), _ranked(multipliers))


def _values(board: Board, weeks: int) -> L.Floats:
    with board.trial():
        board.set_weeks(weeks)
        board.survey()
        values: L.Floats = board.scratch["memo"]["value"][: len(board.all_tiles)].copy()
    return values


def _expiring(board: Board, found: Build) -> Iterator[str]:
    timers, groups, ending = Counter[tuple[int, str]](), buildings_by_label(board), set[str]()
    for label, tiles in groups.items():
        change = entry.row.find("become") if (entry := board.entry_at(tiles[0])) else None
        for record in board.tiles[tiles]:
            # What ripens is no loss, but a multiplier that burns out is.
            if change and record["countdown"] and (not change.into or label in dict(found.multipliers)):
                fate = f"becomes {board.catalog[change.into].label}" if change.into else "is gone"
                timers[int(record["countdown"]), f"{label} {fate}"] += 1
                ending.add(label)
            if record["paint_left"]:
                timers[
                    int(record["paint_left"]), f"{board.inventory.items.at(record['paint']).label} on {label} ends"
                ] += 1
    for (weeks, what), count in sorted(timers.items()):
        yield f"{what} in {counted(weeks, 'week')}" + f" (×{count})" * (count > 1)
    for held in board.run["held"][: board.run["held_count"]]:
        if (item := board.inventory.items.at(int(held["kind"]))).facts.charges and held["left"]:
            yield f"{item.label} has {counted(int(held['left']), 'charge')} left"
    if board.state.milestone.last and (lost := change_in_pay(board, "gold", -board.state.gold)):
        yield f"Gold goes at the win, and with it {points(-lost.gain.weekly)}/wk through {lost.payers}"
    # Over 12 weeks, which most cooldowns divide.
    later = (_values(board, SOON + 12) - _values(board, SOON)) / 12
    for earner in found.earners:
        if (then := float(later[groups[earner.label]].sum())) < FADES_TO * earner.weekly - NOTICED:
            entry = board.entry_at(groups[earner.label][0])
            losses = (f"loses {name}" for name, _ in earner.supports if name in ending)
            how = next(losses, running_out(entry) if entry else None)
            fade = f"{points(earner.weekly)}/wk to {points(then)} after {SOON} weeks"
            yield f"{earner.label} fades from {fade}" + f", as it {how}" * bool(how)


def _wanted_items(board: Board) -> tuple[tuple[Wanted, ...], tuple[Wanted, ...]]:
    """Heirlooms, and votes."""
    ladder, state, week = shipped_ladder(), board.state, board.survey().week
    odds = Stock(board.catalog, ladder, state, np.random.default_rng(0)).odds_on_sale(
        state.shop_cards or by_visit(ladder.shops.cards, state.with_milestone(index=(state.milestone.index or 1) + 1))
    )
    heirlooms, votes = list[Wanted](), list[Wanted]()
    for item in (item for item in board.inventory.items.entries if item.key in odds and not item.rolls):
        seat = board.inventory.items.councillor_of(item)
        if not (seat or item.is_heirloom) or board.inventory.is_withheld(item):
            continue
        with board.trial():
            board.inventory.stock(TRIAL_WARE, Ware(tag=item.key))
            if seat:
                board.run["hand"][0] = board.scratch["wares"][TRIAL_WARE]["item"]
            board.act("use", 0, item_card(board, 0), 0) if seat else board.act("take", slot=TRIAL_WARE)
            gain = board.survey().week - week
        (votes if seat else heirlooms).append(Wanted((seat or item).label, gain, odds[item.key]))
    return _best_first(heirlooms), _best_first(votes)


def _best_first(wanted: list[Wanted]) -> tuple[Wanted, ...]:
    return tuple(sorted((one for one in wanted if one.weekly >= NOTICED), key=lambda one: -one.weekly))


def build(board: Board) -> Build:
    found = earnings(board)
    cards = _best_first([Wanted(row.label, row.weekly, row.odds) for row in pool_rows(board)])
    items = _wanted_items(board) if board.inventory.modelled else ((), ())
    return Build(found.earners, found.multipliers, tuple(_expiring(board, found)), cards, *items)
