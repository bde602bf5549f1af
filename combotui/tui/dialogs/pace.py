"""The pace as a page: every target to come, against the range of scores that the run is likely to make."""

from math import log2

from textual.content import Content

from combotui.formats.advice import Advice, Ahead
from combotui.formats.ladder import shipped_ladder
from combotui.formats.review import milestone_name
from combotui.formats.state import State
from combotui.game.ladder import cleared_before
from combotui.text import wording
from combotui.text.wording import brief, estimate, points
from combotui.tui.widgets.lines import DIM, line, wrapped

NAME_CELLS, FIGURE_CELLS = 18, 8
NOTICEABLY_LESS = 0.95
BELOW, ABOVE = 3, 6  # doublings of the target that the chart spans


def _name(state: State, ahead: int) -> str:
    goal, rungs = state.milestone, shipped_ladder().milestones
    number, later = cleared_before(goal) + ahead, 0 if goal.last else len(goal.upcoming or ())
    if goal.endless is not None or ahead > later:
        return f"{rungs[-1].name} {ahead - later if goal.endless is None else goal.endless + 1 + ahead}"
    is_the_games = number < len(rungs) and goal.name == rungs[number - ahead].name
    return rungs[number].name if is_the_games else "Milestone"


def _bar(one: Ahead, cells: int) -> Content:
    def cell(score: float) -> int:
        doublings = log2(max(score, 1e-9) / max(one.target, 1e-9))
        return min(cells - 1, max(0, round((doublings + BELOW) / (BELOW + ABOVE) * (cells - 1))))

    colour = "$text-success" if one.chance >= 0.9 else "$text-warning" if one.chance >= 0.5 else "$text-error"
    marks = [("─" if cell(one.low) <= n <= cell(one.high) else " ", colour) for n in range(cells)]
    marks[cell(one.target)] = "│", "bold"
    marks[cell(one.median)] = "●", colour
    return line(*marks)


def _row(name: str, target: str, chart: Content, *figures: str) -> Content:
    start = Content(name).truncate(NAME_CELLS + 3, pad=True)
    return line(start, target.rjust(FIGURE_CELLS), " ", chart, *(figure.rjust(FIGURE_CELLS) for figure in figures))


def _summary(advice: Advice) -> list[str]:
    forecast, lines = advice.forecast, [f"The board has {points(advice.week)}/wk now."]
    if pace := forecast.pace:
        lines += [f"With this milestone's cards it should start the next on {points(pace.expected)}/wk."]
        if pace.expected < NOTICEABLY_LESS * advice.week:
            lines += ["That is less, as some of it expires or falls due later. Your build's page has what expires."]
        lines += [f"The next needs {points(pace.needed)}/wk, and has cards of its own to add."]
    return lines


def pace_page(state: State, advice: Advice, width: int) -> Content:
    forecast, goal, cells = advice.forecast, state.milestone, max(12, width - NAME_CELLS - 4 - 3 * FIGURE_CELLS)
    if not (forecast.low is not None and forecast.median is not None and forecast.high is not None):
        return Content("There is no forecast until a search has played this position out.")
    chance, number = forecast.chance_with_extra_weeks or forecast.chance or 0, cleared_before(goal) + 1
    now = Ahead(target=goal.target, low=forecast.low, median=forecast.median, high=forecast.high, chance=chance)
    warning = wording.stall_warning(forecast)
    lines = wrapped(f"{warning}.", "bold $text-warning", width) if warning else []
    lines += [*wrapped(" ".join(_summary(advice)), "", width), Content()]
    target_at = round(BELOW / (BELOW + ABOVE) * (cells - 1))
    scale = Content(f"{'short ' * (target_at > 5):>{target_at}}│ to spare".ljust(cells)[:cells])
    lines.append(_row("", "target", scale, "likely", "lasts").stylize(DIM))
    for ahead, one in enumerate([now, *forecast.ahead]):
        name = f"{number + ahead:>2} {_name(state, ahead) if ahead else milestone_name(goal)}"
        lines.append(_row(name, brief(one.target), _bar(one, cells), brief(one.median), estimate(one.chance)))
    note = "● is the likely score, and ─ its range four times in five. The scale is 1/8 to 64 times the target. "
    note += "'lasts' is the chance of getting through every milestone up to that one, with your extra weeks."
    note += " The ninth is the win, and endless rounds follow." * bool(goal.endless_target)
    note += " This state does not give the later targets." * (goal.upcoming is None and not goal.last)
    return Content("\n").join([*lines, Content(), *wrapped(note, DIM, width)])
