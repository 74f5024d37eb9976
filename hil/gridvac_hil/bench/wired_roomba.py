"""The board's own Roomba driver, on its own UART, against the emulated Roomba in real time."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from time import monotonic
from typing import Any

from gridvac.config.boards import Board, load_board
from gridvac.config.physics_settings import FIRMWARE_FAULTS
from gridvac.config.settings import Settings
from gridvac.errors import InputError, TargetError
from gridvac.physical.simulation import RobotSimulation
from gridvac.physical.world import PhysicalWorld
from gridvac.targets.agents import AgentSource
from gridvac.targets.chip import TargetChip
from gridvac.targets.program import Program, Status
from gridvac.targets.target import BriefedAgents, Target, TargetSession
from gridvac.traces.result import Result
from gridvac_fw.agent import ACTION_NAMES
from gridvac_fw.app.log import Log, record_of
from gridvac_fw.devices.base import LEFT
from gridvac_hil.bench.loaded_case import LoadedCase
from gridvac_hil.commissioning.log import fetch
from gridvac_hil.emulators.create2 import Create2Emulator
from gridvac_hil.emulators.device_lines import SerialLine
from gridvac_hil.link.line_faults import link_faults
from gridvac_hil.link.robot_client import RobotClient
from gridvac_hil.link.user_agents import name_on_a_board
from gridvac_hil.targets.board import BoardTarget, client_on_port

_TICK_S = 0.015
_STATUS_S = 0.25
_ECHO_S = 5
_ECHO_POLL_S = 0.05
_AFTERWARDS_S = 1


def check(board: Board, settings: Settings) -> None:
    if board.settings.robot != "create2":
        raise InputError(f"roomba_port needs a Roomba's board, not {board.name}; remove board")
    if link_faults(settings):
        raise InputError("roomba_port takes no link faults; use physics.lost_bytes")
    for fault in settings.physics.events:
        if fault.kind in FIRMWARE_FAULTS:
            raise InputError(f"a {fault.kind} event needs a simulated chip; remove roomba_port")


def run(target: Target, case: LoadedCase, seed: int) -> Result:
    assert isinstance(target, BoardTarget)
    assert case.board
    assert case.roomba_port
    simulation = RobotSimulation(case.scenario, load_board(case.board), case.agents, seed)
    wired = _WiredTarget(target, case.roomba_port, simulation.robot.world)
    return simulation.run(wired, afterwards_s=_AFTERWARDS_S)


class _WiredTarget:
    """A board as a target whose robot runs in real time, on its own pins."""

    def __init__(self, target: BoardTarget, port: str, world: PhysicalWorld) -> None:
        self.name = target.name
        self._target = target
        self._port = port
        self._world = world

    def open(
        self, briefed: BriefedAgents, settings: Settings, seed: int
    ) -> AbstractContextManager[TargetSession]:
        return self._target.open(briefed, settings, seed)

    @contextmanager
    def open_robot(
        self, chip: TargetChip, board: Board, agent: AgentSource, settings: Settings, seed: int
    ) -> Iterator[Program]:
        with (
            closing(SerialLine(self._port)) as line,
            client_on_port(self._target, settings) as client,
        ):
            emulator = Create2Emulator(self._world, line, board.settings.pins)
            client.do("stop")
            with emulator.serving(), client.stopping_on_error():
                yield _WiredProgram(client, emulator, chip, agent)


class _WiredProgram:
    """The board and the emulator keep their own time, so a tick only polls the status."""

    state = "idle"

    def __init__(
        self,
        client: RobotClient,
        emulator: Create2Emulator,
        chip: TargetChip,
        agent: AgentSource,
    ) -> None:
        self._client = client
        self._emulator = emulator
        self._chip = chip
        self._agent = agent.name if agent.built_in else name_on_a_board(agent)
        self._status_due_s = 0.0
        self._has_logged = False  # until then, the board's log is of an earlier run

    def boot(self) -> None:
        """Proves that the board hears the emulator, by pressing the emulated bumper.

        A board that is still wired to a real Roomba must not be told to drive.
        """
        for bumps in (0, LEFT, 0):
            with self._emulator.paused() as world:
                world.hands.press_bumper("left", bool(bumps))
            if not self._board_reports(bumps):
                raise TargetError(
                    f"the board does not hear the emulated Roomba on {self._emulator.port}; "
                    "wire uart_tx to the adapter's RX, uart_rx to its TX, and ground to ground"
                )

    def tick(self) -> int:
        self._emulator.wait(_TICK_S)
        if monotonic() >= self._status_due_s:
            self._status_due_s = monotonic() + _STATUS_S
            self.state = self._client.status().state
            self._has_logged |= self.state in ("cleaning", "docking", "lost")
        return 0

    def command(self, request: dict[str, Any]) -> Status:
        arguments = dict(request)
        verb = arguments.pop("do")
        if verb == "clean":
            # The board's gyro lies still on the desk.
            status = self._client.do(verb, **arguments, agent=self._agent, gyro=False)
        else:
            status = self._client.do(verb)
            if self._has_logged:
                self._report_steps()
        self.state = status.state
        return status.model_dump()

    def report(self) -> dict[str, Any]:
        return {}

    def _board_reports(self, bumps: int) -> bool:
        status = self._client.wait(
            lambda status: status.base_answers and status.bumps == bumps, _ECHO_S, _ECHO_POLL_S
        )
        return status.base_answers and status.bumps == bumps

    def _report_steps(self) -> None:
        """Reports the steps in the board's log to the recorder. The log holds no positions."""
        log = Log(self._chip)
        with suppress(InputError):  # it has no steps
            for step in fetch(self._client, "")[0].steps:
                log.add(record_of(step.percept.percept()), ACTION_NAMES.index(step.action), 0, 0)
