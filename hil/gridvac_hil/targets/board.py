"""A board on a serial port that already runs the firmware."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial

from gridvac.config.boards import Board
from gridvac.config.settings import Settings
from gridvac.targets.agents import AgentSource
from gridvac_hil.link.handshake import say_goodbye
from gridvac_hil.link.lockstep import Link
from gridvac_hil.link.ports import resolve_port
from gridvac_hil.link.remote_agents import Connection
from gridvac_hil.link.reset import soft_reset
from gridvac_hil.link.robot_channel import client_on_link
from gridvac_hil.link.robot_client import RobotClient
from gridvac_hil.link.serial_port import SerialPort
from gridvac_hil.link.user_agents import name_on_a_board
from gridvac_hil.targets.link_target import LinkTarget


class BoardTarget(LinkTarget):
    def __init__(self, name: str) -> None:
        self.name = name  # a port, a pyserial URL or usb:SERIAL_NUMBER

    @contextmanager
    def connect(
        self, agents: Sequence[AgentSource], settings: Settings, board: Board | None = None
    ) -> Iterator[Connection]:
        names = [agent.name if agent.built_in else name_on_a_board(agent) for agent in agents]
        with closing(SerialPort(resolve_port(self.name), self.log)) as serial_port:
            link = Link(serial_port, settings.link.timeout_s)
            yield Connection(link, names, partial(_reboot_in_a_run, link))


@contextmanager
def client_on_port(target: BoardTarget, settings: Settings) -> Iterator[RobotClient]:
    with target.connect([], settings) as connection, client_on_link(connection.link) as robot:
        yield robot


def _reboot_in_a_run(link: Link) -> None:
    say_goodbye(link)
    soft_reset(link.port, link.timeout_s)
