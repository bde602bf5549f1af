"""Where a card may go, and what a consumable may be used on."""

from combotui.engine.library import entry
from combotui.engine.rules.alterations import is_portable, suits
from combotui.engine.rules.auras import gather_bonuses, may_get_status, range_for_auras
from combotui.engine.rules.filters import matches
from combotui.engine.rules.targets import stacks_on
from combotui.engine.world import layout as L
from combotui.engine.world.areas import area_tiles, lender, own_area
from combotui.engine.world.layout import Card, Effect, Ints, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel

LEGAL, BLOCKED, TAKEN, WRONG_TERRAIN, UNDER_BAN, TOO_CLOSE, UNMET_NEED, UNSUITED = range(8)


@kernel
def need_is_met(w: World, t: int, kind: int, need: Effect) -> bool:
    found, area = 0, L.TOUCHING if need.area == L.ADJACENT and not w.rules.assumed.needs_follow_links else need.area
    for i in range(area_tiles(w, t, area, w.rules.kinds[kind].range, L.EVERY_TILE if need.terrain else L.OCCUPIED, 0)):
        other = w.board.tiles[w.scratch.spots[i]]
        found += (
            need.terrain >> other.terrain & 1 if need.terrain else matches(need, kind, other.kind, other.categories)
        )
    return bool(found >= need.count and (need.most == L.NONE or found <= need.most))


@kernel
def can_stand(w: World, t: int, card: Card) -> bool:
    """Whether the tile can take the card at all, whatever the rules of placement say."""
    there, placed = w.board.tiles[t].kind, w.rules.kinds[card.kind].placed_as
    if there == L.NONE or stacks_on(w, t, placed):
        return True
    if w.run.anywhere:
        return not w.rules.kinds[there].fixed
    return bool(there != placed and w.rules.kinds[there].foundation != L.NONE)


@kernel
def placement_refusal(w: World, t: int, kind: int, extra_range: int, lifted: int) -> int:
    """`lifted` is the tile of a building that is being moved, which does not crowd itself."""
    tile, rules = w.board.tiles[t], w.rules.kinds[kind]
    placed = rules.placed_as
    if tile.blocked:
        return BLOCKED
    stacking = stacks_on(w, t, placed)
    if (
        tile.kind != L.NONE
        and not stacking
        and (w.rules.kinds[tile.kind].foundation == L.NONE or rules.foundation != L.NONE)
    ):
        return TAKEN
    if not rules.terrains >> tile.terrain & 1:
        return WRONG_TERRAIN
    w.scratch.bonus.status = 0
    if rules.restricted or may_get_status(w, t, range_for_auras(w, placed, extra_range), 0):
        gather_bonuses(w, t, placed, w.rules.kinds[placed].categories, extra_range, 0)
    if w.scratch.bonus.status >> L.BANNED & 1:
        return UNDER_BAN
    if rules.restricted and not stacking and not w.scratch.bonus.status >> L.WAIVED & 1:
        # Whether the game counts bonuses and borrowed tiles here is not known, so take the wider area.
        radius = rules.range + extra_range + max(0, w.scratch.bonus.range)
        end = area_tiles(w, t, L.IN_RANGE, radius, L.OCCUPIED, 0)
        for number in range(w.scratch.bonus.lender_count):
            end = own_area(w, lender(w.scratch.bonus.lenders, number), L.IN_RANGE, L.OCCUPIED, end)
        for i in range(end):
            if (
                w.rules.kinds[w.board.tiles[w.scratch.spots[i]].kind].placed_as == placed
                and w.scratch.spots[i] != lifted
            ):
                return TOO_CLOSE
    for e in range(rules.first, rules.end):
        if w.rules.effects[e].verb == V.NEED and not need_is_met(w, t, kind, w.rules.effects[e]):
            return UNMET_NEED
    return LEGAL


@kernel
def use_refusal(w: World, t: int, card: Card) -> int:
    item, tile = w.run.hand[card.slot].kind, w.board.tiles[t]
    rules = w.rules.items[item]
    if not rules.targeted or (rules.paired and (card.other == t or not is_portable(w, card.other))):
        return UNSUITED
    if rules.verbs >> V.MOVE & 1:
        moved = w.board.tiles[card.other]
        return TAKEN if tile.kind != L.NONE else placement_refusal(w, t, moved.kind, moved.own_range, card.other)
    for e in range(rules.first, rules.end):
        effect = w.rules.effects[e]
        if tile.kind == L.NONE or (effect.area == L.ITSELF and not suits(w, effect, item, t)):
            return UNSUITED
    return LEGAL


@entry
def refusal(w: World, t: int, card: Card) -> int:
    """LEGAL, or the first reason that the game would refuse the tile."""
    if card.kind == L.NONE:
        return LEGAL if w.board.tiles[t].kind != L.NONE else UNSUITED
    if card.kind == L.ITEM_CARD:
        return use_refusal(w, t, card)
    if w.run.anywhere and not w.board.tiles[t].blocked:
        return LEGAL if can_stand(w, t, card) else TAKEN
    return placement_refusal(w, t, card.kind, card.range, L.NONE)


@entry
def list_legal(w: World, card: Card, tiles: Ints) -> int:
    """Moves the legal tiles to the front, in order, and returns how many there are."""
    count = 0
    for i in range(len(tiles)):
        tiles[count] = tiles[i]
        count += refusal(w, tiles[i], card) == LEGAL
    return count
