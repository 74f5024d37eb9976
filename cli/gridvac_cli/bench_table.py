"""What `gridvac bench` prints: a row as each case ends, then the failures in full."""

from collections import Counter
from collections.abc import Mapping, Sequence
from time import monotonic
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from gridvac_hil.bench.outcome import CaseOutcome
from gridvac_hil.bench.plan import BenchPlan
from gridvac_hil.link.handshake import Identity
from gridvac_hil.link.lockstep import printable

_STYLES = {"pass": "green", "fail": "bold red", "error": "bold red", "skip": "yellow"}
_TOTALS = {"pass": "passed", "fail": "failed", "error": "had no board", "skip": "skipped"}
_HEADINGS = ("seed", "steps", "score", "heap B", "think ms", "retries")
_MIN_NAME_CELLS = 26


class BenchTable:
    def __init__(self, file: TextIO, plan: BenchPlan, identities: Mapping[str, Identity]) -> None:
        self._console = Console(
            file=file, highlight=False, markup=False, emoji=False, soft_wrap=True
        )
        self._identities = identities
        self._name_width = max(_MIN_NAME_CELLS, *(cell_len(case.name) for case in plan.cases))
        self._started_s = monotonic()
        self._target = ""

    def add(self, outcome: CaseOutcome) -> None:
        if outcome.target != self._target:
            self._begin(outcome.target)
        result = outcome.result or {}
        think_us = result.get("think_us_max")
        figures = (
            outcome.seed,
            result.get("steps", "-"),
            f"{result['score']:.3f}" if result else "-",
            result.get("agent_bytes", "-"),
            "-" if think_us is None else f"{think_us / 1000:.1f}",
            result.get("link", {}).get("retries", "-"),
        )
        verdict = (f"{outcome.verdict.upper():<6}", _STYLES[outcome.verdict])
        self._console.print(Text.assemble(verdict, self._cells(outcome.case, figures)))

    def finish(self, outcomes: Sequence[CaseOutcome]) -> None:
        print = self._console.print
        for outcome in outcomes:
            if outcome.commands:
                name = printable(outcome.case.encode())
                print(f"\n{name}, seed {outcome.seed}, on {outcome.target}:", style="bold")
                print(*(f"  {line}" for line in outcome.details()), sep="\n")
        reasons = {outcome.messages[0] for outcome in outcomes if outcome.verdict == "skip"}
        for reason in sorted(reasons):
            print(f"\nSkipped: {reason}.")
        counts = Counter[str](outcome.verdict for outcome in outcomes)
        totals = ", ".join(f"{counts[key]} {word}" for key, word in _TOTALS.items() if counts[key])
        print(f"\n{totals} in {monotonic() - self._started_s:.1f} s", style="bold")

    def _begin(self, target: str) -> None:
        if self._target:
            self._console.print()
        self._target = target
        what = "this process, which measures no heap or time" if target == "host" else "no answer"
        self._console.print(f"{target}: {self._identities.get(target, what)}", style="bold")
        self._console.print(" " * 6 + self._cells("case", _HEADINGS), style="dim")

    def _cells(self, name: str, figures: Sequence[object]) -> str:
        cells = (f"{x:>{len(heading)}}" for x, heading in zip(figures, _HEADINGS, strict=True))
        name = printable(name.encode())
        return "  ".join([name + " " * (self._name_width - cell_len(name)), *cells])
