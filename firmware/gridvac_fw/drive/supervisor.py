"""The hardware as the manoeuvres see it: fresh readings each tick, and wheels behind a guard."""

from gridvac_fw.devices.base import BOTH, Base
from gridvac_fw.devices.mpu6050 import Gyro
from gridvac_fw.drive.odometry import Odometry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_WATCHDOG_MS = 500
_PAUSED_WATCHDOG_MS = 8000  # about the longest that an RP2040 has
_BLIND_MS = 100  # with no sensor data, the motors stop and wait
_GIVE_UP_MS = 4000  # enough for a Roomba to wake or restart
_STALL_MS = 700
_STALL_MM = 3
_FLOORLESS_MS = 900  # longer than a turn or a retreat shows both cliff sensors a drop


class Halt(Exception):
    """Ends the job with the motors off. Its text tells the user why."""


class Platform:
    def __init__(
        self, base: Base, gyro: Gyro, pose: Odometry, watch: "Callable[[int], object]"
    ) -> None:
        self.base, self.gyro, self.pose, self._watch = base, gyro, pose, watch
        self.elapsed_ms = 0  # since the last tick
        self.presses = self.strikes = self.left_counts = self.right_counts = 0  # since boot
        self.heard = 0  # the beacon's bits, until they are cleared
        self.begin(True, True)

    def begin(self, uses_gyro: bool, trusts_encoders: bool) -> None:
        """A new job."""
        self.uses_gyro, self._trusts_encoders = uses_gyro, trusts_encoders
        self.job_ms = 0  # less any waits for sensor data
        self._left_mm_s = self._right_mm_s = 0.0
        self._paused = self._brushing = False
        self._blind_ms = self._overloaded_ms = self._floorless_ms = 0
        self._stalled_ms, self._progress = [0, 0], [0, 0]

    def sense(self, elapsed_ms: int) -> None:
        base, gyro = self.base, self.gyro
        was_pressed = base.bumps
        base.read(elapsed_ms)
        if base.bumps and not was_pressed:
            self.presses += 1
        gyro.read(elapsed_ms)
        rate = gyro.rate if self.uses_gyro and not gyro.silent_ms else None
        self.pose.update(base.left_counts, base.right_counts, rate, elapsed_ms)
        self.elapsed_ms = elapsed_ms
        self.strikes += base.strikes
        self.left_counts += base.left_counts
        self.right_counts += base.right_counts
        self.heard |= base.beacon

    def drive(self, left_mm_s: float, right_mm_s: float) -> None:
        if self._paused and (left_mm_s or right_mm_s):
            self._watch(_WATCHDOG_MS)
            self._paused = False
        self._left_mm_s, self._right_mm_s = left_mm_s, right_mm_s
        self.base.drive(left_mm_s, right_mm_s)

    def brushes(self, on: bool) -> None:
        if on != self._brushing:
            self._brushing = on
            self.base.brushes(on)

    def pause(self) -> None:
        """Before slow work, when nobody watches the bumpers. A quick `drive` undoes it."""
        self.base.drive(0, 0)
        self._watch(_PAUSED_WATCHDOG_MS)
        self._paused = True

    def end(self) -> None:
        self.base.halt()
        self._watch(0)

    def may_go_on(self) -> bool:
        """False while sensor data is late. Raises Halt when the job must end."""
        base = self.base
        self._watch(_WATCHDOG_MS)
        if base.silent_ms > _BLIND_MS or (self.uses_gyro and self.gyro.silent_ms > _BLIND_MS):
            if not self._blind_ms:
                base.halt()
            base.wake()
            self._left_mm_s = self._right_mm_s = 0
            self._blind_ms += max(self.elapsed_ms, 1)
            if self._blind_ms > _GIVE_UP_MS:
                silent = "the robot's sensors" if base.silent_ms > _BLIND_MS else "the gyro"
                raise Halt("no data from " + silent + "; check the wiring")
            return False
        if self._blind_ms:
            self._blind_ms = 0
            base.brushes(self._brushing)
        self.job_ms += self.elapsed_ms
        if base.lifted:
            raise Halt("a wheel dropped; put the robot on the floor")
        self._floorless_ms = self._floorless_ms + self.elapsed_ms if base.cliffs == BOTH else 0
        if self._floorless_ms > _FLOORLESS_MS:
            raise Halt("the floor is gone; put the robot down, or clean the cliff sensors")
        self._overloaded_ms = self._overloaded_ms + self.elapsed_ms if base.overloaded else 0
        if self._overloaded_ms > _STALL_MS:
            raise Halt("a motor stalled; free the wheels and the brush")
        if self._trusts_encoders:
            self._check_wheel(0, self._left_mm_s, base.left_counts)
            self._check_wheel(1, self._right_mm_s, base.right_counts)
        return True

    def _check_wheel(self, side: int, wanted_mm_s: float, counts: int) -> None:
        self._progress[side] += counts if wanted_mm_s > 0 else -counts
        self._stalled_ms[side] += min(self.elapsed_ms, _BLIND_MS)  # more was a pause
        if not wanted_mm_s or self._progress[side] * self.pose.mm_per_count > _STALL_MM:
            self._stalled_ms[side] = self._progress[side] = 0
        elif self._stalled_ms[side] > _STALL_MS:
            name = "right" if side else "left"
            raise Halt("the " + name + " wheel stalled; free it, or run gridvac robot check")
