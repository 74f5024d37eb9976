"""Records the runs of a pytest test, so that a failure can keep the same evidence as a case's."""

import inspect
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory
from typing import Any

from gridvac import api
from gridvac.config.files import user_path
from gridvac.config.scenario import load_scenario
from gridvac.errors import GridvacError
from gridvac.targets.agents import AgentSource
from gridvac.targets.find import find_target
from gridvac.targets.target import Target
from gridvac.traces.result import Result
from gridvac_hil.bench import evidence

_MAX_TRACES = 10  # a test may loop over thousands of seeds, and fails on the last that it ran


@dataclass(frozen=True)
class _TracedRun:
    trace: Path
    agents: list[AgentSource]
    target: Target


class RunRecorder:
    """Holds the traces and the serial log of one target, since the last call of `restart`."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._stack = ExitStack()
        self.restart()

    def restart(self) -> None:
        self.close()
        self._log = self._stack.enter_context(evidence.logged(self._target))
        self._scratch = Path(self._stack.enter_context(TemporaryDirectory(prefix="gridvac-")))
        self._runs: list[_TracedRun] = []
        self._run_count = 0

    def close(self) -> None:
        self._stack.close()

    def run(self, *arguments: Any, **keywords: Any) -> Result:
        """`gridvac.run` on the target."""
        __tracebackhide__ = True
        call = inspect.signature(api.run).bind(*arguments, **{"target": self._target} | keywords)
        call.apply_defaults()
        given = call.arguments
        self._run_count += 1
        name = evidence.TRACE if self._run_count == 1 else f"trace-{self._run_count}.jsonl"
        trace = self._scratch / name
        own_trace = given["trace"]
        if own_trace is None:
            given["trace"] = trace
        try:
            return api.run(**given)
        finally:
            with suppress(GridvacError, OSError):  # the run has raised the same, or never began
                scenario = load_scenario(given["scenario"], given["settings"])
                agents = api.find_agents(given["agent"], scenario)
                if own_trace is not None and (file := user_path(own_trace, "trace")).is_file():
                    copyfile(file, trace)
                self._add(_TracedRun(trace, agents, find_target(given["target"])))

    def _add(self, run: _TracedRun) -> None:
        self._runs.append(run)
        if len(self._runs) > _MAX_TRACES:
            self._runs.pop(0).trace.unlink(missing_ok=True)

    def keep(self, test_name: str, out: Path) -> list[str]:
        """Keeps the evidence under `out`, and returns the lines that name it."""
        kept = evidence.keep(test_name, None, [run.trace for run in self._runs], self._log, out)
        lines = []
        for run in self._runs:
            if path := kept.paths.get(run.trace.name):
                command = evidence.replay_command(path, run.agents, run.target)
                lines += [f"trace: {path}", f"replay: {command}"]
        if path := kept.paths.get(evidence.SERIAL_LOG):
            lines.append(f"serial log: {path}")
        return lines + ([f"note: {kept.note}"] if kept.note else [])
