"""The process in which one agent does all its runs. It guards against accidents, not attacks."""

import faulthandler
import io
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from gridvac.config.settings import Settings
from gridvac.errors import GridvacError
from gridvac.grading.record import Attempt, Exam
from gridvac.grid.simulation import Simulation
from gridvac.studies.measures import measures_of
from gridvac.studies.run_spec import RunSpec
from gridvac.targets.agents import UnsuitableError
from gridvac.targets.host import HostTarget
from gridvac.targets.limited_call import OutOfTimeError
from gridvac.targets.target import BriefedAgents, TargetSession
from gridvac.targets.think_limit import quoted_line, start_limit_s
from gridvac_fw.agent import Percept

_OUTPUT_BYTES = 1_000_000  # for a run, and on top of that:
_OUTPUT_BYTES_A_STEP = 1000  # so that a forgotten print() is no flood
_HEARTBEAT_S = 0.5
_SAMPLE_S = 0.05
_MAX_ERROR_CHARACTERS = 1000

Tell = Callable[[str, object], None]


class OutputFloodError(Exception):
    pass


class _Drain(io.RawIOBase):
    """Discards what an agent prints, up to its allowance."""

    def __init__(self, actions: bytearray) -> None:
        self._actions, self._bytes = actions, 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._bytes += len(data)
        if self._bytes > _OUTPUT_BYTES + _OUTPUT_BYTES_A_STEP * len(self._actions):
            raise OutputFloodError("it printed more than 1 MB in one run")
        return len(data)


class _RecordingHost(HostTarget):
    """Keeps a run's actions, and tells the parent how long to wait for the next sign of life."""

    def __init__(self, tell: Tell) -> None:
        self.actions, self.has_started, self._tell = bytearray(), False, tell

    @contextmanager
    def open(
        self, briefed: BriefedAgents, settings: Settings, seed: int
    ) -> Iterator[TargetSession]:
        think_s, told_s = settings.run.think_s, 0.0

        def act(percept: Percept) -> int:
            nonlocal told_s
            if time.monotonic() > told_s + _HEARTBEAT_S:
                self._tell("allow", think_s)
                told_s = time.monotonic()
            self.actions.append(action := session.agents[0](percept))
            return action

        self._tell("allow", think_s and start_limit_s(think_s))
        with super().open(briefed, settings, seed) as session:
            self.has_started = True
            yield replace(session, agents=[act])


class _LineSampler(threading.Thread):
    """Keeps the agent's latest line, as Python can make no traceback once memory is full."""

    def __init__(self, file: str) -> None:
        super().__init__(daemon=True)
        self._file, self._watched, self._line = file, threading.get_ident(), 0

    def run(self) -> None:
        while True:
            with suppress(MemoryError):
                time.sleep(_SAMPLE_S)
                stack = traceback.walk_stack(sys._current_frames()[self._watched])
                own = [line for frame, line in stack if frame.f_code.co_filename == self._file]
                self._line = (own and own[0]) or self._line

    def quoted(self) -> str:
        return quoted_line(self._file, self._line) if self._line else ""


def main(scratch: Path) -> None:
    # Agents must not read or print into the pipes.
    pipe_in, pipe_out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)

    def tell(kind: str, value: object) -> None:
        pickle.dump((kind, value), pipe_out)
        pipe_out.flush()

    exam: Exam = pickle.load(pipe_in)
    threading.Thread(target=_end_with_parent, args=(pipe_in, os._exit), daemon=True).start()
    bundle = pickle.loads(exam.work) if isinstance(exam.work, bytes) else None
    spec = bundle.unpack(scratch / "files")[0] if bundle else exam.work
    assert isinstance(spec, RunSpec)
    sys.dont_write_bytecode = True  # into the students' folders
    _leave_last_words((scratch / "stack").open("w"))
    tell("file", str(spec.source.file))
    sampler = _LineSampler(str(spec.source.file))
    sampler.start()
    for seed in exam.seeds:
        attempt = _attempt(spec, seed, exam.memory_mb, tell, sampler)
        if bundle and attempt.error:
            error = bundle.with_users_paths(attempt.error, scratch / "files")
            attempt = replace(attempt, error=error)
        tell("attempt", attempt)


def _attempt(
    spec: RunSpec, seed: int, memory_mb: int, tell: Tell, sampler: _LineSampler
) -> Attempt:
    source, target = spec.source, _RecordingHost(tell)
    drain: Any = _Drain(target.actions)
    sys.stdout = sys.stderr = io.TextIOWrapper(drain, "utf-8", "replace", write_through=True)
    try:
        simulation = Simulation(spec.scenario, [source], seed)
        with chdir(source.file.parent if source.file else "."), _memory_limit(memory_mb):
            result = simulation.run(target)
    except BaseException as error:  # an agent may raise KeyboardInterrupt
        causes = list(_causes(error))
        is_memory = any(isinstance(each, MemoryError) for each in causes)
        if is_memory:
            line = _line(causes, spec) or sampler.quoted()
            message = f"MemoryError: it needs more than {memory_mb:,} MB{line}"
        elif isinstance(error, GridvacError):
            message = str(error)
        else:
            message = f"{type(error).__name__}: {error}" + _line(causes, spec)
        return Attempt(
            seed,
            bytes(target.actions) if target.has_started else None,
            error=_shortened(message),
            is_last=is_memory
            or any(isinstance(each, OutOfTimeError | OutputFloodError) for each in causes),
            is_unsuitable=isinstance(error, UnsuitableError),
        )
    return Attempt(seed, bytes(target.actions), measures_of(result))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__context__


def _line(causes: list[BaseException], spec: RunSpec) -> str:
    for error in reversed(causes):
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            if frame.f_code.co_filename == str(spec.source.file):
                return quoted_line(frame.f_code.co_filename, line)
    return ""


def _shortened(message: str) -> str:
    """The end is kept, as it has the agent's line."""
    half = _MAX_ERROR_CHARACTERS // 2
    return message if len(message) <= 2 * half else f"{message[:half]} … {message[-half:]}"


@contextmanager
def _memory_limit(memory_mb: int) -> Iterator[None]:
    """It is lifted afterwards, which leaves room to describe the failure. Only Linux has one."""
    if sys.platform != "linux":
        yield
        return
    import resource

    before = resource.getrlimit(resource.RLIMIT_DATA)
    with suppress(ValueError):  # the system's own limit is lower
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def _leave_last_words(file: IO[str]) -> None:
    """Have the stack written down if the process crashes, exits, or is found to be stuck."""
    faulthandler.enable(file)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGTERM, file, chain=True)
    leave = os._exit

    def leave_with_stack(status: int) -> Any:
        faulthandler.dump_traceback(file)
        leave(status)

    os._exit = leave_with_stack


def _end_with_parent(pipe: IO[bytes], leave: Callable[[int], object]) -> None:
    """For Windows, where `child_process` has no guard."""
    with suppress(OSError):
        os.read(pipe.fileno(), 1)
    leave(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
