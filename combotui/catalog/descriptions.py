"""A building's rules in words, made from the same rows that the kernels run."""

from collections import defaultdict

from combotui.catalog.catalog import RARITIES, Catalog, Entry
from combotui.formats.effects import Effect

_AREAS = {
    "adjacent": "beside it",
    "touching": "beside it",
    "orthogonal": "orthogonally beside it",
    "near": "beside it or in range",
    "reaching": "whose range reaches it",
    "above": "above it",
    "below": "below it",
    "none": "",
}
_STATS = {"mult": "Mult", "count": "wakes", "own-mult": "its own Mult", "own-range": "the tiles in its range"}
_STATES = {
    "common": "counts as Common",
    "irrigated": "ripens in 1 week",
    "banned": "is forbidden",
    "waived": "may ignore the same-type rule",
    "barren": "earns no gold, rerolls or removes",
}
_EVENTS = {
    "built": "is built",
    "removed": "is removed",
    "transformed": "changes form",
    "gold": "earns gold",
    "reroll": "earns a reroll",
    "remove": "earns a remove",
    "scored": "scores",
    "fired": "fires",
}
_PER = {
    "firing": "",
    "kind": " for each kind of building {area}",
    "taken": " for each piece taken",
    "reroll": " for each reroll held",
    "gold": " for each gold held",
    "heirloom": " for each gold that the heirlooms would sell for",
}


_GIFTS = {
    "enchant": "Enchantment",
    "vote": "a council vote",
    "rare-draw": "a Rare or better draw",
    "anywhere": "one placement that breaks any rule",
    "slot": "an heirloom slot",
    "own-value": "sell value to itself",
    "heirloom-value": "heirloom value",
}


def gift(catalog: Catalog, effect: Effect, amount: float = 0) -> str:
    """What a `yield` gives, with its amount if that is given."""
    if effect.stat == "blueprint":
        sort = (
            catalog[effect.into].label if effect.into else " or ".join(effect.of) or "rarer" * (effect.when == "rarer")
        )
        return effect.what or (f"a blueprint: {sort}" if sort else "its blueprint")
    if effect.stat == "item":
        item = catalog.items.find(effect.item or "")
        sort = " ".join(
            [*effect.rarity, *["held"] * (effect.when == "held"), item.label if item else effect.item or "item"]
        )
        return effect.what or f"{max(1, amount):g} {sort}" + "s" * (amount > 1)
    name = effect.what or _GIFTS.get(effect.stat, effect.stat)
    name = name.removesuffix("es" if name == "dismisses" else "s") if amount == 1 else name
    return f"{amount:g} {name}" if amount and not name.startswith(("a ", "an ", "one ")) else name


def _area(entry: Entry, effect: Effect) -> str:
    return (
        "beside its cluster"
        if effect.spreads and effect.do == "spawn"
        else _AREAS.get(effect.area, f"in range {entry.piece.range}")
    )


def _whom(catalog: Catalog, effect: Effect) -> str:
    categories = [catalog.category_name(number) for name in effect.of if (number := catalog.category(name)) is not None]
    names = dict.fromkeys([*(catalog[name].label for name in effect.only), *categories, *effect.terrain])
    return (" or ".join(names) or "building") + (f" that is not {' or '.join(effect.but)}" if effect.but else "")


def needs(catalog: Catalog, entry: Entry) -> list[str]:
    return [
        f"needs {'no' if effect.most == 0 else effect.count} {_whom(catalog, effect)} {_area(entry, effect)}"
        for effect in entry.row.does
        if effect.do == "need"
    ]


def timing(catalog: Catalog, entry: Entry, cooldown: int | None = None) -> str:
    """When it fires."""
    row = entry.row
    weeks, listen = max(1, entry.piece.cooldown if cooldown is None else cooldown), row.find("listen")
    event = (
        listen
        and f"when any {_whom(catalog, listen)} {_area(entry, listen)} {' or '.join(_EVENTS[e] for e in listen.events)}"
    )
    phrases = {
        "built": "when built",
        "countdown": f"after {weeks} wk" if row.find("become") else f"every {weeks} wk" if weeks > 1 else "weekly",
        "week": f"once a {' or '.join(row.served_by)} building reaches it" if row.served_by else "whenever it can",
        "woken": "only when woken",
        "event": event or "on an event",
        "removed": "when removed",
        "ripened": "on ripening",
    }
    return ", ".join(phrases[trigger] for trigger in row.fires) if row.does else ""


def rates(catalog: Catalog, entry: Entry) -> dict[float, list[str]]:
    """What it pays for, by rate."""
    piece, score = entry.piece, entry.row.find("score")
    by_rate: dict[float, list[str]] = defaultdict(list)
    if score and score.per in ("target", "terrain", "block"):
        named = [(f"empty {catalog.terrain_name(number)}", rate) for number, rate in piece.tile_type_scores.items()]
        if score.per != "terrain":
            named += [(catalog[tag].label, rate) for tag, rate in piece.tag_scores.items()]
            named += [(catalog.category_name(number), rate) for number, rate in piece.category_scores.items()]
            named += [(RARITIES.get(number, f"rarity {number}"), rate) for number, rate in piece.rarity_scores.items()]
        for name, rate in dict(named).items():
            if rate:
                by_rate[rate].append(name)
    return by_rate


def payers(catalog: Catalog, entry: Entry) -> list[tuple[Entry, float]]:
    """Who pays for it, best first. Rarity is left out, as it would list the same building for every Common."""
    found = []
    for other in catalog.entries:
        score, piece = other.row.find("score"), other.piece
        by_category = next((rate for c in entry.piece.categories if (rate := piece.category_scores.get(c))), 0)
        if score and score.per != "terrain" and (rate := piece.tag_scores.get(entry.tag, by_category)):
            found.append((other, rate))
    return sorted({other.label: (other, rate) for other, rate in found}.values(), key=lambda pair: -pair[1])


def _effect(catalog: Catalog, entry: Entry, effect: Effect) -> str | None:
    amount, area, whom = catalog.amount(entry, effect.amount), _area(entry, effect), _whom(catalog, effect)
    count = entry.piece.activation_count or "every" if effect.count == "activationCount" else effect.count
    some = f"{'every' if count == 'all' else count} {whom} {area}"
    fee, chance = f", at {amount:g} points each" if amount else "", catalog.amount(entry, effect.chance)
    fee += f", {chance:.0%} of the time" if chance < 1 else ""
    into = catalog[effect.into].label if effect.into else None
    bonus = (
        _STATS[effect.stat] if effect.stat.startswith("own") else f"{amount:+g} {_STATS.get(effect.stat, effect.stat)}"
    )
    change = _STATES.get(effect.stat, f"counts as {effect.category}" if effect.category else f"gets {bonus}")
    took = f" {amount:+g}, if it took {'a ' + whom if effect.of else 'no ' + ' or '.join(effect.but)}"
    if effect.do == "score" and effect.per in _PER:
        return f"Pays {amount:g}{_PER[effect.per].format(area=area)}"
    if effect.do == "score":
        paid = "; ".join(f"{rate:g} for each {' or '.join(names)}" for rate, names in rates(catalog, entry).items())
        where = "in the block that it touches" if effect.per == "block" else area
        return "Pays again what was scored in its range" if effect.per == "stored" else f"Pays {paid or 0} {where}"
    return {
        "wake": f"Wakes {some}{fee}",
        "consume": f"Removes {some}",
        "convert": f"Turns {some} back into {into or 'its unripe form'}",
        "harvest": f"Picks {some}",
        "spawn": f"Adds {count} {into or f'copy of a neighbouring {whom}'} {area}{fee}",
        "move": f"Moves {'that piece to a tile' if effect.on == ('event',) else 'to a tile'} {area}",
        "swap": f"Swaps {some} for another of its rarity",
        "grow": f"Gives {amount:+g} Mult for good to {some}",
        "become": "Ripens" if into == entry.label else f"Becomes {into}" if into else "Is then gone",
        "yield": f"Gives {gift(catalog, effect)}" + took * (effect.when == "took"),
        "widen": "Its range then grows",
        "aura": f"Any {whom} {area} {change}"
        + ", and in that of all its kind" * effect.spreads
        + ", once however many give it" * bool(effect.once and catalog.assumptions.alike_auras_count_once),
        "feed": f"Eats any {whom} beside it for {bonus}",
        "ring": f"Anything inside a closed ring {change}" + f" for every {count} tiles in it" * (count != "all"),
        "foundation": "Can be built over"
        + (f", as {whom}" if effect.terrain else f", for {amount:+g} Mult" * bool(amount)),
        "substitute": f"Is spawned as {into} instead, {chance:.0%} of the time",
        "hasten": "Takes a week off its own counter",
        "listen": None,  # told by `timing`
        "need": None,  # told by `needs`
    }[effect.do]


def effects(catalog: Catalog, entry: Entry, leaving_out: str | None = None) -> list[str]:
    lines = [
        line for effect in entry.row.does if effect.do != leaving_out and (line := _effect(catalog, entry, effect))
    ]
    if entry.row.link:
        lines.append(
            "Tiles beside one " + ("line" if entry.row.link == "line" else "or another") + " count as adjacent"
        )
    return lines
