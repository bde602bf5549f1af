"""The cards that can be drawn, and what items make of their odds. Needs no Numba."""

from collections import defaultdict
from math import prod
from statistics import median

from combotui.formats.state import PoolCard, State
from combotui.game._amendments import concerns
from combotui.game._entry import Entry
from combotui.game.catalog import Catalog

GUILDS = ("Agricultural", "Industrial", "Martial", "Commercial", "Civic", "Marine", "Frontier")
MASTERWORK = 4


def dealt(catalog: Catalog) -> list[Entry]:
    """The buildings that come as cards, which the later forms of others do not."""
    cards = {e.index for e in catalog.entries if catalog.placed_as(e) is not e}
    later_forms = {catalog.placed_as(catalog.entries[index]).index for index in cards}
    changes = [change for e in catalog.entries if (change := e.row.find("become")) and e.row.fires != ("woken",)]
    later_forms |= {catalog[change.into].index for change in changes if change.into} - cards
    return [e for e in catalog.entries if e.guild and 1 <= e.piece.rarity <= MASTERWORK and e.index not in later_forms]


def law(catalog: Catalog, state: State, name: str) -> float:
    """The sum of what the heirlooms make of one `rule`."""
    items = [catalog._items[one.tag] for one in state.held]
    return sum(item.number(e.amount) for item in items for e in item.row.does if e.do == "rule" and e.stat == name)


def _favour(catalog: Catalog, state: State, entry: Entry) -> float:
    """The factor on a card's weight. Copies of one item add, and different items multiply."""
    factors: dict[int, float] = defaultdict(float)
    planned = {catalog.key(held.tag) for held in state.blueprints if held.left}
    for item in (catalog._items[one.tag] for one in state.held):
        for effect in (effect for effect in item.row.does if effect.do == "weigh"):
            if concerns(catalog, effect, entry) and (effect.when != "planned" or entry.tag in planned):
                factors[item.index] += item.number(effect.amount)
    return max(1e-9, prod(factors.values()))


def _other_guilds(catalog: Catalog, pool: list[PoolCard]) -> list[PoolCard]:
    """Their cards, each as likely as most of its rarity. Which guilds the player has unlocked is not known."""
    weights, drawn = defaultdict(list), {catalog[card.tag].guild for card in pool}
    for card in pool:
        weights[catalog[card.tag].piece.rarity].append(card.weight)
    others = [e for e in dealt(catalog) if e.guild in set(GUILDS) - drawn and e.piece.rarity in weights]
    return [PoolCard(tag=entry.tag, weight=median(weights[entry.piece.rarity])) for entry in others]


def reweighed(catalog: Catalog, before: State, after: State) -> tuple[PoolCard, ...]:
    """The earlier state's pool, whose weights hold its own items already, as the later one's items would have it."""
    if not (before.heirlooms or after.heirlooms) or (before.heirlooms, before.blueprints) == (
        after.heirlooms,
        after.blueprints,
    ):
        return before.pool
    pool = list(before.pool)
    was = [_favour(catalog, before, catalog[card.tag]) for card in pool]
    if law(catalog, after, "guilds") and not law(catalog, before, "guilds"):
        pool += _other_guilds(catalog, pool)
    factors = [
        _favour(catalog, after, catalog[card.tag]) / (was[n] if n < len(was) else 1) for n, card in enumerate(pool)
    ]
    return tuple(
        card if factor == 1 else card.model_copy(update={"weight": min(1e12, card.weight * factor)})
        for card, factor in zip(pool, factors, strict=True)
    )
