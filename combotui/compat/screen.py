"""The screen under its 0.1.0 names: `desk` for the view, and `engine` for the background threads."""

import functools
import inspect
from collections.abc import Callable
from operator import attrgetter
from typing import Any, TypeVar

from combotui.tui._screens import pages
from combotui.tui._widgets import board_cells, board_view, lines, options_table, panel, status_lines
from combotui.tui._widgets import headline as headline_rows
from combotui.tui._widgets import timeline as timeline_rows

Widget = TypeVar("Widget")
ROOMY, BOARD_CELLS = 40, 88


def _taking_desk(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **{"view" if key == "desk" else key: value for key, value in keywords.items()})

    signature = inspect.signature(function)
    parameters = [p.replace(name="desk") if p.name == "view" else p for p in signature.parameters.values()]
    call.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return call


def _built_with_desk(widget: type[Widget]) -> type[Widget]:
    """The live class itself, since a subclass would not find the app's widgets in a query."""
    widget.__init__ = _taking_desk(widget.__init__)  # type: ignore[method-assign]
    return widget


desk, engine = property(attrgetter("view")), property(attrgetter("threads"))

BoardView = _built_with_desk(board_view.BoardView)
Lines = _built_with_desk(lines.Lines)
OptionsPanel = _built_with_desk(options_table.OptionsPanel)

heat_scale = _taking_desk(board_cells.heat_scale)
details = _taking_desk(pages.details)
option_lines = _taking_desk(options_table.option_lines)
verdict_line = _taking_desk(panel.verdict_line)
outlook = _taking_desk(panel.outlook)
why = _taking_desk(panel.why)
legend = _taking_desk(panel.legend)
status = _taking_desk(status_lines.status)
headline = _taking_desk(headline_rows.headline)
banner = _taking_desk(status_lines.banner)
waiting = _taking_desk(status_lines.waiting)
timeline = _taking_desk(timeline_rows.timeline)
strip = _taking_desk(status_lines.strip)
hints = _taking_desk(status_lines.hints)
