"""The side panel below the options: the draw, the outlook, and the tile under the cursor explained."""

from dataclasses import replace

from textual.content import Content

from combotui.formats.advice import Advice, Option
from combotui.formats.state import State
from combotui.planner.analysis import Part, Why
from combotui.text import choices, wording
from combotui.text.wording import points, signed
from combotui.tui import palette
from combotui.tui.view import View
from combotui.tui.widgets import item_lines
from combotui.tui.widgets.lines import DIM, line, rule, spread, wrapped
from combotui.tui.widgets.options_table import FEWEST_ROWS

TALL = 36
FEWEST_DRAWS = 4  # that are worth drawing beside the mean
OTHER_ROWS = 4  # of the screen, above and below the panel


def verdict_line(view: View) -> Content | None:
    if view.advice is None or view.advice.choices or view.advice.reroll.draw_value is None:
        return None
    if view.in_later_week:
        return line(("That week's draw is unknown", DIM))
    word, grounds = wording.draw_text(view.advice)
    style = {"Keep": "bold $text-success", "Fair draw": "bold"}.get(word, "bold $text-warning")
    return line((f"{word}: ", style), grounds)


def _counters(state: State, width: int) -> list[Content]:
    held = {"Removes": state.removes, "Dismisses": state.dismisses, "Extra weeks": state.milestone.extra_weeks}
    named = [f"Rerolls {state.rerolls}", *(f"{name} {count}" for name, count in held.items() if count)]
    fitting = max(
        count for count in range(1, len(named) + 1) if count == 1 or len("  ".join(named[:count])) < width - 3
    )
    return [
        rule("  ".join(named[:fitting]), width),
        *([line(("  ".join(named[fitting:]), DIM))] if named[fitting:] else []),
    ]


def stakes(view: View) -> list[Content]:
    """The quest that is held and, at the shop's door, what passing by pays."""
    state, quest, lines = view.state, view.advice.quest if view.advice else None, []
    if quest:
        style = "$text-success" if quest.progress >= quest.amount else "$text-warning" if quest.assumed else ""
        lines.append(line(("Quest ", DIM), (choices.quest_line(quest, with_chance=not view.hidden), style)))
    if state and state.phase == "door" and state.pass_reward:
        lines.append(line(choices.passing_by(state.pass_reward)))
    return lines


def _draw(view: View, advice: Advice, width: int) -> list[Content]:
    """The mean's verdict, and the draws that make the mean where they fit."""
    reroll, verdict = advice.reroll, verdict_line(view)
    if verdict is None or view.in_later_week:
        return [verdict] if verdict else []
    room = width - verdict.cell_length - 1
    spark = wording.sparkline([*reroll.played, reroll.draw_value or 0][-room:])
    recent = line((spark[:-1], "$text-primary"), (spark[-1:], "$text-accent"))
    lines = [spread(verdict, recent, width)] if room >= FEWEST_DRAWS and reroll.played else verdict.wrap(width)
    return lines + (wrapped(reroll.withheld, "$text-warning", width) if reroll.withheld else [])


def _forecast(state: State, advice: Advice, width: int) -> list[Content]:
    forecast, warning = advice.forecast, wording.stall_warning(advice.forecast)
    if forecast.reach:
        lines = line(("Reach ", DIM), wording.reach_text(forecast.reach)).wrap(width)
        return lines + (wrapped(warning, "bold $text-warning", width) if warning else [])
    if forecast.low is None or forecast.high is None or state.between_weeks:
        return []
    return [line(("Likely score ", DIM), "–".join(dict.fromkeys(map(points, (forecast.low, forecast.high)))))]


def _warnings(advice: Advice, width: int, most: int) -> list[Content]:
    """Whole ones. Those that do not fit are counted."""
    texts = [f"Unsupported: {', '.join(advice.unsupported)}"] if advice.unsupported else []
    texts += [warning for warning in advice.cautions if (warning, "unsupported") not in advice.warning_topics]
    blocks = [wrapped(text, "$text-warning", width) for text in texts]
    fitting = max(
        count
        for count in range(len(blocks) + 1)
        if not count or sum(map(len, blocks[:count])) + (count < len(blocks)) <= most
    )
    rest = f"{wording.counted(len(blocks) - fitting, 'more warning' if fitting else 'warning')} in the details"
    return [text for block in blocks[:fitting] for text in block] + [line((rest, "bold $text-warning"))] * (
        fitting < len(blocks)
    )


def _extras(advice: Advice, width: int, height: int) -> list[Content]:
    """For a tall terminal, and for the details."""
    lines, forecast = list[Content](), advice.forecast
    if any(forecast.by_week) and not height:
        pays = f"As built, the board pays {wording.by_week(forecast.by_week)} by week"
        lines += wrapped(f"{pays}, and ends on {points(forecast.projected)}", DIM, width)
    most = (height - 28) // 2 if height else len(advice.heirlooms)
    return lines + item_lines.heirlooms(advice.heirlooms, width, most)


def outlook(view: View, width: int, height: int) -> list[Content]:
    """With no height it is for the details, which list the warnings themselves."""
    advice, state = view.advice, view.state
    if advice is None or state is None:
        return []
    lines = _counters(state, width) + [row for text in stakes(view) for row in text.wrap(width)]
    if view.hidden:
        return lines
    lines += _draw(view, advice, width) + _forecast(state, advice, width)
    if (check := advice.check) and check.compared:
        style = "$text-success" if check.matched == check.compared else "$text-warning"
        lines.append(line((f"{check.matched} of {check.compared} match the game", style)))
    lines += _warnings(advice, width, height - OTHER_ROWS - FEWEST_ROWS - len(lines)) if height else []
    return lines + (_extras(advice, width, height) if not 0 < height < TALL else [])


def _as_in_its_row(found: Why, option: Option) -> Why:
    """On the row's own tile, what the simulator has added to the map's estimate is one more part."""
    if option.copies > 1:
        return replace(found, title=f"{found.title}, 1 of {option.copies}")
    if option.tiles != (found.spot,) or None in (option.value, option.weekly_delta, found.value, found.weekly):
        return found
    weekly, value = (option.weekly_delta or 0) - (found.weekly or 0), (option.value or 0) - (found.value or 0)
    if abs(weekly) + abs(value) < 0.05:
        return found
    parts = *found.parts, Part("when played out", weekly, value)
    return replace(found, parts=parts, weekly=option.weekly_delta, value=option.value, pays=option.pays)


def why(view: View, width: int, height: int) -> list[Content]:
    found = view.why
    # A move that has nothing to do with a tile leaves the cursor wherever it was.
    is_idle = view.option and not (view.marks or view.explained_play() or view.pointing or view.shown_mistake)
    if found is None or view.state is None or is_idle:
        return []
    option = view.option if found.room is not None or found.changes is not None else None  # whose play it explains
    found = _as_in_its_row(found, option) if option and not view.hidden else found
    headed = found.weekly is not None and not (view.hidden or (option and option.is_withheld))
    heading = line(("/wk    pts" * headed, DIM))
    if len(found.title) + heading.cell_length < width:
        lines = [spread(rule(found.title, width - heading.cell_length - headed), heading, width)]
    else:
        lines = [*wrapped(found.title, "bold $text-primary", width), *[spread(line(), heading, width)] * headed]
    if found.refusal:
        lines += wrapped(f"Illegal: {found.refusal}", "$text-warning", width)
    lines += [Content(change) for change in found.changes or ()]
    if headed and found.weekly is not None and found.value is not None:
        rows = [
            (part.label, part.weekly, part.value, "") for part in found.parts if len(found.parts) > 1 or not part.own
        ]
        name = "total" if rows else "adds" if option else "pays"
        name += ", about" * bool(option and option.fidelity != "exact")
        rows = [(name, found.weekly, found.value, "bold"), *rows]
        for label, weekly, value, style in rows:
            figures = line((f"{signed(weekly, True):>6} {signed(value, True):>6}", style))
            lines.append(spread(line((label, style or DIM)), figures, width))
    if headed and any(found.pays) and not height:
        lines += wrapped(f"By week {wording.by_week(found.pays)}", DIM, width, 2)
    for text in found.lines:
        lines += wrapped(text, "", width, 3 if height else 99)
    room = f", room {found.room}" if found.room is not None else ""
    return lines + ([] if found.title_says_where else wrapped(f"{found.where}{room}", DIM, width))


def legend(view: View, width: int, _height: int) -> list[Content]:
    """What the letters on the board stand for. Only a tall terminal has room for it."""
    if view.state is None or view.catalog is None:
        return []
    tags = {building.tag for building in view.state.board.buildings}
    entries = sorted(
        {view.catalog[tag].glyph: view.catalog[tag] for tag in tags}.values(), key=lambda e: e.glyph.lower()
    )
    cells = [line((e.glyph, palette.letters(e)), (f" {e.label}", DIM)).truncate(21, pad=True) + " " for e in entries]
    columns = max(1, width // 22)
    return [rule("On the board", width), *(line(*cells[n : n + columns]) for n in range(0, len(cells), columns))]
