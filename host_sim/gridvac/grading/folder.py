"""What grading writes: the gradebook, the ranking's page, and a page and a trace for each agent."""

import re
import shlex
from codecs import BOM_UTF8
from collections.abc import Iterable
from pathlib import Path

from gridvac.config.files import naming
from gridvac.config.outputs import OutputKind, check_folder, check_outputs, write_whole
from gridvac.grading.grades import NO_SANDBOX, Grades, figure, remark
from gridvac.grading.playback import play_back
from gridvac.grading.record import Marks
from gridvac.studies.folder import PAGE_KIND, csv_bytes, csv_cell
from gridvac.targets.agents import AgentSource
from gridvac.traces.page import templates
from gridvac.traces.trace_file import TRACE_KIND

_MAX_STEM_CHARACTERS = 50
_GRADEBOOK = OutputKind.starting("a gradebook", rb"agent,rank,runs,failed,[^\n]*,error\r?\n")


class GradesFolder:
    """The constructor checks that the files can be written, before any agent runs."""

    def __init__(self, path: Path, agents: Iterable[str], input_files: Iterable[Path]) -> None:
        self._path, self._stems = path, _file_stems(agents)
        check_folder(path)
        outputs = [(path / "grades.csv", _GRADEBOOK), (path / "index.html", PAGE_KIND)]
        for agent in self._stems:
            outputs += zip(self._page_and_trace(agent), (PAGE_KIND, TRACE_KIND), strict=True)
        check_outputs(outputs, input_files)

    def _page_and_trace(self, agent: str) -> tuple[Path, Path]:
        page = self._path / f"agents/{self._stems[agent]}.html"
        return page, page.with_suffix(".jsonl")

    def write(
        self, grades: Grades, marks: dict[str, Marks], sources: dict[str, AgentSource]
    ) -> None:
        pages = templates(Path(__file__).with_name("templates"))
        self._write_gradebook(grades)
        html = pages.get_template("index.html").render(
            grades=grades, table=grades.table(), stems=self._stems, no_sandbox=NO_SANDBOX
        )
        write_whole(self._path / "index.html", html.encode(errors="replace"))
        for row in grades.rows:
            page, trace = self._page_and_trace(row.agent)
            worst, film = marks[row.agent].worst, None
            if worst and worst.actions is not None:
                film = play_back(grades.scenario, sources[row.agent], worst, trace)
            else:
                with naming(trace):
                    trace.unlink(missing_ok=True)  # an earlier grading's would pass for this one's
            html = pages.get_template("agent.html").render(
                grades=grades, row=row, figure=figure, remark=remark(row), film=film,
                trace=trace.name, view=shlex.join(["gridvac", "view", trace.name]),
                baselines=[each for each in grades.rows if each.baseline and each is not row],
            )  # fmt: skip
            write_whole(page, html.encode(errors="replace"))

    def _write_gradebook(self, grades: Grades) -> None:
        headings = ["agent", "rank", "runs", "failed", *grades.measures, "within_noise_of", "error"]
        lines = []
        for row in grades.rows:
            if row.baseline:
                continue
            means = ["" if row.failed else row.mean[name] for name in grades.measures]
            texts = ["; ".join(row.within_noise_of), " ".join((row.error or "").split())]
            lines.append(map(csv_cell, [row.agent, row.rank, row.runs, row.failed, *means, *texts]))
        # With a byte-order mark, Excel reads the students' names as UTF-8.
        write_whole(self._path / "grades.csv", BOM_UTF8 + csv_bytes([headings, *lines]))


def _file_stems(agents: Iterable[str]) -> dict[str, str]:
    """Names that are safe in a link, and distinct even where letter case is ignored."""
    stems: dict[str, str] = {}
    taken: set[str] = set()
    for agent in agents:
        words = re.findall(r"\w+", agent.removesuffix(".py"))
        stem = plain = "-".join(words)[:_MAX_STEM_CHARACTERS] or "agent"
        number = 1
        while stem.casefold() in taken:
            number += 1
            stem = f"{plain}-{number}"
        taken.add(stem.casefold())
        stems[agent] = stem
    return stems
