"""Advice, reviews and arena reports as Rich tables. Text from a file is always passed as Text, never as markup."""

from collections.abc import Callable
from itertools import groupby

from rich import box
from rich.cells import set_cell_size
from rich.console import Group
from rich.table import Table
from rich.text import Text

from combotui.formats.advice import Advice, Option
from combotui.formats.phrases import NamedAction
from combotui.formats.report import Difference, Report
from combotui.formats.review import Review, milestone_name
from combotui.formats.state import State
from combotui.text import choices
from combotui.text.wording import BARS, by_week, earnings, estimate, milestones, percent, points, reach_text, signed

PLOT_CELLS = 25
CHART_CELLS, CHART_ROWS = 62, 4
GRADE_COLOURS = {"inaccuracy": "#c9a21b", "mistake": "#e08a3c", "blunder": "#e5645c"}
_REVIEW_KEY = "Gave up: points of chance. ? inaccuracy, ! mistake, X blunder. Points: against the advised card's value."


def table(*headers: str) -> Table:
    """A header that starts with > is a column of figures."""
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True, header_style="bold")
    for header in headers:
        figures = header.startswith(">")
        header = header.lstrip(">")
        made.add_column(
            header,
            justify="right" if figures else "left",
            no_wrap=figures,
            overflow="fold",
            min_width=min(len(header), 9),
        )
    return made


def add_row(to: Table, *cells: str, style: str = "") -> None:
    to.add_row(*map(Text, cells), style=style)


def _option_cells(option: Option) -> list[str]:
    name = (
        option.label
        + f" ×{option.copies}" * (option.copies > 1)
        + " (blueprint)" * (option.uses is not None or option.group == "blueprint")
    )
    name += f", {points(option.price)} gold" if option.price else ""
    where = f"{option.where} ({option.x},{option.y})" if option.where else ""
    if option.value is None:
        return [name, *[""] * 7, "; ".join(filter(None, [option.why_no_tile, where]))]
    return [
        name,
        signed(option.weekly_delta or 0),
        signed(option.one_off or 0),
        {"exact": "", "approximate": "~", "unknown": "?"}[option.fidelity] + points(option.value),
        "close" if option.too_close else "" if option.gap is None else signed(-option.gap),
        "" if option.room is None else str(option.room),
        "" if option.chance is None else percent(option.chance),
        "" if option.reach is None else milestones(option.reach),
        where,
    ]


def _options(found: Advice) -> list[Table]:
    """Without the choices, which have other figures."""
    options = table("Option", ">Weekly", ">Once", ">Value", ">Gap", ">Room", ">Clear", ">Reach", "Best tile")
    for index in choices.shown_order(found)[len(found.choices) :]:
        add_row(options, *_option_cells(found.options[index]), style="bold" if index == found.advised else "")
    return [options] if options.rows or not found.choices else []


def _choices(found: Advice) -> list[Table]:
    """With the columns in which some choice has a figure."""
    sort = choices.sort_of(found) or ""
    figures: dict[str, tuple[str, Callable[[float], str]]] = (
        {"Meet": ("chance", percent), "Worth": ("worth", points)}
        if sort == "quest"
        else {"Weekly": ("weekly_delta", signed), "Value": ("value", points), "Clear": ("chance", percent)}
    )
    figures |= {
        "Reach": ("reach", milestones),
        "Next": ("leaves", points),
        found.forecast.run_heading.title(): ("run_chance", estimate),
    }
    figures = {name: f for name, f in figures.items() if any(getattr(o, f[0]) is not None for o in found.choices)}
    made = table(choices.TITLES.get(sort, "Choices"), *(f">{name}" for name in figures), "Notes")
    for index in choices.shown_order(found)[: len(found.choices)]:
        option = found.options[index]
        cells = ["" if (n := getattr(option, field)) is None else words(n) for field, words in figures.values()]
        gives = f"gives {', '.join(option.yields)}" if option.yields else None
        remarks = filter(None, [gives, option.blank, *option.notes])
        add_row(made, option.label, *cells, "; ".join(remarks), style="bold" if index == found.advised else "")
    return [made] if found.choices else []


def advice(state: State, found: Advice) -> Group:
    goal, move, reroll, forecast = state.milestone, found.move, found.reroll, found.forecast
    standing = f"{milestone_name(goal)}: {points(goal.score)} of {points(goal.target)}, "
    standing += "in an extra week, " if state.in_extra_week else f"{goal.weeks_left} wk left, "
    standing += f"{signed(found.week)} a week, {points(forecast.projected)} as built"
    standing += f", {points(state.gold)} gold" * state.between_weeks
    head = [Text(standing), Text(f"No move: the game's phase is {state.phase}")]
    if move:
        now, then = (
            (move.deed.text, f"then {move.follow_up.briefly}") if move.deed and move.follow_up else (move.text, None)
        )
        head[1:] = [Text(", ".join(filter(None, [now, move.where, then])), "bold yellow")]
        head += [Text(f"Why: {move.reason}")] if move.reason else []
    if removal := found.first_removal:
        first = ", ".join(filter(None, [f"First remove {removal.label}", removal.directions]))
        head.insert(1, Text(f"{first}: {removal.reason or signed(removal.value)}", "bold yellow"))
    head[1:1] = [Text(found.situation)] if found.situation else []
    playable = found.options[: len(found.options) - len(found.choices)]
    facts = [f"Quest: {choices.quest_line(found.quest)}"] if found.quest else []
    facts += [choices.passing_by(state.pass_reward)] if state.phase == "door" and state.pass_reward else []
    if reroll.draw_value is not None:
        mean = "no draw played yet" if reroll.draw_mean is None else f"mean {points(reroll.draw_mean)}"
        facts.append(f"{found.draw_verdict}: draw value {points(reroll.draw_value)}, {mean}, {reroll.held} held")
        facts[-1] += f"; a new draw is better {percent(reroll.odds_better)} of the time" if reroll.odds_better else ""
    if forecast.low is not None and forecast.high is not None and forecast.chance is not None:
        facts.append(f"Playing on: {points(forecast.low)} to {points(forecast.high)}, clear {percent(forecast.chance)}")
    if forecast.run_chance is not None:
        facts.append(
            f"The chance that the run {forecast.run_verb}, by the fitted value: {estimate(forecast.run_chance)}"
        )
    facts += [f"Reach: {reach_text(forecast.reach)}"] if forecast.reach else []
    if pace := forecast.pace:
        facts.append(
            f"The next milestone needs {points(pace.needed)} a week; the board will pay {points(pace.expected)}"
        )
    facts += [f"The board pays by week: {by_week(forecast.by_week)}"] if any(forecast.by_week) else []
    if removal := found.removal:
        facts.append(f"Best removal: {removal.label} at {removal.x},{removal.y}, {signed(removal.value)}")
    facts += [f"{option.label} gives {', '.join(option.yields)}" for option in playable if option.yields]
    facts += [
        f"{o.label} adds {signed(o.pool_delta or 0)} a week to each new card, and {points(o.worth or 0)} in all"
        for o in found.shop
        if o.worth != o.value
    ]
    if found.heirlooms:
        facts.append(
            "Heirlooms earn: " + ", ".join(f"{o.label} {earnings(o.weekly_delta, o.rated)}" for o in found.heirlooms)
        )
    if check := found.check:
        facts += [f"{check.matched} of {check.compared} match the game"] * bool(check.compared)
        facts += [f"  {m.label} at {m.x},{m.y}: ours {m.ours:g}, the game's {m.game:g}" for m in check.mismatches]
        facts += [finding for finding in check.findings if finding not in found.warnings]
    cautions = dict.fromkeys([*(f"{o.label}: {note}" for o in playable for note in o.notes), *found.warnings])
    listed = [part for one in (*_choices(found), *_options(found)) for part in (one, Text())]
    return Group(*head, "", *listed, *map(Text, facts), *(Text(caution, "yellow") for caution in cautions))


def _move(named: NamedAction | None) -> str:
    if named is None:
        return ""
    return (named.subject if named.action == "place" else named.text) + (
        f", {named.location.short}" if named.location else ""
    )


def _chart(found: Review) -> list[Text]:
    """The chance before each move, with the graded ones marked beneath, and a gap between milestones."""
    rated = [move for move in found.moves if move.chance is not None]
    if not rated:
        return []
    each, per_column = max(1, min(3, CHART_CELLS // len(rated))), -(-len(rated) // CHART_CELLS)
    rows = [Text(label.rjust(4) + " ", "dim") for label in ("100%", *[""] * (CHART_ROWS - 2), "0%", "", "")]
    for name, group in groupby(rated, lambda move: move.milestone):
        moves = list(group)
        columns = [
            max(moves[n : n + per_column], key=lambda m: m.chance_lost or 0) for n in range(0, len(moves), per_column)
        ]
        for move in columns:
            style = GRADE_COLOURS.get(move.grade or "", "#3b8eea")
            for row, text in enumerate(rows[:CHART_ROWS]):
                eighths = min(8, max(1, round(8 * CHART_ROWS * (move.chance or 0))) - 8 * (CHART_ROWS - 1 - row))
                text.append((BARS[eighths - 1] if eighths > 0 else " ") * each, f"not dim {style}")
            rows[-2].append(move.mark.center(each), f"not dim bold {style}")
        rows[-1].append(set_cell_size(name, each * len(columns)))
        for text in rows:
            text.append(" ")
    subject = "winning the run, an estimate" if found.chance_of == "run" else "clearing each milestone"
    return [Text(f"The chance of {subject}", "bold"), *rows, Text()]


def _reviewed_milestones(found: Review) -> Table:
    stages = table("Milestone", ">Score", ">Target", ">Margin", ">Gave up", ">Predicted", ">Actual", "Earned most")
    for stage in found.milestones:
        checked = (points(stage.predicted), points(stage.actual)) if stage.weeks_checked else ("", "")
        add_row(
            stages,
            stage.name,
            points(stage.score) + "…" * (not stage.finished),
            points(stage.target),
            signed(stage.margin) if stage.finished else "",
            f"{100 * stage.chance_lost:.0f}",
            *checked,
            ", ".join(earner.label for earner in stage.earners),
        )
    return stages


def _reviewed_moves(found: Review) -> Table:
    moves = table(">Step", ">Left", "Played", "Better, or advised", ">Chance", ">Gave up", ">Points")
    for number, move in enumerate(found.moves):
        if number == 0 or found.moves[number - 1].milestone != move.milestone:
            add_row(moves, "", "", move.milestone, style="bold")
        if move.gap:
            add_row(moves, str(move.step + 1), f"{move.weeks_left} wk", f"Gap: {move.remark}", style="dim")
            continue
        other = move.better or move.advised_as
        chance = (
            ("", "unrated")
            if move.chance is None
            else (percent(move.chance), f"{100 * (move.chance_lost or 0):.0f}{move.mark or ' '}")
        )
        cells = (
            str(move.step + 1),
            f"{move.weeks_left} wk",
            _move(move.played_as),
            "the same" if move.as_advised and not move.better else _move(other),
        )
        style = f"bold {GRADE_COLOURS[move.grade]}" if move.grade else ""
        add_row(moves, *cells, *chance, signed(-move.lost) if move.lost else "", style=style)
    return moves


def review(found: Review) -> Group:
    notes = ["A simulated run, not the real game."] if found.simulated else []
    notes += [f"{found.abandoned_steps} steps were undone in the game and are left out."] * bool(found.abandoned_steps)
    notes += [f"Skipped {reason}" for reason in found.skipped]
    opening = [Text(line, "" if number else "bold") for number, line in enumerate(found.verdict)]
    opening += [*(Text(note, "#c98a1b") for note in notes), Text()]
    return Group(
        *opening, *_chart(found), _reviewed_milestones(found), "", Text(_REVIEW_KEY, "dim"), _reviewed_moves(found)
    )


def _plot(difference: Difference) -> str:
    """The interval on a scale whose middle is zero."""
    reach = max(abs(difference.low), abs(difference.high)) or 1

    def cell(figure: float) -> int:
        return round((figure / reach + 1) * (PLOT_CELLS - 1) / 2)

    cells = ["─" if cell(difference.low) <= n <= cell(difference.high) else " " for n in range(PLOT_CELLS)]
    cells[cell(0)], cells[cell(difference.difference)] = "│", "●"
    return "".join(cells)


def arena(report: Report) -> Group:
    first, last = report.seeds
    title = f"{last - first + 1} simulated {report.mode}, {report.model} model, {report.size[0]}x{report.size[1]}"
    figures = table("", ">A", ">B", ">A - B", ">95% interval", "B better │ A better".center(PLOT_CELLS))
    rows = [("Clears", report.clears, 2), ("Margin %", report.margin, 1), ("Score", report.score, 0)]
    rows[1:1] = [("Wins", report.wins, 2)] if report.wins and "runs" in report.mode else []
    for name, found, digits in rows:
        cells = f"{found.a:,.{digits}f}", f"{found.b:,.{digits}f}", f"{found.difference:+,.{digits}f}"
        interval = f"{found.low:+,.{digits}f} to {found.high:+,.{digits}f}"
        add_row(figures, name, *cells, interval, _plot(found), style="bold" if found.low * found.high > 0 else "")
    add_row(figures, "Rerolls", f"{report.a.rerolls:.2f}", f"{report.b.rerolls:.2f}")
    add_row(figures, "Illegal", str(report.a.illegal_moves), str(report.b.illegal_moves))
    notes = [f"They ended {report.chose_differently:.0%} of weeks differently."]
    for side in report.a, report.b:
        if side.calibration_error is not None:
            bands = ", ".join(f"{given:.0%}→{seen:.0%}" for given, seen, _ in side.calibration)
            notes.append(f"{side.arm}'s chance is off by {side.calibration_error:.1f} points (said→cleared: {bands}).")
        if side.run_bands and "runs" in report.mode:
            bands = ", ".join(f"{band.said:.0%}→{band.happened:.0%}" for band in side.run_bands)
            notes.append(f"{side.arm}'s chance for the run (said→won): {bands}.")
        if side.reach and "runs" in report.mode:
            figures_of = (f"{name.replace('_', ' ')} {one.mean:.2f} ± {one.margin:.2f}" for name, one in side.reach)
            notes.append(f"{side.arm}'s reach: {', '.join(figures_of)}.")
    notes.append(f"{report.seed_set} seeds {first}-{last}, rules {report.rules_hash}, combotui {report.version}")
    arms = Text.assemble(("A ", "bold"), report.a.arm, ("   B ", "bold"), report.b.arm)
    return Group(Text(title, "bold"), arms, "", figures, "", *map(Text, notes))
