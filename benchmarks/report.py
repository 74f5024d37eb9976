"""The table that every benchmark prints."""

from rich import box
from rich.console import Console
from rich.table import Table


class Report:
    def __init__(self) -> None:
        self._table = Table("Case", "Target", "Baseline", "Measured", "Met", box=box.MARKDOWN)
        self._missed = 0

    def add(self, case: str, target: str, baseline: str, measured: str, met: bool) -> None:
        self._table.add_row(case, target, baseline, measured, "yes" if met else "NO")
        self._missed += not met

    def finish(self) -> int:
        """Print the table. The exit status is 1 when a target was missed."""
        Console(width=160, markup=False, highlight=False).print(self._table)
        return 1 if self._missed else 0
