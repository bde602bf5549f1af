"""Which cards a practice run can draw, and how likely each is."""

from collections.abc import Collection

from combotui.catalog.catalog import Catalog
from combotui.catalog.entry import Entry
from combotui.catalog.pool import dealt, reweighed
from combotui.formats.ladder import Ladder
from combotui.formats.state import PoolCard, State

# Rarity: the weight of each building, and how that drifts with each milestone.
ODDS = {1: (0.70, -0.03), 2: (0.24, 0.05), 3: (0.05, 0.15), 4: (0.01, 0.15)}
MOST_DRIFT = 10


def pool_for(catalog: Catalog, ladder: Ladder, guilds: Collection[str], stage: int, state: State) -> list[PoolCard]:
    """In the milestone `stage`, from 0, with the state's buildings and heirlooms."""
    early = {name for names in ladder.early_cards[: stage + 1] for name in names}
    standing = {catalog[building.tag].name for building in state.board.buildings}

    def is_open(entry: Entry) -> bool:
        anchored = entry.name not in ladder.anchors or not standing.isdisjoint(ladder.anchors[entry.name])
        playable = not entry.uncheckable and entry.row.status != "unsupported"
        return playable and anchored and (entry.name in early or stage >= len(ladder.early_cards))

    def card(entry: Entry) -> PoolCard:
        base, drift = ODDS[entry.piece.rarity]
        return PoolCard(tag=entry.tag, weight=round(base * (1 + drift * min(stage, MOST_DRIFT)), 4))

    own = tuple(card(entry) for entry in dealt(catalog) if entry.guild in (*guilds, "Neutral"))
    pool = reweighed(catalog, state.changed(pool=own, heirlooms=()), state)
    return [one for one in pool if is_open(catalog[one.tag])]
