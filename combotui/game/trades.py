"""Which items were used, bought or sold between two states."""

from collections import Counter
from collections.abc import Iterable

from combotui.catalog.catalog import Catalog
from combotui.catalog.items import Item
from combotui.formats.state import Building, Spot, State, Ware
from combotui.game.action import Action

_SHOWS_IN = {"mult": "multiplier", "range": "range", "cooldown": "cooldown", "count": "activation_count"}


def _count(catalog: Catalog, tags: Iterable[int | str]) -> Counter[int | str]:
    return Counter(catalog.key(tag) for tag in tags)


def _sole(spots: Iterable[Spot]) -> tuple[Spot, ...]:
    found = tuple(spots)
    return found if len(found) == 1 else ()


def _target(catalog: Catalog, item: Item, before: State, after: State, new: dict[Spot, int | str]) -> tuple[Spot, ...]:
    """The tiles that it was used on, if only one answer fits. A building that it moved is taken out of `new`."""
    old, now, verbs = before.board.standing(), after.board.standing(), {effect.do for effect in item.row.does}

    def key(building: Building) -> int | str:
        return catalog.key(building.tag)

    gone = [spot for spot in old if spot not in now]
    kept = [spot for spot in old if spot in now and key(old[spot]) == key(now[spot])]
    if "move" in verbs:
        pairs = [(start, end) for start in gone for end, tag in new.items() if tag == key(old[start])]
        for _, end in pairs[:1]:
            del new[end]
        return pairs[0] if len(pairs) == 1 else ()
    if "copy" in verbs:
        victim = _sole(spot for spot in old if spot in now and spot not in kept)
        model = _sole(spot for spot in kept if victim and key(now[spot]) == key(now[victim[0]]))
        return (*model, *victim) if model else ()
    if "consume" in verbs:
        return _sole(gone)
    fields = ["paint"] if "paint" in verbs else [_SHOWS_IN[e.stat] for e in item.row.does if e.stat in _SHOWS_IN]
    return _sole(spot for spot in kept if any(getattr(old[spot], f) != getattr(now[spot], f) for f in fields))


def _held(state: State) -> list[int | str]:
    return [*(h.tag for h in state.held), *(c.tag for c in state.consumables), *(b.tag for b in state.blueprints)]


def _bought(catalog: Catalog, before: State, after: State) -> list[Ware]:
    """While the stock stays open, what has left it. Once it has closed, what the player holds more of."""
    stock = _count(catalog, (ware.tag for ware in before.shop))
    rest = _count(catalog, (ware.tag for ware in after.shop))
    if after.phase == before.phase and not rest - stock:
        taken = stock - rest
    else:
        held = [_held(before), _held(after)]
        taken = stock & (_count(catalog, held[1]) - _count(catalog, held[0]))
    wares = {catalog.key(ware.tag): ware for ware in before.shop}
    return [wares[tag] for tag in taken.elements()]


def trades(catalog: Catalog, before: State, after: State, new: dict[Spot, int | str]) -> list[Action]:
    """In the order sold, bought, used. `new` are the buildings that have appeared."""
    if not (before.heirlooms or before.consumables or before.between_weeks):
        return []
    items = catalog.items
    bought = _bought(catalog, before, after) if before.between_weeks else []
    sold = _count(catalog, (one.tag for one in before.held)) - _count(catalog, (one.tag for one in after.held))
    # One whose charges have run out may simply be gone.
    actions = [
        Action("sell", tag) for tag in sold.elements() if not items[tag].facts.charges or after.gold > before.gold
    ]
    actions += [Action("buy", catalog.key(ware.tag)) for ware in bought]
    had = [*(one.tag for one in before.consumables), *(w.tag for w in bought if items[w.tag].is_consumable)]
    used = list((_count(catalog, had) - _count(catalog, (one.tag for one in after.consumables))).elements())
    takings = after.gold - before.gold + sum(ware.price or 0 for ware in bought)
    prices = {items.key(one.tag): one.sell for one in before.consumables}
    if before.between_weeks and len(used) == 1 and takings and prices.get(used[0]) == takings:
        actions.insert(0, Action("sell-consumable", used.pop()))
    for tag in used:
        aimed = items[tag].is_aimed and used.count(tag) == 1
        actions.append(Action("use", tag, _target(catalog, items[tag], before, after, new) if aimed else ()))
    closed = before.between_weeks and not after.between_weeks and (before.phase != "pack" or not bought)
    return actions + [Action("leave")] * closed
