"""A review as text: its verdict, a chart, the milestones, and the moves that are worth a second look."""

from itertools import groupby
from math import ceil

from rich.cells import set_cell_size
from rich.console import Group
from rich.table import Table
from rich.text import Text

from combotui.formats.phrases import NamedAction
from combotui.formats.review import Review, ReviewedMove
from combotui.text.tables import add_row, table
from combotui.text.wording import BARS, counted, points, signed

CHART_CELLS, CHART_ROWS = 62, 4
LEAST_LISTED = 0.1  # of a blunder
GRADE_COLOURS = {"inaccuracy": "#c9a21b", "mistake": "#e08a3c", "blunder": "#e5645c"}


def heights(found: Review) -> tuple[dict[int, float], tuple[str, str]]:
    """By step, the forecast before its move, from 0 to 1; and what those two ends stand for."""
    rated = [move for move in reversed(found.moves) if move.chance is not None]
    if not found.by_reach:
        return {move.step: move.chance or 0 for move in rated}, ("0%", "100%")
    reaches = {move.step: move.reach or 0 for move in rated}
    least, most = max(0, int(min(reaches.values())) - 1), max(1, ceil(max(reaches.values())))
    return {step: (reach - least) / (most - least) for step, reach in reaches.items()}, (str(least), str(most))


def _chart(found: Review) -> list[Text]:
    """The graded moves are marked beneath, and there is a gap between milestones."""
    rated = [move for move in found.moves if move.chance is not None]
    if not rated:
        return []
    each, per_column = max(1, min(3, CHART_CELLS // len(rated))), -(-len(rated) // CHART_CELLS)
    shares, (least, most) = heights(found)
    rows = [Text(label.rjust(4) + " ", "dim") for label in (most, *[""] * (CHART_ROWS - 2), least, "", "")]
    for name, group in groupby(rated, lambda move: move.milestone):
        moves = list(group)
        columns = [max(moves[n : n + per_column], key=lambda m: m.cost) for n in range(0, len(moves), per_column)]
        for move in columns:
            style = GRADE_COLOURS.get(move.grade or "", "#3b8eea")
            for row, text in enumerate(rows[:CHART_ROWS]):
                eighths = min(8, max(1, round(8 * CHART_ROWS * shares[move.step])) - 8 * (CHART_ROWS - 1 - row))
                text.append((BARS[eighths - 1] if eighths > 0 else " ") * each, f"not dim {style}")
            rows[-2].append(move.mark.center(each), f"not dim bold {style}")
        rows[-1].append(set_cell_size(name, each * len(columns)))
        for text in rows:
            text.append(" ")
    subject = "winning the run" if found.chance_of == "run" else "clearing each milestone"
    title = "Reach" if found.by_reach else f"The chance of {subject}"
    return [
        Text.assemble((f"{title} before each move", "bold"), ("  ? inaccuracy, ! mistake, X blunder", "dim")),
        *rows,
    ]


def _milestones(found: Review) -> Table:
    lost = ">Reach given up" if found.by_reach else ">Chance given up"
    stages = table("Milestone", ">Score", ">Target", ">Margin", lost, "Earned most")
    for stage in found.milestones:
        add_row(
            stages,
            stage.name,
            points(stage.score) + "…" * (not stage.finished),
            points(stage.target),
            signed(stage.margin) if stage.finished else "",
            f"{stage.reach_lost:.2f}" if found.by_reach else f"{100 * stage.chance_lost:.0f}",
            ", ".join(f"{earner.label} {points(earner.points)}" for earner in stage.earners),
        )
    return stages


def overview(found: Review) -> Group:
    notes = ["A simulated run, not the real game."] if found.simulated else []
    notes += [f"{counted(found.abandoned_steps, 'step')} taken back, and left out."] * bool(found.abandoned_steps)
    notes += [f"Skipped {reason}" for reason in found.skipped]
    opening = [Text(line, "" if number else "bold") for number, line in enumerate(found.verdict)]
    return Group(*opening, *(Text(note, "#c98a1b") for note in notes), "", *_chart(found), "", _milestones(found))


def notable(found: Review) -> tuple[list[ReviewedMove], str]:
    """The gaps, and the moves that were graded or went against the advice at a cost; and a word on the rest."""

    def has_cost(move: ReviewedMove) -> bool:
        return bool(move.lost) if move.chance is None else move.cost >= LEAST_LISTED

    moves = [move for move in found.moves if move.gap or move.grade or (has_cost(move) and not move.as_advised)]
    others = counted(len(found.moves) - len(moves), "other move")
    rest = sum(move.reach_lost or 0 for move in found.moves) - sum(move.reach_lost or 0 for move in moves)
    together = f" Together they gave up {rest:.2f} of reach." * (found.by_reach and rest >= 0.005)
    return moves, f"{others} followed the advice, did about as well, or could not be rated.{together}"


def with_place(named: NamedAction | None) -> str:
    return "" if named is None else named.text + f" ({named.directions})" * bool(named.directions)


def move_line(move: ReviewedMove) -> Text:
    start = f"{move.mark or ' '} Step {move.step + 1}, {move.milestone}: "
    if move.gap:
        return Text(f"{start}a gap, where {move.remark}", "dim")
    rating = f"gave up {f'{points(move.lost or 0)} pts' if move.chance is None else move.gave_up}"
    other, style = move.better or move.advised_as, f"bold {GRADE_COLOURS[move.grade]}" if move.grade else ""
    rest = f". {move.better_is if move.better else 'Advised'}: {with_place(other)}" if other else ""
    return Text.assemble((f"{start}{move.played} {rating}", style), (rest, "dim"))


def review_table(found: Review) -> Group:
    moves, rest = notable(found)
    return Group(overview(found), "", *map(move_line, moves), Text(rest, "dim"))
