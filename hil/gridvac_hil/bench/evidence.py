"""What is kept of a failure: its trace, its serial log and the commands that reproduce it."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from gridvac.config.files import naming
from gridvac.errors import InputError
from gridvac.targets.agents import AgentSource
from gridvac_hil.bench.outcome import CaseOutcome

TRACE = "trace.jsonl"
SERIAL_LOG = "serial.log"
_MAX_NAME_CHARACTERS = 100


def check_folder(out: Path) -> None:
    """Checks that `out` could be made. It is not made, since a bench that passes leaves nothing."""
    with naming(out):
        nearest = next(path for path in (out, *out.absolute().parents) if path.exists())
        if not nearest.is_dir():
            raise InputError(f"{nearest.name} is a file; give --out a folder for failures")


def keep(outcome: CaseOutcome, scratch: Path, out: Path) -> None:
    """Moves a failure's files into a new folder under `out`, so that no earlier one is lost."""
    files = [file for file in scratch.iterdir() if file.stat().st_size]
    if not files:
        return
    words = f"{Path(outcome.target).name} {outcome.case}"[:_MAX_NAME_CHARACTERS]
    name = re.sub(r"\W+", "-", f"{words} seed {outcome.seed}".lower(), flags=re.ASCII).strip("-")
    with naming(out):
        folders = (out / (f"{name}.{number}" if number > 1 else name) for number in count(1))
        folder = next(folder for folder in folders if not folder.exists())
        folder.mkdir(parents=True)
        kept = {file.name: str(shutil.move(file, folder / file.name)) for file in files}
    outcome.trace = kept.get(TRACE)
    outcome.serial_log = kept.get(SERIAL_LOG)


def replay_command(trace: str, agents: Sequence[AgentSource]) -> str:
    """The command that replays a trace on the host, and names the first action that differs."""
    words = ["replay", trace]
    if not all(agent.built_in for agent in agents):
        for agent in agents:
            words += ["--agent", f"{agent.file}:{agent.attribute}" if agent.file else agent.name]
    return command_line(words)


def command_line(words: Sequence[str]) -> str:
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(["gridvac", *words])
