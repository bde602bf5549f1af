"""The advice as `combotui advise` prints it."""

from rich.console import Group
from rich.table import Table
from rich.text import Text

from combotui.formats.advice import Advice, Option
from combotui.formats.review import milestone_name
from combotui.formats.state import State
from combotui.text import choices, rows, wording
from combotui.text.tables import add_row, table
from combotui.text.wording import by_week, counted, earnings, estimate, percent, points, signed


def _name(found: Advice, place: int) -> str:
    row = found.rows[place]
    tags = ", ".join([*rows.tags(row), *["in hand"] * (found.source(place)[0] == "use")])
    return row.label + f" ×{row.copies}" * (row.copies > 1) + f" ({tags})" * bool(tags)


def _remarks(row: Option) -> str:
    texts = [text + f" ({row.x},{row.y})" * (tone == "place") for text, tone in rows.remarks(row, in_full=True)]
    return "; ".join(texts)


def _rows(found: Advice) -> Table:
    columns, title = rows.columns(found), choices.TITLES.get(choices.sort_of(found) or "", "Option")
    made = table("", title, *(f">{'▾' * (name == rows.marked(found))}{name}" for name in columns), "Notes")
    for place in choices.shown_order(found):
        row, starred = found.rows[place], place == found.starred
        figures = (rows.figure(found, row, name) for name in columns)
        add_row(made, "★" * starred, _name(found, place), *figures, _remarks(row), style="bold" * starred)
        if richer := row.richer:
            figures = (rows.figure(found, richer, name) for name in columns)
            add_row(made, "", "  for most points", *figures, "; ".join(filter(None, [richer.where, richer.behind])))
    return made


def _head(state: State, found: Advice) -> list[Text]:
    goal, move = state.milestone, found.move
    standing = f"{milestone_name(goal)}: {points(goal.score)} of {points(goal.target)}, "
    standing += "in an extra week, " if state.in_extra_week else f"{goal.weeks_left} wk left, "
    standing += f"{signed(found.week)} a week, {points(found.forecast.projected)} as built"
    standing += f", {points(state.gold)} gold" * state.between_weeks
    head = [Text(line) for line in (standing, found.situation) if line]
    if removal := found.first_removal:
        first = ", ".join(filter(None, [f"First remove {removal.label}", removal.directions]))
        head.append(Text(f"{first}: {removal.reason or signed(removal.value)}", "bold yellow"))
    if move is None:
        return [*head, Text(f"No move: the game's phase is {state.phase}")]
    now, then = (
        (move.deed.text, f"then {move.follow_up.briefly}") if move.deed and move.follow_up else (move.text, None)
    )
    head += [Text(", ".join(filter(None, [now, move.where, then])), "bold yellow")]
    head += [Text(f"Why: {move.reason}")] if move.reason else []
    return head + ([Text(f"Plan: {'; '.join(found.plan.then)}")] if found.plan and found.plan.then else [])


def _facts(state: State, found: Advice) -> list[str]:
    forecast = found.forecast
    facts = [f"Quest: {choices.quest_line(found.quest)}"] if found.quest else []
    facts += [choices.passing_by(state.pass_reward)] if state.phase == "door" and state.pass_reward else []
    if found.reroll.draw_value is not None:
        facts.append(": ".join(wording.draw_text(found)) + f"; {counted(found.reroll.held, 'reroll')} held")
    if forecast.low is not None and forecast.high is not None and forecast.chance is not None:
        facts.append(f"Playing on: {points(forecast.low)} to {points(forecast.high)}, clear {percent(forecast.chance)}")
    if forecast.run_chance is not None:
        facts.append(f"The chance that the run {forecast.run_verb}: {estimate(forecast.run_chance)}")
    facts += [f"Reach, in milestones: {wording.reach_text(forecast.reach)}"] if forecast.reach else []
    facts += filter(None, [wording.stall_warning(forecast)])
    facts += [f"The board pays by week: {by_week(forecast.by_week)}"] if any(forecast.by_week) else []
    if found.heirlooms:
        earners = (f"{held.label} {earnings(held.weekly_delta, held.rated)}" for held in found.heirlooms)
        facts.append(f"Heirlooms earn: {', '.join(earners)}")
    if check := found.check:
        facts += [f"{check.matched} of {check.compared} match the game"] * bool(check.compared)
        facts += [f"  {m.label} at {m.x},{m.y}: ours {m.ours:g}, the game's {m.game:g}" for m in check.mismatches]
        facts += [finding for finding in check.findings if finding not in found.warnings]
    return facts


def advice_table(state: State, found: Advice) -> Group:
    facts = *map(Text, _facts(state, found)), *(Text(warning, "yellow") for warning in found.warnings)
    return Group(*_head(state, found), "", _rows(found), "", *facts)
