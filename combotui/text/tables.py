"""What the commands' tables share. Text from a file is always passed as Text, never as markup."""

from rich import box
from rich.table import Table
from rich.text import Text


def table(*headers: str) -> Table:
    """A header that starts with > is a column of figures."""
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True, header_style="bold")
    for header in headers:
        figures = header.startswith(">")
        header = header.lstrip(">")
        made.add_column(
            header,
            justify="right" if figures else "left",
            no_wrap=figures,
            overflow="fold",
            min_width=min(len(header), 9),
        )
    return made


def add_row(to: Table, *cells: str, style: str = "") -> None:
    to.add_row(*map(Text, cells), style=style)
