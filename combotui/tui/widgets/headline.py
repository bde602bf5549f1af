"""The headline: what to do, where, and on a line of its own, why."""

from textual.content import Content

from combotui.formats.advice import Advice, Move
from combotui.formats.phrases import NamedAction
from combotui.formats.review import ReviewedMove
from combotui.planner.analysis import Comparison
from combotui.planner.explain.landmarks import directions
from combotui.text import rows as table_rows
from combotui.text.wording import points, sentence, signed
from combotui.tui import palette
from combotui.tui.view import View
from combotui.tui.widgets.lines import DIM, gauge, line, spread

LOADING = "Loading the engine…"
MOST_ROWS = 5  # besides the third line's
SHORTEST = 12  # a terminal that has the third line
Rows = tuple[Content, Content]


def _badge(text: str, colour: str) -> Content:
    return line((f" {text} ", f"bold auto on {colour}"), " ")


def _placed(named: NamedAction | None) -> Content:
    where = (f"  {named.location.text}", "$text-accent") if named and named.location else None
    return line((named.text, "bold"), where) if named else line()


def _advised(view: View, advice: Advice, move: Move) -> Rows:
    situation = (f"{advice.situation} ", "bold $text-warning") if advice.situation else None
    if removal := advice.first_removal:
        where = (f"{removal.directions}  ", "$text-accent") if removal.directions else None
        then = move.text
        first = line(_badge("REMOVE", "$accent"), (f"{removal.label}  ", "bold"), where, ("then probably ", DIM), then)
        return first, line(situation, sentence(removal.reason or f"it adds {signed(removal.value)} pts"))
    verb, rest = (move.deed.verb, move.deed.subject) if move.deed else (move.action, move.text)
    aim = view.option.tiles[0] if view.pointer.holding is not None and view.option and view.option.tiles else None
    aim = aim or ((move.x, move.y) if move.x is not None and move.y is not None else None)
    guide = None
    if view.mouse and aim:
        held = f"{view.option.label} " if view.option and aim != (move.x, move.y) else ""
        guide = line(
            (f" {held}{directions(view.mouse, aim) or 'here'} ", f"bold {palette.INK} on {palette.MOUSE}"), "  "
        )
    first = line(
        _badge(verb.upper(), "$accent" if move.tag is not None else "$primary"),
        (f"{rest}  ", "bold") if rest else None,
        guide,
        (f"{move.where}  ", "$text-accent") if move.where else None,
        line(("then probably ", DIM), f"{move.follow_up.briefly}  ") if move.follow_up else None,
    )
    return first, line(situation, sentence(move.reason))


def _mistake(view: View, move: ReviewedMove) -> Rows:
    badge = _badge("RETRY" if view.retrying else (move.grade or "").upper(), "$error")
    first = line(badge, _placed(move.played_as), f"  gave up {move.gave_up}")
    if view.hidden:
        return first, line((view.attempt, "bold") if view.attempt else ("Find a better move.", DIM))
    recorded = (" The table is as it was shown at the time.", DIM) if move.as_advised else None
    return first, line((f"{move.better_is}: ", DIM), _placed(move.better), "  ", sentence(move.why), recorded)


def _no_move(view: View) -> Content | None:
    state, advice = view.state, view.advice
    if view.refusal or (view.failure and advice is None):
        return line(_badge("NO ADVICE", "$error"))  # the banner says why
    if advice is None and view.compiling is not None:
        return line(" Compiling, once only ", gauge(view.compiling, 20), f" {view.compiling:.0%}")
    if state is None or advice is None:
        waiting = "No state yet" if view.mode == "live" else ""
        return line((" " + (LOADING if state and not view.answered else "Thinking…" if state else waiting), DIM))
    goal, ended = state.milestone, state.phase == "menu" or (view.in_later_week and not state.milestone.weeks_left)
    if ended and goal.is_met:
        return line(
            _badge("WON" if goal.last else "CLEARED", "$success"), f"{points(goal.score - goal.target)} to spare"
        )
    if ended and goal.is_over:
        badge = _badge("WON", "$success") if goal.is_won else _badge("MISSED", "$error")
        return line(badge, f"{'The endless rounds end here, ' * goal.is_won}{points(goal.target - goal.score)} short")
    if advice.move is None or ended:
        return line((" The game is scoring" if state.phase == "busy" else " The game is in a menu", DIM))
    return line((" Advice is hidden", DIM)) if view.hidden else None


def rows(view: View) -> Rows:
    if mistake := view.mistake if view.retrying else view.shown_mistake:
        return _mistake(view, mistake)
    if (instead := _no_move(view)) or not (view.advice and view.advice.move):
        return instead or line(), line()
    return _advised(view, view.advice, view.advice.move)


def _graded(grade: Comparison) -> Content:
    if grade.mine is None or grade.advised is None:
        return line(("Your move ", "bold $text-primary"), f"is not graded: {grade.why}.")
    name = table_rows.heading(grade.ranking)
    mine, advised = (table_rows.worded(name, figure) for figure in (grade.mine, grade.advised))
    figures = line(f"{name} ", (mine, "bold"), f", advised {advised}. ")
    return line(("Your move: ", "bold $text-primary"), figures, sentence(grade.why))


def third_row(view: View, width: int | None = None) -> Content | None:
    """The player's own move if there is one, or else as much of the plan as fits. It is kept while a search runs."""
    advice = view.advice
    if view.hidden or advice is None:
        return None
    if view.grade:
        return _graded(view.grade)
    if advice.provisional:
        return line(("First advice. Playing the moves out…", DIM))
    if not (advice.plan and advice.plan.then) or view.shown_mistake:
        return Content() if advice.planner == "search" else None
    then = advice.plan.then
    texts = ["; ".join(then[:count]) + ("; …" if then[count:] else ".") for count in range(len(then), 0, -1)]
    return line(("Plan: ", "$text-primary"), next((t for t in texts if len(t) + 6 <= (width or 10**6)), texts[-1]))


def headline(view: View, width: int, height: int) -> list[Content]:
    """Two or three rows, or more where they have to wrap."""
    first, second = rows(view)
    if view.trials:
        weekly, value, once = map(sum, zip(*(outcome.gain for _, outcome in view.trials), strict=True))
        at_once = f" ({points(once)} at once)" * bool(0.5 <= once < value - 0.5)
        total = f"{len(view.trials)} tried: {signed(weekly)}/wk, {signed(value)} pts{at_once}  "
        total *= any(play.kind != "rank-guilds" for play, _ in view.trials)
        first = line((" WHAT-IF ", f"bold {palette.INK} on {palette.TRIAL}"), " ", (total, "bold"), first)
    for task, share in ("compiling", view.compiling if view.advice else None), ("reviewing", view.reviewing):
        if share is not None and first.cell_length + 22 <= width:
            first = spread(first, line((f"{task} ", DIM), gauge(share, 10)), width)
    first = first if first.plain.strip() and first.cell_length <= width else first.rstrip()
    above = [first] if first.cell_length <= width else first.wrap(width)
    third = third_row(view, width - 1) if height >= SHORTEST else None
    below = [] if third is None else third.wrap(max(2, width - 1))[:2] if view.grade else [third]
    return [*above, *(" " + text for text in second.wrap(max(2, width - 1)))][:MOST_ROWS] + [
        " " + text for text in below
    ]
