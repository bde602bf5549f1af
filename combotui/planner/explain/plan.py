"""What the search means to do after its move, read from what its rollouts did."""

from collections.abc import Iterator

import numpy as np

from combotui.formats.advice import CLOSE, Advice, Intentions, Option, Step
from combotui.formats.ladder import shipped_ladder
from combotui.formats.state import State
from combotui.game.action import advised_action
from combotui.game.board import Board
from combotui.planner.explain.landmarks import Landmarks
from combotui.planner.search.candidate import played_in
from combotui.planner.search.result import SearchResult
from combotui.text.wording import counted, percent, points


def _in_plays(share: float) -> str:
    return f"({percent(share)} of plays)"


def _intention(state: State, found: SearchResult, option: Option, week: float) -> tuple[str, str]:
    """As a part of the plan, and as a remark on its row."""
    # After a move that spends no week, the next search may well play it sooner than the rollouts did.
    if week == 0 or (week == 1 and not found.line[0].traits.ends_turn):
        when = "early on" if state.between_weeks else "this week or next" if week else "this week too"
        return f"play {option.label} {when}", f"to be played {when}"
    until = "until next week" if week == 1 else f"for up to {week:.0f} weeks"
    if week == np.inf:
        until = "for the next milestone" if found.value_input else "to the end"
    why = "playing it now is not clearly better" if option.behind == CLOSE else f"played now, {option.behind}"
    return f"hold {option.label} {until}", f"held {until}" + f": {why}" * bool(option.behind)


def _savings(board: Board, found: SearchResult) -> Iterator[str]:
    state, gold = board.state, round(float(found.rollouts["gold"].mean()))
    leaves = state.phase in ("shop", "door") and found.line[0].kind == "leave"
    if leaves and gold >= state.gold >= shipped_ladder().shops.cheapest_card:
        yield f"save the {points(state.gold)} gold, to bring about {gold} to the next shop"
    elif found.line[0].kind == "finish" and gold:
        yield f"bring about {gold} gold to the shop"


def _keeping(landmarks: Landmarks, found: SearchResult) -> Iterator[str]:
    if kept := found.kept_tile:
        yield f"keep a tile free, most often for {kept.label} {_in_plays(kept.share)}: {landmarks.name(kept.spot)}"


def _ending(board: Board, found: SearchResult) -> Iterator[str]:
    state, forecast = board.state, found.forecast
    week, weeks = forecast.clear_week, state.milestone.weeks_left
    if found.line[-1].kind in ("finish", "bribe"):
        return
    if found.is_sampled:  # a week that rests on a sample would be no plan
        yield "see what turns up"
    elif state.milestone.is_met:
        yield f"build on for {counted(max(1, weeks), 'week')}"
    elif week and (forecast.chance or 0) >= 0.5:
        yield f"clear {'this week' if week == 1 else f'in about {week} weeks'}"
    elif (forecast.chance_with_extra_weeks or 0) >= 0.5:
        yield f"clear by drawing on the extra weeks {_in_plays(forecast.chance_with_extra_weeks or 0)}"
    else:
        yield "score all that it can"


def with_plan(board: Board, landmarks: Landmarks, advice: Advice, found: SearchResult) -> Advice:
    options, holding, line = list[Option](advice.options), dict[str, float](), found.line
    if (move := advised_action(advice)) and move.kind in ("use", "blueprint") and line[0].kind == "buy":
        line = move, *line  # it makes room
    for place, option in enumerate(options):
        source = advice.source(place)
        unplayed = source[0] in ("blueprint", "use") and all(action.option != source for action in line)
        if source in found.left_out:
            options[place] = option.model_copy(update={"held": "it waits for the blueprints that add more"})
        elif unplayed and (option.value or 0) > 0:
            week, share = played_in(found.rollouts, source)
            step, remark = _intention(board.state, found, option, week)
            options[place] = option.model_copy(update={"held": remark})
            holding[f"{step} {_in_plays(share)}"] = option.value or 0
    held = sorted(holding, key=lambda text: -holding[text])[:2]
    then = *held, *_savings(board, found), *_keeping(landmarks, found), *_ending(board, found)
    steps = tuple(Step(action=one.kind, tag=one.tag, tiles=one.tiles, index=one.index) for one in line)
    plan = Intentions(steps=steps, then=then, kept_tile=found.kept_tile and found.kept_tile.spot)
    return advice.with_options(options).model_copy(update={"plan": plan})
