"""The review as a page, with a list of moves from which to jump to a board."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static

from combotui.formats.review import Review
from combotui.text.review_table import move_line, notable, overview
from combotui.tui.dialogs.dialog import Dialog
from combotui.tui.widgets.lines import DIM, line


class ReviewPage(Dialog[int]):
    """Gives the step of the move that is chosen."""

    AUTO_FOCUS = "#moves"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q,v", "dismiss", "Close"),
        Binding("pagedown", "turn(1)", priority=True),
        Binding("pageup", "turn(-1)", priority=True),
    ]

    def __init__(self, review: Review) -> None:
        super().__init__()
        self._moves, self._rest = notable(review)
        self._overview = VerticalScroll(Static(overview(review), markup=False), id="overview")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = Content("Review")
            box.border_subtitle = Content("enter goes to a move's board, page down scrolls, esc closes")
            yield self._overview
            yield OptionList(*map(move_line, self._moves), id="moves", compact=True)
            yield Static(line((self._rest, DIM)), markup=False)

    def action_turn(self, pages: int) -> None:
        self._overview.scroll_relative(y=pages * (self._overview.size.height - 1), animate=False)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._moves[event.option_index].step)
