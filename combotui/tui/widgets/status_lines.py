"""The full-width lines: status, trouble, key hints, and the strip that stands in for a board."""

import time

from textual.content import Content

from combotui.formats.ladder import shipped_ladder
from combotui.formats.review import milestone_name
from combotui.formats.state import State
from combotui.game.action import why_closed
from combotui.game.turns import is_ending
from combotui.text import wording
from combotui.text.wording import percent, points, signed
from combotui.tui import palette
from combotui.tui.keys import Keymap
from combotui.tui.view import View
from combotui.tui.widgets.board_cells import heat_scale
from combotui.tui.widgets.lines import DIM, gauge, line, spread, wrapped
from combotui.tui.widgets.panel import stakes, verdict_line

BANNER_ROWS = 4


def _source(view: View, narrow: bool) -> Content:
    seconds = time.time() - view.stamp / 1e9
    since = wording.age(seconds)
    if view.step is not None:
        simulated = "simulated " if view.frames[view.step].summary.simulated and not narrow else ""
        return line((f"{simulated}step {view.step + 1}/{len(view.frames)}", "$text-primary"))
    if view.mode == "practice":
        return line(("practice", "$text-primary"))
    if view.present is None:
        return line(("waiting", "$text-warning"))
    if view.trouble:
        return line((f"! stale {since}", "bold $text-error"))
    if (status := view.health.status) != "live":
        when = "from the future" if seconds < -1 else since if narrow else f"{since} ago"
        return line((f"! old, {when}", "bold $text-warning") if status == "old" else (f"paused, {when}", DIM))
    return line(("● ", "$text-success"), (since if narrow else f"live, {since} ago", DIM))


def _purse(state: State) -> Content | None:
    gold = line(points(state.gold), (" gold", DIM)) if state.gold or state.between_weeks else None
    enchantment = line(("Ench ×", DIM), f"{state.enchant:.3g}") if state.enchant != 1 else None
    return Content("  ").join(parts) if (parts := [part for part in (gold, enchantment) if part]) else None


def status(view: View, width: int, _height: int) -> list[Content]:
    right = _source(view, width < 100)
    if view.state is None:
        return [spread(line(("combotui", "bold")), right, width)]
    goal, advice = view.state.milestone, view.advice
    if view.catalog and view.catalog.placeholder:
        right = line(("MADE-UP POINTS " if width >= 100 else "MADE-UP", "$text-warning"), " ", right)
    forecast = advice.forecast if advice and not view.hidden else None
    chance, purse = forecast and forecast.chance, _purse(view.state)
    winning = None if goal.last else forecast and forecast.run_chance
    with_extra = forecast.chance_with_extra_weeks if forecast else None
    parts = [  # in order, each with its claim to the room
        (4, line((milestone_name(goal), "bold"))),
        (0, line((points(goal.score), "bold"), (f"/{points(goal.target)}", DIM))),
        (6, gauge(goal.score / goal.target if goal.target > 0 else 1, 10)),
        (
            1,
            line(("extra week", "bold"))
            if view.state.in_extra_week
            else line((str(goal.weeks_left), "bold"), (" wk left", DIM)),
        ),
        (1 if view.state.between_weeks else 3, purse),
        (3, advice and not is_ending(view.state) and line(signed(advice.week), ("/wk", DIM))),
        (2, line(("clear ", DIM), (percent(chance), "bold $text-accent")) if isinstance(chance, float) else None),
        (
            2,
            line((f"{forecast.run_heading} ", DIM), (wording.estimate(winning), "bold $text-accent"))
            if forecast and isinstance(winning, float)
            else None,
        ),
    ]
    if with_extra and with_extra > (chance or 0) + 0.02:
        parts.insert(-1, (3, line((percent(with_extra), "bold"), (" with extra weeks", DIM))))
    shown = [(rank, part) for rank, part in parts if isinstance(part, Content)]
    while len(shown) > 1 and sum(part.cell_length + 2 for _, part in shown) + right.cell_length > width:
        shown.remove(max(shown, key=lambda pair: pair[0]))
    return [spread(Content("  ").join(part for _, part in shown), right, width)]


def banner(view: View, width: int, _height: int) -> list[Content]:
    return [row for text in view.banner for row in wrapped(text, "$text-error", width, 3)][:BANNER_ROWS]


def waiting(view: View, width: int, _height: int) -> list[Content]:
    return [
        text for n, item in enumerate(view.waiting) for text in (*wrapped(item, "" if n else "bold", width), Content())
    ]


def strip(view: View, width: int, _height: int) -> list[Content]:
    """All that fits when there is no room for the board."""
    advice = view.advice
    if advice is None or view.hidden:
        return [text for item in view.waiting if view.state is None for text in wrapped(item, DIM, width)]
    then = advice.move.follow_up if advice.move else None
    others = [o for i, o in enumerate(advice.offers) if i != advice.advised and o.gap is not None]
    others = [option for option in others if then is None or option.label != then.label]
    runner_up = min(others, key=lambda option: option.gap or 0, default=None)
    lines = [verdict_line(view)]
    if runner_up:
        figures = f" {signed(runner_up.value or 0)} pts, "
        lines.append(line(("Or ", DIM), (runner_up.label, "bold"), figures, (runner_up.where or "", DIM)))
    lines += stakes(view)
    lines += [line((warning, "$text-warning")) for warning in advice.cautions]
    return [text for text in lines if text]


def _play_hint(view: View) -> str:
    if view.mode != "practice":
        return "try"
    kind = play.kind if (play := view.selected_play()) else "enter"
    if kind == "buy" and view.option and not view.option.price:
        return "take"
    return {"enter": "go in", "place": "play", "blueprint": "play", "sell-consumable": "sell"}.get(kind, kind)


def _practice_hints(keymap: Keymap, view: View, state: State) -> list[tuple[str, str]]:
    """The rows of the other moves show their own keys."""
    if view.advice and view.advice.plan and not view.hidden:
        return []
    open_ = {
        "finish": not why_closed(state, "finish"),
        "enter": not why_closed(state, "enter"),
        "reroll": not (state.between_weeks and why_closed(state, "redraw")),
        "dismiss": state.offers and not why_closed(state, "dismiss"),
        "skip": not why_closed(state, "leave") if state.between_weeks else state.skip_gold,
        "hide": view.hidden,
    }
    words = {"enter": "go in", "hide": "advice"}
    if state.between_weeks:
        price = f"for {points(state.redraw_price)}" if state.redraw_price else "free"
        words |= {"skip": "pass by" if state.phase == "door" else "leave", "reroll": f"redraw {price}"}
    return [(keymap.first(name), words.get(name, name)) for name, is_open in open_.items() if is_open]


def _live_hints(keymap: Keymap, view: View, state: State) -> list[tuple[str, str]]:
    goal, quest = state.milestone, view.advice.quest if view.advice else None
    first_week = goal.index == 1 and not goal.score and goal.weeks_left >= shipped_ladder().weeks
    pairs = [(keymap.first("guilds"), "rank guilds")] * (first_week and state.phase == "choosing")
    return pairs + [(keymap.first("quest"), "quest amount")] * bool(quest and quest.assumed)


def hints(keymap: Keymap, view: View, width: int, _height: int) -> list[Content]:
    key = keymap.first
    numbered = min(9, len(view.advice.options)) if view.advice else 0
    keys = [f"1-{numbered}"] * (numbered > 1) + [key("next_card")] * (len(view.options) > numbered)
    pairs = [(" ".join(keys), "pick")] * (len(view.options) > 1)
    why = [(key("why"), "why")] if view.advice and view.advice.plan and not view.hidden else []
    if view.retrying:
        pairs += [
            (key("play"), "try it"),
            (key("reroll"), "reroll"),
            (key("demolish"), "remove"),
            (key("hide"), "answer"),
        ]
        pairs += [(key("retry"), "next"), (key("clear"), "stop")]
    elif view.state and view.state.phase == "menu" and view.at_present:
        pairs = [
            (key("review"), "review the run"),
            (f"{key('earlier')} {key('later')}", "history"),
            (key("quit"), "quit"),
        ]
    elif view.plays:
        pairs += [(key("play"), "try"), (key("undo"), "undo"), (key("redo"), "redo"), (key("clear"), "clear")]
        pairs += [(key("why"), "why")]
    elif view.step is not None:
        pairs += [
            (f"{key('earlier')} {key('later')}", "step"),
            (key("next_mistake"), "mistake"),
            (key("retry"), "retry"),
            (key("review"), "review"),
        ]
        pairs += why
        pairs += [(key("play_on"), "play on")] * (view.mode != "live")
        pairs += [(key("play"), "try"), (key("present"), "last" if view.mode == "replay" else "present")]
    else:
        pairs += [(key("next_tile"), "best tile")] if view.marks[1:] else []
        pairs += [(key("play"), _play_hint(view))] if view.option or view.mode == "practice" else []
        pairs += _live_hints(keymap, view, view.state) if view.mode == "live" and view.state else []
        pairs += [(key("back"), "trials back")] if view.shelved else []
        pairs += why
        pairs += [(key("undo"), "take back")] * (view.mode == "practice" and len(view.frames) > 1)
        pairs += _practice_hints(keymap, view, view.state) if view.mode == "practice" and view.state else []
        pairs += [(key("details"), "details"), (key("build"), "build"), (key("pace"), "pace")]
        pairs += [(key("changes"), "what changed")] * (len(view.frames) > 1)
        pairs += [(key("heirlooms"), "heirlooms")] if view.advice and view.advice.heirlooms else []
        pairs += [(key("council"), "council")] if view.state and view.state.votes else []
        pairs += [(key("zoom"), "zoom"), (key("pool"), "pool"), (key("earners"), "earners")]
        pairs += [(key("map"), "map"), (key("hide"), "hide advice"), (f"{key('earlier')} {key('later')}", "history")]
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
