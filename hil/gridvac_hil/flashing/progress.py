"""Shows how far flashing has come, on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from gridvac.printing import say
from gridvac_hil.flashing.phases import FlashPhase, Progress

_PERCENT_A_LINE = 20


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A bar on a terminal, and plain lines anywhere else."""
    console = Console(stderr=True)
    if not console.is_interactive:
        yield _Lines().show
        return
    columns = (*bars.Progress.get_default_columns()[:-1], bars.TimeElapsedColumn())
    with bars.Progress(*columns, console=console, transient=True) as display:
        tasks: dict[FlashPhase, bars.TaskID] = {}

        def show(phase: FlashPhase, done: int, total: int) -> None:
            if phase not in tasks:
                for finished in tasks.values():
                    display.update(finished, completed=1, total=1)
                tasks[phase] = display.add_task(phase.doing.capitalize(), total=total or None)
            display.update(tasks[phase], completed=done)

        yield show


class _Lines:
    def __init__(self) -> None:
        self._last_line = ""

    def show(self, phase: FlashPhase, done: int, total: int) -> None:
        percent = 100 * done // total if total else 0
        percent -= percent % _PERCENT_A_LINE
        line = phase.doing.capitalize() + (f": {percent}%" if percent else "")
        if line != self._last_line:
            self._last_line = line
            say(line, file=sys.stderr)
