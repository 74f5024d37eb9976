"""One run of a study: what a worker needs for it, and what comes back."""

import inspect
import pickle
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, chdir, redirect_stdout, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from uuid import uuid4

from gridvac.api import simulation_of
from gridvac.config.boards import Board
from gridvac.config.scenario import Scenario
from gridvac.errors import GridvacError
from gridvac.grid.simulation import Simulation
from gridvac.printing import warn
from gridvac.studies.measures import measures_of
from gridvac.studies.plan import StudyCase, StudyPlan
from gridvac.studies.snapshot import snapshot
from gridvac.targets.agents import AgentSource
from gridvac.targets.host import HostTarget
from gridvac.targets.limited_call import OutOfTimeError
from gridvac.targets.target import Target

# By row_id, a seed on which this process saw the agent run out of time. Later ones count as failed.
_out_of_time: dict[str, int] = {}


@dataclass(frozen=True)
class Run:
    """All that a study keeps of a run, and only until it is counted."""

    row: int  # an index into StudyPlan.pairs
    seed: int
    ended: str
    hit_step_limit: bool
    digest: str
    measures: dict[str, float]
    message: str | None = None  # why a board's firmware gave up
    error: str | None = None  # the agent's, in a run that has no measures


# A run's number and how it went. An error is returned, so that the one reported is the first in
# order and not in time.
Finished = tuple[int, Run | GridvacError]


@dataclass(frozen=True)
class RunSpec:
    """What a worker needs for any run of one row."""

    scenario: Scenario
    board: Board | None  # loaded, so a worker needs no file for it
    where: str  # names the case, at the start of an error
    source: AgentSource
    pickled_agent: bytes | None
    target: Target
    folder: Path  # workers are reused, and may have been started in another
    row_id: str = field(default_factory=lambda: uuid4().hex)  # and for another study

    def fresh_source(self) -> AgentSource:
        if self.pickled_agent is None:
            return self.source
        return replace(self.source, given=pickle.loads(self.pickled_agent))

    def with_context(self, error: GridvacError, seed: int) -> GridvacError:
        return type(error)(f"{self.where}seed {seed}: {error}")


def specs_of(plan: StudyPlan, target: Target) -> list[RunSpec]:
    """One for each row."""
    packed = {name: _packed(source, target) for name, source in plan.agents.items()}
    return [
        RunSpec(case.scenario, case.board, _where(plan, case), *packed[name], target, Path.cwd())
        for name, case in plan.pairs
    ]


def row_and_seed(number: int, specs: Sequence[RunSpec], seeds: range) -> tuple[int, int]:
    """The row and seed of the run with this number.

    All rows run for one seed before the next, so a study that is cut short has compared its rows
    on the same rooms.
    """
    return number % len(specs), seeds[number // len(specs)]


def try_start(spec: RunSpec, seed: int) -> list[Path]:
    """Start a row's first run, and take no step. Gives the files that it reads."""
    source = spec.fresh_source()
    target: Target = HostTarget() if source.built_in else spec.target
    try:
        simulation = simulation_of(spec.scenario, [source], seed, spec.board)
        if simulation.notice:  # a study's table has no place for it
            warn(spec.where + simulation.notice)
        started: AbstractContextManager[object]
        if isinstance(simulation, Simulation):
            started = target.open([(source, simulation.briefings[0])], spec.scenario.settings, seed)
        else:
            started = simulation.robot.switched_on(target, source)
        with redirect_stdout(sys.stderr), started:
            return simulation.input_files()
    except GridvacError as error:
        raise spec.with_context(error, seed) from error.__cause__


def carry_out(number: int, spec: RunSpec, row: int, seed: int) -> Finished:
    if _out_of_time.get(spec.row_id, seed) < seed:
        return number, OutOfTimeError("not run")
    try:
        with chdir(spec.folder), redirect_stdout(sys.stderr):  # a user's agent may print
            simulation = simulation_of(spec.scenario, [spec.fresh_source()], seed, spec.board)
            result = simulation.run(spec.target)
    except GridvacError as error:
        if isinstance(error, OutOfTimeError):
            _out_of_time[spec.row_id] = seed
        return number, spec.with_context(error, seed)
    is_meant_to = spec.board is None and spec.scenario.settings.run.until == "steps"
    hit_limit = result.ended == "steps" and not is_meant_to
    measures = measures_of(result)
    return number, Run(row, seed, result.ended, hit_limit, result.digest, measures, result.message)


def _where(plan: StudyPlan, case: StudyCase) -> str:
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
