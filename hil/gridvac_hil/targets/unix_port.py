"""The `micropython` target: the board's files, on MicroPython's unix port, behind a pty."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from gridvac.children import child_process
from gridvac.config.boards import Board, built_in_board
from gridvac.config.settings import Settings
from gridvac.errors import TargetError
from gridvac.targets.agents import AgentSource
from gridvac_hil.flashing.build import build, write_files
from gridvac_hil.link.lockstep import Link
from gridvac_hil.link.remote_agents import Connection
from gridvac_hil.link.serial_port import SerialPort
from gridvac_hil.targets.interpreter import find_micropython
from gridvac_hil.targets.link_target import LinkTarget
from gridvac_hil.targets.staged_agent import stage_agent

HEAP_KB_PER_ROBOT = 192  # about what MicroPython leaves free on a Pico
# Code is larger with 64-bit words, and a simulated robot keeps its files in the heap.
HEAP_KB_WITH_DRIVERS = 384
# MicroPython modules that stand in for a chip's. Their pins are files beside them.
STAND_IN_CHIP = Path(__file__).with_name("stand_in_chip")


class UnixPortTarget(LinkTarget):
    name = "micropython"

    @contextmanager
    def connect(
        self, agents: Sequence[AgentSource], settings: Settings, board: Board | None = None
    ) -> Iterator[Connection]:
        usual_kb = HEAP_KB_WITH_DRIVERS if board else HEAP_KB_PER_ROBOT * max(len(agents), 1)
        heap_kb = settings.target.heap_kb or usual_kb
        with TemporaryDirectory(prefix="gridvac-") as name:
            folder = Path(name)
            stage_firmware(folder, board is not None, self.firmware)
            staged = [stage_agent(agent, folder / f"robot{n}") for n, agent in enumerate(agents)]
            names = [name for name, _ in staged]
            beside = [imports_from for _, imports_from in staged if imports_from]
            with self._started(folder, settings, heap_kb, beside) as (link, reboot):
                yield Connection(link, names, reboot)

    @contextmanager
    def connect_as_flashed(
        self, board: Board, settings: Settings, folder: Path
    ) -> Iterator[Connection]:
        """Boots the board's own build in `folder`, where its drivers find the stand-in chip."""
        write_files(build(board, firmware=self.firmware), folder)
        install_stand_in_chip(folder)
        heap_kb = settings.target.heap_kb or HEAP_KB_WITH_DRIVERS
        with self._started(folder, settings, heap_kb) as (link, reboot):
            yield Connection(link, [], reboot)

    @contextmanager
    def _started(
        self, folder: Path, settings: Settings, heap_kb: int, beside: Sequence[Path] = ()
    ) -> Iterator[tuple[Link, Callable[[], None]]]:
        """The link to a MicroPython that runs the folder, and the function that reboots it."""
        with ExitStack() as stack:
            pty = stack.enter_context(closing(Pty()))
            # pyserial empties the port as it opens it, so it goes first.
            serial_port = stack.enter_context(closing(SerialPort(pty.port, self.log)))
            power = stack.enter_context(ExitStack())
            processes = [power.enter_context(running(folder, pty, heap_kb, beside))]

            def reboot() -> None:
                power.close()
                processes.append(power.enter_context(running(folder, pty, heap_kb, beside)))

            link = Link(serial_port, settings.link.timeout_s, lambda: processes[-1].poll() is None)
            yield link, reboot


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


def stage_firmware(folder: Path, drivers: bool = False, firmware: Path | None = None) -> None:
    """Lay the files out as they are on a board."""
    write_files(build(built_in_board("bare"), drivers=drivers, firmware=firmware), folder)


def install_stand_in_chip(folder: Path) -> None:
    for module in STAND_IN_CHIP.glob("*.py"):
        shutil.copyfile(module, folder / module.name)


@contextmanager
def running(
    folder: Path, pty: Pty, heap_kb: int, import_folders: Sequence[Path] = ()
) -> Iterator[subprocess.Popen[bytes]]:
    """MicroPython, running the folder's main.py."""
    interpreter = find_micropython()
    search_path = os.pathsep.join([".frozen", *map(str, import_folders)])
    with ExitStack() as stack:
        try:
            process = stack.enter_context(
                child_process(
                    [interpreter, "-X", f"heapsize={heap_kb}k", "main.py"],
                    cwd=folder,
                    env=os.environ | {"MICROPYPATH": search_path},
                    stdin=pty.master,
                    stdout=pty.master,
                    stderr=pty.master,
                )
            )
        except OSError as error:
            raise TargetError(
                f"cannot run {interpreter}: {error.strerror}; set MICROPYTHON to a working one"
            ) from None
        yield process
