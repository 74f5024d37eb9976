"""What is kept of a failure: its trace, its serial log and the commands that reproduce it."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from traceback import format_exception

from gridvac.errors import GridvacError
from gridvac.targets.agents import AgentSource
from gridvac.targets.target import Target
from gridvac_hil.link.remote_agents import RemoteTraceback
from gridvac_hil.link.serial_log import SerialLog
from gridvac_hil.targets.link_target import LinkTarget

TRACE = "trace.jsonl"
SERIAL_LOG = "serial.log"
_MAX_NAME_CHARACTERS = 100


@dataclass(frozen=True)
class KeptFiles:
    paths: dict[str, str] = field(default_factory=dict)  # by the file's name
    note: str | None = None  # why they are not in the folder that was asked for


@contextmanager
def logged(target: Target) -> Iterator[SerialLog]:
    """The log of the connections that are made in the block. The host makes none."""
    log = SerialLog()
    if not isinstance(target, LinkTarget):
        yield log
        return
    target.log = log
    try:
        yield log
    finally:
        target.log = None


def keep(
    title: str, seed: int | None, traces: Sequence[Path], log: SerialLog, out: Path
) -> KeptFiles:
    """Writes a failure's files to a new folder under `out`, so that no earlier one is lost.

    It never raises, as that would hide the failure. If `out` cannot be written, the files go to a
    temporary folder.
    """
    traces = [trace for trace in traces if trace.is_file()]
    log_text = log.text()
    if not (traces or log_text):
        return KeptFiles()
    words = title[:_MAX_NAME_CHARACTERS] + ("" if seed is None else f" seed {seed}")
    name = re.sub(r"\W+", "-", words.lower(), flags=re.ASCII).strip("-")
    try:
        return KeptFiles(_write(_new_folder(out, name), traces, log_text))
    except OSError as error:
        problem = f"{out} cannot be written ({error.strerror or error})"
    try:
        paths = _write(Path(mkdtemp(prefix="gridvac-failure-")), traces, log_text)
    except OSError:
        return KeptFiles(note=f"{problem}, so no files were kept")
    return KeptFiles(paths, f"{problem}, so the files are in a temporary folder")


def _new_folder(out: Path, name: str) -> Path:
    out.mkdir(parents=True, exist_ok=True)
    folders = (out / (f"{name}.{number}" if number > 1 else name) for number in count(1))
    folder = next(folder for folder in folders if not folder.exists())
    folder.mkdir()
    return folder


def _write(folder: Path, traces: Sequence[Path], log_text: str) -> dict[str, str]:
    paths = {trace.name: str(shutil.copyfile(trace, folder / trace.name)) for trace in traces}
    if log_text:
        (folder / SERIAL_LOG).write_text(log_text, encoding="ascii")
        paths[SERIAL_LOG] = str(folder / SERIAL_LOG)
    return paths


def whole_traceback(error: Exception) -> str | None:
    """The traceback of a crash, where the error's message gives only its last line."""
    crash = error.__cause__ if isinstance(error, GridvacError) else error
    if isinstance(crash, RemoteTraceback):
        return str(crash)
    return "".join(format_exception(crash)).rstrip() if crash else None


def replay_command(trace: str, agents: Sequence[AgentSource], target: Target) -> str:
    """The command that replays a trace, up to its crash or to the first action that differs."""
    words = ["replay", trace]
    if not all(agent.built_in for agent in agents):
        for agent in agents:
            words += ["--agent", _agent_option(agent)]
    if isinstance(target, LinkTarget):
        words += ["--target", target.name]
        words += ["--firmware", str(target.firmware)] if target.firmware else []
    return command_line(words)


def _agent_option(agent: AgentSource) -> str:
    if agent.given:  # a function or a class, from Python
        module = sys.modules.get(getattr(agent.given, "__module__", ""))
        is_importable = getattr(module, agent.attribute, None) is agent.given
        file = getattr(module, "__file__", None) if is_importable else None
        return f"{file or 'FILE.py'}:{agent.attribute}"
    is_here = agent.file and agent.file.exists()  # a flashed agent's file is on the board
    return f"{agent.file}:{agent.attribute}" if is_here else agent.name


def command_line(words: Sequence[str]) -> str:
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(["gridvac", *words])
