"""A host's requests about the robot: the real one, or one that runs against a simulator."""

import gc
import json
import struct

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
        self.end_simulation()

    def end_simulation(self) -> None:
        self._simulated: Robot | None = None
        self._stand_in: StandInChip | None = None
        self._error: BaseException | None = None  # from a tick, held until the next fetch

    def keep_outputs_off(self) -> None:
        """The real motors never run while the board serves a simulator."""
        if not isinstance(self._real, str):
            self._real.note_host()
            if self._real.is_busy():
                self._real.stop()

    def real_inputs(self) -> bytes:
        """Answers INPUTS."""
        if isinstance(self._real, str):
            raise Unsuitable(self._real)
        self.keep_outputs_off()
        supervisor = self._real.supervisor
        supervisor.base.wake()
        age_ms = min(supervisor.base.silent_ms, 0xFFFF)
        presses, strikes = supervisor.bumper_presses & 0xFFFF, supervisor.strikes & 0xFFFF
        return struct.pack(messages.INPUTS_FORMAT, age_ms, presses, strikes)

    def answer(self, kind: int, payload: bytes) -> bytes:
        """Answers ROBOT, SIMULATE or TICK."""
        if kind == messages.ROBOT:
            robot = self._simulated or self._real
            request = json.loads(payload.decode())
            if request["do"] == "heap":
                self.keep_outputs_off()  # a collection holds up the control tick
                gc.collect()
                return json.dumps({"live_bytes": gc.mem_alloc()}).encode()
            reply = {"refused": robot} if isinstance(robot, str) else robot.command(request)
            return json.dumps(reply).encode()
        self.keep_outputs_off()
        if kind == messages.SIMULATE:
            self._simulate(*json.loads(payload.decode()))
        if self._stand_in is None:
            raise ValueError("no simulation has been started")
        wait_ms = 0
        if kind == messages.TICK and payload and self._simulated:
            self._stand_in.take_inputs(payload)
            try:
                wait_ms = self._simulated.tick()
            except BaseException as error:  # the outputs that stop the motors go out first
                self._error = None if self._stand_in.injects_fault() else error
        elif self._error:
            raise self._error
        outputs = self._stand_in.give_outputs()
        return struct.pack("<BB", wait_ms, self._state_index()) + outputs

    def _state_index(self) -> int:
        return messages.ROBOT_STATES.index(self._simulated.state) if self._simulated else 0

    def _simulate(self, board: "BoardConfig", files: dict[str, str]) -> None:
        """The imports are late, to save heap, and since a `bare` board has no drivers."""
        from gridvac_fw.link.stand_in import StandInChip

        try:
            from gridvac_fw.devices.factory import open_base
        except ImportError:
            raise Unsuitable("this board has no drivers; flash it as " + board["name"]) from None
        from gridvac_fw.app.program import Robot

        self.end_simulation()
        self._stand_in = StandInChip(files, board.get(messages.WATCHDOG_RESET_KEY, False))
        self._simulated = Robot(self._stand_in, board, open_base(self._stand_in, board))
