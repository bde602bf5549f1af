"""Each consumable as an option: where it does most, and what that adds."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from combotui.catalog import descriptions
from combotui.catalog.items import Item
from combotui.engine.world import layout as L
from combotui.formats.advice import PARTLY_TRIED, Option
from combotui.game.cards import Card, ItemCard
from combotui.game.figures import Gain, Maps
from combotui.game.moves import item_card, lacks_seat
from combotui.planner.analysis import Valued
from combotui.planner.checking import PlanChecker
from combotui.planner.explain import options
from combotui.planner.items.appraisal import Appraiser
from combotui.planner.lookahead import Choice
from combotui.planner.mapping import CardMaps, Mapper
from combotui.planner.plans import Check, MappedCard, town_distance
from combotui.text.wording import signed

UNSIZED = "its size is unknown"
PLACEHOLDER = "its strength is a guess"
# Milliseconds of work for each building that a potion of two steps is tried on, unless there are few.
SOURCE_MS = 5
_FIGURES = "weekly_delta", "value", "one_off", "worth"


def _mapped(appraiser: Appraiser, card: Card, valued: CardMaps, by_firings: bool = False) -> MappedCard:
    """Ties go to the tile nearer town or, for what gives no points, to the building that fires most."""
    board = appraiser.board
    firings = board.scratch["standing"]["firings"][: len(board.all_tiles)]
    return MappedCard(board, card, firings.max() - firings if by_firings else town_distance(board), "use", 0, valued)


def describe(appraiser: Appraiser, mapped: MappedCard, ms: float) -> Valued:
    plan = None
    if mapped.playable:
        plan = PlanChecker(appraiser.board, appraiser.seed, appraiser.cancelled).best_plan(
            mapped, ms, appraiser.insists
        )
        plan = replace(plan, check=plan.check or Check())
    option = options.describe(mapped, Choice(plan, plan.gain.value) if plan else None, appraiser.landmarks)
    return Valued(option, appraiser.heat(mapped.maps.weekly, mapped.maps.value))


def _on_one_building(appraiser: Appraiser, card: ItemCard, ms: float, only: int | None) -> Valued:
    board = appraiser.board
    tiles = board.occupied() if only is None else np.array([only])
    valued = Mapper(board, 0.7 * ms, 1, appraiser.cancelled).map(card, tiles=tiles, leader=True)
    by_firings = any(effect.on == ("worn",) for effect in card.entry.row.does)
    option, heat = describe(appraiser, _mapped(appraiser, card, valued, by_firings), 0.3 * ms)
    if option.x is not None and option.y is not None and any(e.stat == "sought" for e in card.entry.row.does):
        with board.trial():
            board.place(card, tile := board.tile((option.x, option.y)))
            sought = board.rulebook.categories.numbers.get(int(board.tiles["seeks"][tile]))
        note = () if sought is None else (f"choose {board.catalog.category_name(sought)}",)
        option = option.model_copy(update={"notes": (*note, *option.notes)})
    return Valued(
        option.model_copy(update={"room": None, "blank": None if option.tiles else "no building can take it"}), heat
    )


def _sources(appraiser: Appraiser, by_kind: bool) -> list[int]:
    """The buildings worth copying or moving, those that earn most first."""
    board = appraiser.board
    tiles = board.occupied()
    kinds = board.rulebook.kinds[["guild", "fixed", "foundation", "first", "end"]][board.tiles["kind"][tiles]]
    tiles = tiles[
        (kinds["guild"] != 0) & ~kinds["fixed"] & (kinds["foundation"] == L.NONE) & (kinds["end"] > kinds["first"])
    ]
    payouts = board.tiles["raw"][tiles] * board.tiles["mult"][tiles]
    tiles = tiles[np.lexsort((-payouts, -appraiser.standing.value[tiles]))]
    _, firsts = np.unique(board.tiles["kind"][tiles], return_index=True)
    firsts.sort()
    return [*tiles[firsts].tolist(), *([] if by_kind else np.delete(tiles, firsts).tolist())]


def _in_two_steps(
    appraiser: Appraiser, card: ItemCard, second: Callable[[int], Card], ms: float, only: int | None
) -> Valued:
    """The player names a building, and then a tile. Each building has the value of its best tile."""
    board, item = appraiser.board, card.entry
    assert isinstance(item, Item)
    sources = _sources(appraiser, by_kind=not item.is_paired) if only is None else [only]
    tried = sources[: max(1, int(0.8 * ms / SOURCE_MS))]
    mapper, end = Mapper(board, 0.8 * ms, len(tried), appraiser.cancelled), appraiser.spent_ms + ms
    maps, best = Maps.blank(len(board.all_tiles)), dict[int, MappedCard]()
    for number, source in enumerate(sources):
        if number >= len(tried) and (appraiser.spent_ms > end - 2 * SOURCE_MS or appraiser.cancelled()):
            break
        follower = second(source)
        mapper = mapper if number < len(tried) else Mapper(board, SOURCE_MS, 1, appraiser.cancelled)
        best[source] = mapped = _mapped(appraiser, follower, mapper.map(follower, leader=True))
        alike = source if item.is_paired else np.flatnonzero(board.tiles["kind"] == board.tiles["kind"][source])
        if mapped.playable:
            maps.put(alike, mapped.maps.at(int(mapped.order[0])))
    ranking = _mapped(appraiser, card, CardMaps(maps, np.zeros(len(board.all_tiles), bool), 0.0, 0.0))
    order = [tile for tile in ranking.order.tolist() if tile in best]
    if not order:
        return appraiser.blank(item, "no building can take it")
    found, (x, y) = describe(appraiser, best[order[0]], 0.2 * ms).option, board.spot(order[0])
    goes = "it goes" if item.row.find("move") else "its copy goes" if item.is_paired else "its blueprint scores most"
    notes = [f"{goes} {found.where}", *found.notes]
    notes += [f"{PARTLY_TRIED} {len(best)} of {len(sources)} buildings"] * (len(best) < len(sources))
    location = appraiser.landmarks.locate((x, y))
    option = appraiser.named(item, *notes, **{name: getattr(found, name) for name in (*_FIGURES, "pays", "settled")})
    place = {"x": x, "y": y, "where": location.text, "location": location, "rated": True, "fidelity": "approximate"}
    place |= {
        "tiles": ((x, y), *found.tiles[: item.is_paired]),
        "best_tiles": tuple(map(board.spot, order[: options.BEST_TILES])),
    }
    place |= {"rough_tiles": found.rough_tiles + len(sources) - len(best)}
    return Valued(option.model_copy(update=place), appraiser.heat(maps.weekly, maps.value))


def _best_offer(appraiser: Appraiser, ms: float) -> tuple[Gain, Maps | None]:
    board = appraiser.board
    cards = [board.card(offer.tag, 1, offer.modifier) for offer in board.state.offers if board.catalog.find(offer.tag)]
    mapper = Mapper(board, ms, len(cards), appraiser.cancelled)
    found = [p for card in cards if (p := _mapped(appraiser, card, mapper.map(card, leader=True))).playable]
    best = max(found, key=lambda mapped: mapped.maps.value[mapped.order[0]], default=None)
    if best is None:
        return Gain(), None
    return PlanChecker(board, appraiser.seed, appraiser.cancelled).best_plan(best, ms, True).gain, best.maps


def _use_without_luck(appraiser: Appraiser, card: ItemCard, seat: Item | None) -> float:
    """An heirloom that it gives at random has no value until it is known. Returns the points paid."""
    board, items = appraiser.board, appraiser.board.inventory.items
    count, named = (
        int(board.run["held_count"]),
        {e.item for p in (items.perks(seat) if seat else ()) for e in p.row.does},
    )
    board.seed(appraiser.seed)
    paid = board.act("use", 0, card, card.slot)
    for slot in range(count, board.run["held_count"]):
        if (gift := items.at(int(board.run["held"]["kind"][slot]))).is_heirloom and gift.name not in named:
            appraiser.act("drop", slot)
    return paid


def _as_a_vote(appraiser: Appraiser, option: Option, seat: Item, next_one: Gain) -> Option:
    """One that adds less than the next would is worth half of the two."""
    catalog = appraiser.board.catalog
    votes = catalog.items.council(appraiser.board.state)[seat.index] + 1
    due = catalog.items.new_perks(seat, votes)
    notes = [f"vote {votes}: {descriptions.perk(catalog, perk)}" for perk in due]
    if next_one.weekly > (option.weekly_delta or 0) + 0.5:
        notes.append(f"the next vote then adds {signed(next_one.weekly)}/wk")
    worth = max(option.value or 0, ((option.value or 0) + next_one.value) / 2)
    figures = {"leads_to": round(next_one.weekly, 4), "worth": round(worth, 4), "fidelity": "approximate"}
    return option.model_copy(update=figures | {"yields": (), "notes": tuple(notes)})


def _on_the_run(appraiser: Appraiser, card: ItemCard, ms: float) -> Valued:
    """A vote, or a potion that needs no building."""
    board, item = appraiser.board, card.entry
    assert isinstance(item, Item)
    anywhere = any(effect.stat == "anywhere" for effect in item.row.does)
    plain, _ = _best_offer(appraiser, ms / 2) if anywhere else (None, None)
    seat = board.inventory.items.councillor_of(item)
    with board.trial():
        paid, vote = _use_without_luck(appraiser, card, seat), board.run["hand"][card.slot].copy()
        reading = appraiser.read(paid)
        option, heat = appraiser.compare(item, reading, appraiser.standing)
        if seat:
            board.run["hand"][card.slot] = vote
            board.run["hand"]["kind"][card.slot] = item.index
            after_the_next = appraiser.read(paid + _use_without_luck(appraiser, card, seat), checks=False)
            option = _as_a_vote(appraiser, option, seat, after_the_next.gain.less(reading.gain))
        freed, maps = _best_offer(appraiser, ms / 2) if anywhere else (None, None)
    if plain and freed and maps:
        weekly, value, once = freed.less(plain)
        figures = dict(zip(_FIGURES, (weekly, value + paid, once + paid, value + paid), strict=True))
        option = option.model_copy(
            update=figures | {"fidelity": "approximate", "settled": False, "notes": ("for the best card on offer",)}
        )
        return Valued(option, appraiser.heat(maps.weekly, maps.value))
    return Valued(option, heat)


def value_use(appraiser: Appraiser, slot: int, amount: float | None, ms: float, only: int | None = None) -> Valued:
    """Of the consumable in that slot of the appraiser's board: on its best building, or `only` on that tile."""
    board, card = appraiser.board, item_card(appraiser.board, slot)
    item = board.inventory.in_hand(slot)
    if item.caveat:
        return appraiser.blank(item, "not modelled", item.caveat)
    if lacks_seat(board, item):
        return appraiser.blank(item, "every seat on the council is taken")
    unsized = board.inventory.is_unsized(item, amount)
    board.survey()  # the maps go by the last one
    if not item.is_aimed:
        option, heat = _on_the_run(appraiser, card, ms)
    elif item.is_paired:
        option, heat = _in_two_steps(appraiser, card, lambda source: replace(card, source=source), ms, only)
    elif item.imprints:
        option, heat = _in_two_steps(
            appraiser, card, lambda t: board.card(board.tag_at(t) or 0, blueprint=True), ms, only
        )
    else:
        option, heat = _on_one_building(appraiser, card, ms, only)
    changes: dict[str, object] = {"group": item.facts.group}
    if unsized and board.inventory.trusts_placeholders:
        changes |= {"notes": (PLACEHOLDER, *option.notes), "fidelity": "approximate"}
    elif unsized and option.value is not None:
        changes |= {"fidelity": "unknown", "rated": False, "notes": (f"{UNSIZED}: the figures are by a placeholder",)}
        if board.state.from_game:
            changes |= dict.fromkeys(_FIGURES) | {"pays": (), "blank": UNSIZED, "notes": ()}
    return Valued(option.model_copy(update=changes), heat)
