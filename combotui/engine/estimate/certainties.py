"""What a move does to the board with nothing left to chance. The estimates make these changes for real."""

from combotui.engine.rules.alterations import alter, grow, is_alteration, is_certain
from combotui.engine.rules.amounts import item_amount
from combotui.engine.rules.edits import clear, improve, put_card
from combotui.engine.rules.filters import notices
from combotui.engine.rules.holding import is_in_force
from combotui.engine.rules.targets import feeding_on, find_targets, hears, stacks_on, targets
from combotui.engine.world import layout as L
from combotui.engine.world.areas import area_tiles, within_reach
from combotui.engine.world.layout import Card, World
from combotui.engine.world.undo import save
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel


@kernel
def carry_out_growths(w: World, t: int, events: int) -> None:
    """Those of the items that hear of any of these events befalling the piece on t. Each spends its charge."""
    tile = w.board.tiles[t]
    for slot in range(w.run.held_count if w.run.hears & events and tile.kind != L.NONE else 0):
        held = w.run.held[slot]
        item = w.rules.items[held.kind]
        if item.listen == L.NONE or not is_in_force(w, slot):
            continue
        if not notices(w, w.rules.effects[item.listen], held, events, t, tile.kind, tile.categories, 0):
            continue
        held.left -= item.charges > 0
        for e in range(item.first, item.end):
            effect = w.rules.effects[e]
            if effect.on & L.ON_EVENT and is_certain(w, held.kind, effect):
                amount = item_amount(w, effect, held, t, 1.0)
                end = find_targets(w, t, tile.kind, held.rolled, effect, L.NONE, 0)
                for i in range(end):
                    grow(w, effect, amount, w.scratch.spots[i], end)


@kernel
def events_of(w: World, card: Card) -> int:
    """The events that playing a card is, besides a building going up or coming down."""
    if card.kind == L.ITEM_CARD:
        return L.USED | (L.UPGRADED if w.rules.items[w.run.hand[card.slot].kind].group & (L.UPGRADE | L.PAINT) else 0)
    if card.kind == L.NONE:
        return L.DEMOLISHED
    return L.PLACED | (L.BLUEPRINTED | (0 if card.later_copy else L.USED) if card.blueprint else 0)


@kernel
def carry_out_certainties(w: World, t: int) -> None:
    """What a new building on t does, or has its neighbours do: a Sewer clears, a Way Station hurries."""
    tile = w.board.tiles[t]
    if tile.kind == L.NONE:  # eaten at once
        return
    rules = w.rules.kinds[tile.kind]
    for i in range(within_reach(w, t, L.DOES + V.HASTEN, 0, 0)):
        listener = w.board.tiles[w.scratch.spots[i]]
        if listener.countdown > 1 and w.rules.kinds[listener.kind].listen != L.NONE:
            if hears(w, w.scratch.spots[i], L.BUILT, t, tile.kind, tile.categories):
                save(w, w.scratch.spots[i])
                listener.countdown -= 1
    if rules.takes != L.NONE:
        effect = w.rules.effects[rules.takes]
        if effect.verb == V.CONSUME and effect.count == L.ALL and effect.on & L.ON_BUILT:
            end = targets(w, t, effect, 0)
            for i in range(end):
                clear(w, w.scratch.spots[i], end)


@kernel
def carry_out_meal(w: World, eater: int, food: int, at: int) -> None:
    e, scratch = feeding_on(w, eater, food), w.scratch
    if e != L.NONE:
        scratch.meals[scratch.meal_count], scratch.meal_kinds[scratch.meal_count] = food, w.board.tiles[food].kind
        scratch.meal_count += 1
        clear(w, food, at)
        improve(w, eater, w.rules.effects[e].stat, w.rules.effects[e].amount, at)


@kernel
def builds(w: World, t: int, card: Card) -> bool:
    """Puts a card down. False if that sets nothing off, as when it is stacked."""
    stacking = stacks_on(w, t, w.rules.kinds[card.kind].placed_as)
    put_card(w, t, card)
    w.scratch.meal_count = 0
    # An eater eats before it next fires, so it pays as though it had eaten at once.
    end = area_tiles(w, t, L.ADJACENT, 0, L.OCCUPIED, 0) if w.board.members[L.DOES + V.FEED] and not stacking else 0
    for i in range(end):
        carry_out_meal(w, t, w.scratch.spots[i], end)
        carry_out_meal(w, w.scratch.spots[i], t, end)
    if not stacking:
        carry_out_growths(w, t, L.PLACED)
    return not w.rules.simple and not stacking


@kernel
def carry_out_use(w: World, t: int, card: Card) -> None:
    held = w.run.hand[card.slot]
    for e in range(w.rules.items[held.kind].first, w.rules.items[held.kind].end):
        effect = w.rules.effects[e]
        if is_alteration(effect):
            alter(w, effect, held, item_amount(w, effect, held, t, 1.0), t, card.other)


@kernel
def carry_out_rest(w: World, t: int, card: Card) -> None:
    """What follows once the card's own firing is over."""
    if card.kind >= 0:
        carry_out_growths(w, t, L.BUILT | events_of(w, card) & L.BLUEPRINTED)
        carry_out_certainties(w, t)
        return
    taking = card.kind == L.NONE or w.rules.items[w.run.hand[card.slot].kind].verbs >> V.CONSUME & 1 != 0
    carry_out_growths(w, t, events_of(w, card) & ~L.USED | (L.REMOVED if taking else 0))
    if taking:
        clear(w, t, 0)
