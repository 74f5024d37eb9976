"""Manoeuvres. Each is a generator that yields once a tick, and each has a deadline."""

from math import atan2, cos, pi, sin, sqrt

from gridvac_fw.devices.base import BOTH, LEFT
from gridvac_fw.drive.odometry import nearest_turn
from gridvac_fw.drive.supervisor import Halt, Platform

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import TypeVar

    _Result = TypeVar("_Result")
    Ticks = Generator[None, None, _Result]

TICK_MS = 15
_BRAKING_MM_S2 = 1300
_CREEP_MM_S = 45
_SPIN_PER_S = 2.8  # radians, or 160 °/s: well within the gyro's range
_REVERSE_MM_S = 220
_GENTLE_MM_S = 115
_REST_MS = 30
_MAX_AIM_ERROR = 0.2  # radians that steering takes up without a turn on the spot
_STEERING_PER_S = 5
_LOOK_AHEAD_MM = 140
_CLEARANCE_MM = 15
_MAX_RELEASE_MM = 35
_FREEING_ANGLE = 0.4  # beyond where the bumper opens
_FREEING_MM = 25
_MAX_CLIFF_MM = 120
_SLOWEST_MM_S = 40  # for deadlines
_GRACE_MS = 3000
STUCK = "the robot is stuck; free it, or run gridvac robot check"


class Motion:
    def __init__(self, platform: Platform, speed_mm_s: float) -> None:
        self.platform, self.base, self.pose = platform, platform.base, platform.pose
        self.speed_mm_s = speed_mm_s
        self._contact: tuple[float, float] | None = None  # where the bumper closed
        self._rolling = False
        self._braking = 1.0  # this robot's stopping distance, over what `_BRAKING_MM_S2` gives

    def wait(self, duration_ms: int) -> "Ticks[None]":
        while duration_ms > 0:
            self.platform.drive(0, 0)
            yield
            duration_ms -= self.platform.elapsed_ms

    def rest(self) -> "Ticks[None]":
        """Until the wheels stand."""
        pose, base, left_ms = self.pose, self.base, _GRACE_MS
        speed_mm_s = max(abs(pose.speed_mm_s), abs(pose.turn_rate) * pose.wheel_base_mm / 2)
        counts = 0
        while self.pose.still_ms < _REST_MS or self._rolling:
            if self._rolling and self.base.bumps:
                self._note_contact()
            self._rolling = self._rolling and self.pose.still_ms < _REST_MS
            self.platform.drive(0, 0)
            yield
            left_ms = self._spend(left_ms)
            counts += abs(base.left_counts) + abs(base.right_counts)
        if counts and speed_mm_s > _GENTLE_MM_S and not base.bumps:
            ratio = counts * pose.mm_per_count / 2 / self._stopping_mm(speed_mm_s)
            self._braking = min(max(self._braking * (3 + min(ratio, 2)) / 4, 0.1), 4)

    def stop(self) -> "Ticks[None]":
        """At rest, and clear of whatever it rolled into."""
        yield from self.rest()
        if self._contact or self.base.bumps or self.base.cliffs:
            yield from self.back_off(0)

    def turn_to(self, heading: float) -> "Ticks[None]":
        yield from self.stop()
        pose, radius_mm = self.pose, self.pose.wheel_base_mm / 2
        sign = 1 if heading > pose.heading else -1
        left_ms = _deadline_ms(abs(heading - pose.heading) * radius_mm)
        while True:
            rim_mm_s = max(sign * pose.turn_rate * radius_mm, 0)
            to_go_mm = sign * (heading - pose.heading) * radius_mm
            if to_go_mm <= self._stopping_mm(rim_mm_s):
                break
            speed = sign * self._approach(to_go_mm, min(_SPIN_PER_S * radius_mm, self.speed_mm_s))
            self.platform.drive(-speed, speed)
            yield
            left_ms = self._spend(left_ms)
        yield from self.rest()

    def go(self, x: float, y: float, about: float | None = None) -> "Ticks[int]":
        """Straight to a point, turning to the bearing nearest `about`, and still rolling there.

        Returns 0, or the sides at which it met something; then call `back_off`.
        """
        pose = self.pose
        about = pose.heading if about is None else about
        bearing = nearest_turn(atan2(pose.y - y, x - pose.x), about)
        if abs(bearing - pose.heading) > _MAX_AIM_ERROR:
            yield from self.stop()
            yield from self.turn_to(nearest_turn(atan2(pose.y - y, x - pose.x), about))
            bearing = nearest_turn(atan2(pose.y - y, x - pose.x), about)
        east, south = cos(bearing), -sin(bearing)
        left_ms = _deadline_ms((x - pose.x) * east + (y - pose.y) * south)
        while True:
            met = self.obstacle()
            if met:
                return met
            if (x - pose.x) * east + (y - pose.y) * south <= self._stopping_mm(pose.speed_mm_s):
                return 0
            off_line_mm = (x - pose.x) * south - (y - pose.y) * east
            self.steer(self.speed_mm_s, bearing + off_line_mm / _LOOK_AHEAD_MM)
            yield
            left_ms = self._spend(left_ms)

    def obstacle(self) -> int:
        """The sides that bar the way forward. The dock counts, as it must not be shoved."""
        base = self.base
        if base.bumps:
            self._note_contact()
        return base.bumps | base.cliffs | (BOTH if base.on_dock else 0)

    def steer(self, speed_mm_s: float, heading: float) -> None:
        most = abs(speed_mm_s) / 3  # no wheel may change direction
        turn = (heading - self.pose.heading) * _STEERING_PER_S * self.pose.wheel_base_mm / 2
        turn = min(max(turn, -most), most)
        self._rolling = speed_mm_s > 0
        self.platform.drive(speed_mm_s - turn, speed_mm_s + turn)

    def back_off(self, distance_mm: float) -> "Ticks[None]":
        """From where it met something, or else from here. Reversing is blind, so keep it short."""
        pose, base = self.pose, self.base
        yield from self.rest()
        heading, contact = pose.heading, self._contact if base.bumps else None
        east, south = cos(heading), -sin(heading)
        x, y = self._contact or (pose.x, pose.y)
        self._contact = None
        left_ms = _deadline_ms(distance_mm + _MAX_CLIFF_MM)
        while True:
            gone_mm = (x - pose.x) * east + (y - pose.y) * south
            if contact and not base.bumps:
                # The wheels slipped against the wall, but the bumper opens where it closed.
                late_mm = pose.speed_mm_s * (base.release_lag_ms + TICK_MS / 2) / 1000
                pose.x, pose.y = x + late_mm * east, y + late_mm * south
                contact, gone_mm = None, -late_mm
            if base.cliffs and gone_mm > _MAX_CLIFF_MM:
                raise Halt("the floor is gone; put the robot down, or clean the cliff sensors")
            if base.bumps and gone_mm > _MAX_RELEASE_MM:
                yield from self._turn_free()
                return
            if base.bumps or base.cliffs:
                distance_mm = max(distance_mm, gone_mm + _CLEARANCE_MM)
            elif distance_mm - gone_mm <= self._stopping_mm(-pose.speed_mm_s):
                break
            self.steer(-self._approach(distance_mm - gone_mm, _REVERSE_MM_S), heading)
            yield
            left_ms = self._spend(left_ms)
        yield from self.rest()

    def _turn_free(self) -> "Ticks[None]":
        """Reversing has not opened the bumper, so the wall is alongside."""
        pose, base = self.pose, self.base
        yield from self.rest()
        sign, start = -1 if base.bumps == LEFT else 1, pose.heading
        pressed, left_ms = start, _deadline_ms(pi * pose.wheel_base_mm / 2)
        while sign * (pose.heading - pressed) < _FREEING_ANGLE:
            if base.bumps:
                pressed = pose.heading
            if abs(pressed - start) > 2 * pi:
                raise Halt("the bumper is stuck; free it")
            self.platform.drive(-sign * _GENTLE_MM_S, sign * _GENTLE_MM_S)
            yield
            left_ms = self._spend(left_ms)
        yield from self.rest()
        x, y, heading = pose.x, pose.y, pose.heading
        while (pose.x - x) ** 2 + (pose.y - y) ** 2 < _FREEING_MM**2:
            if base.bumps or base.cliffs:
                break
            self.steer(_GENTLE_MM_S, heading)
            yield
            left_ms = self._spend(left_ms)
        yield from self.rest()
        self._contact = None

    def _note_contact(self) -> None:
        if self._contact is None:
            pose = self.pose
            late_mm = pose.speed_mm_s * TICK_MS / 2000
            self._contact = (
                pose.x - late_mm * cos(pose.heading),
                pose.y + late_mm * sin(pose.heading),
            )

    def _spend(self, left_ms: int) -> int:
        if left_ms < 0:
            raise Halt(STUCK)
        return left_ms - self.platform.elapsed_ms

    def _stopping_mm(self, speed_mm_s: float) -> float:
        speed_mm_s = max(speed_mm_s, 0)
        return self._braking * speed_mm_s * (speed_mm_s / (2 * _BRAKING_MM_S2) + TICK_MS / 1000) + 1

    def _approach(self, to_go_mm: float, top_mm_s: float) -> float:
        speed_mm_s = sqrt(2 * _BRAKING_MM_S2 * max(to_go_mm, 0) / self._braking)
        return min(max(speed_mm_s, _CREEP_MM_S), top_mm_s)


def _deadline_ms(distance_mm: float) -> int:
    return _GRACE_MS + int(1000 * abs(distance_mm) / _SLOWEST_MM_S)
