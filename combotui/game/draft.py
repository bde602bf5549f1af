"""Which cards a run of given guilds can draw, and how likely each is."""

from collections.abc import Collection

from combotui.catalog.catalog import Catalog
from combotui.catalog.entry import Entry
from combotui.catalog.pool import dealt, reweighed
from combotui.formats.ladder import Ladder, shipped_ladder
from combotui.formats.state import PoolCard, State

# Rarity: the weight of each building, and how that drifts with each milestone.
ODDS = {1: (0.70, -0.03), 2: (0.24, 0.05), 3: (0.05, 0.15), 4: (0.01, 0.15)}
MOST_DRIFT = 10
FEWEST_CARDS = 12  # that advice leaves in the pool: four draws with no card twice


def weight_of(entry: Entry, stage: int) -> float:
    base, drift = ODDS[entry.piece.rarity]
    return round(base * (1 + drift * min(stage, MOST_DRIFT)), 4)


def is_playable(entry: Entry) -> bool:
    return not entry.uncheckable and entry.row.status != "unsupported"


def stage_of(state: State) -> int:
    """The milestone, from 0."""
    return max(0, (state.milestone.index or 1) - 1)


def why_not_thin(state: State) -> str | None:
    """Out of a few cards, a dismissal seems to gain far more than it will over the rest of a real run."""
    if state.milestone.index is None:
        return None
    if stage_of(state) < len(shipped_ladder().early_cards):
        return "it will do more once the rest of the cards have joined the pool"
    if 0 < len(state.pool) <= FEWEST_CARDS:
        return f"keep at least {FEWEST_CARDS} cards, for when today's best have no good tile left"
    return None


def pool_for(catalog: Catalog, ladder: Ladder, guilds: Collection[str], stage: int, state: State) -> list[PoolCard]:
    """In the milestone `stage`, from 0, with the state's buildings and heirlooms."""
    early = {name for names in ladder.early_cards[: stage + 1] for name in names}
    standing = {catalog[building.tag].name for building in state.board.buildings}

    def is_open(entry: Entry) -> bool:
        anchored = entry.name not in ladder.anchors or not standing.isdisjoint(ladder.anchors[entry.name])
        return is_playable(entry) and anchored and (entry.name in early or stage >= len(ladder.early_cards))

    cards = (entry for entry in dealt(catalog) if entry.guild in (*guilds, "Neutral"))
    own = tuple(PoolCard(tag=entry.tag, weight=weight_of(entry, stage)) for entry in cards)
    pool = reweighed(catalog, state.changed(pool=own, heirlooms=(), votes=None), state)
    return [one for one in pool if is_open(catalog[one.tag])]


def with_guilds(catalog: Catalog, state: State, guilds: tuple[str, ...]) -> State:
    pool = pool_for(catalog, shipped_ladder(), guilds, stage_of(state), state)
    return state.changed(guilds=guilds, guild_choices=(), pool=tuple(pool))
