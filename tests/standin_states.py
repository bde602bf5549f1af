"""Rules and states as the stand-in game's source and commands."""

from collections import defaultdict
from urllib.parse import quote

_BUILDING_FIELDS = {
    "range": "_range", "cooldown": "_cooldownParam", "rarity": "_rarity", "reach": "_scorePreviewMode",
    "self_score": "_baseScoreParam", "activation_count": "_activationCount", "mult_param": "_multParam",
    "activation_chance": "_activationChance", "copies": "_placementCount",
}  # fmt: skip
_ITEM_FRACTIONS = {"multParam": "_multParam", "activationChance": "_activationChance"}
_ITEM_WHOLES = {
    "selfScore": "_baseScoreParam", "activationCount": "_activationCount", "cooldown": "_cooldownParam",
    "money": "_moneyCountParam", "rerolls": "_rerollsCountParam", "removes": "_removesCountParam",
    "enchant": "_enchantParam", "rangeChange": "_rangeModificationParam",
    "cooldownChange": "_cooldownModificationParam",
}  # fmt: skip
_ENDLESS = 10


def _number(value):
    return f"{value:.17g}" if isinstance(value, float) else str(value)


def _list(values):
    return ",".join(map(str, values))


def _command(*words, **options):
    return " ".join([*map(_number, words), *(f"{k}={_number(v)}" for k, v in options.items() if v is not None)])


def _tagged_items(catalog):
    return [item for item in catalog.items.entries if item.tag]


def enums(catalog):
    """In place of standin/Enums.cs. The names that are added here are those that the stand-in itself refers to."""

    def enum(name, members):
        return f"public enum {name} {{ {', '.join(f'{k} = {v}' for k, v in ({'None': 0} | members).items())} }}\n"

    untagged = [item.name for item in catalog.items.entries if item.facts.group in ("counter", "pack")]
    kinds = ["Blueprint", "Heirloom", "BuildingUpgrade", "CouncilVote", "Potion", *untagged]
    tags = {"Observatory": 499} | {entry.name: entry.tag for entry in (*catalog.entries, *_tagged_items(catalog))}
    categories = {"RandomCategory1": 101, "RandomCategory2": 102} | {v: k for k, v in catalog.categories.items()}
    return (
        enum("TileType", {name: number for number, name in catalog.terrains.items()})
        + enum("GameItemType", {name: number for number, name in enumerate(kinds, 1)})
        + f"namespace Entities {{ {enum('GameTag', tags)}{enum('GamePieceCategory', categories)} }}"
    )


def _kind(piece):
    rates = piece.model_dump(include={"tag_scores", "category_scores", "rarity_scores", "tile_type_scores"})
    return _command(
        "kind",
        piece.name,
        *["choosy"] * piece.own_placement_rule,
        **{field: getattr(piece, ours) or 0 for ours, field in _BUILDING_FIELDS.items()},
        _canBeActivated=piece.can_be_activated,
        _hasRangePlacementRestriction=piece.same_type_restricted,
        **{name: _list(f"{key}:{_number(rate)}" for key, rate in each.items()) for name, each in rates.items()},
        categories=_list(piece.categories),
        tileTypes=_list(piece.tile_types),
        triggers=piece.triggers and _list(piece.triggers),
        display=quote(piece.display),
        placedAs=piece.placed_as,
    )


def _item(item):
    """The game's fields hold the numbers that the item's row would otherwise fall back on."""
    found = defaultdict(set)
    amounts = [item.facts.charges, item.facts.every, *(v for effect in item.facts.does for v in vars(effect).values())]
    for amount in amounts:
        if isinstance(amount, tuple) and len(amount) == 2 and isinstance(amount[1], int | float):
            found[str(amount[0]).removeprefix("-")].add(abs(float(item.number(amount))))
    numbers = {name: values.pop() for name, values in found.items() if len(values) == 1}
    return _command(
        "item",
        item.name,
        **{field: numbers.get(name) for name, field in _ITEM_FRACTIONS.items()},
        **{field: numbers[name] for name, field in _ITEM_WHOLES.items() if numbers.get(name, 0.5).is_integer()},
        _buyPrice=item.piece.price or item.facts.price,
        rolls=item.rolls,
        amount=item.number(item.facts.size),
        weeks=int(item.number(item.facts.weeks)),
    )


def rules(catalog):
    return [*map(_kind, catalog.rules.pieces), *map(_item, _tagged_items(catalog))]


def buildings(board):
    """The game gives every live value, where a state may leave some to the engine."""
    catalog, ground = board.catalog, board.state.board
    yield from (_command("terrain", y, _list(row)) for y, row in enumerate(ground.terrain))
    yield _command("blocked", *map(_list, ground.blocked))
    yield _command("raze", *map(_list, ground.standing()))
    for spot, building in ground.standing().items():
        tile, entry = board.tiles[board.tile(spot)], catalog[building.tag]
        yield _command(
            "stand",
            _list(spot),
            entry.name,
            *["fresh"] * bool(building.built_this_week),
            mult=float(tile["mult"]),
            range=int(tile["range"]),
            cooldown=int(tile["cooldown"]) if entry.piece.cooldown > 0 else entry.piece.cooldown,
            count=int(tile["count"]),
            categories=_list(board.rulebook.category_list(int(tile["categories"]), int(tile["order"]))),
            countdown=building.countdown,
            stored=building.stacks or building.stored,
        )
        if building.paint:
            paint = catalog.items[building.paint].name
            yield _command("paint", *spot, paint, weeks=building.paint_weeks, seeks=building.seeks)


def holdings(board):
    catalog, state = board.catalog, board.state
    yield "disown"
    for held in state.held:
        item = catalog.items[held.tag]
        sell, rolls = int(item.sell if held.sell is None else held.sell), _list(held.categories) or None
        yield _command("heirloom", item.name, left=held.left, sell=sell, mult=held.multiplier, rolls=rolls)
        if item.name == "CheckeredFlag":
            yield _command("first", "built" if held.left == 0 else "unbuilt")
    yield _command("consumable", *(catalog.items[held.tag].name for held in state.consumables))
    for held in state.blueprints:
        yield _command("blueprint", catalog[held.tag].name, held.charges or held.uses * board.card(held.tag).copies)
    yield from (_command("vote", catalog.items[name].name, votes) for name, votes in (state.votes or {}).items())
    yield _command("slots", state.heirloom_slots or 6, state.consumable_slots or 3)


def cards(board):
    catalog, state = board.catalog, board.state
    offers = [(catalog[o.tag].name, board.card(o.tag, o.copies).copies, o.modifier) for o in state.offers]
    yield _command("cards", *(":".join(str(part) for part in offer if part) for offer in offers))
    yield _command("pool", *(f"{catalog[card.tag].name}:{card.weight}" for card in state.pool))


def progress(state):
    """After `holdings`, since an Hourglass changes the weeks."""
    goal = state.milestone
    yield _command("milestone", (goal.index or 1) if goal.endless is None else _ENDLESS, goal.target)
    figures = {
        "endless": goal.endless or 0, "score": goal.score, "weeks": goal.weeks_left, "extra": goal.extra_weeks or 0,
        "gold": int(state.gold), "rerolls": state.rerolls, "removes": state.removes, "dismisses": state.dismisses,
        "enchant": state.enchant, "rare": "on" if state.rare_draw else "off",
        "anywhere": "on" if state.place_anywhere else "off",
    }  # fmt: skip
    yield from (_command(name, figure) for name, figure in figures.items())
    unlocked = {"Skip": state.can_skip, "ChooseWhenToEndMilestone": state.can_finish, "GoldPerWeekEarly": goal.payout}
    yield _command("unlock", *(name for name, has in unlocked.items() if has))


def placing(catalog, card):
    """A card is midway only once the exporter has seen it picked up with more copies."""
    name, drawback = catalog[card.tag].name, card.modifier or "None"
    return [f"polls 1;hold {name} {copies} {drawback}" for copies in (card.remaining + 1, card.remaining)]


def ware_name(catalog, ware):
    return (catalog[ware.tag] if ware.blueprint else catalog.items[ware.tag]).name


def stock(catalog, command, wares):
    parts = [(ware_name(catalog, ware), int(ware.price or 0), _list(ware.categories)) for ware in wares]
    return _command(command, *(":".join(map(str, part)).rstrip(":") for part in parts))


def purchases(catalog, shelf, wares):
    """From one stock to what is left of it, or None if that is another stock. What was bought stays on its shelf."""
    commands, left = [], list(wares)
    for ware in shelf:
        name = ware_name(catalog, ware)
        if left and ware_name(catalog, left[0]) == name:
            commands.append(_command("price", name, int(left.pop(0).price or 0)))
        else:
            is_counter = not ware.blueprint and catalog.items[name].facts.group == "counter"
            commands.insert(0, _command("unstock" if is_counter else "sold", name))
    return None if left or not shelf else commands


def quests(catalog, command, listed):
    """The stand-in's own names are made up, and so is its one pack."""
    kinds = {"RerollTimes": "GainRerolls"}
    prizes = {"Dismiss": "Dismisses", "Blueprint": "BlueprintRare", "Heirloom": "HeirloomCommon"}
    prizes |= {"Pack": "SmallHeirloomPack", "RandomLegend": "RandomLegendaryHeirloom"}

    def word(quest):
        reward, category = quest.reward, quest.category and catalog.categories[quest.category]
        size = (catalog.find(reward.tag) or catalog.items[reward.tag]).name if reward.tag else int(reward.amount or 0)
        task = [kinds.get(quest.kind, quest.kind), str(int(quest.amount)), *filter(None, [category])]
        return f"{':'.join(task)}/{prizes.get(reward.kind, reward.kind)}:{size}"

    return _command(command, *map(word, listed))


def choices(catalog, state):
    commands = [
        _command("banners", *state.guild_choices),
        _command("row", *(pack.tag for pack in state.packs if state.phase == "packs")),
        quests(catalog, "quest", filter(None, [state.quest])),
    ]
    return commands + ["complete", "claim"] * bool(state.quest and state.quest.claimed)
