"""The moves that are worth racing."""

from collections.abc import Callable, Container

import numpy as np

from combotui.formats.actions import ACTIONS
from combotui.formats.advice import Option
from combotui.formats.state import State, Tag
from combotui.game.action import Action
from combotui.game.board import Board
from combotui.game.cards import ItemCard
from combotui.game.draft import why_not_thin
from combotui.game.figures import Gain, Maps
from combotui.game.moves import lacks_slot, legal_actions, located
from combotui.game.quests import wants
from combotui.planner.analysis import HeatMaps, Valuation
from combotui.planner.mapping import Mapper
from combotui.planner.plans import MappedCard, Plan
from combotui.planner.search.deck import Cancelled, Deck, Usable
from combotui.planner.search.lines import Line

MOST_TILES = 24  # of one card
ROLLOUTS_A_TILE = 30  # on average
PLANNED_PAIRS = 2  # blueprints after which the cards are planned again
PAIR_MS = 30  # of work
SALES = 2
# Of the board's income, the most that one gold is worth. Rollouts place by points, so a sale can shift a tile by
# chance, and that must not pass for a reason to sell an earner.
GOLD_SHARE = 0.01
NEARLY_AS_GOOD = 0.8

# The kinds that are picked from, or entered on conditions. Every legal action of another kind is raced as it is.
_SHORTLISTED = {
    "place", "blueprint", "remove", "reroll", "skip", "finish", "use", "dismiss", "buy", "sell", "sell-consumable",
    "enter", "leave", "choose", "redraw",
}  # fmt: skip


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


def _roomiest(mapped: MappedCard) -> list[int]:
    """Of the tiles of nearly the best income, the one that leaves most room for what would follow it up."""
    weekly = mapped.maps.weekly[mapped.order]
    order = np.argsort(-weekly, kind="stable")[:MOST_TILES]
    tiles = mapped.order[order[weekly[order] >= NEARLY_AS_GOOD * weekly.max()]].tolist()
    return sorted(tiles, key=lambda tile: -mapped.board.room(tile))[:1]


def for_the_long_run(deck: Deck, mapped: MappedCard) -> Plan | None:
    tiles = deck.lasting_tiles(mapped.option)
    return None if not tiles else mapped.best if tiles[0] == mapped.best.tiles[0] else mapped.plan_from(tiles[0])


def placements(
    mapped_cards: list[MappedCard], rollouts: float, deck: Deck | None, cancelled: Callable[[], bool]
) -> list[Action]:
    """Each card's best plan, and more of its tiles the better it is and the more rollouts there are to spend.

    With a `deck`, later milestones count too.
    """
    found, top = list[Action](), max((p.best.gain.value for p in mapped_cards), default=0)
    for mapped in mapped_cards:
        share = 1.0 if top <= 0 or deck else max(0.25, mapped.best.gain.value / top)
        count = int(share * min(MOST_TILES, rollouts / ROLLOUTS_A_TILE / len(mapped_cards)) / mapped.card.copies**0.5)
        tiles = mapped.by_income(count // 3) + (_roomiest(mapped) if count > 3 else []) if deck else []
        tiles += deck.lasting_tiles(mapped.option, count // 3) if deck else []
        count -= len(tiles)
        tiles += mapped.shortlist(count // 2) + mapped.shortlist(count // 2 + count % 2, apart=4)
        plans = [mapped.best, (for_the_long_run(deck, mapped) if deck else None) or mapped.best]
        for tile in dict.fromkeys(tiles):
            if cancelled():
                raise Cancelled
            plans += [plan] if not (plan := mapped.plan_from(tile)).harmful else []
        found += dict.fromkeys(map(mapped.action, plans))
    return found


def planned_pairs(blueprints: list[MappedCard], cards: list[MappedCard], cancelled: Callable[[], bool]) -> list[Line]:
    """A blueprint, and then the card that does most on the board that it leaves: the rest of a ring, say."""
    pairs: list[Line] = []
    kinds = {card.card.tag for card in cards}
    likeliest = sorted(blueprints, key=lambda p: (p.best.note is None or p.card.tag not in kinds, -p.best.gain.value))
    for blueprint in likeliest[:PLANNED_PAIRS] if cards else ():
        board, card, mapper = blueprint.board, blueprint.card, Mapper(blueprint.board, PAIR_MS, len(cards), cancelled)
        with board.trial():
            board.place(card, *blueprint.best.tiles)
            again = {p: MappedCard(board, p.card, p.distance, valued=mapper.map(p.card)) for p in cards}
            plans = {p: fresh.best for p, fresh in again.items() if fresh.playable}
        if plans:
            best = max(plans, key=lambda p: plans[p].gain.value)
            pairs.append((blueprint.action(blueprint.best), best.action(plans[best])))
    return pairs


def uses(deck: Deck, items: Valuation) -> list[Action]:
    """Each on its best building, now and in the long run. Of equal ones, the first."""
    board, held, found = deck.board, deck.board.state.consumables, []
    for slot, (option, heat) in enumerate(items.consumables):
        if usable(board, slot, option, heat) and held.index(held[slot]) == slot:
            later = (
                [(board.spot(tile),) for tile in deck.lasting_tiles(("use", slot))] if len(option.tiles) == 1 else []
            )
            found += [Action("use", option.tag, tiles, slot) for tiles in dict.fromkeys([option.tiles, *later])]
    return found


def why_not_dismiss(state: State, for_income: bool) -> str | None:
    return why_not_thin(state) if for_income and not wants(state.quest, "dismissed") else None


def dismissal(deck: Deck, kept: Action, for_income: bool, to_show: bool = False) -> list[Action]:
    """Of the card on offer that most thins the draws, unless it is to be played. `to_show`, even if none does."""
    draws, best = (figures.weekly if for_income else figures.draw_value for figures in (deck.draws, deck.best))
    harms = {
        action: deck.weights[row] * (draws.mean() - best[row])
        for action in legal_actions(deck.board, ["dismiss"])
        if action.tag != kept.tag and (row := deck.pool_rows.get(action.tag or 0)) is not None
    }
    worst = max(harms, key=harms.__getitem__, default=None)
    state = deck.board.state
    thins = worst and state.pool and harms[worst] > 0 and not why_not_dismiss(state, for_income)
    return [worst] if worst and (thins or to_show or wants(state.quest, "dismissed")) else []


def others(board: Board, then: Action) -> list[Line]:
    """Each followed by the end of the turn, unless it is one."""
    found = legal_actions(board, ACTIONS.keys() - _SHORTLISTED)
    return [(action,) if action.traits.ends_turn else (action, then) for action in found]


def purchase(board: Board, slot: int, ware: Option) -> Line:
    """After the sale that it needs. Rollouts use what is held by themselves."""
    room = ware.make_room
    sale = [Action(room.action, index=room.index)] if room and ACTIONS[room.action].for_good else []
    return tuple(located(board, action) for action in (*sale, Action("buy", index=slot)))


def _may_be_sold(board: Board, held: Option) -> bool:
    """Rollouts may miss what an heirloom is for unless its points tell it, so such a one needs a plain reason to go."""
    has_a_reason = (held.weekly_delta or 0) < 0 or "sold" in board.inventory.items[held.tag].row.fires
    return held.rated or (is_known(held) and has_a_reason)


def trades(board: Board, items: Valuation, income: float, bought: Container[Tag] = ()) -> list[Line]:
    """In a shop or a pack: each ware that can be had, with the sale that it needs; and a sale by itself.

    What was just `bought` is sold only for its slot, and an earner's gold goes only to what earns more.
    """
    sellable = ((n, held) for n, held in enumerate(items.heirlooms) if _may_be_sold(board, held))
    worths = {located(board, Action("sell", index=n)): held for n, held in sellable}
    sales = sorted((sale for sale in worths if sale.tag not in bought), key=lambda sale: worths[sale].worth or 0)
    a_gold = GOLD_SHARE * income
    spare = [sale for sale, held in worths.items() if (held.weekly_delta or 0) <= a_gold * (held.price or 0)]
    found: list[Line] = [(sale,) for sale in sales[:SALES] if sale in spare and board.state.phase == "shop"]
    for slot, (ware, _) in enumerate(items.shop):
        line, short = purchase(board, slot, ware), (ware.price or 0) - board.state.gold
        if ware.only_takes_a_slot or not is_known(ware):
            continue
        if ware.available:
            found.append(line)
        elif short > 0 and not lacks_slot(board, board.state.shop[slot]):
            lesser = (sale for sale in sales if sale in spare or (worths[sale].worth or 0) < (ware.worth or 0))
            found += [(sale, *line) for sale in lesser if (worths[sale].price or 0) >= short][:1]
    return found


def can_follow(board: Board, action: Action, line: Line) -> bool:
    """Whether that line is still open after that action."""
    if any(later.option == action.option or {"finish", "bribe"} & {later.kind, action.kind} for later in line):
        return False
    if action.kind == "dismiss" and any(later.kind == "place" and later.tag == action.tag for later in line):
        return False
    bought = [board.state.shop[one.index or 0] for one in (action, *line) if one.kind == "buy"]
    in_reach = sum(ware.price or 0 for ware in bought) <= board.state.gold
    return len(bought) < 2 or (board.state.phase == "shop" and in_reach)
