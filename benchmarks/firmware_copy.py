"""What broken_firmware.py and mutants.py share: a changed copy of the firmware, and its bench."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from gridvac_hil.flashing.build import INSTALLED_FIRMWARE, PACKAGE

_SUITE_TIMEOUT_S = 600  # ten times what the suite may take


@dataclass(frozen=True)
class CaseFailure:
    case: str
    verdict: str  # "fail", or "error" if the firmware stopped answering
    message: str

    @property
    def is_timeout(self) -> bool:
        """A busy computer can cause one, whatever the firmware."""
        return "no answer in" in self.message


@contextmanager
def firmware_copy(changes: Mapping[str, str]) -> Iterator[Path]:
    """A gridvac_fw folder in which the files that `changes` names have its texts."""
    with TemporaryDirectory(prefix="gridvac-") as parent:
        folder = Path(parent, PACKAGE)
        shutil.copytree(INSTALLED_FIRMWARE, folder, ignore=shutil.ignore_patterns("__pycache__"))
        for file, text in changes.items():
            (folder / file).write_text(text, encoding="utf-8")
        yield folder


def first_failure(folder: Path, case: str | None = None) -> CaseFailure | None:
    """Runs the built-in suite, or one case of it, on the folder. None if it passes."""
    command = [sys.executable, "-m", "gridvac_cli", "bench", "--firmware", str(folder)]
    command += ["--exitfirst", "--json", "--out", str(folder.parent / "failures")]
    try:
        done = run_process([*command, *(["--case", case] if case else [])], _SUITE_TIMEOUT_S)
    except subprocess.TimeoutExpired:
        return CaseFailure(case or "", "error", f"no answer in {_SUITE_TIMEOUT_S} s")
    if not done.returncode:
        return None
    for outcome in json.loads(done.stdout or "{}").get("cases", []):
        if outcome["verdict"] in ("fail", "error"):
            return CaseFailure(outcome["case"], outcome["verdict"], "\n".join(outcome["messages"]))
    raise RuntimeError(f"the bench itself failed:\n{done.stderr}")


def run_process(
    command: Sequence[str],
    timeout_s: float,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[str]:
    """At the timeout it interrupts first, so that the process can end those that it started."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, **(environment or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            out, err = process.communicate(timeout=timeout_s)
        except subprocess.TimeoutExpired:
            process.send_signal(signal.SIGINT)
            try:
                process.communicate(timeout=10)
            finally:
                process.kill()
            raise
    return subprocess.CompletedProcess(command, process.returncode, out, err)
