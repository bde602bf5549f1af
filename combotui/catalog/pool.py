"""The cards that can be drawn, and what items make of their odds. Needs no Numba."""

from collections import defaultdict
from math import prod
from statistics import median

from combotui.catalog.amendments import concerns, counting
from combotui.catalog.catalog import Catalog
from combotui.catalog.entry import Entry
from combotui.formats.state import OPEN_GUILDS, PoolCard, State

MASTERWORK = 4


def dealt(catalog: Catalog) -> list[Entry]:
    """The buildings that come as cards, which the later forms of others do not."""
    cards = {e.index for e in catalog.entries if catalog.placed_as(e) is not e}
    later_forms = {catalog.placed_as(catalog.entries[index]).index for index in cards}
    changes = [change for e in catalog.entries if (change := e.row.find("become")) and e.row.fires != ("woken",)]
    later_forms |= {catalog[change.into].index for change in changes if change.into} - cards
    return [e for e in catalog.entries if e.guild and 1 <= e.piece.rarity <= MASTERWORK and e.index not in later_forms]


def run_rule(catalog: Catalog, state: State, name: str) -> float:
    """The sum of what the heirlooms make of one `rule`."""
    items = counting(catalog.items[one.tag] for one in state.held)
    return sum(item.number(e.amount) for item in items for e in item.row.does if e.do == "rule" and e.stat == name)


def _favours(catalog: Catalog, state: State, pool: list[PoolCard]) -> list[float]:
    """The factor on each card's weight. Copies of one item add, and different items multiply."""
    items = counting(catalog.items[one.tag] for one in state.held)
    weighing = [(item, effect) for item in items for effect in item.row.does if effect.do == "weigh"]
    planned = {catalog.key(held.tag) for held in state.blueprints if held.left}

    def favour(entry: Entry) -> float:
        factors: dict[int, float] = defaultdict(float)
        for item, effect in weighing:
            if concerns(catalog, effect, entry) and (effect.when != "planned" or entry.tag in planned):
                factors[item.index] += item.number(effect.amount)
        return max(1e-9, prod(factors.values()))

    return [favour(catalog[card.tag]) if weighing else 1.0 for card in pool]


def _other_guilds(catalog: Catalog, pool: tuple[PoolCard, ...]) -> list[PoolCard]:
    """Their cards, each as likely as most of its rarity. Which guilds the player has unlocked is not known."""
    weights, drawn = defaultdict(list), {catalog[card.tag].guild for card in pool}
    for card in pool:
        weights[catalog[card.tag].piece.rarity].append(card.weight)
    others = [e for e in dealt(catalog) if e.guild in set(OPEN_GUILDS) - drawn and e.piece.rarity in weights]
    return [PoolCard(tag=entry.tag, weight=median(weights[entry.piece.rarity])) for entry in others]


def reweighed(catalog: Catalog, before: State, after: State) -> tuple[PoolCard, ...]:
    """The earlier state's pool, whose weights hold its own items already, as the later one's items would have it."""
    if not (before.heirlooms or after.heirlooms):
        return before.pool
    widened = run_rule(catalog, after, "guilds") and not run_rule(catalog, before, "guilds")
    added = _other_guilds(catalog, before.pool) if widened else []
    pool, old = [*before.pool, *added], _favours(catalog, before, list(before.pool)) + [1.0] * len(added)
    return tuple(
        card if new == was else card.model_copy(update={"weight": min(1e12, card.weight * new / was)})
        for card, was, new in zip(pool, old, _favours(catalog, after, pool), strict=True)
    )
