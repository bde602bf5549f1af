"""The kinds of quest, with what advances each, and the kinds of reward."""

from typing import Literal, NamedTuple

from combotui.formats.verbs import Event

# The size of each event, or the events; or each different type of building, or building, that one befalls.
Counting = Literal["units", "events", "types", "tiles"]


class QuestKind(NamedTuple):
    name: str  # the game's
    event: Event
    task: str  # in words, of `n` and a `category`
    counts: Counting = "units"


_KINDS = (
    QuestKind("CreateBuildings", "built", "Build {n} buildings", "events"),
    QuestKind("EarnPointsOfCategory", "scored", "Score {n} with {category}"),
    QuestKind("BuildBlueprints", "blueprinted", "Place {n} different blueprints", "types"),
    QuestKind("TransformBuildings", "transformed", "Transform {n} buildings", "events"),
    QuestKind("IncreaseBuildingMult", "grown", "Raise the Mult of {n} buildings", "tiles"),
    QuestKind("EarnGold", "gold", "Gain {n} gold"),
    QuestKind("RerollTimes", "reroll", "Gain {n} rerolls"),
    QuestKind("RemoveBuildings", "demolished", "Remove {n} buildings", "events"),
    QuestKind("DismissBuildings", "dismissed", "Dismiss {n} cards", "events"),
    QuestKind("UseSpells", "drunk", "Use {n} potions", "events"),
    QuestKind("UseBuildingSupplies", "upgraded", "Use {n} upgrades", "events"),
)
QUEST_KINDS = {kind.name.lower(): kind for kind in _KINDS}

# The row of items.toml that gives each kind of reward, where the reward names no tag of its own.
REWARD_ROWS = {
    "gold": "Gold",
    "rerolls": "Reroll",
    "removes": "Remove",
    "dismiss": "Dismiss",
    "favoursingle": "RandomVote",
    "blueprint": "RandomBlueprint",
    "heirloom": "RandomHeirloom",
    "pack": "SmallHeirloomPack",
    "skippack": "SmallHeirloomPack",
    "randomlegend": "RandomLegend",
}
