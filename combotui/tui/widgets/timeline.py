"""The run as one line, and beneath it what was played at the step that is looked at."""

from textual.content import Content

from combotui.formats.review import ReviewedMove
from combotui.text import tables, wording
from combotui.text.wording import percent
from combotui.tui.view import View
from combotui.tui.widgets.lines import DIM, line


def _played(move: ReviewedMove) -> Content:
    lost = 100 * (move.chance_lost or 0)
    rating = "as advised" if move.as_advised else "unrated" if move.chance_lost is None else f"gave up {lost:.0f}"
    return line(
        (move.played, "bold"), (f" {rating}  ", f"bold {tables.GRADE_COLOURS[move.grade]}" if move.grade else DIM)
    )


def timeline(view: View, width: int, _height: int) -> list[Content]:
    """The chance of winning, once the run is reviewed. Until then, the score against the target."""
    if view.step is None:
        return []
    count, moves = len(view.frames), view.review.moves if view.review else ()
    chances = {move.step: move.chance for move in reversed(moves) if move.chance is not None}
    graded = {move.step: move for move in sorted(moves, key=lambda move: move.chance_lost or 0) if move.grade}
    cells, stage, shade, height = [], None, False, 0.0
    for column in range(width):
        first = column * count // width
        covered = range(first, max(first + 1, (column + 1) * count // width))
        goal = view.frames[first].summary.milestone
        shade ^= stage != (stage := (goal.index, goal.target))
        height = chances.get(first, height) if chances else goal.score / goal.target if goal.target > 0 else 0
        new, here = column == 0 or first != (column - 1) * count // width, view.step in covered
        worst = max((graded[s] for s in covered if s in graded and new), key=lambda m: m.chance_lost or 0, default=None)
        if worst and worst.grade:
            cells.append((worst.mark, f"bold #10141a on {tables.GRADE_COLOURS[worst.grade]}"))
        else:
            bar = "│" if here and new else wording.BARS[round(7 * min(1, max(0, height)))]
            cells.append((bar, "bold $text-accent" if here else "$text-success 70%" if shade else "$text-primary 70%"))
    chance = (
        line(("Chance ", DIM), f"{percent(chances[view.step])}  ") if view.step in chances and not view.hidden else None
    )
    played = [_played(move) for move in moves if move.step == view.step]
    return [line(*cells), line(chance, ("Played ", DIM) if played else None, *played)]
