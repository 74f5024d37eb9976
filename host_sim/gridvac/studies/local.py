"""Carries out runs in processes on this machine."""

import os
import signal
import tempfile
import threading
import warnings
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, nullcontext
from numbers import Integral

from joblib import Parallel, cpu_count, delayed

from gridvac.children import end_with, lifeline
from gridvac.errors import InputError, TargetError
from gridvac.studies import ctrl_c
from gridvac.studies.run_spec import Finished, RunSpec, carry_out, row_and_seed
from gridvac.targets.host import HostTarget

MAX_JOBS = 256


def as_finished(specs: list[RunSpec], seeds: range, jobs: int) -> Generator[Finished, None, None]:
    places = (row_and_seed(number, specs, seeds) for number in range(len(specs) * len(seeds)))
    tasks = (
        delayed(carry_out)(number, specs[row], row, seed)
        for number, (row, seed) in enumerate(places)
    )
    # Workers are killed when a study is cut short, and MicroPython's files would stay behind.
    on_host = isinstance(specs[0].target, HostTarget)
    try:
        with (
            _quiet_when_cut_short(),
            nullcontext() if on_host else tempfile.TemporaryDirectory() as scratch,
        ):
            # No batches: a row's runs may take 10,000 times as long as the next row's.
            parallel = Parallel(
                jobs, "loky", "generator_unordered", batch_size=1,
                initializer=_start_worker, initargs=(scratch, lifeline()),
            )  # fmt: skip
            with ctrl_c.ignored(), _safe_path():
                finished = parallel(tasks)
            yield from finished
    except BrokenExecutor as error:
        raise TargetError(
            "a worker process died: an agent crashed it, or memory ran out; try with 1 job"
        ) from error


@contextmanager
def _safe_path() -> Iterator[None]:
    """Keep this folder off new workers' paths, where a user's random.py would hide Python's."""
    was_set = "PYTHONSAFEPATH" in os.environ
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    try:
        yield
    finally:
        if not was_set:
            del os.environ["PYTHONSAFEPATH"]


@contextmanager
def _quiet_when_cut_short() -> Iterator[None]:
    """Hide joblib's warning about dropped tasks, and its KeyError when it then looks one up."""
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


def checked_jobs(jobs: object) -> int:
    if jobs in (None, -1):
        return int(cpu_count())
    if not isinstance(jobs, Integral) or not 1 <= int(jobs) <= MAX_JOBS:
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {jobs!r}")
    return int(jobs)


def _start_worker(scratch_folder: str | None, parents_lifeline: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    end_with(parents_lifeline)
    tempfile.tempdir = scratch_folder
