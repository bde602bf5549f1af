"""Two lists that open over the board: what earns most, and what can be drawn."""

from collections import defaultdict
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList, Static

from combotui.catalog.catalog import Catalog
from combotui.formats.advice import Advice, Standing
from combotui.formats.state import Spot, State
from combotui.planner.analysis import PoolRow
from combotui.text.wording import percent, signed
from combotui.tui.dialogs.dialog import Dialog
from combotui.tui.widgets.lines import DIM, line

NAME_CELLS, FIGURE_CELLS = 24, 10


def _row(name: str, *figures: str, style: str = "", remark: str = "") -> Content:
    cells = "".join(figure.rjust(FIGURE_CELLS) for figure in figures)
    return line(
        Content.styled(name, style or "bold").truncate(NAME_CELLS, pad=True),
        (cells, style),
        (f"  {remark}", "$text-accent"),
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


def earners(catalog: Catalog, state: State, advice: Advice) -> tuple[Ranking, list[Spot | None]]:
    """With the tile of each row's best building."""
    standing, kinds = state.board.standing(), defaultdict[str, list[Standing]](list)
    for one in (one for one in advice.buildings if one.per_week and (one.x, one.y) in standing):
        kinds[catalog[standing[one.x, one.y].tag].label].append(one)
    found: list[tuple[float, Content, Spot | None]] = []
    for label, group in kinds.items():
        total, best = sum(one.per_week for one in group), max(group, key=lambda one: one.per_week)
        figures = str(len(group)), signed(total), signed(best.per_week), f"{total / (advice.week or 1):.0%}"
        found.append((total, _row(label, *figures), (best.x, best.y)))
    for held in advice.heirlooms:
        weekly = held.weekly_delta or 0
        figures = "1", "?" if held.weekly_delta is None else signed(weekly), "", f"{weekly / (advice.week or 1):.0%}"
        found.append((weekly, _row(held.label, *figures, remark=held.group or "item"), None))
    found.sort(key=lambda row: -row[0])
    note = "A building counts all that it sets off. An item counts what the buildings would lose without it."
    heading = _row("", "count", "/wk", "the best", "share", style=DIM)
    return Ranking("What earns most", "goes to the best one", heading, [row[1] for row in found], note), [
        row[2] for row in found
    ]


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
        "The pool", "dismisses a card on offer", _row("", "odds", "/wk", "pts", "dismissed", style=DIM), rows, note
    )
