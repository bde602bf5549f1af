"""diagnostics.json: what the exporter could not read, in its words and in the player's."""

from pydantic import Field

from combotui.formats.base import InputModel, Text

# For each of the exporter's guesses at a name in the game: what it is for, and what a miss means to the player.
GUESSES = {
    "blueprints.charges": ("how many buildings a blueprint has left", "each counts as one whole card"),
    "bribePrice": ("what a bribe costs", "it assumes 20 gold, and then twice what the last one cost"),
    "builtThisWeek": ("which buildings were built this week", "it goes by what stood as the week began"),
    "consumables.sell": ("what a consumable sells for", "it assumes 2 gold"),
    "copies": ("how many copies a card places before it is dealt", "it uses the published counts"),
    "guildChoices": ("which guilds can be chosen", "all seven are ranked"),
    "guildScreen": ("the choice of guilds", "it cannot tell when you are choosing them"),
    "heirloomValue": ("what your heirlooms sell for together", "it goes by their prices"),
    "heirlooms.categories": ("the categories that an heirloom has rolled", "what rests on them is not counted"),
    "heirlooms.left": ("what is left of an heirloom's charges or countdown", "they are taken to be full"),
    "heirlooms.multiplier": ("an heirloom's own Mult", "what it has gained is not counted"),
    "heirlooms.sell": ("what an heirloom sells for", "it goes by the price"),
    "milestone.endless": ("which endless round this is", "it counts how often the target has doubled"),
    "milestone.endlessTarget": ("the first endless target", "it is a guess until you have reached it once"),
    "packs": ("which sealed packs are in the row", "they cannot be told apart"),
    "paintWeeks": ("the weeks left on a paint", "advice on painted buildings is less sure"),
    "passReward": ("what passing the shop by pays", "it goes by what that paid last time"),
    "placeAnywhere": ("whether the next building may go anywhere", "it watches for the potion being used"),
    "quest.amount": ("how much a quest asks for", "the amount is assumed"),
    "quest.progress": ("how far a quest has come", "it is counted from your moves"),
    "quests.redrawPrice": ("what redrawing the quests costs", "it assumes that the first is free and that it rises"),
    "rank": ("your rank", "it goes by the targets, and in the first milestone by your last run"),
    "rareDraw": ("whether the next draw is Rare or better", "it watches for the potion and the Inn"),
    "reward.amount": ("the size of a reward", "it goes by what that reward paid last time"),
    "shop.categories": ("the categories of an heirloom on sale", "what rests on them is not counted"),
    "shop.redrawPrice": ("what refreshing the shop costs", "it assumes 5 gold and 1 more each time, until you pay"),
    "shop.sold": ("which wares have been sold", "it goes by what you paid and gained, and leaves out any in doubt"),
    "shop.untagged": ("the shop's counters and sealed packs", "they get no advice"),
    "stored": ("what a Warehouse has stored, or an Obelisk's stacks", "those points are not counted"),
    "unlocks": ("whether skipping and finishing early are unlocked", "it goes by what your runs have shown"),
}

# A part of a member's name, and what is lost with it. The first that fits counts.
_LOST_WITH = {
    "Quest": "quests",
    "StartOfMilestonePack": "the sealed packs",
    "Reroll": "rerolls",
    "Remove": "removes",
    "Dismiss": "dismisses",
    ".Money": "gold",
    ".Enchant": "Enchantment",
    "Heirloom": "heirlooms",
    "Consumable": "what is in hand",
    "Council": "votes",
    "Shop": "the shop",
    "Paint": "paints",
    "BuildingPool": "what can be drawn",
    "BuildingChoice": "the cards",
    "Milestone": "the milestones",
    "StringLookup": "the game's names",
    "Behaviour": "some of the rules",
    "Building.": "some of the buildings' figures",
}
MOST_NAMED = 6


class Diagnostics(InputModel):
    exporter: Text | None = None  # its version
    problems: dict[Text, Text] = Field(default_factory=dict)
    guesses: dict[Text, bool] = Field(default_factory=dict)  # whether each has ever given a value
    state_written: bool = True  # since the game was started
    frame_failure: Text | None = None

    @property
    def unread(self) -> tuple[str, ...]:
        lost = (next((what for part, what in _LOST_WITH.items() if part in name), name[:80]) for name in self.problems)
        return tuple(dict.fromkeys(lost))[:MOST_NAMED]

    @property
    def missed_guesses(self) -> list[str]:
        missed = [GUESSES.get(field, (field, "it goes without")) for field, hit in self.guesses.items() if not hit]
        return [f"The exporter cannot read {what}, so {instead}." for what, instead in missed]
