"""Counts a held quest's progress from one state to the next, for a game that does not give it away."""

from contextlib import suppress
from typing import TypeVar

from combotui.catalog.catalog import Catalog
from combotui.catalog.rulebook import rulebook_for
from combotui.formats.advice import QuestStatus
from combotui.formats.quests import QUEST_KINDS
from combotui.formats.state import MAX_COUNTED, Quest, Spot, State
from combotui.game import moves
from combotui.game.action import Action, IllegalMove
from combotui.game.board import Board
from combotui.game.guesses import may_have_grown
from combotui.game.turns import forms, lapse, moment, new_buildings, side_actions, what_happened

PLAYS = 4  # of a turn, to find one that paid what the game did
_OUT_OF_REACH = 1e30  # an amount that no play meets, so that none is paid the reward
_LEAST_GROWTH = 1e-4  # the game keeps a Mult to seven digits
_GROUPS = {"drunk": ("potion",), "upgraded": ("upgrade", "paint")}

Counted = TypeVar("Counted")


def holds_same_quest(one: State, other: State) -> bool:
    """A quest lasts one milestone."""

    def identity(state: State, quest: Quest) -> object:
        return state.run, moment(state)[0], quest.kind.lower(), quest.category

    return bool(one.quest and other.quest and identity(one, one.quest) == identity(other, other.quest))


def with_quest(state: State, **fields: object) -> State:
    return state.changed(quest=state.quest.model_copy(update=fields)) if state.quest and fields else state


def as_shown(state: State, shown: QuestStatus | None) -> State:
    """A recording keeps the state as the game wrote it, and what was counted or typed in its advice."""
    if shown is None:
        return state
    return with_quest(state, progress=shown.progress, **({} if shown.assumed else {"amount": shown.amount}))


def _simulated(catalog: Catalog, before: State, after: State) -> tuple[float, float]:
    """The quest's progress and the points, in the play of the turn whose points come nearest to the game's."""
    actions = [one for one in what_happened(catalog, before, after).actions if one.tiles or one.kind == "use"]
    if lapse(before, after) != "same week" and all(action.kind != "place" for action in actions):
        actions.append(Action("skip"))
    paid, plays = after.milestone.score - before.milestone.score, []
    for seed in range(PLAYS):
        state = with_quest(before, amount=_OUT_OF_REACH, progress=0.0, claimed=False)
        for action in actions:
            board = Board(rulebook_for(catalog), state)
            board.seed(seed)
            with suppress(IllegalMove):
                state = moves.apply(board, action).state
        points = state.milestone.score - before.milestone.score
        plays.append(((state.quest.progress or 0.0) if state.quest else 0.0, points))
        if abs(points - paid) < 1:
            break
    return min(plays, key=lambda play: abs(play[1] - paid))


def _scored(catalog: Catalog, before: State, after: State) -> float:
    """The game's points, times the category's share of them in the simulator."""
    if (paid := after.milestone.score - before.milestone.score) <= 0:
        return 0
    progress, points = _simulated(catalog, before, after)
    return round(paid * min(1, progress / points), 2) if points > 0 else 0


def _built(catalog: Catalog, before: State, after: State) -> int:
    old, now = before.board.standing(), after.board.standing()
    return sum(
        max(1, (now[spot].stacks or 1) - ((old[spot].stacks or 1) if spot in old else 0))
        for spot in new_buildings(catalog, before, after)
    )


def _transformed(catalog: Catalog, before: State, after: State) -> int:
    """Another kind on the same tile may instead have been built where one was eaten."""
    old, now = before.board.standing(), after.board.standing()
    pairs = ((catalog[old[spot].tag], catalog[now[spot].tag]) for spot in old.keys() & now.keys())
    return sum(was.tag != is_.tag and bool(forms(catalog, was) & forms(catalog, is_)) for was, is_ in pairs)


def _grown(catalog: Catalog, before: State, after: State) -> list[Spot]:
    """By each building's own Mult, so that a vote or an aura does not count."""
    old, new = (Board(rulebook_for(catalog), state) for state in (before, after))
    if (old.width, old.height) != (new.width, new.height):
        return []
    at = list(new.loaded)
    risen = new.tiles["own_mult"][at] - old.tiles["own_mult"][at] > _LEAST_GROWTH
    # What a new building has over may be a bonus that the state does not list.
    explained = may_have_grown(new.rulebook, new.tiles[at])
    return [new.spot(t) for t, rose, why in zip(at, risen, explained, strict=True) if rose and (why or t in old.loaded)]


def _side_actions(catalog: Catalog, before: State, after: State, kind: str) -> list[int | str]:
    """The tags of those of one kind. They are told even across weeks that went unseen."""
    actions = side_actions(catalog, before, after, new_buildings(catalog, before, after))
    return [action.tag for action in actions if action.kind == kind and action.tag is not None]


def _gained(catalog: Catalog, before: State, after: State, event: str) -> float:
    """What was gained and spent again between the two states leaves no trace."""
    match event:
        case "built":
            return _built(catalog, before, after)
        case "transformed":
            # A crop that ripens and is picked in one week looks as it did.
            return max(_transformed(catalog, before, after), _simulated(catalog, before, after)[0])
        case "scored":
            return _scored(catalog, before, after)
        case "gold":
            return max(0, after.gold - before.gold)
        case "reroll":
            return max(0, after.rerolls - before.rerolls)
        case "demolished":
            return max(0, before.removes - after.removes)
        case "dismissed":
            return max(0, before.dismisses - after.dismisses)
    return sum(catalog.items[tag].facts.group in _GROUPS[event] for tag in _side_actions(catalog, before, after, "use"))


def _different(
    field: str, progress: float, had: tuple[Counted, ...], seen: list[Counted], undone: bool
) -> dict[str, object]:
    kept = [one for one in had if one not in seen] if undone else [*dict.fromkeys([*had, *seen])]
    return {"progress": max(0.0, progress + len(kept) - len(had)), field: tuple(kept[:MAX_COUNTED])}


def _advanced(catalog: Catalog, last: State, held: Quest, state: State) -> dict[str, object]:
    """The quest's fields that count. When the game has gone back in time, what lies between is taken off."""
    kind, progress, undone = QUEST_KINDS[held.kind.lower()], held.progress or 0.0, lapse(last, state) == "earlier"
    before, after = (state, last) if undone else (last, state)
    if kind.counts == "types":
        return _different("types", progress, held.types, _side_actions(catalog, before, after, "blueprint"), undone)
    if kind.counts == "tiles":
        return _different("tiles", progress, held.tiles, _grown(catalog, before, after), undone)
    gained = _gained(catalog, before, after, kind.event)
    return {"progress": min(_OUT_OF_REACH, max(0.0, progress - gained if undone else progress + gained))}


def counted(catalog: Catalog, last: State | None, state: State) -> State:
    """With what its quest lacks carried on from `last`, the latest decision as it was counted."""
    if (quest := state.quest) is None or quest.rule is None:
        return state
    if last is None or last.quest is None or not holds_same_quest(last, state):
        return with_quest(state, progress=0.0) if quest.progress is None else state
    fields = _advanced(catalog, last, last.quest, state) if quest.progress is None else {}
    if quest.amount is None and last.quest.amount is not None:
        fields["amount"] = last.quest.amount
    return with_quest(state, **fields)
