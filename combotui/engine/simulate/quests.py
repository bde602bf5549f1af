"""The progress of the quest that is held."""

from combotui.engine.world import layout as L
from combotui.engine.world.layout import World
from combotui.jit.decorators import kernel


@kernel
def is_new_to_the_quest(w: World, key: int) -> bool:
    """Notes it too."""
    quest = w.run.quest
    for n in range(quest.counted_count):
        if quest.counted[n] == key:
            return False
    if quest.counted_count < L.MAX_COUNTED:
        quest.counted[quest.counted_count] = key
        quest.counted_count += 1
    return True


@kernel
def advance_quest(w: World, event: int, t: int, kind: int, categories: int, units: float) -> None:
    quest = w.run.quest
    if quest.event != event or (quest.categories and not quest.categories & categories):
        return
    if quest.counts == L.BY_UNITS:
        quest.progress += max(0.0, units)
    elif quest.counts == L.BY_EVENTS or is_new_to_the_quest(w, t if quest.counts == L.BY_TILES else kind):
        quest.progress += 1


@kernel
def still_wanted(w: World, events: int) -> float:
    """What the quest is short of, if it counts one of those events."""
    quest = w.run.quest
    return float(max(0.0, quest.amount - quest.progress)) if quest.event & events else 0.0
