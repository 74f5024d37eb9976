"""The `micropython` target: the board's files, on MicroPython's unix port, behind a pty."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from gridvac.config.boards import Board, built_in_board
from gridvac.config.settings import Settings
from gridvac.errors import TargetError
from gridvac.targets.agents import AgentSource
from gridvac_hil.flashing.build import build, write_files
from gridvac_hil.link.lockstep import Link
from gridvac_hil.link.remote_agents import Connection
from gridvac_hil.link.serial_port import SerialPort
from gridvac_hil.link.user_agents import class_file, module_name
from gridvac_hil.targets.interpreter import find_micropython
from gridvac_hil.targets.link_target import LinkTarget

HEAP_KB_PER_ROBOT = 192  # about what MicroPython leaves free on a Pico
# Code is larger with 64-bit words. After the drivers, this leaves less free than a Pico has.
_HEAP_KB_WITH_DRIVERS = 256


class UnixPortTarget(LinkTarget):
    name = "micropython"

    @contextmanager
    def connect(
        self, agents: Sequence[AgentSource], settings: Settings, board: Board | None = None
    ) -> Iterator[Connection]:
        usual_kb = _HEAP_KB_WITH_DRIVERS if board else HEAP_KB_PER_ROBOT * max(len(agents), 1)
        heap_kb = settings.target.heap_kb or usual_kb
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="gridvac-")))
            stage_firmware(folder, drivers=board is not None)
            names = [_stage_agent(agent, folder, robot) for robot, agent in enumerate(agents)]
            beside = [class_file(agent).parent for agent in agents if not agent.built_in]
            pty = stack.enter_context(closing(Pty()))
            # pyserial empties the port as it opens it, so it goes first.
            serial_port = stack.enter_context(closing(SerialPort(pty.port, self.log)))
            power = stack.enter_context(ExitStack())
            processes = [power.enter_context(running(folder, pty, heap_kb, beside))]

            def reboot() -> None:
                power.close()
                processes.append(power.enter_context(running(folder, pty, heap_kb, beside)))

            link = Link(serial_port, settings.link.timeout_s, lambda: processes[-1].poll() is None)
            yield Connection(link, names, reboot)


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


def stage_firmware(folder: Path, drivers: bool = False) -> None:
    """Lay the files out as they are on a board."""
    write_files(build(built_in_board("bare"), drivers=drivers), folder)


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
    file = class_file(source)
    package = folder / f"robot{robot}"
    module = module_name(file)
    package.mkdir()
    shutil.copyfile(file, package / f"{module}.py")
    return f"{package.name}.{module}:{source.attribute}"
