"""Quests and rewards: the assumed amounts that a state lacks, and their words."""

from math import ceil

from combotui.catalog.catalog import Catalog
from combotui.catalog.descriptions import gift
from combotui.formats.ladder import shipped_ladder
from combotui.formats.quests import REWARD_ROWS
from combotui.formats.state import Quest, Reward, State, Ware


def _in_any_case(amounts: dict[str, float], name: str) -> float:
    return next((amount for key, amount in amounts.items() if key.lower() == name.lower()), 1)


def amount_of(quest: Quest, target: float) -> float:
    """`target` is that of its milestone."""
    table, kind = shipped_ladder().quests, quest.rule
    if quest.amount is not None:
        return quest.amount
    scores = kind is not None and kind.event == "scored"
    return ceil(table.share_of_target * target) if scores else _in_any_case(table.amounts, quest.kind)


def wants(quest: Quest | None, event: str) -> bool:
    """Whether it counts that event, and has not been paid."""
    kind = quest.rule if quest and not quest.claimed else None
    return kind is not None and kind.event == event


def as_a_ware(reward: Reward | None) -> Ware:
    """A reward that is not known is taken for the usual gold."""
    kind = reward.kind.lower() if reward else ""
    if reward is None or kind not in REWARD_ROWS:
        return as_a_ware(Reward(kind="Gold"))
    if kind in ("gold", "rerolls", "removes", "dismiss"):
        assumed = _in_any_case(shipped_ladder().quests.rewards, kind)
        return Ware(tag=REWARD_ROWS[kind], amount=assumed if reward.amount is None else reward.amount)
    return Ware(tag=reward.tag or REWARD_ROWS[kind], blueprint=kind == "blueprint" and bool(reward.tag))


def is_assumed(reward: Reward | None) -> bool:
    ware = as_a_ware(reward)
    return reward is None or reward.kind.lower() not in REWARD_ROWS or (bool(ware.amount) and reward.amount is None)


def pass_reward(state: State) -> Reward:
    return state.pass_reward or shipped_ladder().shops.pass_rewards[0]


def reward_text(catalog: Catalog, reward: Reward | None) -> str:
    ware = as_a_ware(reward)
    if ware.blueprint:
        return f"the blueprint {catalog[ware.tag].label}"
    item = catalog.items[ware.tag]
    text = item.label if ware.amount is None or not item.row.does else gift(catalog, item.row.does[0], ware.amount)
    return text + " (assumed)" * is_assumed(reward)


def task_text(catalog: Catalog, quest: Quest, target: float) -> str:
    if (kind := quest.rule) is None:
        return quest.kind
    number = None if quest.category is None else catalog.category(str(quest.category))
    category, amount = "any building" if number is None else catalog.category_name(number), amount_of(quest, target)
    text = kind.task.format(n=f"{amount:,.0f}", category=category)
    return text.removesuffix("s") if amount == 1 and kind.task.endswith("s") else text
