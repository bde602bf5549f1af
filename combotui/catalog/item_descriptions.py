"""An item's rules in words, made from the same rows that the kernels run."""

from combotui.catalog import descriptions
from combotui.catalog.catalog import Catalog
from combotui.catalog.items import ROLLED, Item
from combotui.formats.effects import Effect

_AREAS = {
    "itself": "",
    "map": "anywhere",
    "by-kin": "beside the others of its kind",
    "reaching": "whose range reaches it",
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
_PLAYER_EVENTS = {
    "placed": "is placed",
    "blueprinted": "is placed from a blueprint",
    "demolished": "is removed by you",
    "upgraded": "is upgraded or painted",
}
_RUN_EVENTS = {
    "gold": "gold is earned",
    "reroll": "a reroll is earned",
    "used": "a consumable is used",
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
    "guilds": "Cards are drawn from every guild",
    "leading-vote": "A building's vote goes to the leading councillor",
    "nesting": "A card can go onto a building of its own kind, for {n:+g} Mult",
}
_PER = {"slot": " for each free slot", "heirloom": " for each gold that the heirlooms would sell for"}
_STATS = {"mult": "Mult", "none": "Mult", "count": "picks"}


def _whom(catalog: Catalog, effect: Effect) -> str:
    named = descriptions._whom(catalog, effect.model_copy(update={"terrain": ()}))
    named = "building of its first rolled category" if ROLLED[0] in map(str.lower, effect.of) else named
    ground = f"on {' or '.join(effect.terrain)}" if effect.terrain and effect.do == "listen" else None
    return " ".join(
        filter(None, [" or ".join(map(str.title, effect.rarity)), named, ground, _CONDITIONS.get(effect.when)])
    )


def _area(effect: Effect) -> str:
    return _AREAS.get(effect.area, descriptions._AREAS.get(effect.area, "in its range"))


def _counted(catalog: Catalog, effect: Effect) -> str:
    entry = catalog.find(effect.counting or "")
    return f"{entry.label if entry else effect.counting} {_area(effect)}"


def _event(catalog: Catalog, listen: Effect) -> str:
    whom = _whom(catalog, listen) + (f", with a {_counted(catalog, listen)}," if listen.counting else "")
    verbs = descriptions._EVENTS | _PLAYER_EVENTS
    return " or ".join(_RUN_EVENTS[e] if e in _RUN_EVENTS else f"any {whom} {verbs[e]}" for e in listen.events)


def _effect(catalog: Catalog, item: Item, effect: Effect) -> str | None:
    amount, whom, area = item.amount_of(effect), _whom(catalog, effect), _area(effect)
    count = item.piece.activation_count or effect.count[1] if isinstance(effect.count, tuple) else effect.count
    some = "the building" if effect.area == "itself" else f"{'every' if count == 'all' else f'{count} ×'} {whom} {area}"
    listen = item.row.find("listen")
    unit = " for each week left" if listen and "cleared" in listen.events else " for each gold"
    each = unit if effect.per == "unit" else _PER.get(effect.per, "")
    each += f", up to {effect.most}" if effect.most and not effect.counting else ""
    if effect.counting:
        each = f" with {_counted(catalog, effect)}" if effect.most == 1 else f" for each {_counted(catalog, effect)}"
    category = "its second rolled category" if (effect.category or "").lower() == ROLLED[1] else effect.category
    gift = f"{amount:+g} {_STATS.get(effect.stat, effect.stat)}{each}"
    change = descriptions._STATES.get(effect.stat, f"counts as {category}" if category else f"gets {gift}")
    change = "looks for a category of your choice" if effect.stat == "sought" else change
    product = catalog[effect.into].label if effect.into else whom if effect.of else "its twin"
    amendments = {
        "copies": f"Any {whom} card" + f" of {effect.least} or more" * bool(effect.least) + f" places {amount:+g} copy",
        "terrain": f"Any {whom} that stands on {' or '.join(effect.terrain)} may stand on either",
        "chance": f"Every chance is {amount:g} times as high",
        "penalty": f"Any {whom} building pays what it would have cost",
    }
    return {
        "score": f"Pays {amount:g}{each}",
        "wake": f"Wakes {some}",
        "consume": f"Removes {some}",
        "convert": f"Turns {some} back into its unripe form",
        "spawn": f"Adds {count} × {product} {area or 'in its place'}",
        "move": f"Moves the building to a free tile {area}",
        "copy": "Turns one building into a twin of another",
        "grow": f"For good, {some} {change}",
        "yield": f"Gives {descriptions.gift(catalog, effect, amount)}{each}",
        "aura": f"Any {whom} {change}",
        "paint": f"Paints the building{f' for {item.number(item.facts.weeks):g} wk' if item.facts.weeks else ''}",
        "rule": _RUN_RULES.get(effect.stat, "").format(n=amount),
        "amend": amendments.get(effect.stat),
        "weigh": f"Any {whom} is drawn {amount:g} times as often",
        "hold": f"Holds {count} {effect.item}s without a slot, each with {amount:+g} Mult",
        "reset": f"Starts again when {_event(catalog, effect)}",
        "listen": None,  # told by `timing`
    }[effect.do]


def effects(catalog: Catalog, item: Item) -> list[str]:
    lines = []
    for effect in item.facts.does:
        chance = item.number(effect.chance)
        if effect.to:
            lent = effect.model_copy(update={"amount": item.number(effect.amount), "chance": chance})
            for entry in (catalog[name] for name in effect.to):
                lines.append(
                    f"{entry.label}{', instead' * effect.replaces}: {descriptions._effect(catalog, entry, lent)}"
                )
        elif line := _effect(catalog, item, effect):
            when = {("worn",): " each time it fires", ("worn-off",): " when that wears off"}.get(effect.on or (), "")  # type: ignore[arg-type]
            when = " if it is full" if effect.when == "full" else when
            lines.append(line.strip() + when + f", {chance:.0%} of the time" * (chance < 1))
    if item.facts.charges and "event" not in item.facts.fires and (listen := item.row.find("listen")):
        lines[-1] += f". One of its {item.number(item.facts.charges):g} charges goes when {_event(catalog, listen)}"
    return lines


def timing(catalog: Catalog, item: Item) -> str:
    every, charges, listen = item.number(item.facts.every), item.number(item.facts.charges), item.row.find("listen")
    heard = ""
    if listen:
        chance = item.number(listen.chance)
        heard = f"when {_event(catalog, listen)}" + f", {chance:.0%} of the time" * (chance < 1)
        heard += f", once in every {every:g}" * bool(every) + f", up to {charges:g} ×" * bool(charges)
    phrases = {"event": heard, "countdown": f"every {every:g} wk", "used": "when used", "sold": "when sold"}
    return ", ".join(phrases[trigger] for trigger in item.facts.fires)
