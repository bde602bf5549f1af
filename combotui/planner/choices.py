"""The row of quests, sealed packs or pairs of guilds: an option for each, and which to take."""

from combotui.catalog.catalog import Catalog
from combotui.formats.advice import Option, QuestStatus
from combotui.formats.state import Quest, State
from combotui.game.action import Action
from combotui.game.moves import located
from combotui.game.quests import amount_of, is_assumed, pass_reward, reward_text, task_text
from combotui.game.stock import ware_label
from combotui.planner.explain.options import yields
from combotui.planner.guilds import guild_options
from combotui.planner.lookahead import Chosen
from combotui.planner.position import Position
from combotui.planner.search.candidate import SELDOM_MET
from combotui.planner.search.result import SearchResult
from combotui.text.wording import percent, points, signed


def quest_status(catalog: Catalog, state: State, found: SearchResult | None) -> QuestStatus | None:
    if (quest := state.quest) is None:
        return None
    target, known = state.milestone.target, quest.rule is not None
    return QuestStatus(
        task=task_text(catalog, quest, target),
        reward=reward_text(catalog, quest.reward),
        amount=amount_of(quest, target),
        progress=quest.progress or 0,
        assumed=quest.amount is None,
        chance=found.meets_quest if found and known else None,
    )


def _quest(position: Position, quest: Quest, slot: int, found: SearchResult | None) -> Option:
    catalog, known = position.catalog, quest.rule is not None
    notes = ["its amount is assumed"] * (known and quest.amount is None) + ["it is not modelled"] * (not known)
    option = Option(
        tag=quest.kind,
        name=quest.kind,
        label=task_text(catalog, quest, position.state.milestone.target),
        group="quest",
        fidelity="approximate" if known else "unknown",
        yields=(reward_text(catalog, quest.reward),),
        notes=tuple(notes),
        rated=not is_assumed(quest.reward),
    )
    if not (found and known and (judged := found.options.get(("choose", slot)))):
        return found.judged(("choose", slot), option).model_copy(update={"chance": None}) if found else option
    gain = max(0.0, judged.worth - found.options["leave", None].worth)
    worth = round(gain / judged.meets_quest) if judged.meets_quest >= SELDOM_MET else None
    notes += ["you may do better: no card is picked, and no week skipped, for its sake"] * (judged.meets_quest < 0.5)
    figures = {"chance": judged.meets_quest, "worth": worth, "notes": tuple(notes)}
    return found.judged(("choose", slot), option).model_copy(update=figures)


def _pack(position: Position, slot: int) -> Option:
    pack = position.state.packs[slot]
    item, label = position.catalog.items[pack.tag], ware_label(position.catalog, pack)
    fields = {"tag": item.key, "name": item.name, "label": label, "group": "pack", "fidelity": "unknown"}
    option = Option.model_validate(fields | {"yields": yields(item, position.catalog), "blank": "not valued"})
    return position.unseen.with_best_pick(("choose", slot), option) if position.unseen else option


def _ease(state: State, quest: Quest) -> float:
    """The usual amount of its kind over its own."""
    usual = amount_of(Quest(kind=quest.kind), state.milestone.target)
    return usual / max(1, amount_of(quest, state.milestone.target)) if quest.rule else 0


def choice_options(position: Position, found: SearchResult | None) -> tuple[Option, ...]:
    """The one to take has a gap of zero, unless the search would redraw."""
    state, unseen = position.state, position.unseen
    if state.phase == "quest":
        options = [_quest(position, quest, slot, found) for slot, quest in enumerate(state.quests)]
        ranks = [_ease(state, quest) for quest in state.quests]
    else:
        if state.phase == "guilds" and unseen:
            options = guild_options(unseen.board, position.strategy.seed, position.cancelled)
        else:
            options = [_pack(position, slot) for slot in range(len(state.choices))]
        options = [found.judged(("choose", n), option) for n, option in enumerate(options)] if found else options
        ranks = [option.worth or 0 for option in options]
    if found:
        ranks = [found.options["choose", slot].worth for slot in range(len(options))]
    chosen = found.line[0].index if found else max(range(len(ranks)), key=ranks.__getitem__, default=None)
    best = max(ranks, default=0) if chosen is None else ranks[chosen]
    gaps = [0.0 if slot == chosen else max(1e-4, round(best - rank, 4)) for slot, rank in enumerate(ranks)]
    return tuple(option.model_copy(update={"gap": gap}) for option, gap in zip(options, gaps, strict=True))


def _why(option: Option, searched: bool) -> str:
    if option.group == "guilds":
        return ", and ".join(option.notes) or "its cards add most here"
    if option.group == "pack":
        adds = f"its best pick adds {signed(option.weekly_delta or 0)}/wk on average"
        clauses = [adds] * ((option.weekly_delta or 0) >= 0.5) + ["no other is known to add more"] * (not searched)
        return "; ".join(clauses) or f"it gives {option.yields[0] if option.yields else 'a pick'}"
    if option.chance is None:
        return f"it gives {option.yields[0]}, and asks least for its kind"
    if option.chance < SELDOM_MET:
        return "none is likely to be met, and missing one costs nothing"
    return f"it is met {percent(option.chance)} of the time, and gives {option.yields[0]}"


def choosing(position: Position, options: tuple[Option, ...], found: SearchResult | None) -> Chosen | None:
    slot = next((slot for slot, option in enumerate(options) if option.gap == 0), None)
    if slot is not None:
        return Chosen(located(position.board, Action("choose", index=slot)), None, _why(options[slot], bool(found)))
    price = position.state.redraw_price
    cost = f", even for {points(price)} gold" if price else ", and the redraw is free"
    return Chosen(found.line[0], None, f"a new three are likely to do more for the run{cost}") if found else None


def at_the_door(position: Position, found: SearchResult | None) -> Chosen:
    state = position.state
    reward = reward_text(position.catalog, pass_reward(state)) + " (assumed)" * (state.pass_reward is None)
    if Action("enter") not in position.open_actions:
        return Chosen(Action("leave"), None, f"an heirloom keeps the shop closed; passing by pays {reward}")
    if found is None:
        return Chosen(Action("enter"), None, "its stock is unseen, and passing by is final")
    if found.line[0].kind == "leave":
        why = f"passing by pays {reward} and keeps your {state.gold:g} gold, which beats a usual stock"
        return Chosen(Action("leave"), None, why)
    if found.options["leave", None].too_close:
        return Chosen(Action("enter"), None, f"passing by pays {reward}, which is not clearly better, and is final")
    return Chosen(Action("enter"), None, f"a usual stock does more than passing by, which pays {reward}")
