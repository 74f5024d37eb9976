"""What `gridvac bench` prints: a row as each case ends, then the failures in full."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from time import monotonic
from typing import TextIO

from rich.cells import cell_len
from rich.text import Text

from gridvac.printing import printable
from gridvac_cli.console import TextConsole
from gridvac_hil.bench.outcome import CaseOutcome
from gridvac_hil.bench.plan import BenchPlan
from gridvac_hil.link.handshake import Identity

_STYLES = {"pass": "green", "fail": "bold red", "error": "bold red", "skip": "yellow"}
_TOTALS = {"pass": "passed", "fail": "failed", "error": "had no board", "skip": "skipped"}
_VERDICT_CELLS = 6
_MIN_NAME_CELLS = 26
_MAX_NAME_CELLS = 47  # with the widest set of columns, a row then has 100 cells


@dataclass(frozen=True)
class _Column:
    heading: str
    measure: str  # its key in CaseOutcome.measures
    layout: str = ".0f"


_GRID_COLUMNS = (
    _Column("steps", "steps"),
    _Column("score", "score", ".3f"),
    _Column("heap B", "agent_bytes"),
    _Column("think ms", "think_ms", ".1f"),
    _Column("retries", "retries"),
)
_ROBOT_COLUMNS = (
    _Column("cover", "head_coverage", ".3f"),
    _Column("stop ms", "stop_ms"),
    _Column("tick ms", "tick_ms", ".1f"),
    _Column("gap ms", "gap_ms", ".1f"),
    _Column("heap B", "heap_bytes"),
)


class BenchTable:
    """Rows are grouped under a heading that names their target, firmware and simulated board."""

    def __init__(self, file: TextIO, plan: BenchPlan, identities: Mapping[str, Identity]) -> None:
        self._console = TextConsole(file=file, soft_wrap=True)
        self._identities = identities
        longest = max(cell_len(case.name) for case in plan.cases)
        self._name_width = min(max(longest, _MIN_NAME_CELLS), _MAX_NAME_CELLS)
        self._started_s = monotonic()
        self._first: CaseOutcome | None = None  # of the present group
        self._title = ""

    def add(self, outcome: CaseOutcome) -> None:
        columns = _ROBOT_COLUMNS if outcome.board else _GRID_COLUMNS
        if not self._is_in_the_group(outcome):
            self._begin_group(outcome, columns)
        measures = outcome.measures
        figures = [
            format(measures[column.measure], column.layout) if column.measure in measures else "-"
            for column in columns
        ]
        verdict = (outcome.verdict.upper().ljust(_VERDICT_CELLS), _STYLES[outcome.verdict])
        row = self._row(outcome.case, str(outcome.seed), figures, columns)
        self._console.print(Text.assemble(verdict, row))

    def finish(self, outcomes: Sequence[CaseOutcome]) -> None:
        show = self._console.print
        for outcome in outcomes:
            if outcome.commands:
                name = printable(outcome.case)
                show(f"\n{name}, seed {outcome.seed}, on {outcome.target}:", style="bold")
                show(*(f"  {line}" for line in outcome.details()), sep="\n")
        reasons = {outcome.messages[0] for outcome in outcomes if outcome.verdict == "skip"}
        for reason in sorted(reasons):
            show(f"\nSkipped: {reason}.")
        counts = Counter[str](outcome.verdict for outcome in outcomes)
        totals = ", ".join(f"{counts[key]} {word}" for key, word in _TOTALS.items() if counts[key])
        show(f"\n{totals} in {monotonic() - self._started_s:.1f} s", style="bold")

    def _is_in_the_group(self, outcome: CaseOutcome) -> bool:
        first = self._first
        if first is None or (first.target, first.board) != (outcome.target, outcome.board):
            return False
        return outcome.firmware in (first.firmware, None)  # None if the case never ran

    def _begin_group(self, outcome: CaseOutcome, columns: Sequence[_Column]) -> None:
        if self._first:
            self._console.print()
        self._first = outcome
        title = f"{outcome.target}: {self._what_ran(outcome)}"
        if title != self._title:
            self._title = title
            self._console.print(title, style="bold")
        if outcome.board:
            self._console.print(f"simulating {printable(outcome.board)}", style="bold")
        headings = self._row("case", "seed", [column.heading for column in columns], columns)
        self._console.print(" " * _VERDICT_CELLS + headings, style="dim")

    def _what_ran(self, outcome: CaseOutcome) -> str:
        identity = self._identities.get(outcome.target)
        if outcome.target == "host":
            return "this process, which measures no heap or time"
        if identity is None:
            return "no answer"
        if outcome.firmware == identity.firmware:
            return str(identity)
        # An emulated target installs another build for a case that needs drivers or an agent.
        firmware = f"firmware {outcome.firmware}, " if outcome.firmware else ""
        return f"{firmware}MicroPython {identity.micropython} on {identity.machine}"

    def _row(self, name: str, seed: str, figures: Sequence[str], columns: Sequence[_Column]) -> str:
        name = printable(name)
        if cell_len(name) > self._name_width:  # the figures go below it, and so stay in line
            name += "\n" + " " * (_VERDICT_CELLS + self._name_width)
        else:
            name += " " * (self._name_width - cell_len(name))
        cells = (x.rjust(len(column.heading)) for x, column in zip(figures, columns, strict=True))
        return "  ".join([name, seed.rjust(len("seed")), *cells])
