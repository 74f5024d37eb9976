"""Keeps a cluster busy with a bounded window of tasks, each a batch of runs."""

import pickle
import time
from asyncio import CancelledError
from collections.abc import Callable, Generator
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

from distributed import KilledWorker

from gridvac.errors import TargetError
from gridvac.studies.cluster.connection import DaskScheduler
from gridvac.studies.cluster.worker import BATCH_S, release
from gridvac.studies.run_spec import Finished

_MAX_BATCH_RUNS = 500
_MAX_BATCH_GROWTH = 4  # from one batch to the next, as a few quick runs say little of the rest
_TASKS_PER_THREAD = 3  # above 2, Dask spreads tasks that share an input over all its workers
_CHECK_EVERY_S = 0.5


def as_finished(
    scheduler: DaskScheduler, bundle: bytes, total_runs: int
) -> Generator[Finished, None, None]:
    window = _Window(scheduler, bundle)
    unsent = range(total_runs)
    batch_runs = 1  # adapts, so that a batch takes about BATCH_S
    checked_s = -_CHECK_EVERY_S
    while unsent or window.batches:
        if time.monotonic() > checked_s + _CHECK_EVERY_S:
            width = _TASKS_PER_THREAD * scheduler.wait_for_threads()
            checked_s = time.monotonic()
        # Results wait in memory for the oldest batch, so none may start far ahead of it.
        oldest = min(batch.start for batch in (*window.batches.values(), unsent) if batch)
        horizon = oldest + width * _MAX_BATCH_RUNS
        while unsent and len(window.batches) < width and unsent.start < horizon:
            size = min(batch_runs, len(unsent) // width + 1)  # the last runs are shared out
            window.submit(unsent[:size])
            unsent = unsent[size:]
        batch, finished, took_s = window.next_done()
        yield from finished
        if finished:
            fitting_runs = int(len(finished) * BATCH_S / max(took_s, 1e-6))
            batch_runs = max(1, min(fitting_runs, _MAX_BATCH_GROWTH * batch_runs, _MAX_BATCH_RUNS))
        if left := batch[len(finished) :]:
            window.submit(left)


class _Window:
    """The batches that have been submitted and have not come back."""

    def __init__(self, scheduler: DaskScheduler, bundle: bytes) -> None:
        self.batches: dict[Any, range] = {}  # the runs' numbers, by future
        self._scheduler, self._task = scheduler, _portable_task()
        self._study, self._submitted = uuid4().hex, 0
        self._done: SimpleQueue[Any] = SimpleQueue()
        # A task's result goes to each worker once and, unlike scattered data, outlives them all.
        self._bundle = self._submit(bytes, bundle, key=f"gridvac-bundle-{self._study}")

    def submit(self, batch: range) -> None:
        self._submitted += 1
        future = self._submit(
            self._task, self._study, self._bundle, batch.start, batch.stop,
            key=(f"gridvac-runs-{self._study}", self._submitted), priority=-batch.start,
        )  # fmt: skip
        self.batches[future] = batch
        future.add_done_callback(self._done.put)

    def next_done(self) -> tuple[range, list[Finished], float]:
        """A batch, those of its runs that finished, and their seconds. Empty on a timeout."""
        with suppress(Empty):
            future = self._done.get(timeout=_CHECK_EVERY_S)
            return self.batches.pop(future), *self._result(future)
        return range(0), [], 0

    def _submit(self, *arguments: Any, **options: Any) -> Any:
        try:
            return self._scheduler.client.submit(*arguments, **options)
        except Exception as error:  # a closed client raises a bare Exception
            raise self._scheduler.lost() from error

    def _result(self, future: Any) -> tuple[list[Finished], float]:
        address = self._scheduler.address
        try:
            answer = future.result(timeout=self._scheduler.timeout_s)
        except TimeoutError:  # its worker went with the result
            return [], 0
        except KilledWorker as error:
            raise TargetError(
                f"{error.allowed_failures + 1} workers of {address} died on the same runs: "
                "an agent killed them, or memory ran out; see their logs"
            ) from error
        except (Exception, CancelledError) as error:
            if future.status != "error":
                raise self._scheduler.lost() from error
            raise TargetError(f"a task on {address} failed: {error!r}") from error
        if isinstance(answer, str):
            raise TargetError(answer)
        outcomes, took_s = answer
        return [pickle.loads(outcome) for outcome in outcomes], took_s


def _portable_task() -> Callable[..., object]:
    """An inner function is pickled by value, so it loads where gridvac is absent or different."""
    ours = release()

    def run_batch(study: str, bundle: bytes, start: int, stop: int) -> object:
        from distributed import get_worker

        try:
            from gridvac.studies.cluster import worker
        except ImportError as error:
            theirs = f"no gridvac that can join a cluster ({error})"
        else:
            if worker.release() == ours:
                return worker.run_batch(study, bundle, range(start, stop))
            theirs = f"gridvac {worker.release()}"
        return (
            f"the worker {get_worker().address} has {theirs}; "
            f"install gridvac {ours} there, as on this machine, and restart it"
        )

    return run_batch
