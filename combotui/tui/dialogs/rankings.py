"""Two lists that open over the board: what earns most, and what can be drawn."""

from collections import Counter
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList, Static

from combotui.catalog.catalog import Catalog
from combotui.formats.state import State
from combotui.planner.analysis import Earning, PoolRow
from combotui.text.wording import percent, points, shares, signed
from combotui.tui.dialogs.dialog import Dialog
from combotui.tui.widgets.lines import DIM, line

NAME_CELLS, FIGURE_CELLS = 21, 8


def _row(name: str, *figures: str, style: str = "", remark: str = "") -> Content:
    cells = "".join(figure.rjust(FIGURE_CELLS) for figure in figures)
    return line(
        Content.styled(name, style or "bold").truncate(NAME_CELLS, pad=True),
        (cells, style),
        (f"  {remark}", style or "$text-accent"),
    )


class Ranking(Dialog[int]):
    """Gives the number of the row that is chosen."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,p,y", "dismiss", "Close")]

    def __init__(self, title: str, choosing: str, heading: Content, rows: list[Content], note: str) -> None:
        super().__init__()
        self._texts, self._heading, self._rows = (title, f"enter {choosing}, esc closes", note), heading, rows

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = map(Content, self._texts[:2])
            yield Static(self._heading, markup=False)
            yield OptionList(*self._rows, id="ranked", compact=True)
            yield Static(line((self._texts[2], DIM)), markup=False)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


def earners(found: tuple[Earning, ...], so_far: Counter[str]) -> Ranking:
    """What has earned points and pays no more comes last."""
    rows = []
    for one, share in zip(found, shares([one.weekly for one in found]), strict=True):
        supports = ", ".join(f"{label} {points(weekly)}" for label, weekly in one.supports)
        name = one.label + f" ×{one.buildings}" * (one.buildings > 1)
        rows.append(_row(name, signed(one.weekly), share, points(so_far[one.label]), remark=supports))
    paying, week = {one.label for one in found}, sum(one.weekly for one in found)
    rows += [_row(label, "", "", points(n)) for label, n in so_far.most_common() if n and label not in paying]
    rows.append(_row("In all", signed(week), "100%" * bool(found), points(so_far.total()), style=DIM))
    note = "A building counts all that it sets off. 'so far' shares out the points scored while combotui watched."
    heading = _row("", "/wk", "share", "so far", style=DIM, remark="would lose a week without")
    return Ranking("What earns most", "goes to the best one", heading, rows, note)


def pool(catalog: Catalog, state: State, cards: tuple[PoolRow, ...]) -> Ranking:
    offered = {catalog.key(offer.tag) for offer in state.offers}
    rows = [
        _row(
            card.label,
            percent(card.odds),
            *map(signed, (card.weekly, card.value, card.without_it)),
            remark="on offer" * (card.tag in offered),
        )
        for card in cards
    ]
    note = "The odds of being in a draw, one copy's best figures, and what a draw would gain a week without it."
    return Ranking(
        "The pool", "dismisses a card on offer", _row("", "odds", "/wk", "pts", "without", style=DIM), rows, note
    )
