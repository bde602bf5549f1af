"""The memory that the kernels work on: one record, `WORLD`, whose parts hold the rules, the run and the board.

One record means one pointer a call and no reference counting. It is sized for the largest legal input and mapped
lazily, so only the pages that a board touches are ever real.
"""

from typing import Annotated, Any, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from combotui.formats import effects, items
from combotui.formats import verbs as V
from combotui.formats.actions import Phase
from combotui.formats.assumptions import SWITCHES
from combotui.formats.base import MAX_PIECES
from combotui.formats.base import MAX_RANGE as MAX_RANGE
from combotui.formats.base import MAX_SIDE as MAX_SIDE
from combotui.formats.base import MAX_WEEKS as MAX_WEEKS
from combotui.formats.quests import Counting
from combotui.formats.state import MAX_BLUEPRINTS as MAX_BLUEPRINTS
from combotui.formats.state import MAX_CARDS as MAX_CARDS
from combotui.formats.state import MAX_CONSUMABLES as MAX_CONSUMABLES
from combotui.formats.state import MAX_COUNCILLORS, MAX_HEIRLOOMS, MAX_QUESTS
from combotui.formats.state import MAX_COUNTED as MAX_COUNTED
from combotui.formats.state import MAX_STOCK as MAX_STOCK
from combotui.formats.state import MAX_VOTES as MAX_VOTES
from combotui.jit.types import Array, Mapped


def _codes(words: object) -> range:
    return range(len(get_args(words)))


def _bits(words: object) -> list[int]:
    return [1 << code for code in _codes(words)]


# Each group follows the order of its word list in formats/effects.py.
(
    ON_BUILT, ON_COUNTDOWN, ON_WEEK, ON_WOKEN, ON_EVENT, ON_REMOVED, ON_RIPENED, ON_USED, ON_SOLD, ON_WORN, ON_WORN_OFF,
) = _bits(effects.Trigger)  # fmt: skip
ON_FOOD = ON_WORN_OFF << 1  # no row names this one: an eater only eats
(
    BUILT, REMOVED, TRANSFORMED, GOT_GOLD, GOT_REROLL, GOT_REMOVE, SCORED, FIRED,
    PLACED, BLUEPRINTED, DEMOLISHED, UPGRADED, USED, REROLLED, DISMISSED, SKIPPED, STARTED, CLEARED,
    AWOKEN, GROWN, DRUNK,
) = _bits(effects.Event)  # fmt: skip
(
    NOWHERE, ADJACENT, TOUCHING, ORTHOGONAL, IN_RANGE, IN_RANGE_OR_1, NEAR, REACHING, ABOVE, BELOW, ITSELF, MAP, BY_KIN,
) = _codes(effects.Area)  # fmt: skip
(
    PER_NOTHING, PER_FIRING, PER_TARGET, PER_TERRAIN, PER_KIND, PER_BLOCK, PER_TAKEN,
    PER_REROLL, PER_GOLD, PER_HEIRLOOM, PER_STORED, PER_SLOT, PER_UNIT,
) = _codes(effects.Per)  # fmt: skip
(
    NO_STAT, MULT, RANGE, COOLDOWN, COUNT, CATEGORY, COMMON, IRRIGATED, BANNED, WAIVED, BARREN, OWN_MULT, OWN_RANGE,
    GOLD, REROLLS, REMOVES, ENCHANT, DISMISSES, A_BLUEPRINT, AN_ITEM, A_VOTE, RARE_DRAW, ANYWHERE, A_SLOT,
    OWN_VALUE, HEIRLOOM_VALUE, A_HAND_SLOT, NEW_GUILDS, SOUGHT,
) = _codes(effects.Stat)[: -len(get_args(effects.Amendment) + get_args(effects.RunRule))]  # fmt: skip
(
    MORE_ON_BUILD, MORE_ON_REMOVAL, MORE_CARDS, MORE_WEEKS, LONGER_PAINT, REVISION, GOLD_BY_MULT, NO_GOLD, ALL_GUILDS,
    LEADING_VOTE, NESTING, DISCOUNT, STOCK, BRIBES, MORE_PACKS, REPEATS, NO_SHOP,
) = _codes(effects.RunRule)  # fmt: skip
RUN_RULES = len(get_args(effects.RunRule))
FIRST_RULE = len(get_args(effects.Stat)) - len(get_args(effects.RunRule))
(
    ALWAYS, PAINTED, RAISED, LAST_WEEK, ALONE, MIXED, PLANNED, OFFERED, FAVOURED, WAKEABLE, FULL,
    HELD_ONE, RARER, AS_RARE, TOOK, SITTING, CONTAINER,
) = _codes(effects.Condition)  # fmt: skip
HEIRLOOM, GEM, TOME, UPGRADE, PAINT, POTION, VOTE, DRAWBACK, COUNCILLOR, COUNTER, PACK, PERK = _bits(items.Group)
HEIRLOOMS, CONSUMABLES = HEIRLOOM | GEM | TOME, UPGRADE | PAINT | POTION | VOTE

CHOOSING, BUSY, MENU, DOOR, IN_SHOP, IN_PACK, AT_PACKS, AT_QUESTS, AT_GUILDS = _codes(Phase)
BY_UNITS, BY_EVENTS, BY_TYPES, BY_TILES = _codes(Counting)

# Layers are bitboards: finding the few wakers near a tile does not visit the many trees.
(
    EVERY_TILE, OCCUPIED, ACTORS, SCORERS, SHAPERS, LINKS, MAP_WATCHERS, PAID_BY_HOLDINGS, KIND_COUNTERS, WAKEABLES,
    CATEGORY_GIVERS, STATUS_GIVERS,  # a status here is one that does not wait for a firing: common, banned or waived
    DOES,  # plus a verb: the pieces that have such an effect
) = range(13)  # fmt: skip
GIVERS, WAKERS, LISTENERS = DOES + V.AURA, DOES + V.WAKE, DOES + V.LISTEN
HEARS = DOES + len(V.TRAITS)  # plus the number of an event's bit: those that listen for it
KIND_LAYERS = HEARS + len(get_args(V.BoardEvent))
# These do not follow from a piece's kind: the tiles beside a link, working space, and one for each category's slot.
LINKED, SIFTED, OF_CATEGORY = range(KIND_LAYERS, KIND_LAYERS + 3)
LAYERS = OF_CATEGORY + 64

NONE = -1  # no kind, no tile, no effect
ITEM_CARD = -2  # the kind of a card that is a consumable
BY_HAND = -2  # the waker of a piece that the player wakes
NO_ITEM, UNKNOWN_ITEM = 0, 1  # the first two kinds of item
ALL, LIVE_COUNT, LIVE_COUNT_OR_ALL = -1, -2, -3
LINE_LINK, GLOBAL_LINK = 1, 2
RARE, LEGENDARY = 3, 5  # as the game numbers rarities
SLOTS = 62  # categories, rarities and terrains each fit one bit mask
WILD = 1 << SLOTS
ORDERED = 10  # categories whose order is kept, at six bits each

MAX_TILES = MAX_SIDE * MAX_SIDE
MAX_KINDS = MAX_PIECES + 1
MAX_ITEMS = 1024  # the shipped rows, and those of each of a player's files
MAX_HELD = MAX_HEIRLOOMS + 2 * MAX_COUNCILLORS  # with their perks
TOP_VOTES = 30  # any more count as so many, for perks
MAX_TASKS = 1 << 15
MAX_NESTING = 4
MAX_PENDING = 4 * MAX_TILES
MAX_RINGS = 8
MAX_NETS = 5  # that touch a tile: a line at each corner, and the portals
MAX_LENDERS = 4  # at 16 bits each
MAX_LOADS = 2 * MAX_TILES  # of each tile's firings, and then of its climbs as a house
CAPPED_WEEKS = 32  # the estimates share out the weekly cap for so many
MAX_LINKS_BEHIND = 1 << 18
MAX_TALLIES = 120
NO_LIMIT = 1 << 62


def record(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


i1, i2, i4, i8, f4, f8, flag = np.int8, np.int16, np.int32, np.int64, np.float32, np.float64, np.bool_

EFFECT = record(
    verb=i4, on=i4, area=i4, stat=i4, count=i4, most=i4, into=i4, events=i4,
    of=i8, but=i8, category=i8, terrain=i8, amount=f8, chance=f8,
    only=(i4, 4), only_count=i4, others=flag, lonely=flag, blind=flag, spreads=flag,
    once=i8,  # a bit of its own, for an aura that counts once however many give it
    per=i4, when=i4, least=i4, item=i4, groups=i4, rarities=i8,
    counts=flag, counted_kind=i4, counted_of=i8, counted_terrain=i8,
    by_item=flag,  # its owner has no tile, so its areas lie around the piece that it heard of
    sized=flag, rolled_of=flag, rolled_category=flag,  # what the copy that is held fills in
)  # fmt: skip

ITEM = record(
    first=i4, end=i4, listen=i4, reset=i4,  # rows of `effects`
    group=i4, rarity=i4, triggers=i4, hears=i4, verbs=i8, unique=flag, obtainable=flag,
    targeted=flag, paired=flag,  # it is used on a building; and with a second tile
    lends=flag,  # a category
    local=flag,  # what it does on an event depends on where that was
    charges=f8, every=f8, size=f8, weeks=i4, sell=f8, favours=i8,
    councillor=i4, votes=i8,  # of a vote or a perk; and a bit for each count at which a perk comes
)  # fmt: skip

# One copy of an item. A councillor is one too, with a copy for each vote.
HELD = record(
    size=f8, left=f4, sell=f4, mult=f4,
    boost=f4,  # by the box or shelf that it is `stored` in
    kind=i2, copies=i2, rolled=i1, second_rolled=i1, stored=flag,
    origin=np.uint8,  # the state's entry that it came from, counted from 1
)  # fmt: skip
WARE = record(item=HELD, blueprint=i8, price=f8)
QUEST = record(
    event=i4, counts=i4, categories=i8, amount=f8, progress=f8, reward=WARE, claimed=flag,
    origin=i1,  # its place among those that were on offer, counted from 1
    counted_count=i2, counted=(i2, MAX_COUNTED),  # kinds or tiles
)  # fmt: skip

KIND = record(
    range=i4, cooldown=i4, count=i4, rarity=i4, categories=i8, order=i8, guild=i8, terrains=i8,
    restricted=flag, wakeable=flag, stacks=flag, pays_terrain=flag, gives_range=flag, fixed=flag,
    removal_gold=i4,
    eats_on=i4,  # triggers
    averaged=flag,  # the simple model ignores the live counter
    one_shot=flag,  # its countdown ends in a transformation
    link=i4, layers=i8, triggers=i4, emits=i4, cap=i4, priority=i4, served_by=i8,
    per=i4, reach=i4, amount=f8,
    first=i4, end=i4, listen=i4, takes=i4, foundation=i4, substitute=i4,  # rows of `effects`
    becomes=i4, ripe=i4, placed_as=i4, counts_as=i4, card=i4,  # kinds
    tier=i4, copies=i4, dealt=flag,  # its rarity as the game numbers it; and whether it comes as a card
    neutral=flag, shares_range=flag, lends_mult=flag, looks_for=i8,
    paid_categories=i8, category_pay=(f8, SLOTS + 1), rarity_pay=(f8, SLOTS), terrain_pay=(f8, SLOTS),
)  # fmt: skip

TILE = record(
    kind=i4, net=i4, x=i2, y=i2, ground=i2, terrain=i2, rings=i2, blocked=flag,
    # The nets that touch it: how many, which, and a bit for each, which two nets may share.
    linked=i1, nets=(i4, MAX_NETS), net_bits=i8,
    # The building's own part: what neither its kind nor any modelled bonus explains.
    own_range=i4, own_mult=f8, own_cooldown=i4, own_count=i4, own_categories=i8, denied=i8, order=i8,
    stored=f8, stacks=i4,
    paint=i2, seeks=i2, paint_left=i4, paint_size=f8,  # weeks left, or 0 if it lasts
    countdown=i4,  # 0 when not known
    born=i4, fired_in=i4, fired=i4,
    # Effective values, kept current by edits.py.
    range=i4, cooldown=i4, count=i4, rarity=i2, status=i4, mult=f8, categories=i8, raw=f8,
    ripening=f8,  # what `raw` will gain as the crops that it counts ripen
    lenders=i8, lender_count=i2, lent=i2,  # whose tiles in range it borrows, and the sum of their ranges
    radius=i4,  # a bound on its range and on what it borrows
    stamp=i8,  # the trial that last saved this tile
)  # fmt: skip

LIVE = record(mult=f8, range=f8, cooldown=f8, count=f8, categories=i8, has_categories=flag)
BONUS = record(
    mult=f8, range=i8, cooldown=i8, count=i8, borrowed=i8, stripped=i8, status=i8, lenders=i8, lender_count=i8,
    counted=i8,  # the auras that count once, and have
)  # fmt: skip
# Whatever is played on a tile: a building, a consumable, or (of no kind) a removal.
CARD = record(
    kind=i8, mult=f8, range=i8, cooldown=i8, paint=i4,
    blueprint=flag, later_copy=flag,
    slot=i4, other=i4,  # a consumable's place in hand, and the building that it copies or moves
)  # fmt: skip
WORTH = record(weekly=f8, value=f8, once=f8, own_weekly=f8, own_value=f8, epoch=i8, crowded=flag)
EARNING = record(raw=f8, scored=f8, weekly=f8)  # of one building: a firing before and after its Mult, and its rate
# Of one kind of building or, past MAX_KINDS, one item. Its stat is a gift, or one of these.
POINTS, NUMBER, GROWTH = NO_STAT, COUNT, MULT
TALLY = record(amount=f4, times=f4, source=i2, stat=i2, set_off_by=i2)  # by another kind's turn
# How often a piece fires, over all the sources of one pass.
LOAD = record(
    pass_number=i8, cap=i8,
    firings=f8, rate=f8, peak=f8,  # by the milestone's end; a week; asked of it in its busiest week
    source=i8, first=i8, from_source=f8,  # the cascade that came last
)  # fmt: skip
# Slow answers about one piece. Each holds for as long as `w.scratch.edits` stays the same.
KNOWN = record(
    served_at=i8, served=i8, lacking=i8,
    behind_at=i8, behind_start=i8, behind_end=i8,
    threat_at=i8, threat_of=i8, threat=f8,
    flow_at=i8, flow_of=i8, head_start=f8, supply=f8, rivals=f8,
    fringe_at=i8, fringe_of=i8, fringe_start=i8, fringe_end=i8,  # but this for as long as `rebuilds` does
)  # fmt: skip

# One firing for the simulator. For the expectation, `share` of a firing in each of the weeks first, first + step ...
# last, weighted by `density` and by what remains to take or fill: clamp(remaining - drain * week, floor, 1).
TASK = record(
    tile=i8, kind=i8, cause=i8, waker=i8, depth=i8,
    earlier=i8,  # the task before it on the same tile
    share=f8, rate=f8, once=f8, first=i8, step=i8, last=i8, density=f8, remaining=f8, drain=f8, floor=f8,
    # An item's firing. Its tile and kind are those of the piece that the event befell.
    item=i2, slot=i2, event=i4, units=f8, applied=flag,  # what it does for certain is on the board already
    subject=i2, source=i4,  # the kind of piece that the firing heard of; and the building that a use copies or moves
    comes_of=i2,  # the kind whose arrival or removal last led to it
)  # fmt: skip

# One step of a player's action: a card of several copies takes one for each. `slot` is its place among the state's
# offers or blueprints, or NONE.
STEP = record(kind=i8, tile=i8, slot=i8, copies=i8, card=CARD)

# What the rulebook compiled. No kernel changes it.
RULES = record(
    kind_count=i8, simple=flag, wake_depth=i8, common=i8, providers=i8, hazards=i8, seats=i8,
    assumed=record(**dict.fromkeys(SWITCHES, i2)),
    ring_count=i8, ring_kinds=(i8, MAX_RINGS), ring_effects=(i8, MAX_RINGS),
    kinds=(KIND, MAX_KINDS), tag_pay=(f8, MAX_KINDS * MAX_KINDS), item_count=i8, items=(ITEM, MAX_ITEMS),
    effects=(EFFECT, 8 * MAX_ITEMS + 16 * MAX_KINDS),
)  # fmt: skip

PAYOUT = record(gold=f8, gold_a_week=f8, rerolls=f8, removes=f8, dismisses=f8)

# All that an action changes besides the tiles. Push and pop save it whole, so an undo cannot forget a field.
RUN = record(
    weeks=i8, clock=i8, enchant=f8, rerolls=f8, removes=f8, gold=f8, heirloom_value=f8, skip_gold=f8,
    scored=f8, needed=f8,  # points since the state was loaded, and what that state was short of its target
    rate=f8,  # what a week pays on average, which is all that the simple model knows
    blueprint_count=i8, uses=(i4, MAX_BLUEPRINTS), blueprint_kinds=(i2, MAX_BLUEPRINTS), charged=(i1, MAX_BLUEPRINTS),
    # A place that is given up stays empty, so that the others keep their numbers.
    held_count=i8, hand=(HELD, MAX_CONSUMABLES), heirloom_slots=i8, hand_slots=i8,
    dismisses=f8, rare_draw=flag, anywhere=flag, painted=flag, offered=(i2, MAX_CARDS),
    enclosed=(i4, MAX_RINGS),  # tiles inside each kind of ring
    # What the held items add up to, kept current by `tally`.
    run_rules=(f8, RUN_RULES), free_slots=i8, favoured=i8, extra_range=i8,
    hears=i8, acts_nearby=i8, acts_anywhere=i8,  # events
    has_auras=flag, lends_categories=flag, gives_status=flag,
    counts_neighbours=flag, waits_for_last_week=flag, has_countdowns=flag,
    unseen=flag,  # this trial's board will not be shown, so a piece that does nothing may keep its old stats
    bonuses_changed=flag,  # and the board has yet to hear
    copies_left=i8, slot=i8, from_blueprint=flag,  # of the card that is half placed
    # Where the run stands, and what follows this milestone
    phase=i2, stage=i2,  # milestones that have ended since the state was loaded
    week_ending=flag,  # the player has done, and the week's end is due
    dealing=flag,  # cards or wares are due, which is for the caller's own dice
    between=flag,  # the milestone has yet to start
    plays_on=flag,  # meeting the target does not end it
    overtime=flag, extra_weeks=i8, next_target=f8, next_weeks=i8, payout=PAYOUT,
    hazard_due=flag, gold_restarts=flag,  # with the next milestone
    quest_due=flag, quest=QUEST, pass_reward=WARE, redraw_price=f8, bribe_price=f8,
    bought=(i1, MAX_STOCK + 1), dearest=f8,  # times, of each ware; and the price at which a counter's stops rising
    pack=HELD, guilds_due=flag, resumes=i2,  # what opens once the player is at rest, and the phase that it breaks into
    held=(HELD, MAX_HELD),  # last, so that only those in use need be saved
)  # fmt: skip
RUN_BYTES, HELD_BYTES = RUN.itemsize - RUN["held"].itemsize, HELD.itemsize

BOARD = record(
    width=i8, height=i8, size=i8,
    members=(i8, LAYERS),  # pieces in each layer
    # By layer, 64 columns, and row. The spare rows keep the layers from sharing lines of the processor's cache.
    layers=(i8, (LAYERS, MAX_SIDE // 64, MAX_SIDE + 10)),
    filed=(record(kind=i8, layers=i8, categories=i8), MAX_TILES),  # where each tile is in those
    tiles=(TILE, MAX_TILES),
)  # fmt: skip

# Edits only ever widen these, so pop restores them too.
BOUNDS = record(
    span=(i4, KIND_LAYERS),  # on the ranges in each layer
    link_hop=i8,  # on the distance between two tiles that a rail or the portals join
)

FRAME = record(run=RUN, bounds=BOUNDS, logged=i8, trial=i8, epoch=i8)
UNDO = record(
    trial=i8, trials=i8, nesting=i8, logged=i8, frames=(FRAME, MAX_NESTING + 1),
    log_at=(i4, MAX_NESTING * MAX_TILES), log=(TILE, MAX_NESTING * MAX_TILES),
)  # fmt: skip

# Working space, which is no part of a position. The generator is here, so that a trial played again rolls again.
SCRATCH = record(
    random=np.uint64, points=f8, visit=i8, top=i8,
    edits=i8,  # rises with every change to a tile, and with every undo
    rebuilds=i8,  # rises whenever a piece comes, goes or changes its kind
    epoch=i8, epochs=i8,  # names the position that a `memo` is of; pop goes back to the one before
    on_average=flag,  # a week pays `run.rate`, and not its luck
    firing=i8,  # what the dice are being rolled for
    acting=i8,  # the kind of item that is firing
    holder=HELD, gift=HELD,  # a paint on a building, or an item that is being given up; and one that is arriving
    wares=(WARE, MAX_STOCK + 1),  # the last is for a what-if
    packs=(WARE, MAX_CARDS), quests=(QUEST, MAX_QUESTS),  # on offer
    claims_rewards=flag,  # off while a card or an item is being valued
    opens_packs=flag,  # or else each gives one of its contents at random
    cascades=i8, item_cascade=(i8, MAX_HELD), item_firings=(i8, MAX_HELD),  # of each slot, in the last that it met
    taken=i8,  # the categories of what this firing has removed
    was_full=flag,  # the box or shelf that is being sold
    applying=flag,  # see a task's `applied`
    meal_count=i8, meals=(i4, MAX_TILES), meal_kinds=(i4, MAX_TILES),  # what a card's arrival is expected to get eaten
    # Who has paid what, over so many weeks
    tally_weeks=i8, tally_count=i8, tallies=(TALLY, MAX_TALLIES),
    tally_places=(i1, (MAX_KINDS + MAX_ITEMS, A_VOTE + 1)), given=(f8, A_VOTE + 1), lasting=(f8, A_VOTE + 1),
    rates=(f8, MAX_KINDS), rates_before=(f8, MAX_KINDS),  # of each kind, a week
    turnover=(i4, MAX_KINDS),  # BUILT if something spawns it, and REMOVED if one has been
    comes_of=i2,  # of the task that is running
    # The kind whose turn began this cascade; and how often that comes in the long run, for each time in those weeks
    in_turn=i8, recurs=f8,
    # Steps taken, which stand in for time so that advice repeats; and the count at which a map or a survey stops.
    work=i8, work_limit=i8,
    # How much of a value is worked out
    depth=i8,  # of a cascade
    lean=flag,  # leave out what changes to the board in later weeks are worth
    rough=flag,  # skip the slow, small terms
    sketching=flag,  # take how often the other pieces fire from the last survey
    prices=(f8, A_VOTE + 1),  # by stat: the weekly income that one of it counts for, in a value. Mostly zero.
    # The weekly cap
    pass_number=i8, load=(LOAD, MAX_LOADS), asked=(np.float32, (MAX_LOADS, CAPPED_WEEKS)),
    surveyed=i8, surveyed_weeks=i8, saturated=flag, standing=(LOAD, MAX_LOADS),  # from the last survey
    last_task=(i4, MAX_TILES),
    behind_at=i8, behind_count=i8, behind=(i4, MAX_LINKS_BEHIND), behind_odds=(f8, MAX_LINKS_BEHIND),
    fringe_count=i8, fringes=(i4, 2 * MAX_TILES + 1),
    building=i8, source=i8, dirty_count=i8, tracing=flag, sign=f8,
    sum=WORTH, gain=WORTH, bonus=BONUS, was=TILE, task=TASK, aside=TASK, by_week=(f8, MAX_WEEKS + 1),
    live=(LIVE, MAX_TILES), spots=(i4, 10 * MAX_TILES), odds=(f8, 10 * MAX_TILES), seen=(i8, MAX_TILES),
    tasks=(TASK, MAX_TASKS), pending=(i4, MAX_PENDING), due=(i4, MAX_TILES), due_kind=(i4, MAX_TILES),
    sources=(i4, MAX_TILES), dirty=(i4, MAX_TILES), dirty_level=(i4, MAX_TILES), dirty_in=(i8, MAX_TILES),
    memo=(WORTH, MAX_TILES), parts=(WORTH, MAX_TILES), known=(KNOWN, MAX_TILES),
)  # fmt: skip

WORLD = record(run=RUN, bounds=BOUNDS, rules=RULES, board=BOARD, undo=UNDO, scratch=SCRATCH)


class Memory(Mapped):
    """A world's bytes. Kernels are handed this, because NumPy takes a millisecond to describe so large a record."""

    layout = WORLD


# A kernel's annotations are its signature. Records reach their fields by attribute only once compiled, which mypy
# cannot follow.
World: TypeAlias = Annotated[Any, Memory]
Tile: TypeAlias = Annotated[Any, TILE]
Effect: TypeAlias = Annotated[Any, EFFECT]
Held: TypeAlias = Annotated[Any, HELD]
Ware: TypeAlias = Annotated[Any, WARE]
Task: TypeAlias = Annotated[Any, TASK]
Card: TypeAlias = Annotated[Any, CARD]
Step: TypeAlias = Annotated[Any, STEP]
Steps: TypeAlias = Annotated[Any, Array(STEP)]
Earnings: TypeAlias = Annotated[Any, Array(EARNING)]
Floats: TypeAlias = Annotated[NDArray[np.float64], Array(np.dtype(f8))]
FloatRows: TypeAlias = Annotated[NDArray[np.float64], Array(np.dtype(f8), 2)]
Ints: TypeAlias = Annotated[NDArray[np.int64], Array(np.dtype(i8))]
IntRows: TypeAlias = Annotated[NDArray[np.int64], Array(np.dtype(i8), 2)]
Fields: TypeAlias = Any
