"""Finds MicroPython's unix port, and installs it where there is none."""

import asyncio
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from gridvac.errors import TargetError
from gridvac.printing import say

VERSION = "1.29.0"
_INSTALL_TIMEOUT_S = 180
_REMEDY = (
    "Install MicroPython's unix port (apt install micropython, or brew install micropython), "
    "then put it on PATH or set MICROPYTHON to it"
)


def find_micropython() -> str:
    if named := os.environ.get("MICROPYTHON"):
        if found := shutil.which(named):
            return os.path.abspath(found)
        raise TargetError(f"MICROPYTHON is {named}, which is not a program; correct it or unset it")
    if found := shutil.which("micropython"):
        return os.path.abspath(found)
    prefix = user_cache_path("gridvac") / f"micropython-{VERSION}"
    program = prefix / "bin" / "micropython"
    if not program.exists():
        say(f"Installing MicroPython {VERSION} from conda-forge in {prefix}", file=sys.stderr)
        _install(prefix)
    return str(program)


def _install(prefix: Path) -> None:
    """Downloads in a child process, which can be given a deadline.

    The folder gets its name last, so that half an installation is never found.
    """
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=prefix.parent) as scratch:
            fresh = Path(scratch, "prefix")
            subprocess.run(
                [sys.executable, "-c", f"import {__name__}; {__name__}.download()", fresh],
                check=True,
                capture_output=True,
                text=True,
                timeout=_INSTALL_TIMEOUT_S,
            )
            if not (prefix / "bin" / "micropython").exists():
                shutil.rmtree(prefix, ignore_errors=True)
                with suppress(OSError):  # another process got there first
                    fresh.rename(prefix)
        return
    except subprocess.CalledProcessError as error:
        reason = (error.stderr.strip().splitlines() or ["the installer crashed"])[-1].strip()
    except subprocess.TimeoutExpired:
        reason = f"the download took over {_INSTALL_TIMEOUT_S} s"
    except OSError as error:
        reason = str(error)
    raise TargetError(f"could not install MicroPython: {reason}\n{_REMEDY}")


def download() -> None:
    """Runs in the child process, and installs into the folder that its argument names."""
    from rattler import VirtualPackage, install, solve

    async def fetch() -> None:
        wanted = [f"micropython={VERSION}"]
        records = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
        await install(records, sys.argv[1], show_progress=False)

    asyncio.run(fetch())
    os._exit(0)  # the installer's threads can crash an interpreter that is shutting down
