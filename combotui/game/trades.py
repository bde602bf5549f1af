"""Which items were used, bought or sold between two states, and what became of the shop."""

from collections import Counter
from collections.abc import Iterable

from combotui.catalog.catalog import RARITIES, Catalog
from combotui.catalog.items import Item
from combotui.formats.items import HEIRLOOMS
from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import MAX_STOCK, Building, Spot, State, Ware
from combotui.game.action import Action
from combotui.game.stock import shown_by

_SHOWS_IN = {"mult": "multiplier", "range": "range", "cooldown": "cooldown", "count": "activation_count"}
_PACKED_WITH = {"heirloom": HEIRLOOMS, "upgrade": ("upgrade", "paint")}
_COUNTERS = "rerolls", "removes", "dismisses"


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


def _gains(catalog: Catalog, before: State, after: State) -> Counter[int | str]:
    """What the player holds more of. A blueprint may have joined its twin, and a vote may have been cast at once."""
    items, charges = catalog.items, {catalog.key(one.tag): one.left for one in before.blueprints}
    voted = items.council(after) - items.council(before)
    unlisted = [one.tag for one in after.blueprints if one.left > charges.get(catalog.key(one.tag), 0)]
    unlisted += [w.tag for w in before.shop if (seat := items.councillor_of(items[w.tag])) and voted[seat.index]]
    had, has = _count(catalog, _held(before)), _count(catalog, _held(after))
    return (has - had) | (_count(catalog, {*unlisted}) - (had - has))


def could_hold(catalog: Catalog, sealed: Ware, after: State) -> bool:
    """Whether the pack that is now open can be that one. A size that is only assumed rules nothing out."""
    pick = catalog.items[sealed.tag].row.find("yield")
    if after.phase != "pack" or pick is None:
        return True
    if (sealed.amount or after.simulated) and len(after.shop) != shown_by(catalog, shipped_ladder(), sealed):
        return False
    if pick.stat != "blueprint":
        groups = _PACKED_WITH.get(pick.item or "", (pick.item,))
        return all(catalog.items[ware.tag].facts.group in groups for ware in after.shop)
    cards = [catalog.find(ware.tag) for ware in after.shop]
    rarities = {RARITIES.get(card.piece.rarity, "").lower() for card in cards if card}
    of_its_category = all(card and {*sealed.categories} <= {*card.piece.categories} for card in cards)
    return of_its_category and (not pick.rarity or rarities <= {*pick.rarity})


def _stock(catalog: Catalog, state: State) -> Counter[int | str]:
    return _count(catalog, (ware.tag for ware in state.shop))


def _is_restocked(catalog: Catalog, before: State, after: State) -> bool:
    return after.phase == before.phase and bool(_stock(catalog, after) - _stock(catalog, before))


def _counters_bought(catalog: Catalog, before: State, after: State) -> Counter[int | str]:
    """They stay on the shelf. The price rises only up to a limit, so it is the count held that tells how many."""
    prices, bought = {catalog.key(ware.tag): ware.price or 0 for ware in after.shop}, Counter[int | str]()
    for ware in before.shop:
        item, tag, price = catalog.items[ware.tag], catalog.key(ware.tag), ware.price or 0
        gift = item.row.find("yield")
        if item.facts.group == "counter" and gift and gift.stat in _COUNTERS and tag in prices:
            paid = prices[tag] > price or 0 < price <= before.gold - after.gold
            gained = getattr(after, gift.stat) - getattr(before, gift.stat)
            bought[tag] = min(MAX_STOCK, max(gained, prices[tag] > price)) * paid
    return bought


def _pack_bought(catalog: Catalog, before: State, after: State, spent: float) -> list[Ware]:
    """The shelves are out of sight while it is open, so its price and its wares have to tell."""
    packs = (ware for ware in before.shop if catalog.items[ware.tag].facts.group == "pack")
    fitting = {ware for ware in packs if (ware.price or 0) == spent and could_hold(catalog, ware, after)}
    return [*fitting] if len(fitting) == 1 else []


def _bought(catalog: Catalog, before: State, after: State) -> list[Ware]:
    """While the stock stays open, what has left it. Once it has closed, what the player holds more of."""
    stock, is_open = _stock(catalog, before), after.phase == before.phase
    if is_open and not _is_restocked(catalog, before, after):
        taken = stock - _stock(catalog, after)
    else:
        taken = stock & _gains(catalog, before, after)
    if is_open:
        taken |= _counters_bought(catalog, before, after)
    wares = {catalog.key(ware.tag): ware for ware in before.shop}
    bought = [wares[tag] for tag in taken.elements()]
    if (before.phase, after.phase) == ("shop", "pack"):
        spent = before.gold - after.gold - sum(ware.price or 0 for ware in bought)
        bought += _pack_bought(catalog, before, after, spent)
    return bought


def _moved_on(catalog: Catalog, before: State, after: State, traded: list[Action]) -> list[Action]:
    """Into the shop, out of it or of a pack, or to new wares."""
    # A pack or a perk's choice interrupts, and the earlier phase comes back.
    interrupted = after.phase != before.phase and after.phase in ("pack", "guilds")
    now = (after.resumes or "shop") if interrupted else after.phase
    if before.phase == "door" and now != "door":
        entered = after.phase == "shop" or after.resumes == "shop"
        # Passing by costs nothing, so gold that has gone was spent in a shop that was not seen.
        return [Action("enter" if entered else "unknown" if after.gold < before.gold else "leave")]
    if before.phase == "shop" and now == "shop":
        if interrupted:
            return [Action("unknown")] * (not traded)
        return [Action("redraw")] * _is_restocked(catalog, before, after)
    picked = before.phase == "pack" and any(action.kind == "buy" for action in traded)
    return [Action("leave")] * (before.phase in ("shop", "pack") and after.phase != before.phase and not picked)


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
    # A week's end, or a potion that acts on the board, may pay gold too.
    at_rest = before.between_weeks or (before.board, before.milestone) == (after.board, after.milestone)
    if at_rest and len(used) == 1 and takings and prices.get(used[0]) == takings:
        actions.insert(0, Action("sell-consumable", used.pop()))
    for tag in used:
        aimed = items[tag].is_aimed and used.count(tag) == 1
        actions.append(Action("use", tag, _target(catalog, items[tag], before, after, new) if aimed else ()))
    return actions + _moved_on(catalog, before, after, actions)
