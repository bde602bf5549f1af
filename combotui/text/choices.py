"""Guilds, quests, sealed packs and rewards, in the order and the words of both the screen and the tables."""

import math

from combotui.formats.advice import Advice, QuestStatus
from combotui.formats.state import Reward
from combotui.text.wording import percent, points

TITLES = {"guilds": "Guilds", "quest": "Quests", "pack": "Packs"}
_COUNTED = {
    "gold": ("gold", "gold"),
    "rerolls": ("reroll", "rerolls"),
    "removes": ("remove", "removes"),
    "dismiss": ("dismiss", "dismisses"),
}
_SINGLE = {
    "favoursingle": "a vote",
    "blueprint": "a blueprint",
    "heirloom": "an heirloom",
    "pack": "a pack",
    "skippack": "a pack",
    "randomlegend": "a Legendary heirloom",
}


def sort_of(advice: Advice) -> str | None:
    """What is being chosen, if anything is."""
    return advice.choices[0].group if advice.choices else None


def shown_order(advice: Advice, ranked: bool = True) -> list[int]:
    """Places in `rows`, with the choices first. Pairs of guilds have no order in the game, so the best leads."""
    options, advised = advice.options, advice.advised
    first = len(options) - len(advice.choices)

    def merit(place: int) -> tuple[float, ...]:
        figures = getattr(options[place], advice.ranked_by), options[place].worth, options[place].value
        return place == advised, *(-math.inf if figure is None else figure for figure in figures)

    choices = list(range(first, len(options)))
    if ranked and sort_of(advice) == "guilds":
        choices.sort(key=merit, reverse=True)
    return [*choices, *range(first), *range(len(options), len(advice.rows))]


def passing_by(reward: Reward) -> str:
    kind = reward.kind.lower()
    if kind in _COUNTED:
        size = "some" if reward.amount is None else points(reward.amount)
        return f"Passing by pays {size} {_COUNTED[kind][reward.amount != 1]}"
    return f"Passing by pays {_SINGLE.get(kind, reward.kind)}"


def quest_line(quest: QuestStatus, with_chance: bool = True) -> str:
    """As in "Build 12: 4 of 12 (assumed), 83% to meet, for 6 gold"."""
    done = f"{points(min(quest.progress, quest.amount))} of {points(quest.amount)}" + " (assumed)" * quest.assumed
    chance = f"{percent(quest.chance)} to meet" if with_chance and quest.chance is not None else None
    parts = done, "met" if quest.progress >= quest.amount else chance, quest.reward and f"for {quest.reward}"
    return f"{quest.task}: {', '.join(filter(None, parts))}"
