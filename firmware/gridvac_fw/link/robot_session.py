"""Serves a simulator with a robot on a stand-in chip, or with the real robot's inputs."""

import gc
import json
import struct
import time

from gridvac_fw.agent import Unsuitable
from gridvac_fw.link import messages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.app.program import Robot
    from gridvac_fw.devices.interfaces import BoardConfig
    from gridvac_fw.link.stand_in import StandInChip


class RobotSession:
    def __init__(self, real: "Robot | str") -> None:
        """`real` is the robot, or the reason why there is none."""
        self._real = real
        self._end_simulation()

    def _end_simulation(self) -> None:
        self.simulated: Robot | None = None
        self._stand_in: StandInChip | None = None
        self._error: BaseException | None = None  # from a tick, held until the next fetch

    def _real_inputs(self) -> bytes:
        if isinstance(self._real, str):
            raise Unsuitable(self._real)
        supervisor = self._real.supervisor
        supervisor.base.wake()
        age_ms = min(supervisor.base.silent_ms, 0xFFFF)
        presses, strikes = supervisor.bumper_presses & 0xFFFF, supervisor.strikes & 0xFFFF
        return struct.pack(messages.INPUTS_FORMAT, age_ms, presses, strikes)

    def answer(self, kind: int, payload: bytes) -> bytes:
        """Answers SIMULATE, TICK or INPUTS."""
        if kind == messages.INPUTS:
            return self._real_inputs()
        if kind == messages.SIMULATE:
            self._simulate(*json.loads(payload.decode()))
        if self._stand_in is None:
            raise ValueError("no simulation has been started")
        wait_ms = 0
        if kind == messages.TICK and payload and self.simulated:
            self._stand_in.take_inputs(payload)
            try:
                wait_ms = self.simulated.tick()
                self.simulated.serve_network(time.ticks_ms)  # type: ignore[arg-type]
            except BaseException as error:  # the outputs that stop the motors go out first
                self._error = None if self._stand_in.injects_fault() else error
        elif self._error:
            raise self._error
        outputs = self._stand_in.give_outputs()
        return struct.pack("<BB", wait_ms, self._state_index()) + outputs

    def _state_index(self) -> int:
        return messages.ROBOT_STATES.index(self.simulated.state) if self.simulated else 0

    def _simulate(self, board: "BoardConfig", files: dict[str, str]) -> None:
        """The imports are late, to save heap, and since a `bare` board has no drivers."""
        self._end_simulation()
        gc.collect()  # so that their code is not scattered among garbage
        from gridvac_fw.link.stand_in import StandInChip

        try:
            from gridvac_fw.devices.factory import open_base
        except ImportError:
            raise Unsuitable("this board has no drivers; flash it as " + board["name"]) from None
        from gridvac_fw.app.program import Robot

        self._stand_in = StandInChip(files, board.pop(messages.WATCHDOG_RESET_KEY, False))
        self.simulated = Robot(self._stand_in, board, open_base(self._stand_in, board))
