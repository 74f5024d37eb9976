"""Where the robot believes it is: distance from the wheels, and heading from the gyro.

Millimetres and radians. Y points down, as on the agent's map, and a heading is counter-clockwise
from east and never wrapped. Single floats resolve a micrometre in a home, far below the drift.
"""

from math import cos, pi, sin

_SETTLE_MS = 90  # from the last count until the gyro's filter has caught up
_DEGREE = pi / 180
# Variances of the gyro's offset: when unknown, its wander in a millisecond, and a sample's noise.
_UNKNOWN = (10 * _DEGREE) ** 2
_WANDER = (0.01 * _DEGREE) ** 2 / 60_000
_NOISE = (0.04 * _DEGREE) ** 2
_PUSHED = 2 * _DEGREE  # a rate this far from the offset is a real turn


class Odometry:
    def __init__(self, counts_per_turn: float, measures: dict[str, float]) -> None:
        self.mm_per_count = pi * measures["wheel_mm"] / counts_per_turn
        self.wheel_base_mm = measures["wheel_base_mm"]
        self._gyro_scale = measures["gyro_scale"]
        self.x = self.y = self.heading = 0.0
        self.speed_mm_s = self.turn_rate = 0.0
        self.still_ms = 0
        self._offset, self._variance = 0.0, _UNKNOWN

    def forget_offset(self) -> None:
        self._variance = _UNKNOWN

    def update(self, left: int, right: int, gyro_rate: float | None, elapsed_ms: int) -> None:
        """From the counts since the last update. Without a gyro, the wheels give the heading."""
        if elapsed_ms <= 0:
            return
        self.still_ms = 0 if left or right else min(self.still_ms + elapsed_ms, 1 << 20)
        self._variance += _WANDER * elapsed_ms
        if gyro_rate is None:
            turn = (right - left) * self.mm_per_count / self.wheel_base_mm
        else:
            rate = gyro_rate - self._offset
            if self.still_ms >= _SETTLE_MS and (abs(rate) < _PUSHED or self._variance >= _UNKNOWN):
                gain = self._variance / (self._variance + _NOISE)
                self._offset += gain * rate
                self._variance *= 1 - gain
                rate = 0
            turn = rate * self._gyro_scale * elapsed_ms / 1000
        distance = (left + right) * self.mm_per_count / 2
        middle = self.heading + turn / 2
        self.x += distance * cos(middle)
        self.y -= distance * sin(middle)
        self.heading += turn
        self.speed_mm_s += (distance * 1000 / elapsed_ms - self.speed_mm_s) / 2
        self.turn_rate = turn * 1000 / elapsed_ms


def nearest_turn(heading: float, about: float) -> float:
    """The same direction as `heading`, within half a turn of `about`."""
    return about + (heading - about + pi) % (2 * pi) - pi
