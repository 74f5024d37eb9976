"""Running means and intervals, in memory that does not grow with the runs."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

from scipy.special import stdtrit

from gridvac.studies.plan import StudyCase
from gridvac.studies.runs import Run


@dataclass(frozen=True)
class Row:
    """One agent in one case. Runs that hit the step limit are in the means as they ended."""

    agent: str
    case: str
    settings: dict[str, Any]
    runs: int
    step_limit_hits: int
    mean: dict[str, float]
    ci95: dict[str, float | None]  # half the interval's width; one run has none


class RowStatistics:
    def __init__(self, agent: str, case: StudyCase) -> None:
        self._agent, self._case = agent, case
        self.runs = self._step_limit_hits = 0
        self._sums: dict[str, float] = {}
        self._squared_deviations: dict[str, float] = {}

    def add(self, run: Run) -> None:
        """Welford's method, with the mean from a sum, which is exact for counts."""
        for name, value in run.measures.items():
            total = self._sums.get(name, 0)
            deviation = value - total / self.runs if self.runs else 0
            growth = deviation**2 * self.runs / (self.runs + 1)
            self._squared_deviations[name] = self._squared_deviations.get(name, 0) + growth
            self._sums[name] = total + value
        self.runs += 1
        self._step_limit_hits += run.hit_step_limit

    def row(self) -> Row:
        runs = self.runs
        # Student's t interval: its half width is t × sqrt(squared deviations / (n × (n − 1))).
        scale = float(stdtrit(runs - 1, 0.975)) / sqrt(runs * (runs - 1)) if runs > 1 else None
        return Row(
            self._agent,
            self._case.label,
            self._case.varied,
            runs,
            self._step_limit_hits,
            {name: total / runs for name, total in self._sums.items()},
            {name: scale and scale * sqrt(sum_) for name, sum_ in self._squared_deviations.items()},
        )
