"""The rules of a building or an item in words, made from the same rows that the kernels run."""

import re
from collections import defaultdict

from combotui.catalog.catalog import RARITIES, Catalog, Entry
from combotui.catalog.items import ROLLED, Item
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
    "itself": "",
    "map": "anywhere",
    "by-kin": "beside the others of its kind",
}
_STATS = {"mult": "Mult", "none": "Mult", "count": "picks"}
_STATES = {
    "common": "counts as Common",
    "irrigated": "ripens in 1 week",
    "banned": "is forbidden",
    "waived": "may ignore the same-type rule",
    "own-mult": "gets its own Mult",
    "own-range": "gets the tiles in its range",
    "sought": "looks for a category of your choice",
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
    "placed": "is placed",
    "blueprinted": "is placed from a blueprint",
    "demolished": "is removed by you",
    "upgraded": "is upgraded or painted",
    "awoken": "is woken",
    "grown": "gains Mult for good",
}
_CONDITIONS = {
    "painted": "that wears paint",
    "raised": "whose Mult has been raised",
    "last-week": "in the last week",
    "alone": "with no neighbour",
    "mixed": "beside another guild",
    "planned": "whose blueprint is in hand",
    "offered": "of a kind on offer",
    "favoured": "that a councillor favours",
    "wakeable": "that can be woken",
}
_RUN_EVENTS = {
    "gold": "gold is earned",
    "reroll": "a reroll is earned",
    "used": "a consumable is used",
    "drunk": "a potion is used",
    "rerolled": "a reroll is spent",
    "dismissed": "a dismiss is spent",
    "skipped": "the cards are skipped",
    "started": "a milestone starts",
    "cleared": "a milestone is cleared",
}
_RUN_RULES = {
    "on-build": "What a building does when it is built runs {n:g} more time",
    "on-removal": "What a building does when it is removed runs {n:g} more time",
    "cards": "Each draw has {n:+g} card",
    "weeks": "Each milestone has {n:+g} week",
    "paint-weeks": "Timed paints last {n:.0%} longer",
    "revision": "A change of form is heard as a removal and a construction",
    "gold-by-mult": "A building's gold is multiplied by its Mult, up to {n:g} times",
    "no-gold": "Gold that is earned is not paid",
    "guilds": "Cards are drawn from {guilds} too",
    "leading-vote": "A building's vote goes to the leading councillor",
    "nesting": "A card can go onto a building of its own kind, for {n:+g} Mult",
    "discount": "The shop's cards and packs cost {n:.0%} less",
    "stock": "{item} can be offered",
    "bribe": "Gold can end a milestone at once, for twice as much each time",
    "packs": "Each shop has {n:g} more pack",
    "repeats": "Heirlooms that are held can be offered again",
    "no-shop": "The shop is closed",
}
_PER = {
    "slot": " for each free slot",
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
    "hand-slot": "a consumable slot",
    "new-guilds": "a new choice of guilds",
    "own-value": "sell value to itself",
    "heirloom-value": "sell value to each heirloom",
}


def gift(catalog: Catalog, effect: Effect, amount: float = 0) -> str:
    """What a `yield` gives, with its amount if that is given."""
    if effect.stat == "blueprint":
        sorts = ["one category" if name.lower() in ROLLED else name for name in (*effect.of, *effect.rarity)]
        sort = catalog[effect.into].label if effect.into else " or ".join(sorts)
        plain = "a blueprint" if effect.area == "none" else "its blueprint"
        plain = "a rarer blueprint" if effect.when == "rarer" else plain
        return effect.what or (f"a blueprint: {sort}" if sort else plain)
    if effect.stat == "item":
        item = catalog.items.find(effect.item or "")
        name = item.label if item else (effect.item or "item").replace("-", " ")
        sort = " ".join(
            [*[" or ".join(effect.rarity)] * bool(effect.rarity), *["held"] * (effect.when == "held"), name]
        )
        sort += f" of another{' sitting' * (effect.when == 'sitting')} councillor" * effect.others
        return effect.what or f"{max(1, amount):g} {sort}" + "s" * (amount > 1)
    name = effect.what or _GIFTS.get(effect.stat, effect.stat)
    name = name.removesuffix("es" if name == "dismisses" else "s") if amount == 1 else name
    return f"{amount:g} {name}" if amount and not name.startswith(("a ", "an ", "one ")) else name


def _area(entry: Entry, effect: Effect) -> str:
    ranged = "in its range" if isinstance(entry, Item) else f"in range {entry.piece.range}"
    return "beside its cluster" if effect.spreads and effect.do == "spawn" else _AREAS.get(effect.area, ranged)


def _whom(catalog: Catalog, effect: Effect) -> str:
    categories = [catalog.category_name(number) for name in effect.of if (number := catalog.category(name)) is not None]
    rolled = ["building of its first rolled category"] * (ROLLED[0] in map(str.lower, effect.of))
    terrain = effect.terrain if effect.do in ("need", "foundation") else ()
    names = dict.fromkeys([*(catalog[name].label for name in effect.only), *categories, *rolled, *terrain])
    words = [
        " or ".join(map(str.title, effect.rarity)),
        " or ".join(names) or "building",
        effect.but and f"that is not {' or '.join(effect.but)}",
        effect.terrain and effect.do == "listen" and f"on {' or '.join(effect.terrain)}",
        _CONDITIONS.get(effect.when),
    ]
    return " ".join(word for word in words if isinstance(word, str) and word)


def _a(noun: str) -> str:
    return f"a{'n' * noun.startswith(tuple('AEIOUaeiou'))} {noun}"


def _counted(catalog: Catalog, entry: Entry, effect: Effect) -> str:
    named = catalog.find(effect.counting or "")
    return f"{named.label if named else effect.counting} {_area(entry, effect)}"


def _event(catalog: Catalog, entry: Entry, listen: Effect) -> str:
    whom = _whom(catalog, listen)
    whom += (
        f", with {_a(_counted(catalog, entry, listen))}," if listen.counting else f" {_area(entry, listen)}".rstrip()
    )
    of_the_run = [event for event in listen.events if isinstance(entry, Item) and event in _RUN_EVENTS]
    verbs = " or ".join(_EVENTS[event] for event in listen.events if event not in of_the_run)
    return " or ".join([f"any {whom} {verbs}"] * bool(verbs) + [_RUN_EVENTS[event] for event in of_the_run])


def _chance(catalog: Catalog, entry: Entry, effect: Effect) -> str:
    return f", {chance:.0%} of the time" if (chance := catalog.amount(entry, effect.chance)) < 1 else ""


def needs(catalog: Catalog, entry: Entry) -> list[str]:
    return [
        f"needs {'no' if effect.most == 0 else effect.count} {_whom(catalog, effect)} {_area(entry, effect)}"
        for effect in entry.row.does
        if effect.do == "need"
    ]


def timing(catalog: Catalog, entry: Entry, cooldown: int | None = None) -> str:
    """When it fires."""
    row, weeks = entry.row, max(1, entry.piece.cooldown if cooldown is None else cooldown)
    event = (listen := row.find("listen")) and f"when {_event(catalog, entry, listen)}{_chance(catalog, entry, listen)}"
    if isinstance(entry, Item):
        weeks, charges = int(entry.number(entry.facts.every)), entry.number(entry.facts.charges)
        event = event and event + f", once in every {weeks}" * bool(weeks) + f", up to {charges:g} ×" * bool(charges)
    phrases = {
        "built": "when built",
        "countdown": f"after {weeks} wk" if row.find("become") else f"every {weeks} wk" if weeks > 1 else "weekly",
        "week": f"once {_a(' or '.join(row.served_by))} building reaches it" if row.served_by else "whenever it can",
        "woken": "only when woken",
        "event": event or "on an event",
        "removed": "when removed",
        "ripened": "on ripening",
        "used": "when used",
        "sold": "when sold",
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


def _each(catalog: Catalog, entry: Entry, effect: Effect) -> str:
    """What its amount is multiplied by."""
    if effect.counting:
        every = f"for every {effect.count}" if effect.do == "aura" and isinstance(effect.count, int) else "for each"
        return f" {'with' if effect.most == 1 else every} {_counted(catalog, entry, effect)}"
    listen = entry.row.find("listen")
    unit = " for each week left" if listen and "cleared" in listen.events else " for each gold"
    each = unit if effect.per == "unit" else _PER.get(effect.per, "").format(area=_area(entry, effect))
    return each + f", up to {effect.most}" * bool(effect.most)


def _pays(catalog: Catalog, entry: Entry, effect: Effect, amount: float) -> str:
    if effect.per not in ("target", "terrain", "block"):
        plain = f"Pays {amount:g}{_each(catalog, entry, effect)}"
        return "Pays again what was scored in its range" if effect.per == "stored" else plain
    paid = "; ".join(f"{rate:g} for each {' or '.join(names)}" for rate, names in rates(catalog, entry).items())
    return f"Pays {paid or 0} {'in the block that it touches' if effect.per == 'block' else _area(entry, effect)}"


def _effect(catalog: Catalog, entry: Entry, effect: Effect) -> str | None:
    """A phrase for each verb."""
    item = entry if isinstance(entry, Item) else None
    amount = item.amount_of(effect) if item else catalog.amount(entry, effect.amount)
    area, whom, each = _area(entry, effect), _whom(catalog, effect), _each(catalog, entry, effect)
    fallback = effect.count[1] if isinstance(effect.count, tuple) else "every"
    count = effect.count if isinstance(effect.count, int) else effect.count != "all" and entry.piece.activation_count
    number = count or fallback
    several = re.sub(r"building\b", "buildings", whom) if isinstance(number, int) and number > 1 else whom
    some = "the building" if effect.area == "itself" else f"{number} {several} {area}"
    fee, into = f", at {amount:g} points each" * bool(amount), effect.into and catalog[effect.into].label
    bonus = f"{amount:+g} {_STATS.get(effect.stat, effect.stat)}{each}"
    category = "its second rolled category" if (effect.category or "").lower() == ROLLED[1] else effect.category
    change = _STATES.get(effect.stat, f"counts as {category}" if category else f"gets {bonus}")
    product = into or (f"copy of a neighbouring {whom}" if not item else whom if effect.of else "twin")
    spawned = f"{product} on every free tile" if effect.count == "all" and area else f"{count or fallback} {product}"
    took = f", if it took {'a ' + whom if effect.of else 'no ' + ' or '.join(effect.but)}" * (effect.when == "took")
    amendments = {
        "copies": f"Any {whom} card" + f" of {effect.least} or more" * bool(effect.least) + f" places {amount:+g} copy",
        "terrain": f"Any {whom} that stands on {' or '.join(effect.terrain)} may stand on either",
        "chance": f"Every chance is {amount:g} times as high",
        "penalty": f"Any {whom} building pays what it would have cost",
    }
    weeks = f" for {item.number(item.facts.weeks):g} wk" if item and item.facts.weeks else ""
    return {
        "score": _pays(catalog, entry, effect, amount),
        "wake": f"Wakes {some}{fee}",
        "consume": f"Removes {some}",
        "convert": f"Turns {some} back into {into or 'its unripe form'}",
        "harvest": f"Picks {some}",
        "spawn": f"Adds {spawned} {area or 'in its place'}{fee}",
        "move": f"Moves {'the building ' * bool(item or effect.on == ('event',))}to a free tile {area}",
        "swap": f"Swaps {some} for another of its rarity",
        "grow": f"For good, {some} {change}",
        "become": "Ripens" if into == entry.label else f"Becomes {into}" if into else "Is then gone",
        "yield": f"Gives {gift(catalog, effect, amount if item or took else 0)}{each}{took}",
        "widen": "Its range then grows",
        "aura": " ".join(filter(None, [f"Any {whom}", None if item else area, change]))
        + ", and in that of all its kind" * effect.spreads
        + ", once however many give it" * bool(effect.once and catalog.assumptions.alike_auras_count_once),
        "feed": f"Eats any {whom} beside it for {bonus}",
        "ring": f"Anything inside a closed ring {change}" + f" for every {count} tiles in it" * bool(count),
        "foundation": "Can be built over"
        + (f", as {whom}" if effect.terrain else f", for {amount:+g} Mult" * bool(amount)),
        "substitute": f"Is spawned as {into} instead",
        "hasten": "Takes a week off its own counter",
        "copy": "Turns one building into a twin of another",
        "paint": f"Paints the building{weeks}",
        "rule": _RUN_RULES.get(effect.stat, "").format(
            n=amount, guilds=" and ".join(effect.of) or "every other guild", item=catalog.items[effect.item or ""].label
        ),
        "amend": amendments.get(effect.stat),
        "weigh": f"Any {whom} is drawn {amount:g} times as often",
        "hold": f"Holds {count or fallback} {effect.item}s without a slot, each with {amount:+g} Mult",
        "reset": f"Starts again when {_event(catalog, entry, effect)}",
        "listen": None,  # told by `timing`
        "need": None,  # told by `needs`
    }[effect.do]


def _sentence(catalog: Catalog, entry: Entry, effect: Effect) -> str | None:
    when = {"worn": " each time it fires", "worn-off": " when that wears off", "full": " if it is full"}
    conditions = "".join(when.get(word, "") for word in (*(effect.on or ()), effect.when))
    return (phrase := _effect(catalog, entry, effect)) and phrase.strip() + conditions + _chance(catalog, entry, effect)


def _lent(catalog: Catalog, item: Item, effect: Effect) -> list[str]:
    lent = effect.model_copy(update={"amount": item.number(effect.amount), "chance": item.number(effect.chance)})
    borrowers = (catalog[name] for name in effect.to)
    return [f"{one.label}{', instead' * effect.replaces}: {_sentence(catalog, one, lent)}" for one in borrowers]


def effects(catalog: Catalog, entry: Entry, leaving_out: str | None = None) -> list[str]:
    lines = [line for e in entry.row.does if e.do != leaving_out and (line := _sentence(catalog, entry, e))]
    if entry.row.link:
        lines.append(f"Tiles beside one {'line' if entry.row.link == 'line' else 'or another'} count as adjacent")
    if isinstance(entry, Item):
        if entry.facts.charges and "event" not in entry.facts.fires and (listen := entry.row.find("listen")):
            charges = entry.number(entry.facts.charges)
            lines[-1] += f". One of its {charges:g} charges goes when {_event(catalog, entry, listen)}"
        lines += [line for effect in entry.facts.does for line in _lent(catalog, entry, effect)]
    return lines


def perk(catalog: Catalog, item: Item) -> str:
    """In one line."""
    does = "; ".join(line[0].lower() + line[1:] for line in effects(catalog, item))
    if item.facts.group == "pack":
        return does.replace("gives", "opens a pack, for", 1)
    return f"{timing(catalog, item)}, {does}" if item.row.find("listen") else does


def summary(catalog: Catalog, entry: Entry) -> str:
    """All that it does, in one line. A vote does what its councillor does."""
    entry = (catalog.items.councillor_of(entry) if isinstance(entry, Item) else None) or entry
    is_used = isinstance(entry, Item) and entry.is_consumable
    does = effects(catalog, entry, leaving_out="reset")
    timed = ", ".join(filter(None, ["; ".join(does), None if is_used else timing(catalog, entry)]))
    return "; ".join([timed, *(line for line in effects(catalog, entry) if line not in does)])


def running_out(entry: Entry) -> str | None:
    """How a kind of building comes to earn less by itself."""
    if entry.row.find("consume"):
        return "uses up what stands around it"
    return "runs out of tiles to fill" if entry.row.find("spawn") else None
