"""The cards that can be drawn, and what items make of their odds."""

from collections import defaultdict
from math import prod
from statistics import median

from combotui.catalog.amendments import concerns, counting
from combotui.catalog.catalog import Catalog
from combotui.catalog.entry import Entry
from combotui.catalog.items import Item
from combotui.formats.effects import Effect
from combotui.formats.state import OPEN_GUILDS, PoolCard, State

MASTERWORK = 4


def dealt(catalog: Catalog) -> list[Entry]:
    """The buildings that come as cards, which the later forms of others do not."""
    cards = {e.index for e in catalog.entries if catalog.placed_as(e) is not e}
    later_forms = {catalog.placed_as(catalog.entries[index]).index for index in cards}
    changes = [change for e in catalog.entries if (change := e.row.find("become")) and e.row.fires != ("woken",)]
    later_forms |= {catalog[change.into].index for change in changes if change.into} - cards
    return [e for e in catalog.entries if e.guild and 1 <= e.piece.rarity <= MASTERWORK and e.index not in later_forms]


def run_rules(catalog: Catalog, state: State, name: str) -> list[tuple[Item, Effect]]:
    """Each `rule` of that name that is in force."""
    items = counting(catalog.items.held_in(state))
    return [(item, e) for item in items for e in item.row.does if e.do == "rule" and e.stat == name]


def run_rule(catalog: Catalog, state: State, name: str) -> float:
    return sum(item.number(effect.amount) for item, effect in run_rules(catalog, state, name))


def _added_guilds(catalog: Catalog, state: State) -> set[str]:
    return {guild for _, effect in run_rules(catalog, state, "guilds") for guild in effect.of or OPEN_GUILDS}


def _favours(catalog: Catalog, state: State, pool: list[PoolCard]) -> list[float]:
    """The factor on each card's weight. Copies of one item add, and different items multiply."""
    items = counting(catalog.items.held_in(state))
    weighing = [(item, effect) for item in items for effect in item.row.does if effect.do == "weigh"]
    planned = {catalog.key(held.tag) for held in state.blueprints if held.left}

    def favour(entry: Entry) -> float:
        factors: dict[int, float] = defaultdict(float)
        for item, effect in weighing:
            if concerns(catalog, effect, entry) and (effect.when != "planned" or entry.tag in planned):
                factors[item.index] += item.number(effect.amount)
        return max(1e-9, prod(factors.values()))

    return [favour(catalog[card.tag]) if weighing else 1.0 for card in pool]


def _cards_of(catalog: Catalog, guilds: set[str], pool: tuple[PoolCard, ...]) -> list[PoolCard]:
    """Those that the pool lacks, each as likely as most of its rarity."""
    weights, drawn = defaultdict(list), {catalog[card.tag].guild for card in pool}
    for card in pool:
        weights[catalog[card.tag].piece.rarity].append(card.weight)
    others = [e for e in dealt(catalog) if e.guild in guilds - drawn and e.piece.rarity in weights]
    return [PoolCard(tag=entry.tag, weight=median(weights[entry.piece.rarity])) for entry in others]


def reweighed(catalog: Catalog, before: State, after: State) -> tuple[PoolCard, ...]:
    """The earlier state's pool, whose weights hold its own items already, as the later one's items would have it."""
    if not (before.heirlooms or after.heirlooms or after.votes):
        return before.pool
    joined = _added_guilds(catalog, after) - _added_guilds(catalog, before)
    added = _cards_of(catalog, joined, before.pool) if joined else []
    pool, old = [*before.pool, *added], _favours(catalog, before, list(before.pool)) + [1.0] * len(added)
    return tuple(
        card if new == was else card.model_copy(update={"weight": min(1e12, card.weight * new / was)})
        for card, was, new in zip(pool, old, _favours(catalog, after, pool), strict=True)
    )
