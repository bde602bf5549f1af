"""From a state's quests and rewards to the kernels' records of them, and back."""

from typing import get_args

from combotui.engine.world import layout as L
from combotui.engine.world.layout import Fields
from combotui.formats.quests import Counting
from combotui.formats.state import Quest
from combotui.formats.verbs import Event
from combotui.game.inventory import Inventory
from combotui.game.quests import amount_of, as_a_ware, pass_reward


def _load_quest(record: Fields, inventory: Inventory, quest: Quest, origin: int) -> None:
    """One of a kind that is not known is never met."""
    state, kind = inventory.state, quest.rule
    record["origin"] = origin
    if kind is None or not inventory.modelled:
        return
    record["event"], record["counts"] = 1 << get_args(Event).index(kind.event), get_args(Counting).index(kind.counts)
    if kind.event == "scored" and quest.category is not None and (slot := inventory.category_slot(quest.category)):
        record["categories"] = 1 << slot
    record["amount"], record["progress"] = amount_of(quest, state.milestone.target), quest.progress or 0
    record["reward"], record["claimed"] = inventory.ware_record(as_a_ware(quest.reward)), quest.claimed
    tiles = [y * state.board.width + x for x, y in quest.tiles if 0 <= x < L.MAX_SIDE and 0 <= y < L.MAX_SIDE]
    counted = tiles if kind.counts == "tiles" else [inventory.catalog[tag].index for tag in quest.types]
    record["counted_count"], record["counted"][: len(counted)] = len(counted), counted


def load_choices(memory: Fields, inventory: Inventory) -> None:
    state, run, scratch = inventory.state, memory["run"], memory["scratch"]
    for slot, quest in enumerate(state.quests):
        _load_quest(scratch["quests"][slot], inventory, quest, slot + 1)
    if state.quest:
        _load_quest(run["quest"], inventory, state.quest, 0)
    for slot, pack in enumerate(state.packs):
        scratch["packs"][slot] = inventory.ware_record(pack)
    run["pass_reward"]["blueprint"] = L.NONE
    if state.phase == "door" and inventory.modelled:
        run["pass_reward"] = inventory.ware_record(as_a_ware(pass_reward(state)))


def held_quest(inventory: Inventory) -> Quest | None:
    """As it is now."""
    state, record = inventory.state, inventory.run["quest"]
    quest = state.quests[record["origin"] - 1] if record["origin"] else state.quest
    if quest is None or inventory.run["stage"]:
        return None
    if not record["event"] or (record["progress"], record["claimed"]) == (quest.progress or 0, quest.claimed):
        return quest
    counted, entries = record["counted"][: record["counted_count"]].tolist(), inventory.catalog.entries
    changes: dict[str, object] = {"progress": round(float(record["progress"]), 2), "claimed": bool(record["claimed"])}
    if record["counts"] == L.BY_TILES:
        changes["tiles"] = tuple(divmod(tile, state.board.width)[::-1] for tile in counted)
    else:
        changes["types"] = tuple(entries[kind].tag for kind in counted if kind < len(entries))
    return quest.model_copy(update=changes)
