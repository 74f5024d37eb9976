"""A board on a serial port that already runs the firmware."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from time import monotonic

from gridvac.config.boards import Board
from gridvac.config.settings import Settings
from gridvac.errors import TargetError
from gridvac.targets.agents import AgentSource
from gridvac_hil.link.handshake import say_goodbye
from gridvac_hil.link.lockstep import Link
from gridvac_hil.link.ports import resolve_port
from gridvac_hil.link.remote_agents import Connection
from gridvac_hil.link.serial_port import SerialPort
from gridvac_hil.link.user_agents import name_on_a_board
from gridvac_hil.targets.link_target import LinkTarget

_KEY_REPEAT_S = 0.5


class BoardTarget(LinkTarget):
    def __init__(self, name: str, slowness: int = 1) -> None:
        self.name = name  # a port, a pyserial URL or usb:SERIAL_NUMBER
        self._slowness = slowness

    @contextmanager
    def connect(
        self, agents: Sequence[AgentSource], settings: Settings, board: Board | None = None
    ) -> Iterator[Connection]:
        names = [agent.name if agent.built_in else name_on_a_board(agent) for agent in agents]
        with closing(SerialPort(resolve_port(self.name), self.log)) as serial_port:
            link = Link(serial_port, settings.link.timeout_s, slowness=self._slowness)
            yield Connection(link, names, partial(_reboot_in_a_run, link))


def soft_reset(serial_port: SerialPort, timeout_s: float) -> None:
    """Through the REPL. It clears the heap and runs main.py; a hard reset would drop USB."""
    deadline_s = monotonic() + timeout_s
    for keys, reply in ((b"\r\x03\x02", b">>> "), (b"\x04", b"soft reboot")):
        heard, press_s = b"", 0.0
        while reply not in heard:
            if monotonic() > deadline_s:
                raise TargetError("the board did not restart; unplug it and plug it in again")
            if monotonic() > press_s:
                serial_port.write(keys)
                press_s = monotonic() + (_KEY_REPEAT_S if len(keys) > 1 else timeout_s)
            heard = heard[-len(reply) :] + serial_port.read(1)


def _reboot_in_a_run(link: Link) -> None:
    say_goodbye(link)
    soft_reset(link.port, link.timeout_s)
