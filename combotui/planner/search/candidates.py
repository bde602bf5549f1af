"""The moves that are worth racing."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from combotui.formats.advice import Option
from combotui.game.board import Board
from combotui.game.cards import ItemCard
from combotui.game.figures import Gain, Maps
from combotui.game.item_moves import lacks_slot
from combotui.planner.analysis import HeatMaps
from combotui.planner.mapping import Mapper
from combotui.planner.plans import MappedCard
from combotui.planner.search.candidate import Step
from combotui.planner.search.deck import Cancelled, Deck, Usable

MOST_TILES = 24  # of one card
ROLLOUTS_A_TILE = 30  # on average
PLANNED_PAIRS = 2  # blueprints after which the cards are planned again
PAIR_MS = 30  # of work
SALES = 2

Steps = tuple[Step, ...]


class Items(NamedTuple):
    """A state's items as they were valued, each with its maps."""

    heirlooms: tuple[Option, ...] = ()
    consumables: Sequence[tuple[Option, HeatMaps]] = ()
    wares: Sequence[tuple[Option, HeatMaps]] = ()


def is_known(option: Option) -> bool:
    """Nothing of unknown size may decide a move."""
    return option.checkable and (option.fidelity != "unknown" or (option.group == "counter" and bool(option.yields)))


def usable(board: Board, slot: int, option: Option, heat: HeatMaps) -> Usable | None:
    item = board.inventory.items[option.tag]
    if option.group == "blueprint" or not (item.is_consumable and is_known(option) and option.value is not None):
        return None
    maps = Maps(heat.weekly.ravel(), heat.value.ravel(), np.zeros(heat.value.size))
    if item.is_paired or not item.is_aimed:
        maps = Maps.blank(heat.value.size)
        worth = Gain(option.weekly_delta or 0, option.value) if item.is_aimed or option.weekly_delta else Gain()
        maps.put(board.tile(option.tiles[-1]) if option.tiles else 0, worth)
    source = board.tile(option.tiles[0]) if item.is_paired else 0
    return Usable(ItemCard(item.key, item, slot=slot, source=source), maps)


def placements(
    mapped_cards: list[MappedCard], rollouts: float, for_income: bool, cancelled: Callable[[], bool]
) -> list[Step]:
    """Each card's best plan, and more of its tiles the better it is and the more rollouts there are to spend."""
    steps, top = [], max((p.best.gain.value for p in mapped_cards), default=0)
    for mapped in mapped_cards:
        share = 1.0 if top <= 0 or for_income else max(0.25, mapped.best.gain.value / top)
        count = int(share * min(MOST_TILES, rollouts / ROLLOUTS_A_TILE / len(mapped_cards)) / mapped.card.copies**0.5)
        tiles = mapped.by_income(max(1, count // 2)) if for_income else []
        count -= len(tiles)
        tiles += mapped.shortlist(count // 2) + mapped.shortlist(count // 2 + count % 2, apart=4)
        plans = [mapped.best]
        for tile in dict.fromkeys(tiles):
            if cancelled():
                raise Cancelled
            plans.append(mapped.plan_from(tile))
        distinct = {plan.tiles: plan for plan in reversed(plans) if plan is plans[0] or not plan.harmful}
        action: Literal["place", "blueprint"] = "blueprint" if mapped.source == "blueprint" else "place"
        steps += [Step(action, mapped, plan) for plan in reversed(distinct.values())]
    return steps


def planned_pairs(blueprints: list[MappedCard], cards: list[MappedCard], cancelled: Callable[[], bool]) -> list[Steps]:
    """A blueprint, and then the card that does most on the board that it leaves: the rest of a ring, say."""
    pairs: list[Steps] = []
    kinds = {card.card.tag for card in cards}
    likeliest = sorted(blueprints, key=lambda p: (p.best.note is None or p.card.tag not in kinds, -p.best.gain.value))
    for blueprint in likeliest[:PLANNED_PAIRS] if cards else ():
        board, card, mapper = blueprint.board, blueprint.card, Mapper(blueprint.board, PAIR_MS, len(cards), cancelled)
        with board.trial():
            for tile in blueprint.best.tiles:
                board.place(card, tile)
                card = card.later_copy()
            again = {p: MappedCard(board, p.card, p.distance, valued=mapper.map(p.card)) for p in cards}
            plans = {p: fresh.best for p, fresh in again.items() if fresh.playable}
        if plans:
            best = max(plans, key=lambda p: plans[p].gain.value)
            pairs.append((Step("blueprint", blueprint, blueprint.best), Step("place", best, plans[best])))
    return pairs


def uses(board: Board, items: Items, rows: dict[object, int]) -> list[Step]:
    """Each on its best building. Of equal ones, the first."""
    held = board.state.consumables
    return [
        Step("use", index=slot, tile=board.tile(option.tiles[-1]) if option.tiles else None)
        for slot, (option, _) in enumerate(items.consumables)
        if ("use", slot) in rows and held.index(held[slot]) == slot
    ]


def dismissal(deck: Deck, kept: Step) -> list[Step]:
    """Of the card on offer that most thins the draws, unless that is the card to be played."""
    board, state = deck.board, deck.board.state
    spared = kept.mapped.card.tag if kept.mapped else None
    rows = {n: deck.pool_rows.get(board.catalog.key(offer.tag)) for n, offer in enumerate(state.offers)}
    harms = {
        n: deck.weights[row] * (deck.draws.draw_value.mean() - deck.best.draw_value[row])
        for n, row in rows.items()
        if row is not None and board.catalog.key(state.offers[n].tag) != spared
    }
    worst = max(harms, key=harms.__getitem__, default=None)
    return (
        [Step("dismiss", index=worst)]
        if state.dismisses and state.pool and worst is not None and harms[worst] > 0
        else []
    )


def purchase(slot: int, ware: Option) -> Steps:
    """After the sale that it needs. Rollouts use what is held by themselves."""
    buy, room = Step("buy", index=slot), ware.make_room
    if room and (room.action == "sell" or room.action == "sell-consumable"):
        return Step(room.action, index=room.index), buy
    return (buy,)


def trades(board: Board, items: Items) -> list[Steps]:
    """In a shop or a pack: each ware that can be had, with the sale that it needs; and a sale by itself."""
    spare = sorted(
        (n for n, held in enumerate(items.heirlooms) if held.rated), key=lambda n: items.heirlooms[n].worth or 0
    )
    found: list[Steps] = [(Step("sell", index=n),) for n in spare[:SALES] if board.state.phase == "shop"]
    for slot, (ware, _) in enumerate(items.wares):
        buy, short = Step("buy", index=slot), (ware.price or 0) - board.state.gold
        if not is_known(ware):
            continue
        if ware.available:
            found.append(purchase(slot, ware))
        elif short > 0 and not lacks_slot(board, board.state.shop[slot]):
            found += [(Step("sell", index=n), buy) for n in spare if (items.heirlooms[n].price or 0) >= short][:1]
    return found


def can_follow(board: Board, step: Step, steps: Steps) -> bool:
    """Whether those steps are still open after that one."""
    if any(later.option == step.option or "finish" in (later.action, step.action) for later in steps):
        return False
    dismissed = board.catalog.key(board.state.offers[step.index or 0].tag) if step.action == "dismiss" else None
    if any(later.action == "place" and later.mapped and later.mapped.card.tag == dismissed for later in steps):
        return False
    bought = [board.state.shop[one.index or 0] for one in (step, *steps) if one.action == "buy"]
    in_reach = sum(ware.price or 0 for ware in bought) <= board.state.gold
    return len(bought) < 2 or (board.state.phase == "shop" and in_reach)
