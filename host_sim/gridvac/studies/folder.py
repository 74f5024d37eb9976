"""What a study writes: runs.csv as it goes, then summary.csv, the charts and report.html."""

import csv
from collections.abc import Iterable
from io import StringIO
from pathlib import Path
from typing import BinaryIO

from gridvac.config.files import naming
from gridvac.config.outputs import (
    OutputKind,
    check_folder,
    check_outputs,
    open_growing,
    write_whole,
)
from gridvac.studies.measures import MEASURES, OCCASIONAL_MEASURES
from gridvac.studies.plan import StudyPlan, shown
from gridvac.studies.result import Report, StudyResult
from gridvac.studies.runs import Run
from gridvac.targets.data_files import with_imports_and_data

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_TABLE = OutputKind.starting("a study's table", rb"agent,(board,)?case,")
_CHART = OutputKind.starting("a study's chart", rb"\x89PNG.*Matplotlib")
PAGE_KIND = OutputKind.starting("a page by gridvac", rb"<!doctype html>.* gridvac</title>")


class OutputFolder:
    """An earlier study's files stay as they are until this one has a run to write."""

    def __init__(self, path: Path, plan: StudyPlan, input_files: Iterable[Path]) -> None:
        self._path, self._pairs = path, plan.pairs
        self._keys = list(dict.fromkeys(key for case in plan.cases for key in case.varied))
        check_folder(path)
        self._kinds = {"runs.csv": _TABLE, "summary.csv": _TABLE, "report.html": PAGE_KIND}
        self._kinds |= {f"{chart.name}.png": _CHART for chart in plan.charts}
        outputs = [(path / name, kind) for name, kind in self._kinds.items()]
        check_outputs(outputs, with_imports_and_data(input_files))
        self._runs_file: BinaryIO | None = None
        self._measures: list[str] = []  # the columns, once the header is written
        self._has_errors = plan.keep_going
        self._before_header: list[Run] = []  # failed runs do not say which measures there are

    def add(self, run: Run) -> None:
        if run.error and not self._has_errors:
            return
        if run.error and not self._measures:
            self._before_header.append(run)
            return
        self._write_run(run)
        while self._before_header:
            self._write_run(self._before_header.pop(0))

    def _write_run(self, run: Run) -> None:
        agent, case = self._pairs[run.row]
        board = case.board.name if case.board else None
        if not self._measures:
            expected = {*run.measures, *(OCCASIONAL_MEASURES if board else ())}
            self._measures = [name for name in MEASURES if name in expected]
        cells = self._identity(agent, board, case.label, case.varied) | {
            "seed": run.seed,
            "ended": run.ended,
            "hit_step_limit": int(run.hit_step_limit),
            **{name: run.measures.get(name) for name in self._measures},
            **({"message": csv_cell(run.message or "")} if board else {}),
            "digest": run.digest,
            **({"error": csv_cell(run.error or "")} if self._has_errors else {}),
        }
        if not self._runs_file:
            self._runs_file = self._begin(csv_bytes([cells]))
        with naming(self._path / "runs.csv"):
            self._runs_file.write(csv_bytes([cells.values()]))
            self._runs_file.flush()

    def _begin(self, header: bytes) -> BinaryIO:
        runs_file = open_growing(self._path / "runs.csv", header)
        with naming(self._path):
            for name in self._kinds.keys() - {"runs.csv"}:  # they would pass for this study's
                (self._path / name).unlink(missing_ok=True)
        return runs_file

    def finish(self, result: StudyResult) -> None:
        if not (self._runs_file or self._before_header):
            return
        runs_file = self._runs_file or self._begin(b"")  # every run may have failed
        with naming(self._path / "runs.csv"):
            runs_file.close()
        self._write_summary(result)
        report = Report(result)
        for name, png in report.charts.items():
            write_whole(self._path / f"{name}.png", png)
        write_whole(self._path / "report.html", report.html(whole_page=True).encode())

    def _write_summary(self, result: StudyResult) -> None:
        lines = []
        for row in result.rows:
            cells = self._identity(row.agent, row.board, row.case, row.settings)
            cells |= {"runs": row.runs, "step_limit_hits": row.step_limit_hits}
            for name, mean in row.mean.items():
                cells |= {name: mean, f"{name}_ci95": row.ci95[name]}
            cells |= {"stopped_dirty": row.stopped_dirty, "failed": row.failed}
            lines.append(cells | ({"error": csv_cell(row.error)} if row.error else {}))
        fullest_first = sorted(lines, key=len, reverse=True)  # a failed row may have no means
        columns = dict.fromkeys(name for cells in fullest_first for name in cells)
        rows = ([cells.get(name) for name in columns] for cells in lines)
        write_whole(self._path / "summary.csv", csv_bytes([columns, *rows]))

    def _identity(
        self, agent: str, board: str | None, case: str, varied: dict[str, object]
    ) -> dict[str, object]:
        given: dict[str, object] = {
            "agent": agent,
            **({"board": board} if board else {}),
            "case": case,
        }
        given |= {key: varied.get(key, "") for key in self._keys}
        return {name: csv_cell(value) for name, value in given.items()}


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    csv.writer(text := StringIO()).writerows(rows)
    return text.getvalue().encode(errors="replace")


def csv_cell(value: object) -> object:
    """A value for a CSV file. Text that a spreadsheet would run as a formula is quoted."""
    if type(value) in (int, float):
        return value
    text = shown(value)
    return "'" + text if text.startswith(_FORMULA_STARTS) else text
