"""The `micropython` target: the board's files, on MicroPython's unix port, behind a pty."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import gridvac_fw
from gridvac.agents import AgentSource
from gridvac.errors import TargetError
from gridvac.settings import Settings
from gridvac.targets import Crew, Session
from gridvac_hil.interpreter import find_micropython
from gridvac_hil.link import Link
from gridvac_hil.remote import class_file, remote_session
from gridvac_hil.wire import Wire

HEAP_KB_PER_ROBOT = 192  # about what MicroPython leaves free on a Pico


class UnixPortTarget:
    name = "micropython"

    @contextmanager
    def open(self, crew: Crew, settings: Settings, seed: int) -> Iterator[Session]:
        sources = [source for source, _ in crew]
        heap_kb = settings.target.heap_kb or HEAP_KB_PER_ROBOT * len(crew)
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="gridvac-")))
            stage_firmware(folder)
            names = [_stage_agent(source, folder, robot) for robot, source in enumerate(sources)]
            beside = [class_file(source).parent for source in sources if not source.built_in]
            pty = stack.enter_context(closing(Pty()))
            # pyserial empties the port as it opens it, so it goes first.
            wire = stack.enter_context(closing(Wire(pty.port)))
            process = stack.enter_context(running(folder, pty, heap_kb, beside))
            link = Link(wire, settings.link.timeout_s, lambda: process.poll() is None)
            yield stack.enter_context(remote_session(link, crew, names, settings.link, seed))


class Pty:
    """MicroPython gets the master end, where no terminal driver reads its bytes as keys."""

    def __init__(self) -> None:
        if os.name != "posix":
            raise TargetError("the micropython target needs Linux or macOS; on Windows, use WSL")
        import tty

        self.master, self._slave = os.openpty()
        tty.setraw(self._slave)
        self.port = os.ttyname(self._slave)

    def close(self) -> None:
        os.close(self.master)
        os.close(self._slave)


def stage_firmware(folder: Path) -> None:
    """Lay the files out as they are on a board."""
    package = Path(gridvac_fw.__file__).parent
    shutil.copytree(package, folder / package.name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(package / "main.py", folder)


@contextmanager
def running(
    folder: Path, pty: Pty, heap_kb: int, import_folders: Sequence[Path] = ()
) -> Iterator[subprocess.Popen[bytes]]:
    """MicroPython, running the folder's main.py."""
    interpreter = find_micropython()
    search_path = os.pathsep.join([".frozen", *map(str, import_folders)])
    try:
        process = subprocess.Popen(
            [interpreter, "-X", f"heapsize={heap_kb}k", "main.py"],
            cwd=folder,
            env=os.environ | {"MICROPYPATH": search_path},
            stdin=pty.master,
            stdout=pty.master,
            stderr=pty.master,
            start_new_session=True,
        )
    except OSError as error:
        raise TargetError(
            f"cannot run {interpreter}: {error.strerror}; set MICROPYTHON to a working one"
        ) from None
    try:
        yield process
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)  # the group: $MICROPYTHON may be a wrapper
        process.wait()


def _stage_agent(source: AgentSource, folder: Path, robot: int) -> str:
    """A package for each robot keeps files apart that share a name, with each other or with us."""
    if source.built_in:
        return source.name
    file, package = class_file(source), folder / f"robot{robot}"
    module = file.stem.replace(".", "_").replace(":", "_")
    package.mkdir()
    shutil.copyfile(file, package / f"{module}.py")
    return f"{package.name}.{module}:{source.attribute}"
