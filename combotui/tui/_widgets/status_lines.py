"""The full-width lines: status, headline, timeline, key hints, and the strip that stands in for a board."""

import time

from textual.content import Content

from combotui import wording
from combotui.formats.review import milestone_name
from combotui.formats.state import State
from combotui.planner._report.landmarks import steps
from combotui.tui import palette
from combotui.tui._view import View
from combotui.tui._widgets.board_view import heat_scale
from combotui.tui._widgets.lines import DIM, line, spread, wrapped
from combotui.tui._widgets.panel import verdict_line
from combotui.tui.keys import Keymap
from combotui.wording import percent, points, signed

LOADING = "Loading the engine…"


def _gauge(share: float, cells: int) -> Content:
    filled = round(cells * min(1, max(0, share)))
    return line(("█" * filled, "$text-success"), ("░" * (cells - filled), "$foreground 25%"))


def _source(view: View, narrow: bool) -> Content:
    since = wording.age(time.time() - view.stamp / 1e9)
    if view.step is not None:
        simulated = "simulated " if view.frames[view.step].summary.simulated and not narrow else ""
        return line((f"{simulated}step {view.step + 1}/{len(view.frames)}", "$text-primary"))
    if view.mode == "practice":
        return line(("practice", "$text-primary"))
    if view.present is None:
        return line(("waiting", "$text-warning"))
    if view.trouble:
        return line((f"! stale {since}", "bold $text-error"))
    return line(("● ", "$text-success"), (since if narrow else f"live, {since} ago", DIM))


def _purse(state: State) -> Content | None:
    gold = line(points(state.gold), (" gold", DIM)) if state.gold or state.shopping else None
    enchantment = line(("Ench ×", DIM), f"{state.enchant:.3g}") if state.enchant != 1 else None
    return Content("  ").join(parts) if (parts := [part for part in (gold, enchantment) if part]) else None


def status(view: View, width: int, _height: int) -> list[Content]:
    right = _source(view, width < 100)
    if view.state is None:
        return [spread(line(("combotui", "bold")), right, width)]
    goal, advice = view.state.milestone, view.advice
    if view.catalog and view.catalog.placeholder:
        right = line(("SAMPLE POINTS " if width >= 100 else "SAMPLE", "$text-warning"), " ", right)
    forecast = advice.forecast if advice and not view.hidden else None
    chance, purse = forecast and forecast.chance, _purse(view.state)
    winning = None if goal.last and not goal.extra_weeks else forecast and forecast.run_chance
    parts = [  # in order, each with its claim to the room
        (5, line((milestone_name(goal), "bold"))),
        (0, line((points(goal.score), "bold"), (f"/{points(goal.target)}", DIM))),
        (6, _gauge(goal.score / goal.target if goal.target > 0 else 1, 10)),
        (
            1,
            line(("extra week", "bold"))
            if view.state.in_extra_week
            else line((str(goal.weeks_left), "bold"), (" wk left", DIM)),
        ),
        (1 if view.state.shopping else 4, purse),
        (3, advice and line(signed(advice.week), ("/wk", DIM))),
        (
            4,
            forecast
            and line(
                ("→ ", DIM), points(forecast.projected), (" as built", DIM) if width >= 110 + 20 * bool(purse) else None
            ),
        ),
        (2, line(("clear ", DIM), (percent(chance), "bold $text-accent")) if isinstance(chance, float) else None),
        (
            2,
            line(("win ", DIM), (wording.estimate(winning), "bold $text-accent"))
            if isinstance(winning, float)
            else None,
        ),
    ]
    shown = [(rank, part) for rank, part in parts if isinstance(part, Content)]
    while len(shown) > 1 and sum(part.cell_length + 2 for _, part in shown) + right.cell_length > width:
        shown.remove(max(shown, key=lambda pair: pair[0]))
    return [spread(Content("  ").join(part for _, part in shown), right, width)]


def _badge(text: str, colour: str) -> Content:
    return line((f" {text} ", f"bold auto on {colour}"), " ")


def _move(view: View) -> Content:
    state, advice = view.state, view.advice
    if view.refusal:
        return line(_badge("NO ADVICE", "$error"), view.refusal)
    if advice is None and view.compiling is not None:
        return line(" Compiling, once only ", _gauge(view.compiling, 20), f" {view.compiling:.0%}")
    if state is None or advice is None:
        return line((LOADING if state and not view.warmed_up else "Thinking…" if state else "No state yet", DIM))
    goal = state.milestone
    ended = state.phase == "menu" or (view.in_later_week and not goal.weeks_left)
    if advice.move is None or ended:
        if ended and goal.score >= goal.target:
            return line(
                _badge("WON" if goal.last else "CLEARED", "$success"), f"{points(goal.score - goal.target)} to spare"
            )
        if ended and goal.is_over:
            return line(_badge("MISSED", "$error"), f"{points(goal.target - goal.score)} short")
        return line(("The game is scoring" if state.phase == "busy" else "The game is in a menu", DIM))
    if view.hidden:
        return line(("Advice is hidden", DIM))
    move = advice.move
    if removal := advice.first_removal:
        lift = "to clear the milestone" if removal.chance is None else f"for a chance of {percent(removal.chance)}"
        return line(
            _badge("REMOVE", "$accent"),
            (f"{removal.label}  ", "bold"),
            (f"{removal.directions}  ", "$text-accent") if removal.directions else None,
            (f"{signed(removal.value)} pts, {lift}; then ", DIM),
            move.text,
        )
    verb, rest = (move.deed.verb, move.deed.subject) if move.deed else (move.action, move.text)
    aim = view.option.tiles[0] if view.pointer.holding is not None and view.option and view.option.tiles else None
    aim = aim or ((move.x, move.y) if move.x is not None and move.y is not None else None)
    guide = None
    if view.mouse and aim:
        held = f"{view.option.label} " if view.option and aim != (move.x, move.y) else ""
        guide = line((f" {held}{steps(view.mouse, aim) or 'here'} ", f"bold {palette.INK} on {palette.MOUSE}"), "  ")
    return line(
        _badge(verb.upper(), "$accent" if move.tag is not None else "$primary"),
        (f"{rest}  ", "bold") if rest else None,
        guide,
        (f"{move.where}  ", "$text-accent") if move.where else None,
        line(("then ", DIM), f"{move.follow_up.briefly}  ") if move.follow_up else None,
        ("provisional…" if advice.provisional else move.reason or "", DIM),
    )


def headline(view: View, width: int, _height: int) -> list[Content]:
    text = _move(view)
    if view.trials:
        weekly, value = (sum(getattr(outcome, figure) for _, outcome in view.trials) for figure in ("weekly", "value"))
        total = f"{len(view.trials)} tried: {signed(weekly)}/wk, {signed(value)} pts  "
        badge = line((" WHAT-IF ", f"bold {palette.INK} on {palette.TRIAL}"), " ")
        text = line(badge, (total, "bold") if width >= 70 else None, text)
    if view.compiling is not None and view.advice and width >= 80:
        text = spread(text, line(("compiling ", DIM), _gauge(view.compiling, 10)), width)
    return [text]


def banner(view: View, width: int, _height: int) -> list[Content]:
    """Why the board is stale or has no advice."""
    return wrapped(text, "$text-error", width, 3) if (text := view.trouble or view.refusal) else []


def waiting(view: View, width: int, _height: int) -> list[Content]:
    return [
        text for n, item in enumerate(view.waiting) for text in (*wrapped(item, "" if n else "bold", width), Content())
    ]


def timeline(view: View, width: int, _height: int) -> list[Content]:
    """Score against target over the run, and beneath it what was played at this step."""
    if view.step is None:
        return []
    count, moves = len(view.frames), view.review.moves if view.review else ()
    costly = {move.step for move in moves if move.costly}
    cells, stage, shade = [], None, False
    for column in range(width):
        first = column * count // width
        covered = range(first, max(first + 1, (column + 1) * count // width))
        goal = view.frames[first].summary.milestone
        shade ^= stage != (stage := (goal.index, goal.target))
        bar = wording.BARS[round(7 * min(1, max(0, goal.score / goal.target)))] if goal.target > 0 else " "
        new = column == 0 or first != (column - 1) * count // width
        mistake = new and not costly.isdisjoint(covered)
        style = "bold $background on $error" if mistake else "$text-success 70%" if shade else "$text-primary 70%"
        here = view.step in covered
        cells.append(
            ("!" if mistake else "│" if here and new else bar, "bold $text-accent" if here and not mistake else style)
        )
    played = [
        line(
            ("Played ", DIM),
            (move.played, "bold"),
            f", {move.played_where}" if move.played_where else None,
            (f"  lost {points(move.lost)}  ", "bold $text-error")
            if move.lost
            else (f"  {move.remark or 'as advised'}  ", "bold $text-error" if move.costly else DIM),
        )
        for move in moves
        if move.step == view.step
    ]
    return [line(*cells), line(*played)]


def strip(view: View, width: int, _height: int) -> list[Content]:
    """All that fits when there is no room for the board."""
    advice = view.advice
    if advice is None or view.hidden:
        return [text for item in view.waiting if view.state is None for text in wrapped(item, DIM, width)]
    then = advice.move.follow_up if advice.move else None
    others = [o for i, o in enumerate(advice.offers) if i != advice.advised and o.gap is not None]
    others = [option for option in others if then is None or option.label != then.label]
    runner_up = min(others, key=lambda option: option.gap or 0, default=None)
    first = advice.first_removal or advice.move
    where = first.where if first and headline(view, width, 0)[0].cell_length > width else None
    lines = [line((where, "$text-accent")) if where else None, verdict_line(view)]
    if then:
        lines.append(line(("Then ", DIM), (then.briefly, "bold")))
    if runner_up:
        figures = f" {signed(runner_up.value or 0)} pts, "
        lines.append(line(("Or ", DIM), (runner_up.label, "bold"), figures, (runner_up.where or "", DIM)))
    lines += [line((warning, "$text-warning")) for warning in advice.cautions]
    return [text for text in lines if text]


def _play_hint(view: View) -> str:
    advised = view.untouched_advice
    return "try" if view.mode != "practice" else advised.kind if advised else "play"


def _practice_hints(keymap: Keymap, state: State) -> list[tuple[str, str]]:
    open_ = {
        "finish": state.may_finish,
        "reroll": not state.shopping,
        "dismiss": state.dismisses and not state.shopping,
        "skip": state.shopping or state.skip_gold,
        "hide": True,
    }
    words = {"skip": "leave" if state.shopping else "skip", "hide": "advice"}
    return [(keymap.first(name), words.get(name, name)) for name, is_open in open_.items() if is_open]


def hints(keymap: Keymap, view: View, width: int, _height: int) -> list[Content]:
    key = keymap.first
    pairs = (
        [
            (
                f"1-{min(9, len(view.options))}",
                "pick" if view.advice and (view.advice.shop or view.advice.consumables) else "card",
            )
        ]
        if len(view.options) > 1
        else []
    )
    if view.plays:
        pairs += [(key("play"), "try"), (key("undo"), "undo"), (key("redo"), "redo"), (key("clear"), "clear")]
    elif view.step is not None:
        pairs += [
            (f"{key('earlier')} {key('later')}", "step"),
            (key("next_mistake"), "mistake"),
            (key("review"), "review"),
        ]
        pairs += [(key("play"), "try"), (key("present"), "last" if view.mode == "replay" else "present")]
    else:
        pairs += [(key("next_tile"), "best tile"), (key("play"), _play_hint(view))]
        pairs += _practice_hints(keymap, view.state) if view.mode == "practice" and view.state else []
        pairs += [(key("back"), "trials back")] if view.shelved else []
        pairs += [(key("heirlooms"), "heirlooms")] if view.advice and view.advice.heirlooms else []
        pairs += [(key("map"), "map"), (key("details"), "details"), (f"{key('earlier')} {key('later')}", "history")]
    legend = Content()
    if (scale := heat_scale(view)) and width >= 80 and not (view.option and view.option.blank):
        _, floor, top = scale
        ramp = [(glyph, f"{ink} on {ground}") for glyph, ink, ground in palette.HEAT]
        unit = "value " if view.map_kind == "value" else "a week "
        legend = line((unit, DIM), f"{points(floor)} ", *ramp, f" {points(top)}")
        legend = legend if top > floor else line((unit, DIM), f"at most {points(top)}")
    shown = [
        line((name, "bold $text-primary"), (f" {meaning}", DIM)) for name, meaning in [*pairs, (key("help"), "help")]
    ]
    while len(shown) > 1 and sum(text.cell_length + 2 for text in shown) + legend.cell_length > width:
        del shown[-2]
    return [spread(Content("  ").join(shown), legend, width)]
