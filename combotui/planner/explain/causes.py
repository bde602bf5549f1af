"""What a placement does, in a few words, from the ledger of its gain."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable
from typing import NamedTuple

import numpy as np

from combotui.engine.rules import payout
from combotui.engine.world import layout as L
from combotui.formats import verbs as V
from combotui.formats.advice import A_MEAN
from combotui.formats.state import Spot
from combotui.game.board import Board
from combotui.game.cards import REMOVAL, Card
from combotui.planner.draws import KeptMaps
from combotui.planner.mapping import Mapper
from combotui.planner.plans import MappedCard, Plan
from combotui.text.wording import counted, points, signed

FOLLOW_UP_MS, FOLLOW_UP_RANGE, FOLLOW_UP_CARDS, FOLLOW_UPS_CHECKED = 25, 3, 64, 2
NEARLY_ALL = 0.9
WORTH_NAMING = 1.15  # times a follow-up's best value anywhere else
_VERBS = ("cooldown", -1, "speeds up"), ("mult", 1, "boosts"), ("range", 1, "widens"), ("raw", 1, "raises the pay of")


_BY_A_REMOVAL = {V.WAKE: "then wakes better earners in its place", V.SPAWN: "then has one more tile to fill"}


class _Part(NamedTuple):
    text: str
    weekly: float
    value: float


def paying_targets(board: Board, tile: int) -> tuple[Counter[tuple[str, float]], set[Spot]]:
    """What one firing of a building is paid for, by name and rate; and where those stand."""
    record, targets, paying = board.tiles[tile], Counter[tuple[str, float]](), set[Spot]()
    kind_index = int(board.rulebook.kinds[record["kind"]]["ripe"])
    kind = board.rulebook.kinds[kind_index]
    end, flat = payout.counted_tiles(board.world, tile, kind_index, 0), kind["per"] in (L.PER_KIND, L.PER_TAKEN)
    for other in board.scratch["spots"][:end].tolist():
        if (
            rate := float(kind["amount"])
            if flat
            else payout.rate_for(board.world, record, kind_index, board.tiles[other])
        ):
            (x, y), there = board.spot(other), board.entry_at(other)
            name = there.label if there else board.catalog.terrain_name(board.state.board.terrain[y][x])
            targets["kinds" if kind["per"] == L.PER_KIND else name, rate] += 1
            paying.add((x, y))
    return targets, paying


def _named(labels: Counter[str], sort: str) -> str:
    return (
        " and ".join(counted(n, label) for label, n in labels.most_common())
        if len(labels) <= 2
        else f"{labels.total()} {sort}"
    )


def _sets_off(board: Board, card: Card) -> str:
    row = card.entry.row
    if row.find("wake"):
        return "wakes the buildings around it"
    if row.find("grow"):
        return "builds up the Mult around it"
    spawn = row.find("spawn")
    return f"spawns {board.catalog[spawn.into].label}" if spawn and spawn.into else "sets others off"


def _parts(board: Board, card: Card, tiles: tuple[int, ...]) -> list[_Part]:
    """Its own score, what it sets off, and each way in which it helps the others."""
    own, total, others = np.zeros(2), np.zeros(2), defaultdict[int, L.Floats](lambda: np.zeros(2))
    before, scored = board.tiles[[field for field, *_ in _VERBS]].copy(), Counter[str]()
    with board.trial():
        for copy, tile in card.on(tiles):
            total += board.gain(copy, tile)[:2]
            own += board.own_part(tile)
            for source, figures in board.parts().items():
                others[source] += np.array(figures) * (source not in tiles)
            board.place(copy, tile)
            targets = paying_targets(board, tile)[0] if board.entry_at(tile) else Counter()
            scored |= Counter(name for name, rate in targets.elements() if rate > 0)  # copies may share their targets
        helped: dict[str, list[int]] = defaultdict(list)
        for source in (source for source, figures in others.items() if figures.max() > 0 and board.entry_at(source)):
            changed = (
                verb for field, sign, verb in _VERBS if sign * (board.tiles[field][source] - before[field][source]) > 0
            )
            helped[next(changed, "helps")].append(source)
        labels = {s: entry.label for s in others if (entry := board.entry_at(s))}
    rest = total - own - sum(others.values())
    parts = [_Part(f"scores from {_named(+scored, 'targets')}" if +scored else "scores by itself", *own)]
    parts.append(_Part(_sets_off(board, card), *rest))
    for verb, sources in helped.items():
        whom = _named(Counter(labels[source] for source in sources), "buildings")
        parts.append(_Part(f"{verb} {whom}", *np.sum([others[source] for source in sources], axis=0)))
    return parts


def _is_weekly(weekly: float, value: float) -> bool:
    return weekly >= 0.5 and 20 * weekly >= value


def amount(weekly: float, value: float) -> str:
    if weekly <= -0.5 and value > 0:
        return f"{signed(value)} pts, at a cost of {points(-weekly)}/wk"
    return f"{signed(weekly)}/wk" if _is_weekly(weekly, value) else f"{signed(value)} pts"


def cause(mapped: MappedCard, plan: Plan) -> str | None:
    """The largest part of its gain. None if it gains nothing."""
    gain = plan.gain
    if gain.value < 0.5 and gain.weekly < 0.5:
        return plan.note
    if plan.note or plan.rough or not mapped.affords(len(plan.tiles)):
        return ", ".join(filter(None, [plan.note, amount(gain.weekly, gain.value)]))
    part = max(_parts(mapped.board, mapped.card, plan.tiles), key=lambda part: part.value + 4 * part.weekly)
    whole, is_weekly = amount(gain.weekly, gain.value), _is_weekly(gain.weekly, gain.value)
    if plan.check is not None and (estimate := plan.check.estimate) is not None:  # the simulator's value has no parts
        is_a_mean = is_weekly and estimate.weekly != gain.weekly
        return f"{part.text}, {whole} {A_MEAN if is_a_mean else 'in all'}"
    share, total = (part.weekly, gain.weekly) if is_weekly else (part.value, gain.value)
    if share >= NEARLY_ALL * total:
        return f"{part.text}, {whole}"
    return f"{part.text} for {signed(share)} of its {whole}" if share >= 0.5 else f"{part.text}, {whole} in all"


def for_gifts(mapped: MappedCard, plan: Plan, makers: Container[str]) -> str | None:
    """What it does to a building of one of those names, which its points need not show."""
    board = mapped.board
    before, standing = board.tiles[["cooldown", "range"]].copy(), board.occupied().tolist()
    with board.trial():
        board.place(mapped.card, *plan.tiles)
        labels = {tile: entry.label for tile in standing if (entry := board.entry_at(tile)) and entry.label in makers}
        changes = (
            f"it {verb} {label}, for more gifts"
            for field, sign, verb in _VERBS
            for tile, label in labels.items()
            if field in ("cooldown", "range") and sign * (board.tiles[field][tile] - before[field][tile]) > 0
        )
        return next(changes, None)


def tiles_reached(board: Board, source: int, kind_index: int, verb: int | None = None) -> set[int]:
    """By a building's effects as that kind, or by those with one verb."""
    kind, radius = board.rulebook.kinds[kind_index], int(board.tiles["range"][source])
    effects = board.rulebook.effects[kind["first"] : kind["end"]]
    areas = {int(effect["area"]) for effect in effects if verb in (None, effect["verb"])}
    areas = {L.IN_RANGE if area == L.REACHING else area for area in areas}
    return {tile for area in areas for tile in board.area(source, area, radius).tolist()}


def waker_of(mapped: MappedCard, tile: int) -> str | None:
    """A building that would wake the card there, and so have its gift again."""
    board, entry = mapped.board, mapped.card.entry
    gives = any(effect.do == "yield" and "removed" not in (effect.on or entry.row.fires) for effect in entry.row.does)
    if not (gives and board.rulebook.kinds["wakeable"][entry.index]):
        return None
    with board.trial():
        board.place(mapped.card, tile)
        wakers = ((one, e) for one in board.occupied().tolist() if (e := board.entry_at(one)) and e.row.find("wake"))
        return next((e.label for one, e in wakers if tile in tiles_reached(board, one, e.index, V.WAKE)), None)


def gainer(board: Board, tile: int) -> str:
    """Where the points of a removal come from."""
    board.gain(REMOVAL, tile)
    parts, sources = board.parts(), defaultdict[str, list[int]](list)
    for source in parts:
        if source != tile and (entry := board.entry_at(source)):
            sources[entry.label].append(source)
    gains = {label: np.sum([parts[one] for one in tiles], axis=0).max() for label, tiles in sources.items()}
    label = max(gains, key=gains.__getitem__, default=None)
    if label is None or gains[label] <= 0:
        return "it pays when removed"
    another = "another " * any(entry.label == label for entry in filter(None, [board.entry_at(tile)]))
    ways = (
        how
        for verb, how in _BY_A_REMOVAL.items()
        if any(tile in tiles_reached(board, one, board.tiles["kind"][one], verb) for one in sources[label])
    )
    return f"{another}{label} {next(ways, 'earns more without it')}"


def follow_up(
    board: Board, change: Callable[[], object], around: int, kept: KeptMaps, cards: Iterable[tuple[Card, float]]
) -> str | None:
    """The card of the pool that a change makes most of, allowing for its odds."""
    likeliest = sorted((pair for pair in cards if pair[0].tag in kept.maps), key=lambda pair: -pair[1])[
        :FOLLOW_UP_CARDS
    ]
    nearby = np.union1d(board.area(around, L.IN_RANGE, FOLLOW_UP_RANGE), [around])
    maps = (kept.maps[card.tag] for card, _ in likeliest)
    usual = [(one if kept.weeks == board.weeks else one.shortened(board.weeks)).best_value for one in maps]
    with board.trial(), board.roughly():
        change()
        after = _best_values(board, [card for card, _ in likeliest], nearby)
    gains = [weight * (best - was) for (_, weight), best, was in zip(likeliest, after, usual, strict=True)]
    # The pool's maps may be only sketched, so the few leaders are valued on the same tiles without the change too.
    for n in np.argsort(gains)[::-1][:FOLLOW_UPS_CHECKED].tolist():
        card = likeliest[n][0]
        with board.roughly():
            was = max(usual[n], board.maps(card, nearby).best_value)
        if after[n] > WORTH_NAMING * was + 1:
            return f"a later {card.entry.label} is worth {points(after[n])} nearby, up from {points(was)}"
    return None


def _best_values(board: Board, cards: list[Card], tiles: L.Ints) -> list[float]:
    mapper = Mapper(board, FOLLOW_UP_MS, len(cards))
    found = (mapper.map(card, tiles=tiles) for card in cards)
    return [one.maps.among(np.flatnonzero(~one.rough)).best_value for one in found]
