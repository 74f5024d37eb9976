"""Starts an agent's process, collects its runs, and ends it if it is stuck."""

import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

from gridvac.children import child_process
from gridvac.errors import TargetError
from gridvac.grading.record import Attempt, Exam, Marks
from gridvac.targets.think_limit import overtime_message, quoted_line

_POLL_S = 0.2
_GRACE_S = 3  # the child's own limit comes first, as it keeps the run's actions
_LAST_WORDS_S = 1
_Messages = SimpleQueue[tuple[str, Any]]


def examine(exam: Exam, is_cancelled: Callable[[], bool]) -> Marks:
    with tempfile.TemporaryDirectory(prefix="gridvac-", ignore_cleanup_errors=True) as scratch:
        # Each thread of NumPy's would count against the memory limit. A fixed hash seed keeps the
        # order of an agent's sets, and so its marks, the same from one grading to the next.
        fixed = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
        with child_process(
            [sys.executable, "-P", "-m", "gridvac.grading.child", scratch],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            env=os.environ | fixed | {"MPLBACKEND": "agg"},
        ) as process:  # fmt: skip
            requests = cast(IO[bytes], process.stdin)
            messages: _Messages = SimpleQueue()
            threading.Thread(target=_listen, args=(process.stdout, messages), daemon=True).start()
            with suppress(OSError):  # `_listen` tells of a death
                pickle.dump(exam, requests)
                requests.flush()
            return _collect(exam, process, messages, Path(scratch), is_cancelled)


def _collect(
    exam: Exam,
    process: "subprocess.Popen[bytes]",
    messages: _Messages,
    scratch: Path,
    is_cancelled: Callable[[], bool],
) -> Marks:
    marks, seeds = Marks(), exam.seeds
    file, allowed_s, silent_s = "", None, 0.0
    while seeds and not is_cancelled():
        try:
            kind, value = messages.get(timeout=_POLL_S)
            silent_s = 0
        except Empty:
            silent_s += _POLL_S
            if allowed_s is None or silent_s < allowed_s + _GRACE_S:
                continue
            process.terminate()
            kind, value = "lost", overtime_message(allowed_s)
        if kind == "file":
            file = value
        elif kind == "allow":
            allowed_s = value
        elif kind == "attempt":
            marks.add(value, exam.criteria)
            seeds, allowed_s = range(0) if value.is_last else seeds[1:], None
        elif not file:
            raise TargetError("a process for an agent could not start; is memory short?")
        else:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_LAST_WORDS_S)
            error = (value or _death(process.returncode)) + _last_line(scratch, file)
            marks.add(Attempt(seeds[0], None, error=error), exam.criteria)
            break
    return marks


def _listen(pipe: IO[bytes], messages: _Messages) -> None:
    with pipe, suppress(Exception):
        while True:
            messages.put(pickle.load(pipe))
    messages.put(("lost", None))


def _death(status: int | None) -> str:
    if status is not None and status < 0:
        return f"its process died: {signal.strsignal(-status)}"
    return f"it ended its process, with status {status}"


def _last_line(scratch: Path, file: str) -> str:
    """The innermost line of the agent's file, in the stack that faulthandler left."""
    escaped = file.encode("ascii", "backslashreplace").decode()
    stack = (scratch / "stack").read_text("ascii", "replace")
    found = re.search(rf'File "{re.escape(escaped)}", line (\d+)', stack)
    if not found:
        return ""
    # A bundle's folder means nothing to the user.
    line = quoted_line(file, int(found[1]))
    return line.replace(file, Path(file).name) if scratch in Path(file).parents else line
