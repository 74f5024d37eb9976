"""Manoeuvres: stop, turn, drive to a point and back off.

Each is a coroutine: a generator that sets the wheels, and yields until the next control tick.
`yield from` runs one inside another. Each has a deadline, after which the robot counts as stuck.
"""

from math import atan2, cos, pi, sin, sqrt

from gridvac_fw.devices.base import BOTH, LEFT
from gridvac_fw.drive.odometry import unwrap
from gridvac_fw.drive.supervisor import NO_FLOOR, JobAborted, Supervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import TypeVar

    _Result = TypeVar("_Result")
    Ticks = Generator[None, None, _Result]  # a coroutine that yields once a tick

TICK_MS = 15  # the period of a Roomba's sensor stream
STUCK = "the robot is stuck; free it, or run gridvac robot check"

# Speeds. Higher ones save time, and overshoot further.
_CREEP_MM_S = 45  # the least that is asked for, so that the wheels keep turning near a goal
_GENTLE_MM_S = 115
_REVERSE_MM_S = 220
_SPIN_RAD_S = 2.8  # 160 °/s, which is well within the gyro's range
_BRAKING_MM_S2 = 1300  # a first guess, which `_learn_braking` corrects
_REST_MS = 2 * TICK_MS  # with no encoder count, after which the wheels count as standing

# Steering. A higher gain or a shorter look-ahead holds the line better, until the robot weaves.
_STEERING_GAIN_PER_S = 5  # the turn rate for each radian of heading error
_LOOK_AHEAD_MM = 140
_MAX_AIM_ERROR_RAD = 0.2  # steering takes up this much; more needs a turn on the spot

# Backing off. No sensor looks backwards, so these are short.
_CLEARANCE_MM = 15  # beyond where the bumper opens, or the cliff ends
_MAX_RELEASE_MM = 35  # a bumper that is still closed after this is pressed from the side
_MAX_CLIFF_MM = 120  # a cliff that is still seen after this is no edge that we drove up to
_FREEING_RAD = 0.4  # the turn away from a wall at the side, beyond where the bumper opens
_FREEING_MM = 25  # and the move forward after it

# A deadline allows for the distance at this speed, and this much more.
_SLOWEST_MM_S = 40
_GRACE_MS = 3000


class Motion:
    def __init__(self, supervisor: Supervisor, speed_mm_s: float) -> None:
        self.supervisor = supervisor
        self.base, self.pose = supervisor.base, supervisor.pose
        self.speed_mm_s = speed_mm_s
        self._contact: tuple[float, float] | None = None  # where the bumper closed
        self._rolling_forward = False
        self._braking_scale = 1.0  # this robot's stopping distance, over the one first guessed

    def wait(self, duration_ms: int) -> "Ticks[None]":
        while duration_ms > 0:
            self.supervisor.drive(0, 0)
            yield
            duration_ms -= self.supervisor.elapsed_ms

    def brake(self) -> "Ticks[None]":
        """Waits until the wheels stand."""
        pose, base = self.pose, self.base
        budget_ms = _GRACE_MS
        speed_mm_s = max(abs(pose.speed_mm_s), abs(pose.turn_rate) * pose.wheel_base_mm / 2)
        counts = 0
        while pose.still_ms < _REST_MS or self._rolling_forward:
            if self._rolling_forward and base.bumps:
                self._note_contact()
            if pose.still_ms >= _REST_MS:
                self._rolling_forward = False
            self.supervisor.drive(0, 0)
            yield
            budget_ms = self._spend(budget_ms)
            counts += abs(base.left_counts) + abs(base.right_counts)
        if counts and speed_mm_s > _GENTLE_MM_S and not base.bumps:
            self._learn_braking(speed_mm_s, counts * pose.mm_per_count / 2)

    def stop(self) -> "Ticks[None]":
        """Brakes, and backs clear of whatever it rolled into."""
        yield from self.brake()
        if self._contact or self.base.bumps or self.base.cliffs:
            yield from self.back_off(0)

    def turn_to(self, heading: float) -> "Ticks[None]":
        """Turns on the spot. Headings are not wrapped, so this one also says which way round."""
        yield from self.stop()
        pose = self.pose
        radius_mm = pose.wheel_base_mm / 2
        sign = 1 if heading > pose.heading else -1
        top_mm_s = min(_SPIN_RAD_S * radius_mm, self.speed_mm_s)
        budget_ms = _deadline_ms(abs(heading - pose.heading) * radius_mm)
        while True:
            wheel_mm_s = max(sign * pose.turn_rate * radius_mm, 0)
            to_go_mm = sign * (heading - pose.heading) * radius_mm
            if to_go_mm <= self._stopping_mm(wheel_mm_s):
                break
            speed_mm_s = sign * self._ramp_down(to_go_mm, top_mm_s)
            self.supervisor.drive(-speed_mm_s, speed_mm_s)
            yield
            budget_ms = self._spend(budget_ms)
        yield from self.brake()

    def go_to(self, x: float, y: float, near_heading: float | None = None) -> "Ticks[int]":
        """Follows the straight line to a point, and is still rolling when it returns.

        If it must turn first, `near_heading` says which way round. Returns 0, or the sides on
        which it met an obstacle, after which the caller must `back_off`.
        """
        pose = self.pose
        if near_heading is None:
            near_heading = pose.heading
        bearing = self.bearing_to(x, y, near_heading)
        if abs(bearing - pose.heading) > _MAX_AIM_ERROR_RAD:
            yield from self.stop()  # this and the turn both move the robot a little
            yield from self.turn_to(self.bearing_to(x, y, near_heading))
            bearing = self.bearing_to(x, y, near_heading)
        east, south = cos(bearing), -sin(bearing)
        budget_ms = _deadline_ms((x - pose.x) * east + (y - pose.y) * south)
        while True:
            hit = self.obstacle()
            if hit:
                return hit
            to_go_mm = (x - pose.x) * east + (y - pose.y) * south
            if to_go_mm <= self._stopping_mm(pose.speed_mm_s):
                return 0
            # Line-of-sight guidance: aim at the point on the line that lies a look-ahead away.
            cross_track_mm = (x - pose.x) * south - (y - pose.y) * east
            self.steer(self.speed_mm_s, bearing + cross_track_mm / _LOOK_AHEAD_MM)
            yield
            budget_ms = self._spend(budget_ms)

    def bearing_to(self, x: float, y: float, near_heading: float) -> float:
        return unwrap(atan2(self.pose.y - y, x - self.pose.x), near_heading)

    def obstacle(self) -> int:
        """The sides that bar the way forward. The dock counts, as it must not be shoved."""
        base = self.base
        if base.bumps:
            self._note_contact()
        return base.bumps | base.cliffs | (BOTH if base.on_dock else 0)

    def steer(self, speed_mm_s: float, heading: float) -> None:
        """Drives for one tick, with proportional control of the heading."""
        pose = self.pose
        turn_mm_s = (heading - pose.heading) * _STEERING_GAIN_PER_S * pose.wheel_base_mm / 2
        limit_mm_s = abs(speed_mm_s) / 3  # no wheel may change direction
        turn_mm_s = min(max(turn_mm_s, -limit_mm_s), limit_mm_s)
        self._rolling_forward = speed_mm_s > 0
        self.supervisor.drive(speed_mm_s - turn_mm_s, speed_mm_s + turn_mm_s)

    def back_off(self, distance_mm: float) -> "Ticks[None]":
        """Reverses this far, and in any case until no bumper or cliff sensor is active.

        The distance counts from where the bumper closed, if it did, and otherwise from here.
        """
        pose, base = self.pose, self.base
        yield from self.brake()
        heading = pose.heading
        east, south = cos(heading), -sin(heading)
        awaits_release = bool(self._contact and base.bumps)
        x, y = self._contact or (pose.x, pose.y)
        self._contact = None
        budget_ms = _deadline_ms(distance_mm + _MAX_CLIFF_MM)
        while True:
            gone_mm = (x - pose.x) * east + (y - pose.y) * south
            if awaits_release and not base.bumps:
                # The wheels slipped against the wall, so the pose is wrong. The bumper opens
                # where it closed, which corrects it, allowing for the news being late.
                late_mm = pose.speed_mm_s * (base.release_lag_ms + TICK_MS / 2) / 1000
                pose.x, pose.y = x + late_mm * east, y + late_mm * south
                gone_mm = -late_mm
                awaits_release = False
            if base.cliffs and gone_mm > _MAX_CLIFF_MM:
                raise JobAborted(NO_FLOOR)
            if base.bumps and gone_mm > _MAX_RELEASE_MM:
                yield from self._turn_free()
                return
            if base.bumps or base.cliffs:
                distance_mm = max(distance_mm, gone_mm + _CLEARANCE_MM)
            elif distance_mm - gone_mm <= self._stopping_mm(-pose.speed_mm_s):
                break
            self.steer(-self._ramp_down(distance_mm - gone_mm, _REVERSE_MM_S), heading)
            yield
            budget_ms = self._spend(budget_ms)
        yield from self.brake()

    def _turn_free(self) -> "Ticks[None]":
        """Turns away from a wall at the side, which reversing cannot clear, and edges forward."""
        pose, base = self.pose, self.base
        yield from self.brake()
        sign = -1 if base.bumps == LEFT else 1
        first_heading = last_pressed_heading = pose.heading
        budget_ms = _deadline_ms(pi * pose.wheel_base_mm / 2)
        while sign * (pose.heading - last_pressed_heading) < _FREEING_RAD:
            if base.bumps:
                last_pressed_heading = pose.heading
            if abs(last_pressed_heading - first_heading) > 2 * pi:
                raise JobAborted("the bumper is stuck; free it")
            self.supervisor.drive(-sign * _GENTLE_MM_S, sign * _GENTLE_MM_S)
            yield
            budget_ms = self._spend(budget_ms)
        yield from self.brake()
        x, y, heading = pose.x, pose.y, pose.heading
        while (pose.x - x) ** 2 + (pose.y - y) ** 2 < _FREEING_MM**2:
            if base.bumps or base.cliffs:
                break
            self.steer(_GENTLE_MM_S, heading)
            yield
            budget_ms = self._spend(budget_ms)
        yield from self.brake()
        self._contact = None

    def _note_contact(self) -> None:
        if self._contact is None:
            pose = self.pose
            late_mm = pose.speed_mm_s * TICK_MS / 2000  # on average, it closed half a tick ago
            self._contact = (
                pose.x - late_mm * cos(pose.heading),
                pose.y + late_mm * sin(pose.heading),
            )

    def _spend(self, budget_ms: int) -> int:
        """What is left of a manoeuvre's time after this tick."""
        if budget_ms < 0:
            raise JobAborted(STUCK)
        return budget_ms - self.supervisor.elapsed_ms

    def _stopping_mm(self, speed_mm_s: float) -> float:
        """The braking distance v²/2a, the travel in one tick of delay, and a millimetre more."""
        speed_mm_s = max(speed_mm_s, 0)
        seconds_at_speed = speed_mm_s / (2 * _BRAKING_MM_S2) + TICK_MS / 1000
        return self._braking_scale * speed_mm_s * seconds_at_speed + 1

    def _learn_braking(self, speed_mm_s: float, rolled_mm: float) -> None:
        """An exponential moving average, with limits so that one odd stop does little harm."""
        ratio = min(rolled_mm / self._stopping_mm(speed_mm_s), 2)
        scale = self._braking_scale * (3 + ratio) / 4
        self._braking_scale = min(max(scale, 0.1), 4)

    def _ramp_down(self, to_go_mm: float, top_mm_s: float) -> float:
        """The speed from which steady braking ends at the goal: v = √(2as)."""
        speed_mm_s = sqrt(2 * _BRAKING_MM_S2 * max(to_go_mm, 0) / self._braking_scale)
        return min(max(speed_mm_s, _CREEP_MM_S), top_mm_s)


def _deadline_ms(distance_mm: float) -> int:
    return _GRACE_MS + int(1000 * abs(distance_mm) / _SLOWEST_MM_S)
