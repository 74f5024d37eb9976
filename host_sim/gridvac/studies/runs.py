"""Hands a plan's runs to workers, here or on a cluster, and puts what they finish in order."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, nullcontext, suppress
from importlib.util import find_spec

from gridvac.errors import AgentError, GridvacError, InputError, TargetError
from gridvac.studies import local
from gridvac.studies.plan import StudyPlan
from gridvac.studies.run_spec import Run, row_and_seed, specs_of, try_start
from gridvac.targets.limited_call import OutOfTimeError
from gridvac.targets.target import Target

__all__ = ["Run", "Runner"]

_SHAREABLE_TARGETS = ("host", "micropython")  # any other is one device


class Runner:
    """The constructor checks that each agent starts in each case, and that a cluster answers."""

    def __init__(
        self, plan: StudyPlan, target: Target, jobs: int | None, cluster: str | None
    ) -> None:
        if cluster is not None:
            check_cluster_is_possible(target, jobs)
        jobs = min(local.checked_jobs(jobs), plan.total_runs)
        specs = specs_of(plan, target)
        self._specs, self._plan = specs, plan
        self.input_files = {each.source.file for each in specs if each.source.file}
        for spec in specs:
            with suppress(AgentError) if plan.keep_going else nullcontext():
                self.input_files.update(try_start(spec, plan.seeds[0]))
        self._waiting: dict[int, Run | GridvacError] = {}  # finished, but not yet in turn
        self._held = ExitStack()
        if cluster is None:
            jobs = jobs if target.name in _SHAREABLE_TARGETS else 1
            self._finished = local.as_finished(specs, plan.seeds, jobs)
        else:
            from gridvac.studies.cluster import batches, bundle, connection

            packed = bundle.pack(specs, plan)
            scheduler = self._held.enter_context(connection.connect(cluster))
            self._finished = batches.as_finished(scheduler, packed, plan.total_runs)

    def close(self) -> None:
        self._held.close()

    def runs(self) -> Generator[Run, None, None]:
        """The finished runs, in the order of their numbers, however the workers share them."""
        turn = 0
        out_of_time: set[int] = set()  # rows
        with closing(self._finished):
            while True:
                try:
                    finished = next(self._finished, None)
                except TargetError:  # the workers failed, and not one run
                    yield from self.finished_early()
                    raise
                if finished is None:
                    return
                number, outcome = finished
                self._waiting[number] = outcome
                while turn in self._waiting:
                    due = self._waiting.pop(turn)
                    row, seed = row_and_seed(turn, self._specs, self._plan.seeds)
                    turn += 1
                    if row in out_of_time:  # whether or not its worker had heard of that
                        due = OutOfTimeError("not run, as it ran out of time on an earlier seed")
                    if isinstance(due, OutOfTimeError):
                        out_of_time.add(row)
                    if isinstance(due, Run):
                        yield due
                        continue
                    if isinstance(due, AgentError):
                        yield Run(row, seed, "failed", False, "", {}, error=str(due))
                    if not (isinstance(due, AgentError) and self._plan.keep_going):
                        raise due

    def finished_early(self) -> Iterator[Run]:
        """After an interruption: the runs that were waiting for a slower one."""
        outcomes = (self._waiting.pop(number) for number in sorted(self._waiting))
        return (outcome for outcome in outcomes if isinstance(outcome, Run))


def check_cluster_is_possible(target: Target, jobs: int | None) -> None:
    if jobs is not None:
        raise InputError("a cluster uses all its workers; give either jobs or cluster")
    if target.name not in _SHAREABLE_TARGETS:
        raise InputError(
            f"the target {target.name} is one device on this machine; "
            f"a cluster takes {' or '.join(_SHAREABLE_TARGETS)}"
        )
    if find_spec("distributed") is None:
        raise InputError("a cluster needs Dask; install gridvac[cluster]")
