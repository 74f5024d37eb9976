"""Ends child processes with their parent, even if that is killed.

A guard, which is a shell, waits on a pipe that only the parent holds open. A thread in the child
would not do, as an agent can keep the interpreter's lock for ever. Nor would PR_SET_PDEATHSIG,
which only Linux has, and which fires as soon as the thread that started the child ends.
"""

import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from multiprocessing import Pipe
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Any

_KILL_GROUP = 'read _; kill -s KILL -- "-$0"'
# Descriptor 1 is the lifeline. Descriptor 0 closes with the guarded process, and dismisses this.
_KILL_OWNER = "{ read _ <&1; kill -s KILL $PPID; } & read _; kill -s KILL $!"

_own_guards: list[Popen[bytes]] = []  # dropping one would dismiss it


@contextmanager
def child_process(command: Sequence[str], **options: Any) -> Iterator[Popen[bytes]]:
    """Starts a process that ends with the block or with this process, as do any that it starts."""
    with ExitStack() as stack:
        process = Popen(command, start_new_session=True, **options)
        if process.stdin:
            stack.callback(_close, process.stdin)
        stack.callback(process.wait)
        stack.callback(process.kill)
        if sys.platform != "win32":
            guard = stack.enter_context(_guard(_KILL_GROUP, str(process.pid)))
            stack.callback(guard.kill)
            stack.callback(_kill_group, process.pid)
        yield process


def lifeline() -> Any:
    """For a worker that a library starts: hand this to it, and have it call `end_with`."""
    return _lifeline_ends()[0]


def end_with(parents_lifeline: Any) -> None:
    if sys.platform != "win32":
        _own_guards.append(_guard(_KILL_OWNER, stdout=parents_lifeline.fileno()))


@cache
def _lifeline_ends() -> tuple[Any, Any]:
    """One for the life of this process, as joblib keeps its workers from one study to the next."""
    return Pipe(duplex=False)


def _guard(script: str, *arguments: str, stdout: int = DEVNULL) -> Popen[bytes]:
    # In a session of its own, which a signal to the parent's whole group does not reach.
    return Popen(
        ["/bin/sh", "-c", script, *arguments],
        stdin=PIPE, stdout=stdout, stderr=DEVNULL, start_new_session=True,
    )  # fmt: skip


def _close(pipe: IO[bytes]) -> None:
    with suppress(OSError):  # it had bytes left to write
        pipe.close()


def _kill_group(leader: int) -> None:
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL)
