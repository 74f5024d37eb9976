"""The board's main loop, which takes turns between the host's requests and the robot's ticks."""

import os
import sys
import time

from gridvac_fw.identity import FOLDER, firmware_hash
from gridvac_fw.link.codec import DAMAGED, TEXT, Decoder
from gridvac_fw.link.console import Console
from gridvac_fw.link.ctrl_c import CtrlCGuard
from gridvac_fw.link.responder import Responder
from gridvac_fw.link.robot_session import RobotSession
from gridvac_fw.link.session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.app.program import Robot

_POLL_MS = 250
_ROBOT_POLL_MS = 1  # for each byte, so that no line holds a tick up for long


class _TickTimer:
    """Ticks the real robot on time, and prints each change of its state."""

    def __init__(self, robot: "Robot") -> None:
        self._robot = robot
        self._due_ms = time.ticks_ms()
        self._printed_state = robot.state

    def poll(self) -> None:
        robot, now_ms = self._robot, time.ticks_ms()
        if time.ticks_diff(now_ms, self._due_ms) < 0:
            return
        try:
            self._due_ms = time.ticks_add(now_ms, robot.tick())
        except Exception as error:  # the motors are off, and the status has the reason
            sys.print_exception(error)
            self._due_ms = time.ticks_add(now_ms, _POLL_MS)
        if robot.state != self._printed_state:
            self._printed_state = robot.state
            if robot.is_busy():  # a host that does not read stalls each write for half a second
                robot.supervisor.pause()
            print("gridvac:", robot.state, robot.message)


def serve_console(robot: "Robot | str") -> None:
    """Run the robot, if there is one, and answer a host until Ctrl-C or a hang-up."""
    boot_id = os.urandom(4)  # lets a host see that the board has restarted
    session = Session(boot_id, firmware_hash(FOLDER), RobotSession(robot))
    timer = None if isinstance(robot, str) else _TickTimer(robot)
    poll_ms = _ROBOT_POLL_MS if timer else _POLL_MS
    responder = Responder(session.handle)
    decoder = Decoder()
    console = Console()
    guard = CtrlCGuard(console)
    try:
        while True:
            for sequence, kind, payload in decoder.feed(console.read(poll_ms)):
                if kind != TEXT:
                    guard.begin_request()
                    answer = responder.respond(sequence, kind, payload)
                    guard.end_request(host_stays=kind == DAMAGED or responder.in_session)
                    console.write(answer)
            guard.check()
            if timer:
                timer.poll()
    except EOFError:
        pass
    finally:
        guard.close()
