"""The side panel: each option, the reroll verdict, the outlook, and the tile under the cursor explained."""

from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message

from combotui import wording
from combotui.formats.advice import Advice, Option
from combotui.formats.state import State
from combotui.tui import palette
from combotui.tui._view import View
from combotui.tui._widgets import item_lines
from combotui.tui._widgets.lines import DIM, Lines, line, rule, spread, wrapped
from combotui.wording import percent, points, signed

_FIDELITY = {"exact": ("=", "$text-success"), "approximate": ("≈", "$text-warning"), "unknown": ("?", "$text-error")}
# Screen lines that the options leave to everything else.
_RESERVED, _RESERVED_IN_SHOP = 15, 8
ROOMY, _TALL = 40, 36


def _title(view: View, advice: Advice, index: int, width: int, alone: bool) -> Content:
    option, selected = advice.options[index], index == view.selected
    name = line(
        ("▌", "$text-accent") if selected else " ",
        (f"{index + 1} ", "bold $text-primary"),
        (option.label, "bold $text-accent" if selected else "bold"),
        f" ×{option.copies}" if option.copies > 1 else None,
        (" blueprint" + f" ×{option.uses}" * (option.uses != 1), DIM) if option.uses is not None else None,
        (" blueprint", DIM) if option.group == "blueprint" else None,
    )
    price = (
        None
        if option.price is None
        else line((f" {points(option.price)} gold", "" if option.available else "$text-warning"))
    )
    if view.hidden:
        return spread(name, line(price), width)
    if alone and option.price is not None and option.weekly_delta is not None:
        income = line(
            (f" {signed(option.weekly_delta)}", "$text-success" if option.weekly_delta else DIM), ("/wk", DIM)
        )
        price = line(income, (f"{points(option.price):>3}g", "" if option.available else "$text-warning"))
    standing = (
        ("★", "bold $text-accent") if index == advice.advised
        else ("close", DIM) if option.too_close
        else (signed(-option.gap), DIM) if option.gap and option.price is None
        else None
    )  # fmt: skip
    chance = f" {percent(option.chance):>4}" if option.chance is not None else None
    return spread(name, line(standing, chance, price if option.price else None), width)


def _figures(option: Option, width: int, extra: Content | None = None) -> Content:
    if option.value is None:
        return line((f"   {option.why_no_tile}", "$text-warning"))
    symbol, colour = _FIDELITY[option.fidelity]
    income = line(
        "   ", (signed(option.weekly_delta or 0), "$text-success" if option.weekly_delta else DIM), ("/wk", DIM)
    )
    once = line(f" {signed(option.one_off)}", (" once", DIM)) if option.one_off else None
    mark = f"{option.fidelity} " if width >= ROOMY else f"{symbol} "
    return spread(
        line(income, once, extra and "  " + extra), line((mark, colour), (points(option.value), "bold")), width
    )


def option_lines(view: View, advice: Advice, index: int, width: int, detail: int) -> list[Content]:
    """From the title alone at detail 0, to everything at 3."""
    option = advice.options[index]
    if advice.source(index)[0] == "buy" and advice.planner != "greedy" and option.worth != option.value:
        option = option.model_copy(update={"value": option.worth, "fidelity": "approximate"})  # what it is ranked by
    lines = [_title(view, advice, index, width, detail == 0)]
    extras = [(f"gives {', '.join(option.yields)}", "$text-primary")] if option.yields else []
    extras += [(note, "$text-warning") for note in option.notes]
    extras = (
        extras
        if option.available or not option.group
        else extras[bool(option.yields) :] + extras[: bool(option.yields)]
    )
    if detail >= 1 and not view.hidden:
        lines.append(_figures(option, width))
        if option.pool_delta and detail >= 2:
            lines.append(
                line(
                    "   ",
                    (signed(option.pool_delta), "$text-success" if option.pool_delta > 0 else ""),
                    ("/wk on each new card", DIM),
                )
            )
    if detail >= 2 and option.where and not view.hidden:
        where = option.location.short if option.location and width < ROOMY else option.where
        place, room = (
            line("   ", (where, DIM)),
            line(("room ", DIM), str(option.room)) if option.room is not None else Content(),
        )
        # The place is of no use cut short, so the room moves up a line if it is in the way and fits there.
        if place.cell_length + room.cell_length >= width and not option.one_off and option.value is not None:
            lines[-1], room = _figures(option, width, room), Content()
        lines.append(spread(place, room, width))
    for text, style in extras[: 9 if detail >= 3 else min(1, detail - (option.price is not None and detail == 1))]:
        lines += [line("   ", part) for part in wrapped(text, style, width - 3, 3 if detail >= 3 else 1)]
    return lines


def _headings(advice: Advice, phase: str, width: int) -> dict[int, list[Content]]:
    """By the option that each stands above. Cards and blueprints alone need none."""
    headings = {len(advice.offers): [" " + rule(phase.title(), width - 1)]} if advice.shop else {}
    if advice.consumables or (advice.shop and advice.blueprints):
        headings[len(advice.offers) + len(advice.shop)] = [" " + rule("In hand", width - 1)]
    return headings


class OptionsPanel(Lines):
    @dataclass
    class Picked(Message):
        index: int

    def __init__(self, view: View) -> None:
        super().__init__(view, self._options, "options")
        self._owners: list[int] = []

    def _options(self, view: View, width: int, height: int) -> list[Content]:
        """As much of each option as fits. The selected one keeps its detail longest."""
        advice = view.advice
        if advice is None:
            return []
        # A shop has no draw to judge, which leaves its lines to the stock.
        budget = max(6, height - (_RESERVED_IN_SHOP if advice.shop else _RESERVED))
        headings = _headings(advice, view.state.phase if view.state else "", width)
        rows: list[tuple[int, Content]] = []
        for chosen, others in (3, 3), (3, 2), (2, 2), (2, 1), (2, 0):
            details = [chosen if index == view.selected else others for index in range(len(advice.options))]
            rows = [
                (i, text)
                for i, detail in enumerate(details)
                for text in (*headings.get(i, ()), *option_lines(view, advice, i, width, detail))
            ]
            if len(rows) <= budget:
                break
        end = max(budget, max((n + 1 for n, (index, _) in enumerate(rows) if index == view.selected), default=0))
        self._owners = [index for index, _ in rows[end - budget : end]]
        return [text for _, text in rows[end - budget : end]]

    def on_click(self, event: events.Click) -> None:
        if 0 <= event.y < len(self._owners):
            self.post_message(self.Picked(self._owners[event.y]))


def verdict_line(view: View) -> Content | None:
    if view.advice is None or (reroll := view.advice.reroll).draw_value is None:
        return None
    if view.in_later_week:
        return line(("That week's draw is unknown", DIM))
    word = view.advice.draw_verdict
    verdict = f"{word} ", {"Keep": "bold $text-success", "Draw": "bold"}.get(word, "bold $text-warning")
    versus = " first draw" if reroll.draw_mean is None else f" vs mean {points(reroll.draw_mean)}"
    return line(verdict, (points(reroll.draw_value), "bold"), (versus, DIM))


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


def _pace(advice: Advice) -> list[Content]:
    if (pace := advice.forecast.pace) is None:
        return []
    return [line(("Next needs ", DIM), points(pace.needed), ("/wk, has ", DIM), points(pace.expected))]


def outlook(view: View, width: int, height: int) -> list[Content]:
    advice, state = view.advice, view.state
    if advice is None or state is None:
        return []
    reroll, forecast = advice.reroll, advice.forecast
    lines = _counters(state, width)
    if view.hidden:
        return lines
    earning = item_lines.heirlooms(
        advice.heirlooms, width, max(1, (height - 20) // 3) if height else len(advice.heirlooms)
    )
    if height and height < _TALL and not state.shopping and view.option and view.option.group:
        earning = []  # the item's before and after need the lines
    if state.shopping:
        return lines + _pace(advice) + earning + (_warnings(advice, width, 2) if height else [])
    verdict = verdict_line(view)
    if verdict and view.in_later_week:
        lines.append(verdict)
    elif verdict:
        spark = wording.sparkline(reroll.played[-max(1, width - verdict.cell_length - 1) :])
        lines.append(spread(verdict, line((spark, "$text-primary")), width))
        if reroll.threshold:
            lines.append(line((f"Poor is under {points(reroll.threshold)}", DIM)))
        if reroll.odds_better is not None:
            lines.append(
                line((f"Redraw: {percent(reroll.odds_better)} better, by {points(reroll.gain_if_better or 0)}", DIM))
            )
        lines += wrapped(reroll.withheld, "$text-warning", width, 2) if reroll.withheld else []
    if removal := advice.removal:
        lines.append(
            line(
                ("Remove ", "bold $text-primary"),
                f"{removal.label} {signed(removal.value)}",
                (f" {removal.directions}", DIM),
            )
        )
    if forecast.low is not None and forecast.high is not None:
        week = f" wk {forecast.clear_week}" if forecast.clear_week else ""
        lines.append(
            line(("Ends ", DIM), f"{points(forecast.low)}–{points(forecast.high)}", (week and ", clears", DIM), week)
        )
    lines += _pace(advice)
    if any(forecast.by_week):
        lines.append(line(("Board ", DIM), wording.by_week(forecast.by_week)))
    if (check := advice.check) and check.compared:
        style = "$text-success" if check.matched == check.compared else "$text-warning"
        lines.append(line((f"{check.matched} of {check.compared} match the game", style)))
    # The details list the warnings whole.
    return lines + (_warnings(advice, width, 2 if height < _TALL else 6) if height else []) + earning


def _warnings(advice: Advice, width: int, most: int) -> list[Content]:
    lines = (
        wrapped(f"Unsupported: {', '.join(advice.unsupported)}", "$text-warning", width) if advice.unsupported else []
    )
    others = "; ".join(
        warning.removesuffix(".")
        for warning in advice.cautions
        if (warning, "unsupported") not in advice.warning_topics
    )
    return lines + (wrapped(others, "$text-warning", width, most) if others else [])


def why(view: View, width: int, height: int) -> list[Content]:
    found = view.why
    if found is None or view.state is None:
        return []
    lines = [rule(found.title, width)]
    if found.refusal:
        lines += wrapped(f"Illegal: {found.refusal}", "$text-warning", width)
    lines += [Content(change) for change in found.changes or ()]
    if found.weekly is not None and found.value is not None and not view.hidden:
        rows = [
            (part.label, part.weekly, part.value, "") for part in found.parts if len(found.parts) > 1 or not part.own
        ]
        rows = [
            (
                "total" if rows else "adds" if found.room is not None or found.changes is not None else "pays",
                found.weekly,
                found.value,
                "bold",
            ),
            *rows,
        ]
        for label, weekly, value, style in rows:
            figures = line((signed(weekly), style), ("/wk", DIM), (f" {signed(value):>6}", style))
            lines.append(spread(line((label, style or DIM)), figures, width))
    if any(found.pays) and not view.hidden:
        lines += wrapped(f"By week {wording.by_week(found.pays)}", DIM, width, 2)
    for text in found.lines:
        lines += wrapped(text, "", width, 3)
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
