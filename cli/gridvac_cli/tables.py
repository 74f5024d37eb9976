"""Prints the table of a study or of a class's grades."""

from collections.abc import Sequence

from rich import box
from rich.table import Table

from gridvac.traces.page import TextTable
from gridvac_cli.console import TextConsole

_UNLIMITED_COLUMNS = 10_000


def print_table(title: str, figures: TextTable, notes: Sequence[str]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for number, heading in enumerate(figures.headings):
        table.add_column(heading, justify="left" if number < figures.text_columns else "right")
    for cells in figures.rows:
        table.add_row(*cells)
    console = TextConsole()
    console.print(title, style="bold")
    # A narrow terminal may wrap a line, but no figure is cut short.
    TextConsole(width=_UNLIMITED_COLUMNS).print(table)
    console.print(*notes, sep="\n")
