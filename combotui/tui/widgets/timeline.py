"""The run as one line, and beneath it what was played at the step that is looked at."""

from textual.content import Content

from combotui.formats.review import ReviewedMove
from combotui.text import wording
from combotui.text.review_table import GRADE_COLOURS, heights
from combotui.tui.view import View
from combotui.tui.widgets.lines import DIM, line


def _played(move: ReviewedMove) -> Content:
    followed = move.as_advised and not move.grade
    rating = "as advised" if followed else "unrated" if move.chance is None else f"gave up {move.gave_up}"
    return line((move.played, "bold"), (f" {rating}  ", f"bold {GRADE_COLOURS[move.grade]}" if move.grade else DIM))


def timeline(view: View, width: int, _height: int) -> list[Content]:
    """The forecast, once the run is reviewed. Until then, the score against the target."""
    if view.step is None:
        return []
    count, moves = len(view.frames), view.review.moves if view.review else ()
    chances = heights(view.review)[0] if view.review else {}
    graded = {move.step: move for move in sorted(moves, key=lambda move: move.cost) if move.grade}
    cells, stage, shade, height = [], None, False, 0.0
    for column in range(width):
        first = column * count // width
        covered = range(first, max(first + 1, (column + 1) * count // width))
        goal = view.frames[first].summary.milestone
        shade ^= stage != (stage := (goal.index, goal.target))
        height = chances.get(first, height) if chances else goal.score / goal.target if goal.target > 0 else 0
        new, here = column == 0 or first != (column - 1) * count // width, view.step in covered
        worst = max((graded[s] for s in covered if s in graded and new), key=lambda m: m.cost, default=None)
        if worst and worst.grade:
            cells.append((worst.mark, f"bold #10141a on {GRADE_COLOURS[worst.grade]}"))
        else:
            bar = "│" if here and new else wording.BARS[round(7 * min(1, max(0, height)))]
            cells.append((bar, "bold $text-accent" if here else "$text-success 70%" if shade else "$text-primary 70%"))
    played = [_played(move) for move in moves if move.step == view.step]
    return [line(*cells), line(("Played ", DIM) if played else None, *played)]
