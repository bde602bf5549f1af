"""What a building or an item gives besides points: resources, blueprints, items and votes."""

from combotui.engine.rules.holding import add_blueprint, add_vote, fits, has_a_seat, make_new, retally, take_on
from combotui.engine.rules.targets import list_cards
from combotui.engine.simulate.dice import roll
from combotui.engine.simulate.listeners import queue_item
from combotui.engine.world import layout as L
from combotui.engine.world.areas import area_tiles
from combotui.engine.world.layout import Effect, Held, Ware, World
from combotui.formats import verbs as V
from combotui.jit.decorators import kernel
from combotui.jit.primitives import copy_record, lowest_bit

GIFT = -4  # what a firing rolls for
MOST_GIFTS = 16


@kernel
def earn(w: World, stat: int, amount: float) -> None:
    w.run.gold += amount * (stat == L.GOLD and not w.run.run_rules[L.NO_GOLD])
    w.run.rerolls += amount * (stat == L.REROLLS)
    w.run.removes += amount * (stat == L.REMOVES)
    w.run.enchant += amount * (stat == L.ENCHANT)
    w.run.dismisses += amount * (stat == L.DISMISSES)


@kernel
def any_listed(w: World, count: int) -> int:
    """One of the first so many in `w.scratch.spots`, or NONE."""
    w.scratch.firing += 1 << 32
    return int(w.scratch.spots[int(roll(w, w.scratch.firing, GIFT) * count)]) if count else L.NONE


@kernel
def any_card(w: World, categories: int, lowest: int, highest: int) -> int:
    return any_listed(w, list_cards(w, categories, lowest, highest))


@kernel
def blueprint_kind(w: World, effect: Effect, t: int, subject: int) -> int:
    if effect.into != L.NONE:
        return int(effect.into)
    if effect.of and effect.area != L.NOWHERE:
        found = 0
        for i in range(area_tiles(w, t, effect.area, w.board.tiles[t].range, L.OCCUPIED, 0)):
            other = w.board.tiles[w.scratch.spots[i]]
            w.scratch.spots[found] = other.kind
            found += other.categories & effect.of != 0
        return any_listed(w, found)
    if effect.rarities:
        return any_card(w, -1, lowest_bit(effect.rarities), lowest_bit(effect.rarities))
    if effect.of or subject == L.NONE:
        return any_card(w, effect.of if effect.of else -1, 1, L.LEGENDARY - 1)
    tier = w.rules.kinds[subject].tier
    if effect.when == L.RARER:
        return any_card(w, -1, min(tier + 1, L.LEGENDARY - 1), L.LEGENDARY - 1)
    return any_card(w, -1, max(1, tier), max(1, tier)) if effect.when == L.AS_RARE else subject


@kernel
def give_blueprint(w: World, kind: int, charges: int) -> None:
    """It is lost if it has no slot. Without a count of its own, it places as many as a card does."""
    if kind != L.NONE and kind < w.rules.kind_count - 1 and fits(w, L.CONSUMABLES, kind):
        card = w.rules.kinds[kind].card
        add_blueprint(w, card, charges if charges > 0 else w.rules.kinds[card].copies)


@kernel
def is_held(w: World, kind: int) -> bool:
    for slot in range(w.run.held_count):
        if w.run.held[slot].kind == kind:
            return True
    return False


@kernel
def any_seat(w: World, categories: int, leading: bool) -> int:
    """A sitting councillor: any, or one who favours those categories, or one with the most votes."""
    found = most = 0
    for slot in range(w.run.held_count):
        held = w.run.held[slot]
        item = w.rules.items[held.kind]
        if item.group == L.COUNCILLOR and held.copies and (categories == 0 or item.favours & categories):
            if leading and held.copies > most:
                found, most = 0, held.copies
            w.scratch.spots[found] = held.kind
            found += held.copies >= most
    return any_listed(w, found)


@kernel
def may_give_vote(w: World, effect: Effect, councillor: int) -> bool:
    if effect.others and councillor == w.rules.items[w.scratch.acting].councillor:
        return False
    return is_held(w, councillor) if effect.when == L.SITTING else has_a_seat(w, councillor)


@kernel
def any_item(w: World, effect: Effect, subject: int) -> int:
    """Held heirlooms are left out, and so are legendaries unless the effect asks for one."""
    favoured = effect.when == L.FAVOURED and subject != L.NONE
    councillor, found = any_seat(w, w.rules.kinds[subject].categories, False) if favoured else L.NONE, 0
    for kind in range(w.rules.item_count):
        item = w.rules.items[kind]
        if not (item.obtainable and item.group & effect.groups) or is_held(w, kind):
            continue
        if (favoured and item.councillor != councillor) or (
            effect.when == L.CONTAINER and not item.verbs >> V.HOLD & 1
        ):
            continue
        if item.group == L.VOTE and not may_give_vote(w, effect, item.councillor):
            continue
        w.scratch.spots[found] = kind
        found += effect.rarities >> item.rarity & 1 != 0 if effect.rarities else item.rarity != L.LEGENDARY
    return any_listed(w, found)


@kernel
def give_copy(w: World, effect: Effect) -> None:
    """Of something held. A box or a shelf is never copied."""
    run, found, in_hand = w.run, 0, effect.groups & L.CONSUMABLES != 0
    for slot in range(L.MAX_CONSUMABLES if in_hand else run.held_count):
        item = w.rules.items[run.hand[slot].kind if in_hand else run.held[slot].kind]
        w.scratch.spots[found] = slot
        found += item.group & effect.groups != 0 and not item.verbs >> V.HOLD & 1
    for slot in range(run.blueprint_count if in_hand else 0):
        w.scratch.spots[found] = L.MAX_CONSUMABLES + slot
        found += run.uses[slot] > 0
    slot = any_listed(w, found)
    if in_hand and slot >= L.MAX_CONSUMABLES:
        give_blueprint(w, run.blueprint_kinds[slot - L.MAX_CONSUMABLES], 0)
    elif slot != L.NONE:
        copy_record(w.scratch.gift, run.hand[slot] if in_hand else run.held[slot])
        if fits(w, w.rules.items[w.scratch.gift.kind].group, L.NONE):
            take_on(w, w.scratch.gift)


@kernel
def receive_item(w: World, held: Held) -> None:
    """What is not for holding is queued, or is opened once the player is at rest."""
    item, run = w.rules.items[held.kind], w.run
    can_open = w.scratch.opens_packs and run.pack.kind == L.NO_ITEM and run.phase != L.IN_PACK
    if item.group == L.PACK and can_open:
        copy_record(run.pack, held)
    elif item.group & (L.COUNTER | L.PACK | L.PERK) and item.triggers & L.ON_USED:
        queue_item(w, held.kind, L.NONE, L.ON_USED, 0, 0, L.NONE, held.size)
    else:
        take_on(w, held)


@kernel
def has_room_for(w: World, ware: Ware) -> bool:
    """Of a reward. A vote can always be cast at once."""
    item = w.rules.items[ware.item.kind]
    group, gift = item.group if ware.blueprint == L.NONE else L.CONSUMABLES, w.rules.effects[item.first]
    if group == L.COUNTER and item.first < item.end:
        group = L.CONSUMABLES if gift.stat == L.A_BLUEPRINT else gift.groups
    return bool(group == L.VOTE or fits(w, group, ware.blueprint))


@kernel
def receive(w: World, ware: Ware) -> None:
    if ware.blueprint != L.NONE:
        add_blueprint(w, ware.blueprint, w.rules.kinds[ware.blueprint].copies)
    elif ware.item.kind != L.NO_ITEM:
        receive_item(w, ware.item)


@kernel
def cast_vote(w: World, councillor: int) -> None:
    """A vote for one who has no seat is lost."""
    votes = add_vote(w, councillor) if has_a_seat(w, councillor) else 0
    for kind in range(w.rules.item_count if votes else 0):
        perk = w.rules.items[kind]
        if perk.councillor == councillor and perk.votes >> min(votes, L.TOP_VOTES) & 1 and not is_held(w, kind):
            make_new(w, kind, w.scratch.gift)
            receive_item(w, w.scratch.gift)


@kernel
def receive_reward(w: World, ware: Ware) -> None:
    item = w.rules.items[ware.item.kind]
    if item.group == L.VOTE and not fits(w, L.VOTE, L.NONE):
        cast_vote(w, item.councillor)
    else:
        receive(w, ware)


@kernel
def give_item(w: World, effect: Effect, subject: int) -> None:
    if effect.when == L.HELD_ONE:
        give_copy(w, effect)
        return
    kind = effect.item if effect.item != L.NO_ITEM else any_item(w, effect, subject)
    if kind != L.NONE and fits(w, w.rules.items[kind].group, L.NONE):
        make_new(w, kind, w.scratch.gift)
        receive_item(w, w.scratch.gift)


@kernel
def raise_sell_values(w: World, amount: float) -> None:
    for slot in range(w.run.held_count):
        if w.rules.items[w.run.held[slot].kind].group & L.HEIRLOOMS:
            w.run.held[slot].sell += amount
            w.run.heirloom_value += amount


@kernel
def give(w: World, effect: Effect, amount: float, t: int, subject: int) -> None:
    """Anything but a resource. `subject` is the kind of piece that the effect is about, if any."""
    if effect.stat == L.HEIRLOOM_VALUE:
        raise_sell_values(w, amount)
    elif effect.stat == L.A_SLOT:
        slots = w.run.heirloom_slots
        w.run.heirloom_slots += int(amount) if effect.most == L.NONE else max(0, min(int(amount), effect.most - slots))
        retally(w)
    w.run.hand_slots += int(amount) * (effect.stat == L.A_HAND_SLOT)
    w.run.guilds_due |= effect.stat == L.NEW_GUILDS and w.scratch.opens_packs
    w.run.rare_draw |= effect.stat == L.RARE_DRAW
    w.run.anywhere |= effect.stat == L.ANYWHERE
    for _ in range(max(1, int(min(amount, MOST_GIFTS)))):
        if effect.stat == L.A_BLUEPRINT:
            give_blueprint(w, blueprint_kind(w, effect, t, subject), effect.count)
        elif effect.stat == L.AN_ITEM:
            give_item(w, effect, subject)
        elif effect.stat == L.A_VOTE:
            seat = effect.item if effect.item != L.NO_ITEM else any_seat(w, 0, w.run.run_rules[L.LEADING_VOTE] != 0)
            if seat != L.NONE:
                cast_vote(w, seat)
