"""Reads a flashed robot's own bumper and dirt sensor, at a pace that a hand can follow."""

from gridvac.errors import InputError, TargetError
from gridvac.printing import printable
from gridvac_fw.link import messages
from gridvac_hil.link.handshake import unpack
from gridvac_hil.link.lockstep import Link
from gridvac_hil.link.robot_client import WAKE_S

_FRESH_MS = 100  # an older reading means that the sensors are asleep or silent
_RETRY_S = 0.05
_COUNT_WRAP = 1 << 16  # the board sends its counts in 16 bits


class BoardInputs:
    """Each call waits for its step, and gives the presses and strikes since the last call."""

    def __init__(self, link: Link, step_ms: int) -> None:
        self._link = link
        self._step_s = step_ms / 1000
        self._counts_before: tuple[int, int] | None = None
        self._due_s = 0.0

    def __call__(self) -> tuple[int, int]:
        self._link.port.sleep(self._due_s - self._link.port.now_s())
        self._due_s = self._link.port.now_s() + self._step_s
        now = self._counts()
        before = self._counts_before or now
        self._counts_before = now
        return (now[0] - before[0]) % _COUNT_WRAP, (now[1] - before[1]) % _COUNT_WRAP

    def _counts(self) -> tuple[int, int]:
        deadline_s = self._link.port.now_s() + WAKE_S
        while self._link.port.now_s() < deadline_s:
            kind, answer = self._link.request(messages.INPUTS)
            if kind == messages.UNSUITABLE:
                raise InputError(f"target.real_inputs needs a robot, but {printable(answer)}")
            age_ms, presses, strikes = unpack(messages.INPUTS_FORMAT, answer)
            if age_ms <= _FRESH_MS:
                return presses, strikes
            self._link.port.sleep(_RETRY_S)
        raise TargetError(
            f"the robot's sensors were silent for {WAKE_S} s; run gridvac robot check"
        )
