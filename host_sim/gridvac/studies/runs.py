"""Carries out a plan's runs, in parallel where the target allows."""

import inspect
import pickle
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import chdir, closing, contextmanager, nullcontext, redirect_stdout, suppress
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path

from joblib import Parallel, cpu_count, delayed

from gridvac.agents import AgentSource
from gridvac.errors import GridvacError, InputError, TargetError
from gridvac.host import HostTarget
from gridvac.scenario import Scenario
from gridvac.simulation import Simulation
from gridvac.studies import ctrl_c
from gridvac.studies.measures import measures_of
from gridvac.studies.plan import Case, Plan
from gridvac.studies.snapshot import snapshot
from gridvac.targets import Target

MAX_JOBS = 256
_SHAREABLE_TARGETS = ("host", "micropython")  # any other is one device


@dataclass(frozen=True)
class Run:
    """All that a study keeps of a run, and only until it is counted."""

    row: int  # an index into Plan.pairs
    seed: int
    ended: str
    hit_step_limit: bool
    digest: str
    measures: dict[str, float]


@dataclass(frozen=True)
class _Recipe:
    """What a worker needs for any run of one row."""

    scenario: Scenario
    where: str
    source: AgentSource
    pickled_agent: bytes | None
    target: Target
    folder: Path  # workers are reused, and may have been started in another

    def fresh_source(self) -> AgentSource:
        if self.pickled_agent is None:
            return self.source
        return replace(self.source, given=pickle.loads(self.pickled_agent))

    def placed(self, error: GridvacError, seed: int) -> GridvacError:
        return type(error)(f"{self.where}seed {seed}: {error}")


class Runner:
    """Making one checks that every agent can start in every case."""

    def __init__(self, plan: Plan, target: Target, jobs: int | None) -> None:
        self._plan = plan
        self._jobs = min(_checked_jobs(jobs), plan.total_runs)
        if target.name not in _SHAREABLE_TARGETS:
            self._jobs = 1
        packed = {name: _packed(source, target) for name, source in plan.agents.items()}
        self._recipes = [
            _Recipe(case.scenario, _where(plan, case), *packed[name], target, Path.cwd())
            for name, case in plan.pairs
        ]
        self.input_files = {file for each in self._recipes for file in _try(each, plan.seeds[0])}
        self._waiting: dict[int, Run | GridvacError] = {}  # finished, but not yet in turn

    def runs(self) -> Generator[Run, None, None]:
        """In one order, whatever the jobs: every row for a seed, then the next seed.

        So a study that is cut short has compared its rows on the same rooms.
        """
        turn = 0
        with _quiet_when_cut_short(), closing(self._as_finished()) as finished:
            for number, outcome in finished:
                self._waiting[number] = outcome
                while turn in self._waiting:
                    due = self._waiting.pop(turn)
                    if isinstance(due, GridvacError):
                        raise due
                    turn += 1
                    yield due

    def finished_early(self) -> Iterator[Run]:
        """After an interruption: the runs that were waiting for a slower one."""
        return (run for _, run in sorted(self._waiting.items()) if isinstance(run, Run))

    def _as_finished(self) -> Generator[tuple[int, Run | GridvacError], None, None]:
        rows = range(len(self._recipes))
        tasks = (
            delayed(_run)(number, self._recipes[row], row, seed)
            for number, (seed, row) in enumerate((s, r) for s in self._plan.seeds for r in rows)
        )
        # Workers are killed when a study is cut short, and MicroPython's files would stay behind.
        on_host = isinstance(self._recipes[0].target, HostTarget)
        try:
            with nullcontext() if on_host else tempfile.TemporaryDirectory() as scratch:
                # No batches: a row's runs may take 10,000 times as long as the next row's.
                parallel = Parallel(
                    self._jobs, "loky", "generator_unordered", batch_size=1,
                    initializer=_start_worker, initargs=(scratch,),
                )  # fmt: skip
                with ctrl_c.ignored():
                    finished = parallel(tasks)
                yield from finished
        except BrokenExecutor as error:
            raise TargetError(
                "a worker process died: an agent crashed it, or memory ran out; try with 1 job"
            ) from error


@contextmanager
def _quiet_when_cut_short() -> Iterator[None]:
    """joblib warns of the tasks that it drops, and its thread may look one up afterwards."""
    report = threading.excepthook

    def report_others(failure: threading.ExceptHookArgs) -> None:
        in_joblib = failure.thread and failure.thread.name == "ExecutorManagerThread"
        if not (in_joblib and failure.exc_type is KeyError):
            report(failure)

    threading.excepthook = report_others
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*adjusting the input task iterator")
            yield
    finally:
        threading.excepthook = report


def _checked_jobs(jobs: object) -> int:
    if jobs in (None, -1):
        return int(cpu_count())
    if not isinstance(jobs, Integral) or not 1 <= int(jobs) <= MAX_JOBS:
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {jobs!r}")
    return int(jobs)


def _where(plan: Plan, case: Case) -> str:
    return f"{plan.case_heading} {case.label}, " if plan.case_heading else ""


def _packed(source: AgentSource, target: Target) -> tuple[AgentSource, bytes | None]:
    if source.given is None:
        return source, None
    if isinstance(target, HostTarget):
        return replace(source, given=None), snapshot(source.name, source.given)
    # Other targets load the class's file, which a worker could not tell from a copy.
    with suppress(OSError, TypeError):
        source = replace(source, given=None, file=Path(inspect.getfile(source.given)).absolute())
    return source, None


def _try(recipe: _Recipe, seed: int) -> list[Path]:
    """Start a row's first run, and take no step. Gives the files that it reads."""
    source = recipe.fresh_source()
    target: Target = HostTarget() if source.built_in else recipe.target
    try:
        simulation = Simulation(recipe.scenario, [source], seed)
        crew = [(source, simulation.briefings[0])]
        with redirect_stdout(sys.stderr), target.open(crew, recipe.scenario.settings, seed):
            return simulation.input_files()
    except GridvacError as error:
        raise recipe.placed(error, seed) from error.__cause__


def _run(number: int, recipe: _Recipe, row: int, seed: int) -> tuple[int, Run | GridvacError]:
    """An error is returned, so that the one reported is the first in order and not in time."""
    try:
        with chdir(recipe.folder), redirect_stdout(sys.stderr):  # a user's agent may print
            result = Simulation(recipe.scenario, [recipe.fresh_source()], seed).run(recipe.target)
    except GridvacError as error:
        return number, recipe.placed(error, seed)
    hit_limit = result.ended == "steps" and recipe.scenario.settings.run.until != "steps"
    return number, Run(row, seed, result.ended, hit_limit, result.digest, measures_of(result))


def _start_worker(scratch_folder: str | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    tempfile.tempdir = scratch_folder
