"""A Dask task, which hands its batch to a child process.

Runs seed the global generators and change the folder, `sys.path` and `sys.modules`, so they cannot
share a process with Dask's threads. A child can also be stopped in mid-run, and can crash alone.
"""

import hashlib
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

import gridvac_fw
from gridvac.children import child_process

BATCH_S = 0.25  # how long a batch should take; a task costs Dask some milliseconds
_IDLE_S = 5  # a child that has been idle this long ends, as nothing says that a study is over
_POLL_S = 0.2

_idle: dict[tuple[str, int], tuple["_Child", threading.Timer]] = {}  # by study and thread


@cache
def release() -> str:
    """The version and a digest of the source, as installs from git share a version."""
    digest = hashlib.sha256()
    for package_folder in (Path(__file__).parents[2], Path(gridvac_fw.__path__[0])):
        for file in sorted(package_folder.rglob("*.py"), key=Path.as_posix):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('gridvac')} (source {digest.hexdigest()[:8]})"


def run_batch(study: str, bundle: bytes, batch: range) -> tuple[list[bytes], float] | str:
    """The pickled outcomes of the batch's first runs and their seconds, or else what failed."""
    from distributed import get_worker

    dask_worker: Any = get_worker()
    task = dask_worker.state.tasks[dask_worker.get_current_task()]
    key = study, threading.get_ident()
    child = _take_idle(key) or _Child(bundle, dask_worker.local_directory)
    child.send(batch)
    outcomes: list[bytes] = []
    crashes, crash_outcome = 0, b""  # the outcome to report if the child dies in this run
    while task.state != "cancelled":
        match child.receive():
            case "starting", if_it_crashes:
                crash_outcome = if_it_crashes
            case "finished", outcome:
                outcomes.append(outcome)
                crashes, crash_outcome = 0, b""
            case "batch_done", took_s:
                _leave_idle(key, child)
                return outcomes, took_s
            case "died", _:
                child.close()
                crashes += 1
                if crashes > 1 and crash_outcome:  # one crash may have had another cause
                    return [*outcomes, crash_outcome], BATCH_S
                if crashes > 1:
                    return f"the worker {dask_worker.address} cannot start a run; see its log"
                child = _Child(bundle, dask_worker.local_directory)
                child.send(batch[len(outcomes) :])
    child.close()
    return outcomes, BATCH_S


def _take_idle(key: tuple[str, int]) -> "_Child | None":
    child, timer = _idle.pop(key, (None, None))
    if timer:
        timer.cancel()
    return child


def _leave_idle(key: tuple[str, int], child: "_Child") -> None:
    def close() -> None:
        if unwanted := _take_idle(key):
            unwanted.close()

    timer = threading.Timer(_IDLE_S, close)
    timer.daemon = True
    _idle[key] = child, timer
    timer.start()


class _Child:
    """A process of child.py. multiprocessing refuses children to Dask's daemonic workers."""

    def __init__(self, bundle: bytes, worker_folder: str) -> None:
        folder = tempfile.mkdtemp(prefix="gridvac-", dir=worker_folder)
        self._stack = ExitStack()
        self._stack.callback(shutil.rmtree, folder, ignore_errors=True)
        command = [sys.executable, "-P", "-m", "gridvac.studies.cluster.child", folder]
        self._process = self._stack.enter_context(
            child_process(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._messages: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        self.send(bundle)

    def send(self, request: object) -> None:
        with suppress(OSError):  # `receive` tells of a death
            pickle.dump(request, self._requests)
            self._requests.flush()

    def receive(self) -> tuple[str, Any] | None:
        with suppress(Empty):
            return self._messages.get(timeout=_POLL_S)
        return None

    def close(self) -> None:
        self._stack.close()

    def _listen(self) -> None:
        with cast(IO[bytes], self._process.stdout) as pipe, suppress(Exception):
            while True:
                self._messages.put(pickle.load(pipe))
        self._messages.put(("died", None))
